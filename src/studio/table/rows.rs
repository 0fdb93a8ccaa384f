//! Which lines the table lists, and in what order.

use std::cmp::Ordering;

use crate::jobs::health::{Condition, Health, Survey};
use crate::project::{CharacterId, Document, Line, LineId, Lines, Standing};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// Words that are all to be in a line's text, id, file name or character.
    pub search: String,
    pub character: Option<CharacterId>,
    pub trouble: Option<Trouble>,
    pub approval: Option<ApprovalFilter>,
    /// `None` is the project's own order.
    pub sort: Option<Sort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    Problems,
    /// Both those that wait for a choice, and those that were taken in and not heard since.
    Retakes,
    NoAudio,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApprovalFilter {
    Approved,
    /// Also those whose approval has lapsed.
    NotApproved,
    Lapsed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sort {
    pub column: TableColumn,
    pub is_reversed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableColumn {
    Id,
    Character,
    Text,
    Emotion,
    Length,
    /// The highest first.
    ExpectedError,
    /// The worst first.
    State,
    /// Lapsed first, and approved last.
    Approval,
}

impl Query {
    pub fn is_filtering(&self) -> bool {
        *self != Self { sort: self.sort, ..Self::default() }
    }

    /// A line that has not been surveyed yet passes no filter of its state.
    fn admits(&self, line: &Line, health: Option<Health>) -> bool {
        let has_trouble = |trouble| match (trouble, health) {
            (_, None) => false,
            (Trouble::Problems, Some(health)) => {
                health.problems > 0
                    || health.has_no_track
                    || health.has_wrong_length
                    || health.has_other_words
                    || health.recording > Condition::Unchecked
            }
            (Trouble::Retakes, Some(health)) => health.recording.is_unsettled() || line.has_new_take,
            (Trouble::NoAudio, Some(health)) => health.recording.lacks_audio(),
        };
        let stands = |filter| match (filter, health.map(|health| health.standing)) {
            (_, None) => false,
            (ApprovalFilter::Approved, Some(standing)) => standing == Standing::Approved,
            (ApprovalFilter::NotApproved, Some(standing)) => standing != Standing::Approved,
            (ApprovalFilter::Lapsed, Some(standing)) => matches!(standing, Standing::Lapsed(_)),
        };
        self.character.is_none_or(|character| character == line.character)
            && self.trouble.is_none_or(has_trouble)
            && self.approval.is_none_or(stands)
    }
}

/// Without letter case, and with the quotes that word processors curl made straight.
fn searchable(text: &str) -> String {
    text.to_lowercase().replace(['’', '‘'], "'").replace(['“', '”'], "\"")
}

/// Text in which numbers sort by their value, so that `line 9` comes before `line 10`.
fn natural_key(text: &str) -> String {
    let lower = text.to_lowercase();
    let mut key = String::new();
    for run in lower.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
        let run = String::from_utf8_lossy(run);
        if run.starts_with(|letter: char| letter.is_ascii_digit()) {
            key.push_str(&format!("{run:0>20}"));
        } else {
            key.push_str(&run);
        }
    }
    key
}

/// The listed lines of one state of a document.
pub struct Rows {
    /// What they were listed by.
    pub query: Query,
    lines: Lines,
    /// Indices of the lines.
    order: Vec<usize>,
    /// For each line.
    row_numbers: Vec<Option<usize>>,
}

impl Rows {
    pub(super) fn new(document: &Document, survey: Option<&Survey>, query: &Query) -> Self {
        let lines = document.lines();
        let health = |index: usize| survey.and_then(|survey| survey.health_of(&lines[index].id));
        let search = searchable(&query.search);
        let words = Vec::from_iter(search.split_whitespace());
        let has_words = |line: &Line| {
            let character = &document.character_of(line).name;
            let text = searchable(&format!("{} {} {} {character}", line.transcript, line.id, line.name));
            words.iter().all(|word| text.contains(word))
        };
        let is_listed = |&index: &usize| {
            query.admits(&lines[index], health(index)) && (words.is_empty() || has_words(&lines[index]))
        };
        let mut order = Vec::from_iter((0..lines.count()).filter(is_listed));

        if let Some(Sort { column, is_reversed }) = query.sort {
            let text_key = |line: &Line| match column {
                TableColumn::Id => natural_key(line.id.as_str()),
                TableColumn::Character => natural_key(&document.character_of(line).label()),
                TableColumn::Text => natural_key(&line.transcript),
                TableColumn::Emotion => line.emotion_name().to_owned(),
                TableColumn::Length
                | TableColumn::ExpectedError
                | TableColumn::State
                | TableColumn::Approval => String::new(),
            };
            let mut keyed =
                Vec::from_iter(order.iter().map(|&index| (index, text_key(&lines[index]), health(index))));
            keyed.sort_by(|(a, a_text, a_health), (b, b_text, b_health)| {
                let standing = |health: &Option<Health>| health.map(|health| health.standing);
                let ordering: Ordering = match column {
                    TableColumn::Length => lines[*a].seconds().total_cmp(&lines[*b].seconds()),
                    TableColumn::ExpectedError => {
                        lines[*b].track.expected_error_percent.cmp(&lines[*a].track.expected_error_percent)
                    }
                    TableColumn::State => b_health.map(Health::badness).cmp(&a_health.map(Health::badness)),
                    TableColumn::Approval => standing(a_health).cmp(&standing(b_health)),
                    _ => a_text.cmp(b_text),
                };
                if is_reversed { ordering.reverse() } else { ordering }
            });
            order = keyed.into_iter().map(|(index, ..)| index).collect();
        }
        let mut row_numbers = vec![None; lines.count()];
        for (row, &index) in order.iter().enumerate() {
            row_numbers[index] = Some(row);
        }
        Self { query: query.clone(), lines: lines.clone(), order, row_numbers }
    }

    pub fn count(&self) -> usize {
        self.order.len()
    }

    pub fn id_at(&self, row: usize) -> Option<&LineId> {
        Some(&self.lines[*self.order.get(row)?].id)
    }

    /// As it was when they were listed.
    pub(super) fn line(&self, id: &LineId) -> Option<&Line> {
        self.lines.get(id).map(|line| &**line)
    }

    pub fn row_of(&self, line: &LineId) -> Option<usize> {
        self.row_numbers[self.lines.index_of(line)?]
    }

    pub fn ids(&self) -> impl Iterator<Item = &LineId> {
        self.order.iter().map(|&index| &self.lines[index].id)
    }
}
