//! The table's headings and rows.

use eframe::egui::text::{LayoutJob, TextWrapping};
use eframe::egui::{Align, Color32, Id, Layout, Pos2, Response, Sense, Shape, Stroke, TextStyle, Ui, vec2};
use eframe::egui::{Role, WidgetInfo};
use egui_extras::{Column, TableBuilder, TableRow};

use super::menus;
use crate::jobs::health::{Condition, Health};
use crate::project::{Line, LineId, Standing};
use crate::studio::{LinesChange, Query, Sort, Studio, TableColumn, TableCommand};
use crate::ui::theme::{self, Colors};
use crate::ui::{View, widgets};

const ROW_HEIGHT_PT: f32 = 21.0;
/// Below this width the text takes room from the id.
const NARROW_PT: f32 = 480.0;
const NARROW_ID_PT: f32 = 72.0;

struct Heading {
    column: TableColumn,
    title: &'static str,
    help: &'static str,
    /// `None` takes what the others leave.
    width_pt: Option<f32>,
    /// In a narrower table it is left out.
    needs_pt: f32,
}

const fn heading(
    column: TableColumn,
    title: &'static str,
    width_pt: Option<f32>,
    needs_pt: f32,
    help: &'static str,
) -> Heading {
    Heading { column, title, help, width_pt, needs_pt }
}

const HEADINGS: [Heading; 8] = [
    heading(
        TableColumn::Approval,
        "OK",
        Some(26.0),
        0.0,
        "Sort by approval, those that changed since it first",
    ),
    heading(TableColumn::Id, "Id", Some(120.0), 0.0, "Sort by id"),
    heading(TableColumn::Character, "Character", Some(90.0), NARROW_PT, "Sort by character"),
    heading(TableColumn::Text, "Text", None, 330.0, "Sort by text"),
    heading(TableColumn::Emotion, "Emotion", Some(72.0), 760.0, "Sort by emotion"),
    heading(TableColumn::Length, "Length", Some(56.0), 660.0, "Sort by length"),
    heading(
        TableColumn::ExpectedError,
        "Risk",
        Some(46.0),
        560.0,
        "Sort by how much of a line the recogniser expects to have got wrong",
    ),
    heading(TableColumn::State, "State", Some(96.0), 0.0, "Sort by state, the worst first"),
];

pub(super) fn ui(ui: &mut Ui, studio: &Studio, view: &mut View) {
    let Some(rows) = studio.table().rows() else { return };
    let width = ui.available_width();
    let is_shown = |heading: &&Heading| {
        width >= heading.needs_pt
            && (heading.column != TableColumn::Character || studio.document().has_cast())
    };
    let headings = Vec::from_iter(HEADINGS.iter().filter(is_shown));
    let is_narrow = width < NARROW_PT;
    let has_text = headings.iter().any(|heading| heading.width_pt.is_none());
    let shown_row = rows.row_of(&studio.line().id);
    let has_moved = has_changed(ui, "line in view", (studio.line().id.clone(), shown_row.is_some()));
    let is_refiltered = has_changed(ui, "query of the lines", rows.query.clone());
    let is_resorted = has_changed(ui, "order of the lines", rows.query.sort);
    if rows.count() == 0 {
        return widgets::hint(ui, "No line fits the search and the filters.");
    }

    ui.spacing_mut().item_spacing.y = 0.0;
    let height = ui.available_height() - ROW_HEIGHT_PT;
    let mut table = TableBuilder::new(ui)
        .id_salt(("lines", headings.len(), is_narrow, studio.document().has_cast()))
        .striped(true)
        .sense(Sense::CLICK)
        .cell_layout(Layout::left_to_right(Align::Center))
        .auto_shrink(false)
        .min_scrolled_height(0.0)
        .max_scroll_height(height)
        .animate_scrolling(false);
    for heading in &headings {
        let column = match (heading.width_pt, heading.column) {
            (None, _) => Column::remainder().at_least(40.0),
            (Some(_), TableColumn::Id) if !has_text => Column::remainder().at_least(40.0),
            (Some(_), TableColumn::Id) if is_narrow => {
                Column::initial(NARROW_ID_PT).at_least(40.0).resizable(true)
            }
            (Some(width), TableColumn::Id | TableColumn::Character) => {
                Column::initial(width).at_least(40.0).resizable(true)
            }
            (Some(width), _) => Column::exact(width),
        };
        table = table.column(column.clip(true));
    }
    match shown_row {
        Some(row) if has_moved || (is_refiltered && !is_resorted) => table = table.scroll_to_row(row, None),
        // A new order is read from its top.
        _ if is_refiltered => table = table.scroll_to_row(0, None),
        _ => {}
    }
    let table = table.header(ROW_HEIGHT_PT, |mut header| {
        for heading in &headings {
            heading_ui(&mut header, heading, studio);
        }
    });
    table.body(|body| {
        body.rows(ROW_HEIGHT_PT, rows.count(), |mut row| {
            // A line that was just removed keeps its row for a frame.
            if let Some(line) = rows.id_at(row.index()).and_then(|id| studio.document().lines().get(id)) {
                line_ui(&mut row, line, &headings, studio, view);
            }
        });
    });
}

/// Whether a value differs from the one that it had under this name in the last frame.
fn has_changed<T: Clone + PartialEq + Send + Sync + 'static>(ui: &Ui, name: &'static str, now: T) -> bool {
    let id = Id::unique(name);
    let before = ui.data(|data| data.get_temp::<T>(id));
    ui.data_mut(|data| data.insert_temp(id, now.clone()));
    before != Some(now)
}

/// A click sorts, a second reverses, and a third goes back to the project's order.
fn heading_ui(header: &mut TableRow, heading: &Heading, studio: &Studio) {
    let query = studio.table().query();
    let sort = query.sort.filter(|sort| sort.column == heading.column);
    let (_, response) = header.col(|ui| {
        let title = ui.label(widgets::title(ui, heading.title));
        if let Some(sort) = sort {
            let up = if sort.is_reversed { -1.0 } else { 1.0 };
            let tip = title.rect.right_center() + vec2(6.0, -2.5 * up);
            let corners = vec![tip, tip + vec2(3.5 * up, 5.0 * up), tip + vec2(-3.5 * up, 5.0 * up)];
            ui.painter().add(Shape::convex_polygon(corners, theme::colors(ui).accent, Stroke::NONE));
        }
    });
    response
        .widget_info(|| WidgetInfo::labeled(Role::ColumnHeader, true, format!("Sort by {}", heading.title)));
    if response.on_hover_text(heading.help).clicked() {
        let sort = match sort {
            None => Some(Sort { column: heading.column, is_reversed: false }),
            Some(sort) if !sort.is_reversed => Some(Sort { is_reversed: true, ..sort }),
            Some(_) => None,
        };
        studio.send(TableCommand::SetQuery(Query { sort, ..query.clone() }));
    }
}

fn line_ui(row: &mut TableRow, line: &Line, headings: &[&Heading], studio: &Studio, view: &mut View) {
    let health = studio.survey().and_then(|survey| survey.health_of(&line.id));
    let standing = health.map_or(Standing::Unapproved, |health| health.standing);
    let is_selected = studio.is_selected(&line.id);
    let mut approval_was_clicked = false;
    row.set_selected(is_selected);
    for heading in headings {
        let (_, cell) = row.col(|ui| cell_ui(ui, heading.column, line, health, studio));
        match heading.column {
            TableColumn::Approval => {
                approval_was_clicked = approval_clicked(cell, &line.id, standing, studio)
            }
            TableColumn::Id => name_cell(&cell, || format!("Line {}", line.id)),
            TableColumn::State => name_cell(&cell, || format!("{}: {}", line.id, state_text(line, health))),
            TableColumn::Text if !line.transcript.is_empty() => {
                name_cell(&cell, || excerpt(&line.transcript, 600).into());
                cell.on_hover_ui(|ui| drop(ui.label(excerpt(&line.transcript, 600))));
            }
            _ => {}
        }
    }
    let response = row.response();
    let modifiers = response.ctx.input(|input| input.modifiers);
    let id = || line.id.clone();
    if response.clicked() && !approval_was_clicked {
        studio.send(if modifiers.shift {
            TableCommand::SelectTo(id())
        } else if modifiers.command {
            TableCommand::Toggle(id())
        } else if response.double_clicked() {
            TableCommand::Play(id())
        } else {
            TableCommand::Select(id())
        });
    }
    if response.secondary_clicked() && !is_selected {
        studio.send(TableCommand::Select(id()));
    }
    widgets::context_menu(&response, &mut |ui| menus::selection_ui(ui, studio, view));
}

/// For screen readers, which cannot read what is only painted.
fn name_cell(cell: &Response, name: impl Fn() -> String) {
    cell.widget_info(|| WidgetInfo::labeled(Role::Cell, true, name()));
}

/// Approves the line, or withdraws that. Returns whether it did.
fn approval_clicked(cell: Response, line: &LineId, standing: Standing, studio: &Studio) -> bool {
    let (state, click, change) = match standing {
        Standing::Approved => ("Approved", "withdraw that", LinesChange::WithdrawApproval),
        Standing::Unapproved => ("Not approved", "approve it", LinesChange::Approve),
        Standing::Lapsed(change) => (change.describe(), "approve it again", LinesChange::Approve),
    };
    name_cell(&cell, || format!("Approval of {line}: {state}"));
    let is_clicked = cell.on_hover_ui(|ui| drop(ui.label(format!("{state}. Click to {click}.")))).clicked();
    if is_clicked {
        studio.send(TableCommand::ChangeOne(line.clone(), change));
    }
    is_clicked
}

fn cell_ui(ui: &mut Ui, column: TableColumn, line: &Line, health: Option<Health>, studio: &Studio) {
    let colors = theme::colors(ui);
    // Grey is hard to read on the colour of the selection.
    let weak = if studio.is_selected(&line.id) { colors.text } else { colors.weak };
    match column {
        TableColumn::Approval => paint_standing(ui, health.map(|health| health.standing)),
        TableColumn::Id => paint_text(ui, line.id.as_str(), weak),
        TableColumn::Character => paint_text(ui, &studio.document().character_of(line).label(), colors.text),
        TableColumn::Text if line.transcript.is_empty() => paint_text(ui, &line.name, weak),
        TableColumn::Text => paint_text(ui, excerpt(&line.transcript, 300), colors.text),
        TableColumn::Emotion => paint_text(ui, line.emotion_name(), weak),
        TableColumn::Length if line.track.events().is_empty() => {}
        TableColumn::Length => paint_text(ui, &format!("{:.1} s", line.seconds()), weak),
        TableColumn::ExpectedError => {
            if let Some(percent) = line.track.expected_error_percent {
                paint_text(ui, &format!("{percent}%"), weak);
            }
        }
        TableColumn::State => {
            paint_text(ui, &state_text(line, health), state_color(line, health, colors).unwrap_or(weak))
        }
    }
}

/// Laying out the whole transcript of an hour would take longer than a frame.
fn excerpt(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// A widget in each cell would double the cost of a row.
fn paint_text(ui: &Ui, text: &str, color: Color32) {
    let room = ui.max_rect();
    let mut job =
        LayoutJob::simple_singleline(text.replace('\n', " "), TextStyle::Body.resolve(ui.style()), color);
    job.wrap = TextWrapping::truncate_at_width(room.width());
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(room.left_center() - vec2(0.0, galley.size().y / 2.0), galley, color);
}

/// A tick, an exclamation mark for an approval that has lapsed, or an empty ring.
fn paint_standing(ui: &Ui, standing: Option<Standing>) {
    let colors = theme::colors(ui);
    let painter = ui.painter();
    let centre = ui.max_rect().left_center() + vec2(9.0, 0.0);
    let stroke = |points: &[(f32, f32)]| {
        let points: Vec<Pos2> = points.iter().map(|&(x, y)| centre + vec2(x, y)).collect();
        painter.add(Shape::line(points, Stroke::new(1.7, colors.well)));
    };
    match standing {
        Some(Standing::Approved) => {
            painter.circle_filled(centre, 7.0, colors.good);
            stroke(&[(-3.4, 0.2), (-1.0, 2.6), (3.4, -2.6)]);
        }
        Some(Standing::Lapsed(_)) => {
            painter.circle_filled(centre, 7.0, colors.warning);
            stroke(&[(0.0, -4.0), (0.0, 1.0)]);
            stroke(&[(0.0, 2.4), (0.0, 4.2)]);
        }
        Some(Standing::Unapproved) | None => {
            painter.circle_stroke(centre, 6.0, Stroke::new(1.0, colors.weak.gamma_multiply(0.6)));
        }
    }
}

fn state_text(line: &Line, health: Option<Health>) -> String {
    let Some(health) = health else { return "checking…".into() };
    match (health.recording, health.problems) {
        (Condition::Missing, _) => "audio missing".into(),
        (Condition::Unreadable, _) => "unreadable".into(),
        (Condition::UnclearTake, _) => "take to choose".into(),
        (Condition::Retake, _) => "retake to settle".into(),
        (Condition::NewTimings, _) => "new timings".into(),
        _ if health.has_no_track => "no track".into(),
        (Condition::Unchecked, _) => "checking…".into(),
        (Condition::Sound, _) if health.has_wrong_length => "wrong length".into(),
        (Condition::Sound, _) if health.never_moves => "never moves".into(),
        (Condition::Sound, _) if health.has_other_words => "text differs".into(),
        (Condition::Sound, _) if line.has_new_take => "new take".into(),
        (Condition::Sound, 0) => "no problems".into(),
        (Condition::Sound, 1) => "1 problem".into(),
        (Condition::Sound, problems) => format!("{problems} problems"),
    }
}

/// `None` where there is nothing to point out.
fn state_color(line: &Line, health: Option<Health>, colors: &Colors) -> Option<Color32> {
    let health = health?;
    match health.recording {
        Condition::Sound | Condition::Unchecked if health.has_no_track => Some(colors.error),
        Condition::Unchecked => None,
        Condition::Sound if health.has_wrong_length || health.never_moves || health.has_other_words => {
            Some(colors.warning)
        }
        Condition::Sound if line.has_new_take => Some(colors.accent),
        Condition::Sound => (health.problems > 0).then_some(colors.warning),
        _ => Some(colors.error),
    }
}
