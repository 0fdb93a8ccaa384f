//! The user's own characters: reading, binding, stepping, drawing and exporting them.

mod anchors;
mod binding;
mod drawing;
mod exports;
mod exposure;
mod fbx;
mod gallery;
mod gltf;
mod heads;
mod kits;
mod limits;
mod models;
mod names;
mod picking;
mod player;
mod portraits;
mod samples;
mod support;
#[allow(dead_code, reason = "the studio's tests use the rest")]
#[path = "../studio/window.rs"]
mod window;
mod workspace;
