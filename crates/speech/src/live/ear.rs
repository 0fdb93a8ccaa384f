//! Runs one network over the rows, no further than it is asked to.

use std::collections::VecDeque;

use super::network::{Network, Pass};
use super::rows::Row;
use crate::features::FRAMES_PER_ROW;
use crate::frame::Frame;

/// A network remembers no more rows than this, so an ear that was idle need go no further back.
const REMEMBERED_ROWS: usize = 66;

/// The rows that an ear may still ask for.
#[derive(Default)]
pub(super) struct History {
    rows: VecDeque<Row>,
    first: usize,
}

impl History {
    pub(super) fn end(&self) -> usize {
        self.first + self.rows.len()
    }

    pub(super) fn push(&mut self, row: Row) {
        self.rows.push_back(row);
    }

    pub(super) fn keep_for(&mut self, row: usize) {
        while self.first + REMEMBERED_ROWS < row {
            self.rows.pop_front();
            self.first += 1;
        }
    }

    fn get(&self, row: usize) -> &Row {
        &self.rows[row - self.first]
    }
}

pub(super) struct Ear {
    network: &'static Network,
    pass: Pass,
    next_row: usize,
    /// What it has heard from row `first_heard` on.
    heard: VecDeque<[Frame; FRAMES_PER_ROW]>,
    first_heard: usize,
    /// How many rows a decision takes in, its own included.
    rows_in_view: usize,
}

impl Ear {
    pub(super) fn new(network: &'static Network, rows_in_view: usize) -> Self {
        Self {
            network,
            pass: Pass::new(network),
            next_row: 0,
            heard: VecDeque::new(),
            first_heard: 0,
            rows_in_view,
        }
    }

    pub(super) fn can_hear(&self, history: &History, row: usize) -> bool {
        history.end() >= row + self.rows_in_view + self.network.rows_ahead() - self.network.rows_heard_twice()
    }

    /// The frames of `row` and of the rows in view after it. Rows must be asked for in order.
    pub(super) fn hear(&mut self, history: &History, row: usize) -> Vec<Frame> {
        if self.next_row < history.first {
            *self = Self::new(self.network, self.rows_in_view);
            self.next_row = history.first;
            self.first_heard = history.first;
        }
        while self.first_heard + self.heard.len() < row + self.rows_in_view {
            self.take_in(history);
        }
        self.heard.drain(..row - self.first_heard);
        self.first_heard = row;
        self.heard.iter().take(self.rows_in_view).flatten().copied().collect()
    }

    fn take_in(&mut self, history: &History) {
        let scored = self.pass.step(&history.get(self.next_row).values);
        self.next_row += 1;
        self.heard.truncate(self.heard.len().saturating_sub(self.network.rows_heard_twice()));
        for scores in scored {
            // A row before the history is only heard on the way to later ones.
            let row = history.get(history.first.max(self.first_heard + self.heard.len()));
            self.heard.push_back(std::array::from_fn(|frame| Frame {
                brightness_db: row.brightness_db[frame].round() as i8,
                ..Frame::new(&scores[frame], row.levels_db[frame])
            }));
        }
    }
}
