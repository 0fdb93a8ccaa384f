//! Making a change under the playhead without a jump.

use super::{LipSync, transition};
use crate::engine::acting::Course;

impl LipSync {
    /// Makes a change without a jump in the face.
    pub(super) fn smoothly<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        self.smoothly_within(transition::LENGTH_S, change)
    }

    pub(super) fn smoothly_within<T>(&mut self, length_s: f64, change: impl FnOnce(&mut Self) -> T) -> T {
        if self.position_s.is_none() {
            return self.act_on(change);
        }
        self.evaluate();
        self.transition.prepare(self.evaluator.frame());
        let result = self.act_on(change);
        self.evaluate();
        self.transition.start(self.evaluator.frame(), length_s);
        self.show();
        result
    }

    /// Makes a change without a jump in the acting.
    pub(super) fn act_on<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        if self.now_s.is_none() {
            return change(self);
        }
        let before = self.course();
        let result = change(self);
        let after = self.course();
        self.carry.absorb(before, after);
        result
    }

    fn course(&mut self) -> Course {
        let acting_s = self.acting_s();
        Course([acting_s, acting_s + Course::STEP_S].map(|acting_s| self.evaluator.bearing(acting_s)))
    }
}
