//! `render`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, TypedValueParser};

use super::look::{LookOptions, find_line};
use super::source::{Hearing, Reading};
use super::values::{one_of, parse_fps_within, parse_within};
use super::{Failure, refuse_given, report};
use crate::face::model::Camera;
use crate::face::{FaceChoice, LoadedFace};
use crate::formats::{ExportOption, Guard};
use crate::jobs::line::{self, MadeLine, Transcript};
use crate::jobs::render::{Kind, LineRender, MAX_SIDE_PX, Options};
use crate::progress::Progress;
use crate::project::{Document, Line, file};

#[derive(Args)]
pub(super) struct Render {
    /// The line's audio, a project, or a track for a silent clip
    #[arg(value_name = "AUDIO|PROJECT")]
    input: PathBuf,
    /// Of a project, this line, by id, name or number [default: the one last worked on]
    #[arg(long, value_name = "NAME")]
    line: Option<String>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    hearing: Hearing,
    /// A folder for PNG frames, a .png for a contact sheet, or an .mp4
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// [default: by the output's ending]
    #[arg(long, value_parser = format_parser(), ignore_case = true)]
    format: Option<Kind>,
    /// The line's track [default: the audio is analysed]
    #[arg(long, value_name = "FILE")]
    track: Option<PathBuf>,
    /// Frames per second, from 8 to 60, such as 24 or 30000/1001 [default: 24]
    #[arg(long, value_name = "N", value_parser = parse_fps)]
    fps: Option<f64>,
    /// In pixels [default: a 2D character's own size, else 720x720]
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    size: Option<[u32; 2]>,
    /// A colour such as #203040 [default: none for frames, else grey]
    #[arg(long, value_name = "COLOUR", value_parser = parse_colour)]
    background: Option<[u8; 3]>,
    /// How far the camera circles a 3D head [default: 0]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true, value_parser = parse_turn)]
    turn: Option<f64>,
    /// How close the camera is to a 3D head, from 0.1 to 6 [default: 1, and on the mouth for a sheet]
    #[arg(long, value_name = "N", value_parser = parse_zoom)]
    zoom: Option<f64>,
    /// Only these frames, counted from 0, such as 48-143 [default: all]
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_frames)]
    frames: Option<[usize; 2]>,
    /// Burn each frame's number into the picture
    #[arg(long)]
    frame_numbers: bool,
    /// Burn the words into the picture as they are said
    #[arg(long)]
    words: bool,
    /// Time the shapes as a cartoon does, with anticipation, holds and in-betweens
    #[arg(long)]
    animate: bool,
    /// Also replace pictures that another program made
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    look: LookOptions,
}

fn format_parser() -> impl TypedValueParser<Value = Kind> {
    let sheet = "A PNG of the frames where the mouth changes, labelled with time, shape and word";
    one_of([
        (PossibleValue::new("frames").alias("png").help("A folder of PNG frames, with alpha"), Kind::Frames),
        (PossibleValue::new("sheet").help(sheet), Kind::Sheet),
        (PossibleValue::new("mp4").help("A video with sound; needs ffmpeg"), Kind::Mp4),
    ])
}

fn parse_fps(text: &str) -> Result<f64, String> {
    parse_fps_within(text, *FaceChoice::FPS.start(), *FaceChoice::FPS.end())
}

fn parse_turn(text: &str) -> Result<f64, String> {
    parse_within(text, -360.0, 360.0)
}

fn parse_zoom(text: &str) -> Result<f64, String> {
    parse_within(text, *Camera::ZOOM.start(), *Camera::ZOOM.end())
}

/// One frame, or a range whose end may be left open.
fn parse_frames(text: &str) -> Result<[usize; 2], String> {
    let (first, last) = text.split_once("..").or(text.split_once(['-', '–', ':'])).unwrap_or((text, text));
    let last = if last.trim().is_empty() { Ok(usize::MAX) } else { last.trim().parse() };
    match (first.trim().parse(), last) {
        (Ok(first), Ok(last)) if first <= last => Ok([first, last]),
        _ => Err("expected the first and the last frame, such as 48-143".into()),
    }
}

fn parse_size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|side| (16..=MAX_SIDE_PX).contains(side));
    let size = side(width).zip(side(height)).map(Into::into);
    size.ok_or_else(|| format!("expected a size such as 1920x1080, with sides from 16 to {MAX_SIDE_PX}"))
}

fn parse_colour(text: &str) -> Result<[u8; 3], String> {
    let colour = epaint::Color32::from_hex(&format!("#{}", text.trim_start_matches('#'))).ok();
    let opaque = colour.filter(epaint::Color32::is_opaque).map(|colour| [colour.r(), colour.g(), colour.b()]);
    opaque.ok_or_else(|| "expected a colour such as #203040".into())
}

impl Render {
    pub fn run(self) -> Result<(), Failure> {
        let options = self.options()?;
        let project =
            if file::is_project(&self.input) { Some(file::load(&self.input)?.document) } else { None };
        let stored = match (&project, &self.line) {
            (Some(project), Some(name)) => Some(find_line(project, name)?),
            (project, _) => project.as_ref().map(|project| &**project.line()),
        };
        let character = project.as_ref().zip(stored).map(|(project, line)| &**project.character_of(line));
        let (preset, layers, loaded_face) = self.look.load(project.as_ref().zip(character))?;
        self.refuse_idle_options(options.kind, &loaded_face)?;
        let progress = Progress::default();
        let made = report::with_bar(&progress, || self.make_line(stored, &progress))?;
        report::warnings(&made.warnings);

        let mut guard = project.as_ref().map_or_else(Guard::default, Document::guard);
        guard.protect([&self.input].into_iter().chain(&self.track).chain(&self.hearing.text));
        guard.protect(self.look.files());
        guard.force = self.force;
        let render = LineRender {
            preset: &preset,
            loaded_face: &loaded_face,
            layers: &layers,
            cartoon_timing: self.animate || character.is_some_and(|character| character.cartoon_timing),
            fps: self.fps,
            options: &options,
            gpu: None,
            guard: &guard,
        };
        let written = report::with_bar(&progress, || render.run(&made, &self.output, &progress))?;
        if let [_, .., last] = &written[..] {
            report::message(
                "note",
                format_args!("the sheet goes on in further files, up to {}", last.display()),
            );
        }
        Ok(())
    }

    fn options(&self) -> Result<Options, Failure> {
        let kind = self.format.or_else(|| Kind::for_path(&self.output)).ok_or_else(|| {
            let choices = "name a .png or an .mp4, or a folder, which may end with /";
            Failure::Usage(format!(
                "{}: nothing is rendered with that ending; {choices}",
                self.output.display()
            ))
        })?;
        let usual = Options::new(kind).camera;
        let camera = Camera {
            yaw: self.turn.unwrap_or(0.0).to_radians() as f32,
            zoom: self.zoom.map_or(usual.zoom, |zoom| zoom as f32),
            ..usual
        };
        Ok(Options {
            kind,
            size_px: self.size,
            background: self.background,
            camera,
            frames: self.frames,
            shows_frame_numbers: self.frame_numbers,
            shows_words: self.words,
        })
    }

    fn refuse_idle_options(&self, kind: Kind, loaded_face: &LoadedFace) -> Result<(), Failure> {
        if kind == Kind::Sheet {
            refuse_given(&[("--size", self.size.is_some())], "a contact sheet's cells have one size")?;
            let burnt_in = [("--frame-numbers", self.frame_numbers), ("--words", self.words)];
            refuse_given(&burnt_in, "a contact sheet has them under each cell")?;
        }
        if loaded_face.rig().is_none_or(|rig| rig.model.is_none()) {
            let camera = [("--turn", self.turn.is_some()), ("--zoom", self.zoom.is_some())];
            refuse_given(&camera, "it needs a 3D model as --face")?;
        }
        let (idle, why): (&[ExportOption], _) = match loaded_face.kit() {
            // Its blinks come from the curves.
            Some(kit) if kit.blinks() => return Ok(()),
            Some(_) => {
                (&[ExportOption::Preset, ExportOption::Custom], "a 2D character shows drawings, not curves")
            }
            None if kind == Kind::Sheet => return Ok(()),
            None => (&[ExportOption::Stepping], "it needs a 2D character as --face"),
        };
        let given =
            self.look.given().map(|(flag, is_given, option)| (flag, is_given && idle.contains(&option)));
        refuse_given(&Vec::from_iter(given), why)
    }

    fn make_line(&self, stored: Option<&Line>, progress: &Progress) -> Result<MadeLine, Failure> {
        let recipe = self.hearing.recipe(Transcript::Sidecar, &self.reading)?;
        let Some(stored) = stored else {
            refuse_given(&[("--line", self.line.is_some())], "it is for a project")?;
            if self.track.is_some() {
                self.hearing.refuse_analysis("the track is given")?;
            } else if line::is_recording(&self.input) {
                self.reading.refuse("the input is a recording, not a track")?;
            } else {
                self.hearing.refuse("the input is a track, with no recording")?;
            }
            return Ok(match &self.track {
                Some(track) => recipe.make(track, Some(&self.input), progress)?,
                None => recipe.make(&self.input, None, progress)?,
            });
        };
        self.hearing.refuse("a project holds its own tracks")?;

        match &self.track {
            Some(track) => Ok(recipe.with_track(stored, track, progress)?),
            None => {
                self.reading.refuse("a project holds its own tracks")?;
                Ok(line::refresh(stored, 0, progress)?)
            }
        }
    }
}
