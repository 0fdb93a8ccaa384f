//! Looking a script over before it is imported: which column is which, and what is missing.

use eframe::egui::{Button, Grid, Label, RichText, ScrollArea, TextStyle, Ui};

use crate::formats::script::{Field, SheetLayout};
use crate::formats::{FileError, FormatError};
use crate::jobs::line::file_name;
use crate::jobs::script::{Draft, Entry};
use crate::project::ScriptSource;
use crate::studio::{ScriptCommand, ScriptReview, Studio};
use crate::ui::file_picker::Purpose;
use crate::ui::widgets::{self, choice_ui, row_ui};
use crate::ui::{View, theme};

const WIDTH_PT: f32 = 720.0;
const HEIGHT_PT: f32 = 490.0;
/// What Windows saves text in, around the world.
const ENCODINGS: [(&str, &str); 9] = [
    ("windows-1252", "Western European"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("windows-1254", "Turkish"),
    ("shift_jis", "Japanese"),
    ("euc-kr", "Korean"),
    ("gbk", "Simplified Chinese"),
    ("big5", "Traditional Chinese"),
    ("macintosh", "Western, from an older Mac"),
];

pub(super) fn ui(ui: &mut Ui, review: &ScriptReview, studio: &Studio, view: &mut View) {
    ui.set_width(WIDTH_PT);
    ui.heading(format!("Import {}", file_name(&review.source.path)));
    let mut source = review.source.clone();
    // A fixed height keeps the controls in place while choices are tried.
    let height = HEIGHT_PT.min(ui.ctx().content_rect().height() - 150.0);
    let why_disabled = ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink(false)
        .show(ui, |ui| {
            let is_garbled =
                matches!(review.draft, Some(Err(FileError { cause: FormatError::NotUnicode, .. })));
            if is_garbled || source.choices.encoding.is_some() {
                encoding_ui(ui, &mut source);
            }
            match &review.draft {
                None => {
                    widgets::hint(ui, "Reading it…");
                    Some("It is still being read")
                }
                Some(Err(error)) => {
                    ui.colored_label(theme::colors(ui).error, error.to_string());
                    let fresh = ScriptSource { path: source.path.clone(), ..ScriptSource::default() };
                    if source != fresh
                        && widgets::text_button(ui, "Forget my choices", "Find everything by itself again")
                    {
                        source = fresh;
                    }
                    Some("It cannot be read")
                }
                Some(Ok(draft)) => {
                    choices_ui(ui, &draft.sheets, &mut source);
                    audio_ui(ui, &mut source, studio, view);
                    ui.separator();
                    outcome_ui(ui, review, draft);
                    draft.obstacle.as_ref().map(|_| "It cannot be imported with these choices")
                }
            }
        });
    let why_disabled = why_disabled.inner.or(review.is_reading.then_some("It is still being read"));
    if widgets::confirm_or_cancel_ui(ui, "Import", why_disabled) {
        studio.send(ScriptCommand::Import);
    } else if source != review.source {
        studio.send(ScriptCommand::Review(source));
    }
}

fn encoding_ui(ui: &mut Ui, source: &mut ScriptSource) {
    let name = |(label, people): (&str, &str)| format!("{people} ({label})");
    let chosen = source.choices.encoding.as_deref();
    let current = ENCODINGS.into_iter().find(|&(label, _)| Some(label) == chosen).map(name);
    let current = current.unwrap_or_else(|| chosen.unwrap_or("Choose…").to_owned());
    let help = "The file is not Unicode, so its letters depend on the computer that saved it";
    if let Some(label) = choice_ui(ui, "Encoding", help, &current, ENCODINGS.map(|each| (name(each), each.0)))
    {
        source.choices.encoding = Some(label.into());
    }
}

fn describe(field: Field) -> (&'static str, &'static str) {
    match field {
        Field::Id => {
            ("Id column", "What names a line for good: its export, and its row when you import again")
        }
        Field::Number => {
            ("Number column", "Where an id names a whole conversation: the number of each line in it")
        }
        Field::Character => ("Character column", "Who speaks. Each name becomes a character."),
        Field::Text => ("Text column", "What is said, which makes the analysis more exact"),
        Field::Emotion => ("Emotion column", "A word such as happy, sad or angry"),
        Field::Audio => {
            ("Audio column", "The recording's name or path. Without it, a file named after the id is taken.")
        }
    }
}

fn choices_ui(ui: &mut Ui, sheets: &[SheetLayout], source: &mut ScriptSource) {
    if sheets.len() > 1 {
        row_ui(ui, "Sheets", "The sheets whose rows are lines", |ui| {
            ui.horizontal_wrapped(|ui| {
                let mut read = Vec::from_iter(sheets.iter().map(|sheet| sheet.is_read));
                let mut is_changed = false;
                for (sheet, is_read) in sheets.iter().zip(&mut read) {
                    is_changed |=
                        ui.checkbox(is_read, &sheet.name).on_hover_text("Read this sheet").changed();
                }
                if is_changed {
                    let chosen = sheets.iter().zip(read).filter(|(_, is_read)| *is_read);
                    source.choices.sheets = chosen.map(|(sheet, _)| sheet.name.clone()).collect();
                }
            });
        });
    }
    let Some(sheet) = sheets.iter().find(|sheet| sheet.is_read) else { return };
    let name = |index: usize| format!("{}  ·  {}", sheet.columns[index].key, sheet.columns[index].example);
    for field in Field::ALL {
        let (label, help) = describe(field);
        let current = sheet.fields.get(&field).map_or("none".into(), |&index| name(index));
        let columns =
            sheet.columns.iter().enumerate().map(|(index, column)| (name(index), Some(&column.key)));
        if let Some(key) =
            choice_ui(ui, label, help, &current, [("none".into(), None)].into_iter().chain(columns))
        {
            source.choices.columns.insert(field, key.cloned());
        }
    }
    row_ui(ui, "", "", |ui| {
        let choices = &mut source.choices;
        let switch = ui.checkbox(&mut choices.has_no_headings, "The first row is a line");
        if switch.on_hover_text("For a script without headings").changed() {
            choices.columns.clear();
        }
    });
}

fn audio_ui(ui: &mut Ui, source: &mut ScriptSource, studio: &Studio, view: &mut View) {
    let help = "Where the recordings are looked for, at any depth. Lines that it lacks keep what they have.";
    row_ui(ui, "Recordings", help, |ui| {
        if widgets::text_button(ui, "Folder…", help) {
            view.picker.browse(Purpose::ScriptAudio, studio);
        }
        let is_own = source.audio_folder.is_none().then_some("That is where they are looked for");
        if widgets::button(ui, Button::new("Beside the script"), "Look in the script's own folder", is_own) {
            source.audio_folder = None;
        }
        let folder = source.audio_folder.as_deref().or(source.path.parent()).unwrap_or("".as_ref());
        ui.add(Label::new(RichText::new(folder.display().to_string()).weak()).truncate());
    });
}

fn outcome_ui(ui: &mut Ui, review: &ScriptReview, draft: &Draft) {
    let colors = theme::colors(ui);
    if let Some(obstacle) = &draft.obstacle {
        ui.colored_label(colors.error, format!("It cannot be imported yet: {obstacle}."));
    } else {
        first_lines_ui(ui, review.samples.iter().map(|&index| &draft.entries[index]));
        let [new, changed, unchanged] = review.counts;
        let mut counts = format!("{new} new, {changed} changed, {unchanged} unchanged");
        if review.missing > 0 {
            counts += &format!("; {} without audio, which wait for it as lines", review.missing);
        }
        ui.strong(format!("Lines: {counts}"));
    }
    for warning in &draft.warnings {
        widgets::warning(ui, format!("Note: {warning}."));
    }
    if review.faults.is_empty() {
        return;
    }
    let list = ScrollArea::vertical().id_salt("faults").max_height(110.0).auto_shrink([false, true]);
    list.show_rows(ui, ui.text_style_height(&TextStyle::Small), review.faults.len(), |ui, rows| {
        for fault in &review.faults[rows] {
            ui.add(Label::new(RichText::new(fault).small().color(colors.warning)).truncate());
        }
    });
    if widgets::text_button(ui, "Copy this list", "Put these rows on the clipboard, one to a line") {
        ui.ctx().copy_text(review.faults.join("\n"));
    }
}

fn first_lines_ui<'a>(ui: &mut Ui, entries: impl Iterator<Item = &'a Entry>) {
    const WIDTHS_PT: [f32; 5] = [110.0, 100.0, 250.0, 70.0, 130.0];
    let row_ui = |ui: &mut Ui, cells: [RichText; 5]| {
        for (cell, width) in cells.into_iter().zip(WIDTHS_PT) {
            ui.scope(|ui| {
                ui.set_width(width);
                ui.add(Label::new(cell).truncate());
            });
        }
        ui.end_row();
    };
    Grid::new("first lines").striped(true).min_row_height(17.0).show(ui, |ui| {
        let headings = ["Id", "Character", "Text", "Emotion", "Audio"].map(|name| widgets::title(ui, name));
        row_ui(ui, headings);
        for entry in entries {
            let audio = match (&entry.lack, &entry.scripted.recording) {
                (None, Some(path)) => RichText::new(file_name(path)),
                _ => RichText::new("missing").color(theme::colors(ui).warning),
            };
            let row = &entry.row;
            row_ui(
                ui,
                [
                    entry.id.as_str().into(),
                    (&row.character).into(),
                    (&row.text).into(),
                    (&row.emotion).into(),
                    audio,
                ],
            );
        }
    });
}
