//! Names that spell sounds, such as `MTH_A`, `B_M_P` or `AE_AA_h`.
//!
//! One such name proves little: `L` may be a side, and `OO` is `oh` beside `UU`. So names with one
//! prefix are read together, as a family.

use std::collections::HashSet;

use super::Fit;
use super::movements::{is_another_part, is_the_mouth};
use super::words::{Phrase, is_among, is_filler};
use crate::order;
use crate::track::Viseme::{self, *};

/// For each viseme: the spellings that are its own, those that are near, and those that it takes only
/// if no other viseme needs them. Last come words for how it looks.
const SPELLINGS: [(Viseme, [&str; 4]); Viseme::COUNT] = [
    (Sil, ["sil silence", "silent rest", "", ""]),
    (PP, ["pp p b m mm bb", "explosive plosive bilabial", "", "close closed"]),
    (FF, ["ff f v vv ph", "dental labiodental", "", ""]),
    (TH, ["th dh", "", "", ""]),
    (DD, ["dd d t tt", "etc cdg cdgknrsthyz", "", ""]),
    (Kk, ["kk k g gg", "c q ng", "h hh", ""]),
    (CH, ["ch sh j jh zh", "affricate sch tsch", "", ""]),
    (SS, ["ss s z zz", "", "", ""]),
    (Nn, ["nn n ん", "l ll", "", ""]),
    (RR, ["rr r", "er", "", ""]),
    (Aa, ["aa a ah aah aaa ahh あ ア 啊 아", "ai ae ay", "uh ax", "open"]),
    (E, ["e eh え エ 에", "ee eee ey ax", "ae er", ""]),
    (Ih, ["ih i ii iy い イ 이", "y", "ee eee", "wide"]),
    (Oh, ["oh o ohh お オ 哦 오", "ao ow aw oy", "oo ooo ooh", "round"]),
    (Ou, ["ou u uu uw う ウ 우", "oo ooo ooh woo", "w wq uh", "tight kiss pucker narrow"]),
];
const LOOKS: u8 = 3;
/// Words before a sound that say that it is one.
const MARKERS: &str = "v vis vsm viseme visemes phoneme phonemes phon pho lipsync sync say vowel talk speech";
/// Rhubarb's letters from A to G.
const RHUBARB: [(&str, Viseme); 7] =
    [("a", PP), ("b", Ih), ("c", E), ("d", Aa), ("e", Oh), ("f", Ou), ("g", FF)];

/// What a word may stand for, each with its column in [`SPELLINGS`]; best first.
fn readings(word: &str) -> Vec<(u8, Viseme)> {
    let listed = |word: &str| {
        let columns = |&(viseme, lists): &(Viseme, [&str; 4])| {
            let column = lists.iter().position(|list| is_among(word, list))?;
            Some((column as u8, viseme))
        };
        order::distinct(SPELLINGS.iter().filter_map(columns))
    };
    let readings = listed(word);
    if !readings.is_empty() || word.len() > 4 {
        return readings;
    }
    // Consonants that look alike are often run together, as in `MBP` and `TLDN`.
    let run =
        ["mbp", "fv", "tdln", "kgc", "sz"].into_iter().find(|run| word.chars().all(|c| run.contains(c)));
    run.and(word.get(..1)).map(listed).unwrap_or_default()
}

/// One name of a family.
#[derive(Clone, Copy)]
struct Member<'a> {
    /// Its place among all the names.
    name: usize,
    sounds: &'a [String],
    fit: Fit,
}

/// The words before a family's sounds, without numbers.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Prefix<'a> {
    /// Those of a deformer, a mesh or a namespace.
    namespace: Vec<&'a str>,
    own: Vec<&'a str>,
}

impl Prefix<'_> {
    fn last(&self) -> Option<&str> {
        self.own.last().or(self.namespace.last()).copied()
    }

    fn marks_sounds(&self) -> bool {
        self.last().is_some_and(|word| is_among(word, MARKERS))
    }

    fn names_another_part(&self) -> bool {
        self.own.iter().copied().chain(self.last()).any(is_another_part)
    }

    fn may_name_the_mouth(&self) -> bool {
        self.own.iter().rfind(|word| !is_filler(word)).is_none_or(|word| is_the_mouth(word))
    }
}

fn without_numbers(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).filter(|word| !word.starts_with(char::is_numeric)).collect()
}

fn split(name: usize, phrase: &Phrase) -> Option<(Prefix<'_>, Member<'_>)> {
    let mut words = &phrase.words[..];
    let mut fit = Fit::guessed(0);
    fit.is_numbered = phrase.is_numbered;
    if let [sounds @ .., last] = words
        && is_among(last, "up down upper lower lip")
        && sounds.last().is_some_and(|sound| matches!(readings(sound)[..], [(_, PP | FF), ..]))
    {
        fit.is_part = last != "lip";
        words = sounds;
    }
    let namespace_end = phrase.starts.iter().copied().rfind(|&start| start < words.len())?;
    let after_others = words.iter().rposition(|word| readings(word).is_empty()).map_or(0, |other| other + 1);
    let mut start = after_others.max(namespace_end);
    if words.len() > start + 1 && words[start] == "v" {
        start += 1;
    }
    let prefix = Prefix {
        namespace: without_numbers(&words[..namespace_end]),
        own: without_numbers(&words[namespace_end..start]),
    };
    (start < words.len()).then(|| (prefix, Member { name, sounds: &words[start..], fit }))
}

/// Each name's place, with a viseme that it shows. A name may show several.
pub(super) fn visemes<'a>(
    phrases: impl IntoIterator<Item = (usize, &'a Phrase)>,
) -> Vec<(usize, Viseme, Fit)> {
    let mut names: Vec<_> = phrases.into_iter().filter_map(|(name, phrase)| split(name, phrase)).collect();
    order::sort_by(&mut names, |(one, _), (other, _)| one.cmp(other));
    let mut found = Vec::new();
    for relatives in names.chunk_by(|(one, _), (other, _)| one == other) {
        let (prefix, _) = &relatives[0];
        let mut members: Vec<_> = relatives.iter().map(|&(_, member)| member).collect();
        let is_marked = prefix.marks_sounds();
        if prefix.names_another_part() && !is_marked {
            continue;
        }
        drop_shared_first_word(&mut members);
        let family = Family::new(&members);
        let may_be_the_mouth = prefix.may_name_the_mouth();
        if (is_marked || may_be_the_mouth) && is_rhubarbs(&members) {
            found.extend(members.iter().filter_map(|member| {
                let (_, viseme) = RHUBARB.iter().find(|(letter, _)| member.sounds == [*letter])?;
                Some((member.name, *viseme, member.fit))
            }));
        } else if is_marked || may_be_the_mouth && family.is_plausible() || family.is_unmistakable() {
            let takes_looks = is_marked || family.visemes.len() >= 3;
            found.extend(share_out(&members, takes_looks, is_marked || family.has_consonants()));
        }
    }
    found
}

/// A mesh's initial can look like a sound, as in `t_AA`, `t_FV` and `t_S` on the teeth.
fn drop_shared_first_word(members: &mut [Member]) {
    let first = &members[0].sounds[0];
    if members.len() >= 3
        && members.iter().all(|member| member.sounds.len() > 1 && member.sounds[0] == *first)
    {
        for member in members {
            member.sounds = &member.sounds[1..];
        }
    }
}

fn is_rhubarbs(members: &[Member]) -> bool {
    let has = |letter: &str| members.iter().any(|member| member.sounds == [letter]);
    RHUBARB[..6].iter().all(|(letter, _)| has(letter)) && !["o", "u", "i"].into_iter().any(has)
}

fn may_be_a_side(word: &str) -> bool {
    is_among(word, "l r")
}

/// What a family's names spell beyond doubt.
struct Family {
    visemes: Vec<Viseme>,
}

impl Family {
    fn new(members: &[Member]) -> Self {
        let words = members.iter().flat_map(|member| member.sounds).filter(|word| !may_be_a_side(word));
        let spelled =
            words.filter_map(|word| readings(word).first().copied()).filter(|&(column, _)| column < LOOKS);
        Self { visemes: order::distinct(spelled.map(|(_, viseme)| viseme).filter(|&viseme| viseme != Sil)) }
    }

    fn has_consonants(&self) -> bool {
        self.visemes.iter().any(|&viseme| viseme < Aa)
    }

    fn is_plausible(&self) -> bool {
        self.visemes.len() >= 2 || self.visemes.iter().any(|&viseme| viseme >= Aa || viseme == PP)
    }

    /// Variants that are lettered from A seldom reach O.
    fn is_unmistakable(&self) -> bool {
        let has = |viseme| self.visemes.contains(&viseme);
        self.visemes.len() >= 3 && has(Aa) && (has(Oh) || has(Ou))
    }
}

/// Gives each viseme its best name, or all that name's parts. A word is read only one way.
fn share_out(members: &[Member], takes_looks: bool, takes_l_and_r: bool) -> Vec<(usize, Viseme, Fit)> {
    let mut claims = Vec::new();
    for (at, member) in members.iter().enumerate() {
        let best: Vec<_> = member.sounds.iter().filter_map(|word| readings(word).first().copied()).collect();
        let spelled =
            order::distinct(best.iter().filter(|(column, _)| *column < LOOKS).map(|&(_, viseme)| viseme));
        for (place, word) in member.sounds.iter().enumerate() {
            for (column, viseme) in readings(word) {
                let is_allowed = match column {
                    LOOKS => takes_looks && spelled.is_empty() && member.sounds.len() == 1,
                    _ => takes_l_and_r || !may_be_a_side(word),
                };
                if is_allowed {
                    let doubt = 2 * column + u8::from(spelled.len() > 1) * (1 + 2 * u8::from(place > 0));
                    let has_looks = best.iter().any(|(column, _)| *column == LOOKS);
                    claims.push((member.fit.is_numbered, doubt, has_looks, at, place, viseme));
                }
            }
        }
    }
    let mut owners: [Option<&Member>; Viseme::COUNT] = [None; _];
    let mut used_words = HashSet::new();
    let mut found = Vec::new();
    for (_, doubt, _, at, place, viseme) in order::distinct(claims) {
        let member = &members[at];
        let owner = &mut owners[viseme as usize];
        let joins_owner = |owner: &Member| {
            owner.sounds == member.sounds && owner.fit == member.fit || owner.name == member.name
        };
        if owner.is_none_or(joins_owner) && used_words.insert((at, place)) {
            owner.get_or_insert(member);
            let mut fit = member.fit;
            fit.rank += doubt;
            found.push((member.name, viseme, fit));
        }
    }
    order::sort_by_key(&mut found, |&(name, viseme, _)| (name, viseme));
    found.dedup_by_key(|&mut (name, viseme, _)| (name, viseme));
    found
}
