//! A head that exists only in an engine: one `mesh/path<TAB>shape name` on each line.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::listed_bones::{ListedBones, WHOLE_MODEL};
use crate::channel::{Channel, channel_of_shape, fold};
use crate::engine::rig::{MAX_SHAPES, Rig};
use crate::formats::table::{self, Row, Table};
use crate::formats::text::{Text, number, some_of};
use crate::formats::{Content, FormatError, Import};

/// How many rows decide whether a file is a list.
const OPENING_ROWS: usize = 500;

/// Where a row's mesh and shape are.
#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Its two cells, in that order. The path is empty for a renderer on the animated object itself.
    Usual,
    /// In another order, or among other columns.
    Columns { mesh: usize, shape: usize },
}

impl Layout {
    /// Told by a row with a standard shape whose name, unlike `oh` or `E`, no track or dialogue has.
    fn of(row: &Row) -> Option<Self> {
        let shape = row.cells().position(|cell| cell.len() > 5 && is_standard(cell))?;
        let is_mesh =
            |&(column, cell): &(usize, &str)| column != shape && !cell.is_empty() && number(cell).is_none();
        let (mesh, _) = row.cells().enumerate().find(is_mesh)?;
        let is_usual = Self::Usual.cells(row).is_some_and(|(_, found)| found == row.cell(shape));
        Some(if is_usual { Self::Usual } else { Self::Columns { mesh, shape } })
    }

    fn cells<'a>(self, row: &'a Row) -> Option<(&'a str, &'a str)> {
        let (mesh, shape) = match self {
            Self::Columns { mesh, shape } => (row.cell(mesh), row.cell(shape)),
            Self::Usual => {
                let mut cells = row.cells().filter(|cell| !cell.is_empty());
                match (cells.next()?, cells.next(), cells.next()) {
                    (shape, None, _) if row.cell(0).is_empty() => ("", shape),
                    (mesh, Some(shape), None) => (mesh, shape),
                    _ => return None,
                }
            }
        };
        (!shape.is_empty() && number(mesh).is_none() && number(shape).is_none()).then_some((mesh, shape))
    }
}

fn is_standard(shape: &str) -> bool {
    !matches!(Channel::from_name(shape), Channel::Own(_))
}

fn find_table<'a>(text: &'a Text) -> Option<(Table<'a>, Layout)> {
    let has_standard_shape =
        |row: &Row| Layout::Usual.cells(row).is_some_and(|(_, shape)| is_standard(shape));
    if let Some(table) = table::find(text, &has_standard_shape) {
        return Some((table, Layout::Usual));
    }
    if let Some(table) = table::find(text, &|row| Layout::of(row).is_some())
        && table.rows.separator != ' '
    {
        let layout = Layout::of(&table.rows.clone().next()?)?;
        return Some((table, layout));
    }
    let has_tabs = text.as_str().contains('\t');
    Some((table::find(text, &|row| has_tabs && Layout::Usual.cells(row).is_some())?, Layout::Usual))
}

pub(in crate::formats) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let (Table { above, mut rows, .. }, layout) = find_table(text)?;
    let is_title = |row: &Row| {
        let headings =
            ["shape", "shapename", "blendshape", "blendshapename", "shapekey", "morphtarget", "name"];
        layout.cells(row).is_none_or(|(_, shape)| headings.contains(&&*fold(shape)))
    };
    let opening: Vec<_> =
        above.into_iter().filter(|row| !is_title(row)).chain(rows.by_ref().take(OPENING_ROWS)).collect();
    // Tracks and dialogue have two columns too, so it takes a known shape, or one-word names on one mesh.
    let pairs: Vec<_> = opening.iter().filter_map(|row| layout.cells(row)).collect();
    let has_known = pairs.iter().any(|(_, shape)| is_standard(shape))
        || pairs.iter().filter(|(_, shape)| channel_of_shape(shape).is_some()).count() > 2;
    let repeats_a_mesh = pairs.windows(2).any(|pair| pair[0].0 == pair[1].0)
        && pairs.iter().all(|(_, shape)| !shape.contains(' '));
    let is_list = 2 * pairs.len() > opening.len() && (has_known || repeats_a_mesh);
    is_list.then(|| read_rows(opening.into_iter().chain(rows), layout, ListedBones::read(text)?))
}

fn read_rows<'a>(
    rows: impl Iterator<Item = Row<'a>>,
    layout: Layout,
    bones: ListedBones,
) -> Result<Import, FormatError> {
    let mut meshes: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut seen = HashSet::new();
    let mut unused = BTreeSet::new();
    for row in rows {
        let (mesh, shape) = layout
            .cells(&row)
            .ok_or_else(|| row.error("expected a mesh's path, a tab and a shape's name"))?;
        if seen.len() == MAX_SHAPES {
            return Err(FormatError::invalid("it has more than 65,536 shapes"));
        } else if seen.insert((mesh.to_owned(), shape.to_owned())) {
            meshes.entry(mesh.to_owned()).or_default().push(shape.to_owned());
        }
        if let Layout::Columns { mesh, shape } = layout {
            unused
                .extend((0..row.width()).filter(|&at| at != mesh && at != shape && !row.cell(at).is_empty()));
        }
    }
    let mut import = Import::new("shape list", Content::ShapeList(rig(meshes, bones).into()));
    if !unused.is_empty() {
        let names = some_of(unused.into_iter().map(|at| format!("column {}", at + 1)));
        import.warnings.push(format!("these columns are not used: {names}"));
    }
    Ok(import)
}

fn rig(meshes: BTreeMap<String, Vec<String>>, listed: ListedBones) -> Rig {
    let bounds = listed.boxes.get(WHOLE_MODEL).copied();
    let mut rig = Rig { bones: listed.bones, bounds, ..Rig::default() };
    for (node, (path, shapes)) in meshes.into_iter().enumerate() {
        let name = path.rsplit('/').next().unwrap_or_default().to_owned();
        let bounds = listed.boxes.get(&path).copied();
        rig.add_mesh(path, vec![name], node, shapes.into_iter().map(|shape| (shape, 0.0)));
        rig.meshes[node].bounds = bounds;
    }
    rig
}
