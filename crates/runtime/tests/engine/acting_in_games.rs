//! Acting and expressions in the player.

use mouthpiece_runtime::channel::Arkit::{CheekPuff, EyeBlinkLeft, MouthSmileLeft};
use mouthpiece_runtime::channel::Rotation::{HeadPitch, HeadRoll, HeadYaw};
use mouthpiece_runtime::engine::preset::{ActingStyle, Part};
use mouthpiece_runtime::engine::{Evaluator, Expression, Frame, Inputs, LayerSource, LipSync, Preset};

use crate::acting::talk;
use crate::assert_near;

/// A host that runs at 100 frames a second, and keeps every frame.
struct Game {
    player: LipSync,
    frames: Vec<Frame>,
}

impl Game {
    fn new(preset: Preset) -> Self {
        Self { player: LipSync::new(preset).unwrap(), frames: Vec::new() }
    }

    /// `position_s` is given the time since this call.
    fn run(&mut self, seconds: u32, position_s: impl Fn(f64) -> f64) -> &[Frame] {
        let first = self.frames.len();
        for frame in 0..100 * seconds {
            let now_s = self.frames.len() as f64 / 100.0;
            self.frames.push(self.player.update_at(now_s, position_s(f64::from(frame) / 100.0)).clone());
        }
        &self.frames[first..]
    }

    fn assert_the_head_never_jumped(&self) {
        for rotation in [HeadYaw, HeadPitch, HeadRoll] {
            for (index, frames) in self.frames.array_windows::<3>().enumerate() {
                let [a, b, c] = frames.each_ref().map(|frame| frame.degrees(rotation));
                assert!((a - 2.0 * b + c).abs() < 0.25, "{rotation:?} at frame {index}: {a}, {b}, {c}");
            }
        }
    }
}

fn blinks(frames: &[Frame]) -> usize {
    frames
        .array_windows()
        .filter(|[a, b]| a.value(EyeBlinkLeft) <= 0.5 && b.value(EyeBlinkLeft) > 0.5)
        .count()
}

#[test]
fn the_face_idles_before_between_and_after_lines_and_never_jumps() {
    for seed in 0..6 {
        let mut game = Game::new(Preset::natural());
        game.player.set_seed(seed);
        assert!(blinks(game.run(20 + seed, |_| 0.0)) >= 3);
        let line = talk(seed.into(), 4);
        let end_s = line.seconds(line.end_sample.unwrap());
        game.player.play(&line);
        assert!(blinks(&game.run(30, |since_s| since_s.min(end_s))[1000..]) >= 3);
        game.player.play(&line);
        game.run(2, |since_s| since_s);
        game.player.interrupt();
        assert!(blinks(game.run(20, |_| 0.0)) >= 3);
        game.assert_the_head_never_jumped();
    }
}

#[test]
fn a_line_that_follows_idling_is_soon_exactly_the_studios() {
    let line = talk(1, 10);
    let mut inputs = Inputs::default();
    inputs.acting.seed = 7;
    let mut studio = Evaluator::new(&line, &Preset::natural(), &inputs);
    let mut game = Game::new(Preset::natural());
    game.run(13, |_| 0.0);
    game.player.play_line(&line, inputs);
    for (frame, played) in game.run(10, |since_s| since_s).iter().enumerate().skip(220) {
        assert_eq!(played.values, studio.at(frame as f64 / 100.0).values);
    }
}

#[test]
fn a_voice_that_arrives_just_in_time_moves_the_head_without_jumps_or_fluttering_lids() {
    let line = talk(2, 60);
    let mut game = Game::new(Preset::natural());
    game.player.begin_turn(1000).unwrap();
    let mut events = line.events().iter().peekable();
    for ms in (0..60_000).step_by(10) {
        while let Some(event) = events.next_if(|event| event.sample < ms + 60) {
            game.player.revise_events(event.sample, std::slice::from_ref(event)).unwrap();
        }
        game.frames.push(game.player.update_at(ms as f64 / 1000.0, ms as f64 / 1000.0).clone());
    }
    game.assert_the_head_never_jumped();
    assert!((15..=45).contains(&blinks(&game.frames)), "{}", blinks(&game.frames));
}

#[test]
fn acting_allocates_nothing_in_speech_or_silence() {
    let mut preset = Preset::natural();
    preset.acting.style = ActingStyle::Nervous;
    preset.acting.blinks = 3.0;
    for line in [talk(3, 120), crate::random_track(&mut fastrand::Rng::with_seed(3), 2000)] {
        let mut first = LipSync::new(preset.clone()).unwrap();
        first.play(&line);
        let mut player = first.clone();
        assert_no_alloc::assert_no_alloc(|| {
            for frame in 0..3000 {
                player.update_at(f64::from(frame) / 10.0, f64::from(frame) / 10.0);
            }
        });
    }
}

#[test]
fn a_face_still_blinks_after_a_day_of_idling() {
    let mut player = LipSync::new(Preset::natural()).unwrap();
    player.update_at(0.0, 0.0);
    let frames = (0..3000).map(|frame| player.update_at(86_400.0 + f64::from(frame) / 100.0, 0.0).clone());
    assert!(blinks(&Vec::from_iter(frames)) >= 4);
}

fn with_a_smug_look() -> Preset {
    let mut preset = Preset::natural();
    let pose = [(MouthSmileLeft.into(), 0.6), (CheekPuff.into(), 0.2)];
    preset.expressions.insert(Expression::named("Smug").unwrap(), pose.into());
    Preset::from_json(&preset.to_json(Part::Whole)).unwrap()
}

#[test]
fn a_game_fades_to_an_expression_of_the_presets_and_back_to_the_lines() {
    let mut game = Game::new(with_a_smug_look());
    game.player.set_inputs(Inputs {
        emotion: LayerSource::Expression(Expression::Happy).into(),
        ..Inputs::default()
    });
    game.run(1, |_| 0.0);
    assert!(!game.player.express("smirk", 1.0, 0.5));
    assert!(game.player.express("SMUG", 0.5, 0.5));
    assert_near(game.run(1, |_| 0.0)[99].value(MouthSmileLeft), 0.3);
    assert!(game.player.express("smug", 0.0, 0.5));
    assert_near(game.run(1, |_| 0.0)[99].value(MouthSmileLeft), 0.8);
    assert!(
        game.frames
            .array_windows()
            .all(|[a, b]| (a.value(MouthSmileLeft) - b.value(MouthSmileLeft)).abs() < 0.02)
    );
}

#[test]
fn faulty_expressions_and_amounts_are_named() {
    for (json, expected) in [
        (r#"{"expressions": {"smug": {"jawOpen": 2}}}"#, "`expressions.smug.jawOpen`"),
        (r#"{"expressions": {"neutral": {}}}"#, "choose another name"),
        (r#"{"expressions": {"smug": {}, "Smug": {}}}"#, "another letter case"),
        (r#"{"expressions": {"": {}}}"#, "an expression's name"),
        (r#"{"acting": {"blinks": -1}}"#, "`acting.blinks`"),
        (r#"{"acting": {"style": "wild"}}"#, "`acting.style`"),
    ] {
        let message = Preset::from_json(json).unwrap_err().to_string();
        assert!(message.contains(expected), "{json}: {message}");
    }
    let smug = Expression::named("smug").unwrap();
    let inputs = Inputs { emotion: LayerSource::Expression(smug).into(), ..Inputs::default() };
    assert_eq!(inputs.missing_expressions(&Preset::natural()), [smug]);
    assert_eq!(inputs.missing_expressions(&with_a_smug_look()), []);
}

#[test]
fn a_line_is_the_studios_to_its_end_while_the_hosts_lead_plays_out() {
    for seed in 0..6 {
        let line = talk(seed, 4);
        let end_ms = line.end_sample.unwrap();
        let mut studio = Evaluator::new(&line, &Preset::natural(), &Inputs::default());
        let mut player = LipSync::new(Preset::natural()).unwrap();
        player.lead_ms = 800.0;
        player.play(&line);
        for ms in (end_ms % 10..=end_ms).step_by(10) {
            let audio_s = line.seconds(ms);
            let played = player.update_at(audio_s, audio_s);
            for (&played, &shown) in played.values.iter().zip(&studio.at(audio_s).values) {
                assert_near(played, shown.into());
            }
            if ms == end_ms - 800 {
                player.end_turn();
            }
        }
    }
}

#[test]
fn a_time_that_is_no_number_is_passed_over() {
    let line = talk(1, 10);
    for bad_s in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let mut game = Game::new(Preset::natural());
        game.player.play(&line);
        game.run(2, |since_s| since_s);
        game.player.update_at(2.0, bad_s);
        assert_eq!(game.player.position_s(), Some(1.99));
        game.player.interrupt();
        game.player.update_at(bad_s, 0.0);
        assert!(blinks(game.run(20, |_| 0.0)) >= 3, "{bad_s}");
    }
}
