//! Choosing the recordings and captures that the preset is fitted to.

mod curves;
mod review;

use eframe::egui::{Button, ProgressBar, RichText, ScrollArea, Ui, vec2};

use crate::jobs::line::file_name;
use crate::studio::{FitCommand, FitRow, Side, Studio};
use crate::ui::character::CharacterView;
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, Icon, icon_button};
use crate::ui::{View, theme};

const FILE_WIDTH: f32 = 250.0;

/// `is_close_up` is whether the faces show only their mouths.
pub(super) fn ui(
    ui: &mut Ui,
    is_close_up: &mut bool,
    studio: &Studio,
    view: &mut View,
    character: &mut CharacterView,
) {
    match studio.fitter().review() {
        Some(review) => review::ui(ui, review, is_close_up, studio, character),
        None => files_ui(ui, studio, view),
    }
}

fn files_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let fitter = studio.fitter();
    let progress = studio.fit_progress();
    ui.set_width(2.0 * FILE_WIDTH + 40.0);
    ui.heading("Fit the preset to a performance");
    ui.label(format!(
        "Changes “{}” so that new lines move like an actor. Choose or drop each recording with its capture from \
         Live Link Face, Audio2Face or a curve CSV. They need not start together. A minute of speech is plenty.",
        studio.preset_origin().name()
    ));
    ui.add_enabled_ui(progress.is_none(), |ui| {
        ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
            for (index, row) in fitter.rows().iter().enumerate() {
                row_ui(ui, index, Some(row), studio, view);
            }
            if fitter.rows().is_empty() || fitter.pairs().is_some() {
                row_ui(ui, fitter.rows().len(), None, studio, view);
            }
        });
        let mut options = fitter.options();
        let poses_only = ui.checkbox(&mut options.poses_only, "Poses only");
        if poses_only.on_hover_text("Fit only the poses, and keep how the mouth moves between them").changed()
        {
            studio.send(FitCommand::SetOptions(options));
        }
    });
    if let Some(failure) = fitter.failure() {
        ui.label(RichText::new(failure).color(theme::colors(ui).error));
    }
    widgets::buttons_ui(ui, |ui| match progress {
        Some(done) => {
            if widgets::text_button(ui, "Stop", "Stop fitting, and keep the files") {
                studio.send(FitCommand::Discard);
            }
            widgets::name_for_readers(&ui.add(ProgressBar::new(done).desired_height(6.0)), || {
                "Fitting".into()
            });
        }
        None => {
            let why_disabled = fitter.pairs().is_none().then_some("Each recording needs its capture");
            let help = "Fit, and show the result beside the capture. Nothing changes until you apply it";
            if widgets::button(ui, widgets::primary(ui, "Fit"), help, why_disabled) {
                studio.send(FitCommand::Start);
            }
            widgets::cancel_ui(ui);
        }
    });
}

/// Without a row, it offers a new one.
fn row_ui(ui: &mut Ui, index: usize, row: Option<&FitRow>, studio: &Studio, view: &mut View) {
    ui.horizontal(|ui| {
        for (side, kind, help) in [
            (Side::Audio, "recording", "The actor's voice, as audio or video"),
            (Side::Capture, "capture", "The actor's face during that recording"),
        ] {
            let (text, help) = match row.and_then(|row| row.file(side)) {
                Some(path) => (file_name(path), path.display().to_string()),
                None if row.is_none() && index > 0 => (format!("Another {kind}…"), help.to_owned()),
                None => (format!("Choose the {kind}…"), help.to_owned()),
            };
            let size = vec2(FILE_WIDTH, ui.spacing().interact_size.y);
            if ui.add_sized(size, Button::new(text).truncate()).on_hover_text(help).clicked() {
                view.picker.browse(Purpose::FitFile(index, side), studio);
            }
        }
        if row.is_some()
            && icon_button(ui, Icon::Close, "Remove pair", false)
                .on_hover_text("Leave this pair out")
                .clicked()
        {
            studio.send(FitCommand::RemoveRow(index));
        }
    });
}
