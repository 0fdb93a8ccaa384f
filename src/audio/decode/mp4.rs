//! The encoder delay of an M4A file, which Symphonia parses but does not apply.

use std::io::{Read, Seek, SeekFrom};

use super::Trim;
use crate::audio::AudioError;

pub(super) fn is_mp4(head: &[u8]) -> bool {
    head.get(4..8) == Some(b"ftyp")
}

/// The content of the `moov` box (ISO/IEC 14496-12).
pub(super) struct Movie(Vec<u8>);

fn big_endian(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The contents of the boxes of one kind directly inside `content`.
fn boxes<'a>(mut content: &'a [u8], kind: &[u8; 4]) -> impl Iterator<Item = &'a [u8]> {
    let all = std::iter::from_fn(move || {
        let (whole, rest) = content.split_at_checked(big_endian(content.get(..4)?) as usize)?;
        content = rest;
        whole.get(4..)?.split_at_checked(4)
    });
    all.filter(move |(found, _)| found == kind).map(|(_, inner)| inner)
}

fn find<'a>(content: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    path.iter().try_fold(content, |content, kind| boxes(content, kind).next())
}

/// The field after the two dates in `mvhd`, `mdhd` (timescale) and `tkhd` (track number).
fn field_after_dates(header: &[u8]) -> Option<u64> {
    let start = if *header.first()? == 1 { 20 } else { 12 };
    header.get(start..start + 4).map(big_endian).filter(|&value| value != 0)
}

impl Movie {
    pub fn read(source: &mut (impl Read + Seek)) -> Result<Self, AudioError> {
        let file_bytes = source.seek(SeekFrom::End(0))?;
        let (mut position, mut movie) = (0, None);
        while position + 8 <= file_bytes {
            source.seek(SeekFrom::Start(position))?;
            let mut header = Vec::new();
            source.by_ref().take(16).read_to_end(&mut header)?;
            let bytes = match big_endian(&header[..4]) {
                0 => file_bytes - position,
                1 => big_endian(&header[8..]),
                bytes => bytes,
            };
            if bytes < 8 || bytes > file_bytes - position {
                // Tags appended after the last box are not boxes.
                if movie.is_some() && &header[4..8] != b"mdat" {
                    break;
                }
                return Err(AudioError::Truncated);
            }
            if &header[4..8] == b"moov" {
                source.seek(SeekFrom::Start(position + 8))?;
                source.by_ref().take(bytes - 8).read_to_end(movie.insert(Vec::new()))?;
            }
            position += bytes;
        }
        movie.map(Self).ok_or(AudioError::Truncated)
    }

    pub fn trim(&self, track_id: u32, sample_rate: u32) -> Option<Trim> {
        let edit = self.edit_list_trim(track_id, sample_rate);
        edit.filter(|trim| trim.skip > 0).or_else(|| self.itunes_trim()).or(edit)
    }

    fn edit_list_trim(&self, track_id: u32, sample_rate: u32) -> Option<Trim> {
        let has_id =
            |track: &&[u8]| find(track, &[b"tkhd"]).and_then(field_after_dates) == Some(track_id.into());
        let track = boxes(&self.0, b"trak").find(has_id)?;
        let movie_timescale = field_after_dates(find(&self.0, &[b"mvhd"])?)?;
        let media_timescale = field_after_dates(find(track, &[b"mdia", b"mdhd"])?)?;
        let list = find(track, &[b"edts", b"elst"])?;
        let width = if *list.first()? == 1 { 8 } else { 4 };
        // A negative media time is an empty edit, which places the track against a picture.
        let edit = list.get(8..)?.chunks_exact(2 * width + 4).find(|edit| edit[width] < 0x80)?;
        let frames =
            |ticks: &[u8], timescale| big_endian(ticks).saturating_mul(sample_rate.into()) / timescale;
        Some(Trim {
            skip: frames(&edit[width..2 * width], media_timescale),
            keep: Some(frames(&edit[..width], movie_timescale)).filter(|&frames| frames > 0),
        })
    }

    /// Apple's encoders write hexadecimal fields instead: zero, delay, padding, length.
    fn itunes_trim(&self) -> Option<Trim> {
        let tags = find(find(&self.0, &[b"udta", b"meta"])?.get(4..)?, &[b"ilst"])?;
        let is_gapless = |tag: &&[u8]| find(tag, &[b"name"]).is_some_and(|name| name.ends_with(b"iTunSMPB"));
        let value = find(boxes(tags, b"----").find(is_gapless)?, &[b"data"])?.get(8..)?;
        let mut fields =
            str::from_utf8(value).ok()?.split_whitespace().map(|hex| u64::from_str_radix(hex, 16).ok());
        Some(Trim { skip: fields.nth(1)??, keep: fields.nth(1)?.filter(|&frames| frames > 0) })
    }
}
