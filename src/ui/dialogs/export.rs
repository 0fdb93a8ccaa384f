//! Choosing what to export.

use eframe::egui::Ui;

use crate::engine::preset::Scale;
use crate::formats::{EXPORTERS, Exporter};
use crate::studio::Studio;
use crate::ui::View;
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, NumberRow};

pub(in crate::ui) struct Choice {
    exporter: &'static Exporter,
    fps: f64,
}

impl Default for Choice {
    fn default() -> Self {
        Self { exporter: &EXPORTERS[0], fps: 60.0 }
    }
}

pub(super) fn ui(ui: &mut Ui, choice: &mut Choice, studio: &mut Studio, view: &mut View) {
    ui.set_width(400.0);
    ui.heading(format!("Export {}", studio.line().name));
    for exporter in EXPORTERS {
        let help = format!("On the command line: --format {}", exporter.name);
        if ui.radio(exporter.name == choice.exporter.name, exporter.title).on_hover_text(help).clicked() {
            choice.exporter = exporter;
        }
    }
    let scale = Scale { unit: "fps", usual: 8.0..=120.0, allowed: 1.0..=1000.0 };
    // Tiles keep the rate that the preview shows them at.
    let has_own_rate = choice.exporter.name != "tiles";
    if has_own_rate {
        NumberRow {
            label: "Frame rate",
            help: "For formats that count in frames",
            scale: &scale,
            reset_to: 60.0,
        }
        .ui(ui, &mut choice.fps);
    }
    widgets::hint(
        ui,
        "Curves are baked with this preset and these layers. Solo, mute and the clock never reach an export.",
    );
    if super::confirm_or_cancel_ui(ui, "Export…", None) {
        view.picker.browse(Purpose::Export(choice.exporter, has_own_rate.then_some(choice.fps)), studio);
        ui.close();
    }
}
