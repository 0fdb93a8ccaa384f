//! A preset that is accepted saves and reads back, and gives a face of finite numbers.
#![no_main]

use mouthpiece::engine::preset::Part;
use mouthpiece::engine::{Evaluator, Inputs, Preset};
use mouthpiece::track::{Event, Track, Viseme};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(preset) = Preset::from_json(text) else { return };
    Preset::from_json(&preset.to_json(Part::Whole)).unwrap();
    let events = (0..).zip(Viseme::ALL).map(|(sample, viseme)| Event::new(sample, viseme, 1.0));
    let mut evaluator =
        Evaluator::new(&Track::new(20, events.collect()).unwrap(), &preset, &Inputs::default());
    for frame in 0..12 {
        assert!(evaluator.at(f64::from(frame) / 10.0).values.iter().all(|value| value.is_finite()));
    }
});
