//! What is burnt into a review clip: each frame's number, and the words as they are said.

use std::ops::Range;

use epaint::{FontId, Pos2, Rect, Vec2, pos2, vec2};
use image::RgbaImage;

use super::Render;
use super::lettering::{Lettering, lay_over};
use crate::formats::Export;

/// A longer pause starts a new caption.
const PAUSE_S: f64 = 0.22;
/// A caption comes this long before its first word, and stays this long after its last.
const MARGIN_S: f64 = 0.2;
const WAITING_WORD_OPACITY: f32 = 0.5;
const BACKING_OPACITY: f32 = 0.65;

/// A word, in the audio's time.
pub(super) struct Spoken<'a> {
    pub span_s: Range<f64>,
    pub text: &'a str,
}

pub(super) fn spoken_words<'a>(line: &Export<'a>) -> Vec<Spoken<'a>> {
    let audio_s = |sample| line.inputs.timing.audio_seconds(line.track.seconds(sample));
    let words = line.track.words.iter();
    words
        .map(|word| Spoken {
            span_s: audio_s(word.samples.start)..audio_s(word.samples.end),
            text: &word.text,
        })
        .collect()
}

pub(super) struct Captions<'a> {
    size_px: Vec2,
    /// Of the letters.
    height_px: f32,
    digits: Option<Lettering>,
    letters: Lettering,
    /// Each fits on one row.
    rows: Vec<Vec<Spoken<'a>>>,
}

impl<'a> Captions<'a> {
    /// `None` if the render has none.
    pub fn new(render: &Render<'a>, size_px: [u32; 2]) -> Option<Self> {
        let options = render.options;
        if !options.shows_frame_numbers && !options.shows_words {
            return None;
        }
        let size_px = Vec2::from(size_px.map(|side| side as f32));
        let height_px = (size_px.min_elem() / 22.0).round().clamp(9.0, 96.0);
        let mut captions = Self {
            size_px,
            height_px,
            digits: options.shows_frame_numbers.then(|| Lettering::new(FontId::monospace(height_px))),
            letters: Lettering::new(FontId::proportional(height_px)),
            rows: Vec::new(),
        };
        if options.shows_words {
            captions.break_into_rows(spoken_words(&render.line));
        }
        Some(captions)
    }

    fn advance_px(&mut self, word: &str) -> f32 {
        self.letters.size_px(word).x + 0.3 * self.height_px
    }

    fn break_into_rows(&mut self, words: Vec<Spoken<'a>>) {
        let mut width_px = 0.0;
        for word in words {
            let advance_px = self.advance_px(word.text);
            width_px += advance_px;
            let follows = |row: &&mut Vec<Spoken>| {
                row.last().is_some_and(|last| word.span_s.start - last.span_s.end < PAUSE_S)
            };
            match self.rows.last_mut().filter(follows) {
                Some(row) if width_px < 0.9 * self.size_px.x => row.push(word),
                _ => {
                    self.rows.push(vec![word]);
                    width_px = advance_px;
                }
            }
        }
    }

    pub fn burn_in(&mut self, picture: &mut RgbaImage, frame: usize, fps: f64) {
        let inset_px = 0.6 * self.height_px;
        if let Some(digits) = &mut self.digits {
            let text = format!("{frame:04}");
            let place = Rect::from_min_size(pos2(inset_px, inset_px), digits.size_px(&text));
            darken(picture, place.expand2(vec2(0.3, 0.1) * self.height_px));
            digits.write(picture, place.min, &text, 1.0);
        }
        let audio_s = (frame as f64 + 0.5) / fps;
        let Some(row) = self.row_at(audio_s) else { return };
        let words: Vec<_> =
            self.rows[row].iter().map(|word| (word.text, word.span_s.contains(&audio_s))).collect();
        let width_px =
            words.iter().map(|(text, _)| self.advance_px(text)).sum::<f32>() - 0.3 * self.height_px;
        let size = vec2(width_px, self.letters.size_px("x").y);
        let mut corner = Pos2::new(0.5 * (self.size_px.x - size.x), self.size_px.y - inset_px - size.y);
        darken(picture, Rect::from_min_size(corner, size).expand2(vec2(0.4, 0.15) * self.height_px));
        for (text, is_being_said) in words {
            self.letters.write(picture, corner, text, if is_being_said { 1.0 } else { WAITING_WORD_OPACITY });
            corner.x += self.advance_px(text);
        }
    }

    fn row_at(&self, audio_s: f64) -> Option<usize> {
        let next = self.rows.partition_point(|row| row[0].span_s.start <= audio_s);
        let is_near = |&at: &usize| {
            let words = self.rows.get(at).and_then(|row| row.first().zip(row.last()));
            words.is_some_and(|(first, last)| {
                (first.span_s.start - MARGIN_S..last.span_s.end + MARGIN_S).contains(&audio_s)
            })
        };
        next.checked_sub(1).into_iter().chain([next]).find(is_near)
    }
}

fn darken(picture: &mut RgbaImage, area: Rect) {
    for y in area.top() as u32..(area.bottom() as u32).min(picture.height()) {
        for x in area.left() as u32..(area.right() as u32).min(picture.width()) {
            lay_over(&mut picture[(x, y)].0, [0, 0, 0, 255], BACKING_OPACITY);
        }
    }
}
