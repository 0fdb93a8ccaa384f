//! The health of all of a project's lines. After the first look, only what has changed is judged again.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Health, Judge, Judged, Recordings};
use crate::jobs::script::FolderCast;
use crate::jobs::workers;
use crate::progress::{Cancelled, Progress};
use crate::project::{CharacterChecksum, CharacterId, Document, Line, LineId, Standing};

/// The health of every line of one document.
pub struct Survey {
    document: Document,
    checksums: HashMap<CharacterId, CharacterChecksum>,
    judge: Judge,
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
        let judge = Judge::read(&document, earlier.map(|earlier| &earlier.judge), progress);
        let lines = Vec::from_iter(document.lines().iter());
        let known = |line: &&Arc<Line>| earlier?.judged_if_unchanged(line, checksums[&line.character]);
        let due = Vec::from_iter(lines.iter().filter(|line| known(line).is_none()));
        let judge_line = |line: &&&Arc<Line>| {
            Ok(Judged {
                problems: judge.problems(line, document.character_of(line)).len(),
                standing: line.standing(checksums[&line.character]),
            })
        };
        let mut fresh = workers::map(&due, workers::spare_cores(), progress, judge_line)?.into_iter();
        let faulty = Judged { problems: 1, standing: Standing::Unapproved };
        let judged = Vec::from_iter(
            lines.iter().map(|line| known(line).or_else(|| fresh.next()?.ok()).unwrap_or(faulty)),
        );

        let mut health = Vec::with_capacity(lines.len());
        let mut line_counts = HashMap::new();
        let mut retakes = 0;
        let with_other_words = document.lines_with_other_words();
        for (line, &judged) in lines.iter().zip(&judged) {
            let recording = recordings.condition(line);
            health.push(Health::new(line, recording, judged, with_other_words.contains(&line.id)));
            *line_counts.entry(line.character).or_default() += 1;
            retakes += usize::from(recording.is_unsettled() || line.has_new_take);
        }
        let count = |test: fn(&Health) -> bool| health.iter().filter(|health| test(health)).count();
        Ok(Self {
            approved: count(|health| health.standing == Standing::Approved),
            lapsed: count(|health| matches!(health.standing, Standing::Lapsed(_))),
            silent: count(|health| health.recording.lacks_audio()),
            folder_cast: FolderCast::of(&document),
            document,
            checksums,
            judge,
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
