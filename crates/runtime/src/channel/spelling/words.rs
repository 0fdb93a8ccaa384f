//! Taking a name apart into words.

/// A name without letter case or separators, so that `Jaw_Open` equals `jawOpen`.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// A name's words in lower case. `Bip01 LEye` gives `bip`, `01`, `l` and `eye`.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|c: char| !c.is_alphanumeric()) {
        let letters: Vec<char> = run.chars().collect();
        let mut word = String::new();
        for (at, &letter) in letters.iter().enumerate() {
            if at > 0 && starts_a_word(letters[at - 1], letter, letters.get(at + 1).copied()) {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        if !word.is_empty() {
            words.push(word);
        }
    }
    words
}

fn starts_a_word(before: char, letter: char, after: Option<char>) -> bool {
    let has_case = |c: char| c.is_lowercase() || c.is_uppercase();
    let ends_capitals = before.is_uppercase() && after.is_some_and(char::is_lowercase);
    before.is_numeric() != letter.is_numeric()
        || has_case(before) != has_case(letter)
        || letter.is_uppercase() && (before.is_lowercase() || ends_capitals)
}

/// Whether a word is in a list that is written with spaces.
pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Words that exporters and riggers add to any shape.
const FILLERS: &str = "blend blendshape blendshapes shape shapes shp bs key shapekey morph target mesh geo \
    ctrl expression expressions exp face facial facs fcl all hd div h";

/// A shape's name as the words that may carry its meaning.
#[derive(Debug)]
pub(super) struct Phrase {
    pub words: Vec<String>,
    /// Where the name proper may start: at 0, and after each deformer, mesh or namespace.
    pub starts: Vec<usize>,
    /// Whether a number was taken off its end, as second versions of a shape have.
    pub is_numbered: bool,
}

impl Phrase {
    pub fn new(name: &str) -> Self {
        // Daz writes `eCTRLvAA`, where capitals do not show the end of the word.
        let name = name.replace("eCTRL", "_").replace("CTRL", "_").replace("__", ".");
        let mut phrase = Self { words: Vec::new(), starts: Vec::new(), is_numbered: false };
        for segment in name.split(['.', ':', '|']) {
            phrase.starts.push(phrase.words.len());
            phrase.words.extend(words(segment));
        }
        while phrase.words.len() > 1
            && let Some(last) = phrase.words.pop_if(|last| is_filler(last))
        {
            phrase.is_numbered |= is_number(&last);
        }
        phrase.starts.retain(|&start| start < phrase.words.len());
        phrase
    }

    /// The words between the last namespace and the word at `at`.
    pub fn own_prefix(&self, at: usize) -> &[String] {
        let start = self.starts.iter().copied().rfind(|&start| start <= at).unwrap_or(0);
        &self.words[start..at]
    }
}

fn is_number(word: &str) -> bool {
    word.chars().all(char::is_numeric)
}

pub(super) fn is_filler(word: &str) -> bool {
    is_number(word) || is_among(word, FILLERS)
}
