//! The rig that a player moves.

use std::sync::Arc;

use crate::engine::evaluator::Evaluator;
use crate::engine::rig::{Binding, Driver};

#[derive(Clone, Debug)]
pub(super) struct BoundFace {
    pub binding: Arc<Binding>,
    pub driver: Driver,
}

impl BoundFace {
    pub fn new(binding: Arc<Binding>, evaluator: &Evaluator) -> Self {
        Self { driver: binding.driver(evaluator), binding }
    }

    /// Call it when the evaluator has another preset, other inputs or more channels.
    pub fn rebind(&mut self, evaluator: &Evaluator) {
        self.driver = self.binding.driver(evaluator);
    }

    /// Works out the weights and turns of the evaluator's last frame.
    pub fn drive(&mut self, evaluator: &Evaluator) {
        self.driver.follow(evaluator);
        self.driver.weights(evaluator.frame());
        self.driver.turns(evaluator.frame());
    }
}
