//! Which tile each frame shows.

use std::path::Path;

use mouthpiece::face::tiles::{Exposure, Family, Orientation, Stance};
use mouthpiece::track::frames::Stepper;
use mouthpiece::track::{Event, LineTiming, Track, Viseme};
use serde_json::json;

use crate::support::*;

/// The tiles for some visemes at one frame each, without their folders' common ending.
pub fn tiles(folder: &Path, visemes: &str, options: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let sheet = run(
        &format!("export {{}} --format tiles --fps 10 --face {{}} {options}"),
        &[&track(&scratch, visemes), folder],
    )
    .ok();
    let rows = sheet.lines().enumerate().take(visemes.split(' ').count());
    let names =
        rows.map(|(frame, row)| row.strip_prefix(&format!("{frame}\t")).unwrap().trim_end_matches(".png"));
    Vec::from_iter(names).join(" ")
}

#[test]
fn a_letter_means_what_its_set_says() {
    let line = "sil aa E oh ou PP nn";
    for (names, expected) in [
        ("A E I O U M B L", "M A E O U B L"),
        ("A B C D E F G H X", "X D C E F A B"),
        ("A B C D E F", "A D C E F A B"),
        ("AI E O U WQ L FV MBP etc rest", "rest AI E O U MBP etc"),
    ] {
        assert_eq!(tiles(kit(&[("", &Vec::from_iter(names.split(' ')))], &[]).path(), line, ""), expected);
    }
}

#[test]
fn orientations_need_no_mouths_folder_around_them() {
    let folder = kit(&[("front", &FIVE_SHAPES), ("side_left/neutral", &FIVE_SHAPES)], &[]);
    assert_eq!(tiles(folder.path(), "aa", "--orientation side_left"), "side_left/neutral/open");
}

#[test]
fn a_letter_set_goes_only_on_poses_that_face_the_front() {
    let folder = kit(
        &[("mouth", &["A", "E", "I", "O", "U", "M", "B", "L"])],
        &["poses/waving", "poses/three_quarter_2", "left", "turnaround/back"],
    );
    assert_eq!(tiles(folder.path(), "aa", "--pose waving"), "mouth/A");
    for options in ["--pose three_quarter_2", "--pose left", "--pose back", "--orientation side_left"] {
        assert_eq!(tiles(folder.path(), "aa", options), "-", "{options}");
    }
}

#[test]
fn the_lookup_falls_back_to_neutral_and_never_to_another_orientation() {
    let sets: [(_, &[_]); 4] = [
        ("mouths/front/neutral", &FIVE_SHAPES),
        ("mouths/front/smile", &["open"]),
        ("mouths/side_left/neutral", &["closed"]),
        ("mouths/back/neutral", &FIVE_SHAPES),
    ];
    let folder = kit(&sets, &["body/front/idle", "head_profile"]);
    for (options, expected) in [
        ("--family smile", "mouths/front/smile/open mouths/front/neutral/closed"),
        ("--emotion laughing", "mouths/front/smile/open mouths/front/neutral/closed"),
        ("--orientation side_left --family smile", "- mouths/side_left/neutral/closed"),
        ("--orientation side_right", "- -"),
        ("--orientation back", "- -"),
        ("--pose head_profile", "- -"),
    ] {
        assert_eq!(tiles(folder.path(), "aa PP", options), expected, "{options}");
    }
    let facts = inspect(folder.path());
    let cells = [
        ("front/smile", "open"),
        ("front/smile", "mid"),
        ("side_left/down", "closed"),
        ("side_left/neutral", "open"),
    ];
    assert_eq!(
        cells.map(|(row, shape)| facts["audit"][row][shape].clone()),
        ["present", "falls back", "falls back", "missing"]
    );
    assert_eq!(facts["poses_with_no_anchor"], json!(["body/front/idle.png", "head_profile.png"]));
    assert_eq!(facts["poses_facing_an_unknown_way"], json!(["head_profile.png"]));
}

#[test]
fn the_side_file_records_facings_and_the_tile_map() {
    let folder = kit(&[("mouths/side_left/neutral", &FIVE_SHAPES)], &["front", "profile"]);
    write(&folder, "mouthpiece.json", include_str!("../fixtures/anchors-v1.json"));
    assert_eq!(tiles(folder.path(), "FF", "--pose profile"), "mouths/side_left/neutral/mid");
    write(&folder, "mouthpiece.json", r#"{ "version": 2 }"#);
    assert_refused(read(folder.path()), "newer");
}

#[test]
fn a_folder_of_characters_and_a_broken_image_are_refused() {
    assert_refused(
        read(kit(&[("ann/mouth", &["A"]), ("bird/mouths/front/neutral", &["open"])], &[]).path()),
        "ann, bird",
    );
    assert_refused(read(kit(&[], &[]).path()), "no images");
    let folder = kit(&[("mouth", &["A", "M"])], &[]);
    write(&folder, "mouth/E.png", &png(20, 10, [9; 4])[..50]);
    assert_refused(read(folder.path()), "E.png: the image is damaged");
    write(&folder, "mouth/E.png", png(1, 16_385, [9; 4]));
    assert_refused(read(folder.path()), "16,384");
}

#[test]
fn pins_show_and_a_character_can_turn_in_mid_sound() {
    let (loaded_face, _) = read(&in_repository("assets/character")).unwrap();
    let kit = loaded_face.kit().unwrap();
    let stepper = Stepper { fps: 10.0, min_hold_frames: 3, frames_per_drawing: 1 };
    let pinned = Event { pin: Some("round".into()), ..Event::new(4, Viseme::E, 1.0) };
    let track = Track::new(10, vec![Event::new(0, Viseme::Aa, 1.0), pinned, Event::new(5, Viseme::Sil, 1.0)])
        .unwrap();
    let exposure = Exposure::new(kit, &loaded_face.setup.layout, stepper, &track, LineTiming::default(), 0.6);
    let turning = |time_s| {
        let orientation = Some(if time_s < 0.25 { Orientation::Front } else { Orientation::SideLeft });
        Stance { pose: None, orientation, family: Family::Neutral }
    };
    let shown = Vec::from_iter(
        exposure.cels(kit, turning).skip(2).map(|cel| &kit.tiles[cel.tile.unwrap()].path[7..]),
    );
    assert_eq!(
        shown,
        [
            "front/neutral/open.png",
            "side_left/neutral/open.png",
            "side_left/neutral/round.png",
            "side_left/neutral/closed.png"
        ]
    );
}

#[test]
fn short_closures_show_while_they_sound_at_any_rate_and_hold() {
    let (loaded_face, _) = read(kit(&[("", &["A", "B", "C", "D", "E", "F", "G", "X"])], &[]).path()).unwrap();
    let kit = loaded_face.kit().unwrap();
    let mut rng = fastrand::Rng::with_seed(3);
    let mut events = Vec::new();
    let mut closures_s = Vec::new();
    let mut ms = 0;
    for _ in 0..200 {
        let closure_ms = rng.u64(20..90);
        let vowel_ms = rng.u64(60..200);
        events.extend([Event::new(ms, Viseme::PP, 1.0), Event::new(ms + closure_ms, Viseme::Aa, 1.0)]);
        closures_s.push([ms, ms + closure_ms].map(|ms| ms as f64 / 1000.0));
        ms += closure_ms + vowel_ms;
    }
    let track = Track::new(1000, events).unwrap();
    let stance = kit.stance(&loaded_face.setup.layout, &loaded_face.choice, None);
    for (fps, min_hold_frames) in [(8.0, 1), (12.0, 1), (12.0, 2), (24.0, 3), (29.97, 2), (60.0, 4)] {
        let stepper = Stepper { fps, min_hold_frames, frames_per_drawing: 1 };
        let exposure = Exposure::new(
            kit,
            &loaded_face.setup.layout,
            stepper,
            &track,
            LineTiming::default(),
            ms as f64 / 1000.0,
        );
        for &[start_s, end_s] in &closures_s {
            let mut frames = (start_s * fps) as usize..(end_s * fps).ceil() as usize;
            assert!(
                frames.any(|frame| kit.shape_name(exposure.cel(kit, stance, frame).tile) == "A"),
                "{start_s} s at {fps} fps"
            );
        }
    }
}
