//! Editing a track by hand. A block is an event up to the next one; what an edit touches is marked.

use std::ops::Range;

use super::{Event, MAX_EVENTS, MAX_SECONDS, SmolStr, Track, Viseme};
use crate::order;

/// Blocks that were copied: seconds from the first, and their whole length.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clipping {
    events: Vec<(f64, Event)>,
    length_s: f64,
}

impl Clipping {
    /// How many blocks it holds.
    pub fn block_count(&self) -> usize {
        self.events.len()
    }
}

/// Indices are of blocks; those past the end are ignored.
#[derive(Clone, Debug, PartialEq)]
pub enum TrackEdit {
    /// Moves the start of a block, as far as its neighbours allow.
    MoveBoundary {
        /// The block that starts there.
        index: usize,
        /// In samples; positive is later.
        by: i64,
        /// Takes all later blocks along. That does not mark them as edited.
        ripple: bool,
    },
    /// Moves blocks together, stretching the one before and squeezing the one after.
    Move {
        /// Those that keep their lengths.
        blocks: Range<usize>,
        /// In samples; positive is later.
        by: i64,
    },
    /// Makes two blocks of one.
    Split {
        /// The sample where the second starts.
        at: u64,
    },
    /// The first block takes the time of the others.
    Merge(Range<usize>),
    /// Leaves a rest.
    Delete(Range<usize>),
    /// Gives blocks another shape.
    Retype(Range<usize>, Viseme),
    /// Gives blocks a weight, clamped to 0–1.
    SetWeight(Range<usize>, f32),
    /// Chooses the blocks' 2D drawing, or leaves it to their visemes again.
    Pin(Range<usize>, Option<SmolStr>),
    /// Approves the blocks as they are, which settles doubts about them.
    Review(Range<usize>),
    /// Lets reanalysis replace the blocks again.
    Unmark(Range<usize>),
    /// Writes over whatever is there.
    Paste {
        /// The sample where it starts.
        at: u64,
        /// What was copied.
        clipping: Clipping,
    },
}

impl TrackEdit {
    /// What the undo menu calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::MoveBoundary { .. } => "boundary move",
            Self::Move { .. } => "move",
            Self::Split { .. } => "split",
            Self::Merge(_) => "merge",
            Self::Delete(_) => "delete",
            Self::Retype(..) => "shape change",
            Self::SetWeight(..) => "weight change",
            Self::Pin(..) => "pinned drawing",
            Self::Review(_) => "review",
            Self::Unmark(_) => "clearing of edit marks",
            Self::Paste { .. } => "paste",
        }
    }
}

impl Track {
    /// An edit that would pass a track's limits does nothing.
    pub fn edit(&mut self, edit: &TrackEdit) {
        match edit {
            TrackEdit::MoveBoundary { index, by, ripple } => {
                let end = if *ripple { self.events.len() } else { index + 1 };
                if self.shift(*index..end, *by) {
                    self.mark(&(index.saturating_sub(1)..index + 1));
                }
            }
            TrackEdit::Move { blocks, by } => {
                if self.shift(blocks.start..blocks.end + 1, *by) {
                    self.mark(&(blocks.start.saturating_sub(1)..blocks.end + 1));
                }
            }
            TrackEdit::Split { at } => self.split(*at),
            TrackEdit::Merge(blocks) => self.merge(blocks),
            TrackEdit::Delete(blocks) => {
                self.change(blocks, |event| *event = chosen(event.sample, Viseme::Sil, 1.0));
                self.merge(blocks);
            }
            TrackEdit::Retype(blocks, viseme) => self.change(blocks, |event| {
                let weight = if event.is_rest() { 1.0 } else { event.weight };
                *event = chosen(event.sample, *viseme, weight);
            }),
            TrackEdit::SetWeight(blocks, weight) => self.change(blocks, |event| {
                event.weight = if weight.is_nan() { event.weight } else { weight.clamp(0.0, 1.0) }
            }),
            TrackEdit::Pin(blocks, drawing) => self.change(blocks, |event| event.pin.clone_from(drawing)),
            TrackEdit::Review(blocks) => {
                for event in self.blocks_mut(blocks) {
                    event.reviewed = true;
                }
            }
            TrackEdit::Unmark(blocks) => {
                for event in self.blocks_mut(blocks) {
                    event.edited = false;
                    event.reviewed = false;
                }
            }
            TrackEdit::Paste { at, clipping } => {
                let place = |(seconds, event): &(f64, Event)| Event {
                    sample: at + self.sample_at(*seconds),
                    edited: true,
                    reviewed: true,
                    ..event.clone()
                };
                let events = clipping.events.iter().map(place).collect();
                self.overwrite(*at..at + self.sample_at(clipping.length_s), events);
            }
        }
    }

    /// Blocks for [`TrackEdit::Paste`].
    pub fn copy(&self, blocks: Range<usize>) -> Clipping {
        let events = self.events.get(blocks.start..blocks.end.min(self.events.len())).unwrap_or_default();
        let Some((first, last)) = events.first().zip(events.last()) else { return Clipping::default() };
        let since_s = |sample: u64| self.seconds(sample - first.sample);
        // The last event of a track has no end of its own.
        let length_s =
            self.events.get(blocks.end).map_or(since_s(last.sample) + 0.1, |next| since_s(next.sample));
        Clipping {
            events: events.iter().map(|event| (since_s(event.sample), event.clone())).collect(),
            length_s,
        }
    }

    /// The blocks that lie mostly within a span, such as a word's, or else the one at its middle.
    pub fn blocks_in(&self, span: &Range<u64>) -> Range<usize> {
        let first_from = |sample: u64| {
            let index = self.events.partition_point(|event| event.sample < sample);
            let around = index.checked_sub(1).map(|before| &self.events[before]).zip(self.events.get(index));
            index
                - usize::from(
                    around.is_some_and(|(before, after)| sample - before.sample < after.sample - sample),
                )
        };
        let blocks = first_from(span.start)..first_from(span.end);
        // A short word can lie inside one long block.
        let around = self.events.partition_point(|event| event.sample <= span.start.midpoint(span.end));
        if blocks.is_empty() { around.saturating_sub(1)..around } else { blocks }
    }

    /// The doubts that still lie over a block that nobody has reviewed.
    pub fn open_doubts(&self) -> impl Iterator<Item = &Range<u64>> {
        self.doubts.iter().filter(|doubt| {
            let blocks = &self.events[self.blocks_in(doubt)];
            blocks.is_empty() || blocks.iter().any(|event| !event.reviewed)
        })
    }

    /// Takes a span from a new analysis, except where blocks are hand work.
    /// `place` turns a sample of `fresh` into one of this track.
    pub fn take_analysis(&mut self, span: Range<u64>, fresh: &Track, place: impl Fn(u64) -> u64) {
        let is_whole = span.start == 0 && self.events.last().is_none_or(|last| last.sample <= span.end);
        if is_whole {
            self.expected_error_percent = fresh.expected_error_percent;
        }
        let placed = |event: &Event| Event { sample: place(event.sample), ..event.clone() };
        let fresh_events: Vec<Event> = fresh.events.iter().map(placed).collect();
        let mut merged = Vec::new();
        let by_hand = Event::is_hand_work;
        let parts: Vec<_> = within(&self.events, &span)
            .chunk_by(|a, b| by_hand(a) == by_hand(b))
            .map(<[_]>::to_vec)
            .collect();
        for (index, part) in parts.iter().enumerate() {
            let part_span = part[0].sample..parts.get(index + 1).map_or(span.end, |next| next[0].sample);
            merged.extend(if by_hand(&part[0]) { part.clone() } else { within(&fresh_events, &part_span) });
        }
        self.overwrite(span.clone(), merged);

        self.prosody.take(&span, &fresh.prosody.placed(&place));
        let place_span = |samples: &Range<u64>| place(samples.start)..place(samples.end);
        let is_inside = |samples: &Range<u64>| span.contains(&samples.start.midpoint(samples.end));
        self.doubts.retain(|doubt| !is_inside(doubt));
        self.doubts.extend(fresh.doubts.iter().map(place_span).filter(is_inside));
        order::sort_by_key(&mut self.doubts, |doubt| doubt.start);
        if !fresh.words.is_empty() {
            self.words.retain(|word| !is_inside(&word.samples));
            let words = fresh
                .words
                .iter()
                .map(|word| super::Word { samples: place_span(&word.samples), text: word.text.clone() });
            self.words.extend(words.filter(|word| is_inside(&word.samples)));
            order::sort_by_key(&mut self.words, |word| word.samples.start);
        }
    }

    fn blocks_mut(&mut self, blocks: &Range<usize>) -> &mut [Event] {
        let end = blocks.end.min(self.events.len());
        self.events.get_mut(blocks.start..end).unwrap_or_default()
    }

    fn change(&mut self, blocks: &Range<usize>, change: impl Fn(&mut Event)) {
        for event in self.blocks_mut(blocks) {
            change(event);
            event.edited = true;
        }
    }

    fn mark(&mut self, blocks: &Range<usize>) {
        self.change(blocks, |_| ());
    }

    fn merge(&mut self, blocks: &Range<usize>) {
        let count = self.blocks_mut(blocks).len();
        if count > 1 {
            self.events.drain(blocks.start + 1..blocks.start + count);
            self.events[blocks.start].edited = true;
        }
    }

    fn split(&mut self, at: u64) {
        let index = self.events.partition_point(|event| event.sample < at);
        if self.events.get(index).is_none_or(|event| event.sample > at) && self.has_room(1, at) {
            self.events.insert(index, in_force(&self.events, at));
            self.mark(&(index.saturating_sub(1)..index + 1));
        }
    }

    fn has_room(&self, more_events: usize, sample: u64) -> bool {
        self.events.len() + more_events <= MAX_EVENTS && sample <= MAX_SECONDS * u64::from(self.sample_rate)
    }

    /// What was in force at the end of the span goes on after it.
    fn overwrite(&mut self, span: Range<u64>, mut events: Vec<Event>) {
        if span.is_empty() || !self.has_room(events.len() + 1, span.end) {
            return;
        }
        events.push(in_force(&self.events, span.end));
        let replaced = self.events.partition_point(|event| event.sample < span.start)
            ..self.events.partition_point(|event| event.sample <= span.end);
        self.events.splice(replaced, events);
    }

    /// Moves the starts of some events, and the words, doubts and accents with them. Says whether they moved.
    fn shift(&mut self, moved: Range<usize>, by: i64) -> bool {
        let moved = moved.start..moved.end.min(self.events.len());
        let Some((first, last)) = self
            .events
            .get(moved.clone())
            .and_then(|events| Some((events.first()?.sample, events.last()?.sample)))
        else {
            return false;
        };
        let before = moved.start.checked_sub(1).map(|index| self.events[index].sample);
        let after = self.events.get(moved.end).map(|event| event.sample);
        // A squeezed block keeps 5 ms, so that it can still be seen and picked.
        let least = u64::from(self.sample_rate / 200).max(1);
        let room_before = before.map_or(first, |before| (first - before).saturating_sub(least));
        let room_after = after.map_or(MAX_SECONDS * u64::from(self.sample_rate) - last, |after| {
            (after - last).saturating_sub(least)
        });
        let by = by.clamp(-(room_before as i64), room_after as i64);
        if by == 0 {
            return false;
        }
        let earliest = before.unwrap_or(0);
        let latest = after.unwrap_or(u64::MAX);
        let follow = |sample: &mut u64| match *sample {
            at if (first..=last).contains(&at) || (at > last && after.is_none()) => {
                *sample = at.saturating_add_signed(by)
            }
            at if (earliest..first).contains(&at) => *sample = at.min(first.saturating_add_signed(by)),
            at if (last..latest).contains(&at) => *sample = at.max(last.saturating_add_signed(by)),
            _ => {}
        };
        for span in self.words.iter_mut().map(|word| &mut word.samples).chain(&mut self.doubts) {
            follow(&mut span.start);
            follow(&mut span.end);
        }
        for sample in self.prosody.samples_mut() {
            follow(sample);
        }
        for event in self.blocks_mut(&moved) {
            event.sample = event.sample.saturating_add_signed(by);
        }
        true
    }
}

/// A block whose shape was chosen by hand.
fn chosen(sample: u64, viseme: Viseme, weight: f32) -> Event {
    Event { reviewed: true, ..Event::new(sample, viseme, weight) }
}

/// The event in force at a sample, as if it started there.
fn in_force(events: &[Event], sample: u64) -> Event {
    let last = events[..events.partition_point(|event| event.sample <= sample)].last();
    last.map_or(Event::new(sample, Viseme::Sil, 1.0), |event| Event { sample, ..event.clone() })
}

/// The events that cover a span exactly.
fn within(events: &[Event], span: &Range<u64>) -> Vec<Event> {
    let later = events[events.partition_point(|event| event.sample <= span.start)..]
        .iter()
        .take_while(|event| event.sample < span.end);
    [in_force(events, span.start)].into_iter().chain(later.cloned()).collect()
}
