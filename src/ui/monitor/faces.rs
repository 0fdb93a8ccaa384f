//! The game's face beside the one that we expect or, with no feed, how to connect.

use eframe::egui::{Align2, Button, FontId, Rect, RichText, Shape, Ui, UiBuilder, vec2};

use crate::face::builtin::{self, Framing};
use crate::studio::{MonitorCommand, Studio};
use crate::ui::character::{CharacterView, model_view};
use crate::ui::{theme, widgets};

pub(in crate::ui) fn ui(ui: &mut Ui, studio: &Studio, character: &mut CharacterView) {
    let backdrop = ui.max_rect();
    let colors = theme::colors(ui);
    ui.painter().add(Shape::mesh(widgets::vertical_gradient(backdrop, colors.backdrop)));
    let Some(agent) = &studio.monitoring().snapshot.agent else {
        let room = Rect::from_center_size(
            backdrop.center(),
            vec2(420.0, 270.0).min(backdrop.size() - vec2(24.0, 24.0)),
        );
        return how_to_connect_ui(&mut ui.new_child(UiBuilder::new().max_rect(room)), studio);
    };
    let is_treated = !studio.monitoring().remedies().is_empty();
    let expected = *agent.evaluator.frame().arkit();
    let faces = match agent.moment.applied {
        Some(applied) => vec![
            (
                if is_treated { "Applied, with the fix simulated" } else { "Applied by the game" }.to_owned(),
                applied.values(),
            ),
            (format!("Expected under {} (simulated)", studio.monitoring().preset_name()), expected),
        ],
        None => vec![("Simulated: the game sends no weights".into(), expected)],
    };
    let width = backdrop.width() / faces.len() as f32;
    for (index, (caption, weights)) in faces.iter().enumerate() {
        let rect = Rect::from_min_size(
            backdrop.min + vec2(width * index as f32, 0.0),
            vec2(width, backdrop.height()),
        );
        let painter = ui.painter_at(rect);
        let below_caption = rect.with_min_y(rect.top() + 32.0).shrink2(vec2(6.0, 0.0));
        // A game sends only ARKit's weights, so a face that is compared with those shows no more.
        let is_compared = faces.len() > 1;
        let pose =
            if is_compared { studio.rig_pose_for(weights) } else { studio.rig_pose_of(&agent.evaluator) };
        if pose.and_then(|pose| model_view::ui(ui, below_caption, index, pose, studio, character)).is_none() {
            painter.add(Shape::mesh(builtin::mesh(
                weights,
                below_caption,
                Framing::Portrait,
                ui.pixels_per_point(),
            )));
        }
        painter.text(
            rect.center_top() + vec2(0.0, 11.0),
            Align2::CENTER_TOP,
            caption,
            FontId::proportional(13.0),
            colors.weak,
        );
    }
}

fn how_to_connect_ui(ui: &mut Ui, studio: &Studio) {
    let listening_on = studio.monitoring().listening_on();
    widgets::card(ui).inner_margin(16).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        ui.heading(listening_on.map_or("Watch a running game".into(), |address| format!("Waiting for a game on {address}")));
        ui.label("With Mouthpiece's Godot, web, Unity or C package, turn on its monitor. Otherwise:");
        ui.label("1.  Add integrations/monitor/MouthpieceFeed.cs to your Unity or Godot project.");
        ui.label("2.  Call it when a turn starts, when visemes arrive, and on each frame:");
        let calls = "feed.BeginTurn(sampleRate);\nfeed.Visemes(offsets, names, weights);\nfeed.Position(samplesPlayed);\nfeed.EndTurn();";
        ui.label(RichText::new(calls).monospace().color(theme::colors(ui).accent));
        ui.label(if listening_on.is_some() { "3.  Run the game." } else { "3.  Press Listen, and run the game." });
        if widgets::button(ui, Button::new("Try it with the demo game"), "A simulated game whose faults you can switch on", None) {
            studio.send(MonitorCommand::StartDemo);
        }
    });
}
