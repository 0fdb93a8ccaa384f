//! Measuring an XLS workbook before it is read. Its reader copies a shared text into every cell that names it, so a
//! megabyte of such cells would take gigabytes. The records are those of [MS-XLS], section 2.4.

use std::io::{Cursor, Read};

use super::{MAX_BYTES, too_large};
use crate::formats::FormatError;

const FORMULA: u16 = 0x0006;
const END: u16 = 0x000a;
const CONTINUE: u16 = 0x003c;
const SHEET: u16 = 0x0085;
const SHARED_TEXTS: u16 = 0x00fc;
const CELL_WITH_SHARED_TEXT: u16 = 0x00fd;
const ARRAY_FORMULA: u16 = 0x0221;
const SHARED_FORMULA: u16 = 0x04bc;
const START: u16 = 0x0809;

/// A damaged workbook passes, and its reader says what is wrong.
pub(super) fn check_size(workbook: &[u8]) -> Result<(), FormatError> {
    let Some(stream) = stream_of(workbook) else { return Ok(()) };
    let mut sheet_starts = Vec::new();
    let mut text_lengths = Vec::new();
    let mut globals = records(&stream).take_while(|&(kind, _)| kind != END).peekable();
    while let Some((kind, data)) = globals.next() {
        if kind == SHEET {
            sheet_starts.extend(number_at(data, 0));
        } else if kind == SHARED_TEXTS {
            let rest = std::iter::from_fn(|| Some(globals.next_if(|&(kind, _)| kind == CONTINUE)?.1));
            let mut texts = SharedTexts { data: data.get(8..).unwrap_or_default(), rest };
            text_lengths = std::iter::from_fn(|| texts.next_length()).collect();
        }
    }
    let mut size_bytes = 0;
    for start in sheet_starts {
        size_bytes += unpacked_bytes(stream.get(start..).unwrap_or_default(), &text_lengths);
        if size_bytes > MAX_BYTES {
            return Err(too_large());
        }
    }
    Ok(())
}

fn stream_of(workbook: &[u8]) -> Option<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(workbook)).ok()?;
    let mut stream = Vec::new();
    file.open_stream("Workbook").or_else(|_| file.open_stream("Book")).ok()?.read_to_end(&mut stream).ok()?;
    Some(stream)
}

/// Each with its kind.
fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let &[kind_low, kind_high, low, high] = stream.split_off(..4)? else { return None };
        let data = stream.split_off(..usize::from(u16::from_le_bytes([low, high])))?;
        Some((u16::from_le_bytes([kind_low, kind_high]), data))
    })
}

fn number_at(data: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*data.get(offset..)?.first_chunk()?) as usize)
}

/// Of a sheet with all that its cells share written out.
fn unpacked_bytes(sheet: &[u8], text_lengths: &[usize]) -> u64 {
    let mut size_bytes = 0;
    let mut formulas = 0;
    let mut longest_shared_formula = 0;
    // A chart inside the sheet has a start and an end of its own.
    let mut starts = 0;
    let mut ends = 0;
    for (kind, data) in records(sheet) {
        size_bytes += 4 + data.len() as u64;
        match kind {
            START => starts += 1,
            END if ends + 1 >= starts => break,
            END => ends += 1,
            FORMULA => formulas += 1,
            SHARED_FORMULA | ARRAY_FORMULA => {
                longest_shared_formula = longest_shared_formula.max(data.len() as u64)
            }
            CELL_WITH_SHARED_TEXT => {
                let length = number_at(data, 6).and_then(|index| text_lengths.get(index));
                size_bytes += length.map_or(0, |&length| length as u64);
            }
            _ => {}
        }
    }
    size_bytes + formulas * longest_shared_formula
}

/// The table of shared texts, which goes on in further records.
struct SharedTexts<'a, Rest> {
    data: &'a [u8],
    rest: Rest,
}

impl<'a, Rest: Iterator<Item = &'a [u8]>> SharedTexts<'a, Rest> {
    /// In letters.
    fn next_length(&mut self) -> Option<usize> {
        const IS_WIDE: usize = 1;
        const HAS_PHONETICS: usize = 4;
        const HAS_STYLES: usize = 8;
        let letters = self.number(2)?;
        let mut flags = self.number(1)?;
        let styles = if flags & HAS_STYLES == 0 { 0 } else { self.number(2)? };
        let phonetics_bytes = if flags & HAS_PHONETICS == 0 { 0 } else { self.number(4)? };
        let mut letters_left = letters;
        loop {
            let letter_bytes = 1 + (flags & IS_WIDE);
            let letters_here = letters_left.min(self.data.len() / letter_bytes);
            self.data = &self.data[letters_here * letter_bytes..];
            letters_left -= letters_here;
            if letters_left == 0 {
                break;
            }
            // A text that goes on in the next record states its width again.
            self.data = self.rest.next()?;
            flags = self.number(1)?;
        }
        for _ in 0..4 * styles + phonetics_bytes {
            self.number(1)?;
        }
        Some(letters)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        let mut number = 0;
        for place in 0..bytes {
            while self.data.is_empty() {
                self.data = self.rest.next()?;
            }
            number |= usize::from(*self.data.split_off_first()?) << (8 * place);
        }
        Some(number)
    }
}
