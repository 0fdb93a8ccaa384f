//! Names that describe a movement, such as `Mouth_Down_Lower_L` or `lowerLipDepressorL`.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::words::{Phrase, is_among, is_filler};
use super::{Fit, Meaning};
use crate::channel::Arkit::{self, *};
use crate::order;

/// Each word that a description may have, then the other ways to say it.
const SYNONYMS: &[&str] = &[
    "jaw mandible 顎 あご",
    "mouth mth 口 boca mund bouche bocca 嘴",
    "lip lips",
    "eye eyes eyelid eyelids lid lids 目 ojo ojos auge augen",
    "brow brows eyebrow eyebrows brw blw 眉",
    "cheek cheeks",
    "nose",
    "chin",
    "tongue",
    "corner corners",
    "left l lf lt 左",
    "right r rt 右",
    "upper top u",
    "lower bottom btm d",
    "inner mid center centre c",
    "outer extern external",
    "up raise raised raiser lift 上",
    "down dn dwn drop depress depressor lowerer 下",
    "in inside suck",
    "out",
    "forward fwd front thrust jut",
    "open opened opening 開 開け 開く abierta abrir auf offen ouverte aperta 张",
    "talk talking speak speaking say",
    "close",
    "closed closure shut 閉じ",
    "together toward towards",
    "funnel funneler",
    "pucker puckerer purse pursing pout",
    "kiss whistle",
    "narrow round rounded",
    "smile smiling にやり にっこり",
    "pull puller",
    "frown",
    "dimple dimpler",
    "stretch stretcher",
    "wide widen",
    "roll",
    "shrug",
    "press pressor presser",
    "puff blow inflate",
    "squint tightener",
    "sneer wrinkle wrinkler scrunch",
    "blink blinking まばたき 瞬き 眨眼",
    "look looking gaze",
    "happy joy happiness",
    "angry anger ang 怒り",
    "sad sorrow sadness",
    "surprised surprise sap びっくり",
    "merged",
    "small sml sm little half",
    "medium med",
    "large lrg big",
];
const PARTS: &str = "jaw mouth lip eye brow cheek nose chin tongue";
/// Words that make a shape something other than the movement that it is named after.
const NOT_THE_MOVEMENT: &str = "corrective correction corr cbs jcm mcm fix combo hide anti inverse no";

/// The ways to describe each movement, best first, in any order of words. A sided one is given by its left.
const DESCRIPTIONS: &[(Arkit, &str)] = &[
    (JawOpen, "jaw open, mouth open, jaw down, mouth talk, jaw open wide, mouth open wide"),
    (JawForward, "jaw forward"),
    (JawLeft, "jaw"),
    (MouthLeft, "mouth"),
    (MouthClose, "mouth close, mouth together"),
    (MouthFunnel, "mouth funnel, funnel"),
    (MouthPucker, "mouth pucker, pucker, mouth kiss, kiss, mouth narrow"),
    (
        MouthSmileLeft,
        "mouth smile, mouth corner pull, smile, mouth corner up, happy, mouth happy, smile close",
    ),
    (MouthFrownLeft, "mouth frown, mouth corner down, frown, sad, mouth sad"),
    (MouthDimpleLeft, "mouth dimple, dimple"),
    (MouthStretchLeft, "mouth stretch, mouth wide, mouth corner wide"),
    (MouthRollLower, "mouth lower roll, mouth lower roll in, mouth lower in"),
    (MouthRollUpper, "mouth upper roll, mouth upper roll in, mouth upper in"),
    (MouthShrugLower, "mouth lower shrug, jaw chin up lower, chin lower up, chin up, mouth chin up"),
    (MouthShrugUpper, "mouth upper shrug, jaw chin up upper, chin upper up"),
    (MouthPressLeft, "mouth press"),
    (MouthLowerDownLeft, "mouth lower down"),
    (MouthUpperUpLeft, "mouth upper up"),
    (TongueOut, "tongue out"),
    (BrowDownLeft, "brow down, brow lower, angry, brow angry"),
    (BrowInnerUp, "brow inner up, brow in up, brow inner upper, brow sad"),
    (BrowOuterUpLeft, "brow outer up, brow out up, brow up, brow upper, brow surprised"),
    (CheekPuff, "cheek puff, mouth cheek puff, puff"),
    (CheekSquintLeft, "cheek squint, cheek up, eye cheek up"),
    (NoseSneerLeft, "nose sneer, sneer"),
    (EyeBlinkLeft, "eye blink, blink, eye close, eye closed"),
    (EyeSquintLeft, "eye squint, eye squint inner, squint"),
    (EyeWideLeft, "eye wide, eye open wide, eye upper up, surprised, eye surprised"),
    (EyeLookUpLeft, "eye look up, look up, eye up"),
    (EyeLookDownLeft, "eye look down, look down, eye down"),
    (EyeLookInLeft, "eye look in, look in, eye in"),
    (EyeLookOutLeft, "eye look out, look out, eye out"),
];

/// In the order of the alphabet, and each once.
type Words = Vec<&'static str>;

static BY_SPELLING: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let spellings = |list: &&'static str| {
        let word = list.split(' ').next().unwrap_or_default();
        list.split(' ').map(move |spelling| (spelling, word))
    };
    SYNONYMS.iter().flat_map(spellings).collect()
});

static BY_WORDS: LazyLock<HashMap<Words, (Arkit, u8)>> = LazyLock::new(|| {
    let ways = |&(arkit, list): &(Arkit, &'static str)| {
        (0..).zip(list.split(", ")).map(move |(place, way)| (order::distinct(way.split(' ')), (arkit, place)))
    };
    DESCRIPTIONS.iter().flat_map(ways).collect()
});

/// A word as the known words that it is made of, so `mouthopen` and the quarter `ul` are two each.
fn known_words(word: &str) -> Option<Vec<&'static str>> {
    /// Longer than any run of known words, which bounds the search.
    const LONGEST_BYTES: usize = 32;
    if let Some(&known) = BY_SPELLING.get(word) {
        return Some(vec![known]);
    }
    if let Some(side) = word.strip_suffix('b').filter(|side| is_among(side, "l r")) {
        return Some(vec![BY_SPELLING[side], "lower"]);
    }
    if word.len() > LONGEST_BYTES {
        return None;
    }
    word.char_indices().rev().find_map(|(at, _)| {
        let (first, rest) = word.split_at(at);
        // Too many words are made of `in`, `up` and single letters by chance.
        let may_lead =
            first.len() > 2 || is_among(word, "ul ur dl dr") || is_among(first, "l r") && rest.len() > 2;
        let first = *BY_SPELLING.get(first)?;
        may_lead.then(|| known_words(rest)).flatten().map(|rest| [vec![first], rest].concat())
    })
}

/// Whether a word names a part of the face other than the mouth.
pub(super) fn is_another_part(word: &str) -> bool {
    BY_SPELLING.get(word).is_some_and(|known| is_among(known, "eye brow cheek nose"))
}

pub(super) fn is_the_mouth(word: &str) -> bool {
    BY_SPELLING.get(word).is_some_and(|known| is_among(known, "mouth lip"))
}

/// The known words at the end of a name.
struct Description {
    words: Vec<&'static str>,
    /// Whether nothing before them could be what they speak of, as `Door` is in `Door_Open`.
    stands_alone: bool,
}

/// From the whole name to its last part. What stands before the known words is a mesh's or a maker's name.
fn descriptions(phrase: &Phrase) -> Vec<Description> {
    if phrase.words.iter().any(|word| is_among(word, NOT_THE_MOVEMENT)) {
        return Vec::new();
    }
    let known: Vec<_> = phrase.words.iter().map(|word| known_words(word)).collect();
    let first = known.iter().rposition(Option::is_none).map_or(0, |unknown| unknown + 1);
    let after_namespaces = phrase.starts.iter().copied().filter(|&start| start > first);
    let description = |start: usize| {
        let prefix = phrase.own_prefix(start);
        let is_part =
            |word: &String| BY_SPELLING.get(word.as_str()).is_some_and(|known| is_among(known, PARTS));
        let words: Vec<_> = known[start..].iter().flatten().flatten().copied().collect();
        let names_its_part = words.iter().any(|word| is_among(word, PARTS));
        // In `Eye_Iris_Small`, the part belongs to the words that follow.
        (names_its_part || !prefix.iter().any(is_part)).then(|| Description {
            words,
            stands_alone: prefix.iter().all(|word| is_filler(word))
                && !phrase.words[..start].iter().any(|word| is_another_part(word)),
        })
    };
    [first].into_iter().chain(after_namespaces).filter_map(description).collect()
}

pub(super) fn meaning(phrase: &Phrase) -> Option<(Meaning, Fit)> {
    let (meaning, mut fit) = descriptions(phrase).iter().find_map(described)?;
    fit.is_numbered = phrase.is_numbered;
    Some((meaning, fit))
}

fn described(description: &Description) -> Option<(Meaning, Fit)> {
    let is_side = |word: &&str| ["left", "right"].contains(word);
    let sides: Vec<_> = description.words.iter().copied().filter(is_side).collect();
    let words = order::distinct(description.words.iter().copied().filter(|word| !is_side(word)));
    if words.contains(&"merged") {
        return (words == ["merged", "mouth", "open"])
            .then_some((Meaning::Channel(JawOpen.into()), Fit::MERGED));
    }
    if words == ["look"] || words == ["eye", "look"] || words == ["eye"] && sides.len() == 2 {
        return Some((sideways_look(&description.words, &sides)?, Fit::guessed(0)));
    }
    let only_lips_move = words.contains(&"lip") && !words.contains(&"mouth");
    let as_described = |&word: &&'static str| match word {
        "eye" if words.contains(&"brow") => "brow",
        "lip" => "mouth",
        _ => word,
    };
    let words = order::distinct(words.iter().map(as_described));
    let of_the_mouth = || order::distinct(words.iter().copied().chain(["mouth"]));
    let may_be_the_mouth = description.stands_alone && words.len() == 1;
    let without_half =
        || words.iter().copied().filter(|word| !is_among(word, "upper lower up down")).collect::<Words>();
    let whole = BY_WORDS.get(&words).or_else(|| may_be_the_mouth.then(|| BY_WORDS.get(&of_the_mouth()))?);
    let half = || {
        BY_WORDS
            .get(&without_half())
            .filter(|(arkit, _)| [MouthClose, MouthFunnel, MouthPucker].contains(arkit))
    };
    let &(arkit, place) = whole.or_else(half)?;
    if arkit == JawOpen && only_lips_move {
        return None;
    }
    let mut fit = Fit::guessed(place);
    fit.is_part = whole.is_none();
    let other_side = match arkit {
        JawLeft => Some(JawRight),
        MouthLeft => Some(MouthRight),
        _ => arkit.twin(),
    };
    let meaning = match (&sides[..], other_side) {
        ([], None) => Meaning::Channel(arkit.into()),
        ([_], None) => {
            fit.is_part = true;
            Meaning::Channel(arkit.into())
        }
        (["left"], Some(_)) => Meaning::Channel(arkit.into()),
        (["right"], Some(right)) => Meaning::Channel(right.into()),
        ([], Some(right)) if arkit.twin().is_some() => Meaning::Both([arkit, right]),
        _ => return None,
    };
    Some((meaning, fit))
}

/// `lookLeft` turns both eyes. In `Eye_L_Look_R`, `Eye_Left_Right` and `eyeLookRightL`, one side is the eye's.
fn sideways_look(words: &[&str], sides: &[&str]) -> Option<Meaning> {
    let both = |direction| match direction {
        "left" => [EyeLookOutLeft, EyeLookInRight],
        _ => [EyeLookInLeft, EyeLookOutRight],
    };
    let first_side = words.iter().position(|word| sides.contains(word));
    let eye_comes_first =
        words.iter().position(|&word| word == "look").is_none_or(|look| Some(look) > first_side);
    let (eye, direction) = match *sides {
        [direction] => return Some(Meaning::Both(both(direction))),
        [first, second] if eye_comes_first => (first, second),
        [first, second] => (second, first),
        _ => return None,
    };
    Some(Meaning::Channel(both(direction)[usize::from(eye == "right")].into()))
}

/// One size of an open mouth, as a name gives it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    /// 0 for small, 1 for medium and 2 for large.
    pub rank: u8,
    /// Whether the name says that the mouth opens. `Mouth_Small` alone may as well shrink it.
    pub opens: bool,
}

pub(super) fn size(phrase: &Phrase) -> Option<Size> {
    descriptions(phrase).into_iter().find_map(|Description { words, stands_alone }| {
        let (sizes, others): (Vec<&str>, Vec<&str>) =
            words.iter().partition(|word| is_among(word, "small inner medium large wide"));
        let rank = match sizes[..] {
            ["small"] => 0,
            // `mid` is read as a brow's inner end elsewhere.
            ["medium" | "inner"] => 1,
            [_] => 2,
            _ => return None,
        };
        let is_the_mouth = others.iter().all(|word| is_among(word, "mouth jaw open talk"))
            && (stands_alone || others.iter().any(|&word| word != "open"));
        is_the_mouth.then(|| Size { rank, opens: others.iter().any(|word| is_among(word, "open talk")) })
    })
}
