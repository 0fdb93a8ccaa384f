//! The table of lines: what it lists, what is selected in it, and playing through it. Its rows are worked out in
//! the background, so that no frame does work for each line.

mod changes;
mod rows;

use std::collections::HashSet;
use std::sync::Arc;

pub use changes::LinesChange;
pub use rows::{ApprovalFilter, Query, Rows, Sort, TableColumn, Trouble};

use super::{Panel, PlaybackCommand, Studio, TaskKind};
use crate::project::LineId;

pub enum TableCommand {
    SetQuery(Query),
    /// Goes to a line, and selects it alone.
    Select(LineId),
    /// Adds a line to the selection, or takes it out.
    Toggle(LineId),
    /// Selects the rows from the line that is shown to this one.
    SelectTo(LineId),
    SelectAll,
    /// Goes to the next or the previous row.
    Step {
        forward: bool,
    },
    /// Approves the selected lines, and goes to the one that came next before this one was worked on.
    ApproveAndGoOn,
    /// Goes to a line, and plays it as soon as it is ready.
    Play(LineId),
    /// Starts or stops playing one row after another, from the line that is shown.
    TogglePlayThrough,
    /// Of the selected lines.
    Change(LinesChange),
    /// Of one line, whatever is selected.
    ChangeOne(LineId, LinesChange),
}

/// How far playing the table's lines has come.
#[derive(Clone, Debug, Default, PartialEq)]
enum Recital {
    #[default]
    Off,
    /// The line that is shown plays once its audio and face are there.
    Waiting,
    Playing(LineId),
}

#[derive(Default)]
pub struct Table {
    query: Query,
    rows: Option<Arc<Rows>>,
    /// The query, the revision and the number of the survey that the rows are for, or soon will be.
    listed_for: Option<(Query, u64, u64)>,
    /// Only listed lines. While it is empty, the line that is shown counts as selected.
    selected: HashSet<LineId>,
    /// The line that was last shown, and the row that it last had, which it may have lost to a filter since.
    place: Option<(LineId, Option<usize>)>,
    /// The rows from before that line was changed, since a correction may sort it elsewhere.
    rows_before_work: Option<Arc<Rows>>,
    recital: Recital,
    plays_through: bool,
}

impl Table {
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// They may be a moment behind the document and the query.
    pub fn rows(&self) -> Option<&Rows> {
        self.rows.as_deref()
    }

    pub fn is_playing_through(&self) -> bool {
        self.plays_through
    }
}

impl Studio {
    pub fn table(&self) -> &Table {
        &self.table
    }

    pub fn is_selected(&self, line: &LineId) -> bool {
        if self.table.selected.is_empty() {
            *line == self.line().id
        } else {
            self.table.selected.contains(line)
        }
    }

    pub fn selected_line_count(&self) -> usize {
        self.table.selected.len().max(1)
    }

    pub(super) fn selected_lines(&self) -> HashSet<LineId> {
        if self.table.selected.is_empty() {
            [self.line().id.clone()].into()
        } else {
            self.table.selected.clone()
        }
    }

    pub(super) fn apply_to_table(&mut self, command: TableCommand) {
        match command {
            TableCommand::SetQuery(query) => self.table.query = query,
            TableCommand::Select(line) => self.go_to_line(&line),
            TableCommand::Toggle(line) => {
                self.table.selected = self.selected_lines();
                if !self.table.selected.remove(&line) {
                    self.table.selected.insert(line);
                }
                self.keep_listed_selection();
            }
            TableCommand::SelectTo(line) => {
                let Some(rows) = self.table.rows() else { return };
                let Some(last) = rows.row_of(&line) else { return };
                let first = rows.row_of(&self.line().id).unwrap_or(last);
                let span = first.min(last)..=first.max(last);
                self.table.selected = span.filter_map(|row| rows.id_at(row)).cloned().collect();
            }
            TableCommand::SelectAll => {
                self.table.selected = self.table.rows().into_iter().flat_map(Rows::ids).cloned().collect();
            }
            TableCommand::Step { forward } => {
                if let Some(line) = self.neighbour(forward) {
                    self.go_to_line(&line);
                }
            }
            TableCommand::ApproveAndGoOn => {
                let next = self.next_to_review();
                self.change_lines(self.selected_lines(), LinesChange::Approve);
                if let Some(line) = next {
                    self.go_to_line(&line);
                }
            }
            TableCommand::Play(line) => {
                self.go_to_line(&line);
                self.table.recital = Recital::Waiting;
            }
            TableCommand::TogglePlayThrough if self.table.plays_through => {
                self.end_recital();
                self.sound.playback.pause(self.now);
            }
            TableCommand::TogglePlayThrough => self.start_playing_through(),
            TableCommand::Change(change) => self.change_lines(self.selected_lines(), change),
            TableCommand::ChangeOne(line, change) => self.change_lines([line].into(), change),
        }
    }

    fn go_to_line(&mut self, line: &LineId) {
        self.table.selected.clear();
        self.project.select_line(line);
    }

    /// The line in the row after or before that of the line that is shown.
    fn neighbour(&self, forward: bool) -> Option<LineId> {
        let rows = self.table.rows()?;
        let former_row = self.table.place.as_ref().and_then(|(_, row)| *row);
        let row = match (rows.row_of(&self.line().id), former_row, forward) {
            (Some(row), _, true) => row + 1,
            // The next line has moved up into the row that this one has left.
            (None, Some(row), true) => row,
            (Some(row), _, false) | (None, Some(row), false) => row.checked_sub(1)?,
            (None, None, _) => 0,
        };
        rows.id_at(row).cloned()
    }

    fn next_to_review(&self) -> Option<LineId> {
        let rows = self.table.rows()?;
        let earlier = self.table.rows_before_work.as_deref().unwrap_or(rows);
        let Some(row) = earlier.row_of(&self.line().id) else { return self.neighbour(true) };
        earlier.ids().skip(row + 1).find(|line| rows.row_of(line).is_some()).cloned()
    }

    fn start_playing_through(&mut self) {
        let is_listed = self.table.rows().is_some_and(|rows| rows.row_of(&self.line().id).is_some());
        if !is_listed {
            let Some(first) = self.table.rows().and_then(|rows| rows.id_at(0)).cloned() else { return };
            self.go_to_line(&first);
        }
        self.table.plays_through = true;
        self.table.recital = Recital::Waiting;
    }

    fn end_recital(&mut self) {
        self.table.plays_through = false;
        self.table.recital = Recital::Off;
    }

    /// Call it once the line's audio and face have been asked for.
    pub(super) fn follow_table(&mut self) {
        self.follow_rows();
        let shown = self.line().id.clone();
        let row = self.table.rows().and_then(|rows| rows.row_of(&shown));
        match &mut self.table.place {
            Some((line, former_row)) if *line == shown => *former_row = row.or(*former_row),
            place => {
                *place = Some((shown, row));
                self.table.rows_before_work = self.table.rows.clone();
                // An undo or a new line has led elsewhere, and a change must not reach lines that are out of mind.
                if !self.table.selected.contains(&self.line().id) {
                    self.table.selected.clear();
                }
            }
        }
        self.follow_recital();
    }

    fn follow_rows(&mut self) {
        let revision = self.project.revision();
        let survey_number = self.health.survey_number;
        let is_due = match &self.table.listed_for {
            None => true,
            Some((query, ..)) if *query != self.table.query => true,
            Some((_, listed_revision, listed_survey)) => {
                !self.is_in_gesture && (*listed_revision != revision || *listed_survey != survey_number)
            }
        };
        let is_wanted = self.shows_panel(Panel::Lines) || self.table.plays_through;
        if !is_due || !is_wanted || self.tasks.has(&TaskKind::ListLines) {
            return;
        }
        let query = self.table.query.clone();
        self.table.listed_for = Some((query.clone(), revision, survey_number));
        let document = self.document().clone();
        let survey = self.health.survey.clone();
        let work = move |_: &_| Ok(Rows::new(&document, survey.as_deref(), &query));
        self.tasks.spawn(TaskKind::ListLines, String::new(), work, |studio, rows: Rows| {
            if studio.table.rows().is_some_and(|earlier| earlier.query != rows.query)
                && let Some((_, former_row)) = &mut studio.table.place
            {
                *former_row = None;
            }
            let is_worked_on = studio.table.rows_before_work.as_ref().is_some_and(|earlier| {
                earlier.query == rows.query && earlier.line(&studio.line().id) != Some(studio.line())
            });
            studio.table.rows = Some(rows.into());
            if !is_worked_on {
                studio.table.rows_before_work = studio.table.rows.clone();
            }
            studio.keep_listed_selection();
            let character = &mut studio.table.query.character;
            character.take_if(|&mut id| studio.project.document().character(id).is_none());
        });
    }

    fn keep_listed_selection(&mut self) {
        if let Some(rows) = &self.table.rows {
            self.table.selected.retain(|line| rows.row_of(line).is_some());
        }
    }

    fn follow_recital(&mut self) {
        let is_loading = self.tasks.has(&TaskKind::Decode) || self.tasks.has(&TaskKind::LoadFace);
        match &self.table.recital {
            Recital::Off => {}
            Recital::Playing(line) if *line != self.line().id && self.table.plays_through => {
                self.table.recital = Recital::Waiting;
            }
            Recital::Playing(_) if self.is_playing() => {}
            Recital::Playing(_) if self.playhead_s() < self.duration_s() - 1e-3 => self.end_recital(),
            Recital::Playing(_) => self.play_next(),
            Recital::Waiting if is_loading => {}
            Recital::Waiting if self.audio().is_none() && self.line().track.events().is_empty() => {
                self.play_next()
            }
            Recital::Waiting => {
                for command in
                    [PlaybackCommand::SetLoop(None), PlaybackCommand::Seek(0.0), PlaybackCommand::Play]
                {
                    self.apply_to_playback(command);
                }
                self.table.recital = Recital::Playing(self.line().id.clone());
            }
        }
    }

    fn play_next(&mut self) {
        match self.neighbour(true) {
            Some(line) if self.table.plays_through => {
                self.go_to_line(&line);
                self.table.recital = Recital::Waiting;
                (self.wake)();
            }
            _ => self.end_recital(),
        }
    }
}
