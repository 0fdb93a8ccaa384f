//! Hand keys, and the account that each stage gives.

use mouthpiece_runtime::channel::Arkit::{BrowDownLeft, BrowDownRight, JawOpen};
use mouthpiece_runtime::channel::{Channel, Rotation};
use mouthpiece_runtime::engine::rig::{Binding, Bindings, Rig};
use mouthpiece_runtime::engine::{
    Evaluator, Expression, Inputs, Key, KeyCurve, KeyMode, Layer, LayerSource, Preset, Tangent,
    lips_are_closed,
};
use mouthpiece_runtime::track::Viseme::{Aa, PP, Sil};

use crate::{assert_near, track};

fn curve(channel: impl Into<Channel>, mode: KeyMode, tangent: Tangent, keys: &[(f64, f32)]) -> KeyCurve {
    let keys: Vec<_> = keys.iter().map(|&(time_s, value)| Key { time_s, value, tangent }).collect();
    KeyCurve {
        channel: channel.into(),
        linked: None,
        mode,
        keys: keys.try_into().unwrap(),
        falloff_s: 0.0,
        breaks_seal: false,
    }
}

fn held(mode: KeyMode, [start_s, end_s]: [f64; 2], value: f32) -> KeyCurve {
    curve(JawOpen, mode, Tangent::Eased, &[(start_s, value), (end_s, value)])
}

/// `jawOpen` is 0.288, apart from a sealed p from 8 to 8.2 s.
fn speaking(inputs: &Inputs) -> Evaluator {
    let mut preset = Preset::default();
    preset.articulation.seal_closures = true;
    Evaluator::new(&track(&[(0, Aa), (8000, PP), (8200, Aa), (12_000, Sil)]), &preset, inputs)
}

fn keyed(keys: Vec<KeyCurve>) -> Evaluator {
    speaking(&Inputs { keys, ..Inputs::default() })
}

#[test]
fn keys_offset_scale_or_replace_over_their_span_and_fade_over_the_falloff() {
    for (mode, value, inside) in [
        (KeyMode::Offset, 0.2, 0.488),
        (KeyMode::Offset, -0.5, 0.0),
        (KeyMode::Scale, 2.0, 0.576),
        (KeyMode::Replace, 0.9, 0.9),
    ] {
        let mut evaluator = keyed(vec![KeyCurve { falloff_s: 0.4, ..held(mode, [2.0, 3.0], value) }]);
        let halfway = f64::midpoint(0.288, inside);
        for (seconds, jaw) in
            [(1.6, 0.288), (1.8, halfway), (2.0, inside), (3.0, inside), (3.2, halfway), (3.5, 0.288)]
        {
            assert_near(evaluator.at(seconds).value(JawOpen), jaw);
        }
    }
}

#[test]
fn tangents_shape_the_way_to_the_next_key_and_angles_are_keyed_in_degrees() {
    for (tangent, degrees) in [(Tangent::Linear, -10.0), (Tangent::Eased, -6.25), (Tangent::Stepped, 0.0)] {
        let turn = curve(Rotation::HeadYaw, KeyMode::Replace, tangent, &[(2.0, 0.0), (6.0, -40.0)]);
        let mut evaluator = keyed(vec![turn]);
        assert_near(evaluator.at(3.0).degrees(Rotation::HeadYaw), degrees);
        assert_near(evaluator.at(6.0).degrees(Rotation::HeadYaw), -40.0);
    }
}

#[test]
fn a_later_curve_acts_on_an_earlier_one_which_goes_on_after_it() {
    let mut evaluator =
        keyed(vec![held(KeyMode::Scale, [3.0, 4.0], 0.5), held(KeyMode::Replace, [2.0, 6.0], 0.8)]);
    assert_near(evaluator.at(3.5).value(JawOpen), 0.4);
    assert_near(evaluator.at(5.0).value(JawOpen), 0.8);
}

#[test]
fn a_linked_channel_takes_the_same_keys() {
    let left = curve(BrowDownLeft, KeyMode::Replace, Tangent::Linear, &[(2.0, 0.0), (4.0, 0.8)]);
    assert_near(keyed(vec![left.clone()]).at(3.0).value(BrowDownRight), 0.0);
    let mut both = keyed(vec![KeyCurve { linked: Some(BrowDownRight.into()), ..left }]);
    assert_near(both.at(3.0).value(BrowDownLeft), 0.4);
    assert_near(both.at(3.0).value(BrowDownRight), 0.4);
}

#[test]
fn a_seal_wins_unless_the_key_says_otherwise() {
    let open = held(KeyMode::Replace, [7.0, 9.0], 0.8);
    assert!(lips_are_closed(keyed(vec![open.clone()]).at(8.1).arkit()));
    assert_near(keyed(vec![KeyCurve { breaks_seal: true, ..open }]).at(8.1).value(JawOpen), 0.8);
}

#[test]
fn stored_keys_read_back_and_disordered_ones_are_refused() {
    let keys = held(KeyMode::Scale, [2.0, 3.0], 0.5);
    let json = serde_json::to_string(&keys).unwrap();
    assert_eq!(serde_json::from_str::<KeyCurve>(&json).unwrap(), keys);
    let error = serde_json::from_str::<KeyCurve>(&json.replace("3.0", "1.0")).unwrap_err();
    assert!(error.to_string().contains("rising times"), "{error}");
}

#[test]
fn the_explanation_follows_a_value_through_every_stage() {
    let mut evaluator = speaking(&Inputs {
        emotion: LayerSource::Expression(Expression::Surprised).into(),
        keys: vec![held(KeyMode::Offset, [1.0, 9.0], 0.25)],
        ..Inputs::default()
    });
    evaluator.feed(Layer::Emotion, &JawOpen.into(), 0.25);
    evaluator.at(4.0);
    let why = evaluator.explain(JawOpen as usize);
    let sources: Vec<_> = why.sources.iter().map(|share| (share.source, share.layer)).collect();
    assert_eq!(
        sources,
        [("Speech", Layer::LipSync), ("Expression", Layer::Emotion), ("Host", Layer::Emotion)]
    );
    assert_near(why.sources[2].change, 0.25);
    assert_near(why.mix.value, 0.288 + 0.2 * 0.75);
    assert_near(why.keyed, 0.438 + 0.25);

    // Where viseme shapes do the talking, the jaw still takes the emotion and the key.
    let rig = Rig::with_shapes(["jawOpen", "viseme_aa", "viseme_O", "viseme_E"]).into();
    let driver = Binding::new(rig, &Bindings::default(), &Default::default()).driver(&evaluator);
    let [share] = driver.explain(evaluator.frame(), JawOpen as usize)[..] else { panic!("one shape") };
    assert!(share.without_speech);
    assert_near(share.weight, 0.15 + 0.25);

    evaluator.at(8.1);
    let why = evaluator.explain(JawOpen as usize);
    assert!(why.keyed > 0.39);
    assert_near(why.value, 0.1);
}

#[test]
fn keys_on_the_jaw_open_and_close_a_face_that_has_only_viseme_shapes() {
    let open_shape = |names: &[&str], keys: Vec<KeyCurve>, seconds: f64| {
        let mut evaluator = keyed(keys);
        let rig = Rig::with_shapes(names.iter().copied()).into();
        let mut driver = Binding::new(rig, &Bindings::default(), &Default::default()).driver(&evaluator);
        driver.weights(evaluator.at(seconds))[0]
    };
    let with_jaw = ["viseme_aa", "viseme_O", "viseme_E", "jawOpen"];
    let jawless = &with_jaw[..3];
    let plain = f64::from(open_shape(jawless, Vec::new(), 4.0));
    let wider = || vec![held(KeyMode::Offset, [1.0, 10.0], 0.09)];
    assert_near(open_shape(jawless, wider(), 4.0), plain + 0.2);
    assert_near(open_shape(jawless, wider(), 8.1), 0.0);
    assert_near(open_shape(&with_jaw, wider(), 4.0), plain);
    for names in [jawless, &with_jaw] {
        assert_near(open_shape(names, vec![held(KeyMode::Scale, [1.0, 10.0], 0.25)], 4.0), 0.25 * plain);
    }
}
