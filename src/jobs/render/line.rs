//! Rendering a line that has been made, the same way for the window and the command line.

use std::path::{Path, PathBuf};

use super::{Kind, Options, Render};
use crate::engine::Preset;
use crate::face::LoadedFace;
use crate::face::model::Gpu;
use crate::formats::{Export, ExportOptions, FileError, Guard};
use crate::jobs::animate;
use crate::jobs::layers::LayerOverrides;
use crate::jobs::line::MadeLine;
use crate::jobs::open::LoadedAudio;
use crate::progress::Progress;

pub(crate) struct LineRender<'a> {
    pub preset: &'a Preset,
    pub loaded_face: &'a LoadedFace,
    pub layers: &'a LayerOverrides,
    pub cartoon_timing: bool,
    /// `None` takes the face's own rate.
    pub fps: Option<f64>,
    pub options: &'a Options,
    pub gpu: Option<&'a Gpu>,
    pub guard: &'a Guard,
}

impl LineRender<'_> {
    /// Gives the files or the folder that it wrote.
    pub(crate) fn run(
        &self,
        made: &MadeLine,
        output: &Path,
        progress: &Progress,
    ) -> Result<Vec<PathBuf>, FileError> {
        let retimed = self.cartoon_timing.then(|| animate::retime(&made.line.track));
        let sound = match made.line.audio.clone() {
            Some(audio) if self.options.kind == Kind::Mp4 => {
                Some(LoadedAudio::load(audio, made.line.origin.selection, &progress.part())?.clip)
            }
            _ => None,
        };
        let line = Export {
            track: retimed.as_ref().unwrap_or(&made.line.track),
            preset: self.preset,
            inputs: &self.layers.over(&made.line.inputs),
            loaded_face: self.loaded_face,
            audio_s: made.audio_s,
            fps: self.fps,
            options: &ExportOptions::default(),
            progress,
        };
        Render { line, sound: sound.as_deref(), options: self.options, gpu: self.gpu, guard: self.guard }
            .run(output)
    }
}
