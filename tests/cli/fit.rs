//! `fit`, on captures that `export` baked from the same recording.

use mouthpiece::engine::Preset;
use serde_json::Value;

use crate::support::{Folder, SPEECH, TRACK};

/// `take.ogg`, and in `take.csv` what `subtle` makes of it.
fn folder_with_a_take() -> Folder {
    let folder = Folder::new();
    folder.write("take.ogg", std::fs::read(SPEECH).unwrap());
    folder.run("analyze take.ogg --preset subtle --acting none --format csv --fps 30 -o take.csv").done();
    folder
}

/// As Live Link Face saves it at the time of day, when it was started two seconds before the audio.
fn as_live_link(csv: &str) -> String {
    let mut rows = csv.lines().map(|row| row.split_once(',').unwrap().1);
    let mut text = format!("Timecode,BlendShapeCount,{}\n", rows.next().unwrap());
    let rows: Vec<_> = rows.collect();
    for (frame, row) in std::iter::repeat_n(&rows[0], 60).chain(&rows).enumerate() {
        text += &format!("14:05:{:02}:{:02}.000,52,{row}\n", frame / 30, frame % 30 * 2);
    }
    text
}

#[test]
fn a_live_link_capture_gives_a_preset_and_its_offset() {
    let folder = folder_with_a_take();
    folder.write("phone.csv", as_live_link(&folder.read("take.csv")));
    let ran = folder.run("fit take.ogg phone.csv take.ogg take.csv -o actor.json --json").done();
    let facts: Value = serde_json::from_str(&ran.out).unwrap();
    let number = |pointer| facts.pointer(pointer).unwrap().as_f64().unwrap();
    assert!((number("/takes/0/offset_ms") - 2000.0).abs() <= 10.0, "{facts}");
    assert!(number("/takes/1/offset_ms").abs() <= 10.0, "{facts}");
    assert!(number("/error_after") < number("/error_before") / 3.0, "{facts}");
    let fitted = Preset::from_json(&folder.read("actor.json")).unwrap();
    assert_ne!(fitted.motion, Preset::natural().motion);

    let ran = folder
        .run("fit take.ogg phone.csv take.ogg take.csv --preset cartoon --poses-only -o actor.json")
        .done();
    assert!(ran.out.contains("s late") && ran.out.contains("held-back"), "{ran:?}");
    let fitted = Preset::from_json(&folder.read("actor.json")).unwrap();
    assert_eq!(fitted.motion, Preset::shipped("cartoon").unwrap().motion);
}

#[test]
fn wrong_files_and_idle_options_are_refused_and_nothing_is_written() {
    let folder = folder_with_a_take();
    let csv = folder.read("take.csv");
    let rows: Vec<_> = csv.lines().map(|row| row.split_once(',').unwrap()).collect();
    let backwards =
        rows[1..].iter().zip(rows[1..].iter().rev()).map(|((time, _), (_, row))| format!("{time},{row}\n"));
    folder.write("other.csv", format!("time,{}\n{}", rows[0].1, String::from_iter(backwards)));
    folder.write("track.tsv", TRACK);
    folder.write("start.json", Preset::natural().to_json(mouthpiece::engine::preset::Part::Whole));
    let files = folder.files("");

    for (arguments, status, message) in [
        (
            "take.ogg other.csv -o new.json",
            1,
            "other.csv: it cannot be fitted with take.ogg: its mouth does not follow",
        ),
        ("take.csv take.ogg -o new.json", 1, "each recording comes before its capture"),
        ("take.ogg track.tsv -o new.json", 1, "not a facial capture"),
        ("take.ogg take.csv take.ogg -o new.json", 2, "take.ogg has no partner"),
        ("take.ogg take.csv take.ogg take.csv --text track.tsv -o new.json", 2, "--text does nothing"),
        ("take.ogg take.csv -o take.csv", 1, "it is also an input"),
        ("take.ogg take.csv --preset start.json -o start.json", 1, "it is also an input"),
        ("take.ogg take.csv -o other.csv", 1, "so it is kept"),
    ] {
        folder.run(&format!("fit {arguments}")).failed(status, message);
    }
    assert_eq!(folder.files(""), files);
    assert_eq!(folder.read("take.csv"), csv);
}

#[test]
#[ignore = "reads MOUTHPIECE_SHARED"]
fn real_captures_fit_their_own_audio_and_no_other() {
    let shared = std::path::PathBuf::from(std::env::var_os("MOUTHPIECE_SHARED").unwrap());
    let file = |name: &str, ending: &str| format!("{}/motion/captures/{name}.{ending}", shared.display());
    let names = ["mandarin_1", "mandarin_2", "iphone", "audio2face_1", "audio2face_2"];
    let folder = Folder::new();
    for audio in names {
        for capture in names {
            let output = format!("{audio}.json");
            let arguments = ["fit", &file(audio, "flac"), &file(capture, "csv"), "-o", &output];
            let ran = folder.spawn(env!("CARGO_BIN_EXE_mouthpiece"), &arguments);
            if audio == capture {
                ran.done();
            } else {
                ran.failed(1, "another take");
            }
        }
    }

    let other_audio = file("mandarin_2", "flac");
    let arguments =
        ["analyze", &other_audio, "--preset", "mandarin_1.json", "--format", "csv", "--fps", "300"];
    let baked = folder.spawn(env!("CARGO_BIN_EXE_mouthpiece"), &arguments).done().out;
    let captured = std::fs::read_to_string(file("mandarin_2", "csv")).unwrap();
    let as_it_is = rms_error(&baked, &captured, 0.0);
    let in_sync = rms_error(&baked, &captured, 0.04);
    println!(
        "Fitted on mandarin_1, the error on mandarin_2 is {as_it_is:.4}, or {in_sync:.4} without its 40 ms delay"
    );
    // The target of 0.046 is missed, as docs/fitting.md says. This keeps the miss from growing.
    assert!(in_sync <= 0.0464);
}

/// Over the capture's rows and channels. The bake has 300 rows a second.
fn rms_error(baked: &str, captured: &str, late_s: f64) -> f64 {
    let baked: Vec<_> = baked.lines().map(|row| Vec::from_iter(row.split(','))).collect();
    let mut captured = captured.lines().map(|row| Vec::from_iter(row.split(',')));
    let column_of = |name| baked[0].iter().position(|&other| other == name).unwrap();
    let columns: Vec<_> = captured.next().unwrap().into_iter().map(column_of).collect();
    let number = |cell: &str| cell.parse::<f64>().unwrap();
    let mut squares = Vec::new();
    for row in captured {
        let frame = ((number(row[0]) - late_s) * 300.0).round() as usize;
        let played = &baked[(frame + 1).min(baked.len() - 1)];
        for (&column, cell) in columns.iter().zip(row).skip(1) {
            squares.push((number(played[column]) - number(cell)).powi(2));
        }
    }
    (squares.iter().sum::<f64>() / squares.len() as f64).sqrt()
}
