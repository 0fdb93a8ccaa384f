//! Where words part when one ends with the sound that the next begins with.
//!
//! Every place in that sound costs the search the same, so the level decides.

use std::ops::Range;

use crate::frame::Frame;
use mouthpiece_runtime::track::{Phone, SmolStr};

/// A smaller dip is the unevenness of one held sound.
const DIP_DB: i8 = 6;
/// A vowel that falls this far has stopped, though the network may still hear it.
const PAUSE_DB: i8 = 25;

/// A sound, where the search put it.
pub(crate) struct PlacedSound {
    /// An index into the words that were placed.
    pub word: usize,
    pub phone: Phone,
    pub frames: Range<usize>,
}

/// Moves the ends of the words that share a sound. Several may, as in "Oh, oh, oh".
pub(crate) fn part_words(words: &mut [(Range<usize>, SmolStr)], sounds: &[PlacedSound], frames: &[Frame]) {
    let is_shared = |earlier: &PlacedSound, later: &PlacedSound| {
        earlier.word != later.word
            && earlier.frames.end == later.frames.start
            && stressed(earlier.phone) == stressed(later.phone)
    };
    for sharers in sounds.chunk_by(is_shared) {
        let [first, .., last] = sharers else { continue };
        // The silence of a t or a p is part of its word.
        let may_pause = first.phone.is_vowel();
        let shares = shares(frames, first.frames.start..last.frames.end, sharers.len(), may_pause);
        for (word, pair) in (first.word..).zip(shares.windows(2)) {
            words[word].0.end = pair[0].end;
            words[word + 1].0.start = pair[1].start;
        }
    }
}

/// The search does not tell these from their weak forms.
fn stressed(phone: Phone) -> Phone {
    match phone {
        Phone::AX => Phone::AH,
        Phone::IX => Phone::IH,
        other => other,
    }
}

/// Cuts a sound into `count` parts: at its deepest dips, and then in the middle of the longest part.
fn shares(frames: &[Frame], sound: Range<usize>, count: usize, may_pause: bool) -> Vec<Range<usize>> {
    let mut parts = vec![sound.clone()];
    for _ in 1..count {
        let cuts = parts.iter().map(|part| cut(frames, part.clone(), may_pause)).enumerate();
        let best = cuts.max_by_key(|(index, cut)| (cut.depth_db, parts[*index].len()));
        let Some((index, Cut { gap, .. })) = best else { break };
        let end = std::mem::replace(&mut parts[index].end, gap.start);
        parts.insert(index + 1, gap.end..end);
    }
    // Pauses may leave too few frames to go round.
    if may_pause && parts.iter().any(Range::is_empty) { shares(frames, sound, count, false) } else { parts }
}

struct Cut {
    /// The frames between the parts, which are none unless a vowel pauses.
    gap: Range<usize>,
    /// `None` where there is no dip.
    depth_db: Option<i8>,
}

fn cut(frames: &[Frame], part: Range<usize>, may_pause: bool) -> Cut {
    let depths_db = depths_db(&frames[part.clone()]);
    let deepest = (0..depths_db.len()).max_by_key(|&frame| depths_db[frame]);
    let Some(deepest) = deepest.filter(|&frame| depths_db[frame] >= DIP_DB) else {
        let middle = part.start.midpoint(part.end);
        return Cut { gap: middle..middle, depth_db: None };
    };
    let is_pause = |depth_db: &&i8| may_pause && **depth_db >= PAUSE_DB;
    let before = depths_db[..deepest].iter().rev().take_while(is_pause).count();
    let after = depths_db[deepest..].iter().take_while(is_pause).count();
    Cut {
        gap: part.start + deepest - before..part.start + deepest + after,
        depth_db: Some(depths_db[deepest]),
    }
}

/// How far each frame lies below the lower of the peaks before and after it.
fn depths_db(frames: &[Frame]) -> Vec<i8> {
    let highest_yet = |peak_db: &mut i8, frame: &Frame| {
        *peak_db = frame.level_db.max(*peak_db);
        Some(*peak_db)
    };
    let later_peaks_db: Vec<i8> = frames.iter().rev().scan(i8::MIN, highest_yet).collect();
    let peaks_db = frames.iter().scan(i8::MIN, highest_yet).zip(later_peaks_db.into_iter().rev());
    peaks_db
        .zip(frames)
        .map(|((earlier, later), frame)| earlier.min(later).saturating_sub(frame.level_db))
        .collect()
}
