//! What is wrong with each line of a project. After the first look, only what has changed is looked at again.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::line::{self, Take};
use super::script::FolderCast;
use super::workers;
use crate::engine::problems;
use crate::progress::{Cancelled, Progress};
use crate::project::{
    AudioRef, Change, CharacterChecksum, CharacterId, Document, Fingerprint, Line, LineId, Standing,
    TrackOrigin,
};

/// A round of checks ends after about this long, so that its results show while the rest go on.
const ROUND: Duration = Duration::from_millis(500);
const LINES_AT_ONCE: usize = 32;

/// How a line's recording stands to its track. The worst comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Condition {
    Sound,
    Unchecked,
    /// The file holds other sound than the track was made for.
    Retake,
    Unreadable,
    Missing,
}

#[derive(Clone, Debug)]
struct Checked {
    /// What the line said when it was checked.
    audio: Option<AudioRef>,
    origin: TrackOrigin,
    condition: Condition,
    found: Option<Fingerprint>,
}

impl Checked {
    fn new(line: &Line, progress: &Progress) -> Self {
        let mut origin = line.origin;
        let (condition, found) = match line::examine(line, progress) {
            Ok(Take::Fixed) if line.audio.is_none() && line.awaits_recording() => (Condition::Missing, None),
            Ok(Take::Fixed) => (Condition::Sound, None),
            Ok(Take::Same(found)) => {
                origin.fingerprint = Some(found);
                (Condition::Sound, Some(found))
            }
            Ok(Take::Retake(found)) => (Condition::Retake, Some(found)),
            Err(_) if line.audio_is_missing() => (Condition::Missing, None),
            Err(_) => (Condition::Unreadable, None),
        };
        Self { audio: line.audio.clone(), origin, condition, found }
    }
}

/// What was last found of each line's recording.
#[derive(Clone, Debug, Default)]
pub(crate) struct Recordings(HashMap<LineId, Checked>);

/// What one round of checks found.
pub(crate) struct Round {
    /// Of all lines, unless none was examined.
    pub recordings: Recordings,
    /// The lines that it looked at, as they were then.
    pub examined: Vec<Arc<Line>>,
    pub is_complete: bool,
}

impl Recordings {
    fn checked(&self, line: &Line) -> Option<&Checked> {
        self.0.get(&line.id).filter(|checked| checked.audio == line.audio && checked.origin == line.origin)
    }

    pub(crate) fn condition(&self, line: &Line) -> Condition {
        self.checked(line).map_or(Condition::Unchecked, |checked| checked.condition)
    }

    /// The condition of a line's recording and what it holds, whatever has become of the line since.
    pub(crate) fn last_found(&self, line: &LineId) -> Option<(Condition, Fingerprint)> {
        let checked = self.0.get(line)?;
        Some((checked.condition, checked.found?))
    }

    /// Checks lines that are new or changed, or whose file is among `touched`, starting with the current one.
    pub fn check(
        &self,
        document: &Document,
        touched: &HashSet<PathBuf>,
        progress: &Progress,
    ) -> Result<Round, Cancelled> {
        let started = Instant::now();
        let known = |line: &Line| {
            let is_touched = line.recording_path().is_some_and(|path| touched.contains(path));
            if is_touched { None } else { self.checked(line) }
        };
        let mut due = Vec::from_iter(document.lines().iter().filter(|line| known(line).is_none()).cloned());
        let mut recordings = Self::default();
        if due.is_empty() {
            return Ok(Round { recordings, examined: due, is_complete: true });
        }
        due.sort_by_key(|line| line.id != document.line().id);
        recordings
            .0
            .extend(document.lines().iter().filter_map(|line| Some((line.id.clone(), known(line)?.clone()))));
        let mut done = 0;
        for lines in due.chunks(LINES_AT_ONCE) {
            let found = workers::map(lines, 0, progress, |line| Ok(Checked::new(line, &progress.part())))?;
            for (line, checked) in lines.iter().zip(found) {
                let faulty = || Checked {
                    audio: line.audio.clone(),
                    origin: line.origin,
                    condition: Condition::Unreadable,
                    found: None,
                };
                recordings.0.insert(line.id.clone(), checked.unwrap_or_else(|_| faulty()));
            }
            done += lines.len();
            if started.elapsed() > ROUND {
                break;
            }
        }
        let is_complete = done == due.len();
        due.truncate(done);
        Ok(Round { recordings, examined: due, is_complete })
    }
}

/// What is wrong with one line, and how it stands to its approval.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Health {
    pub recording: Condition,
    pub has_no_track: bool,
    pub never_moves: bool,
    /// Its text was not found in its recording.
    pub has_other_words: bool,
    /// Lost closures, too-short shapes and doubts, under its character's preset.
    pub problems: usize,
    pub standing: Standing,
}

impl Health {
    /// The worst is the greatest.
    pub(crate) fn badness(self) -> impl Ord {
        (self.recording, self.has_no_track, self.never_moves, self.has_other_words, self.problems)
    }
}

/// What takes time to work out of a line, and holds until it or its character changes.
#[derive(Clone, Copy)]
struct Judged {
    problems: usize,
    standing: Standing,
}

/// The health of every line of one document.
pub struct Survey {
    document: Document,
    checksums: HashMap<CharacterId, CharacterChecksum>,
    /// Both in the order of the lines.
    judged: Vec<Judged>,
    health: Vec<Health>,
    /// Of the characters who have lines.
    pub line_counts: HashMap<CharacterId, usize>,
    pub folder_cast: Option<FolderCast>,
    pub approved: usize,
    pub lapsed: usize,
    /// Lines whose retake waits for a choice, or has not been heard.
    pub retakes: usize,
    /// Lines whose recording is missing or cannot be read.
    pub silent: usize,
}

impl Survey {
    pub(crate) fn take(
        document: Document,
        recordings: &Recordings,
        earlier: Option<&Self>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let checksums = document.character_checksums();
        let lines = Vec::from_iter(document.lines().iter());
        let known = |line: &&Arc<Line>| earlier?.judged_if_unchanged(line, checksums[&line.character]);
        let due = Vec::from_iter(lines.iter().filter(|line| known(line).is_none()));
        let judge = |line: &&&Arc<Line>| {
            Ok(Judged {
                problems: problems(&line.track, &document.character_of(line).preset, &line.inputs).len(),
                standing: line.standing(checksums[&line.character]),
            })
        };
        let mut fresh = workers::map(&due, 0, progress, judge)?.into_iter();
        let faulty = Judged { problems: 1, standing: Standing::Unapproved };
        let judged = Vec::from_iter(
            lines.iter().map(|line| known(line).or_else(|| fresh.next()?.ok()).unwrap_or(faulty)),
        );

        let mut health = Vec::with_capacity(lines.len());
        let mut line_counts = HashMap::new();
        let mut retakes = 0;
        let with_other_words = document.lines_with_other_words();
        for (line, &Judged { problems, standing }) in lines.iter().zip(&judged) {
            let recording = recordings.condition(line);
            let standing = match (standing, recording) {
                (Standing::Approved, Condition::Retake) => Standing::Lapsed(Change::Take),
                _ => standing,
            };
            health.push(Health {
                recording,
                has_no_track: line.track.events().is_empty(),
                never_moves: line.track.never_moves(),
                has_other_words: with_other_words.contains(&line.id),
                problems,
                standing,
            });
            *line_counts.entry(line.character).or_default() += 1;
            retakes += usize::from(recording == Condition::Retake || line.has_new_take);
        }
        let count = |test: fn(&Health) -> bool| health.iter().filter(|health| test(health)).count();
        Ok(Self {
            approved: count(|health| health.standing == Standing::Approved),
            lapsed: count(|health| matches!(health.standing, Standing::Lapsed(_))),
            silent: count(|health| health.recording >= Condition::Unreadable),
            folder_cast: FolderCast::of(&document),
            document,
            checksums,
            judged,
            health,
            line_counts,
            retakes,
        })
    }

    fn judged_if_unchanged(&self, line: &Arc<Line>, character: CharacterChecksum) -> Option<Judged> {
        let index = self.document.lines().index_of(&line.id)?;
        let is_unchanged =
            Arc::ptr_eq(line, &self.document.lines()[index]) && self.checksums[&line.character] == character;
        is_unchanged.then(|| self.judged[index])
    }

    pub fn health_of(&self, line: &LineId) -> Option<Health> {
        Some(self.health[self.document.lines().index_of(line)?])
    }
}
