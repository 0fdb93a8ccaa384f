//! A 2D character's gallery: its shapes, and the user's own pictures to drag onto them.

use std::collections::HashMap;

use eframe::egui::{Align2, Color32, CursorIcon, DragAndDrop, DragValue, LayerId, Order, Painter};
use eframe::egui::{Button, ScrollArea, Ui, Vec2, pos2, vec2};
use eframe::egui::{Pos2, Rect, Response, Sense, Stroke, StrokeKind, TextureHandle};

use super::CharacterView;
use super::tile_view::{PAPER, load_texture};
use crate::face::SetupEdit;
use crate::face::tiles::{AssignmentEdit, Family, Grid, Kit, KitFile, Lids, Orientation, Role, Scene, Slot};
use crate::face::tiles::{Stance, TileSet, cell_name};
use crate::studio::Studio;
use crate::ui::{theme, widgets};

const LEAST_CARD_WIDTH: f32 = 50.0;
const PICTURE_HEIGHT: f32 = 38.0;
const CAPTION_HEIGHT: f32 = 15.0;
const GAP: f32 = 3.0;
/// The pictures scroll within this, so that the shapes stay in view above them.
const PICTURES_HEIGHT: f32 = 190.0;
const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

#[derive(Default)]
pub(super) struct Gallery {
    /// By path, and whether it is a sheet.
    textures: HashMap<(String, bool), TextureHandle>,
    /// What was clicked, to be given to the next shape that is.
    picked: Option<Picture>,
}

/// A file, or a cell of one.
#[derive(Clone, Debug, PartialEq)]
struct Picture {
    path: String,
    cell: Option<(Grid, u32)>,
}

impl Picture {
    fn name(&self) -> String {
        self.cell.map_or_else(|| self.path.clone(), |(_, cell)| cell_name(&self.path, cell))
    }

    fn give_to(&self, slot: Slot, studio: &Studio) {
        let path = self.path.clone();
        assign(
            studio,
            match self.cell {
                Some((grid, cell)) => AssignmentEdit::GiveCell(slot, path, grid, cell),
                None => AssignmentEdit::Give(slot, Some(path)),
            },
        );
    }
}

fn assign(studio: &Studio, edit: AssignmentEdit) {
    studio.edit_setup(SetupEdit::Assign(edit));
}

pub(super) fn ui(ui: &mut Ui, kit: &Kit, studio: &Studio, view: &mut CharacterView) {
    let stance = studio.stance(kit);
    match stance.orientation {
        None => widgets::hint(ui, "Say which way this art faces, under Pose, to give it mouths."),
        Some(Orientation::Back) => widgets::hint(ui, "The back never has a mouth."),
        Some(orientation) => slots_ui(ui, kit, orientation, stance.family, studio, view),
    }
    let advice = match view.gallery.picked {
        Some(_) => "Now click the shape that it is for.",
        None => "Drag a picture onto a shape, or click one and then the other.",
    };
    widgets::hint(ui, advice);
    ScrollArea::vertical()
        .id_salt("pictures")
        .max_height(PICTURES_HEIGHT)
        .show(ui, |ui| pictures_ui(ui, kit, studio, &mut view.gallery));
    // These come and go as shapes are filled, and above the pictures would move them from under the pointer.
    for note in kit.missing_closures(&studio.setup().layout) {
        widgets::warning(ui, format!("Note: {note}."));
    }
}

fn slots_ui(
    ui: &mut Ui,
    kit: &Kit,
    orientation: Orientation,
    family: Family,
    studio: &Studio,
    view: &mut CharacterView,
) {
    let layout = &studio.setup().layout;
    let stance = Stance::bare(orientation, family);
    let chosen_set = layout.assigned.mouths.get(&orientation).and_then(|families| families.get(&family));
    let drawn_set = kit.mouths_for(stance).next().map(|mouths| mouths.set).or(kit.sets().next());
    let set = chosen_set.map(|mouths| mouths.set).or(drawn_set).unwrap_or(TileSet::Sounds);
    let help = format!(
        "Which shapes the {} {} view has. Its drawings go over to the same sounds.",
        family.name(),
        orientation.name()
    );
    let sets = TileSet::ALL.map(|set| (set.name().to_owned(), set));
    if let Some(set) = widgets::choice_ui(ui, "Shapes", &help, set.name(), sets) {
        assign(studio, AssignmentEdit::ChangeSet(orientation, family, set));
    }

    let own = kit.mouths.get(&(orientation, family)).filter(|mouths| mouths.set == set);
    let mouths = set.shapes().map(|shape| {
        let sound = set.sound_of(shape);
        let sounds = Vec::from_iter(set.visemes_of(shape).iter().map(|viseme| viseme.sounds())).join("; ");
        SlotCard {
            slot: Slot::Mouth { orientation, family, set, shape },
            caption: shape.into(),
            help: if sounds.is_empty() {
                format!("The sound {}", sound.label.as_deref().unwrap_or(shape))
            } else {
                format!("As in {sounds}")
            },
            own_tile: own.and_then(|mouths| mouths.tiles.get(shape)).copied(),
            shown_tile: kit.tile_like(stance, set, shape),
        }
    });
    let eyes = Lids::ALL.map(|lids| {
        let own_tile = kit.eyes.get(&orientation).and_then(|eyes| eyes.get(&lids)).copied();
        SlotCard {
            slot: Slot::Eyes(orientation, lids),
            caption: ["eyes", "half blink", "blink"][lids as usize].into(),
            help: format!(
                "The eyes when they are {}. With a blink, the character blinks as it acts.",
                lids.name()
            ),
            own_tile,
            shown_tile: own_tile.or_else(|| kit.eyes_for(studio.stance(kit))?.get(&lids).copied()),
        }
    });
    let cards: Vec<_> = mouths.chain(eyes).collect();
    let mouth_px = kit.ink_box_px(stance);
    for (card, rect) in cards.iter().zip(card_rects(ui, cards.len())) {
        card.ui(ui, rect, kit, mouth_px, studio, view);
    }
}

struct SlotCard {
    slot: Slot,
    caption: String,
    help: String,
    own_tile: Option<usize>,
    /// Its own, or the one that stands in.
    shown_tile: Option<usize>,
}

impl SlotCard {
    fn ui(&self, ui: &Ui, rect: Rect, kit: &Kit, mouth_px: Vec2, studio: &Studio, view: &mut CharacterView) {
        let response = ui.interact(rect, ui.scope_id().with(("shape", &self.caption)), Sense::click());
        widgets::name_for_readers(&response, || format!("Shape {}", self.caption));
        let is_target = response.dnd_hover_payload::<Picture>().is_some() || response.hovered();
        let room = paint_card(ui, rect, &self.caption, is_target, self.own_tile.is_some());
        if let Some(tile) = self.shown_tile {
            let opacity = if self.own_tile.is_some() { 1.0 } else { 0.25 };
            let least_px = if matches!(self.slot, Slot::Mouth { .. }) { mouth_px } else { Vec2::ZERO };
            view.textures.paint_tile(ui, kit, tile, room, least_px, opacity);
        }
        if let Some(dropped) = response.dnd_release_payload::<Picture>() {
            dropped.give_to(self.slot, studio);
            view.gallery.picked = None;
        } else if response.clicked()
            && let Some(picked) = view.gallery.picked.take()
        {
            picked.give_to(self.slot, studio);
        }
        widgets::context_menu(&response, &mut |ui| self.menu_ui(ui, studio));
        let state = match (self.own_tile, self.shown_tile) {
            (Some(tile), _) => kit.tiles[tile].path.clone(),
            (None, Some(tile)) => format!("It has no drawing, so {} stands in", kit.tiles[tile].path),
            (None, None) => "It has no drawing".into(),
        };
        response.on_hover_text(format!("{}\n{state}\nRight-click to empty it.", self.help));
    }

    fn menu_ui(&self, ui: &mut Ui, studio: &Studio) {
        let why_disabled = self.own_tile.is_none().then_some("It has no drawing");
        if widgets::button(ui, Button::new("Empty this shape"), "The nearest drawing stands in", why_disabled)
        {
            assign(studio, AssignmentEdit::Give(self.slot, None));
        }
        let why_disabled = (!studio.setup().layout.assigned.has(self.slot)).then_some("It was not changed");
        if widgets::button(ui, Button::new("Reset"), "Go by the files' names again", why_disabled) {
            assign(studio, AssignmentEdit::Reset(self.slot));
        }
    }
}

/// Takes the room for rows of cards that fill the width.
fn card_rects(ui: &mut Ui, count: usize) -> Vec<Rect> {
    let width = ui.available_width() + GAP;
    let columns = ((width / (LEAST_CARD_WIDTH + GAP)) as usize).max(1);
    let pitch = vec2(width / columns as f32, PICTURE_HEIGHT + CAPTION_HEIGHT + GAP);
    let (_, room) = ui.allocate_space(vec2(width - GAP, count.div_ceil(columns) as f32 * pitch.y));
    let corner = |at: usize| room.min + pitch * vec2((at % columns) as f32, (at / columns) as f32);
    (0..count).map(|at| Rect::from_min_size(corner(at), pitch - Vec2::splat(GAP))).collect()
}

/// Gives the room for its picture.
fn paint_card(ui: &Ui, rect: Rect, caption: &str, is_lit: bool, is_in_use: bool) -> Rect {
    let colors = theme::colors(ui);
    let painter = ui.painter_at(rect);
    let (picture, strip) = rect.split_top_bottom_at_y(rect.bottom() - CAPTION_HEIGHT);
    painter.rect_filled(rect, 3, if is_in_use { ui.visuals().selection.bg_fill } else { colors.control });
    painter.rect_filled(picture.shrink(1.0), 2, PAPER);
    let text = painter.layout_no_wrap(caption.into(), theme::small_font(), colors.text);
    // The end of a long name tells more than its start.
    let align = if text.size().x > strip.width() { Align2::RIGHT_CENTER } else { Align2::CENTER_CENTER };
    painter.galley(align.align_size_within_rect(text.size(), strip).min, text, colors.text);
    if is_lit {
        painter.rect_stroke(rect, 3, Stroke::new(2.0, colors.accent), StrokeKind::Inside);
    }
    picture.shrink(3.0)
}

fn pictures_ui(ui: &mut Ui, kit: &Kit, studio: &Studio, gallery: &mut Gallery) {
    let with_role = |role: Role| {
        let files = kit.files.iter().filter(move |file| file.role == role);
        Vec::from_iter(files.map(|file| (file, None)))
    };
    let (mut drawings, others): (Vec<_>, Vec<_>) =
        with_role(Role::Drawing).into_iter().partition(|(file, _)| !is_used(kit, &file.path));
    drawings.extend(others);
    for file in &kit.files {
        if let Role::Sheet(Some(grid)) = file.role {
            grid_ui(ui, file, grid, studio);
            cards_ui(
                ui,
                &Vec::from_iter(grid.cells().map(|cell| (file, Some((grid, cell))))),
                kit,
                studio,
                gallery,
            );
        }
    }
    cards_ui(ui, &drawings, kit, studio, gallery);
    if !kit.poses.is_empty() {
        widgets::hint(ui, "Pose art");
        cards_ui(ui, &with_role(Role::Pose), kit, studio, gallery);
    }
}

fn is_used(kit: &Kit, drawing: &str) -> bool {
    kit.tiles.iter().any(|tile| tile.path == drawing)
}

fn grid_ui(ui: &mut Ui, file: &KitFile, shown: Grid, studio: &Studio) {
    // The kit lags behind while it is read again.
    let before = match studio.setup().layout.assigned.roles.get(&file.path) {
        Some(&Role::Sheet(Some(grid))) => grid,
        _ => shown,
    };
    let mut grid = before;
    widgets::row_ui(ui, &file.path, "A sprite sheet, cut into equal cells", |ui| {
        for (count, name) in [(&mut grid.columns, "columns"), (&mut grid.rows, "rows")] {
            let number = DragValue::new(count).range(Grid::COUNTS).speed(0.05).suffix(format!(" {name}"));
            let response = ui.add(number.update_while_editing(false)).on_hover_text("How the sheet is cut");
            widgets::name_for_readers(&response, || format!("{} {name}", file.path));
        }
    });
    if grid != before {
        assign(studio, AssignmentEdit::SetRole(file.path.clone(), Role::Sheet(Some(grid))));
    }
}

fn cards_ui(
    ui: &mut Ui,
    cards: &[(&KitFile, Option<(Grid, u32)>)],
    kit: &Kit,
    studio: &Studio,
    gallery: &mut Gallery,
) {
    for (&(file, cell), rect) in cards.iter().zip(card_rects(ui, cards.len())) {
        let id = ui.scope_id().with((&file.path, cell.map(|(_, cell)| cell)));
        if !ui.is_rect_visible(rect) && !ui.ctx().is_being_dragged(id) {
            continue;
        }
        let picture = Picture { path: file.path.clone(), cell };
        let name = picture.name();
        let response = ui.interact(rect, id, Sense::click_and_drag()).on_hover_cursor(CursorIcon::Grab);
        widgets::name_for_readers(&response, || format!("Picture {name}"));
        let stem = file.path.rsplit('/').next().and_then(|name| name.rsplit_once('.')).unwrap_or_default().0;
        let caption = cell.map_or(stem.into(), |(_, cell)| cell.to_string());
        let is_picked = gallery.picked.as_ref() == Some(&picture);
        let is_in_use = is_used(kit, &name);
        let room = paint_card(ui, rect, &caption, is_picked, is_in_use);
        gallery.paint(ui, ui.painter(), file, cell, room, studio);
        response.dnd_set_drag_payload(picture.clone());
        if response.dragged() && DragAndDrop::has_any_payload(ui.ctx()) {
            let painter = ui.ctx().layer_painter(LayerId::new(Order::Tooltip, id));
            let carried =
                Rect::from_center_size(response.interact_pointer_pos().unwrap_or(room.center()), room.size());
            painter.rect_filled(carried, 2, PAPER.gamma_multiply(0.8));
            gallery.paint(ui, &painter, file, cell, carried, studio);
        }
        if response.clicked() {
            gallery.picked = (!is_picked).then_some(picture);
        }
        role_menu_ui(&response, file, studio);
        let state = if is_in_use || file.role == Role::Pose { "" } else { ", not used" };
        response.on_hover_text(format!("{name}{state}\nRight-click to say what it is."));
    }
}

fn role_menu_ui(response: &Response, file: &KitFile, studio: &Studio) {
    widgets::context_menu(response, &mut |ui| {
        for (role, text, help) in [
            (Role::Drawing, "A mouth or eyes", "It goes on the pose art, once a shape has it"),
            (Role::Sheet(None), "A sprite sheet", "Cut it into cells, at the gaps between its drawings"),
            (Role::Pose, "Pose art", "The mouth goes on it"),
        ] {
            let is_current = std::mem::discriminant(&role) == std::mem::discriminant(&file.role);
            if ui.selectable_label(is_current, text).on_hover_text(help).clicked() {
                assign(studio, AssignmentEdit::SetRole(file.path.clone(), role));
            }
        }
    });
}

impl Gallery {
    fn paint(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        file: &KitFile,
        cell: Option<(Grid, u32)>,
        room: Rect,
        studio: &Studio,
    ) {
        let Some(thumbnail) = studio.thumbnail(file) else { return };
        let size_px = Vec2::from(thumbnail.size_px.map(|side| side as f32));
        let part = cell.map_or(WHOLE, |(grid, cell)| {
            let [x, y, width, height] = grid.cell_px(cell, thumbnail.size_px).map(|side| side as f32);
            Rect::from_min_size((vec2(x, y) / size_px).to_pos2(), vec2(width, height) / size_px)
        });
        let shown_px = Rect::from_min_size(Pos2::ZERO, part.size() * size_px);
        if shown_px.is_positive() {
            let texture = self.textures.entry((file.path.clone(), cell.is_some()));
            let texture = texture.or_insert_with(|| load_texture(ui, &thumbnail.image)).id();
            painter.image(texture, *Scene::fit(shown_px, room).to(), part, Color32::WHITE);
        }
    }
}
