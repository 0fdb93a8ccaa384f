//! Accuracy against labels and tracks that other people made.

use std::path::{Path, PathBuf};
use std::process::Command;

use mouthpiece::formats::{self, Content};
use mouthpiece::track::{Event, LineTiming};

use super::sync::{measured, retimed};
use super::voices::share_showing;
use super::*;

fn shared(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MOUTHPIECE_SHARED").expect("MOUTHPIECE_SHARED is not set")).join(path)
}

/// Each clip of a set, with its labels as a track.
fn labelled_clips(set: &str) -> Vec<(Vec<f32>, Track)> {
    let entries =
        std::fs::read_dir(shared("speech/sets").join(set)).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries.filter(|path| formats::has_ending(path, &["ref"])).collect();
    paths.sort();
    let event = |row: &str| {
        let fields: Vec<_> = row.split(['\t', ',']).collect();
        let sample = (fields[0].parse::<f64>().unwrap() * f64::from(RATE)) as u64;
        Some(Event::new(sample, Viseme::from_name(fields[2])?, 1.0))
    };
    let track =
        |path| Track::new(RATE, std::fs::read_to_string(path).unwrap().lines().filter_map(event).collect());
    paths.iter().map(|path| (decode(&path.with_extension("flac")), track(path).unwrap())).collect()
}

fn scored(clips: &Path, flags: &[&str]) -> serde_json::Value {
    let tracks = tempfile::tempdir().unwrap();
    let mut analyze = Command::new(env!("CARGO_BIN_EXE_mouthpiece"));
    analyze.args(["analyze", "--format", "tsv"]).args(flags).arg(clips).arg("-o").arg(tracks.path());
    assert!(analyze.output().unwrap().status.success());
    let mut scorer = Command::new("python3");
    scorer.arg(shared("speech/score.py")).arg(clips).arg(tracks.path()).arg("--json");
    serde_json::from_slice(&scorer.output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn women_and_men_are_heard_equally_well() {
    // TIMIT names a speaker by dialect and sex, as in dr4-maeb0.
    for mark in ["-f", "-m"] {
        let clips = tempfile::tempdir().unwrap();
        let entries = std::fs::read_dir(shared("speech/sets/english")).unwrap().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.file_name().to_string_lossy().contains(mark)) {
            std::fs::copy(entry.path(), clips.path().join(entry.file_name())).unwrap();
        }
        let score = scored(clips.path(), &[]);
        println!("{mark}: {score}");
        assert!(score["error"].as_f64().unwrap() < 8.8, "{mark}: {score}");
    }
}

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn the_sets_score_as_the_model_card_says() {
    // Its figures, with room for 0.3 of error and for two closures, as machines round differently.
    for (set, flags, most_error, most_missed, most_false) in [
        ("english", &[][..], 8.4, 6.4, 4.3),
        ("noisy", &[], 12.0, 10.7, 13.2),
        ("german", &[], 16.7, 16.5, 17.8),
        ("english", &["--sidecar-text"], 6.2, 1.5, 1.5),
    ] {
        let score = scored(&shared("speech/sets").join(set), flags);
        println!("{set} {flags:?}: {score}");
        for (figure, range) in [
            ("error", 0.0..=most_error),
            ("missed", 0.0..=most_missed),
            ("false", 0.0..=most_false),
            ("onset_ms", 0.0..=20.0),
            ("chatter", 0.0..=1.0),
            ("rate", 0.87..=1.0),
        ] {
            assert!(range.contains(&score[figure].as_f64().unwrap()), "{figure} of {set} {flags:?}: {score}");
        }
    }
}

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn the_live_listener_scores_as_the_model_card_says() {
    for (set, most_error, most_missed, most_false) in
        [("english", 11.8, 12.1, 8.1), ("noisy", 18.3, 30.6, 17.3)]
    {
        let score = scored(&shared("speech/sets").join(set), &["--method", "live"]);
        println!("{set}, live: {score}");
        for (figure, most) in [("error", most_error), ("missed", most_missed), ("false", most_false)] {
            assert!(score[figure].as_f64().unwrap() <= most, "{figure} of {set}: {score}");
        }
    }
}

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn phoneticians_tracks_are_synced_within_10_ms_and_other_lines_refused() {
    let mut rng = fastrand::Rng::with_seed(3);
    let clips: Vec<_> = ["english", "noisy", "german"].into_iter().flat_map(labelled_clips).collect();
    let mut synced = 0;
    let mut fooled = 0;
    for (index, (samples, track)) in clips.iter().enumerate() {
        let offset_ms = rng.f64() * 4000.0 - 2000.0;
        // A lead-in makes room for an early track.
        let padded = [&vec![0.0; 2 * RATE as usize][..], samples].concat();
        let found =
            measured(&padded, &retimed(track, LineTiming { offset_ms: 2000.0 + offset_ms, rate: 1.0 }));
        synced += usize::from(found.confident && (found.timing.offset_ms - offset_ms).abs() <= 10.0);
        fooled += usize::from(measured(samples, &clips[(index + 100) % clips.len()].1).confident);
    }
    println!("of {} clips, {synced} synced; {fooled} unrelated tracks trusted", clips.len());
    assert!(synced + 4 >= clips.len() && fooled <= 1);
}

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn a_six_minute_story_aligns_and_rhubarbs_track_of_it_syncs() {
    let story = shared("samples/rhubarb/threelittlekittens.ogg");
    let samples = decode(&story);
    let text = std::fs::read_to_string(story.with_extension("transcript.txt")).unwrap();
    let placed = hear(&samples, Some(&text)).track.words.len();
    println!("{placed} of {} words placed", text.split_whitespace().count());
    assert!(placed * 100 >= text.split_whitespace().count() * 97);

    let Content::Track(track) = formats::read(&story.with_extension("json")).unwrap().content else {
        panic!()
    };
    let as_made = measured(&samples, &track);
    println!("{as_made:?}");
    assert!(as_made.confident && as_made.cause.is_none() && as_made.timing.offset_ms.abs() < 60.0);
    let moved = measured(&samples, &retimed(&track, LineTiming { offset_ms: -700.0, rate: 44.1 / 48.0 }));
    assert!(moved.summary().contains("44.1 kHz"), "{moved:?}");
    assert!((moved.timing.offset_ms + 700.0 - as_made.timing.offset_ms).abs() < 10.0, "{moved:?}");
    assert!(!measured(&decode(&shared("samples/rhubarb/en_male_electricity.ogg")), &track).confident);
}

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn a_high_cry_a_high_wow_and_a_lone_hum_move_the_mouth_fittingly() {
    let track_of = |name: &str| hear(&decode(&shared("faults/audio").join(name)), None).track;
    assert!(share_showing(&track_of("high-cry-then-speech.wav"), 0.2, 1.1, &[Viseme::Aa]) > 0.9);
    let wow = track_of("high-wow-then-speech.wav");
    assert_eq!(share_showing(&wow, 0.0, 1.2, &[Viseme::PP]), 0.0);
    assert!(share_showing(&wow, 0.3, 1.2, &[Viseme::Aa, Viseme::Oh, Viseme::Ou]) > 0.9);
    assert!(share_showing(&track_of("lone-hum.wav"), 0.05, 0.35, &[Viseme::PP]) > 0.9);
}
