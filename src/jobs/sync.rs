//! Measuring a track file against an audio file.

use std::path::Path;

use serde_json::{Value, json};

use super::about;
use crate::analysis::sync::measure;
use crate::audio::Decoder;
use crate::formats::{self, Content, FileError, InFile};
use crate::progress::Progress;

/// A JSON object, with at least `offset_ms`, `rate` and `confident`.
pub fn sync(audio_path: &Path, track_path: &Path, progress: &Progress) -> Result<Value, FileError> {
    let import = formats::read(track_path)?;
    let Content::Track(track) = import.content else {
        let kind = import.content.kind();
        return Err(FileError::new(track_path, format!("it is {kind}, not a track in a known format")));
    };
    let mut decoder = Decoder::open(audio_path).in_file(audio_path)?;
    let found = measure(&mut decoder, &track, 0, progress).in_file(audio_path)?;
    let info = decoder.info();
    let warnings: Vec<_> = about(track_path, import.warnings)
        .chain(about(audio_path, info.unknown_delay().into_iter().chain(info.damage())))
        .collect();
    Ok(json!({
        "summary": found.summary(),
        "offset_ms": (found.timing.offset_ms * 10.0).round() / 10.0,
        "rate": found.timing.rate,
        "confident": found.confident,
        "cause": found.cause,
        "warnings": warnings,
    }))
}
