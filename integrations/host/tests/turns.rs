//! How turns begin, stall and end, on a hand-stepped clock.

use mouthpiece_host::{Error, Face, Player, TimedViseme};
use mouthpiece_runtime::engine::rig::{Axes, Bone, BoneKind};
use mouthpiece_runtime::track::Viseme;

/// A key holds the jaw open from 0.3 s to 0.5 s, and a take puffs the cheeks for good.
const LINE: &str = include_str!("../../../tests/fixtures/line-v1.mpline");
/// A breath parts the jaw by less than this.
const AT_REST: f32 = 0.1;
const FRAME_S: f64 = 0.01;

#[derive(Default)]
struct Game {
    player: Player,
    now_s: f64,
    position_s: f64,
}

impl Game {
    fn saying_ah() -> Self {
        let mut game = Self::default();
        game.player.begin_turn(24_000).unwrap();
        game.add_ah(0.0);
        game
    }

    /// Two seconds of it.
    fn add_ah(&mut self, from_s: f64) {
        let ah = |index: u8| TimedViseme {
            start_s: from_s + f64::from(index) * 0.2,
            viseme: Viseme::Aa,
            weight: 1.0,
            phone: "",
        };
        self.player.add_visemes(&Vec::from_iter((0..10).map(ah))).unwrap();
    }

    fn run(&mut self, seconds: f64, speed: f64) -> f32 {
        for _ in 0..(seconds / FRAME_S).round() as u32 {
            self.now_s += FRAME_S;
            self.position_s += FRAME_S * speed;
            self.player.update(self.now_s, self.position_s).unwrap();
        }
        self.player.channel("jawOpen")
    }

    fn play(&mut self, seconds: f64) -> f32 {
        self.run(seconds, 1.0)
    }

    fn wait(&mut self, seconds: f64) -> f32 {
        self.run(seconds, 0.0)
    }
}

#[test]
fn an_interruption_at_any_moment_closes_the_mouth_within_250_ms() {
    for preset in ["natural", "reference", "cartoon", "subtle", "mumble"] {
        for step in 0..20 {
            let mut with_a_line = Game::default();
            with_a_line.player.play_line(LINE).unwrap();
            for mut game in [with_a_line, Game::saying_ah()] {
                game.player.set_preset(preset).unwrap();
                game.play(f64::from(step) * 0.04);
                game.player.set_paused(step % 3 == 0);
                game.player.interrupt();
                game.add_ah(0.5);
                assert!(game.wait(0.25) < AT_REST, "{preset} at step {step}");
                assert!(game.play(0.5) < AT_REST, "{preset} at step {step}");
            }
        }
    }
}

#[test]
fn the_next_turn_talks_at_once_after_an_interruption() {
    let mut game = Game::saying_ah();
    game.play(0.5);
    game.player.interrupt();
    game.player.begin_turn(16_000).unwrap();
    game.position_s = 0.0;
    game.add_ah(0.0);
    assert!(game.play(0.4) > 0.3);
}

#[test]
fn a_sound_that_runs_dry_closes_the_mouth_until_it_goes_on() {
    let mut game = Game::saying_ah();
    assert!(game.play(0.5) > 0.3);
    assert!(game.wait(0.5) < AT_REST);
    game.add_ah(2.0);
    assert!(game.wait(0.5) < AT_REST);
    assert!(game.play(0.3) > 0.3);
    assert!(game.play(2.0) > 0.3, "what came during the stall is spoken");
}

#[test]
fn a_sound_that_never_starts_does_not_hold_the_mouth_open() {
    assert!(Game::saying_ah().wait(1.5) < AT_REST);
}

#[test]
fn a_pause_holds_the_mouth() {
    let mut game = Game::saying_ah();
    let open = game.play(0.5);
    game.player.set_paused(true);
    assert_eq!(game.wait(2.0), open);
    game.player.set_paused(false);
    assert!(game.wait(0.1) > 0.3);
}

#[test]
fn a_sound_that_loops_is_followed_back() {
    let mut game = Game::default();
    game.player.play_line(LINE).unwrap();
    game.play(1.0);
    game.position_s = 0.0;
    assert_eq!(game.play(0.4), 0.9);
}

#[test]
fn a_lines_layers_linger_after_its_end_and_then_go() {
    let mut game = Game::default();
    game.player.play_line(LINE).unwrap();
    game.play(1.0);
    game.player.end_turn();
    game.wait(0.4);
    assert!(game.player.channel("cheekPuff") > 0.3);
    game.wait(1.0);
    assert_eq!(game.player.channel("cheekPuff"), 0.0);
}

#[test]
fn an_emotion_outlasts_turns_until_it_is_set_to_neutral() {
    let mut game = Game::saying_ah();
    game.player.set_emotion("Happy", 1.0, 0.2).unwrap();
    game.player.play_line(LINE).unwrap();
    game.play(0.2);
    game.player.interrupt();
    game.wait(1.0);
    assert!(game.player.channel("mouthSmileLeft") > 0.3);
    game.player.set_emotion("neutral", 1.0, 0.2).unwrap();
    game.wait(0.3);
    assert!(game.player.channel("mouthSmileLeft") < 0.1);
}

#[test]
fn characters_with_their_own_seeds_idle_apart_after_the_same_line() {
    let yaw_of = |seed| {
        let mut game = Game::default();
        game.player.set_seed(seed);
        game.player.play_line(LINE).unwrap();
        game.play(1.0);
        game.player.end_turn();
        game.wait(8.0);
        game.player.channel("headYaw")
    };
    assert_eq!(yaw_of(1), yaw_of(1));
    assert_ne!(yaw_of(1), yaw_of(2));
}

#[test]
fn a_bones_turn_goes_on_top_of_animation_and_does_not_pile_up() {
    let rest = [0.0, 0.0, 0.0, 1.0];
    let mut face = Face::new(Axes::GLTF);
    face.add_bone(Bone::new("Head", None, rest)).unwrap();
    let mut game = Game::default();
    game.player.set_preset("reference").unwrap();
    game.player.bind(&face, "").unwrap();
    game.player.set_channel("headYaw", 20.0).unwrap();
    let yaw_deg = |rotation: [f32; 4]| (2.0 * rotation[1].atan2(rotation[3])).to_degrees().round();

    let mut rotation = rest;
    for _ in 0..3 {
        game.wait(FRAME_S);
        assert_eq!(game.player.bones(), [0]);
        rotation = game.player.turn_bone(0, rotation).unwrap();
        assert_eq!(yaw_deg(rotation), 20.0);
    }
    let (sin, cos) = 15_f32.to_radians().sin_cos();
    assert_eq!(yaw_deg(game.player.turn_bone(0, [0.0, sin, 0.0, cos]).unwrap()), 50.0);
}

#[test]
fn a_model_with_no_head_bone_swings_about_its_neck_and_comes_back() {
    let mut face = Face::new(Axes::GLTF);
    face.add_bone(Bone { kind: BoneKind::Mesh, ..Bone::new("Bust", None, [0.0, 0.0, 0.0, 1.0]) }).unwrap();
    // The neck is a quarter of the way up, at y = 1.1, and 0.03 behind the middle, at z = 0.
    face.add_points(&[[-0.2, 1.0, -0.17], [0.2, 1.4, 0.23]], false).unwrap();
    let mut game = Game::default();
    game.player.set_preset("reference").unwrap();
    game.player.bind(&face, "").unwrap();

    let mut position = [0.0; 3];
    let (sin, cos) = 20_f32.to_radians().sin_cos();
    let swung = [1.1 * sin, 1.1 * (1.0 - cos), 0.0];
    for (roll_deg, expected) in [(20.0, swung), (20.0, swung), (0.0, [0.0; 3])] {
        game.player.set_channel("headRoll", roll_deg).unwrap();
        game.wait(FRAME_S);
        position = game.player.shift_bone(0, position).unwrap();
        assert!(position.iter().zip(expected).all(|(a, b)| (a.abs() - b).abs() < 1e-4), "{position:?}");
    }
}

#[test]
fn a_refused_line_leaves_the_turn_playing() {
    let mut game = Game::saying_ah();
    assert!(matches!(game.player.play_line(&LINE[..90]), Err(Error::Invalid(_))));
    let of_1_25_s = include_str!("../../../tests/fixtures/line-v2.mpline");
    assert!(matches!(game.player.play_line_for_sound(of_1_25_s, 2.0, true), Err(Error::OtherTake(_))));
    assert!(game.play(0.5) > 0.3);
}
