use eframe::egui::{self, Key, Modifiers, Pos2};
use mouthpiece::engine::Expression;
use mouthpiece::project::LineEdit;
use mouthpiece::track::{Event, Track, Viseme};

use crate::window::Window;

impl Window {
    /// Where a time is in a lane.
    pub fn at(&self, lane: &str, seconds: f64) -> Pos2 {
        let rect = self.rect(lane);
        let shown_s = self.state().view.timeline.0.clone();
        rect.lerp_inside([((seconds - shown_s.start) / (shown_s.end - shown_s.start)) as f32, 0.5])
    }

    pub fn click_at(&mut self, place: Pos2) {
        self.hover_at(place);
        self.drag_at(place);
        self.drop_at(place);
        self.settle();
        // Two clicks in quick succession would be a double click.
        self.run_steps(12);
    }

    pub fn events(&self) -> Vec<(f64, Viseme)> {
        let line = self.studio().line();
        line.track
            .events()
            .iter()
            .map(|event| ((line.audio_seconds(event.sample) * 100.0).round() / 100.0, event.viseme))
            .collect()
    }

    pub fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }
}

fn on_four_blocks() -> Window {
    let mut window = Window::new();
    window.drop_files(&[&window.file("four.tsv", "0\tsil\n1\tPP\n2\taa\n3\tSS\n4\tsil\n")]);
    window
}

#[test]
fn a_dragged_boundary_moves_plainly_or_rippling_and_is_one_undo_step() {
    let mut window = on_four_blocks();
    let before = window.events();
    let starts = |window: &Window| Vec::from_iter(window.events().iter().map(|event| event.0));
    window.drag(window.at("Viseme lane", 2.0), window.at("Viseme lane", 2.4));
    assert_eq!(starts(&window), [0.0, 1.0, 2.4, 3.0, 4.0]);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.events(), before);

    window.click("Ripple");
    window.click("Snap to frames");
    window.type_into("Frame rate value", "8");
    window.drag(window.at("Viseme lane", 2.0), window.at("Viseme lane", 2.47));
    assert_eq!(starts(&window), [0.0, 1.0, 2.5, 3.5, 4.5]);
}

#[test]
fn blocks_are_retyped_split_nudged_copied_merged_and_deleted_by_key() {
    use Viseme::*;
    let mut window = on_four_blocks();
    window.click_at(window.at("Viseme lane", 2.5));
    window.key(Key::O);
    window.key(Key::B);
    window.key(Key::U);
    (0..2).for_each(|_| window.press(Modifiers::SHIFT, Key::ArrowRight));
    assert_eq!(window.events(), [(0.0, Sil), (1.0, PP), (2.0, Oh), (2.51, Ou), (3.01, SS), (4.0, Sil)]);
    window.event(egui::Event::Copy);
    window.go_to(0.2);
    window.event(egui::Event::Paste("anything".into()));
    window.settle();
    window.key(Key::M);
    window.key(Key::Period);
    window.key(Key::Delete);
    assert_eq!(window.events()[..4], [(0.0, Sil), (0.2, Ou), (1.0, Sil), (2.0, Oh)]);
}

#[test]
fn a_typed_transcript_gives_words_that_move_and_a_hand_edit_survives_analysis() {
    let mut window = Window::new();
    window.drop_files(&[&window.voice("take.ogg")]);
    window.click("Line");
    window.type_into("Transcript", include_str!("../../assets/demo/line.txt").trim());
    window.click("Analyse");
    let word_s =
        |window: &Window| window.studio().line().audio_span(&window.studio().line().track.words[0].samples);
    let before_s = word_s(&window);
    window.drag(window.at("Word lane", before_s.start + 0.1), window.at("Word lane", before_s.start - 0.02));
    assert!(
        (before_s.start - word_s(&window).start - 0.12).abs() < 0.02,
        "{before_s:?} became {:?}",
        word_s(&window)
    );

    window.click_at(window.at("Viseme lane", 7.0));
    window.key(Key::T);
    let by_hand = |window: &Window| {
        Vec::from_iter(window.studio().line().track.events().iter().filter(|event| event.edited).cloned())
    };
    let edits = by_hand(&window);
    window.click("Reanalyse");
    window.click("Analyse by loudness");
    assert_eq!(by_hand(&window), edits);
    assert!(window.studio().line().track.events().iter().any(|event| event.label.as_deref() == Some("open")));
}

#[test]
fn auto_sync_measures_a_late_track_and_corrects_the_line() {
    let mut window = Window::new();
    let track = window.studio().line().track.clone();
    let late = track
        .events()
        .iter()
        .map(|event| Event { sample: event.sample + track.sample_at(0.3), ..event.clone() });
    window.edit_line(LineEdit::EditTrack(
        "test",
        Track::new(track.sample_rate(), late.collect()).unwrap().into(),
    ));
    window.click("Line");
    window.click("Auto-sync");
    window.click("Correct this line");
    let timing = window.studio().line().inputs.timing;
    assert!((timing.offset_ms - 300.0).abs() <= 15.0 && timing.rate == 1.0, "{timing:?}");
}

#[test]
fn an_emotion_cue_is_added_changed_stretched_and_deleted() {
    let mut window = on_four_blocks();
    window.click_at(window.at("Viseme lane", 2.5));
    window.key(Key::G);
    window.click("Cue expression");
    window.click("angry");
    window.drag(window.at("Emotion lane", 3.0), window.at("Emotion lane", 3.5));
    let cue = &window.studio().line().inputs.cues.emotions[0];
    assert!(
        cue.expression == Expression::Angry && cue.start_s == 2.0 && (cue.end_s - 3.5).abs() < 0.02,
        "{cue:?}"
    );
    // Acting would swell and ease the expression.
    window.send(mouthpiece::studio::ActingCommand::SetAmount(0.0));
    assert!(window.face(mouthpiece::channel::Arkit::BrowDownLeft) > 0.8);
    window.key(Key::Delete);
    assert!(window.studio().line().inputs.cues.is_empty());
}

#[test]
fn a_file_with_no_frame_rate_asks_for_one() {
    let mut window = Window::new();
    window.drop_files(&[&window.file("take.dat", "MohoSwitch1\n1 rest\n13 MBP\n25 rest\n")]);
    window.type_into("Its frame rate value", "12");
    window.click("Open");
    assert_eq!(window.events()[1], (1.0, Viseme::PP));
}

#[test]
fn a_ripple_leaves_later_blocks_to_analysis_and_only_a_review_settles_a_doubt() {
    let mut window = on_four_blocks();
    let mut track = Track::clone(&window.studio().line().track);
    track.doubts.push(track.sample_at(3.0)..track.sample_at(4.0));
    window.edit_line(LineEdit::EditTrack("test", track.into()));
    window.click("Line");
    window.click("Ripple");
    window.drag(window.at("Viseme lane", 1.0), window.at("Viseme lane", 0.8));
    let by_hand = |window: &Window| {
        Vec::from_iter(window.studio().line().track.events().iter().map(Event::is_hand_work))
    };
    assert_eq!(by_hand(&window), [true, true, false, false, false]);
    assert_eq!(window.studio().line().track.open_doubts().count(), 1);

    window.key(Key::J);
    window.key(Key::V);
    let saved = mouthpiece::project::file::load(&window.save_as("shot.mouthpiece")).unwrap().document;
    assert!(
        saved.line().track.open_doubts().count() == 0 && saved.line().track == window.studio().line().track
    );
}

#[test]
fn the_engines_components_are_chosen_under_engine_compatible() {
    let mut window = Window::new();
    window.click("Engine-compatible");
    for components in mouthpiece::engine::EngineComponents::ALL {
        window.click(components.name());
        assert_eq!(window.preset().engine_components, components);
    }
}

#[test]
fn the_scrollbar_moves_the_view_by_as_much_as_it_is_dragged() {
    let mut window = Window::new();
    window.state_mut().view.timeline.0 = 2.0..6.0;
    window.settle();
    let bar = window.rect("Scroll through time");
    let duration_s = window.studio().duration_s();
    let at = |seconds: f64| bar.lerp_inside([(seconds / duration_s) as f32, 0.5]);
    window.drag(at(2.5), at(3.5));
    let start_s = window.state().view.timeline.0.start;
    assert!((start_s - 3.0).abs() < 0.02, "{start_s}");
}
