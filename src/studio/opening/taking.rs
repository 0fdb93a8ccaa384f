//! Giving an opened recording, track, face or preset to a line and its character.

use std::path::PathBuf;

use crate::engine::preset::Part;
use crate::engine::{LayerInput, Preset};
use crate::jobs::analyse::Method;
use crate::jobs::line::{file_name, length_mismatch};
use crate::jobs::open::Opened;
use crate::project::{CharacterEdit, CharacterId, Edit, Line, LineEdit, LineId, PresetOrigin};
use crate::studio::{Cause, Discarding, Level, Studio, TaskKind};

impl Studio {
    /// Files are for the line that they were dropped on, or for the one that has taken its place.
    pub(super) fn line_or_current(&self, id: &LineId) -> &Line {
        self.document().lines().get(id).unwrap_or(self.document().line())
    }

    pub(super) fn take_opened(&mut self, opened: Opened, target: &LineId) {
        let Opened {
            audio, track, transcript, loaded_face, face_notes, presets, layers, mut warnings, ..
        } = opened;
        let target = self.line_or_current(target).clone();
        let awaits_audio = target.audio.is_none() && !target.track.events().is_empty() && track.is_none();
        let mut line = target.clone();
        let mut is_new_line = false;
        let replaces_files = audio.is_some() || track.is_some();
        let mut needs_track = track.is_none() && transcript.is_some();
        match (&audio, &track) {
            (Some((audio, started)), _) if awaits_audio => {
                warnings.extend(length_mismatch(&line.track, audio.clip.seconds()));
                line = Line { track: line.track, inputs: line.inputs, ..started.clone() };
                needs_track = false;
            }
            (Some((_, started)), _) => {
                line = started.clone();
                is_new_line = true;
                needs_track = track.is_none();
            }
            // A track that is opened alone joins the user's own audio, but not the demo's.
            (None, Some((path, _))) if target.recording_path().is_none() => {
                line = Line { name: file_name(path), ..Line::default() };
                is_new_line = true;
            }
            _ => {}
        }
        if is_new_line {
            line.inputs.emotion = target.inputs.emotion.clone();
            line.inputs.custom = target.inputs.custom.clone();
            // A slip and trims were made for the other recording.
            line.inputs.emotion.placement = Default::default();
            line.inputs.custom.placement = Default::default();
            if let Some(path) = line.recording_path().or(track.as_ref().map(|(path, _)| path.as_path())) {
                self.settings.remember(&std::path::absolute(path).unwrap_or_default());
            }
        }
        let audio = audio.map(|(audio, _)| audio);
        let own_audio = audio
            .as_ref()
            .or(self.audio())
            .filter(|audio| line.audio.as_ref() == Some(&audio.source))
            .cloned();
        if let Some((path, track)) = track {
            let mismatch = own_audio.as_ref().and_then(|audio| length_mismatch(&track, audio.clip.seconds()));
            warnings.extend(mismatch.map(|cause| format!("{}: {cause}", path.display())));
            if line.track.has_hand_edits() {
                warnings.push(format!(
                    "{} replaced a track with hand edits; Undo brings them back",
                    path.display()
                ));
            }
            if !is_new_line {
                self.tasks.cancel_kind(TaskKind::Analyse(target.id.clone()));
            }
            line.set_track(track.into(), None);
            // The track is for the recording as it is now, even if that is a retake.
            line.origin.fingerprint = own_audio.as_ref().and_then(|audio| audio.fingerprint);
        }
        if let Some(transcript) = transcript {
            line.transcript = transcript;
        }
        for (input, source) in [&mut line.inputs.emotion, &mut line.inputs.custom].into_iter().zip(layers) {
            *input = LayerInput::from(source);
        }

        let id = if is_new_line {
            self.take_lines(vec![line], target.character, false);
            self.line().id.clone()
        } else {
            self.project.apply_once(Edit::Line(target.id.clone(), LineEdit::Replace("open", line.into())));
            target.id.clone()
        };
        if replaces_files {
            self.notices.withdraw(&Cause::Work(TaskKind::Analyse(id.clone())));
            self.notices.restate(Cause::Line(id.clone()), Level::Warning, warnings);
        } else {
            self.notices.warn_all(warnings);
        }
        if audio.is_some() && id == self.line().id {
            self.set_audio(audio);
        }
        if needs_track && let Some(audio) = own_audio {
            self.start_analysis(id, audio, Method::default(), None);
        }
        self.take_presets(target.character, presets);
        if let Some(loaded_face) = loaded_face {
            self.give_face(target.character, loaded_face, face_notes);
        }
    }

    fn take_presets(&mut self, id: CharacterId, presets: Vec<(PathBuf, Preset, Part)>) {
        let Some(character) = self.document().character(id) else { return };
        let stored = self.project.stored_preset(character);
        let mut edits = Vec::new();
        let mut overwrites_changes = false;
        for (path, preset, part) in presets {
            overwrites_changes |= stored.with_part(part, character.preset.clone()) != *stored;
            edits.push(match part {
                Part::Whole => CharacterEdit::LoadPreset(preset.into(), PresetOrigin::file(&path)),
                part => CharacterEdit::TakePart(part, preset.into()),
            });
        }
        if overwrites_changes {
            self.ask_before(Discarding::Preset(id, edits))
        } else {
            self.proceed(Discarding::Preset(id, edits))
        }
    }
}
