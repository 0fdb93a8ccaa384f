//! The last pass of `--animate`: each drawing takes the name of the sound that it stands for.

use std::ops::Range;

use super::{OPENING_LEAD_TICKS, TICKS_PER_S, spans};
use crate::formats::Drawing;
use crate::formats::Naming;
use crate::track::{Event, Phone, Track, Word};

/// `drawn` in the alphabet of `source`, from which it was made. Rhubarb's formats show it as they show `drawn`.
pub(super) fn restore(drawn: &Track, source: &Track) -> Track {
    let naming = Naming::of(source);
    let mut track = Track::default();
    let samples_per_tick = u64::from(track.sample_rate() / TICKS_PER_S);
    let events = spans(drawn).into_iter().map(|(ticks, drawing)| {
        let sample = ticks.start * samples_per_tick;
        match longest_sound(source, ticks, drawing) {
            Some(sound) => Event { sample, ..sound.clone() },
            None => stand_in(sample, drawing, naming),
        }
    });
    track.add_batch(events.collect()).expect("its times are those of a valid track");
    track.end_sample = drawn.end_sample.map(|ticks| ticks * samples_per_tick);

    let moved = |samples: &Range<u64>| {
        track.sample_at(source.seconds(samples.start))..track.sample_at(source.seconds(samples.end))
    };
    let words =
        source.words.iter().map(|word| Word { samples: moved(&word.samples), ..word.clone() }).collect();
    let doubts = source.doubts.iter().map(moved).collect();
    track.prosody = source.prosody.placed(|sample| track.sample_at(source.seconds(sample)));
    track.words = words;
    track.doubts = doubts;
    track
}

/// Of the sounds that take a drawing, the one with the most time while it shows, or just after.
fn longest_sound(source: &Track, ticks: Range<u64>, drawing: Drawing) -> Option<&Event> {
    let from_s = ticks.start as f64 / f64::from(TICKS_PER_S);
    let to_s = (ticks.end + OPENING_LEAD_TICKS) as f64 / f64::from(TICKS_PER_S);
    let events = source.events();
    let start_s =
        |index: usize| events.get(index).map_or(f64::INFINITY, |event| source.seconds(event.sample));
    let overlap_s = |index: usize| start_s(index + 1).min(to_s) - start_s(index).max(from_s);
    let near = (source.index_at(from_s).unwrap_or(0)..).take_while(|&index| start_s(index) < to_s);
    let alike = near.filter(|&index| Drawing::of(&events[index]) == drawing);
    alike.max_by(|&a, &b| overlap_s(a).total_cmp(&overlap_s(b))).map(|index| &events[index])
}

/// For a drawing that no sound asked for, such as an in-between.
fn stand_in(sample: u64, drawing: Drawing, naming: Option<Naming>) -> Event {
    let event = Event::new(sample, drawing.viseme(), 1.0);
    match naming {
        Some(Naming::Rhubarb) => event.labelled(drawing.letter()),
        Some(Naming::PrestonBlair) => event.labelled(drawing.preston_blair()),
        // Only a label tells an l from an n.
        None if drawing == Drawing::H => event.labelled(Phone::L.name()),
        None => event,
    }
}
