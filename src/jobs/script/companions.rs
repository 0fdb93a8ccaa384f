//! Making a recording's line with the track or the transcript that lies beside it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::formats::{self, FileError};
use crate::jobs::line::{MadeLine, Recipe, Transcript};
use crate::jobs::{about, analyse, open};
use crate::progress::Progress;
use crate::project::Line;

/// Files that may be a recording's track or transcript, by their path without its ending.
#[derive(Debug, Default)]
pub(super) struct Companions(HashMap<PathBuf, Vec<PathBuf>>);

impl Companions {
    /// All that lie in the folders of some recordings.
    pub fn beside<'a>(recordings: impl Iterator<Item = &'a Path>) -> Self {
        let mut companions = Self::default();
        for folder in HashSet::<&Path>::from_iter(recordings.filter_map(Path::parent)) {
            let mut files =
                Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|file| file.path()));
            files.sort();
            for file in files {
                companions.offer(file);
            }
        }
        companions
    }

    /// Takes a file only if its ending is that of a track or a transcript.
    pub fn offer(&mut self, path: PathBuf) {
        if formats::has_ending(&path, formats::TEXT_EXTENSIONS) || open::is_named_as_text(&path) {
            self.0.entry(path.with_extension("")).or_default().push(path);
        }
    }

    /// A track beside a line's recording that came or changed after the line was made.
    pub fn unused_track(&self, line: &Line, recipe: &Recipe, progress: &Progress) -> Option<&Path> {
        let recording = line.recording_path()?;
        let track = self.0.get(&recording.with_extension(""))?.iter().find(|path| open::is_track(path))?;
        if line.track.has_hand_edits() {
            return None;
        }
        let made = recipe.make(track, Some(recording), progress).ok()?;
        (made.line.track.events() != line.track.events()).then_some(track)
    }

    /// A recording takes the track of the same name, or else is analysed.
    pub fn make_line(
        &self,
        recording: &Path,
        recipe: &Recipe,
        progress: &Progress,
    ) -> Result<MadeLine, FileError> {
        let companions = self.0.get(&recording.with_extension("")).into_iter().flatten();
        let (tracks, others): (Vec<_>, Vec<_>) = companions.partition(|path| open::is_track(path));
        let mut recipe = recipe.clone();
        if matches!(recipe.transcript, Transcript::Sidecar)
            && analyse::sidecar_path(recording).is_none()
            && let Some(text) = others.into_iter().find(|path| open::is_named_as_text(path))
        {
            recipe.transcript = Transcript::Given(formats::read_transcript(text)?);
        }
        let Some((track, unused)) = tracks.split_first() else { return recipe.analyse(recording, progress) };
        let mut made = match recipe.make(track, Some(recording), progress) {
            Err(error) if error.path == **track => {
                let mut made = recipe.analyse(recording, progress)?;
                made.warnings.push(format!("{error}; the recording was analysed instead"));
                made
            }
            made => made?,
        };
        for path in unused {
            made.warnings.extend(about(path, [format!("{} was used instead", track.display())]));
        }
        Ok(made)
    }
}
