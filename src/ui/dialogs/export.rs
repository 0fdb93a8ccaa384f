//! Choosing what to export.

use eframe::egui::{Align, Checkbox, Label, Layout, RichText, Sense, TextWrapMode, Ui, UiBuilder, vec2};

use crate::engine::preset::Scale;
use crate::formats::ExportOption;
use crate::studio::{ExportRequest, ExportScope, Studio, destinations};
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, NumberRow};
use crate::ui::{View, controls};

/// Of any format. Room is kept for them all, so that nothing moves when another is chosen.
const MOST_OPTION_ROWS: f32 = 4.0;
const OPTIONS_WIDTH_PT: f32 = 460.0;

pub(super) fn ui(ui: &mut Ui, request: &mut ExportRequest, studio: &Studio, view: &mut View) {
    ui.set_width(720.0);
    let subject = if request.all_lines { "lines" } else { &studio.line().name };
    ui.add(Label::new(RichText::new(format!("Export {subject}")).heading()).truncate());
    formats_ui(ui, request);
    ui.separator();
    ui.horizontal_top(|ui| {
        let row_height = ui.spacing().interact_size.y + ui.spacing().item_spacing.y;
        let (_, room) = ui.allocate_space(vec2(OPTIONS_WIDTH_PT, MOST_OPTION_ROWS * row_height));
        let column = UiBuilder::new().max_rect(room).layout(Layout::top_down(Align::Min));
        options_ui(&mut ui.new_child(column), request, studio);
        controls::cartoon_timing_ui(ui, studio);
    });
    scope_ui(ui, request, studio);
    let baking = if request.exporter.leaves_preset_to_the_game() {
        "A game plays this with the preset that you save for it.".into()
    } else if studio.document().has_cast() {
        format!(
            "Each character keeps its own face, preset and timing; that shown here is of {}.",
            studio.character().label()
        )
    } else {
        "Curves are baked with this preset and these layers.".into()
    };
    widgets::hint(ui, format!("{baking} Solo, mute and the clock never reach an export."));
    if widgets::confirm_or_cancel_ui(ui, "Export…", None) {
        view.last_export = *request;
        view.picker.browse(Purpose::Export(*request), studio);
        ui.close();
    }
}

/// Which lines are written. With one line there is nothing to choose.
fn scope_ui(ui: &mut Ui, request: &mut ExportRequest, studio: &Studio) {
    let document = studio.document();
    let lines = document.lines().count();
    request.all_lines &= lines > 1;
    if lines == 1 {
        return;
    }
    let mut scopes = vec![(format!("All {lines} lines, into a folder"), ExportScope::All)];
    if document.characters().len() > 1 {
        let asked = match request.scope {
            ExportScope::Character(id) => document.character(id),
            _ => None,
        };
        let character = asked.map_or(studio.character(), |character| character);
        scopes.push((format!("Those of {}", character.label()), ExportScope::Character(character.id)));
    }
    scopes.push((format!("The {} selected", studio.selected_line_count()), ExportScope::Selected));
    if scopes.iter().all(|(_, scope)| *scope != request.scope) {
        request.scope = ExportScope::All;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 14.0;
        ui.radio_value(&mut request.all_lines, false, "This line").on_hover_text("Write one file");
        for (name, scope) in scopes {
            let choice = ui.radio(request.all_lines && request.scope == scope, name);
            let help = "A cast gets a folder for each character. Files that were edited by hand are kept.";
            if choice.on_hover_text(help).clicked() {
                request.all_lines = true;
                request.scope = scope;
            }
        }
        ui.add_enabled(request.all_lines, Checkbox::new(&mut request.only_changed, "Only what changed"))
            .on_hover_text("Pass over lines whose files in that folder were made from all the same as now")
            .on_disabled_hover_text("It is for an export into a folder");
    });
}

/// A row for each place that the file may be going to.
fn formats_ui(ui: &mut Ui, request: &mut ExportRequest) {
    for destination in destinations() {
        ui.horizontal_top(|ui| {
            let (name, _) = ui.allocate_exact_size(vec2(84.0, ui.spacing().interact_size.y), Sense::hover());
            ui.new_child(UiBuilder::new().max_rect(name).layout(Layout::left_to_right(Align::Center)))
                .label(widgets::title(ui, destination.name));
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing = vec2(14.0, 0.0);
                ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
                for exporter in destination.exporters {
                    let choice = ui.radio(exporter.name == request.exporter.name, exporter.title);
                    if choice
                        .on_hover_text(format!("On the command line: --format {}", exporter.name))
                        .clicked()
                    {
                        request.exporter = exporter;
                        request.fps = None;
                    }
                }
            });
        });
        ui.add_space(-5.0);
    }
}

/// Only those that the format has.
fn options_ui(ui: &mut Ui, request: &mut ExportRequest, studio: &Studio) {
    let exporter = request.exporter;
    if !exporter.uses(ExportOption::FrameRate) {
        widgets::hint(ui, "This format keeps exact times, so it has no frame rate.");
    }
    let usual = ExportRequest::default();
    let row = |ui: &mut Ui, label, help, scale: Scale, reset_to, value: &mut f64| {
        NumberRow { label, help, scale: &scale, reset_to }.ui(ui, value)
    };
    if exporter.uses(ExportOption::FrameRate) {
        let usual_fps = exporter.usual_fps(&studio.loaded_face());
        let mut fps = request.fps.unwrap_or(usual_fps);
        let scale = Scale { unit: "fps", usual: 8.0..=120.0, allowed: 1.0..=1000.0 };
        if row(ui, "Frame rate", "Frames in each second", scale, usual_fps, &mut fps) {
            request.fps = (fps != usual_fps).then_some(fps);
        }
    }
    if exporter.uses(ExportOption::Stepping) {
        controls::stepping_ui(ui, studio);
    }
    if exporter.uses(ExportOption::StartFrame) {
        let mut start_frame = request.start_frame.into();
        let scale = Scale { unit: "", usual: 0.0..=1000.0, allowed: 0.0..=100_000.0 };
        let help = "The number that the first frame has in your scene";
        row(ui, "First frame", help, scale, usual.start_frame.into(), &mut start_frame);
        request.start_frame = start_frame as u32;
    }
    if exporter.uses(ExportOption::Tolerance) {
        let scale = Scale { unit: "×", usual: 0.0..=0.05, allowed: 0.0..=1.0 };
        let help = "How far thinned keys may stray from the baked frames";
        row(ui, "Tolerance", help, scale, usual.tolerance, &mut request.tolerance);
    }
    if exporter.uses(ExportOption::FullWeight) {
        let scale = Scale { unit: "", usual: 1.0..=100.0, allowed: 0.01..=1000.0 };
        row(
            ui,
            "Full weight",
            "100 on FBX meshes, 1 on glTFast's",
            scale,
            usual.full_weight,
            &mut request.full_weight,
        );
    }
}
