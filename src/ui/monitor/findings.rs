//! What is wrong with the chosen agent, and the setting that would mend it.

use eframe::egui::{Button, RichText, Ui};

use crate::link::diagnosis::Finding;
use crate::link::monitor::Standing;
use crate::studio::{MonitorCommand, Studio};
use crate::ui::{theme, widgets};

pub(super) fn ui(ui: &mut Ui, studio: &Studio) {
    remedies_ui(ui, studio);
    let Some(agent) = &studio.monitoring().snapshot.agent else {
        return widgets::hint(ui, "There is no feed yet.");
    };

    let colors = theme::colors(ui);
    let color = match agent.standing {
        Standing::TooEarly => Some(colors.weak),
        Standing::Unchecked => Some(colors.warning),
        Standing::Healthy { .. } => Some(colors.good),
        Standing::Faulty => None,
    };
    if let Some(color) = color {
        ui.label(RichText::new(agent.standing.to_string()).color(color))
            .on_hover_text("This is about all of the feed or the capture, wherever the playhead is");
    }
    for finding in &agent.findings {
        ui.push_id(finding.kind.title(), |ui| {
            widgets::card(ui).show(ui, |ui| finding_ui(ui, finding, studio))
        });
    }
    for &note in &agent.notes {
        widgets::hint(ui, note);
    }
}

fn remedies_ui(ui: &mut Ui, studio: &Studio) {
    let remedies: Vec<_> =
        studio.monitoring().remedies().iter().map(|(_, remedy)| remedy.to_string()).collect();
    if !remedies.is_empty() {
        widgets::warning(
            ui,
            format!("Simulated with: {}. The game itself is unchanged.", remedies.join(", ")),
        );
        if widgets::text_button(ui, "Replay as recorded", "Take the suggested settings off again") {
            studio.send(MonitorCommand::ReplayAsRecorded);
        }
    }
}

fn finding_ui(ui: &mut Ui, finding: &Finding, studio: &Studio) {
    ui.set_width(ui.available_width());
    ui.label(RichText::new(finding.kind.title()).color(theme::colors(ui).warning));
    ui.label(&finding.message);
    ui.label(&finding.fix);
    widgets::hint(ui, finding.basis);
    ui.horizontal_wrapped(|ui| {
        if widgets::text_button(
            ui,
            "Show the moment",
            "Freeze at the time that it happened, or was first seen",
        ) {
            studio.send(MonitorCommand::FreezeAt(finding.time_s));
        }
        let label =
            finding.remedy.map_or("Replay with a fix".into(), |remedy| format!("Replay with {remedy}"));
        let why_disabled =
            finding.remedy.is_none().then_some("No setting mends this; it needs a change in the game");
        if widgets::button(
            ui,
            Button::new(label),
            "Run the same packets again, as if the game had this setting",
            why_disabled,
        ) && let Some(remedy) = finding.remedy
        {
            studio.send(MonitorCommand::TryRemedy(finding.agent.as_str().into(), remedy));
        }
    });
}
