//! Any kind of face, as something that gives the picture of a frame.

use std::collections::HashMap;
use std::sync::Arc;

use epaint::{Pos2, Rect, vec2};
use image::RgbaImage;

use super::captions::Captions;
use super::{Kind, MAX_SIDE_PX, Render};
use crate::engine::Evaluator;
use crate::face::builtin::{self, Framing};
use crate::face::model::{Camera, Canvas, Gpu, Renderer, RigPose};
use crate::face::rig::Driver;
use crate::face::tiles::{Cel, Kit, Layout, Painter};
use crate::face::{Face, raster};
use crate::formats::{FileError, FormatError, InFile, character};
use crate::track::Viseme;
use crate::track::frames::Rank;

const USUAL_SIZE_PX: [u32; 2] = [720, 720];
/// Finished 2D frames are kept up to this much, since a line has few different ones.
const CACHE_BYTES: usize = 256 << 20;

pub(super) struct FrameSource<'a> {
    render: &'a Render<'a>,
    pub size_px: [u32; 2],
    face: Frames<'a>,
    finished: HashMap<Cel, Arc<Vec<u8>>>,
}

enum Frames<'a> {
    Builtin(Box<Evaluator>, Framing),
    Model(Box<ModelFrames>),
    Tiles(Box<TileFrames<'a>>),
}

struct ModelFrames {
    evaluator: Evaluator,
    driver: Driver,
    renderer: Renderer,
    canvas: Canvas,
    camera: Camera,
}

struct TileFrames<'a> {
    kit: &'a Kit,
    layout: &'a Layout,
    cels: Vec<Cel>,
    painter: Painter,
    /// The pose that was painted last.
    art: Option<(usize, RgbaImage)>,
    close_up: bool,
}

impl<'a> FrameSource<'a> {
    /// `close_up` frames the mouth of the built-in face or of a 2D character. A model has its camera for that.
    pub fn new(render: &'a Render, size_px: Option<[u32; 2]>, close_up: bool) -> Result<Self, FileError> {
        let line = &render.line;
        // Players need 4:2:0 colour, which needs even sides.
        let unit_px = if render.options.kind == Kind::Mp4 { 2 } else { 1 };
        let rounded = |size_px: [u32; 2]| size_px.map(|side| side.next_multiple_of(unit_px));
        let mut size_px = size_px.map(rounded);
        let face = match (&line.loaded_face.face, line.loaded_face.binding(line.preset)) {
            (Face::Tiles(kit), _) => {
                let layout = &line.loaded_face.setup.layout;
                let cels = line.blinking_cels(kit);
                let canvas_size = kit.scene(layout, cels[0]).backdrop.size();
                let own = canvas_size * (MAX_SIDE_PX as f32 / canvas_size.max_elem()).min(1.0);
                let own_px = rounded([own.x, own.y].map(|side| side.round().max(1.0) as u32));
                let painter = Painter::new(*size_px.get_or_insert(own_px));
                Frames::Tiles(TileFrames { kit, layout, cels, painter, art: None, close_up }.into())
            }
            (Face::Rig(rig), Some(binding)) if let Some(model) = &rig.model => {
                let gpu = render.gpu.cloned().map_or_else(Gpu::headless, Ok).in_file(&rig.path)?;
                let renderer = Renderer::new(&gpu, model.clone()).in_file(&rig.path)?;
                let canvas = Canvas::new(&gpu, size_px.unwrap_or(USUAL_SIZE_PX));
                size_px = Some(canvas.size_px());
                let evaluator = line.evaluator();
                let camera = render.options.camera;
                Frames::Model(
                    ModelFrames { driver: binding.driver(&evaluator), evaluator, renderer, canvas, camera }
                        .into(),
                )
            }
            _ => Frames::Builtin(
                line.evaluator().into(),
                if close_up { Framing::Mouth } else { Framing::Portrait },
            ),
        };
        Ok(Self { render, size_px: size_px.unwrap_or(USUAL_SIZE_PX), face, finished: HashMap::new() })
    }

    pub fn seconds(&self, frame: usize) -> f64 {
        frame as f64 / self.render.line.stepper().fps
    }

    /// Premultiplied.
    pub fn picture(&mut self, frame: usize) -> Result<RgbaImage, FormatError> {
        let time_s = self.seconds(frame);
        let [width, height] = self.size_px;
        match &mut self.face {
            Frames::Builtin(evaluator, framing) => {
                let rect = Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32));
                let mesh = builtin::mesh(evaluator.at(time_s), rect, *framing, 1.0);
                let image = raster::rasterise(&mesh, [width as usize, height as usize]);
                let pixels = image.pixels().iter().flat_map(|pixel| pixel.to_array()).collect();
                Ok(RgbaImage::from_raw(width, height, pixels).expect("four bytes for each pixel"))
            }
            Frames::Model(model) => {
                let pose = RigPose::of(&mut model.driver, model.evaluator.at(time_s));
                Ok(model.renderer.picture(&model.canvas, &model.camera, &pose)?)
            }
            Frames::Tiles(tiles) => tiles.picture(frame),
        }
    }

    /// Calls `write` for every frame, with its picture as `finish` encodes it.
    pub(crate) fn each_frame(
        &mut self,
        finish: impl Fn(RgbaImage) -> Result<Vec<u8>, FormatError>,
        mut write: impl FnMut(usize, &[u8]) -> std::io::Result<()>,
    ) -> Result<(), FormatError> {
        let frames = self.render.frames();
        let mut captions = Captions::new(self.render, self.size_px);
        for (done, frame) in frames.clone().enumerate() {
            self.render.line.progress.report_count(done as u64, Some(frames.len() as u64))?;
            // With captions, no two frames are alike.
            let cel = match &self.face {
                Frames::Tiles(tiles) if captions.is_none() => Some(tiles.cels[frame]),
                _ => None,
            };
            let bytes = match cel.and_then(|cel| self.finished.get(&cel)) {
                Some(known) => known.clone(),
                None => {
                    let mut picture = self.picture(frame)?;
                    if let Some(captions) = &mut captions {
                        captions.burn_in(&mut picture, frame, self.render.line.stepper().fps);
                    }
                    finish(picture)?.into()
                }
            };
            write(frame, &bytes)?;
            if self.finished.len() * bytes.len() < CACHE_BYTES {
                self.finished.extend(cel.map(|cel| (cel, bytes)));
            }
        }
        Ok(())
    }

    /// The frames where the mouth changes, each with the name of its shape.
    pub fn changes(&self) -> Vec<(usize, String)> {
        let wanted = self.render.frames();
        if let Frames::Tiles(tiles) = &self.face {
            let shown = |frame: usize| (tiles.cels[frame].stance, tiles.cels[frame].tile);
            let frames =
                wanted.clone().filter(|&frame| frame == wanted.start || shown(frame) != shown(frame - 1));
            return frames
                .map(|frame| (frame, tiles.kit.shape_name(tiles.cels[frame].tile).into()))
                .collect();
        }
        // A moving mouth shows a shape best half way through it.
        let line = &self.render.line;
        let draw = |event: &crate::track::Event| {
            (if event.is_rest() { Viseme::Sil } else { event.viseme }, Rank::of(event))
        };
        let holds = line.stepper().step(line.track, line.inputs.timing, line.duration_s(), Viseme::Sil, draw);
        let middles = holds.iter().filter_map(|hold| {
            let frames = hold.frames.start.max(wanted.start)..hold.frames.end.min(wanted.end);
            (!frames.is_empty()).then(|| (frames.start + frames.len() / 2, hold.drawing.to_string()))
        });
        middles.collect()
    }
}

impl TileFrames<'_> {
    fn picture(&mut self, frame: usize) -> Result<RgbaImage, FormatError> {
        let cel = self.cels[frame];
        if let Some(pose) =
            cel.stance.pose.filter(|&pose| self.art.as_ref().is_none_or(|(last, _)| *last != pose))
        {
            let art = character::read_art(self.kit, &self.kit.poses[pose].path)
                .map_err(|error| FormatError::invalid(error.to_string()))?;
            self.art = Some((pose, art));
        }
        let scene = self.kit.scene(self.layout, cel);
        let view = if self.close_up { scene.close_up } else { scene.backdrop };
        Ok(self.painter.paint(self.kit, &scene, view, self.art.as_ref().map(|(_, art)| art)))
    }
}
