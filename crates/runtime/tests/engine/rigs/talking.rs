//! Every kind of rig talks, shuts its lips, and answers to the settings.

use mouthpiece_runtime::engine::preset::{FieldKind, Settings};
use mouthpiece_runtime::engine::rig::{Binding, BoneRole};
use mouthpiece_runtime::engine::{Evaluator, Expression, Inputs, LayerSource, Preset, Readouts};
use mouthpiece_runtime::track::{Track, Viseme};

use super::{bind, bind_with, rig};
use crate::track;

/// Shapes, bones, and the shapes that part the lips.
const KINDS: [(&str, &str, &str); 8] = [
    ("", "Neck, Head, Jaw", ""),
    ("mouthPucker mouthStretchLeft", "Neck, Head, Jaw", ""),
    ("O EE MBP FV", "Neck, Head, Jaw", "O EE FV"),
    ("mouthOpen", "", "mouthOpen"),
    ("jawOpen mouthFunnel", "", "jawOpen mouthFunnel"),
    ("saySmall sayMedium sayLarge", "", "saySmall sayMedium sayLarge"),
    ("A", "", "A"),
    ("A I U E O", "", "A I U E O"),
];

fn line() -> Track {
    use Viseme::*;
    let sounds = [SS, DD, Ou, Nn, Kk, Aa, PP, Aa, FF, E, Sil, Sil, Sil, TH, Oh, RR, Ih, Sil];
    track(&Vec::from_iter((400..).step_by(120).zip(sounds)))
}

/// Each shape's weight, and then the jaw bone's turn in radians.
fn pose_at(binding: &Binding, evaluator: &mut Evaluator, time_s: f64) -> Vec<f32> {
    let mut driver = binding.driver(evaluator);
    let frame = evaluator.at(time_s);
    let mut pose = driver.weights(frame).to_vec();
    let jaw = driver.turns(frame).iter().find(|turn| turn.role == BoneRole::Jaw);
    pose.extend(jaw.map(|jaw| 2.0 * jaw.turn[0].asin()));
    pose
}

#[test]
fn every_kind_opens_on_a_vowel_and_shuts_on_p_under_any_emotion() {
    let surprised =
        Inputs { emotion: LayerSource::Expression(Expression::Surprised).into(), ..Inputs::default() };
    for (shapes, bones, parting) in KINDS {
        let binding = bind(rig(shapes, bones));
        for inputs in [&Inputs::default(), &surprised] {
            let mut evaluator = Evaluator::new(&line(), &Preset::natural(), inputs);
            let mut opening_at = |time_s| {
                let names = shapes.split_whitespace().map(Some).chain([None]);
                let parts =
                    |name: Option<&str>| name.is_none_or(|name| parting.split(' ').any(|part| part == name));
                let pose = pose_at(&binding, &mut evaluator, time_s);
                names.zip(pose).filter(|&(name, _)| parts(name)).map(|(_, value)| value).sum::<f32>()
            };
            let [open, shut] = [opening_at(1.05), opening_at(1.16)];
            assert!(open > 0.12 && shut < 1e-4, "{shapes}{bones} opens by {open} on aa and {shut} on p");
        }
    }
}

#[test]
fn sizes_take_over_from_each_other_as_the_mouth_opens() {
    let binding = bind_with(rig("c a b", ""), r#""sizes": ["a", "b", "c"]"#);
    let strongest = |jaw_open: f32| {
        let mut preset = Preset { composition: None, ..Preset::default() };
        preset.envelope.intensity = f64::from(jaw_open) / 0.72;
        let mut evaluator = Evaluator::new(&Track::default(), &preset, &Inputs::default());
        let weights = binding.driver(&evaluator).weights(evaluator.holding(Viseme::Aa, 0.0)).to_vec();
        assert!(weights.iter().sum::<f32>() <= 1.001);
        let shape = (0..3).max_by(|&a, &b| weights[a].total_cmp(&weights[b])).unwrap();
        binding.rig.shapes[shape].name.clone()
    };
    assert_eq!([0.1, 0.3, 0.5, 1.0].map(strongest), ["a", "b", "c", "c"]);
}

/// The default preset with each of a group's settings changed in turn.
fn changed<G: Settings>(group: fn(&mut Preset) -> &mut G) -> impl Iterator<Item = (&'static str, Preset)> {
    G::FIELDS.iter().map(move |field| {
        let mut preset = Preset::natural();
        match &field.kind {
            FieldKind::Switch(value) => *value(group(&mut preset)) ^= true,
            FieldKind::Number(value, scale) => {
                let value = value(group(&mut preset));
                let (lowest, highest) = scale.usual.clone().into_inner();
                *value = if *value - lowest > 0.2 * (highest - lowest) { lowest } else { highest };
            }
        }
        (field.key, preset)
    })
}

#[test]
fn a_setting_that_moves_an_arkit_face_moves_every_kind_or_says_why_not() {
    let played = |binding: &Binding, preset: &Preset| {
        let mut evaluator = Evaluator::new(&line(), preset, &Inputs::default());
        Vec::from_iter((0..160).flat_map(|frame| pose_at(binding, &mut evaluator, f64::from(frame) * 0.02)))
    };
    let acts = |binding: &Binding, preset: &Preset| {
        played(binding, preset)
            .iter()
            .zip(played(binding, &Preset::natural()))
            .any(|(a, b)| (a - b).abs() > 1e-3)
    };
    let poses = Preset::natural().poses;
    let names = Vec::from_iter(poses.channels().into_iter().map(ToString::to_string));
    let whole_face = bind(rig(&names.join(" "), ""));
    let settings = changed(|preset| &mut preset.envelope)
        .chain(changed(|preset| &mut preset.articulation))
        .chain(changed(|preset| &mut preset.motion));
    let acting = Vec::from_iter(settings.filter(|(_, preset)| acts(&whole_face, preset)));
    assert!(acting.len() >= 15, "only {} settings act at all", acting.len());
    let mut wrong = Vec::new();
    for (shapes, bones, _) in KINDS {
        let binding = bind(rig(shapes, bones));
        for (key, preset) in &acting {
            let why_not = binding.why_unchanged_by(key, preset);
            if acts(&binding, preset) == why_not.is_some() {
                wrong.push(format!("{key} on {shapes}{bones}: {why_not:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_readouts_speak_of_what_the_rig_has() {
    for (shapes, bones, opening, count) in [
        ("jawOpen", "", "jawOpen 0.72", "· 1 shape bound"),
        ("", "Neck, Head, Jaw", "jawOpen 0.72", "· 1 bone bound"),
        ("mouthPucker", "Neck, Head, Jaw", "jawOpen 0.72", "· 1 shape and 1 bone bound"),
        ("A I U E O", "", "viseme weight 1.00", "· 5 shapes bound"),
    ] {
        let binding = bind(rig(shapes, bones));
        let mut preset = Preset { composition: None, ..Preset::default() };
        preset.envelope.intensity = 1.0;
        let mut evaluator = Evaluator::new(&Track::default(), &preset, &Inputs::default());
        evaluator.holding(Viseme::Aa, 0.0);
        let text = Readouts::of_rig(&evaluator, &binding, &binding.driver(&evaluator), true, 0.0).to_string();
        assert!(text.contains(opening) && text.ends_with(count), "{text}");
    }
}
