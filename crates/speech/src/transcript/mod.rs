//! Aligns a transcript with what was heard, and says where the two part.

mod anchors;
mod dictionary;
mod joins;
mod language;
mod pronounce;
mod search;
mod text;

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use crate::frame::{Frame, seconds};
use joins::PlacedSound;
use mouthpiece_runtime::track::{Phone, SmolStr};
use pronounce::{Leeway, Sound};
use search::Part;

/// Less unwritten speech than this is a breath or a blurred edge, not worth a note.
const NOTABLE_FRAMES: usize = 10;
/// The same where no word is missing, so that there is no other sign of a fault.
const NOTABLE_AD_LIB_FRAMES: usize = 20;
/// A vowel that is heard for this long is no blurred edge of a consonant.
const CLEAR_VOWEL_FRAMES: usize = 8;
const MOST_NOTES: usize = 20;
const QUOTED_WORDS: usize = 8;

/// The likeliest sounds of some English text.
pub fn pronounce(text: &str) -> Vec<Phone> {
    let likeliest = |token: text::Token| pronounce::pronunciations(token.text).into_iter().next();
    text::tokens(text).into_iter().filter_map(likeliest).flatten().map(|sound| sound.phone).collect()
}

/// Whether the dictionary has a word, in any letter case.
pub fn is_english_word(word: &str) -> bool {
    dictionary::look_up(&word.to_lowercase().replace('’', "'")).next().is_some()
}

struct WrittenWord<'a> {
    text: &'a str,
    is_aside: bool,
    /// At least one.
    pronunciations: Rc<[Vec<Sound>]>,
}

#[derive(Default)]
pub(crate) struct Alignment {
    /// Each frame's phone, where the text tells it.
    pub phones: Vec<Option<Phone>>,
    pub words: Vec<(Range<usize>, SmolStr)>,
    /// Speech that the text does not have.
    pub ad_libs: Vec<Range<usize>>,
    pub notes: Vec<String>,
}

pub(crate) fn align<E>(
    transcript: &str,
    frames: &[Frame],
    report: impl Fn(f32) -> Result<(), E>,
) -> Result<Alignment, E> {
    let mut aligned = Alignment { phones: vec![None; frames.len()], ..Alignment::default() };
    let words = written_words(transcript);
    if words.is_empty() {
        if !transcript.trim().is_empty() {
            let note = "The transcript has no words to pronounce, so the speech was recognised without it.";
            aligned.notes.push(note.into());
        }
        return Ok(aligned);
    }
    let mut next_word = 0;
    let mut last_end = 0;
    let mut sounds = Vec::new();
    let mut ad_lib = None;
    for (span, part) in search::best_path(&words, frames, report)? {
        match part {
            Part::Pause => aligned.phones[span].fill(Some(Phone::SIL)),
            Part::AdLib => ad_lib = speech_within(frames, span).or(ad_lib),
            Part::Sound { word, sound } => {
                aligned.phones[span.clone()].fill(spoken_phone(sound, &frames[span.clone()]));
                if !sound.phone.is_vowel() {
                    leave_vowels_to_the_ear(&mut aligned.phones[span.clone()], &frames[span.clone()]);
                }
                let word = word as usize;
                if word >= next_word {
                    aligned.note_gap(&words[next_word..word], ad_lib.take(), last_end);
                    aligned.words.push((span.clone(), words[word].text.into()));
                    next_word = word + 1;
                } else if let Some((word_span, _)) = aligned.words.last_mut() {
                    word_span.end = span.end;
                }
                last_end = span.end;
                sounds.push(PlacedSound { word: aligned.words.len() - 1, phone: sound.phone, frames: span });
            }
        }
    }
    aligned.note_gap(&words[next_word..], ad_lib, last_end);
    joins::part_words(&mut aligned.words, &sounds, frames);
    let written_frames: usize = aligned.words.iter().map(|(span, _)| span.len()).sum();
    let ad_lib_frames: usize = aligned.ad_libs.iter().map(Range::len).sum();
    // So little of both text and speech can agree by chance.
    let is_chance = aligned.words.len() * 4 <= words.len() && written_frames * 3 <= ad_lib_frames;
    if is_chance {
        aligned = Alignment { phones: vec![None; frames.len()], ..Alignment::default() };
        aligned.notes =
            vec!["The transcript does not match the audio, so the speech was recognised without it.".into()];
    } else if language::is_foreign(&text::tokens(transcript)) {
        aligned.notes = vec![language::FOREIGN_NOTE.into()];
    } else if aligned.notes.len() > MOST_NOTES + 1 {
        let more = aligned.notes.drain(MOST_NOTES..).count();
        aligned.notes.push(format!("The transcript and the audio differ in {more} more places."));
    }
    Ok(aligned)
}

fn written_words(transcript: &str) -> Vec<WrittenWord<'_>> {
    let mut known: HashMap<&str, Rc<[Vec<Sound>]>> = HashMap::new();
    let words = text::tokens(transcript).into_iter().map(|text::Token { text, is_aside }| {
        let pronunciations =
            known.entry(text).or_insert_with(|| pronounce::pronunciations(text).into()).clone();
        WrittenWord { text, is_aside, pronunciations }
    });
    words.filter(|word| !word.pronunciations.is_empty()).collect()
}

/// Which of a sound's forms was spoken; `None` if the text only guessed.
fn spoken_phone(sound: Sound, frames: &[Frame]) -> Option<Phone> {
    let cost = |phone: &Phone| frames.iter().map(|frame| frame.cost(*phone)).sum::<i32>();
    match sound.leeway {
        Leeway::None | Leeway::Dropped => Some(sound.phone),
        Leeway::Reduced => [sound.phone, Phone::AX, Phone::IX].into_iter().min_by_key(cost),
        Leeway::AnyVowel => None,
    }
}

/// When a vowel is not said as the dictionary has it, the consonant beside it may be aligned over it.
fn leave_vowels_to_the_ear(consonant: &mut [Option<Phone>], frames: &[Frame]) {
    // An r that is held is heard as the vowel of "her".
    let is_open = |frame: &Frame| frame.likeliest().is_vowel() && frame.likeliest() != Phone::ER;
    let mut start = 0;
    for run in frames.chunk_by(|earlier, later| is_open(earlier) == is_open(later)) {
        if run.len() >= CLEAR_VOWEL_FRAMES && is_open(&run[0]) {
            consonant[start..start + run.len()].fill(None);
        }
        start += run.len();
    }
}

/// `span` without the silence at its ends, if it holds speech worth a note.
fn speech_within(frames: &[Frame], span: Range<usize>) -> Option<Range<usize>> {
    let spoken: Vec<usize> = span.filter(|&frame| frames[frame].likeliest() != Phone::SIL).collect();
    (spoken.len() >= NOTABLE_FRAMES).then(|| spoken[0]..spoken[spoken.len() - 1] + 1)
}

impl Alignment {
    /// Reports what lies between two aligned words, the first of which ended at `frame`.
    fn note_gap(&mut self, skipped: &[WrittenWord], ad_lib: Option<Range<usize>>, frame: usize) {
        let missing: Vec<&str> = skipped.iter().filter(|word| !word.is_aside).map(|word| word.text).collect();
        let quote = |words: &[&str]| match words.split_at_checked(QUOTED_WORDS) {
            Some((first, [_, ..])) => format!("\"{} ...\" ({} words)", first.join(" "), words.len()),
            _ => format!("\"{}\"", words.join(" ")),
        };
        if let Some(span) = ad_lib.filter(|span| !missing.is_empty() || span.len() >= NOTABLE_AD_LIB_FRAMES) {
            let fault = match missing[..] {
                [] => "is not in the transcript".into(),
                _ => format!("does not match {}", quote(&missing)),
            };
            let start = seconds(span.start);
            let end = seconds(span.end);
            self.notes.push(format!(
                "The speech from {start:.2} to {end:.2} s {fault}, so it was recognised by ear."
            ));
            self.ad_libs.push(span);
        } else if !skipped.is_empty() {
            let words: Vec<&str> = skipped.iter().map(|word| word.text).collect();
            self.notes.push(format!(
                "{} is not heard at {:.2} s, and was left out.",
                quote(&words),
                seconds(frame)
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::segments;

    #[test]
    fn a_consonant_of_the_text_never_hides_a_vowel_that_is_said_otherwise() {
        use Phone::*;
        let said = [S, K, R, UW, D, R, AA, V, ER].map(|phone| vec![Frame::surely(phone, 0); 14]).concat();
        let aligned = align("screwdriver", &said, |_| Ok::<_, ()>(())).unwrap();
        assert_eq!(aligned.words.len(), 1);
        let segments = segments::choose(&said, &aligned.phones);
        let at_the_vowel = segments.iter().find(|segment| segment.frames.contains(&(6 * 14 + 7))).unwrap();
        assert_eq!(at_the_vowel.viseme, AA.viseme());
    }

    /// The words' frames, for sounds given as a phone, a level and a number of frames.
    fn word_frames(text: &str, sounds: &[(Phone, i8, usize)]) -> Vec<Range<usize>> {
        let held =
            |&(phone, level_db, count): &(Phone, i8, usize)| vec![Frame::surely(phone, level_db); count];
        let frames: Vec<Frame> = sounds.iter().flat_map(held).collect();
        align(text, &frames, |_| Ok::<_, ()>(())).unwrap().words.into_iter().map(|(span, _)| span).collect()
    }

    #[test]
    fn words_that_share_a_sound_part_at_its_pause_its_dip_or_its_middle() {
        use Phone::*;
        let we_eat = |dip_db, dip_frames| {
            word_frames(
                "we eat",
                &[(W, 0, 10), (IY, 0, 30), (IY, dip_db, dip_frames), (IY, 0, 9), (T, 0, 10)],
            )
        };
        assert_eq!(we_eat(-40, 11), [0..40, 51..70]);
        assert_eq!(we_eat(-10, 1), [0..40, 40..60]);
        assert_eq!(we_eat(-2, 1), [0..30, 30..60]);
        let some_more = [(S, 0, 10), (AH, 0, 10), (M, 0, 20), (AO, 0, 10), (R, 0, 10)];
        assert_eq!(word_frames("some more", &some_more), [0..30, 30..60]);
        let top_pick = [(T, 0, 10), (AA, 0, 10), (P, 0, 3), (P, -40, 9), (P, 0, 3), (IH, 0, 10), (K, 0, 10)];
        let [top, pick] = &word_frames("top pick", &top_pick)[..] else { panic!() };
        assert!(top.end == pick.start && (23..32).contains(&top.end), "{top:?} {pick:?}");
    }

    #[test]
    fn a_word_of_one_sound_is_parted_from_both_its_neighbours() {
        let vowel = (Phone::OW, 0, 20);
        for pauses_db in [[-40, -30], [-30, -40]] {
            let [first, second] = pauses_db.map(|level_db| (Phone::OW, level_db, 5));
            assert_eq!(
                word_frames("Oh, oh, oh!", &[vowel, first, vowel, second, vowel]),
                [0..20, 25..45, 50..70]
            );
        }
    }

    #[test]
    fn no_word_is_left_empty_however_the_level_of_a_shared_sound_runs() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let sounds = Vec::from_iter((0..rng.usize(8..20)).map(|_| (Phone::OW, rng.i8(-60..0), 1)));
            let words = word_frames("Oh, oh, oh, oh!", &sounds);
            assert!(words.len() == 4 && words.iter().all(|word| !word.is_empty()), "{words:?}");
            assert!(words.windows(2).all(|pair| pair[0].end <= pair[1].start), "{words:?}");
        }
    }
}
