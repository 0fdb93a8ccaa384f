//! A line file that is accepted saves and reads back, and plays a face of finite numbers.
#![no_main]

use mouthpiece::engine::{LipSync, PlayableLine, Preset};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(line) = PlayableLine::from_json(text) else { return };
    PlayableLine::from_json(&line.to_json()).unwrap();
    let mut player = LipSync::new(Preset::natural()).unwrap();
    player.play_line(&line.track, line.inputs);
    for frame in 0..12 {
        let time_s = f64::from(frame) / 10.0;
        assert!(player.update_at(time_s, time_s).values.iter().all(|value| value.is_finite()));
    }
});
