//! The controls that slip and trim a layer's take of curves.

use eframe::egui::{Button, Ui};

use crate::engine::preset::Scale;
use crate::engine::{Layer, Placement};
use crate::studio::{EditorCommand, LONGEST_FADE_S, Studio};
use crate::ui::widgets::{self, NumberRow, time_ui};

pub(super) fn ui(ui: &mut Ui, layer: Layer, studio: &Studio) {
    let Some(take) = studio.take_on(layer) else { return };
    let used_s = take.used_s();
    let mut placement = take.placement;
    if let Some(slip_s) =
        time_ui(ui, "Slip", "When the take starts in the audio. Positive is later.", placement.slip_s)
    {
        placement.slip_s = slip_s;
    }
    if let Some(from_s) = time_ui(ui, "Use from", "In the take's own time", used_s.start) {
        placement.from_s = from_s;
    }
    if let Some(to_s) = time_ui(ui, "Use until", "In the take's own time", used_s.end) {
        placement.to_s = Some(to_s);
    }
    NumberRow {
        label: "Trim fade",
        help: "How long a trimmed end takes to fade",
        scale: &Scale { unit: "s", usual: 0.0..=2.0, allowed: 0.0..=LONGEST_FADE_S },
        reset_to: Placement::default().fade_s,
    }
    .ui(ui, &mut placement.fade_s);
    let why_disabled = placement.is_default().then_some("It is neither slipped nor trimmed");
    if widgets::button(
        ui,
        Button::new("Use the whole take"),
        "Take back the slip and the trims",
        why_disabled,
    ) {
        placement = Placement::default();
    }
    if placement != take.placement {
        studio.send(EditorCommand::PlaceTake(layer, placement));
    }
}
