//! Following what is done in a 2D character's gallery, and reading the small pictures that it shows.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::SystemTime;

use image::RgbaImage;

use super::shelf::Ready;
use crate::face::tiles::{Assignments, Kit, KitFile, Role};
use crate::face::{Face, LoadedFace, picture};
use crate::formats::{FileError, InFile, character};
use crate::jobs;
use crate::studio::files::opening;
use crate::studio::watcher::Signature;
use crate::studio::{Level, Studio, TaskKind, Workspace};

/// The longest side of a picture in the gallery, and of a whole sheet.
const THUMBNAIL_PX: u32 = 192;
const SHEET_PX: u32 = 1536;
/// So many are read at a time, so that the gallery fills as they come.
const FILES_PER_TASK: usize = 24;

/// Premultiplied. A sheet's is whole, and any other is cut down to its ink.
pub(crate) struct Thumbnail {
    pub image: RgbaImage,
    /// Before it was made small.
    pub size_px: [u32; 2],
}

#[derive(Default)]
pub(in crate::studio) struct Gallery {
    /// Of the kit that the thumbnails are of.
    folder: PathBuf,
    /// `None` while it is being read, or if it could not be.
    thumbnails: HashMap<Key, Option<Thumbnail>>,
    /// What could not be read, so that it is reported once.
    refused: Option<Assignments>,
}

/// All that a thumbnail depends on.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    path: String,
    modified: Option<SystemTime>,
    is_sheet: bool,
}

fn key(file: &KitFile) -> Key {
    Key { path: file.path.clone(), modified: file.modified, is_sheet: matches!(file.role, Role::Sheet(_)) }
}

fn read_thumbnail(kit: &Kit, file: &KitFile) -> Result<Thumbnail, FileError> {
    let (image, side_px) = match file.role {
        Role::Sheet(_) => (character::read_art(kit, &file.path)?, SHEET_PX),
        _ => (character::read_ink(kit, &file.path)?, THUMBNAIL_PX),
    };
    Ok(Thumbnail { size_px: image.dimensions().into(), image: picture::within(image, side_px) })
}

impl Studio {
    pub(crate) fn thumbnail(&self, file: &KitFile) -> Option<&Thumbnail> {
        self.shown_face.gallery.thumbnails.get(&key(file))?.as_ref()
    }

    pub(super) fn follow_gallery(&mut self) {
        let Face::Tiles(kit) = self.shown_face.face().clone() else { return };
        if kit.assigned != self.setup().layout.assigned {
            return self.read_kit_again();
        }
        if self.workspace() != Workspace::Face || self.tasks.has(&TaskKind::LoadArt) {
            return;
        }
        let thumbnails = &mut self.shown_face.gallery.thumbnails;
        let unread = kit.files.iter().filter(|file| !thumbnails.contains_key(&key(file)));
        let files: Vec<_> = unread.take(FILES_PER_TASK).cloned().collect();
        if files.is_empty() {
            return;
        }
        thumbnails.extend(files.iter().map(|file| (key(file), None)));
        let title = opening(&kit.folder);
        let work = move |progress: &crate::progress::Progress| {
            let mut read = Vec::new();
            for file in files {
                progress.check().in_file(&kit.folder)?;
                // A damaged file is reported once it is used.
                read.push((key(&file), read_thumbnail(&kit, &file).ok()));
            }
            Ok(read)
        };
        self.tasks.spawn(TaskKind::LoadArt, title, work, |studio, read| {
            studio.shown_face.gallery.thumbnails.extend(read);
        });
    }

    /// The old kit plays on until the new one is ready.
    fn read_kit_again(&mut self) {
        let loaded_face = self.loaded_face();
        let assigned = Some(loaded_face.setup.layout.assigned.clone());
        let Some(old) = loaded_face.choice.path.as_deref().and_then(|path| self.shown_face.shelf.get(path))
        else {
            return;
        };
        if self.tasks.has(&TaskKind::LoadFace) || self.shown_face.gallery.refused == assigned {
            return;
        }
        let title = opening(&old.path);
        let work = move |progress: &_| {
            let signature = Signature::of(&old.path);
            let mut notes = Vec::new();
            let kit = character::read_kit(&old.path, &loaded_face.setup.layout, progress, &mut notes);
            Ok(kit.and_then(|kit| {
                let loaded_face = LoadedFace { face: Face::Tiles(kit.into()), ..loaded_face };
                Ready::new(
                    signature,
                    old.path.clone(),
                    loaded_face,
                    jobs::about(&old.path, notes).collect(),
                    None,
                )
            }))
        };
        self.tasks.spawn(TaskKind::LoadFace, title, work, |studio, ready| match ready {
            Ok(ready) => studio.shown_face.shelf.put(ready),
            Err(error) => {
                studio.shown_face.gallery.refused = assigned;
                studio.notices.add(Level::Error, error);
            }
        });
    }
}

impl Gallery {
    /// Keeps the thumbnails that another face can use, as a kit can that was only assigned anew.
    pub(super) fn keep_for(&mut self, kit: Option<&Kit>) {
        let Some(kit) = kit else { return *self = Self::default() };
        if self.folder != kit.folder {
            *self = Self { folder: kit.folder.clone(), ..Self::default() };
        }
        let wanted: HashSet<_> = kit.files.iter().map(key).collect();
        // The work for those that are unread has been cancelled.
        self.thumbnails.retain(|key, thumbnail| thumbnail.is_some() && wanted.contains(key));
        self.refused = None;
    }
}
