//! Any bytes are refused or decoded. The headers of WAV, Ogg and MP4 files pass through our own code.
#![no_main]

use mouthpiece::audio::Decoder;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut decoder) = Decoder::from_bytes(bytes.to_vec()) else { return };
    for _ in 0..4 {
        if !matches!(decoder.next_block(), Ok(Some(_))) {
            break;
        }
    }
});
