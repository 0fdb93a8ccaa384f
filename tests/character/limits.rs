//! Small files that decode to more than the limits. Each is refused before its memory is taken.

use std::path::Path;

use serde_json::{Value, json};

use crate::gltf::Gltf;
use crate::support::*;

fn square() -> Gltf {
    Gltf::with(&[("Head", "jawOpen")])
}

/// On Linux the program may take no more than half a gigabyte, with its code.
pub fn inspect_with_little_memory(face: &Path) -> Outcome {
    let mut inspect = command("inspect {}", &[face]);
    if cfg!(target_os = "linux") {
        let mut capped = std::process::Command::new("sh");
        capped.args(["-c", "ulimit -v 500000 && exec \"$@\"", "sh"]);
        capped.arg(inspect.get_program()).args(inspect.get_args());
        // Each further thread would reserve addresses for a heap of its own.
        capped.env("MALLOC_ARENA_MAX", "1");
        inspect = capped;
    }
    Outcome::of(&mut inspect)
}

#[track_caller]
pub fn assert_refused_at_once(face: &Path, cause: &str) {
    let outcome = inspect_with_little_memory(face);
    assert!(outcome.stderr.contains(face.file_name().unwrap().to_str().unwrap()), "{}", outcome.stderr);
    outcome.fails(1, cause);
}

/// A PNG with no pixels after its header.
fn png_header(width: u32, height: u32, depth: png::BitDepth) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_depth(depth);
    encoder.write_header().unwrap();
    bytes
}

pub fn ktx2_header(side_px: u32, unpacked_bytes: u64) -> Vec<u8> {
    let mut bytes = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    bytes.extend([0, 1, side_px, side_px].map(u32::to_le_bytes).as_flattened());
    bytes.resize(96, 0);
    bytes.extend(unpacked_bytes.to_le_bytes());
    bytes
}

#[test]
fn too_much_geometry() {
    let folder = tempfile::tempdir().unwrap();
    let mut vertices = square();
    vertices.json["accessors"][0] = json!({ "componentType": 5126, "count": 42_000_000, "type": "VEC3" });

    let mut strip = square();
    strip.json["accessors"][1] = json!({ "componentType": 5125, "count": 130_000_000, "type": "SCALAR" });
    strip.primitive()["mode"] = 5.into();

    let mut meshopt = square();
    let packed = json!({ "byteLength": 48, "byteStride": 12, "count": 50_000_000, "mode": "ATTRIBUTES" });
    meshopt.json["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": packed });

    let mut draco = square();
    let hundred_million = b"\x80\xc2\xd7\x2f";
    let stream =
        [b"DRACO\x02\x02\x01\x01\0\0\0", &hundred_million.repeat(2)[..], &[0], hundred_million, &[0; 60]]
            .concat();
    let packed = json!({ "bufferView": draco.view(&stream), "attributes": { "POSITION": 0 } });
    draco.primitive()["extensions"] = json!({ "KHR_draco_mesh_compression": packed });

    for gltf in [vertices, strip, meshopt, draco] {
        assert_refused_at_once(&gltf.save(&folder), "more than the limit of 512 MB");
    }
}

/// The square, shown by so many nodes.
fn shown_by(node_count: usize) -> Gltf {
    let mut gltf = square();
    gltf.json["nodes"] = vec![json!({ "mesh": 0 }); node_count].into();
    gltf.json["scenes"] = json!([]);
    gltf
}

#[test]
fn too_many_parts_shapes_or_nodes() {
    let folder = tempfile::tempdir().unwrap();
    let mut shapes = square();
    shapes.primitive()["targets"] = vec![json!({}); 65_537].into();

    let mut expressions = square();
    let groups = vec![json!({}); 65_536];
    expressions.json["extensions"] = json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": groups } } });

    let mut deep = square();
    deep.json["nodes"] = (1..=513).map(|next| json!({ "children": [next] })).chain([json!({})]).collect();

    for (gltf, cause) in [
        (shown_by(20_001), "20,000 primitives"),
        (shown_by(65_537), "65,536 nodes"),
        (shapes, "65,536 shapes"),
        (expressions, "65,536 shapes"),
        (deep, "more than 512 deep"),
    ] {
        assert_refused_at_once(&gltf.save(&folder), cause);
    }
}

#[test]
fn too_much_of_what_each_node_repeats() {
    let folder = tempfile::tempdir().unwrap();
    let long_name = Value::from("a".repeat(1 << 20));
    let mut of_mesh = shown_by(2000);
    of_mesh.json["meshes"][0]["name"] = long_name.clone();

    let mut of_shape = shown_by(2000);
    of_shape.json["meshes"][0]["extras"]["targetNames"][0] = long_name.clone();

    let mut of_parent = shown_by(2000);
    of_parent.push("nodes", json!({ "name": long_name, "children": Vec::from_iter(0..2000) }));

    for gltf in [of_mesh, of_shape, of_parent] {
        assert_refused_at_once(&gltf.save(&folder), "names and paths come to more than the limit of 32 MB");
    }

    let mut bound = shown_by(2000);
    let groups = json!([{ "binds": vec![json!({ "mesh": 0, "index": 0 }); 20_000] }]);
    bound.json["extensions"] = json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": groups } } });
    assert_refused_at_once(&bound.save(&folder), "more than the limit of 512 MB");
}

#[test]
fn too_much_json() {
    let folder = tempfile::tempdir().unwrap();
    let nested = "[".repeat(100) + &"]".repeat(100) + ",";
    for items in ["{},".repeat(2_000_000), nested.repeat(30_000)] {
        let json = format!(r#"{{"version":1,"asset":{{"version":"2.0","extras":[{items}0]}}}}"#);
        assert_refused_at_once(&write(&folder, "face.gltf", &json), "more than the limit of 512 MB");
        let kit = kit(&[("mouth", &["A", "M"])], &[]);
        write(&kit, "mouthpiece.json", json);
        assert_refused_at_once(kit.path(), "more than the limit of 512 MB");
    }
}

#[test]
fn too_large_an_image_in_a_model_or_a_kit() {
    use png::BitDepth::{Eight, Sixteen};
    for (image, cause) in [
        (png_header(16_385, 1, Eight), "16385 × 1 pixels, past the limit of 16,384"),
        (png_header(i32::MAX as u32, 1, Eight), "16,384"),
        (png_header(16_384, 16_384, Eight), "512 MB"),
        (png_header(11_000, 11_000, Sixteen), "512 MB"),
        (ktx2_header(20_000, 16), "16,384"),
        (ktx2_header(4, 1 << 33), "512 MB"),
    ] {
        let folder = kit(&[("mouth", &["A", "M"])], &[]);
        write(&folder, "sheet.png", image);
        assert_refused_at_once(folder.path(), cause);
        assert_refused_at_once(&square().textured(json!({ "uri": "sheet.png" })).save(&folder), cause);
    }
}

#[test]
fn too_many_images_that_each_fit() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder, "skin.png", png_header(8193, 8192, png::BitDepth::Eight));
    let mut gltf = square().textured(json!({ "uri": "skin.png" }));
    let image = gltf.push("images", json!({ "uri": "skin.png" }));
    let texture = gltf.push("textures", json!({ "source": image }));
    gltf.json["materials"][0]["normalTexture"] = json!({ "index": texture });
    assert_refused_at_once(&gltf.save(&folder), "more than the limit of 512 MB");
}

#[test]
fn too_large_a_file_beside_a_model() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::File::create(folder.path().join("skin.png")).unwrap().set_len(513 << 20).unwrap();
    let face = square().textured(json!({ "uri": "skin.png" })).save(&folder);
    assert_refused_at_once(&face, "`skin.png`: it takes the model over the limit of 512 MB");
}

#[test]
fn too_large_a_file_in_a_kit() {
    let folder = kit(&[("mouth", &["A", "M"])], &[]);
    let jpeg = write(&folder, "body.jpg", b"\xff\xd8\xff");
    std::fs::File::options().write(true).open(jpeg).unwrap().set_len(513 << 20).unwrap();
    assert_refused_at_once(folder.path(), "body.jpg: it is over the limit of 512 MB");
}
