use mouthpiece_runtime::channel::Arkit::{self, EyeBlinkLeft, JawOpen};
use mouthpiece_runtime::channel::{Channel, Rotation};
use mouthpiece_runtime::engine::preset::SHIPPED;
use mouthpiece_runtime::engine::rig::{Binding, Bindings, Bone, Rig};
use mouthpiece_runtime::engine::{
    ActingItem, Evaluator, Inputs, ItemKind, Layer, LayerSource, LipSync, Preset, lips_are_closed,
};
use mouthpiece_runtime::track::Event;
use mouthpiece_runtime::track::Viseme::{Aa, E, PP, Sil};

use crate::rigs::UNTURNED;
use crate::{assert_near, random_track, track};

fn speaking() -> LipSync {
    let mut preset = Preset::default();
    preset.clock.smooth = false;
    let mut lip_sync = LipSync::new(preset).unwrap();
    lip_sync.bind_face(["Jaw_Open", "eyeBlinkLeft", "Tail_Wag", "mouthPucker"]);
    lip_sync.begin_turn(24_000).unwrap();
    lip_sync.add_events(vec![Event::new(0, Aa, 1.0), Event::new(48_000, Sil, 1.0)]).unwrap();
    lip_sync.update(1.0, 24_000);
    lip_sync
}

#[test]
fn shapes_that_no_layer_names_are_left_alone() {
    let lip_sync = speaking();
    let mut weights = [0.9; 4];
    lip_sync.write_to(&mut weights);
    assert_near(weights[0], 0.288);
    assert_eq!(weights[1..], [0.9, 0.9, 0.0]);
    assert_eq!(
        lip_sync.readouts().to_string(),
        "aa  · jawOpen 0.29 · look-ahead 87.5 ms · latency 0 ms · 2 shapes bound"
    );
}

#[test]
fn with_apply_off_nothing_is_written_and_the_readout_is_the_raw_pose() {
    let mut lip_sync = speaking();
    let mut weights = [0.9; 4];
    lip_sync.apply_to_face = false;
    lip_sync.write_to(&mut weights);
    assert_eq!((weights, lip_sync.readouts().applied_jaw_open), ([0.9; 4], 0.72));
    lip_sync.apply_to_face = true;
    lip_sync.bind_face(["mouthPucker"]);
    assert_eq!(lip_sync.readouts().applied_jaw_open, 0.0);
}

#[test]
fn batches_report_how_far_ahead_they_arrive() {
    assert_eq!(speaking().add_events(vec![Event::new(60_000, E, 1.0)]), Ok(Some(1500.0)));
    assert_eq!(speaking().add_events(vec![Event::new(18_000, E, 1.0)]), Ok(Some(-250.0)));
}

#[test]
fn a_new_turn_clears_the_track_and_restarts_the_clock() {
    let mut lip_sync = speaking();
    lip_sync.begin_turn(16_000).unwrap();
    assert_eq!(lip_sync.update(1.1, 1600).viseme, Sil);
    assert!(lip_sync.setup_problem().unwrap().contains("no visemes"));
    lip_sync.add_events(vec![Event::new(0, E, 1.0), Event::new(8000, Aa, 1.0)]).unwrap();
    assert_eq!(lip_sync.update(1.2, 3200).viseme, E);
    assert_eq!(lip_sync.setup_problem(), None);
}

#[test]
fn a_new_preset_shows_at_once_and_a_bad_one_changes_nothing() {
    let mut lip_sync = speaking();
    let mut weights = [0.9; 4];
    let mut preset = lip_sync.preset().clone();
    preset.envelope.intensity = 1.0;
    lip_sync.set_preset(preset.clone()).unwrap();
    preset.envelope.intensity = f64::NAN;
    assert!(lip_sync.set_preset(preset).is_err());
    lip_sync.write_to(&mut weights);
    assert_near(weights[0], 0.72);
}

#[test]
fn a_new_layer_binds_the_shapes_that_it_names() {
    let mut lip_sync = speaking();
    let mut weights = [0.9; 4];
    let blink = LayerSource::Sliders([(EyeBlinkLeft.into(), 0.5)].into_iter().collect());
    lip_sync.set_inputs(Inputs { emotion: blink.into(), ..Inputs::default() });
    lip_sync.write_to(&mut weights);
    assert_near(weights[0], 0.288);
    // The eyes keep 0.7 of an emotion during speech.
    assert_near(weights[1], 0.35);
}

#[test]
fn what_new_inputs_or_a_new_preset_no_longer_drive_comes_to_rest_and_is_then_left_alone() {
    let changes: [fn(&mut LipSync); 2] = [
        |lip_sync| lip_sync.set_inputs(Inputs::unacted()),
        |lip_sync| lip_sync.set_preset(Preset::default()).unwrap(),
    ];
    for change in changes {
        let mut rig = Rig::with_shapes(["eyeBlinkLeft"]);
        rig.bones.push(Bone::new("Head", None, UNTURNED));
        let mut lip_sync = LipSync::new(Preset::natural()).unwrap();
        lip_sync.bind(Binding::new(rig.into(), &Bindings::default(), &lip_sync.preset().mesh_patterns()));
        let mut inputs = Inputs::default();
        inputs.acting.add(ActingItem { end_s: 9.0, ..ActingItem::new(ItemKind::Blink, 0.0) });
        lip_sync.set_inputs(inputs);
        let mut lid = [0.0];
        lip_sync.update_at(0.0, 2.0);
        lip_sync.write_to(&mut lid);
        assert!(lid[0] > 0.9 && lip_sync.bone_turns()[0].rotation != UNTURNED);

        change(&mut lip_sync);
        lip_sync.update_at(0.01, 2.01);
        lip_sync.write_to(&mut lid);
        assert_eq!((lid, lip_sync.bone_turns()[0].rotation), ([0.0], UNTURNED));

        lid = [0.5];
        assert_no_alloc::assert_no_alloc(|| _ = lip_sync.update_at(0.02, 2.02));
        lip_sync.write_to(&mut lid);
        assert_eq!((lid, lip_sync.bone_turns()), ([0.5], &[][..]));
    }
}

/// `jawOpen` at 100 frames a second from 1 s on, while the reported position stands still.
fn jaw_over(lip_sync: &mut LipSync, frames: u32, samples_played: u64) -> Vec<f32> {
    (1..=frames)
        .map(|frame| lip_sync.update(1.0 + f64::from(frame) / 100.0, samples_played).value(JawOpen))
        .collect()
}

#[test]
fn with_an_exact_position_every_preset_plays_what_the_studio_shows() {
    let line = random_track(&mut fastrand::Rng::with_seed(3), 60);
    for shipped in SHIPPED {
        let mut studio = Evaluator::new(&line, &shipped.preset(), &Inputs::default());
        let mut player = LipSync::new(shipped.preset()).unwrap();
        player.begin_turn(line.sample_rate()).unwrap();
        let mut batches = line.events().chunks(7).peekable();
        for ms in (0..8000).step_by(16) {
            while let Some(batch) = batches.next_if(|batch| batch[0].sample < ms + 2000) {
                player.add_events(batch.to_vec()).unwrap();
            }
            let seconds = ms as f64 / 1000.0;
            let played = player.update(50.0 + seconds, ms);
            for (&played, &shown) in played.values.iter().zip(&studio.at(seconds).values) {
                assert_near(played, shown.into());
            }
        }
    }
}

#[test]
fn the_lead_and_the_latency_are_the_hosts() {
    let mut lip_sync = speaking();
    assert_eq!(lip_sync.position_s(), Some(1.0));
    lip_sync.lead_ms = 200.0;
    lip_sync.output_latency_ms = 50.0;
    lip_sync.update(1.5, 36_000);
    assert_eq!(lip_sync.position_s(), Some(1.25));
}

#[test]
fn however_a_turn_stops_the_mouth_comes_to_rest_without_a_jump() {
    let stops: [fn(&mut LipSync); 3] =
        [LipSync::interrupt, LipSync::end_turn, |lip_sync| lip_sync.begin_turn(24_000).unwrap()];
    for stop in stops {
        let mut lip_sync = speaking();
        stop(&mut lip_sync);
        let jaw = [vec![0.288], jaw_over(&mut lip_sync, 30, 0)].concat();
        assert!(jaw.windows(2).all(|pair| (0.0..0.035).contains(&(pair[0] - pair[1]))), "{jaw:?}");
        assert!(jaw[30] < 0.005, "{jaw:?}");
    }
}

#[test]
fn the_end_of_a_turn_lets_the_lead_play_out_and_takes_no_more_events() {
    let mut lip_sync = speaking();
    lip_sync.lead_ms = 400.0;
    lip_sync.update(1.0, 36_000);
    lip_sync.end_turn();
    assert_eq!(lip_sync.add_events(vec![Event::new(40_000, E, 1.0)]), Ok(None));
    let jaw = jaw_over(&mut lip_sync, 70, 0);
    assert_near(jaw[25], 0.288);
    assert!(jaw[69] < 0.005);
}

#[test]
fn a_pause_holds_the_mouth_and_a_seek_jumps_even_backwards() {
    let mut lip_sync = speaking();
    lip_sync.set_paused(true);
    assert_near(jaw_over(&mut lip_sync, 500, 96_000)[499], 0.288);
    lip_sync.seek(96_000);
    assert_eq!(lip_sync.evaluator().frame().value(JawOpen), 0.0);
    lip_sync.seek(24_000);
    lip_sync.set_paused(false);
    assert_near(lip_sync.update(7.0, 25_200).value(JawOpen), 0.288);
    assert_eq!(lip_sync.position_s(), Some(1.05));
}

#[test]
fn late_events_ease_in_but_a_closure_is_still_sealed() {
    let mut lip_sync = speaking();
    lip_sync.revise_events(0, &[Event::new(0, E, 1.0), Event::new(48_000, Sil, 1.0)]).unwrap();
    let jaw = jaw_over(&mut lip_sync, 16, 24_000);
    assert!(jaw[0] > 0.28);
    assert_near(jaw[15], 0.38 * 0.4);

    lip_sync.set_preset(Preset::natural()).unwrap();
    lip_sync.add_events(vec![Event::new(23_000, PP, 1.0), Event::new(26_000, Aa, 1.0)]).unwrap();
    assert!(lips_are_closed(lip_sync.update(1.17, 24_000).arkit()));
}

#[test]
fn layers_are_fed_each_frame_without_allocating_and_outlast_turns_and_presets() {
    let mut first = speaking();
    first.set_preset(Preset::default()).unwrap();
    // A game may well make a crowd by cloning one player.
    let mut lip_sync = first.clone();
    let mut weights = [0.9; 4];
    let mut blink = [0.0; Arkit::COUNT];
    blink[EyeBlinkLeft as usize] = 0.5;
    assert_no_alloc::assert_no_alloc(|| {
        lip_sync.feed_layer(Layer::Emotion, &blink);
        lip_sync.feed(Layer::Custom, &Rotation::HeadPitch.into(), -12.0);
        lip_sync.update(1.05, 25_200);
        lip_sync.update(1.1, 26_400);
        lip_sync.write_to(&mut weights);
    });
    assert_near(weights[1], 0.35);
    lip_sync.feed(Layer::Emotion, &Channel::from_name("Tail_Wag"), -0.5);
    lip_sync.begin_turn(8000).unwrap();
    lip_sync.set_preset(Preset { composition: None, ..Preset::default() }).unwrap();
    assert_near(lip_sync.update(9.0, 0).degrees(Rotation::HeadPitch), -12.0);
    lip_sync.write_to(&mut weights);
    assert_eq!(weights[1..3], [0.5, -0.5]);
}

#[test]
fn a_face_with_both_kinds_of_shape_talks_with_one_and_saved_bindings_count() {
    let names = ["jawOpen", "mouthPucker", "viseme_aa", "Key_1"];
    let played = |bindings: &Bindings| {
        let mut lip_sync = speaking();
        let rig = Rig::with_shapes(names).into();
        lip_sync.bind(Binding::new(rig, bindings, &lip_sync.preset().mesh_patterns()));
        lip_sync.play(&track(&[(0, Aa), (2000, Sil)]));
        lip_sync.update(5.0, 1000);
        let mut weights = [0.0; 4];
        lip_sync.write_to(&mut weights);
        weights.map(|weight| (weight * 1000.0).round())
    };
    assert_eq!(played(&Bindings::default()), [288.0, 0.0, 0.0, 0.0]);
    let saved = Bindings::from_json(include_str!("../../../../tests/fixtures/bindings-v1.json")).unwrap();
    assert_eq!(played(&saved), [0.0, 0.0, 0.0, 144.0]);
    assert!(Bindings::from_json(r#"{"version": 3}"#).is_err());
}
