//! The expressions that a preset's character has: the built-in ones and its own.

use super::{Preset, PresetError, check_range};
use crate::channel::Pose;
use crate::engine::expression::Expression;

impl Preset {
    /// The built-in ones and then its own, as menus list them.
    pub fn all_expressions(&self) -> Vec<Expression> {
        let own = self.expressions.keys().filter(|expression| matches!(expression, Expression::Own(_)));
        Expression::ALL.into_iter().chain(own.copied()).collect()
    }

    /// One of [`Self::all_expressions`], by name in any letter case.
    pub fn expression(&self, name: &str) -> Option<Expression> {
        let own = || self.expressions.keys().copied().find(|own| own.is_named(name));
        Expression::from_name(name).or_else(own)
    }

    /// An expression at full strength, if it is one of [`Self::all_expressions`].
    pub fn pose_of(&self, expression: Expression) -> Option<Pose> {
        let known = self.expression(expression.name())?;
        Some(self.expressions.get(&known).cloned().unwrap_or_else(|| known.pose()))
    }

    pub(super) fn check_expressions(&self) -> Result<(), PresetError> {
        for (&expression, pose) in &self.expressions {
            let invalid = |problem: &str| {
                Err(PresetError::Invalid {
                    key: format!("expressions.{expression}"),
                    problem: problem.into(),
                })
            };
            if expression == Expression::Neutral {
                return invalid("neutral is the face with no expression; choose another name");
            } else if self.expression(expression.name()) != Some(expression) {
                return invalid("another expression has this name, in another letter case");
            }
            for (channel, &value) in pose {
                let (least, most) = channel.kind().range().into_inner();
                let key = || format!("expressions.{expression}.{channel}");
                check_range(key, value.into(), &(least.into()..=most.into()))?;
            }
        }
        Ok(())
    }
}
