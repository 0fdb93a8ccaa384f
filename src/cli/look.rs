//! The options that decide how a line looks, for exports and renders alike.

use std::path::{Path, PathBuf};

use clap::Args;

use super::convert::parse_strength;
use super::face::FaceOptions;
use super::{Failure, report};
use crate::engine::{Inputs, LayerInput, Preset};
use crate::face::Cast;
use crate::jobs::convert;
use crate::project::{PresetOrigin, UserFolders};

#[derive(Args)]
pub(super) struct Look {
    /// The preset that curves are baked with
    #[arg(long, value_name = "NAME|FILE", default_value = "natural")]
    preset: PathBuf,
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
    /// Reads its files, and prints their warnings.
    pub fn load(&self) -> Result<(Preset, Inputs, Cast), Failure> {
        let preset = PresetOrigin::find(&self.preset, &UserFolders::default())?.load()?;
        let mut warnings: Vec<_> =
            preset.warnings().iter().map(|text| format!("{}: {text}", self.preset.display())).collect();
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
        let cast = self.face.cast(&preset, &inputs)?;
        Ok((preset, inputs, cast))
    }

    /// The files that it reads, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.emotion, &self.custom, &self.face.face, &self.face.anchors]
            .into_iter()
            .flatten()
            .chain([&self.preset])
            .map(|path| &**path)
    }
}
