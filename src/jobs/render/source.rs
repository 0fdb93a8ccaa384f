//! Getting the line to render from what the command line names.

use std::path::Path;

use crate::formats::{self, Choices, Content, FileError, InFile};
use crate::jobs::open::{self, LoadedAudio};
use crate::jobs::{about, analyse, convert};
use crate::progress::Progress;
use crate::project::{AudioRef, Line};

/// A project's line, or else the line in `input`, with its audio and any warnings. `track` replaces its track.
pub fn read_line(
    input: &Path,
    stored: Option<&Line>,
    track: Option<&Path>,
    choices: &Choices,
    progress: &Progress,
) -> Result<(Line, Option<LoadedAudio>, Vec<String>), FileError> {
    let is_audio =
        stored.is_none() && (track.is_some() || matches!(formats::read(input)?.content, Content::Audio));
    let mut line = stored
        .cloned()
        .unwrap_or_else(|| Line { audio: is_audio.then(|| AudioRef::File(input.into())), ..Line::default() });
    let audio = line.audio.clone().map(|audio| LoadedAudio::load(audio, progress)).transpose()?;
    let mut warnings = Vec::from_iter(about(input, audio.as_ref().and_then(|audio| audio.info.damage())));
    if let Some(path) = track.or(Some(input).filter(|_| stored.is_none() && !is_audio)) {
        let (track, notes) = convert::chosen_track(path, formats::read(path)?, choices)?;
        warnings.extend(
            notes
                .into_iter()
                .chain(audio.as_ref().and_then(|audio| open::length_mismatch(&track, audio.clip.seconds()))),
        );
        line.track = track.into();
    } else if let Some(audio) = audio.as_ref().filter(|_| stored.is_none()) {
        let options = analyse::Options {
            transcript: analyse::sidecar_transcript(input, &mut warnings),
            ..Default::default()
        };
        let analysis = analyse::analyse(&mut audio.clip.mono(), &options, progress).in_file(input)?;
        warnings.extend(analysis.notes);
        line.track = analysis.track.into();
    }
    Ok((line, audio, warnings))
}
