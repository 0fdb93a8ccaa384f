//! The table of lines.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use mouthpiece::engine::Expression;
use mouthpiece::project::{CharacterEdit, Edit, FaceChoice, LineEdit};
use mouthpiece::studio::{LayoutCommand, LinesChange, Panel, PlaybackCommand, TableCommand};
use mouthpiece::track::Track;

use crate::window::Window;

fn imported() -> Window {
    let mut window = Window::with_a_script();
    window.click("Import");
    window
}

#[test]
fn lines_are_searched_filtered_and_sorted() {
    let mut window = imported();
    for expected in ["a1 a2 b1 c9 c10", "c10 c9 b1 a2 a1", "a1 b1 a2 c10 c9"] {
        window.click("Sort by Id");
        assert_eq!(window.listed(), expected);
    }
    window.type_into("Search the lines", "miller");
    assert_eq!(window.listed(), "b1 a2");
    window.choose("Filter by character", "Anna");
    assert!(window.listed() == "a2" && window.shows("1 of 5 lines"));
    window.click("List all lines");
    window.choose("Filter by state", "Without audio");
    assert_eq!(window.listed(), "c9");
}

#[test]
fn many_lines_change_in_one_step_and_hidden_ones_stay() {
    let mut window = imported();
    let emotions = |window: &Window| {
        Vec::from_iter(window.studio().document().lines().iter().map(|line| line.emotion_name())).join(",")
    };
    window.get_by_label("Line c10").click_modifiers(Modifiers::SHIFT);
    window.settle();
    window.get_by_label("Line b1").click_modifiers(Modifiers::COMMAND);
    window.settle();
    assert!(window.shows("Change 3 lines"));
    window.choose("Filter by character", "Anna");
    window.click("Change 2 lines");
    window.get_by_label_contains("Set emotion").click();
    window.settle();
    window.click("sad");
    assert_eq!(emotions(&window), "sad,happy,sad,angry,");
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(emotions(&window), "afraid,happy,,angry,");
}

#[test]
fn an_approval_lapses_with_its_line_or_its_preset_and_holds_again_on_undo() {
    let mut window = imported();
    window.press(Modifiers::COMMAND, Key::A);
    window.click("Approve");
    window.choose("Filter by approval", "Approved");
    assert_eq!(window.listed(), "a1 b1 a2 c10");
    window.choose("Character's preset", "mumble");
    assert_eq!(window.listed(), "b1 c10");
    window.press(Modifiers::COMMAND, Key::Z);
    window.click("Line b1");
    window.click_at(window.at("Viseme lane", 0.4));
    window.key(Key::F);
    assert_eq!(window.listed(), "a1 a2 c10");

    let path = window.save_as("p.mouthpiece");
    window.drop_files(&[&path]);
    window.choose("Filter by approval", "Changed since approval");
    assert_eq!(window.listed(), "b1");
}

#[test]
fn playing_through_follows_the_listed_lines_and_stops_after_the_last() {
    let mut window = imported();
    window.type_into("Search the lines", "miller");
    window.click("Play through");
    for id in ["b1", "a2"] {
        window.wait_until(|studio| studio.line().id.as_str() == id && studio.is_playing());
        window.studio().send(PlaybackCommand::Seek(1.95));
    }
    window.wait_until(|studio| !studio.table().is_playing_through());
    assert_eq!(window.studio().line().id.as_str(), "a2");
}

#[test]
fn the_keys_lead_from_a_search_to_its_first_line_and_clearing_it_keeps_that_in_view() {
    let mut window = Window::new();
    let rows = String::from_iter(
        (0..300).map(|row| format!("n{row},Anna,{}\n", if row < 290 { "Hay" } else { "Needle" })),
    );
    window.drop_files(&[&window.file("script.csv", format!("id,character,text\n{rows}"))]);
    window.click("Import");
    window.click("Line n3");
    window.press(Modifiers::COMMAND, Key::F);
    window.event(eframe::egui::Event::Text("needle".into()));
    window.settle();
    window.key(Key::ArrowDown);
    assert_eq!(window.studio().line().id.as_str(), "n290");
    window.click("List all lines");
    assert!(window.shows("Line n290") && window.shows("Line n289") && !window.shows("Line n100"));
}

#[test]
fn an_export_says_which_expressions_a_preset_lacks() {
    let mut window = imported();
    let smug = Expression::named("smug").unwrap();
    window.send(TableCommand::ChangeOne("b1".into(), LinesChange::SetEmotion(Some(smug))));
    window.export("Unity animation clip", "clips");
    let notices = format!("{:?}", window.studio().notices());
    assert!(notices.contains("Bob: the preset lacks") && !notices.contains("Anna: the preset"), "{notices}");
}

#[test]
fn the_cast_is_counted_and_leads_to_its_lines_while_the_table_is_hidden() {
    let mut window = imported();
    window.send(LayoutCommand::Hide(Panel::Lines));
    window.click("Add character");
    let added = window.studio().character().clone();
    window.click("Character Bob");
    window.click(&format!("Character {}", added.label()));
    assert_eq!(window.studio().survey().unwrap().line_counts[&added.id], 1);
    assert_eq!(window.studio().line().id.as_str(), "a1");
}

#[test]
fn lines_sort_by_their_expected_error_and_leave_the_worst_once_they_are_approved() {
    let mut window = imported();
    for (id, percent) in [("a1", 20), ("a2", 45), ("b1", 30)] {
        let mut track = Track::clone(&window.studio().document().lines().get(&id.into()).unwrap().track);
        track.expected_error_percent = Some(percent);
        window.send(Edit::Line(id.into(), LineEdit::EditTrack("test", track.into())));
    }
    window.send(TableCommand::ChangeOne("a2".into(), LinesChange::Approve));
    window.click("Sort by Risk");
    assert_eq!(window.listed(), "a2 b1 a1 c10 c9");
    window.click("Sort by State");
    assert_eq!(window.listed(), "c9 b1 a1 c10 a2");
}

#[test]
fn a_review_goes_on_to_the_next_worst_line_from_any_workspace_though_a_correction_sorts_this_one_elsewhere() {
    let mut window = imported();
    let set_risk = |window: &mut Window, id: &str, percent| {
        let mut track = Track::clone(&window.studio().document().lines().get(&id.into()).unwrap().track);
        track.expected_error_percent = Some(percent);
        window.send(Edit::Line(id.into(), LineEdit::EditTrack("test", track.into())));
    };
    for (id, percent) in [("a1", 20), ("a2", 45), ("b1", 30)] {
        set_risk(&mut window, id, percent);
    }
    window.click("Sort by Risk");
    window.click("Line a2");
    set_risk(&mut window, "a2", 10);
    assert_eq!(window.listed(), "b1 a1 a2 c10 c9");
    window.press(Modifiers::COMMAND, Key::Num2);
    window.click("Edit");
    window.press(Modifiers::NONE, Key::Escape);
    for next in ["b1", "a1"] {
        window.press(Modifiers::COMMAND, Key::Enter);
        assert_eq!(window.studio().line().id.as_str(), next);
    }
    assert_eq!(window.studio().survey().unwrap().approved, 2);
}

#[test]
fn the_state_counts_the_shapes_that_a_2d_characters_frames_lose() {
    let mut window = Window::with_a_script();
    window.file("game/b1.tsv", "0\tPP\n0.2\taa\n0.3\tPP\n0.4\taa\n0.5\tPP\n0.6\taa\n0.7\tPP\n0.8\tsil\n");
    window.click("Import");
    window.click("Character Bob");
    window.choose("Character's face", "2D demo");
    let mut problems_at = |fps| {
        let choice = FaceChoice { fps, ..window.studio().face_choice().clone() };
        window.studio().edit_character(CharacterEdit::ShowFace(choice));
        window.settle();
        window.studio().survey().unwrap().health_of(&"b1".into()).unwrap().problems
    };
    assert!(problems_at(4.0) > problems_at(60.0));
}

#[test]
fn an_approval_lapses_when_the_file_of_its_face_is_written_again() {
    let mut window = imported();
    window.click("Line c10");
    window.drop_files(&[&window.file("cleo.txt", "Head\tJaw_Open\nHead\tMouth_Pucker\n")]);
    window.send(TableCommand::ChangeOne("c10".into(), LinesChange::Approve));
    window.file("cleo.txt", "Head\tJaw_Open\n");
    window.wait_until(|studio| studio.survey().is_some_and(|survey| survey.lapsed == 1));
}
