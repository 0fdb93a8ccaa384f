//! The options that say how a line is made from its files.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, RangedU64ValueParser, TypedValueParser};

use super::values::{one_of, parse_fps};
use super::{Failure, refuse_given};
use crate::audio::VoicePlace;
use crate::formats::{self, Choices};
use crate::jobs::analyse::Method;
use crate::jobs::line::{Recipe, Transcript};

/// What a track file can leave open.
#[derive(Args, Default)]
pub(super) struct Reading {
    /// Which of a file's voices or tiers to take, by name or number
    #[arg(long, value_name = "NAME", alias = "tier")]
    voice: Option<String>,
    /// The frame rate of .dat inputs, which store none [default: 24]
    #[arg(long, value_name = "N", value_parser = parse_fps)]
    input_fps: Option<f64>,
}

impl Reading {
    pub(crate) fn choices(&self) -> Choices {
        Choices { voice: self.voice.clone(), fps: self.input_fps }
    }

    pub(crate) fn refuse(&self, why: &str) -> Result<(), Failure> {
        refuse_given(&[("--voice", self.voice.is_some()), ("--input-fps", self.input_fps.is_some())], why)
    }
}

/// Where in a recording the voice is.
#[derive(Args)]
pub(super) struct Channels {
    /// The channel that has the voice, from 1 [default: it is found]
    #[arg(long, value_name = "N", value_parser = from_one())]
    channel: Option<usize>,
    /// Of a file's several audio tracks, the one that has the voice, from 1 [default: it is found]
    #[arg(long, value_name = "N", value_parser = from_one())]
    audio_track: Option<usize>,
}

fn from_one() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

impl Channels {
    pub fn selection(&self) -> VoicePlace {
        VoicePlace { channel: self.channel, track: self.audio_track }
    }

    pub(crate) fn refuse(&self, why: &str) -> Result<(), Failure> {
        refuse_given(
            &[("--channel", self.channel.is_some()), ("--audio-track", self.audio_track.is_some())],
            why,
        )
    }
}

/// How a recording is analysed.
#[derive(Args)]
pub(super) struct Hearing {
    /// How to find the shapes [default: neural]
    #[arg(long, value_parser = method_parser(), ignore_case = true)]
    method: Option<Method>,
    /// What is said in the audio, for a more exact track
    #[arg(long, value_name = "FILE")]
    pub text: Option<PathBuf>,
    #[command(flatten)]
    pub channels: Channels,
}

fn method_parser() -> impl TypedValueParser<Value = Method> {
    let neural = "The built-in speech recogniser, which also aligns a transcript";
    one_of([
        (PossibleValue::new("neural").help(neural), Method::Neural),
        (PossibleValue::new("live").help("The live listener, as it would hear a microphone"), Method::Live),
        (
            PossibleValue::new("loudness").help("Five shapes from loudness alone; suits any sound"),
            Method::Loudness,
        ),
    ])
}

impl Hearing {
    /// Without `--text`, the transcript is `usual`.
    pub fn recipe(&self, usual: Transcript, reading: &Reading) -> Result<Recipe, Failure> {
        let method = self.method.unwrap_or_default();
        self.refuse_words(&[("--text", self.text.is_some())])?;
        let given = self.text.as_deref().map(formats::read_transcript).transpose()?;
        Ok(Recipe {
            method,
            transcript: given.map_or(usual, Transcript::Given),
            selection: self.channels.selection(),
            choices: reading.choices(),
            ..Recipe::default()
        })
    }

    /// Refuses options that give a transcript to a method that hears no words.
    pub(crate) fn refuse_words(&self, options: &[(&str, bool)]) -> Result<(), Failure> {
        match self.method {
            Some(Method::Loudness) => refuse_given(options, "--method loudness hears no words"),
            Some(Method::Live) => refuse_given(options, "--method live takes no transcript"),
            _ => Ok(()),
        }
    }

    /// For a line whose track is already made.
    pub(crate) fn refuse_analysis(&self, why: &str) -> Result<(), Failure> {
        refuse_given(&[("--method", self.method.is_some()), ("--text", self.text.is_some())], why)
    }

    /// For a project, whose lines store all of this.
    pub(crate) fn refuse(&self, why: &str) -> Result<(), Failure> {
        self.refuse_analysis(why)?;
        self.channels.refuse(why)
    }
}
