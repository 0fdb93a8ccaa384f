//! What the live network hears: log-mel spectra, relative to the speech before them.
//!
//! Training compiles this very file (`training/features`), so it uses nothing of the crate but `features`.

use crate::features::{
    Analyser, BANDS, FRAME_SAMPLES, FRAMES_PER_ROW, ROW_WIDTH, Spectrum, Surroundings, Tuning, WINDOW_SAMPLES,
};

/// How far a frame's window reaches beyond each of its ends.
pub(crate) const MARGIN_SAMPLES: usize = (WINDOW_SAMPLES - FRAME_SAMPLES) / 2;
/// The weight that the surroundings keep from frame to frame. They reach back about 2 s.
const KEPT_SHARE: f64 = 0.995;

/// 20 ms of sound.
pub(crate) struct Row {
    /// They also show the frame after it.
    pub values: Vec<f32>,
    pub levels_db: [f32; FRAMES_PER_ROW],
    pub brightness_db: [f32; FRAMES_PER_ROW],
}

pub(crate) struct Rows {
    /// More are appended here, at the network's sample rate.
    pub samples: Vec<f32>,
    /// Where in `samples` the next frame begins.
    next_frame: usize,
    analyser: Analyser,
    spectra: Vec<Spectrum>,
    before: Surroundings,
}

impl Rows {
    pub(crate) fn new() -> Self {
        Self {
            samples: Vec::new(),
            next_frame: 0,
            analyser: Analyser::new(Tuning::Plain),
            spectra: Vec::new(),
            before: Surroundings::default(),
        }
    }

    /// The next row, once its samples are there.
    pub(crate) fn take(&mut self) -> Option<Row> {
        while self.spectra.len() <= FRAMES_PER_ROW {
            if self.samples.len() < self.next_frame + FRAME_SAMPLES + MARGIN_SAMPLES {
                let used = self.next_frame.saturating_sub(MARGIN_SAMPLES);
                self.samples.drain(..used);
                self.next_frame -= used;
                return None;
            }
            let spectrum = self.analyser.spectrum(&self.samples, self.next_frame);
            self.next_frame += FRAME_SAMPLES;
            self.before.fade(KEPT_SHARE);
            // Steeper than offline, so that a voice soon outweighs the long silence before it.
            self.before.count(&spectrum, spectrum.weight * spectrum.weight.sqrt());
            self.spectra.push(spectrum);
        }
        let mut values = Vec::with_capacity(ROW_WIDTH + BANDS);
        self.before.describe(&self.spectra, &mut values);
        let row = Row {
            values,
            levels_db: std::array::from_fn(|frame| self.spectra[frame].level_db()),
            brightness_db: std::array::from_fn(|frame| self.spectra[frame].brightness_db()),
        };
        self.spectra.drain(..FRAMES_PER_ROW);
        Some(row)
    }
}
