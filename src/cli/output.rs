//! The options that say what `analyze` and `export` write, and running them on one input or many.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use clap::Args;
use clap::builder::{PossibleValue, TypedValueParser};

use super::look::LookOptions;
use super::values::{one_of, parse_fps, parse_share, parse_within};
use super::{Failure, report};
use crate::formats::{EXPORTERS, ExportOption, ExportOptions, Exporter, Guard};
use crate::jobs::batch::{Batch, Outcome, Plan, save_one};
use crate::jobs::convert::{Conversion, Input};
use crate::jobs::endings;
use crate::jobs::line::Recipe;
use crate::progress::Progress;
use crate::project::{Character, Document};

#[derive(Args)]
pub(super) struct Output {
    /// Where to write [default: standard output, or beside each of several inputs]
    #[arg(short, long, value_name = "FILE|DIR")]
    output: Option<PathBuf>,
    /// [default: by the output's ending, else tsv for analyze and csv for export]
    #[arg(long, value_parser = format_parser(), ignore_case = true)]
    format: Option<&'static Exporter>,
    /// Frames per second, such as 24 or 30000/1001 [default: 60 for curves, 24 for drawings]
    #[arg(long, value_name = "N", value_parser = parse_fps)]
    fps: Option<f64>,
    /// How many cores to use [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Also replace outputs that were edited by hand, or are of another kind
    #[arg(long)]
    force: bool,
    /// Time the shapes as a cartoon does, with anticipation, holds and in-betweens
    #[arg(long)]
    animate: bool,
    /// In a .dat file, the number of the first frame [default: 1]
    #[arg(long, value_name = "N")]
    start_frame: Option<u32>,
    /// How far thinned keys may stray from the baked frames, from 0 to 1 [default: 0.005]
    #[arg(long, value_name = "N", value_parser = parse_share)]
    tolerance: Option<f64>,
    /// In a Unity clip, the path from the animated object to the face's renderer, or to the root of --face
    #[arg(long, value_name = "PATH")]
    mesh_path: Option<String>,
    /// In a Unity clip, a shape's full weight: 100 on FBX meshes, 1 on glTFast's [default: 100]
    #[arg(long, value_name = "N", value_parser = parse_full_weight)]
    full_weight: Option<f64>,
    #[command(flatten)]
    pub look: LookOptions,
}

fn format_parser() -> impl TypedValueParser<Value = &'static Exporter> {
    one_of(
        EXPORTERS.iter().map(|exporter| (PossibleValue::new(exporter.name).help(exporter.title), exporter)),
    )
}

fn parse_full_weight(text: &str) -> Result<f64, String> {
    parse_within(text, 0.01, 1000.0)
}

pub(super) fn report_outcome(outcome: &Outcome) {
    match outcome {
        Outcome::Done { warnings, .. } => report::warnings(warnings),
        Outcome::Kept { warning } => report::message("warning", warning),
        Outcome::Failed(error) => report::message("error", error),
    }
}

/// Which command is running. They differ in what they write unasked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    Analyze,
    Export,
}

impl Output {
    /// `None` is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != "-")
    }

    /// Whether so many inputs are written into a folder.
    pub(crate) fn is_batch(&self, has_one_input: bool) -> Result<bool, Failure> {
        if has_one_input {
            return Ok(self.path().is_some_and(endings::names_a_folder));
        }
        match &self.output {
            Some(path) if path == "-" || endings::is_meant_as_a_file(path) => {
                Err(Failure::Usage("with several inputs or lines, or a folder, -o must be a folder".into()))
            }
            _ => Ok(true),
        }
    }

    pub fn exporter(&self, purpose: Purpose, is_batch: bool) -> Result<&'static Exporter, Failure> {
        let named = |name| Exporter::named(name).expect("it is in the table");
        let usual = named(if purpose == Purpose::Analyze { "tsv" } else { "csv" });
        let exporter = match self.path() {
            Some(path) if !is_batch => {
                endings::exporter_for(path, self.format, usual).map_err(Failure::Usage)?
            }
            _ => self.format.unwrap_or(usual),
        };
        // From `analyze`, a name that ends in .json asks for a track, not for curves.
        let wants_events = purpose == Purpose::Analyze && self.format.is_none() && exporter.name == "json";
        Ok(if wants_events { named("events") } else { exporter })
    }

    fn refuse_idle_options(&self, exporter: &Exporter) -> Result<(), Failure> {
        let own = [
            ("--fps", self.fps.is_some(), ExportOption::FrameRate),
            ("--start-frame", self.start_frame.is_some(), ExportOption::StartFrame),
            ("--tolerance", self.tolerance.is_some(), ExportOption::Tolerance),
            ("--mesh-path", self.mesh_path.is_some(), ExportOption::MeshPath),
            ("--full-weight", self.full_weight.is_some(), ExportOption::FullWeight),
        ];
        for (flag, is_given, option) in own.into_iter().chain(self.look.given()) {
            if is_given && !exporter.uses(option) {
                let users = Vec::from_iter(Exporter::using(option).map(|user| user.name)).join(", ");
                let format = exporter.name;
                return Err(Failure::Usage(format!(
                    "{flag} does nothing in the format {format}; it is for {users}"
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn conversion(
        &self,
        purpose: Purpose,
        is_batch: bool,
        recipe: Recipe,
        project: Option<(&Document, &Character)>,
    ) -> Result<Conversion, Failure> {
        let exporter = self.exporter(purpose, is_batch)?;
        self.refuse_idle_options(exporter)?;
        let (preset, layers, loaded_face) = self.look.load(project)?;
        let usual = ExportOptions::default();
        Ok(Conversion {
            audio_only: purpose == Purpose::Analyze,
            recipe: Recipe { threads: self.jobs.map_or(0, usize::from), ..recipe },
            animate: self.animate || project.is_some_and(|(_, character)| character.cartoon_timing),
            layers,
            fps: self.fps,
            options: ExportOptions {
                start_frame: self.start_frame.unwrap_or(usual.start_frame),
                tolerance: self.tolerance.unwrap_or(usual.tolerance),
                mesh_path: self.mesh_path.clone().unwrap_or_default(),
                full_weight: self.full_weight.unwrap_or(usual.full_weight),
                ..usual
            },
            ..Conversion::new(exporter, preset, loaded_face)
        })
    }

    pub fn complete(&self, mut guard: Guard) -> Guard {
        guard.protect(self.look.files());
        guard.force = self.force;
        guard
    }

    pub(crate) fn run_one(
        &self,
        conversion: &Conversion,
        input: &Input,
        guard: Guard,
    ) -> Result<(), Failure> {
        let progress = Progress::default();
        if let Some(path) = self.path() {
            let save = || save_one(conversion, input, path, self.complete(guard), &progress);
            report::warnings(&report::with_bar(&progress, save)?);
            return Ok(());
        }
        let made = report::with_bar(&progress, || conversion.read(input, &progress))?;
        report::warnings(&made.warnings);
        Ok(report::to_stdout(|out| conversion.write(&made, out, &progress))?)
    }

    pub(crate) fn run_plan(&self, conversion: &Conversion, plan: &Plan, guard: Guard) -> Result<(), Failure> {
        for error in &plan.failures {
            report::message("error", error);
        }
        let total = plan.items.len() + plan.failures.len();
        let bar = indicatif::ProgressBar::new(plan.items.len() as u64);
        let failed = AtomicUsize::new(plan.failures.len());
        let batch =
            Batch { conversion, settings: None, guard: self.complete(guard), progress: &Progress::default() };
        batch.run(plan, |outcome| {
            failed.fetch_add(usize::from(matches!(outcome, Outcome::Failed(_))), Relaxed);
            if !matches!(&outcome, Outcome::Done { warnings, .. } if warnings.is_empty()) {
                bar.suspend(|| report_outcome(&outcome));
            }
            bar.inc(1);
        })?;
        bar.finish_and_clear();
        match failed.into_inner() {
            0 => Ok(()),
            failed => Err(Failure::Other(format!("{failed} of {total} files failed"))),
        }
    }
}
