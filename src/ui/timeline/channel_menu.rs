//! The menu that picks the channel for the curve editor.

use std::collections::BTreeSet;

use eframe::egui::{
    ComboBox, Key, PopupCloseBehavior, Rect, RichText, ScrollArea, TextEdit, Ui, UiBuilder, vec2,
};

use crate::channel::{Channel, ChannelKind, fold};
use crate::engine::KeyCurve;
use crate::studio::{KeyCommand, Studio};
use crate::ui::{View, widgets};

const KEYED_GROUP: &str = "With hand keys";
const TURNS_GROUP: &str = "Turns, in degrees";

/// As it fits the gutter.
pub(super) fn short_name(channel: &Channel) -> String {
    let name = channel.to_string();
    if channel.twin().is_some() { name.replace("Left", " L").replace("Right", " R") } else { name }
}

/// At the top of `room`. Gives the place that it took.
pub(super) fn ui(ui: &mut Ui, room: Rect, studio: &Studio, view: &mut View) -> Rect {
    let room = room.with_min_x(room.left() - 4.0);
    let ui = &mut ui.new_child(UiBuilder::new().id_salt("channel menu").max_rect(room));
    ui.spacing_mut().button_padding = vec2(4.0, 1.0);
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().icon_width = 10.0;
    let shown = studio.keyed_channel();
    let search_id = ui.scope_id().with("search");
    let mut search: String = ui.data_mut(|data| data.remove_temp(search_id)).unwrap_or_default();
    let menu = ComboBox::from_id_salt("channel")
        .width(room.width())
        .height(f32::INFINITY)
        .truncate()
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .selected_text(RichText::new(short_name(shown)).small())
        .show_ui(ui, |ui| list_ui(ui, &mut search, studio));
    match menu.inner {
        Some(Some(channel)) => {
            // An open explanation follows, so that the two never show different channels.
            if let Some(explained) = &mut view.channel {
                *explained = channel.clone();
            }
            studio.send(KeyCommand::ShowChannel(channel));
        }
        Some(None) => ui.data_mut(|data| _ = data.insert_temp(search_id, search)),
        None => {}
    }
    let response =
        menu.response.on_hover_text(format!("{shown} takes hand keys. Click to pick another channel."));
    widgets::name_for_readers(&response, || "Keyed channel".into());
    response.rect
}

/// Each channel under the name of its group. Those with keys come first.
fn grouped_channels(studio: &Studio) -> Vec<(&'static str, Channel)> {
    let evaluator = studio.preview().evaluator();
    let keyed = BTreeSet::from_iter(studio.line().inputs.keys.iter().flat_map(KeyCurve::channels));
    let own = studio.shown_face().rigged().into_iter().flat_map(|rigged| rigged.binding.rig.own_channels());
    let unnamed = own.filter(|channel| evaluator.index_of(channel).is_none());
    let classify = evaluator.profile().patterns.classifier();
    let mut channels = Vec::new();
    for channel in evaluator.channels().iter().cloned().chain(unnamed) {
        let (region, _) = classify(&channel.to_string());
        let (order, group) = if keyed.contains(&channel) {
            (0, KEYED_GROUP)
        } else if channel.kind() == ChannelKind::Angle {
            (1, TURNS_GROUP)
        } else if matches!(channel, Channel::Viseme(_)) {
            (usize::MAX, "Viseme shapes")
        } else {
            (2 + region as usize, region.name())
        };
        channels.push((order, group, channel));
    }
    channels.sort_by_key(|&(order, ..)| order);
    channels.into_iter().map(|(_, group, channel)| (group, channel)).collect()
}

/// Gives the channel that was picked. Enter picks the first that the search finds.
fn list_ui(ui: &mut Ui, search: &mut String, studio: &Studio) -> Option<Channel> {
    ui.set_width(210.0);
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
    let field = ui.add(TextEdit::singleline(search).hint_text("Find a channel").desired_width(f32::INFINITY));
    widgets::name_for_readers(&field, || "Find a channel".into());
    field.request_focus();
    let wanted = fold(search);
    let mut found = grouped_channels(studio);
    found.retain(|(_, channel)| fold(&channel.to_string()).contains(&wanted));
    let mut picked = if is_entered { found.first().map(|(_, channel)| channel.clone()) } else { None };
    ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).auto_shrink(false).show(ui, |ui| {
        if found.is_empty() {
            widgets::hint(ui, "No channel has such a name.");
        }
        for group in found.chunk_by(|(a, _), (b, _)| a == b) {
            ui.label(widgets::title(ui, group[0].0));
            for (_, channel) in group {
                let mut name = RichText::new(channel.to_string());
                let mut help = "Show its curve, and give it keys";
                if !studio.shown_face().is_moved_by(channel) {
                    name = name.weak();
                    help = "This face has nothing that it moves. Exported curves still have it.";
                }
                if ui.selectable_label(channel == studio.keyed_channel(), name).on_hover_text(help).clicked()
                {
                    picked = Some(channel.clone());
                }
            }
        }
    });
    if picked.is_some() {
        ui.close();
    }
    picked
}
