//! What the names of a kit's files make of it, and what the side file can say instead.

use std::path::Path;

use image::RgbaImage;
use serde_json::json;

use crate::kits::tiles;
use crate::support::*;

const ALL: &str = "sil PP FF TH DD kk CH SS nn RR aa E ih oh ou";

fn loose(prefix: &str, names: &str, poses: &[&str]) -> tempfile::TempDir {
    let names = Vec::from_iter(names.split(' ').map(|name| format!("{prefix}{name}")));
    kit(&[("", &Vec::from_iter(names.iter().map(String::as_str)))], poses)
}

fn warnings(folder: &Path) -> String {
    read(folder).unwrap().1.join("\n")
}

#[test]
fn names_are_read_by_their_sounds() {
    for (prefix, names, expected) in [
        ("lips_", "Neutral M F L D S R Ah Ee Uh Oh W-Oo", "Neutral M F L D D S S L R Ah Uh Ee Oh W-Oo"),
        ("", "closed m f th k s l r ahwide ee oh oo w", "closed m f th s k s s l r ahwide ee ee oh oo"),
        ("Mouth", "Silent B F TH T G S L R A E I O U", "Silent B F TH T G S S L R A E I O U"),
        (
            "mouth_",
            "00_rest 01_A_I 02_M_B_P 03_F_V 04_O 05_CDGKNSTXYZ",
            "00_rest 02_M_B_P 03_F_V 05_CDGKNSTXYZ 05_CDGKNSTXYZ 05_CDGKNSTXYZ 05_CDGKNSTXYZ 05_CDGKNSTXYZ \
             05_CDGKNSTXYZ 04_O 01_A_I 01_A_I 01_A_I 04_O 04_O",
        ),
        ("", "a i u e o n", "n n n i i e i i i u a e i o u"),
    ] {
        let folder = loose(prefix, names, &["body"]);
        assert_eq!(tiles(folder.path(), ALL, "").replace(prefix, ""), expected);
        assert_eq!(inspect(folder.path())["poses"], json!({ "body.png": "front" }), "{names}");
    }
}

#[test]
fn two_and_three_mouths_follow_the_opening() {
    for (names, expected) in [
        (
            "closed half open",
            "closed closed half half half half half half half half open half half open half",
        ),
        (
            "closed open wide",
            "closed closed open open open open open open open open wide open open wide open",
        ),
        (
            "idle talking",
            "idle idle idle idle idle talking idle idle idle talking talking talking talking talking talking",
        ),
    ] {
        for prefix in ["mouth_", "cat-", ""] {
            let shown = tiles(loose(prefix, names, &["body"]).path(), ALL, "");
            assert_eq!(shown.replace(prefix, ""), expected);
        }
    }
}

#[test]
fn a_mood_in_a_files_or_a_folders_name_is_its_family() {
    let by_file = loose("", "neutral_close neutral_open happy_close happy_open", &[]);
    assert_eq!(tiles(by_file.path(), "aa PP", ""), "neutral_open neutral_close");
    assert_eq!(tiles(by_file.path(), "aa PP", "--emotion happy"), "happy_open happy_close");
    let sounds = ["rest", "M", "Ah", "Oh", "T_H"];
    let by_folder = kit(&[("neutral", &sounds), ("sad", &sounds)], &[]);
    assert_eq!(tiles(by_folder.path(), "aa TH", "--family down"), "sad/Ah sad/T_H");
}

#[test]
fn one_file_serves_each_shape_in_its_name() {
    let folder = loose("mouth_", "a_x b c d e f g h", &["body"]);
    assert_eq!(tiles(folder.path(), "sil PP aa", ""), "mouth_a_x mouth_a_x mouth_d");
    assert_eq!(warnings(folder.path()), "");
}

#[test]
fn a_missing_rest_or_closure_and_every_unused_file_are_reported() {
    let said = warnings(loose("", "B C D E F G H", &[]).path());
    assert!(
        said.contains("for rest, so no mouth") && said.contains("closure of p, b and m, so no mouth"),
        "{said}"
    );
    assert!(warnings(loose("", "A B C D E F", &[]).path()).contains("for rest, so A.png stands in"));

    let spare = ["Grin", "Gasp", "Sneer", "Pout", "Yawn"];
    let folder = loose("Mouth", &format!("Rest M Ah Oh {}", spare.join(" ")), &["head"]);
    write(&folder, "MouthLayers.psd", "");
    let said = warnings(folder.path());
    assert!(spare.iter().chain(&["Layers"]).all(|name| said.contains(name)), "{said}");
    assert_eq!(inspect(folder.path())["poses"], json!({ "head.png": "front" }));
}

#[test]
fn numbered_files_wait_to_be_assigned_and_are_never_the_body() {
    let folder = loose("frame000", "1 2 3 4", &[]);
    let facts = inspect(folder.path());
    assert!(facts["poses"] == json!({}) && facts["unused"].as_array().unwrap().len() == 4);
    let shapes =
        json!({ "rest": "frame0001.png", "M": "frame0001.png", "Ah": "frame0004.png", "Oh": "gone.png" });
    let assigned = json!({ "mouths": { "front": { "neutral": { "set": "sounds", "shapes": shapes } } } });
    write(&folder, "mouthpiece.json", json!({ "version": 1, "assigned": assigned }).to_string());
    assert_eq!(tiles(folder.path(), "sil aa PP oh", ""), "frame0001 frame0004 frame0001 frame0004");
    assert!(warnings(folder.path()).contains("gone.png was given to a shape, but is not there"));
}

/// Cells of 30 × 20, each with a mark whose red says its number.
pub fn sheet(columns: u32, rows: u32, paper: [u8; 4]) -> Vec<u8> {
    let pixel = |x: u32, y: u32| {
        let is_mark = (4..26).contains(&(x % 30)) && (5..15).contains(&(y % 20));
        if is_mark { [(10 * (1 + x / 30 + columns * (y / 20))) as u8, 0, 0, 255] } else { paper }.into()
    };
    encoded(&RgbaImage::from_fn(30 * columns, 20 * rows, pixel), image::ImageFormat::Png)
}

#[test]
fn a_sheet_is_cut_at_its_gaps_and_its_cells_are_drawings() {
    for (columns, rows, paper) in [(1, 9, [0; 4]), (4, 3, [0; 4]), (5, 2, [255; 4])] {
        let folder = tempfile::tempdir().unwrap();
        write(&folder, "mouths.png", sheet(columns, rows, paper));
        let shapes = json!({ "closed": "mouths.png#1", "open": "mouths.png#7" });
        let assigned = json!({ "mouths": { "front": { "neutral": { "set": "sizes", "shapes": shapes } } } });
        write(&folder, "mouthpiece.json", json!({ "version": 1, "assigned": assigned }).to_string());
        assert_eq!(tiles(folder.path(), "PP aa", ""), "mouths.png#1 mouths.png#7");
        let (face, _) = read(folder.path()).unwrap();
        let open = &face.kit().unwrap().tiles[1];
        assert_eq!((open.size_px, open.ink[(10, 7)].0), ([30, 20], [70, 0, 0, 255]));
    }
}

#[test]
fn a_sheet_may_have_empty_rows_and_be_the_only_picture_named_for_the_mouth() {
    let folder = kit(&[], &["woman"]);
    let mut square = RgbaImage::new(120, 80);
    image::imageops::replace(
        &mut square,
        &image::load_from_memory(&sheet(4, 3, [0; 4])).unwrap().into_rgba8(),
        0,
        0,
    );
    // One corner of a mouth reaches into the next cell.
    for x in 26..32 {
        square.put_pixel(x, 10, [0, 0, 0, 255].into());
    }
    write(&folder, "lips.png", encoded(&square, image::ImageFormat::Png));
    let role = read(folder.path()).unwrap().0.kit().unwrap().files[0].role;
    assert_eq!(json!(role), json!({ "sheet": { "columns": 4, "rows": 4 } }));
}

/// The eyes on five frames, of which the second and the fourth have a blink that starts and ends between frames.
fn eyes(folder: &Path, visemes: &str, options: &str) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let rows = [0.1, 0.3]
        .map(|s| format!("{},0,0\n{},1,1\n{},1,1\n{},0,0\n", s + 0.02, s + 0.03, s + 0.06, s + 0.07));
    let blink =
        write(&scratch, "blink.csv", format!("time,eyeBlinkLeft,eyeBlinkRight\n0,0,0\n{}", rows.concat()));
    let words =
        format!("export {{}} --format eye-tiles --fps 10 --acting none --custom {{}} --face {{}} {options}");
    let sheet = run(&words, &[&track(&scratch, visemes), &blink, folder]).ok().replace(".png", "");
    Vec::from_iter(sheet.lines().take(5).map(|row| row.split_once('\t').unwrap().1)).join(" ")
}

#[test]
fn whole_portraits_blink_with_the_mouth_that_they_have() {
    for names in [
        [
            "eyes-open-mouth-closed",
            "eyes-open-mouth-open",
            "eyes-closed-mouth-closed",
            "eyes-closed-mouth-open",
        ],
        [
            "open_eyes_closed_mouth",
            "open_eyes_open_mouth",
            "closed_eyes_closed_mouth",
            "closed_eyes_open_mouth",
        ],
        ["mouth_closed", "mouth_open", "mouth_closed_blink", "mouth_open_blink"],
        ["idle", "talking", "blink", "talking_blink"],
    ] {
        let folder = kit(&[("", &names)], &[]);
        assert_eq!(tiles(folder.path(), "PP aa", ""), format!("{} {}", names[0], names[1]));
        assert_eq!(eyes(folder.path(), "PP PP aa aa aa sil", ""), format!("- {} - {} -", names[2], names[3]));
    }
}

#[test]
fn a_character_blinks_with_eyes_of_its_own_view() {
    let folder = kit(&[("mouth", &["A", "M"])], &["front", "front_blink", "side_left", "asleep_eyes_closed"]);
    assert_eq!(eyes(folder.path(), "aa aa aa aa aa sil", "--pose front"), "- front_blink - front_blink -");
    assert_eq!(eyes(folder.path(), "aa aa aa aa aa sil", "--pose side_left"), "- - - - -");
    assert_eq!(inspect(folder.path())["poses"].as_object().unwrap().len(), 3);
}

#[test]
fn the_demo_character_blinks_where_the_line_acts_a_blink() {
    let line = in_repository("assets/demo/line.tsv");
    let export = |format: &str| {
        run(&format!("export {{}} --fps 24 --format {format}"), &[&line, &in_repository("assets/character")])
            .ok()
    };
    let curves = export("csv");
    let blinks = curves.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().parse::<f32>().unwrap());
    let eyes = export("eye-tiles --face {}");
    let shut = Vec::from_iter(blinks.zip(eyes.lines()).filter(|&(blink, _)| blink > 0.8));
    assert!(!shut.is_empty() && shut.iter().all(|(_, row)| row.ends_with("idle_blink.png")), "{shut:?}");
    assert!(eyes.matches("png").count() < eyes.lines().count() / 5);
}
