//! Reading the words in a drawing's name as the sounds that it shows.

/// Shapes of the set of sounds, each with the words that name it. A shape after the first is taken only if
/// no other file has it, as when a kit has both `u` and `oo`.
const SPELLINGS: &[(&[&str], &str)] = &[
    (&["rest", "M"], "rest resting sil silent silence neutral idle default normal x pause quiet none ん"),
    (&["M", "rest"], "m b p em pp"),
    (&["Ah", "Eh"], "a aa ah ahh aah ai ae ay あ ア"),
    (&["Eh", "Ee"], "e eh ey ea え エ"),
    (&["Ee", "Eh"], "ee i ih ii iy y い イ"),
    (&["Oh", "Oo"], "o oh ohh ao aw ow oy お オ"),
    (&["Oo", "W"], "oo ooh ou uu uw ew う ウ"),
    (&["Oo", "Uh"], "u"),
    (&["Uh"], "uh ax"),
    (&["W", "Oo"], "w q woo"),
    (&["F"], "f v ph"),
    (&["TH"], "th dh"),
    (&["D", "N"], "d t etc consonant consonants"),
    (&["K"], "k g c h"),
    (&["CH"], "ch sh j jh zh"),
    (&["S"], "s z"),
    (&["N"], "n ng"),
    (&["L"], "l el"),
    (&["R"], "r er"),
];

/// Words for how a mouth looks. They count only in a name that has no sound.
const LOOKS: &[(&[&str], &str)] = &[
    (&["M", "rest"], "closed close shut pressed"),
    (&["Ah", "Eh"], "open opened big large talk talking"),
    (&["Eh", "D"], "mid middle medium half"),
    (&["D", "Eh"], "small slight narrow"),
    (&["Ee"], "wide"),
    (&["Oh", "Oo"], "round rounded"),
    (&["Oo"], "pucker puckered kiss pursed"),
    (&["S"], "teeth"),
    (&["L"], "tongue"),
    (&["F"], "bite"),
];

/// Runs of consonants that are words of another kind.
const NOT_SOUNDS: &[&str] =
    &["bg", "fg", "png", "jpg", "px", "hd", "spr", "tmp", "src", "mth", "gfx", "fx", "vfx"];

/// What one word says.
#[derive(Debug, PartialEq)]
pub(super) enum Meaning {
    /// Each sound with the shapes that can take it, best first.
    Sounds(Vec<&'static [&'static str]>),
    Look(&'static [&'static str]),
}

fn find(table: &[(&'static [&'static str], &str)], word: &str) -> Option<&'static [&'static str]> {
    table.iter().find(|(_, words)| words.split(' ').any(|known| known == word)).map(|&(shapes, _)| shapes)
}

/// `word` is in small letters.
pub(super) fn meaning(word: &str) -> Option<Meaning> {
    if let Some(shapes) = find(SPELLINGS, word) {
        return Some(Meaning::Sounds(vec![shapes]));
    } else if let Some(shapes) = find(LOOKS, word) {
        return Some(Meaning::Look(shapes));
    }
    letters(word).or_else(|| with_a_look(word).map(|shapes| vec![shapes])).map(Meaning::Sounds)
}

/// A list of consonants or of vowels, as in `mbp`, `cdgknstxyz` and `aei`.
fn letters(word: &str) -> Option<Vec<&'static [&'static str]>> {
    let vowel_count = word.chars().filter(|letter| "aeiou".contains(*letter)).count();
    let is_a_list = vowel_count == 0 || vowel_count == word.len();
    if !is_a_list || !word.is_ascii() || NOT_SOUNDS.contains(&word) {
        return None;
    }
    let mut sounds = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        let is_a_pair = ["ch", "sh", "th", "zh"].iter().any(|pair| rest.starts_with(pair));
        let (sound, later) = rest.split_at(if is_a_pair { 2 } else { 1 });
        // Alone, x is Rhubarb's rest.
        sounds.push(find(SPELLINGS, if sound == "x" { "s" } else { sound })?);
        rest = later;
    }
    Some(sounds)
}

/// A sound that is run into a look, as in `ahwide` and `smallo`.
fn with_a_look(word: &str) -> Option<&'static [&'static str]> {
    let mut looks = LOOKS.iter().flat_map(|(_, words)| words.split(' '));
    looks.find_map(|look| find(SPELLINGS, word.strip_suffix(look).or(word.strip_prefix(look))?))
}

/// How far a name says that the mouth is open, from 0 for shut to 4, and the words that say something else.
pub(super) fn opening(words: &[String]) -> Option<(u8, Vec<&str>)> {
    const SIZES: [&str; 5] = [
        "closed close shut rest idle neutral silent quiet default off",
        "small little slight slightly narrow",
        "half halfopen mid middle medium med semi partial ajar",
        "open opened talk talking speak speaking on",
        "big large wide wideopen full fully",
    ];
    let size_of = |word: &str| (0..).zip(SIZES).find(|(_, known)| known.split(' ').any(|size| size == word));
    let sizes = words.iter().filter_map(|word| size_of(word)).map(|(size, _)| size);
    // In `half_open` and `open_wide`, the other word tells which.
    let size = sizes.min_by_key(|&size| (size == 3, size == 0))?;
    let others = words.iter().map(String::as_str).filter(|word| size_of(word).is_none());
    Some((size, others.collect()))
}
