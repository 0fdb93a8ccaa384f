//! Which shape each of a folder's drawings is, by their names.
//!
//! A letter means different mouths in different sets, so all the names decide together. A convention such as
//! Rhubarb's wins if it explains as many files as reading them by their sounds does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::naming::{is_mouth_word, words};
use super::sounds::{self, Meaning};
use crate::face::tiles::TileSet;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Guess {
    pub set: TileSet,
    /// For each shape that is drawn, its place among the names. One name may have several shapes.
    pub shapes: BTreeMap<&'static str, usize>,
}

impl Guess {
    pub fn file_count(&self) -> usize {
        BTreeSet::from_iter(self.shapes.values()).len()
    }
}

/// One name as a set reads it.
struct Reading<T> {
    at: usize,
    meaning: T,
    /// The rest of the name, which says whose mouth it is.
    series: String,
}

/// With `keeps_five_shapes`, names that are all among the five shapes are taken for them, however few.
pub(super) fn guess(stems: &[&str], keeps_five_shapes: bool) -> Option<Guess> {
    let names = without_shared_words(stems.iter().map(|stem| split_mouth_words(words(stem))).collect());
    let conventions = TileSet::ALL.into_iter().filter(|set| ![TileSet::Sizes, TileSet::Sounds].contains(set));
    let by_conventions = conventions.map(|set| by_convention(set, &names)).filter(|guess| match guess.set {
        // Any pictures may be numbered or lettered, so the two large sets count only if most is there.
        TileSet::Azure => guess.shapes.len() >= 18 && guess.shapes.contains_key("0") && stems.len() < 40,
        TileSet::Cherry => guess.shapes.len() >= 10,
        TileSet::Phones => guess.shapes.len() >= 10,
        TileSet::FiveShapes => keeps_five_shapes || [1, 5].contains(&guess.shapes.len()),
        _ => true,
    });
    let mut guesses: Vec<_> = by_conventions.chain([by_sizes(&names), by_sounds(&names)]).collect();
    // Nobody draws a mouth for each of c, d and f and none for o, so this is an alphabet with more added.
    let has_no_o = !names.iter().flatten().any(|word| ["o", "oh", "oo"].contains(&word.as_str()));
    let is_lettered =
        |guess: &Guess| ["A", "B", "C", "D", "E", "F"].iter().all(|shape| guess.shapes.contains_key(shape));
    let is_an_alphabet =
        |guess: &Guess| [TileSet::Rhubarb, TileSet::Cherry].contains(&guess.set) && is_lettered(guess);
    if has_no_o && guesses.iter().any(is_an_alphabet) {
        guesses.retain(is_an_alphabet);
    }
    guesses
        .into_iter()
        .filter(|guess| !guess.shapes.is_empty())
        .min_by_key(|guess| Reverse(guess.file_count()))
}

/// Takes `mouth` off the sound that is run into it, as in `mouthaa`.
fn split_mouth_words(words: Vec<String>) -> Vec<String> {
    let split = |word: String| match ["mouth", "viseme"].into_iter().find(|prefix| word.starts_with(prefix)) {
        Some(prefix) if !is_mouth_word(&word) => vec![prefix.to_owned(), word[prefix.len()..].to_owned()],
        _ => vec![word],
    };
    let words: Vec<_> = words.into_iter().flat_map(split).collect();
    // Kits that write `F_V` write `T_H` too.
    if words == ["t", "h"] { vec!["th".into()] } else { words }
}

/// A word that nearly every name has is the character's, even if it reads as a sound, as `Em` and `v2` do.
fn without_shared_words(mut names: Vec<Vec<String>>) -> Vec<Vec<String>> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for word in names.iter().flat_map(BTreeSet::from_iter) {
        *counts.entry(word.clone()).or_default() += 1;
    }
    let name_count = names.len();
    let is_shared =
        |word: &str| counts[word] >= 3 && 3 * counts[word] > 2 * name_count || counts[word] == name_count;
    for name in names.iter_mut().filter(|name| name.len() > 1 && name_count > 1) {
        for at in (0..name.len()).rev() {
            let word = &name[at];
            // Most names have `open` in a kit of `closed`, `half_open`, `open` and `wide_open`.
            let is_a_look = matches!(sounds::meaning(word), Some(Meaning::Look(_)));
            if is_shared(word) && !is_a_look && !is_number(word) && !name[..at].contains(word) {
                name[at].insert(0, '~');
            }
        }
    }
    names
}

fn is_number(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

fn series_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    words.into_iter().filter(|word| !is_number(word)).collect()
}

/// Where one series stands out, other names are another character's, or art such as `head_a`.
fn largest_series<T>(mut readings: Vec<Reading<T>>) -> Vec<Reading<T>> {
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for reading in &readings {
        *counts.entry(reading.series.clone()).or_default() += 1;
    }
    if let Some((largest, &count)) = counts.iter().min_by_key(|&(_, &count)| Reverse(count))
        && count > 1
    {
        readings.retain(|reading| reading.series == *largest);
    }
    readings
}

/// A name's shapes are the last run of its words that the set has, as both are in `mouth_a_x`.
fn by_convention(set: TileSet, names: &[Vec<String>]) -> Guess {
    let read = |(at, words): (usize, &Vec<String>)| {
        let shapes: Vec<_> = words.iter().map(|word| set.shape_named(word)).collect();
        let end = shapes.iter().rposition(Option::is_some)? + 1;
        // A second number is a serial.
        let joins = |at: usize| shapes[at].is_some() && set != TileSet::Azure;
        let start = (0..end - 1).rfind(|&at| !joins(at)).map_or(0, |at| at + 1);
        let others = words[..start].iter().chain(&words[end..]).map(String::as_str);
        let meaning: Vec<_> = shapes[start..end].iter().flatten().copied().collect();
        Some(Reading { at, meaning, series: series_of(others) })
    };
    let mut readings = largest_series(names.iter().enumerate().filter_map(read).collect());
    readings.sort_by_key(|reading| reading.meaning.len());
    let mut shapes = BTreeMap::new();
    for reading in readings {
        for shape in reading.meaning {
            shapes.entry(shape).or_insert(reading.at);
        }
    }
    Guess { set, shapes }
}

/// The sizes that are drawn are spread over the set's, so that the widest is always `open`.
fn by_sizes(names: &[Vec<String>]) -> Guess {
    let read = |(at, words): (usize, &Vec<String>)| {
        let (meaning, others) = sounds::opening(words)?;
        Some(Reading { at, meaning, series: series_of(others) })
    };
    let mut readings = largest_series(names.iter().enumerate().filter_map(read).collect());
    // `closed` comes before `idle`, which may be the body.
    readings.sort_by_key(|reading| !names[reading.at].iter().any(|word| word.starts_with("close")));
    let mut by_size = BTreeMap::new();
    for reading in readings {
        by_size.entry(reading.meaning).or_insert(reading.at);
    }
    let closed = by_size.remove(&0).map(|at| ("closed", at));
    let opened = ["open", "half", "small"].into_iter().zip(by_size.into_values().rev());
    Guess { set: TileSet::Sizes, shapes: opened.chain(closed).collect() }
}

fn by_sounds(names: &[Vec<String>]) -> Guess {
    let read = |(at, words): (usize, &Vec<String>)| {
        let mut sounds = Vec::new();
        let mut looks = Vec::new();
        let mut others = Vec::new();
        for word in words {
            match sounds::meaning(word) {
                Some(Meaning::Sounds(found)) => sounds.extend(found),
                Some(Meaning::Look(found)) => looks.push(found),
                None => others.push(word.as_str()),
            }
        }
        // Of `half_open` and `open_wide`, only the first word counts.
        looks.truncate(1);
        let meaning = if sounds.is_empty() { looks } else { sounds };
        (!meaning.is_empty()).then(|| Reading { at, meaning, series: series_of(others) })
    };
    let mut readings = largest_series(names.iter().enumerate().filter_map(read).collect());
    // A file for one sound has it before a file that lists several, and a sound before a look.
    let is_look =
        |at: usize| names[at].iter().any(|word| matches!(sounds::meaning(word), Some(Meaning::Look(_))));
    readings.sort_by_key(|reading| (BTreeSet::from_iter(&reading.meaning).len(), is_look(reading.at)));
    let mut shapes = BTreeMap::new();
    for choice in 0..2 {
        for reading in &readings {
            if choice > 0 && shapes.values().any(|&at| at == reading.at) {
                continue;
            }
            for &shape in reading.meaning.iter().filter_map(|options| options.get(choice)) {
                shapes.entry(shape).or_insert(reading.at);
            }
        }
    }
    // Beside vowels alone, n is the shut mouth of Japanese kits.
    let is_vowel = |shape: &&str| ["Ah", "Eh", "Ee", "Oh", "Oo", "N", "rest"].contains(shape);
    if shapes.keys().all(is_vowel)
        && let Some(at) = shapes.remove("N")
    {
        shapes.insert("M", at);
    }
    // Plain shut lips are both.
    if let Some(&at) = shapes.get("M").filter(|&&at| is_look(at)) {
        shapes.entry("rest").or_insert(at);
    }
    Guess { set: TileSet::Sounds, shapes }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set_of(names: &str) -> Option<(TileSet, usize)> {
        guess(&Vec::from_iter(names.split(' ')), false).map(|guess| (guess.set, guess.file_count()))
    }

    #[test]
    fn all_the_names_tell_the_set() {
        assert_eq!(set_of("A B E I L M O U"), Some((TileSet::Letters, 8)));
        assert_eq!(set_of("A B C D E F"), Some((TileSet::Rhubarb, 6)));
        assert_eq!(set_of("A B C D E F G H X TH"), Some((TileSet::Rhubarb, 9)));
        assert_eq!(set_of("A B C D E F G H I J K X"), Some((TileSet::Cherry, 12)));
        assert_eq!(set_of("AI E L O U FV MBP WQ etc rest"), Some((TileSet::PrestonBlair, 10)));
        assert_eq!(set_of("mouthA mouthB mouthC mouthD head_x"), Some((TileSet::Rhubarb, 4)));
        assert_eq!(set_of("01_closed@2x 02_open@2x"), Some((TileSet::Sizes, 2)));
        assert_eq!(set_of("AA AE B CH D EH F G H M rest"), Some((TileSet::Phones, 10)));
        assert_eq!(set_of("v2_Aa v2_M v2_Oh v2_W-Oo v2_S"), Some((TileSet::Sounds, 5)));
        assert_eq!(set_of("walk_1 walk_2 walk_3 walk_4"), None);
    }

    #[test]
    fn two_characters_in_one_folder_are_not_mixed() {
        let found = guess(&["ann-A", "ann-B", "ann-C", "ann-D", "bob-A", "bob-E", "bob-F"], false).unwrap();
        assert_eq!(Vec::from_iter(found.shapes.into_values()), [0, 1, 2, 3]);
    }
}
