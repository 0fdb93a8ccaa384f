//! Our picture of a posed head beside real Godot's. Both are left in `target/tmp/portraits`.

use std::path::{Path, PathBuf};
use std::process::Command;

use image::RgbaImage;
use mouthpiece::channel::{Arkit, Channel, Rotation};
use mouthpiece::engine::{Evaluator, Inputs, Layer, Preset};
use mouthpiece::face::model::{Camera, Canvas, Gpu, Renderer, RigPose};
use mouthpiece::formats::character;
use mouthpiece::track::Track;
use serde_json::{Map, Value, json};

const SIDE_PX: u32 = 320;
const POSE: [(Channel, f32); 7] = [
    (Channel::Rotation(Rotation::HeadYaw), 25.0),
    (Channel::Rotation(Rotation::HeadPitch), 10.0),
    (Channel::Rotation(Rotation::HeadRoll), 8.0),
    (Channel::Rotation(Rotation::LeftEyeYaw), 15.0),
    (Channel::Rotation(Rotation::RightEyeYaw), 15.0),
    (Channel::Arkit(Arkit::JawOpen), 0.5),
    (Channel::Arkit(Arkit::MouthSmileLeft), 0.6),
];

fn shared() -> PathBuf {
    std::env::var_os("MOUTHPIECE_SHARED").unwrap().into()
}

/// Our picture, and what Godot needs to make its own.
fn portrait(gpu: &Gpu, path: &Path) -> (RgbaImage, Value) {
    let loaded_face = character::read(path, &Default::default(), &mut Vec::new()).unwrap();
    let rig = loaded_face.rig().unwrap();
    let mut preset = Preset::shipped("reference").unwrap();
    preset.composition = None;
    let binding = loaded_face.binding(&preset).unwrap();
    let mut evaluator = Evaluator::new(&Track::default(), &preset, &Inputs::default());
    for (channel, value) in POSE {
        // Godot is given only bones and shapes to move.
        if matches!(channel, Channel::Arkit(_)) || !binding.turns_whole() {
            evaluator.feed(Layer::Custom, &channel, value);
        }
    }
    let mut driver = binding.driver(&evaluator);
    let pose = RigPose::of(&mut driver, evaluator.at(0.0));
    let name = |bone: usize| rig.bones[bone].name.clone();
    let weights = rig.meshes.iter().map(|mesh| (name(mesh.node), json!(pose.weights[mesh.shapes.clone()])));
    let turns = driver.last_turns().iter().map(|turn| (name(turn.bone), json!(turn.turn)));
    let model = rig.model.clone().unwrap();
    let for_godot = json!({
        "model": path,
        "side_px": SIDE_PX,
        "centre": model.head.centre.to_array(),
        "radius": model.head.radius,
        "facing_rad": model.head.facing_rad,
        "weights": Map::from_iter(weights),
        "turns": Map::from_iter(turns),
    });
    let renderer = Renderer::new(gpu, model).unwrap();
    (renderer.picture(&Canvas::new(gpu, [SIDE_PX; 2]), &Camera::default(), &pose).unwrap(), for_godot)
}

/// For each model, our picture and Godot's.
pub fn portraits(models: &[PathBuf], folder: &Path) -> Vec<[RgbaImage; 2]> {
    std::fs::remove_dir_all(folder).ok();
    std::fs::create_dir_all(folder).unwrap();
    let gpu = Gpu::headless().unwrap();
    let picture_path =
        |model: &Path, maker| folder.join(model.file_name().unwrap()).with_added_extension(maker);
    let mut jobs = Vec::new();
    for model in models {
        let (picture, mut job) = portrait(&gpu, model);
        picture.save(picture_path(model, "ours.png")).unwrap();
        job["picture"] = json!(picture_path(model, "godot.png"));
        jobs.push(job);
    }
    std::fs::write(folder.join("portraits.json"), json!(jobs).to_string()).unwrap();
    std::fs::write(folder.join("portrait.gd"), include_str!("portrait.gd")).unwrap();
    std::fs::write(folder.join("project.godot"), "config_version=5\n").unwrap();
    let mut godot = Command::new(shared().join("headless.sh"));
    godot.arg(shared().join("host.sh")).args(["godot", "--path"]).arg(folder);
    godot.args("--rendering-method gl_compatibility --resolution 64x64 --quit-after 1000".split(' '));
    godot.args(["--script", "portrait.gd", "--"]).arg(folder.join("portraits.json"));
    assert!(godot.status().unwrap().success());
    let open = |model: &Path, maker| image::open(picture_path(model, maker)).unwrap().into_rgba8();
    models.iter().map(|model| [open(model, "ours.png"), open(model, "godot.png")]).collect()
}

/// Of the pixels that either picture covers, the share that both do; and there, the mean difference out of 255.
pub fn likeness([ours, godots]: &[RgbaImage; 2]) -> (f32, f32) {
    let pairs = || ours.pixels().zip(godots.pixels());
    let either = pairs().filter(|(ours, godots)| ours[3] > 127 || godots[3] > 127).count();
    let both: Vec<_> = pairs().filter(|(ours, godots)| ours[3] > 127 && godots[3] > 127).collect();
    let differences = both.iter().flat_map(|(ours, godots)| (0..3).map(|at| ours[at].abs_diff(godots[at])));
    let total: u32 = differences.map(u32::from).sum();
    (both.len() as f32 / either as f32, total as f32 / (3 * both.len()) as f32)
}

#[test]
#[ignore = "needs MOUTHPIECE_SHARED and Godot"]
fn posed_heads_look_as_they_do_in_godot() {
    // One lacks its texture, for which Godot shows white and we show clay.
    let samples = [
        ("faces/rpm_brunette-t.glb", true),
        ("faces/duck_3_targets.glb", true),
        ("faces/vrm0_godette.vrm", true),
        ("fbx/three_mouths.fbx", false),
        ("fbx/vrchat.fbx", true),
    ];
    let models = samples.map(|(name, _)| shared().join("samples").join(name));
    let pictures = portraits(&models, &Path::new(env!("CARGO_TARGET_TMPDIR")).join("portraits"));
    for ((name, has_same_materials), pair) in samples.into_iter().zip(&pictures) {
        let (overlap, difference) = likeness(pair);
        println!("{name}: {:.1}% of the outline, colours {difference:.1} apart", 100.0 * overlap);
        assert!(overlap > 0.98, "{name}");
        assert!(difference < 10.0 || !has_same_materials, "{name}");
    }
}
