//! 2D characters: pose art with a mouth tile on it, changed in whole frames.

mod audit;
mod exposure;
mod kit;
mod layout;
mod paint;
mod scene;
mod set;
mod stance;

pub use audit::{Audit, AuditRow, Coverage};
pub use exposure::{Cel, Exposure};
pub use kit::{Kit, Mouths, Pose, Tile};
pub use layout::{Anchor, CropBand, Layout};
pub use paint::Painter;
pub use scene::{Scene, Source, Sprite};
pub use set::TileSet;
pub use stance::{Family, Orientation, Stance};
