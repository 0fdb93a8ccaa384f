//! A folder of numbered PNG frames.

use std::path::{Path, PathBuf};

use super::frame_source::FrameSource;
use super::{Render, write_png};
use crate::face::picture;
use crate::formats::{FileError, FileKind, InFile};

/// New frames wait here until all are written, so that a full disk or a cancel leaves the old ones as they were.
const WAITING_FOLDER: &str = ".mouthpiece-rendering";

pub(super) fn write(render: &Render, folder: &Path) -> Result<(), FileError> {
    let mut frame_source = FrameSource::new(render, render.options.size_px, false)?;
    std::fs::create_dir_all(folder).in_file(folder)?;
    let earlier = frames_in(folder).in_file(folder)?;
    for (_, path) in &earlier {
        render.guard.check(path, FileKind::Frame)?;
    }
    let waiting = folder.join(WAITING_FOLDER);
    std::fs::create_dir_all(&waiting).in_file(folder)?;
    let written = write_through(render, &mut frame_source, &waiting, folder);
    // What cannot be removed is hidden, and goes with the next render.
    std::fs::remove_dir_all(&waiting).ok();
    written?;
    // Frames left by a longer line would play on as part of this one.
    for (_, stale) in earlier.iter().filter(|&&(frame, _)| frame >= render.frame_count()) {
        std::fs::remove_file(stale).in_file(stale)?;
    }
    Ok(())
}

fn write_through(
    render: &Render,
    frame_source: &mut FrameSource,
    waiting: &Path,
    folder: &Path,
) -> Result<(), FileError> {
    let encode = |mut image| {
        if let Some(background) = render.options.background {
            picture::flatten(&mut image, background);
        }
        let mut png = Vec::new();
        write_png(&mut png, image, FileKind::Frame).map(|()| png)
    };
    frame_source
        .each_frame(encode, |frame, png| std::fs::write(waiting.join(name(frame)), png))
        .in_file(folder)?;
    for name in render.frames().map(name) {
        std::fs::rename(waiting.join(&name), folder.join(&name)).in_file(&folder.join(name))?;
    }
    Ok(())
}

fn name(frame: usize) -> String {
    format!("frame_{frame:06}.png")
}

/// The files that are named as our frames are, with their numbers, in order.
fn frames_in(folder: &Path) -> std::io::Result<Vec<(usize, PathBuf)>> {
    let mut frames = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let found = entry.file_name().to_string_lossy().to_lowercase();
        let frame = found.strip_prefix("frame_").and_then(|rest| rest.strip_suffix(".png")?.parse().ok());
        if let Some(frame) = frame.filter(|&frame| name(frame) == found) {
            frames.push((frame, entry.path()));
        }
    }
    frames.sort();
    Ok(frames)
}
