//! Presets that were stored with the first release give the curves that it gave.
//!
//! Each file in `fixtures/baked-v1` was baked from the line below by release 0.1.0, at 17 frames a second. A row
//! is a channel, then its values in ten-thousandths. `reference` has no `viseme_*` rows, which were too weak.

use mouthpiece_runtime::channel::Arkit::{JawLeft, MouthFunnel};
use mouthpiece_runtime::channel::Channel;
use mouthpiece_runtime::engine::{
    Cues, Curves, EmotionCue, Evaluator, Expression, Inputs, LayerInput, LayerSource, Preset,
};
use mouthpiece_runtime::track::Viseme::*;
use mouthpiece_runtime::track::{Event, LineTiming, Track};

const FPS: f64 = 17.0;

fn track() -> Track {
    #[rustfmt::skip]
    let events = [
        (0, PP, 1.0), (30, Aa, 0.9), (190, FF, 0.8), (260, Ih, 0.6), (280, TH, 1.0), (370, E, 0.7), (480, PP, 0.5),
        (500, PP, 1.0), (560, DD, 1.0), (560, Kk, 0.8), (640, Oh, 1.0), (790, CH, 0.9), (880, Sil, 1.0),
        (1900, SS, 0.7), (2000, Nn, 1.0), (2060, RR, 0.6), (2140, PP, 1.0), (2160, FF, 1.0), (2230, Ou, 0.95),
        (2400, Aa, 0.0), (2480, Aa, 1.0),
    ];
    Track::new(16_000, events.map(|(ms, viseme, weight)| Event::new(16 * ms, viseme, weight)).into()).unwrap()
}

fn inputs() -> Inputs {
    let mut curves = Curves::new(vec![JawLeft.into(), MouthFunnel.into()]);
    assert!(curves.push_row(0.2, &[0.0, 0.5]) && curves.push_row(3.0, &[1.0, 0.0]));
    let cue = |expression, [start_s, end_s]: [f64; 2], [fade_in_s, fade_out_s]: [f64; 2], strength| {
        EmotionCue { expression, start_s, end_s, fade_in_s, fade_out_s, strength }
    };
    let emotions = vec![
        cue(Expression::Laughing, [0.5, 1.2], [0.2, 0.3], 0.8),
        cue(Expression::Neutral, [1.2, 2.1], [0.3, 0.1], 1.0),
    ];
    Inputs {
        emotion: LayerInput {
            source: LayerSource::Expression(Expression::Afraid),
            strength: 0.6,
            ..LayerInput::default()
        },
        custom: LayerInput {
            source: LayerSource::Curves { name: String::new(), curves: curves.into() },
            strength: 0.9,
            ..LayerInput::default()
        },
        cues: Cues { emotions, ..Cues::default() },
        timing: LineTiming { offset_ms: -15.0, rate: 1.05 },
        ..Inputs::default()
    }
}

fn fixture(path: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn assert_bakes_as_before(name: &str, json: &str) {
    let mut evaluator = Evaluator::new(&track(), &Preset::from_json(json).unwrap(), &inputs());
    let baked = fixture(&format!("baked-v1/{name}.txt"));
    let mut unlisted: Vec<Channel> = evaluator.driven().map(|(_, channel)| channel.clone()).collect();
    for (channel, values) in baked.lines().map(|row| row.split_once(' ').unwrap()) {
        let channel = Channel::from_name(channel);
        let index = evaluator.index_of(&channel).unwrap();
        unlisted.retain(|other| *other != channel);
        for (frame, value) in values.split(' ').enumerate() {
            let before = value.parse::<f32>().unwrap() / 10_000.0;
            let now = evaluator.at(frame as f64 / FPS).values[index].min(1.0);
            assert!(
                (now - before).abs() < 1e-4,
                "{name}: {channel} at frame {frame} is {now}, and was {before}"
            );
        }
    }
    unlisted.retain(|channel| !(name == "reference" && matches!(channel, Channel::Viseme(_))));
    assert_eq!(unlisted, [], "{name} drives more than it did");
}

#[test]
fn the_presets_of_the_first_release_bake_as_they_did() {
    for name in ["natural", "reference", "subtle", "cartoon", "mumble", "no-profile"] {
        assert_bakes_as_before(name, &fixture(&format!("presets-v1/{name}.json")));
    }
    assert_bakes_as_before("preset-v1", include_str!("../../../../tests/fixtures/preset-v1.json"));
}

#[test]
fn the_shipped_reference_bakes_as_it_did() {
    assert_bakes_as_before("reference", include_str!("../../../../presets/reference.json"));
}
