//! A thread that hears a microphone, and records it on request.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use super::{Heard, Hearing, Take};
use crate::audio::device::{Device, DeviceEvent, KeptOpen};
use crate::audio::microphone::{Inward, Tap};
use crate::formats::FileError;

const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub enum Report {
    Listed(Vec<Device>),
    Connected(Device),
    /// Why there is no microphone. It is opened again when it comes back.
    Lost(String),
    /// A recording has ended, for whatever reason. All that could be written is in the file.
    Recorded(PathBuf),
    Failed(FileError),
}

enum Order {
    Device(DeviceEvent<Tap>),
    Use(Option<String>),
    List,
    Follow(Sender<Heard>),
    Record(PathBuf),
    Close,
}

/// Dropping it ends any recording, and closes the device.
pub struct Microphone {
    orders: Sender<Order>,
    reports: Receiver<Report>,
    thread: Option<JoinHandle<()>>,
}

impl Microphone {
    /// Without a `device`, it hears only what [`Self::connect`] gives it. `wake` is called for each report.
    pub fn start(device: Option<KeptOpen<Inward>>, wake: impl Fn() + Send + 'static) -> Self {
        let (orders, inbox) = mpsc::channel();
        let (outbox, reports) = mpsc::channel();
        let tell = Box::new(move |report| {
            outbox.send(report).ok();
            wake();
        });
        let worker = Worker { device, tap: None, hearing: Hearing::default(), take: None, tell };
        Self { orders, reports, thread: Some(std::thread::spawn(move || worker.run(&inbox))) }
    }

    /// All that is heard from now on.
    pub fn follow(&self) -> Receiver<Heard> {
        let (follower, heard) = mpsc::channel();
        self.order(Order::Follow(follower));
        heard
    }

    pub(crate) fn connect(&self, event: DeviceEvent<Tap>) {
        self.order(Order::Device(event));
    }

    /// `None` follows the system's default.
    pub(crate) fn use_device(&self, device_id: Option<String>) {
        self.order(Order::Use(device_id));
    }

    pub(crate) fn list_devices(&self) {
        self.order(Order::List);
    }

    /// Into a new file in a folder, until the microphone is closed or lost.
    pub(crate) fn record(&self, folder: PathBuf) {
        self.order(Order::Record(folder));
    }

    pub fn next_report(&self) -> Option<Report> {
        self.reports.try_recv().ok()
    }

    /// Returns once a recording is whole on disk, with the reports that have not been taken.
    pub(crate) fn close(&mut self) -> Vec<Report> {
        self.order(Order::Close);
        self.thread.take().map(JoinHandle::join);
        self.reports.try_iter().collect()
    }

    fn order(&self, order: Order) {
        self.orders.send(order).ok();
    }
}

impl Drop for Microphone {
    fn drop(&mut self) {
        self.close();
    }
}

struct Worker {
    device: Option<KeptOpen<Inward>>,
    tap: Option<Tap>,
    hearing: Hearing,
    take: Option<Take>,
    tell: Box<dyn Fn(Report) + Send>,
}

impl Worker {
    fn run(mut self, orders: &Receiver<Order>) {
        self.list_devices();
        loop {
            let order = orders.recv_timeout(POLL_INTERVAL);
            self.hear();
            while let Some(event) = self.device.as_ref().and_then(KeptOpen::next_event) {
                self.take_event(event);
            }
            match order {
                Ok(Order::Device(event)) => self.take_event(event),
                Ok(Order::Use(id)) => {
                    if let Some(device) = &self.device {
                        device.use_device(id);
                    }
                }
                Ok(Order::List) => self.list_devices(),
                Ok(Order::Follow(follower)) => self.hearing.add_follower(follower),
                Ok(Order::Record(folder)) => self.record(&folder),
                Ok(Order::Close) | Err(RecvTimeoutError::Disconnected) => return self.disconnect(),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }

    fn list_devices(&self) {
        if let Some(device) = &self.device {
            device.list_devices();
        }
    }

    fn hear(&mut self) {
        let Some(tap) = &mut self.tap else { return };
        let mut samples = Vec::new();
        let spoken_at = tap.read(&mut samples);
        if samples.is_empty() {
            return;
        }
        self.hearing.hear(&samples, spoken_at);
        if let Some(Err(error)) = self.take.as_mut().map(|take| take.write(&samples)) {
            (self.tell)(Report::Failed(error));
            self.end_take();
        }
    }

    fn take_event(&mut self, event: DeviceEvent<Tap>) {
        let report = match event {
            DeviceEvent::Listed(devices) => Report::Listed(devices),
            DeviceEvent::Lost(reason) => {
                self.disconnect();
                Report::Lost(reason)
            }
            DeviceEvent::Connected(device, tap) => {
                self.disconnect();
                match self.hearing.begin(tap.sample_rate) {
                    Ok(()) => {
                        self.tap = Some(tap);
                        Report::Connected(device)
                    }
                    Err(error) => Report::Lost(format!("{} cannot be heard ({error})", device.name)),
                }
            }
        };
        (self.tell)(report);
    }

    fn disconnect(&mut self) {
        self.end_take();
        self.hearing.end();
        self.tap = None;
    }

    fn record(&mut self, folder: &std::path::Path) {
        self.end_take();
        let Some(tap) = &self.tap else { return };
        match Take::start(folder, tap.sample_rate) {
            Ok(take) => self.take = Some(take),
            Err(error) => (self.tell)(Report::Failed(error)),
        }
    }

    fn end_take(&mut self) {
        let Some(take) = self.take.take() else { return };
        let path = take.path.clone();
        if let Err(error) = take.finish() {
            (self.tell)(Report::Failed(error));
        }
        (self.tell)(Report::Recorded(path));
    }
}
