//! Which of several takes a line plays.

use crate::import::{IMPORT, SCRIPT};
use crate::shipping::{EXPORT, written};
use crate::support::*;

impl Folder {
    /// Imports twice, since the second time must change nothing. Gives a line's recording and its length.
    #[track_caller]
    fn take_after(&self, import: &str, id: &str) -> String {
        self.run(import).done();
        let stored = self.read("p.mouthpiece");
        self.run(import).done();
        assert_eq!(self.read("p.mouthpiece"), stored);
        let line = self.stored_line(id);
        assert!(line.recording_path().unwrap().ends_with(&line.name));
        let root = self.path("").canonicalize().unwrap();
        let recording = line.recording_path().unwrap().strip_prefix(root).unwrap();
        format!("{} {:.1}", recording.display(), line.seconds()).replace('\\', "/")
    }
}

#[test]
fn the_highest_number_is_the_take_wherever_the_retakes_lie() {
    let without_audio = "id,character,text\nfirst,Anna,Ah.\nsecond,Anna,Oh.\nthird,Bob,Ah.\n";
    for (script, id) in [(SCRIPT, "a1"), (without_audio, "first")] {
        for (place, options) in [("vo", ""), ("retakes", ""), ("new", " --audio new")] {
            let folder = Folder::with_a_script();
            folder.write("script.csv", script);
            folder.run(IMPORT).done();
            let import = format!("{IMPORT}{options}");
            folder.write_tone(&format!("{place}/first_v2.wav"), 0.7);
            folder.write_tone(&format!("{place}/first_v10.wav"), 0.8);
            assert_eq!(folder.take_after(&import, id), format!("{place}/first_v10.wav 0.8"));
            folder.write_tone(&format!("{place}/first_v3.wav"), 0.9);
            assert!(folder.run(&import).err.contains("name it in its row: first_v3.wav"));
            assert_eq!(folder.take_after(&import, id), format!("{place}/first_v10.wav 0.8"));
        }
    }
}

#[test]
fn a_marked_take_in_a_folder_of_recordings_is_no_line_of_its_own() {
    let folder = Folder::with_a_script();
    let import = "import vo -o p.mouthpiece";
    folder.run(import).done();
    for (name, seconds) in [("first_v2", 0.7), ("first_v3", 0.8)] {
        folder.write_tone(&format!("vo/{name}.wav"), seconds);
        assert_eq!(folder.take_after(import, "first"), format!("vo/{name}.wav {seconds}"));
    }
    assert_eq!(folder.project().lines().count(), 3);
}

#[test]
fn a_row_may_ask_for_an_earlier_take_until_a_new_one_comes() {
    let folder = Folder::with_a_script();
    folder.write_tone("vo/first_v2.wav", 0.7);
    folder.write_tone("vo/first_v3.wav", 0.8);
    assert_eq!(folder.take_after(IMPORT, "a1"), "vo/first_v3.wav 0.8");
    folder.write("script.csv", SCRIPT.replace("first", "first_v2"));
    assert_eq!(folder.take_after(IMPORT, "a1"), "vo/first_v2.wav 0.7");
    folder.write("script.csv", SCRIPT);
    assert_eq!(folder.take_after(IMPORT, "a1"), "vo/first.wav 0.4");
    folder.write_tone("vo/first_v4.wav", 0.9);
    assert_eq!(folder.take_after(IMPORT, "a1"), "vo/first_v4.wav 0.9");
}

#[test]
fn each_folder_of_retakes_changes_only_the_lines_that_it_holds() {
    let folder = Folder::with_a_script();
    folder.run(IMPORT).done();
    folder.write_tone("week/second_v2.wav", 0.9);
    folder.write_tone("week/thrid.wav", 0.9);
    assert!(
        folder.run(&format!("{IMPORT} --audio week")).done().err.contains("taken for no line: thrid.wav")
    );
    folder.write_tone("later/third.wav", 0.7);
    let import = format!("{IMPORT} --audio later");
    let takes = ["a1", "a2", "b1"].map(|id| folder.take_after(&import, id));
    assert_eq!(takes, ["vo/first.wav 0.4", "week/second_v2.wav 0.9", "later/third.wav 0.7"]);
}

#[test]
fn later_weeks_are_taken_while_an_earlier_one_is_remembered() {
    let folder = Folder::with_a_script();
    folder.run(IMPORT).done();
    folder.write_tone("retakes/week1/first.wav", 0.7);
    folder.run(&format!("{IMPORT} --audio retakes/week1")).done();
    for name in ["week1/third", "week2/first", "week2/second", "week2/third"] {
        folder.write_tone(&format!("retakes/{name}.wav"), 0.9);
    }
    for (id, name) in [("a1", "first"), ("a2", "second"), ("b1", "third")] {
        assert_eq!(folder.take_after(IMPORT, id), format!("retakes/week2/{name}.wav 0.9"));
    }
}

#[test]
fn a_take_that_was_passed_over_is_named_and_is_used_once_its_folder_is_chosen() {
    let folder = Folder::with_a_script();
    folder.write_tone("retakes/week1/first.wav", 0.7);
    folder.write_tone("retakes/week2/first.wav", 0.9);
    let ran = folder.run(&format!("{IMPORT} --audio retakes/week1")).done();
    assert!(ran.err.contains("these takes are not used") && ran.err.contains("first.wav"), "{ran:?}");
    assert_eq!(folder.take_after(IMPORT, "a1"), "retakes/week1/first.wav 0.7");
    let import = format!("{IMPORT} --audio retakes/week2");
    assert_eq!(folder.take_after(&import, "a1"), "retakes/week2/first.wav 0.9");
}

#[test]
fn recordings_that_are_named_like_a_take_and_not_used_are_listed() {
    let folder = Folder::with_a_script();
    for name in ["first_final.wav", "second.ogg", "third_v2.wav", "music.wav"] {
        folder.write_tone(&format!("vo/{name}"), 0.7);
    }
    let warnings = folder.run(IMPORT).done().err.replace('\\', "/");
    assert!(warnings.contains("as `_v2` would: vo/first_final.wav\n"), "{warnings}");
    assert!(warnings.contains("another format: vo/second.ogg\n"), "{warnings}");
}

#[test]
fn an_original_that_is_recorded_again_stops_the_export_and_then_overtakes_its_retake() {
    let folder = Folder::with_a_script();
    folder.write_tone("retakes/first.wav", 0.8);
    let import = format!("{IMPORT} --audio retakes");
    assert_eq!(folder.take_after(&import, "a1"), "retakes/first.wav 0.8");
    folder.run(EXPORT).done();
    folder.write("vo/first.wav", folder.bytes("retakes/first.wav"));
    assert_eq!(written(&folder, EXPORT), "", "a copy of the retake is no new take");

    folder.write_tone("vo/first.wav", 0.9);
    folder.run(EXPORT).failed(1, "an earlier take was recorded again: vo/first.wav");
    assert_eq!(folder.files("out/Anna"), ["a1.anim.outdated", "a2.anim"]);
    assert!(folder.run("check p.mouthpiece").out.contains("a1,Anna,error,take_unclear"));
    assert_eq!(folder.take_after(&import, "a1"), "vo/first.wav 0.9");
    assert_eq!(written(&folder, EXPORT), "a1");

    folder.write_tone("retakes/first.wav", 0.7);
    assert_eq!(folder.take_after(&import, "a1"), "retakes/first.wav 0.7");
    folder.write_tone("vo/first.wav", 0.3);
    folder.write_tone("retakes/first.wav", 0.6);
    assert!(folder.run(&import).err.contains("it is not clear which file is its take"));
}

#[test]
fn a_line_in_another_language_does_not_follow_the_recordings_beside_its_script() {
    let folder = Folder::with_a_script();
    for name in ["first", "second", "third"] {
        folder.write_tone(&format!("de/{name}.wav"), 0.8);
    }
    let import = format!("{IMPORT} --audio de");
    assert_eq!(folder.take_after(&import, "a1"), "de/first.wav 0.8");
    folder.write_tone("vo/first.wav", 0.9);
    folder.write_tone("vo/first_v2.wav", 0.9);
    assert_eq!(folder.take_after(&import, "a1"), "de/first.wav 0.8");
    folder.run(EXPORT).done();
}

#[test]
fn takes_in_no_clear_order_stop_their_line_and_keep_its_hand_work() {
    let folder = Folder::with_a_script();
    folder.run(IMPORT).done();
    folder.edit_track("a1");
    let by_hand = folder.stored_line("a1").track;
    folder.run(EXPORT).done();
    folder.write_tone("vo/first_v2.wav", 0.7);
    folder.write_tone("vo/first_pickup.wav", 0.8);
    for _ in 0..2 {
        let ran = folder.run(IMPORT);
        assert!(ran.status == 1 && ran.err.contains("vo/first_pickup.wav, vo/first_v2.wav"), "{ran:?}");
    }
    folder.run(EXPORT).failed(1, "it is not clear which file is its take");
    assert_eq!(folder.files("out/Anna"), ["a1.anim.outdated", "a2.anim"]);

    std::fs::remove_file(folder.path("vo/first_pickup.wav")).unwrap();
    assert_eq!(folder.take_after(IMPORT, "a1"), "vo/first_v2.wav 0.4");
    assert!(folder.stored_line("a1").track == by_hand);
    folder.run(EXPORT).failed(1, "it is a retake");
}

#[test]
fn a_line_plays_whichever_take_came_last() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let folder = Folder::with_a_script();
        folder.run(IMPORT).done();
        let mut takes = vec!["vo/first.wav".to_owned()];
        for step in 2..7 {
            let place = random.choice(["vo".into(), "retakes".into(), format!("week{step}")]).unwrap();
            let mut import = IMPORT.to_owned();
            let take = match random.u8(..3) {
                0 => random.choice(&takes).unwrap().clone(),
                1 => format!("{place}/first.wav"),
                _ => format!("{place}/first_v{step}.wav"),
            };
            if !takes.contains(&take) && place != "vo" && random.bool() {
                import += &format!(" --audio {place}");
            }
            let seconds = 0.3 + 0.1 * step as f32;
            folder.write_tone(&take, seconds);
            takes.push(take.clone());
            assert_eq!(
                folder.take_after(&import, "a1"),
                format!("{take} {seconds:.1}"),
                "seed {seed}: {takes:?}"
            );
        }
    }
}
