//! The capture beside the fitted preset, and what the fit found.

use eframe::egui::{self, Align2, Button, Color32, FontId, Grid, Key, Rect, RichText};
use eframe::egui::{ScrollArea, Sense, Shape, Slider, Ui, vec2};

use super::curves;
use crate::channel::Arkit;
use crate::face::builtin::{self, Framing};
use crate::face::model::Camera;
use crate::jobs::fit::{FEWEST_EXAMPLES, offset_text};
use crate::jobs::line::file_name;
use crate::studio::{FitCommand, Review, ReviewCommand, Studio};
use crate::ui::character::CharacterView;
use crate::ui::character::model_view::{self, Shot};
use crate::ui::theme;
use crate::ui::widgets::{self, Dropdown, Icon, icon_button};

const FACE_WIDTH: f32 = 290.0;
const FACTS_WIDTH: f32 = 330.0;
/// The height of all but the faces.
const OTHER_HEIGHT: f32 = 370.0;

pub(super) fn ui(
    ui: &mut Ui,
    review: &Review,
    is_close_up: &mut bool,
    studio: &Studio,
    character: &mut CharacterView,
) {
    let send = |command| studio.send(FitCommand::Review(command));
    let face_height = (ui.ctx().content_rect().height() - OTHER_HEIGHT).clamp(140.0, 320.0);
    ui.set_width(2.0 * FACE_WIDTH + FACTS_WIDTH + 24.0);
    ui.heading("The capture and the fitted preset");
    ui.horizontal_top(|ui| {
        let [captured, fitted] = curves::colors(ui);
        let faces = [
            ("Capture", captured, review.captured_face.as_ref()),
            ("Fitted", fitted, Some(review.fitted_face())),
        ];
        for (side, (name, color, weights)) in faces.into_iter().enumerate() {
            let rect = backdrop_ui(ui, name, color, face_height);
            face_ui(ui, rect, side, weights, *is_close_up, studio, character);
        }
        ui.add_space(6.0);
        ui.vertical(|ui| {
            let scroll = ScrollArea::vertical().max_height(face_height).min_scrolled_height(face_height);
            scroll.show(ui, |ui| facts_ui(ui, review));
        });
    });
    ui.horizontal(|ui| {
        playback_ui(ui, review, &send);
        choices_ui(ui, review, &send);
        ui.checkbox(is_close_up, "Close-up").on_hover_text("Show only the mouths");
    });
    if let Some(seconds) = curves::ui(ui, review) {
        send(ReviewCommand::Seek(seconds));
    }
    widgets::buttons_ui(ui, |ui| {
        let help = "Give the character this preset. Undo takes it back";
        if widgets::button(ui, widgets::primary(ui, "Apply"), help, None) {
            studio.send(FitCommand::Apply);
            ui.close();
        }
        widgets::cancel_ui(ui);
        if widgets::button(ui, Button::new("Back"), "Drop this result, and choose other files", None) {
            studio.send(FitCommand::Discard);
        }
    });
}

/// Gives the room below the name.
fn backdrop_ui(ui: &mut Ui, name: &str, color: Color32, height: f32) -> Rect {
    let (rect, response) = ui.allocate_exact_size(vec2(FACE_WIDTH, height), Sense::hover());
    widgets::name_for_readers(&response, || format!("{name} face"));
    let painter = ui.painter_at(rect);
    painter.add(Shape::mesh(widgets::vertical_gradient(rect, theme::colors(ui).backdrop)));
    painter.text(rect.left_top() + vec2(8.0, 5.0), Align2::LEFT_TOP, name, FontId::proportional(13.0), color);
    rect.with_min_y(rect.top() + 26.0)
}

/// The character's own head if it has one, and otherwise the built-in face.
fn face_ui(
    ui: &Ui,
    rect: Rect,
    side: usize,
    weights: Option<&[f32; Arkit::COUNT]>,
    is_close_up: bool,
    studio: &Studio,
    character: &mut CharacterView,
) {
    let painter = ui.painter_at(rect);
    let Some(weights) = weights else {
        let font = FontId::proportional(13.0);
        painter.text(rect.center(), Align2::CENTER_CENTER, "Not captured here", font, theme::colors(ui).weak);
        return;
    };
    let camera = if is_close_up { Camera::on_mouth() } else { Camera::default() };
    let shot = studio.rig_pose_for(weights).map(|pose| Shot { camera, pose });
    if shot.and_then(|shot| model_view::in_dialog_ui(ui, rect, side, shot, studio, character)).is_none() {
        let framing = if is_close_up { Framing::Mouth } else { Framing::Portrait };
        painter.add(Shape::mesh(builtin::mesh(weights, rect, framing, ui.pixels_per_point())));
    }
}

fn playback_ui(ui: &mut Ui, review: &Review, send: &impl Fn(ReviewCommand)) {
    let (icon, name) =
        if review.is_playing { (Icon::Pause, "Pause the take") } else { (Icon::Play, "Play the take") };
    // A control that has the keyboard takes Space for itself.
    let is_free = ui.memory(|memory| memory.focused().is_none());
    let is_pressed = is_free && ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Space));
    if icon_button(ui, icon, name, false).on_hover_text(format!("{name} (Space)")).clicked() || is_pressed {
        send(ReviewCommand::PlayOrPause);
    }
    let audio_s = review.performance().audio_s;
    let mut playhead_s = review.playhead_s;
    ui.spacing_mut().slider_width = 300.0;
    let slider = ui.add(Slider::new(&mut playhead_s, 0.0..=audio_s).show_value(false).smart_aim(false));
    widgets::name_for_readers(&slider, || "Time in the take".into());
    if slider.on_hover_text("Move through the take").changed() {
        send(ReviewCommand::Seek(playhead_s));
    }
    let time = format!("{} / {}", widgets::clock_text(review.playhead_s, 2), widgets::clock_text(audio_s, 0));
    ui.label(RichText::new(time).monospace());
}

fn choices_ui(ui: &mut Ui, review: &Review, send: &impl Fn(ReviewCommand)) {
    let outcome = review.outcome();
    let current = &review.channel.to_string();
    let menu =
        Dropdown { name: "Channel", help: "The channel that the curves show", current, width_pt: 160.0 };
    if let Some(channel) =
        menu.choose(ui, outcome.fitted.channels.iter().map(|each| (each.to_string(), each)))
    {
        send(ReviewCommand::ShowChannel(channel.clone()));
    }
    if outcome.performances.len() == 1 {
        return;
    }
    let current = &file_name(&review.performance().pair.audio);
    Dropdown { name: "Take", help: "The take that is shown", current, width_pt: 160.0 }.ui(ui, &mut |ui| {
        for (take, performance) in outcome.performances.iter().enumerate() {
            if ui.selectable_label(take == review.take, file_name(&performance.pair.audio)).clicked() {
                send(ReviewCommand::ShowTake(take));
            }
        }
    });
}

fn facts_ui(ui: &mut Ui, review: &Review) {
    let outcome = review.outcome();
    let fitted = &outcome.fitted;
    let speech_s: f64 = fitted.matches.iter().map(|found| found.speech_s).sum();
    Grid::new("fit facts").num_columns(2).spacing([14.0, 6.0]).show(ui, |ui| {
        let mut fact = |name: &str, help: &str, value: String| {
            ui.label(RichText::new(name).weak()).on_hover_text(help);
            ui.label(value).on_hover_text(help);
            ui.end_row();
        };
        fact(
            "Held-back error",
            "The RMS difference from the captured mouth channels, which go from 0 to 1. It was measured on \
             the shaded parts, with a trial fit that had not seen them.",
            format!("{:.3} before, {:.3} after", fitted.error_before, fitted.error_after),
        );
        fact(
            "Capture's offset",
            "How this take's capture lies against its audio. It has been taken off here.",
            offset_text(review.found().placement),
        );
        fact(
            "Movement",
            "How far the result moves. A real face also does things that the speech does not explain.",
            format!("{:.0}% of the capture's", 100.0 * fitted.movement),
        );
        fact(
            "Fitted on",
            "What the recordings and the captures have in common. Other channels stay as they were.",
            format!("{speech_s:.0} s of speech, {} channels", fitted.channels.len()),
        );
    });
    ui.separator();
    if fitted.unchanged_poses().next().is_none() {
        ui.label("Every pose had enough examples.");
    } else {
        ui.label("Too few examples, so unchanged:");
        ui.horizontal_wrapped(|ui| {
            let colors = theme::colors(ui);
            for viseme in fitted.unchanged_poses() {
                let name = RichText::new(format!(" {viseme} ")).color(colors.on_viseme(viseme));
                let count = fitted.examples[viseme as usize];
                let help =
                    format!("{}: {count} of the {FEWEST_EXAMPLES} examples that it needs", viseme.sounds());
                ui.label(name.background_color(colors.viseme(viseme))).on_hover_text(help);
            }
        });
    }
    for note in &fitted.notes {
        widgets::hint(ui, format!("Note: {note}."));
    }
    for warning in &outcome.warnings {
        widgets::warning(ui, warning);
    }
}
