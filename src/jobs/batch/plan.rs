//! Which files a batch reads, and what each output is called.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::ledger::Ledger;
use crate::formats::{self, FileError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Item {
    pub input: PathBuf,
    pub output: PathBuf,
}

#[derive(Debug, Default)]
pub struct Plan {
    /// No two share an output, even where letter case is ignored.
    pub items: Vec<Item>,
    /// Inputs that could not even be listed.
    pub failures: Vec<FileError>,
    real_inputs: HashSet<PathBuf>,
}

struct Found {
    item: Item,
    /// It was given by name, not found in a folder.
    was_named: bool,
}

impl Plan {
    /// Folders are searched at every depth for files that `wanted` accepts, and their layout is
    /// repeated in `output_folder`. Without one, each output goes beside its input.
    pub fn new(
        inputs: &[PathBuf],
        wanted: impl Fn(&Path) -> bool + Sync,
        output_folder: Option<&Path>,
        extension: &str,
    ) -> Self {
        let mut plan = Self::default();
        let found: Vec<_> =
            inputs.iter().flat_map(|root| plan.search(root, output_folder, &wanted)).collect();
        // Telling a track from a transcript takes reading it, so all cores do that.
        let mut found: Vec<_> =
            found.into_par_iter().filter(|f| f.was_named || wanted(&f.item.input)).collect();
        drop_earlier_outputs(&mut found, extension);
        let mut seen = HashSet::new();
        for Found { item, .. } in found {
            let real = item.input.canonicalize().unwrap_or_else(|_| item.input.clone());
            // A file that is named twice is converted once.
            if seen.insert((real.clone(), key(&item.output))) {
                plan.real_inputs.insert(real);
                plan.items.push(item);
            }
        }
        plan.name_outputs(extension);
        plan
    }

    /// Hidden entries are left out, and so is the output folder where it lies within `root`.
    fn search(
        &mut self,
        root: &Path,
        output_folder: Option<&Path>,
        wanted: impl Fn(&Path) -> bool,
    ) -> Vec<Found> {
        let real_output = output_folder.and_then(|folder| folder.canonicalize().ok());
        let is_left_out = |entry: &walkdir::DirEntry| {
            let is_output = || real_output.is_some() && entry.path().canonicalize().ok() == real_output;
            entry.file_name().as_encoded_bytes().starts_with(b".")
                || entry.file_type().is_dir() && is_output()
        };
        let walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
        let mut found = Vec::new();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_left_out(entry)) {
            match entry {
                Ok(entry)
                    if entry.file_type().is_file() || entry.depth() == 0 && !entry.file_type().is_dir() =>
                {
                    let was_named = entry.depth() == 0;
                    let below_root = entry.path().strip_prefix(root).ok().filter(|_| !was_named);
                    let place = output_folder
                        .map(|folder| folder.join(below_root.unwrap_or(entry.file_name().as_ref())));
                    let output = place.unwrap_or_else(|| entry.path().to_owned());
                    found.push(Found { item: Item { input: entry.into_path(), output }, was_named });
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(root).to_owned();
                    // A link that loops, or a dead one to some other kind of file, loses nothing.
                    let matters = error.depth() == 0 || path.is_dir() || wanted(&path);
                    let cause = error.into_io_error().filter(|_| matters);
                    self.failures.extend(cause.map(|cause| FileError { path, cause: cause.into() }));
                }
            }
        }
        found
    }

    /// For inputs that are not files, such as a project's lines.
    pub fn of_names(names: Vec<PathBuf>, output_folder: &Path, extension: &str) -> Self {
        let item = |input: PathBuf| Item {
            output: output_folder.join(input.file_name().unwrap_or_default()),
            input,
        };
        let mut plan = Self { items: names.into_iter().map(item).collect(), ..Self::default() };
        plan.name_outputs(extension);
        plan
    }

    /// Other files that the batch reads, such as a preset, and so must never replace.
    pub fn protect<'a>(&mut self, paths: impl IntoIterator<Item = &'a Path>) {
        self.real_inputs.extend(paths.into_iter().flat_map(Path::canonicalize));
    }

    /// `a.wav` gives `a.tsv`; beside an `a.mp3` it gives `a.wav.tsv`; a second `a.wav` gives `a.wav-2.tsv`.
    fn name_outputs(&mut self, extension: &str) {
        let mut claims: HashMap<String, usize> = HashMap::new();
        for item in &self.items {
            *claims.entry(key(&item.output.with_extension(extension))).or_default() += 1;
        }
        for Item { output, .. } in &mut self.items {
            if claims[&key(&output.with_extension(extension))] == 1 {
                output.set_extension(extension);
                continue;
            }
            let mut longer_names = (1..).map(|number| {
                let mut name = output.clone().into_os_string();
                name.push(if number == 1 {
                    format!(".{extension}")
                } else {
                    format!("-{number}.{extension}")
                });
                PathBuf::from(name)
            });
            *output =
                longer_names.find(|name| !claims.contains_key(&key(name))).expect("the numbers do not end");
            claims.insert(key(output), 1);
        }
    }

    pub(super) fn refuse_to_replace_an_input(&self, output: &Path) -> Result<(), FileError> {
        let clash = output.canonicalize().ok().and_then(|real| self.real_inputs.get(&real));
        crate::jobs::convert::refuse_to_replace(output, clash.map(PathBuf::as_path))
    }
}

/// Equal for paths that some file system takes as one.
fn key(path: &Path) -> String {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).to_string_lossy().to_lowercase()
}

/// A second run over one folder finds what the first wrote there, and must not convert that too.
fn drop_earlier_outputs(found: &mut Vec<Found>, extension: &str) {
    let mut ledger = Ledger::default();
    let mut may_be_output = |path: &Path| formats::has_ending(path, &[extension]) && ledger.lists(path);
    let originals =
        found.iter().filter(|found| !may_be_output(&found.item.input)).map(|found| &found.item.output);
    let names = originals
        .flat_map(|output| [output.with_extension(extension), output.with_added_extension(extension)]);
    let outputs: HashSet<_> = names.map(|name| key(&name)).collect();
    found.retain(|found| !(may_be_output(&found.item.input) && outputs.contains(&key(&found.item.input))));
}
