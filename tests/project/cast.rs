//! Characters, and the ids of lines.

use mouthpiece::engine::Preset;
use mouthpiece::project::{
    Approval, Change, Character, CharacterEdit, CharacterId, Document, Edit, Line, LineEdit, PresetOrigin,
    Project, Standing, file,
};

use mouthpiece::track::{LineTiming, Track, TrackEdit, Viseme};

use crate::{folder, mouthpiece};

fn named(name: &str) -> Line {
    Line { name: name.into(), ..Line::demo() }
}

fn ids(project: &Project) -> Vec<&str> {
    project.document().lines().iter().map(|line| line.id.as_str()).collect()
}

#[test]
fn ids_are_unique_in_any_letter_case_and_stay_when_other_lines_come_and_go() {
    let mut project = Project::new(Document::new(named("hello.wav")));
    project.apply_once(Edit::AddLines(["Hello.ogg", "hello-2.wav", "act1.010.wav"].map(named).into()));
    assert_eq!(ids(&project), ["hello", "Hello-2", "hello-2-2", "act1.010"]);
    project.apply_once(Edit::RemoveLines(["hello".into()].into()));
    project.apply_once(Edit::Line("act1.010".into(), LineEdit::SetTranscript("Mine".into())));
    assert_eq!(ids(&project), ["Hello-2", "hello-2-2", "act1.010"]);
    assert_eq!(
        (project.document().line().id.as_str(), &*project.document().lines()[2].transcript),
        ("Hello-2", "Mine")
    );

    let before = project.revision();
    project.apply_once(Edit::Line("hello".into(), LineEdit::SetTranscript("Too late".into())));
    assert_eq!(project.revision(), before, "an edit of a line that has gone");
}

/// Anna has the reference preset and two lines, and the other character the cartoon preset and one.
fn with_a_cast(other_name: &str) -> Project {
    let mut project = Project::new(Document::new(named("hello.wav")));
    project.apply(Edit::AddLines(["hello.wav", "act1.010.wav"].map(named).into()));
    project.apply(Edit::AddCharacterFor("hello-2".into()));
    for (id, name, preset) in [(1, "Anna", "reference"), (2, other_name, "cartoon")] {
        let load =
            CharacterEdit::LoadPreset(Preset::shipped(preset).unwrap().into(), PresetOrigin::Shipped(preset));
        project.apply(Edit::Character(CharacterId(id), load));
        project.apply(Edit::Character(CharacterId(id), CharacterEdit::Rename(name.into())));
    }
    project
}

#[test]
fn a_cast_is_exported_by_character_and_id_each_with_its_own_preset_and_timing() {
    let (_keep, root) = folder();
    let mut project = with_a_cast("../Bob: 2");
    project.apply(Edit::Character(CharacterId(2), CharacterEdit::SetCartoonTiming(true)));
    file::save(project.document(), &root.join("cast.mouthpiece")).unwrap();
    std::fs::write(root.join("demo.ogg"), include_bytes!("../../assets/demo/line.ogg")).unwrap();
    std::fs::write(root.join("demo.json"), include_bytes!("../../assets/demo/line.json")).unwrap();
    assert!(mouthpiece(&root, "export cast.mouthpiece -o out").status.success());

    let alone =
        |options: &str| mouthpiece(&root, &format!("export demo.json --audio demo.ogg {options}")).stdout;
    let written = |name: &str| std::fs::read(root.join("out").join(name)).unwrap();
    let annas = alone("--preset reference");
    let bobs = alone("--preset cartoon --animate");
    assert!(annas != bobs && bobs != alone("--preset cartoon"));
    assert!(written("Anna/hello.csv") == annas && written("Anna/act1.010.csv") == annas);
    assert!(written("_Bob_ 2/hello-2.csv") == bobs);
    assert!(mouthpiece(&root, "export cast.mouthpiece --line hello-2").stdout == bobs);
}

#[test]
fn one_characters_missing_face_fails_only_its_own_lines() {
    let (_keep, root) = folder();
    let mut project = with_a_cast("Bob");
    project.apply(Edit::Character(CharacterId(1), CharacterEdit::OpenFace(Some(root.join("gone.glb")))));
    file::save(project.document(), &root.join("cast.mouthpiece")).unwrap();
    let output = mouthpiece(&root, "export cast.mouthpiece -o out --format anim");
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && message.contains("Anna") && message.contains("gone.glb"),
        "{message}"
    );
    assert!(root.join("out/Bob/hello-2.anim").is_file() && !root.join("out/Anna").exists());
}

#[test]
fn an_approval_lapses_with_what_shapes_the_animation_and_with_nothing_else() {
    let (_keep, root) = folder();
    let standing =
        |document: &Document| document.line().standing(document.character_of(document.line()).checksum());
    let mut project = Project::new(Document::new(named("a.wav")));
    let line = project.document().line().clone();
    let of_line = |edit| Edit::Line(line.id.clone(), edit);
    let of_character = |edit| Edit::Character(line.character, edit);
    let track_with = |edit: TrackEdit| {
        let mut track = Track::clone(&line.track);
        track.edit(&edit);
        of_line(LineEdit::EditTrack("edit", track.into()))
    };
    assert_eq!(standing(project.document()), Standing::Unapproved);
    let approval = Approval::new(&line, project.document().characters()[0].checksum());
    project.apply_once(of_line(LineEdit::SetApproval(Some(approval))));
    let mut envelope = Preset::natural().envelope;
    envelope.intensity = 0.5;
    for (edit, expected) in [
        (of_character(CharacterEdit::Rename("Anna".into())), Standing::Approved),
        (track_with(TrackEdit::Review(2..4)), Standing::Approved),
        (track_with(TrackEdit::Retype(2..3, Viseme::TH)), Standing::Lapsed(Change::Work)),
        (
            of_line(LineEdit::SetTiming(LineTiming { offset_ms: 9.0, rate: 1.0 })),
            Standing::Lapsed(Change::Work),
        ),
        (of_character(CharacterEdit::SetEnvelope(envelope)), Standing::Lapsed(Change::Character)),
        (
            of_character(CharacterEdit::OpenFace(Some(root.join("a.glb")))),
            Standing::Lapsed(Change::Character),
        ),
    ] {
        project.apply_once(edit.clone());
        file::save(project.document(), &root.join("a.mouthpiece")).unwrap();
        assert_eq!(standing(&file::load(&root.join("a.mouthpiece")).unwrap().document), expected, "{edit:?}");
        project.undo();
        assert_eq!(standing(project.document()), Standing::Approved);
    }
}

#[test]
fn bindings_and_anchors_count_for_an_approval_by_what_they_say() {
    let (_keep, root) = folder();
    std::fs::create_dir(root.join("kit")).unwrap();
    let faces = [
        ("a.glb", "a.glb.bindings.json", r#""bones": {"neck": null}"#, r#""bones": {"head": null}"#),
        ("kit", "kit/mouthpiece.json", r#""facing": {"a.png": "front"}"#, r#""facing": {"a.png": "back"}"#),
    ];
    for (face, side_file, one, another) in faces {
        let mut character = Character::default();
        character.face.path = Some(root.join(face));
        let without_a_file = character.checksum();
        let with = |text: String| {
            std::fs::write(root.join(side_file), text).unwrap();
            character.checksum()
        };
        // As an edit leaves it once it has been undone.
        assert_eq!(with(r#"{"version": 1}"#.into()), without_a_file, "{face}");
        let with_one = with(format!(r#"{{"version": 1, {one}}}"#));
        assert_ne!(with_one, without_a_file, "{face}");
        assert_eq!(with(format!(r#"{{ {one},  "version": 1 }}"#)), with_one, "{face}");
        assert_ne!(with(format!(r#"{{"version": 1, {another}}}"#)), with_one, "{face}");
    }
}
