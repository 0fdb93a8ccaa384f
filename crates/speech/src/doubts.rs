//! The stretches that a person should look at: uncertain speech, and loud sound with the mouth at rest.

use std::ops::Range;

use crate::median::median;
use mouthpiece_runtime::track::Viseme;

use crate::features::FULL_SCALE_DB;
use crate::frame::{Frame, peak_db, seconds};
use crate::segments::{HOLD_FRAMES, Segment};

/// Segments are in doubt where this many in a row are, on average, less certain than `LEAST_CERTAINTY`.
const SEGMENTS_IN_A_ROW: usize = 3;
const LEAST_CERTAINTY: f32 = 0.55;

/// Sound is loud within this much of the peak of a typical vowel.
const LOUD_BELOW_VOWELS_DB: f64 = 8.0;
/// With no voice to compare it with, sound is loud within this much of the loudest, and of full scale.
const LOUD_BELOW_PEAK_DB: f64 = 15.0;
const LOUD_BELOW_FULL_SCALE_DB: f64 = 45.0;
/// Beside speech, less loud sound than this is a click or a knock. Gaps up to this long do not end a stretch.
const LOUD_FRAMES: usize = 25;
const MOST_NAMED_STRETCHES: usize = 8;

pub(crate) fn uncertain(segments: &[Segment]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for phrase in segments.split(|segment| segment.viseme == Viseme::Sil).filter(|phrase| !phrase.is_empty())
    {
        for row in phrase.windows(SEGMENTS_IN_A_ROW.min(phrase.len())) {
            let certainty: f32 = row.iter().map(|segment| segment.certainty).sum();
            if certainty < LEAST_CERTAINTY * row.len() as f32 {
                spans.push(row[0].frames.start..row[row.len() - 1].frames.end);
            }
        }
    }
    spans
}

/// Where the mouth rests through sound that is about as loud as the voice.
pub(crate) fn loud_rests(segments: &[Segment], frames: &[Frame]) -> Vec<Range<usize>> {
    let peak_db = |frames: &[Frame]| f64::from(peak_db(frames));
    let is_all_rest = segments.iter().all(|segment| segment.viseme == Viseme::Sil);
    let least_frames = if is_all_rest { HOLD_FRAMES } else { LOUD_FRAMES };
    let vowels = segments.iter().filter(|segment| segment.phone.is_vowel());
    let loud_db = match median(vowels.map(|vowel| peak_db(&frames[vowel.frames.clone()]))) {
        Some(vowel_db) => vowel_db - LOUD_BELOW_VOWELS_DB,
        None => (peak_db(frames) - LOUD_BELOW_PEAK_DB).max(FULL_SCALE_DB - LOUD_BELOW_FULL_SCALE_DB),
    };
    let mut spans = Vec::new();
    for rest in segments.iter().filter(|segment| segment.viseme == Viseme::Sil) {
        let is_loud = |&frame: &usize| f64::from(frames[frame].level_db) >= loud_db;
        let loud: Vec<usize> = rest.frames.clone().filter(is_loud).collect();
        for stretch in loud.chunk_by(|earlier, later| later - earlier <= LOUD_FRAMES) {
            if stretch.len() >= least_frames {
                spans.push(stretch[0]..stretch[stretch.len() - 1] + 1);
            }
        }
    }
    spans
}

pub(crate) fn loud_rest_note(spans: &[Range<usize>]) -> Option<String> {
    let times =
        |span: &Range<usize>| format!("from {:.2} to {:.2} s", seconds(span.start), seconds(span.end));
    let mut places: Vec<String> = spans.iter().take(MOST_NAMED_STRETCHES + 1).map(times).collect();
    if spans.len() > places.len() {
        places[MOST_NAMED_STRETCHES] = format!("in {} more places", spans.len() - MOST_NAMED_STRETCHES);
    }
    let places = match places.split_last()? {
        (only, []) => only.clone(),
        (last, earlier) => format!("{} and {last}", earlier.join(", ")),
    };
    Some(format!("The loud sound {places} was not taken for a voice, so the mouth rests there."))
}

/// In time order, with those that overlap made one.
pub(crate) fn joined(mut spans: Vec<Range<usize>>) -> Vec<Range<usize>> {
    spans.sort_by_key(|span| span.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use mouthpiece_runtime::track::Phone;

    use super::*;
    use crate::segments;

    fn loud_rests_of(sounds: &[(Phone, i8, usize)]) -> Vec<(usize, usize)> {
        let held =
            |&(phone, level_db, frames): &(Phone, i8, usize)| vec![Frame::surely(phone, level_db); frames];
        let frames: Vec<Frame> = sounds.iter().flat_map(held).collect();
        let segments = segments::choose(&frames, &vec![None; frames.len()]);
        loud_rests(&segments, &frames).into_iter().map(|span| (span.start, span.end)).collect()
    }

    #[test]
    fn a_rest_is_reported_only_if_it_is_long_and_about_as_loud_as_the_voice() {
        let after_a_vowel = |level_db, frames| {
            loud_rests_of(&[(Phone::AA, 20, 30), (Phone::SIL, -30, 20), (Phone::SIL, level_db, frames)])
        };
        assert_eq!(after_a_vowel(18, 60), [(50, 110)]);
        assert_eq!(after_a_vowel(5, 60), []);
        assert_eq!(after_a_vowel(30, 10), []);
    }

    #[test]
    fn with_no_voice_room_tone_is_not_reported_and_loud_sound_is() {
        assert_eq!(loud_rests_of(&[(Phone::SIL, -10, 100)]), []);
        assert_eq!(loud_rests_of(&[(Phone::SIL, -10, 100), (Phone::SIL, 25, 50)]), [(100, 150)]);
        assert_eq!(loud_rests_of(&[(Phone::SIL, -10, 100), (Phone::SIL, 25, 8)]), [(100, 108)]);
    }

    #[test]
    fn the_note_names_the_first_stretches_and_counts_the_others() {
        let spans: Vec<_> = (0..12).map(|second| second * 100..second * 100 + 50).collect();
        assert_eq!(loud_rest_note(&[]), None);
        assert!(
            loud_rest_note(&spans[..2]).unwrap().contains("from 0.00 to 0.50 s and from 1.00 to 1.50 s was")
        );
        assert!(loud_rest_note(&spans).unwrap().contains("to 7.50 s and in 4 more places was"));
    }
}
