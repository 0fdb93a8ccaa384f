//! A folder of numbered PNG frames.

use std::path::Path;

use super::actor::Actor;
use super::{Render, write_png};
use crate::face::picture;
use crate::formats::{FileError, InFile};

pub(super) fn write(render: &Render, folder: &Path) -> Result<(), FileError> {
    let mut actor = Actor::new(render, render.options.size_px, false)?;
    let path = |frame: usize| folder.join(format!("frame_{frame:06}.png"));
    let encode = |mut image| {
        render.options.background.inspect(|&background| picture::flatten(&mut image, background));
        let mut png = Vec::new();
        write_png(&mut png, image).map(|()| png)
    };
    std::fs::create_dir_all(folder).in_file(folder)?;
    actor.each_frame(encode, |frame, png| std::fs::write(path(frame), png)).in_file(folder)?;
    // Frames left by a longer render would play on as part of this one.
    for stale in (actor.frame_count()..).map(path).take_while(|stale| stale.is_file()) {
        std::fs::remove_file(&stale).in_file(&stale)?;
    }
    Ok(())
}
