//! Which files a batch reads, and what each output is called.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::ledger::{Ledger, checksum};
use crate::audio;
use crate::formats::{self, FileError};
use crate::jobs::convert::Input;
use crate::jobs::folder::{Listing, file_name_for};
use crate::jobs::workers;
use crate::progress::Progress;
use crate::project::{Character, Document, Line};

#[derive(Clone, Debug)]
pub struct Item {
    pub input: Input,
    pub output: PathBuf,
}

impl Item {
    /// `None` unless it is a project's.
    pub(super) fn line(&self) -> Option<&Line> {
        match &self.input {
            Input::Line(line) => Some(line),
            Input::File(_) => None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// No two share an output, even where letter case is ignored.
    pub items: Vec<Item>,
    /// Inputs that could not even be listed.
    pub failures: Vec<FileError>,
    /// What the folders hold that the user may have expected to be taken.
    pub warnings: Vec<String>,
}

struct Found {
    input: PathBuf,
    /// Still with the input's ending.
    output: PathBuf,
}

impl Plan {
    /// Folders are searched at every depth for files that `wanted` accepts, and their layout is
    /// repeated in `output_folder`. Without one, each output goes beside its input.
    pub(crate) fn of_files(
        inputs: &[PathBuf],
        wanted: fn(&Path) -> bool,
        output_folder: Option<&Path>,
        extension: &str,
    ) -> Self {
        let mut plan = Self::default();
        let mut found = Vec::new();
        for root in inputs {
            let files =
                if root.is_dir() { plan.search(root, output_folder, wanted) } else { vec![root.clone()] };
            for input in files {
                let below_root = match input.strip_prefix(root) {
                    Ok(below) if input != *root => below,
                    _ => input.file_name().unwrap_or_default().as_ref(),
                };
                let output = output_folder.map_or_else(|| input.clone(), |folder| folder.join(below_root));
                found.push(Found { input, output });
            }
        }
        drop_earlier_outputs(&mut found, extension);
        let mut seen = HashSet::new();
        for Found { input, output } in found {
            // A file that is named twice is converted once.
            if seen.insert((input.canonicalize().unwrap_or_else(|_| input.clone()), key(&output))) {
                plan.items.push(Item { input: Input::File(input), output });
            }
        }
        plan.name_outputs(extension);
        plan
    }

    fn search(
        &mut self,
        root: &Path,
        output_folder: Option<&Path>,
        wanted: fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        let Listing { files, failures } = Listing::of(root, output_folder, wanted);
        self.failures.extend(failures);
        // Telling a track from a transcript takes reading it, so all cores do that.
        let verdicts = workers::map(&files, 0, &Progress::default(), |file| Ok(wanted(file)));
        let verdicts = verdicts.expect("nothing cancels it");
        // A file that could not be judged is kept, so that it gets reported.
        let mut taken = Vec::new();
        let mut passed_over = Vec::new();
        for (file, verdict) in files.into_iter().zip(verdicts) {
            if matches!(verdict, Ok(false)) { passed_over.push(file) } else { taken.push(file) }
        }
        let stems: HashSet<_> = taken.iter().map(|file| file.with_extension("")).collect();
        let is_unheard = |file: &&PathBuf| {
            formats::has_ending(file, audio::EXTENSIONS) && !stems.contains(&file.with_extension(""))
        };
        let unheard = passed_over.iter().filter(is_unheard).count();
        if unheard > 0 {
            let warning =
                format!("recordings that have no track were passed over ({unheard}); `analyze` takes them");
            self.warnings.push(format!("{}: {warning}", root.display()));
        }
        taken
    }

    /// A plan for each character. A line's output is named after its id, which stays when other lines come and go.
    /// With a cast it goes into its character's folder, and a recording's name needs no character before it.
    pub(super) fn of_project<'a>(
        document: &'a Document,
        output_folder: &Path,
        extension: &str,
    ) -> Vec<(&'a Character, Self)> {
        let mut claims: HashMap<String, usize> = HashMap::new();
        for line in document.lines().iter() {
            *claims.entry(file_name_for(line.id.as_str()).to_lowercase()).or_default() += 1;
        }
        // Ids such as `a/b` and `a:b` would share a name. Their checksums part them, in whatever order they come.
        let name_of = |id: &str| match file_name_for(id) {
            name if name == id || claims[&name.to_lowercase()] == 1 => format!("{name}.{extension}"),
            name => format!("{name}-{:08x}.{extension}", checksum(id.as_bytes())),
        };
        let has_ids_of_files = document.has_cast() && !document.has_spreadsheet();
        let plan_for = |character: &Character| {
            let mut folder = output_folder.to_owned();
            if document.has_cast() {
                folder.push(file_name_for(&character.label()));
            }
            let key_of = |id: &str| file_name_for(id).to_lowercase();
            let mut taken =
                HashSet::<_>::from_iter(document.lines_of(character.id).map(|line| key_of(line.id.as_str())));
            let mut item = |line: &Line| {
                let name = match name_within_folder(line, character) {
                    Some(name) if has_ids_of_files && taken.insert(key_of(name)) => {
                        format!("{}.{extension}", file_name_for(name))
                    }
                    _ => name_of(line.id.as_str()),
                };
                Item { output: folder.join(name), input: Input::Line(line.clone().into()) }
            };
            Self {
                items: document.lines_of(character.id).map(|line| item(line)).collect(),
                ..Self::default()
            }
        };
        document.characters().iter().map(|character| (&**character, plan_for(character))).collect()
    }

    /// `a.wav` gives `a.tsv`; beside an `a.mp3` it gives `a.wav.tsv`; a second `a.wav` gives `a.wav-2.tsv`.
    fn name_outputs(&mut self, extension: &str) {
        let mut claims: HashMap<String, usize> = HashMap::new();
        for item in &self.items {
            *claims.entry(key(&item.output.with_extension(extension))).or_default() += 1;
        }
        let mut last_numbers: HashMap<String, usize> = HashMap::new();
        for Item { output, .. } in &mut self.items {
            if claims[&key(&output.with_extension(extension))] == 1 {
                output.set_extension(extension);
                continue;
            }
            // Counting on from the last number keeps thousands of files of one name quick.
            let number = last_numbers.entry(key(output)).or_insert(0);
            *output = loop {
                *number += 1;
                let suffix = if *number == 1 { String::new() } else { format!("-{number}") };
                let mut name = output.clone().into_os_string();
                name.push(format!("{suffix}.{extension}"));
                if !claims.contains_key(&key(name.as_ref())) {
                    break name.into();
                }
            };
            claims.insert(key(output), 1);
        }
    }
}

/// `hello` for the line `Anna_hello` of `Anna/hello.wav`, whose id only tells it from another character's.
fn name_within_folder<'a>(line: &'a Line, character: &Character) -> Option<&'a str> {
    let folder = line.scripted.as_ref().map_or(&character.name, |row| &row.character);
    let name = line.id.as_str().strip_prefix(folder)?.strip_prefix('_')?;
    let earlier = line.takes.earlier.iter().map(|take| take.path.as_path());
    let mut takes = line.recording_path().into_iter().chain(earlier);
    takes.any(|path| path.file_stem() == Some(name.as_ref())).then_some(name)
}

/// Equal for paths that some file system takes as one.
fn key(path: &Path) -> String {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).to_string_lossy().to_lowercase()
}

/// A second run over one folder finds what the first wrote there, and must not convert that too.
fn drop_earlier_outputs(found: &mut Vec<Found>, extension: &str) {
    let mut ledger = Ledger::default();
    let mut may_be_output =
        |path: &Path| formats::has_ending(path, &[extension]) && ledger.entry(path).is_some();
    let originals = found.iter().filter(|found| !may_be_output(&found.input)).map(|found| &found.output);
    let names = originals
        .flat_map(|output| [output.with_extension(extension), output.with_added_extension(extension)]);
    let outputs: HashSet<_> = names.map(|name| key(&name)).collect();
    found.retain(|found| !(may_be_output(&found.input) && outputs.contains(&key(&found.input))));
}
