//! The passes of a picture, and a pipeline for each that a model's materials need.

use std::collections::HashMap;

use wgpu::TextureFormat;

use super::{Alpha, Gpu, Material, Shading, Vertex};

/// Premultiplied and gamma-encoded, as egui and the other faces have it.
pub(super) const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const SAMPLES: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pass {
    Solid,
    /// The inside of a toon's surface, pushed out along its normals.
    Outline,
    /// The nearly opaque pixels of blended parts hide what is behind them, so hair needs no sorting.
    Dense,
    Sheer,
}

impl Pass {
    pub const ALL: [Self; 4] = [Self::Solid, Self::Outline, Self::Dense, Self::Sheer];

    /// The shader's functions for a vertex and for a pixel.
    fn entry_points(self) -> [&'static str; 2] {
        match self {
            Self::Solid => ["surface", "solid"],
            Self::Outline => ["hull", "outline"],
            Self::Dense => ["surface", "dense"],
            Self::Sheer => ["surface", "sheer"],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Key {
    pass: Pass,
    shading: Shading,
    culled: Option<wgpu::Face>,
}

impl Key {
    /// `None` if the material has no part in the pass.
    fn of(pass: Pass, material: &Material) -> Option<Self> {
        let is_drawn = match pass {
            Pass::Solid => material.alpha != Alpha::Blend,
            Pass::Outline => material.has_outline(),
            Pass::Dense | Pass::Sheer => material.alpha == Alpha::Blend,
        };
        let culled = match pass {
            Pass::Outline => Some(wgpu::Face::Front),
            _ if material.double_sided => None,
            _ => Some(wgpu::Face::Back),
        };
        is_drawn.then_some(Self { pass, shading: material.shading, culled })
    }
}

#[derive(Debug)]
pub(super) struct Pipelines(HashMap<Key, wgpu::RenderPipeline>);

impl Pipelines {
    pub fn new(
        gpu: &Gpu,
        scene_layout: &wgpu::BindGroupLayout,
        material_layout: &wgpu::BindGroupLayout,
        materials: &[Material],
    ) -> Self {
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(scene_layout), Some(material_layout)],
            ..Default::default()
        });
        let source = concat!(include_str!("posing.wgsl"), include_str!("shading.wgsl"));
        let shader = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("face"),
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let mut pipelines = HashMap::new();
        for material in materials {
            for key in Pass::ALL.into_iter().filter_map(|pass| Key::of(pass, material)) {
                pipelines.entry(key).or_insert_with(|| pipeline(gpu, &layout, &shader, key));
            }
        }
        Self(pipelines)
    }

    /// `None` if the material has no part in the pass.
    pub fn get(&self, pass: Pass, material: &Material) -> Option<&wgpu::RenderPipeline> {
        self.0.get(&Key::of(pass, material)?)
    }
}

fn pipeline(
    gpu: &Gpu,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    key: Key,
) -> wgpu::RenderPipeline {
    let [vertex_entry, pixel_entry] = key.pass.entry_points();
    let constants = [("SHADING", f64::from(key.shading as u8))];
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("face"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(vertex_entry),
            compilation_options: options.clone(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &wgpu::vertex_attr_array![
                    0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4, 4 => Uint16x4, 5 => Unorm16x4,
                ],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(pixel_entry),
            compilation_options: options,
            targets: &[Some(wgpu::ColorTargetState {
                blend: (key.pass == Pass::Sheer).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                ..COLOUR.into()
            })],
        }),
        primitive: wgpu::PrimitiveState { cull_mode: key.culled, ..Default::default() },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(key.pass != Pass::Sheer),
            // Where an outline has no width it lies in its own surface, and must lose.
            depth_compare: Some(if key.pass == Pass::Outline {
                wgpu::CompareFunction::Less
            } else {
                wgpu::CompareFunction::LessEqual
            }),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}
