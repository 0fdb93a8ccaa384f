//! The recordings among some files and folders, each of which becomes a line.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::casting::{common_folder, subfolder_of};
use super::companions::Companions;
use super::marks::{MarkReader, Take, loose_key};
use crate::audio;
use crate::formats::character::{self, IMAGE_EXTENSIONS};
use crate::formats::script::{self, ScriptRow, ScriptTable};
use crate::formats::{self, FileError, FileKind, FormatError, InFile};
use crate::jobs::folder::Listing;
use crate::jobs::line::{self, Recipe};
use crate::jobs::workers::{self, Shares};
use crate::jobs::{about, open};
use crate::progress::Progress;
use crate::project::{Document, Line, LineId, MAX_LINES};

/// Recordings that are each to become a line.
#[derive(Debug, Default)]
pub struct Script {
    recordings: Vec<PathBuf>,
    companions: Companions,
    warnings: Vec<String>,
}

/// In a folder, only its ending tells.
pub(super) fn is_named_as_audio(path: &Path) -> bool {
    formats::has_ending(path, audio::EXTENSIONS)
}

impl Script {
    /// Parts what the user opened into a script and all the rest, without reading any recording. There is a script
    /// if a folder holds a recording, or if at least `least` are named.
    pub fn find(paths: &[PathBuf], least: usize) -> Result<(Option<Self>, Vec<PathBuf>), FileError> {
        let mut script = Self::default();
        let mut others = Vec::new();
        let mut named = Vec::new();
        for path in paths {
            let path = std::path::absolute(path).in_file(path)?;
            if !path.is_dir() {
                named.push(path);
            } else if !script.add_folder(&path) {
                others.push(path);
            }
        }
        let (recordings, named): (Vec<_>, Vec<_>) =
            named.into_iter().partition(|path| is_named_as_audio(path) || line::is_recording(path));
        if script.recordings.is_empty() && recordings.len() < least.max(1) {
            return Ok((None, paths.to_vec()));
        }
        script.recordings.extend(recordings);
        let mut seen = HashSet::new();
        script.recordings.retain(|path| seen.insert(path.clone()));
        if script.recordings.len() > MAX_LINES {
            let cause =
                format!("that is {} recordings, and a project holds 50,000 lines", script.recordings.len());
            return Err(FileError::new(&paths[0], cause));
        }
        let stems: HashSet<_> = script.recordings.iter().map(|path| path.with_extension("")).collect();
        for path in named {
            if !open::is_named_as_text(&path) && !open::is_track(&path) {
                others.push(path);
            } else if stems.contains(&path.with_extension("")) {
                script.companions.offer(path);
            } else {
                script.warnings.extend(about(&path, ["it matches no recording, so it was left out".into()]));
            }
        }
        Ok((Some(script), others))
    }

    /// Takes a folder's recordings. It returns false if the folder must also be opened as a 2D character: one with
    /// no recordings, or with mouths drawn in it. Other pictures, such as a cover, make no character.
    fn add_folder(&mut self, folder: &Path) -> bool {
        let Listing { files, failures } = Listing::of(folder, None, is_named_as_audio);
        let has_pictures = files.iter().any(|file| formats::has_ending(file, IMAGE_EXTENSIONS));
        let is_kit = has_pictures && has_mouths(folder);
        let (videos, passed_over) = videos_among(&files);
        let mut recordings = Vec::from_iter(files.iter().filter(|file| is_named_as_audio(file)).cloned());
        if is_kit && recordings.is_empty() {
            return false;
        }
        recordings.extend(videos);
        recordings.sort();
        if recordings.is_empty() {
            return false;
        }
        let stems: HashSet<_> = recordings.iter().map(|path| path.with_extension("")).collect();
        self.recordings.extend(recordings);
        self.warnings.extend(failures.iter().map(|error| format!("{error}; it was left out")));
        if passed_over > 0 {
            let warning = format!(
                "videos that Mouthpiece rendered, or that have a recording of the same name, were passed over \
                 ({passed_over}); open one by itself to make it a line"
            );
            self.warnings.extend(about(folder, [warning]));
        }
        let is_a_script = |file: &&PathBuf| {
            file.parent() == Some(folder)
                && !stems.contains(&file.with_extension(""))
                && script::is_script(file)
        };
        if let Some(script) = files.iter().find(is_a_script) {
            self.warnings
                .extend(about(script, ["open it too, to give the lines their characters and texts".into()]));
        }
        for file in files {
            self.companions.offer(file);
        }
        !is_kit
    }

    pub(crate) fn line_count(&self) -> usize {
        self.recordings.len()
    }

    /// The lines and the warnings. A recording takes the track of the same name, or else is analysed with the
    /// transcript beside it. One that fails is reported, and the rest go on. A cancel keeps those that are done.
    pub fn make_lines(&self, progress: &Progress) -> (Vec<Line>, Vec<String>) {
        let threads = Shares::new(self.recordings.len(), 0).threads_each;
        let recipe = Recipe { takes_first_voice: true, threads, ..Recipe::default() };
        let make = |recording: &PathBuf| Ok(self.companions.make_line(recording, &recipe, &progress.part()));
        let results = workers::map_until_cancelled(&self.recordings, 0, progress, make);
        let mut ids = self.ids_of_namesakes();
        let mut lines = Vec::with_capacity(results.len());
        let mut warnings = self.warnings.clone();
        for (recording, result) in self.recordings.iter().zip(results) {
            match result.in_file(recording).flatten() {
                Ok(made) => {
                    lines.push(Line { id: ids.remove(recording).unwrap_or_default(), ..made.line });
                    warnings.extend(made.warnings);
                }
                Err(error) if error.is_cancel() => {}
                Err(error) => warnings.push(format!("{error}; it was left out")),
            }
        }
        (lines, warnings)
    }

    /// Leaves out the marked takes of other recordings below `folder`, unless the project has them as lines of their own.
    pub(super) fn drop_retakes(&mut self, folder: &Path, document: &Document) {
        let takes =
            Vec::from_iter(self.recordings.iter().map(|path| MarkReader::default().take(path, folder)));
        let mut originals: HashMap<String, Vec<&Take>> = HashMap::new();
        for take in takes.iter().filter(|take| !take.is_marked()) {
            originals.entry(loose_key(&take.name)).or_default().push(take);
        }
        // A line that has gone over to a retake remembers what it left.
        let first_takes = document.lines().iter().filter(|line| line.takes.earlier.is_empty());
        let lines: HashSet<&Path> = first_takes.filter_map(|line| line.recording_path()).collect();
        let is_a_retake = |take: &Take| {
            let mut namesakes = originals.get(&loose_key(&take.name)).into_iter().flatten();
            take.is_marked()
                && namesakes.any(|original| take.lies_with(original))
                && !lines.contains(take.path.as_path())
        };
        self.recordings =
            takes.iter().filter(|take| !is_a_retake(take)).map(|take| take.path.clone()).collect();
    }

    /// As the rows of a script, in which each subfolder of `folder` is a character. A subfolder that only holds the
    /// characters' folders is not.
    pub(super) fn into_table(
        self,
        folder: &Path,
        document: &Document,
        has_characters: bool,
    ) -> Result<ScriptTable, FormatError> {
        let mut ids = self.ids_of_namesakes();
        let common = common_folder(self.recordings.iter().map(PathBuf::as_path));
        let has_subfolders = self.recordings.iter().any(|path| path.parent() != Some(common));
        let root = if has_subfolders { common } else { folder };
        let known_ids = ids_by_recording(document);
        let mut rows = Vec::new();
        for path in &self.recordings {
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let audio = path.strip_prefix(folder).unwrap_or(path).to_str();
            let fresh_id = ids.remove(path).unwrap_or_else(|| LineId::from(&*stem));
            // A line keeps its id when a namesake comes or goes.
            let id = match known_ids.get(path.as_path()) {
                Some(known) if !known.contains(&&fresh_id) => known[0],
                _ => &fresh_id,
            };
            rows.push(ScriptRow {
                id: id.to_string(),
                character: if has_characters { subfolder_of(path, root) } else { String::new() },
                audio: audio
                    .ok_or_else(|| format!("the path {} is not valid Unicode", path.display()))?
                    .into(),
                ..ScriptRow::default()
            });
        }
        Ok(ScriptTable { rows, warnings: self.warnings.clone(), ..ScriptTable::default() })
    }

    /// Recordings that share a name are told apart by their folders: `anna/hello.wav` is `anna_hello`.
    fn ids_of_namesakes(&self) -> HashMap<&PathBuf, LineId> {
        let mut by_name: HashMap<String, Vec<&PathBuf>> = HashMap::new();
        for path in &self.recordings {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            by_name.entry(name).or_default().push(path);
        }
        let root = common_folder(self.recordings.iter().map(PathBuf::as_path));
        let id = |path: &PathBuf| {
            let below_root = path.strip_prefix(root).unwrap_or(path).with_extension("");
            Vec::from_iter(below_root.iter().map(|part| part.to_string_lossy())).join("_").as_str().into()
        };
        let namesakes = by_name.into_values().filter(|paths| paths.len() > 1).flatten();
        namesakes.map(|path| (path, id(path))).collect()
    }
}

/// The lines of a project that was imported from a folder, by each recording that they play or have left.
fn ids_by_recording(document: &Document) -> HashMap<&Path, Vec<&LineId>> {
    let mut ids: HashMap<&Path, Vec<&LineId>> = HashMap::new();
    if document.has_spreadsheet() {
        return ids;
    }
    for line in document.lines().iter() {
        let left = line.takes.earlier.iter().filter(|take| take.fingerprint.is_some());
        let led_to = line.scripted.as_ref().and_then(|row| row.recording.as_deref());
        for path in led_to.into_iter().chain(left.map(|take| take.path.as_path())) {
            ids.entry(path).or_default().push(&line.id);
        }
    }
    ids
}

fn has_mouths(folder: &Path) -> bool {
    let loaded_face = character::read(folder, &Progress::default(), &mut Vec::new());
    loaded_face.is_ok_and(|loaded_face| loaded_face.kit().is_some_and(|kit| !kit.mouths.is_empty()))
}

/// The videos that are lines of their own, and how many others there are.
fn videos_among(files: &[PathBuf]) -> (Vec<PathBuf>, usize) {
    let heard: HashSet<_> =
        files.iter().filter(|file| is_named_as_audio(file)).map(|file| file.with_extension("")).collect();
    let is_a_line = |video: &&PathBuf| {
        !heard.contains(&video.with_extension(""))
            && !matches!(FileKind::at(video), Ok(Some(FileKind::Video)))
    };
    let videos = files.iter().filter(|file| formats::has_ending(file, audio::VIDEO_EXTENSIONS));
    let (lines, others): (Vec<_>, Vec<_>) = videos.partition(is_a_line);
    (lines.into_iter().cloned().collect(), others.len())
}
