//! Places in a line that an animator should look at.

use std::ops::Range;

use super::evaluator::Evaluator;
use super::inputs::Inputs;
use super::preset::Preset;
use super::seal::lips_are_closed;
use crate::order;
use crate::track::{Track, Viseme};

/// A shape shorter than this cannot fill even two frames at 60 fps.
const SHORTEST_S: f64 = 0.025;
/// One frame at 24 fps.
const CLOSED_S: f64 = 0.042;
const PROBE_S: f64 = 0.006;

/// What is wrong there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The lips do not meet on a p, b or m.
    LostClosure,
    /// On the frames of a 2D face, the mouth does not open between two closures.
    LostOpening,
    /// A shape is too short to be seen.
    TooShort,
    /// The recogniser was unsure, and nobody has reviewed it.
    Doubtful,
    /// The whole track is at rest.
    NeverMoves,
}

impl ProblemKind {
    /// In plain words.
    pub fn describe(self) -> &'static str {
        match self {
            Self::LostClosure => "Lost closure: the lips do not meet for a whole frame on this p, b or m",
            Self::LostOpening => "Lost opening: on these frames the mouth stays shut between two closures",
            Self::TooShort => "Too short: this shape lasts under 25 ms",
            Self::Doubtful => "Doubtful: the recogniser was unsure here",
            Self::NeverMoves => "Never moves: the mouth rests through the whole line",
        }
    }
}

/// One place to look at.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// What is wrong there.
    pub kind: ProblemKind,
    /// In the audio.
    pub span_s: Range<f64>,
    /// The indices of its events.
    pub blocks: Range<usize>,
}

/// In time order.
pub fn problems(track: &Track, preset: &Preset, inputs: &Inputs) -> Vec<Problem> {
    let evaluator = &mut Evaluator::new(track, preset, inputs);
    let sync_offset_ms = preset.envelope.sync_offset_ms;
    let audio_s = |sample| inputs.timing.audio_seconds(track.seconds(sample));
    let mut problems = Vec::new();
    let mut end = 0;
    for run in track.events().chunk_by(|a, b| a.viseme == b.viseme) {
        let blocks = end..end + run.len();
        end = blocks.end;
        let Some(next) = track.events().get(end) else { break };
        if run[0].is_rest() {
            continue;
        }
        let span_s = audio_s(run[0].sample)..audio_s(next.sample);
        let shown_s = span_s.start - sync_offset_ms / 1000.0..span_s.end - sync_offset_ms / 1000.0;
        if run[0].viseme == Viseme::PP && !closes(evaluator, &shown_s) {
            problems.push(Problem { kind: ProblemKind::LostClosure, span_s, blocks });
        } else if run[0].viseme != Viseme::PP && span_s.end - span_s.start < SHORTEST_S {
            problems.push(Problem { kind: ProblemKind::TooShort, span_s, blocks });
        }
    }
    problems.extend(track.open_doubts().map(|doubt| Problem {
        kind: ProblemKind::Doubtful,
        span_s: audio_s(doubt.start)..audio_s(doubt.end),
        blocks: track.blocks_in(doubt),
    }));
    if track.never_moves() {
        let span_s = audio_s(0)..inputs.timing.audio_seconds(track.end_seconds());
        problems.push(Problem { kind: ProblemKind::NeverMoves, span_s, blocks: 0..track.events().len() });
    }
    order::sort_by(&mut problems, |a, b| a.span_s.start.total_cmp(&b.span_s.start));
    problems
}

/// Whether the lips are closed for a frame's length that overlaps the sound.
fn closes(evaluator: &mut Evaluator, sound_s: &Range<f64>) -> bool {
    let probes = ((sound_s.end - sound_s.start).min(1.0) + 2.0 * CLOSED_S) / PROBE_S;
    let mut closed_s = 0.0;
    (0..probes as usize).any(|probe| {
        let is_closed =
            lips_are_closed(evaluator.at(sound_s.start - CLOSED_S + (probe + 1) as f64 * PROBE_S).arkit());
        closed_s = if is_closed { closed_s + PROBE_S } else { 0.0 };
        closed_s > CLOSED_S - PROBE_S / 2.0
    })
}
