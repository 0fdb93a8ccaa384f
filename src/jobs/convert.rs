//! One line in, one file out: what `analyze`, `export` and the window's Export do to each of their inputs.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::folder::file_name_for;
use super::layers::LayerOverrides;
use super::line::{self, MadeLine, Recipe, Transcript};
use super::{analyse, animate};
use crate::engine::Preset;
use crate::face::LoadedFace;
use crate::formats::{self, Export, ExportOptions, Exporter, FileError, FormatError};
use crate::progress::Progress;
use crate::project::{AudioRef, Line};

/// What a line is made from.
#[derive(Clone, Debug)]
pub enum Input {
    /// A recording or a track.
    File(PathBuf),
    /// A project's line, which is checked against its recording first.
    Line(Box<Line>),
}

impl Input {
    /// What messages call it.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Line(line) => line.name.as_ref(),
        }
    }
}

/// How to get a line from an input, and how to write it.
#[derive(Clone, Debug)]
pub(crate) struct Conversion {
    /// Refuses tracks as input.
    pub audio_only: bool,
    pub recipe: Recipe,
    /// The recording that a track is for, which gives the length and is checked against it.
    pub audio: Option<PathBuf>,
    /// Gives the track a cartoon's timing; see [`animate`].
    pub animate: bool,
    pub exporter: &'static Exporter,
    pub preset: Preset,
    pub layers: LayerOverrides,
    pub loaded_face: LoadedFace,
    pub fps: Option<f64>,
    pub options: ExportOptions,
}

impl Conversion {
    /// With every option at its default.
    pub fn new(exporter: &'static Exporter, preset: Preset, loaded_face: LoadedFace) -> Self {
        Self {
            audio_only: false,
            recipe: Recipe::default(),
            audio: None,
            animate: false,
            exporter,
            preset,
            layers: LayerOverrides::default(),
            loaded_face,
            fps: None,
            options: ExportOptions::default(),
        }
    }

    pub fn read(&self, input: &Input, progress: &Progress) -> Result<MadeLine, FileError> {
        let mut made = match input {
            Input::Line(line) => line::refresh(line, self.recipe.threads, progress)?,
            Input::File(path) if self.audio_only => self.recipe.analyse(path, progress)?,
            Input::File(path) => self.recipe.make(path, self.audio.as_deref(), progress)?,
        };
        if let Input::File(path) = input {
            // A clip is named after the file that was given, which may be the track and not its recording.
            made.line.name = line::file_name(path);
        }
        if self.animate {
            made.line.track = animate::retime(&made.line.track).into();
        }
        Ok(made)
    }

    /// The files that reading an input opens.
    pub(crate) fn files_of(&self, input: &Input) -> Vec<PathBuf> {
        match input {
            Input::Line(line) => Vec::from_iter(line.audio.as_ref().map(|audio| audio.path().to_owned())),
            Input::File(path) => {
                let mut files = vec![path.clone()];
                files.extend(self.audio.clone());
                if matches!(self.recipe.transcript, Transcript::Sidecar) && line::is_recording(path) {
                    // An earlier output under that name is no transcript.
                    files.extend(
                        analyse::sidecar_path(path).filter(|text| formats::read_transcript(text).is_ok()),
                    );
                }
                files
            }
        }
    }

    pub fn write(
        &self,
        made: &MadeLine,
        out: &mut dyn Write,
        progress: &Progress,
    ) -> Result<(), FormatError> {
        let line = &made.line;
        let recording = match &line.audio {
            Some(AudioRef::File(path)) => Some(path.as_path()),
            _ => None,
        };
        let ExportOptions { name, sound_file, .. } = ExportOptions::for_line(line.name.as_ref(), recording);
        // A game asks for a script's clips by their ids, whatever the recordings are called.
        let name = if line.scripted.is_some() { file_name_for(line.id.as_str()) } else { name };
        let export = Export {
            track: &line.track,
            preset: &self.preset,
            inputs: &self.layers.over(&line.inputs),
            loaded_face: &self.loaded_face,
            audio_s: made.audio_s,
            fps: self.fps,
            options: &ExportOptions { name, sound_file, ..self.options.clone() },
            progress,
        };
        (self.exporter.write)(&export, out)
    }
}
