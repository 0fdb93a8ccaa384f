//! Bringing files into the studio, and writing them out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Discarding, Level, Studio};
use crate::engine::preset::Part;
use crate::engine::{Inputs, Layer, LayerInput};
use crate::formats::{self, Export, ExportOptions, Exporter, InFile};
use crate::jobs::analyse::{self, Method};
use crate::jobs::convert;
use crate::jobs::monitor::Capture;
use crate::jobs::open::{self, LoadedAudio, Opened};
use crate::link::monitor::Turn;
use crate::project::{AudioRef, Command, Line, PresetOrigin};

const OPENING: &str = "open";
const DECODING: &str = "decode";
const ANALYSING: &str = "analyse";

pub(super) fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

impl Studio {
    /// Opens any mix of files. If one of them cannot be read, nothing changes.
    pub fn open(&mut self, paths: Vec<PathBuf>) {
        let (captures, paths): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| Capture::is_in(path));
        captures.into_iter().for_each(|path| self.replay(Capture::File(path), Vec::new()));
        let Some(first) = paths.first() else { return };
        let title = format!("Opening {}", file_name(first));
        self.tasks.spawn(OPENING, title, move |progress| open::open(&paths, progress), Self::take_opened);
    }

    /// Opens the monitored turn at the playhead as a line, with the audio that the game played.
    pub fn open_turn(&mut self, audio: PathBuf) {
        let Some(track) =
            self.watch.snapshot.agent.as_ref().and_then(|agent| agent.turn.as_ref()).map(Turn::whole_track)
        else {
            return;
        };
        let title = format!("Opening {}", file_name(&audio));
        let work = move |progress: &_| {
            let loaded =
                LoadedAudio::load(AudioRef::File(std::path::absolute(&audio).in_file(&audio)?), progress)?;
            Ok(Opened { audio: Some(loaded), track: Some((audio, track)), ..Opened::default() })
        };
        self.tasks.spawn(OPENING, title, work, Self::take_opened);
    }

    pub fn open_demo(&mut self) {
        self.edit_once(Command::OpenLine(Line::demo().into()));
    }

    /// Puts a curve file on the emotion or the custom layer.
    pub fn open_layer(&mut self, layer: Layer, path: PathBuf) {
        let title = format!("Opening {}", file_name(&path));
        let work = move |_: &_| {
            let mut warnings = Vec::new();
            Ok((convert::layer_source(&path, &mut warnings)?, warnings))
        };
        self.tasks.spawn(OPENING, title, work, move |studio, (source, warnings)| {
            studio.notices.warn_all(warnings);
            studio.edit_once(Command::SetLayer(layer, source.into()));
        });
    }

    fn take_opened(&mut self, opened: Opened) {
        let Opened { audio, track, transcript, cast, presets, layers, warnings } = opened;
        let needs_track = track.is_none() && (audio.is_some() || transcript.is_some());
        let mut line = self.line().clone();
        // A track that is opened alone joins the user's own audio, but not the demo's.
        let new_line_from = match (&audio, &track) {
            (Some(audio), _) => Some(audio.source.path()),
            (None, Some((path, _))) if !matches!(line.audio, Some(AudioRef::File(_))) => Some(path.as_path()),
            _ => None,
        };
        if let Some(path) = new_line_from {
            self.notices.0.clear();
            self.wants_monitor = Some(false);
            let inputs = Inputs { timing: Default::default(), ..line.inputs };
            line = Line {
                name: file_name(path),
                audio: audio.as_ref().map(|audio| audio.source.clone()),
                inputs,
                ..Line::default()
            };
            self.set_audio(audio);
        }
        self.notices.warn_all(warnings);
        if let Some((path, track)) = track {
            let mismatch =
                self.audio.as_ref().and_then(|audio| open::length_mismatch(&track, audio.clip.seconds()));
            self.notices.warn_all(mismatch.map(|cause| format!("{}: {cause}", path.display())));
            self.tasks.cancel(ANALYSING);
            (line.track, line.inputs.timing) = (track.into(), Default::default());
        }
        line.transcript = transcript.unwrap_or(line.transcript);
        for (input, source) in [&mut line.inputs.emotion, &mut line.inputs.custom].into_iter().zip(layers) {
            *input = LayerInput::from(source);
        }
        self.edit_once(Command::OpenLine(line.into()));
        self.take_presets(presets);
        cast.into_iter().for_each(|cast| self.take_cast(cast));
        if needs_track {
            self.analyse(Method::default());
        }
    }

    fn take_presets(&mut self, presets: Vec<(PathBuf, crate::engine::Preset, Part)>) {
        let (mut commands, mut overwrites_changes) = (Vec::new(), false);
        for (path, preset, part) in presets {
            let (stored, edited) = (self.project.stored_preset(), &self.document().preset);
            overwrites_changes |= stored.with_part(part, edited.clone()) != *stored;
            commands.push(match part {
                Part::Whole => Command::LoadPreset(preset.into(), PresetOrigin::file(&path)),
                part => Command::TakePart(part, preset.into()),
            });
        }
        if overwrites_changes {
            self.ask_before(Discarding::Edits(commands))
        } else {
            self.proceed(Discarding::Edits(commands))
        }
    }

    fn set_audio(&mut self, audio: Option<LoadedAudio>) {
        self.tasks.cancel(ANALYSING);
        self.tasks.cancel(DECODING);
        self.wanted_audio = audio.as_ref().map(|audio| audio.source.clone());
        self.audio = audio;
        self.sound.player.load(self.audio.as_ref().map(|audio| Arc::clone(&audio.clip)), self.duration_s());
    }

    /// The document only names its audio, so after an undo it may need decoding again.
    pub(super) fn follow_line_audio(&mut self) {
        let source = self.line().audio.clone();
        if source == self.wanted_audio {
            return;
        }
        self.set_audio(None);
        self.wanted_audio.clone_from(&source);
        let Some(source) = source else { return };
        let title = format!("Opening {}", file_name(source.path()));
        self.tasks.spawn(
            DECODING,
            title,
            |progress| LoadedAudio::load(source, progress),
            |studio, audio| studio.set_audio(Some(audio)),
        );
    }

    /// Gives the line a new track from its audio and transcript.
    pub fn analyse(&mut self, method: Method) {
        let Some(LoadedAudio { source, clip, .. }) = self.audio.clone() else { return };
        let transcript = Some(self.line().transcript.clone()).filter(|text| !text.trim().is_empty());
        let options = analyse::Options { method, transcript, ..Default::default() };
        let work =
            move |progress: &_| analyse::analyse(&mut clip.mono(), &options, progress).in_file(source.path());
        self.tasks.spawn(ANALYSING, format!("Analysing {}", self.line().name), work, |studio, analysis| {
            studio.notices.warn_all(analysis.notes);
            studio.edit_once(Command::SetTrack(analysis.track.into()));
        });
    }

    pub fn export(&mut self, exporter: &'static Exporter, path: PathBuf, fps: Option<f64>) {
        let (document, audio_s) =
            (self.document().clone(), self.audio.as_ref().map(|audio| audio.clip.seconds()));
        let cast = self.cast();
        let title = format!("Exporting {}", file_name(&path));
        let work = move |progress: &_| {
            let Line { track, inputs, audio, .. } = &document.line;
            convert::refuse_to_replace(
                &path,
                audio.iter().map(AudioRef::path).chain(cast.character.path.as_deref()),
            )?;
            let options = &ExportOptions::for_line(&path, audio.as_ref().map(AudioRef::path));
            let export = Export {
                track,
                preset: &document.preset,
                inputs,
                cast: &cast,
                audio_s,
                fps,
                options,
                progress,
            };
            formats::save(&path, |out| (exporter.write)(&export, out)).map(|()| path)
        };
        self.tasks.spawn(exporter.name, title, work, |studio, path| {
            studio.notices.add(Level::Done, format_args!("Exported {}", path.display()));
        });
    }
}
