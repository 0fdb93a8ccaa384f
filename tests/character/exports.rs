//! A line as glTF animation on the user's model, and as a Unity clip for it.

use std::path::Path;

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::support::*;

fn floats(json: &Value, binary: &[u8], accessor: &Value) -> Vec<f32> {
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let view = &json["bufferViews"][number(&json["accessors"][number(accessor)]["bufferView"])];
    bytemuck::pod_collect_to_vec(&binary[number(&view["byteOffset"])..][..number(&view["byteLength"])])
}

/// The JSON and the binary chunk.
fn glb(path: &Path) -> (Value, Vec<u8>) {
    let bytes = std::fs::read(path).unwrap();
    let (text, rest) = bytes[20..].split_at(u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize);
    (serde_json::from_slice(text).unwrap(), rest[8..].to_vec())
}

/// The first key of a node's property.
fn first_key((json, binary): &(Value, Vec<u8>), node: usize, path: &str) -> Vec<f32> {
    let animation = &json["animations"][0];
    let mut channels = animation["channels"].as_array().unwrap().iter();
    let at =
        channels.position(|channel| channel["target"] == json!({ "node": node, "path": path })).expect(path);
    floats(json, binary, &animation["samplers"][at]["output"])
}

/// Exports a silent line whose head is turned 20° to its left.
pub fn export_turned(face: &Path, name: &str) -> std::path::PathBuf {
    let folder = face.parent().unwrap();
    let turned = write(folder, "turned.csv", "time,jawOpen,headYaw\n0,0,20\n9,0,20\n");
    let out = folder.join(name);
    let line = track(folder, "sil sil");
    run("export {} --acting none --custom {} --face {} -o {}", &[&line, &turned, face, &out]).ok();
    out
}

/// The path and the first key of the first curve in a list of a Unity clip.
pub fn first_curve(clip: &Path, list: &str) -> (String, Vec<f32>) {
    let text = std::fs::read_to_string(clip).unwrap();
    let (_, curves) = text.split_once(&format!("{list}:\n")).expect(list);
    let between = |start: &str, end: char| curves.split_once(start).unwrap().1.split(end).next().unwrap();
    let parts = between("value: {", '}').split(", ").map(|part| part[3..].parse().unwrap());
    (between("path: ", '\n').to_owned(), parts.collect())
}

/// A square, and a head joint that lies on its side, as a matrix.
fn with_head_joint() -> Gltf {
    let mut gltf = Gltf::with(&[("Face", "jawOpen")]);
    let matrix = glam::Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2).to_cols_array();
    gltf.push("nodes", json!({ "name": "Head", "matrix": matrix }));
    gltf.push("nodes", json!({ "name": "Armature", "children": [1] }));
    gltf.json["scenes"][0]["nodes"] = json!([0, 2]);
    gltf.json["skins"] = json!([{ "joints": [1] }]);
    gltf
}

#[track_caller]
pub fn assert_looks(rotation: Quat, towards_x: f32) {
    let look = rotation * Vec3::Z;
    let (sin, cos) = 20f32.to_radians().sin_cos();
    assert!(look.abs_diff_eq(Vec3::new(towards_x * sin, 0.0, cos), 1e-3), "{look}");
}

#[test]
fn a_head_joint_turns_to_plus_x_in_gltf_and_to_minus_x_in_unity() {
    let folder = tempfile::tempdir().unwrap();
    let exported = glb(&export_turned(&with_head_joint().save(&folder), "line.glb"));
    assert!(exported.0["nodes"][1].get("matrix").is_none(), "glTF forbids animating a matrix");
    assert_looks(Quat::from_slice(&first_key(&exported, 1, "rotation")), 1.0);

    let clip = export_turned(&with_head_joint().save(&folder), "line.anim");
    let (path, rotation) = first_curve(&clip, "m_RotationCurves");
    assert_looks(Quat::from_slice(&rotation), -1.0);
    assert_eq!(path, "Armature/Head");
    let clip = std::fs::read_to_string(clip).unwrap();
    assert!(clip.contains("attribute: 2\n") && clip.contains("m_PositionCurves: []"));
}

/// That a clip turns the node at a path to its left, and leaves a point of it where it was.
#[track_caller]
pub fn assert_clip_turns_about(clip: &Path, path: &str, in_node: Vec3, in_parent: Vec3) {
    let [rotation, position] = ["m_RotationCurves", "m_PositionCurves"].map(|list| first_curve(clip, list));
    assert_eq!([rotation.0, position.0], [path; 2]);
    let rotation = Quat::from_slice(&rotation.1);
    assert_looks(rotation, -1.0);
    let placed = Vec3::from_slice(&position.1) + rotation * in_node;
    assert!(placed.abs_diff_eq(in_parent, 1e-3), "{placed}");
    assert!(std::fs::read_to_string(clip).unwrap().contains("attribute: 1\n"));
}

#[test]
fn a_head_with_no_bone_turns_whole_about_its_neck_in_gltf_in_unity_and_from_a_shape_list() {
    let folder = tempfile::tempdir().unwrap();
    let mut gltf = Gltf::new();
    let corners = [[9.0, 0.0, 1.0], [11.0, 0.0, 1.0], [10.0, 2.0, -1.0]];
    gltf.mesh(
        "Face",
        &corners,
        &[0, 1, 2],
        &[("jawOpen", vec![[0.0, -0.1, 0.0], [0.0, -0.1, 0.0], [0.0; 3]])],
    );
    let model = gltf.save(&folder);
    let neck = Vec3::new(10.0, 0.5, -0.15);
    let exported = glb(&export_turned(&model, "line.glb"));
    let rotation = Quat::from_slice(&first_key(&exported, 0, "rotation"));
    assert_looks(rotation, 1.0);
    let placed = Vec3::from_slice(&first_key(&exported, 0, "translation")) + rotation * neck;
    assert!(placed.abs_diff_eq(neck, 1e-3), "{placed}");

    let list = "Face\tjawOpen\n#bone\tFace\tmesh\t\t0 0 0 1\t0 0 0\n#box\tFace\t-11 0 -1\t-9 2 1\n";
    let in_unity = neck.with_x(-10.0);
    for face in [model, write(&folder, "shapes.txt", list)] {
        assert_clip_turns_about(&export_turned(&face, "line.anim"), "Face", in_unity, in_unity);
    }
}

#[test]
fn a_shape_list_with_bones_turns_its_head_bone_and_a_bad_row_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let list = "Face\tjawOpen\n\
                #bone\tHips\tjoint\t\t0 0 0 1\t0 1 0\n\
                #bone\tHips/B7\tjoint\tHead\t0 0 0.7071068 0.7071068\t0 0.6 0\n";
    let face = write(&folder, "shapes.txt", list);
    let (path, rotation) = first_curve(&export_turned(&face, "line.anim"), "m_RotationCurves");
    assert_eq!(path, "Hips/B7");
    let rotation = Quat::from_slice(&rotation);
    assert_looks(rotation, -1.0);
    assert!((rotation * Vec3::X).abs_diff_eq(Vec3::Y, 1e-3), "it keeps its rest pose");
    let error = read(&write(&folder, "shapes.txt", list.replace("0 0.6 0", "0 0.6"))).unwrap_err();
    assert!(error.to_string().contains("line 3: a bone's position is three numbers"), "{error}");
}

#[test]
fn a_shape_that_moves_nothing_gets_no_curve() {
    let folder = tempfile::tempdir().unwrap();
    let mut gltf = Gltf::with(&[("EyeLeft", "viseme_aa"), ("Face", "viseme_aa")]);
    let eyeball = crate::gltf::CORNERS.map(|corner| corner.map(|part| 0.015 * part));
    gltf.primitive()["attributes"]["POSITION"] = gltf.accessor(&eyeball, "VEC3", 5126).into();
    gltf.primitive()["targets"][0]["POSITION"] = gltf.accessor(&[[3e-5f32; 3]; 4], "VEC3", 5126).into();
    let face = gltf.save(&folder);
    let line = track(&folder, "aa sil");
    let clip = run("export {} --acting none --format anim --face {}", &[&line, &face]).ok();
    assert!(clip.contains("path: Face") && !clip.contains("EyeLeft"));
    let text = run("export {} --acting none --format gltf --face {}", &[&line, &face]).ok();
    let channels = &serde_json::from_str::<Value>(&text).unwrap()["animations"][0]["channels"];
    assert_eq!(*channels, json!([{ "sampler": 0, "target": { "node": 1, "path": "weights" } }]));
}

#[test]
fn the_animation_follows_the_csv_within_the_tolerance_and_leaves_other_shapes() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "skin.png", png(2, 2, [9; 4]));
    let mut gltf =
        Gltf::with(&[("Head", "Ears jawOpen"), ("Hat", "Brim")]).textured(json!({ "uri": "skin.png" }));
    gltf.json["meshes"][0]["weights"] = json!([0.5, 0.0]);
    let face = gltf.save(&folder);
    let line = track(&folder, "sil aa PP oh E sil");
    let out = write(folder.path().join("elsewhere"), "line.glb", "");
    run("export {} --acting none --format gltf --face {} -o {}", &[&line, &face, &out]).ok();

    let (json, binary) = glb(&out);
    let animation = &json["animations"][0];
    assert_eq!(animation["channels"], json!([{ "sampler": 0, "target": { "node": 0, "path": "weights" } }]));
    let [times_s, weights] =
        ["input", "output"].map(|key| floats(&json, &binary, &animation["samplers"][0][key]));
    assert!(weights.iter().step_by(2).all(|&ears| ears == 0.5));

    let csv = run("export {} --acting none --format csv", &[&line]).ok();
    let column = |wanted| csv.lines().next().unwrap().split(',').position(|name| name == wanted).unwrap();
    assert!(times_s.len() < csv.lines().count() / 2);
    for row in csv.lines().skip(1) {
        let cells: Vec<f32> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let key = times_s.partition_point(|&time_s| time_s < cells[0]).clamp(1, times_s.len() - 1);
        let along = (cells[0] - times_s[key - 1]) / (times_s[key] - times_s[key - 1]);
        let jaw = weights[2 * key - 1] + along * (weights[2 * key + 1] - weights[2 * key - 1]);
        // With no mouthClose to cover it, the jaw shows only the gap between the lips.
        let gap = (cells[column("jawOpen")] - cells[column("mouthClose")]).max(0.0);
        assert!((jaw - gap).abs() <= 0.0051, "{row}");
    }
    let (loaded_face, warnings) = read(&out).unwrap();
    assert!(warnings.is_empty() && loaded_face.rig().unwrap().model.as_ref().unwrap().textures.len() == 1);
}

#[test]
fn compression_that_godot_or_blender_refuses_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    let line = track(&folder, "aa sil");
    let mut quantized = Gltf::with(&[("Head", "jawOpen")]);
    let corners = crate::gltf::CORNERS.map(|corner| corner.map(|part| part as i16));
    quantized.primitive()["attributes"]["POSITION"] = quantized.accessor(&corners, "VEC3", 5122).into();
    quantized.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    let fixtures =
        ["meshopt", "draco"].map(|name| in_repository(&format!("tests/fixtures/square-{name}.glb")));
    for face in fixtures.into_iter().chain([quantized.save(&folder)]) {
        let text = run("export {} --format gltf --face {}", &[&line, &face]).ok();
        assert!(!text.contains("KHR_") && !text.contains("EXT_") && !text.contains("5122"), "{face:?}");
        let plain = read(&write(&folder, "out.gltf", text)).unwrap().0;
        assert_eq!(morphed(&model(&plain)), morphed(&model(&read(&face).unwrap().0)), "{face:?}");
    }
}

#[test]
fn a_ktx2_texture_becomes_a_png() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "skin.ktx2", crate::heads::ktx2([10, 200, 90, 255]));
    let mut gltf = Gltf::with(&[("Head", "jawOpen")]).textured(json!({ "uri": "skin.ktx2" }));
    gltf.json["textures"] = json!([{ "extensions": { "KHR_texture_basisu": { "source": 0 } } }]);
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    let text =
        run("export {} --format gltf --face {}", &[&track(&folder, "aa sil"), &gltf.save(&folder)]).ok();
    assert!(!text.contains("basisu") && text.contains("image/png"));
    let plain = read(&write(&folder, "out.gltf", text)).unwrap().0;
    assert_eq!(model(&plain).textures[0][(0, 0)].0, [10, 200, 90, 255]);
}

#[test]
fn an_export_needs_its_kind_of_face_and_never_replaces_it() {
    let folder = tempfile::tempdir().unwrap();
    let line = track(&folder, "aa sil");
    let face = Gltf::with(&[("Head", "Ears")]).save(&folder);
    run("export {} --format gltf", &[&line]).fails(1, "needs a 3D model");
    run("export {} --format tiles --face {}", &[&line, &face]).fails(1, "2D character");
    run("export {} --acting none --format gltf --face {}", &[&line, &face]).fails(1, "nothing to animate");
    run("export {} --face {} -o {}", &[&line, &face, &face]).fails(1, "never replaced");
}
