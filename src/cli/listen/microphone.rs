//! Opening the microphone for `listen`, and saying what becomes of it.

use std::sync::mpsc::{self, Receiver};

use crate::audio::device::{self, KeptOpen};
use crate::audio::microphone::Inward;
use crate::cli::{Failure, report};
use crate::jobs::live::{Heard, Microphone, Report};

pub struct Open(Microphone);

pub fn list() -> Result<(), Failure> {
    Ok(report::to_stdout(|out| {
        for device in device::list::<Inward>() {
            writeln!(out, "{}\t{}", device.id, device.name)?;
        }
        Ok(())
    })?)
}

/// Fails if there is no microphone to begin with. One that is lost later is waited for.
pub fn open(name: Option<&str>) -> Result<(Receiver<Heard>, Open), Failure> {
    let device_id = name.map(device::find::<Inward>).transpose().map_err(Failure::Other)?;
    let (wake, woken) = mpsc::channel();
    let device = KeptOpen::start(device_id, || ());
    let microphone = Microphone::start(Some(device), move || wake.send(()).unwrap_or_default());
    let heard = microphone.follow();
    while woken.recv().is_ok() {
        match microphone.next_report() {
            Some(Report::Lost(reason)) => return Err(Failure::Other(reason)),
            Some(Report::Connected(device)) => {
                report::message("listening", device.name);
                break;
            }
            _ => {}
        }
    }
    Ok((heard, Open(microphone)))
}

impl Open {
    pub fn close(self) {
        drop(self.0);
    }

    pub fn report_changes(&self) {
        match self.0.next_report() {
            Some(Report::Lost(reason)) => report::message("warning", format!("{reason}; waiting for it")),
            Some(Report::Connected(device)) => report::message("listening", device.name),
            _ => {}
        }
    }
}
