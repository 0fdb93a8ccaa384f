//! Any capture is refused, or replayed through the feed's decoder and the diagnosis.
#![no_main]

use mouthpiece::link::capture::Reader;
use mouthpiece::link::monitor::Monitor;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut reader) = Reader::new(bytes) else { return };
    let mut monitor = Monitor::default();
    while let Ok(Some(packet)) = reader.next_packet() {
        monitor.take_packet(&packet);
    }
    monitor.finish();
});
