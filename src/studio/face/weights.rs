//! The weights that panels draw a face with.

use crate::channel::{Arkit, Channel};
use crate::engine::{Evaluator, Inputs, Layer, PerLayer};
use crate::face::model::RigPose;
use crate::studio::Studio;
use crate::track::{Track, Viseme};

/// How many times a viseme's share of a mouth is corrected.
const SHARING_STEPS: usize = 30;

/// Each viseme held on the face, for the gallery of poses.
pub(crate) struct PoseWeights {
    pub arkit: [[f32; 52]; Viseme::COUNT],
    /// The value of its own channel.
    own: [f32; Viseme::COUNT],
    /// If the face is a rig.
    pub rig: Option<[RigPose; Viseme::COUNT]>,
}

impl PoseWeights {
    /// The mix of the poses that comes nearest to a mouth, by least squares with no share below zero.
    fn shares_of(&self, face: &[f32; Arkit::COUNT]) -> [f32; Viseme::COUNT] {
        let is_of_mouth =
            |at: &usize| ["jaw", "mouth"].iter().any(|part| Arkit::ALL[*at].name().starts_with(part));
        let mouth: Vec<_> = (0..Arkit::COUNT).filter(is_of_mouth).collect();
        let dot = |a: &[f32; Arkit::COUNT], b: &[f32; Arkit::COUNT]| {
            mouth.iter().map(|&at| a[at] * b[at]).sum::<f32>()
        };
        let mut unexplained = *face;
        let mut shares = [0.0f32; Viseme::COUNT];
        for _ in 0..SHARING_STEPS {
            // One viseme at a time, the most useful first, since several mixes may fit equally well.
            let step_of = |(at, pose): (usize, &[f32; Arkit::COUNT])| {
                let size = dot(pose, pose).max(1e-6);
                let along = dot(pose, &unexplained);
                let step = (along / size).clamp(-shares[at], 1.0 - shares[at]);
                (at, step, step * (2.0 * along - step * size))
            };
            let steps = self.arkit.iter().enumerate().map(step_of);
            let Some((at, step, _)) = steps.max_by(|a, b| a.2.total_cmp(&b.2)) else { break };
            shares[at] += step;
            for (left, value) in unexplained.iter_mut().zip(self.arkit[at]) {
                *left -= step * value;
            }
        }
        shares
    }
}

fn index_of(viseme: Viseme) -> usize {
    Channel::Viseme(viseme).built_in_index().expect("every viseme has a built-in channel")
}

impl Studio {
    /// The rig under preset A (`side` 0) or B.
    pub(crate) fn rig_pose(&self, side: usize) -> Option<RigPose> {
        let rigged = self.shown_face.rigged()?;
        if !self.preview.switches().apply_to_face {
            return Some(RigPose::rest(&rigged.binding.rig));
        }
        Some(RigPose::of(&mut rigged.driver(&self.preview, side), self.preview.side(side).frame()))
    }

    /// The rig showing an evaluator's last frame.
    pub(crate) fn rig_pose_of(&self, evaluator: &Evaluator) -> Option<RigPose> {
        let binding = &self.shown_face.rigged()?.binding;
        Some(RigPose::of(&mut binding.driver(evaluator), evaluator.frame()))
    }

    /// The rig showing ARKit values from elsewhere, such as a game or a capture.
    pub(crate) fn rig_pose_for(&self, arkit: &[f32; Arkit::COUNT]) -> Option<RigPose> {
        let binding = &self.shown_face.rigged()?.binding;
        let mut evaluator =
            Evaluator::sharing(&Track::default(), self.preview.side(0).preset(), &Inputs::unacted());
        evaluator.feed_layer(Layer::Custom, arkit);
        let mut frame = evaluator.at(0.0).clone();
        frame.layers.fill(PerLayer::default());
        frame.values.fill(0.0);
        frame.values[..Arkit::COUNT].copy_from_slice(arkit);
        if self.shown_face.talks_with_visemes() {
            let poses = self.pose_weights();
            for (viseme, share) in Viseme::ALL.into_iter().zip(poses.shares_of(arkit)) {
                frame.values[index_of(viseme)] = share * poses.own[viseme as usize];
            }
        }
        Some(RigPose::of(&mut binding.driver(&evaluator), &frame))
    }

    /// They are worked out when first asked for after the document or the face has changed.
    pub(crate) fn pose_weights(&self) -> &PoseWeights {
        self.shown_face.pose_weights.get_or_init(|| {
            let mut evaluator = Evaluator::new(&Track::default(), self.preset(), &Inputs::unacted());
            let arkit = Viseme::ALL.map(|viseme| *evaluator.holding(viseme, 0.0).arkit());
            let own = Viseme::ALL.map(|viseme| evaluator.holding(viseme, 0.0).values[index_of(viseme)]);
            let rig = self.shown_face.rigged().map(|rigged| {
                let mut driver = rigged.binding.driver(&evaluator);
                Viseme::ALL.map(|viseme| RigPose::of(&mut driver, evaluator.holding(viseme, 0.0)))
            });
            PoseWeights { arkit, own, rig }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Preset;

    #[test]
    fn a_mouth_is_taken_apart_into_the_visemes_that_made_it() {
        let mut evaluator = Evaluator::new(&Track::default(), &Preset::natural(), &Inputs::unacted());
        let arkit = Viseme::ALL.map(|viseme| *evaluator.holding(viseme, 0.0).arkit());
        let poses = PoseWeights { arkit, own: [1.0; Viseme::COUNT], rig: None };
        for viseme in [Viseme::PP, Viseme::Aa, Viseme::E, Viseme::Oh, Viseme::Ou] {
            let mut face = arkit[viseme as usize].map(|value| 0.7 * value);
            face[Arkit::EyeBlinkLeft as usize] = 1.0;
            let shares = poses.shares_of(&face);
            assert!((shares[viseme as usize] - 0.7).abs() < 0.01, "{viseme}: {shares:?}");
            assert!(shares.iter().sum::<f32>() < 0.72, "{viseme}: {shares:?}");
        }
    }
}
