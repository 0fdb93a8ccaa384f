//! Which files a batch reads, and what each output is called.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::formats::{FileError, InFile};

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

impl Plan {
    /// Folders are searched at every depth for files that `wanted` accepts, and their layout is
    /// repeated in `output_folder`. Without one, each output goes beside its input.
    pub fn new(
        inputs: &[PathBuf],
        wanted: impl Fn(&Path) -> bool,
        output_folder: Option<&Path>,
        extension: &str,
    ) -> Self {
        let mut plan = Self::default();
        for root in inputs {
            let is_hidden = |entry: &walkdir::DirEntry| {
                entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".")
            };
            for entry in walkdir::WalkDir::new(root)
                .follow_links(true)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(|e| !is_hidden(e))
            {
                match entry {
                    Ok(entry)
                        if entry.file_type().is_dir() || (entry.depth() > 0 && !wanted(entry.path())) => {}
                    Ok(entry) => {
                        let below_root = entry.path().strip_prefix(root).ok().filter(|_| entry.depth() > 0);
                        let place = output_folder
                            .map(|folder| folder.join(below_root.unwrap_or(entry.file_name().as_ref())));
                        plan.add(entry.path(), place.unwrap_or_else(|| entry.path().to_owned()));
                    }
                    Err(error) => {
                        let path = error.path().unwrap_or(root).to_owned();
                        plan.failures.extend(
                            error.into_io_error().and_then(|error| Err::<(), _>(error).in_file(&path).err()),
                        );
                    }
                }
            }
        }
        plan.name_outputs(extension);
        plan
    }

    fn add(&mut self, input: &Path, output: PathBuf) {
        self.real_inputs.extend(input.canonicalize());
        self.items.push(Item { input: input.to_owned(), output });
    }

    /// `a.wav` gives `a.tsv`; beside an `a.mp3` it gives `a.wav.tsv`; a second `a.wav` gives `a.wav-2.tsv`.
    fn name_outputs(&mut self, extension: &str) {
        let key = |path: &Path| path.to_string_lossy().to_lowercase();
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
