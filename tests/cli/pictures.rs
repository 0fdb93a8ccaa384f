//! The manual's pictures that `render` makes. `UPDATE_SNAPSHOTS=1` takes them again.

use std::path::Path;

use crate::support::{Folder, KIT, Ran, SPEECH};

fn folder_with_demo() -> Folder {
    let folder = Folder::new();
    std::fs::copy(SPEECH, folder.path("line.ogg")).unwrap();
    folder.write("line.txt", include_str!("../../assets/demo/line.txt"));
    folder
}

fn ffmpeg(folder: &Folder, arguments: &str) {
    Ran::of(folder.command("ffmpeg").args(["-v", "error", "-y"]).args(arguments.split(' '))).done();
}

/// Compares every frame of a picture in the folder with the manual's of that name.
#[track_caller]
fn assert_is_in_the_manual(folder: &Folder, name: &str) {
    let in_manual = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/images").join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::copy(folder.path(name), &in_manual).unwrap();
    }
    std::fs::copy(in_manual, folder.path("shown.png")).unwrap();
    let [shown, now] = ["shown.png", name].map(|picture| {
        ffmpeg(folder, &format!("-i {picture} -f rawvideo -pix_fmt gray pixels"));
        folder.bytes("pixels")
    });
    assert_eq!(shown.len(), now.len(), "{name} has another size");
    // Another version of ffmpeg may pick a slightly different palette.
    let changed = shown.iter().zip(&now).filter(|&(&shown, &now)| shown.abs_diff(now) > 32).count();
    assert!(changed < shown.len() / 20_000, "{name} is out of date: {changed} pixels differ");
}

#[test]
fn the_readme_shows_the_face_acting() {
    let folder = folder_with_demo();
    let look = "--emotion happy --emotion-strength 0.5 --words --size 260x260 --background #20242c";
    folder.run(&format!("render line.ogg -o frames --fps 20 --frames 0-69 {look}")).done();
    // A palette makes the file a quarter of the size.
    let palette = "split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none";
    ffmpeg(&folder, &format!("-r 20 -i frames/frame_%06d.png -vf {palette} -f apng -plays 0 acting.png"));
    assert_is_in_the_manual(&folder, "acting.png");
}

#[test]
fn the_manual_shows_a_contact_sheet() {
    let folder = folder_with_demo();
    let arguments = ["render", "line.ogg", "-o", "contact-sheet.png", "--frames", "0-47", "--face", KIT];
    folder.spawn(env!("CARGO_BIN_EXE_mouthpiece"), &arguments).done();
    assert_is_in_the_manual(&folder, "contact-sheet.png");
}
