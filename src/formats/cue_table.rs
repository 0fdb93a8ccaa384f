//! Tables of timed labels: our own TSV and Rhubarb's, spreadsheets with a header, and aligners' `.lab` files.

use std::collections::BTreeSet;

use super::columns::{Column, CueColumns, Unit, bracketed_time_unit};
use super::cue_list::{Cue, CueList, USUAL_FPS};
use super::cues::Cues;
use super::labels::LabelSet;
use super::table::{self, Row, Table};
use super::text::{Text, excerpt, from_cell, number, share, some_of};
use super::{FormatError, Import, lab};
use crate::channel::fold;
use crate::track::Viseme;

/// How many rows decide whether a file without a header is a track.
const OPENING_ROWS: usize = 50;
const DECIMAL_COMMA: &str = "is a decimal comma also the separator?";

/// The layouts that need no header.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// A time, a label, and perhaps a weight.
    Starts,
    /// A time, a drawing and a note.
    Noted,
    /// A start, an end and a label.
    Spans,
}

impl Layout {
    fn of(row: &Row) -> Option<Self> {
        let is_label = |cell: &str| !cell.is_empty() && number(cell).is_none();
        let start = time(row.cell(0))?;
        if time(row.cell(1)).is_some() {
            is_label(row.cell(2)).then_some(Self::Spans)
        } else if row.cell(2).is_empty() || share(row.cell(2), "").is_ok() {
            is_label(row.cell(1)).then_some(Self::Starts)
        } else {
            (start.fract() != 0.0 && LabelSet::is_drawing(row.cell(1))).then_some(Self::Noted)
        }
    }

    fn label<'a>(self, row: &'a Row) -> &'a str {
        match self {
            Self::Starts | Self::Noted => row.cell(1),
            Self::Spans => lab::phone(row.cell(2)),
        }
    }

    fn columns(self) -> CueColumns {
        let at = |index| Some(Column { index, unit: Unit::Unstated });
        match self {
            Self::Starts => CueColumns { start: at(0), label: at(1), weight: at(2), ..CueColumns::default() },
            Self::Noted => CueColumns { start: at(0), label: at(1), ..CueColumns::default() },
            Self::Spans => CueColumns { start: at(0), end: at(1), label: at(2), ..CueColumns::default() },
        }
    }
}

/// A number, or minutes and seconds as a clock shows them.
fn time(cell: &str) -> Option<f64> {
    let parts = cell.split(':');
    if parts.clone().count() > 3 {
        return None;
    }
    parts.map(number).try_fold(0.0, |sum, part| Some(60.0 * sum + part?))
}

fn is_header(row: &Row) -> bool {
    // It takes two names, and counting them spares matching each row of a track against all that are known.
    let names = row.cells().filter(|cell| cell.contains(char::is_alphabetic)).count();
    names > 1 && CueColumns::named(row.cells()).has_cues()
}

fn is_known_cue(row: &Row) -> bool {
    Layout::of(row).is_some_and(|layout| LabelSet::any_knows(layout.label(row)))
}

pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let mut table = table::find(text, &|row| is_known_cue(row) || is_header(row))?;
    let first = table.rows.clone().next()?;
    if let Some(mut layout) = Layout::of(&first) {
        // Where other rows have a weight, what looks like a note is a faulty one.
        if layout == Layout::Noted
            && table.rows.clone().take(OPENING_ROWS).any(|row| number(row.cell(2)).is_some())
        {
            layout = Layout::Starts;
        }
        return is_track(&table, layout).then(|| read_without_known_header(table, layout, first.width()));
    }
    let header = table.rows.header()?;
    let columns = CueColumns::named(header.cells());
    // A script or subtitles may have "start" and "text" too, and prose may have "time" and "mouth".
    let label_column = columns.label?.index;
    let opening: Vec<Row> = table.rows.clone().take(OPENING_ROWS).collect();
    if opening.is_empty()
        && table.rows.separator != ' '
        && (0..header.width()).all(|index| columns.uses(index))
    {
        return Some(Err(FormatError::invalid("it has a header, but no rows")));
    }
    let sentences = opening.iter().filter(|row| row.cell(label_column).contains(' ')).count();
    let has_times = opening.iter().any(|row| row.cells().any(|cell| time(cell).is_some()));
    (has_times && 2 * sentences < opening.len()).then(|| read_rows(table.rows, columns, Some(&header), None))
}

/// Such a table is all numbers, and would pass for curves.
pub(super) fn refuse_numbered_visemes(text: &Text) -> Option<Result<Import, FormatError>> {
    let mut rows = table::find(text, &is_header)?.rows;
    let header = rows.header()?;
    let column = header.cells().position(|name| matches!(fold(name).as_str(), "viseme" | "visemeid"))?;
    let label_column = CueColumns::named(header.cells()).label?.index;
    let first = rows.next()?;
    let cause = "its visemes are numbers, and each tool numbers them differently; write their names";
    (column == label_column && number(first.cell(column)).is_some()).then(|| Err(first.error(cause)))
}

/// Numbered lines of dialogue look like cues wherever a line is one short word.
fn is_track(table: &Table, layout: Layout) -> bool {
    if layout == Layout::Noted && table.rows.separator == ' ' {
        return false;
    }
    let numbered_above = table.above.iter().filter(|row| time(row.cell(0)).is_some());
    let below: Vec<Row> = table.rows.clone().take(OPENING_ROWS).collect();
    let opening: Vec<&Row> = numbered_above.chain(&below).collect();
    let is_word = |word: &&str| word.contains(char::is_alphabetic);
    let is_prose = |row: &Row| {
        !is_known_cue(row) && row.cells().flat_map(str::split_whitespace).filter(is_word).count() > 2
    };
    let known = opening.iter().filter(|row| is_known_cue(row)).count();
    let prose = opening.iter().filter(|row| is_prose(row)).count();
    let is_counted = opening.iter().all(|row| time(row.cell(0)).is_none_or(|time| time.fract() == 0.0));
    let unknown = opening.iter().filter(|row| Layout::of(row).is_some()).count() - known;
    let could_be_words = is_counted || layout == Layout::Spans;
    known > prose && (known > unknown || !could_be_words)
}

/// The rows have a usual layout. A header above them, in words that are only partly known, overrules it.
fn read_without_known_header(table: Table, layout: Layout, width: usize) -> Result<Import, FormatError> {
    let Table { above, comment, rows } = table;
    let is_cue = |row: &Row| {
        Layout::of(row).is_some() || row.width() == width && LabelSet::is_drawing(layout.label(row))
    };
    let (opening, mut titles): (Vec<Row>, Vec<Row>) = above.into_iter().partition(is_cue);
    let names_columns = |row: &Row| {
        let named = CueColumns::named(row.cells());
        let is_partly_known = (0..width).any(|index| named.uses(index));
        row.width() == width
            && row.cells().all(|cell| number(cell).is_none())
            && (is_partly_known || rows.separator != ' ')
    };
    let header =
        titles.pop().filter(names_columns).or(comment.filter(|row| row.width() >= width && is_header(row)));
    let mut columns = layout.columns();
    if let Some(header) = &header {
        let named = CueColumns::named(header.cells());
        let start = Column { index: 0, unit: bracketed_time_unit(header.cell(0)) };
        let end = if named.uses(1) { None } else { columns.end };
        columns = CueColumns {
            start: named.start.or(Some(start)),
            end: named.end.or(end),
            label: columns.label,
            weight: named.weight,
            duration: named.duration,
        };
    }
    read_rows(opening.into_iter().chain(rows), columns, header.as_ref(), Some(layout))
}

fn read_rows<'a>(
    rows: impl Iterator<Item = Row<'a>>,
    columns: CueColumns,
    header: Option<&Row>,
    layout: Option<Layout>,
) -> Result<Import, FormatError> {
    let is_lab = layout == Some(Layout::Spans) && columns.time_unit() == Unit::Unstated;
    let width = header.map_or(3, Row::width);
    let mut list = CueList::new("line");
    let mut unused = BTreeSet::new();
    for row in rows {
        if is_lab && row.width() == 1 && row.cell(0) == lab::END_MARK {
            continue;
        }
        let label = from_cell(row.cell(columns.label.map_or(1, |label| label.index)));
        let label = if is_lab { lab::phone(label) } else { without_stray_quote(label) };
        if !is_lab && (number(label).is_some() || number(row.cell(width)).is_some()) {
            return Err(row.error(format!("expected a time, a shape and a weight; {DECIMAL_COMMA}")));
        }
        let filled = (0..row.width()).filter(|&index| !row.cell(index).is_empty());
        unused.extend(filled.filter(|&index| !columns.uses(index)));
        let value = |index: usize, what: &str| match row.cell(index) {
            "" => Ok(None),
            cell => time(cell).map_or_else(|| share(cell, what), Ok).map(Some),
        };
        let (start_s, end_s, weight) = columns.values(USUAL_FPS, value).map_err(|cause| row.error(cause))?;
        let cue = Cue { place: row.line, start_s, end_s, label: label.into(), weight };
        list.push(cue).map_err(|cause| row.error(cause))?;
    }

    let mut cues = Cues::default();
    if !unused.is_empty() {
        let name = |index: usize| match header.map_or("", |header| header.cell(index)) {
            "" => format!("column {}", index + 1),
            name => format!("`{}`", excerpt(name)),
        };
        cues.warnings.push(format!("these columns are not used: {}", some_of(unused.into_iter().map(name))));
    }
    if is_lab {
        cues.warnings.extend(lab::into_seconds(&mut list)?);
    } else if header.is_none() {
        cues.warnings.extend(doubtful_weights(&list));
    }
    let mut import = into_track(list, cues, is_lab)?;
    if columns.time_unit() == Unit::Frames {
        import.assumed_fps = Some(USUAL_FPS);
    }
    Ok(import)
}

fn into_track(mut list: CueList, mut cues: Cues, is_lab: bool) -> Result<Import, FormatError> {
    if list.labels().all(str::is_empty) {
        return Err(FormatError::invalid("its column of shapes is empty"));
    }
    let set = LabelSet::fitting_any(LabelSet::Visemes, list.labels());
    // Rhubarb's last row marks the end of the audio, with A if X was turned off.
    let end_mark = if list.labels().any(|label| label.eq_ignore_ascii_case("X")) { "X" } else { "A" };
    let last_row = list.cues.pop_if(|last| {
        set == LabelSet::Rhubarb && last.end_s.is_none() && last.label.eq_ignore_ascii_case(end_mark)
    });
    list.add_to(&mut cues, set)?;
    if let Some(last) = last_row {
        cues.end_at(last.start_s);
        cues.add(last.start_s, end_mark, Some(Viseme::Sil), last.weight)
            .map_err(|cause| FormatError::on_line(last.place, cause))?;
    }
    cues.finish(match set {
        _ if is_lab => "label file",
        LabelSet::Rhubarb => "Rhubarb TSV",
        _ => "viseme TSV",
    })
}

/// In X-SAMPA a quote marks stress, so it goes only from the name of a drawing.
fn without_stray_quote(label: &str) -> &str {
    let bare = label.trim_matches('"');
    if LabelSet::is_drawing(bare) { bare } else { label }
}

/// With no header to say so, a third column is weights, even where it adds up like times.
fn doubtful_weights(list: &CueList) -> Option<String> {
    let reaches_next = |end_s: fn(&Cue) -> f64| {
        let mut pairs = list.cues.windows(2);
        pairs.len() >= 2
            && pairs.all(|pair| pair[0].weight < 1.0 && (end_s(&pair[0]) - pair[1].start_s).abs() < 1e-3)
    };
    let name = if reaches_next(|cue| cue.start_s + cue.weight) {
        "duration"
    } else if reaches_next(|cue| cue.weight) {
        "end"
    } else {
        return None;
    };
    Some(format!("its third column was read as weights; if it is not, add the header `time, viseme, {name}`"))
}
