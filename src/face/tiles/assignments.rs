//! What the user said that a kit's pictures are. It comes before anything that their names suggest.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Family, Lids, Orientation, TileSet};

/// A drawing is named by its path in the kit's folder, or as a cell of a sheet; see [`cell_name`].
/// `None` in its place takes away the drawing that a name suggested.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Assignments {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub roles: BTreeMap<String, Role>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub mouths: BTreeMap<Orientation, BTreeMap<Family, AssignedMouths>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub eyes: BTreeMap<Orientation, BTreeMap<Lids, Option<String>>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AssignedMouths {
    pub set: TileSet,
    #[serde(default)]
    pub shapes: BTreeMap<String, Option<String>>,
}

/// What a picture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A mouth goes on it.
    Pose,
    /// It goes on a pose, if some shape takes it.
    Drawing,
    /// Each cell is a drawing. Without a grid, the gaps between them decide.
    Sheet(Option<Grid>),
}

/// Equal cells, counted from 1 along each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Grid {
    pub columns: u32,
    pub rows: u32,
}

impl Grid {
    pub(crate) const COUNTS: RangeInclusive<u32> = 1..=64;

    pub(crate) fn cells(self) -> RangeInclusive<u32> {
        1..=self.columns * self.rows
    }

    /// A cell's left, top, width and height, on a sheet of some size.
    pub(crate) fn cell_px(self, cell: u32, [width, height]: [u32; 2]) -> [u32; 4] {
        let column = (cell - 1) % self.columns;
        let row = (cell - 1) / self.columns;
        [column * width / self.columns, row * height / self.rows, width / self.columns, height / self.rows]
    }
}

/// Such as `mouths.png#3`.
pub(crate) fn cell_name(sheet: &str, cell: u32) -> String {
    format!("{sheet}#{cell}")
}

/// A drawing's file, and its cell if that is a sheet.
pub(crate) fn file_and_cell(drawing: &str) -> (&str, Option<u32>) {
    match drawing.rsplit_once('#').map(|(file, cell)| (file, cell.parse())) {
        Some((file, Ok(cell))) => (file, Some(cell)),
        _ => (drawing, None),
    }
}

/// A place that a drawing can be given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    Mouth { orientation: Orientation, family: Family, set: TileSet, shape: &'static str },
    Eyes(Orientation, Lids),
}

#[derive(Clone, Debug)]
pub enum AssignmentEdit {
    Give(Slot, Option<String>),
    /// A cell's grid is recorded with it, so that retouching the sheet cannot change which cell is meant.
    GiveCell(Slot, String, Grid, u32),
    /// Leaves a slot to the files' names again.
    Reset(Slot),
    SetRole(String, Role),
    /// The drawings go over to the new set's shapes for the same sounds.
    ChangeSet(Orientation, Family, TileSet),
}

impl Assignments {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Every drawing that was given to a slot.
    pub(crate) fn given(&self) -> impl Iterator<Item = &str> {
        let mouths = self.mouths.values().flat_map(BTreeMap::values).flat_map(|view| view.shapes.values());
        mouths.chain(self.eyes.values().flat_map(BTreeMap::values)).flatten().map(String::as_str)
    }

    pub(crate) fn has(&self, slot: Slot) -> bool {
        match slot {
            Slot::Mouth { orientation, family, shape, .. } => {
                let view = self.mouths.get(&orientation).and_then(|families| families.get(&family));
                view.is_some_and(|view| view.shapes.contains_key(shape))
            }
            Slot::Eyes(orientation, lids) => {
                self.eyes.get(&orientation).is_some_and(|eyes| eyes.contains_key(&lids))
            }
        }
    }

    pub(crate) fn apply(&mut self, edit: AssignmentEdit) {
        match edit {
            AssignmentEdit::Give(Slot::Mouth { orientation, family, set, shape }, drawing) => {
                self.view_mut(orientation, family, set).shapes.insert(shape.into(), drawing);
            }
            AssignmentEdit::Give(Slot::Eyes(orientation, lids), drawing) => {
                self.eyes.entry(orientation).or_default().insert(lids, drawing);
            }
            AssignmentEdit::GiveCell(slot, sheet, grid, cell) => {
                self.apply(AssignmentEdit::Give(slot, Some(cell_name(&sheet, cell))));
                self.roles.insert(sheet, Role::Sheet(Some(grid)));
            }
            AssignmentEdit::Reset(Slot::Mouth { orientation, family, set, shape }) => {
                self.view_mut(orientation, family, set).shapes.remove(shape);
            }
            AssignmentEdit::Reset(Slot::Eyes(orientation, lids)) => {
                self.eyes.entry(orientation).or_default().remove(&lids);
                self.eyes.retain(|_, eyes| !eyes.is_empty());
            }
            AssignmentEdit::SetRole(path, role) => {
                self.take_back(&path, role);
                self.roles.insert(path, role);
            }
            AssignmentEdit::ChangeSet(orientation, family, set) => {
                self.view_mut(orientation, family, set);
            }
        }
    }

    fn view_mut(&mut self, orientation: Orientation, family: Family, set: TileSet) -> &mut AssignedMouths {
        let families = self.mouths.entry(orientation).or_default();
        let view = families.entry(family).or_insert(AssignedMouths { set, shapes: BTreeMap::new() });
        if view.set != set {
            let given = view.shapes.iter().filter_map(|(shape, drawing)| Some((&**shape, drawing.clone()?)));
            let shapes = set.carry_over(view.set, given).into_iter();
            *view = AssignedMouths {
                set,
                shapes: shapes.map(|(shape, drawing)| (shape.into(), Some(drawing))).collect(),
            };
        }
        view
    }

    /// Empties the slots that hold what a file can no longer give in its new role.
    fn take_back(&mut self, path: &str, role: Role) {
        let stays = |drawing: &Option<String>| match (drawing.as_deref().map(file_and_cell), role) {
            (Some((file, _)), _) if file != path => true,
            (Some((_, cell)), Role::Sheet(_)) => cell.is_some(),
            (Some((_, cell)), Role::Drawing) => cell.is_none(),
            (given, _) => given.is_none(),
        };
        for view in self.mouths.values_mut().flat_map(BTreeMap::values_mut) {
            view.shapes.retain(|_, drawing| stays(drawing));
        }
        for eyes in self.eyes.values_mut() {
            eyes.retain(|_, drawing| stays(drawing));
        }
    }

    pub(super) fn check(&self) -> Result<(), String> {
        for (path, role) in &self.roles {
            if let Role::Sheet(Some(Grid { columns, rows })) = role
                && !(Grid::COUNTS.contains(columns) && Grid::COUNTS.contains(rows))
            {
                return Err(format!("the sheet {path} must have from 1 to 64 columns and rows"));
            }
        }
        if self.mouths.contains_key(&Orientation::Back) {
            return Err("the back never has a mouth".into());
        }
        for view in self.mouths.values().flat_map(BTreeMap::values) {
            view.set.check_names(view.shapes.keys())?;
        }
        Ok(())
    }
}
