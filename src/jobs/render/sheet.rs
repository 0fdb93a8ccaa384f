//! A contact sheet: the frames where the mouth changes, side by side.

use std::path::{Path, PathBuf};

use epaint::{FontId, pos2};
use image::{RgbaImage, imageops};

use super::captions::{Spoken, spoken_words};
use super::frame_source::FrameSource;
use super::lettering::Lettering;
use super::{Render, write_png};
use crate::face::picture;
use crate::formats::{FileError, FileKind, InFile};

const CELL_PX: u32 = 240;
const LABEL_PX: u32 = 28;
/// The row for a cell's word, on a line that has words.
const WORD_PX: u32 = 22;
const GAP_PX: u32 = 4;
const COLUMNS: usize = 8;
/// A long line goes on to further sheets, named `-2`, `-3` and so on.
const CELLS_PER_SHEET: usize = 30 * COLUMNS;
const PAPER: [u8; 4] = [0x1e, 0x21, 0x27, 0xff];

pub(super) fn write(render: &Render, first_path: &Path) -> Result<Vec<PathBuf>, FileError> {
    let mut frame_source = FrameSource::new(render, Some([CELL_PX; 2]), true)?;
    let changes = frame_source.changes();
    let words = spoken_words(&render.line);
    let word_px = if words.is_empty() { 0 } else { WORD_PX };
    let mut lettering = Lettering::new(FontId::proportional(15.0));
    let pages = (1..).map(|page| (page_path(first_path, page), FileKind::ContactSheet { page }));
    let page_count = changes.len().div_ceil(CELLS_PER_SHEET);
    for (path, kind) in pages.clone().take(page_count) {
        render.guard.check(&path, kind)?;
    }
    let mut paths = Vec::new();
    let corner = |column: usize, row: usize| {
        (
            GAP_PX + column as u32 * (CELL_PX + GAP_PX),
            GAP_PX + row as u32 * (CELL_PX + word_px + LABEL_PX + GAP_PX),
        )
    };
    for (cells, (path, kind)) in changes.chunks(CELLS_PER_SHEET).zip(pages.clone()) {
        let (width, height) = corner(cells.len().min(COLUMNS), cells.len().div_ceil(COLUMNS));
        let mut sheet = RgbaImage::from_pixel(width, height, PAPER.into());
        for (at, (frame, shape)) in cells.iter().enumerate() {
            let done = paths.len() * CELLS_PER_SHEET + at;
            render.line.progress.report_count(done as u64, Some(changes.len() as u64)).in_file(&path)?;
            let mut cell = frame_source.picture(*frame).in_file(&path)?;
            picture::flatten(&mut cell, render.background());
            let (x, y) = corner(at % COLUMNS, at / COLUMNS);
            imageops::replace(&mut sheet, &cell, x.into(), y.into());
            let label = format!("{:.3} s  ·  frame {frame}  ·  {shape}", frame_source.seconds(*frame));
            let below = |down_px: u32| pos2((x + 4) as f32, (y + CELL_PX + 5 + down_px) as f32);
            let word = word_near(&words, frame_source.seconds(*frame)..frame_source.seconds(frame + 1));
            lettering.write(&mut sheet, below(0), word.unwrap_or_default(), 1.0);
            lettering.write(&mut sheet, below(word_px), &label, if words.is_empty() { 1.0 } else { 0.65 });
        }
        render.guard.save(&path, kind, |out| write_png(out, sheet, kind))?;
        paths.push(path);
    }
    // Pages left by a longer line would pass for the rest of this one.
    for (stale, kind) in pages.skip(page_count) {
        if FileKind::at(&stale).in_file(&stale)? != Some(kind) {
            break;
        }
        std::fs::remove_file(&stale).in_file(&stale)?;
    }
    Ok(paths)
}

/// The word with the most time in a frame.
fn word_near<'a>(words: &[Spoken<'a>], frame_s: std::ops::Range<f64>) -> Option<&'a str> {
    let later = &words[words.partition_point(|word| word.span_s.end <= frame_s.start)..];
    let overlap_s = |word: &Spoken| word.span_s.end.min(frame_s.end) - word.span_s.start.max(frame_s.start);
    let during = later.iter().take_while(|word| word.span_s.start < frame_s.end);
    during.max_by(|a, b| overlap_s(a).total_cmp(&overlap_s(b))).map(|word| word.text)
}

fn page_path(first_path: &Path, page: usize) -> PathBuf {
    if page == 1 {
        return first_path.to_owned();
    }
    let mut name = first_path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{page}.png"));
    first_path.with_file_name(name)
}
