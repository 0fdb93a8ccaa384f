//! The options that decide how a line looks, for exports and renders alike.

use std::path::{Path, PathBuf};

use clap::Args;

use super::face::FaceOptions;
use super::values::parse_share;
use super::{Failure, refuse_given, report};
use crate::engine::preset::ActingStyle;
use crate::engine::{Inputs, Preset};
use crate::face::LoadedFace;
use crate::formats::ExportOption;
use crate::jobs::layers::{self, LayerOverrides};
use crate::project::{Character, Document, Line, PresetOrigin, UserFolders};

#[derive(Args)]
pub(super) struct LookOptions {
    /// The preset that curves are baked with [default: the project's, or natural]
    #[arg(long, value_name = "NAME|FILE")]
    preset: Option<PathBuf>,
    /// The emotion layer: an expression such as happy, one of the preset's own, or a curve file
    #[arg(long, value_name = "NAME|FILE")]
    emotion: Option<PathBuf>,
    /// How strongly the emotion shows, from 0 to 1 [default: the line's, or 1]
    #[arg(long, value_name = "N", value_parser = parse_share)]
    emotion_strength: Option<f64>,
    /// The custom layer: a curve file, or an expression
    #[arg(long, value_name = "FILE")]
    custom: Option<PathBuf>,
    /// Blinks, gaze, brows and head: none, or a style (natural, calm, lively, nervous, stern) [default: the preset's]
    #[arg(long, value_name = "none|NAME", value_parser = parse_acting)]
    acting: Option<Acting>,
    /// Another number gives another take of the acting [default: the line's, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    #[command(flatten)]
    face: FaceOptions,
}

#[derive(Clone, Copy)]
enum Acting {
    None,
    Style(ActingStyle),
}

fn parse_acting(name: &str) -> Result<Acting, String> {
    if name.eq_ignore_ascii_case("none") {
        return Ok(Acting::None);
    }
    let names = ActingStyle::ALL.map(ActingStyle::name).join(", ");
    ActingStyle::from_name(name).map(Acting::Style).ok_or_else(|| format!("it is none, or one of {names}"))
}

impl LookOptions {
    /// Reads its files, and prints their warnings. What is not given comes from a project's character, if there is one.
    pub fn load(
        &self,
        project: Option<(&Document, &Character)>,
    ) -> Result<(Preset, LayerOverrides, LoadedFace), Failure> {
        let character = project.map(|(_, character)| character);
        let (mut preset, name) = match (&self.preset, character) {
            (Some(name), _) => {
                (PresetOrigin::find(name, &UserFolders::default())?.load()?, name.display().to_string())
            }
            (None, Some(character)) => (character.preset.clone(), character.preset_origin.name()),
            (None, None) => (Preset::natural(), String::new()),
        };
        let acting_style = self.direct(&mut preset)?;
        let has_own_emotion = project
            .is_some_and(|(project, _)| project.lines().iter().any(|line| layers::has_emotion(&line.inputs)));
        if self.emotion.is_none() && !has_own_emotion {
            let strength = [("--emotion-strength", self.emotion_strength.is_some())];
            refuse_given(&strength, "there is no emotion; give one with --emotion")?;
        }
        let mut warnings: Vec<_> = preset.warnings().iter().map(|text| format!("{name}: {text}")).collect();
        if self.preset.is_none() {
            warnings.extend(character.and_then(Character::preset_mismatch));
        }
        if let Some((project, character)) = project {
            let lines = project.lines().iter().filter(|line| line.character == character.id);
            let missing = layers::missing_expressions(lines.map(|line| &line.inputs), &preset);
            warnings.extend(missing.map(|text| format!("{name}: {text}")));
        }
        let mut read = |name: &Option<PathBuf>| {
            name.as_deref().map(|name| layers::expression_or_file(name, &preset, &mut warnings)).transpose()
        };
        let overrides = LayerOverrides {
            emotion: read(&self.emotion)?,
            emotion_strength: self.emotion_strength,
            custom: read(&self.custom)?,
            acting_style,
            seed: self.seed,
        };
        report::warnings(&warnings);
        let inputs = overrides.over(&Inputs::default());
        let loaded_face =
            self.face.loaded_face(&preset, &inputs, character.map(|character| &character.face))?;
        Ok((preset, overrides, loaded_face))
    }

    /// Switches a preset's acting as `--acting` says, and gives the style that it names.
    fn direct(&self, preset: &mut Preset) -> Result<Option<ActingStyle>, Failure> {
        let style = match self.acting {
            Some(Acting::Style(style)) => Some(style),
            _ => None,
        };
        if self.acting.is_some() {
            preset.acting.enabled = style.is_some();
        }
        if let Some(style) = style {
            preset.acting.style = style;
        }
        let asks_for_acting = [("--acting", style.is_some()), ("--seed", self.seed.is_some())];
        if preset.engine_compatible {
            refuse_given(&asks_for_acting, "the preset is engine-compatible, and those engines do not act")?;
        } else if self.acting.is_none() && !preset.acts() {
            refuse_given(&asks_for_acting, "the preset does not act; give a style with --acting")?;
        }
        Ok(style)
    }

    /// Each flag, whether it was given, and what a format must use for it to act.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, bool, ExportOption)> {
        let own = [
            ("--preset", self.preset.is_some(), ExportOption::Preset),
            ("--acting", self.acting.is_some(), ExportOption::Preset),
            ("--seed", self.seed.is_some(), ExportOption::Preset),
            ("--emotion", self.emotion.is_some(), ExportOption::Emotion),
            ("--emotion-strength", self.emotion_strength.is_some(), ExportOption::Emotion),
            ("--custom", self.custom.is_some(), ExportOption::Custom),
        ];
        own.into_iter().chain(self.face.given())
    }

    /// The files that it reads, which no output may replace.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.emotion, &self.custom, &self.face.face, &self.face.anchors, &self.preset]
            .into_iter()
            .flatten()
            .map(|path| &**path)
    }
}

/// The line that `--line` names: by its id, by its name with or without an ending, or by its number from 1.
pub(super) fn find_line<'a>(project: &'a Document, wanted: &str) -> Result<&'a Line, Failure> {
    let lines = || project.lines().iter().map(|line| &**line);
    let is_named = |line: &&Line| {
        line.name == wanted || Path::new(&line.name).file_stem().is_some_and(|stem| stem == wanted)
    };
    let by_id = project.lines().get(&wanted.into()).map(|line| &**line);
    let by_number = || lines().nth(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    match Vec::from_iter(lines().filter(is_named))[..] {
        [line] => Ok(by_id.unwrap_or(line)),
        [] => by_id.or_else(by_number).ok_or_else(|| {
            Failure::Usage(format!("the project has no line `{wanted}`; `inspect` lists them"))
        }),
        // Only a cast's exports and `inspect` show ids, so elsewhere a shared name is not meant as one.
        _ if project.has_cast()
            && let Some(line) = by_id =>
        {
            Ok(line)
        }
        _ => Err(Failure::Usage(format!("several lines are called `{wanted}`; give its number"))),
    }
}
