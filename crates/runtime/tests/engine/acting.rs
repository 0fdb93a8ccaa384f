//! Acting, as the studio and an export see it. How much it moves is measured by `benches/acting.py`.

use std::ops::Range;

use mouthpiece_runtime::channel::Arkit::{self, *};
use mouthpiece_runtime::channel::Rotation::{self, HeadPitch, HeadRoll, HeadYaw};
use mouthpiece_runtime::channel::{Channel, Side};
use mouthpiece_runtime::engine::preset::{ActingSettings, ActingStyle};
use mouthpiece_runtime::engine::{
    ActingItem, Action, Curves, Evaluator, Expression, Frame, Inputs, ItemKind, Layer, LayerSource,
    LineActing, Preset, Region,
};
use mouthpiece_runtime::track::Viseme;
use mouthpiece_runtime::track::{Accent, Event, Phrase, Prosody, Track, TrackEdit};

use crate::assert_near;

/// Phrases of one to three seconds, with pauses between them.
pub fn talk(seed: u64, seconds: u64) -> Track {
    use Viseme::*;
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut events = Vec::new();
    let mut ms = 400;
    while ms < seconds * 1000 {
        for _ in 0..rng.u8(5..15) {
            events.push(Event::new(ms, [PP, FF, DD, Kk, SS, Nn][rng.usize(..6)], 0.8));
            events.push(Event::new(ms + 80, [Aa, E, Ih, Oh, Ou][rng.usize(..5)], 0.5 + 0.5 * rng.f32()));
            ms += rng.u64(150..280);
        }
        events.push(Event::new(ms, Sil, 1.0));
        ms += rng.u64(300..900);
    }
    let mut track = Track::new(1000, events).unwrap();
    track.end_sample = Some(ms);
    track
}

fn acted(track: &Track, acting: LineActing) -> Evaluator {
    Evaluator::new(track, &Preset::natural(), &Inputs { acting, ..Inputs::default() })
}

fn take(seed: u32) -> LineActing {
    LineActing { seed, ..LineActing::default() }
}

/// At 100 frames a second.
fn curve(evaluator: &mut Evaluator, span_s: Range<f64>, value: impl Fn(&Frame) -> f32) -> Vec<f32> {
    let frames = (span_s.start * 100.0) as u32..(span_s.end * 100.0) as u32;
    frames.map(|frame| value(evaluator.at(f64::from(frame) / 100.0))).collect()
}

fn most(values: &[f32]) -> f32 {
    values.iter().copied().fold(f32::MIN, f32::max)
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

fn deviation(values: &[f32]) -> f32 {
    let middle = mean(values);
    mean(&Vec::from_iter(values.iter().map(|value| (value - middle).powi(2)))).sqrt()
}

fn items(evaluator: &Evaluator, kind: ItemKind) -> Vec<ActingItem> {
    evaluator.acting_items(kind, 0.0..600.0).collect()
}

#[test]
fn a_frame_depends_only_on_its_time_whatever_was_shown_before() {
    let mut rng = fastrand::Rng::with_seed(1);
    let track = talk(1, 30);
    let mut played = acted(&track, take(0));
    let frames: Vec<Frame> = (0..2400).map(|frame| played.at(f64::from(frame) / 60.0).clone()).collect();
    let mut scrubbed = acted(&track, take(0));
    for _ in 0..500 {
        let frame = rng.usize(..frames.len());
        assert_eq!(*scrubbed.at(frame as f64 / 60.0), frames[frame]);
    }
}

#[test]
fn another_seed_or_another_line_is_another_take_with_the_same_lips() {
    let yaw = |track, seed| {
        curve(&mut acted(&talk(track, 10), take(seed)), 0.0..10.0, |frame| frame.degrees(HeadYaw))
    };
    let difference =
        |a: Vec<f32>, b: Vec<f32>| deviation(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| a - b)));
    assert!(difference(yaw(1, 0), yaw(1, 1)) > 1.5);
    assert!(difference(yaw(1, 0), yaw(2, 0)) > 1.5);
    let lips =
        |seed| curve(&mut acted(&talk(1, 10), take(seed)), 0.0..10.0, |frame| frame.value(MouthPucker));
    assert_eq!(lips(0), lips(1));
}

#[test]
fn the_head_never_jumps_in_any_style_or_silence() {
    for (seed, style) in (0..10).zip(ActingStyle::ALL.into_iter().cycle()) {
        let track = if seed < 5 {
            talk(seed, 20)
        } else {
            crate::random_track(&mut fastrand::Rng::with_seed(seed), 200)
        };
        let mut evaluator = acted(&track, LineActing { style: Some(style), ..take(0) });
        for rotation in [HeadYaw, HeadPitch, HeadRoll] {
            let degrees = curve(&mut evaluator, 0.0..60.0, |frame| frame.degrees(rotation));
            let jerks = Vec::from_iter(degrees.array_windows().map(|[a, b, c]| (a - 2.0 * b + c).abs()));
            assert!(most(&jerks) < 0.2, "seed {seed}: {rotation:?} turns by {}° a frame", most(&jerks));
        }
    }
}

/// The limits are the middle half of 22 filmed takes.
#[test]
fn a_long_talk_blinks_and_turns_as_much_as_real_speakers_do() {
    let mut evaluator = acted(&talk(3, 600), take(0));
    let lids = curve(&mut evaluator, 0.0..600.0, |frame| frame.value(EyeBlinkLeft));
    let shut: Vec<_> = lids.chunk_by(|a, b| (*a > 0.5) == (*b > 0.5)).filter(|run| run[0] > 0.5).collect();
    assert!((220..=410).contains(&shut.len()), "{} blinks", shut.len());
    let length_ms = 10.0 * mean(&Vec::from_iter(shut.iter().map(|run| run.len() as f32)));
    assert!((110.0..=150.0).contains(&length_ms), "{length_ms} ms");
    for (rotation, degrees_range, speed_range) in
        [(HeadYaw, 1.8..4.9, 7.0..15.0), (HeadPitch, 1.8..3.2, 9.0..14.0), (HeadRoll, 2.3..3.9, 6.0..10.0)]
    {
        let degrees = curve(&mut evaluator, 0.0..600.0, |frame| frame.degrees(rotation));
        let speed = deviation(&Vec::from_iter(degrees.array_windows().map(|[a, b]| 100.0 * (b - a))));
        assert!(degrees_range.contains(&deviation(&degrees)), "{rotation:?}: {}°", deviation(&degrees));
        assert!(speed_range.contains(&speed), "{rotation:?}: {speed}°/s");
    }
}

#[test]
fn a_blink_closes_fast_opens_slowly_and_shuts_even_wide_eyes() {
    let mut inputs =
        Inputs { emotion: LayerSource::Expression(Expression::Surprised).into(), ..Inputs::default() };
    inputs.acting.clear(ItemKind::Blink, 0.0..10.0);
    inputs.acting.add(ActingItem::new(ItemKind::Blink, 2.0));
    let mut evaluator = Evaluator::new(&talk(1, 10), &Preset::natural(), &inputs);
    let lids = curve(&mut evaluator, 0.0..10.0, |frame| frame.value(EyeBlinkRight));
    let closing = lids.array_windows().filter(|[a, b]| b > a).count();
    let opening = lids.array_windows().filter(|[a, b]| b < a).count();
    assert!(closing <= 9 && opening >= 2 * closing, "{closing} and {opening} frames");
    let shut_s = lids.iter().position(|&closure| closure > 0.9999).unwrap() as f64 / 100.0;
    assert_near(evaluator.at(shut_s).value(EyeWideRight), 0.0);
}

#[test]
fn the_eyes_hold_their_target_while_the_head_turns_and_are_back_for_the_end_of_a_phrase() {
    let track = talk(4, 60);
    let mut evaluator = acted(&track, take(0));
    let gaze = |frame: &Frame| (frame.head_turn().left_deg + frame.eye_turn(Side::Left).left_deg).abs();
    let glances = items(&evaluator, ItemKind::Glance);
    assert!(glances.iter().filter(|glance| glance.end_s < 60.0).count() >= 4);
    let is_glancing = |time_s: f64| glances.iter().any(|glance| glance.span_s().contains(&time_s));
    for (frame, off_deg) in curve(&mut evaluator, 0.0..60.0, gaze).into_iter().enumerate() {
        assert!(off_deg < 2.0 || is_glancing(frame as f64 / 100.0), "{off_deg}° at frame {frame}");
    }
    assert!(most(&curve(&mut evaluator, 0.0..60.0, |frame| frame.degrees(HeadYaw).abs())) > 5.0);
    assert!(!track.events().iter().any(|event| event.is_rest() && is_glancing(track.seconds(event.sample))));
}

#[test]
fn accents_are_where_the_voice_had_them_and_a_question_lifts_the_brows() {
    let said = |rise| {
        let mut track = talk(5, 1);
        let end = track.events().last().unwrap().sample;
        let accents = vec![Accent { sample: 700, strength: 1.0 }];
        track.set_prosody(Prosody { accents, phrases: vec![Phrase { start: 400, end, rise }] });
        track.end_sample = None;
        (acted(&track, take(0)), track.seconds(end))
    };
    let (mut statement, end_s) = said(-1.0);
    let accents = items(&statement, ItemKind::Accent);
    assert_eq!(accents.len(), 1);
    assert_near(accents[0].start_s.midpoint(accents[0].end_s) as f32, 0.7);
    assert!(said(1.0).0.at(end_s).value(BrowOuterUpLeft) > statement.at(end_s).value(BrowOuterUpLeft) + 0.1);
}

#[test]
fn a_clip_starts_and_ends_at_rest_with_open_eyes() {
    for seed in 0..40 {
        let mut track = talk(seed, 1 + seed % 5);
        if seed % 3 == 0 {
            track.end_sample = None;
        }
        let mut evaluator = acted(&track, take(0));
        for time_s in [0.0, track.seconds(track.end_sample.unwrap_or(0)), track.settled_seconds()] {
            let is_at_rest =
                evaluator.at(time_s).layers.iter().all(|layers| layers[Layer::Acting].abs() < 1e-6);
            assert!(is_at_rest, "seed {seed} at {time_s} s");
        }
    }
}

#[test]
fn a_part_that_is_off_leaves_its_channels_alone() {
    type SwitchOff = fn(&mut ActingSettings);
    let parts: [(SwitchOff, Vec<Channel>); 4] = [
        (|acting| acting.blinks = 0.0, vec![EyeBlinkLeft.into()]),
        (|acting| acting.gaze = 0.0, vec![EyeLookInLeft.into(), Rotation::RightEyeYaw.into()]),
        (|acting| acting.brows = 0.0, vec![BrowInnerUp.into(), BrowDownLeft.into()]),
        (
            |acting| [acting.head, acting.nods] = [0.0; 2],
            vec![HeadYaw.into(), HeadPitch.into(), HeadRoll.into()],
        ),
    ];
    for (off, (switch_off, _)) in parts.iter().enumerate() {
        let mut preset = Preset::natural();
        switch_off(&mut preset.acting);
        let mut evaluator = Evaluator::new(&talk(6, 30), &preset, &Inputs::default());
        for (part, (_, channels)) in parts.iter().enumerate() {
            for channel in channels {
                let index = evaluator.index_of(channel).unwrap();
                let moves = most(&curve(&mut evaluator, 0.0..30.0, |frame| frame.values[index].abs())) > 0.0;
                assert_eq!(
                    [evaluator.is_driven(index), moves],
                    [part != off; 2],
                    "{channel} without part {off}"
                );
            }
        }
    }
}

#[test]
fn styles_and_emotions_colour_it() {
    let blinks_and_chin = |style, expression| {
        let acting = LineActing { style: Some(style), ..take(0) };
        let inputs =
            Inputs { emotion: LayerSource::Expression(expression).into(), acting, ..Inputs::default() };
        let mut evaluator = Evaluator::new(&talk(7, 200), &Preset::natural(), &inputs);
        let blinks = evaluator.acting_items(ItemKind::Blink, 0.0..200.0).count() as f32;
        (blinks, mean(&curve(&mut evaluator, 0.0..200.0, |frame| frame.degrees(HeadPitch))))
    };
    let (blinks, chin_deg) = blinks_and_chin(ActingStyle::Natural, Expression::Neutral);
    assert!(blinks_and_chin(ActingStyle::Nervous, Expression::Neutral).0 > 1.25 * blinks);
    assert!(blinks_and_chin(ActingStyle::Calm, Expression::Neutral).0 < 0.85 * blinks);
    assert!(blinks_and_chin(ActingStyle::Natural, Expression::Angry).0 < 0.8 * blinks);
    assert!(blinks_and_chin(ActingStyle::Natural, Expression::Sad).1 < chin_deg - 2.0);
}

#[test]
fn hand_work_outlasts_a_new_seed_a_new_analysis_and_saving() {
    let mut acting = take(0);
    let generated = acted(&talk(8, 20), take(0));
    let blink = items(&generated, ItemKind::Blink)[2];
    let moved = acting.replace(&blink, ActingItem::new(ItemKind::Blink, blink.start_s + 0.3));
    acting.clear(ItemKind::Blink, 12.0..18.0);
    let action = Action::Glance { left_deg: -20.0, up_deg: 0.0 };
    let glance = acting.add(ActingItem { start_s: 3.0, end_s: 5.0, action });
    let saved: LineActing = serde_json::from_str(&serde_json::to_string(&acting).unwrap()).unwrap();
    for seed in 0..20 {
        let mut evaluator = acted(&talk(8 + u64::from(seed % 3), 20), LineActing { seed, ..saved.clone() });
        let near: Vec<_> = evaluator.acting_items(ItemKind::Blink, blink.start_s..moved.end_s).collect();
        assert_eq!(near, [moved]);
        assert_eq!(most(&curve(&mut evaluator, 12.0..18.0, |frame| frame.value(EyeBlinkLeft))), 0.0);
        assert_eq!(Vec::from_iter(evaluator.acting_items(ItemKind::Glance, 3.0..5.0)), [glance]);
        let frame = evaluator.at(4.0);
        assert!((frame.head_turn().left_deg + frame.eye_turn(Side::Right).left_deg + 20.0).abs() < 2.0);
    }
    acting.restore(ItemKind::Blink, 0.0..20.0);
    assert_eq!(items(&acted(&talk(8, 20), acting), ItemKind::Blink), items(&generated, ItemKind::Blink));
}

#[test]
fn taking_an_item_in_hand_changes_no_curve_and_no_other_item() {
    let track = talk(9, 20);
    let mut generated = acted(&track, take(0));
    for kind in ItemKind::ALL {
        let before = items(&generated, kind);
        for item in before.iter().filter(|item| item.start_s < 20.0) {
            let mut acting = take(0);
            acting.replace(item, *item);
            let mut edited = acted(&track, acting);
            assert_eq!(items(&edited, kind), before);
            let middle_s = item.start_s.midpoint(item.end_s);
            for (&now, &was) in edited.at(middle_s).values.iter().zip(&generated.at(middle_s).values) {
                assert_near(now, was.into());
            }
        }
    }
}

#[test]
fn an_edit_to_the_track_leaves_the_acting_of_other_phrases_as_it_was() {
    let mut track = talk(10, 30);
    let later =
        |track: &Track| curve(&mut acted(track, take(0)), 10.0..30.0, |frame| frame.degrees(HeadRoll));
    let before = later(&track);
    track.edit(&TrackEdit::MoveBoundary { index: 1, by: 20, ripple: false });
    assert_eq!(later(&track), before);
}

#[test]
fn it_has_region_weights_can_be_muted_and_says_why() {
    let track = talk(11, 10);
    let mut whole = acted(&track, take(0));
    let blink_s = items(&whole, ItemKind::Blink)[0].start_s + 0.08;
    let closure = whole.at(blink_s).value(EyeBlinkLeft);
    assert!(closure > 0.9);
    let explanation = whole.explain(EyeBlinkLeft as usize);
    assert_eq!(
        Vec::from_iter(explanation.sources.iter().map(|part| (part.source, part.layer))),
        [("Acting", Layer::Acting)]
    );

    let mut preset = Preset::natural();
    let eye = &mut preset.composition.as_mut().unwrap().regions[Region::Eye];
    eye.idle_acting = 0.5;
    eye.speaking_acting = 0.5;
    let halved = Evaluator::new(&track, &preset, &Inputs::default()).at(blink_s).value(EyeBlinkLeft);
    assert_near(halved, f64::from(closure) / 2.0);

    let mut muted = Inputs::default();
    muted.silenced[Layer::Acting] = true;
    let mut unacted = Evaluator::new(&track, &preset, &Inputs::unacted());
    assert_eq!(Evaluator::new(&track, &preset, &muted).at(blink_s), unacted.at(blink_s));
}

#[test]
fn a_capture_keeps_its_own_blinks_and_is_given_a_head() {
    let mut curves = Curves::new(vec![Arkit::EyeBlinkLeft.into()]);
    assert!(curves.push_row(0.0, &[0.2]) && curves.push_row(0.1, &[0.0]));
    let custom = LayerSource::Curves { name: String::new(), curves: curves.into() }.into();
    let mut evaluator =
        Evaluator::new(&talk(12, 30), &Preset::natural(), &Inputs { custom, ..Inputs::default() });
    assert_eq!(most(&curve(&mut evaluator, 1.0..30.0, |frame| frame.value(EyeBlinkRight))), 0.0);
    assert_eq!(items(&evaluator, ItemKind::Blink), []);
    assert!(deviation(&curve(&mut evaluator, 1.0..30.0, |frame| frame.degrees(HeadYaw))) > 1.0);
}
