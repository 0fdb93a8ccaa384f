//! Showing one shape, bone or channel on a rig, so that the user can see it before binding it.

use crate::channel::{Arkit, Channel, Rotation};
use crate::engine::{Evaluator, Inputs, Layer, Preset};
use crate::face::model::RigPose;
use crate::face::rig::{Bindings, BoneRole, Drive, FaceBinding};
use crate::studio::Studio;
use crate::track::Track;

const HEAD_TURN_DEG: f32 = 30.0;

/// What the face shows in place of the line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Trial {
    /// At its full value, as it is bound.
    Channel(Channel),
    /// By its name, at full weight.
    Shape(String),
    /// A role's movement, made by the named bone or else by the one that it has.
    Bone(BoneRole, Option<String>),
}

impl Trial {
    /// Changes the bindings so that one channel shows the trial. Returns that channel and its value.
    fn bind(&self, bindings: &mut Bindings) -> (Channel, f32) {
        match self {
            Self::Channel(channel) => {
                let is_viseme = matches!(channel, Channel::Viseme(_));
                bindings.drive = Some(if is_viseme { Drive::Visemes } else { Drive::Arkit });
                (channel.clone(), 1.0)
            }
            Self::Shape(name) => {
                let carrier = Channel::from(Arkit::CheekPuff);
                bindings.channels.insert(carrier.clone(), [(name.clone(), 1.0)].into());
                (carrier, 1.0)
            }
            Self::Bone(role, name) => {
                if name.is_some() {
                    bindings.pick_bone(*role, name.clone());
                }
                if *role == BoneRole::Neck {
                    bindings.pick_bone(BoneRole::Head, None);
                }
                match role {
                    BoneRole::Neck | BoneRole::Head => (Rotation::HeadYaw.into(), HEAD_TURN_DEG),
                    BoneRole::LeftEye => (Arkit::EyeLookOutLeft.into(), 1.0),
                    BoneRole::RightEye => (Arkit::EyeLookOutRight.into(), 1.0),
                    BoneRole::Jaw | BoneRole::LeftLid | BoneRole::RightLid => {
                        (role.channels()[0].clone(), 1.0)
                    }
                }
            }
        }
    }
}

impl Studio {
    /// `None` for what is already bound while the line plays, since the line shows that better.
    pub(crate) fn trial_pose(&self, trial: &Trial) -> Option<RigPose> {
        if self.is_playing() && matches!(trial, Trial::Channel(_) | Trial::Bone(_, None)) {
            return None;
        }
        let rig = &self.shown_face.rigged()?.binding.rig;
        let mut last = self.shown_face.trial_pose.borrow_mut();
        last.take_if(|(shown, _)| shown != trial);
        let (_, pose) = last.get_or_insert_with(|| {
            let mut bindings = self.setup().bindings.clone();
            let (channel, value) = trial.bind(&mut bindings);
            let binding = FaceBinding::new(rig.clone(), &bindings, &self.preset().mesh_patterns());
            let unweighted = Preset { composition: None, ..Preset::default() };
            let mut evaluator = Evaluator::new(&Track::default(), &unweighted, &Inputs::default());
            evaluator.feed(Layer::Custom, &channel, value);
            (trial.clone(), RigPose::of(&mut binding.driver(&evaluator), evaluator.at(0.0)))
        });
        Some(pose.clone())
    }
}
