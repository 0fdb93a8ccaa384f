//! The first pass: the drawing that each sound would get if there were time for them all.

use super::{TICKS_PER_S, from_starts};
use crate::formats::rhubarb::Shape;
use crate::track::{Event, MAX_SECONDS, Phone, Track, Viseme};

/// A shorter or weaker vowel never gets the jaw wide open.
const WIDE_OPEN_TICKS: u64 = 8;
const WIDE_OPEN_WEIGHT: f32 = 0.6;
/// A shorter diphthong shows only its main shape.
const GLIDE_TICKS: u64 = 15;
/// The tongue is not seen in a shorter l.
const LONG_L_TICKS: u64 = 7;
/// How far ahead the lips take on the shape of a coming vowel.
const COLOUR_TICKS: u64 = 12;

pub(super) fn draw_sounds(track: &Track) -> Track {
    let tick = |seconds: f64| (seconds.min(MAX_SECONDS as f64) * f64::from(TICKS_PER_S) + 1e-6) as u64;
    let end = tick(track.end_seconds());
    let (mut starts, mut next_start) = (Vec::new(), end);
    // The start and shape of the next sound that the lips make, as opposed to the tongue.
    let mut coming: Option<(u64, Shape)> = None;
    for event in track.events().iter().rev() {
        let start = tick(track.seconds(event.sample));
        let length = next_start.saturating_sub(start);
        next_start = start;
        let (shape, glide) = shapes_of(event, length);
        starts.extend(glide.filter(|_| length >= GLIDE_TICKS).map(|glide| (start + length * 3 / 5, glide)));
        if is_made_by_tongue(event) {
            let vowel = coming.filter(|&(vowel_start, _)| vowel_start - start <= COLOUR_TICKS.max(length));
            starts.push((start, vowel.map_or(shape, |(_, vowel)| coloured(event.viseme, shape, vowel))));
        } else {
            coming = Some((start, shape));
            starts.push((start, shape));
        }
    }
    from_starts(starts.into_iter().rev(), end)
}

fn is_made_by_tongue(event: &Event) -> bool {
    use Viseme::*;
    matches!(event.viseme, TH | DD | Kk | CH | SS | Nn | RR)
        && Shape::kept_by(event).is_none()
        && !event.is_rest()
}

/// A sound's shape, and the one that it glides to.
fn shapes_of(event: &Event, length: u64) -> (Shape, Option<Shape>) {
    let plain = Shape::of(event);
    let open =
        if length >= WIDE_OPEN_TICKS && event.weight >= WIDE_OPEN_WEIGHT { Shape::D } else { Shape::C };
    let phone = event.label.as_deref().and_then(Phone::from_name);
    match (phone.filter(|_| !event.is_rest()), plain) {
        (Some(Phone::AY), _) => (open, Some(Shape::B)),
        (Some(Phone::AW), Shape::F) if length >= GLIDE_TICKS => (Shape::C, Some(Shape::F)),
        (Some(Phone::AW), Shape::F) => (Shape::E, None),
        (Some(Phone::OW), Shape::E) => (Shape::E, Some(Shape::F)),
        (Some(Phone::OY | Phone::EY), _) => (plain, Some(Shape::B)),
        (Some(Phone::ER), _) => (Shape::E, None),
        (Some(Phone::AH | Phone::AX), Shape::D) => (Shape::C, None),
        (_, Shape::D) => (open, None),
        (_, Shape::H) if length < LONG_L_TICKS => (Shape::B, None),
        _ => (plain, None),
    }
}

/// The lips round for the "oo" of "soon" during its s, and the jaw drops for "car" during its k.
fn coloured(consonant: Viseme, shape: Shape, vowel: Shape) -> Shape {
    match (consonant, vowel) {
        _ if shape == Shape::H => shape,
        (_, Shape::F) | (Viseme::CH, Shape::E) => Shape::F,
        (Viseme::Kk | Viseme::RR, Shape::E) => Shape::E,
        (Viseme::Kk, Shape::C | Shape::D) => Shape::C,
        _ => shape,
    }
}
