//! The system's own file dialog.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Purpose;
use crate::formats;
use crate::link::capture;
use crate::project::file;

/// With no dialog service, rfd answers as if cancelled, but faster than anyone can click.
const FASTEST_CANCEL: Duration = Duration::from_millis(400);

/// Waits for the user, and gives no paths for a cancel. `output` is the suggested path, if the purpose writes.
/// `None` if the dialog never appeared.
pub(super) fn show(purpose: Purpose, output: Option<PathBuf>) -> Option<Vec<PathBuf>> {
    let dialog = rfd::FileDialog::new().set_title(purpose.title());
    let started = Instant::now();
    let paths = match output {
        Some(path) if purpose.writes_a_folder() => {
            let start = if path.is_dir() { path } else { path.with_file_name("") };
            dialog.set_directory(start).set_can_create_directories(true).pick_folder().map(|path| vec![path])
        }
        Some(path) => {
            // The dialog can open only in a folder that exists, which that of the presets may not yet.
            if matches!(purpose, Purpose::Save(_)) {
                std::fs::create_dir_all(path.with_file_name("")).ok();
            }
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // Windows takes the ending that it adds from the first filter.
            let ending = path.extension().unwrap_or_default().to_string_lossy();
            dialog
                .add_filter(format!(".{ending} files"), &[&ending])
                .set_directory(path.parent().unwrap_or(&path))
                .set_file_name(name)
                .save_file()
                .map(|path| vec![path])
        }
        None if purpose.reads_a_folder() => dialog.pick_folder().map(|path| vec![path]),
        None if matches!(purpose, Purpose::OpenScript) => {
            dialog.add_filter("Spreadsheets", formats::script::EXTENSIONS).pick_file().map(|path| vec![path])
        }
        // macOS joins filters into one, which would hide every file with another ending.
        None if cfg!(target_os = "macos") => dialog.pick_files(),
        None => {
            let known = [
                crate::audio::EXTENSIONS,
                crate::audio::VIDEO_EXTENSIONS,
                formats::TRANSCRIPT_EXTENSIONS,
                formats::TEXT_EXTENSIONS,
                formats::script::EXTENSIONS,
                formats::character::MODEL_EXTENSIONS,
                &[capture::EXTENSION, file::EXTENSION],
            ]
            .concat();
            dialog
                .add_filter("Files that Mouthpiece reads", &known)
                .add_filter("All files", &["*"])
                .pick_files()
        }
    };
    paths.or_else(|| (started.elapsed() > FASTEST_CANCEL).then(Vec::new))
}
