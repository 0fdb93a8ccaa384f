//! `import`.

use std::path::PathBuf;

use clap::Args;

use super::cast::CastOptions;
use super::{Failure, refuse_given, report};
use crate::formats::script::Field;
use crate::formats::{FileError, FileKind, FormatError, Guard, InFile, has_ending};
use crate::jobs::script::{self, Draft};
use crate::progress::Progress;
use crate::project::{Document, Edit, Line, Method, Project, ScriptSource, file};

#[derive(Args)]
pub(super) struct Import {
    /// The writers' CSV or XLSX, or a folder of recordings whose subfolders are characters
    #[arg(value_name = "SCRIPT|DIR")]
    script: PathBuf,
    /// The project to make, or to update by id
    #[arg(short, long, value_name = "PROJECT")]
    output: PathBuf,
    /// Where the recordings or their retakes are [default: as last time, else the script's folder]
    #[arg(long, value_name = "DIR")]
    audio: Option<PathBuf>,
    /// The column of id, character, text, emotion, audio or number, by its heading or letter; `none` leaves it out
    #[arg(long, value_name = "FIELD=COLUMN", value_parser = parse_column)]
    column: Vec<(Field, Option<String>)>,
    /// A sheet to read [default: all that look like a script]
    #[arg(long, value_name = "NAME")]
    sheet: Vec<String>,
    /// The first row is already a line
    #[arg(long)]
    no_headings: bool,
    /// What a CSV file that is not Unicode is in, such as windows-1252 or shift_jis
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    #[command(flatten)]
    cast: CastOptions,
    /// How many cores to use [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

fn parse_column(text: &str) -> Result<(Field, Option<String>), String> {
    let (name, column) = text.split_once('=').ok_or("give it as FIELD=COLUMN, such as text=English")?;
    let field = Field::ALL.into_iter().find(|field| field.name().eq_ignore_ascii_case(name.trim()));
    let field = field.ok_or_else(|| format!("the fields are {}", Field::ALL.map(Field::name).join(", ")))?;
    let column = column.trim();
    Ok((field, (!column.is_empty() && column != "none").then(|| column.to_owned())))
}

impl Import {
    pub fn run(self) -> Result<(), Failure> {
        if !has_ending(&self.output, &[file::EXTENSION]) && !file::is_project(&self.output) {
            return Err(Failure::Usage(format!("-o is the project; name it .{}", file::EXTENSION)));
        }
        Guard::protecting([&self.script]).check(&self.output, FileKind::Project)?;
        let folder = std::path::absolute(&self.output).in_file(&self.output)?.with_file_name("");
        let cast = self.cast.load()?;
        let model = cast.model();
        let stored = self.output.exists().then(|| file::load(&self.output)).transpose()?;
        let mut project =
            Project::new(stored.as_ref().map_or_else(empty_document, |stored| stored.document.clone()));
        let placeholder = stored.is_none().then(|| project.document().line().id.clone());
        if let (None, Some(model)) = (&stored, &model) {
            project.apply(Edit::SetCharacter(model.clone().into()));
        }

        let draft =
            Draft::read(&self.source(project.document())?, project.document()).map_err(with_advice)?;
        if let Some(obstacle) = &draft.obstacle {
            report::warnings(&[&draft.left_out[..], &draft.warnings[..]].concat());
            let advice = "--column id=HEADING and its like say which column is which";
            return Err(FileError::new(&self.script, format!("{obstacle}; {advice}")).into());
        }
        cast.check_names(project.document(), &draft)?;
        std::fs::create_dir_all(&folder).in_file(&folder)?;
        let progress = Progress::default();
        let interrupted = progress.clone();
        // Without a handler Ctrl+C only loses the lines that are done.
        ctrlc::set_handler(move || interrupted.cancel()).ok();
        let threads = self.jobs.map_or(0, usize::from);
        let analyse =
            || script::Import::run(draft, project.document(), Method::default(), threads, &progress);
        let imported = report::with_bar(&progress, analyse).finish(
            project.document(),
            model.as_ref(),
            placeholder.as_ref(),
        );

        report::warnings(&imported.warnings);
        report::warnings(&imported.missing);
        report::messages("error", &imported.failures);
        let summary = imported.summary();
        project.apply(imported.edit);
        project.apply(cast.edit(project.document()));
        let is_changed =
            stored.as_ref().map_or(imported.added > 0, |stored| stored.document != *project.document());
        if is_changed {
            file::save_from(
                stored.and_then(|stored| stored.home).as_ref(),
                project.document(),
                &self.output,
            )?;
        }
        report::to_stdout(|out| Ok(writeln!(out, "{summary}")?))?;
        match imported.failures.len() {
            _ if progress.check().is_err() => {
                Err(Failure::Other("it was stopped; run it again to go on".into()))
            }
            0 => Ok(()),
            failed => Err(Failure::Other(format!("rows that failed: {failed}; the others were imported"))),
        }
    }

    /// What was chosen last time, and what the options change of that.
    fn source(&self, document: &Document) -> Result<ScriptSource, Failure> {
        if self.script.is_dir() {
            let has_columns = self.column.iter().any(|column| *column != (Field::Character, None));
            let of_sheets = [
                ("--column", has_columns),
                ("--sheet", !self.sheet.is_empty()),
                ("--no-headings", self.no_headings),
                ("--encoding", self.encoding.is_some()),
            ];
            refuse_given(&of_sheets, "the input is a folder, which takes only --column character=none")?;
        }
        let mut source = script::source_for(&self.script, document);
        source.audio_folder = self.audio.clone().or(source.audio_folder);
        let choices = &mut source.choices;
        choices.columns.extend(self.column.iter().cloned());
        choices.has_no_headings |= self.no_headings;
        choices.encoding = self.encoding.clone().or(choices.encoding.take());
        if !self.sheet.is_empty() {
            choices.sheets.clone_from(&self.sheet);
        }
        Ok(source)
    }
}

/// A document has at least one line. Cells are trimmed, so no row can be taken for this one.
fn empty_document() -> Document {
    Document::new(Line { id: " ".into(), ..Line::default() })
}

fn with_advice(error: FileError) -> Failure {
    match error.cause {
        FormatError::NotUnicode => Failure::Other(format!("{error}, as with --encoding windows-1252")),
        _ => error.into(),
    }
}
