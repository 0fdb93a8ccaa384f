//! Lets Python call the product's feature extractor.

#[allow(dead_code)]
#[path = "../../../crates/speech/src/features.rs"]
mod features;
#[path = "../../../crates/speech/src/fourier.rs"]
mod fourier;
#[allow(dead_code)]
#[path = "../../../crates/speech/src/live/rows.rs"]
mod live_rows;
#[path = "../../../crates/speech/src/vectorised.rs"]
mod vectorised;

/// Writes the features of `samples` to `rows`. False if they are not `row_values` long.
///
/// # Safety
/// Each pointer must be valid for its count of `f32`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn extract(
    samples: *const f32,
    sample_count: usize,
    rows: *mut f32,
    row_values: usize,
    live: bool,
) -> bool {
    let samples = unsafe { std::slice::from_raw_parts(samples, sample_count) };
    let found =
        if live { all_live_rows(samples) } else { features::extract(samples, features::Tuning::Plain).rows };
    let fits = found.len() == row_values;
    if fits {
        unsafe { std::slice::from_raw_parts_mut(rows, row_values) }.copy_from_slice(&found);
    }
    fits
}

fn all_live_rows(samples: &[f32]) -> Vec<f32> {
    let mut rows = live_rows::Rows::new();
    rows.samples.extend_from_slice(samples);
    rows.samples.extend([0.0; features::FRAME_SAMPLES + live_rows::MARGIN_SAMPLES]);
    std::iter::from_fn(|| rows.take()).flat_map(|row| row.values).collect()
}
