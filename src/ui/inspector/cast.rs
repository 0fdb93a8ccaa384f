//! The project's characters, and which of them speaks the line.

use eframe::egui::{Button, RichText, ScrollArea, TextEdit, Ui, vec2};

use super::recording;
use crate::jobs::line::file_name;
use crate::project::{Character, CharacterEdit, Edit, LineEdit};
use crate::studio::{FileCommand, Studio, TableCommand};
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, choice_ui, row_ui, section};
use crate::ui::{Action, View, controls};

const ROW_HEIGHT_PT: f32 = 21.0;
const SHOWN_CHARACTERS: f32 = 5.5;

/// The controls of the Script workspace.
pub(super) fn workspace_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    recording::trouble_ui(ui, studio, view);
    section(ui, "Cast", true, |ui| {
        list_ui(ui, studio);
        ui.add_space(4.0);
        name_ui(ui, studio);
        look_ui(ui, studio, view);
        buttons_ui(ui, studio);
    });
}

pub(super) fn ui(ui: &mut Ui, studio: &Studio) {
    let characters = studio.document().characters();
    if characters.len() > 1 {
        let choices = characters.iter().map(|each| (each.label(), each.id));
        let help = "The character whose face and preset this line plays with";
        if let Some(id) = choice_ui(ui, "Spoken by", help, &studio.character().label(), choices) {
            studio.edit_line(LineEdit::SetCharacter(id));
        }
    }
    name_ui(ui, studio);
    buttons_ui(ui, studio);
}

fn face_name(character: &Character) -> String {
    character.face.path.as_deref().map_or("built-in face".into(), file_name)
}

fn list_ui(ui: &mut Ui, studio: &Studio) {
    let characters = studio.document().characters();
    let height = SHOWN_CHARACTERS * (ROW_HEIGHT_PT + ui.spacing().item_spacing.y);
    let list = ScrollArea::vertical().id_salt("cast").max_height(height).auto_shrink([false, true]);
    list.show_rows(ui, ROW_HEIGHT_PT, characters.len(), |ui, rows| {
        for character in &characters[rows] {
            character_ui(ui, character, studio);
        }
    });
}

/// A character is worked on through one of its lines, so that every change shows on its face.
fn character_ui(ui: &mut Ui, character: &Character, studio: &Studio) {
    let line_count = studio.survey().and_then(|survey| survey.line_counts.get(&character.id));
    let count = match line_count.copied().unwrap_or(0) {
        1 => "1 line".into(),
        lines => format!("{lines} lines"),
    };
    let about = format!("{} · {} · {count}", face_name(character), character.preset_origin.name());
    let is_shown = character.id == studio.character().id;
    let about = RichText::new(about).small();
    let about = if is_shown { about } else { about.weak() };
    let row = Button::selectable(is_shown, character.label()).right_text(about);
    let row = ui.add(row.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT_PT)));
    widgets::name_for_readers(&row, || format!("Character {}", character.label()));
    let help = if line_count.is_some() {
        "Go to its first line"
    } else {
        "It has no lines. Click to give it this one."
    };
    if row.on_hover_text(help).clicked() && !is_shown {
        // The survey may be behind, and a click that was meant to go somewhere must not recast a line.
        match studio.document().lines_of(character.id).next() {
            Some(first) => studio.send(TableCommand::Select(first.id.clone())),
            None => studio.edit_line(LineEdit::SetCharacter(character.id)),
        }
    }
}

fn name_ui(ui: &mut Ui, studio: &Studio) {
    let character = studio.character();
    let help = "Exports of all lines go into a folder of this name";
    row_ui(ui, "Name", help, |ui| {
        let mut name = character.name.clone();
        let field = TextEdit::singleline(&mut name).hint_text(character.label());
        let field = ui.add(field.desired_width(ui.available_width() - 32.0)).on_hover_text(help);
        widgets::name_for_readers(&field, || "Character name".into());
        if name != character.name {
            studio.edit_character(CharacterEdit::Rename(name));
        }
    });
}

fn look_ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let character = studio.character();
    row_ui(ui, "Face", "What this character's lines play on. You can also drop one on the window.", |ui| {
        let menu = widgets::menu_button(ui, &face_name(character), &mut |ui| {
            if widgets::text_button(ui, "Model…", "Open a 3D head, or a list of a rig's shapes") {
                view.picker.browse(Purpose::Open, studio);
            }
            Action::OpenTiles.button_ui(ui, Button::new("2D folder…"), studio, view);
            if widgets::text_button(ui, "2D demo", "Open Pip, the 2D character that comes with Mouthpiece") {
                studio.send(FileCommand::OpenDemoKit);
            }
            if widgets::text_button(ui, "Built-in", "Go back to the built-in face") {
                studio.send(FileCommand::UseBuiltinFace);
            }
        });
        widgets::name_for_readers(&menu.on_hover_text("Choose another face"), || "Character's face".into());
    });
    row_ui(ui, "Preset", "How this character's face moves", |ui| {
        let current = &character.preset_origin;
        if let Some(origin) =
            controls::preset_menu_ui(ui, "Character's preset", &current.name(), Some(current), studio)
        {
            studio.send(FileCommand::ChoosePreset(origin));
        }
    });
}

fn buttons_ui(ui: &mut Ui, studio: &Studio) {
    ui.horizontal_wrapped(|ui| {
        let help = "Give this line to a new character, who starts with the same face and preset";
        if widgets::text_button(ui, "Add character", help) {
            studio.send(Edit::AddCharacterFor(studio.line().id.clone()));
        }
        let is_alone = studio.document().characters().len() == 1;
        let why_disabled = is_alone.then_some("A project keeps at least one character");
        let help = "Its lines go to the first of the others";
        if widgets::button(ui, Button::new("Remove character"), help, why_disabled) {
            studio.send(Edit::RemoveCharacter(studio.character().id));
        }
    });
}
