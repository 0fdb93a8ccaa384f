//! The rig that a player moves.

use std::sync::Arc;

use crate::engine::evaluator::Evaluator;
use crate::engine::rig::{Binding, Driver};

#[derive(Clone, Debug)]
pub(super) struct BoundFace {
    pub binding: Arc<Binding>,
    pub driver: Driver,
    /// Until the update in which the driver lets go of what an earlier one moved.
    updates_left: u8,
}

impl BoundFace {
    pub fn new(binding: Arc<Binding>, evaluator: &Evaluator) -> Self {
        Self { driver: binding.driver(evaluator), binding, updates_left: 0 }
    }

    /// Call it when the evaluator has another preset, other inputs or more channels. What is no longer driven
    /// stays at rest through the next update, so that the host writes that and no eye is left half shut.
    pub fn rebind(&mut self, evaluator: &Evaluator) {
        let old = std::mem::replace(&mut self.driver, self.binding.driver(evaluator));
        self.driver.hold_at_rest(&old);
        self.updates_left = 2;
    }

    /// Call it in each update, before [`Self::drive`].
    pub fn count_update(&mut self) {
        if self.updates_left == 1 {
            self.driver.let_go();
        }
        self.updates_left = self.updates_left.saturating_sub(1);
    }

    /// Works out the weights and turns of the evaluator's last frame.
    pub fn drive(&mut self, evaluator: &Evaluator) {
        self.driver.follow(evaluator);
        self.driver.weights(evaluator.frame());
        self.driver.turns(evaluator.frame());
    }
}
