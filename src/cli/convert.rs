//! `analyze` and `export`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::look::find_line;
use super::output::{self, Output, Purpose};
use super::source::{Hearing, Reading};
use super::{Failure, refuse_given, report};
use crate::audio;
use crate::formats::{self, Guard};
use crate::jobs::batch::{CastExport, Plan, Tally};
use crate::jobs::convert::{Conversion, Input};
use crate::jobs::line::{self, Recipe, Transcript};
use crate::jobs::script::name_key;
use crate::jobs::{endings, open};
use crate::progress::Progress;
use crate::project::{Character, Document, LineId, file};

#[derive(Args)]
pub(super) struct Analyze {
    /// Recordings, videos or folders; - is standard input
    #[arg(value_name = "AUDIO|DIR", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    hearing: Hearing,
    /// Take each audio file's transcript from the .txt file beside it
    #[arg(long, conflicts_with = "text")]
    sidecar_text: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
pub(super) struct Export {
    #[arg(value_name = "TRACK|AUDIO|DIR|PROJECT", required = true)]
    inputs: Vec<PathBuf>,
    /// Of a project, only this line, by id, name or number
    #[arg(long, value_name = "NAME")]
    line: Option<String>,
    /// Of a project, only this character's lines
    #[arg(long, value_name = "NAME", conflicts_with = "line")]
    character: Vec<String>,
    /// Of a project, only the lines that have changed since they were last exported into that folder; prints the files that it wrote
    #[arg(long, alias = "only-changed")]
    changed: bool,
    #[command(flatten)]
    reading: Reading,
    /// The track's audio, which sets the length and is checked against it
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    #[command(flatten)]
    hearing: Hearing,
    #[command(flatten)]
    output: Output,
}

impl Analyze {
    pub fn run(self) -> Result<(), Failure> {
        if self.hearing.text.is_some() && !is_one_file(&self.inputs) {
            return Err(Failure::Usage(
                "--text is for one audio file; use --sidecar-text for several".into(),
            ));
        }
        self.hearing.refuse_words(&[("--sidecar-text", self.sidecar_text)])?;
        let transcript = if self.sidecar_text { Transcript::Sidecar } else { Transcript::None };
        let recipe = self.hearing.recipe(transcript, &Reading::default())?;
        let is_batch = self.output.is_batch(is_one_file(&self.inputs))?;
        let conversion = self.output.conversion(Purpose::Analyze, is_batch, recipe, None)?;
        run_files(&self.output, is_batch, &conversion, &self.inputs, Guard::protecting(&self.hearing.text))
    }
}

impl Export {
    pub fn run(self) -> Result<(), Failure> {
        if let Some(project) = self.inputs.iter().find(|path| file::is_project(path)) {
            return self.run_project(project);
        }
        let of_a_project = [
            ("--line", self.line.is_some()),
            ("--character", !self.character.is_empty()),
            ("--changed", self.changed),
        ];
        refuse_given(&of_a_project, "it is for a project")?;
        if !is_one_file(&self.inputs) {
            let of_one_line = [("--audio", self.audio.is_some()), ("--text", self.hearing.text.is_some())];
            refuse_given(&of_one_line, "it is for one input")?;
        }
        let recordings = self.inputs.iter().filter(|path| line::is_recording(path)).count();
        if recordings == self.inputs.len() {
            self.reading.refuse("the input is a recording, not a track")?;
            refuse_given(&[("--audio", self.audio.is_some())], "the input is a recording, not a track")?;
        } else if recordings == 0 {
            self.hearing.refuse_analysis("the input is a track, and is not analysed")?;
            if self.audio.is_none() {
                self.hearing.channels.refuse("there is no recording")?;
            }
        }
        let recipe = self.hearing.recipe(Transcript::Sidecar, &self.reading)?;
        let is_batch = self.output.is_batch(is_one_file(&self.inputs))?;
        let conversion = self.output.conversion(Purpose::Export, is_batch, recipe, None)?;
        let conversion = Conversion { audio: self.audio, ..conversion };
        run_files(&self.output, is_batch, &conversion, &self.inputs, Guard::protecting(&self.hearing.text))
    }

    fn run_project(&self, path: &Path) -> Result<(), Failure> {
        if self.inputs.len() > 1 || self.audio.is_some() {
            return Err(Failure::Usage("a project is exported by itself, with its own audio".into()));
        }
        self.reading.refuse("a project holds its own tracks")?;
        self.hearing.refuse("a project holds its own tracks")?;
        let project = file::load(path)?.document;
        let only = match &self.line {
            Some(name) => Some(find_line(&project, name)?),
            None => (project.lines().count() == 1).then(|| &**project.line()),
        };
        let chosen = match only {
            _ if !self.character.is_empty() => Some(lines_of_characters(&project, &self.character)?),
            Some(line) if self.line.is_some() => Some([line.id.clone()].into()),
            _ => None,
        };
        // A cast goes into a folder, however few its lines.
        let names_no_file =
            self.output.path().is_some_and(|path| !endings::names_a_file(path) && !path.is_file());
        let wants_folder = self.changed || (project.has_cast() && self.line.is_none() && names_no_file);
        let is_batch = self.output.is_batch(only.is_some() && !wants_folder)?;
        let conversion_for = |character: &Character| {
            self.output.conversion(Purpose::Export, is_batch, Recipe::default(), Some((&project, character)))
        };
        let mut guard = project.guard();
        guard.protect([path]);
        if !is_batch && let Some(line) = only {
            let conversion = conversion_for(project.character_of(line))?;
            return self.output.run_one(&conversion, &Input::Line(line.clone().into()), guard);
        }
        let Some(folder) = self.output.path() else {
            let count = project.lines().count();
            return Err(Failure::Usage(format!(
                "the project has {count} lines; give a folder with -o, or choose one with --line"
            )));
        };
        let extension = self.output.exporter(Purpose::Export, is_batch)?.extension;
        let progress = Progress::default();
        let export = CastExport {
            document: &project,
            lines: chosen.as_ref(),
            folder,
            extension,
            guard: self.output.complete(guard),
            only_changed: self.changed,
            progress: &progress,
        };
        let tally = report::with_bar(&progress, || {
            export.run(conversion_for, |outcome| output::report_outcome(&outcome))
        })?;
        report::warnings(&tally.warnings);
        if self.changed {
            report::to_stdout(|out| {
                Ok(tally.written.iter().try_for_each(|path| writeln!(out, "{}", path.display()))?)
            })?;
            report::message("exported", tally.summary());
        }
        conclude(tally, project.has_cast())
    }
}

fn conclude(tally: Tally<Failure>, has_cast: bool) -> Result<(), Failure> {
    let mut left_out = Vec::new();
    for (character, failure) in tally.left_out {
        if !has_cast || matches!(failure, Failure::Usage(_)) {
            return Err(failure);
        }
        report::message("error", format_args!("{character}: {failure}"));
        left_out.push(character);
    }
    let mut causes = Vec::new();
    if tally.failed > 0 {
        causes.push(format!("{} of {} files failed", tally.failed, tally.total));
    }
    if !left_out.is_empty() {
        causes.push(format!("no line was exported for {}", left_out.join(", ")));
    }
    if causes.is_empty() { Ok(()) } else { Err(Failure::Other(causes.join("; "))) }
}

/// Names are taken in any letter case.
fn lines_of_characters(project: &Document, names: &[String]) -> Result<HashSet<LineId>, Failure> {
    let mut lines = HashSet::new();
    for name in names {
        let named = project.characters().iter().filter(|each| name_key(&each.label()) == name_key(name));
        let named = Vec::from_iter(named);
        if named.is_empty() {
            let cast = formats::some_of(project.characters().iter().map(|each| each.label()));
            return Err(Failure::Usage(format!("the project has no character `{name}`; it has {cast}")));
        }
        lines.extend(
            named.iter().flat_map(|character| project.lines_of(character.id)).map(|line| line.id.clone()),
        );
    }
    Ok(lines)
}

fn is_one_file(inputs: &[PathBuf]) -> bool {
    matches!(inputs, [one] if !one.is_dir())
}

fn run_files(
    output: &Output,
    is_batch: bool,
    conversion: &Conversion,
    inputs: &[PathBuf],
    guard: Guard,
) -> Result<(), Failure> {
    if !is_batch {
        return output.run_one(conversion, &Input::File(inputs[0].clone()), guard);
    }
    if let Some(pipe) = inputs.iter().find(|path| audio::is_pipe(path)) {
        return Err(Failure::Usage(format!("{}: a pipe is read by itself, into one file", pipe.display())));
    }
    let (kind, wanted): (_, fn(&Path) -> bool) = if conversion.audio_only {
        ("audio files", |path| formats::has_ending(path, audio::EXTENSIONS))
    } else {
        ("tracks", open::is_track)
    };
    let plan = Plan::of_files(inputs, wanted, output.path(), conversion.exporter.extension);
    report::warnings(&plan.warnings);
    if plan.items.is_empty() && plan.failures.is_empty() {
        return Err(Failure::Other(format!("{}: there are no {kind} in it", inputs[0].display())));
    }
    output.run_plan(conversion, &plan, guard)
}
