//! The studio's sound: its playback, the device behind it, and calibrating that device's delay.

use std::ops::Range;
use std::time::Instant;

use super::Studio;
use crate::audio::Clip;
use crate::audio::device::{Device, DeviceEvent};
use crate::audio::playback::{Connection, Output, Transport};
use crate::project::AppSettings;

pub enum SoundCommand {
    /// Starts looking for a real device.
    UseDevices,
    /// Refreshes the list of devices in the background.
    ListDevices,
    /// `None` follows the system's default.
    ChooseDevice(Option<String>),
    /// For the device that is connected.
    SetExtraDelayMs(f64),
    StartCalibration,
    EndCalibration,
    Report(DeviceEvent<Connection>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum DeviceState {
    /// No device has been asked for.
    #[default]
    Unused,
    Connecting,
    Connected(Device),
    /// Why the studio is playing silently.
    Lost(String),
}

#[derive(Default)]
pub(crate) struct Sound {
    pub(super) playback: Transport,
    /// Remembered while looping is off.
    pub(super) last_loop_s: Option<Range<f64>>,
    /// While calibrating, this plays clicks and has the device.
    calibration: Option<Transport>,
    /// While a fit is reviewed, this plays its take and has the device.
    audition: Option<Transport>,
    pub device: DeviceState,
    pub devices: Vec<Device>,
    output: Option<Output>,
}

impl Studio {
    pub(super) fn apply_to_sound(&mut self, command: SoundCommand) {
        let sound = &mut self.sound;
        match command {
            SoundCommand::UseDevices => {
                let wake = self.wake.clone();
                sound.device = DeviceState::Connecting;
                sound.output = Some(Output::start(self.settings.device_id.clone(), move || wake()));
            }
            SoundCommand::ListDevices => {
                if let Some(output) = &sound.output {
                    output.list_devices();
                }
            }
            SoundCommand::ChooseDevice(id) => {
                if let Some(output) = &sound.output {
                    output.use_device(id.clone());
                }
                self.settings.device_id = id;
            }
            SoundCommand::SetExtraDelayMs(delay_ms) => {
                if let Some(device) = sound.connected() {
                    self.settings.extra_delay_ms.insert(device.id.clone(), delay_ms);
                }
            }
            SoundCommand::StartCalibration => sound.start_calibration(self.now),
            SoundCommand::EndCalibration => sound.end_calibration(self.now),
            SoundCommand::Report(event) => sound.take_event(event, self.now),
        }
    }
}

impl Sound {
    /// One click in each such period, in its middle.
    pub const CLICK_PERIOD_S: f64 = 1.0;

    pub(super) fn update(&mut self, settings: &AppSettings, duration_s: f64, now: Instant) {
        while let Some(event) = self.output.as_ref().and_then(Output::next_event) {
            self.take_event(event, now);
        }
        self.active_playback().extra_delay_ms = self.extra_delay_ms(settings).unwrap_or(0.0);
        self.playback.set_duration_s(duration_s, now);
        self.playback.update(now);
        for other in [&mut self.calibration, &mut self.audition].into_iter().flatten() {
            other.update(now);
        }
    }

    /// The calibrated delay of the device, if one is connected.
    pub fn extra_delay_ms(&self, settings: &AppSettings) -> Option<f64> {
        Some(settings.extra_delay_ms.get(&self.connected()?.id).copied().unwrap_or(0.0))
    }

    pub(crate) fn is_calibrating(&self) -> bool {
        self.calibration.is_some()
    }

    fn take_event(&mut self, event: DeviceEvent<Connection>, now: Instant) {
        match event {
            DeviceEvent::Listed(devices) => self.devices = devices,
            DeviceEvent::Connected(device, connection) => {
                self.device = DeviceState::Connected(device);
                self.active_playback().connect(Some(connection), now);
            }
            DeviceEvent::Lost(reason) => {
                self.device = DeviceState::Lost(reason);
                self.active_playback().connect(None, now);
            }
        }
    }

    fn connected(&self) -> Option<&Device> {
        match &self.device {
            DeviceState::Connected(device) => Some(device),
            _ => None,
        }
    }

    fn active_playback(&mut self) -> &mut Transport {
        self.calibration.as_mut().or(self.audition.as_mut()).unwrap_or(&mut self.playback)
    }

    pub(super) fn audition(&mut self) -> Option<&mut Transport> {
        self.audition.as_mut()
    }

    /// Pauses the line, and lends the device to a transport that has nothing loaded yet.
    pub(super) fn start_audition(&mut self, now: Instant) -> &mut Transport {
        let mut audition = Transport::default();
        audition.connect(self.active_playback().take_connection(now), now);
        self.audition.insert(audition)
    }

    pub(super) fn end_audition(&mut self, now: Instant) {
        if let Some(mut audition) = self.audition.take() {
            self.playback.connect(audition.take_connection(now), now);
        }
    }

    fn start_calibration(&mut self, now: Instant) {
        let mut clicks = Transport::default();
        clicks.connect(self.active_playback().take_connection(now), now);
        clicks.load(Some(click_clip().into()), Self::CLICK_PERIOD_S);
        clicks.set_loop(Some(0.0..Self::CLICK_PERIOD_S), now);
        clicks.play(now);
        self.calibration = Some(clicks);
    }

    fn end_calibration(&mut self, now: Instant) {
        if let Some(mut clicks) = self.calibration.take() {
            self.playback.connect(clicks.take_connection(now), now);
        }
    }

    /// Seconds since the nearest click should have been heard; negative before it.
    pub(crate) fn since_click_s(&self) -> Option<f64> {
        Some(self.calibration.as_ref()?.position().audible_s - Self::CLICK_PERIOD_S / 2.0)
    }
}

fn click_clip() -> Clip {
    const RATE_HZ: u32 = 48_000;
    let sample = |frame: u32| {
        let since_s = f64::from(frame) / f64::from(RATE_HZ) - Sound::CLICK_PERIOD_S / 2.0;
        if since_s < 0.0 {
            0.0
        } else {
            (0.6 * (std::f64::consts::TAU * 1800.0 * since_s).sin() * (-since_s / 0.004).exp()) as f32
        }
    };
    Clip::from_mono(
        RATE_HZ,
        &(0..(Sound::CLICK_PERIOD_S * f64::from(RATE_HZ)) as u32).map(sample).collect::<Vec<_>>(),
    )
}
