//! The Monitor workspace: the usual panels, showing a game's feed instead of the line.

mod faces;
mod findings;
mod inspector;

use eframe::egui::{Label, RichText, Ui};

pub(super) use faces::ui as stage_ui;
pub(super) use inspector::ui as inspector_ui;

use super::{drift_plot, theme, widgets};
use crate::studio::Studio;

pub(super) fn clock_ui(ui: &mut Ui, studio: &Studio) {
    ui.label(widgets::title(ui, "Position against game time")).on_hover_text(
        "How far the reported position has gained on the game's own time in this turn. Its zero is \
         an estimate: the feed cannot tell when sound leaves the speaker.",
    );
    let agent = studio.monitoring().snapshot.agent.as_ref();
    let (samples, now_s) = agent.map_or((&[][..], 0.0), |agent| (&agent.clock, agent.moment.time_s));
    drift_plot::plot_ui(ui, samples, now_s, "Nothing is playing");
}

/// What became of the packets, for the status bar.
pub(super) fn status_ui(ui: &mut Ui, studio: &Studio) {
    let counters = &studio.monitoring().snapshot.counters;
    ui.label(RichText::new(format!("{} packets", counters.packets)).monospace().size(11.0).weak());
    let troubles =
        counters.troubles().into_iter().chain(counters.last_problem.clone()).collect::<Vec<_>>().join(" · ");
    ui.add(
        Label::new(RichText::new(troubles).monospace().size(11.0).color(theme::colors(ui).warning))
            .truncate(),
    )
    .on_hover_text("Trouble on the way here is counted, and is never taken for a sync fault");
}
