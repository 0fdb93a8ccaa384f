//! Which lanes a line has, and how they share the timeline's height.

use eframe::egui::{Rect, Role, Sense, Ui, WidgetInfo, vec2};

use super::{blend, emotions, exposure, text};
use crate::engine::{ItemKind, Layer};
use crate::face::Face;
use crate::studio::{Studio, Workspace};
use crate::ui::{View, theme};

/// Of a lane that holds one row of labelled things.
pub(super) const ROW_HEIGHT: f32 = 19.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lane {
    Sound,
    Words,
    Visemes,
    Drawings,
    Blend,
    Emotion,
    Take(Layer),
    Poses,
    Acting(ItemKind),
    Curves,
    Weights,
}

impl Lane {
    /// From the top.
    const ALL: &[Self] = {
        use Lane::*;
        &[
            Sound,
            Words,
            Visemes,
            Drawings,
            Blend,
            Emotion,
            Take(Layer::Emotion),
            Take(Layer::Custom),
            Poses,
            Acting(ItemKind::Blink),
            Acting(ItemKind::Glance),
            Acting(ItemKind::Accent),
            Curves,
            Weights,
        ]
    };
    /// These are left out, in this order, before the rest must be scrolled.
    const SPARE: &[Self] = &[Self::Blend, Self::Weights];

    /// `None` for a lane that fills the gutter itself.
    fn name(self) -> Option<&'static str> {
        match self {
            Self::Sound => Some("Sound"),
            Self::Words => Some("Words"),
            Self::Visemes => Some("Visemes"),
            Self::Drawings => Some("Drawings"),
            Self::Emotion => Some("Emotion"),
            Self::Take(Layer::Emotion) => Some("Emotion take"),
            Self::Take(_) => Some("Custom take"),
            Self::Poses => Some("Pose"),
            Self::Acting(ItemKind::Blink) => Some("Blinks"),
            Self::Acting(ItemKind::Glance) => Some("Glances"),
            Self::Acting(ItemKind::Accent) => Some("Accents"),
            Self::Blend | Self::Curves | Self::Weights => None,
        }
    }

    /// `None` if the line has no such lane.
    fn need(self, studio: &Studio, view: &View) -> Option<Need> {
        let line = studio.line();
        let is_2d = matches!(studio.shown_face().face(), Face::Tiles(_));
        let is_directing = studio.workspace() == Workspace::Act;
        let fixed = |height| Need { lane: self, height, share: 0.0 };
        let growing = |height, share| Need { lane: self, height, share };
        match self {
            Self::Sound if view.shows_spectrogram => Some(growing(48.0, 5.0)),
            Self::Sound if is_directing => Some(growing(22.0, 0.7)),
            Self::Sound => Some(growing(24.0, 3.0)),
            Self::Words => (!line.track.words.is_empty()).then(|| fixed(ROW_HEIGHT)),
            Self::Visemes => Some(fixed(if is_directing { 24.0 } else { 32.0 })),
            Self::Drawings => is_2d.then(|| growing(exposure::DRAWINGS_HEIGHT, 1.5)),
            Self::Blend => {
                (studio.preset().blends_sounds() && !is_2d && !is_directing).then(|| fixed(blend::HEIGHT))
            }
            Self::Emotion => Some(fixed(ROW_HEIGHT * emotions::row_count(studio) as f32)),
            Self::Take(layer) => studio.take_on(layer).map(|_| fixed(ROW_HEIGHT)),
            Self::Acting(_) => (is_directing && studio.preset().acts()).then(|| growing(ROW_HEIGHT, 0.15)),
            Self::Poses => (is_2d || !line.inputs.cues.poses.is_empty()).then(|| fixed(ROW_HEIGHT)),
            // Curves do not move a drawing, so they give way while one is worked on.
            Self::Curves | Self::Weights
                if is_2d && matches!(studio.workspace(), Workspace::Line | Workspace::Face) =>
            {
                None
            }
            Self::Curves => Some(growing(if is_directing { 80.0 } else { 40.0 }, 5.0)),
            Self::Weights => (!is_directing).then(|| growing(16.0, 1.5)),
        }
    }
}

struct Need {
    lane: Lane,
    /// The least that it can be used at.
    height: f32,
    /// Of the room that is left over.
    share: f32,
}

/// The lanes with their heights, which fill the room or are more than it.
pub(super) struct Plan(Vec<Need>);

impl Plan {
    pub fn new(studio: &Studio, view: &View, room_height: f32) -> Self {
        let mut plan = Self(Lane::ALL.iter().filter_map(|lane| lane.need(studio, view)).collect());
        // Going through a script is no work on curves.
        let curves = (studio.workspace() == Workspace::Script).then_some(&Lane::Curves);
        for &spare in Lane::SPARE.iter().chain(curves) {
            if plan.height() > room_height {
                plan.0.retain(|need| need.lane != spare);
            }
        }
        let left_over = (room_height - plan.height()).max(0.0);
        let shares: f32 = plan.0.iter().map(|need| need.share).sum();
        for need in &mut plan.0 {
            need.height += left_over * need.share / shares;
        }
        plan
    }

    pub fn height(&self) -> f32 {
        self.0.iter().map(|need| need.height).sum()
    }

    /// Stacks the lanes from the top of the room, and paints their grounds and names.
    pub fn place(&self, ui: &Ui, mut room: Rect) -> Vec<(Lane, Rect)> {
        let mut placed = Vec::new();
        for need in &self.0 {
            let rect = take(ui, &mut room, need.height);
            if let Some(name) = need.lane.name() {
                text::paint_title(ui, rect, name);
            }
            placed.push((need.lane, rect));
        }
        placed
    }
}

/// Takes a lane off the top of the room, and paints its ground.
pub(super) fn take(ui: &Ui, room: &mut Rect, height: f32) -> Rect {
    let lane =
        Rect::from_x_y_ranges(room.x_range(), room.top().round()..=(room.top() + height).round() - 2.0);
    room.min.y += height;
    if lane.is_positive() {
        ui.painter().rect_filled(lane, 0, theme::colors(ui).well);
    }
    lane
}

/// For lanes that are higher than their room: the wheel over their names, and a bar on the right.
pub(super) fn scroll_ui(ui: &Ui, whole: Rect, room: Rect, height: f32, scroll: &mut f32) {
    let hidden = height - room.height();
    if hidden < 1.0 || !room.is_positive() {
        *scroll = 0.0;
        return;
    }
    let bar = Rect::from_x_y_ranges(room.right()..=whole.right(), room.y_range());
    if ui.rect_contains_pointer(whole.with_max_x(room.left())) || ui.rect_contains_pointer(bar) {
        *scroll -= ui.input(|input| input.smooth_scroll_delta.y);
    }
    let response = ui.interact(bar, ui.scope_id().with("lane scrollbar"), Sense::DRAG | Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::ScrollBar, true, "Scroll the lanes"));
    if let Some(pointer) = response.interact_pointer_pos() {
        *scroll = (pointer.y - bar.top()) / bar.height() * height - room.height() / 2.0;
    }
    *scroll = scroll.clamp(0.0, hidden);
    let y = |offset: f32| bar.top() + bar.height() * offset / height;
    let thumb = Rect::from_x_y_ranges(bar.x_range(), y(*scroll)..=y(*scroll + room.height()));
    let colors = theme::colors(ui);
    let color = if response.hovered() { colors.text } else { colors.weak };
    ui.painter().rect_filled(thumb.shrink2(vec2(2.0, 0.0)), 2, color);
    response.on_hover_text("Drag to see the other lanes, or turn the wheel over their names");
}
