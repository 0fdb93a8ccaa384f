//! What a file is chosen for, and what is then done with it.

use std::path::PathBuf;

use crate::engine::Layer;
use crate::engine::preset::Part;
use crate::jobs::render;
use crate::link::capture;
use crate::studio::{ExportRequest, FileCommand, FitCommand, MonitorCommand, ScriptCommand, Side, Studio};

#[derive(Clone, Copy, Debug)]
pub(in crate::ui) enum Purpose {
    Open,
    OpenFolder,
    OpenLayer(Layer),
    ImportAnchors,
    Render(render::Options),
    Save(Part),
    SaveProject,
    AddLines,
    OpenScript,
    /// The folder of recordings for the script that is being looked over.
    ScriptAudio,
    Retakes,
    Report,
    Relink,
    RecordFeed,
    SaveCapture,
    AudioForTurn,
    /// For a row of the fit dialog.
    FitFile(usize, Side),
    Export(ExportRequest),
}

impl Purpose {
    pub(super) fn title(self) -> String {
        match self {
            Self::Open => "Open files".into(),
            Self::OpenFolder => "Open a 2D character's folder".into(),
            Self::ImportAnchors => "Import a table of anchors".into(),
            Self::Render(_) => "Render to".into(),
            Self::OpenLayer(layer) => format!("Open curves for the {} layer", layer.name().to_lowercase()),
            Self::SaveProject => "Save the project".into(),
            Self::AddLines => "Add lines".into(),
            Self::OpenScript => "Import a script".into(),
            Self::ScriptAudio => "Choose the folder of recordings".into(),
            Self::Retakes => "Choose the folder of retakes".into(),
            Self::Report => "Save a report of problems".into(),
            Self::Relink => "Find this line's audio".into(),
            Self::RecordFeed => "Record the feed".into(),
            Self::SaveCapture => "Save the capture".into(),
            Self::AudioForTurn => "Open the turn's audio".into(),
            Self::FitFile(_, Side::Audio) => "Choose the actor's recording".into(),
            Self::FitFile(_, Side::Capture) => "Choose its facial capture".into(),
            Self::Save(part) => format!("Save the {}", part.name()),
            Self::Export(request) => format!("Export {}", request.exporter.title),
        }
    }

    pub(super) fn reads_a_folder(self) -> bool {
        matches!(self, Self::OpenFolder | Self::ScriptAudio | Self::Retakes)
    }

    pub(super) fn writes_a_folder(self) -> bool {
        match self {
            Self::Export(request) => request.all_lines,
            Self::Render(options) => options.kind == render::Kind::Frames,
            _ => false,
        }
    }

    /// Where it would write; `None` if it reads.
    pub(super) fn suggested_output(self, studio: &Studio) -> Option<PathBuf> {
        match self {
            Self::AddLines | Self::Relink | Self::FitFile(..) => None,
            Self::OpenScript | Self::ScriptAudio | Self::Retakes => None,
            Self::Report => Some(studio.suggested_report()),
            Self::SaveProject => Some(studio.suggested_project()),
            Self::RecordFeed | Self::SaveCapture => Some(
                std::env::current_dir().unwrap_or_default().join("feed").with_extension(capture::EXTENSION),
            ),
            Self::Open | Self::OpenFolder | Self::OpenLayer(_) | Self::ImportAnchors | Self::AudioForTurn => {
                None
            }
            Self::Render(options) => Some(studio.line().suggested_output(options.kind.extension())),
            Self::Save(part) => Some(studio.suggested_preset_path(part)),
            Self::Export(request) => Some(studio.suggested_export(request)),
        }
    }

    pub(super) fn finish(self, paths: Vec<PathBuf>, studio: &Studio) {
        let Some(path) = paths.first().cloned() else { return };
        match self {
            Self::Open | Self::OpenFolder => studio.send(FileCommand::Open(paths)),
            Self::AddLines => studio.send(FileCommand::AddLines(paths)),
            Self::OpenScript => studio.send(ScriptCommand::Open(path)),
            Self::ScriptAudio => studio.send(ScriptCommand::ChooseAudio(path)),
            Self::Retakes => studio.send(ScriptCommand::TakeRetakes(path)),
            Self::Report => studio.send(ScriptCommand::SaveReport(path)),
            Self::OpenLayer(layer) => studio.send(FileCommand::OpenLayer(layer, path)),
            Self::ImportAnchors => studio.send(FileCommand::ImportAnchors(path)),
            Self::Relink => studio.send(FileCommand::Relink(path)),
            Self::SaveProject => studio.send(FileCommand::SaveProject(path)),
            Self::Save(part) => studio.send(FileCommand::SavePreset(part, path)),
            Self::Export(request) => studio.send(FileCommand::Export(request, path)),
            Self::Render(options) => studio.send(FileCommand::Render(options, path)),
            Self::FitFile(row, side) => studio.send(FitCommand::Choose { row, side, paths }),
            Self::RecordFeed => studio.send(MonitorCommand::Record(path)),
            Self::SaveCapture => studio.send(MonitorCommand::SaveCapture(path)),
            Self::AudioForTurn => studio.send(MonitorCommand::OpenTurn(path)),
        }
    }
}
