//! A model's materials on the GPU, each as a bind group of its values and maps.

use std::collections::HashMap;

use glam::Vec4;
use image::RgbaImage;
use wgpu::{BindingResource, BindingType};

use super::transfer::Transfer;
use super::upload::{UNIFORM, buffer, group, layout, mipmapped, texture_binding};
use super::{Gpu, Map, Material, Model, Texture};

/// A model's materials, in its order.
#[derive(Debug)]
pub(super) struct MaterialGroups {
    pub layout: wgpu::BindGroupLayout,
    pub groups: Vec<wgpu::BindGroup>,
    uniforms: Vec<wgpu::Buffer>,
}

impl MaterialGroups {
    pub fn new(gpu: &Gpu, model: &Model) -> Self {
        let mut types = vec![UNIFORM, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)];
        types.extend(Map::ALL.map(|_| texture_binding(wgpu::TextureSampleType::Float { filterable: true })));
        let layout = layout(gpu, wgpu::ShaderStages::VERTEX_FRAGMENT, &types);
        let white = mipmapped(gpu, &RgbaImage::from_pixel(1, 1, [255; 4].into()), false);
        let mut uploaded = HashMap::new();
        // A device may hold only a few thousand.
        let mut samplers = HashMap::new();
        let mut groups = Vec::new();
        let mut uniforms = Vec::new();
        for material in &model.materials {
            let views = Map::ALL.map(|map| match material.maps[map as usize] {
                Some(Texture { image, .. }) => {
                    let upload = || mipmapped(gpu, &model.textures[image], map.is_colour());
                    uploaded.entry((image, map.is_colour())).or_insert_with(upload).clone()
                }
                None => white.clone(),
            });
            let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
            let uniform = buffer(gpu, usage, &uniform(material));
            let first_map = material.maps.into_iter().flatten().next();
            let (wrap, filter) = first_map.map(|texture| (texture.wrap, texture.filter)).unwrap_or_default();
            let sampler = samplers.entry((wrap, filter)).or_insert_with(|| sampler(gpu, wrap, filter));
            let mut resources = vec![uniform.as_entire_binding(), BindingResource::Sampler(sampler)];
            resources.extend(views.iter().map(BindingResource::TextureView));
            groups.push(group(gpu, &layout, resources));
            uniforms.push(uniform);
        }
        Self { layout, groups, uniforms }
    }

    /// Sets the materials that expressions change, from a weight for each expression.
    pub fn change(&self, transfer: &mut Transfer, model: &Model, weights: &[f32]) {
        for changes in model.material_changes.chunk_by(|a, b| a.material == b.material) {
            let at = changes[0].material;
            let mut factors = model.materials[at].factors;
            for change in changes {
                factors[change.factor as usize] += change.by * weights.get(change.expression).unwrap_or(&0.0);
            }
            transfer.write_buffer(&self.uniforms[at], bytemuck::bytes_of(&factors.map(<[f32; 4]>::from)));
        }
    }
}

/// As the shader's `Material`.
fn uniform(material: &Material) -> Vec<u8> {
    let factors = material.factors.each_ref().map(Vec4::to_array);
    [bytemuck::bytes_of(&factors), bytemuck::bytes_of(&material.scalars)].concat()
}

fn sampler(gpu: &Gpu, wrap: [wgpu::AddressMode; 2], mag_filter: wgpu::FilterMode) -> wgpu::Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wrap[0],
        address_mode_v: wrap[1],
        mag_filter,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}
