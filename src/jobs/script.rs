//! Work on many lines at once: making them from files, giving them tracks, and counting their problems.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::open::{self, Opened};
use super::{about, analyse, convert};
use crate::audio::{self, Decoder, MonoSource};
use crate::engine::{Preset, problems};
use crate::formats::{self, Choices, FileError, InFile};
use crate::progress::{Cancelled, Progress};
use crate::project::{AudioRef, Line};

/// The files that `wanted` accepts in a folder at any depth, or a file itself if it does.
fn files_in(path: &Path, wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(path).sort_by_file_name().into_iter().flatten();
    let visible = entries.filter(|entry| {
        !entry.file_type().is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    visible.map(walkdir::DirEntry::into_path).filter(|path| wanted(path)).collect()
}

/// Makes lines of the audio files among some files and folders; `None` if there are fewer than `least`.
/// A folder with pictures in it is a character, and is not searched.
pub fn open(paths: &[PathBuf], least: usize, progress: &Progress) -> Result<Option<Opened>, FileError> {
    let searched: Vec<_> = paths
        .iter()
        .filter(|path| files_in(path, |file| formats::has_ending(file, &["png"])).is_empty())
        .collect();
    let all = |wanted| searched.iter().flat_map(|path| files_in(path, wanted)).collect::<Vec<_>>();
    let audio_paths = all(|path| formats::has_ending(path, audio::EXTENSIONS));
    if audio_paths.len() < if searched.iter().any(|path| path.is_dir()) { 1 } else { least } {
        return Ok(None);
    }
    let has_audio: HashSet<_> = audio_paths.iter().map(|path| path.with_extension("")).collect();
    let unused = paths.iter().filter(|path| {
        !(searched.contains(path) && path.is_dir() || has_audio.contains(&path.with_extension("")))
    });
    let (strays, others): (Vec<_>, Vec<_>) =
        unused.cloned().partition(|path| convert::is_track(path) || open::is_named_as_text(path));
    let mut opened = open::open(&others, &Choices::default(), progress)?;
    opened.warnings.extend(
        strays.iter().map(|path| format!("{}: it matches no audio file, so it was left out", path.display())),
    );
    opened.lines = lines_from(&audio_paths, &all(convert::is_track), progress, &mut opened.warnings)
        .in_file(&paths[0])?;
    Ok(Some(opened))
}

/// A line takes the track of the same name, or else is analysed with the transcript beside it.
/// A file that fails is reported, and the rest go on.
fn lines_from(
    audio_paths: &[PathBuf],
    tracks: &[PathBuf],
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Vec<Line>, Cancelled> {
    let tracks: HashMap<_, _> = tracks.iter().map(|path| (path.with_extension(""), path)).collect();
    let (done, all_warnings) = (AtomicU64::new(0), Mutex::new(Vec::new()));
    let line = |path: &PathBuf| {
        progress.report_count(done.fetch_add(1, Relaxed), Some(audio_paths.len() as u64))?;
        let mut warnings = Vec::new();
        let line =
            line_from(path, tracks.get(&path.with_extension("")).map(|track| track.as_path()), &mut warnings);
        let line = line.map_err(|error| warnings.push(format!("{error}; it was left out"))).ok();
        all_warnings.lock().expect("nothing panics while holding it").extend(warnings);
        Ok(line)
    };
    let lines: Vec<Option<Line>> = audio_paths.par_iter().map(line).collect::<Result<_, Cancelled>>()?;
    warnings.extend(all_warnings.into_inner().expect("nothing panics while holding it"));
    Ok(lines.into_iter().flatten().collect())
}

fn line_from(path: &Path, track_path: Option<&Path>, warnings: &mut Vec<String>) -> Result<Line, FileError> {
    let mut decoder = Decoder::open(path).in_file(path)?;
    let transcript = analyse::sidecar_transcript(path, &mut Vec::new());
    let track = if let Some(track_path) = track_path {
        let import = formats::read(track_path)?;
        let doubt = import
            .needs_choice()
            .then(|| format!("it has several voices, and the first was taken: {}", import.voice_names()));
        let (track, notes) =
            convert::chosen_track(track_path, import, &Choices { voice: Some("1".into()), fps: None })?;
        let audio_s = decoder.frames_hint().map(|frames| frames as f64 / f64::from(decoder.sample_rate()));
        let mismatch = audio_s.and_then(|audio_s| open::length_mismatch(&track, audio_s));
        warnings.extend(notes.into_iter().chain(about(track_path, doubt.into_iter().chain(mismatch))));
        track
    } else {
        let options = analyse::Options { transcript: transcript.clone(), threads: 1, ..Default::default() };
        let analysis = analyse::analyse(&mut decoder, &options, &Progress::default()).in_file(path)?;
        warnings.extend(about(path, analysis.notes));
        analysis.track
    };
    Ok(Line {
        name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        audio: Some(AudioRef::File(std::path::absolute(path).in_file(path)?)),
        track: track.into(),
        transcript: transcript.unwrap_or_default(),
        ..Line::default()
    })
}

/// What is wrong with one line of a list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Health {
    pub audio_is_missing: bool,
    pub has_no_track: bool,
    pub problems: usize,
}

pub fn health(lines: &[Line], preset: &Preset, progress: &Progress) -> Result<Vec<Health>, Cancelled> {
    let of_line = |(index, line): (usize, &Line)| {
        progress.report_count(index as u64, Some(lines.len() as u64))?;
        Ok(Health {
            audio_is_missing: line.audio_is_missing(),
            has_no_track: line.track.events().is_empty(),
            problems: problems(&line.track, preset, &line.inputs).len(),
        })
    };
    lines.iter().enumerate().map(of_line).collect()
}
