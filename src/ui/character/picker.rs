//! A row whose menu lists a rig's shapes or bones. The face shows whichever is pointed at.

use eframe::egui::containers::menu::{MenuButton, MenuConfig};
use eframe::egui::{
    Button, Id, PopupCloseBehavior, Rect, Response, RichText, ScrollArea, TextEdit, TextWrapMode, Ui,
    UiBuilder, vec2,
};

use crate::channel::fold;
use crate::engine::rig::Rig;
use crate::studio::Trial;
use crate::ui::theme;
use crate::ui::widgets::{self, Icon, row_ui};

const MENU_SIDE_PT: f32 = 280.0;

#[derive(Default)]
pub(super) struct Picking {
    search: String,
    /// Set in each frame that something is pointed at, and taken by the face that shows it.
    pub trial: Option<Trial>,
}

impl Picking {
    pub fn try_if_pointed_at(&mut self, response: &Response, trial: impl FnOnce() -> Trial) {
        if response.hovered() || response.has_focus() {
            self.trial = Some(trial());
        }
    }

    /// Returns the shape whose box was clicked.
    pub fn shape_list_ui<'a>(
        &mut self,
        ui: &mut Ui,
        rig: &'a Rig,
        is_ticked: impl Fn(&str) -> bool,
    ) -> Option<&'a str> {
        let row = |ui: &mut Ui, name: &str| ui.checkbox(&mut is_ticked(name), name);
        self.list_ui(ui, "Search the rig's shapes", rig.names(), row, |name| Trial::Shape(name.into()))
    }

    /// A search field over rows of names. Returns the name that was clicked.
    pub fn list_ui<'a>(
        &mut self,
        ui: &mut Ui,
        hint: &str,
        names: impl IntoIterator<Item = &'a str>,
        row: impl Fn(&mut Ui, &str) -> Response,
        trial: impl Fn(&str) -> Trial,
    ) -> Option<&'a str> {
        widgets::name_for_readers(&ui.add(TextEdit::singleline(&mut self.search).hint_text(hint)), || {
            hint.into()
        });
        let wanted = fold(&self.search);
        let names = Vec::from_iter(names.into_iter().filter(|name| fold(name).contains(&wanted)));

        let mut clicked = None;
        let row_height = ui.spacing().interact_size.y;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        let list = ScrollArea::vertical().max_height(MENU_SIDE_PT).min_scrolled_height(MENU_SIDE_PT);
        // A list that shrank with the search would let the menu jump to the other side of its row.
        list.auto_shrink(false).show_rows(ui, row_height, names.len(), |ui, shown| {
            if names.is_empty() {
                widgets::hint(ui, "No name has that in it.");
            }
            for &name in &names[shown] {
                let response = row(ui, name);
                self.try_if_pointed_at(&response, || trial(name));
                if response.clicked() {
                    clicked = Some(name);
                }
            }
        });
        clicked
    }
}

#[derive(Clone, Copy)]
pub(super) enum RowState {
    Found,
    Picked,
    /// It has nothing of its own, and speech wants it.
    Lacking,
    /// It has nothing of its own, and can do without.
    Spare,
}

impl RowState {
    pub fn of(is_picked: bool, is_bound: bool) -> Self {
        match (is_picked, is_bound) {
            (true, _) => Self::Picked,
            (false, true) => Self::Found,
            (false, false) => Self::Spare,
        }
    }
}

pub(super) struct PickerRow<'a> {
    pub label: &'a str,
    pub help: &'a str,
    /// What is bound now.
    pub text: String,
    pub state: RowState,
    pub can_reset: bool,
    /// Shown while the row is pointed at or its menu is open.
    pub trial: Trial,
}

impl PickerRow<'_> {
    /// Returns what the menu gave, or `Some(None)` for a reset.
    pub fn ui<T>(
        self,
        ui: &mut Ui,
        picking: &mut Picking,
        menu: impl FnOnce(&mut Ui, &mut Picking) -> Option<T>,
    ) -> Option<Option<T>> {
        let Self { label, help, text, state, can_reset, trial } = self;
        let colors = theme::colors(ui);
        let color = match state {
            RowState::Found => colors.text,
            RowState::Picked => colors.accent,
            RowState::Lacking => colors.warning,
            RowState::Spare => colors.weak,
        };
        row_ui(ui, label, label, |ui| {
            let size = vec2(ui.available_width() - 26.0, ui.spacing().interact_size.y);
            let button =
                Button::new(RichText::new(&text).color(color)).right_text("").truncate().min_size(size);
            let config = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
            // A choice may add or remove a warning above, and the menu must stay open through that.
            let place = UiBuilder::new()
                .scope_id(Id::unique(("picker", label)))
                .max_rect(Rect::from_min_size(ui.cursor().min, size));
            let content = |ui: &mut Ui| {
                ui.set_width(MENU_SIDE_PT);
                picking.trial = Some(trial.clone());
                menu(ui, picking)
            };
            let (response, menu) = ui
                .scope_builder(place, |ui| MenuButton::from_button(button).config(config).ui(ui, content))
                .inner;
            if response.clicked() {
                picking.search.clear();
            }
            // The button keeps the focus after its menu closes, when the line should show again.
            if response.hovered() {
                picking.trial = Some(trial);
            }
            widgets::name_for_readers(&response.on_hover_text(format!("{text}\n{help}")), || {
                format!("Bind {label}")
            });
            let is_reset = can_reset
                && widgets::icon_button(ui, Icon::Reset, &format!("Reset {label}"), false)
                    .on_hover_text("Find it by name again")
                    .clicked();
            if is_reset { Some(None) } else { menu.and_then(|menu| menu.inner).map(Some) }
        })
    }
}
