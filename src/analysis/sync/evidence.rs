//! How well a track's shapes agree with the audio under a given timing.

use super::looks;
use crate::analysis::speech::listen::{FRAMES_PER_SECOND, Frame};
use crate::track::{LineTiming, Phone, Track, Viseme};

/// A shape held longer than this says no more about the timing.
const LONGEST_CUE_S: f64 = 0.4;
/// What speech in a rest, or silence in a shape, counts against a right shape.
const PRESENCE_SHARE: f64 = 1.0;
/// Running sums count in these steps. Whole numbers stay exact over hours.
const STEPS: f64 = 64.0;

/// A stretch of the track, in its own seconds.
#[derive(Clone, Copy)]
pub struct Cue {
    pub start_s: f64,
    pub end_s: f64,
    look: Option<usize>,
}

/// A value for each frame, kept as running sums so that any span is added up at once.
struct Sums(Vec<i32>);

impl Sums {
    fn new(values: impl Iterator<Item = f32>) -> Self {
        let running = values.scan(0i32, |sum, value| {
            *sum += (value * STEPS as f32).round() as i32;
            Some(*sum)
        });
        Self([0].into_iter().chain(running).chain([0]).collect())
    }

    /// The sum between two fractional frames. Outside the audio the values are 0.
    fn between(&self, start: f64, end: f64) -> f64 {
        let frames = (self.0.len() - 2) as f64;
        let up_to = |frame: f64| {
            let frame = frame.clamp(0.0, frames);
            let whole = frame as u32 as usize;
            let (before, after) = (f64::from(self.0[whole]), f64::from(self.0[whole + 1]));
            before + (after - before) * (frame - f64::from(whole as u32))
        };
        (up_to(end) - up_to(start)) / STEPS
    }
}

pub struct Evidence {
    pub cues: Vec<Cue>,
    /// The probability of speech.
    speech: Sums,
    /// For each look: how much likelier it is than in this audio's speech at large, in standard deviations.
    looks: Vec<Sums>,
}

impl Evidence {
    pub fn new(track: &Track, frames: &[Frame]) -> Self {
        let (looks, event_looks) = looks::of(track);
        let speech: Vec<f32> = frames.iter().map(|frame| 1.0 - frame.probability(Phone::SIL)).collect();
        let sum = |values: &mut dyn Iterator<Item = f32>| values.map(f64::from).sum::<f64>() as f32;
        let speech_frames = sum(&mut speech.iter().copied()) + 1.0;
        let surprise = |(look, phones): (usize, &Vec<Phone>)| {
            if !event_looks.contains(&Some(look)) {
                return Sums::new(std::iter::empty());
            }
            let of_frame = |frame: &Frame| phones.iter().map(|&phone| frame.probability(phone)).sum::<f32>();
            let heard: Vec<f32> = frames.iter().map(of_frame).collect();
            let usual = sum(&mut heard.iter().copied()) / speech_frames;
            let excess = || heard.iter().zip(&speech).map(|(heard, speech)| heard - usual * speech);
            // The floor keeps a look that is hardly ever heard from deciding everything.
            let spread = (sum(&mut excess().map(|excess| excess * excess)) / speech_frames + 0.02).sqrt();
            Sums::new(excess().map(|excess| excess / spread))
        };
        let looks = looks.iter().enumerate().map(surprise).collect();
        Self { cues: cues(track, &event_looks), speech: Sums::new(speech.into_iter()), looks }
    }

    /// Whether the track is made of drawings that each stand for several visemes.
    pub fn is_coarse(&self) -> bool {
        self.looks.len() > Viseme::COUNT
    }

    /// The agreement of `cues`, in frames of the track. Higher is better.
    pub fn score(&self, cues: &[Cue], timing: LineTiming) -> f64 {
        let frame_of = frame_of(timing);
        let score = |cue: &Cue| {
            let (start, end) = (frame_of(cue.start_s), frame_of(cue.end_s));
            let speech = PRESENCE_SHARE * self.speech.between(start, end);
            cue.look.map_or(-speech, |look| speech + self.looks[look].between(start, end))
        };
        cues.iter().map(score).sum::<f64>() * timing.rate
    }

    /// How far the shapes agree beyond chance. Pauses are left out, as any two lines have them in common.
    pub fn deviations(&self, timing: LineTiming) -> f64 {
        let frame_of = frame_of(timing);
        let (mut total, mut variance) = (0.0, 0.0);
        for (cue, look) in self.cues.iter().filter_map(|cue| Some((cue, cue.look?))) {
            let (start, end) = (frame_of(cue.start_s), frame_of(cue.end_s));
            // The root gives a long shape more say than a short one, but not in proportion.
            total += self.looks[look].between(start, end) / (end - start).sqrt();
            variance += end - start;
        }
        total / variance.max(1.0).sqrt()
    }
}

fn frame_of(timing: LineTiming) -> impl Fn(f64) -> f64 {
    let frame = |track_s| timing.audio_seconds(track_s) * FRAMES_PER_SECOND as f64;
    let (origin, pace) = (frame(0.0), frame(1.0) - frame(0.0));
    move |track_s| origin + pace * track_s
}

fn cues(track: &Track, looks: &[Option<usize>]) -> Vec<Cue> {
    let starts = track.events().iter().map(|event| track.seconds(event.sample));
    let mut changes: Vec<(f64, Option<usize>)> = starts.zip(looks.iter().copied()).collect();
    changes.insert(0, (f64::NEG_INFINITY, None));
    changes.push((track.last_event_seconds() + LONGEST_CUE_S / 4.0, None));
    changes.dedup_by_key(|&mut (_, look)| look);
    changes.push((f64::INFINITY, None));
    let mut cues = Vec::new();
    for pair in changes.windows(2) {
        let ((start_s, look), (end_s, _)) = (pair[0], pair[1]);
        if end_s - start_s > LONGEST_CUE_S {
            let ends = [(start_s, start_s + LONGEST_CUE_S / 2.0), (end_s - LONGEST_CUE_S / 2.0, end_s)];
            cues.extend(ends.into_iter().filter(|end| end.0.is_finite()).map(|(start_s, end_s)| Cue {
                start_s,
                end_s,
                look,
            }));
        } else if end_s > start_s {
            cues.push(Cue { start_s, end_s, look });
        }
    }
    cues
}
