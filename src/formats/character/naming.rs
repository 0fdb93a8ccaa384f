//! What the names of a character's files say about them.

use crate::face::tiles::{Family, Lids, Orientation};

const MOUTH_WORDS: &str = "mouth mouths lip lips lipsync viseme visemes phoneme phonemes mouthshapes beak boca bouche mund kuchi 口";
const EYE_WORDS: &str = "eye eyes eyelid eyelids lid lids blink blinking halfblink eyesclosed eyesopen";
const BODY_WORDS: &str = "body head face base character avatar portrait bust pose poses expression expressions \
    front idle pointing waving listening turnaround background bg";
/// Pictures that lie in a character's folder, and that no mouth goes on.
const OTHER_WORDS: &str = "preview thumbnail logo icon chart concept screenshot hair legs torso";
const FRONT_WORDS: &[&str] = &["front", "idle", "pointing", "waving", "listening", "talking", "head", "face"];
const BACK_WORDS: &[&str] = &["back", "rear", "behind"];
const SIDE_WORDS: &[&str] = &["side", "profile", "lateral"];
/// A pose with one of these is not seen from the front, whichever way it faces.
const TURNED_WORDS: &[&str] = &["turn", "away", "angle", "oblique", "diagonal", "reverse", "quarter"];
/// Turned too, but only as whole words.
const TURNED_MARKS: &[&str] =
    &["l", "r", "tq", "qtr", "deg", "degrees", "ots", "north", "east", "west", "ne", "nw", "se", "sw"];
/// Words that hold a direction, and are none.
const UNTURNED_WORDS: &str = "backpack background backdrop backup backlit feedback comeback flashback callback fallback \
    playback laidback inside outside beside upside sidekick bright upright fright alright copyright righteous \
    leftover turnaround turnip return triangle rectangle giveaway consider president reside tangle dangle";

/// Without a scale, as in `open@2x`, which says nothing of the picture.
pub(super) fn words(name: &str) -> Vec<String> {
    let scaled = name.strip_suffix(['x', 'X']).and_then(|name| name.rsplit_once('@'));
    crate::channel::words(scaled.map_or(name, |(name, _)| name))
}

pub(super) fn without_ending(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(name, _)| name)
}

fn is_among(word: &str, known: &str) -> bool {
    known.split_whitespace().any(|each| each == word)
}

pub(super) fn is_mouth_word(word: &str) -> bool {
    is_among(word, MOUTH_WORDS)
}

/// `head_no_mouth` does not.
pub(super) fn names_a_mouth(name: &str) -> bool {
    let words = words(name);
    let is_denied = words.iter().any(|word| is_among(word, "no without nomouth mouthless"));
    !is_denied
        && words
            .iter()
            .any(|word| is_mouth_word(word) || word.starts_with("mouth") || word.starts_with("viseme"))
}

pub(super) fn names_a_sheet(name: &str) -> bool {
    let words = words(name);
    let is_sheet = words.iter().any(|word| is_among(word, "sheet spritesheet atlas strip"));
    is_sheet && !words.iter().any(|word| is_among(word, "model reference turnaround character"))
}

/// A picture that could be a mouth is a pose only if its name says so.
pub(super) fn names_a_pose(name: &str, could_be_a_mouth: bool) -> bool {
    let stem = name.rsplit('/').next().unwrap_or(name);
    let says_pose = words(name).iter().any(|word| is_among(word, BODY_WORDS));
    let faces_a_way = facing(stem, true) != Some(Orientation::Front) && stem.len() > 3;
    let is_other = words(stem).last().is_some_and(|word| is_among(word, OTHER_WORDS));
    if is_other && !words(stem).iter().any(|word| is_among(word, "body head face character")) {
        return false;
    }
    !could_be_a_mouth || !names_a_mouth(stem) && (says_pose || faces_a_way)
}

fn lids_of(word: &str) -> Option<Lids> {
    let known = ["open opened", "half mid", "closed close shut"];
    Lids::ALL.into_iter().find(|&lids| is_among(word, known[lids as usize]))
}

/// What a mouth's name says of the eyes that are drawn with it, and its other words.
pub(super) fn lids_beside_mouth(stem: &str) -> (Lids, Vec<String>) {
    let mut words = words(stem);
    if let Some(at) = words.iter().position(|word| is_among(word, "blink blinking")) {
        words.remove(at);
        return (Lids::Closed, words);
    }
    let Some(eyes) = words.iter().position(|word| is_among(word, "eye eyes")) else {
        return (Lids::Open, words);
    };
    // Both `eyes_shut_mouth_open` and `shut_eyes_open_mouth` are written.
    let first_part = words.iter().position(|word| is_mouth_word(word)).unwrap_or(eyes).min(eyes);
    let states_lead = first_part > 0 && lids_of(&words[first_part - 1]).is_some();
    let state = if states_lead { eyes - 1 } else { eyes + 1 };
    let Some(lids) = words.get(state).and_then(|word| lids_of(word)) else { return (Lids::Open, words) };
    words.drain(state.min(eyes)..=state.max(eyes));
    (lids, words)
}

/// A name that speaks of eyes, such as `eyes/closed` or `idle_blink`.
pub(super) struct EyeName {
    /// `None` for other eyes, such as angry ones.
    pub lids: Option<Lids>,
    /// The stem's other words.
    pub owner: Vec<String>,
    /// Whether the name leaves no doubt that it is drawn to go on a pose.
    pub is_a_layer: bool,
}

impl EyeName {
    pub fn of(path: &str) -> Option<Self> {
        let name = without_ending(path);
        let all = words(name);
        let has = |known: &str| all.iter().any(|word| is_among(word, known));
        if !has(EYE_WORDS) || names_a_mouth(name.rsplit('/').next().unwrap_or(name)) {
            return None;
        }
        let owner = Self::owner_of(path);
        let lids = if has("half mid halfblink") {
            Some(Lids::Half)
        } else if has("closed close shut blink blinking eyesclosed") {
            Some(Lids::Closed)
        } else {
            (has("open opened eyesopen normal neutral default") || owner.is_empty()).then_some(Lids::Open)
        };
        let is_in_folder = name.rsplit('/').skip(1).any(|folder| is_among(&folder.to_lowercase(), EYE_WORDS));
        let leads = all.first().is_some_and(|word| is_among(word, EYE_WORDS));
        Some(Self { lids, is_a_layer: is_in_folder || leads || owner.is_empty() || has("blink"), owner })
    }

    pub fn owner_of(path: &str) -> Vec<String> {
        let mut words = words(without_ending(path).rsplit('/').next().unwrap_or_default());
        words.retain(|word| {
            !is_among(word, EYE_WORDS) && !is_among(word, "open opened half mid closed close shut")
        });
        words
    }

    /// As `head_eyes_open` is.
    pub fn is_a_pose(&self) -> bool {
        self.lids == Some(Lids::Open) && self.owner.iter().any(|word| is_among(word, BODY_WORDS))
    }
}

/// Which way a pose faces, by its path without the ending. A name that says that it is turned but
/// not which way gives `None`. So does one that says nothing, unless `front_by_default`.
pub(super) fn facing(name: &str, front_by_default: bool) -> Option<Orientation> {
    if let Some(named) = name.split('/').find_map(Orientation::from_name) {
        let stem = name.rsplit('/').next().unwrap_or(name);
        let contradicts = named == Orientation::Front && is_turned(&direction_words(stem));
        return (!contradicts).then_some(named);
    }
    let words = direction_words(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let is_quarter = is_quarter(&words);
    let is_side = has(SIDE_WORDS);
    match (has(&["left"]), has(&["right"])) {
        _ if has(BACK_WORDS) => Some(Orientation::Back),
        (true, false) if is_quarter => Some(Orientation::ThreeQuarterLeft),
        (false, true) if is_quarter => Some(Orientation::ThreeQuarterRight),
        (true, false) if is_side => Some(Orientation::SideLeft),
        (false, true) if is_side => Some(Orientation::SideRight),
        (false, false) if !is_turned(&words) && !has(TURNED_MARKS) => {
            (front_by_default || has(FRONT_WORDS) || family(name).is_some()).then_some(Orientation::Front)
        }
        _ => None,
    }
}

/// A name's words, and the directions that are run into them, as in `backview` and `lookleft`.
fn direction_words(name: &str) -> Vec<String> {
    let directions = [BACK_WORDS, SIDE_WORDS, TURNED_WORDS, &["left", "right"]].concat();
    let mut words = words(name);
    let mut found = Vec::new();
    for word in &words {
        if !UNTURNED_WORDS.split(' ').any(|unturned| word.contains(unturned)) {
            found.extend(
                directions
                    .iter()
                    .filter(|&direction| word.contains(direction))
                    .map(|&direction| direction.to_owned()),
            );
        }
    }
    words.append(&mut found);
    words
}

fn is_quarter(words: &[String]) -> bool {
    words.iter().any(|word| word == "quarter" || word == "34")
        || words.windows(2).any(|pair| pair[0] == "3" && ["4", "q"].contains(&&*pair[1]))
}

fn is_turned(words: &[String]) -> bool {
    let turns = |word: &String| {
        [BACK_WORDS, SIDE_WORDS, TURNED_WORDS].iter().any(|list| list.contains(&word.as_str()))
    };
    is_quarter(words) || words.iter().any(turns)
}

/// The family of the expression that a pose is named for.
pub(super) fn family(name: &str) -> Option<Family> {
    // In a pose's name, "down" is where someone sits or looks.
    words(name).iter().rev().filter(|word| *word != "down").find_map(|word| Family::from_name(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_says_so_is_turned() {
        use Orientation::*;
        for (name, expected) in [
            ("poses/waving", Some(Front)),
            ("poses/backpack", Some(Front)),
            ("turnaround/back", Some(Back)),
            ("body/side_left/pointing", Some(SideLeft)),
            ("body/front/pointing_left", Some(Front)),
            ("ThreeQuarterRight2", Some(ThreeQuarterRight)),
            ("three_quarter_2", None),
            ("head_profile", None),
            ("turnaround/left", None),
            ("turnaround/idle", Some(Front)),
            ("standing_upright_outside", Some(Front)),
            ("backview", Some(Back)),
            ("REARVIEW", Some(Back)),
            ("leftside", Some(SideLeft)),
            ("threequarterright", Some(ThreeQuarterRight)),
            ("sideview", None),
            ("lookleft", None),
            ("head_turned", None),
            ("walking_away", None),
            ("head_45deg", None),
            ("head_L", None),
            ("front/turning_away", None),
        ] {
            assert_eq!(facing(name, true), expected, "{name}");
        }
        assert_eq!(facing("scene_12", false), None);
    }
}
