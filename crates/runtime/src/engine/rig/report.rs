//! What a rig can and cannot do under a preset.

use std::collections::BTreeSet;

use super::binding::Binding;
use super::bindings::Bindings;
use super::link::{Drive, Origin};
use super::skeleton::BoneRole;
use crate::channel::{Arkit, Channel};
use crate::engine::evaluator::Evaluator;
use crate::engine::inputs::Inputs;
use crate::engine::preset::Preset;
use crate::engine::preset::profile::Region;
use crate::track::{Track, Viseme};

/// Visemes look alike if no shape differs by more than this share of the preset's intensity.
const ALIKE: f32 = 0.07;

/// What a rig can and cannot do under a preset.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// What speech would move, but the rig has no shape for, or only one that moves nothing.
    pub missing: Vec<Channel>,
    /// Groups of visemes that cannot be told apart on this rig.
    pub alike: Vec<Vec<Viseme>>,
    /// Shapes that no standard channel moves, with their regions. Poses can use them by name.
    pub own: Vec<(String, Region)>,
    /// What keeps it from talking as it should, in plain words.
    pub problems: Vec<String>,
}

impl Report {
    /// Such as "sil = PP".
    pub fn alike_text(group: &[Viseme]) -> String {
        Vec::from_iter(group.iter().map(|viseme| viseme.name())).join(" = ")
    }

    /// `bindings` are those that the binding was made with.
    pub fn new(binding: &Binding, bindings: &Bindings, preset: &Preset) -> Self {
        let mut evaluator = Evaluator::new(&Track::default(), preset, &Inputs::default());
        let by_visemes = binding.drive == Drive::Visemes;
        let mut wanted: Vec<Channel> = preset.poses.channels().into_iter().cloned().collect();
        if by_visemes {
            wanted.retain(|channel| !channel.shapes_the_mouth());
            wanted.extend(Viseme::ALL[1..].iter().map(|&viseme| Channel::Viseme(viseme)));
        }

        let standard = binding.links.iter().filter(|(channel, _)| !matches!(channel, Channel::Own(_)));
        let controls = standard
            .flat_map(|(_, links)| links)
            .flat_map(|link| binding.rig.shapes_of(link.control).chain([link.control]));
        let in_use: BTreeSet<_> = controls.map(|control| binding.rig.control_name(control)).collect();
        let names = binding.rig.names();
        let own = {
            let classify = evaluator.profile().patterns.classifier();
            names.difference(&in_use).map(|&name| (name.to_owned(), classify(name).0)).collect()
        };
        let alike = alike(&held_visemes(binding, &mut evaluator), preset.envelope.intensity as f32);

        let gone_shapes = bindings.shapes().filter(|name| !names.contains(name));
        let chosen_bones = bindings.bones.values().flatten().map(String::as_str);
        let gone_bones = chosen_bones.filter(|name| binding.rig.bone_named(name).is_none());
        let mut problems: Vec<_> = gone_shapes
            .chain(gone_bones)
            .map(|name| format!("`{name}` was bound by hand, but the rig no longer has it"))
            .collect();
        if let Some(links) = binding.links.get(&Arkit::JawOpen.into())
            && !links.iter().any(|link| binding.moves(link))
        {
            problems.push(format!("the face's jawOpen shape ({}) moves no vertex", binding.describe(links)));
        }
        if alike.first().is_some_and(|group| group.len() == Viseme::COUNT) {
            problems.push(String::from(if names.is_empty() {
                "the model has no morph targets and no bone that is named as a jaw, so its mouth cannot move"
            } else {
                "speech moves none of its shapes; bind jawOpen, the vowels or a jaw bone by hand"
            }));
        }
        Self {
            missing: wanted.into_iter().filter(|channel| !has_working(binding, channel)).collect(),
            alike,
            own,
            problems,
        }
    }
}

fn has_working(binding: &Binding, channel: &Channel) -> bool {
    binding.links_of(channel).iter().any(|link| link.origin != Origin::StandIn && binding.moves(link))
        || binding.bones_of(channel).next().is_some()
}

/// Each viseme as the rig holds it: its shapes' and expressions' weights, then its jaw bone's.
fn held_visemes(binding: &Binding, evaluator: &mut Evaluator) -> [Vec<f32>; Viseme::COUNT] {
    let mut driver = binding.driver(evaluator);
    Viseme::ALL.map(|viseme| {
        let frame = evaluator.holding(viseme, 0.0);
        let mut weights = driver.weights(frame).to_vec();
        weights.extend(driver.expression_weights());
        let jaw = driver.turns(frame).iter().find(|turn| turn.role == BoneRole::Jaw);
        weights.extend(jaw.map(|jaw| 2.0 * jaw.turn[3].min(1.0).acos().to_degrees() / Binding::JAW_DEGREES));
        weights
    })
}

fn alike(held: &[Vec<f32>; Viseme::COUNT], intensity: f32) -> Vec<Vec<Viseme>> {
    let mut groups: Vec<Vec<Viseme>> = Vec::new();
    for (viseme, weights) in Viseme::ALL.into_iter().zip(held) {
        let near = |other: &[f32]| other.iter().zip(weights).all(|(a, b)| (a - b).abs() <= ALIKE * intensity);
        match groups.iter_mut().find(|group| near(&held[group[0] as usize])) {
            Some(group) => group.push(viseme),
            None => groups.push(vec![viseme]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}
