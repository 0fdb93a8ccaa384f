use mouthpiece_runtime::channel::Arkit::{self, *};
use mouthpiece_runtime::channel::{Channel, Rotation};
use mouthpiece_runtime::engine::preset::Part;
use mouthpiece_runtime::engine::{
    BlendMode, Curves, EngineComponents, Evaluator, Inputs, Layer, LayerInput, LayerSource, LipSync, Preset,
    Profile, Region,
};
use mouthpiece_runtime::track::Viseme::{Aa, PP, Sil};

use crate::{assert_near, track};

fn sliders(values: &[(Arkit, f32)]) -> LayerInput {
    LayerSource::Sliders(values.iter().map(|&(arkit, value)| (arkit.into(), value)).collect()).into()
}

/// `aa` at 1.5 (jawOpen 1.08) from 1 s to 3 s, with jawOpen 0.5 on the emotion layer and 0.25 on the custom one.
fn speaking(edit: impl FnOnce(&mut Option<Profile>)) -> Evaluator {
    let mut preset = Preset::default();
    preset.envelope.intensity = 1.5;
    preset.envelope.smoothing_per_s = 0.0;
    preset.envelope.attack_decay_ms = 0.0;
    edit(&mut preset.composition);
    let emotion = sliders(
        &[JawOpen, JawLeft, BrowInnerUp, EyeWideLeft, CheekPuff, MouthSmileLeft].map(|arkit| (arkit, 0.5)),
    );
    let inputs =
        Inputs { emotion, custom: sliders(&[(JawOpen, 0.25), (MouthLeft, 0.25)]), ..Inputs::default() };
    Evaluator::new(&track(&[(1000, Aa), (3000, Sil), (3500, Aa), (4000, Sil)]), &preset, &inputs)
}

fn with_mouth(mode: BlendMode, region_normalised: bool, all_normalised: bool) -> Evaluator {
    speaking(|profile| {
        let profile = profile.as_mut().unwrap();
        let mouth = &mut profile.regions[Region::Mouth];
        mouth.mode = mode;
        mouth.normalize = region_normalised;
        mouth.speaking_custom = 1.0;
        profile.global_normalization = all_normalised;
    })
}

#[test]
fn names_fall_into_the_documented_regions() {
    let patterns = Profile::default().patterns;
    for (name, expected) in [
        ("jawOpen", (Region::Mouth, Some("Jaw_Open"))),
        ("JAW-open", (Region::Mouth, Some("Jaw_Open"))),
        ("tongueOut", (Region::Mouth, Some("Tongue"))),
        ("jawLeft", (Region::Jaw, Some("Jaw_L"))),
        ("browInnerUp", (Region::Brow, Some("Brow"))),
        ("eyeLookUpLeft", (Region::Eye, Some("Eye_Look"))),
        ("noseSneerLeft", (Region::Cheek, Some("Nose"))),
        ("Cheek_Lip_Pull", (Region::Mouth, Some("Lip"))),
        ("Ear_Wiggle", (Region::Other, None)),
    ] {
        assert_eq!(patterns.classifier()(name), expected, "{name}");
    }
}

#[test]
fn the_documented_weights_apply_when_idle_and_speaking() {
    let mut evaluator = speaking(|_| ());
    for (channel, idle, talking) in [
        (MouthSmileLeft, 1.0, 0.2),
        (BrowInnerUp, 1.0, 0.85),
        (EyeWideLeft, 0.8, 0.7),
        (CheekPuff, 1.0, 0.7),
        (JawLeft, 0.5, 0.1),
    ] {
        assert_near(evaluator.at(0.0).value(channel), 0.5 * idle);
        assert_near(evaluator.at(2.0).value(channel), 0.5 * talking);
    }
    assert_eq!(evaluator.at(2.0).value(MouthLeft), 0.0, "custom weights are 0");
}

#[test]
fn viseme_shapes_are_in_the_mouth_whatever_the_patterns_leave_out() {
    for name in ["viseme_aa", "vrc.v_oh", "V_Open", "あ"] {
        assert_eq!(Profile::default().patterns.classifier()(name), (Region::Mouth, None), "{name}");
    }
    for json in ["{}", r#"{"composition": null}"#] {
        let mut player = LipSync::new(Preset::from_json(json).unwrap()).unwrap();
        player.bind_face(["viseme_aa"]);
        player.play(&track(&[(0, Aa), (3000, Sil)]));
        player.update_at(0.0, 2.0);
        let mut weights = [0.0];
        player.write_to(&mut weights);
        assert_near(weights[0], 0.4);
    }
}

#[test]
fn a_game_with_one_component_gets_only_what_that_one_does() {
    let played = |engine_components| {
        let mut preset = Preset { engine_compatible: true, engine_components, ..Preset::default() };
        preset.envelope.smoothing_per_s = 0.0;
        preset.envelope.attack_decay_ms = 0.0;
        preset.articulation.seal_closures = true;
        assert_eq!(Preset::from_json(&preset.to_json(Part::Whole)).unwrap(), preset);
        let inputs = Inputs { emotion: sliders(&[(JawOpen, 0.5), (BrowInnerUp, 0.5)]), ..Inputs::default() };
        let mut evaluator = Evaluator::new(&track(&[(1000, Aa), (2000, PP), (2100, Sil)]), &preset, &inputs);
        assert_eq!(evaluator.at(2.05).seal, 0.0);
        let frame = evaluator.at(1.03);
        [frame.value(JawOpen), frame.value(BrowInnerUp)]
    };
    // 30 ms into the ramp of 150 ms, the speech factor is 0.2.
    for components in [EngineComponents::Both, EngineComponents::Composition] {
        let [jaw, brow] = played(components);
        assert_near(jaw, 0.288 * 0.2 + 0.5 * 0.84);
        assert_near(brow, 0.5 * 0.97);
    }
    let [jaw, brow] = played(EngineComponents::LipSync);
    assert_near(jaw, 0.288);
    assert_near(brow, 0.5);
}

#[test]
fn each_kind_of_channel_keeps_its_own_range() {
    let channels = vec![BrowInnerUp.into(), Channel::from_name("Ear_Wiggle"), Rotation::HeadYaw.into()];
    let layer = |row: [f32; 3]| {
        let mut curves = Curves::new(channels.clone());
        assert!(curves.push_row(0.0, &row));
        LayerInput::from(LayerSource::Curves { name: String::new(), curves: curves.into() })
    };
    let inputs =
        Inputs { emotion: layer([-0.5, -0.8, -30.0]), custom: layer([0.25, 0.5, 5.0]), ..Inputs::default() };
    for (mode, ear) in
        [(BlendMode::WeightedAdditive, -0.3), (BlendMode::Max, -0.8), (BlendMode::Override, -0.8)]
    {
        let mut preset = Preset::default();
        let regions = &mut preset.composition.as_mut().unwrap().regions;
        regions[Region::Brow].idle_custom = 1.0;
        regions[Region::Other].idle_custom = 1.0;
        regions[Region::Other].mode = mode;
        let mut player = LipSync::new(preset).unwrap();
        player.bind_face(["browInnerUp", "Ear_Wiggle", "headYaw"]);
        player.set_inputs(inputs.clone());
        player.play(&track(&[(2000, Aa), (4000, Sil)]));
        assert_near(player.update_at(0.0, 3.0).degrees(Rotation::HeadYaw), -25.0);
        assert_near(player.update_at(0.0, 0.0).degrees(Rotation::HeadYaw), -25.0);
        let mut weights = [9.0; 3];
        player.write_to(&mut weights);
        assert_near(weights[0], 0.25);
        assert_near(weights[1], ear);
        assert_eq!(weights[2], 9.0, "degrees are no shape's weight");
    }
}

#[test]
fn speech_ramps_up_bridges_a_short_rest_and_ramps_down_after_the_pause() {
    let mut evaluator = speaking(|_| ());
    for (seconds, factor) in
        [(0.99, 0.0), (1.075, 0.5), (1.15, 1.0), (3.45, 1.0), (4.6, 1.0), (4.8, 0.5), (5.0, 0.0)]
    {
        assert_near(evaluator.at(seconds).speech_factor, factor);
    }
}

#[test]
fn each_mode_and_normalisation_clamps_as_documented() {
    use BlendMode::*;
    for (mode, region, all, jaw) in [
        (WeightedAdditive, false, false, 1.0),
        (Max, false, false, 1.08),
        (Max, true, false, 1.0),
        (Override, false, false, 1.08),
        (Override, false, true, 1.0),
    ] {
        assert_near(with_mouth(mode, region, all).at(2.0).value(JawOpen), jaw);
    }
    // In the rest, lip sync is zero: emotion gives 0.1 and custom 0.25.
    for (mode, jaw) in [(WeightedAdditive, 0.35), (Max, 0.25), (Override, 0.1)] {
        assert_near(with_mouth(mode, false, false).at(3.2).value(JawOpen), jaw);
    }
}

#[test]
fn the_explanation_shows_the_clamp_and_normalised_shares() {
    let mut evaluator = with_mouth(BlendMode::WeightedAdditive, true, false);
    evaluator.at(2.0);
    let why = evaluator.explain(JawOpen as usize);
    assert_near(why.mix.unclamped, 1.43);
    assert_near(why.mix.shares[Layer::LipSync], 1.08 / 1.43);
    assert_near(why.mix.shares[Layer::Emotion], 0.1 / 1.43);
    assert_eq!((why.value, why.pattern.as_deref()), (1.0, Some("Jaw_Open")));
}

#[test]
fn a_cleared_profile_takes_the_largest_unweighted_layer() {
    let mut evaluator = speaking(|profile| *profile = None);
    assert_near(evaluator.at(2.0).value(JawOpen), 1.08);
    assert_near(evaluator.at(2.0).value(MouthSmileLeft), 0.5);
    assert_near(evaluator.at(0.0).value(MouthLeft), 0.25);
}

#[test]
fn curves_are_joined_by_lines_and_their_ends_hold() {
    let mut curves = Curves::new(vec![BrowInnerUp.into(), Channel::from_name("Ear_Wiggle")]);
    assert!(
        curves.push_row(1.0, &[0.2, 1.0])
            && curves.push_row(2.0, &[0.6, 0.0])
            && !curves.push_row(1.5, &[0.0, 0.0])
    );
    let emotion = LayerInput {
        source: LayerSource::Curves { name: String::new(), curves: curves.into() },
        strength: 0.5,
        ..LayerInput::default()
    };
    let mut evaluator =
        Evaluator::new(&track(&[]), &Preset::default(), &Inputs { emotion, ..Inputs::default() });
    for (seconds, brow) in [(0.0, 0.1), (1.5, 0.2), (9.0, 0.3)] {
        assert_near(evaluator.at(seconds).value(BrowInnerUp), brow);
    }
    assert_near(*evaluator.at(1.5).values.last().unwrap(), 0.25);
}

#[test]
fn an_eased_override_gives_the_jaw_to_speech_without_a_snap() {
    let largest_step_and_jaws = |ease_override| {
        let mut preset = Preset::natural();
        let profile = preset.composition.as_mut().unwrap();
        profile.regions[Region::Mouth].mode = BlendMode::Override;
        profile.ease_override = ease_override;
        let inputs = Inputs { emotion: sliders(&[(JawOpen, 0.5)]), ..Inputs::unacted() };
        let mut evaluator = Evaluator::new(&track(&[(1000, Aa), (2000, Sil)]), &preset, &inputs);
        let jaw: Vec<_> = (0..4000).map(|ms| evaluator.at(f64::from(ms) / 1000.0).value(JawOpen)).collect();
        (jaw.array_windows().map(|[a, b]| (b - a).abs()).fold(0.0, f32::max), [jaw[0], jaw[1500], jaw[3999]])
    };
    let (documented_step, documented_jaws) = largest_step_and_jaws(false);
    let (eased_step, eased_jaws) = largest_step_and_jaws(true);
    assert!(documented_step > 0.2 && eased_step < 0.01, "{documented_step} and {eased_step}");
    assert_eq!(eased_jaws, documented_jaws);
}
