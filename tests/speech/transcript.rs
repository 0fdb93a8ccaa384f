use super::*;

fn words(heard: &Recognition) -> Vec<&str> {
    heard.track.words.iter().map(|word| word.text.as_str()).collect()
}

fn written(text: &str) -> Vec<&str> {
    text.split_whitespace().map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation())).collect()
}

#[test]
fn every_word_is_placed_and_closes_the_lips_only_if_it_has_a_p_b_or_m() {
    let heard = hear(&line(), Some(TEXT));
    assert_eq!((words(&heard), &heard.notes[..]), (written(TEXT), &[][..]));
    assert!(heard.track.words.windows(2).all(|pair| pair[0].samples.end <= pair[1].samples.start));
    for word in &heard.track.words {
        let has_closure = word.text.to_lowercase().contains(['p', 'b', 'm']);
        // A neighbour's closure may reach a little way in.
        let margin = if has_closure { 0 } else { 400 };
        let inner = (word.samples.start + margin..word.samples.end - margin).step_by(80);
        let closes =
            inner.map(|sample| viseme_at(&heard.track, heard.track.seconds(sample))).any(|v| v == Viseme::PP);
        assert_eq!(closes, has_closure, "{}", word.text);
    }
}

#[test]
fn invented_spellings_align_like_the_words_that_they_sound_like() {
    let invented = TEXT.replace("murmur", "Mirrmurr").replace("voice", "Voyss").replace("follow", "Pholloh");
    let plain = hear(&line(), Some(TEXT));
    let heard = hear(&line(), Some(&invented));
    assert_eq!(words(&heard), written(&invented));
    assert!(agreement(&plain.track, &heard.track, 0.0) > 0.95);
}

#[test]
fn stage_directions_are_left_out_and_named() {
    for direction in ["(smiles)", "[a long pause]", "She crosses slowly towards the kitchen window."] {
        let heard = hear(&line(), Some(&TEXT.replace("Drop", &format!("{direction} Drop"))));
        assert_eq!(words(&heard), written(TEXT), "{direction}");
        assert!(
            matches!(&heard.notes[..], [note] if note.contains(written(direction)[0])),
            "{:?}",
            heard.notes
        );
    }
}

#[test]
fn an_ad_lib_is_recognised_by_ear_and_reported() {
    let line = line();
    let short = TEXT.replace("and watch my lips follow every breath,", "");
    let full = hear(&line, Some(TEXT)).track;
    let heard = hear(&line, Some(&short));
    assert_eq!(words(&heard), written(&short));
    assert!(
        matches!(&heard.notes[..], [note] if note.contains("not in the transcript")),
        "{:?}",
        heard.notes
    );
    let lips = full.words.iter().find(|word| word.text == "lips").unwrap();
    assert!(heard.track.doubts.iter().any(|span| span.contains(&lips.samples.start)));
    assert!(agreement(&full, &heard.track, 0.0) > 0.9);
}

#[test]
fn a_text_of_something_else_changes_nothing() {
    let line = line();
    let free = hear(&line, None).track;
    for text in ["Der Lappen liegt auf dem Eisschrank, gleich neben der Uhr.", "これは別の台詞です", "?!"]
    {
        let heard = hear(&line, Some(text));
        assert_eq!(heard.track.events(), free.events(), "{text}");
        assert!(matches!(&heard.notes[..], [note] if note.contains("without it")), "{:?}", heard.notes);
    }
}

#[test]
fn a_long_take_finds_its_place_again_after_pages_that_are_not_read() {
    let unread = "Nobody ever recorded those twelve chapters concerning garden tools. ".repeat(150);
    let text = format!("{unread} {} {unread} {}", TEXT.repeat(5), TEXT.repeat(5));
    let heard = hear(&line().repeat(10), Some(&text));
    assert_eq!(words(&heard), written(TEXT).repeat(10));
    assert_eq!(heard.notes.len(), 2, "{:?}", heard.notes);
}

#[test]
fn one_line_is_found_in_a_whole_script() {
    let others = "Nobody ever recorded those twelve chapters concerning garden tools.\n".repeat(10_000);
    assert_eq!(words(&hear(&line(), Some(&format!("{others}{TEXT}{others}")))), written(TEXT));
}

#[test]
fn a_line_of_one_word_is_aligned() {
    assert_eq!(words(&hear(&line()[..11_000], Some("Hi!"))), ["Hi"]);
}

#[test]
fn the_text_decides_consonants_that_sound_alike() {
    let track = hear(&line(), Some(TEXT)).track;
    for (text, viseme) in [("breath", Viseme::TH), ("begin", Viseme::Kk)] {
        let word = track.words.iter().find(|word| word.text == text).unwrap();
        let shown =
            |event: &mouthpiece::track::Event| event.viseme == viseme && word.samples.contains(&event.sample);
        assert!(track.events().iter().any(shown), "{text}");
    }
}

#[test]
fn words_that_share_a_vowel_leave_out_the_pause_between_them() {
    let track = hear(&line(), Some(TEXT)).track;
    // In "Hi, I'm", the level is 30 dB down from 0.72 to 0.78 s.
    let pause_s = track.seconds(track.words[0].samples.end)..track.seconds(track.words[1].samples.start);
    assert!((pause_s.start - 0.72).abs() < 0.03 && (pause_s.end - 0.78).abs() < 0.03, "{pause_s:?}");
}
