//! `check`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValue;

use super::values::one_of;
use super::{Failure, report};
use crate::formats::InFile;
use crate::jobs::report::{self as problems, ReportFormat};
use crate::progress::Progress;
use crate::project::file;

#[derive(Args)]
pub(super) struct Check {
    project: PathBuf,
    /// Where to write the report [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: by the output's ending, else csv]
    #[arg(long, ignore_case = true, value_parser = one_of([
        (PossibleValue::new("csv"), ReportFormat::Csv),
        (PossibleValue::new("json"), ReportFormat::Json),
    ]))]
    format: Option<ReportFormat>,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Count a line that is not approved as an error
    #[arg(long)]
    approved: bool,
    /// List only the N worst lines, the worst first
    #[arg(long, value_name = "N")]
    worst: Option<NonZeroUsize>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn run(self) -> Result<(), Failure> {
        let loaded = file::load(&self.project)?;
        let document = &loaded.document;
        let folder = loaded.home.as_ref().and_then(|home| home.path.parent()).unwrap_or("".as_ref());
        let progress = Progress::default();
        let check = problems::Check {
            document,
            folder,
            needs_approval: self.approved,
            worst: self.worst.map(NonZeroUsize::get),
        };
        let found = report::with_bar(&progress, || check.run(&progress)).in_file(&self.project)?;
        let asked = if self.json { Some(ReportFormat::Json) } else { self.format };
        match self.output.as_deref().filter(|&path| path != "-") {
            Some(path) => {
                found.save(path, asked.unwrap_or(ReportFormat::for_path(path)), &document.guard())?
            }
            None => report::to_stdout(|out| found.write(out, asked.unwrap_or(ReportFormat::Csv)))?,
        }
        let summary = format!("{}: {}", self.project.display(), found.summary());
        if found.errors > 0 || (self.strict && found.warnings > 0) {
            return Err(Failure::Other(summary));
        }
        report::message("checked", summary);
        Ok(())
    }
}
