//! Rhubarb's one job: a recording and its dialogue in, animated mouth cues out.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::analyse::{self, Options};
use super::animate::{ShapeSet, animate};
use crate::audio::Decoder;
use crate::engine::{Inputs, Preset};
use crate::face::Cast;
use crate::formats::{Export, ExportOptions, Exporter, FileError, FormatError, InFile};
use crate::progress::Progress;
use crate::track::Track;

/// Four hours of speech come to far less.
const MAX_DIALOGUE_BYTES: u64 = 16 << 20;

pub struct DropIn {
    pub audio: PathBuf,
    pub dialogue: Option<PathBuf>,
    pub shapes: ShapeSet,
    /// 0 uses every core.
    pub threads: usize,
}

pub struct Animation {
    track: Track,
    sound_file: PathBuf,
    pub notes: Vec<String>,
}

impl DropIn {
    pub fn run(&self, progress: &Progress) -> Result<Animation, FileError> {
        let transcript = self.dialogue.as_deref().map(read_dialogue).transpose()?;
        // Integrations pass an empty file when the user typed nothing.
        let transcript = transcript.filter(|text| !text.trim().is_empty());
        let options = Options { transcript, threads: self.threads, ..Options::default() };
        let mut decoder = Decoder::open(&self.audio).in_file(&self.audio)?;
        let mut analysis = analyse::analyse(&mut decoder, &options, progress).in_file(&self.audio)?;
        analysis.track.end_sample = Some(analysis.track.sample_at(decoder.info().seconds()));
        Ok(Animation {
            track: animate(&analysis.track, self.shapes),
            sound_file: std::path::absolute(&self.audio).in_file(&self.audio)?,
            notes: decoder.info().damage().into_iter().chain(analysis.notes).collect(),
        })
    }
}

/// Whatever it looks like, it is what is said.
fn read_dialogue(path: &Path) -> Result<String, FileError> {
    if path.metadata().in_file(path)?.len() > MAX_DIALOGUE_BYTES {
        return Err(FileError::new(path, "it is over the limit of 16 MB for dialogue"));
    }
    Ok(encoding_rs::UTF_8.decode(&std::fs::read(path).in_file(path)?).0.into_owned())
}

impl Animation {
    pub fn write(&self, exporter: &Exporter, fps: f64, out: &mut dyn Write) -> Result<(), FormatError> {
        let sound_file = self.sound_file.to_string_lossy().into_owned();
        let export = Export {
            track: &self.track,
            preset: &Preset::default(),
            inputs: &Inputs::default(),
            cast: &Cast::default(),
            audio_s: None,
            fps: Some(fps),
            options: &ExportOptions { sound_file, ..ExportOptions::default() },
            progress: &Progress::default(),
        };
        (exporter.write)(&export, out)
    }
}
