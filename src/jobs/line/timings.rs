//! Following the track file beside a line's recording, which other programs may write again.

use std::path::{Path, PathBuf};

use super::{MadeLine, Recipe, length_mismatch, measure};
use crate::formats::{self, Checksum, FileError, FormatError, Import, InFile};
use crate::jobs::{about, open};
use crate::progress::Progress;
use crate::project::{Line, TrackFile};
use crate::track::Track;

/// A track file gives its times to a thousandth of a second at worst.
const ROUNDING_S: f64 = 0.001;

/// What a track file holds now.
pub(crate) struct Timings {
    pub path: PathBuf,
    /// What a line is to remember of it.
    pub seen: TrackFile,
    pub track: Result<Track, FileError>,
    pub warnings: Vec<String>,
}

impl Timings {
    /// `None` if the file is not meant as a track.
    pub fn if_track(path: &Path) -> Option<Self> {
        let file = checksum_of(path);
        Some(Self::new(path, file, open::read_if_track(path)?))
    }

    /// `file` is from before the reading, so that a change meanwhile counts as a later one.
    fn new(path: &Path, file: Option<Checksum>, read: Result<Import, FileError>) -> Self {
        let recipe = Recipe { takes_first_voice: true, ..Recipe::default() };
        let mut warnings = Vec::new();
        let track = read.and_then(|import| recipe.chosen_track(path, import, &mut warnings));
        let events_crc32 = track.as_ref().ok().map(events_checksum);
        let seen = TrackFile { file, events_crc32, ..TrackFile::unread(path) };
        Self { path: path.to_owned(), seen, track, warnings }
    }

    /// Reads a line's track file, but only if its bytes are not those that the line knows.
    pub fn if_rewritten(line: &Line) -> Option<Self> {
        let known = line.origin.track_file.as_ref()?;
        let path = line.track_file_path()?;
        let file = checksum_of(&path)?;
        (known.file != Some(file)).then(|| Self::new(&path, Some(file), formats::read(&path)))
    }

    /// Counts a track that is far too long or short for its recording as one that cannot be read.
    pub fn for_recording_of(mut self, audio_s: Option<f64>) -> Self {
        if let (Ok(track), Some(audio_s)) = (&self.track, audio_s)
            && let Some(cause) = length_mismatch(track, audio_s)
        {
            self.track = Err(FileError::new(&self.path, cause));
        }
        self
    }

    /// Another name for the sound is no news, and nor is the line's own track, exported there.
    pub fn are_new_to(&self, line: &Line) -> bool {
        let known = line.origin.track_file.as_ref();
        if known.and_then(|known| known.events_crc32) == self.seen.events_crc32 {
            return false;
        }
        let Ok(track) = &self.track else { return true };
        // Older projects do not say what a track was read from, but what was not edited is still as it was read.
        let may_be_its_source =
            line.origin.method.is_none() && known.is_some_and(|known| known.file.is_none());
        let is_its_source =
            may_be_its_source && line.track.has_hand_edits() && is_edited_from(&line.track, track);
        !is_its_source && !are_alike(&line.track, track)
    }

    /// The error is [`FormatError::Outdated`], since the line's own track is no longer what was meant.
    fn take_out(self, made: &mut MadeLine) -> Result<(Track, PathBuf), FileError> {
        let unreadable = |error: FileError| {
            FormatError::Outdated(format!("it has changed, and cannot be used: {}", error.cause))
        };
        let track = self.track.map_err(unreadable).in_file(&self.path)?;
        made.line.origin.track_file = Some(self.seen);
        made.warnings.extend(self.warnings);
        Ok((track, self.path))
    }

    /// Where that would lose work, it is the error [`FormatError::NewTimings`].
    pub(super) fn replace_track(
        self,
        mut made: MadeLine,
        progress: &Progress,
    ) -> Result<MadeLine, FileError> {
        let audio_s = made.measure_recording(progress)?;
        let (track, path) = self.for_recording_of(audio_s).take_out(&mut made)?;
        if let Some(work) = made.line.timed_hand_work() {
            return Err(FormatError::NewTimings(work)).in_file(&path);
        }
        made.warnings.extend(about(&path, ["it has new timings, which were taken".into()]));
        made.line.set_track(track.into(), None);
        Ok(made)
    }
}

/// A line with the timings that its track file holds now, around any blocks that were edited by hand.
pub fn with_new_timings(line: &Line, progress: &Progress) -> Result<MadeLine, FileError> {
    let mut made = MadeLine::new(line.clone());
    let Some((audio, timings)) = line.audio.as_ref().zip(Timings::if_rewritten(line)) else {
        return Ok(made);
    };
    let (track, _) = timings.take_out(&mut made)?;
    let (info, fingerprint) = measure(audio, line.origin.selection, progress)?;
    made.line.set_track_around_edits(track, None, info.seconds(), fingerprint);
    made.take_recording(audio, &info, fingerprint);
    Ok(made)
}

/// It ignores line ends, which version control changes.
fn checksum_of(path: &Path) -> Option<Checksum> {
    Some(Checksum::ignoring_line_ends(&formats::read_limited(path).ok()?))
}

fn events_checksum(track: &Track) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for event in track.events() {
        let time_us = (track.seconds(event.sample) * 1e6).round() as u64;
        hasher.update(&time_us.to_le_bytes());
        hasher.update(event.viseme.name().as_bytes());
        hasher.update(&event.weight.to_le_bytes());
        hasher.update(event.label.as_deref().unwrap_or_default().as_bytes());
    }
    hasher.finalize()
}

/// The same visemes at the same times.
fn are_alike(own: &Track, other: &Track) -> bool {
    own.events().len() == other.events().len()
        && own.events().iter().zip(other.events()).all(|(own_event, other_event)| {
            let shift_s = own.seconds(own_event.sample) - other.seconds(other_event.sample);
            own_event.viseme == other_event.viseme && shift_s.abs() <= ROUNDING_S
        })
}

fn is_edited_from(edited: &Track, source: &Track) -> bool {
    edited.events().iter().filter(|event| !event.edited).all(|own| {
        let index = source.events().partition_point(|event| event.sample < own.sample);
        source.events()[index..]
            .iter()
            .take_while(|event| event.sample == own.sample)
            .any(|event| event.viseme == own.viseme)
    })
}
