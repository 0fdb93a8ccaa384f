//! Every row and column of a table is used or named.

use mouthpiece::formats::Content;

use crate::support::*;

fn weights(text: &str) -> Vec<f32> {
    track(text).events().iter().map(|event| event.weight).collect()
}

#[test]
fn a_stray_quote_or_a_ditto_mark_swallows_no_row() {
    for text in [
        "0.1\tPP\t1\t\"check this\n0.2\taa\t0.3\n0.4\toh\t0.2\n0.6\tsil\t1\n",
        "0.1\tPP\t1\n0.2\taa\t0.3\t\"\n0.4\toh\t0.2\t\"\n0.6\tsil\t1\n",
        "0.1,PP,1,\"from here\n0.2,aa,0.3\n0.4,oh,0.2,to here\"\n0.6,sil,1\n",
        "\"Take 2\n0.1;PP;1\n0.2;aa;0.3;5\" wide\n0.4;oh;0.2\n0.6;sil;1\n",
        "# \"draft\n0.1 PP 1 \"a\n0.2 aa 0.3\n0.4 oh 0.2 b\"\n0.6 sil 1\n",
        "0.1,PP,1,\"a note of two lines,\nas \"\"Excel\"\" saves it\"\n0.2,aa,0.3\n0.4,oh,0.2\n0.6,sil,1\n",
    ] {
        assert_eq!(events(text), "100 PP, 200 aa, 400 oh, 600 sil", "{text}");
        assert_eq!(weights(text), [1.0, 0.3, 0.2, 1.0]);
        assert_warned(text, "not used: column 4");
    }
    let curves = curves_of(import("time,jawOpen,note\n0,0.1,ok\n1,0.5,\"check\n2,0.9,ok\n3,0.2,ok\n"));
    assert_eq!([1.0, 2.0, 3.0].map(|time_s| value(&curves, "jawOpen", time_s)), [0.5, 0.9, 0.2]);
    assert_refused("0.1,PP,1,\"two\nlines\"\n0.2,aa,\",\"\n", "line 3: the weight is `\"`");
}

#[test]
fn ends_and_durations_give_rests() {
    for text in [
        "onset,viseme,duration\n0.1,PP,0.1\n0.2,aa,0.2\n2.4,oh,0.2\n",
        "time,end_time,viseme\n0.1,0.2,PP\n0.2,0.4,aa\n2.4,2.6,oh\n",
        "Phoneme;Start (ms);Length\nM;100;100\nAA1;200;200\nOW1;2400;200\n",
        "onset offset label\n0.1 0.2 PP\n2.4 2.6 oh\n0.2 0.4 aa\n",
        "```csv\ntime,viseme,duration\nms,-,ms\n100,PP,100\n200,aa,200\n2400,oh,200\n```\n",
        "# time,viseme,dur\n0.1,PP,0.1\n0.2,aa,0.2\n2.4,oh,0.2\n",
        "Zeit (ms),Mund,duration\n100,PP,100\n200,aa,200\n2400,oh,200\n",
        "0.1\t0.2\tPP\n0.2\t0.4\taa\n2.4\t2.6\toh\n",
        r#"[{"t_ms": 100, "viseme": "PP", "duration": 100}, {"t_ms": 200, "viseme": "aa", "duration": 200},
            {"t_ms": 2400, "viseme": "oh", "duration": 200}]"#,
    ] {
        assert_eq!(events(text), "100 PP, 200 aa, 400 sil, 2400 oh, 2600 sil", "{text}");
        assert_eq!(weights(text), [1.0; 5]);
    }
}

#[test]
fn weights_are_found_under_any_usual_name() {
    for text in [
        "time,viseme,value\n0.1,PP,1\n0.2,aa,0.3\n",
        "Time (s),Viseme,Weight (0-1)\n0.1,PP,1\n0.2,aa,0.3\n",
        "Time (s) Viseme Intensity (%)\n0.1 PP 100\n0.2 aa 30\n",
        "strength,value,timestamp\n1,PP,0:00.1\n0.3,aa,0:00.2\n",
        r#"{"mouthCues": [{"start": 0.1, "value": "A"}, {"start": 0.2, "value": "D", "weight": 0.3}]}"#,
    ] {
        assert_eq!(events(text), "100 PP, 200 aa", "{text}");
        assert_eq!(weights(text), [1.0, 0.3], "{text}");
        assert_eq!(import(text).warnings, [""; 0]);
    }
}

#[test]
fn a_column_that_is_not_understood_is_named_and_not_used() {
    for (text, name) in [
        ("time,viseme,confidence\n0.1,PP,0.4\n0.2,aa,0.3\n", "`confidence`"),
        ("Zeit,Visem,Dauer\n0.1,PP,0.4\n0.2,aa,0.3\n", "`Dauer`"),
        (r#"[{"time": 0.1, "viseme": "PP"}, {"time": 0.2, "viseme": "aa", "pitch": 0.3}]"#, "`pitch`"),
    ] {
        assert_eq!(weights(text), [1.0, 1.0]);
        assert_warned(text, name);
    }
    assert_warned("0.1,PP,0.1\n0.2,aa,0.2\n0.4,oh,0.2\n", "add the header `time, viseme, duration`");
    assert_warned("time,,jawOpen\n0,1,0\n", "have no name, and are not used: 2");
    assert_refused("frame,jawOpen\n0,0\n1,1\n", "add a column `time`");
}

#[test]
fn a_table_of_frames_asks_for_its_rate() {
    let text = "frame,mouth\n0,rest\n6,MBP\n12,AI\n";
    assert_eq!(events(text), "0 sil, 250 PP, 500 aa");
    assert_eq!(import(text).assumed_fps, Some(24.0));
}

#[test]
fn a_negative_curve_is_refused_but_noise_is_not() {
    assert_refused("time,jawOpen\n0,0\n1,-0.5\n", "line 3: jawOpen is -0.5");
    assert_refused(r#"{"curves": {"jawOpen": [[0, 0], [1, -0.5]]}}"#, "at 1 s: jawOpen is -0.5");
    assert_eq!(import("time,jawOpen\n0,-0.05\n1,1.05\n").warnings, [""; 0]);
    assert_warned("time,jawOpen\n0,1.5\n", "clamped: jawOpen");
}

#[test]
fn a_table_with_nothing_to_read_says_so() {
    assert_refused("time,viseme_id\n0.1,1\n0.2,10\n", "line 2: its visemes are numbers");
    assert_refused("time,viseme,weight\n", "a header, but no rows");
    assert_refused("time,viseme,duration\n0.1,,0.1\n", "column of shapes is empty");
}

#[test]
fn a_shape_list_may_have_its_columns_in_any_order() {
    let shapes = |text: &str| match import(text).content {
        Content::ShapeList(rig) => Vec::from_iter(
            rig.shapes.iter().map(|shape| format!("{}/{}", rig.meshes[shape.mesh].path, shape.name)),
        ),
        other => panic!("{text} is {}", other.kind()),
    };
    let numbered = "index,mesh,shape,weight\n0,Body,Wink,0\n1,Body,jawOpen,0\n";
    for text in ["Body\tWink\nBody\tjawOpen\n", "Shape;Mesh\nWink;Body\njawOpen;Body\n", numbered] {
        assert_eq!(shapes(text), ["Body/Wink", "Body/jawOpen"]);
    }
    assert_warned(numbered, "not used: column 1, column 4");
}

#[test]
fn notes_point_labels_and_other_lists_leave_the_cues_as_they_are() {
    let noted = "0.1\tPP\tlips shut\n0.2\taa\topen\n";
    let listed = r#"{"gestures": [{"nod": 1}], "visemes": [{"time": 0.1, "name": "PP"}, {"time": 0.2, "name": "aa"}]}"#;
    for text in [noted, listed, "0.1\t0.1\tA\n0.2\t0.2\tD\n", "0.1\t\"PP\n0.2\taa\"\n"] {
        assert_eq!(events(text), "100 PP, 200 aa", "{text}");
    }
    assert_warned(noted, "not used: column 3");
    assert_warned(listed, "not used: `gestures`");
    assert_refused("0.1\tPP\tl\n0.2\taa\t1\n", "line 1: the weight is `l`");
}
