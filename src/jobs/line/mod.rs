//! The one way to make a line from files, for the window and every command.

mod relink;
mod retake;
mod takes;
mod timings;

use std::io::Read;
use std::path::Path;

pub use relink::relink;
pub(crate) use retake::{Take, examine, has_wrong_length, is_current, refresh};
#[cfg(feature = "studio")]
pub(crate) use takes::short_name;
pub use takes::takes_after_choosing;
pub(crate) use takes::{Rivalry, fingerprint_now, recorded_again};
pub(crate) use timings::Timings;
pub use timings::with_new_timings;

use super::about;
use super::analyse::{self, Method};
use crate::audio::{self, AudioError, AudioInfo, Decoder, VoicePlace};
use crate::formats::{self, Choices, Content, FileError, Import, InFile};
use crate::progress::Progress;
use crate::project::{AudioRef, Fingerprint, Line, TrackOrigin};
use crate::track::Track;

/// Where the words of a recording come from.
#[derive(Clone, Debug, Default)]
pub enum Transcript {
    None,
    /// The file of the same name beside the recording, if there is one.
    #[default]
    Sidecar,
    Given(String),
}

/// All the choices that go into a line.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub method: Method,
    pub transcript: Transcript,
    pub selection: VoicePlace,
    /// For a track file.
    pub choices: Choices,
    /// Of several voices in a track file, takes the first and says so, instead of failing.
    pub takes_first_voice: bool,
    /// 0 uses every core.
    pub threads: usize,
}

/// A line that is ready to play or export.
#[derive(Clone, Debug)]
pub struct MadeLine {
    pub line: Line,
    /// The length of its recording, if that can be read.
    pub audio_s: Option<f64>,
    /// Each names its file.
    pub warnings: Vec<String>,
}

impl Recipe {
    /// From a file that holds either a recording or a track. `audio` is the recording that such a track is for.
    pub fn make(
        &self,
        path: &Path,
        audio: Option<&Path>,
        progress: &Progress,
    ) -> Result<MadeLine, FileError> {
        let import = formats::read(path)?;
        match (&import.content, audio) {
            (Content::Audio, None) => self.analyse(path, progress),
            _ => self.import(path, import, audio, progress),
        }
    }

    /// From a recording alone.
    pub fn analyse(&self, audio: &Path, progress: &Progress) -> Result<MadeLine, FileError> {
        let mut made = self.start(audio);
        made.analyse(self.method, self.threads, progress)?;
        Ok(made)
    }

    /// From a track file that has been read, and the recording that it is for.
    pub fn import(
        &self,
        path: &Path,
        import: Import,
        audio: Option<&Path>,
        progress: &Progress,
    ) -> Result<MadeLine, FileError> {
        let mut made = match audio {
            Some(audio) => {
                let mut made = self.start(audio);
                // The words are only for later analysis, and the file beside the recording may be this very track.
                made.warnings.clear();
                made
            }
            None => MadeLine::new(Line { name: file_name(path), ..Line::default() }),
        };
        self.give_track(&mut made, path, import, progress)?;
        Ok(made)
    }

    /// A stored line with another track in place of its own.
    pub fn with_track(&self, line: &Line, path: &Path, progress: &Progress) -> Result<MadeLine, FileError> {
        let mut made = MadeLine::new(line.clone());
        self.give_track(&mut made, path, formats::read(path)?, progress)?;
        Ok(made)
    }

    /// A line with its recording and its words, and no track yet.
    pub fn start(&self, audio: &Path) -> MadeLine {
        let mut made = MadeLine::new(Line {
            name: file_name(audio),
            audio: Some(AudioRef::File(audio.to_owned())),
            origin: TrackOrigin { selection: self.selection, ..TrackOrigin::default() },
            ..Line::default()
        });
        made.line.transcript = match &self.transcript {
            Transcript::None => String::new(),
            Transcript::Sidecar => analyse::sidecar_transcript(audio, &mut made.warnings).unwrap_or_default(),
            Transcript::Given(text) => text.clone(),
        };
        made
    }

    fn give_track(
        &self,
        made: &mut MadeLine,
        path: &Path,
        import: Import,
        progress: &Progress,
    ) -> Result<(), FileError> {
        let track = self.chosen_track(path, import, &mut made.warnings)?;
        let mismatch = made.measure_recording(progress)?.and_then(|audio_s| length_mismatch(&track, audio_s));
        made.warnings.extend(about(path, mismatch));
        made.line.set_track(track.into(), None);
        Ok(())
    }

    /// A file's track, for a caller that cannot ask the user which voice is meant.
    pub(crate) fn chosen_track(
        &self,
        path: &Path,
        mut import: Import,
        warnings: &mut Vec<String>,
    ) -> Result<Track, FileError> {
        let mut notes = Vec::new();
        if self.choices.voice.is_some() && import.voices.is_empty() {
            notes.push("it has only one voice, so --voice had nothing to choose".to_owned());
        } else if self.choices.voice.is_none() && import.needs_choice() {
            let voices = import.voice_names();
            if !self.takes_first_voice {
                let cause = format!("it has several voices or tiers; choose one with --voice: {voices}");
                return Err(FileError::new(path, cause));
            }
            notes.push(format!("it has several voices, and the first was taken: {voices}"));
        }
        match (import.assumed_fps, self.choices.fps) {
            (Some(fps), None) => notes.push(format!(
                "it stores no frame rate, and was read at {fps} fps; --input-fps gives another"
            )),
            (None, Some(_)) => {
                notes.push("it stores its own times, so --input-fps did not change them".into())
            }
            _ => {}
        }
        import.choose(&self.choices).in_file(path)?;
        match import.content {
            Content::Track(track) => {
                warnings.extend(about(path, import.warnings.into_iter().chain(notes)));
                Ok(track)
            }
            Content::Curves(_) => Err(FileError::new(
                path,
                "it is a curve file, not a track; give it as a layer, with --emotion or --custom",
            )),
            other => {
                Err(FileError::new(path, format!("it is {}, not a track in a known format", other.kind())))
            }
        }
    }
}

impl MadeLine {
    pub fn new(line: Line) -> Self {
        Self { line, audio_s: None, warnings: Vec::new() }
    }

    /// For a track from a file: notes the line's recording as that is now, and gives its length.
    pub(crate) fn measure_recording(&mut self, progress: &Progress) -> Result<Option<f64>, FileError> {
        let Some(audio) = self.line.audio.clone() else { return Ok(None) };
        let (info, fingerprint) = measure(&audio, self.line.origin.selection, progress)?;
        self.take_recording(&audio, &info, fingerprint);
        self.warnings.extend(about(audio.path(), info.unknown_delay()));
        Ok(self.audio_s)
    }

    /// Gives the line a new track from its recording and transcript.
    fn analyse(&mut self, method: Method, threads: usize, progress: &Progress) -> Result<(), FileError> {
        let Some(audio) = self.line.audio.clone() else { return Ok(()) };
        let file = audio.checksum();
        let mut decoder = audio.open(self.line.origin.selection, progress).in_file(audio.path())?;
        let options = analyse::Options::new(method, &self.line.transcript, threads);
        let analysis = analyse::analyse(&mut decoder, &options, progress).in_file(audio.path())?;
        self.line.set_track(analysis.track.into(), Some(method));
        let info = decoder.info();
        self.take_recording(&audio, info, file.map(|file| Fingerprint::new(file, info)));
        self.warnings.extend(about(audio.path(), analysis.notes));
        Ok(())
    }

    pub(super) fn take_recording(
        &mut self,
        audio: &AudioRef,
        info: &AudioInfo,
        fingerprint: Option<Fingerprint>,
    ) {
        self.line.origin.fingerprint = fingerprint;
        self.audio_s = Some(info.seconds());
        self.warnings.extend(about(audio.path(), info.voice_note().into_iter().chain(info.damage())));
    }
}

/// Decodes a whole recording, since headers misstate lengths. What it says of the voice's channel means nothing.
fn measure(
    audio: &AudioRef,
    selection: VoicePlace,
    progress: &Progress,
) -> Result<(AudioInfo, Option<Fingerprint>), FileError> {
    let file = audio.checksum();
    // A fingerprint is of all channels, so the slow search for the voice is only needed to choose an audio track.
    let any_channel = VoicePlace { channel: selection.channel.or(Some(1)), ..selection };
    let mut decoder = audio.open(any_channel, progress).in_file(audio.path())?;
    if decoder.info().audio_tracks > 1 {
        decoder = audio.open(selection, progress).in_file(audio.path())?;
    }
    let info = read_to_end(decoder, progress).in_file(audio.path())?;
    let fingerprint = file.map(|file| Fingerprint::new(file, &info));
    Ok((info, fingerprint))
}

/// All that is known of a recording once it has been decoded.
pub(super) fn read_to_end(mut decoder: Decoder, progress: &Progress) -> Result<AudioInfo, AudioError> {
    while decoder.next_block()?.is_some() {
        progress.check()?;
    }
    Ok(decoder.info().clone())
}

/// Whether a file holds sound, by its content. A damaged one counts by its ending, so that it gets reported as one.
pub(crate) fn is_recording(path: &Path) -> bool {
    let mut head = Vec::new();
    let has_head = audio::Input::open(path).and_then(|file| file.take(12).read_to_end(&mut head)).is_ok();
    has_head && (audio::looks_like_audio(&head) || formats::has_ending(path, audio::EXTENSIONS))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// A warning if a track is far longer or shorter than its audio, with the unit that would fit.
pub(crate) fn length_mismatch(track: &Track, audio_s: f64) -> Option<String> {
    let track_s = track.last_event_seconds();
    let ratio = track_s / audio_s;
    // A short word in a long recording ends early, but its file may say how long the silence goes on.
    let ends_with_its_audio = (track.end_seconds() - audio_s).abs() < 0.05 * audio_s;
    if track.events().len() < 2
        || ends_with_its_audio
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
