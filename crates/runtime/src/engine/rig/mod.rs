//! A 3D face's shapes and bones, and which channel moves which.

mod binding;
mod bindings;
mod bone_choice;
mod bones;
mod driver;
mod keyed_jaw;
mod names;
mod quaternion;
mod report;
mod shapes;
mod skeleton;
mod tuning;
mod turning;
mod whole_turn;

pub use binding::{Binding, Drive, Link, Origin, Response};
pub use bindings::Bindings;
pub use driver::{ControlShare, Driver, value_without_speech, viseme_weight};
pub use report::{Report, bound_names};
pub use shapes::{Bounds, EXPRESSION_PREFIX, Expression, MAX_SHAPES, Mesh, Override, Rig, Shape};
pub use skeleton::{Axes, Bone, BoneKind, BoneRole, BoneTurn, Mirror};
