//! Telling that a text is not English. It is used all the same, since its letters tell where the lips close.

use super::is_english_word;
use super::text::Token;

/// Shorter words are in the dictionary whatever their language.
const SHORTEST_JUDGED_CHARS: usize = 4;
const ENGLISH_SHARE: f64 = 0.7;

pub(super) const FOREIGN_NOTE: &str =
    "The transcript does not seem to be English, so it was used only where it fits when read as English.";

/// Names say nothing of the language, and nor does a single unknown word.
pub(super) fn is_foreign(tokens: &[Token]) -> bool {
    let is_judged =
        |word: &&str| word.chars().count() >= SHORTEST_JUDGED_CHARS && word.chars().all(char::is_lowercase);
    let judged = Vec::from_iter(tokens.iter().map(|token| token.text).filter(is_judged));
    let known = judged.iter().filter(|word| is_english_word(word)).count();
    judged.len() - known > 1 && (known as f64) < ENGLISH_SHARE * judged.len() as f64
}

#[cfg(test)]
mod tests {
    use mouthpiece_runtime::track::Phone::*;

    use super::super::{align, text};
    use super::*;
    use crate::frame::Frame;

    #[test]
    fn names_numbers_and_one_odd_word_leave_a_text_english() {
        for (text, is_english) in [
            ("Hail, Zorblax of Quenthia, in 1984!", true),
            ("Hand me the snarfler.", true),
            ("Veuillez composer votre mot de passe suivi du dièse.", false),
            ("Ich will das eben wegbringen und dann trinken gehen.", false),
        ] {
            assert_eq!(is_foreign(&text::tokens(text)), !is_english, "{text}");
        }
    }

    #[test]
    fn a_foreign_text_gets_one_note_that_says_so() {
        let said = [D, AE, S, T, IH, SH, W, AE, K, AX, L, N].map(|phone| vec![Frame::surely(phone, 0); 10]);
        let aligned = align("das tische wackeln", &said.concat(), |_| Ok::<_, ()>(())).unwrap();
        assert_eq!(aligned.notes, [FOREIGN_NOTE]);
    }
}
