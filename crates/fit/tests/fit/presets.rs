//! What a fit changes, and what it must leave alone.

use mouthpiece_fit::{Note, Options};
use mouthpiece_runtime::channel::Arkit::{self, *};
use mouthpiece_runtime::channel::Channel;
use mouthpiece_runtime::engine::preset::Part;
use mouthpiece_runtime::engine::{Curves, Evaluator, Inputs, Preset, lips_are_closed};
use mouthpiece_runtime::track::{Event, Track, Viseme};

use crate::support::{Speech, actor, fit_natural, fit_with, removed_share};

fn shipped(name: &str) -> Preset {
    Preset::shipped(name).unwrap()
}

fn value(preset: &Preset, viseme: Viseme, channel: Arkit) -> f32 {
    preset.poses[viseme].get(&channel.into()).copied().unwrap_or(0.0)
}

/// Some channels of a full capture, each value passed through `change`.
fn spoiled(capture: &Curves, channels: &[Arkit], mut change: impl FnMut(Arkit, f32) -> f32) -> Curves {
    let mut spoiled = Curves::new(channels.iter().map(|&arkit| arkit.into()).collect());
    for (time_s, row) in capture.rows() {
        let row: Vec<_> = channels.iter().map(|&arkit| change(arkit, row[arkit as usize])).collect();
        assert!(spoiled.push_row(time_s, &row));
    }
    spoiled
}

#[test]
fn two_thirds_of_the_error_go_on_other_speech_from_any_start() {
    let speech = Speech::new(1, 30.0);
    let compatible = Preset { engine_compatible: true, ..shipped("reference") };
    let mut still = shipped("natural");
    still.envelope.intensity = 0.0;
    for (start, truth) in [
        (shipped("natural"), actor()),
        (shipped("natural"), shipped("reference")),
        (shipped("natural"), shipped("cartoon")),
        (shipped("reference"), actor()),
        (shipped("mumble"), actor()),
        (still, actor()),
        (compatible.clone(), Preset { engine_compatible: true, ..actor() }),
    ] {
        let fitted = fit_with(&start, &[speech.with(&speech.baked(&truth))], Options::default()).unwrap();
        let removed = removed_share(&start, &fitted.preset, &truth);
        assert!(removed > 0.67 && fitted.error_after < fitted.error_before / 3.0, "{removed} {fitted:?}");
        assert_eq!(fitted.preset.engine_compatible, start.engine_compatible);
        assert_eq!(Preset::from_json(&fitted.preset.to_json(Part::Whole)).as_ref(), Ok(&fitted.preset));
    }
}

#[test]
fn a_capture_of_the_start_preset_changes_nothing() {
    let speech = Speech::new(1, 15.0);
    let fitted = fit_natural(&[speech.with(&speech.baked(&Preset::natural()))]).unwrap();
    assert_eq!(fitted.preset, Preset::natural());
}

#[test]
fn poses_only_keeps_all_timing() {
    let speech = Speech::new(1, 15.0);
    let options = Options { poses_only: true };
    let fitted = fit_with(&Preset::natural(), &[speech.with(&speech.baked(&actor()))], options).unwrap();
    assert!(value(&fitted.preset, Viseme::SS, MouthShrugUpper) > 0.3);
    assert_eq!(Preset { poses: Preset::natural().poses, ..fitted.preset }, Preset::natural());
}

#[test]
fn a_pose_without_examples_and_a_channel_without_a_column_stay() {
    let spoken: Vec<_> = Viseme::ALL[1..]
        .iter()
        .copied()
        .filter(|viseme| ![Viseme::TH, Viseme::Ou].contains(viseme))
        .collect();
    let speech = Speech::of(1, 20.0, &spoken);
    let capture = spoiled(&speech.baked(&actor()), &[JawOpen, MouthPucker, TongueOut], |_, value| value);
    let fitted = fit_natural(&[speech.with(&capture)]).unwrap();

    assert_eq!(Vec::from_iter(fitted.unchanged_poses()), [Viseme::TH, Viseme::Ou]);
    assert_eq!(fitted.channels, [JawOpen, MouthPucker].map(Channel::from));
    let start = Preset::natural();
    for viseme in Viseme::ALL {
        let is_fitted = |channel| spoken.contains(&viseme) && [JawOpen, MouthPucker].contains(&channel);
        for channel in Arkit::ALL.into_iter().filter(|&channel| !is_fitted(channel)) {
            assert_eq!(value(&fitted.preset, viseme, channel), value(&start, viseme, channel));
        }
    }
    assert!(value(&fitted.preset, Viseme::Aa, JawOpen) > 0.7);
}

#[test]
fn the_neutral_face_is_kept_and_blinks_and_noise_between_the_sides_are_not() {
    let speech = Speech::new(1, 30.0);
    let mut rng = fastrand::Rng::with_seed(2);
    let capture = spoiled(&speech.baked(&actor()), &Arkit::ALL, |channel, value| match channel {
        MouthShrugLower => value + 0.25,
        MouthFrownLeft => value + 0.2,
        MouthStretchLeft | MouthStretchRight => value + 0.1 * (rng.f32() - 0.5),
        EyeBlinkLeft | EyeLookUpRight | BrowInnerUp | CheekSquintLeft => rng.f32(),
        _ => value,
    });
    let fitted = fit_natural(&[speech.with(&capture)]).unwrap().preset;
    for viseme in Viseme::ALL {
        let value = |channel| value(&fitted, viseme, channel);
        assert_eq!(value(MouthStretchLeft), value(MouthStretchRight));
        assert_eq!([EyeBlinkLeft, EyeLookUpRight, BrowInnerUp, CheekSquintLeft].map(value), [0.0; 4]);
        // One side that is always higher is the actor's face, not noise.
        assert!((value(MouthFrownLeft) - 0.2).abs() < 0.03 && value(MouthFrownRight) < 0.03);
        assert!(value(MouthShrugLower) > 0.2);
    }
    assert!((value(&fitted, Viseme::Sil, MouthShrugLower) - 0.25).abs() < 0.02);

    let on_reference = fit_with(&shipped("reference"), &[speech.with(&capture)], Options::default()).unwrap();
    assert!(on_reference.notes.contains(&Note::RestHidden));
}

#[test]
fn a_rig_s_own_mouth_shape_is_fitted() {
    let speech = Speech::new(1, 20.0);
    let own = Channel::Own("CTRL_jaw_open_wide".into());
    let mut capture = Curves::new(vec![own.clone()]);
    for (time_s, row) in speech.baked(&actor()).rows() {
        assert!(capture.push_row(time_s, &[row[JawOpen as usize]]));
    }
    let fitted = fit_natural(&[speech.with(&capture)]).unwrap().preset;
    assert!(fitted.poses[Viseme::Aa][&own] > 0.6 && fitted.poses[Viseme::FF].get(&own) < Some(&0.15));
}

#[test]
fn the_closure_promise_survives_an_actor_who_neither_opens_nor_closes() {
    let speech = Speech::new(1, 20.0);
    let mut lazy = shipped("mumble");
    lazy.articulation.seal_closures = false;
    lazy.poses[Viseme::PP].insert(MouthLowerDownLeft.into(), 0.6);
    let fitted = fit_natural(&[speech.with(&speech.baked(&lazy))]).unwrap();
    assert!(fitted.notes.contains(&Note::OpeningKept));

    let events =
        [(0, Viseme::Aa), (500, Viseme::PP), (560, Viseme::Aa), (680, Viseme::PP), (740, Viseme::Aa)];
    let track = Track::new(1000, events.map(|(ms, viseme)| Event::new(ms, viseme, 1.0)).into()).unwrap();
    let mut evaluator = Evaluator::new(&track, &fitted.preset, &Inputs::unacted());
    let mut frame_at = |ms: u32| evaluator.at(f64::from(ms) / 1000.0).clone();
    assert!((560..680).any(|ms| frame_at(ms).value(JawOpen) >= 0.25));
    assert!((450..600).filter(|&ms| lips_are_closed(frame_at(ms).arkit())).count() >= 42);
}
