//! The files that the manual's examples take for granted.

use std::path::Path;

use super::REPOSITORY;
use crate::support::{Folder, KIT, Ran, SPEECH, TRACK};

/// What stands in for the folder of sample files.
pub const SHARED: &str = "shared";

/// Where the demo line says `WORDS`, as ffmpeg's options.
const PHRASE: [&str; 4] = ["-ss", "2.05", "-t", "1.35"];
const WORDS: &str = "Drop in your voice.";

const SCRIPT: &str = "id,character,text,German,emotion,audio
mill_010,Anna,Drop in your voice.,Wer da?,afraid,vo/anna/mill_010.wav
mill_020,Bob,Drop in your voice.,Nur der Müller.,happy,vo/bob/mill_020.wav
";

const RHUBARB_JSON: &str = r#"{"mouthCues": [
    {"start": 0.0, "end": 0.1, "value": "X"}, {"start": 0.1, "end": 0.2, "value": "A"}, {"start": 0.2, "end": 0.5, "value": "D"}
]}"#;

const TEXT_GRID: &str = r#"File type = "ooTextFile"
Object class = "TextGrid"

0 0.5 <exists> 2
"IntervalTier" "Ann - phones" 0 0.5 2  0 0.2 "M"  0.2 0.5 "AA1"
"IntervalTier" "Bob - phones" 0 0.5 2  0 0.2 "N"  0.2 0.5 "OW1"
"#;

/// A triangle with a `jawOpen` shape.
const FBX: &str = r#"; FBX 7.5.0 project file
FBXHeaderExtension: { FBXVersion: 7500 }
Objects: {
    Model: 1, "Model::Face", "Mesh" { }
    Geometry: 2, "Geometry::", "Mesh" {
        Vertices: *9 { a: -10,0,0, 10,0,0, 0,20,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
    }
    Deformer: 3, "Deformer::shapes", "BlendShape" { }
    Deformer: 4, "SubDeformer::jawOpen", "BlendShapeChannel" { FullWeights: *1 { a: 100 } }
    Geometry: 5, "Geometry::jawOpen", "Shape" { Indexes: *1 { a: 0 } Vertices: *3 { a: 0,-5,0 } }
}
Connections: {
    C: "OO",1,0
    C: "OO",2,1
    C: "OO",3,2
    C: "OO",4,3
    C: "OO",5,4
}
"#;

/// Makes the file or folder of that name, unless an earlier command has. Any other word is passed over.
pub fn provide(word: &str, folder: &Folder) {
    let name = &word.replace("$MOUTHPIECE_SHARED", SHARED);
    if folder.path(name).exists() {
        return;
    }
    let copy = |source: &str| folder.write(name, std::fs::read(Path::new(REPOSITORY).join(source)).unwrap());
    match name.as_str() {
        "line.wav" | "new_line.wav" | "voice.ogg" => record(name, &PHRASE, folder),
        "line.txt" | "dialog.txt" => folder.write(name, WORDS),
        "line.tsv" => folder.write(name, TRACK),
        "rhubarb.json" => folder.write(name, RHUBARB_JSON),
        "aligned.TextGrid" => folder.write(name, TEXT_GRID),
        "tracks" | "lines" => folder.write(&format!("{name}/hello.tsv"), TRACK),

        "voices" | "takes" => record_a_cast(name, folder),
        _ if name.starts_with(&format!("{SHARED}/")) => record_a_cast(name, folder),
        "retakes/week-2" => record(&format!("{name}/mill_010_take2.wav"), &["-t", "1"], folder),
        "script.csv" => {
            folder.write(name, SCRIPT);
            record("vo/anna/mill_010.wav", &PHRASE, folder);
            record("vo/bob/mill_020.wav", &PHRASE, folder);
        }
        "scene.mouthpiece" => {
            provide("voices", folder);
            folder.run(&format!("import voices -o {name}")).done();
        }

        // A fit needs 5 s of speech, so these are the whole demo line.
        "take.wav" | "a.wav" | "b.mov" => record(name, &[], folder),
        "take.csv" | "a.csv" | "b.csv" => {
            let options = ["--preset", "subtle", "--acting", "none", "--format", "csv", "--fps", "30"];
            let arguments = [&["analyze", SPEECH, "-o", name], &options[..]].concat();
            folder.spawn(env!("CARGO_BIN_EXE_mouthpiece"), &arguments).done();
        }

        "head.glb" | "anna.glb" => copy("integrations/example/head.glb"),
        "head.fbx" => folder.write(name, FBX),
        "shapes.txt" => folder.write(name, "Body/Head\tJaw_Open\nBody/Head\tMouth_Pucker\n"),
        "assets/character" => {
            std::fs::create_dir_all(folder.path("assets")).unwrap();
            Ran::of(folder.command("cp").args(["-R", KIT, name])).done();
        }
        "run.mpcapture" => copy("tests/fixtures/capture-v1.mpcapture"),
        _ => {}
    }
}

/// Saves a part of the demo line, in the format that the name's ending asks for.
fn record(name: &str, part: &[&str], folder: &Folder) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    Ran::of(folder.command("ffmpeg").args(["-v", "error", "-i", SPEECH]).args(part).arg(name)).done();
}

fn record_a_cast(name: &str, folder: &Folder) {
    for line in ["Anna/hello", "Bob/goodbye"] {
        record(&format!("{name}/{line}.wav"), &PHRASE, folder);
        folder.write(&format!("{name}/{line}.txt"), WORDS);
    }
}
