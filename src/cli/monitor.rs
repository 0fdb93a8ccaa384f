//! `monitor` and `demo-game`.

use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use super::{Failure, report};
use crate::formats::{self, FormatError, InFile};
use crate::jobs::monitor::{self as job, Capture};
use crate::link::demo_game::{Game, Running};
use crate::link::diagnosis::Kind;
use crate::link::feed::DEFAULT_PORT;
use crate::link::listener::{Listener, SharedSession};
use crate::link::monitor::{ExpectedPreset, MAX_AGENTS, Monitor};
use crate::progress::Progress;
use crate::project::{Line, PresetOrigin, UserFolders};

#[derive(Args)]
pub(super) struct MonitorArguments {
    /// The UDP port to listen on; 0 takes any free one
    #[arg(long, value_name = "P", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other computers send
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// Open no window, and print the findings at the end
    #[arg(long)]
    headless: bool,
    /// Stop after this long [default: on Ctrl+C]; implies --headless
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Write the feed to a capture file as it arrives
    #[arg(long, value_name = "FILE", conflicts_with = "replay")]
    record: Option<PathBuf>,
    /// Read a capture file instead of listening
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// The preset that the game is expected to play [default: the one that it names, or else reference]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<PathBuf>,
    /// Print JSON; implies --headless
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if there is a finding, or if no feed arrived
    #[arg(long)]
    strict: bool,
}

pub(super) fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    formats::number(text)
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected a number of seconds")
}

/// Returns after `limit`, or on Ctrl+C or a request to terminate.
fn wait(limit: Option<Duration>) -> Result<(), Failure> {
    let (interrupt, interrupted) = mpsc::channel();
    ctrlc::set_handler(move || interrupt.send(()).unwrap_or_default())
        .map_err(|error| Failure::Other(error.to_string()))?;
    interrupted.recv_timeout(limit.unwrap_or(Duration::MAX)).ok();
    Ok(())
}

impl MonitorArguments {
    pub fn run(self) -> Result<(), Failure> {
        let find = |preset: &PathBuf| PresetOrigin::find(preset, &UserFolders::default());
        let origin = self.preset.as_ref().map(find).transpose()?;
        let chosen = origin.as_ref().map(job::load_preset).transpose()?;
        if !(self.headless || self.json || self.strict || self.seconds.is_some()) {
            return self.open_window(chosen);
        }
        let mut monitor = Monitor::new(chosen, Vec::new());
        let Some(path) = &self.replay else { return self.listen(monitor) };
        report::warnings(Capture::File(path.clone()).replay(&mut monitor, &Progress::default())?.as_slice());
        self.report(&monitor)
    }

    #[cfg(feature = "studio")]
    fn open_window(self, preset: Option<ExpectedPreset>) -> Result<(), Failure> {
        super::open_window(move |studio| {
            studio.start_monitor(SocketAddr::new(self.bind, self.port), preset, self.record, self.replay)
        })
    }

    #[cfg(not(feature = "studio"))]
    fn open_window(self, _: Option<ExpectedPreset>) -> Result<(), Failure> {
        Err(Failure::Usage("this build has no studio; add --headless".into()))
    }

    fn listen(&self, monitor: Monitor) -> Result<(), Failure> {
        let session = SharedSession::new(monitor);
        // The port comes first, so that failing to get it leaves an old capture alone. The lock holds packets back.
        let mut held = session.lock();
        let listener = Listener::start(SocketAddr::new(self.bind, self.port), session.clone(), || ())
            .map_err(|error| Failure::Other(error.to_string()))?;
        let recording = self.record.as_deref().map(job::start_recording).transpose();
        let started = recording.map(|recording| held.recording = recording);
        // Before any return, since the listener's thread needs the lock to end.
        drop(held);
        started?;
        report::message("listening", listener.address);
        wait(self.seconds)?;
        drop(listener);
        let mut session = session.lock();
        self.report(&session.monitor)?;
        match session.recording_fault.take() {
            Some((path, cause)) => Ok(Err(cause).in_file(&path)?),
            None => Ok(()),
        }
    }

    fn report(&self, monitor: &Monitor) -> Result<(), Failure> {
        report::to_stdout(|out| {
            if self.json {
                formats::write_json(out, &job::report(monitor))
            } else {
                write_plain(out, monitor)
            }
        })?;
        let level = if self.strict { "error" } else { "warning" };
        if monitor.agents().is_empty() {
            report::message(level, "no feed arrived; see docs/monitor.md for how to connect a game");
        }
        let finding_count = monitor.findings().count();
        let agent_count = monitor.agents().len();
        if self.strict && (agent_count == 0 || finding_count > 0) {
            let findings = if finding_count == 1 { "finding" } else { "findings" };
            let agents = if agent_count == 1 { "agent" } else { "agents" };
            return Err(Failure::Other(format!("{finding_count} {findings} from {agent_count} {agents}")));
        }
        Ok(())
    }
}

fn write_plain(out: &mut dyn Write, monitor: &Monitor) -> Result<(), FormatError> {
    for (name, agent) in monitor.agents() {
        writeln!(out, "{}: {}", name.escape_debug(), agent.standing())?;
        for finding in agent.findings() {
            writeln!(
                out,
                "  {}. {}\n    Fix: {}\n    {}",
                finding.kind.title(),
                finding.message,
                finding.fix,
                finding.basis
            )?;
        }
        for note in agent.notes() {
            writeln!(out, "  Note: {note}")?;
        }
    }
    let troubles: String = monitor.counters.troubles().iter().map(|trouble| format!(", {trouble}")).collect();
    writeln!(out, "{} packets{troubles}", monitor.counters.packets)?;
    if let Some(problem) = &monitor.counters.last_problem {
        writeln!(out, "Last problem: {}", problem.escape_debug())?;
    }
    Ok(())
}

impl ValueEnum for Kind {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::SampleRate => "sample-rate",
            Self::Drift => "drift",
            Self::Jitter => "jitter",
            Self::Stall => "stall",
            Self::LateVisemes => "late-visemes",
            Self::FaceOffset => "face-offset",
            Self::StuckMouth => "stuck-mouth",
        }))
    }
}

#[derive(Args)]
pub(super) struct DemoGame {
    /// The port on this computer that the monitor listens on
    #[arg(long, value_name = "P", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// A fault to switch on; give it again for several
    #[arg(long, value_enum, ignore_case = true)]
    fault: Vec<Kind>,
    /// How many characters speak
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=MAX_AGENTS as i64))]
    agents: u8,
    /// Stop after this long [default: on Ctrl+C]
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
}

impl DemoGame {
    pub fn run(self) -> Result<(), Failure> {
        let mut game = Game::default();
        for kind in self.fault {
            game.switch_on(kind);
        }
        let to = SocketAddr::from((Ipv4Addr::LOCALHOST, self.port));
        let running = Running::start(game, &Line::demo().track, self.agents.into(), to);
        let _running = running.map_err(|error| Failure::Other(format!("cannot send to {to}: {error}")))?;
        report::message("sending", to);
        wait(self.seconds)
    }
}
