//! Errors, warnings and confirmations, over the top of the stage.

use std::time::Duration;

use eframe::egui::{Align, Label, Layout, Rect, RichText, Sense, Ui, UiBuilder};

use super::theme;
use super::widgets::{self, Icon, icon_button};
use crate::studio::{Level, Notices};

const SHOWN_AT_ONCE: usize = 3;
const CONFIRMATION_S: f64 = 5.0;

pub(super) fn ui(ui: &mut Ui, stage: Rect, notices: &mut Notices) {
    expire_confirmation(ui, notices);
    let colors = theme::colors(ui);
    let ui = &mut ui.new_child(UiBuilder::new().id_salt("notices").max_rect(stage.shrink(10.0)));
    let hidden = notices.0.len().saturating_sub(SHOWN_AT_ONCE);
    let mut dismissed = None;
    for (index, notice) in notices.0.iter().enumerate().skip(hidden).rev() {
        let color = match notice.level {
            Level::Done => colors.good,
            Level::Warning => colors.warning,
            Level::Error => colors.error,
        };
        widgets::card(ui).stroke((1.0, color)).show(ui, |ui| {
            ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
                if icon_button(ui, Icon::Close, "Dismiss", false).on_hover_text("Dismiss").clicked() {
                    dismissed = Some(index);
                }
                let text = Label::new(&notice.text).wrap().selectable(true).sense(Sense::click_and_drag());
                ui.with_layout(Layout::top_down(Align::Min), |ui| ui.add(text));
            });
        });
    }
    if let Some(index) = dismissed {
        notices.0.remove(index);
    }
    if hidden > 0 && ui.button(RichText::new(format!("{hidden} more; dismiss all")).small()).clicked() {
        notices.0.clear();
    }
}

fn expire_confirmation(ui: &Ui, notices: &mut Notices) {
    let (id, now_s) = (ui.scope_id().with("confirmed at"), ui.input(|input| input.time));
    if notices.0.last().is_none_or(|notice| notice.level != Level::Done) {
        return ui.data_mut(|data| data.remove::<f64>(id));
    }
    let left_s = ui.data_mut(|data| *data.get_temp_mut_or(id, now_s)) + CONFIRMATION_S - now_s;
    if left_s > 0.0 {
        ui.ctx().request_repaint_after(Duration::from_secs_f64(left_s));
    } else {
        notices.0.pop();
    }
}
