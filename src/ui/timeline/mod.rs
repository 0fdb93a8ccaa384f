//! The timeline: lanes that share one time axis, with the playhead over them.

mod axis;
mod blocks;
mod cues;
mod curves;
mod editing;
mod feed;
mod ruler;
mod spectrogram;
mod waveform;

use std::ops::Range;

use eframe::egui::{
    Align2, CursorIcon, PointerButton, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::{View, theme};
use crate::face::Face;
use crate::studio::Studio;
use axis::Axis;
use curves::Samples;
pub(super) use feed::ui as feed_ui;

const GUTTER_WIDTH: f32 = 104.0;
const RULER_HEIGHT: f32 = 20.0;
const SCROLLBAR_HEIGHT: f32 = 9.0;
/// A drag that starts this near an edge moves that edge.
const GRAB_DISTANCE: f32 = 6.0;
const MIN_SPAN_S: f64 = 0.05;
/// A longer line opens zoomed in, where its shapes can be read.
const FIRST_SPAN_S: f64 = 12.0;

#[derive(Default)]
pub struct Timeline {
    shown_s: Range<f64>,
    /// What the view was last fitted to; a change means another line.
    line: Option<(String, bool)>,
    playhead_s: f64,
    /// Remembered while looping is off.
    pub(super) last_loop_s: Option<Range<f64>>,
    pub shows_spectrogram: bool,
    spectrogram: spectrogram::Spectrogram,
    samples: Samples,
}

impl Timeline {
    pub fn shown_s(&self) -> Range<f64> {
        self.shown_s.clone()
    }

    pub fn show(&mut self, span_s: Range<f64>) {
        self.shown_s = span_s;
    }

    fn span_s(&self) -> f64 {
        self.shown_s.end - self.shown_s.start
    }

    /// Keeps `about_s` where it is on the screen.
    pub fn zoom(&mut self, factor: f64, about_s: f64) {
        let (factor, about_s) =
            (factor.min(self.span_s() / MIN_SPAN_S), about_s.clamp(self.shown_s.start, self.shown_s.end));
        self.shown_s = about_s - (about_s - self.shown_s.start) / factor
            ..about_s + (self.shown_s.end - about_s) / factor;
    }

    fn pan(&mut self, by_s: f64) {
        self.shown_s = self.shown_s.start + by_s..self.shown_s.end + by_s;
    }

    /// Turns the page when the playhead leaves it, but lets the user look elsewhere.
    fn follow(&mut self, studio: &Studio) {
        let line = Some((studio.line().name.clone(), studio.audio().is_some()));
        if self.line != line {
            (self.line, self.shown_s, self.last_loop_s) = (line, 0.0..FIRST_SPAN_S, None);
        }
        let playhead_s = studio.sound.player.position().audible_s;
        let before_s = std::mem::replace(&mut self.playhead_s, playhead_s);
        let is_shown = |seconds| (self.shown_s.start..=self.shown_s.end).contains(&seconds);
        let jumped = (playhead_s - before_s).abs() > 0.25
            || (!studio.sound.player.is_playing() && playhead_s != before_s);
        if !is_shown(playhead_s) && (is_shown(before_s) || jumped) {
            self.pan(playhead_s - 0.05 * self.span_s() - self.shown_s.start);
        }
    }

    fn keep_within(&mut self, whole_s: Range<f64>) {
        let span_s = self.span_s().min(whole_s.end - whole_s.start).max(MIN_SPAN_S);
        let start_s = self.shown_s.start.min(whole_s.end - span_s).max(whole_s.start);
        self.shown_s = start_s..start_s + span_s;
    }
}

/// Takes zooming and panning. Gives the room for lanes, and their axis.
fn frame_ui(ui: &Ui, timeline: &mut Timeline, whole_s: Range<f64>) -> (Rect, Axis) {
    let whole = ui.max_rect();
    let body = Rect::from_min_max(
        whole.min + vec2(GUTTER_WIDTH, 3.0),
        whole.max - vec2(8.0, SCROLLBAR_HEIGHT + 2.0),
    );
    navigate(ui, body, timeline);
    scrollbar_ui(
        ui,
        Rect::from_x_y_ranges(body.x_range(), body.bottom()..=whole.bottom()),
        timeline,
        whole_s.clone(),
    );
    timeline.keep_within(whole_s);
    (body, Axis::new(timeline.shown_s(), body.x_range()))
}

/// Stacks lanes, and fills all but the first, which is the ruler.
fn lanes<const N: usize>(ui: &Ui, body: Rect, heights: [f32; N]) -> [Rect; N] {
    let mut top = body.top();
    let lanes = heights.map(|height| {
        top += height;
        Rect::from_x_y_ranges(body.x_range(), (top - height).round()..=top.round() - 2.0)
    });
    for &lane in lanes[1..].iter().filter(|lane| lane.is_positive()) {
        ui.painter().rect_filled(lane, 0, theme::colors(ui).well);
    }
    lanes
}

pub(super) fn ui(ui: &mut Ui, studio: &mut Studio, view: &mut View) {
    let (colors, whole) = (theme::colors(ui), ui.max_rect());
    view.timeline.follow(studio);
    let (body, axis) = frame_ui(ui, &mut view.timeline, 0.0..studio.duration_s());

    let line = studio.line();
    let has_poses = matches!(studio.stage.face(), Face::Tiles(_)) || !line.inputs.cues.poses.is_empty();
    let [words_height, poses_height] =
        [!line.track.words.is_empty(), has_poses].map(|shown| if shown { 19.0 } else { 0.0 });
    let (blocks_height, emotions_height) = (32.0, 19.0);
    let flexible =
        (body.height() - RULER_HEIGHT - words_height - blocks_height - emotions_height - poses_height)
            .max(0.0);
    let sound_share = if view.timeline.shows_spectrogram { 0.5 } else { 0.32 };
    let [sound, curves, weights] =
        [sound_share, 0.7 * (1.0 - sound_share), 0.3 * (1.0 - sound_share)].map(|share| share * flexible);
    let [ruler, wave, words, blocks, emotions, poses, curves, weights] = lanes(
        ui,
        body,
        [RULER_HEIGHT, sound, words_height, blocks_height, emotions_height, poses_height, curves, weights],
    );
    for (lane, name) in
        [(wave, "Sound"), (words, "Words"), (blocks, "Visemes"), (emotions, "Emotion"), (poses, "Pose")]
            .into_iter()
            .filter(|(lane, _)| lane.is_positive())
    {
        ui.painter().text(
            pos2(whole.left() + 10.0, lane.center().y),
            Align2::LEFT_CENTER,
            name,
            theme::small_font(),
            colors.weak,
        );
    }

    scrub_ui(ui, body.with_min_y(wave.top()), &axis, studio);
    ruler::ui(ui, ruler, body, &axis, studio);
    editing::ui(ui, words, blocks, &axis, studio, view);
    cues::emotions_ui(ui, emotions, &axis, studio, view);
    if has_poses {
        cues::poses_ui(ui, poses, &axis, studio, view);
    }
    studio.evaluate(studio.now());
    match studio.audio().filter(|_| view.timeline.shows_spectrogram) {
        Some(audio) => view.timeline.spectrogram.paint(ui, wave, &axis, &audio.clip, studio),
        None => waveform::paint(ui, wave, &axis, studio),
    }
    blocks::ui(ui, words, blocks, &axis, studio);
    editing::paint_selection(ui, blocks, body, &axis, studio);
    curves::ui(ui, [curves, weights], whole.left() + 10.0, &axis, studio, view);
    paint_playhead(ui, body, axis.x(studio.sound.player.position().audible_s));
}

fn navigate(ui: &Ui, body: Rect, timeline: &mut Timeline) {
    let Some(pointer) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(body)) else {
        return;
    };
    let (scroll, pinch, dragged) = ui.input(|input| {
        (
            input.smooth_scroll_delta,
            input.zoom_delta(),
            if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 },
        )
    });
    let axis = Axis::new(timeline.shown_s(), body.x_range());
    // A trackpad moves both ways at once; the larger is what is meant.
    let (pan, wheel) = if scroll.x.abs() > scroll.y.abs() { (scroll.x, 0.0) } else { (0.0, scroll.y) };
    let factor = pinch * (wheel / 200.0).exp();
    if factor != 1.0 {
        timeline.zoom(factor.into(), axis.seconds(pointer.x));
    }
    timeline.pan(-f64::from(pan + dragged) * axis.seconds_per_point());
}

fn scrollbar_ui(ui: &Ui, rect: Rect, timeline: &mut Timeline, whole_s: Range<f64>) {
    let whole = Axis::new(whole_s.clone(), rect.x_range());
    let response = ui.interact(rect, ui.scope_id().with("scrollbar"), Sense::DRAG | Sense::CLICK);
    if let Some(pointer) = response.interact_pointer_pos() {
        timeline.pan(whole.seconds(pointer.x) - timeline.shown_s.start - timeline.span_s() / 2.0);
    }
    if timeline.span_s() < whole_s.end - whole_s.start {
        let thumb =
            Rect::from_x_y_ranges(whole.x_range(timeline.shown_s()), rect.y_range()).expand2(vec2(6.0, -3.0));
        ui.painter_at(rect).rect_filled(
            thumb,
            3,
            if response.hovered() { theme::colors(ui).weak } else { theme::colors(ui).hover },
        );
    }
}

/// A click moves the playhead. A drag scrubs, and playback picks up where it ends.
fn scrub_ui(ui: &Ui, lanes: Rect, axis: &Axis, studio: &mut Studio) {
    let response = ui
        .interact(lanes, ui.scope_id().with("scrub"), Sense::DRAG | Sense::CLICK)
        .on_hover_cursor(CursorIcon::Text);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Timeline"));
    let Some(seconds) =
        response.interact_pointer_pos().map(|pointer| axis.seconds(lanes.x_range().clamp(pointer.x)))
    else {
        return;
    };
    let now = studio.now();
    if response.drag_started_by(PointerButton::Primary) {
        ui.data_mut(|data| data.insert_temp(response.id, studio.sound.player.is_playing()));
    }
    if response.dragged_by(PointerButton::Primary) {
        studio.preview.switches.held = None;
        studio.sound.player.scrub(seconds, now);
    } else if response.drag_stopped_by(PointerButton::Primary)
        && ui.data(|data| data.get_temp(response.id)) == Some(true)
    {
        studio.sound.player.play(now);
    } else if response.clicked() {
        studio.go_to(seconds);
    }
}

fn paint_playhead(ui: &Ui, body: Rect, x: f32) {
    let (painter, color) = (ui.painter_at(body.expand2(vec2(5.0, 0.0))), theme::colors(ui).text);

    painter.vline(x, body.y_range(), (1.5, color));
    let head = [(-5.0, 0.0), (5.0, 0.0), (0.0, 7.0)].map(|(dx, dy)| pos2(x + dx, body.top() + dy));
    painter.add(Shape::convex_polygon(head.to_vec(), color, Stroke::NONE));
}
