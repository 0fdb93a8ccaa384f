use mouthpiece::formats::Choices;

use crate::support::*;

const VOICE: &str = "\tAnn\n\tMy 1984\n\t1\n\t\tMy 1984\n\t\t2\n\t\t12\n\t\t2\n\
    \t\t\tMy 2 5 2\n\t\t\t\t2 MBP\n\t\t\t\t4 AI\n\t\t\t1984 9 12 1\n\t\t\t\t9 E\n";
const EVENTS: &str = "200 PP, 400 aa, 600 sil, 900 E, 1300 sil";

fn pgo(voices: &[&str]) -> String {
    format!("lipsync version 1\nline.wav\n10\n20\n{}\n{}", voices.len(), voices.concat())
}

#[test]
fn a_pgo_gives_shapes_words_and_the_pauses_between() {
    let text = pgo(&[VOICE]);
    assert_eq!(events(&text), EVENTS);
    assert_eq!(words(&track(&text)), "My 200-600, 1984 900-1300");
    assert_eq!(track(&text).end_seconds(), 2.0);
    assert_survives_editors(&text);
    assert_eq!(events(&text.replace('\t', "  ").replace("line.wav", "").replace("My 1984", "")), EVENTS);
}

#[test]
fn latin_1_costs_only_the_accents() {
    let bytes: Vec<u8> = pgo(&[VOICE]).replace("My", "Mé").chars().map(|c| c as u8).collect();
    let import = mouthpiece::formats::read_bytes(&bytes).unwrap();
    assert!(import.warnings[0].contains("not UTF-8"));
    assert_eq!(listed(&track_of(import)), EVENTS);
}

#[test]
fn the_user_chooses_between_voices_that_speak() {
    let silent = "\tExtra\n\t\n\t0\n";
    assert!(!import(&pgo(&[silent, VOICE])).needs_choice());

    let both = import(&pgo(&[VOICE, silent, &VOICE.replace("MBP", "FV")]));
    assert!(both.needs_choice());
    assert_eq!(both.voice_names(), "`Ann`, `Ann (2)`");
    for name in ["ann (2)", "2"] {
        let mut chosen = both.clone();
        chosen.choose(&Choices { voice: Some(name.into()), fps: None }).unwrap();
        assert!(listed(&track_of(chosen)).starts_with("200 FF"));
    }
    let error = both.clone().choose(&Choices { voice: Some("Bo".into()), fps: None }).unwrap_err();
    assert!(error.to_string().contains("no voice or tier `Bo`, only `Ann`"));
}

#[test]
fn wrong_counts_are_refused() {
    let text = pgo(&[VOICE]);
    assert_refused(&text.replace("\t\t\t\t9 E\n", ""), "truncated");
    assert_refused(&text.replace("My 2 5 2", "My 2 5 1"), "line 15: expected a word");
    assert_refused(&text.replace("1984 9 12 1", "1984 9 12 99999999999"), "truncated");
    assert_refused(&format!("{text}11 O\n"), "line 18: there is more here");
    assert_refused(&text.replace("\n10\n", "\n0\n"), "frame rate is 0");
}

#[test]
fn in_a_pg2_the_set_says_what_e_means() {
    let pg2 = |set: &str, label: &str| {
        format!(
            r#"{{"version": 2, "fps": 10, "phoneme_set": "{set}", "voices": [{{"name": "V", "phrases": [{{"words":
            [{{"text": "eh", "start_frame": 1, "end_frame": 2, "phonemes": [{{"text": "{label}", "frame": 1}}]}}]}}]}}]}}"#
        )
    };
    for (set, label, viseme) in [
        ("preston_blair", "E", "E"),
        ("rhubarb", "E", "oh"),
        ("CMU_39", "DH", "TH"),
        ("fleming_dobbs", "GK", "kk"),
    ] {
        assert_eq!(events(&pg2(set, label)), format!("100 {viseme}, 300 sil"));
    }
    assert_refused(
        &pg2("rhubarb", "E").replace("\"frame\"", "\"at\""),
        "voice 1: word 1: `frame` is missing",
    );
}
