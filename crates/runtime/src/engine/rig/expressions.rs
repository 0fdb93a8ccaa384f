//! VRM expressions, and how they move their shapes.

/// What a VRM expression's name starts with among a rig's shapes.
pub const EXPRESSION_PREFIX: &str = "expression:";

/// A VRM expression: several shapes that move as one.
#[derive(Clone, Debug, Default)]
pub struct Expression {
    /// With [`EXPRESSION_PREFIX`], and presets as VRM 1.0 spells them.
    pub name: String,
    /// Shapes by index, and their weights. One that only changes materials has none.
    pub binds: Vec<(usize, f32)>,
    /// Whether it is only ever on or off.
    pub is_binary: bool,
    /// Its place in `overrides`, if it is a vowel, a blink or a gaze.
    pub group: Option<usize>,
    /// What it does to the vowels, the blinks and the gaze.
    pub overrides: [Override; 3],
}

/// What one VRM expression does to a group of others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Override {
    /// Nothing.
    #[default]
    None,
    /// It turns them off whenever it shows at all.
    Block,
    /// It weakens them as it grows.
    Blend,
}

/// As the VRM specification has it: binary expressions snap, and then overrides act.
pub(super) fn add_to_shapes(expressions: &[Expression], values: &mut [f32], shapes: &mut [f32]) {
    let mut silenced = [0.0f32; 3];
    for (expression, value) in expressions.iter().zip(&mut *values) {
        *value = if expression.is_binary { f32::from(*value > 0.5) } else { value.clamp(0.0, 1.0) };
        for (silenced, rule) in silenced.iter_mut().zip(expression.overrides) {
            *silenced += match rule {
                Override::None => 0.0,
                Override::Block => f32::from(*value > 0.0),
                Override::Blend => *value,
            };
        }
    }
    for (expression, value) in expressions.iter().zip(values) {
        let kept = 1.0 - expression.group.map_or(0.0, |group| silenced[group].min(1.0));
        let kept = if expression.is_binary { kept.floor() } else { kept };
        *value *= kept;
        for &(shape, weight) in &expression.binds {
            shapes[shape] += *value * weight;
        }
    }
}
