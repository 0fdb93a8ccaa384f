//! What JavaScript needs and C has by itself: memory, and a way to the monitor.

use std::alloc::{Layout, alloc, dealloc};

use crate::player::MouthpiecePlayer;

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes.max(1), 8).expect("wasm's memory is smaller")
}

#[unsafe(no_mangle)]
pub extern "C" fn mouthpiece_allocate(bytes: usize) -> *mut u8 {
    unsafe { alloc(layout(bytes)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_release(memory: *mut u8, bytes: usize) {
    unsafe { dealloc(memory, layout(bytes)) }
}

/// Copies the feed's next packet, which fits 16 KB, and gives its length; 0 if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_player_take_packet(
    player: &mut MouthpiecePlayer,
    room: &mut [u8; 16 << 10],
) -> usize {
    let packet = player.0.take_monitor_packet().unwrap_or_default();
    room[..packet.len()].copy_from_slice(&packet);
    packet.len()
}
