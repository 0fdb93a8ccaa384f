//! Faces that channel weights can drive.

pub mod builtin;
pub mod raster;
