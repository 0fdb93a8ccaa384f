//! Any spreadsheet is refused, or gives lines that a project can tell apart.
#![no_main]

use std::collections::HashSet;

use mouthpiece::jobs::script::Draft;
use mouthpiece::project::{Document, Line, ScriptSource};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let mut source = ScriptSource { path: folder.path().join("script"), ..ScriptSource::default() };
    source.choices.encoding = bytes.len().is_multiple_of(2).then(|| "shift_jis".into());
    std::fs::write(&source.path, bytes).unwrap();
    let Ok(draft) = Draft::read(&source, &Document::new(Line::default())) else { return };
    let mut ids = HashSet::new();
    for entry in &draft.entries {
        assert!(!entry.id.as_str().is_empty() && ids.insert(entry.id.as_str().to_lowercase()), "{entry:?}");
    }
});
