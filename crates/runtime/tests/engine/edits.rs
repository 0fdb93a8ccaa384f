use mouthpiece_runtime::engine::{
    CompiledPreset, Expression, Inputs, LayerSource, Preset, ProblemKind, problems,
};
use mouthpiece_runtime::track::Viseme::{Aa, E, Oh, Ou, PP, SS, Sil};
use mouthpiece_runtime::track::{Track, TrackEdit, Viseme, Word};

use crate::track;

fn line() -> Track {
    let mut line = track(&[(0, Sil), (100, PP), (200, Aa), (300, SS), (400, Sil)]);
    line.words =
        vec![Word { samples: 100..300, text: "pa".into() }, Word { samples: 300..400, text: "s".into() }];
    line
}

fn edited(edit: TrackEdit) -> Track {
    let mut line = line();
    line.edit(&edit);
    line
}

/// Each event, with a star if it is marked as edited.
fn text(track: &Track) -> String {
    Vec::from_iter(
        track.events().iter().map(|e| format!("{}{}{}", e.sample, e.viseme, if e.edited { "*" } else { "" })),
    )
    .join(" ")
}

#[test]
fn each_edit_changes_and_marks_only_what_it_should() {
    for (edit, expected) in [
        (TrackEdit::MoveBoundary { index: 2, by: 30, ripple: false }, "0sil 100PP* 230aa* 300SS 400sil"),
        (TrackEdit::MoveBoundary { index: 2, by: 900, ripple: false }, "0sil 100PP* 295aa* 300SS 400sil"),
        (TrackEdit::MoveBoundary { index: 2, by: 900, ripple: true }, "0sil 100PP* 1100aa* 1200SS 1300sil"),
        (TrackEdit::Move { blocks: 1..3, by: -40 }, "0sil* 60PP* 160aa* 260SS* 400sil"),
        (TrackEdit::Split { at: 250 }, "0sil 100PP 200aa* 250aa* 300SS 400sil"),
        (TrackEdit::Merge(1..3), "0sil 100PP* 300SS 400sil"),
        (TrackEdit::Delete(2..4), "0sil 100PP 200sil* 400sil"),
        (TrackEdit::Retype(2..3, Oh), "0sil 100PP 200oh* 300SS 400sil"),
        (TrackEdit::Paste { at: 250, clipping: line().copy(1..2) }, "0sil 100PP 200aa 250PP* 350SS 400sil"),
        (TrackEdit::Delete(7..9), "0sil 100PP 200aa 300SS 400sil"),
    ] {
        assert_eq!(text(&edited(edit.clone())), expected, "{edit:?}");
    }
}

#[test]
fn words_move_with_their_blocks() {
    assert_eq!(line().blocks_in(&line().words[0].samples), 1..3);
    let moved = edited(TrackEdit::Move { blocks: 1..3, by: 40 });
    assert_eq!([&moved.words[0].samples, &moved.words[1].samples], [&(140..340), &(340..400)]);
}

#[test]
fn hand_edits_survive_reanalysis_and_the_rest_is_replaced() {
    let fresh = track(&[(0, Sil), (50, E), (250, Ou), (450, Sil)]);
    let mut whole = edited(TrackEdit::Retype(2..3, Oh));
    let mut part = line();
    whole.take_analysis(0..500, &fresh, |sample| sample);
    assert_eq!(text(&whole), "0sil 50E 200oh* 300ou 450sil 500sil");
    part.take_analysis(200..350, &fresh, |sample| sample);
    assert_eq!(text(&part), "0sil 100PP 200E 250ou 350SS 400sil");
}

#[test]
fn blocks_that_a_ripple_carried_are_analysed_again_and_keep_their_doubts() {
    let mut line = line();
    line.doubts = vec![100..200, 300..400];
    line.edit(&TrackEdit::MoveBoundary { index: 1, by: 20, ripple: true });
    assert_eq!(Vec::from_iter(line.open_doubts().cloned()), [120..220, 320..420]);
    line.take_analysis(0..500, &track(&[(0, Sil), (50, E), (250, Ou), (450, Sil)]), |sample| sample);
    assert_eq!(text(&line), "0sil* 120PP* 220E 250ou 450sil 500sil");
}

#[test]
fn a_doubt_is_settled_only_when_all_its_blocks_are_reviewed() {
    let mut line = line();
    line.doubts.push(100..300);
    for (edit, open) in [
        (TrackEdit::SetWeight(1..3, 0.5), 1),
        (TrackEdit::Retype(1..2, E), 1),
        (TrackEdit::Review(2..3), 0),
        (TrackEdit::Unmark(2..3), 1),
    ] {
        line.edit(&edit);
        assert_eq!(line.open_doubts().count(), open, "{edit:?}");
    }
}

#[test]
fn the_expected_error_is_that_of_the_last_analysis_of_the_whole_line() {
    let mut line = line();
    line.expected_error_percent = Some(30);
    let mut fresh = track(&[(0, E)]);
    fresh.expected_error_percent = Some(10);
    line.take_analysis(0..200, &fresh, |sample| sample);
    assert_eq!(line.expected_error_percent, Some(30));
    line.take_analysis(0..500, &fresh, |sample| sample);
    assert_eq!(line.expected_error_percent, Some(10));
}

#[test]
fn a_reviewed_block_survives_reanalysis() {
    let mut line = edited(TrackEdit::Review(2..3));
    line.take_analysis(0..500, &track(&[(0, E)]), |sample| sample);
    assert_eq!(text(&line), "0E 200aa 300E 500sil");
}

#[test]
fn problems_depend_on_the_preset_and_choosing_a_shape_settles_a_doubt() {
    let mut line = track(&[(0, Aa), (300, PP), (320, Aa), (600, Viseme::DD), (610, E), (900, Sil)]);
    line.doubts.push(610..900);
    let laughing =
        Inputs { emotion: LayerSource::Expression(Expression::Laughing).into(), ..Inputs::default() };
    let kinds = |line: &Track, preset| {
        Vec::from_iter(
            problems(line, &CompiledPreset::new(preset).unwrap(), &laughing)
                .iter()
                .map(|problem| problem.kind),
        )
    };
    assert_eq!(
        kinds(&line, Preset::default()),
        [ProblemKind::LostClosure, ProblemKind::TooShort, ProblemKind::Doubtful]
    );
    line.edit(&TrackEdit::Retype(4..5, Oh));
    assert_eq!(kinds(&line, Preset::natural()), [ProblemKind::TooShort]);
}
