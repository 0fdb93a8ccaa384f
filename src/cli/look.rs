//! The options that decide how a line looks, for exports and renders alike.

use std::path::{Path, PathBuf};

use clap::Args;

use super::convert::parse_strength;
use super::face::FaceOptions;
use super::{Failure, report};
use crate::engine::{Inputs, LayerInput, Preset};
use crate::face::Cast;
use crate::jobs::convert;
use crate::project::{Document, Line, PresetOrigin, UserFolders};

#[derive(Args)]
pub(super) struct Look {
    /// The preset that curves are baked with [default: the project's, or natural]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<PathBuf>,
    /// The emotion layer: an expression such as happy, or a curve file
    #[arg(long, value_name = "NAME|FILE")]
    emotion: Option<PathBuf>,
    /// How strongly the emotion shows, from 0 to 1
    #[arg(long, value_name = "N", default_value_t = 1.0, value_parser = parse_strength)]
    emotion_strength: f64,
    /// The custom layer: a curve file, or an expression
    #[arg(long, value_name = "FILE")]
    custom: Option<PathBuf>,
    #[command(flatten)]
    face: FaceOptions,
}

impl Look {
    /// Reads its files, and prints their warnings. What is not given comes from the project, if there is one.
    pub fn load(&self, project: Option<&Document>) -> Result<(Preset, Inputs, Cast), Failure> {
        let (preset, name) = match (&self.preset, project) {
            (Some(name), _) => {
                (PresetOrigin::find(name, &UserFolders::default())?.load()?, name.display().to_string())
            }
            (None, Some(project)) => (project.preset.clone(), project.preset_origin.name()),
            (None, None) => (Preset::natural(), String::new()),
        };
        let mut warnings: Vec<_> = preset.warnings().iter().map(|text| format!("{name}: {text}")).collect();
        let mut layer = |name: &Option<PathBuf>, strength: f64| {
            let source = name.as_deref().map(|name| convert::layer_source(name, &mut warnings)).transpose();
            source.map(|source| LayerInput { source: source.unwrap_or_default(), strength: strength as f32 })
        };
        let inputs = Inputs {
            emotion: layer(&self.emotion, self.emotion_strength)?,
            custom: layer(&self.custom, 1.0)?,
            ..Inputs::default()
        };
        report::warnings(&warnings);
        let cast = self.face.cast(&preset, &inputs, project.map(|project| &project.character))?;
        Ok((preset, inputs, cast))
    }

    /// The files that it reads, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.emotion, &self.custom, &self.face.face, &self.face.anchors, &self.preset]
            .into_iter()
            .flatten()
            .map(|path| &**path)
    }
}

/// The line that `--line` names, by its name with or without an ending, or by its number from 1.
pub(super) fn find_line<'a>(project: &'a Document, wanted: &str) -> Result<&'a Line, Failure> {
    let is_named = |line: &&Line| {
        line.name == wanted || Path::new(&line.name).file_stem().is_some_and(|stem| stem == wanted)
    };
    match Vec::from_iter(project.lines().filter(is_named))[..] {
        [line] => Ok(line),
        [] => (wanted.parse::<usize>().ok().and_then(|number| project.lines().nth(number.checked_sub(1)?)))
            .ok_or_else(|| {
                Failure::Usage(format!("the project has no line `{wanted}`; `inspect` lists them"))
            }),
        _ => Err(Failure::Usage(format!("several lines are called `{wanted}`; give its number"))),
    }
}
