//! Reading any mix of files for the studio. Either all of them open or none does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layers::curve_source;
use super::line::{Recipe, Transcript};
use super::{about, character};
use crate::audio::{AudioInfo, Clip, VoicePlace};
use crate::engine::preset::Part;
use crate::engine::{LayerSource, Preset};
use crate::face::LoadedFace;
use crate::formats::{self, Choices, Content, FileError, FormatError, Import, InFile};
use crate::progress::Progress;
use crate::project::{AudioRef, Fingerprint, Line};
use crate::track::Track;

/// A recording that is decoded, for playing.
#[derive(Clone, Debug)]
pub struct LoadedAudio {
    pub source: AudioRef,
    pub selection: VoicePlace,
    pub clip: Arc<Clip>,
    pub info: AudioInfo,
    pub fingerprint: Option<Fingerprint>,
}

impl LoadedAudio {
    pub fn load(source: AudioRef, selection: VoicePlace, progress: &Progress) -> Result<Self, FileError> {
        let file = source.checksum();
        let mut decoder = source.open(selection, progress).in_file(source.path())?;
        let clip = Clip::decode(&mut decoder, progress).in_file(source.path())?.into();
        let info = decoder.info().clone();
        let fingerprint = file.map(|file| Fingerprint::new(file, &info));
        Ok(Self { source, selection, clip, info, fingerprint })
    }
}

#[derive(Debug, Default)]
pub struct Opened {
    /// A recording, and its line with no track yet: the window shows it while it is analysed.
    pub audio: Option<(LoadedAudio, Line)>,
    pub track: Option<(PathBuf, Track)>,
    pub transcript: Option<String>,
    pub loaded_face: Option<LoadedFace>,
    /// The warnings about the face, which last as long as it does.
    pub face_notes: Vec<String>,
    /// Whole presets come before parts.
    pub presets: Vec<(PathBuf, Preset, Part)>,
    /// For the emotion layer, then the custom one.
    pub layers: Vec<LayerSource>,
    /// A track file that leaves something to choose: its voices, and the frame rate that was assumed.
    pub question: Option<(PathBuf, Vec<String>, Option<f64>)>,
    pub warnings: Vec<String>,
}

impl Opened {
    /// Call it once the track and the transcript are in.
    pub(crate) fn add_recording(&mut self, path: &Path, progress: &Progress) -> Result<(), FileError> {
        let path = std::path::absolute(path).in_file(path)?;
        let audio = LoadedAudio::load(AudioRef::File(path.clone()), VoicePlace::default(), progress)?;
        let transcript = self.transcript.clone().map_or(Transcript::Sidecar, Transcript::Given);
        let mut made = Recipe { transcript, ..Recipe::default() }.start(&path);
        made.take_recording(&audio.source, &audio.info, audio.fingerprint);
        if self.track.is_some() {
            made.warnings.extend(about(&path, audio.info.unknown_delay()));
        }
        self.warnings.extend(made.warnings);
        self.audio = Some((audio, made.line));
        Ok(())
    }

    fn add_face(&mut self, path: &Path, progress: &Progress) -> Result<(), FileError> {
        match self.loaded_face.replace(character::open(path, progress, &mut self.face_notes)?) {
            Some(_) => {
                Err(FileError::new(path, "it is a face, and so is another of the files; open one at a time"))
            }
            None => Ok(()),
        }
    }
}

pub fn open(paths: &[PathBuf], choices: &Choices, progress: &Progress) -> Result<Opened, FileError> {
    let mut opened = Opened::default();
    let mut audio_path = None;
    for path in paths {
        if formats::character::is_face(path) {
            opened.add_face(path, progress)?;
            continue;
        }
        let mut import = formats::read(path)?;
        if import.needs_choice() || import.assumed_fps.is_some() {
            opened.question = Some((
                path.clone(),
                import.voices.iter().map(|voice| voice.name.clone()).collect(),
                import.assumed_fps,
            ));
        }
        import.choose(choices).in_file(path)?;
        opened.warnings.extend(about(path, import.warnings));
        let kind = import.content.kind();
        let one_too_many = match import.content {
            Content::Audio => audio_path.replace(path).is_some(),
            Content::Track(track) => opened.track.replace((path.clone(), track)).is_some(),
            Content::ShapeList(_) => opened.add_face(path, progress).map(|()| false)?,
            Content::Transcript(text) if is_named_as_text(path) => opened.transcript.replace(text).is_some(),
            Content::Transcript(_) => return Err(plain_text_error(path)),
            Content::Preset(preset, part) => {
                opened.presets.push((path.clone(), *preset, part));
                opened.presets.iter().filter(|(.., other)| *other == part).count() > 1
            }
            Content::Curves(curves) => {
                opened.layers.push(curve_source(path, curves));
                opened.layers.len() > 2
            }
        };
        if one_too_many {
            return Err(FileError::new(
                path,
                format!("it is {kind}, and so is another of the files; open one at a time"),
            ));
        }
    }
    opened.presets.sort_by_key(|(.., part)| *part != Part::Whole);
    if let Some(path) = audio_path {
        opened.add_recording(path, progress)?;
    }
    Ok(opened)
}

/// Any broken file can read as plain text, so only one that is named as text becomes the transcript.
pub(super) fn is_named_as_text(path: &Path) -> bool {
    formats::has_ending(path, formats::TRANSCRIPT_EXTENSIONS)
}

pub(super) fn plain_text_error(path: &Path) -> FileError {
    FileError::new(path, "it is plain text, not audio, a track, a curve file or a preset in a known format")
}

/// Whether a file that was found in a folder is meant as a track. A broken one is, so that it gets reported.
pub(crate) fn is_track(path: &Path) -> bool {
    read_if_track(path).is_some()
}

/// What such a file holds, or `None` if it is not meant as a track.
pub(crate) fn read_if_track(path: &Path) -> Option<Result<Import, FileError>> {
    if !formats::has_ending(path, formats::TEXT_EXTENSIONS) {
        return None;
    }
    let read = formats::read(path);
    let is_track = match &read {
        Ok(Import { content: Content::Track(_), .. }) => true,
        Ok(Import { content: Content::Transcript(_), .. })
        | Err(FileError { cause: FormatError::Unknown(_), .. }) => {
            formats::has_ending(path, &["tsv", "pgo", "pg2", "TextGrid"])
        }
        Ok(_) | Err(FileError { cause: FormatError::Preset(_), .. }) => false,
        // An empty transcript may still hold a byte-order mark and a line end.
        Err(_) => !is_named_as_text(path) || path.metadata().is_ok_and(|file| file.len() > 8),
    };
    is_track.then_some(read)
}
