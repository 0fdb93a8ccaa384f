//! Any FBX file is refused or read.
#![no_main]

use mouthpiece::formats::character;
use mouthpiece::progress::Progress;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("face.fbx");
    std::fs::write(&path, bytes).unwrap();
    character::read(&path, &Progress::default(), &mut Vec::new()).ok();
});
