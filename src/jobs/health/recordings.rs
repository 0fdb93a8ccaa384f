//! How each line stands to its files. After the first look, only what has changed is looked at again.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::jobs::line::{self, Rivalry, Take, Timings};
use crate::jobs::workers;
use crate::progress::{Cancelled, Progress};
use crate::project::{AudioRef, Document, Fingerprint, Line, LineId, Takes, TrackFile, TrackOrigin};

/// A round of checks ends after about this long, so that its results show while the rest go on.
const ROUND: Duration = Duration::from_millis(500);
const LINES_AT_ONCE: usize = 32;

/// How a line's files stand to its track. The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    Sound,
    Unchecked,
    /// The track file beside its recording holds other timings than it did.
    NewTimings,
    /// The recording holds other sound than the track was made for.
    Retake,
    /// Several files could each be its newest take.
    UnclearTake,
    Unreadable,
    Missing,
}

impl Condition {
    /// Whether its track may be for what its files no longer hold.
    pub fn is_unsettled(self) -> bool {
        matches!(self, Self::NewTimings | Self::Retake | Self::UnclearTake)
    }

    pub fn lacks_audio(self) -> bool {
        matches!(self, Self::Unreadable | Self::Missing)
    }
}

/// What a line's files hold now.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Found {
    pub recording: Fingerprint,
    /// Only if it has new timings.
    pub track_file: Option<TrackFile>,
}

/// One look at a line's files.
#[derive(Debug)]
pub(crate) struct Checked {
    /// What the line says once it has learned what was found.
    audio: Option<AudioRef>,
    origin: TrackOrigin,
    takes: Takes,
    pub condition: Condition,
    pub found: Option<Found>,
    /// Why its recording or its new timings cannot be read, or why its take is not clear.
    pub cause: Option<String>,
    pub rivals: Vec<PathBuf>,
}

impl Checked {
    pub(crate) fn new(line: &Line, progress: &Progress) -> Self {
        let mut checked = Self::unreadable(line);
        let found = |recording| Some(Found { recording, track_file: None });
        match line::examine(line, progress) {
            Ok(Take::Fixed) if line.audio.is_none() && line.awaits_recording() => {
                checked.condition = Condition::Missing;
            }
            Ok(Take::Fixed) => checked.condition = Condition::Sound,
            Ok(Take::Same(recording)) => {
                checked.condition = Condition::Sound;
                checked.found = found(recording);
            }
            Ok(Take::Retake(recording)) => {
                checked.condition = Condition::Retake;
                checked.found = found(recording);
            }
            Err(_) if line.audio_is_missing() => checked.condition = Condition::Missing,
            Err(error) => checked.cause = Some(error.cause.to_string()),
        }
        if let Some(Rivalry { files, cause }) = Rivalry::find(line) {
            checked.condition = Condition::UnclearTake;
            checked.cause = Some(cause);
            checked.rivals = files;
        } else if let Some(found) = &mut checked.found
            && let Some(timings) = Timings::if_rewritten(line).filter(|timings| timings.are_new_to(line))
        {
            let timings = timings.for_recording_of(Some(found.recording.seconds));
            checked.condition = Condition::NewTimings;
            checked.cause = timings.track.err().map(|error| error.cause.to_string());
            found.track_file = Some(timings.seen);
        } else if let (Condition::Sound, Some(found)) = (checked.condition, &checked.found) {
            checked.origin.fingerprint = Some(found.recording);
        }
        checked
    }

    fn unreadable(line: &Line) -> Self {
        Self {
            audio: line.audio.clone(),
            origin: line.origin.clone(),
            takes: line.takes.clone(),
            condition: Condition::Unreadable,
            found: None,
            cause: None,
            rivals: Vec::new(),
        }
    }

    fn is_of(&self, line: &Line) -> bool {
        self.audio == line.audio && self.origin == line.origin && self.takes == line.takes
    }
}

/// What was last found of each line's files.
#[derive(Debug, Default)]
pub(crate) struct Recordings(HashMap<LineId, Arc<Checked>>);

/// What one round of checks found.
#[derive(Default)]
pub(crate) struct Round {
    /// Of all lines, unless none was examined.
    pub recordings: Recordings,
    pub examined: HashSet<LineId>,
    /// Those of them, as they were then, that have a new file of the same sound, a retake or new timings.
    pub with_news: Vec<Arc<Line>>,
    pub has_more: bool,
}

impl Recordings {
    /// `None` if the line has been given other files since.
    pub(crate) fn checked(&self, line: &Line) -> Option<&Arc<Checked>> {
        self.last_checked(&line.id).filter(|checked| checked.is_of(line))
    }

    /// Whatever has become of the line since.
    pub(crate) fn last_checked(&self, line: &LineId) -> Option<&Arc<Checked>> {
        self.0.get(line)
    }

    pub(crate) fn condition(&self, line: &Line) -> Condition {
        self.checked(line).map_or(Condition::Unchecked, |checked| checked.condition)
    }

    /// Checks lines that are new or changed, or that follow a file among `touched`, starting with the current one.
    pub fn check(
        &self,
        document: &Document,
        touched: &HashSet<PathBuf>,
        progress: &Progress,
    ) -> Result<Round, Cancelled> {
        let started = Instant::now();
        let known = |line: &Line| {
            let is_touched =
                !touched.is_empty() && line.followed_files().any(|path| touched.contains(&*path));
            if is_touched { None } else { self.checked(line) }
        };
        let mut due = Vec::from_iter(document.lines().iter().filter(|line| known(line).is_none()));
        let mut round = Round::default();
        if due.is_empty() {
            return Ok(round);
        }
        due.sort_by_key(|line| line.id != document.line().id);
        let kept = document.lines().iter().filter_map(|line| Some((line.id.clone(), known(line)?.clone())));
        round.recordings.0.extend(kept);
        let threads = workers::spare_cores();
        for lines in due.chunks(LINES_AT_ONCE) {
            let found =
                workers::map(lines, threads, progress, |line| Ok(Checked::new(line, &progress.part())))?;
            for (&line, checked) in lines.iter().zip(found) {
                let checked = checked.unwrap_or_else(|_| Checked::unreadable(line));
                if checked.condition.is_unsettled() || !checked.is_of(line) {
                    round.with_news.push(line.clone());
                }
                round.examined.insert(line.id.clone());
                round.recordings.0.insert(line.id.clone(), checked.into());
            }
            if started.elapsed() > ROUND {
                break;
            }
        }
        round.has_more = round.examined.len() < due.len();
        Ok(round)
    }
}
