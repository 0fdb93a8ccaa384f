//! How much of a recording's speech is expected to show a wrong viseme, so that the worst lines can be found.

use std::ops::Range;

use mouthpiece_runtime::track::{Phone, Viseme};

use crate::frame::Frame;
use crate::segments::{self, Fit, SLACK_FRAMES, Segment};

/// The network is surer than it should be. Against phoneticians' labels, it errs this many times as often.
const OVERCONFIDENCE: f64 = 1.25;

/// A viseme is wrong if it suits no frame within the slack. `loud_rests` are in order, and count as wrong speech.
/// Without them or any viseme but rest, there is nothing to score.
pub(crate) fn percent(
    segments: &[Segment],
    frames: &[Frame],
    written_phones: &[Option<Phone>],
    loud_rests: &[Range<usize>],
) -> Option<u8> {
    if segments.iter().all(|segment| segment.viseme == Viseme::Sil) {
        return (!loud_rests.is_empty()).then_some(100);
    }
    let fits = segments::fits(frames, written_phones, Fit::default());
    let is_loud_rest = |frame: usize| {
        let next = loud_rests.partition_point(|span| span.end <= frame);
        loud_rests.get(next).is_some_and(|span| span.contains(&frame))
    };
    let mut spoken = 0.0;
    let mut wrong = 0.0;
    for segment in segments {
        let shown = segment.viseme as usize;
        for frame in segment.frames.clone() {
            if is_loud_rest(frame) {
                spoken += 1.0;
                wrong += 1.0;
                continue;
            }
            let near = &fits[frame.saturating_sub(SLACK_FRAMES)..fits.len().min(frame + SLACK_FRAMES + 1)];
            let best_fit = near.iter().map(|fit| fit[shown]).fold(0.0, f32::max);
            wrong += OVERCONFIDENCE * doubt(best_fit);
            spoken += if segment.viseme == Viseme::Sil { doubt(fits[frame][shown]) } else { 1.0 };
        }
    }
    Some((100.0 * wrong / spoken).round().min(100.0) as u8)
}

/// Rounding can leave a fit slightly over 1.
fn doubt(fit: f32) -> f64 {
    f64::from(1.0 - fit).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doubts;

    fn percent_of(sounds: &[Frame], written: Option<Phone>) -> Option<u8> {
        let frames: Vec<Frame> = sounds.iter().flat_map(|&frame| [frame; 50]).collect();
        let written_phones = vec![written; frames.len()];
        let segments = segments::choose(&frames, &written_phones);
        percent(&segments, &frames, &written_phones, &doubts::loud_rests(&segments, &frames))
    }

    fn torn_between(phones: [Phone; 2]) -> Frame {
        Frame::new(&Phone::ALL.map(|phone| if phones.contains(&phone) { 0.0 } else { -20.0 }), 20.0)
    }

    #[test]
    fn doubt_counts_only_between_sounds_that_look_different_and_less_with_a_transcript() {
        assert_eq!(percent_of(&[torn_between([Phone::S, Phone::Z])], None), Some(0));
        let unclear = [torn_between([Phone::S, Phone::F])];
        assert!(percent_of(&unclear, None) >= Some(50));
        assert!(percent_of(&unclear, Some(Phone::S)) < Some(25));
    }

    #[test]
    fn silence_does_not_count_and_loud_sound_at_rest_is_wrong() {
        let silence = Frame::surely(Phone::SIL, -40);
        let loud_rest = Frame::surely(Phone::SIL, 20);
        let unclear = torn_between([Phone::S, Phone::F]);
        assert_eq!(percent_of(&[silence], None), None);
        assert_eq!(percent_of(&[unclear, silence, silence], None), percent_of(&[unclear, silence], None));
        // The vowel lingers for the slack.
        let resting_percent = 50 - SLACK_FRAMES as u8;
        assert_eq!(percent_of(&[Frame::surely(Phone::AA, 20), loud_rest], None), Some(resting_percent));
        assert_eq!(percent_of(&[silence, loud_rest], None), Some(100));
    }
}
