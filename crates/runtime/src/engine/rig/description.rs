//! A binding in words.

use super::binding::Binding;
use super::link::{Drive, Link};
use super::skeleton::BoneRole;
use crate::channel::{Arkit, Channel};

impl Binding {
    /// Such as "Jaw_Open on Head, Teeth", or "ih ×0.40 on Face + aa ×0.10 on Face".
    pub fn describe(&self, links: &[Link]) -> String {
        let mut shapes: Vec<(String, Vec<&str>)> = Vec::new();
        for link in links {
            let gain = if link.gain == 1.0 { String::new() } else { format!(" ×{:.2}", link.gain) };
            let shape = format!("{}{gain}", self.rig.control_name(link.control));
            let path = link.mesh.map_or("its materials", |mesh| &self.rig.meshes[mesh].path);
            let mesh = path.rsplit('/').next().unwrap_or_default();
            match shapes.iter_mut().find(|(other, _)| *other == shape) {
                Some((_, meshes)) => meshes.push(mesh),
                None => shapes.push((shape, vec![mesh])),
            }
        }
        let texts = shapes.iter().map(|(shape, meshes)| format!("{shape} on {}", meshes.join(", ")));
        texts.collect::<Vec<_>>().join(" + ")
    }

    /// As [`Self::describe`], for all that a channel moves: "Jaw_Open on Head + bone JawRoot".
    pub fn describe_channel(&self, channel: &Channel) -> String {
        let links = self.links_of(channel);
        let shapes = (!links.is_empty()).then(|| self.describe(links));
        let bones = self.bones_of(channel).map(|bone| format!("bone {}", self.rig.bones[bone].name));
        Vec::from_iter(shapes.into_iter().chain(bones)).join(" + ")
    }

    /// What opens the mouth, such as "viseme shapes" or "a jaw bone". `None` if nothing does.
    pub fn talks_with(&self) -> Option<&'static str> {
        let is_lips = |channel: &&Channel| channel.shapes_the_mouth() && **channel != Arkit::JawOpen.into();
        let has_lips = self.links.keys().filter(is_lips).any(|channel| self.speaks_through(channel));
        let has_jaw_shape = self.links_of(&Arkit::JawOpen.into()).iter().any(|link| self.moves(link));
        Some(match (self.drive, self.bone(BoneRole::Jaw)) {
            (Drive::Visemes, Some(_)) => "viseme shapes and a jaw bone",
            (Drive::Arkit, Some(_)) if has_lips || has_jaw_shape => "ARKit shapes and a jaw bone",
            (Drive::Arkit, Some(_)) => "a jaw bone",
            (Drive::Arkit, None) if !self.sizes().is_empty() => "sizes of an open mouth",
            (Drive::Arkit, None) if !has_lips && !has_jaw_shape => return None,
            (drive, None) => drive.name(),
        })
    }
}

/// The built-in channels for which `has` is true, with visemes by their bare names.
pub fn bound_names(has: impl Fn(&Channel) -> bool) -> Vec<String> {
    let name = |channel| match channel {
        Channel::Viseme(viseme) => viseme.to_string(),
        other => other.to_string(),
    };
    Channel::built_in().filter(has).map(name).collect()
}
