//! Giving audio a track.

use std::path::{Path, PathBuf};

use crate::analysis::{loudness, speech};
use crate::audio::{AudioError, MonoSource};
use crate::formats::{self, Content, FileError};
use crate::progress::Progress;
use crate::track::Track;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Method {
    /// The built-in speech recogniser, which also aligns a transcript
    #[default]
    Neural,
    /// Five shapes from loudness alone; suits any sound
    Loudness,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub method: Method,
    /// What is said, if it is known.
    pub transcript: Option<String>,
    /// 0 uses every core.
    pub threads: usize,
}

#[derive(Clone, Debug)]
pub struct Analysis {
    pub track: Track,
    /// What the user should know, in plain words.
    pub notes: Vec<String>,
}

pub fn analyse(
    source: &mut dyn MonoSource,
    options: &Options,
    progress: &Progress,
) -> Result<Analysis, AudioError> {
    match options.method {
        Method::Neural => {
            let options =
                speech::Options { transcript: options.transcript.as_deref(), threads: options.threads };
            let speech::Recognition { track, notes } = speech::recognise(source, options, progress)?;
            Ok(Analysis { track, notes })
        }
        Method::Loudness => Ok(Analysis { track: loudness::analyse(source, progress)?, notes: Vec::new() }),
    }
}

pub fn read_transcript(path: &Path) -> Result<String, FileError> {
    match formats::read(path)?.content {
        Content::Transcript(text) => Ok(text),
        other => Err(FileError::new(path, format!("it is {}, not a transcript", other.kind()))),
    }
}

/// The `.txt` file beside some audio.
pub fn sidecar_path(audio: &Path) -> Option<PathBuf> {
    ["txt", "TXT"].into_iter().map(|ending| audio.with_extension(ending)).find(|path| path.is_file())
}

/// The transcript beside some audio. A `.txt` that is not one is passed over with a warning.
pub fn sidecar_transcript(audio: &Path, warnings: &mut Vec<String>) -> Option<String> {
    read_transcript(&sidecar_path(audio)?)
        .map_err(|error| warnings.push(format!("{error}, so it was not used")))
        .ok()
}
