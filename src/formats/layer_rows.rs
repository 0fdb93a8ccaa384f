//! Turning another tool's named columns into a layer's curves.

use std::collections::HashMap;

use serde_json::Value;

use super::cues::typical_step;
use super::text::{excerpt, some_of};
use super::{Content, FormatError, Import, json};
use crate::channel::{Channel, fold};
use crate::engine::Curves;
use crate::track::MAX_SECONDS;

/// Captures overshoot 1 a little. Far more than that is another scale.
const LARGEST_VALUE: f64 = 2.0;
/// Four hours of 70 channels at 60 fps come to less.
const MAX_VALUES: usize = 64 << 20;

struct Column {
    name: String,
    /// Indices into a row. A rotation has none.
    targets: Vec<usize>,
    largest: f64,
}

/// Errors are causes, which the reader places in its file.
pub(super) struct LayerRows {
    columns: Vec<Column>,
    curves: Curves,
    row: Vec<f32>,
    pub warnings: Vec<String>,
}

/// A column's channel in the common spellings; none for a turn of the head or an eye.
pub(super) fn by_name(name: &str) -> Vec<Channel> {
    let folded = fold(name.rsplit('.').next().unwrap_or(name));
    let axis = ["head", "lefteye", "righteye"].iter().find_map(|part| folded.strip_prefix(part));
    if matches!(axis, Some("yaw" | "pitch" | "roll")) { Vec::new() } else { vec![Channel::from_name(name)] }
}

impl LayerRows {
    /// `channels_of` says what a column drives. Columns that drive one channel are added together.
    pub fn new<'a>(
        names: impl IntoIterator<Item = &'a str>,
        channels_of: impl Fn(&str) -> Vec<Channel>,
    ) -> Result<Self, String> {
        let (mut channels, mut places, mut columns) = (Vec::new(), HashMap::new(), Vec::new());
        let mut named = std::collections::HashSet::new();
        for name in names {
            if !named.insert(Channel::from_name(name)) {
                return Err(format!("{} has two columns", excerpt(&Channel::from_name(name).to_string())));
            }
            let place = |channel: Channel| {
                *places.entry(channel.clone()).or_insert_with(|| {
                    channels.push(channel);
                    channels.len() - 1
                })
            };
            let targets = channels_of(name).into_iter().map(place).collect();
            columns.push(Column { name: excerpt(name), targets, largest: 0.0 });
        }
        Ok(Self {
            columns,
            row: vec![0.0; channels.len()],
            curves: Curves::new(channels),
            warnings: Vec::new(),
        })
    }

    /// `value` is asked for each column, by its index and name.
    pub fn push(
        &mut self,
        time_s: f64,
        mut value: impl FnMut(usize, &str) -> Result<f64, String>,
    ) -> Result<(), String> {
        if time_s.abs() > MAX_SECONDS as f64 + 1.0 {
            return Err(format!("the time {time_s} s is past the limit of 4 hours; is it in another unit?"));
        }
        self.check_room(self.curves.times_s().len() + 1)?;
        self.row.fill(0.0);
        for (index, column) in self.columns.iter_mut().enumerate() {
            let value = value(index, &column.name)?;
            column.largest = column.largest.max(value.abs());
            for &target in &column.targets {
                if value > LARGEST_VALUE && !matches!(self.curves.channels()[target], Channel::Own(_)) {
                    return Err(format!("{} is {value}; values go from 0 to 1, not to 100", column.name));
                }
                self.row[target] += value.clamp(0.0, 1.0) as f32;
            }
        }
        match self.curves.push_row(time_s, &self.row) {
            true => Ok(()),
            false => Err(format!("the time {time_s} is earlier than the one before")),
        }
    }

    pub fn check_room(&self, rows: usize) -> Result<(), String> {
        match rows.saturating_mul(self.columns.len()) > MAX_VALUES {
            true => Err("it has more than the limit of 67 million values".into()),
            false => Ok(()),
        }
    }

    /// A row that is a JSON list, with one value for each column.
    pub fn push_list(&mut self, time_s: f64, row: &Value) -> Result<(), String> {
        match row.as_array().ok_or("a frame is not a list")?.len() {
            count if count == self.columns.len() => {
                self.push(time_s, |column, name| json::to_number(&row[column], name))
            }
            count => Err(format!("a frame has {count} values, for {} shapes", self.columns.len())),
        }
    }

    pub fn finish(mut self, format: &'static str) -> Result<Import, FormatError> {
        if self.curves.times_s().is_empty() {
            return Err(FormatError::invalid("it has no frames"));
        }
        let is_own = |column: &Column| {
            column.targets.iter().any(|&target| matches!(self.curves.channels()[target], Channel::Own(_)))
        };
        let mut report = |what: &str, applies: &dyn Fn(&Column) -> bool| {
            let names = some_of(self.columns.iter().filter(|c| applies(c)).map(|column| column.name.clone()));
            self.warnings.extend((!names.is_empty()).then(|| format!("{what}: {names}")));
        };
        report("these are not ARKit channels, and move only a rig that has them", &is_own);
        report("these go far past 1, and were clamped", &|c| is_own(c) && c.largest > LARGEST_VALUE);
        report("rotations are not used", &|column| column.targets.is_empty() && column.largest > 0.0);
        let steps_s = self.curves.times_s().windows(2).map(|pair| pair[1] - pair[0]);
        if let Some(step_s) = typical_step(steps_s, 20).filter(|&step_s| step_s >= 1.0) {
            let unit = if step_s == 1.0 { "frames" } else { "milliseconds" };
            self.warnings.push(format!("its rows are {step_s:.1} s apart; its times are probably in {unit}"));
        }
        Ok(Import { warnings: self.warnings, ..Import::new(format, Content::Curves(self.curves)) })
    }
}
