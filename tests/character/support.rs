//! Files, faces and commands that the tests share.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use image::RgbaImage;
use mouthpiece::face::LoadedFace;
use mouthpiece::face::model::Model;
use mouthpiece::formats::{FileError, character};
use mouthpiece::progress::Progress;
use tempfile::TempDir;

use crate::gltf::Gltf;

pub const FIVE_SHAPES: [&str; 5] = ["closed", "mid", "wide", "round", "open"];

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn read(path: &Path) -> Result<(LoadedFace, Vec<String>), FileError> {
    let mut warnings = Vec::new();
    character::read(path, &Progress::default(), &mut warnings).map(|loaded_face| (loaded_face, warnings))
}

pub fn load(gltf: &Gltf) -> LoadedFace {
    let folder = tempfile::tempdir().unwrap();
    read(&gltf.save(&folder)).unwrap().0
}

pub fn model(loaded_face: &LoadedFace) -> Arc<Model> {
    loaded_face.rig().unwrap().model.clone().unwrap()
}

/// Each vertex with every shape at full weight, to two decimals, in order of position.
pub fn morphed(model: &Model) -> Vec<[i32; 3]> {
    let mut points: Vec<_> = model.vertices.iter().map(|vertex| glam::Vec3::from(vertex.position)).collect();
    for morph in &model.morphs {
        for (vertex, delta) in morph.vertices.clone().zip(&model.deltas[morph.first_delta as usize..]) {
            points[vertex as usize] += glam::Vec3::from(delta.position);
        }
    }
    let mut points: Vec<_> =
        points.iter().map(|point| point.to_array().map(|v| (100.0 * v).round() as i32)).collect();
    points.sort();
    points
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T, FileError>, cause: &str) {
    let error = result.err().unwrap_or_else(|| panic!("not refused for `{cause}`")).to_string();
    assert!(error.contains(cause), "`{error}` does not say `{cause}`");
}

pub fn write(folder: impl AsRef<Path>, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.as_ref().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
}

pub fn encoded(image: &RgbaImage, format: image::ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(width: u32, height: u32, colour: [u8; 4]) -> Vec<u8> {
    encoded(&RgbaImage::from_pixel(width, height, colour.into()), image::ImageFormat::Png)
}

/// A character with red 20 × 10 tiles, given as folders and names, and blue 100 × 100 poses.
pub fn kit(tiles: &[(&str, &[&str])], poses: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (subfolder, name) in
        tiles.iter().flat_map(|(subfolder, names)| names.iter().map(move |name| (subfolder, name)))
    {
        write(folder.path().join(subfolder), &format!("{name}.png"), png(20, 10, [255, 0, 0, 255]));
    }
    for pose in poses {
        write(&folder, &format!("{pose}.png"), png(100, 100, [0, 0, 255, 255]));
    }
    folder
}

/// A track with one viseme in each tenth of a second.
pub fn track(folder: impl AsRef<Path>, visemes: &str) -> PathBuf {
    let rows = visemes.split(' ').enumerate().map(|(at, viseme)| format!("{}\t{viseme}\n", at as f64 / 10.0));
    write(folder, "line.tsv", rows.collect::<String>())
}

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn fails(self, status: i32, cause: &str) {
        assert!(self.status == status && self.stderr.contains(cause), "{}: {}", self.status, self.stderr);
    }
}

/// The program with no display. Each `{}` among the words takes the next path.
pub fn command(words: &str, paths: &[&Path]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mouthpiece"));
    let mut paths = paths.iter();
    let argument = |word| if word == "{}" { paths.next().unwrap().as_os_str() } else { OsStr::new(word) };
    command.args(words.split_whitespace().map(argument)).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn run(words: &str, paths: &[&Path]) -> Outcome {
    Outcome::of(&mut command(words, paths))
}

pub fn inspect(path: &Path) -> serde_json::Value {
    serde_json::from_str(&run("inspect {} --json", &[path]).ok()).unwrap()
}
