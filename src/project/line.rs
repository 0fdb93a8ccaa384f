//! One recording with its track. It is cheap to copy: the track is shared, and the audio is only named.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Approval, CharacterId, Fingerprint, LineId, Method, Scripted, Takes, TrackOrigin, carry};
use crate::audio::{AudioError, Decoder, VoicePlace};
use crate::engine::{Inputs, LayerSource};
use crate::formats::{self, Checksum, Content};
use crate::progress::Progress;
use crate::track::{LineTiming, Track, Word};

const DEMO_AUDIO: &[u8] = include_bytes!("../../assets/demo/line.ogg");
const DEMO_TRACK: &[u8] = include_bytes!("../../assets/demo/line.json");
const DEMO_TEXT: &str = include_str!("../../assets/demo/line.txt");

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AudioRef {
    Demo,
    File(PathBuf),
}

impl AudioRef {
    pub fn open(&self, selection: VoicePlace, progress: &Progress) -> Result<Decoder, AudioError> {
        match self {
            Self::Demo => Decoder::from_bytes(DEMO_AUDIO),
            Self::File(path) => Decoder::open_cancellable(path, selection, progress),
        }
    }

    /// `None` for the demo, which cannot change, and for a pipe, which can be read only once.
    pub fn checksum(&self) -> Option<Checksum> {
        match self {
            Self::Demo => None,
            Self::File(path) => Checksum::of_file(path).ok(),
        }
    }

    /// What errors call it.
    pub fn path(&self) -> &Path {
        match self {
            Self::Demo => "the demo line".as_ref(),
            Self::File(path) => path,
        }
    }
}

/// One voice line.
#[derive(Clone, Debug, Default)]
pub struct Line {
    /// Empty until the line joins a document.
    pub id: LineId,
    pub character: CharacterId,
    pub name: String,
    pub audio: Option<AudioRef>,
    pub track: Arc<Track>,
    pub transcript: String,
    /// Its layers and its own offset and rate.
    pub inputs: Inputs,
    pub origin: TrackOrigin,
    /// `None` unless it is from the writers' script.
    pub scripted: Option<Arc<Scripted>>,
    pub takes: Takes,
    /// It may have lapsed; see [`Self::standing`].
    pub approval: Option<Approval>,
    /// It has taken in a retake, and has not been approved or marked as heard since.
    pub has_new_take: bool,
}

impl PartialEq for Line {
    /// Spares comparing an hour of events on every frame of a drag.
    fn eq(&self, other: &Self) -> bool {
        let Self {
            id,
            character,
            name,
            audio,
            track,
            transcript,
            inputs,
            origin,
            scripted,
            takes,
            approval,
            has_new_take,
        } = self;
        *id == other.id
            && *character == other.character
            && *name == other.name
            && *audio == other.audio
            && *transcript == other.transcript
            && *inputs == other.inputs
            && *origin == other.origin
            && *scripted == other.scripted
            && *takes == other.takes
            && *approval == other.approval
            && *has_new_take == other.has_new_take
            && (Arc::ptr_eq(track, &other.track) || *track == other.track)
    }
}

impl Line {
    /// A new track also ends the repair that was made to the old one. `method` is `None` for a track from a file.
    pub(crate) fn set_track(&mut self, track: Arc<Track>, method: Option<Method>) {
        self.track = track;
        self.inputs.timing = LineTiming::default();
        self.origin.method = method;
    }

    /// The same for a recording of `audio_s`, except that blocks which were edited by hand stay. On a retake they move
    /// with their words.
    pub(crate) fn set_track_around_edits(
        &mut self,
        fresh: Track,
        method: Option<Method>,
        audio_s: f64,
        recording: Option<Fingerprint>,
    ) {
        let known = std::mem::replace(&mut self.origin.fingerprint, recording);
        let is_retake = known.zip(recording).is_some_and(|(known, now)| !known.sounds_like(&now));
        if is_retake && let Some(moved) = carry::moved_with_words(self, &fresh) {
            self.track = moved.into();
        }
        if !self.track.has_hand_edits() {
            return self.set_track(fresh.into(), method);
        }
        let mut track = Track::clone(&self.track);
        let end = self.sample_at(audio_s);
        // The track may be of a longer take, whose end must go too.
        let last_start = track.events().last().map_or(0, |last| last.sample);
        track.take_analysis(0..end.max(last_start), &fresh, |sample| self.sample_at(fresh.seconds(sample)));
        track.end_sample = Some(end);
        if is_retake {
            carry::doubt_edits(&mut track);
        }
        self.track = track.into();
        self.origin.method = method;
    }

    /// When a sample of the track is heard, after the line's own timing.
    pub fn audio_seconds(&self, sample: u64) -> f64 {
        self.inputs.timing.audio_seconds(self.track.seconds(sample))
    }

    pub fn audio_span(&self, samples: &Range<u64>) -> Range<f64> {
        self.audio_seconds(samples.start)..self.audio_seconds(samples.end)
    }

    /// The track's sample at a time in the audio.
    pub fn sample_at(&self, audio_s: f64) -> u64 {
        self.track.sample_at(self.inputs.timing.track_seconds(audio_s))
    }

    pub(crate) fn word_at(&self, audio_s: f64) -> Option<&Word> {
        let words = &self.track.words;
        let sample = self.sample_at(audio_s);
        words
            .get(words.partition_point(|word| word.samples.end <= sample))
            .filter(|word| word.samples.contains(&sample))
    }

    /// `None` without audio, and for the demo's.
    pub fn recording_path(&self) -> Option<&Path> {
        match &self.audio {
            Some(AudioRef::File(path)) => Some(path),
            _ => None,
        }
    }

    /// Where its timings are looked for, if it has had a track file beside its recording.
    pub(crate) fn track_file_path(&self) -> Option<PathBuf> {
        let ending = &self.origin.track_file.as_ref()?.ending;
        // A project file could say anything, and a separator would make this panic.
        let is_an_ending = ending.chars().all(char::is_alphanumeric);
        is_an_ending.then_some(self.recording_path()?).map(|recording| recording.with_extension(ending))
    }

    /// The track file beside its recording, if that is there and gave it no track.
    pub(crate) fn unused_track_file(&self) -> Option<PathBuf> {
        let known = self.origin.track_file.as_ref()?;
        let was_passed_over = known.file.is_some() && known.events_crc32.is_none();
        was_passed_over.then(|| self.track_file_path())?.filter(|path| path.is_file())
    }

    /// The files whose change could outdate its track.
    pub fn followed_files(&self) -> impl Iterator<Item = Cow<'_, Path>> {
        let earlier = self.takes.earlier.iter().filter(|take| take.fingerprint.is_some());
        let takes = self.recording_path().into_iter().chain(earlier.map(|take| take.path.as_path()));
        takes.map(Cow::Borrowed).chain(self.track_file_path().map(Cow::Owned))
    }

    pub(crate) fn audio_is_missing(&self) -> bool {
        self.recording_path().is_some_and(|path| !path.exists())
    }

    /// Whether it is from a script, and is to be analysed as soon as its recording is there.
    pub fn awaits_recording(&self) -> bool {
        self.scripted.is_some() && self.origin.fingerprint.is_none() && self.track.events().is_empty()
    }

    /// Whether the script has given it another recording, which has not come yet.
    pub(crate) fn awaits_retake(&self) -> bool {
        self.scripted.as_ref().is_some_and(|scripted| scripted.names_missing_take) && self.audio_is_missing()
    }

    /// Whether it holds anything that opening its files again would not bring back.
    pub fn has_hand_work(&self) -> bool {
        let Inputs { emotion, custom, .. } = &self.inputs;
        let has_sliders =
            [emotion, custom].iter().any(|layer| matches!(layer.source, LayerSource::Sliders(_)));
        has_sliders || !self.inputs.acting.is_default() || self.timed_hand_work().is_some()
    }

    /// What a person has timed to this very recording, in words.
    pub(crate) fn timed_hand_work(&self) -> Option<&'static str> {
        let Inputs { emotion, custom, cues, acting, keys, timing, .. } = &self.inputs;
        // The track comes last, as all its events are gone through, and a drag asks in every frame.
        if !keys.is_empty() {
            Some("hand keys")
        } else if !cues.is_empty() {
            Some("cues")
        } else if acting.has_hand_work() {
            Some("directed acting")
        } else if [emotion, custom].iter().any(|layer| !layer.placement.is_default()) {
            Some("a slipped or trimmed layer")
        } else if *timing != LineTiming::default() {
            Some("an offset or rate")
        } else if self.track.has_hand_edits() {
            Some("hand edits")
        } else {
            None
        }
    }

    /// The index of the event in force at a time in the audio.
    pub(crate) fn event_at(&self, audio_s: f64) -> Option<usize> {
        self.track.index_at(self.inputs.timing.track_seconds(audio_s))
    }

    /// An event's time in the audio. The last one runs to `end_s`.
    pub fn event_span(&self, index: usize, end_s: f64) -> Range<f64> {
        let start_of =
            |index: usize| self.track.events().get(index).map(|event| self.audio_seconds(event.sample));
        let start_s = start_of(index).unwrap_or(end_s);
        start_s..start_of(index + 1).unwrap_or(end_s.max(start_s))
    }

    /// A file named after the line, beside its audio if that is a file.
    pub(crate) fn suggested_output(&self, extension: &str) -> PathBuf {
        let base = match self.recording_path() {
            Some(path) => path.to_owned(),
            None => std::env::current_dir().unwrap_or_default().join(&self.name),
        };
        base.with_extension(extension)
    }

    pub fn demo() -> Self {
        let Ok(Content::Track(track)) = formats::read_bytes(DEMO_TRACK).map(|import| import.content) else {
            unreachable!("a test reads the demo track")
        };
        Self {
            name: "Demo line".into(),
            audio: Some(AudioRef::Demo),
            track: track.into(),
            transcript: DEMO_TEXT.trim().into(),
            ..Self::default()
        }
    }
}
