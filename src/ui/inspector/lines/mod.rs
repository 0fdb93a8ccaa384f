//! The Lines panel: the project's lines as a table, at any size from a narrow side panel to the whole window.

mod filters;
mod grid;
mod menus;

use eframe::egui::{Align, Button, Frame, Key, Label, Layout, Modifiers, Panel, RichText, Ui};

use crate::studio::{LinesChange, ScriptCommand, Studio, TableCommand, Workspace};
use crate::ui::file_picker::Purpose;
use crate::ui::{View, widgets};

/// How many names of folders the offer of a cast shows.
const SHOWN_FOLDERS: usize = 4;

/// It fills all the room that it is given. Only the rows in view cost anything.
pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let wants_search = take_keys(ui, studio);
    filters::ui(ui, studio, wants_search);
    folder_cast_ui(ui, studio);
    let footer = Panel::bottom("lines footer").frame(Frame::NONE).show_separator_line(false);
    footer.show(ui, |ui| footer_ui(ui, studio, view));
    if studio.document().lines().count() == 1 && studio.document().script().is_none() {
        invitation_ui(ui, studio, view);
    }
    grid::ui(ui, studio, view);
}

/// Keys that other panels use too are the table's in the Script workspace, and elsewhere while the pointer is over it.
/// Returns whether the search was asked for.
fn take_keys(ui: &mut Ui, studio: &Studio) -> bool {
    let is_meant = studio.workspace() == Workspace::Script || ui.rect_contains_pointer(ui.max_rect());
    if ui.memory(|memory| memory.top_modal_layer().is_some()) {
        return false;
    }
    let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
    let is_searching = ui.memory(|memory| memory.has_focus(filters::search_id()));
    if is_searching || (is_meant && ui.memory(|memory| memory.focused().is_none())) {
        for (key, forward) in [(Key::ArrowDown, true), (Key::ArrowUp, false)] {
            if pressed(Modifiers::NONE, key) {
                studio.send(TableCommand::Step { forward });
            }
        }
    }
    if !ui.ctx().text_edit_focused() {
        if is_meant && pressed(Modifiers::COMMAND, Key::A) {
            studio.send(TableCommand::SelectAll);
        }
        if pressed(Modifiers::COMMAND, Key::Enter) {
            studio.send(TableCommand::ApproveAndGoOn);
        }
    }
    pressed(Modifiers::COMMAND, Key::F)
}

fn invitation_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    widgets::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label("Open the writers' spreadsheet, or drop it or a folder of recordings on the window.");
        widgets::hint(
            ui,
            "A CSV or XLSX file with a row for each line: id, character, text, emotion and audio.",
        );
        let help = "Choose the spreadsheet, and see what it holds before anything is imported";
        if widgets::button(ui, widgets::primary(ui, "Open a script…"), help, None) {
            view.picker.browse(Purpose::OpenScript, studio);
        }
    });
}

fn folder_cast_ui(ui: &mut Ui, studio: &Studio) {
    let Some(cast) = studio.survey().and_then(|survey| survey.folder_cast.as_ref()) else { return };
    let mut names = Vec::from_iter(cast.names().take(SHOWN_FOLDERS)).join(", ");
    if cast.names().len() > SHOWN_FOLDERS {
        names += ", …";
    }
    ui.horizontal(|ui| {
        let help = "Give the lines in each of these folders to a character of its name";
        if widgets::text_button(ui, "Folders as characters", help) {
            studio.send(ScriptCommand::CastFromFolders);
        }
        ui.add(Label::new(RichText::new(names).small().weak()).truncate());
    });
}

fn footer_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    ui.add_space(4.0);
    ui.horizontal_wrapped(|ui| {
        let is_playing = studio.table().is_playing_through();
        let help = "Play the listed lines one after another, from this one on";
        if widgets::button(ui, Button::new("Play through").selected(is_playing), help, None) {
            studio.send(TableCommand::TogglePlayThrough);
        }
        let help = "Approve the selected lines as they are now. Ctrl+Enter also goes on to the next.";
        if widgets::text_button(ui, "Approve", help) {
            studio.send(TableCommand::Change(LinesChange::Approve));
        }
        let title = match studio.selected_line_count() {
            1 => "Change line".into(),
            count => format!("Change {count} lines"),
        };
        let menu = widgets::menu_button(ui, &title, &mut |ui| menus::selection_ui(ui, studio, view));
        menu.on_hover_text("Ctrl+click, Shift+click and Ctrl+A select several");
        let menu = widgets::menu_button(ui, "Import and export", &mut |ui| menus::files_ui(ui, studio, view));
        menu.on_hover_text("The script, more lines, retakes, exports and the report");
        if ui.available_size_before_wrap().x > 200.0 {
            let room = ui.available_size_before_wrap();
            ui.allocate_ui_with_layout(room, Layout::right_to_left(Align::Center), |ui| {
                counts_ui(ui, studio)
            });
        } else {
            ui.end_row();
            counts_ui(ui, studio);
        }
    });
}

fn counts_ui(ui: &mut Ui, studio: &Studio) {
    let all = studio.document().lines().count();
    let mut counts = vec![match studio.table().rows() {
        Some(rows) if studio.table().query().is_filtering() => format!("{} of {all} lines", rows.count()),
        _ if all == 1 => "1 line".into(),
        _ => format!("{all} lines"),
    }];
    if let Some(survey) = studio.survey() {
        let others = [
            (survey.approved, "approved"),
            (survey.lapsed, "changed since approval"),
            (survey.retakes, "with a retake"),
            (survey.silent, "without audio"),
        ];
        counts.extend(
            others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")),
        );
    }
    ui.add(Label::new(RichText::new(counts.join(" · ")).small().weak()).truncate());
}
