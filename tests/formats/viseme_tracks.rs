use mouthpiece::formats::Content;
use mouthpiece::track::MAX_EVENTS;

use crate::support::*;

const TSV: &str = "0.000\tsil\t1.0\n0.120\tPP\t1.0\n0.250\tE\t0.5\n1.500\tsil\t1.0\n";
const EVENTS: &str = "0 sil, 120 PP, 250 E, 1500 sil";

#[test]
fn our_tsv_reads_and_writes_back_as_it_was() {
    assert_eq!(events(TSV), EVENTS);
    assert_eq!(track(TSV).events()[2].weight, 0.5);
    assert_eq!(Line::of(TSV).export("tsv"), TSV);
    assert_survives_editors(TSV);
}

#[test]
fn a_tsv_reads_the_same_as_people_type_it() {
    for typed in [
        TSV.replace('\t', ","),
        TSV.replace('\t', ";").replace('.', ","),
        TSV.replace('.', ","),
        TSV.replace('\t', "   "),
        TSV.replace('\t', " | "),
        TSV.replace('\n', "\t\t\n"),
        TSV.replace("\t1.0", ""),
        TSV.to_uppercase(),
        TSV.to_lowercase(),
        TSV.replace("PP", "\"PP\"").replace("0.5\n", "50%\n"),
        format!("Take 3, final\n\ntime\tviseme\tweight\n{TSV}# checked\n"),
        "viseme,weight,time\nsil,1,0\nPP,1,0.12\nE,0.5,0.25\nsil,1,1.5\n".into(),
    ] {
        assert_eq!(track(&typed), track(TSV), "{typed}");
    }
}

#[test]
fn a_faulty_row_is_named() {
    assert_refused("0\tsil\nsoon\tPP\n", "line 2: the time is `soon`");
    assert_refused("0\tsil\n\n0.2\n", "line 3: the shape is missing");
    assert_refused("0\tsil\n-0.2\tPP\n", "line 2: the time -0.2 is negative");
    assert_refused("0\tsil\n0.2\tPP\t80\n", "weights go from 0 to 1");
    assert_refused("0\tsil\nNaN\tPP\n", "line 2");
    assert_refused("0,sil\n0,12,PP\n", "decimal comma");
    assert_refused("0\tsil\n14401\tPP\n", "limit of 4 hours");
    assert_refused(" \n", "empty");
}

#[test]
fn more_events_than_the_limit_are_refused() {
    assert_refused(&"1\taa\n".repeat(MAX_EVENTS + 1), "more than 1,000,000 events");
    assert_refused(&format!("[{}{{}}]", "{},".repeat(3 * MAX_EVENTS)), "more than 1,000,000 events");
}

#[test]
fn unknown_labels_and_disorder_are_reported() {
    assert_warned("0\tsil\n0.1\tgrin\n0.2\taa\n0.3\tgrin\n", "`grin` ×2");
    assert_eq!(events("0.2\taa\n0.1\tPP\n"), "100 PP, 200 aa");
    assert_warned("0.2\taa\n0.1\tPP\n", "out of time order");
}

#[test]
fn an_absurd_pace_is_reported_with_the_likely_unit() {
    assert_warned("0\tPP\n80\taa\n190\tDD\n260\tih\n400\tsil\n", "probably in milliseconds");
    assert_warned("1\tPP\n4\taa\n7\tDD\n9\tih\n14\tsil\n", "probably in frames");
    assert_eq!(import(TSV).warnings, [""; 0]);
}

#[test]
fn a_transcript_is_not_a_track() {
    for text in [
        "1 a day keeps the doctor away.",
        "[sighs] Time, and time again.\n3 times.",
        "{angry} No.",
        "<i>No.</i>",
    ] {
        assert!(matches!(import(text).content, Content::Transcript(_)), "{text}");
    }
}

#[test]
fn events_json_keeps_samples_labels_and_words() {
    let json = r#"{
  "version": 1,
  "sample_rate": 22050,
  "end_sample": 9000,
  "events": [
    { "sample_offset": 2205, "viseme": "nn", "weight": 0.7, "label": "L" },
    { "sample_offset": 4411, "viseme": "sil", "weight": 1.0 }
  ],
  "words": [
    { "start": 2205, "end": 4411, "text": "\"l\"" }
  ]
}
"#;
    assert_eq!(events(json), "100 nn, 200 sil");
    assert_eq!(Line::of(json).export("events"), json);
    assert_survives_editors(json);
}

#[test]
fn events_read_as_a_game_serialises_them() {
    let json = r#"{"SampleRate": 24000, "Events": [{"SampleOffset": 2400, "Viseme": 1, "Weight": 1},
        {"SampleOffset": 4800, "Viseme": 14}, {"SampleOffset": 7200, "Viseme": 15}]}"#;
    assert_eq!(events(json), "100 PP, 200 ou, 300 sil");
    assert_warned(json, "`15` ×1");
    assert_refused(r#"[{"sample_offset": 2400, "viseme": "PP"}]"#, "no `sample_rate`");
    assert_refused(r#"{"sample_rate": 0, "events": []}"#, "`sample_rate` is 0");
    assert_refused(r#"{"version": 2, "sample_rate": 8000, "events": []}"#, "update Mouthpiece");
    assert_refused(
        r#"{"sample_rate": 8000, "events": [{"sample_offset": 1}]}"#,
        "event 1: `viseme` is missing",
    );
}
