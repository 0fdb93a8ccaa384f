//! A 3D face on the backdrop: drawn into a texture of its own, and turned with the pointer.

use std::sync::Arc;

use eframe::egui::mutex::Mutex;
use eframe::egui::{Color32, PaintCallbackInfo, PointerButton, Rect, Response, Sense, TextureId, Ui, pos2};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState, ScreenDescriptor};

use super::CharacterView;
use crate::face::model::{Camera, Canvas, Gpu, Renderer, RigPose};
use crate::studio::Studio;
use crate::ui::widgets;

const RADIANS_PER_POINT: f32 = 0.008;

/// All that decides a model's picture.
#[derive(Clone, PartialEq)]
pub(in crate::ui) struct Shot {
    pub camera: Camera,
    pub pose: RigPose,
}

pub(super) struct Screen {
    graphics: RenderState,
    picture: Arc<Picture>,
    texture: TextureId,
    asked_px: [u32; 2],
}

struct Picture {
    canvas: Canvas,
    /// What the canvas shows. A still face is not drawn again.
    drawn: Mutex<Option<Shot>>,
}

impl Screen {
    fn new(graphics: &RenderState, gpu: &Gpu, asked_px: [u32; 2]) -> Self {
        let canvas = Canvas::new(gpu, asked_px);
        let texture = graphics.renderer.write().register_native_texture(
            &gpu.device,
            &canvas.view,
            wgpu::FilterMode::Linear,
        );
        let picture = Picture { canvas, drawn: Mutex::default() }.into();
        Self { graphics: graphics.clone(), picture, texture, asked_px }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.graphics.renderer.write().free_texture(&self.texture);
    }
}

/// It goes to the GPU with the rest of the window's frame, in one submit.
struct Drawing {
    renderer: Arc<Renderer>,
    picture: Arc<Picture>,
    shot: Shot,
}

impl CallbackTrait for Drawing {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        _: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        _: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        vec![self.renderer.commands(&self.picture.canvas, &self.shot.camera, &self.shot.pose)]
    }

    /// The canvas is painted as any other image is. Only now is it sure to be drawn, since eframe drops what was
    /// prepared when the window has no surface, as during a resize.
    fn paint(&self, _: PaintCallbackInfo, _: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        *self.picture.drawn.lock() = Some(self.shot.clone());
    }
}

/// The left (`side` 0) or right face of the stage. `None` if there is no model or no device to draw it with.
pub(in crate::ui) fn ui(
    ui: &mut Ui,
    rect: Rect,
    side: usize,
    pose: RigPose,
    studio: &Studio,
    view: &mut CharacterView,
) -> Option<()> {
    let renderer = studio.shown_face().renderer()?;
    let graphics = view.graphics.as_ref()?;
    let response = ui.interact(rect, ui.scope_id().with(("model", side)), Sense::click_and_drag());
    widgets::name_for_readers(&response, || "3D face".into());
    steer(ui, &response, &mut view.camera);

    paint(ui, rect, &mut view.screens[side], graphics, renderer, Shot { camera: view.camera, pose });
    Some(())
}

/// As [`ui`], for a dialog that lies over the stage and has a camera of its own.
pub(in crate::ui) fn in_dialog_ui(
    ui: &Ui,
    rect: Rect,
    side: usize,
    shot: Shot,
    studio: &Studio,
    view: &mut CharacterView,
) -> Option<()> {
    let renderer = studio.shown_face().renderer()?;
    paint(ui, rect, &mut view.dialog_screens[side], view.graphics.as_ref()?, renderer, shot);
    Some(())
}

pub(super) fn paint(
    ui: &Ui,
    rect: Rect,
    screen: &mut Option<Screen>,
    graphics: &RenderState,
    renderer: &Arc<Renderer>,
    shot: Shot,
) {
    if !ui.is_rect_visible(rect) {
        return;
    }
    let size_px = [rect.width(), rect.height()].map(|side| (side * ui.pixels_per_point()).round() as u32);
    screen.take_if(|screen| screen.asked_px != size_px);
    let screen = screen.get_or_insert_with(|| Screen::new(graphics, &renderer.gpu, size_px));
    if screen.picture.drawn.lock().as_ref() != Some(&shot) {
        let drawing = Drawing { renderer: renderer.clone(), picture: screen.picture.clone(), shot };
        ui.painter().add(Callback::new_paint_callback(rect, drawing));
    }
    ui.painter().image(
        screen.texture,
        rect,
        Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
        Color32::WHITE,
    );
}

fn steer(ui: &Ui, response: &Response, camera: &mut Camera) {
    let by = response.drag_delta();
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        camera.orbit(-RADIANS_PER_POINT * by.x, RADIANS_PER_POINT * by.y);
    } else {
        camera.drag(glam::vec2(by.x, -by.y) / response.rect.size().min_elem().max(1.0));
    }
    if response.hovered() {
        camera.zoom_by(ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y / 300.0).exp()));
    }
    if response.double_clicked() {
        *camera = Camera::default();
    }
}
