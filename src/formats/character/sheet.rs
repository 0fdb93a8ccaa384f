//! Finding the grid of a sprite sheet.

use std::cmp::Reverse;

use image::RgbaImage;

use crate::face::picture;
use crate::face::tiles::Grid;

/// Smaller cells would be the gaps within a drawing.
const MIN_CELL_PX: usize = 6;
/// How far a JPEG's paper strays from one colour.
const PAPER_TOLERANCE: u8 = 24;

/// The most equal cells that cut through no drawing. A strip without gaps is taken to be of squares.
pub(super) fn guess_grid(sheet: &RgbaImage) -> Grid {
    let width = sheet.width() as usize;
    let height = sheet.height() as usize;
    let paper = picture::pixels(sheet).first().copied().unwrap_or_default();
    let is_ink = |pixel: &[u8; 4]| match paper {
        [.., 0] => pixel[3] > PAPER_TOLERANCE,
        _ => (0..4).any(|channel| pixel[channel].abs_diff(paper[channel]) > PAPER_TOLERANCE),
    };
    let mut inked_columns = vec![0; width];
    let mut inked_rows = vec![0; height];
    for (row, inked_row) in picture::pixels(sheet).chunks(width.max(1)).zip(&mut inked_rows) {
        for (pixel, inked_column) in row.iter().zip(&mut inked_columns) {
            let ink = u32::from(*pixel != paper && is_ink(pixel));
            *inked_column += ink;
            *inked_row += ink;
        }
    }
    let squares = |long: usize, short: usize| {
        let count = (long / short.max(1)) as u32;
        if long.is_multiple_of(short) && Grid::COUNTS.contains(&count) { count } else { 1 }
    };
    match (most_cells(&inked_columns), most_cells(&inked_rows)) {
        (1, 1) => Grid { columns: squares(width, height), rows: squares(height, width) },
        (columns, rows) => Grid { columns, rows },
    }
}

/// Along one side, given how much ink each of its lines has. The last cells may be empty, as on a square texture.
fn most_cells(inked: &[u32]) -> u32 {
    // The tip of a drawing may stray over an edge.
    let stray = inked.iter().max().map_or(0, |most| most / 10);
    let rated = Grid::COUNTS.filter_map(|count| {
        let cells = count as usize;
        let edge = |cell: usize| cell * inked.len() / cells;
        let has_ink = |cell: usize| inked[edge(cell)..edge(cell + 1)].iter().any(|&ink| ink > 0);
        let cuts_ink = |cell: usize| inked[edge(cell) - 1].min(inked[edge(cell)]) > stray;
        let drawn = (0..cells).take_while(|&cell| has_ink(cell)).count();
        let is_filled_in_order = drawn > 1 && 2 * drawn >= cells && !(drawn..cells).any(has_ink);
        let fits = inked.len() / cells >= MIN_CELL_PX && is_filled_in_order && !(1..cells).any(cuts_ink);
        // Cells of whole pixels are far likelier.
        fits.then_some((inked.len().is_multiple_of(cells), drawn, Reverse(count)))
    });
    rated.max().map_or(1, |(.., Reverse(count))| count)
}
