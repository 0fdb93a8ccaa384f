//! All that moves a model in one frame.

use crate::engine::Frame;
use crate::engine::rig::{BoneTurn, Driver, Rig};

/// The default has every shape at 0, and all else at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RigPose {
    /// Of the rig's shapes.
    pub weights: Vec<f32>,
    pub(super) turns: Vec<BoneTurn>,
    /// The weights of the rig's expressions, some of which change materials.
    pub(super) expressions: Vec<f32>,
}

impl RigPose {
    pub fn of(driver: &mut Driver, frame: &Frame) -> Self {
        let weights = driver.weights(frame).to_vec();
        Self {
            weights,
            expressions: driver.expression_weights().to_vec(),
            turns: driver.turns(frame).to_vec(),
        }
    }

    /// As the model's file has it.
    pub fn rest(rig: &Rig) -> Self {
        Self { weights: rig.shapes.iter().map(|shape| shape.rest).collect(), ..Self::default() }
    }
}
