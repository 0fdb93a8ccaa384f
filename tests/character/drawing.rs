//! `render`, on all three kinds of face. The 3D tests need a graphics driver; a software one will do.

use std::path::Path;
use std::process::Command;

use image::RgbaImage;
use serde_json::json;

use crate::gltf::Gltf;
use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

/// The frames at rest and on `aa`.
fn rest_and_open(face: &Path, options: &str) -> [RgbaImage; 2] {
    let scratch = tempfile::tempdir().unwrap();
    let line = track(&scratch, "sil sil sil sil aa aa aa aa sil");
    let out = scratch.path().join("out");
    run(&format!("render {{}} -o {{}} --fps 10 --face {{}} {options}"), &[&line, &out, face]).ok();
    assert_eq!(out.read_dir().unwrap().count(), 18);
    [0, 6].map(|frame| image::open(out.join(format!("frame_{frame:06}.png"))).unwrap().into_rgba8())
}

#[test]
fn a_model_morphs_and_shows_its_texture_and_alpha() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "skin.png", png(2, 2, [0, 200, 0, 128]));
    let mut gltf = Gltf::with(&[("Head", "viseme_aa")]).textured(json!({ "uri": "skin.png" }));
    let [rest, open] = rest_and_open(&gltf.save(&folder), "--size 64x64");
    let [r, g, b, a] = rest[(32, 48)].0;
    assert!(g > 120 && r.max(b) < 60 && a == 255, "{:?}", rest[(32, 48)]);
    assert_eq!([rest[(1, 1)][3], open[(32, 48)][3], open[(32, 16)][3]], [0, 0, 255]);
    assert!(rest.pixels().any(|pixel| (1..255).contains(&pixel[3])), "no edge is anti-aliased");

    gltf.json["materials"][0]["alphaMode"] = "BLEND".into();
    assert_eq!(rest_and_open(&gltf.save(&folder), "--size 64x64")[0][(32, 32)][3], 128);
    // It is one-sided.
    assert_eq!(rest_and_open(&gltf.save(&folder), "--size 64x64 --turn 180")[0][(32, 32)][3], 0);
}

#[test]
fn a_tile_lies_at_its_anchor_sized_tilted_and_cropped() {
    let folder = kit(&[("mouths/front/neutral", &FIVE_SHAPES)], &["front"]);
    write(&folder, "mouthpiece.json", include_str!("../fixtures/anchors-v1.json"));
    let [_, open] = rest_and_open(folder.path(), "");
    // Doubled to 40 × 20 and turned clockwise about (25, 50), the tile's top 60% covers x 23–35 and y 30–70.
    assert_eq!(open.dimensions(), (100, 100));
    assert_eq!([(24, 31), (34, 68)].map(|at| open[at].0), [RED; 2]);
    assert_eq!([(21, 50), (37, 50), (30, 28), (30, 72)].map(|at| open[at].0), [BLUE; 4]);
}

#[test]
fn with_no_tile_the_body_bobs() {
    let [rest, open] =
        rest_and_open(kit(&[("mouth", &["A", "M"])], &["side_left"]).path(), "--pose side_left");
    assert_eq!([rest[(50, 0)].0, open[(50, 0)].0], [BLUE, [0; 4]]);
    assert!(!open.pixels().any(|pixel| pixel.0 == RED));
}

#[test]
fn a_shape_list_is_played_by_the_built_in_face() {
    let folder = tempfile::tempdir().unwrap();
    let [rest, open] = rest_and_open(&write(&folder, "head.txt", "Head\tjawOpen\n"), "--size 96x96");
    assert!(rest != open && rest[(0, 0)][3] == 0 && rest[(48, 48)][3] == 255);
}

#[test]
fn a_sheet_has_a_labelled_cell_for_each_change() {
    let scratch = tempfile::tempdir().unwrap();
    let line = track(&scratch, "sil aa aa PP sil");
    let out = scratch.path().join("sheet.png");
    run("render {} -o {} --face {}", &[&line, &out, &in_repository("assets/character")]).ok();
    // Rest and PP share the closed tile.
    let sheet = image::open(out).unwrap().into_rgba8();
    assert_eq!(sheet.dimensions(), (3 * 244 + 4, 276));
    assert!(sheet.enumerate_pixels().any(|(x, y, pixel)| x > 490 && y > 246 && pixel[0] > 200));
}

#[test]
fn art_is_never_written_over_and_stale_frames_go() {
    let folder = kit(&[("mouth", &["A", "M"])], &["front"]);
    let scratch = tempfile::tempdir().unwrap();
    let line = track(&scratch, "aa sil");
    let art = folder.path().join("front.png");
    for out in [&art, &folder.path().join("new/frames")] {
        run("render {} -o {} --face {}", &[&line, out, folder.path()]).fails(1, "never");
    }
    run("export {} -o {} --format tiles --face {}", &[&line, &art, folder.path()]).fails(2, "name it .tsv");
    assert_eq!(std::fs::read(art).unwrap(), png(100, 100, BLUE));
    let out = scratch.path().join("frames");
    for fps in ["30000/1001", "20/2"] {
        run(&format!("render {{}} -o {{}} --face {{}} --fps {fps}"), &[&line, &out, folder.path()]).ok();
    }
    assert_eq!(out.read_dir().unwrap().count(), 11);
}

#[test]
fn a_video_has_sound_and_true_colours_or_says_that_ffmpeg_is_missing() {
    let folder = kit(&[], &["front"]);
    let scratch = tempfile::tempdir().unwrap();
    let audio = in_repository("assets/demo/line.ogg");
    let line = in_repository("assets/demo/line.tsv");
    let out = scratch.path().join("-a clip.mp4");
    let render = || {
        command(
            "render {} --track {} -o {} --face {} --fps 12 --size 63x63",
            &[&audio, &line, &out, folder.path()],
        )
    };
    Outcome::of(render().env("PATH", scratch.path())).fails(1, "needs ffmpeg");
    assert!(!out.exists());

    Outcome::of(&mut render()).ok();
    let entries = ["-v", "error", "-show_entries", "stream=codec_type,duration", "-of", "csv=p=0"];
    let streams = Outcome::of(Command::new("ffprobe").args(entries).arg(&out)).ok();
    let audio_s = inspect(&audio)["seconds"].as_f64().unwrap();
    for kind in ["video,", "audio,"] {
        let seconds: f64 = streams.lines().find_map(|line| line.strip_prefix(kind)).unwrap().parse().unwrap();
        assert!((seconds - audio_s).abs() <= 1.0 / 12.0, "{streams}");
    }
    let still = scratch.path().join("still.png");
    Outcome::of(Command::new("ffmpeg").arg("-i").arg(&out).args(["-frames:v", "1"]).arg(&still)).ok();
    let pixel = image::open(still).unwrap().into_rgba8()[(32, 32)].0;
    assert!(pixel.iter().zip(BLUE).all(|(found, expected)| found.abs_diff(expected) <= 4), "{pixel:?}");
}

#[test]
fn a_range_of_frames_is_rendered_with_their_numbers_and_words() {
    let folder = kit(&[("mouth", &["A", "M"])], &["front"]);
    let scratch = tempfile::tempdir().unwrap();
    let events = json!({ "characters": ["h", "i"], "character_start_times_seconds": [0.5, 0.6], "character_end_times_seconds": [0.6, 0.9] });
    let line = write(&scratch, "line.json", events.to_string());
    let out = scratch.path().join("out");
    let render = |options: &str| {
        run(
            &format!("render {{}} -o {{}} --fps 10 --size 300 --face {{}} {options}"),
            &[&line, &out, folder.path()],
        )
    };
    let is_lettered = |frame: usize, rows: std::ops::Range<u32>| {
        let image = image::open(out.join(format!("frame_{frame:06}.png"))).unwrap().into_rgba8();
        image.enumerate_pixels().any(|(_, y, pixel)| rows.contains(&y) && pixel[1] > 200)
    };
    render("").ok();
    assert!(!is_lettered(7, 0..300));
    render("--frames 1-7 --frame-numbers --words").ok();
    assert!(!is_lettered(0, 0..300) && !is_lettered(8, 0..300), "the frames around the range stay");
    assert!(is_lettered(1, 0..40) && !is_lettered(1, 260..300) && is_lettered(7, 260..300));
    render("--frames 900-").fails(1, "past the line's last");
    render("--frames 7-1").fails(2, "first and the last frame");
    run("render {} -o {} --words", &[&track(&scratch, "aa sil"), &out]).fails(1, "no timed words");

    let sheet = scratch.path().join("sheet.png");
    run("render {} -o {} --face {}", &[&line, &sheet, folder.path()]).ok();
    assert_eq!(image::open(sheet).unwrap().height(), 276 + 22, "a row for the words");
}

#[test]
fn a_range_of_frames_has_its_own_sound() {
    let scratch = tempfile::tempdir().unwrap();
    let audio = scratch.path().join("click.wav");
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 16_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(&audio, spec).unwrap();
    for sample in 0..48_000 {
        wav.write_sample(if (24_000..24_008).contains(&sample) { 30_000i16 } else { 0 }).unwrap();
    }
    wav.finalize().unwrap();
    let out = scratch.path().join("clip.mp4");
    let folder = kit(&[], &["front"]);
    let words = "render {} --track {} -o {} --face {} --fps 10 --frames 10-19";
    run(words, &[&audio, &track(&scratch, "aa sil"), &out, folder.path()]).ok();
    let decoded =
        Command::new("ffmpeg").arg("-i").arg(&out).args(["-ac", "1", "-f", "s16le", "-"]).output().unwrap();
    let samples = Vec::from_iter(decoded.stdout.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes)));
    let click = samples.iter().position(|&sample| sample > 10_000).unwrap();
    assert!(
        click.abs_diff(8_000) < 16 && samples.len().abs_diff(16_000) <= 1024,
        "{click} of {}",
        samples.len()
    );
}

#[test]
fn pixel_art_is_enlarged_without_smoothing() {
    let folder = kit(&[("mouth", &["A", "M"])], &[]);
    let stripes = image::RgbaImage::from_fn(4, 4, |x, _| [255 * (x % 2) as u8, 0, 0, 255].into());
    write(&folder, "mouth/A.png", encoded(&stripes, image::ImageFormat::Png));
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path().join("out");
    run(
        "render {} -o {} --frames 0 --size 200 --face {}",
        &[&track(&scratch, "aa sil"), &out, folder.path()],
    )
    .ok();
    let frame = image::open(out.join("frame_000000.png")).unwrap().into_rgba8();
    let reds = std::collections::BTreeSet::from_iter(
        frame.pixels().filter(|pixel| pixel[3] == 255).map(|pixel| pixel[0]),
    );
    assert_eq!(Vec::from_iter(reds), [0, 255]);
}
