//! The search and the filters above the table.

use eframe::egui::{Id, TextEdit, Ui};

use crate::studio::{ApprovalFilter, Query, Studio, TableCommand, Trouble};
use crate::ui::widgets::{self, Icon, icon_button};

const MENU_WIDTH_PT: f32 = 124.0;
const CLEAR_WIDTH_PT: f32 = 24.0;
/// Below this the search has a row of its own.
const ONE_ROW_PT: f32 = 560.0;

const TROUBLES: [(&str, Option<Trouble>); 4] = [
    ("Any state", None),
    ("With problems", Some(Trouble::Problems)),
    ("Retakes", Some(Trouble::Retakes)),
    ("Without audio", Some(Trouble::NoAudio)),
];
const APPROVALS: [(&str, Option<ApprovalFilter>); 4] = [
    ("Any approval", None),
    ("Approved", Some(ApprovalFilter::Approved)),
    ("Not approved", Some(ApprovalFilter::NotApproved)),
    ("Changed since approval", Some(ApprovalFilter::Lapsed)),
];

pub(super) fn search_id() -> Id {
    Id::unique("search in the lines")
}

pub(super) fn ui(ui: &mut Ui, studio: &Studio, wants_search: bool) {
    let mut query = studio.table().query().clone();
    let gap = ui.spacing().item_spacing.x;
    let menus = if studio.document().has_cast() { 3.0 } else { 2.0 };
    let width = ui.available_width();
    if width >= ONE_ROW_PT {
        ui.horizontal(|ui| {
            search_ui(ui, &mut query, width - menus * (MENU_WIDTH_PT + gap), wants_search);
            menus_ui(ui, &mut query, MENU_WIDTH_PT, studio);
        });
    } else {
        ui.horizontal(|ui| search_ui(ui, &mut query, width, wants_search));
        ui.horizontal(|ui| menus_ui(ui, &mut query, (width + gap) / menus - gap, studio));
    }
    if query != *studio.table().query() {
        studio.send(TableCommand::SetQuery(query));
    }
}

fn search_ui(ui: &mut Ui, query: &mut Query, width: f32, wants_focus: bool) {
    let field = TextEdit::singleline(&mut query.search).id(search_id()).hint_text("Search the lines");
    let field = ui.add_sized([width - CLEAR_WIDTH_PT, ui.spacing().interact_size.y], field);
    let field = field.on_hover_text("Words of the text, an id, a file name or a character (Ctrl+F)");
    widgets::name_for_readers(&field, || "Search the lines".into());
    if wants_focus {
        field.request_focus();
    }
    ui.add_enabled_ui(query.is_filtering(), |ui| {
        let clear = icon_button(ui, Icon::Close, "List all lines", false);
        let clear = clear
            .on_hover_text("Clear the search and the filters")
            .on_disabled_hover_text("All lines are listed");
        if clear.clicked() {
            *query = Query { sort: query.sort, ..Query::default() };
        }
    });
}

fn menus_ui(ui: &mut Ui, query: &mut Query, width: f32, studio: &Studio) {
    let document = studio.document();
    if document.has_cast() {
        let everyone = "All characters";
        let chosen = query.character.and_then(|id| document.character(id));
        let current = chosen.map_or(everyone.into(), |character| character.label());
        let characters =
            document.characters().iter().map(|character| (character.label(), Some(character.id)));
        let choices = [(everyone.to_owned(), None)].into_iter().chain(characters);
        menu_ui(ui, "Filter by character", width, &current, &mut query.character, choices);
    }
    fixed_menu_ui(ui, "Filter by state", width, &mut query.trouble, TROUBLES);
    fixed_menu_ui(ui, "Filter by approval", width, &mut query.approval, APPROVALS);
}

fn fixed_menu_ui<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    value: &mut Option<T>,
    choices: [(&str, Option<T>); 4],
) {
    let current = choices.iter().find(|(_, choice)| choice == value).map_or("", |(text, _)| text);
    menu_ui(
        ui,
        name,
        width,
        current,
        value,
        choices.into_iter().map(|(text, choice)| (text.to_owned(), choice)),
    );
}

/// One that filters stands out.
fn menu_ui<T>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: &str,
    value: &mut Option<T>,
    choices: impl Iterator<Item = (String, Option<T>)>,
) {
    ui.scope(|ui| {
        if value.is_some() {
            ui.visuals_mut().widgets.inactive.weak_bg_fill = ui.visuals().selection.bg_fill;
        }
        let menu = widgets::Dropdown { name, help: name, current, width_pt: width };
        if let Some(choice) = menu.choose(ui, choices) {
            *value = choice;
        }
    });
}
