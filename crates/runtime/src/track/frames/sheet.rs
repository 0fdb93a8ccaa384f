//! Sharing out frames among the drawings that want them.

use std::ops::Range;

use super::{Hold, Holds, Rank};

/// A drawing's time before stepping, in fractional frames.
pub(super) struct Span<D> {
    pub start: f64,
    pub end: f64,
    pub drawing: D,
    pub rank: Rank,
}

/// `hold` is the fewest frames that a drawing stays.
pub(super) fn fill_in<D: Clone + PartialEq>(spans: &[Span<D>], frame_count: usize, hold: usize) -> Holds<D> {
    let mut sheet = Sheet { spans, owners: vec![None; frame_count], hold };
    sheet.place(Rank::Pinned);
    sheet.place(Rank::Closure);
    sheet.hold_closures();
    sheet.fill_gaps();
    sheet.into_holds()
}

/// An exposure sheet being filled in.
struct Sheet<'a, D> {
    spans: &'a [Span<D>],
    /// For each frame, an index into `spans`.
    owners: Vec<Option<u32>>,
    hold: usize,
}

impl<D: Clone + PartialEq> Sheet<'_, D> {
    fn span(&self, owner: u32) -> &Span<D> {
        &self.spans[owner as usize]
    }

    /// Gives every span of a rank one frame, and only then the rest of its frames.
    fn place(&mut self, rank: Rank) {
        let count = self.owners.len() as f64;
        let ranked = (0..).zip(self.spans).filter(|(_, s)| s.rank == rank && s.end > 0.0 && s.start < count);
        for (owner, span) in ranked.clone() {
            let middle = span.start.max(0.0).midpoint(span.end.min(count)) as usize;
            let frame = match self.owners[middle] {
                None => middle,
                Some(other) if self.span(other).drawing == span.drawing => continue,
                Some(other) if other < owner => middle + 1,
                Some(_) => middle.saturating_sub(1),
            };
            if let Some(slot) = self.owners.get_mut(frame) {
                slot.get_or_insert(owner);
            }
        }
        for (owner, span) in ranked {
            for slot in &mut self.owners[span.start.round() as usize..span.end.min(count).round() as usize] {
                slot.get_or_insert(owner);
            }
        }
    }

    /// Stretches closures to the minimum hold where that leaves their neighbours theirs.
    /// Earlier is tried first, since viewers forgive an early mouth.
    fn hold_closures(&mut self) {
        let mut start = 0;
        while let Some(&owner) = self.owners.get(start) {
            let mut end = self.run_end(start);
            if owner.is_some_and(|owner| self.span(owner).rank == Rank::Closure) {
                while end - start < self.hold {
                    let has_room = |frames: Option<&[Option<u32>]>| {
                        frames.is_some_and(|frames| frames.iter().all(Option::is_none))
                    };
                    if has_room(start.checked_sub(self.hold + 1).map(|from| &self.owners[from..start])) {
                        start -= 1;
                    } else if has_room(self.owners.get(end..=end + self.hold)) {
                        end += 1;
                    } else {
                        break;
                    }
                    self.owners[start..end].fill(owner);
                }
            }
            start = end;
        }
    }

    fn run_end(&self, start: usize) -> usize {
        start + self.owners[start..].iter().take_while(|&&owner| owner == self.owners[start]).count()
    }

    fn fill_gaps(&mut self) {
        let mut start = 0;
        while start < self.owners.len() {
            let end = self.run_end(start);
            if self.owners[start].is_none() {
                self.fill(start..end);
            }
            start = end;
        }
    }

    /// A change of drawing is judged on the whole of its hold.
    fn fill(&mut self, gap: Range<usize>) {
        let mut frame = gap.start;
        let mut current = None;
        while frame < gap.end {
            let hold = frame..(frame + self.hold).min(gap.end);
            let same = |owner: u32| current.is_some_and(|c| self.span(c).drawing == self.span(owner).drawing);
            let next = self.longest_in(hold.clone());
            let too_late = current.is_some() && hold.len() < self.hold;
            let end = if too_late || same(next) || same(self.longest_in(frame..frame + 1)) {
                frame + 1
            } else {
                current = Some(next);
                hold.end
            };
            self.owners[frame..end].fill(current);
            frame = end;
        }
    }

    /// The span with the most time in some frames. Those that are already placed come last.
    fn longest_in(&self, frames: Range<usize>) -> u32 {
        let from = frames.start as f64;
        let to = frames.end as f64;
        let first = self.spans.partition_point(|span| span.end <= from);
        let claims = (first as u32..).zip(&self.spans[first..]).take_while(|(_, span)| span.start < to).map(
            |(owner, span)| (span.rank == Rank::Ordinary, span.end.min(to) - span.start.max(from), owner),
        );
        claims.max_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map_or(0, |(.., owner)| owner)
    }

    fn into_holds(self) -> Holds<D> {
        let mut holds: Vec<Hold<D>> = Vec::new();
        for (frame, &owner) in self.owners.iter().flatten().enumerate() {
            let drawing = &self.span(owner).drawing;
            match holds.last_mut() {
                Some(hold) if hold.drawing == *drawing => hold.frames.end = frame + 1,
                _ => holds.push(Hold { frames: frame..frame + 1, drawing: drawing.clone() }),
            }
        }
        Holds(holds)
    }
}
