//! Menus. Their items are not a type parameter, since egui's popup would be compiled again for each one.

use eframe::egui::{ComboBox, Response, Ui};

use super::name_for_readers;

const TALLEST_PT: f32 = 400.0;

/// A menu whose button shows what is chosen, cut short if that is too wide.
pub(crate) struct Dropdown<'a> {
    /// What screen readers call it.
    pub name: &'a str,
    pub help: &'a str,
    pub current: &'a str,
    pub width_pt: f32,
}

impl Dropdown<'_> {
    pub fn ui(&self, ui: &mut Ui, items: &mut dyn FnMut(&mut Ui)) -> Response {
        let menu = ComboBox::from_id_salt(self.name).width(self.width_pt).height(TALLEST_PT);
        let menu = menu.truncate().selected_text(self.current);
        let size = [self.width_pt, ui.spacing().interact_size.y].into();
        let response =
            ui.allocate_ui(size, |ui| menu.show_ui(ui, items).response).inner.on_hover_text(self.help);
        name_for_readers(&response, || self.name.into());
        response
    }

    /// Lists choices by their names, and returns the one that was clicked.
    pub fn choose<T>(&self, ui: &mut Ui, choices: impl IntoIterator<Item = (String, T)>) -> Option<T> {
        let mut choices = choices.into_iter();
        let mut chosen = None;
        self.ui(ui, &mut |ui| {
            for (name, choice) in &mut choices {
                if ui.selectable_label(name == self.current, name).clicked() {
                    chosen = Some(choice);
                }
            }
        });
        chosen
    }
}

/// A button that opens a menu or, inside a menu, a submenu.
pub(crate) fn menu_button(ui: &mut Ui, title: &str, items: &mut dyn FnMut(&mut Ui)) -> Response {
    ui.menu_button(title, items).response
}

/// The menu that a right click opens.
pub(crate) fn context_menu(response: &Response, items: &mut dyn FnMut(&mut Ui)) {
    response.context_menu(items);
}
