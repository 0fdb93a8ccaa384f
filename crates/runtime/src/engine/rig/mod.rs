//! A 3D face's shapes and bones, and which channel moves which.

mod binding;
mod bindings;
mod bone_choice;
mod bones;
mod description;
mod driver;
mod expressions;
mod keyed_jaw;
mod link;
mod names;
mod quaternion;
mod reading;
mod report;
mod shape_choice;
mod shapes;
mod skeleton;
mod tuning;
mod turning;
mod whole_turn;

pub use binding::Binding;
pub use bindings::Bindings;
pub use description::bound_names;
pub use driver::{ControlShare, Driver};
pub use expressions::{EXPRESSION_PREFIX, Expression, Override};
pub use link::{Drive, Link, Origin, Response};
pub use reading::{value_without_speech, viseme_weight};
pub use report::Report;
pub use shapes::{Bounds, MAX_SHAPES, Mesh, Rig, Shape};
pub use skeleton::{Axes, Bone, BoneKind, BoneRole, BoneTurn, Mirror};
