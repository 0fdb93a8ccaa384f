//! Receiving a feed. One thread only empties the socket, so that nothing is dropped while another analyses.

use std::fs::File;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::net::{SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::capture::{self, Packet, Recent};
use super::monitor::Monitor;

const SOCKET_BUFFER_BYTES: usize = 8 << 20;
/// How much may wait between the two threads before packets are dropped, and counted.
const MAX_WAITING_BYTES: usize = 128 << 20;
const TICK: Duration = Duration::from_millis(50);
const FLUSH_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
#[error("cannot listen on {address}: {}", match cause.kind() {
    ErrorKind::AddrInUse => "the port is in use; close the other program, or choose another port".into(),
    ErrorKind::AddrNotAvailable => "this computer has no such address".into(),
    _ => cause.to_string(),
})]
pub(crate) struct ListenError {
    address: SocketAddr,
    cause: io::Error,
}

/// A capture that is being written.
pub struct Recording {
    pub path: PathBuf,
    file: BufWriter<File>,
}

impl Recording {
    /// Replaces whatever is there; `jobs::monitor::start_recording` checks that first.
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        let mut file = BufWriter::with_capacity(1 << 18, File::create(path)?);
        capture::write_header(&mut file)?;
        file.flush()?;
        Ok(Self { path: path.to_owned(), file })
    }
}

/// What a feed has brought.
pub struct Session {
    pub monitor: Monitor,
    pub recent: Recent,
    pub recording: Option<Recording>,
    /// Why recording stopped by itself.
    pub recording_fault: Option<(PathBuf, io::Error)>,
}

impl Session {
    fn record(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if let Some(Err(cause)) = self.recording.as_mut().map(|recording| write(&mut recording.file)) {
            self.recording_fault = self.recording.take().map(|recording| (recording.path, cause));
        }
    }

    pub(crate) fn stop_recording(&mut self) {
        self.record(|file| file.flush());
        self.recording = None;
    }
}

/// A session that threads share, and the instant that its arrival times count from.
#[derive(Clone)]
pub struct SharedSession {
    session: Arc<Mutex<Session>>,
    epoch: Instant,
}

impl SharedSession {
    pub fn new(monitor: Monitor) -> Self {
        let session = Session { monitor, recent: Recent::default(), recording: None, recording_fault: None };
        Self { session: Arc::new(Mutex::new(session)), epoch: Instant::now() }
    }

    pub fn lock(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Flow {
    stopping: AtomicBool,
    waiting_bytes: AtomicUsize,
    dropped: AtomicU64,
}

/// Dropping it closes the port, and takes in whatever had arrived.
pub(crate) struct Listener {
    pub address: SocketAddr,
    flow: Arc<Flow>,
    threads: Vec<JoinHandle<()>>,
}

impl Listener {
    /// `wake` is called when the session has changed.
    pub fn start(
        address: SocketAddr,
        session: SharedSession,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, ListenError> {
        let bind = || {
            let socket = UdpSocket::bind(address)?;
            // The system may grant less, or refuse; its default then serves.
            socket2::SockRef::from(&socket).set_recv_buffer_size(SOCKET_BUFFER_BYTES).ok();
            socket.set_read_timeout(Some(TICK))?;
            Ok((socket.local_addr()?, socket))
        };
        let (address, socket) = bind().map_err(|cause| ListenError { address, cause })?;
        let flow = Arc::new(Flow::default());
        let epoch = session.epoch;
        let (sender, packets) = mpsc::channel();
        let receiving = Arc::clone(&flow);
        let analysing = Arc::clone(&flow);
        let threads = vec![
            std::thread::spawn(move || receive(&socket, epoch, &receiving, &sender)),
            std::thread::spawn(move || analyse(&packets, epoch, &analysing, &session, &wake)),
        ];
        Ok(Self { address, flow, threads })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.flow.stopping.store(true, Relaxed);
        for thread in self.threads.drain(..) {
            thread.join().ok();
        }
    }
}

fn receive(socket: &UdpSocket, epoch: Instant, flow: &Flow, packets: &mpsc::Sender<Packet>) {
    let mut buffer = vec![0; u16::MAX.into()];
    let mut stop_at = None;
    // After a stop it empties the socket, but for one tick at most: the game may well go on sending.
    while stop_at.is_none_or(|stop_at| Instant::now() < stop_at) {
        if stop_at.is_none() && flow.stopping.load(Relaxed) {
            stop_at = Some(Instant::now() + TICK / 2);
        }
        let Ok(length) = socket.recv(&mut buffer) else { continue };
        if flow.waiting_bytes.load(Relaxed) > MAX_WAITING_BYTES {
            flow.dropped.fetch_add(1, Relaxed);
        } else {
            let packet = Packet { arrival_s: epoch.elapsed().as_secs_f64(), bytes: buffer[..length].into() };
            flow.waiting_bytes.fetch_add(packet.memory_bytes(), Relaxed);
            packets.send(packet).ok();
        }
    }
}

fn analyse(
    packets: &mpsc::Receiver<Packet>,
    epoch: Instant,
    flow: &Flow,
    session: &SharedSession,
    wake: &dyn Fn(),
) {
    let mut flushed_at = Instant::now();
    loop {
        let received = packets.recv_timeout(TICK);
        // Decoding is most of the work, and needs no lock.
        let messages = received.as_ref().map(|packet| super::feed::decode(&packet.bytes)).unwrap_or_default();

        let mut session = session.lock();
        session.monitor.counters.dropped += flow.dropped.swap(0, Relaxed);
        let changed = match received {
            Ok(packet) => {
                flow.waiting_bytes.fetch_sub(packet.memory_bytes(), Relaxed);
                session.monitor.take_decoded(packet.arrival_s, messages);
                session.record(|file| capture::write_packet(file, &packet));
                session.recent.push(packet);
                true
            }
            Err(RecvTimeoutError::Timeout) => session.monitor.pass_time(epoch.elapsed().as_secs_f64()),
            Err(RecvTimeoutError::Disconnected) => {
                session.monitor.finish();
                return session.stop_recording();
            }
        };
        if flushed_at.elapsed() >= FLUSH_INTERVAL {
            session.record(|file| file.flush());
            flushed_at = Instant::now();
        }
        drop(session);
        if changed {
            wake();
        }
    }
}
