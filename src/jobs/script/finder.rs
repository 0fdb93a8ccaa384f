//! Finding the recording that a row means, however loosely it names it. It never picks among files that fit alike.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::loose::is_named_as_audio;
use crate::audio;
use crate::channel::fold;
use crate::formats::script::ScriptRow;
use crate::jobs::folder::{Listing, file_name_for};

/// What became of the search for one row's recording.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Located {
    Found(PathBuf),
    Missing,
    /// Several files fit it alike, or its file fits other rows as well. With one of those files.
    Unclear(PathBuf),
}

/// A recording's name in a row: folders, and a last part that may lack its ending.
struct Name {
    folders: Vec<String>,
    file: String,
}

impl Name {
    fn new(written: &str) -> Self {
        let mut parts = Vec::from_iter(written.split('/').filter(|part| !["", ".", ".."].contains(part)));
        let file = parts.pop().unwrap_or_default().to_owned();
        Self { folders: parts.into_iter().map(str::to_lowercase).collect(), file }
    }

    fn stem(&self) -> &str {
        match self.file.rsplit_once('.') {
            Some((stem, _)) if is_named_as_audio(self.file.as_ref()) => stem,
            _ => &self.file,
        }
    }
}

/// A cell as a path with forward slashes, as it was meant on whichever system it was typed.
fn path_in(cell: &str) -> String {
    let path = cell.trim_matches('"').replace('\\', "/");
    path.strip_prefix("res://").or(path.strip_prefix("file://")).unwrap_or(&path).to_owned()
}

/// Spreadsheets drop the zeros before a number.
pub(super) fn loose_key(name: &str) -> String {
    let is_number = name.bytes().all(|digit| digit.is_ascii_digit());
    if is_number { name.trim_start_matches('0').to_owned() } else { name.to_lowercase() }
}

/// `hello` for `hello_take2`, `hello-v3` or `hello retake`. A bare number may be another line's, and so is no mark.
fn without_take_mark(stem: &str) -> Option<&str> {
    const NUMBERED: [&str; 5] = ["take", "tk", "t", "v", "r"];
    const PLAIN: [&str; 4] = ["retake", "pickup", "pu", "redo"];
    let separators = ['_', '-', ' ', '.'];
    let unnumbered = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let (name, mark) = unnumbered.trim_end_matches(separators).rsplit_once(separators)?;
    let is_among = |marks: &[&str]| marks.iter().any(|known| known.eq_ignore_ascii_case(mark));
    let is_mark = is_among(&PLAIN) || (is_among(&NUMBERED) && unnumbered != stem);
    is_mark.then(|| name.trim_end_matches(separators))
}

/// Equal for the takes of one line.
pub(super) fn take_key(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    loose_key(without_take_mark(&stem).unwrap_or(&stem))
}

/// What a row's recording may be called, the likeliest first. A row that names a file means no other.
fn names_for(row: &ScriptRow) -> Vec<Name> {
    if !row.audio.is_empty() {
        return vec![Name::new(&path_in(&row.audio))];
    }
    let ScriptRow { id, character, .. } = row;
    let mut names = Vec::new();
    if !character.is_empty() {
        names.extend(["_", "-", " ", ""].map(|joint| format!("{character}{joint}{id}")));
    }
    names.extend([path_in(id), file_name_for(id)]);
    // Yarn's ids open with `line:`, which its files leave out.
    names.extend(id.rsplit_once(':').map(|(_, last)| last.to_owned()));
    names.iter().map(|name| Name::new(name)).collect()
}

/// Where to expect a recording that is not there yet. What its row leaves open is as for `neighbour`, a recording of
/// the same character.
pub(super) fn expected_path(audio: &str, id: &str, folder: &Path, neighbour: Option<&Path>) -> PathBuf {
    let written = if audio.is_empty() { file_name_for(id) } else { path_in(audio) };
    let path = match neighbour {
        Some(neighbour) if !written.contains('/') => neighbour.with_file_name(written),
        _ => folder.join(written),
    };
    let ending = neighbour.and_then(Path::extension).unwrap_or("wav".as_ref());
    if has_known_ending(&path) { path } else { path.with_added_extension(ending) }
}

fn has_known_ending(path: &Path) -> bool {
    is_named_as_audio(path) || crate::formats::has_ending(path, audio::VIDEO_EXTENSIONS)
}

/// A file that was found, and how well it fits: the highest best.
struct Fit<'a> {
    path: &'a Path,
    score: (usize, bool, bool, bool),
}

struct Finder<'a> {
    folder: &'a Path,
    /// Of all the rows, folded.
    characters: HashSet<String>,
    /// The recordings at every depth, by [`loose_key`] with and without a take's mark. Only a row that does
    /// not give its path needs them.
    files: OnceCell<HashMap<String, Vec<PathBuf>>>,
}

impl Finder<'_> {
    fn named_exactly(&self, row: &ScriptRow) -> Option<PathBuf> {
        let path = self.folder.join(path_in(&row.audio));
        (!row.audio.is_empty() && path.is_file()).then_some(path)
    }

    fn files_called(&self, stem: &str) -> &[PathBuf] {
        let files = self.files.get_or_init(|| {
            let mut files: HashMap<String, Vec<PathBuf>> = HashMap::new();
            for file in Listing::of(self.folder, None, is_named_as_audio).files {
                if is_named_as_audio(&file) {
                    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
                    for name in [Some(&*stem), without_take_mark(&stem)].into_iter().flatten() {
                        files.entry(loose_key(name)).or_default().push(file.clone());
                    }
                }
            }
            files
        });
        files.get(&loose_key(stem)).map_or(&[], Vec::as_slice)
    }

    /// `None` if the file lies in other folders than the row names, or in another character's.
    fn fit<'a>(&self, path: &'a Path, name: &Name, character: &str) -> Option<Fit<'a>> {
        let below = path.strip_prefix(self.folder).ok()?.parent()?;
        let folders = Vec::from_iter(below.iter().map(|part| part.to_string_lossy().to_lowercase()));
        let shared = folders.iter().rev().zip(name.folders.iter().rev()).take_while(|(a, b)| a == b).count();
        let is_own = folders.iter().any(|folder| fold(folder) == character);
        let is_anothers = !is_own && folders.iter().any(|folder| self.characters.contains(&fold(folder)));
        if shared == 0 && (is_anothers || !(name.folders.is_empty() || folders.is_empty() || is_own)) {
            return None;
        }
        let has_its_stem = path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(name.stem()));
        Some(Fit { path, score: (shared, is_own, has_its_stem, folders.is_empty()) })
    }

    /// With the score of what was found.
    fn search(&self, row: &ScriptRow) -> (Located, usize) {
        let character = fold(&row.character);
        let names = names_for(row);
        for (rank, name) in names.iter().enumerate() {
            let fits =
                self.files_called(name.stem()).iter().filter_map(|path| self.fit(path, name, &character));
            let mut fits = Vec::from_iter(fits);
            let Some(best) = fits.iter().map(|fit| fit.score).max() else { continue };
            fits.retain(|fit| fit.score == best);
            if fits.iter().any(|fit| fit.path.with_extension("") != fits[0].path.with_extension("")) {
                return (Located::Unclear(fits[0].path.to_owned()), 0);
            }
            // Side by side, they are one take in several formats.
            let preference = |fit: &&Fit| {
                let is_as_named =
                    fit.path.file_name().is_some_and(|file| file.eq_ignore_ascii_case(&name.file));
                let is_in = |ending: &&str| crate::formats::has_ending(fit.path, &[ending]);
                (!is_as_named, audio::EXTENSIONS.iter().position(is_in))
            };
            let chosen = fits.iter().min_by_key(preference).unwrap_or(&fits[0]);
            let (shared, is_own, has_its_stem, _) = best;
            let score = 4 * shared + 2 * usize::from(is_own) + usize::from(has_its_stem);
            return (Located::Found(chosen.path.to_owned()), 16 * score + names.len() - rank);
        }
        (Located::Missing, 0)
    }
}

/// The recording of each row, in or below a folder.
pub(super) fn locate(rows: &[ScriptRow], folder: &Path) -> Vec<Located> {
    let characters = rows.iter().map(|row| fold(&row.character)).filter(|name| !name.is_empty()).collect();
    let finder = Finder { folder, characters, files: OnceCell::new() };
    let find = |row| {
        finder
            .named_exactly(row)
            .map_or_else(|| finder.search(row), |path| (Located::Found(path), usize::MAX))
    };
    let found = Vec::from_iter(rows.iter().map(find));

    // Rows may share a file by naming it alike. Otherwise it goes to the row that fits it best, if one does.
    let claim_of = |row: &ScriptRow| match row.audio.as_str() {
        "" => format!("{}\n{}", row.character, row.id).to_lowercase(),
        audio => path_in(audio).to_lowercase(),
    };
    let mut claims: HashMap<&Path, (usize, HashSet<String>)> = HashMap::new();
    for (row, (located, score)) in rows.iter().zip(&found) {
        let Located::Found(path) = located else { continue };
        let (best, claimants) = claims.entry(path).or_default();
        if score > best {
            *best = *score;
            claimants.clear();
        }
        if score == best {
            claimants.insert(claim_of(row));
        }
    }
    let settle = |(row, (located, score)): (&ScriptRow, &(Located, usize))| {
        let Located::Found(path) = located else { return located.clone() };
        let (best, claimants) = &claims[path.as_path()];
        // `hello` and `hello.wav` are the same name.
        let is_its_name =
            path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case(Name::new(&row.audio).stem()));
        let names_it_alone = is_its_name && !path_in(&row.audio).contains('/') && *best == usize::MAX;
        if *score == usize::MAX || names_it_alone || (score == best && claimants.len() == 1) {
            located.clone()
        } else if score == best {
            Located::Unclear(path.clone())
        } else {
            Located::Missing
        }
    };
    rows.iter().zip(&found).map(settle).collect()
}
