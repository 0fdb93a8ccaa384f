//! How hand keys act: their mode, tangent and falloff, and whether they move both sides.

use super::key_lists::{self, KeyPlace, other_side};
use super::keys::LABEL;
use crate::engine::{KeyCurve, KeyMode, Tangent};
use crate::studio::Studio;

pub(crate) const LONGEST_FALLOFF_S: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct KeyStyle {
    pub mode: KeyMode,
    pub tangent: Tangent,
    pub falloff_s: f64,
    pub links_sides: bool,
}

impl KeyStyle {
    pub const USUAL: Self =
        Self { mode: KeyMode::Offset, tangent: Tangent::Eased, falloff_s: 0.15, links_sides: true };
}

impl Studio {
    /// That of the first selected key, or else of new keys.
    pub(crate) fn key_style(&self) -> KeyStyle {
        let Some(&place) = self.selected_keys().first() else { return self.editor.key_tool.style };
        let curve = &self.key_curves()[place.curve];
        KeyStyle {
            mode: curve.mode,
            tangent: curve.keys.as_slice()[place.key].tangent,
            falloff_s: curve.falloff_s,
            links_sides: curve.linked.is_some(),
        }
    }

    pub(super) fn set_key_tangent(&mut self, tangent: Tangent) {
        self.editor.key_tool.style.tangent = tangent;
        self.change_selected_keys(|key, _| key.tangent = tangent);
    }

    pub(super) fn set_key_falloff(&mut self, falloff_s: f64) {
        let falloff_s = falloff_s.clamp(0.0, LONGEST_FALLOFF_S);
        self.editor.key_tool.style.falloff_s = falloff_s;
        self.change_selected_curves(|curve| curve.falloff_s = falloff_s);
    }

    pub(super) fn set_key_mode(&mut self, mode: KeyMode) {
        self.editor.key_tool.style.mode = mode;
        let mut curves = self.key_curves().to_vec();
        for index in key_lists::curves_of(&self.selected_keys()) {
            key_lists::convert(&mut curves[index], mode, |time_s| self.generated_and_keyed(time_s)[0]);
        }
        self.change_inputs(LABEL, |inputs| inputs.keys = curves);
    }

    /// Unlinking leaves each side a curve of its own, so the face stays as it is. Linking joins such a pair again.
    pub(super) fn link_sides(&mut self, on: bool) {
        self.editor.key_tool.style.links_sides = on;
        let places = self.selected_keys();
        let channel = self.keyed_channel().clone();
        let Some(other) = other_side(&channel) else { return };
        let mut curves = self.key_curves().to_vec();
        let mut redundant = Vec::new();
        for index in key_lists::curves_of(&places) {
            let was_linked = curves[index].linked.is_some();
            let mirrored = KeyCurve { channel: other.clone(), linked: None, ..curves[index].clone() };
            curves[index].channel = channel.clone();
            curves[index].linked = on.then(|| other.clone());
            if was_linked && !on {
                curves.push(mirrored);
            } else if on && !was_linked {
                redundant.extend(curves.iter().position(|curve| *curve == mirrored));
            }
        }
        let curves = key_lists::keeping(&curves, |place, _| !redundant.contains(&place.curve));
        let renumbered = |place: KeyPlace| {
            let gone_before = redundant.iter().filter(|&&gone| gone < place.curve).count();
            KeyPlace { curve: place.curve - gone_before, ..place }
        };
        if !places.is_empty() {
            self.set_key_curves(curves, places.into_iter().map(renumbered).collect());
        }
    }
}
