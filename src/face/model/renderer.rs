//! Drawing a model. A frame costs the CPU two small uploads and a draw or two for each part.

use std::sync::{Arc, Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use glam::Mat4;
use image::RgbaImage;
use wgpu::util::StagingBelt;
use wgpu::{BindingResource, BufferUsages};

use super::material_groups::MaterialGroups;
use super::pipelines::{Pass, Pipelines};
use super::transfer::{self, Transfer};
use super::upload::{self, Movements};
use super::{Camera, Canvas, Gpu, GpuError, Model, Part, RigPose};
use crate::engine::rig::BoneRole;

/// As many as fit the smallest uniform buffer that a device may have.
const MAX_ACTIVE_MORPHS: usize = 1000;

/// As the shader's `Scene`, up to its morphs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Scene {
    view: [f32; 16],
    projection: [f32; 16],
    morph_count: u32,
    radii_per_metre: f32,
    padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ActiveMorph {
    first_vertex: u32,
    vertex_count: u32,
    first_delta: u32,
    weight: f32,
}

/// A model on the GPU.
#[derive(Debug)]
pub struct Renderer {
    pub gpu: Gpu,
    model: Arc<Model>,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    scene: wgpu::Buffer,
    movements: Movements,
    scene_group: wgpu::BindGroup,
    materials: MaterialGroups,
    pipelines: Pipelines,
    belt: Mutex<StagingBelt>,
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
        let movements = Movements::new(gpu, model.skeleton.joints.len());
        let numbers = upload::texture_binding(wgpu::TextureSampleType::Uint);
        let scene_layout =
            upload::layout(gpu, wgpu::ShaderStages::VERTEX, &[upload::UNIFORM, numbers, numbers]);
        let resources = vec![
            scene.as_entire_binding(),
            BindingResource::TextureView(&deltas),
            BindingResource::TextureView(&movements.view),
        ];
        let materials = MaterialGroups::new(gpu, &model);
        Self {
            vertices: upload::buffer(gpu, BufferUsages::VERTEX, bytemuck::cast_slice(&model.vertices)),
            indices: upload::buffer(gpu, BufferUsages::INDEX, bytemuck::cast_slice(&model.indices)),
            scene_group: upload::group(gpu, &scene_layout, resources),
            pipelines: Pipelines::new(gpu, &scene_layout, &materials.layout, &model.materials),
            belt: transfer::belt(&gpu.device).into(),
            gpu: gpu.clone(),
            model,
            scene,
            movements,
            materials,
        }
    }

    /// The commands that draw the model. Those of several pictures may be submitted together.
    pub fn commands(&self, canvas: &Canvas, camera: &Camera, pose: &RigPose) -> wgpu::CommandBuffer {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut belt = self.belt.lock().unwrap_or_else(PoisonError::into_inner);
        let view = self.send(Transfer { belt: &mut belt, encoder: &mut encoder }, canvas, camera, pose);
        let materials = &self.model.materials;
        let mut parts: Vec<&Part> = self.model.parts.iter().collect();
        let depth = |part: &Part| view.transform_point3(part.centre).z;
        let queue = |part: &Part| materials[part.material].queue;
        parts.sort_by(|a, b| queue(a).cmp(&queue(b)).then(depth(a).total_cmp(&depth(b))));

        let mut commands = canvas.begin(&mut encoder);
        commands.set_vertex_buffer(0, self.vertices.slice(..));
        commands.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        commands.set_bind_group(0, &self.scene_group, &[]);
        for pass in Pass::ALL {
            for part in &parts {
                if let Some(pipeline) = self.pipelines.get(pass, &materials[part.material]) {
                    commands.set_pipeline(pipeline);
                    commands.set_bind_group(1, &self.materials.groups[part.material], &[]);
                    commands.draw_indexed(part.indices.clone(), 0, 0..1);
                }
            }
        }
        drop(commands);
        encoder.finish()
    }

    /// Draws, waits, and gives the premultiplied pixels.
    pub fn picture(&self, canvas: &Canvas, camera: &Camera, pose: &RigPose) -> Result<RgbaImage, GpuError> {
        self.gpu.guarded(|| {
            self.gpu.queue.submit([self.commands(canvas, camera, pose)]);
            self.gpu.read(&canvas.texture)
        })?
    }

    /// Gives the GPU what changes from frame to frame. Returns the matrix from the world to the camera.
    fn send(&self, mut transfer: Transfer, canvas: &Canvas, camera: &Camera, pose: &RigPose) -> Mat4 {
        let head = &self.model.head;
        let movements = self.model.skeleton.movements(&pose.turns);
        self.movements.write(&mut transfer, &movements);
        self.materials.change(&mut transfer, &self.model, &pose.expressions);

        let [width, height] = canvas.size_px();
        let carrier = pose.turns.iter().find(|turn| turn.role == BoneRole::Head).map(|turn| turn.bone);
        let mouth =
            head.joint.or(carrier).map_or(head.mouth, |at| movements[at].transform_point3(head.mouth));
        let (view, projection) = camera.matrices(head, mouth, width as f32 / height as f32);
        let morphs = self.active_morphs(&pose.weights);
        let scene = Scene {
            view: view.to_cols_array(),
            projection: projection.to_cols_array(),
            morph_count: morphs.len() as u32,
            radii_per_metre: head.radius.recip(),
            padding: [0; 2],
        };
        let bytes = [bytemuck::bytes_of(&scene), bytemuck::cast_slice(&morphs)].concat();
        transfer.write_buffer(&self.scene, &bytes);
        transfer.finish();
        view
    }

    fn active_morphs(&self, weights: &[f32]) -> Vec<ActiveMorph> {
        let all = self.model.morphs.iter().map(|morph| ActiveMorph {
            first_vertex: morph.vertices.start,
            vertex_count: morph.vertices.len() as u32,
            first_delta: morph.first_delta,
            weight: weights.get(morph.shape).copied().unwrap_or(0.0),
        });
        let mut active: Vec<_> = all.filter(|morph| morph.weight.abs() > 1e-3).collect();
        if active.len() > MAX_ACTIVE_MORPHS {
            active.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
            active.truncate(MAX_ACTIVE_MORPHS);
        }
        active
    }
}
