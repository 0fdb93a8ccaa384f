//! Which line a row is.

use std::collections::HashMap;

use super::casting::name_key;
use super::marks::loose_key;
use crate::formats::script::ScriptRow;
use crate::project::{Document, Line, LineId};

/// Gives each row its line's id: its own or, where rows share one, that with its character or sheet before it.
pub(super) struct Naming<'a> {
    rows: Vec<&'a ScriptRow>,
    /// Indices of the rows, by their id in lower case.
    namesakes: HashMap<String, Vec<usize>>,
    /// The project's, by their id in lower case, and again by [`loose_key`].
    lines: HashMap<String, &'a Line>,
    /// The row that has each id, in lower case.
    taken: HashMap<String, usize>,
    /// For each id that rows share, whether they have several characters, and whether several sheets.
    variety: HashMap<String, (bool, bool)>,
    /// Each character counts its own lines, so even an id that is not shared yet gets its character's name.
    pub counts_by_character: bool,
}

impl<'a> Naming<'a> {
    pub fn new(rows: Vec<&'a ScriptRow>, document: &'a Document) -> Self {
        let mut namesakes: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, each) in rows.iter().enumerate() {
            namesakes.entry(each.id.to_lowercase()).or_default().push(index);
        }
        let variety_of = |group: &[usize]| {
            let first = &rows[group[0]];
            let others = || group.iter().map(|&index| &rows[index]);
            let characters = others().any(|other| name_key(&other.character) != name_key(&first.character));
            // Sheets that differ only in their language have the same recordings.
            let sheets = others().any(|other| other.sheet != first.sheet && other.audio != first.audio);
            (characters, sheets)
        };
        let variety: HashMap<_, _> =
            namesakes.iter().map(|(id, group)| (id.clone(), variety_of(group))).collect();
        let shared_ids = variety.values().filter(|(has_characters, _)| *has_characters).count();
        let counts_by_character = shared_ids > 1 && 5 * shared_ids > variety.len();
        let all = || document.lines().iter().map(|line| &**line);
        let mut lines = HashMap::from_iter(all().map(|line| (loose_key(line.id.as_str()), line)));
        lines.extend(all().map(|line| (line.id.folded(), line)));
        Self { rows, namesakes, lines, taken: HashMap::new(), variety, counts_by_character }
    }

    /// With its line, if the project has one. The error is why the row is left out.
    pub fn id_for(&mut self, index: usize) -> Result<(LineId, Option<&'a Line>), String> {
        let row = self.rows[index];
        let key = row.id.to_lowercase();
        let qualified =
            |prefix: &str| if prefix.is_empty() { row.id.clone() } else { format!("{prefix}_{}", row.id) };
        let (has_characters, has_sheets) = self.variety[&key];
        let fresh = match (has_characters || self.counts_by_character, has_sheets) {
            (true, false) => qualified(&row.character),
            (_, true) => qualified(&row.sheet),
            (false, false) => row.id.clone(),
        };
        // An id that another row has for its own is that row's.
        let is_free = |id: &str| id == key || !self.namesakes.contains_key(id);
        let is_same_speaker = |line: &Line| {
            line.scripted
                .as_ref()
                .is_none_or(|scripted| name_key(&scripted.character) == name_key(&row.character))
        };
        let under = |id: &str| self.lines.get(id).copied().filter(|line| is_free(&line.id.folded()));
        let told_apart = [&row.character, &row.sheet].into_iter().filter(|prefix| !prefix.is_empty());
        let told_apart = told_apart.filter_map(|prefix| under(&qualified(prefix).to_lowercase())).next();
        let plain = under(&key).or_else(|| under(&loose_key(&row.id))).filter(|line| {
            fresh == row.id || (is_same_speaker(line) && !self.taken.contains_key(&line.id.folded()))
        });
        let line = if fresh == row.id { plain.or(told_apart) } else { told_apart.or(plain) };
        let id = line.map_or_else(|| fresh.as_str().into(), |line| line.id.clone());
        let owner = self.taken.get(&id.folded()).copied();
        let owner = owner.or_else(|| (!is_free(&id.folded())).then(|| self.namesakes[&id.folded()][0]));
        match owner.map(|owner| self.rows[owner]) {
            Some(owner) if owner.sheet != row.sheet => {
                Err(format!("{} has the id `{id}` too; choose the sheets to read", owner.place()))
            }
            Some(owner) => Err(format!("{} has the id `{id}` too", owner.place())),
            None => {
                self.taken.insert(id.folded(), index);
                Ok((id, line))
            }
        }
    }
}
