//! The expression that a writer's word for a feeling means.

use crate::engine::{Expression, LayerInput, LayerSource, Preset};
use crate::formats::number;

/// Whole words, or the starts of words where they end in a dash.
const WORDS: [(Expression, &str); 9] = [
    (Expression::Neutral, "neutral- normal- default none calm- flat- peaceful- plain- idle serious-"),
    (
        Expression::Happy,
        "happ- joy- glad- cheer- smil- pleased delight- friendly warm- content excite- amused playful- grin-",
    ),
    (Expression::Laughing, "laugh- giggl- chuckl-"),
    (
        Expression::Sad,
        "sad sadly sadness sorrow- unhapp- cry crying tear- sob sobbing grie- depress- upset hurt disappoint-",
    ),
    (Expression::Angry, "angr- anger- mad furious- fury rage- enraged annoy- irritat- frustrat- hostile"),
    (Expression::Surprised, "surpris- shock- astonish- amaz- startl-"),
    (Expression::Afraid, "afraid fear fearful- scare- terrif- terror fright- panic- nervous- anxious- worr-"),
    (Expression::Disgusted, "disgust- revolt- repuls- contempt- sneer- disdain-"),
    (Expression::Thinking, "think- thought- pensive- ponder- puzzl- confus- curious- wonder- unsure"),
];
const MILD: [&str; 7] = ["slightly", "slight", "mildly", "mild", "little", "bit", "somewhat"];
const DENIALS: [&str; 5] = ["not", "no", "never", "without", "t"];

fn expression_of(word: &str) -> Option<Expression> {
    let fits =
        |pattern: &str| pattern.strip_suffix('-').map_or(pattern == word, |start| word.starts_with(start));
    WORDS.iter().find(|(_, patterns)| patterns.split(' ').any(fits)).map(|&(expression, _)| expression)
}

/// The emotion layer for a cell such as `happy`, `Joyful`, `a bit sad` or `angry 60%`, for a character with this
/// preset. `None` if it names no expression.
pub(super) fn layer_for(cell: &str, preset: &Preset) -> Option<LayerInput> {
    let text = cell.to_lowercase();
    let words = Vec::from_iter(text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
    if let Some(own) = preset.expression(cell).filter(|&own| own != Expression::Neutral) {
        return Some(LayerSource::Expression(own).into());
    } else if !cell.contains(char::is_alphanumeric) {
        return Some(LayerInput::default());
    } else if words.iter().any(|word| DENIALS.contains(word)) {
        return None;
    }
    let expression = words.iter().find_map(|word| preset.expression(word).or_else(|| expression_of(word)))?;
    if expression == Expression::Neutral {
        return Some(LayerInput::default());
    }
    let usual_strength = if words.iter().any(|word| MILD.contains(word)) { 0.5 } else { 1.0 };
    let strength = stated_strength(&text).unwrap_or(usual_strength);
    Some(LayerInput { strength, ..LayerSource::Expression(expression).into() })
}

/// A share or a percentage. The `2` of `happy2` is neither.
fn stated_strength(text: &str) -> Option<f32> {
    let digits = text.trim_matches(|c: char| !c.is_ascii_digit());
    let share = match number(digits)? {
        percent if text.contains('%') => percent / 100.0,
        share if digits.contains(['.', ',']) => share,
        _ => return None,
    };
    (0.0..=1.0).contains(&share).then_some(share as f32)
}
