//! A thread that keeps a sound device open, and opens it again when it comes back.
//!
//! Streams are opened through rodio's cpal directly, because rodio's own sink and microphone discard
//! the device's timestamps.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use rodio::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use rodio::cpal::{self, BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, StreamConfig};

const WATCH_INTERVAL: Duration = Duration::from_millis(200);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// A device that makes no call for this long is gone. Waking from standby can take longer.
const STALL: Duration = Duration::from_millis(800);
pub(super) const FIRST_CALLBACKS: Duration = Duration::from_secs(3);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    /// Stable from one run to the next.
    pub id: String,
    pub name: String,
}

pub enum DeviceEvent<Connection> {
    Listed(Vec<Device>),
    Connected(Device, Connection),
    /// Why there is no device.
    Lost(String),
}

/// What differs between an output and a microphone.
pub trait Direction: 'static {
    /// What the rest of the program holds of an open stream.
    type Connection: Send;
    const NOUN: &str;
    const BUFFER_FRAMES: u32;

    fn devices(host: &cpal::Host) -> Vec<cpal::Device>;

    fn default_device(host: &cpal::Host) -> Option<cpal::Device>;

    fn usual_config(device: &cpal::Device) -> Result<cpal::SupportedStreamConfig, cpal::Error>;

    /// Its callback is boxed, or cpal would compile every backend again for each type of sample.
    fn build_stream<T>(
        device: &cpal::Device,
        config: StreamConfig,
        health: Arc<Health>,
    ) -> Result<(cpal::Stream, Self::Connection), cpal::Error>
    where
        T: SizedSample + FromSample<f32>,
        f32: FromSample<T>;
}

enum Request {
    Use(Option<String>),
    List,
}

/// Dropping it closes the device.
pub struct KeptOpen<D: Direction> {
    requests: mpsc::Sender<Request>,
    events: mpsc::Receiver<DeviceEvent<D::Connection>>,
}

impl<D: Direction> KeptOpen<D> {
    /// `None` follows the system's default device. `wake` is called whenever there is an event to take.
    pub fn start(device_id: Option<String>, wake: impl Fn() + Send + 'static) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, events) = mpsc::channel();
        let tell = move |event| {
            if outbox.send(event).is_ok() {
                wake();
            }
        };
        std::thread::spawn(move || keep_open::<D>(device_id, &inbox, &tell));
        Self { requests, events }
    }

    pub(crate) fn use_device(&self, device_id: Option<String>) {
        self.requests.send(Request::Use(device_id)).ok();
    }

    pub(crate) fn list_devices(&self) {
        self.requests.send(Request::List).ok();
    }

    pub fn next_event(&self) -> Option<DeviceEvent<D::Connection>> {
        self.events.try_recv().ok()
    }
}

/// Opens none of them. It can take a moment.
pub(crate) fn list<D: Direction>() -> Vec<Device> {
    D::devices(&cpal::default_host()).iter().filter_map(describe).collect()
}

/// The id of the device that a user means by its id, or by a part of its name.
pub(crate) fn find<D: Direction>(wanted: &str) -> Result<String, String> {
    let mut devices = list::<D>();
    if devices.iter().any(|device| device.id == wanted) {
        return Ok(wanted.into());
    }
    devices.retain(|device| device.name.to_lowercase().contains(&wanted.to_lowercase()));
    match devices.as_slice() {
        [device] => Ok(device.id.clone()),
        [] => Err(format!("no {} is called `{wanted}`", D::NOUN)),
        several => {
            let ids = Vec::from_iter(several.iter().map(|device| device.id.as_str()));
            Err(format!("`{wanted}` fits more than one {}: {}", D::NOUN, ids.join(", ")))
        }
    }
}

#[derive(Default)]
pub struct Health {
    callbacks: AtomicU64,
    needs_reopening: AtomicBool,
}

impl Health {
    pub(super) fn count_callback(&self) {
        self.callbacks.fetch_add(1, Relaxed);
    }

    /// Other errors are harmless and many; a device that they do kill stops calling back.
    pub(super) fn error_handler(self: &Arc<Self>) -> impl FnMut(cpal::Error) + Send + use<> {
        let health = Arc::clone(self);
        move |error| {
            use ErrorKind::{DeviceChanged, DeviceNotAvailable, StreamInvalidated};
            // A rerouted stream would play on, but under the old device's name and delay.
            if matches!(error.kind(), StreamInvalidated | DeviceNotAvailable | DeviceChanged) {
                health.needs_reopening.store(true, Relaxed);
            }
        }
    }
}

struct OpenStream {
    stream: cpal::Stream,
    host: cpal::Host,
    device_id: String,
    health: Arc<Health>,
    callbacks_seen: u64,
    /// When that count last rose.
    last_heard: Instant,
}

impl OpenStream {
    fn has_stalled(&mut self) -> bool {
        let callbacks = self.health.callbacks.load(Relaxed);
        if callbacks != self.callbacks_seen {
            self.callbacks_seen = callbacks;
            self.last_heard = Instant::now();
        }
        self.last_heard.elapsed() >= if callbacks < 10 { FIRST_CALLBACKS } else { STALL }
    }

    /// Some sound servers leave a stream where it is when the user picks another default.
    fn is_on_default_device<D: Direction>(&self) -> bool {
        let default = D::default_device(&self.host).and_then(|device| device.id().ok());
        default.is_none_or(|id| id.to_string() == self.device_id)
    }

    /// Closing a dead device can block, which must not hold up its successor.
    fn abandon(self) {
        std::thread::spawn(move || drop(self.stream));
    }
}

fn keep_open<D: Direction>(
    mut device_id: Option<String>,
    requests: &mpsc::Receiver<Request>,
    tell: &dyn Fn(DeviceEvent<D::Connection>),
) {
    let mut open: Option<OpenStream> = None;
    let mut told_lost = false;
    loop {
        // A new default device is no fault, so nothing is said unless opening it fails.
        let is_outdated = |stream: &mut OpenStream| {
            stream.health.needs_reopening.load(Relaxed)
                || (device_id.is_none() && !stream.is_on_default_device::<D>())
        };
        if let Some(outdated) = open.take_if(is_outdated) {
            outdated.abandon();
        }
        if let Some(dead) = open.take_if(OpenStream::has_stalled) {
            dead.abandon();
            tell(DeviceEvent::Lost(format!("the {} stopped responding", D::NOUN)));
            told_lost = true;
        } else if open.is_none() {
            match connect::<D>(device_id.as_deref()) {
                Ok((stream, event)) => {
                    open = Some(stream);
                    told_lost = false;
                    tell(event);
                }
                Err(reason) if !told_lost => {
                    told_lost = true;
                    tell(DeviceEvent::Lost(reason));
                }
                Err(_) => {}
            }
        }
        match requests.recv_timeout(if open.is_some() { WATCH_INTERVAL } else { RETRY_INTERVAL }) {
            Ok(Request::Use(id)) => {
                device_id = id;
                open = None;
                told_lost = false;
            }
            Ok(Request::List) => tell(DeviceEvent::Listed(list::<D>())),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn describe(device: &cpal::Device) -> Option<Device> {
    Some(Device { id: device.id().ok()?.to_string(), name: device.description().ok()?.name().to_owned() })
}

fn connect<D: Direction>(
    device_id: Option<&str>,
) -> Result<(OpenStream, DeviceEvent<D::Connection>), String> {
    let noun = D::NOUN;
    let chosen: Option<cpal::DeviceId> = device_id.and_then(|id| id.parse().ok());
    let chosen_host = chosen.as_ref().and_then(|id| cpal::host_from_id(id.host()).ok());
    let host = chosen_host.unwrap_or_else(cpal::default_host);
    let device = match device_id {
        Some(_) => {
            chosen.and_then(|id| host.device_by_id(&id)).ok_or(format!("the chosen {noun} is unplugged"))?
        }
        None => D::default_device(&host).ok_or(format!("there is no {noun}"))?,
    };
    let unusable = |error: cpal::Error| format!("the {noun} cannot be opened ({error})");
    let supported = D::usual_config(&device).map_err(unusable)?;
    if supported.channels() == 0 || supported.sample_rate() == 0 {
        return Err(format!("the {noun} offers no usable format"));
    }
    let health = Arc::new(Health::default());
    let build = |buffer_size| {
        let config = StreamConfig { buffer_size, ..supported.config() };
        let health = Arc::clone(&health);
        match supported.sample_format() {
            SampleFormat::I16 => D::build_stream::<i16>(&device, config, health),
            SampleFormat::U16 => D::build_stream::<u16>(&device, config, health),
            SampleFormat::I24 => D::build_stream::<cpal::I24>(&device, config, health),
            SampleFormat::I32 => D::build_stream::<i32>(&device, config, health),
            _ => D::build_stream::<f32>(&device, config, health),
        }
    };
    let (stream, connection) = build(BufferSize::Fixed(D::BUFFER_FRAMES))
        .or_else(|_| build(BufferSize::Default))
        .map_err(unusable)?;
    stream.play().map_err(unusable)?;
    let described = describe(&device).ok_or(format!("the {noun} went away while it was being opened"))?;
    Ok((
        OpenStream {
            stream,
            host,
            device_id: described.id.clone(),
            health,
            callbacks_seen: 0,
            last_heard: Instant::now(),
        },
        DeviceEvent::Connected(described, connection),
    ))
}
