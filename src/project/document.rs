//! All that an edit can change. It is cheap to copy: tracks are shared, and audio is only named.

use std::path::PathBuf;
use std::sync::Arc;

use super::PresetOrigin;
use crate::audio::{AudioError, Decoder};
use crate::engine::{Inputs, Preset};
use crate::formats::{self, Content};
use crate::track::Track;

const DEMO_AUDIO: &[u8] = include_bytes!("../../assets/demo/line.ogg");
const DEMO_TRACK: &[u8] = include_bytes!("../../assets/demo/line.tsv");
const DEMO_TEXT: &str = include_str!("../../assets/demo/line.txt");

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AudioRef {
    Demo,
    File(PathBuf),
}

impl AudioRef {
    pub fn open(&self) -> Result<Decoder, AudioError> {
        match self {
            Self::Demo => Decoder::from_bytes(DEMO_AUDIO),
            Self::File(path) => Decoder::open(path),
        }
    }

    /// What errors call it.
    pub fn path(&self) -> &std::path::Path {
        match self {
            Self::Demo => "the demo line".as_ref(),
            Self::File(path) => path,
        }
    }
}

/// One voice line.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub name: String,
    pub audio: Option<AudioRef>,
    pub track: Arc<Track>,
    pub transcript: String,
    /// Its layers and its own offset and rate.
    pub inputs: Inputs,
}

impl PartialEq for Line {
    /// Spares comparing an hour of events on every frame of a drag.
    fn eq(&self, other: &Self) -> bool {
        let Self { name, audio, track, transcript, inputs } = self;
        (name, audio, transcript, inputs) == (&other.name, &other.audio, &other.transcript, &other.inputs)
            && (Arc::ptr_eq(track, &other.track) || *track == other.track)
    }
}

impl Line {
    pub fn demo() -> Self {
        let Ok(Content::Track(track)) = formats::read_bytes(DEMO_TRACK).map(|import| import.content) else {
            unreachable!("a test reads the demo track")
        };
        Self {
            name: "Demo line".into(),
            audio: Some(AudioRef::Demo),
            track: track.into(),
            transcript: DEMO_TEXT.trim().into(),
            inputs: Inputs::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub line: Line,
    pub preset: Preset,
    pub preset_origin: PresetOrigin,
}

impl Document {
    pub fn new(line: Line) -> Self {
        Self { line, preset: Preset::natural(), preset_origin: PresetOrigin::default() }
    }
}
