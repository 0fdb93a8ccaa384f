//! The table of formats that can be written, and what each is given.

use std::io::Write;
use std::path::Path;

use super::{FormatError, curves_csv, viseme_tsv};
use crate::engine::{Evaluator, Frame, Inputs, Preset};
use crate::progress::Progress;
use crate::track::Track;

/// One line, ready to be written in any format.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub track: &'a Track,
    pub preset: &'a Preset,
    pub inputs: &'a Inputs,
    /// The length of the audio, if there is any.
    pub audio_s: Option<f64>,
    /// `None` takes the format's usual rate.
    pub fps: Option<f64>,
    pub progress: &'a Progress,
}

impl Export<'_> {
    const CURVE_FPS: f64 = 60.0;

    pub fn evaluator(&self) -> Evaluator {
        Evaluator::new(self.track, self.preset, self.inputs)
    }

    pub fn duration_s(&self) -> f64 {
        self.audio_s
            .unwrap_or_else(|| self.inputs.timing.audio_seconds(self.track.settled_seconds()).max(0.0))
    }

    /// Calls `visit` with frame k at k / fps, up to and including the end.
    pub fn bake(
        &self,
        mut evaluator: Evaluator,
        mut visit: impl FnMut(f64, &Frame) -> std::io::Result<()>,
    ) -> Result<(), FormatError> {
        let fps = self.fps.unwrap_or(Self::CURVE_FPS);
        let last_frame = (self.duration_s() * fps + 1e-6) as u64;
        for frame in 0..=last_frame {
            let time_s = frame as f64 / fps;
            visit(time_s, evaluator.at(time_s))?;
            self.progress.report_count(frame, Some(last_frame))?;
        }
        Ok(())
    }
}

#[derive(Debug)]
pub struct Exporter {
    /// What `--format` calls it.
    pub name: &'static str,
    pub title: &'static str,
    pub extension: &'static str,
    pub write: fn(&Export, &mut dyn Write) -> Result<(), FormatError>,
}

/// Of formats that share an ending, the first is the one that the ending implies.
pub const EXPORTERS: &[Exporter] = &[
    Exporter { name: "tsv", title: "Viseme track (TSV)", extension: "tsv", write: viseme_tsv::write },
    Exporter { name: "csv", title: "Channel curves (CSV)", extension: "csv", write: curves_csv::write },
];

impl Exporter {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXPORTERS.iter().find(|exporter| exporter.name.eq_ignore_ascii_case(name))
    }

    pub fn for_path(path: &Path) -> Option<&'static Self> {
        EXPORTERS.iter().find(|exporter| super::has_ending(path, &[exporter.extension]))
    }
}
