//! `listen`: a live voice in, and events or a streamed face out.

#[cfg_attr(not(feature = "studio"), path = "no_microphone.rs")]
mod microphone;

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use super::monitor::parse_seconds;
use super::{Failure, refuse_given};
use crate::engine::CompiledPreset;
use crate::formats::{self, InFile};
use crate::jobs::live::{self, Heard, Hearing, LiveFace, RawFormat, SampleKind};
use crate::link::stream::{Protocol, Stream};
use crate::project::{PresetOrigin, UserFolders};

/// Twice the usual frame rate, so that a receiver always has a face that is nearly new.
const FRAME: Duration = Duration::from_micros(8_333);
/// How long a streamed face is given to come to rest.
const SETTLING: Duration = Duration::from_millis(500);

#[derive(Args)]
pub(super) struct Listen {
    /// `-` reads raw samples from standard input [default: the microphone]
    #[arg(value_name = "-", value_parser = ["-"], hide_possible_values = true, requires = "rate")]
    input: Option<String>,
    /// The microphone, by its id or a part of its name [default: the system's]
    #[arg(long, value_name = "NAME", conflicts_with = "rate")]
    device: Option<String>,
    /// Print the microphones, and open none
    #[arg(long, exclusive = true)]
    list_devices: bool,
    /// Read raw samples from standard input, at this rate
    #[arg(long, value_name = "HZ", value_parser = clap::value_parser!(u32).range(8000..=192_000))]
    rate: Option<u32>,
    /// The channels of those samples [default: 1]
    #[arg(long, value_name = "N", requires = "rate", value_parser = clap::value_parser!(u16).range(1..=64))]
    channels: Option<u16>,
    /// How each of those samples is stored [default: s16le]
    #[arg(long, value_name = "KIND", requires = "rate", ignore_case = true)]
    samples: Option<SampleKind>,
    /// Send a face to another program, in place of printing events
    #[arg(long, value_name = "PROTOCOL", ignore_case = true)]
    stream: Option<StreamKind>,
    /// Where to send it [default: this computer, at the protocol's usual port]
    #[arg(long, value_name = "ADDRESS:PORT")]
    to: Option<SocketAddr>,
    /// The preset that the face plays [default: natural]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<PathBuf>,
    /// Stop after this long [default: on Ctrl+C, or at the end of the samples]
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
}

#[derive(Clone, Copy, ValueEnum)]
enum StreamKind {
    /// Live Link Face, for Unreal and Blender
    Livelink,
    /// VMC with the five vowels, for any VRM avatar
    Vmc,
    /// VMC with the 52 ARKit channels
    VmcPerfectSync,
}

/// Why listening ends.
type End = Result<(), Failure>;

impl Listen {
    pub fn run(self) -> Result<(), Failure> {
        if self.list_devices {
            return microphone::list();
        }
        if self.stream.is_none() {
            let face_options = [("--to", self.to.is_some()), ("--preset", self.preset.is_some())];
            refuse_given(&face_options, "no face is sent without --stream")?;
        }
        let streamed = self.stream.map(|kind| self.start_stream(kind)).transpose()?;
        let (stop, stopped) = mpsc::channel();
        let interrupt = stop.clone();
        ctrlc::set_handler(move || interrupt.send(Ok(())).unwrap_or_default())
            .map_err(|error| Failure::Other(error.to_string()))?;

        let (heard, voice) = match self.rate {
            Some(sample_rate) => (self.hear_standard_input(sample_rate, stop), None),
            None => microphone::open(self.device.as_deref()).map(|(heard, open)| (heard, Some(open)))?,
        };
        let mut output = match streamed {
            Some((preset, stream)) => Output::Face(LiveFace::new(heard, &preset).into(), stream.into()),
            None => Output::Events { heard, turn_start_s: 0.0 },
        };
        let started = Instant::now();
        let end = loop {
            if !output.update()? || self.seconds.is_some_and(|limit| started.elapsed() >= limit) {
                break Ok(());
            }
            if let Some(voice) = &voice {
                voice.report_changes();
            }
            if let Ok(end) = stopped.recv_timeout(output.interval()) {
                break end;
            }
        };
        if let Some(voice) = voice {
            voice.close();
        }
        output.finish()?;
        end
    }

    fn start_stream(&self, kind: StreamKind) -> Result<(CompiledPreset, Stream), Failure> {
        let origin = match &self.preset {
            Some(name) => PresetOrigin::find(name, &UserFolders::default())?,
            None => PresetOrigin::default(),
        };
        let preset =
            CompiledPreset::new(origin.load()?).map_err(|error| Failure::Other(error.to_string()))?;
        let protocol = match kind {
            StreamKind::Livelink => Protocol::LiveLinkFace,
            StreamKind::Vmc => Protocol::VmcVowels,
            StreamKind::VmcPerfectSync => Protocol::VmcPerfectSync,
        };
        let address = self.to.unwrap_or((Ipv4Addr::LOCALHOST, protocol.usual_port()).into());
        let stream = Stream::start(protocol, address)
            .map_err(|error| Failure::Other(format!("cannot send to {address}: {error}")))?;
        Ok((preset, stream))
    }

    fn hear_standard_input(&self, sample_rate: u32, stop: mpsc::Sender<End>) -> Receiver<Heard> {
        let kind = self.samples.unwrap_or(SampleKind::S16le);
        let format = RawFormat { sample_rate, channels: self.channels.unwrap_or(1), kind };
        let keeps_to_real_time = self.stream.is_some();
        let (follower, heard) = mpsc::channel();
        std::thread::spawn(move || {
            let mut hearing = Hearing::default();
            hearing.add_follower(follower);
            let result = live::hear_pipe(std::io::stdin().lock(), format, keeps_to_real_time, &mut hearing);
            stop.send(result.in_file("standard input".as_ref()).map_err(Failure::from)).ok();
        });
        heard
    }
}

enum Output {
    /// Times go on rising when a lost microphone comes back, and its samples count from 0 again.
    Events {
        heard: Receiver<Heard>,
        turn_start_s: f64,
    },
    Face(Box<LiveFace>, Box<Stream>),
}

impl Output {
    fn interval(&self) -> Duration {
        if matches!(self, Self::Face(..)) { FRAME } else { Duration::from_millis(2) }
    }

    /// Returns false once nobody reads the events.
    fn update(&mut self) -> Result<bool, Failure> {
        match self {
            Self::Face(face, stream) => {
                face.update(Instant::now());
                stream.show_last_frame(face.evaluator());
                Ok(true)
            }
            Self::Events { heard, turn_start_s } => {
                let mut rows = Vec::new();
                for block in heard.try_iter() {
                    let seconds = |sample: u64| sample as f64 / f64::from(block.sample_rate);
                    for event in &block.events {
                        formats::write_tsv_row(&mut rows, *turn_start_s + seconds(event.sample), event).ok();
                    }
                    if block.is_last {
                        *turn_start_s += seconds(block.samples_heard);
                    }
                }
                match std::io::stdout().write_all(&rows) {
                    Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(false),
                    written => Ok(written.map(|()| true).in_file("standard output".as_ref())?),
                }
            }
        }
    }

    fn finish(mut self) -> Result<(), Failure> {
        let ended = Instant::now();
        while self.update()? && matches!(self, Self::Face(..)) && ended.elapsed() < SETTLING {
            std::thread::sleep(FRAME);
        }
        Ok(())
    }
}
