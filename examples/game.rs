//! A game playing a preset: `cargo run --example game --no-default-features`.

use mouthpiece::engine::{LipSync, Preset};
use mouthpiece::track::{Event, Viseme};

const SAMPLE_RATE: u32 = 24_000;
const BUFFER_FRAMES: u64 = 512;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut preset = Preset::from_json(include_str!("../presets/natural.json"))?;
    // This game's audio position does not run ahead of its speaker.
    preset.clock.lead_trim_ms = 0.0;
    let mut lip_sync = LipSync::new(preset)?;
    lip_sync.bind_face(["jawOpen", "mouthPucker", "eyeBlinkLeft"]);

    // A speech engine announces its audio, and then sends one batch of events for each sentence.
    lip_sync.begin_turn(SAMPLE_RATE)?;
    let mama = [
        (2400, Viseme::PP),
        (4800, Viseme::Aa),
        (9600, Viseme::PP),
        (12_000, Viseme::Aa),
        (19_200, Viseme::Sil),
    ];
    lip_sync.add_events(mama.map(|(sample, viseme)| Event::new(sample, viseme, 1.0)).into())?;

    let mut weights = [0.0; 3];
    for frame in 0..30 {
        let now_s = f64::from(frame) / 30.0;
        let samples_played = (now_s * f64::from(SAMPLE_RATE)) as u64 / BUFFER_FRAMES * BUFFER_FRAMES;
        let viseme = lip_sync.update(now_s, samples_played).viseme;
        lip_sync.write_to(&mut weights);
        println!("{now_s:.2} s  {viseme:<3} {}", "#".repeat((weights[0] * 60.0) as usize));
    }
    Ok(())
}
