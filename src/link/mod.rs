//! Games and other programs outside the studio, real or simulated.

pub mod simulated_audio;
