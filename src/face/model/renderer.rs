//! Drawing a model. A frame costs the CPU one small buffer and one draw for each part.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use image::RgbaImage;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::{Alpha, Camera, Gpu, GpuError, Model, Part, Vertex, upload};

/// Premultiplied and gamma-encoded, as egui and the other faces have it.
const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
/// As many as fit the smallest uniform buffer that a device may have.
const MAX_ACTIVE_MORPHS: usize = 1000;

/// As the shader's `Scene`, up to its morphs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Scene {
    view: [f32; 16],
    projection: [f32; 16],
    morph_count: [u32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ActiveMorph {
    first_vertex: u32,
    vertex_count: u32,
    first_delta: u32,
    weight: f32,
}

/// A picture on the GPU that a model can be drawn into.
pub struct Canvas {
    texture: wgpu::Texture,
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
}

/// A model on the GPU.
#[derive(Debug)]
pub struct Renderer {
    pub gpu: Gpu,
    model: Arc<Model>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    scene: wgpu::Buffer,
    scene_group: wgpu::BindGroup,
    material_groups: Vec<wgpu::BindGroup>,
    /// For each of [`Pass::ALL`]: one-sided, then double-sided.
    pipelines: [[Option<wgpu::RenderPipeline>; 2]; 3],
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Solid,
    /// The nearly opaque pixels of blended parts hide what is behind them, so hair needs no sorting.
    Dense,
    Sheer,
}

impl Pass {
    const ALL: [Self; 3] = [Self::Solid, Self::Dense, Self::Sheer];

    fn draws(self, alpha: Alpha) -> bool {
        (self == Self::Solid) != (alpha == Alpha::Blend)
    }
}

impl Renderer {
    /// It takes a while, so keep it off the window's thread.
    pub fn new(gpu: &Gpu, model: Arc<Model>) -> Result<Self, GpuError> {
        let largest = size_of_val(&*model.vertices).max(size_of_val(&*model.indices));
        if largest as u64 > gpu.device.limits().max_buffer_size {
            return Err(GpuError::TooLarge);
        }
        gpu.guarded(|| Self::upload(gpu, model))
    }

    fn upload(gpu: &Gpu, model: Arc<Model>) -> Self {
        let scene_bytes = vec![0; size_of::<Scene>() + MAX_ACTIVE_MORPHS * size_of::<ActiveMorph>()];
        let scene = upload::buffer(gpu, BufferUsages::UNIFORM | BufferUsages::COPY_DST, &scene_bytes);
        let deltas = upload::deltas(gpu, &model.deltas);
        let types = [upload::UNIFORM, upload::texture_binding(wgpu::TextureSampleType::Uint)];
        let scene_layout = upload::layout(gpu, wgpu::ShaderStages::VERTEX, &types);
        let resources = vec![scene.as_entire_binding(), wgpu::BindingResource::TextureView(&deltas)];
        let (material_layout, material_groups) = upload::materials(gpu, &model);
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&scene_layout), Some(&material_layout)],
            ..Default::default()
        });
        let shader = gpu.device.create_shader_module(wgpu::include_wgsl!("shader.wgsl"));
        let pipelines = Pass::ALL.map(|pass| {
            [false, true].map(|double_sided| {
                let is_used =
                    model.materials.iter().any(|m| pass.draws(m.alpha) && m.double_sided == double_sided);
                is_used.then(|| pipeline(gpu, &layout, &shader, pass, double_sided))
            })
        });
        Self {
            vertices: upload::buffer(gpu, BufferUsages::VERTEX, bytemuck::cast_slice(&model.vertices)),
            indices: upload::buffer(gpu, BufferUsages::INDEX, bytemuck::cast_slice(&model.indices)),
            scene_group: upload::group(gpu, &scene_layout, resources),
            gpu: gpu.clone(),
            model,
            scene,
            material_groups,
            pipelines,
        }
    }

    /// Starts drawing the model with a weight for each of its rig's shapes, and returns at once.
    pub fn draw(&self, canvas: &Canvas, camera: &Camera, weights: &[f32]) {
        let [width, height] = canvas.size_px();
        let (view, projection) = camera.matrices(&self.model.head, width as f32 / height as f32);
        let morphs = self.active_morphs(weights);
        let morph_count = [morphs.len() as u32; 4];
        let scene = Scene { view: view.to_cols_array(), projection: projection.to_cols_array(), morph_count };
        let bytes = [bytemuck::bytes_of(&scene), bytemuck::cast_slice(&morphs)].concat();
        self.gpu.queue.write_buffer(&self.scene, 0, &bytes);

        let mut far_to_near: Vec<&Part> = self.model.parts.iter().collect();
        far_to_near
            .sort_by(|a, b| view.transform_point3(a.centre).z.total_cmp(&view.transform_point3(b.centre).z));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut commands = begin(&mut encoder, canvas);
        commands.set_vertex_buffer(0, self.vertices.slice(..));
        commands.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        commands.set_bind_group(0, &self.scene_group, &[]);
        for (pass, pipelines) in Pass::ALL.into_iter().zip(&self.pipelines) {
            for part in &far_to_near {
                let material = &self.model.materials[part.material];
                if let Some(pipeline) = &pipelines[usize::from(material.double_sided)]
                    && pass.draws(material.alpha)
                {
                    commands.set_pipeline(pipeline);
                    commands.set_bind_group(1, &self.material_groups[part.material], &[]);
                    commands.draw_indexed(part.indices.clone(), 0, 0..1);
                }
            }
        }
        drop(commands);
        self.gpu.queue.submit([encoder.finish()]);
    }

    /// Draws, waits, and gives the premultiplied pixels.
    pub fn picture(&self, canvas: &Canvas, camera: &Camera, weights: &[f32]) -> Result<RgbaImage, GpuError> {
        self.gpu.guarded(|| {
            self.draw(canvas, camera, weights);
            self.gpu.read(&canvas.texture)
        })?
    }

    fn active_morphs(&self, weights: &[f32]) -> Vec<ActiveMorph> {
        let all = self.model.morphs.iter().map(|morph| ActiveMorph {
            first_vertex: morph.vertices.start,
            vertex_count: morph.vertices.len() as u32,
            first_delta: morph.first_delta,
            weight: weights[morph.shape],
        });
        let mut active: Vec<_> = all.filter(|morph| morph.weight.abs() > 1e-3).collect();
        if active.len() > MAX_ACTIVE_MORPHS {
            active.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
            active.truncate(MAX_ACTIVE_MORPHS);
        }
        active
    }
}

fn begin<'a>(encoder: &'a mut wgpu::CommandEncoder, canvas: &Canvas) -> wgpu::RenderPass<'a> {
    let store = wgpu::StoreOp::Discard;
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &canvas.samples,
            resolve_target: Some(&canvas.view),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store },
            depth_slice: None,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &canvas.depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}

fn pipeline(
    gpu: &Gpu,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    pass: Pass,
    double_sided: bool,
) -> wgpu::RenderPipeline {
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("face"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("morph"),
            compilation_options: Default::default(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(["solid", "dense", "sheer"][pass as usize]),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState {
                blend: (pass == Pass::Sheer).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..COLOUR.into()
            })],
        }),
        primitive: wgpu::PrimitiveState {
            cull_mode: (!double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(pass != Pass::Sheer),
            depth_compare: Some(wgpu::CompareFunction::LessEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
