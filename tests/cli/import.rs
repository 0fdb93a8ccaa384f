//! `import`: making a project from a script, and bringing it up to date.

use mouthpiece::project::{Approval, Document, Edit, Line, LineEdit, Project, file};
use mouthpiece::track::{Track, TrackEdit, Viseme};

use crate::support::*;

pub const SCRIPT: &str = "id,character,text,emotion,audio\n\
    a1,Anna,Ah.,happy,vo/first.wav\n\
    a2,Anna,Oh.,,vo/second.wav\n\
    b1,Bob,Ah.,a bit angry,vo/third.wav\n";
pub const IMPORT: &str = "import script.csv -o p.mouthpiece";

impl Folder {
    /// With [`SCRIPT`] and its recordings, which last 0.4, 0.5 and 0.6 s.
    pub fn with_a_script() -> Self {
        let folder = Self::new();
        folder.write("script.csv", SCRIPT);
        for (name, seconds) in [("first", 0.4), ("second", 0.5), ("third", 0.6)] {
            folder.write_tone(&format!("vo/{name}.wav"), seconds);
        }
        folder
    }

    pub fn project(&self) -> Document {
        file::load(&self.path("p.mouthpiece")).unwrap().document
    }

    pub fn stored_line(&self, id: &str) -> Line {
        Line::clone(self.project().lines().get(&id.into()).unwrap())
    }

    /// As the studio would.
    pub fn edit(&self, edit: Edit) {
        let mut project = Project::new(self.project());
        project.apply_once(edit);
        file::save(project.document(), &self.path("p.mouthpiece")).unwrap();
    }

    pub fn edit_track(&self, id: &str) {
        let mut track = Track::clone(&self.stored_line(id).track);
        track.edit(&TrackEdit::Retype(0..1, Viseme::TH));
        self.edit(Edit::Line(id.into(), LineEdit::EditTrack("test", track.into())));
    }

    pub fn approve(&self, id: &str) {
        let line = self.stored_line(id);
        let approval = Approval::new(&line, self.project().character_of(&line).checksum());
        self.edit(Edit::Line(id.into(), LineEdit::SetApproval(Some(approval))));
    }

    /// Each line as `id character text emotion seconds`.
    fn listing(&self) -> Vec<String> {
        let project = self.project();
        let row = |line: &Line| {
            let character = &project.character_of(line).name;
            format!(
                "{} {character} {} {} {:.1}",
                line.id,
                line.transcript,
                line.emotion_name(),
                line.seconds()
            )
        };
        project.lines().iter().map(|line| row(line)).collect()
    }
}

#[test]
fn a_script_becomes_a_project_and_importing_it_again_changes_nothing() {
    let folder = Folder::with_a_script();
    assert_eq!(folder.run(IMPORT).done().out, "Lines: 3 added, 0 updated. New characters: Anna, Bob\n");
    assert_eq!(folder.listing(), ["a1 Anna Ah. happy 0.4", "a2 Anna Oh.  0.5", "b1 Bob Ah. angry 0.6"]);
    assert_eq!(folder.stored_line("b1").inputs.emotion.strength, 0.5);
    let stored = folder.read("p.mouthpiece");
    assert!(!stored.contains(folder.path("").to_str().unwrap()));
    assert_eq!(folder.run(IMPORT).done().out, "Lines: 0 added, 0 updated, 3 unchanged\n");
    assert_eq!(folder.read("p.mouthpiece"), stored);
}

#[test]
fn importing_again_takes_the_writers_changes_by_id_and_keeps_hand_work() {
    let folder = Folder::with_a_script();
    folder.run(IMPORT).done();
    folder.edit_track("a1");
    folder.edit(Edit::Line("a2".into(), LineEdit::SetTranscript("Ooh.".into())));
    let by_hand = folder.stored_line("a1").track;
    folder.write(
        "script.csv",
        "ID;Speaker;Text;Emotion;Audio\nc1;Cleo;Ah.;;vo/third.wav\na2;Bob;Oho.;;vo/second.wav\na1;Anna;Aha.;sad;vo/first.wav\n",
    );
    let ran = folder.run(IMPORT).done();
    let expected = ["c1 Cleo Ah.  0.6", "a2 Bob Ooh.  0.5", "b1 Bob Ah. angry 0.6", "a1 Anna Aha. sad 0.4"];
    assert_eq!(folder.listing(), expected);
    assert!(folder.stored_line("a1").track == by_hand);
    for warning in ["yours was kept", "stay in the project: b1", "new words but the same recording: a1"] {
        assert!(ran.err.contains(warning), "{}", ran.err);
    }
}

#[test]
fn rows_without_audio_are_listed_and_take_it_when_it_comes() {
    let folder = Folder::with_a_script();
    std::fs::remove_file(folder.path("vo/second.wav")).unwrap();
    assert!(folder.run(IMPORT).done().err.contains("row 3 (a2): its audio is missing: vo/second.wav"));
    assert!(folder.run("inspect script.csv --json").done().out.contains("row 3 (a2)"));
    assert!(folder.run("export p.mouthpiece -o out").done().err.contains("passed over: a2"));
    folder.write_tone("vo/second.wav", 0.9);
    folder.run("export p.mouthpiece -o out").done();
    assert_eq!(folder.files("out"), ["Anna/a1.csv", "Anna/a2.csv", "Bob/b1.csv"]);
    folder.run(IMPORT).done();
    assert_eq!(folder.listing()[1], "a2 Anna Oh.  0.9");
}

#[test]
fn a_recording_is_awaited_beside_those_of_its_character_whatever_retakes_come() {
    let folder = Folder::new();
    folder.write("script.csv", "id,character,text\nx1,Old Tom,Ah.\nx2,Anna,Ah.\nx3,OLD_TOM.,Ah.\n");
    folder.write_tone("vo/anna/x2.wav", 0.3);
    for (recording, options) in [("vo/tom/x3.flac", ""), ("week/x3.wav", " --audio week")] {
        folder.write_tone(recording, 0.3);
        folder.run(&format!("{IMPORT}{options}")).done();
        assert!(folder.stored_line("x1").recording_path().unwrap().ends_with("vo/tom/x1.flac"));
    }
    assert_eq!(folder.project().characters().len(), 2);
    assert!(folder.run("inspect script.csv").out.contains("characters: Anna 1, Old Tom 2\n"));
}

#[test]
fn recordings_are_found_by_id_in_their_characters_folders_and_never_guessed() {
    let folder = Folder::new();
    folder.write(
        "script.csv",
        "id,character,text\n7,Anna,Ah.\n7,Bob,Ah.\nhi,Anna,Ah.\nbye,Bob,Ah.\n8,Bob,Ah.\n",
    );
    let files = ["anna/007", "bob/007", "en/hi", "de/hi", "anna/bye", "x/Bob8"];
    for (number, name) in (2..).zip(files) {
        folder.write_tone(&format!("{name}.WAV"), 0.1 * number as f32);
    }
    let ran = folder.run(IMPORT).done();
    let expected = [
        "Anna_7 Anna Ah.  0.2",
        "Bob_7 Bob Ah.  0.3",
        "hi Anna Ah.  0.0",
        "bye Bob Ah.  0.0",
        "8 Bob Ah.  0.7",
    ];
    assert_eq!(folder.listing(), expected);
    assert!(ran.err.contains("(hi): it is not clear") && ran.err.contains("(bye): its audio is missing"));
}

#[test]
fn characters_may_each_count_their_own_lines_and_a_row_may_be_listed_twice() {
    let folder = Folder::new();
    folder.write(
        "script.csv",
        "Character,ID,English\nAnna,1,Ah.\nBob,1,Oh.\nAnna,2,No.\nBob,2,So.\nBob,3,Go.\nAnna,1,Ah.\n",
    );
    folder.run(IMPORT).done();
    let awaited =
        Vec::from_iter(folder.project().lines().iter().map(|line| format!("{} {}", line.id, line.name)));
    assert_eq!(awaited, ["Anna_1", "Bob_1", "Anna_2", "Bob_2", "Bob_3"].map(|id| format!("{id} {id}.wav")));
}

#[test]
fn a_row_is_not_taken_for_the_empty_line_of_a_new_project() {
    let folder = Folder::with_a_script();
    folder.write("script.csv", "id,character,text,audio\nline,Anna,Ah.,vo/first.wav\n");
    folder.run(IMPORT).done();
    assert_eq!(folder.listing(), ["line Anna Ah.  0.4"]);
}

#[test]
fn a_bad_row_or_recording_fails_alone() {
    let folder = Folder::with_a_script();
    folder.write("script.csv", format!("{SCRIPT}A1,Anna,Again.,,vo/third.wav\n"));
    folder.write("vo/second.wav", "RIFF");
    let ran = folder.run(IMPORT);
    assert!(
        ran.status == 1 && ran.err.contains("row 5: row 2 has the id") && ran.err.contains("second.wav: "),
        "{ran:?}"
    );
    assert_eq!(folder.listing(), ["a1 Anna Ah. happy 0.4", "a2 Anna Oh.  0.0", "b1 Bob Ah. angry 0.6"]);
}

#[test]
fn columns_that_were_corrected_are_remembered() {
    let folder = Folder::with_a_script();
    folder.write("script.csv", "Tag,Wer,Englisch,Deutsch\nfirst,Anna,Ah.,Ach.\n");
    folder.run(IMPORT).failed(1, "--column id=");
    assert!(!folder.path("p.mouthpiece").exists());
    folder.run(&format!("{IMPORT} --column id=tag --column character=B --column text=Deutsch")).done();
    folder.write("script.csv", "Tag,Wer,Englisch,Deutsch\nfirst,Anna,Ah.,Aha.\n");
    folder.run(IMPORT).done();
    assert_eq!(folder.listing(), ["first Anna Aha.  0.4"]);
}

#[test]
fn the_subfolders_of_a_folder_are_characters() {
    let folder = Folder::new();
    for name in ["Anna/act 1/hello", "Anna/yes", "Bob/hello"] {
        folder.write_tone(&format!("vo/{name}.wav"), 0.3);
    }
    folder.run("import vo -o p.mouthpiece").done();
    folder.run("export p.mouthpiece -o out").done();
    assert_eq!(folder.files("out"), ["Anna/Anna_act 1_hello.csv", "Anna/yes.csv", "Bob/hello.csv"]);
}

#[test]
fn a_line_of_a_folder_keeps_its_work_and_its_export_while_namesakes_come_and_go() {
    let folder = Folder::new();
    let import = "import vo -o p.mouthpiece";
    folder.write_tone("vo/Anna/hello.wav", 0.6);
    folder.write_tone("vo/Anna/Anna_yes.wav", 0.6);
    folder.run(&format!("{import} --preset Anna=cartoon")).done();
    folder.edit_track("hello");
    folder.write_tone("vo/Bob/hello.wav", 0.5);
    assert!(folder.run(import).done().out.contains("1 added, 0 updated, 2 unchanged"));
    folder.write_tone("vo/Bob/hello_v2.wav", 0.7);
    folder.run(import).done();
    folder.run("export p.mouthpiece -o out --format anim").done();
    assert_eq!(folder.files("out"), ["Anna/Anna_yes.anim", "Anna/hello.anim", "Bob/hello.anim"]);
    assert!(folder.read("out/Bob/hello.anim").contains("m_Name: hello"));
    assert!(folder.stored_line("hello").track.has_hand_edits());
    std::fs::remove_file(folder.path("vo/Anna/hello.wav")).unwrap();
    assert!(folder.run(import).done().out.contains("0 added, 0 updated"));
}

#[test]
fn thousands_of_faulty_rows_print_one_screen_of_messages() {
    let folder = Folder::with_a_script();
    let rows = String::from_iter((0..2000).map(|row| format!("n{},Anna,Take {row}.,,\n", row / 2)));
    folder.write("script.csv", format!("{SCRIPT}{rows}"));
    let ran = folder.run(IMPORT);
    assert!(ran.err.lines().count() < 110 && ran.err.contains("warning: and 950 more"), "{}", ran.err);
    assert!(ran.status == 1 && ran.err.contains("rows that failed: 1000"), "{}", ran.err);
}

#[test]
fn nothing_is_replaced_by_a_project_and_no_id_leads_out_of_the_folder() {
    let folder = Folder::with_a_script();
    folder.run("import script.csv -o script.csv").failed(2, "name it .mouthpiece");
    folder
        .run(&format!("{IMPORT} --preset Ana=cartoon"))
        .failed(2, "no character `Ana`; the cast is: Anna, Bob");
    folder.write("script.csv", "id,character,audio\n../a:b,../..,vo/first.wav\n");
    folder.run(IMPORT).done();
    folder.run("export p.mouthpiece -o out").done();
    assert_eq!(folder.files("out"), ["_/_a_b.csv"]);
}

#[test]
fn accents_and_wide_letters_match_however_unicode_stores_them() {
    let folder = Folder::new();
    let rows = [
        "id,character,text,audio",
        "caf\u{e9},Zo\u{eb},Ah.,",
        "two,Zoe\u{308},Oh.,\u{e9}t\u{e9}/d\u{e9}j\u{e0}.wav",
        "three,\u{ff3a}\u{ff4f}\u{eb},Ah.,\u{304b}\u{3099}.wav",
    ];
    folder.write("script.csv", rows.join("\n"));
    folder.write_tone("Zoe\u{308}/cafe\u{301}.wav", 0.4);
    folder.write_tone("e\u{301}te\u{301}/de\u{301}ja\u{300}.wav", 0.5);
    folder.write_tone("\u{304c}.wav", 0.6);
    folder.run(IMPORT).done();
    let expected = ["caf\u{e9} Zo\u{eb} Ah.  0.4", "two Zo\u{eb} Oh.  0.5", "three Zo\u{eb} Ah.  0.6"];
    assert_eq!(folder.listing(), expected);
}

#[test]
fn a_changed_text_file_is_taken_in_unless_its_line_has_a_typed_text() {
    let folder = Folder::new();
    let import = "import vo -o p.mouthpiece";
    let said = std::fs::read_to_string(SPEECH.replace(".ogg", ".txt")).unwrap();
    for name in ["plain", "typed"] {
        folder.write(&format!("vo/{name}.ogg"), std::fs::read(SPEECH).unwrap());
        folder.write(&format!("vo/{name}.txt"), "Zebra.");
    }
    folder.run(import).done();
    folder.edit(Edit::Line("typed".into(), LineEdit::SetTranscript("Mine.".into())));
    for name in ["plain", "typed"] {
        folder.write(&format!("vo/{name}.txt"), &said);
    }
    assert!(folder.run(import).done().out.contains("1 updated"));
    assert!(folder.stored_line("plain").track.words.len() > 5);
    assert_eq!(folder.stored_line("typed").transcript, "Mine.");
    assert!(folder.run(import).done().out.contains("2 unchanged"));
}
