//! A game's player gives the weights that the studio's window shows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mouthpiece::engine::rig::{Binding, Bindings};
use mouthpiece::engine::{Expression, Layer, LayerSource, LipSync};
use mouthpiece::project::LineEdit;
use mouthpiece::studio::PlaybackCommand;
use mouthpiece::track::Track;

use crate::gltf::Gltf;
use crate::support::write;
use crate::window::Window;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Delivery {
    WholeLine,
    /// Events alone, a sentence at a time, which carry no words or accents.
    Sentences,
}

/// Plays the demo line, happy, and gives the most that any shape moved.
fn assert_player_matches_studio(face: &Path) -> f32 {
    compare(face, Delivery::WholeLine).min(compare(face, Delivery::Sentences))
}

fn compare(face: &Path, delivery: Delivery) -> f32 {
    let mut window = Window::new();
    window.drop_files(&[face]);
    if delivery == Delivery::Sentences {
        let track = &window.studio().line().track;
        let events_alone = Track::new(track.sample_rate(), track.events().to_vec()).unwrap();
        window.edit_line(LineEdit::EditTrack("test", events_alone.into()));
    }
    let happy = LayerSource::Expression(Expression::Happy).into();
    window.edit_line(LineEdit::SetLayer(Layer::Emotion, happy));
    let line = window.studio().line().clone();

    // The game has the rig's shapes and the saved files.
    let rig = Arc::clone(&window.studio().loaded_face().rig().unwrap().playable);
    let saved = std::fs::read_to_string(face.with_added_extension("bindings.json"));
    let bindings = saved.map_or_else(|_| Bindings::default(), |text| Bindings::from_json(&text).unwrap());
    let rest: Vec<f32> = rig.shapes.iter().map(|shape| shape.rest).collect();
    let mut player = LipSync::new(window.preset().clone()).unwrap();
    player.bind(Binding::new(rig, &bindings, &window.preset().mesh_patterns()));
    let later_events = match delivery {
        Delivery::WholeLine => {
            player.play_line(&line.track, line.inputs.clone());
            &[]
        }
        Delivery::Sentences => {
            player.set_inputs(line.inputs.clone());
            player.begin_turn(line.track.sample_rate()).unwrap();
            line.track.events()
        }
    };
    let mut sentences = later_events.chunks(10).peekable();

    let mut played = rest.clone();
    let mut most_moved = 0.0f32;
    for seconds in (0..40).map(|frame| f64::from(frame) * 0.11) {
        while let Some(sentence) =
            sentences.next_if(|next| line.track.seconds(next[0].sample) < seconds + 2.0)
        {
            player.add_events(sentence.to_vec()).unwrap();
        }
        player.update(100.0 + seconds, line.track.sample_at(seconds));
        player.write_to(&mut played);

        window.send(PlaybackCommand::Seek(seconds));
        let evaluator = window.studio().preview().evaluator();
        let mut driver = window.studio().loaded_face().binding(window.preset()).unwrap().driver(evaluator);
        for (shape, &shown) in driver.weights(evaluator.frame()).iter().enumerate() {
            let played = played[shape];
            assert!(
                (played - shown).abs() < 1e-3,
                "{face:?}, {delivery:?}, shape {shape} at {seconds} s: {played}, not {shown}"
            );
            most_moved = most_moved.max((played - rest[shape]).abs());
        }
    }
    most_moved
}

#[test]
fn on_a_head_with_both_kinds_of_shape_and_a_saved_binding() {
    let folder = tempfile::tempdir().unwrap();
    let shapes = [("Head", "jawOpen"), ("Head", "mouthPucker"), ("Head", "viseme_aa"), ("Teeth", "Key_1")];
    let face = Gltf::with(&shapes).save(&folder);
    let bindings = r#"{"version": 1, "channels": {"mouthFunnel": {"Key_1": 1.5}}}"#;
    write(&folder, &format!("{}.bindings.json", face.file_name().unwrap().display()), bindings);
    assert!(assert_player_matches_studio(&face) > 0.2);
}

#[test]
#[ignore = "needs MOUTHPIECE_SHARED"]
fn on_every_sample_head() {
    let folder = PathBuf::from(std::env::var_os("MOUTHPIECE_SHARED").unwrap()).join("samples/faces");
    let mut talking = 0;
    for face in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if face.extension().is_some_and(|ending| ["glb", "gltf", "vrm"].iter().any(|known| ending == *known))
        {
            let most_moved = assert_player_matches_studio(&face);
            println!("{}: shapes move by up to {most_moved:.2}", face.display());
            talking += usize::from(most_moved > 0.2);
        }
    }
    assert!(talking >= 5, "only {talking} heads moved");
}

#[test]
fn the_count_of_bound_shapes_follows_the_line() {
    let mut window = Window::new();
    let shapes = [("Head", "jawOpen"), ("Head", "cheekPuff")];
    window.drop_files(&[&Gltf::with(&shapes).save(&window.folder)]);
    assert!(window.shows("1 shape"));
    let puffed = LayerSource::Sliders([(mouthpiece::channel::Arkit::CheekPuff.into(), 0.5)].into());
    window.edit_line(LineEdit::SetLayer(Layer::Custom, puffed.into()));
    assert!(window.shows("2 shapes bound"));
}
