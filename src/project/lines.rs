//! A project's lines, in order and by id. A copy shares all that neither side has changed, so an edit of a
//! line and its undo step stay cheap in a large project. Adding or removing lines goes through them all.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Line, LineId};

/// The most lines that a project holds.
pub(crate) const MAX_LINES: usize = 50_000;
const LINES_PER_PAGE: usize = 128;

type Page = Arc<Vec<Arc<Line>>>;

/// It is never empty, and no two ids are equal, even where letter case is ignored.
#[derive(Clone, Debug)]
pub struct Lines {
    pages: Vec<Page>,
    indices: Arc<HashMap<LineId, usize>>,
}

impl Lines {
    /// A line without an id is given one from its name, and a later line gives way to an earlier one
    /// with the same id. No lines give one empty line.
    pub(super) fn new(mut lines: Vec<Arc<Line>>) -> Self {
        if lines.is_empty() {
            lines.push(Arc::default());
        }
        let mut taken = HashSet::new();
        let mut nameless = Vec::new();
        for line in &mut lines {
            if line.id.is_empty() || !taken.insert(line.id.folded()) {
                nameless.push(line);
            }
        }
        // Counting on from the last number keeps thousands of lines of one name quick.
        let mut last_numbers = HashMap::new();
        for line in nameless {
            let wanted = if line.id.is_empty() { LineId::of_name(&line.name) } else { line.id.clone() };
            let number = last_numbers.entry(wanted.folded()).or_insert(1);
            let mut id = wanted.clone();
            while !taken.insert(id.folded()) {
                *number += 1;
                id = wanted.numbered(*number);
            }
            Arc::make_mut(line).id = id;
        }
        let indices = lines.iter().enumerate().map(|(index, line)| (line.id.clone(), index)).collect();
        let pages = lines.chunks(LINES_PER_PAGE).map(|page| Arc::new(page.to_vec())).collect();
        Self { pages, indices: Arc::new(indices) }
    }

    pub fn count(&self) -> usize {
        self.indices.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Line>> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    pub(crate) fn index_of(&self, id: &LineId) -> Option<usize> {
        self.indices.get(id).copied()
    }

    pub fn get(&self, id: &LineId) -> Option<&Arc<Line>> {
        Some(&self[self.index_of(id)?])
    }

    /// The caller must leave the id as it is.
    pub(super) fn get_mut(&mut self, id: &LineId) -> Option<&mut Line> {
        let index = self.index_of(id)?;
        let page = Arc::make_mut(&mut self.pages[index / LINES_PER_PAGE]);
        Some(Arc::make_mut(&mut page[index % LINES_PER_PAGE]))
    }
}

impl std::ops::Index<usize> for Lines {
    type Output = Arc<Line>;

    fn index(&self, index: usize) -> &Arc<Line> {
        &self.pages[index / LINES_PER_PAGE][index % LINES_PER_PAGE]
    }
}

impl PartialEq for Lines {
    fn eq(&self, other: &Self) -> bool {
        let is_same_line = |(own, other): (&Arc<Line>, &Arc<Line>)| Arc::ptr_eq(own, other) || own == other;
        let is_same_page = |(own, other): (&Page, &Page)| {
            Arc::ptr_eq(own, other) || own.iter().zip(other.iter()).all(is_same_line)
        };
        self.count() == other.count() && self.pages.iter().zip(&other.pages).all(is_same_page)
    }
}
