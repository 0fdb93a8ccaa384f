//! Who speaks each row, as writers put it.

use super::ScriptRow;

/// What screenplays put after a name, in lower case and without punctuation.
const EXTENSIONS: [&str; 7] = ["contd", "cont", "continued", "vo", "os", "oc", "off"];
const DITTO_MARKS: [&str; 5] = ["\"", "''", "〃", "”", "ditto"];
const NOBODY: [&str; 5] = ["-", "–", "—", "n/a", "?"];

/// `ANNA (CONT'D)` and `Anna:` are Anna.
fn bare_name(cell: &str) -> String {
    let mut name = cell.trim_end_matches([':', '：']).trim();
    while let Some((before, remark)) = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('))
        && EXTENSIONS.contains(&crate::channel::fold(remark).as_str())
    {
        name = before.trim();
    }
    Vec::from_iter(name.split_whitespace()).join(" ")
}

/// Settles the rows of one sheet, and says how many empty cells were taken to mean the speaker above. They mean
/// that only where the writers leave out a name that repeats; elsewhere an empty cell is nobody in particular.
pub(super) fn settle(rows: &mut [ScriptRow]) -> usize {
    let is_repeat =
        |pair: &&[ScriptRow]| !pair[0].character.is_empty() && pair[0].character == pair[1].character;
    let repeats = rows.windows(2).filter(is_repeat).count();
    let empty = rows.iter().filter(|row| row.character.is_empty()).count();
    let starts_with_a_name = rows.first().is_some_and(|row| !row.character.is_empty());
    let leaves_out_repeats = starts_with_a_name && (repeats < 3 || 4 * repeats < empty);
    let mut above = String::new();
    let mut filled = 0;
    for row in rows {
        let name = bare_name(&row.character);
        if row.character.is_empty() && leaves_out_repeats {
            filled += 1;
        } else if row.character.is_empty() || NOBODY.contains(&name.to_lowercase().as_str()) {
            above.clear();
        } else if !name.is_empty() && !DITTO_MARKS.contains(&name.to_lowercase().as_str()) {
            above = name;
        }
        row.character.clone_from(&above);
    }
    filled
}

/// For a sheet without a column of characters, in which many texts open with a name, as in `Sally: Hi.`
pub(super) fn take_from_text(rows: &mut [ScriptRow]) {
    fn parted(text: &str) -> Option<(&str, &str)> {
        let (name, said) = text.split_once(": ").or_else(|| text.split_once('：'))?;
        let is_name = (1..=3).contains(&name.split_whitespace().count()) && !name.contains([',', '!', '?']);
        is_name.then_some((name, said.trim()))
    }
    let named = rows.iter().filter(|row| parted(&row.text).is_some()).count();
    if named < 2 || 3 * named < rows.len() {
        return;
    }
    for row in rows {
        if let Some((name, said)) = parted(&row.text) {
            row.character = bare_name(name);
            row.text = said.to_owned();
        }
    }
}
