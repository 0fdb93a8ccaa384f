//! Viseme events.

use std::ffi::c_char;

use mouthpiece_host::TimedViseme;
use mouthpiece_runtime::track::Viseme;

use crate::arguments::{choice, invalid, place, text};
use crate::status::{Failure, MouthpieceStatus, guarded};

/// A mouth shape that lasts until the next one.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct MouthpieceViseme {
    /// From the start of the turn's audio.
    pub start_s: f64,
    /// From 0 to 14, in Oculus order: sil, PP, FF, TH, DD, kk, CH, SS, nn, RR, aa, E, ih, oh, ou.
    pub viseme: i32,
    /// How strongly it is made, from 0 to 1.
    pub weight: f32,
    /// Its sound in ARPAbet, such as "AW", which refines the motion. It may be empty.
    pub phone: [c_char; 8],
}

impl MouthpieceViseme {
    pub(crate) fn read(&self) -> Result<TimedViseme<'_>, Failure> {
        if !self.phone.contains(&0) {
            return Err(invalid("phone", "does not end with a zero"));
        }
        Ok(TimedViseme {
            start_s: self.start_s,
            viseme: choice(&Viseme::ALL, self.viseme, "viseme")?,
            weight: self.weight,
            phone: unsafe { text(self.phone.as_ptr(), "phone") }?,
        })
    }
}

/// The number of a viseme's name, in any letter case.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_viseme_named(name: *const c_char, viseme: *mut i32) -> MouthpieceStatus {
    guarded(|| unsafe {
        let named = mouthpiece_host::viseme_named(text(name, "name")?)?;
        place(viseme, "viseme")?.write(named as i32);
        Ok(())
    })
}
