//! Making a recording's line with the track or the transcript that lies beside it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::formats::{self, FileError};
use crate::jobs::line::{MadeLine, Recipe, Timings, Transcript};
use crate::jobs::{about, analyse, batch, open};
use crate::progress::Progress;
use crate::project::{Line, TrackFile};

/// Files that may be a recording's track or transcript.
#[derive(Debug, Default)]
pub(super) struct Companions {
    by_stem: HashMap<PathBuf, Vec<PathBuf>>,
    /// Those that a batch wrote.
    outputs: HashSet<PathBuf>,
}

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
            companions.outputs.extend(batch::outputs_in(folder));
        }
        companions
    }

    /// Takes a file only if its ending is that of a track or a transcript.
    pub fn offer(&mut self, path: PathBuf) {
        if formats::has_ending(&path, formats::TEXT_EXTENSIONS) || open::is_named_as_text(&path) {
            self.by_stem.entry(path.with_extension("")).or_default().push(path);
        }
    }

    fn of(&self, recording: &Path) -> impl Iterator<Item = &PathBuf> {
        self.by_stem.get(&recording.with_extension("")).into_iter().flatten()
    }

    /// Lets a line know of a track file that has come beside its recording. One that it knows is not read.
    pub fn introduce_track(&self, line: &mut Line) {
        let Some(recording) = line.recording_path() else { return };
        let known = line.track_file_path();
        if self.of(recording).any(|path| Some(path) == known.as_ref()) {
            return;
        }
        // An export of the line itself would take the place of the track that it was made from.
        let is_from_elsewhere =
            |path: &&PathBuf| line.origin.track_file.is_some() || !self.outputs.contains(*path);
        let Some(found) = self.of(recording).filter(is_from_elsewhere).find(|path| open::is_track(path))
        else {
            return;
        };
        let unread = TrackFile::unread(found);
        match &mut line.origin.track_file {
            Some(known) => known.ending = unread.ending,
            none => *none = Some(unread),
        }
    }

    /// What the text file beside a recording says.
    pub fn transcript_of(&self, recording: &Path) -> Option<Result<String, FileError>> {
        let is_text = |path: &&PathBuf| open::is_named_as_text(path) && !open::is_track(path);
        let path = analyse::sidecar_path(recording).or_else(|| self.of(recording).find(is_text).cloned())?;
        Some(formats::read_transcript(&path))
    }

    /// A recording takes the track of the same name, or else is analysed.
    pub fn make_line(
        &self,
        recording: &Path,
        recipe: &Recipe,
        progress: &Progress,
    ) -> Result<MadeLine, FileError> {
        let mut recipe = recipe.clone();
        if matches!(recipe.transcript, Transcript::Sidecar)
            && analyse::sidecar_path(recording).is_none()
            && let Some(text) = self.transcript_of(recording)
        {
            recipe.transcript = Transcript::Given(text?);
        }
        let mut tracks = self.of(recording).filter_map(|path| Timings::if_track(path));
        let Some(timings) = tracks.next() else { return recipe.analyse(recording, progress) };
        let mut made = recipe.start(recording);
        // The words are only for later analysis, and the file beside the recording may be this very track.
        made.warnings.clear();
        let audio_s = made.measure_recording(progress)?;
        let Timings { path, mut seen, track, warnings } = timings.for_recording_of(audio_s);
        match track {
            Ok(track) => {
                made.warnings.extend(warnings);
                made.line.set_track(track.into(), None);
            }
            Err(error) => {
                made = recipe.analyse(recording, progress)?;
                made.warnings.push(format!("{error}; the recording was analysed instead"));
                seen.events_crc32 = None;
            }
        }
        made.line.origin.track_file = Some(seen);
        for unused in tracks {
            made.warnings.extend(about(&unused.path, [format!("{} was used instead", path.display())]));
        }
        Ok(made)
    }
}
