//! Replaying and saving captures, and the report of a monitored feed.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::formats::{FileError, FileKind, FormatError, Guard, InFile};
use crate::link::capture::{self, Packet};
use crate::link::listener::Recording;
use crate::link::monitor::{ExpectedPreset, Monitor};
use crate::progress::Progress;
use crate::project::PresetOrigin;

/// Packets that can be replayed.
#[derive(Clone, Debug)]
pub enum Capture {
    File(PathBuf),
    Memory(Arc<[Packet]>),
}

impl Capture {
    pub fn is_in(path: &Path) -> bool {
        let mut head = Vec::new();
        path.is_file()
            && File::open(path).and_then(|file| file.take(32).read_to_end(&mut head)).is_ok()
            && capture::looks_like_capture(&head)
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Memory(_) => "the live feed".as_ref(),
        }
    }

    pub fn name(&self) -> std::ffi::os_str::Display<'_> {
        self.path().file_name().unwrap_or_default().display()
    }

    /// Gives `take` each packet. Returns a warning if the capture was cut short.
    fn read(
        &self,
        progress: &Progress,
        mut take: impl FnMut(&Packet) -> std::io::Result<()>,
    ) -> Result<Option<String>, FormatError> {
        match self {
            Self::Memory(packets) => {
                for (index, packet) in packets.iter().enumerate() {
                    take(packet)?;
                    progress.report_count(index as u64, Some(packets.len() as u64))?;
                }
                Ok(None)
            }
            Self::File(path) => {
                let file = File::open(path)?;
                let total_bytes = file.metadata()?.len();
                let mut read_bytes = 0;
                let mut reader = capture::Reader::new(BufReader::with_capacity(1 << 16, file))?;
                while let Some(packet) = reader.next_packet()? {
                    take(&packet)?;
                    read_bytes += packet.bytes.len() as u64;
                    progress.report_count(read_bytes, Some(total_bytes))?;
                }
                Ok(reader.was_cut.then(|| {
                    format!(
                        "{}: it ends inside a packet, as after a crash; all before that was read",
                        path.display()
                    )
                }))
            }
        }
    }

    /// Runs it through a monitor to the end. Returns a warning if it was cut short.
    pub fn replay(&self, monitor: &mut Monitor, progress: &Progress) -> Result<Option<String>, FileError> {
        let take = |packet: &Packet| {
            monitor.take_packet(packet);
            Ok(())
        };
        let warning = self.read(progress, take).in_file(self.path())?;
        monitor.finish();
        Ok(warning)
    }

    pub fn save(&self, path: &Path, progress: &Progress) -> Result<(), FileError> {
        Guard::default().save(path, FileKind::Capture, |out| {
            capture::write_header(out)?;
            self.read(progress, |packet| capture::write_packet(out, packet)).map(drop)
        })
    }
}

pub(crate) fn load_preset(origin: &PresetOrigin) -> Result<ExpectedPreset, FileError> {
    Ok(ExpectedPreset::new(&origin.name(), origin.load()?).expect("a preset is checked when it is read"))
}

/// Starts a capture file, in place of an earlier capture but of nothing else.
pub(crate) fn start_recording(path: &Path) -> Result<Recording, FileError> {
    Guard::default().check(path, FileKind::Capture)?;
    Recording::create(path).in_file(path)
}

/// The findings, the agents and what became of the packets.
pub fn report(monitor: &Monitor) -> Value {
    let agents = monitor.agents().iter().map(|(name, agent)| {
        json!({
            "name": name.as_str(),
            "standing": agent.standing().name(),
            "preset": agent.preset().name.as_str(),
            "notes": agent.notes(),
        })
    });
    json!({ "findings": Vec::from_iter(monitor.findings()), "agents": Vec::from_iter(agents), "packets": monitor.counters })
}
