//! How `natural` moves: what each sound holds, what it leaves to its neighbours, and the controls for that.

use mouthpiece_runtime::channel::Arkit::{self, *};
use mouthpiece_runtime::channel::Channel;
use mouthpiece_runtime::engine::{
    EngineComponents, Evaluator, Expression, Inputs, LayerSource, MouthPart, Preset, Role,
};
use mouthpiece_runtime::track::{Event, Phone, Track, TrackEdit, Viseme};

use crate::random_track;

/// Phones, each with its length in milliseconds, from 1 s on. They have the weight of ordinary speech.
fn spoken(phones: &str) -> Track {
    let mut ms = 1000;
    let mut events = Vec::new();
    for sound in phones.split(' ').chain(["SIL:0"]) {
        let (name, length_ms) = sound.split_once(':').unwrap();
        let viseme = Phone::from_name(name).unwrap().viseme();
        let weight = if viseme.is_closure() || viseme == Viseme::Sil { 1.0 } else { 0.8 };
        events.push(Event::new(ms, viseme, weight).labelled(name));
        ms += length_ms.parse::<u64>().unwrap();
    }
    Track::new(1000, events).unwrap()
}

fn changed(track: &Track, change: impl Fn(&mut Event)) -> Track {
    let mut events = track.events().to_vec();
    events.iter_mut().for_each(change);
    Track::new(1000, events).unwrap()
}

/// With its labels, and as a game's speech engine gives it.
fn both_ways(phones: &str) -> [Track; 2] {
    [spoken(phones), changed(&spoken(phones), |event| event.label = None)]
}

fn tuned(change: impl FnOnce(&mut Preset)) -> Preset {
    let mut preset = Preset::natural();
    change(&mut preset);
    preset
}

struct Mouth(Evaluator);

impl Mouth {
    fn new(track: &Track, preset: &Preset) -> Self {
        Self(Evaluator::new(track, preset, &Inputs::unacted()))
    }

    fn natural(track: &Track) -> Self {
        Self::new(track, &Preset::natural())
    }

    /// `ms` counts from the first sound.
    fn value(&mut self, channel: impl Into<Channel>, ms: i32) -> f32 {
        let index = self.0.index_of(&channel.into()).unwrap();
        self.0.at(1.0 + f64::from(ms) / 1000.0).values[index]
    }

    fn curve(&mut self, channel: Arkit, span_ms: std::ops::Range<i32>) -> Vec<f32> {
        span_ms.map(|ms| self.value(channel, ms)).collect()
    }

    fn peak(&mut self, channel: Arkit) -> f32 {
        self.curve(channel, 0..1000).into_iter().fold(0.0, f32::max)
    }

    fn fastest(&mut self, channel: Arkit) -> f32 {
        self.curve(channel, -500..1500).windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
    }

    /// When the channel first passes half of its peak.
    fn onset_ms(&mut self, channel: Arkit) -> i32 {
        let half = self.peak(channel) / 2.0;
        (0..1000).find(|&ms| self.value(channel, ms) > half).unwrap()
    }

    /// Between the inner lips, in eye-corner distances, as measured on two real heads.
    fn gap(&mut self, ms: i32) -> f32 {
        let effects = [
            (JawOpen, 0.483),
            (MouthClose, -0.485),
            (MouthFunnel, 0.152),
            (MouthPucker, 0.018),
            (MouthRollUpper, -0.04),
            (MouthRollLower, -0.021),
            (MouthShrugLower, -0.075),
            (MouthUpperUpLeft, 0.1),
            (MouthLowerDownLeft, 0.098),
        ];
        effects.into_iter().map(|(channel, effect)| effect * self.value(channel, ms)).sum()
    }
}

#[track_caller]
fn assert_above(larger: f32, smaller: f32) {
    assert!(larger > smaller, "{larger} is not above {smaller}");
}

#[test]
fn soon_two_and_street_round_from_their_first_sound_and_see_and_tea_do_not() {
    for (rounded, spread) in [
        ("S:120 UW:180 N:90", "S:120 IY:180 N:90"),
        ("S:240 UW:250 N:90", "S:240 IY:250 N:90"),
        ("T:100 UW:220", "T:100 IY:220"),
        ("S:110 T:70 R:80 IY:120 T:80", "S:110 T:70 IY:120 T:80"),
    ] {
        for (rounded, spread) in both_ways(rounded).iter().zip(&both_ways(spread)) {
            let mut mouth = Mouth::natural(rounded);
            assert_above(mouth.value(MouthPucker, 10), 0.15);
            assert_above(mouth.value(MouthPucker, 60), 0.5 * mouth.peak(MouthPucker));
            assert_above(mouth.value(MouthPucker, 60), 2.0 * mouth.value(MouthStretchLeft, 60));
            assert_eq!(Mouth::natural(spread).value(MouthPucker, 60), 0.0);
        }
    }
}

#[test]
fn rounding_outlasts_its_vowel() {
    let mut mouth = Mouth::natural(&spoken("S:120 UW:180 N:90"));
    assert_above(mouth.value(MouthPucker, 330), 0.5 * mouth.peak(MouthPucker));
}

#[test]
fn five_and_how_glide() {
    let mut five = Mouth::natural(&spoken("F:100 AY:300 D:80"));
    assert_above(five.value(JawOpen, 210), 1.3 * five.value(JawOpen, 370));
    let mut how = Mouth::natural(&spoken("AW:350"));
    assert_above(how.value(JawOpen, 80), 0.28);
    assert_above(0.5 * how.value(JawOpen, 80), how.value(JawOpen, 320));
    assert_above(how.value(MouthPucker, 320), 3.0 * how.value(MouthPucker, 80));
}

#[test]
fn wow_ends_rounded() {
    let mut wow = Mouth::natural(&spoken("W:120 AW:250"));
    assert_above(wow.value(MouthPucker, 420), 0.35);
}

#[test]
fn a_diphthong_that_comes_as_two_events_glides_once() {
    let halves = [Event::new(1000, Viseme::Aa, 0.8), Event::new(1300, Viseme::Ou, 0.8)];
    let mut events = Vec::from(halves.map(|half| half.labelled("AW")));
    events.push(Event::new(1600, Viseme::Sil, 1.0));
    let jaw = Mouth::natural(&Track::new(1000, events).unwrap()).curve(JawOpen, 150..500);
    assert!(jaw.is_sorted_by(|earlier, later| earlier + 1e-6 >= *later));
}

#[test]
fn lips_meet_on_f_and_v_and_nearly_on_w() {
    for line in both_ways("AA:200 F:90 AA:200").iter().chain(&both_ways("AA:200 V:70 AA:200")) {
        let mut mouth = Mouth::natural(line);
        assert_above(0.03, mouth.gap(215));
        assert_above(mouth.value(MouthRollLower, 215), 0.45);
    }
    for (line, most) in both_ways("AA:200 W:90 AA:200").iter().zip([0.35, 0.45]) {
        let mut mouth = Mouth::natural(line);
        assert_above(most * mouth.gap(80), mouth.gap(220));
        assert_above(mouth.gap(220), 0.0);
    }
}

#[test]
fn fast_speech_undershoots() {
    let peak = |phones| Mouth::natural(&spoken(phones)).peak(JawOpen);
    assert_above(0.75 * peak("S:100 AA:250 S:100"), peak("S:100 AA:50 S:100"));
}

#[test]
fn stressed_vowels_open_more_than_weak_ones() {
    let peak = |phones| Mouth::natural(&spoken(phones)).peak(JawOpen);
    assert_above(peak("D:80 AH1:150 D:80"), 1.2 * peak("D:80 AH0:150 D:80"));
}

#[test]
fn emphasis_sets_how_much_more_a_shout_opens_than_a_whisper() {
    let contrast = |emphasis| {
        let preset = tuned(|preset| preset.motion.emphasis = emphasis);
        let peak = |weight| {
            Mouth::new(&changed(&spoken("AA:300"), |event| event.weight = weight), &preset).peak(JawOpen)
        };
        peak(1.0) / peak(0.5)
    };
    assert!((contrast(0.0) - 1.0).abs() < 1e-3);
    assert_above(contrast(1.0), 1.8);
    assert_above(contrast(2.0), 1.5 * contrast(1.0));
}

#[test]
fn the_mouth_prepares_before_a_phrase() {
    let mut mouth = Mouth::natural(&spoken("UW:200"));
    assert_eq!(mouth.gap(-700), 0.0);
    assert_above(mouth.value(JawOpen, -200), 0.06);
    assert_above(mouth.value(MouthPucker, -50), 0.3);
    let unprepared = tuned(|preset| preset.motion.prepare_ms = 0.0);
    assert_eq!(Mouth::new(&spoken("UW:200"), &unprepared).value(JawOpen, -200), 0.0);
}

#[test]
fn lips_stay_parted_through_a_short_pause_and_close_in_a_long_one() {
    let narrowest = |phones, preset: &Preset| {
        Mouth::new(&spoken(phones), preset).curve(JawOpen, 200..900).into_iter().fold(1.0, f32::min)
    };
    assert_above(narrowest("AA:200 SIL:700 AA:200", &Preset::natural()), 0.1);
    assert_eq!(narrowest("AA:200 SIL:1500 AA:200", &Preset::natural()), 0.0);
    assert_above(0.05, narrowest("AA:200 SIL:700 AA:200", &tuned(|preset| preset.motion.pause_ms = 300.0)));
    assert_eq!(narrowest("AA:200 SIL:700 AA:200", &tuned(|preset| preset.motion.parting = 0.0)), 0.0);
}

#[test]
fn the_mouth_settles_after_the_last_word_and_does_not_open_again() {
    let mut mouth = Mouth::natural(&spoken("M:80 AA:220"));
    let jaw = mouth.curve(JawOpen, 300..1000);
    assert!(jaw.is_sorted_by(|earlier, later| earlier + 1e-6 >= *later));
    assert_above(jaw[120], 0.1);
    assert!(mouth.0.at(1.9).values.iter().all(|&value| value == 0.0));
    let mut closed = Mouth::natural(&spoken("AA:200 M:150"));
    assert!((300..1000).all(|ms| closed.gap(ms) < 0.005));
    let abrupt = tuned(|preset| preset.motion.settle_ms = 0.0);
    assert_above(0.02, Mouth::new(&spoken("M:80 AA:220"), &abrupt).value(JawOpen, 420));
}

#[test]
fn blending_anticipation_carry_over_and_firmness_decide_how_far_rounding_spreads() {
    let pucker = |ms, change: fn(&mut Preset)| {
        Mouth::new(&spoken("S:200 UW:150 S:200"), &tuned(change)).value(MouthPucker, ms)
    };
    let before = pucker(110, |_| {});
    assert_above(0.8 * before, pucker(110, |preset| preset.motion.blending = 0.0));
    assert_above(pucker(110, |preset| preset.motion.blending = 2.0), 1.15 * before);
    assert_above(0.6 * before, pucker(110, |preset| preset.motion.anticipation_ms = 0.0));
    assert_above(0.6 * before, pucker(110, |preset| preset.firmness[Viseme::SS].corners = 3.0));
    assert_above(0.6 * pucker(430, |_| {}), pucker(430, |preset| preset.motion.carry_over_ms = 0.0));
}

#[test]
fn a_pose_holds_the_jaw_and_the_lips_as_firmly_as_it_says() {
    let during_k = |channel, change: fn(&mut Preset)| {
        Mouth::new(&spoken("AA:200 K:60 AA:200"), &tuned(change)).value(channel, 220)
    };
    let firm_jaw: fn(&mut Preset) = |preset| preset.firmness[Viseme::Kk].jaw = 10.0;
    let firm_lips: fn(&mut Preset) = |preset| preset.firmness[Viseme::Kk].lips = 10.0;
    assert_above(0.8 * during_k(JawOpen, |_| {}), during_k(JawOpen, firm_jaw));
    assert_eq!(during_k(JawOpen, |_| {}), during_k(JawOpen, firm_lips));
    assert_above(0.9 * during_k(MouthLowerDownLeft, |_| {}), during_k(MouthLowerDownLeft, firm_lips));
}

#[test]
fn a_held_shape_is_its_pose() {
    let preset = tuned(|preset| preset.envelope.intensity = 0.5);
    for viseme in Viseme::ALL.into_iter().filter(|&viseme| viseme != Viseme::PP) {
        let mut mouth = Mouth::new(&crate::track(&[(1000, viseme), (2000, Viseme::Sil)]), &preset);
        for (channel, value) in &preset.poses[viseme] {
            let shown = mouth.value(channel.clone(), 500);
            assert!((shown - 0.5 * value).abs() < 1e-4, "{viseme} has {shown} of {channel}");
        }
    }
}

#[test]
fn a_weak_syllable_is_nearer_the_rest_pose() {
    let preset = tuned(|preset| _ = preset.poses[Viseme::Sil].insert(MouthPressLeft.into(), 0.4));
    let line =
        changed(&crate::track(&[(1000, Viseme::Aa), (2000, Viseme::Sil)]), |event| event.weight = 0.25);
    crate::assert_near(Mouth::new(&line, &preset).value(MouthPressLeft, 500), 0.3);
}

#[test]
fn an_edited_block_shows_between_any_neighbours() {
    let preset = Preset::natural();
    for neighbour in ["UW", "AA", "F", "SH"] {
        for viseme in [Viseme::Kk, Viseme::SS, Viseme::Aa, Viseme::Ih, Viseme::Oh, Viseme::Sil] {
            let mut line = spoken(&format!("{neighbour}:200 N:70 {neighbour}:200"));
            line.edit(&TrackEdit::Retype(1..2, viseme));
            let pulls = Evaluator::new(&line, &preset, &Inputs::default()).pulls(1.22);
            for part in MouthPart::ALL {
                let own = pulls.iter().filter(|pull| pull.event == Some(1) && pull.shape == viseme);
                assert_above(own.map(|pull| pull.shares[part]).sum(), 0.6);
            }
        }
    }
    let mut line = spoken("UW:200 S:70 UW:200");
    let blended = Mouth::natural(&line).value(MouthPucker, 220);
    line.edit(&TrackEdit::Retype(1..2, Viseme::SS));
    assert_above(0.4 * blended, Mouth::natural(&line).value(MouthPucker, 220));
}

#[test]
fn the_envelopes_controls_do_what_they_say() {
    let mouth = |change: fn(&mut Preset)| Mouth::new(&spoken("S:300 AA:300 F:150 AA:200"), &tuned(change));
    let usual_speed = mouth(|_| {}).fastest(MouthRollLower);
    assert_above(usual_speed, 1.3 * mouth(|p| p.envelope.attack_decay_ms = 200.0).fastest(MouthRollLower));
    assert_above(
        mouth(|p| p.envelope.closure_smoothing_per_s = 0.0).fastest(MouthRollLower),
        2.0 * usual_speed,
    );

    let opening = |change| mouth(change).curve(JawOpen, 270..330);
    let rise = |jaw: Vec<f32>| jaw[59] - jaw[0];
    assert_above(rise(opening(|_| {})), 1.5 * rise(opening(|p| p.envelope.smoothing_per_s = 12.0)));
    let cut = opening(|p| (p.envelope.smoothing_per_s, p.envelope.attack_decay_ms) = (0.0, 0.0));
    assert!((cut[0] - cut[28]).abs() + (cut[32] - cut[59]).abs() < 1e-5 && cut[32] > cut[28] + 0.1);

    let onset_ms = mouth(|_| {}).onset_ms(JawOpen);
    assert!((onset_ms - mouth(|p| p.envelope.sync_offset_ms = 40.0).onset_ms(JawOpen) - 40).abs() <= 1);
    let lag_ms = Preset::natural().envelope.look_ahead_ms().round() as i32;
    assert!((mouth(|p| p.envelope.compensate_lag = false).onset_ms(JawOpen) - onset_ms - lag_ms).abs() <= 1);
    let aligned_ms = mouth(|_| {}).onset_ms(MouthRollLower);
    assert!(mouth(|p| p.articulation.align_closures = false).onset_ms(MouthRollLower) < aligned_ms);

    let open_ended = crate::track(&[(1000, Viseme::Aa)]);
    assert_eq!(Mouth::natural(&open_ended).value(JawOpen, 1000), 0.0);
    assert_above(Mouth::new(&open_ended, &tuned(|p| p.envelope.max_hold_ms = 0.0)).value(JawOpen, 9000), 0.4);
}

#[test]
fn a_burst_is_released_early_but_keeps_half_of_its_sound_and_an_m_keeps_it_all() {
    let sealed_until_ms = |sounds, release_ms| {
        let mut mouth = Mouth::new(&spoken(sounds), &tuned(|p| p.motion.release_ms = release_ms));
        (0..300).rfind(|&ms| mouth.0.at(1.0005 + f64::from(ms) / 1000.0).seal == 1.0).unwrap() + 1
    };
    assert_eq!(
        [0.0, 30.0, 200.0].map(|release_ms| sealed_until_ms("P:160 AA:200", release_ms)),
        [160, 130, 80]
    );
    assert_eq!(sealed_until_ms("M:160 AA:200", 45.0), 160);
}

#[test]
fn a_rigs_own_viseme_shapes_blend_too() {
    let mut soon = Mouth::natural(&spoken("S:120 UW:180 N:90"));
    let shape = Channel::Viseme;
    assert_above(soon.value(shape(Viseme::Ou), 60), 0.15);
    assert_above(soon.value(shape(Viseme::SS), 40), 0.4);
    assert_above(soon.value(shape(Viseme::Ou), 200), 0.6);
    let mut how = Mouth::natural(&spoken("AW:350"));
    assert_above(how.value(shape(Viseme::Aa), 80), 0.6);
    assert_above(how.value(shape(Viseme::Ou), 310), 0.5);
}

#[test]
fn splitting_an_event_changes_nothing() {
    let whole = spoken("S:120 UW:180 SIL:400 AA:200");
    let halves = spoken("S:60 S:60 UW:100 UW:80 SIL:100 SIL:300 AA:50 AA:150");
    for channel in [JawOpen, MouthPucker, MouthLowerDownLeft] {
        let curve = |line| Mouth::natural(line).curve(channel, -500..1500);
        assert!(curve(&whole).iter().zip(curve(&halves)).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}

#[test]
fn the_future_counts_only_within_a_bounded_time_and_speech_goes_on_without_it() {
    let mut rng = fastrand::Rng::with_seed(1);
    let line = random_track(&mut rng, 200);
    let mut whole = Mouth::natural(&line);
    for known in 1..line.events().len() {
        let mut partial = Mouth::natural(&Track::new(1000, line.events()[..known].to_vec()).unwrap());
        let last_s = line.seconds(line.events()[known - 1].sample);
        assert_eq!(partial.0.at(last_s - 1.2).values, whole.0.at(last_s - 1.2).values);
        assert!(partial.0.at(last_s + 0.05).values.iter().all(|value| (0.0..=1.0).contains(value)));
    }
    let mut just_arrived = Mouth::natural(&crate::track(&[(900, Viseme::SS), (1000, Viseme::Aa)]));
    assert_above(just_arrived.value(JawOpen, 80), 0.35);
}

#[test]
fn the_mouth_never_jumps() {
    for seed in 0..4 {
        let mut mouth = Mouth::natural(&random_track(&mut fastrand::Rng::with_seed(seed), 40));
        for channel in [JawOpen, MouthPucker, MouthLowerDownLeft] {
            assert_above(0.04, mouth.fastest(channel));
        }
    }
}

#[test]
fn any_allowed_settings_give_finite_values() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let mut extreme = |most: f64| if rng.bool() { most } else { 0.0 };
        let preset = tuned(|preset| {
            preset.envelope.attack_decay_ms = extreme(2000.0);
            preset.envelope.smoothing_per_s = extreme(120.0);
            preset.envelope.closure_smoothing_per_s = extreme(1e-9);
            preset.envelope.max_hold_ms = extreme(400.0);
            preset.motion.blending = extreme(2.0);
            preset.motion.anticipation_ms = extreme(500.0);
            preset.motion.pause_ms = extreme(1500.0);
            preset.motion.prepare_ms = extreme(1000.0);
            preset.motion.settle_ms = extreme(600.0);
        });
        let mut events = random_track(&mut rng, 20).events().to_vec();
        events.push(Event::new(9000, Viseme::Ou, 1.0).labelled("AW"));
        let mut mouth = Mouth::new(&Track::new(1000, events).unwrap(), &preset);
        for ms in (-2000..11_000).step_by(10) {
            assert!(
                mouth.0.at(f64::from(ms) / 1000.0).values.iter().all(|value| (0.0..=1.0).contains(value))
            );
        }
    }
}

#[test]
fn an_explanation_says_what_each_neighbour_gave() {
    let mut mouth = Mouth::natural(&spoken("S:120 UW:180 N:90"));
    let pucker = mouth.value(MouthPucker, 60);
    let speech = mouth.0.explain(MouthPucker as usize).speech;
    assert_eq!(Vec::from_iter(speech.iter().map(|(pull, _)| pull.role)), [Role::Rounding, Role::Sound]);
    assert!(speech.iter().all(|(pull, _)| pull.event == Some(1) && pull.to_string() == "the coming ou"));
    crate::assert_near(speech.iter().map(|(_, given)| given).sum(), pucker.into());
}

#[test]
fn only_our_own_player_blends_like_speech() {
    let pucker = |engine_components| {
        let preset = Preset { engine_compatible: true, engine_components, ..Preset::natural() };
        Mouth::new(&spoken("S:120 UW:180"), &preset).value(MouthPucker, 20)
    };
    assert_eq!([EngineComponents::Both, EngineComponents::LipSync].map(pucker), [0.0; 2]);
    assert_above(pucker(EngineComponents::Composition), 0.1);
}

#[test]
fn an_emotion_gives_way_before_the_mouth_prepares() {
    let inputs =
        Inputs { emotion: LayerSource::Expression(Expression::Surprised).into(), ..Inputs::default() };
    let mut mouth = Mouth(Evaluator::new(&spoken("AA:300"), &Preset::natural(), &inputs));
    let widest = |values: Vec<f32>| values.into_iter().fold(0.0, f32::max);
    let in_silence = widest(mouth.curve(JawOpen, -600..-20));
    assert_above(widest(mouth.curve(JawOpen, 50..300)), in_silence);
}

#[test]
fn a_line_that_speaks_early_still_starts_from_rest() {
    let mut early = Mouth::natural(&changed(&spoken("AA:300"), |event| event.sample -= 750));
    assert!(early.0.at(0.0).value(JawOpen) < 0.03, "{}", early.0.frame().value(JawOpen));
    assert_above(early.0.at(0.2).value(JawOpen), 0.15);
}
