//! A picture on the GPU that a model can be drawn into.

use wgpu::TextureUsages;

use super::pipelines::{COLOUR, DEPTH, SAMPLES};
use super::{Gpu, upload};

pub struct Canvas {
    pub(super) texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Canvas {
    /// A size that the device cannot hold is reduced.
    pub fn new(gpu: &Gpu, size_px: [u32; 2]) -> Self {
        let size_px = size_px.map(|side| side.clamp(1, gpu.device.limits().max_texture_dimension_2d));
        let create = |format, sample_count, usage| {
            let usage = TextureUsages::RENDER_ATTACHMENT | usage;
            let descriptor = upload::texture_descriptor(size_px, format);
            gpu.device.create_texture(&wgpu::TextureDescriptor { sample_count, usage, ..descriptor })
        };
        let multisampled =
            |format| create(format, SAMPLES, TextureUsages::empty()).create_view(&Default::default());
        let texture = create(COLOUR, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC);
        let view = texture.create_view(&Default::default());
        Self { texture, view, samples: multisampled(COLOUR), depth: multisampled(DEPTH) }
    }

    pub fn size_px(&self) -> [u32; 2] {
        [self.texture.width(), self.texture.height()]
    }

    /// Clears it.
    pub(super) fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder) -> wgpu::RenderPass<'a> {
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.samples,
                resolve_target: Some(&self.view),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
                depth_slice: None,
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
