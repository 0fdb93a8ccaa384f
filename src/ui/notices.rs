//! Errors and warnings, in a strip of their own that covers nothing; confirmations, in the status bar.

use std::time::Duration;

use eframe::egui::{Align, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2};

use super::theme;
use super::widgets::{self, Icon, icon_button};
use crate::studio::{Command, Level, Notice, Studio};

const SHOWN_AT_ONCE: usize = 3;
const CONFIRMATION_S: f64 = 5.0;
const TALLEST_PT: f32 = 110.0;

/// A confirmation can only be the last notice.
fn problems(studio: &Studio) -> &[Notice] {
    match studio.notices() {
        [earlier @ .., last] if last.level == Level::Done => earlier,
        all => all,
    }
}

pub(super) fn has_problems(studio: &Studio) -> bool {
    !problems(studio).is_empty()
}

pub(super) fn problems_ui(ui: &mut Ui, studio: &Studio) {
    let problems = problems(studio);
    let hidden = problems.len().saturating_sub(SHOWN_AT_ONCE);
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 18.0;
    let list = ScrollArea::vertical().max_height(TALLEST_PT).min_scrolled_height(TALLEST_PT);
    list.auto_shrink([false, true]).show(ui, |ui| {
        for (index, notice) in problems.iter().enumerate().skip(hidden).rev() {
            problem_ui(ui, index, notice, studio);
        }
    });
    if hidden > 0 {
        ui.horizontal(|ui| {
            let dismiss = ui.small_button(RichText::new(format!("{hidden} more; dismiss all")).small());
            if dismiss.on_hover_text("Clear every message").clicked() {
                studio.send(Command::DismissNotices);
            }
            let copy = ui.small_button(RichText::new("Copy all").small());
            if copy.on_hover_text("Put every message on the clipboard, one to a line").clicked() {
                ui.ctx()
                    .copy_text(Vec::from_iter(problems.iter().map(|notice| notice.text.as_str())).join("\n"));
            }
        });
    }
}

fn problem_ui(ui: &mut Ui, index: usize, notice: &Notice, studio: &Studio) {
    let colors = theme::colors(ui);
    let (kind, color) =
        if notice.level == Level::Error { ("Error", colors.error) } else { ("Warning", colors.warning) };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), 18.0), Layout::left_to_right(Align::Min), |ui| {
        if icon_button(ui, Icon::Close, "Dismiss", false).on_hover_text("Dismiss").clicked() {
            studio.send(Command::DismissNotice(index));
        }
        let (mark, _) = ui.allocate_exact_size(vec2(52.0, 17.0), Sense::hover());
        widgets::badge(ui, mark, kind, color);
        ui.add(Label::new(&notice.text).wrap().selectable(true).sense(Sense::click_and_drag()));
    });
}

/// Shows the latest confirmation for a few seconds. Returns whether there is one.
pub(super) fn confirmation_ui(ui: &mut Ui, studio: &Studio) -> bool {
    let id = eframe::egui::Id::unique("confirmed at");
    let Some(notice) = studio.notices().last().filter(|notice| notice.level == Level::Done) else {
        ui.data_mut(|data| data.remove::<(String, f64)>(id));
        return false;
    };
    let now_s = ui.input(|input| input.time);
    let known = ui.data(|data| data.get_temp::<(String, f64)>(id)).filter(|(text, _)| *text == notice.text);
    let since_s = known.map_or(now_s, |(_, since_s)| since_s);
    ui.data_mut(|data| data.insert_temp(id, (notice.text.clone(), since_s)));

    let label = ui.add(Label::new(RichText::new(&notice.text).color(theme::colors(ui).good)).truncate());
    let left_s = since_s + CONFIRMATION_S - now_s;
    if left_s > 0.0 {
        ui.ctx().request_repaint_after(Duration::from_secs_f64(left_s));
    } else if !label.hovered() {
        studio.send(Command::DismissNotice(studio.notices().len() - 1));
    }
    true
}
