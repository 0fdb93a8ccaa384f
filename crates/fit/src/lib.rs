//! Fits a preset to a performance, so that new lines move like that actor.
//!
//! [`fit`] places each capture against its track, and then changes the poses and the motion settings
//! until the runtime's evaluator plays what was captured. It knows the model only through that
//! evaluator. The crate opens no files and starts no threads.
#![deny(missing_docs)]

mod align;
mod blocks;
mod descent;
mod equations;
mod frames;
mod headroom;
mod outcome;
mod promise;
mod take;
mod targets;
mod unknowns;
mod vigour;

use std::ops::ControlFlow;

use mouthpiece_runtime::engine::Preset;
use mouthpiece_runtime::engine::preset::MotionSettings;
use mouthpiece_runtime::track::Viseme;

use descent::Descent;
use frames::{Frames, Share};
pub use outcome::{FitError, Fitted, Note, TakeProblem};
pub use take::{Match, Placement, Take};
use targets::Target;

/// With less speech than this, nearly every pose has too few examples.
pub const SHORTEST_SPEECH_S: f64 = 5.0;
/// A pose with fewer examples than this stays as it is.
pub const FEWEST_EXAMPLES: usize = 3;
/// The other motion model must leave at most this share of the error to be taken.
const SWITCHING_ERROR_SHARE: f64 = 0.9;
/// An offset is only known to about this.
const OFFSET_DOUBT_MS: f64 = 8.0;
/// A capture that is earlier than this was started or trimmed apart from its audio.
const LARGEST_LEAD_MS: f64 = 30.0;

/// What a fit may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Keeps how the mouth moves between the poses.
    pub poses_only: bool,
}

/// Is told how much is done, from 0 to 1, and may stop the fit.
pub type Watcher<'a> = &'a dyn Fn(f32) -> ControlFlow<()>;

fn report(watcher: Watcher, done: f32) -> Result<(), FitError> {
    watcher(done).continue_value().ok_or(FitError::Cancelled)
}

/// The start preset, changed to move as the takes do. Equal inputs give an equal result.
pub fn fit(start: &Preset, takes: &[Take], options: Options, watcher: Watcher) -> Result<Fitted, FitError> {
    start.check()?;
    // Offsets are measured from the sound, whatever lead the preset's style adds to it.
    let mut on_time = start.clone();
    on_time.envelope.sync_offset_ms = 0.0;

    let mut matches = align::place_all(takes, &on_time, &|done| watcher(0.1 * done))?;
    let speech_s: f64 = matches.iter().map(|found| found.speech_s).sum();
    if speech_s < SHORTEST_SPEECH_S {
        return Err(FitError::TooShort { speech_s });
    }
    blocks::hold_back(takes, &mut matches);

    let targets = targets::of(takes, &on_time);
    let frames_of = |share| Frames::new(takes, &matches, &targets, share);
    let all = frames_of(Share::All);
    let roomy = headroom::with_room_for(&on_time, &all);
    let mut notes = Vec::new();
    if roomy != on_time {
        notes.push(Note::ScaleMovedIntoPoses);
    }
    let keeps_opening = promise::is_kept(start);

    let training = frames_of(Share::Training);
    let placements: Vec<_> = matches.iter().map(|found| found.placement).collect();
    let try_from = |prior: Preset, from: f32, to: f32| {
        let mut descent =
            Descent::new(prior, &training, placements.clone(), options.poses_only, keeps_opening);
        descent.run(&|done| watcher(from + (to - from) * done)).map(|()| descent)
    };
    let mut trial = try_from(roomy.clone(), 0.1, 0.5)?;
    if !options.poses_only && !start.engine_compatible {
        let other = try_from(with_other_model(roomy), 0.5, 0.7)?;
        if other.error() < SWITCHING_ERROR_SHARE * trial.error() {
            notes.push(Note::ModelSwitched { is_on: !start.motion.enabled });
            trial = other;
        }
    }

    let captured = targets::captured_channels(takes, &targets);
    let each_alone: Vec<_> = captured.iter().cloned().map(Target::alone).collect();
    let held_back = Frames::new(takes, &matches, &each_alone, Share::HeldBack);
    let error_before = held_back.error(&on_time, &trial.placements());
    let mut error_after = held_back.error(&trial.finished(), &trial.placements());

    let mut last = trial.continued_on(&all);
    last.run(&|done| watcher(0.7 + 0.3 * done))?;
    let mut preset = last.finished();
    if last.is_held_open() {
        notes.push(Note::OpeningKept);
    }
    if error_after >= error_before {
        preset = on_time;
        error_after = error_before;
        notes = vec![Note::NoBetter];
    }
    notes.extend(Note::about_the_rest_pose(start, &preset));
    let movement = vigour::movement(&all, &preset, &last.placements());

    let examples = Viseme::ALL.map(|viseme| all.examples(viseme));
    for (found, placement) in matches.iter_mut().zip(last.placements()) {
        found.placement = placement;
    }
    let lead_ms = if options.poses_only { None } else { lead_ms(&matches) };
    preset.envelope.sync_offset_ms = lead_ms.unwrap_or(start.envelope.sync_offset_ms);
    if preset.envelope.sync_offset_ms != start.envelope.sync_offset_ms {
        notes.push(Note::LeadTaken);
    }
    Ok(Fitted { preset, matches, channels: captured, error_before, error_after, movement, examples, notes })
}

/// An offset belongs to its take, unless every take is on time or slightly early. Recording only ever
/// makes a face late, so such a lead is style, as in animation that was made to the sound.
fn lead_ms(matches: &[Match]) -> Option<f64> {
    let leads_ms: Vec<_> = matches.iter().map(|found| -1000.0 * found.placement.offset_s).collect();
    if !leads_ms.iter().all(|lead_ms| (-OFFSET_DOUBT_MS..=LARGEST_LEAD_MS).contains(lead_ms)) {
        return None;
    }
    let mean_ms = leads_ms.iter().sum::<f64>() / leads_ms.len() as f64;
    Some(if mean_ms < OFFSET_DOUBT_MS { 0.0 } else { mean_ms.round() })
}

/// With speech motion switched the other way. A preset that never had it borrows `natural`'s tables.
fn with_other_model(mut preset: Preset) -> Preset {
    if preset.motion == MotionSettings::default() && preset.sounds.is_empty() {
        let Preset { motion, firmness, sounds, .. } = Preset::natural();
        return Preset { motion, firmness, sounds, ..preset };
    }
    preset.motion.enabled = !preset.motion.enabled;
    preset
}
