//! Finding a command, a workspace, a panel or a recent file by a few letters.

use std::path::PathBuf;

use eframe::egui::{Button, Key, Modifiers, RichText, TextEdit, Ui, vec2};

use crate::studio::{Command, FileCommand, LayoutCommand, Panel, Studio, Workspace};
use crate::ui::{Action, View, widgets};

const SHOWN_ROWS: usize = 12;
const ROW_HEIGHT_PT: f32 = 24.0;

#[derive(Default)]
pub(in crate::ui) struct Search {
    words: String,
    /// The row that Enter runs.
    row: usize,
}

enum Target {
    Action(Action),
    Workspace(Workspace),
    Panel(Panel),
    File(PathBuf),
}

struct Entry {
    label: String,
    help: String,
    target: Target,
}

pub(super) fn ui(ui: &mut Ui, search: &mut Search, studio: &Studio, view: &mut View) {
    ui.set_width(520.0);
    ui.spacing_mut().item_spacing.y = 2.0;
    // A fixed height keeps the field still while the list shrinks.
    ui.set_height((SHOWN_ROWS + 1) as f32 * (ROW_HEIGHT_PT + 2.0) + 8.0);
    let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
    let field = TextEdit::singleline(&mut search.words).hint_text("What do you want to do?");
    let field = ui.add(field.desired_width(f32::INFINITY));
    widgets::name_for_readers(&field, || "Command".into());
    field.request_focus();
    if field.changed() {
        search.row = 0;
    }
    ui.add_space(6.0);

    let found = matches(&search.words, studio);
    if found.is_empty() {
        widgets::hint(ui, "No command has those words.");
    }
    search.row = (search.row + usize::from(down)).saturating_sub(usize::from(up));
    search.row = search.row.min(found.len().saturating_sub(1));
    for (row, entry) in found.into_iter().enumerate() {
        let (keys, why_disabled) = match entry.target {
            Target::Action(action) => (action.keys(ui.ctx()), action.why_disabled(studio)),
            Target::Panel(panel) => (None, studio.why_panel_is_idle(panel)),
            Target::Workspace(_) | Target::File(_) => (None, None),
        };
        let aside = why_disabled.map(String::from).or(keys).unwrap_or_default();
        let button =
            Button::selectable(row == search.row, entry.label).right_text(RichText::new(aside).small());
        let button = button.truncate().min_size(vec2(ui.available_width(), ROW_HEIGHT_PT));
        let is_entered = enter && row == search.row && why_disabled.is_none();
        if widgets::button(ui, button, entry.help, why_disabled) || is_entered {
            run(entry.target, studio, view);
            ui.close();
        }
    }
}

/// Entries that have every word, with those that have them in their label first.
fn matches(words: &str, studio: &Studio) -> Vec<Entry> {
    let words = words.to_lowercase();
    let has_words = |text: &str| {
        let text = text.to_lowercase();
        words.split_whitespace().all(|word| text.contains(word))
    };
    let mut entries = entries(studio);
    entries.retain(|entry| has_words(&format!("{} {}", entry.label, entry.help)));
    entries.sort_by_key(|entry| {
        (!entry.label.to_lowercase().starts_with(words.trim()), !has_words(&entry.label))
    });
    entries.truncate(SHOWN_ROWS);
    entries
}

fn entries(studio: &Studio) -> Vec<Entry> {
    let entry = |label: String, help: &str, target| Entry { label, help: help.into(), target };
    let mut entries = Vec::new();
    for &action in Action::ALL.iter().filter(|&&action| action != Action::FindCommand) {
        entries.push(entry(action.label().into(), action.help(), Target::Action(action)));
    }
    for workspace in Workspace::ALL {
        let label = format!("{} workspace", workspace.name());
        entries.push(entry(label, workspace.purpose(), Target::Workspace(workspace)));
    }
    for panel in Panel::ALL {
        let label = format!("Show the {} panel", panel.name());
        entries.push(entry(label, "Bring it into this workspace", Target::Panel(panel)));
    }
    for path in &studio.settings().recent_files {
        let file = PathBuf::from(path);
        let label = format!("Open recent: {}", file.file_name().unwrap_or_default().display());
        entries.push(entry(label, path, Target::File(file)));
    }
    entries
}

fn run(target: Target, studio: &Studio, view: &mut View) {
    match target {
        Target::Action(action) => action.run(studio, view),
        Target::Workspace(workspace) => studio.send(Command::Show(workspace)),
        Target::Panel(panel) => studio.send(LayoutCommand::Show(panel)),
        Target::File(path) => studio.send(FileCommand::Open(vec![path])),
    }
}
