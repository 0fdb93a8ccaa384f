//! One file in, one file out: what `analyze` and `export` do to each of their inputs.

use std::io::Write;
use std::path::Path;

use super::about;
use super::analyse::{self, Options};
use crate::audio::Decoder;
use crate::engine::{Expression, Inputs, LayerSource, Preset};
use crate::face::Cast;
use crate::formats::{self, Content, Export, ExportOptions, Exporter, FileError, FormatError, InFile};
use crate::progress::Progress;
use crate::track::Track;

/// How to get a track from a file, and how to write it.
#[derive(Clone, Debug)]
pub struct Conversion {
    /// Refuses tracks as input.
    pub audio_only: bool,
    pub analysis: Options,
    /// Takes each audio file's transcript from the `.txt` beside it.
    pub sidecar_text: bool,
    pub exporter: &'static Exporter,
    pub preset: Preset,
    pub inputs: Inputs,
    pub cast: Cast,
    pub fps: Option<f64>,
    pub options: ExportOptions,
}

/// A track, read or analysed.
#[derive(Clone, Debug)]
pub struct Source {
    pub track: Track,
    pub audio_s: Option<f64>,
    pub warnings: Vec<String>,
}

impl Conversion {
    pub fn read(&self, path: &Path, progress: &Progress) -> Result<Source, FileError> {
        if self.audio_only {
            return self.analyse(path, progress);
        }
        let import = formats::read(path)?;
        match import.content {
            Content::Audio => self.analyse(path, progress),
            Content::Track(track) => {
                Ok(Source { track, audio_s: None, warnings: about(path, import.warnings).collect() })
            }
            other => {
                Err(FileError::new(path, format!("it is {}, not a track in a known format", other.kind())))
            }
        }
    }

    fn analyse(&self, path: &Path, progress: &Progress) -> Result<Source, FileError> {
        let mut decoder = Decoder::open(path).in_file(path)?;
        let (mut options, mut warnings) = (self.analysis.clone(), Vec::new());
        if self.sidecar_text {
            options.transcript = analyse::sidecar_transcript(path, &mut warnings);
        }
        let analysis = analyse::analyse(&mut decoder, &options, progress).in_file(path)?;
        warnings.extend(about(path, decoder.info().damage().into_iter().chain(analysis.notes)));
        Ok(Source { track: analysis.track, audio_s: Some(decoder.info().seconds()), warnings })
    }

    pub fn write(
        &self,
        source: &Source,
        out: &mut dyn Write,
        progress: &Progress,
    ) -> Result<(), FormatError> {
        let Self { preset, inputs, fps, options, .. } = self;
        (self.exporter.write)(
            &Export {
                track: &source.track,
                preset,
                inputs,
                cast: &self.cast,
                audio_s: source.audio_s,
                fps: *fps,
                options,
                progress,
            },
            out,
        )
    }
}

/// A built-in expression by name, or else a curve file.
pub fn layer_source(name_or_path: &Path, warnings: &mut Vec<String>) -> Result<LayerSource, FileError> {
    if let Some(expression) = name_or_path.to_str().and_then(Expression::from_name) {
        return Ok(LayerSource::Expression(expression));
    } else if !name_or_path.exists() {
        let names = Expression::ALL.map(Expression::name).join(", ");
        return Err(FileError::new(
            name_or_path,
            format!("there is no such file or expression; the expressions are {names}"),
        ));
    }
    let import = formats::read(name_or_path)?;
    warnings.extend(about(name_or_path, import.warnings));
    match import.content {
        Content::Curves(curves) => Ok(super::open::curve_source(name_or_path, curves)),
        other => Err(FileError::new(name_or_path, format!("it is {}, not a curve file", other.kind()))),
    }
}

/// Refuses to write over a file that is being read.
pub fn refuse_to_replace<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<(), FileError> {
    let target = output.canonicalize().ok();
    // A 2D character is its folder's images.
    let is_image = formats::has_ending(output, formats::character::IMAGE_EXTENSIONS);
    let is_or_holds_it = |input: &Path| {
        let paths = target.as_ref().zip(input.canonicalize().ok());
        paths.is_some_and(|(target, input)| *target == input || is_image && target.starts_with(input))
    };
    match inputs.into_iter().any(is_or_holds_it) {
        true => {
            Err(FileError::new(output, "it is also an input, and is never replaced; choose another output"))
        }
        false => Ok(()),
    }
}
