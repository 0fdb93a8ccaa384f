//! Putting a model's buffers, textures, deltas and joints on the GPU.

use bytemuck::Zeroable;
use glam::Mat4;
use image::RgbaImage;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, TextureFormat};

use super::transfer::Transfer;
use super::{Delta, Gpu};
use crate::face::picture;

pub(super) fn buffer(gpu: &Gpu, usage: wgpu::BufferUsages, contents: &[u8]) -> wgpu::Buffer {
    gpu.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("face"), contents, usage })
}

pub(super) fn texture_descriptor(
    size_px: [u32; 2],
    format: TextureFormat,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: Some("face"),
        size: wgpu::Extent3d { width: size_px[0], height: size_px[1], depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    }
}

/// Writes whole rows of one mip level, from `first_row` down.
fn write_rows(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    mip_level: u32,
    first_row: u32,
    row_bytes: u32,
    rows: &[u8],
) {
    let width = (texture.width() >> mip_level).max(1);
    let origin = wgpu::Origin3d { x: 0, y: first_row, z: 0 };
    gpu.queue.write_texture(
        wgpu::TexelCopyTextureInfo { mip_level, origin, ..texture.as_image_copy() },
        rows,
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() },
        wgpu::Extent3d { width, height: rows.len() as u32 / row_bytes, depth_or_array_layers: 1 },
    );
}

pub(super) fn mipmapped(gpu: &Gpu, image: &RgbaImage, is_colour: bool) -> wgpu::TextureView {
    let format = if is_colour { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
    let mip_level_count = image.width().max(image.height()).ilog2() + 1;
    let descriptor = texture_descriptor(image.dimensions().into(), format);
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor { mip_level_count, ..descriptor });
    let mut smaller: Option<RgbaImage> = None;
    for mip_level in 0..mip_level_count {
        let level = smaller.as_ref().unwrap_or(image);
        write_rows(gpu, &texture, mip_level, 0, 4 * level.width(), level);
        smaller = Some(picture::halved(level));
    }
    texture.create_view(&Default::default())
}

/// The deltas in rows of a texture, which unlike a storage buffer every backend's vertex stage can read.
pub(super) fn deltas(gpu: &Gpu, deltas: &[Delta]) -> wgpu::TextureView {
    // A power of two, so that the shader need not divide.
    let width = 1usize << gpu.device.limits().max_texture_dimension_2d.min(8192).ilog2();
    let (whole, rest) = deltas.split_at(deltas.len() / width * width);
    let mut last = rest.to_vec();
    last.resize(width, Delta::zeroed());
    let whole_rows = (whole.len() / width) as u32;
    let row_bytes = (width * size_of::<Delta>()) as u32;
    let descriptor = texture_descriptor([width as u32, whole_rows + 1], TextureFormat::Rgba32Uint);
    let texture = gpu.device.create_texture(&descriptor);
    // In bands, since one staging buffer has a size limit of its own.
    for (band, rows) in (0..).zip(whole.chunks(256 * width)) {
        write_rows(gpu, &texture, 0, 256 * band, row_bytes, bytemuck::cast_slice(rows));
    }
    write_rows(gpu, &texture, 0, whole_rows, row_bytes, bytemuck::cast_slice(&last));
    texture.create_view(&Default::default())
}

/// Each joint's movement, as the three rows of its matrix in three texels.
#[derive(Debug)]
pub(super) struct Movements {
    texture: wgpu::Texture,
    pub view: wgpu::TextureView,
}

impl Movements {
    /// As in the shader.
    const JOINTS_PER_ROW: usize = 64;

    pub fn new(gpu: &Gpu, joint_count: usize) -> Self {
        let size_px = [3 * Self::JOINTS_PER_ROW, joint_count.div_ceil(Self::JOINTS_PER_ROW)];
        let descriptor = texture_descriptor(size_px.map(|side| side as u32), TextureFormat::Rgba32Uint);
        let texture = gpu.device.create_texture(&descriptor);
        Self { view: texture.create_view(&Default::default()), texture }
    }

    pub fn write(&self, transfer: &mut Transfer, movements: &[Mat4]) {
        let rows = |movement: &Mat4| [0, 1, 2].map(|row| movement.row(row).to_array());
        let mut texels: Vec<_> = movements.iter().map(rows).collect();
        texels.resize(texels.len().next_multiple_of(Self::JOINTS_PER_ROW), Zeroable::zeroed());
        transfer.write_texture(&self.texture, bytemuck::cast_slice(&texels));
    }
}

pub(super) const UNIFORM: BindingType = BindingType::Buffer {
    ty: wgpu::BufferBindingType::Uniform,
    has_dynamic_offset: false,
    min_binding_size: None,
};

pub(super) const fn texture_binding(sample_type: wgpu::TextureSampleType) -> BindingType {
    BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

pub(super) fn layout(
    gpu: &Gpu,
    visibility: wgpu::ShaderStages,
    types: &[BindingType],
) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub(super) fn group(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: Vec<BindingResource>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
