//! The timeline: lanes that share one time axis, with the playhead over them.

mod acting;
mod axis;
mod blend;
mod block_editing;
mod blocks;
mod channel_menu;
mod curves;
mod emotions;
mod exposure;
mod feed;
mod keys;
mod lanes;
mod navigation;
mod pointer;
mod poses;
mod region_weights;
mod ruler;
mod spans;
mod spectrogram;
mod takes;
mod text;
mod waveform;

use eframe::egui::{Rect, Shape, Stroke, Ui, UiBuilder, pos2, vec2};

use super::{View, theme};
use crate::channel::Channel;
use crate::project::LineId;
use crate::studio::{KeyCommand, Studio, TimeWindow};
use axis::Axis;
use lanes::{Lane, Plan};

pub(super) use exposure::take_keys as take_drawing_keys;
pub(super) use feed::ui as feed_ui;

const GUTTER_WIDTH: f32 = 104.0;
const RULER_HEIGHT: f32 = 20.0;
/// A drag that starts this near an edge moves that edge.
const GRAB_DISTANCE: f32 = 6.0;

/// A longer line opens zoomed in, where its shapes can be read.
const FIRST_SPAN_S: f64 = 12.0;

#[derive(Default)]
pub(super) struct Timeline {
    /// What the view was last fitted to; a change means another line.
    line: Option<(LineId, bool, bool)>,
    playhead_s: f64,
    /// The channel that was last picked to be explained.
    explained: Option<Channel>,
    /// How far the lanes are scrolled up, when they do not all fit.
    scroll: f32,
    waveform: waveform::Waveform,
    strips: blend::Strips,
    spectrogram: spectrogram::Spectrogram,
    sheet: exposure::Sheet,
}

impl Timeline {
    /// Turns the page when the playhead leaves it, but lets the user look elsewhere.
    fn follow(&mut self, studio: &Studio, window: &mut TimeWindow) {
        let is_a_sheet = studio.shown_face().exposure().is_some();
        let line = Some((studio.line().id.clone(), studio.audio().is_some(), is_a_sheet));
        if self.line != line {
            self.line = line;
            *window = TimeWindow(0.0..if is_a_sheet { exposure::FIRST_SPAN_S } else { FIRST_SPAN_S });
        }
        let playhead_s = studio.playhead_s();
        let before_s = std::mem::replace(&mut self.playhead_s, playhead_s);
        let is_shown = |seconds| (window.0.start..=window.0.end).contains(&seconds);
        let jumped = (playhead_s - before_s).abs() > 0.25 || (!studio.is_playing() && playhead_s != before_s);
        if !is_shown(playhead_s) && (is_shown(before_s) || jumped) {
            window.put(playhead_s, 0.05);
        }
    }

    /// The curve editor goes to a channel when it is picked elsewhere.
    fn follow_channel(&mut self, studio: &Studio, explained: &Option<Channel>) {
        if self.explained != *explained {
            self.explained = explained.clone();
            if let Some(channel) = explained {
                studio.send(KeyCommand::ShowChannel(channel.clone()));
            }
        }
    }
}

/// The ruler, and the room below it.
fn split_off_ruler(body: Rect) -> (Rect, Rect) {
    let (ruler, room) = body.split_top_bottom_at_y((body.top() + RULER_HEIGHT).round());
    (ruler.with_max_y(ruler.bottom() - 2.0), room)
}

/// Where the names of a lane's rows go.
fn gutter_of(lane: Rect) -> Rect {
    Rect::from_x_y_ranges(lane.left() - GUTTER_WIDTH + 10.0..=lane.left() - 4.0, lane.y_range())
}

/// It fills the room that it is given.
pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View, timeline: &mut Timeline) {
    let whole = ui.max_rect();
    timeline.follow(studio, &mut view.timeline);
    timeline.follow_channel(studio, &view.channel);
    let (body, axis) = navigation::frame_ui(ui, &mut view.timeline, 0.0..studio.duration_s());
    let body = timeline.sheet.tools_ui(ui, body, studio);
    let (ruler, room) = split_off_ruler(body);
    let plan = Plan::new(studio, view, room.height());
    lanes::scroll_ui(ui, whole, room, plan.height(), &mut timeline.scroll);

    let mut lanes_ui = ui.new_child(UiBuilder::new().id_salt("lanes").max_rect(whole));
    lanes_ui.shrink_clip_rect(Rect::from_x_y_ranges(whole.x_range(), room.y_range()));
    let lanes = plan.place(&lanes_ui, room.translate(vec2(0.0, -timeline.scroll)));
    navigation::scrub_ui(ui, room, &axis, studio);
    ruler::ui(ui, ruler, body, &axis, studio);
    for &(lane, rect) in &lanes {
        let ui = &mut lanes_ui;
        match lane {
            Lane::Sound => match studio.audio() {
                Some(audio) if view.shows_spectrogram => {
                    timeline.spectrogram.paint(ui, rect, &axis, &audio.clip, studio)
                }
                _ => timeline.waveform.paint(ui, rect, &axis, studio),
            },
            // They are drawn and edited with their blocks.
            Lane::Words => {}
            Lane::Visemes => {
                let words = lanes.iter().find(|(lane, _)| *lane == Lane::Words).map(|&(_, rect)| rect);
                block_editing::ui(ui, words, rect, &axis, studio, view);
                blocks::ui(ui, words, rect, &axis, studio);
                block_editing::paint_selection(ui, rect, body, &axis, studio);
            }
            Lane::Drawings => timeline.sheet.drawings_ui(ui, rect, &axis, studio),
            Lane::Blend => blend::ui(ui, rect, &axis, studio, &mut timeline.strips),
            Lane::Emotion => emotions::ui(ui, rect, &axis, studio, view),
            Lane::Take(layer) => takes::ui(ui, rect, layer, &axis, studio),
            Lane::Poses => poses::ui(ui, rect, &axis, studio),
            Lane::Acting(kind) => acting::ui(ui, rect, kind, &axis, studio, view),
            Lane::Curves => curves::ui(ui, rect, &axis, studio, view),
            Lane::Weights => region_weights::paint(ui, rect, &axis, studio, view.region),
        }
    }
    paint_playhead(ui, body, axis.x(studio.playhead_s()));
}

fn paint_playhead(ui: &Ui, body: Rect, x: f32) {
    let painter = ui.painter_at(body.expand2(vec2(5.0, 0.0)));
    let color = theme::colors(ui).text;

    painter.vline(x, body.y_range(), (1.5, color));
    let head = [(-5.0, 0.0), (5.0, 0.0), (0.0, 7.0)].map(|(dx, dy)| pos2(x + dx, body.top() + dy));
    painter.add(Shape::convex_polygon(head.to_vec(), color, Stroke::NONE));
}
