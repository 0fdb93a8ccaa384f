//! A 3D model in its rest pose, and drawing it on the GPU with its shapes, bones and materials moved.

mod camera;
mod canvas;
mod gpu;
mod head;
mod material;
mod material_groups;
mod pipelines;
mod pose;
mod renderer;
mod skeleton;
mod transfer;
mod upload;

use std::ops::Range;
use std::path::PathBuf;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use image::RgbaImage;

pub use camera::Camera;
pub use canvas::Canvas;
pub use gpu::Gpu;
pub(crate) use gpu::GpuError;
pub(crate) use head::{Head, Landmarks};
pub(crate) use material::{Alpha, Factor, Map, Material, MaterialChange, Shading, Texture};
pub use pose::RigPose;
pub use renderer::Renderer;
pub(crate) use skeleton::{Joint, MAX_JOINTS, Skeleton};

/// Everything is in world space, with the bones at rest.
#[derive(Debug, Default)]
pub struct Model {
    pub vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) parts: Vec<Part>,
    pub morphs: Vec<Morph>,
    pub deltas: Vec<Delta>,
    pub(crate) skeleton: Skeleton,
    pub(crate) materials: Vec<Material>,
    /// In the order of their materials.
    pub(crate) material_changes: Vec<MaterialChange>,
    pub textures: Vec<RgbaImage>,
    pub head: Head,
    /// The buffers and textures that it names beside its own file, whether or not they are there.
    pub(crate) outside_files: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: [f32; 3],
    pub(crate) normal: [f32; 3],
    pub(crate) uv: [f32; 2],
    /// Linear.
    pub(crate) colour: [u8; 4],
    /// The skeleton's joints that carry it. A mesh with no skin is carried by its own node.
    pub(crate) joints: [u16; 4],
    /// The joints' shares, in 65,535ths.
    pub(crate) shares: [u16; 4],
}

/// Triangles that share a material.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub indices: Range<u32>,
    pub material: usize,
    pub centre: Vec3,
}

/// What one shape does to one run of vertices.
#[derive(Clone, Debug)]
pub struct Morph {
    /// An index into the rig's shapes.
    pub shape: usize,
    pub vertices: Range<u32>,
    /// Where the run's deltas start.
    pub first_delta: u32,
}

/// One vertex's movement at full weight: one texel on the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Delta {
    pub position: [f32; 3],
    /// In 64ths, since two unit vectors differ by at most 2.
    normal: [i8; 4],
}

impl Delta {
    pub(crate) fn new(position: Vec3, normal: Vec3) -> Self {
        let normal = (normal * 64.0).round();
        Self { position: position.into(), normal: [normal.x as i8, normal.y as i8, normal.z as i8, 0] }
    }
}
