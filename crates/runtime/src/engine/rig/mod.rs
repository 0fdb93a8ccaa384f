//! A 3D face's shapes, and which channel moves which.

mod binding;
mod driver;
mod report;
mod shapes;
mod skeleton;

pub use binding::{Binding, Bindings, Drive, Link, Origin};
pub use driver::{ControlShare, Driver};
pub use report::{Report, bound_names};
pub use shapes::{EXPRESSION_PREFIX, Expression, MAX_SHAPES, Mesh, Override, Rig, Shape};
pub use skeleton::{Axes, Bone, BoneKind, BoneRole, BoneTurn};
