//! Finding the takes of the recording that a row means, however loosely it names it.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};

use super::casting::name_key;
use super::loose::is_named_as_audio;
use super::marks::{FolderMark, Mark, MarkReader, Take, caseless, loose_key, split_mark, stem_of};
use crate::audio;
use crate::formats::has_ending;
use crate::formats::script::ScriptRow;
use crate::jobs::folder::{Listing, file_name_for};

/// What one folder holds for one row.
#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    /// Each in one format.
    pub takes: Vec<PathBuf>,
    /// Those of them that fit another row just as well.
    pub contested: Vec<PathBuf>,
}

/// A recording's name in a row.
pub(super) struct Name {
    /// In lower case, and without folders of retakes.
    folders: Vec<String>,
    /// It may lack its ending.
    file: String,
}

impl Name {
    pub fn new(cell: &str) -> Self {
        let path = path_in(cell);
        let mut parts = Vec::from_iter(path.split('/').filter(|part| !["", ".", ".."].contains(part)));
        let file = parts.pop().unwrap_or_default().to_owned();
        parts.retain(|folder| FolderMark::of(folder).is_none());
        Self { folders: parts.into_iter().map(caseless).collect(), file }
    }

    pub fn stem(&self) -> &str {
        match self.file.rsplit_once('.') {
            Some((stem, _)) if has_known_ending(self.file.as_ref()) => stem,
            _ => &self.file,
        }
    }

    /// Whether a file has this very name, in any format.
    pub fn is_of(&self, path: &Path) -> bool {
        loose_key(&stem_of(path)) == loose_key(self.stem())
    }

    /// Whether it is the take of this name, or one that may follow it.
    pub fn covers(&self, take: &Take) -> bool {
        let follows = |(name, named): (&str, Mark)| {
            let is_no_earlier =
                take.mark.is_some_and(|mark| mark.order(named).is_none_or(|order| order.is_ge()));
            is_no_earlier && loose_key(name) == loose_key(&take.name)
        };
        self.is_of(&take.path)
            || loose_key(&take.name) == loose_key(self.stem())
            || split_mark(self.stem()).is_some_and(follows)
    }
}

/// A cell as a path with forward slashes, as it was meant on whichever system it was typed.
fn path_in(cell: &str) -> String {
    let path = cell.trim_matches('"').replace('\\', "/");
    path.strip_prefix("res://").or(path.strip_prefix("file://")).unwrap_or(&path).to_owned()
}

/// What a row's recording may be called, the likeliest first. A row that names a file means no other.
fn names_for(row: &ScriptRow) -> Vec<Name> {
    if !row.audio.is_empty() {
        return vec![Name::new(&row.audio)];
    }
    let ScriptRow { id, character, .. } = row;
    let mut names = Vec::new();
    if !character.is_empty() {
        names.extend(["_", "-", " ", ""].map(|joint| format!("{character}{joint}{id}")));
    }
    names.extend([id.clone(), file_name_for(id)]);
    // Yarn's ids open with `line:`, which its files leave out.
    names.extend(id.rsplit_once(':').map(|(_, last)| last.to_owned()));
    names.iter().map(|name| Name::new(name)).collect()
}

pub(super) fn mark_reader(rows: &[ScriptRow]) -> MarkReader {
    let names = Vec::from_iter(rows.iter().flat_map(names_for));
    MarkReader::new(names.iter().map(Name::stem))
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
    is_named_as_audio(path) || has_ending(path, audio::VIDEO_EXTENSIONS)
}

/// The path without `..` or links among its folders, as a project that is opened again has it.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let real_through =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(real_through).unwrap_or(path.to_owned())
}

/// How well a file's place and spelling fit a name. The greatest is the best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Closeness {
    shared_folders: usize,
    is_in_own_folder: bool,
    is_spelled_alike: bool,
}

/// How strong a row's right to a file is, against that of other rows.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    gives_its_path: bool,
    /// As the row `hello_v2` does, where the row `hello` would see a take.
    has_its_whole_name: bool,
    closeness: Closeness,
    name_rank: Reverse<usize>,
}

struct Finder<'a> {
    folder: &'a Path,
    marks: &'a MarkReader,
    /// Of all the rows, folded.
    characters: HashSet<String>,
    /// The recordings at every depth, by [`loose_key`] with and without their marks.
    unmarked: HashMap<String, Vec<Take>>,
    marked: HashMap<String, Vec<Take>>,
}

impl Finder<'_> {
    fn add(&mut self, file: &Path) {
        let take = self.marks.take(file, self.folder);
        let index = if take.is_marked() { &mut self.marked } else { &mut self.unmarked };
        if take.mark.is_some() {
            index.entry(loose_key(&stem_of(file))).or_default().push(take.clone());
        }
        index.entry(loose_key(&take.name)).or_default().push(take);
    }

    /// An id is a name as it stands, while a file that a row names may have later takes.
    fn marked_for(&self, name: &Name, row: &ScriptRow) -> Vec<&Take> {
        let called = |stem: &str| self.marked.get(&loose_key(stem)).into_iter().flatten();
        let mut takes = Vec::from_iter(called(name.stem()));
        if !row.audio.is_empty()
            && let Some((bare_name, _)) = split_mark(name.stem())
        {
            takes.extend(called(bare_name).filter(|take| name.covers(take) && !name.is_of(&take.path)));
        }
        takes
    }

    /// `None` if the file lies in other folders than the row names, or in another character's.
    fn closeness(&self, take: &Take, name: &Name, character: &str) -> Option<Closeness> {
        let folders = &take.folders;
        let shared = folders.iter().rev().zip(name.folders.iter().rev()).take_while(|(a, b)| a == b).count();
        let is_own = folders.iter().any(|folder| name_key(folder) == character);
        let is_anothers = !is_own && folders.iter().any(|folder| self.characters.contains(&name_key(folder)));
        let is_elsewhere = !is_own && !name.folders.is_empty() && !folders.is_empty();
        let bare_name = split_mark(name.stem()).map_or(name.stem(), |(bare_name, _)| bare_name);
        (shared > 0 || !(is_anothers || is_elsewhere)).then(|| Closeness {
            shared_folders: shared,
            is_in_own_folder: is_own,
            is_spelled_alike: [name.stem(), bare_name]
                .iter()
                .any(|stem| stem.eq_ignore_ascii_case(&take.name)),
        })
    }

    /// The file at the path that a row gives, and the marked takes that lie with it.
    fn search_around(&self, path: &Path, row: &ScriptRow) -> Vec<(PathBuf, Claim)> {
        let name = Name::new(&row.audio);
        let named = self.marks.take(path, self.folder);
        let mut others = self.marked_for(&name, row);
        others.retain(|take| take.lies_with(&named) && !take.is_same_take(&named));
        let claim = |take: &Take| {
            let closeness = self.closeness(take, &name, &name_key(&row.character)).unwrap_or_default();
            let claim = Claim { has_its_whole_name: name.is_of(&take.path), closeness, ..Claim::default() };
            (take.path.clone(), claim)
        };
        let mut claims = vec![(path.to_owned(), Claim { gives_its_path: true, ..Claim::default() })];
        claims.extend(in_one_format(others, &name).into_iter().map(claim));
        claims
    }

    /// The takes under the first of a row's names that has any.
    fn search(&self, row: &ScriptRow) -> Vec<(PathBuf, Claim)> {
        let character = name_key(&row.character);
        for (rank, name) in names_for(row).iter().enumerate() {
            let closeness = |take: &Take| self.closeness(take, name, &character);
            let mut fits = self.marked_for(name, row);
            fits.extend(self.unmarked.get(&loose_key(name.stem())).into_iter().flatten());
            let is_at_top = |take: &Take| take.path.parent() == Some(self.folder) && !take.is_marked();
            let place = |take: &Take| Some((closeness(take)?, is_at_top(take)));
            let Some(best) = fits.iter().filter_map(|take| place(take)).max() else { continue };
            let mut takes = Vec::from_iter(fits.iter().copied().filter(|take| place(take) == Some(best)));
            drop_raw_takes(&mut takes);
            let lies_with_them = |take: &&Take| {
                take.is_marked() && closeness(take).is_some() && takes.iter().any(|best| take.lies_with(best))
            };
            fits.retain(lies_with_them);
            takes.extend(fits);
            let claim = |take: &Take| {
                let claim = Claim {
                    gives_its_path: false,
                    has_its_whole_name: name.is_of(&take.path),
                    closeness: closeness(take).unwrap_or_default(),
                    name_rank: Reverse(rank),
                };
                (take.path.clone(), claim)
            };
            return in_one_format(takes, name).into_iter().map(claim).collect();
        }
        Vec::new()
    }
}

/// A folder that counts takes from 1 holds a whole session, and a file without a mark elsewhere was chosen from that.
fn drop_raw_takes(takes: &mut Vec<&Take>) {
    let Some(chosen) = takes.iter().copied().find(|take| !take.is_marked()) else { return };
    let firsts = takes.iter().copied().filter(|take| take.mark.is_some_and(Mark::is_first));
    let sessions = Vec::from_iter(firsts.filter(|take| !take.lies_with(chosen)).map(|take| &take.folders));
    takes.retain(|take| !take.is_marked() || !sessions.contains(&&take.folders));
}

/// Of one take in several formats, the one that is named or else the best.
fn in_one_format<'a>(mut takes: Vec<&'a Take>, name: &Name) -> Vec<&'a Take> {
    takes.sort_by_cached_key(|take| {
        let is_as_named = take.path.file_name().is_some_and(|file| file.eq_ignore_ascii_case(&name.file));
        let format = audio::EXTENSIONS.iter().position(|ending| has_ending(&take.path, &[ending]));
        (take.path.with_extension(""), !is_as_named, format)
    });
    takes.dedup_by(|later, earlier| later.is_same_take(earlier));
    takes
}

/// The takes of each row, in or below a folder but not in its subfolder `except`.
pub(super) fn locate(
    rows: &[ScriptRow],
    marks: &MarkReader,
    folder: &Path,
    except: Option<&Path>,
) -> Vec<Found> {
    let given_path = |row: &ScriptRow| {
        let path = (!row.audio.is_empty())
            .then(|| folder.join(path_in(&row.audio)))
            .filter(|path| path.is_file())?;
        Some(if path.components().any(|part| part == Component::ParentDir) { real_path(&path) } else { path })
    };
    let given_paths = Vec::from_iter(rows.iter().map(given_path));
    let mut files = Listing::of(folder, except, is_named_as_audio).files;
    let outside = given_paths.iter().flatten().filter(|path| !path.starts_with(folder));
    for other_folder in BTreeSet::from_iter(outside.filter_map(|path| path.parent())) {
        files.extend(other_folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    }
    let characters =
        rows.iter().map(|row| name_key(&row.character)).filter(|name| !name.is_empty()).collect();
    let mut finder = Finder { folder, marks, characters, unmarked: HashMap::new(), marked: HashMap::new() };
    for file in files.iter().filter(|file| is_named_as_audio(file)) {
        finder.add(file);
    }
    let search = |(row, path): (&ScriptRow, &Option<PathBuf>)| match path {
        Some(path) => finder.search_around(path, row),
        None => finder.search(row),
    };
    settle_claims(rows, &Vec::from_iter(rows.iter().zip(&given_paths).map(search)))
}

/// Rows may share a file by naming it alike. Otherwise it goes to the rows with the strongest claim.
fn settle_claims(rows: &[ScriptRow], claims: &[Vec<(PathBuf, Claim)>]) -> Vec<Found> {
    let wording = |row: &ScriptRow| match row.audio.as_str() {
        "" => caseless(&format!("{}\n{}", row.character, row.id)),
        audio => caseless(&path_in(audio)),
    };
    let mut strongest: HashMap<&Path, (Claim, HashSet<String>)> = HashMap::new();
    for (row, claims) in rows.iter().zip(claims) {
        for (path, claim) in claims {
            let (best, wordings) = strongest.entry(path).or_insert_with(|| (*claim, HashSet::new()));
            if claim > best {
                *best = *claim;
                wordings.clear();
            }
            if claim == best {
                wordings.insert(wording(row));
            }
        }
    }
    let mut real_folders = HashMap::new();
    let mut settled = Vec::with_capacity(rows.len());
    for (row, claims) in rows.iter().zip(claims) {
        let mut found = Found::default();
        for (path, claim) in claims {
            let (best, wordings) = &strongest[path.as_path()];
            // `hello` and `vo/hello.wav` are the same name.
            let names_it_alone =
                claim.has_its_whole_name && !row.audio.is_empty() && !wording(row).contains('/');
            let is_shared = claim.gives_its_path || (best.gives_its_path && names_it_alone);
            if !is_shared && claim != best {
                continue;
            }
            let neighbour = real_folders.entry(path.parent()).or_insert_with(|| real_path(path));
            let real = neighbour.with_file_name(path.file_name().unwrap_or_default());
            if !is_shared && wordings.len() > 1 {
                found.contested.push(real.clone());
            }
            found.takes.push(real);
        }
        settled.push(found);
    }
    settled
}
