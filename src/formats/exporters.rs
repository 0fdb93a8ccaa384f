//! The table of formats that can be written, and the options that each one uses.

use std::io::Write;
use std::path::Path;

use super::export::USUAL_CURVE_FPS;
use super::{
    Export, FormatError, curves_csv, curves_json, events_json, gltf, line_file, live_link, moho, rhubarb,
    tiles, unity_anim, viseme_tsv,
};
use crate::face::LoadedFace;
use ExportOption as Uses;

/// A choice that only some formats use. The command line refuses it for the others, and the window hides it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExportOption {
    FrameRate,
    StartFrame,
    Tolerance,
    MeshPath,
    FullWeight,
    /// The drawings' minimum hold, and their grid of twos or threes.
    Stepping,
    Preset,
    /// The emotion layer and its strength.
    Emotion,
    /// The custom layer.
    Custom,
    /// A rig's shapes, or a kit's tiles and tile map.
    Face,
    /// A kit's pose, orientation and family.
    Stance,
}

#[derive(Debug)]
pub struct Exporter {
    /// What `--format` calls it.
    pub name: &'static str,
    pub title: &'static str,
    pub extension: &'static str,
    pub options: &'static [ExportOption],
    pub write: fn(&Export, &mut dyn Write) -> Result<(), FormatError>,
}

const BAKED: &[ExportOption] = &[Uses::FrameRate, Uses::Preset, Uses::Emotion, Uses::Custom];
const ON_MODEL: &[ExportOption] =
    &[Uses::FrameRate, Uses::Preset, Uses::Emotion, Uses::Custom, Uses::Tolerance, Uses::Face];
const UNITY_CLIP: &[ExportOption] = &[
    Uses::FrameRate,
    Uses::Preset,
    Uses::Emotion,
    Uses::Custom,
    Uses::Tolerance,
    Uses::Face,
    Uses::MeshPath,
    Uses::FullWeight,
];
const EYE_TILES: &[ExportOption] =
    &[Uses::FrameRate, Uses::Stepping, Uses::Face, Uses::Stance, Uses::Preset, Uses::Emotion, Uses::Custom];
const RHUBARB_CUES: &[ExportOption] = &[Uses::FrameRate, Uses::Stepping, Uses::Face];
const SWITCH_DATA: &[ExportOption] = &[Uses::FrameRate, Uses::Stepping, Uses::Face, Uses::StartFrame];

/// Of formats that share an ending, the first is the one that the ending implies.
pub const EXPORTERS: &[Exporter] = &[
    Exporter {
        name: "tsv",
        title: "Viseme track (TSV)",
        extension: "tsv",
        options: &[],
        write: viseme_tsv::write,
    },
    Exporter {
        name: "csv",
        title: "Channel curves (CSV)",
        extension: "csv",
        options: BAKED,
        write: curves_csv::write,
    },
    Exporter {
        name: "json",
        title: "Channel curves, thinned (JSON)",
        extension: "json",
        options: &[Uses::FrameRate, Uses::Preset, Uses::Emotion, Uses::Custom, Uses::Tolerance],
        write: curves_json::write,
    },
    Exporter {
        name: "events",
        title: "Viseme events in samples (JSON)",
        extension: "json",
        options: &[],
        write: events_json::write,
    },
    Exporter {
        name: "mpline",
        title: "Line file, for Mouthpiece's player in a game",
        extension: "mpline",
        options: &[Uses::Preset, Uses::Emotion, Uses::Custom],
        write: line_file::write,
    },
    Exporter {
        name: "livelink",
        title: "Live Link Face CSV, for Unreal",
        extension: "csv",
        options: BAKED,
        write: live_link::write,
    },
    Exporter {
        name: "anim",
        title: "Unity animation clip",
        extension: "anim",
        options: UNITY_CLIP,
        write: unity_anim::write,
    },
    Exporter {
        name: "rhubarb-tsv",
        title: "Rhubarb TSV",
        extension: "tsv",
        options: RHUBARB_CUES,
        write: rhubarb::write_tsv,
    },
    Exporter {
        name: "rhubarb-json",
        title: "Rhubarb JSON",
        extension: "json",
        options: RHUBARB_CUES,
        write: rhubarb::json::write,
    },
    Exporter {
        name: "rhubarb-xml",
        title: "Rhubarb XML",
        extension: "xml",
        options: RHUBARB_CUES,
        write: rhubarb::xml::write,
    },
    Exporter {
        name: "dat",
        title: "Moho switch data, in the track's own names",
        extension: "dat",
        options: SWITCH_DATA,
        write: moho::write,
    },
    Exporter {
        name: "dat-preston-blair",
        title: "Moho and OpenToonz switch data",
        extension: "dat",
        options: SWITCH_DATA,
        write: moho::write_preston_blair,
    },
    Exporter {
        name: "dat-rhubarb",
        title: "Moho switch data, in Rhubarb's letters",
        extension: "dat",
        options: SWITCH_DATA,
        write: moho::write_letters,
    },
    Exporter {
        name: "gltf",
        title: "Animation on the 3D face (glTF)",
        extension: "gltf",
        options: ON_MODEL,
        write: gltf::animation::write_gltf,
    },
    Exporter {
        name: "glb",
        title: "Animation on the 3D face (GLB)",
        extension: "glb",
        options: ON_MODEL,
        write: gltf::animation::write_glb,
    },
    Exporter {
        name: "tiles",
        title: "Tiles of the 2D character (TSV)",
        extension: "tsv",
        options: &[Uses::FrameRate, Uses::Stepping, Uses::Face, Uses::Stance, Uses::Emotion],
        write: tiles::write,
    },
    Exporter {
        name: "eye-tiles",
        title: "Blinks of the 2D character (TSV)",
        extension: "tsv",
        options: EYE_TILES,
        write: tiles::write_eyes,
    },
];

impl Exporter {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXPORTERS.iter().find(|exporter| exporter.name.eq_ignore_ascii_case(name))
    }

    pub(crate) fn for_path(path: &Path) -> Option<&'static Self> {
        EXPORTERS.iter().find(|exporter| super::has_ending(path, &[exporter.extension]))
    }

    pub fn uses(&self, option: ExportOption) -> bool {
        self.options.contains(&option)
    }

    /// Whether a game plays the file with a preset that it is given separately.
    pub(crate) fn leaves_preset_to_the_game(&self) -> bool {
        self.name == "mpline"
    }

    /// The formats that use an option.
    pub(crate) fn using(option: ExportOption) -> impl Iterator<Item = &'static Self> {
        EXPORTERS.iter().filter(move |exporter| exporter.uses(option))
    }

    /// The rate that it writes at unless it is given one.
    pub fn usual_fps(&self, loaded_face: &LoadedFace) -> f64 {
        if self.options == RHUBARB_CUES {
            rhubarb::usual_fps(loaded_face)
        } else if self.uses(Uses::Stepping) {
            loaded_face.choice.fps
        } else {
            USUAL_CURVE_FPS
        }
    }
}
