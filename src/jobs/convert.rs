//! One file in, one file out: what `analyze` and `export` do to each of their inputs.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::analyse::{self, Options};
use super::{about, animate, open};
use crate::audio::{AudioError, AudioInfo, Decoder};
use crate::engine::{Expression, Inputs, LayerSource, Preset};
use crate::face::Cast;
use crate::formats::{
    self, Choices, Content, Export, ExportOptions, Exporter, FileError, FormatError, Import, InFile,
};
use crate::progress::Progress;
use crate::project::{AudioRef, Line};
use crate::track::Track;

/// How to get a track from a file, and how to write it.
#[derive(Clone, Debug)]
pub struct Conversion {
    /// Refuses tracks as input.
    pub audio_only: bool,
    pub analysis: Options,
    /// Takes each audio file's transcript from the `.txt` beside it.
    pub sidecar_text: bool,
    pub choices: Choices,
    /// The audio that a track is for, which gives the length and is checked against it.
    pub audio: Option<PathBuf>,
    /// Gives the track a cartoon's timing; see [`animate`].
    pub animate: bool,
    pub exporter: &'static Exporter,
    pub preset: Preset,
    pub inputs: Inputs,
    pub cast: Cast,
    pub fps: Option<f64>,
    /// A project's lines, by the names that stand for them as inputs.
    pub lines: Arc<HashMap<PathBuf, Line>>,
    pub options: ExportOptions,
}

/// A track, read or analysed.
#[derive(Clone, Debug)]
pub struct Source {
    pub track: Track,
    pub audio_s: Option<f64>,
    /// The file that it came from, and its audio.
    pub path: PathBuf,
    pub audio: Option<PathBuf>,
    /// A project line's own layers, cues and timing.
    pub inputs: Inputs,
    pub warnings: Vec<String>,
}

impl Source {
    pub fn of_line(line: &Line, audio_s: Option<f64>) -> Self {
        let audio = line
            .audio
            .as_ref()
            .filter(|audio| **audio != AudioRef::Demo)
            .map(|audio| audio.path().to_owned());
        Self {
            track: Track::clone(&line.track),
            audio_s,
            path: line.name.clone().into(),
            audio,
            inputs: line.inputs.clone(),
            warnings: Vec::new(),
        }
    }
}

impl Conversion {
    /// With every option at its default.
    pub fn new(exporter: &'static Exporter, preset: Preset, cast: Cast) -> Self {
        Self {
            audio_only: false,
            analysis: Options::default(),
            sidecar_text: false,
            choices: Choices::default(),
            audio: None,
            animate: false,
            exporter,
            preset,
            inputs: Inputs::default(),
            cast,
            fps: None,
            lines: Arc::default(),
            options: ExportOptions::default(),
        }
    }

    /// Makes a project's lines its inputs, and gives the names that stand for them.
    pub fn take_lines(&mut self, lines: impl IntoIterator<Item = Line>) -> Vec<PathBuf> {
        let name = |number: usize, line: &Line| {
            Path::new(&format!("line {number}"))
                .join(Path::new(&line.name).file_name().unwrap_or("line".as_ref()))
        };
        let named: Vec<_> = (1..).zip(lines).map(|(number, line)| (name(number, &line), line)).collect();
        let names = named.iter().map(|(name, _)| name.clone()).collect();
        self.lines = Arc::new(named.into_iter().collect());
        names
    }

    /// A line whose audio cannot be read is still written, to the end of its track.
    fn read_line(line: &Line) -> Source {
        let info = line
            .audio
            .as_ref()
            .map(|audio| audio.open().and_then(whole_info).in_file(audio.path()))
            .transpose();
        let warnings =
            Vec::from_iter(info.as_ref().err().map(|error| format!("{error}; the track sets the length")));
        Source { warnings, ..Source::of_line(line, info.ok().flatten().map(|info| info.seconds())) }
    }

    pub fn read(&self, path: &Path, progress: &Progress) -> Result<Source, FileError> {
        let line = self.lines.get(path);
        let import = (!self.audio_only && line.is_none()).then(|| formats::read(path)).transpose()?;
        let mut source = match import.filter(|import| !matches!(import.content, Content::Audio)) {
            Some(import) => self.take_track(path, import)?,
            None => line.map_or_else(|| self.analyse(path, progress), |line| Ok(Self::read_line(line)))?,
        };
        if self.animate {
            source.track = animate::animate(&source.track, animate::ShapeSet::ALL);
        }
        Ok(source)
    }

    fn take_track(&self, path: &Path, import: Import) -> Result<Source, FileError> {
        let (track, mut warnings) = chosen_track(path, import, &self.choices)?;
        let audio_s = self.audio.as_deref().map(audio_info).transpose()?.map(|info| info.seconds());
        warnings.extend(about(path, audio_s.and_then(|audio_s| open::length_mismatch(&track, audio_s))));
        Ok(Source {
            track,
            audio_s,
            path: path.to_owned(),
            audio: self.audio.clone(),
            inputs: Inputs::default(),
            warnings,
        })
    }

    fn analyse(&self, path: &Path, progress: &Progress) -> Result<Source, FileError> {
        let mut decoder = Decoder::open(path).in_file(path)?;
        let (mut options, mut warnings) = (self.analysis.clone(), Vec::new());
        if self.sidecar_text {
            options.transcript = analyse::sidecar_transcript(path, &mut warnings);
        }
        let analysis = analyse::analyse(&mut decoder, &options, progress).in_file(path)?;
        warnings.extend(about(path, decoder.info().damage().into_iter().chain(analysis.notes)));
        Ok(Source {
            track: analysis.track,
            audio_s: Some(decoder.info().seconds()),
            path: path.to_owned(),
            audio: Some(path.to_owned()),
            inputs: Inputs::default(),
            warnings,
        })
    }

    pub fn write(
        &self,
        source: &Source,
        out: &mut dyn Write,
        progress: &Progress,
    ) -> Result<(), FormatError> {
        let (Self { preset, fps, .. }, inputs) = (self, &source.inputs.under(&self.inputs));
        let ExportOptions { name, sound_file, .. } =
            ExportOptions::for_line(&source.path, source.audio.as_deref());
        let options = &ExportOptions { name, sound_file, ..self.options.clone() };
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

/// A file's track and its warnings, for a caller that cannot ask the user which voice is meant.
pub fn chosen_track(
    path: &Path,
    mut import: Import,
    choices: &Choices,
) -> Result<(Track, Vec<String>), FileError> {
    if import.needs_choice() && choices.voice.is_none() {
        let cause =
            format!("it has several voices or tiers; choose one with --voice: {}", import.voice_names());
        return Err(FileError::new(path, cause));
    }
    import.choose(choices).in_file(path)?;
    if let Some(fps) = import.assumed_fps.filter(|_| choices.fps.is_none()) {
        import
            .warnings
            .push(format!("it stores no frame rate, and was read at {fps} fps; --input-fps gives another"));
    }
    match import.content {
        Content::Track(track) => Ok((track, about(path, import.warnings).collect())),
        Content::Curves(_) => Err(FileError::new(
            path,
            "it is a curve file, not a track; give it as a layer, with --emotion or --custom",
        )),
        other => Err(FileError::new(path, format!("it is {}, not a track in a known format", other.kind()))),
    }
}

/// Decodes it all, since headers misstate lengths.
pub fn audio_info(path: &Path) -> Result<AudioInfo, FileError> {
    Decoder::open(path).and_then(whole_info).in_file(path)
}

fn whole_info(mut decoder: Decoder) -> Result<AudioInfo, AudioError> {
    while decoder.next_block()?.is_some() {}
    Ok(decoder.info().clone())
}

/// Whether a file that was found in a folder is meant as a track. A broken one is, so that it gets reported.
pub fn is_track(path: &Path) -> bool {
    formats::has_ending(path, formats::TEXT_EXTENSIONS)
        && match formats::read(path) {
            Ok(Import { content: Content::Track(_), .. }) => true,
            Ok(Import { content: Content::Transcript(_), .. })
            | Err(FileError { cause: FormatError::Unknown(_), .. }) => {
                formats::has_ending(path, &["tsv", "pgo", "pg2", "TextGrid"])
            }
            Ok(_) | Err(FileError { cause: FormatError::Preset(_), .. }) => false,
            // An empty transcript may still hold a byte-order mark and a line end.
            Err(_) => !open::is_named_as_text(path) || path.metadata().is_ok_and(|file| file.len() > 8),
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
