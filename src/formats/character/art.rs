//! Reading the pixels of a kit's files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use image::RgbaImage;
use rayon::prelude::*;

use super::sorting::{Sizes, Sorted};
use crate::face::tiles::{Kit, KitFile, Role, Tile, file_and_cell};
use crate::face::{image_file, picture};
use crate::formats::{self, FileError, InFile};
use crate::progress::Progress;

/// Files are decoded side by side, as many as come to this.
const BATCH_BYTES: usize = 128 << 20;

/// A drawing's name, and its left, top, width and height in its file.
type Cut<'a> = (&'a String, [u32; 4]);

pub(super) fn size_px(path: &Path) -> Result<[u32; 2], FileError> {
    // A JPEG is read whole for its header.
    formats::check_limited(path).in_file(path)?;
    image_file::size_px(&mut BufReader::new(File::open(path).in_file(path)?)).in_file(path)
}

pub(super) fn decode(path: &Path) -> Result<RgbaImage, FileError> {
    image_file::decode(&formats::read_limited(path).in_file(path)?).in_file(path)
}

/// The pixels of one of a kit's files, premultiplied.
pub(crate) fn read_art(kit: &Kit, path: &str) -> Result<RgbaImage, FileError> {
    let mut art = decode(&kit.folder.join(path))?;
    picture::premultiply(&mut art);
    Ok(art)
}

/// The same, cut down to its ink.
pub(crate) fn read_ink(kit: &Kit, path: &str) -> Result<RgbaImage, FileError> {
    let art = read_art(kit, path)?;
    Ok(picture::cropped(&art, Tile::find_ink(&art, [0, 0, art.width(), art.height()])))
}

/// Each drawing that is used, once. A sheet is decoded once for all its cells.
pub(super) fn read_tiles(
    kit: &Kit,
    sorted: &Sorted,
    sizes: &Sizes,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Vec<Tile>, FileError> {
    let wanted = Vec::from_iter(cuts_by_file(kit, sorted, warnings));
    let largest_bytes = wanted.iter().map(|&(path, _)| image_file::decoded_bytes(sizes[path])).max();
    let batch_size = (BATCH_BYTES / largest_bytes.unwrap_or(0).max(1)).clamp(1, 8);
    let mut tiles = Vec::new();
    let mut ink_bytes = 0;
    for (batches_done, batch) in wanted.chunks(batch_size).enumerate() {
        let done = batches_done * batch_size;
        progress.report_count(done as u64, Some(wanted.len() as u64)).in_file(&kit.folder)?;
        let images: Vec<_> = batch.par_iter().map(|(path, _)| decode(&kit.folder.join(path))).collect();
        for ((path, cuts), image) in batch.iter().zip(images) {
            let image = image?;
            if sizes[*path] != <[u32; 2]>::from(image.dimensions()) {
                return Err(FileError::new(&kit.folder.join(path), "it changed while it was being read"));
            }
            for &(name, cell_px) in cuts {
                let ink_px @ [.., width, height] = Tile::find_ink(&image, cell_px);
                ink_bytes += image_file::decoded_bytes([width, height]);
                if ink_bytes > image_file::MAX_BYTES {
                    let cause = "its tiles come to more than the limit of 512 MB decoded";
                    return Err(FileError::new(&kit.folder, cause));
                }
                tiles.push(Tile::new(name.clone(), &image, cell_px, ink_px));
            }
        }
    }
    Ok(tiles)
}

fn cuts_by_file<'a>(
    kit: &Kit,
    sorted: &'a Sorted,
    warnings: &mut Vec<String>,
) -> BTreeMap<&'a str, Vec<Cut<'a>>> {
    let mouths = sorted.mouths.values().flat_map(|(_, shapes)| shapes.values());
    let eyes = sorted.eyes.values().chain(sorted.own_eyes.values()).flat_map(BTreeMap::values);
    let mut wanted: BTreeMap<&str, Vec<Cut>> = BTreeMap::new();
    for drawing in BTreeSet::from_iter(mouths.chain(eyes)) {
        let (path, cell) = file_and_cell(drawing);
        let file = kit.files.binary_search_by(|file| file.path.as_str().cmp(path)).map(|at| &kit.files[at]);
        match (file, cell) {
            (Ok(&KitFile { size_px: [width, height], .. }), None) => {
                wanted.entry(path).or_default().push((drawing, [0, 0, width, height]));
            }
            (Ok(KitFile { role: Role::Sheet(Some(grid)), size_px, .. }), Some(cell))
                if grid.cells().contains(&cell) && grid.columns <= size_px[0] && grid.rows <= size_px[1] =>
            {
                wanted.entry(path).or_default().push((drawing, grid.cell_px(cell, *size_px)));
            }
            _ => warnings.push(format!("{drawing} was given to a shape, but is not there")),
        }
    }
    wanted
}
