//! What can be done to the selected lines, and with the project's files.

use eframe::egui::{Button, ScrollArea, Ui};

use crate::studio::{ExportRequest, ExportScope, LinesChange, ScriptCommand, Studio, TableCommand};
use crate::ui::file_picker::Purpose;
use crate::ui::view::Dialog;
use crate::ui::{Action, View, widgets};

pub(super) fn selection_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let item = |ui: &mut Ui, text: &str, help: &str, change| {
        if widgets::text_button(ui, text, help) {
            studio.send(TableCommand::Change(change));
        }
    };
    item(
        ui,
        "Approve as it is",
        "The approval lapses if the recording or the animation changes",
        LinesChange::Approve,
    );
    item(ui, "Withdraw approval", "List them as not approved", LinesChange::WithdrawApproval);
    ui.separator();
    widgets::menu_button(ui, "Give to", &mut |ui| {
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            for character in studio.document().characters() {
                item(
                    ui,
                    &character.label(),
                    "Play them with this face and preset",
                    LinesChange::SetCharacter(character.id),
                );
            }
        });
    });
    widgets::menu_button(ui, "Set emotion", &mut |ui| {
        item(ui, "none", "Empty their emotion layer; cues stay", LinesChange::SetEmotion(None));
        for expression in studio.preset().all_expressions() {
            item(
                ui,
                expression.name(),
                "Put it on their emotion layer; cues stay",
                LinesChange::SetEmotion(Some(expression)),
            );
        }
    });
    ui.separator();
    item(
        ui,
        "Reanalyse",
        "Make new tracks from their recordings and texts; hand edits stay",
        LinesChange::Reanalyse,
    );
    item(
        ui,
        "Take new timings",
        "Use what their track files hold now; hand edits stay",
        LinesChange::TakeTimings,
    );
    item(
        ui,
        "Accept retakes",
        "Keep their tracks, as they are, for their new recordings or timings",
        LinesChange::AcceptRetakes,
    );
    item(
        ui,
        "Mark new takes as heard",
        "Take them off the list of retakes without approving them",
        LinesChange::MarkHeard,
    );
    ui.separator();
    if widgets::text_button(ui, "Export selected…", "Write these lines into a folder") {
        export(ExportScope::Selected, view);
    }
    item(ui, "Remove", "Take them out of the project; their files stay", LinesChange::Remove);
}

pub(super) fn files_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    Action::ImportScript.menu_item_ui(ui, studio, view);
    let script = studio.document().script();
    let help = "Update the lines by id from the same file; hand work stays";
    if widgets::button(
        ui,
        Button::new("Import it again…"),
        help,
        script.is_none().then_some("No script was imported yet"),
    ) && let Some(script) = script
    {
        studio.send(ScriptCommand::Review(script.clone()));
    }
    let help = "Add audio files, each with the track of the same name if you pick that too";
    if widgets::text_button(ui, "Add lines…", help) {
        view.picker.browse(Purpose::AddLines, studio);
    }
    Action::TakeRetakes.menu_item_ui(ui, studio, view);
    ui.separator();
    Action::SaveReport.menu_item_ui(ui, studio, view);
    if widgets::text_button(ui, "Export lines…", "Write all lines, or one character's, into a folder") {
        export(studio.table().query().character.map_or(ExportScope::All, ExportScope::Character), view);
    }
}

fn export(scope: ExportScope, view: &mut View) {
    view.dialog = Some(Dialog::Export(ExportRequest { all_lines: true, scope, ..view.last_export }));
}
