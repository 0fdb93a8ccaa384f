//! The game's face beside the one that we expect or, with no feed, how to connect.

use eframe::egui::{Align2, FontId, Rect, RichText, ScrollArea, Shape, Ui, UiBuilder, vec2};

use crate::face::builtin::{self, Framing};
use crate::studio::{MonitorCommand, Studio};
use crate::ui::character::{CharacterView, model_view};
use crate::ui::{theme, widgets};

const SENDER_CALLS: &str = "\
feed.BeginTurn(sampleRate);
feed.Visemes(offsets, names, weights);
feed.Position(samplesPlayed);
feed.EndTurn();";

pub(in crate::ui) fn ui(ui: &mut Ui, studio: &Studio, character: &mut CharacterView) {
    let backdrop = ui.max_rect();
    let colors = theme::colors(ui);
    ui.painter().add(Shape::mesh(widgets::vertical_gradient(backdrop, colors.backdrop)));
    let Some(agent) = &studio.monitoring().snapshot.agent else {
        let size = vec2(420.0, 290.0).min(backdrop.size() - vec2(24.0, 24.0));
        let room = UiBuilder::new().max_rect(Rect::from_center_size(backdrop.center(), size));
        ScrollArea::vertical().show(&mut ui.new_child(room), |ui| how_to_connect_ui(ui, studio));
        return;
    };
    let is_treated = !studio.monitoring().remedies().is_empty();
    let expected = *agent.evaluator.frame().arkit();
    let faces = match agent.moment.applied {
        Some(applied) => vec![
            (
                if is_treated { "Applied, with the fix simulated" } else { "Applied by the game" }.to_owned(),
                applied.values(),
            ),
            (format!("Expected under {} (simulated)", agent.preset_name), expected),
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
        ui.heading(match listening_on {
            Some(address) => format!("Waiting for a game on {address}"),
            None => "Watch a running game".into(),
        });
        ui.label("With Mouthpiece's Godot, web, Unity or C package, turn on its monitor. Otherwise:");
        ui.label("1.  Add integrations/monitor/MouthpieceFeed.cs to your Unity or Godot project.");
        ui.label("2.  Call it when a turn starts, when visemes arrive, and on each frame:");
        ui.label(RichText::new(SENDER_CALLS).monospace().color(theme::colors(ui).accent));
        let last_step =
            if listening_on.is_some() { "Run the game." } else { "Press Listen, and run the game." };
        ui.label(format!("3.  {last_step}"));
        let help = "A simulated game whose faults you can switch on";
        if widgets::text_button(ui, "Try it with the demo game", help) {
            studio.send(MonitorCommand::StartDemo);
        }
    });
}
