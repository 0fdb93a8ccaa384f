//! Any project is refused, or saves to a file that opens again.
#![no_main]

use mouthpiece::project::file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let [given, saved] = ["given", "saved"].map(|name| folder.path().join(name).with_extension("mouthpiece"));
    std::fs::write(&given, bytes).unwrap();
    if file::load(&given).is_ok_and(|loaded| file::save(&loaded.document, &saved).is_ok()) {
        file::load(&saved).unwrap();
    }
});
