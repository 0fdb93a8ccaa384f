//! What shows while the microphone is open: its level, what was heard, and recording.

use eframe::egui::{Button, Label, Mesh, Rect, RichText, Sense, Shape, Ui, pos2, vec2};

use super::widgets::{self, DeviceChoice, DeviceMenu};
use super::{Action, View, theme};
use crate::jobs::live::LiveFace;
use crate::studio::{DeviceState, MicrophoneCommand, OpenMicrophone, Recording, Studio};
use crate::track::Viseme;

const QUIETEST_DB: f32 = -60.0;
const CLIPPING_DB: f32 = -0.5;
/// The meter shows the highest peak of this long.
const PEAK_HOLD_S: f32 = 0.15;

/// Says that the microphone is open, in the corner of the face, which shows in every workspace and in full screen.
pub(super) fn sign_ui(ui: &Ui, face: Rect, studio: &Studio) {
    let Some(open) = studio.microphone() else { return };
    let color = theme::colors(ui).error;
    let text =
        ui.painter().layout_no_wrap(state_text(open, studio), theme::small_font(), theme::colors(ui).panel);
    let sign = Rect::from_min_size(face.left_bottom() + vec2(8.0, -26.0), text.size() + vec2(12.0, 6.0));
    ui.painter().rect_filled(sign, 4, color);
    ui.painter().galley(sign.min + vec2(6.0, 3.0), text, color);
}

fn state_text(open: &OpenMicrophone, studio: &Studio) -> String {
    match open.recording {
        Recording::Since(start) => {
            format!("Recording {}", widgets::clock_text(studio.now().duration_since(start).as_secs_f64(), 0))
        }
        Recording::Off | Recording::Wanted => "Microphone open".into(),
    }
}

/// It takes the timeline's place.
pub(super) fn panel_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let Some((open, face)) = studio.microphone().zip(studio.preview().live()) else { return };
    ui.horizontal(|ui| {
        let microphone_id = &studio.settings().microphone_id;
        let width_pt = (0.3 * ui.available_width()).min(260.0);
        let menu = DeviceMenu { name: "Microphone to use", devices: &open.devices, width_pt };
        match menu.ui(ui, microphone_id) {
            Some(DeviceChoice::Opened) => studio.send(MicrophoneCommand::ListDevices),
            Some(DeviceChoice::Chosen(id)) => studio.send(MicrophoneCommand::ChooseDevice(id)),
            None => {}
        }
        let record = Button::new(if studio.is_recording() { "Stop recording" } else { "Start recording" });
        Action::Record.button_ui(ui, record, studio, view);
        if !studio.is_recording() {
            Action::Microphone.button_ui(ui, Button::new("Close the microphone"), studio, view);
        }
        let state = RichText::new(state_text(open, studio)).color(theme::colors(ui).error);
        ui.add(Label::new(state).truncate());
    });
    ui.horizontal(|ui| match &open.device {
        DeviceState::Connected(_) => levels_ui(ui, face, studio),
        DeviceState::Lost(reason) => {
            widgets::warning(ui, format!("Nothing is heard: {reason}. Mouthpiece keeps trying."))
        }
        DeviceState::Unused | DeviceState::Connecting => widgets::hint(ui, "Waiting for the microphone…"),
    });
    trail_ui(ui, face, studio);
}

fn level_db(peak: f32) -> f32 {
    (20.0 * peak.log10()).clamp(QUIETEST_DB, 0.0)
}

fn levels_ui(ui: &mut Ui, face: &LiveFace, studio: &Studio) {
    let colors = theme::colors(ui);
    let held = face.recent().iter().rev();
    let held =
        held.take_while(|moment| studio.now().duration_since(moment.spoken_at).as_secs_f32() < PEAK_HOLD_S);
    let level_db = level_db(held.fold(0.0, |peak, moment| moment.peak.max(peak)));
    let (meter, response) = ui.allocate_exact_size(vec2(260.0, 12.0), Sense::hover());
    let color = if level_db > CLIPPING_DB { colors.error } else { colors.good };
    widgets::meter(ui, meter, 1.0 - level_db / QUIETEST_DB, color);
    response.on_hover_text("The loudest sample just now. Red is too loud, and distorts.");
    ui.monospace(format!("{level_db:3.0} dB"));
    if let Some(delay_ms) = face.delay_ms() {
        ui.monospace(format!("  sound to face {delay_ms:.0} ms"))
            .on_hover_text("Measured from the device's timestamps. The screen adds its own delay.");
    }
}

/// The last seconds of level, in the colours of the visemes that were heard.
fn trail_ui(ui: &mut Ui, face: &LiveFace, studio: &Studio) {
    let colors = theme::colors(ui);
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 4, colors.well);
    let mut bars = Mesh::default();
    let mut left = None;
    for moment in face.recent() {
        let age_s = studio.now().duration_since(moment.spoken_at).as_secs_f32();
        let right = rect.right() - rect.width() * age_s / LiveFace::RECENT_S;
        let reach = 0.5 + 0.48 * rect.height() * (1.0 - level_db(moment.peak) / QUIETEST_DB).powi(2);
        let color = if moment.viseme == Viseme::Sil { colors.hover } else { colors.viseme(moment.viseme) };
        let left = left.replace(right).unwrap_or(right);
        let middle = rect.center().y;
        bars.add_colored_rect(
            Rect::from_min_max(pos2(left, middle - reach), pos2(right, middle + reach)),
            color,
        );
    }
    painter.add(Shape::mesh(bars));
    response.on_hover_text(format!("Recordings are kept in {}", studio.recordings_folder().display()));
}
