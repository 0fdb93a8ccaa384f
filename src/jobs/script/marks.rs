//! What the names of a recording and its folders say of which take it is, as in `retakes/week 2/hello_v3.wav`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

pub(super) const SEPARATORS: [char; 5] = ['_', '-', ' ', '.', '('];
/// Words that make a folder one of retakes, whatever else its name says.
const RETAKE_FOLDERS: [&str; 6] = ["retake", "retakes", "pickup", "pickups", "redo", "redos"];
/// Words that do so with nothing but a number.
const NUMBERED_FOLDERS: [&str; 5] = ["take", "v", "version", "week", "session"];

/// A way to count takes. The numbers of two series say nothing of each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Series {
    Take,
    Version,
    Number,
    Retake,
    Pickup,
    Redo,
}

/// The end of a file's name, such as `_take2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Mark {
    series: Series,
    number: u32,
}

impl Mark {
    /// `_v1` or `_take1` is no retake, and a file without a mark was chosen over it.
    pub fn is_first(self) -> bool {
        self.number <= 1 && matches!(self.series, Series::Take | Series::Version | Series::Number)
    }

    pub fn order(self, other: Self) -> Option<Ordering> {
        (self.series == other.series).then(|| self.number.cmp(&other.number))
    }
}

/// In lower case, and with accents joined to their letters, from which a Mac's file names part them.
pub(super) fn caseless(name: &str) -> String {
    String::from_iter(name.nfc()).to_lowercase()
}

/// Spreadsheets drop the zeros before a number.
pub(super) fn loose_key(name: &str) -> String {
    let is_number = name.bytes().all(|digit| digit.is_ascii_digit());
    if is_number { name.trim_start_matches('0').to_owned() } else { caseless(name) }
}

pub(super) fn stem_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// `hello` and its mark for `hello_take2`, `hello-v3` or `hello retake`.
pub(super) fn split_mark(stem: &str) -> Option<(&str, Mark)> {
    let unnumbered = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let number = stem[unnumbered.len()..].parse().ok();
    let (name, word) = unnumbered.trim_end_matches(SEPARATORS).rsplit_once(SEPARATORS)?;
    let (series, number) = match word.to_ascii_lowercase().as_str() {
        "take" | "tk" | "t" => (Series::Take, number?),
        "version" | "ver" | "v" => (Series::Version, number?),
        "r" | "rt" => (Series::Retake, number?),
        "retake" => (Series::Retake, number.unwrap_or(1)),
        "pickup" | "pu" => (Series::Pickup, number.unwrap_or(1)),
        "redo" => (Series::Redo, number.unwrap_or(1)),
        _ => return None,
    };
    Some((name.trim_end_matches(SEPARATORS), Mark { series, number }))
}

/// The same for `hello_02` or `hello (2)`.
fn split_number(stem: &str) -> Option<(&str, Mark)> {
    let (name, digits) = stem.trim_end_matches(')').rsplit_once(SEPARATORS)?;
    let number = digits.parse().ok().filter(|_| digits.len() <= 2)?;
    Some((name.trim_end_matches(SEPARATORS), Mark { series: Series::Number, number }))
}

/// The name of a folder of retakes, such as `retakes`, `week 2` or `2026-03-14`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct FolderMark {
    words: String,
    numbers: Vec<u64>,
}

impl FolderMark {
    pub fn of(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let words = Vec::from_iter(name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()));
        let numbers: Vec<u64> = name.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
        let is_marked = match (&words[..], &numbers[..]) {
            ([], [2000..2100, 1..=12, 1..=31]) => true,
            ([word], [_]) if NUMBERED_FOLDERS.contains(word) => true,
            _ => words.iter().any(|word| RETAKE_FOLDERS.contains(word)),
        };
        is_marked.then(|| Self { words: words.concat().trim_end_matches('s').to_owned(), numbers })
    }
}

/// One recording of a line.
#[derive(Clone, Debug)]
pub(super) struct Take {
    pub path: PathBuf,
    /// Without its mark and ending.
    pub name: String,
    pub mark: Option<Mark>,
    folder_marks: Vec<FolderMark>,
    /// Its other folders, in lower case.
    pub folders: Vec<String>,
}

impl Take {
    pub fn is_marked(&self) -> bool {
        self.mark.is_some() || self.is_in_a_retake_folder()
    }

    pub fn is_in_a_retake_folder(&self) -> bool {
        !self.folder_marks.is_empty()
    }

    /// Whether it lies beside another take, or in a folder of retakes for that one's.
    pub fn lies_with(&self, other: &Self) -> bool {
        let mut others = other.folders.iter();
        self.folders.iter().all(|folder| others.any(|other| other == folder))
    }

    /// Whether the two are one take, perhaps in two formats.
    pub fn is_same_take(&self, other: &Self) -> bool {
        self.path.with_extension("") == other.path.with_extension("")
    }

    /// Whether both are numbered alike, and this one's number is lower.
    pub fn has_lower_number(&self, other: &Self) -> bool {
        self.mark.zip(other.mark).and_then(|(own, other)| own.order(other)) == Some(Less)
    }

    /// The later is the greater. `None` where the names leave that open, or disagree with the folders.
    pub fn order(&self, other: &Self) -> Option<Ordering> {
        let against_none = |mark: Mark| if mark.is_first() { Less } else { Greater };
        let by_name = match (self.mark, other.mark) {
            (Some(own), Some(other)) => match own.order(other)? {
                Equal => Equal,
                by_number => return Some(by_number),
            },
            (Some(own), None) => against_none(own),
            (None, Some(other)) => against_none(other).reverse(),
            (None, None) => Equal,
        };
        match (by_name, self.order_of_folders(other)?) {
            (Equal, order) | (order, Equal) => Some(order),
            (by_name, by_folder) => (by_name == by_folder).then_some(by_name),
        }
    }

    fn order_of_folders(&self, other: &Self) -> Option<Ordering> {
        match self.folder_marks.iter().zip(&other.folder_marks).find(|(own, other)| own != other) {
            Some((own, other)) => (own.words == other.words).then(|| own.numbers.cmp(&other.numbers)),
            None => Some(self.folder_marks.len().cmp(&other.folder_marks.len())),
        }
    }
}

/// Those that no other is plainly later than: one, unless their names leave the order open.
pub(super) fn newest(takes: &[Take]) -> Vec<&Take> {
    // Several originals are not takes of one another, but recordings in other languages or the like.
    let has_several_originals = takes.iter().filter(|take| !take.is_marked()).count() > 1;
    let is_outdone = |take: &Take| {
        let is_compared = |other: &&Take| !has_several_originals || other.folders == take.folders;
        takes.iter().filter(is_compared).any(|other| other.order(take) == Some(Greater))
    };
    takes.iter().filter(|take| !is_outdone(take)).collect()
}

/// Reads the marks of recordings, knowing what a script calls its lines.
#[derive(Default)]
pub(super) struct MarkReader {
    /// Those by [`loose_key`] that a bare number can only be a take of. Beside a line `guard_01`, `guard_02` is another line.
    uncounted_names: HashSet<String>,
}

impl MarkReader {
    pub fn new<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let mut uncounted_names = HashSet::from_iter(names.clone().map(loose_key));
        for (counted, _) in names.filter_map(split_number) {
            uncounted_names.remove(&loose_key(counted));
        }
        Self { uncounted_names }
    }

    /// Only its folders below `root` count or, if it lies elsewhere, those that it does not share with that.
    pub fn take(&self, path: &Path, root: &Path) -> Take {
        let stem = stem_of(path);
        let numbered =
            || split_number(&stem).filter(|(name, _)| self.uncounted_names.contains(&loose_key(name)));
        let (name, mark) = split_mark(&stem).or_else(numbered).unzip();
        let name = name.unwrap_or(&stem).to_owned();
        let mut take =
            Take { path: path.to_owned(), name, mark, folder_marks: Vec::new(), folders: Vec::new() };
        let shared = path.iter().zip(root).take_while(|(own, other)| own == other).count();
        for folder in path.parent().into_iter().flatten().skip(shared).map(|part| part.to_string_lossy()) {
            match FolderMark::of(&folder) {
                Some(mark) => take.folder_marks.push(mark),
                None => take.folders.push(caseless(&folder)),
            }
        }
        take
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn newest_of(paths: &str) -> String {
        let reader = MarkReader::new(["hi", "mill", "mill_10"].into_iter());
        let takes = Vec::from_iter(paths.split(',').map(|path| reader.take(path.as_ref(), "".as_ref())));
        Vec::from_iter(newest(&takes).iter().map(|take| take.path.to_str().unwrap())).join(",")
    }

    #[test]
    fn the_first_of_each_list_is_plainly_the_newest() {
        for paths in [
            "hi_v10,hi_v2,hi_V3,hi",
            "hi take 2,hi_t1,hi",
            "hi_03,hi (2),hi",
            "mill_10_02,mill_10",
            "hi,hi_take1",
            "hi_retake2,hi_retake,hi",
            "retakes/hi,vo/hi",
            "Retakes 2/hi,retake 1/hi,retakes/hi",
            "retakes/week10/hi,retakes/week9/hi,vo/hi",
            "2026-03-02/hi,2026-02-27/hi",
            "vo/hi_v3,retakes/hi_v2",
            "new/hi_v2,vo/hi",
        ] {
            assert_eq!(newest_of(paths), paths.split(',').next().unwrap());
        }
    }

    #[test]
    fn these_names_leave_the_order_open() {
        for paths in [
            "hi_v3,hi_take2",
            "hi_v2,hi_retake",
            "hi_v2,hi_v02",
            "vo/hi_v2,retakes/hi",
            "retakes/hi,pickups/hi",
            "act1/hi,act2/hi",
            "mill_11,mill",
        ] {
            assert_eq!(newest_of(paths), paths);
        }
        assert_eq!(newest_of("en/hi,de/hi,de/hi_v2"), "en/hi,de/hi_v2");
    }
}
