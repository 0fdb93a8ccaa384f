//! 2D characters: pose art with a mouth tile on it, changed in whole frames.

mod assignments;
mod audit;
mod column;
mod exposure;
mod eyes;
mod kit;
mod layout;
mod likeness;
mod paint;
mod posing;
mod scene;
mod set;
mod stance;

pub(crate) use assignments::{AssignmentEdit, Assignments, Grid, Role, Slot, cell_name, file_and_cell};
pub(crate) use audit::{Audit, AuditRow, Coverage};
pub(crate) use column::{Column, frames_of};
pub use exposure::Exposure;
pub(crate) use exposure::{Cel, Shapes};
pub(crate) use eyes::{Eyes, Lids};
pub(crate) use kit::{Kit, KitFile, Mouths, Pose, Tile};
pub use layout::Anchor;
pub(crate) use layout::{CropBand, Layout};
pub(crate) use paint::{Painter, is_pixel_art};
pub(crate) use scene::{Scene, Source, Sprite};
pub(crate) use set::TileSet;
pub use stance::{Family, Orientation, Stance};
