//! The commands that read and write files.

use std::path::{Path, PathBuf};

use super::{Cause, ExportRequest, Studio, TaskKind};
use crate::engine::Layer;
use crate::engine::preset::Part;
use crate::jobs::line::file_name;
use crate::jobs::render;
use crate::project::PresetOrigin;

pub enum FileCommand {
    NewProject,
    /// Any mix of files. If one of them cannot be read, nothing changes.
    Open(Vec<PathBuf>),
    /// Makes a line of each audio file, however few.
    AddLines(Vec<PathBuf>),
    OpenDemoLine,
    OpenDemoKit,
    UseBuiltinFace,
    /// Puts a curve file on the emotion or the custom layer.
    OpenLayer(Layer, PathBuf),
    ImportAnchors(PathBuf),
    /// Gives the line other audio, and finds the other missing recordings from it.
    Relink(PathBuf),
    ChoosePreset(PresetOrigin),
    RevertPreset,
    SavePreset(Part, PathBuf),
    SaveProject(PathBuf),
    Export(ExportRequest, PathBuf),
    Render(render::Options, PathBuf),
}

impl Studio {
    pub(super) fn apply_to_files(&mut self, command: FileCommand) {
        // Opening starts its task later, when the files before these are in.
        if matches!(command, FileCommand::Open(_) | FileCommand::AddLines(_)) {
            self.notices.withdraw(&Cause::Work(TaskKind::Open));
        }
        match command {
            FileCommand::NewProject => self.new_project(),
            FileCommand::Open(paths) => self.open(paths),
            FileCommand::AddLines(paths) => self.add_lines(paths),
            FileCommand::OpenDemoLine => self.open_demo(),
            FileCommand::OpenDemoKit => self.open_demo_kit(),
            FileCommand::UseBuiltinFace => self.use_builtin_face(),
            FileCommand::OpenLayer(layer, path) => self.open_layer(layer, path),
            FileCommand::ImportAnchors(path) => self.import_anchors(path),
            FileCommand::Relink(path) => self.relink_audio(path),
            FileCommand::ChoosePreset(origin) => self.choose_preset(origin),
            FileCommand::RevertPreset => self.revert_preset(),
            FileCommand::SavePreset(part, path) => {
                self.retry_setups();
                self.save_preset(&path, part);
            }
            FileCommand::SaveProject(path) => {
                self.retry_setups();
                self.save_project(path);
            }
            FileCommand::Export(request, path) => self.export(request, path),
            FileCommand::Render(options, path) => self.render(options, path),
        }
    }
}

/// The title of a task that reads a file.
pub(super) fn opening(path: &Path) -> String {
    format!("Opening {}", file_name(path))
}
