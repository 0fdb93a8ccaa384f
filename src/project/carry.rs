//! Carrying the blocks that were edited by hand over to a retake, in which the words fall at other times.

use std::ops::Range;

use super::Line;
use crate::track::{Event, Track};

/// The line's events at the times of their words in `fresh`, or where they were if that has other words. A review was
/// of the old sound, so none is kept.
pub(super) fn moved_with_words(line: &Line, fresh: &Track) -> Option<Track> {
    let old_words = &line.track.words;
    let mut anchors = vec![(0, 0)];
    if old_words.iter().map(|word| &word.text).eq(fresh.words.iter().map(|word| &word.text)) {
        let place = |sample| line.sample_at(fresh.seconds(sample));
        for (old, new) in old_words.iter().zip(&fresh.words) {
            anchors.push((old.samples.start, place(new.samples.start)));
            anchors.push((old.samples.end, place(new.samples.end)));
        }
    }
    if !anchors.is_sorted_by(|earlier, later| earlier.0 <= later.0 && earlier.1 <= later.1) {
        anchors.truncate(1);
    }
    let carry =
        |event: &Event| Event { sample: moved(event.sample, &anchors), reviewed: false, ..event.clone() };
    Track::new(line.track.sample_rate(), line.track.events().iter().map(carry).collect()).ok()
}

/// `anchors` pair old samples with new ones, in order, and start at 0.
fn moved(sample: u64, anchors: &[(u64, u64)]) -> u64 {
    let next = anchors.partition_point(|&(old, _)| old <= sample);
    let (old_start, new_start) = anchors[next - 1];
    let stretch = match anchors.get(next) {
        Some(&(old_end, new_end)) => (new_end - new_start) as f64 / (old_end - old_start) as f64,
        None => 1.0,
    };
    new_start + ((sample - old_start) as f64 * stretch).round() as u64
}

/// Marks each run of edited blocks for a look, since nobody has seen it with this sound.
pub(super) fn doubt_edits(track: &mut Track) {
    let mut runs: Vec<Range<u64>> = Vec::new();
    for pair in track.events().windows(2).filter(|pair| pair[0].edited) {
        match runs.last_mut() {
            Some(run) if run.end == pair[0].sample => run.end = pair[1].sample,
            _ => runs.push(pair[0].sample..pair[1].sample),
        }
    }
    runs.append(&mut track.doubts);
    runs.sort_by_key(|run| run.start);
    for run in runs.into_iter().filter(|run| !run.is_empty()) {
        match track.doubts.last_mut() {
            Some(doubt) if run.start < doubt.end => doubt.end = doubt.end.max(run.end),
            _ => track.doubts.push(run),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Checksum;
    use crate::project::Fingerprint;
    use crate::track::{TrackEdit, Viseme, Word};

    /// One word of two sounds, at 1,000 samples a second.
    fn said(text: &str, samples: Range<u64>) -> Track {
        let middle = samples.start.midpoint(samples.end);
        let shapes =
            [(0, Viseme::Sil), (samples.start, Viseme::Aa), (middle, Viseme::SS), (samples.end, Viseme::Sil)];
        let mut track =
            Track::new(1000, shapes.map(|(at, viseme)| Event::new(at, viseme, 1.0)).into()).unwrap();
        track.words = vec![Word { samples, text: text.into() }];
        track
    }

    /// Where the edited block lies, and the open doubts.
    fn after_analysis(fresh: Track, sound_crc32: u32) -> (Range<u64>, Vec<(u64, u64)>) {
        let recording =
            |sound_crc32| Some(Fingerprint { file: Checksum::of(&[]), sound_crc32, seconds: 2.0 });
        let mut track = said("us", 200..400);
        track.edit(&TrackEdit::Retype(2..3, Viseme::FF));
        let mut line = Line { track: track.into(), ..Line::default() };
        line.origin.fingerprint = recording(1);
        line.set_track_around_edits(fresh, None, 2.0, recording(sound_crc32));
        let block = line.track.events().windows(2).find(|pair| pair[0].viseme == Viseme::FF).unwrap();
        let doubts = line.track.open_doubts().map(|doubt| (doubt.start, doubt.end));
        (block[0].sample..block[1].sample, doubts.collect())
    }

    #[test]
    fn on_a_retake_an_edit_moves_with_its_word_and_asks_for_a_look() {
        assert_eq!(after_analysis(said("us", 600..1000), 2), (800..1000, vec![(800, 1000)]));
        assert_eq!(after_analysis(said("ice", 600..1000), 2), (300..400, vec![(300, 400)]));
        assert_eq!(after_analysis(said("us", 600..1000), 1), (300..400, vec![]));
    }
}
