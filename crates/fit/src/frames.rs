//! The captured frames that a fit works on, and what a preset plays at their times.

use std::ops::Range;

use mouthpiece_runtime::engine::{CompiledPreset, Evaluator, Inputs, Preset};
use mouthpiece_runtime::track::Viseme;

use crate::blocks::{blocks, row_times_s};
use crate::targets::{Target, mean_of};
use crate::{Match, Placement, Take};

/// Of a longer performance, this many blocks are spread over it. More would only take longer.
const MOST_BLOCKS: usize = 240;
/// Faster captures are thinned to about 30 frames a second.
const SHORTEST_FRAME_S: f64 = 0.028;
/// Frames that are closer than this are neighbours.
const LONGEST_FRAME_S: f64 = 0.11;
/// A pause is one example of the rest pose for each time that it lasts this long.
const REST_EXAMPLE_S: f64 = 0.25;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Share {
    All,
    Training,
    HeldBack,
}

#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub take: usize,
    capture_s: f64,
    /// Whether the frame before it in the list is its neighbour.
    pub follows: bool,
}

/// Lists of values have a row for each frame, and in it a value for each target.
pub(crate) struct Frames<'a> {
    takes: &'a [Take<'a>],
    pub targets: &'a [Target],
    pub frames: Vec<Frame>,
    /// NaN where a take lacks the target.
    pub captured: Vec<f32>,
    examples: [usize; Viseme::COUNT],
}

impl<'a> Frames<'a> {
    pub fn new(takes: &'a [Take<'a>], matches: &[Match], targets: &'a [Target], share: Share) -> Self {
        let mut chosen = Vec::new();
        for (take, found) in matches.iter().enumerate() {
            let is_held_back = |block: &Range<f64>| {
                found.held_back.binary_search_by(|held| held.start.total_cmp(&block.start)).is_ok()
            };
            let is_wanted =
                |block: &Range<f64>| share == Share::All || is_held_back(block) == (share == Share::HeldBack);
            chosen.extend(blocks(found).filter(is_wanted).map(|block| (take, block)));
        }
        let mut frames =
            Self { takes, targets, frames: Vec::new(), captured: Vec::new(), examples: Default::default() };
        let count = chosen.len().min(MOST_BLOCKS);
        for place in 0..count {
            let (take, block) = &chosen[place * chosen.len() / count];
            frames.add_block(*take, block, matches[*take].placement);
            frames.count_examples(*take, block, matches[*take].placement);
        }
        frames
    }

    fn add_block(&mut self, take: usize, block: &Range<f64>, placement: Placement) {
        let capture = self.takes[take].capture;
        let columns: Vec<_> =
            self.targets.iter().map(|target| target.columns_in(capture.channels())).collect();
        for &capture_s in row_times_s(&self.takes[take], block, placement) {
            let since_last_s = match self.frames.last() {
                Some(last) if last.take == take => capture_s - last.capture_s,
                _ => f64::INFINITY,
            };
            if since_last_s >= SHORTEST_FRAME_S {
                self.frames.push(Frame { take, capture_s, follows: since_last_s < LONGEST_FRAME_S });
                let row: Vec<_> = capture.sample(capture_s).collect();
                self.captured.extend(columns.iter().map(|columns| mean_of(&row, columns)));
            }
        }
    }

    fn count_examples(&mut self, take: usize, block: &Range<f64>, placement: Placement) {
        let take = &self.takes[take];
        let is_captured = |audio_s: f64| take.is_captured(placement.capture_s(audio_s));
        for event in take.events_in(block) {
            if !event.is_rest() && is_captured(take.track.seconds(event.sample)) {
                self.examples[event.viseme as usize] += 1;
            }
        }
        for slot in 0..((block.end - block.start) / REST_EXAMPLE_S).round() as usize {
            let start_s = block.start + slot as f64 * REST_EXAMPLE_S;
            let is_unbroken = take.events_in(&(start_s..start_s + REST_EXAMPLE_S)).is_empty();
            if is_unbroken && !take.is_speech(start_s) && is_captured(start_s) {
                self.examples[Viseme::Sil as usize] += 1;
            }
        }
    }

    pub fn examples(&self, viseme: Viseme) -> usize {
        self.examples[viseme as usize]
    }

    /// One target's values in a list, with those of the capture, wherever it has them.
    pub fn beside_captured(&self, values: &[f32], target: usize) -> impl Iterator<Item = (f64, f64)> {
        let pairs = values.iter().zip(&self.captured).skip(target).step_by(self.targets.len());
        pairs
            .filter(|(_, captured)| !captured.is_nan())
            .map(|(&value, &captured)| (value.into(), captured.into()))
    }

    /// The only place where a fit meets the model.
    pub fn play(&self, preset: &CompiledPreset, placements: &[Placement]) -> Vec<f32> {
        let mut played = Vec::with_capacity(self.captured.len());
        for frames in self.frames.chunk_by(|one, next| one.take == next.take) {
            let take = frames[0].take;
            let mut evaluator = Evaluator::sharing(self.takes[take].track, preset, &Inputs::unacted());
            let columns: Vec<_> =
                self.targets.iter().map(|target| target.columns_in(evaluator.channels())).collect();
            for frame in frames {
                let values = &evaluator.at(placements[take].audio_s(frame.capture_s)).values;
                // A rig's own shape is no channel until a pose names it.
                let value =
                    |columns: &Vec<usize>| if columns.is_empty() { 0.0 } else { mean_of(values, columns) };
                played.extend(columns.iter().map(value));
            }
        }
        played
    }

    /// The RMS difference from the capture, over all frames and channels.
    pub fn error(&self, preset: &Preset, placements: &[Placement]) -> f64 {
        let played = self.play(&compiled(preset.clone()), placements);
        let mut squares = 0.0;
        let mut count = 0;
        for (index, target) in self.targets.iter().enumerate() {
            for (value, captured) in self.beside_captured(&played, index) {
                squares += (value - captured).powi(2) * target.channels.len() as f64;
                count += target.channels.len();
            }
        }
        (squares / count.max(1) as f64).sqrt()
    }
}

pub(crate) fn compiled(preset: Preset) -> CompiledPreset {
    CompiledPreset::new(preset).expect("the start preset was checked, and every unknown has bounds")
}
