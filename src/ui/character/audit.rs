//! The kit audit: a grid of orientation, family and shape, and the poses that still need work.

use eframe::egui::{Align2, Color32, Rect, RichText, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use super::CharacterView;
use crate::face::tiles::{AuditRow, Coverage, Kit};
use crate::studio::Studio;
use crate::ui::{theme, widgets};

const FAMILY_WIDTH: f32 = 76.0;
const CELL_HEIGHT: f32 = 22.0;

pub(super) fn ui(ui: &mut Ui, kit: &Kit, studio: &Studio, view: &mut CharacterView) {
    let Some(audit) = studio.shown_face().audit() else { return };
    ui.horizontal(|ui| {
        for coverage in Coverage::ALL {
            ui.label(RichText::new(coverage.name()).small().color(color(ui, coverage)));
        }
    });
    let mut shown = None;
    let mut chosen_pose = None;
    for rows in audit.rows.chunk_by(|a, b| a.orientation == b.orientation) {
        ui.label(rows[0].orientation.name());
        for (at, row) in rows.iter().enumerate() {
            if at == 0 || row.set != rows[at - 1].set {
                header_ui(ui, row);
            }
            if row_ui(ui, kit, row, view) {
                shown = Some((row.orientation, row.family));
            }
        }
    }
    for (what, poses) in
        [("Poses with no anchor", &audit.unanchored), ("Poses that face an unknown way", &audit.unoriented)]
    {
        if poses.is_empty() {
            widgets::hint(ui, format!("{what}: none."));
            continue;
        }
        widgets::warning(ui, format!("{what}: {}", poses.len()));
        ui.horizontal_wrapped(|ui| {
            for pose in poses.iter().map(|&pose| &kit.poses[pose]) {
                if ui.link(pose.name()).on_hover_text("Show this pose").clicked() {
                    chosen_pose = Some(pose.path.clone());
                }
            }
        });
    }
    if let Some((orientation, family)) = shown {
        studio.change_face(|face| {
            face.pose = None;
            face.orientation = Some(orientation);
            face.family = Some(family);
        });
    } else if chosen_pose.is_some() {
        studio.change_face(|face| face.pose = chosen_pose);
    }
}

fn color(ui: &Ui, coverage: Coverage) -> Color32 {
    let colors = theme::colors(ui);
    [colors.good, colors.warning, colors.error][coverage as usize]
}

fn cell_rect(line: Rect, column: usize, columns: usize) -> Rect {
    let width = (line.width() - FAMILY_WIDTH) / columns as f32;
    Rect::from_min_size(
        line.min + vec2(FAMILY_WIDTH + width * column as f32, 0.0),
        vec2(width - 2.0, line.height()),
    )
}

fn header_ui(ui: &mut Ui, row: &AuditRow) {
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), 11.0));
    for (column, (shape, ..)) in row.shapes.iter().enumerate() {
        let centre = cell_rect(line, column, row.shapes.len()).center();
        ui.painter().text(centre, Align2::CENTER_CENTER, shape, theme::small_font(), theme::colors(ui).weak);
    }
}

/// Returns whether it was clicked. A tile that falls back is faint, and a missing one is a cross.
fn row_ui(ui: &mut Ui, kit: &Kit, row: &AuditRow, view: &mut CharacterView) -> bool {
    let (id, line) = ui.allocate_space(vec2(ui.available_width(), CELL_HEIGHT));
    if !ui.is_rect_visible(line) {
        return false;
    }
    let painter = ui.painter();
    let mut clicked = false;
    let place = line.left_center() + vec2(8.0, 0.0);
    painter.text(place, Align2::LEFT_CENTER, row.family.name(), theme::small_font(), theme::colors(ui).weak);
    for (column, &(shape, coverage, tile)) in row.shapes.iter().enumerate() {
        let cell = cell_rect(line, column, row.shapes.len());
        let color = color(ui, coverage);
        let is_present = coverage == Coverage::Present;
        let fill = color.gamma_multiply(if is_present { 0.5 } else { 0.12 });
        painter.rect(cell, 3, fill, Stroke::new(1.0, color.gamma_multiply(0.6)), StrokeKind::Inside);
        if let Some(index) = tile {
            view.textures.paint_tile(
                ui,
                kit,
                index,
                cell.shrink(2.0),
                Vec2::ZERO,
                if is_present { 1.0 } else { 0.35 },
            );
        } else {
            for arm in [Vec2::splat(3.0), vec2(3.0, -3.0)] {
                painter.line_segment([cell.center() - arm, cell.center() + arm], Stroke::new(1.0, color));
            }
        }
        let name = format!("{} {} {shape}: {}", row.orientation.name(), row.family.name(), coverage.name());
        let response = ui.interact(cell, id.with(column), Sense::click());
        widgets::name_for_readers(&response, || name.clone());
        let shows = tile.map_or("The body bobs instead", |tile| &kit.tiles[tile].path);
        clicked |= response.on_hover_text(format!("{name}\n{shows}")).clicked();
    }
    clicked
}
