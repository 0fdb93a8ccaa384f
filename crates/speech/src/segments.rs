//! Chooses the run of holdable visemes that is expected to be right for the most time.
//!
//! That beats the likeliest run of phones: doubt between t and d, or p and b, costs nothing here.

use std::ops::Range;

use crate::frame::Frame;
use mouthpiece_runtime::track::{Phone, Viseme};

/// No viseme is shorter than this.
pub(crate) const HOLD_FRAMES: usize = 3;
/// A change of viseme must gain this many right frames.
const CHANGE_COST: f64 = 0.1;
/// The eye forgives a viseme that is this early or late, so it keeps most of its worth that far.
pub(crate) const SLACK_FRAMES: usize = 2;
const SLACK_WORTH: f32 = 0.9;
/// What a sound's second viseme is worth, against 1 for its first.
const SECOND_VISEME_WORTH: f32 = 0.95;
/// A schwa barely opens the jaw, so its second viseme, `ih`, suits it better than `aa` does.
const OPEN_SCHWA_WORTH: f32 = 0.9;
/// A missed closure is the fault that viewers notice most.
const CLOSURE_WORTH: f32 = 1.25;
/// Any more, and a sure closure would take the slack from the sure sounds beside it.
const MOST_CLOSURE_WORTH: f32 = 0.95;
/// A mouth at rest during speech looks worse than one that lingers into a pause.
const REST_WORTH: f32 = 0.6;
/// The say that a transcript has against the sound. Just below a half, so that only a sure ear overrules it.
const TRANSCRIPT_SHARE: f32 = 0.48;
/// Consonants vary less between speakers, and the ear takes a th for an f, or a g for a d.
const TRANSCRIPT_SHARE_OF_CONSONANTS: f32 = 0.7;
/// Sound between pauses of this length must be speech with this mean probability. Real phrases are
/// over 0.9 even in noise; an instrument that passes for a voice seldom reaches it.
const PHRASE_GAP_FRAMES: usize = 30;
const LEAST_PHRASE_SPEECH: f32 = 0.8;

/// A spoken s is nearly as loud as its vowel. A hiss this far below the second before it is a breath.
const BREATH_BELOW_DB: i8 = 30;
const BREATH_LOOK_BACK_FRAMES: usize = 100;
/// Out of rest, a p that has this much of its probability as an h is taken for one.
const BREATHY_SHARE: f32 = 0.5;
/// A closure in a phrase's first frames must be this likely in one of them.
const START_FRAMES: usize = 8;
const LEAST_STARTING_CLOSURE: f32 = 0.4;
const CLOSURE: usize = Viseme::PP as usize;
const REST: usize = Viseme::Sil as usize;
const RESTING_FIT: f32 = 0.7;

/// How well each viseme suits a frame, about 0–1.
pub(crate) type Fit = [f32; Viseme::COUNT];

/// A run of frames with one viseme.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Segment {
    pub frames: Range<usize>,
    pub viseme: Viseme,
    /// The likeliest of the sounds that have this viseme.
    pub phone: Phone,
    /// The mean probability that the viseme is right.
    pub certainty: f32,
}

/// Segments that cover `frames`. `written_phones` has each frame's phone, where a transcript gives one.
pub(crate) fn choose(frames: &[Frame], written_phones: &[Option<Phone>]) -> Vec<Segment> {
    let mut fits = fits(frames, written_phones, Fit::default());
    open_doubtful_starts(&mut fits, frames, written_phones);
    silence_breaths(&mut fits, frames, written_phones);
    silence_stray_sounds(&mut fits, written_phones);
    let segment = |(span, viseme): (Range<usize>, Viseme)| Segment {
        phone: likeliest_phone(&frames[span.clone()], &written_phones[span.clone()], viseme),
        certainty: fits[span.clone()].iter().map(|fit| fit[viseme as usize]).sum::<f32>() / span.len() as f32,
        frames: span,
        viseme,
    };
    best_runs(&fits, written_phones).into_iter().map(segment).collect()
}

fn probabilities(frame: &Frame, written: Option<Phone>) -> [f32; Phone::COUNT] {
    let mut heard = frame.probabilities();
    if let Some(phone) = written {
        let share = if phone.is_vowel() || phone == Phone::SIL {
            TRANSCRIPT_SHARE
        } else {
            TRANSCRIPT_SHARE_OF_CONSONANTS
        };
        heard = heard.map(|probability| probability * (1.0 - share));
        heard[phone as usize] += share;
    }
    heard
}

/// `next` is what is taken to follow the last frame.
pub(crate) fn fits(frames: &[Frame], written_phones: &[Option<Phone>], mut next: Fit) -> Vec<Fit> {
    let mut fits = vec![Fit::default(); frames.len()];
    for ((fit, frame), &written) in fits.iter_mut().zip(frames).zip(written_phones).rev() {
        let heard = probabilities(frame, written);
        // An h is breathed through the viseme of what follows.
        *fit = next.map(|later| later * heard[Phone::HH as usize]);
        for (phone, probability) in Phone::ALL.into_iter().zip(heard).filter(|&(phone, _)| phone != Phone::HH)
        {
            let is_schwa = phone == Phone::AX;
            let first_worth = if is_schwa { OPEN_SCHWA_WORTH } else { 1.0 };
            let second_worth = if is_schwa { 1.0 } else { SECOND_VISEME_WORTH };
            fit[phone.viseme() as usize] += first_worth * probability;
            if let Some(second) = phone.second_viseme() {
                fit[second as usize] += second_worth * probability;
            }
        }
        next = *fit;
    }
    fits
}

/// At the start of a phrase, an h sounds like the puff of a p, and a w like an m. Little is lost by leaving
/// out such a closure, as the lips were at rest.
fn open_doubtful_starts(fits: &mut [Fit], frames: &[Frame], written_phones: &[Option<Phone>]) {
    let is_puff = |frame: &&Frame| frame.probability(Phone::P) + frame.probability(Phone::HH) >= 0.5;
    for start in 0..frames.len() {
        let follows_rest = start == 0 || fits[start - 1][REST] >= RESTING_FIT;
        if !follows_rest || fits[start][REST] >= RESTING_FIT || written_phones[start].is_some() {
            continue;
        }
        let first_fits = &mut fits[start..frames.len().min(start + START_FRAMES)];
        if first_fits.iter().all(|fit| fit[CLOSURE] < LEAST_STARTING_CLOSURE) {
            first_fits.iter_mut().for_each(|fit| fit[CLOSURE] = 0.0);
        }
        // The first frame is still half silence.
        let end = start + 1 + frames[start + 1..].iter().take_while(is_puff).count();
        let total = |phone| frames[start..end].iter().map(|frame| frame.probability(phone)).sum::<f32>();
        if end > start + HOLD_FRAMES
            && total(Phone::HH) >= BREATHY_SHARE * total(Phone::P)
            && let Some(&next) = fits.get(end)
        {
            fits[start..end].fill(next);
        }
    }
}

/// The breath that follows a phrase can pass for an s.
fn silence_breaths(fits: &mut [Fit], frames: &[Frame], written_phones: &[Option<Phone>]) {
    const HISS: usize = Viseme::SS as usize;
    let mut rest_follows = true;
    for (frame, fit) in fits.iter_mut().enumerate().rev() {
        let is_faint = || {
            let before = &frames[frame.saturating_sub(BREATH_LOOK_BACK_FRAMES)..frame];
            before
                .iter()
                .any(|earlier| earlier.level_db.saturating_sub(frames[frame].level_db) >= BREATH_BELOW_DB)
        };
        let is_resting = fit[REST] >= RESTING_FIT;
        rest_follows = is_resting || (rest_follows && written_phones[frame].is_none() && is_faint());
        if rest_follows && !is_resting {
            fit[REST] += std::mem::take(&mut fit[HISS]);
        }
    }
}

fn silence_stray_sounds(fits: &mut [Fit], written_phones: &[Option<Phone>]) {
    let sounding: Vec<usize> = (0..fits.len()).filter(|&frame| fits[frame][REST] < RESTING_FIT).collect();
    for phrase in sounding.chunk_by(|earlier, later| later - earlier <= PHRASE_GAP_FRAMES) {
        let span = phrase[0]..=phrase[phrase.len() - 1];
        let is_written = written_phones[span.clone()].iter().flatten().any(|&phone| phone != Phone::SIL);
        // The faint edges are silenced with the rest, but have no say.
        let speech = || phrase.iter().map(|&frame| 1.0 - fits[frame][REST]).filter(|&speech| speech > 0.45);
        if !is_written && speech().sum::<f32>() <= LEAST_PHRASE_SPEECH * speech().count() as f32 {
            fits[span].fill(std::array::from_fn(|viseme| f32::from(viseme == REST)));
        }
    }
}

pub(crate) fn worth(fits: &[Fit], frame: usize, written: Option<Phone>) -> [f64; Viseme::COUNT] {
    let near = &fits[frame.saturating_sub(SLACK_FRAMES)..fits.len().min(frame + SLACK_FRAMES + 1)];
    let mut worth: Fit = std::array::from_fn(|viseme| {
        let here = fits[frame][viseme];
        let best = near.iter().fold(here, |best, fit| if fit[viseme] > best { fit[viseme] } else { best });
        here + SLACK_WORTH * (best - here)
    });
    worth[Viseme::Sil as usize] *= REST_WORTH;
    // The text has the last word on closures.
    let closure = worth[Viseme::PP as usize];
    worth[Viseme::PP as usize] = match written {
        None => (CLOSURE_WORTH * closure).min(MOST_CLOSURE_WORTH),
        Some(phone) if phone.viseme() == Viseme::PP => 4.0 * closure,
        Some(_) => 0.3 * closure,
    };
    worth.map(f64::from)
}

/// Dynamic programming over runs: each either goes on, or has just reached `HOLD_FRAMES`.
fn best_runs(fits: &[Fit], written_phones: &[Option<Phone>]) -> Vec<(Range<usize>, Viseme)> {
    let mut totals = [0.0; Viseme::COUNT];
    let mut recent = [([0.0; Viseme::COUNT], f64::NEG_INFINITY); HOLD_FRAMES];
    let mut best_total = f64::NEG_INFINITY;
    // For each frame: the best viseme to end on, and a bit for each run that is new.
    let mut trail: Vec<(u8, u16)> = Vec::with_capacity(fits.len());
    for (frame, &written) in written_phones.iter().enumerate() {
        let gains = worth(fits, frame, written);
        recent[frame % HOLD_FRAMES] =
            (gains, if frame < HOLD_FRAMES { f64::NEG_INFINITY } else { best_total });
        let total_before = recent[(frame + 1) % HOLD_FRAMES].1;
        let mut best = 0;
        let mut new_runs = 0;
        for viseme in 0..Viseme::COUNT {
            let kept = totals[viseme] + gains[viseme];
            let new = total_before - CHANGE_COST + recent.iter().map(|(gains, _)| gains[viseme]).sum::<f64>();
            new_runs |= u16::from(new > kept) << viseme;
            totals[viseme] = if new > kept { new } else { kept };
            if totals[viseme] > totals[best] {
                best = viseme;
            }
        }
        best_total = totals[best];
        trail.push((best as u8, new_runs));
    }
    let mut runs = Vec::new();
    let mut end = trail.len();
    while end > 0 {
        let viseme = trail[end - 1].0;
        let held = trail[..end].iter().rposition(|(_, new_runs)| new_runs >> viseme & 1 == 1);
        let start = held.map_or(0, |frame| frame + 1 - HOLD_FRAMES);
        runs.push((start..end, Viseme::ALL[usize::from(viseme)]));
        end = start;
    }
    runs.reverse();
    runs
}

pub(crate) fn likeliest_phone(frames: &[Frame], written_phones: &[Option<Phone>], viseme: Viseme) -> Phone {
    let mut sums = [0.0; Phone::COUNT];
    for (frame, &written) in frames.iter().zip(written_phones) {
        for (sum, probability) in sums.iter_mut().zip(probabilities(frame, written)) {
            *sum += probability;
        }
    }
    let suits = |phone: &Phone| {
        *phone != Phone::HH && [Some(phone.viseme()), phone.second_viseme()].contains(&Some(viseme))
    };
    let phones = Phone::ALL.into_iter().filter(suits);
    phones.max_by(|&a, &b| sums[a as usize].total_cmp(&sums[b as usize])).unwrap_or(Phone::SIL)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_heard_phrase_is_silenced_unless_the_text_has_it() {
        let fit = |speech: f32| {
            let mut fit = Fit::default();
            fit[REST] = 1.0 - speech;
            fit[Viseme::Aa as usize] = speech;
            fit
        };
        let mut fits = [0.7, 0.0, 0.95, 0.0, 0.7].map(|speech| [fit(speech); 40]).concat();
        let mut written_phones = vec![None; fits.len()];
        written_phones[160..].fill(Some(Phone::AA));
        silence_stray_sounds(&mut fits, &written_phones);
        assert_eq!([fits[20], fits[100], fits[180]], [fit(0.0), fit(0.95), fit(0.7)]);
    }

    #[test]
    fn a_faint_hiss_after_a_phrase_is_a_breath_and_a_loud_one_is_an_s() {
        let shows_an_s = |sounds: &[(Phone, i8)]| {
            let frame = |&(phone, level_db): &(Phone, i8)| [Frame::surely(phone, level_db); 20];
            let frames: Vec<Frame> = sounds.iter().flat_map(frame).collect();
            choose(&frames, &vec![None; frames.len()]).iter().any(|segment| segment.viseme == Viseme::SS)
        };
        assert!(!shows_an_s(&[(Phone::AA, 0), (Phone::S, -40), (Phone::SIL, -60)]));
        assert!(shows_an_s(&[(Phone::AA, 0), (Phone::S, -20), (Phone::SIL, -60)]));
        assert!(shows_an_s(&[(Phone::AA, 0), (Phone::S, -40), (Phone::AA, 0)]));
    }

    #[test]
    fn runs_cover_any_input_and_are_long_enough_to_hold() {
        for seed in 0..100 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let length = rng.usize(..60);
            let fits: Vec<Fit> = (0..length).map(|_| std::array::from_fn(|_| rng.f32().powi(8))).collect();
            let runs = best_runs(&fits, &vec![None; length]);
            assert!(runs.iter().flat_map(|(span, _)| span.clone()).eq(0..length));
            assert!(runs.iter().all(|(span, _)| span.len() >= HOLD_FRAMES.min(length)));
            assert!(runs.windows(2).all(|pair| pair[0].1 != pair[1].1));
        }
    }
}
