//! A studio's table of anchors: rows of pose, relative x and relative y, or the same in JSON.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::channel::fold;
use crate::face::tiles::{Anchor, Kit, Layout};
use crate::formats::json::as_number;
use crate::formats::table::{self, Row};
use crate::formats::text::{Text, number};
use crate::formats::{self, FileError, FormatError, InFile};

/// The anchors that a table gives a kit's poses, locked, and what became of its other rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnchorTable {
    pub anchors: Vec<(String, Anchor)>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy)]
enum Column {
    Pose,
    X,
    Y,
    Width,
    Tilt,
    Character,
}

impl Column {
    fn named(name: &str) -> Option<Self> {
        let name = fold(name);
        let prefixes = ["relative", "rel", "mouth", "anchor"];
        let bare =
            prefixes.iter().fold(&*name, |name, word| name.trim_start_matches(word).trim_end_matches(word));
        match bare {
            "pose" | "posename" | "image" | "file" | "filename" | "path" | "sprite" | "name" => {
                Some(Self::Pose)
            }
            "x" | "rx" | "cx" => Some(Self::X),
            "y" | "ry" | "cy" => Some(Self::Y),
            "width" | "w" => Some(Self::Width),
            "tilt" | "tiltdeg" | "angle" | "rotation" => Some(Self::Tilt),
            "character" => Some(Self::Character),
            _ => None,
        }
    }
}

struct Entry {
    pose: String,
    /// x, y, width and tilt.
    numbers: [Option<f64>; 4],
}

pub fn read_anchor_table(path: &Path, kit: &Kit, layout: &Layout) -> Result<AnchorTable, FileError> {
    let read = || {
        let bytes = formats::read_limited(path)?;
        let text = Text::new(&bytes)?;
        let mut entries = Vec::new();
        match text.json() {
            Some(json) => collect_json(json.get("anchors").unwrap_or(json), String::new(), &mut entries),
            None => entries = read_rows(&text)?,
        }
        match_poses(entries, kit, layout).map_err(FormatError::Invalid)
    };
    read().in_file(path)
}

fn read_rows(text: &Text) -> Result<Vec<Entry>, FormatError> {
    let columns_of = |row: &Row| {
        let mut columns = [None; 6];
        for (at, column) in row.cells().enumerate().filter_map(|(at, cell)| Some((at, Column::named(cell)?)))
        {
            columns[column as usize].get_or_insert(at);
        }
        (columns[1].is_some() && columns[2].is_some()).then_some(columns)
    };
    let is_data = |row: &Row| number(row.cell(1)).is_some() && number(row.cell(2)).is_some();
    let Some((_, rows)) = table::find(text, &|row| columns_of(row).is_some() || is_data(row)) else {
        return Ok(Vec::new());
    };
    let mut rows = rows.peekable();
    let header = rows.next_if(|row| columns_of(row).is_some());
    let columns =
        header.as_ref().and_then(columns_of).unwrap_or([Some(0), Some(1), Some(2), None, None, None]);
    let width = header.map_or(3, |header| header.cells().count());
    rows.map(|row| {
        if row.cells().skip(width).any(|cell| number(cell).is_some()) {
            return Err(row.error("it has too many numbers; is a decimal comma also the separator?"));
        }
        let cell = |column: Column| columns[column as usize].map_or("", |at| row.cell(at));
        let optional =
            |column, what| (!cell(column).is_empty()).then(|| row.number(cell(column), what)).transpose();
        let pose = row.cell(columns[Column::Pose as usize].unwrap_or(0));
        let [x, y] = [row.number(cell(Column::X), "x")?, row.number(cell(Column::Y), "y")?].map(Some);
        let numbers = [x, y, optional(Column::Width, "the width")?, optional(Column::Tilt, "the tilt")?];
        Ok(Entry { pose: joined(cell(Column::Character), pose), numbers })
    })
    .collect()
}

fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

/// Takes lists of records, and objects keyed by pose or by character and then pose.
fn collect_json(json: &Value, key: String, entries: &mut Vec<Entry>) {
    match json {
        Value::Array(items) => match items.iter().map(as_number).collect::<Vec<_>>()[..] {
            [x @ Some(_), y @ Some(_)] => entries.push(Entry { pose: key, numbers: [x, y, None, None] }),
            _ => items.iter().for_each(|item| collect_json(item, key.clone(), entries)),
        },
        Value::Object(fields) => {
            let mut found = [&Value::Null; 6];
            for (column, value) in
                fields.iter().filter_map(|(name, value)| Some((Column::named(name)?, value)))
            {
                found[column as usize] = value;
            }
            let [pose, x, y, width, tilt, character] = found;
            if x.is_null() && y.is_null() {
                return fields
                    .iter()
                    .for_each(|(name, value)| collect_json(value, joined(&key, name), entries));
            }
            let named = pose.as_str().map(|pose| joined(character.as_str().unwrap_or_default(), pose));
            entries.push(Entry { pose: named.unwrap_or(key), numbers: [x, y, width, tilt].map(as_number) });
        }
        _ => {}
    }
}

fn match_poses(entries: Vec<Entry>, kit: &Kit, layout: &Layout) -> Result<AnchorTable, String> {
    let (mut anchors, mut unmatched, mut kept) = (BTreeMap::new(), Vec::new(), 0);
    for Entry { pose: name, numbers } in entries {
        let [Some(x), Some(y), width, tilt_deg] = numbers.map(|number| number.map(|number| number as f32))
        else {
            return Err(format!("{name}: x and y must both be numbers"));
        };
        let pose = match kit.find_pose(&name) {
            Ok(pose) => pose,
            Err(cause) => {
                unmatched.push(cause);
                continue;
            }
        };
        let old = kit.anchor(layout, pose);
        let (width, tilt_deg) = (width.unwrap_or(old.width), tilt_deg.unwrap_or(old.tilt_deg));
        let anchor = Anchor { x, y, width, tilt_deg, locked: true };
        anchor
            .check()
            .map_err(|cause| format!("{name}: {cause}; anchors are relative to the image, not in pixels"))?;
        if old.locked {
            kept += 1;
        } else if anchors.insert(kit.poses[pose].path.clone(), anchor).is_some_and(|other| other != anchor) {
            return Err(format!("{name} has two different anchors"));
        }
    }
    let mut warnings = Vec::new();
    match unmatched.first() {
        None if anchors.len() + kept == 0 => return Err("it has no rows of pose, x and y".into()),
        Some(cause) if anchors.len() + kept == 0 => {
            return Err(format!("no row fits this character: {cause}"));
        }
        Some(cause) => {
            warnings.push(format!("rows that fit no pose were left out ({}): {cause}", unmatched.len()))
        }
        None => {}
    }
    warnings.extend((kept > 0).then(|| format!("locked anchors were kept as they are ({kept})")));
    Ok(AnchorTable { anchors: anchors.into_iter().collect(), warnings })
}
