//! The weights that panels draw a face with.

use crate::channel::Arkit;
use crate::engine::{Evaluator, Inputs, Layer, PerLayer};
use crate::face::model::RigPose;
use crate::studio::Studio;
use crate::track::{Track, Viseme};

/// Each viseme held on the face, for the gallery of poses.
pub(crate) struct PoseWeights {
    pub arkit: [[f32; 52]; Viseme::COUNT],
    /// If the face is a rig.
    pub rig: Option<[RigPose; Viseme::COUNT]>,
}

impl Studio {
    /// The rig under preset A (`side` 0) or B.
    pub(crate) fn rig_pose(&self, side: usize) -> Option<RigPose> {
        let binding = &self.shown_face.rigged()?.binding;
        let evaluator = self.preview.side(side);
        Some(if self.preview.switches().apply_to_face {
            RigPose::of(&mut binding.driver(evaluator), evaluator.frame())
        } else {
            RigPose::rest(&binding.rig)
        })
    }

    /// The rig showing ARKit values from elsewhere, such as a game or a capture. `None` if it could not talk so.
    pub(crate) fn rig_pose_for(&self, arkit: &[f32; Arkit::COUNT]) -> Option<RigPose> {
        let binding = &self.shown_face.rigged()?.binding;
        if !binding.shows(&Arkit::JawOpen.into()) {
            return None;
        }
        let mut evaluator =
            Evaluator::sharing(&Track::default(), self.preview.side(0).preset(), &Inputs::default());
        evaluator.feed_layer(Layer::Custom, arkit);
        let mut frame = evaluator.at(0.0).clone();
        frame.values.fill(0.0);
        frame.values[..Arkit::COUNT].copy_from_slice(arkit);
        // Where viseme shapes talk, their stand-ins for ARKit's follow the layers other than speech.
        frame.layers.fill(PerLayer::default());
        for (layers, &value) in frame.layers.iter_mut().zip(arkit) {
            layers[Layer::Custom] = value;
        }
        frame.layers[Arkit::JawOpen as usize][Layer::Custom] -= arkit[Arkit::MouthClose as usize];
        for weights in &mut frame.weights {
            weights[Layer::Custom] = 1.0;
        }
        Some(RigPose::of(&mut binding.driver(&evaluator), &frame))
    }

    /// They are worked out when first asked for after the document or the face has changed.
    pub(crate) fn pose_weights(&self) -> &PoseWeights {
        self.shown_face.pose_weights.get_or_init(|| {
            let mut evaluator = Evaluator::new(&Track::default(), self.preset(), &Inputs::default());
            let arkit = Viseme::ALL.map(|viseme| *evaluator.holding(viseme, 0.0).arkit());
            let rig = self.shown_face.rigged().map(|rigged| {
                let mut driver = rigged.binding.driver(&evaluator);
                Viseme::ALL.map(|viseme| RigPose::of(&mut driver, evaluator.holding(viseme, 0.0)))
            });
            PoseWeights { arkit, rig }
        })
    }
}
