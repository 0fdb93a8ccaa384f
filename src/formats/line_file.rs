//! The `.mpline` file that games play. The runtime holds its layout.

use std::io::Write;

use super::text::Text;
use super::{Content, Export, FormatError, Import};
use crate::engine::{Inputs, LineRecording, PlayableLine};

/// Only the track can become part of another line.
pub(super) fn read(text: &Text) -> Option<Result<Import, FormatError>> {
    let key = text.as_str().trim_start().strip_prefix('{')?.trim_start().strip_prefix('"')?;
    key.starts_with(PlayableLine::MARK).then(|| {
        let line = PlayableLine::from_json(text.as_str()).map_err(|error| error.to_string())?;
        let mut import = Import::new("Mouthpiece line", Content::Track(line.track));
        if line.inputs != Inputs::default() {
            import
                .warnings
                .push("only its track is read, without its layers, cues, acting, keys or timing".into());
        }
        Ok(import)
    })
}

pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let recording = |seconds| LineRecording { file: export.options.sound_file.clone(), seconds };
    let mut line = PlayableLine {
        track: export.track.clone(),
        inputs: export.inputs.clone(),
        recording: export.audio_s.map(recording),
    };
    // `--acting none` changes the preset, which the file does not hold.
    if !export.preset.acts() {
        line.inputs.acting.amount = 0.0;
    }
    Ok(out.write_all(line.to_json().as_bytes())?)
}
