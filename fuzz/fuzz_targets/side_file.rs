//! Any bindings or anchors are refused, or save to a file that is read again.
#![no_main]

use mouthpiece::formats::character;
use mouthpiece::progress::Progress;

const MODEL: &[u8] = include_bytes!("../../integrations/example/head.glb");
const DRAWING: &[u8] = include_bytes!("../../assets/character/body/front/idle_blink.png");

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &[u8]| std::fs::write(folder.path().join(name), content).unwrap();
    let are_bindings = String::from_utf8_lossy(bytes).contains("\"drive\"");
    let face = if are_bindings {
        write("face.glb", MODEL);
        write("face.glb.bindings.json", bytes);
        folder.path().join("face.glb")
    } else {
        for name in ["front.png", "A.png", "B.png", "C.png", "D.png", "E.png", "F.png"] {
            write(name, DRAWING);
        }
        write("mouthpiece.json", bytes);
        folder.path().to_owned()
    };
    let read = || character::read(&face, &Progress::default(), &mut Vec::new());
    let Ok(loaded) = read() else { return };
    character::save_setup(&loaded.face, &loaded.setup, None).unwrap();
    read().unwrap();
});
