//! A 2D character's folder. Nothing in it is ever written, except the side file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::sorting::{self, MIN_LOOSE_TILES, Sizes, Sorted, is_mouth_folder, names_a_view, stem};
use super::{art, mouth_names, naming, sheet};
use crate::face::tiles::{Eyes, Kit, KitFile, Layout, Lids, Mouths, Orientation, Pose, Role};
use crate::formats::text::some_of;
use crate::formats::{self, FileError, InFile};
use crate::progress::Progress;

pub(crate) const IMAGE_EXTENSIONS: &[&str] = &["png", "webp", "jpg", "jpeg"];
const OTHER_ART_EXTENSIONS: &[&str] =
    &["svg", "gif", "tif", "tiff", "bmp", "tga", "psd", "kra", "ase", "aseprite"];
const MAX_ENTRIES: usize = 20_000;

/// The character's own folder, given that or its `mouths`.
pub(super) fn root(folder: &Path) -> Result<PathBuf, FileError> {
    let mut folder = folder.canonicalize().in_file(folder)?;
    if folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("mouths")) && !has_images(&folder) {
        folder.pop();
    }
    Ok(folder)
}

/// The kit as `layout` has it assigned.
pub(crate) fn read_kit(
    folder: &Path,
    layout: &Layout,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Kit, FileError> {
    let images = list_images(folder, warnings)?;
    refuse_other_folders(folder, &images)?;
    let mut sizes = Sizes::new();
    for path in images {
        let size_px = art::size_px(&folder.join(&path))?;
        sizes.insert(path, size_px);
    }
    let mut kit = Kit { folder: folder.to_owned(), assigned: layout.assigned.clone(), ..Kit::default() };
    let mut sorted = sorting::sort(&kit.name(), &sizes, layout);
    warnings.append(&mut sorted.warnings);
    for (path, &role) in &sorted.roles {
        let role = match role {
            Role::Sheet(None) => {
                progress.check().in_file(folder)?;
                Role::Sheet(Some(sheet::guess_grid(&art::decode(&folder.join(path))?)))
            }
            role => role,
        };
        let modified = folder.join(path).metadata().and_then(|file| file.modified()).ok();
        kit.files.push(KitFile { path: path.clone(), size_px: sizes[path], modified, role });
    }
    kit.tiles = art::read_tiles(&kit, &sorted, &sizes, progress, warnings)?;
    assemble(&mut kit, &sorted);
    let unused = kit.unused();
    if !unused.is_empty() {
        let advice = "drag them onto shapes in the Face workspace";
        warnings.push(format!("these drawings are not used: {}; {advice}", some_of(unused)));
    }
    warnings.extend(kit.missing_closures(layout));
    Ok(kit)
}

/// Turns names into indices, and leaves out the drawings that were not found.
fn assemble(kit: &mut Kit, sorted: &Sorted) {
    let indices: BTreeMap<_, _> = kit.tiles.iter().map(|tile| tile.path.clone()).zip(0..).collect();
    let eyes_of = |named: &BTreeMap<Lids, String>| -> Eyes {
        named.iter().filter_map(|(&lids, drawing)| Some((lids, *indices.get(drawing)?))).collect()
    };
    for (&view, (set, shapes)) in &sorted.mouths {
        let tiles = shapes.iter().filter_map(|(&shape, drawing)| Some((shape, *indices.get(drawing)?)));
        kit.mouths.insert(view, Mouths { set: *set, tiles: tiles.collect() });
    }
    kit.mouths.retain(|_, mouths| !mouths.tiles.is_empty());
    kit.eyes = sorted.eyes.iter().map(|(&orientation, named)| (orientation, eyes_of(named))).collect();
    kit.eyes.retain(|_, eyes| !eyes.is_empty());
    let tile_eyes =
        sorted.own_eyes.iter().filter_map(|(path, named)| Some((*indices.get(path)?, eyes_of(named))));
    kit.tile_eyes = tile_eyes.collect();
    let front_only = kit.mouths.keys().all(|&(orientation, _)| orientation == Orientation::Front);
    let poses = kit.files.iter().filter(|file| file.role == Role::Pose).map(|file| Pose {
        path: file.path.clone(),
        size_px: file.size_px,
        named_facing: naming::facing(naming::without_ending(&file.path), front_only),
        named_family: naming::family(stem(&file.path)),
        eyes: sorted.own_eyes.get(&file.path).map(eyes_of).unwrap_or_default(),
    });
    kit.poses = poses.collect();
}

fn has_images(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| formats::has_ending(&entry.path(), IMAGE_EXTENSIONS))
}

/// Paths from the folder.
fn list_images(folder: &Path, warnings: &mut Vec<String>) -> Result<Vec<String>, FileError> {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).max_depth(6).sort_by_file_name().into_iter();
    let mut images = Vec::new();
    let mut other_art = Vec::new();
    for (count, entry) in
        walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).enumerate()
    {
        let entry = entry.map_err(std::io::Error::from).in_file(folder)?;
        let relative = entry.path().strip_prefix(folder).ok().and_then(Path::to_str);
        if count == MAX_ENTRIES {
            return Err(FileError::new(
                folder,
                "it has over 20,000 files, so it is not one character's folder",
            ));
        } else if entry.path_is_symlink()
            && !entry.path().canonicalize().is_ok_and(|real| real.starts_with(folder))
        {
            warnings.push(format!(
                "{} is a link that leaves the folder, and is not used",
                entry.path().display()
            ));
        } else if let Some(path) = relative
            && formats::has_ending(entry.path(), IMAGE_EXTENSIONS)
            && entry.path().is_file()
        {
            images.push(path.replace(std::path::MAIN_SEPARATOR, "/"));
        } else if formats::has_ending(entry.path(), OTHER_ART_EXTENSIONS) {
            other_art.extend(relative.map(str::to_owned));
        }
    }
    if images.is_empty() && !other_art.is_empty() {
        let cause =
            format!("it has no PNG, WebP or JPEG images; export {} and the like as PNG", other_art[0]);
        return Err(FileError::new(folder, cause));
    } else if !other_art.is_empty() {
        warnings
            .push(format!("only PNG, WebP and JPEG are read, so these are not used: {}", some_of(other_art)));
    }
    Ok(images)
}

/// One character must never wear another's mouth.
fn refuse_other_folders(folder: &Path, images: &[String]) -> Result<(), FileError> {
    let owners = sorting::by_subfolder(images).into_iter().filter_map(|(subfolder, paths)| {
        let names: Vec<_> = subfolder.split('/').collect();
        let has_set = || {
            let found = mouth_names::guess(&Vec::from_iter(paths.iter().map(|path| stem(path))), false);
            found.is_some_and(|guess| guess.file_count() >= MIN_LOOSE_TILES)
        };
        match names.iter().position(|name| is_mouth_folder(name)) {
            Some(at) => Some((names[..at].join("/"), true)),
            None if naming::names_a_mouth(names[0]) && names.len() > 1 => Some((String::new(), true)),
            None => (!names_a_view(subfolder) && has_set()).then(|| (subfolder.to_owned(), false)),
        }
    });
    let (named, loose): (BTreeSet<_>, BTreeSet<_>) = owners.partition(|&(_, is_named)| is_named);
    let is_one = match named.first() {
        Some((first, _)) => named.len() == 1 && first.is_empty(),
        None => loose.len() < 2,
    };
    let inside: Vec<_> =
        named.iter().chain(&loose).map(|(name, _)| &**name).filter(|name| !name.is_empty()).take(8).collect();
    match (images.is_empty(), is_one) {
        (true, _) => Err(FileError::new(folder, "there are no images in it, so it is not a 2D character")),
        (_, false) => Err(FileError::new(
            folder,
            format!("it holds characters; open one of them: {}", inside.join(", ")),
        )),
        _ => Ok(()),
    }
}
