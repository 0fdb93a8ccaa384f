//! Reading any mix of files for the studio. Either all of them open or none does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{about, analyse, character};
use crate::audio::{AudioInfo, Clip};
use crate::engine::preset::Part;
use crate::engine::{Curves, LayerSource, Preset};
use crate::face::Cast;
use crate::formats::{self, Choices, Content, FileError, InFile};
use crate::progress::Progress;
use crate::project::{AudioRef, Line};
use crate::track::Track;

#[derive(Clone, Debug)]
pub struct LoadedAudio {
    pub source: AudioRef,
    pub clip: Arc<Clip>,
    pub info: AudioInfo,
}

impl LoadedAudio {
    pub fn load(source: AudioRef, progress: &Progress) -> Result<Self, FileError> {
        let mut decoder = source.open().in_file(source.path())?;
        let clip = Clip::decode(&mut decoder, progress).in_file(source.path())?.into();
        Ok(Self { source, clip, info: decoder.info().clone() })
    }
}

#[derive(Debug, Default)]
pub struct Opened {
    pub audio: Option<LoadedAudio>,
    pub track: Option<(PathBuf, Track)>,
    pub transcript: Option<String>,
    pub cast: Option<Cast>,
    /// Whole presets come before parts.
    pub presets: Vec<(PathBuf, Preset, Part)>,
    /// For the emotion layer, then the custom one.
    pub layers: Vec<LayerSource>,
    /// Several audio files, each made into a line.
    pub lines: Vec<Line>,
    /// A track file that leaves something to choose: its voices, and the frame rate that was assumed.
    pub question: Option<(PathBuf, Vec<String>, Option<f64>)>,
    pub warnings: Vec<String>,
}

impl Opened {
    fn add_face(&mut self, path: &Path, progress: &Progress) -> Result<(), FileError> {
        match self.cast.replace(character::open(path, progress, &mut self.warnings)?) {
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
        let audio = LoadedAudio::load(AudioRef::File(std::path::absolute(path).in_file(path)?), progress)?;
        let unknown_delay = audio.info.unknown_delay().filter(|_| opened.track.is_some());
        opened.warnings.extend(about(path, unknown_delay.into_iter().chain(audio.info.damage())));
        opened.audio = Some(audio);
        if opened.transcript.is_none() && opened.track.is_none() {
            opened.transcript = analyse::sidecar_transcript(path, &mut opened.warnings);
        }
    }
    Ok(opened)
}

/// Any broken file can read as plain text, so only one that is named as text becomes the transcript.
pub(super) fn is_named_as_text(path: &Path) -> bool {
    formats::has_ending(path, &["txt", "lab"])
}

pub(super) fn plain_text_error(path: &Path) -> FileError {
    FileError::new(path, "it is plain text, not audio, a track, a curve file or a preset in a known format")
}

pub(super) fn curve_source(path: &Path, curves: Curves) -> LayerSource {
    LayerSource::Curves {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        curves: curves.into(),
    }
}

/// A warning if a track is far longer or shorter than its audio, with the unit that would fit.
pub fn length_mismatch(track: &Track, audio_s: f64) -> Option<String> {
    let track_s = track.last_event_seconds();
    let ratio = track_s / audio_s;
    if track.events().len() < 2
        || ((0.2..1.0).contains(&ratio) || (ratio >= 1.0 && track_s < 1.05 * audio_s + 2.0))
    {
        return None;
    }
    let units = [
        (1e-3, "seconds, read as milliseconds"),
        (24.0, "frames"),
        (100.0, "hundredths of a second"),
        (1e3, "milliseconds"),
        (1e4, "100 ns ticks, read as milliseconds"),
    ];
    let likely = units.iter().find(|(factor, _)| (0.5..1.3).contains(&(ratio / factor)));
    let guess = likely
        .map_or("is it for another take?".into(), |(_, unit)| format!("its times are probably in {unit}"));
    Some(format!("the track lasts {track_s:.2} s but the audio {audio_s:.2} s; {guess}"))
}
