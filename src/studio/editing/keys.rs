//! The curve editor: adding, dragging and joining hand keys.

use std::ops::Range;

use super::key_lists::{self, KeyPlace, KeyPlaces, other_side};
use super::{KeyStyle, Selection};
use crate::channel::{Arkit, Channel};
use crate::engine::{Key, KeyCurve, KeyMode, Tangent};
use crate::studio::Studio;

/// The undo menu's name for all of these, so that adding a key and dragging it is one step.
pub(super) const LABEL: &str = "hand keys";

/// What the curve editor does to the channel that it shows.
pub enum KeyCommand {
    ShowChannel(Channel),
    /// Adds a key that brings the curve to a value. Within the reach of other keys, it joins their curve.
    Add {
        time_s: f64,
        value: f32,
    },
    /// Adds keys that change nothing yet: at both ends of the selected blocks, or else at the playhead.
    AddAtSelection,
    /// Takes hold of the curve, which selects or adds the keys that [`Self::Drag`] then moves.
    Grab {
        time_s: f64,
    },
    /// Moves the selected keys from where they were when the drag began. The curve rises by `by` at `held_s`.
    Drag {
        by_s: f64,
        by: f32,
        held_s: f64,
    },
    /// Moves the selected keys so that the first is at a time.
    MoveTo(f64),
    SetValue(f32),
    /// This and the next three change the selected keys, and those that are added from now on.
    SetMode(KeyMode),
    SetTangent(Tangent),
    SetFalloff(f64),
    LinkSides(bool),
    BreakSeal(bool),
    /// Removes all the channel's keys.
    Clear,
}

#[derive(Debug)]
pub(crate) struct KeyTool {
    pub channel: Channel,
    /// Of new keys.
    pub style: KeyStyle,
}

impl Default for KeyTool {
    fn default() -> Self {
        Self { channel: Arkit::JawOpen.into(), style: KeyStyle::USUAL }
    }
}

impl Studio {
    pub(super) fn apply_to_keys(&mut self, command: KeyCommand) {
        match command {
            KeyCommand::ShowChannel(channel) => self.show_channel(channel),
            KeyCommand::Add { time_s, value } => self.add_key_at_value(self.snapped_s(time_s), value),
            KeyCommand::AddAtSelection => {
                match self.selected_blocks_s() {
                    Some(span_s) => self.add_curve(&[span_s.start, span_s.end]),
                    None => self.add_key(self.snapped_s(self.playhead_s()), KeyCurve::keyed_s),
                }
                self.show_directing();
            }
            KeyCommand::Grab { time_s } => self.grab_curve(time_s),
            KeyCommand::Drag { by_s, by, held_s } => self.drag_keys(by_s, by, held_s),
            KeyCommand::MoveTo(time_s) => self.move_keys_to(time_s),
            KeyCommand::SetValue(value) => {
                self.change_selected_keys(|key, curve| key.value = key_lists::allowed_value(curve, value))
            }
            KeyCommand::SetMode(mode) => self.set_key_mode(mode),
            KeyCommand::SetTangent(tangent) => self.set_key_tangent(tangent),
            KeyCommand::SetFalloff(falloff_s) => self.set_key_falloff(falloff_s),
            KeyCommand::LinkSides(on) => self.link_sides(on),
            KeyCommand::BreakSeal(on) => self.change_selected_curves(|curve| curve.breaks_seal = on),
            KeyCommand::Clear => {
                let mut curves = self.key_curves().to_vec();
                curves.retain(|curve| !curve.changes(self.keyed_channel()));
                self.set_key_curves(curves, KeyPlaces::new());
            }
        }
    }

    /// The channel that the curve editor shows.
    pub fn keyed_channel(&self) -> &Channel {
        &self.editor.key_tool.channel
    }

    pub(super) fn key_curves(&self) -> &[KeyCurve] {
        &self.line().inputs.keys
    }

    /// The selected keys, as far as they still exist.
    pub fn selected_keys(&self) -> KeyPlaces {
        let Selection::Keys(places) = &self.editor.selection else { return KeyPlaces::new() };
        let curves = self.key_curves();
        let exists = |place: &KeyPlace| {
            place.find(curves).is_some() && curves[place.curve].changes(self.keyed_channel())
        };
        places.iter().copied().filter(exists).collect()
    }

    /// From the first selected key to the last.
    pub(crate) fn selected_keys_s(&self) -> Option<Range<f64>> {
        key_lists::span_s(self.key_curves(), &self.selected_keys())
    }

    pub(super) fn show_channel(&mut self, channel: Channel) {
        if channel != *self.keyed_channel() && matches!(self.editor.selection, Selection::Keys(_)) {
            self.editor.selection = Selection::Nothing;
        }
        self.editor.key_tool.channel = channel;
    }

    pub(super) fn set_key_curves(&mut self, curves: Vec<KeyCurve>, selected: KeyPlaces) {
        self.editor.selection = Selection::Keys(selected);
        self.change_inputs(LABEL, |inputs| inputs.keys = curves);
    }

    pub(super) fn generated_and_keyed(&mut self, audio_s: f64) -> [f32; 2] {
        self.preview.generated_and_keyed(&self.project, &self.editor.key_tool.channel, audio_s)
    }

    /// A new curve with keys that change nothing.
    fn add_curve(&mut self, times_s: &[f64]) {
        let KeyStyle { mode, tangent, falloff_s, links_sides } = self.editor.key_tool.style;
        let mut neutral_key = |&time_s: &f64| {
            let [_, keyed] = self.generated_and_keyed(time_s);
            Key { time_s, value: key_lists::neutral_value(mode, keyed), tangent }
        };
        let mut keys = Vec::from_iter(times_s.iter().map(&mut neutral_key));
        keys.dedup_by_key(|key| key.time_s);
        let Ok(keys) = keys.try_into() else { return };
        let channel = self.keyed_channel().clone();
        let linked = if links_sides { other_side(&channel) } else { None };
        let mut curves = self.key_curves().to_vec();
        curves.push(KeyCurve { channel, linked, mode, keys, falloff_s, breaks_seal: false });
        let added = key_lists::all_keys_of(&curves, curves.len() - 1..curves.len());
        self.set_key_curves(curves, added);
    }

    /// Adds a key that changes as little as it can. It joins the uppermost curve whose `reach_s` holds it,
    /// if that has the chosen mode or would hide a new curve.
    fn add_key(&mut self, time_s: f64, reach_s: fn(&KeyCurve) -> Range<f64>) {
        let mut curves = self.key_curves().to_vec();
        let reaches = |curve: &KeyCurve| {
            let reach_s = reach_s(curve);
            curve.changes(self.keyed_channel()) && (reach_s.start..=reach_s.end).contains(&time_s)
        };
        let uppermost = (0..curves.len())
            .filter(|&index| reaches(&curves[index]))
            .max_by(|&a, &b| curves[a].span_s().start.total_cmp(&curves[b].span_s().start));
        let modes = [self.editor.key_tool.style.mode, KeyMode::Replace];
        let Some(index) = uppermost.filter(|&index| modes.contains(&curves[index].mode)) else {
            return self.add_curve(&[time_s]);
        };
        let curve = &mut curves[index];
        let [generated, _] = self.generated_and_keyed(time_s);
        let neutral = key_lists::neutral_value(curve.mode, generated);
        let value = neutral + (curve.keys.value_at(time_s) - neutral) * curve.presence(time_s);
        let before = curve.keys.as_slice().iter().rfind(|key| key.time_s <= time_s);
        let tangent = before.map_or(self.editor.key_tool.style.tangent, |before| before.tangent);
        let key = key_lists::insert(curve, Key { time_s, value, tangent });
        self.set_key_curves(curves, [KeyPlace { curve: index, key }].into());
    }

    fn add_key_at_value(&mut self, time_s: f64, value: f32) {
        self.add_key(time_s, KeyCurve::span_s);
        let [_, keyed] = self.generated_and_keyed(time_s);
        self.drag_keys(0.0, value - keyed, time_s);
        self.editor.end_drag();
    }

    fn grab_curve(&mut self, time_s: f64) {
        if self.selected_keys_s().is_some_and(|span_s| span_s.contains(&time_s)) {
            return;
        }
        match self.selected_blocks_s() {
            Some(span_s) if span_s.contains(&time_s) => self.add_curve(&[span_s.start, span_s.end]),
            _ => self.add_key(self.snapped_s(time_s), KeyCurve::keyed_s),
        }
    }

    fn drag_keys(&mut self, by_s: f64, by: f32, held_s: f64) {
        let places = self.selected_keys();
        let mut curves = self.drag_origin().inputs.keys.clone();
        let Some(span_s) = key_lists::span_s(&curves, &places) else { return };
        let room_s = key_lists::room_s(&curves, &places, self.duration_s());
        let snapped_by_s = if by_s == 0.0 { 0.0 } else { self.snapped_s(span_s.start + by_s) - span_s.start };
        let by_s = snapped_by_s.clamp(*room_s.start(), *room_s.end());
        let [under, _] = self.generated_and_keyed(held_s);
        key_lists::change_each(&mut curves, &places, |key, curve| {
            key.time_s += by_s;
            let step = key_lists::rounded(curve, key_lists::value_step(curve.mode, under, by));
            key.value = key_lists::allowed_value(curve, key.value + step);
        });
        self.set_key_curves(curves, places);
    }

    pub(super) fn move_keys_to(&mut self, time_s: f64) {
        if let Some(span_s) = self.selected_keys_s() {
            self.drag_keys(time_s - span_s.start, 0.0, span_s.start);
            self.editor.end_drag();
        }
    }

    pub(super) fn change_selected_keys(&mut self, change: impl Fn(&mut Key, &KeyCurve)) {
        let places = self.selected_keys();
        self.change_inputs(LABEL, |inputs| key_lists::change_each(&mut inputs.keys, &places, change));
    }

    pub(super) fn change_selected_curves(&mut self, change: impl Fn(&mut KeyCurve)) {
        let indices = key_lists::curves_of(&self.selected_keys());
        self.change_inputs(LABEL, |inputs| {
            for index in indices {
                change(&mut inputs.keys[index]);
            }
        });
    }

    pub(super) fn delete_keys(&mut self) {
        let places = self.selected_keys();
        let curves = key_lists::keeping(self.key_curves(), |place, _| !places.contains(&place));
        self.set_key_curves(curves, KeyPlaces::new());
    }

    /// Makes one curve of those that have selected keys, in the mode of the first.
    pub(super) fn join_curves(&mut self) {
        let indices = key_lists::curves_of(&self.selected_keys());
        let mut parts = Vec::from_iter(indices.iter().map(|&index| self.key_curves()[index].clone()));
        let Some(mut joined) = parts.first().cloned() else { return };
        for part in &mut parts {
            key_lists::convert(part, joined.mode, |time_s| self.generated_and_keyed(time_s)[0]);
        }
        key_lists::change_keys(&mut joined, |keys| {
            *keys = parts.iter().flat_map(|part| part.keys.as_slice()).copied().collect()
        });
        let mut curves = key_lists::keeping(self.key_curves(), |place, _| !indices.contains(&place.curve));
        curves.push(joined);
        let places = key_lists::all_keys_of(&curves, curves.len() - 1..curves.len());
        self.set_key_curves(curves, places);
    }

    /// Selects the channel's next or previous key, and says when it is.
    pub(super) fn select_neighbouring_key(&mut self, forward: bool) -> Option<f64> {
        let from_s = self.selected_keys_s().unwrap_or(self.playhead_s()..self.playhead_s());
        let curves = self.key_curves();
        let places = key_lists::all_keys_of(curves, 0..curves.len());
        let shown = places.into_iter().filter(|place| curves[place.curve].changes(self.keyed_channel()));
        let timed = shown.filter_map(|place| Some((place, place.find(curves)?.time_s)));
        let (place, time_s) = if forward {
            timed.filter(|&(_, time_s)| time_s > from_s.end).min_by(|a, b| a.1.total_cmp(&b.1))
        } else {
            timed.filter(|&(_, time_s)| time_s < from_s.start).max_by(|a, b| a.1.total_cmp(&b.1))
        }?;
        self.editor.selection = Selection::Keys([place].into());
        Some(time_s)
    }
}
