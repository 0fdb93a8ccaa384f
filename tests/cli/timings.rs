//! Track files beside a project's recordings that come late, or are written again.

use mouthpiece::project::{Edit, LineEdit};
use mouthpiece::track::Viseme;

use crate::import::IMPORT;
use crate::shipping::written;
use crate::support::*;

const EXPORT: &str = "export p.mouthpiece -o out --format tsv --changed";

fn with_timings_for_a1() -> Folder {
    let folder = Folder::with_a_script();
    folder.write("vo/first.tsv", TRACK);
    folder.run(IMPORT).done();
    folder
}

fn vowel(folder: &Folder, id: &str) -> Viseme {
    folder.stored_line(id).track.events()[2].viseme
}

#[test]
fn new_timings_are_exported_at_once_and_stored_by_the_next_import() {
    let folder = with_timings_for_a1();
    folder.approve("a1");
    folder.run(EXPORT).done();
    folder.write("vo/first.tsv", TRACK.replace('\n', "\r\n"));
    assert!(folder.run(IMPORT).done().out.contains("3 unchanged"));

    folder.write("vo/first.tsv", TRACK.replace("aa", "oh"));
    let report = folder.run("check p.mouthpiece").done().out;
    assert!(report.contains("a1,Anna,warning,new_timings") && report.contains("approval_lapsed"), "{report}");
    assert_eq!(written(&folder, EXPORT), "a1.tsv");
    assert!(folder.read("out/Anna/a1.tsv").contains("oh"));
    folder.write("vo/second.tsv", TRACK);
    folder.run(IMPORT).done();
    assert_eq!([vowel(&folder, "a1"), vowel(&folder, "a2")], [Viseme::Oh, Viseme::Aa]);
    assert!(folder.run(IMPORT).done().out.contains("3 unchanged"));
}

#[test]
fn a_retake_with_timings_of_its_own_needs_no_settling() {
    let folder = with_timings_for_a1();
    folder.write_tone("vo/first_v2.wav", 0.8);
    folder.write("vo/first_v2.tsv", TRACK.replace("aa", "oh"));
    folder.run(IMPORT).done();
    assert_eq!((vowel(&folder, "a1"), folder.stored_line("a1").seconds()), (Viseme::Oh, 0.8));
    folder.run(EXPORT).done();
}

#[test]
fn timings_that_would_replace_hand_work_or_cannot_be_read_stop_their_line() {
    let cut_short = "0.000\tsil\t1.0\n0.100\tPP\t1.0\n0.2x\taa\t1.0\n";
    for (timings, problem) in
        [(&*TRACK.replace("aa", "oh"), "timings_over_hand_work"), (cut_short, "timings_unreadable")]
    {
        let folder = with_timings_for_a1();
        folder.edit_track("a1");
        let by_hand = folder.stored_line("a1").track;
        folder.run(EXPORT).done();
        folder.write("vo/first.tsv", timings);
        assert!(folder.run(IMPORT).err.contains("first.tsv"));
        assert!(folder.stored_line("a1").track == by_hand);
        folder.run(EXPORT).failed(1, "first.tsv");
        assert_eq!(folder.files("out/Anna"), ["a1.tsv.outdated", "a2.tsv"]);
        assert!(folder.run("check p.mouthpiece").out.contains(&format!("a1,Anna,error,{problem}")));
        folder.write("vo/first.tsv", TRACK);
        assert_eq!(written(&folder, EXPORT), "a1.tsv");
    }
}

#[test]
fn a_line_from_before_version_4_knows_the_file_that_its_edited_track_came_from() {
    for (timings, status) in [(TRACK.to_owned(), 0), (TRACK.replace("aa", "oh"), 1)] {
        let folder = with_timings_for_a1();
        folder.edit_track("a1");
        let mut line = folder.stored_line("a1");
        line.origin.track_file = None;
        folder.edit(Edit::Line("a1".into(), LineEdit::Replace("test", line.into())));
        folder.write("vo/first.tsv", timings);
        folder.run(IMPORT).done();
        assert_eq!(folder.run(EXPORT).status, status);
    }
}

#[test]
fn exports_beside_the_recordings_are_not_taken_for_timings() {
    let folder = Folder::new();
    folder.write_tone("vo/Anna/yes.wav", 0.6);
    folder.write_tone("vo/Bob/no.wav", 0.6);
    folder.run("import vo -o p.mouthpiece").done();
    folder.run("export p.mouthpiece -o vo --format rhubarb-tsv").done();
    assert!(folder.path("vo/Anna/yes.tsv").is_file());
    assert!(folder.run("import vo -o p.mouthpiece").done().out.contains("2 unchanged"));
}

const IN_MILLISECONDS: &str = "0\tsil\t1.0\n100\tPP\t1.0\n200\taa\t1.0\n500\tsil\t1.0\n";

#[test]
fn a_new_line_whose_timings_are_of_no_use_is_analysed_and_reported() {
    let far_too_short = "0.000\tsil\t1.0\n0.010\tPP\t1.0\n0.020\taa\t1.0\n0.050\tsil\t1.0\n";
    for timings in [IN_MILLISECONDS, far_too_short, &TRACK.replace("0.200", "0.2x")] {
        let folder = Folder::with_a_script();
        folder.write("vo/first.tsv", timings);
        assert!(folder.run(IMPORT).done().err.contains("analysed instead"));
        assert!(folder.stored_line("a1").origin.method.is_some());
        let report = || folder.run("check p.mouthpiece").done().out;
        assert!(report().contains("a1,Anna,warning,timings_unused,,,\"first.tsv"), "{}", report());
        folder.write("vo/first.tsv", TRACK);
        folder.run(IMPORT).done();
        assert_eq!(vowel(&folder, "a1"), Viseme::Aa);
        assert!(!report().contains("timings_unused"));
    }
}

#[test]
fn new_timings_of_a_far_other_length_stop_their_line() {
    let folder = with_timings_for_a1();
    folder.run(EXPORT).done();
    folder.write("vo/first.tsv", IN_MILLISECONDS);
    folder.run(EXPORT).failed(1, "the track lasts 500.00 s");
    assert!(folder.run("check p.mouthpiece").out.contains("a1,Anna,error,timings_unreadable"));
}

#[test]
fn timings_of_a_somewhat_other_length_are_the_worst_until_they_are_approved() {
    let rhubarb = |duration_s: f32| {
        let cues = format!(
            r#"{{"start": 0, "end": 0.2, "value": "D"}}, {{"start": 0.2, "end": {duration_s}, "value": "X"}}"#
        );
        format!(r#"{{"metadata": {{"duration": {duration_s}}}, "mouthCues": [{cues}]}}"#)
    };
    let folder = Folder::with_a_script();
    // A short word in a long recording is no fault.
    folder.write_tone("vo/first.wav", 2.0);
    folder.write("vo/first.json", rhubarb(2.0));
    folder.write_tone("vo/third.wav", 0.6);
    folder.write("vo/third.json", rhubarb(1.2));
    folder.run(IMPORT).done();
    let report = |options| folder.run(&format!("check p.mouthpiece{options}")).done().out;
    assert!(report(" --worst 1").contains("b1,Bob,warning,wrong_length"), "{}", report(""));
    folder.approve("b1");
    assert!(!report("").contains("wrong_length") && !report("").contains("timings_unused"), "{}", report(""));
}
