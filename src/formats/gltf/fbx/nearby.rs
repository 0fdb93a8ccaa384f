//! The files around an FBX file in which its textures and materials are looked for. No link is followed.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use crate::formats;

pub(super) const PICTURE_ENDINGS: &[&str] = &["png", "tga", "jpg", "jpeg", "bmp", "webp", "tif", "tiff"];
/// A folder of one of these names counts when it lies beside the model's own.
const TEXTURE_FOLDERS: &[&str] = &["textures", "texture", "tex", "maps", "materials"];
/// A model may lie at the top of a great many other files.
const MAX_FILES_SEEN: usize = 20_000;
const MAX_PROJECT_FILES_SEEN: usize = 200_000;

pub(super) struct Nearby {
    pub folder: PathBuf,
    /// The `Assets` folder of the Unity project that has imported the model.
    assets: Option<PathBuf>,
    near: OnceCell<Vec<PathBuf>>,
    in_project: OnceCell<Vec<PathBuf>>,
}

impl Nearby {
    pub fn new(folder: &Path, is_imported_by_unity: bool) -> Self {
        let assets = folder.ancestors().find(|above| is_imported_by_unity && above.ends_with("Assets"));
        Self {
            folder: folder.to_owned(),
            assets: assets.map(Path::to_owned),
            near: OnceCell::new(),
            in_project: OnceCell::new(),
        }
    }

    /// Those in and below the model's folder, and in a folder of textures beside it.
    fn near(&self) -> &[PathBuf] {
        self.near.get_or_init(|| {
            let is_for_textures = |entry: &DirEntry| {
                TEXTURE_FOLDERS.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name))
            };
            let beside = self.folder.parent().into_iter().flat_map(entries);
            let beside = beside.filter(|entry| is_for_textures(entry) && is_folder(entry));
            let mut folders = VecDeque::from([self.folder.clone()]);
            folders.extend(beside.map(|entry| entry.path()));
            files_below(folders, MAX_FILES_SEEN)
        })
    }

    fn in_project(&self) -> &[PathBuf] {
        self.in_project.get_or_init(|| {
            let mut files = files_below(self.assets.iter().cloned().collect(), MAX_PROJECT_FILES_SEEN);
            let shared_steps =
                |file: &PathBuf| file.iter().zip(&self.folder).take_while(|(a, b)| a == b).count();
            files.sort_by_cached_key(|file| std::cmp::Reverse(shared_steps(file)));
            files
        })
    }

    /// Nearest first. The rest of a Unity project is listed only if it is reached.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.near().iter().chain(std::iter::once_with(|| self.in_project()).flatten())
    }

    /// The paths in an FBX file are those of its author's machine, so this goes by the name, and then by the
    /// folders before it. It takes another ending too, since a Photoshop file is usually shipped as something else.
    pub fn picture(&self, steps: &[String]) -> Option<PathBuf> {
        let stem = Path::new(steps.last()?).file_stem()?;
        let is_named = |path: &&PathBuf| {
            path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
                && formats::has_ending(path, PICTURE_ENDINGS)
        };
        let likeness = |path: &&PathBuf| {
            let pairs = path.iter().rev().zip(steps.iter().rev());
            pairs.take_while(|(own, step)| own.eq_ignore_ascii_case(step)).count()
        };
        // Of equals this takes the last, and the nearest come first.
        let best_of = |files: &[PathBuf]| files.iter().filter(is_named).rev().max_by_key(likeness).cloned();
        best_of(self.near()).or_else(|| best_of(self.in_project()))
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    folder.read_dir().into_iter().flatten().flatten().take(MAX_FILES_SEEN)
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_dir())
}

/// The highest come first.
fn files_below(mut folders: VecDeque<PathBuf>, most_seen: usize) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut seen = 0;
    while let Some(folder) = folders.pop_front()
        && seen < most_seen
    {
        let mut found: Vec<_> = entries(&folder).collect();
        found.sort_by_cached_key(DirEntry::file_name);
        seen += found.len();
        for entry in found {
            if is_folder(&entry) {
                folders.push_back(entry.path());
            } else if entry.file_type().is_ok_and(|kind| kind.is_file()) {
                files.push(entry.path());
            }
        }
    }
    files
}
