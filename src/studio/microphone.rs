//! The face following a microphone, and recording a line from it.

use std::path::PathBuf;
use std::time::Instant;

use super::{Cause, DeviceState, Level, Studio};
use crate::audio::device::{Device, DeviceEvent, KeptOpen};
use crate::audio::microphone::Tap;
use crate::jobs::live::{Microphone, Report};

const RECORDING: Cause = Cause::Request("record a line");

pub enum MicrophoneCommand {
    Open,
    /// A recording ends with it, and becomes a line.
    Close,
    /// `None` follows the system's default.
    ChooseDevice(Option<String>),
    /// Refreshes the list of microphones in the background.
    ListDevices,
    /// Opens the microphone if need be.
    Record,
    Report(DeviceEvent<Tap>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Recording {
    #[default]
    Off,
    /// It starts once the microphone answers.
    Wanted,
    Since(Instant),
}

pub(crate) struct OpenMicrophone {
    pub(super) microphone: Microphone,
    pub device: DeviceState,
    pub devices: Vec<Device>,
    pub recording: Recording,
}

impl Studio {
    pub(crate) fn microphone(&self) -> Option<&OpenMicrophone> {
        self.microphone.as_ref()
    }

    pub fn is_recording(&self) -> bool {
        self.microphone.as_ref().is_some_and(|open| open.recording != Recording::Off)
    }

    pub(super) fn apply_to_microphone(&mut self, command: MicrophoneCommand) {
        if matches!(command, MicrophoneCommand::Open | MicrophoneCommand::Record) && self.microphone.is_none()
        {
            self.open_microphone();
        }
        let Some(open) = &mut self.microphone else { return };
        match command {
            MicrophoneCommand::Open => {}
            MicrophoneCommand::Close => self.close_microphone(),
            MicrophoneCommand::ChooseDevice(id) => {
                open.microphone.use_device(id.clone());
                self.settings.microphone_id = id;
            }
            MicrophoneCommand::ListDevices => open.microphone.list_devices(),
            MicrophoneCommand::Record if open.recording == Recording::Off => {
                open.recording = Recording::Wanted;
                self.notices.withdraw(&RECORDING);
            }
            MicrophoneCommand::Record => {}
            MicrophoneCommand::Report(event) => open.microphone.connect(event),
        }
    }

    fn open_microphone(&mut self) {
        self.sound.playback.pause(self.now);
        self.leave_monitor();
        let uses_real_devices = self.sound.device != DeviceState::Unused;
        let device = uses_real_devices.then(|| KeptOpen::start(self.settings.microphone_id.clone(), || ()));
        let wake = self.wake.clone();
        let microphone = Microphone::start(device, move || wake());
        self.preview.follow_voice(Some(microphone.follow()));
        self.streaming.follow_voice(Some(&microphone));
        let device = DeviceState::Connecting;
        self.microphone =
            Some(OpenMicrophone { microphone, device, devices: Vec::new(), recording: Recording::Off });
    }

    pub(super) fn close_microphone(&mut self) {
        let Some(mut open) = self.microphone.take() else { return };
        self.preview.follow_voice(None);
        self.streaming.follow_voice(None);
        for report in open.microphone.close() {
            self.take_microphone_report(report);
        }
    }

    pub(super) fn follow_microphone(&mut self) {
        if self.is_playing() || self.is_monitoring() {
            return self.close_microphone();
        }
        while let Some(report) = self.microphone.as_ref().and_then(|open| open.microphone.next_report()) {
            self.take_microphone_report(report);
        }
        if self.microphone.as_ref().is_some_and(OpenMicrophone::is_ready_to_record) {
            let folder = self.recordings_folder();
            if let Some(open) = &mut self.microphone {
                open.microphone.record(folder);
                open.recording = Recording::Since(self.now);
            }
        }
    }

    fn take_microphone_report(&mut self, report: Report) {
        let mut has_stopped_early = false;
        if let Some(open) = &mut self.microphone {
            match &report {
                Report::Listed(devices) => open.devices.clone_from(devices),
                Report::Connected(device) => open.device = DeviceState::Connected(device.clone()),
                Report::Lost(reason) => open.device = DeviceState::Lost(reason.clone()),
                Report::Recorded(_) | Report::Failed(_) => has_stopped_early = true,
            }
            if has_stopped_early {
                open.recording = Recording::Off;
            }
        }
        match report {
            Report::Recorded(path) => {
                if has_stopped_early {
                    let text =
                        format!("The recording was cut short. What was heard is in {}", path.display());
                    self.notices.add(Level::Warning, text);
                } else {
                    self.notices.add(Level::Done, format_args!("Recorded {}", path.display()));
                }
                self.add_lines(vec![path]);
            }
            Report::Failed(error) => self.notices.restate(RECORDING, Level::Error, vec![error.to_string()]),
            Report::Listed(_) | Report::Connected(_) | Report::Lost(_) => {}
        }
    }

    /// Beside the project, so that they move with it.
    pub(crate) fn recordings_folder(&self) -> PathBuf {
        match self.project.path() {
            Some(project) => project.with_file_name("recordings"),
            None => self.folders.0.join("recordings"),
        }
    }
}

impl OpenMicrophone {
    fn is_ready_to_record(&self) -> bool {
        self.recording == Recording::Wanted && matches!(self.device, DeviceState::Connected(_))
    }
}
