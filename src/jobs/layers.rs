//! The layers and the acting that a command puts on its lines.

use std::collections::BTreeSet;
use std::path::Path;

use super::about;
use crate::engine::preset::ActingStyle;
use crate::engine::{Curves, Expression, Inputs, LayerSource, Preset};
use crate::formats::{self, Content, FileError};

/// What is `None` stays as each line has it.
#[derive(Clone, Debug, Default)]
pub(crate) struct LayerOverrides {
    pub emotion: Option<LayerSource>,
    /// It also scales the line's emotion cues.
    pub emotion_strength: Option<f64>,
    pub custom: Option<LayerSource>,
    pub acting_style: Option<ActingStyle>,
    pub seed: Option<u32>,
}

impl LayerOverrides {
    pub(crate) fn over(&self, own: &Inputs) -> Inputs {
        let mut inputs = own.clone();
        if let Some(emotion) = &self.emotion {
            inputs.emotion = emotion.clone().into();
        }
        if let Some(custom) = &self.custom {
            inputs.custom = custom.clone().into();
        }
        if let Some(strength) = self.emotion_strength {
            inputs.emotion.strength = strength as f32;
            for cue in &mut inputs.cues.emotions {
                cue.strength *= strength;
            }
        }
        inputs.acting.style = self.acting_style.or(own.acting.style);
        inputs.acting.seed = self.seed.unwrap_or(own.acting.seed);
        inputs
    }
}

/// Whether an emotion strength has anything to act on.
pub(crate) fn has_emotion(inputs: &Inputs) -> bool {
    inputs.emotion.source != LayerSource::Off || !inputs.cues.emotions.is_empty()
}

/// Says which expressions some lines use and their preset lacks, if there are any.
pub(crate) fn missing_expressions<'a>(
    lines: impl Iterator<Item = &'a Inputs>,
    preset: &Preset,
) -> Option<String> {
    let missing: BTreeSet<_> = lines.flat_map(|inputs| inputs.missing_expressions(preset)).collect();
    let names = Vec::from_iter(missing.iter().map(Expression::name)).join(", ");
    (!missing.is_empty())
        .then(|| format!("the preset lacks these expressions, so they show nothing: {names}"))
}

/// One of a preset's expressions by name, or else a curve file.
pub(crate) fn expression_or_file(
    name_or_path: &Path,
    preset: &Preset,
    warnings: &mut Vec<String>,
) -> Result<LayerSource, FileError> {
    if let Some(expression) = name_or_path.to_str().and_then(|name| preset.expression(name)) {
        return Ok(LayerSource::Expression(expression));
    } else if !name_or_path.exists() {
        let names = Vec::from_iter(preset.all_expressions().iter().map(Expression::name)).join(", ");
        return Err(FileError::new(
            name_or_path,
            format!("there is no such file or expression; the expressions are {names}"),
        ));
    }
    layer_source(name_or_path, warnings)
}

/// Reads a curve file.
pub(crate) fn layer_source(path: &Path, warnings: &mut Vec<String>) -> Result<LayerSource, FileError> {
    let import = formats::read(path)?;
    warnings.extend(about(path, import.warnings));
    match import.content {
        Content::Curves(curves) => Ok(curve_source(path, curves)),
        other => Err(FileError::new(path, format!("it is {}, not a curve file", other.kind()))),
    }
}

pub(super) fn curve_source(path: &Path, curves: Curves) -> LayerSource {
    LayerSource::Curves {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        curves: curves.into(),
    }
}
