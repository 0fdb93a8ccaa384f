//! The timeline of a game's feed, in the game's time.

use eframe::egui::{Align2, Mesh, Rect, Shape, Ui, pos2};

use super::{Axis, curves, ruler};
use crate::channel::{Arkit, Channel};
use crate::link::monitor::Moment;
use crate::studio::{AgentView, MonitorCommand, Studio};
use crate::track::Viseme;
use crate::ui::{View, theme};

pub(in crate::ui) fn ui(ui: &mut Ui, studio: &Studio, view: &View) {
    let colors = theme::colors(ui);
    let whole = ui.max_rect();
    let Some(agent) = &studio.monitoring().snapshot.agent else {
        return super::text::paint_note(ui, whole, "The game's visemes and weights will run along here");
    };
    let mut window = studio.monitoring().window.clone();
    let (body, axis) = super::navigation::frame_ui(ui, &mut window, agent.reachable_s());
    if window != studio.monitoring().window {
        studio.send(MonitorCommand::ShowSpan(window));
    }
    let (scale, mut room) = super::split_off_ruler(body);
    let heights = [24.0, 26.0, room.height() - 50.0];
    let [batches, visemes, weights] = heights.map(|height| super::lanes::take(ui, &mut room, height));
    let channel = if let Some(Channel::Arkit(chosen)) = view.channel { chosen } else { Arkit::JawOpen };
    for (y, name, color) in [
        (batches.center().y, "Batches", colors.weak),
        (visemes.center().y, "Visemes", colors.weak),
        (weights.top() + 10.0, channel.name(), colors.weak),
        (weights.top() + 26.0, if agent.moment.applied.is_some() { "applied" } else { "" }, colors.text),
        (weights.top() + 42.0, "expected", colors.accent),
    ] {
        ui.painter().text(
            pos2(whole.left() + 10.0, y),
            Align2::LEFT_CENTER,
            name,
            theme::small_font(),
            color,
        );
    }
    let in_game_time =
        Axis::new(axis.shown_s.start + agent.epoch_s..axis.shown_s.end + agent.epoch_s, body.x_range());
    ruler::paint_scale(ui, scale, body, &in_game_time);
    paint_batches(ui, batches, &axis, agent);
    paint_visemes(ui, visemes, &axis, agent);
    paint_weights(ui, weights, &axis, agent, channel);
    super::paint_playhead(ui, body, axis.x(agent.moment.time_s));

    let response = super::pointer::lane_response(ui, body, "Feed timeline");
    if let Some(pointer) = response.interact_pointer_pos()
        && !ui.input(|input| input.pointer.middle_down())
    {
        studio.send(MonitorCommand::FreezeAt(axis.seconds(body.x_range().clamp(pointer.x))));
    }
}

fn paint_batches(ui: &Ui, lane: Rect, axis: &Axis, agent: &AgentView) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(lane);
    let mut free_from = f32::MIN;
    for &(time_s, ahead_ms) in &agent.batches {
        let (text, color) = match ahead_ms {
            None => ("before playback".into(), colors.weak),
            Some(ms) if ms >= 0.0 => (format!("{ms:.0} ms ahead"), colors.good),
            Some(ms) => (format!("{:.0} ms late", -ms), colors.error),
        };
        let x = axis.x(time_s);
        // Under another batch's text there is room only for a tick.
        let top = if x > free_from { lane.top() } else { lane.bottom() - 4.0 };
        painter.vline(x, top..=lane.bottom(), (2.0, color));
        if x > free_from {
            free_from = painter
                .text(pos2(x + 5.0, lane.center().y), Align2::LEFT_CENTER, text, theme::small_font(), color)
                .right();
        }
    }
}

/// What was shown, and after the newest moment, dimmer, what has arrived and is still to come.
fn paint_visemes(ui: &Ui, lane: Rect, axis: &Axis, agent: &AgentView) {
    let colors = theme::colors(ui);
    let runs = agent.moments.chunk_by(|a, b| a.viseme == b.viseme).map(|run| (run[0].time_s, run[0].viseme));
    let shown: Vec<_> = runs.chain(agent.moments.last().map(|last| (last.time_s, Viseme::Sil))).collect();
    let now_s = agent.moment.time_s;
    let lead_s = agent.moment.position_s + agent.evaluator.look_ahead_ms() / 1000.0;
    let coming = agent
        .track
        .events()
        .iter()
        .map(|event| ((now_s + agent.track.seconds(event.sample) - lead_s).max(now_s), event.viseme));
    let coming: Vec<_> = if now_s >= agent.span_s.end { coming.collect() } else { Vec::new() };

    let mut mesh = Mesh::default();
    let mut labels = Vec::new();
    for (blocks, opacity) in [(shown, 1.0), (coming, 0.45)] {
        for &[(start_s, viseme), (end_s, _)] in
            blocks.array_windows().filter(|[(_, viseme), _]| *viseme != Viseme::Sil)
        {
            let rect = Rect::from_x_y_ranges(axis.x_range(start_s..end_s), lane.y_range());
            mesh.add_colored_rect(rect, colors.viseme(viseme).gamma_multiply(opacity));
            labels.extend((rect.width() > 16.0).then_some((rect.center(), viseme)));
        }
    }
    ui.painter().add(Shape::mesh(mesh));
    for (centre, viseme) in labels {
        ui.painter().text(
            centre,
            Align2::CENTER_CENTER,
            viseme,
            theme::small_font(),
            colors.on_viseme(viseme),
        );
    }
}

fn paint_weights(ui: &Ui, lane: Rect, axis: &Axis, agent: &AgentView, channel: Arkit) {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(lane);
    let applied = |moment: &Moment| moment.applied.map(|face| face.value(channel));
    let expected = |moment: &Moment| Some(moment.expected.value(channel));
    let highest = agent
        .moments
        .iter()
        .flat_map(|moment| [applied(moment), expected(moment)])
        .flatten()
        .fold(0.0, f32::max);
    let top = ((highest * 2.0).ceil() / 2.0).max(0.5);
    let points = |value: &dyn Fn(&Moment) -> Option<f32>, top: f32| -> Vec<_> {
        let point = |moment: &Moment| {
            Some(pos2(
                axis.x(moment.time_s),
                lane.bottom() - 2.0 - value(moment)? / top * (lane.height() - 4.0),
            ))
        };
        agent.moments.iter().filter_map(point).collect()
    };
    painter.add(curves::area_under(
        &points(&|moment| Some(moment.speech_factor), 1.0),
        lane,
        colors.weak.gamma_multiply(0.07),
    ));
    painter.add(curves::area_under(&points(&expected, top), lane, colors.accent.gamma_multiply(0.45)));
    painter.add(Shape::line(points(&applied, top), (1.3, colors.text)));
    let scale = painter.text(
        lane.shrink(3.0).left_top(),
        Align2::LEFT_TOP,
        format!("{top:.1}"),
        theme::small_font(),
        colors.weak,
    );
    for (row, finding) in
        agent.findings.iter().filter(|finding| axis.shown_s.contains(&finding.time_s)).enumerate()
    {
        let x = axis.x(finding.time_s);
        painter.vline(x, lane.y_range(), (1.5, colors.warning));
        painter.text(
            pos2(x.max(scale.right()) + 5.0, lane.top() + 2.0 + 14.0 * row as f32),
            Align2::LEFT_TOP,
            finding.kind.title(),
            theme::small_font(),
            colors.warning,
        );
    }
}
