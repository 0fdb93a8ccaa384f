//! The project's list of lines. Only the rows in view cost anything.

use eframe::egui::{Button, RichText, ScrollArea, Ui, vec2};

use crate::jobs::health::{Condition, Health};
use crate::project::{Edit, Line};
use crate::studio::{Command, Studio};
use crate::ui::file_picker::Purpose;
use crate::ui::{View, theme, widgets};

const ROW_HEIGHT: f32 = 21.0;
const SHOWN_ROWS: f32 = 6.5;

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let lines = studio.document().lines();
    let survey = studio.survey().filter(|survey| survey.document.lines().has_order_of(lines));
    let order = if view.worst_lines_first { survey.map(|survey| &survey.worst_first) } else { None };
    let height = SHOWN_ROWS * (ROW_HEIGHT + ui.spacing().item_spacing.y);
    let list = ScrollArea::vertical().id_salt("lines").max_height(height).auto_shrink([false, true]);
    list.show_rows(ui, ROW_HEIGHT, lines.count(), |ui, rows| {
        for row in rows {
            row_ui(ui, &lines[order.map_or(row, |order| order[row])], studio);
        }
    });
    if let Some(survey) = survey
        && lines.count() > 1
    {
        let mut counts = vec![format!("{} lines", lines.count())];
        for (count, what) in [(survey.retakes, "with a retake"), (survey.silent, "without audio")] {
            if count > 0 {
                counts.push(format!("{count} {what}"));
            }
        }
        widgets::hint(ui, counts.join(" · "));
    }
    ui.horizontal_wrapped(|ui| {
        let help = "Add audio files, each with the track of the same name if you pick that too";
        if widgets::text_button(ui, "Add lines…", help) {
            view.picker.browse(Purpose::AddLines, studio);
        }
        let only_line = (lines.count() == 1).then_some("A project keeps at least one line");
        let help = "Take this line out of the project; its files stay";
        if widgets::button(ui, Button::new("Remove"), help, only_line) {
            studio.send(Edit::RemoveLines([studio.line().id.clone()].into()));
        }
        ui.checkbox(&mut view.worst_lines_first, "Worst first").on_hover_text(
            "Sort by missing audio and retakes, then by lost closures, too-short shapes and doubts",
        );
    });
}

fn row_ui(ui: &mut Ui, line: &Line, studio: &Studio) {
    let document = studio.document();
    let health = studio.survey().and_then(|survey| survey.health_of(&line.id));
    let mut name = line.name.clone();
    // Lines of one name are told apart by their ids.
    if !name.starts_with(line.id.as_str()) {
        name = format!("{name} ({})", line.id);
    }
    if document.has_cast() {
        name = format!("{}: {name}", document.character_of(line).label());
    }
    let row =
        Button::selectable(line.id == studio.line().id, name).right_text(state_text(ui, health).small());
    let response =
        ui.add(row.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT))).on_hover_ui(|ui| {
            ui.label(format!("Work on this line. Its id is “{}”.", line.id));
            if let Some(path) = line.recording_path() {
                widgets::hint(ui, path.display().to_string());
            }
        });
    if response.clicked() {
        studio.send(Command::SelectLine(line.id.clone()));
    }
}

fn state_text(ui: &Ui, health: Option<Health>) -> RichText {
    let colors = theme::colors(ui);
    let Some(health) = health else { return RichText::new("checking…").weak() };
    match (health.recording, health.problems) {
        (Condition::Missing, _) => RichText::new("audio missing").color(colors.error),
        (Condition::Unreadable, _) => RichText::new("audio unreadable").color(colors.error),
        (Condition::Retake, _) => RichText::new("retake").color(colors.error),
        _ if health.has_no_track => RichText::new("no track").color(colors.error),
        (Condition::Unchecked, _) => RichText::new("checking…").weak(),
        (Condition::Sound, 0) => RichText::new("no problems").weak(),
        (Condition::Sound, 1) => RichText::new("1 problem").color(colors.warning),
        (Condition::Sound, problems) => RichText::new(format!("{problems} problems")).color(colors.warning),
    }
}
