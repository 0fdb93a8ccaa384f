//! Giving audio a track.

use std::path::{Path, PathBuf};

use crate::analysis::{live, loudness, speech};
use crate::audio::{AudioError, MonoSource};
use crate::formats;
use crate::progress::Progress;
pub use crate::project::Method;
use crate::track::Track;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub method: Method,
    /// What is said, if it is known.
    pub transcript: Option<String>,
    /// 0 uses every core.
    pub threads: usize,
}

impl Options {
    /// A blank transcript is none.
    pub fn new(method: Method, transcript: &str, threads: usize) -> Self {
        let transcript = (!transcript.trim().is_empty()).then(|| transcript.to_owned());
        Self { method, transcript, threads }
    }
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
        Method::Live => Ok(Analysis { track: live::analyse(source, progress)?, notes: Vec::new() }),
        Method::Loudness => Ok(Analysis { track: loudness::analyse(source, progress)?, notes: Vec::new() }),
    }
}

/// The `.txt` file beside a recording.
pub(crate) fn sidecar_path(audio: &Path) -> Option<PathBuf> {
    ["txt", "TXT", "Txt"].into_iter().map(|ending| audio.with_extension(ending)).find(|path| path.is_file())
}

/// What the file beside a recording says. One that is not a transcript is passed over with a warning.
pub(crate) fn sidecar_transcript(audio: &Path, warnings: &mut Vec<String>) -> Option<String> {
    formats::read_transcript(&sidecar_path(audio)?)
        .map_err(|error| warnings.push(format!("{error}, so it was not used")))
        .ok()
}
