//! Live Link Face's CSV, which Unreal imports: its timecodes, and its writer. [`super::curves_csv`] reads it.

use std::io::Write;

use super::curves_csv::push_value;
use super::text::{Text, excerpt, number};
use super::{Export, FormatError};
use crate::channel::Arkit;

/// The app counts sixty frames to the second at any capture rate.
const FRAMES_PER_S: u64 = 60;
const DAY_S: f64 = 86_400.0;

/// Turns times of day into seconds from a take's first row.
pub(super) struct Timecodes {
    frames_per_s: f64,
    first_s: Option<f64>,
    latest_s: f64,
}

/// `HH:MM:SS:FF.fff` as whole seconds and frames.
fn parse(timecode: &str) -> Option<(f64, f64)> {
    let mut parts = timecode.split(':').map(|part| number(part).filter(|&part| part >= 0.0));
    let [hours, minutes, seconds, frames] = [parts.next()??, parts.next()??, parts.next()??, parts.next()??];
    Some((3600.0 * hours + 60.0 * minutes + seconds, frames))
}

impl Timecodes {
    /// Other recorders count at their own rate, which shows in the frame before each new second.
    pub fn new(text: &Text) -> Self {
        let timecodes = text.lines().take(2000).filter_map(|(_, line)| {
            let mut cells = line.split(|c: char| !c.is_ascii_digit() && c != ':');
            cells.find_map(parse)
        });
        let timecodes: Vec<_> = timecodes.collect();
        let count = timecodes.iter().fold(0.0, |count, &(_, frame)| f64::max(count, frame + 1.0));
        let turns_over = timecodes.windows(3).any(|rows| {
            let second = rows[0].0;
            *rows == [(second, count - 2.0), (second, count - 1.0), (second + 1.0, 0.0)]
        });
        let frames_per_s = if turns_over { count } else { count.max(FRAMES_PER_S as f64) };
        Self { frames_per_s, first_s: None, latest_s: 0.0 }
    }

    pub fn seconds(&mut self, timecode: &str) -> Result<f64, String> {
        let (whole_s, frames) = parse(timecode)
            .ok_or_else(|| format!("the time `{}` is neither seconds nor HH:MM:SS:FF", excerpt(timecode)))?;
        let of_day_s = whole_s + frames / self.frames_per_s;
        let since_first_s = of_day_s - *self.first_s.get_or_insert(of_day_s);
        let time_s = if since_first_s < -DAY_S / 2.0 { since_first_s + DAY_S } else { since_first_s };
        // The phone's clock is corrected as it records, by a frame or so.
        if time_s < self.latest_s - 0.1 {
            return Err(format!("the timecode {timecode} is earlier than the one before"));
        }
        self.latest_s = self.latest_s.max(time_s);
        Ok(self.latest_s)
    }
}

/// The app's files put right before left in two places, unlike its packets.
fn columns() -> [Arkit; Arkit::COUNT] {
    let mut columns = Arkit::ALL;
    columns.swap(Arkit::JawLeft as usize, Arkit::JawRight as usize);
    columns.swap(Arkit::MouthLeft as usize, Arkit::MouthRight as usize);
    columns
}

pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let columns = columns();
    write!(out, "Timecode,BlendShapeCount")?;
    for (initial, rest) in columns.map(|arkit| arkit.name().split_at(1)) {
        write!(out, ",{}{rest}", initial.to_ascii_uppercase())?;
    }
    for part in ["Head", "LeftEye", "RightEye"] {
        write!(out, ",{part}Yaw,{part}Pitch,{part}Roll")?;
    }
    writeln!(out)?;
    let mut row = Vec::new();
    export.bake(export.evaluator(), |time_s, frame| {
        let thousandths = (time_s * (1000 * FRAMES_PER_S) as f64).round() as u64;
        let (whole_s, frames) = (thousandths / 1000 / FRAMES_PER_S, thousandths / 1000 % FRAMES_PER_S);
        let (hours, minutes, seconds) = (whole_s / 3600, whole_s / 60 % 60, whole_s % 60);
        row.clear();
        write!(row, "{hours:02}:{minutes:02}:{seconds:02}:{frames:02}.{:03},61", thousandths % 1000)?;
        columns.iter().for_each(|&arkit| push_value(&mut row, frame.value(arkit)));
        row.extend_from_slice(b",0,0,0,0,0,0,0,0,0\n");
        out.write_all(&row)
    })
}
