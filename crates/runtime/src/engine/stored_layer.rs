//! A layer as projects and line files store it.

use serde::{Deserialize, Serialize};

use super::curves::Curves;
use super::expression::Expression;
use super::inputs::{LayerInput, LayerSource, Placement};
use crate::channel::{Channel, Pose};

/// A time in seconds, and each channel's value.
pub type StoredRow = (f64, Vec<f32>);

/// `Rows` is the list of a take's rows, which a file may lay out in its own way.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredLayer<Rows = Vec<StoredRow>> {
    strength: f32,
    #[serde(default, skip_serializing_if = "Placement::is_default")]
    placement: Placement,
    source: StoredSource<Rows>,
}

/// Curves are stored whole, so that nothing depends on the file that they came from.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum StoredSource<Rows> {
    Off,
    Expression(Expression),
    Sliders(Pose),
    Curves { name: String, channels: Vec<Channel>, rows: Rows },
}

impl<Rows: From<Vec<StoredRow>> + AsRef<[StoredRow]>> StoredLayer<Rows> {
    /// `None` for a layer that was never set, which a file leaves out.
    pub fn of(input: &LayerInput) -> Option<Self> {
        if *input == LayerInput::default() {
            return None;
        }
        let source = match &input.source {
            LayerSource::Off => StoredSource::Off,
            LayerSource::Expression(expression) => StoredSource::Expression(*expression),
            LayerSource::Sliders(pose) => StoredSource::Sliders(pose.clone()),
            LayerSource::Curves { name, curves } => StoredSource::Curves {
                name: name.clone(),
                channels: curves.channels().to_vec(),
                rows: Vec::from_iter(curves.rows().map(|(time_s, row)| (time_s, row.to_vec()))).into(),
            },
        };
        Some(Self { strength: input.strength, placement: input.placement, source })
    }

    /// The reverse of [`Self::of`]. [`super::Inputs::check`] checks the ranges.
    pub fn into_input(stored: Option<Self>) -> Result<LayerInput, &'static str> {
        let Some(stored) = stored else { return Ok(LayerInput::default()) };
        let source = match stored.source {
            StoredSource::Off => LayerSource::Off,
            StoredSource::Expression(expression) => LayerSource::Expression(expression),
            StoredSource::Sliders(pose) => LayerSource::Sliders(pose),
            StoredSource::Curves { name, channels, rows } => {
                let mut curves = Curves::new(channels);
                if !rows.as_ref().iter().all(|(time_s, row)| curves.push_row(*time_s, row)) {
                    return Err("a layer has rows that are uneven or out of order");
                }
                LayerSource::Curves { name, curves: curves.into() }
            }
        };
        Ok(LayerInput { source, strength: stored.strength, placement: stored.placement })
    }
}
