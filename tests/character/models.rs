//! Reading glTF: its encodings, its rest pose, and all that is refused.

use image::{ImageFormat, RgbaImage};
use serde_json::json;

use crate::gltf::{CORNERS, Gltf, RAISE};
use crate::support::*;

const RAISED: [[i32; 3]; 4] = [[-100, 0, 0], [-100, 100, 0], [100, 0, 0], [100, 100, 0]];

fn square() -> Gltf {
    Gltf::with(&[("Head", "jawOpen")])
}

#[test]
fn sparse_and_quantised_accessors_give_the_same_square() {
    let mut gltf = square();
    let indices = gltf.view(&[0, 1]);
    let values = gltf.view(bytemuck::cast_slice(&RAISE[..2]));
    let sparse = json!({ "count": 2, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": values } });
    gltf.json["accessors"][2] =
        json!({ "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse });
    let padded = CORNERS.map(|[x, y, z]| [x, y, z, 0.0].map(|value| (value * 32_767.0) as i16));
    let positions = gltf.accessor(&padded, "VEC3", 5122);
    gltf.json["accessors"][positions]["normalized"] = true.into();
    gltf.json["bufferViews"].as_array_mut().unwrap().last_mut().unwrap()["byteStride"] = 8.into();
    gltf.primitive()["attributes"]["POSITION"] = positions.into();
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    assert_eq!(morphed(&model(&load(&gltf))), RAISED);
}

/// The fixtures are that square, compressed by glTF Transform with Google's and meshoptimizer's encoders.
#[test]
fn draco_and_meshopt_give_the_same_square() {
    for name in ["square-draco.glb", "square-meshopt.glb"] {
        let (loaded_face, _) = read(&in_repository("tests/fixtures").join(name)).unwrap();
        assert_eq!(morphed(&model(&loaded_face)), RAISED, "{name}");
    }
}

#[test]
fn a_skin_places_vertices_and_turns_their_deltas() {
    let mut gltf = square();
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.accessor(&[[0u8; 4]; 4], "VEC4", 5121).into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] =
        gltf.accessor(&[[1f32, 0.0, 0.0, 0.0]; 4], "VEC4", 5126).into();
    let joint = gltf.push("nodes", json!({ "translation": [0, 0, 5], "rotation": [0, 0, 1, 0] }));
    gltf.json["skins"] = json!([{ "joints": [joint] }]);
    // A skinned mesh ignores its own node's transform.
    gltf.json["nodes"][0] = json!({ "mesh": 0, "skin": 0, "translation": [9, 9, 9] });
    assert_eq!(
        morphed(&model(&load(&gltf))),
        [[-100, -100, 500], [-100, 0, 500], [100, -100, 500], [100, 0, 500]]
    );
}

#[test]
fn the_camera_finds_a_head_on_a_tall_body() {
    let mut gltf = square();
    gltf.json["nodes"][0]["translation"] = json!([0, 16, 0]);
    gltf.mesh("Body", &[[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0], [0.0, 12.0, 0.0]], &[0, 1, 2], &[]);
    let head = model(&load(&gltf)).head;
    assert!((head.centre.y - 16.0).abs() <= 1.0 && head.radius <= 2.0, "{head:?}");
}

#[test]
fn webp_loads_and_an_unreadable_texture_is_only_a_note() {
    let folder = tempfile::tempdir().unwrap();
    let green = RgbaImage::from_pixel(2, 2, [0, 200, 0, 255].into());
    write(&folder, "maps/my skin.webp", encoded(&green, ImageFormat::WebP));
    let mut gltf = square().textured(json!({ "uri": "maps/my%20skin.webp" }));
    gltf.json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
    assert_eq!(model(&read(&gltf.save(&folder)).unwrap().0).textures, [green]);

    write(&folder, "maps/my skin.webp", b"\xabKTX 20\xbb\r\n\x1a\n");
    let (loaded_face, warnings) = read(&gltf.save(&folder)).unwrap();
    assert!(warnings[0].contains("KTX2") && morphed(&model(&loaded_face)) == RAISED, "{warnings:?}");

    write(&folder, "maps/my skin.webp", crate::limits::ktx2_header(0, 0));
    assert!(read(&gltf.save(&folder)).unwrap().1[0].contains("it has no pixels"));
}

#[test]
fn uris_never_leave_the_models_folder() {
    let outer = tempfile::tempdir().unwrap();
    let mut gltf = square();
    let inner = outer.path().join("model");
    let outside = write(&outer, "data.bin", &gltf.binary);
    write(&inner, "data.bin", &gltf.binary);
    let mut open = |uri: &str| {
        gltf.json["buffers"] = json!([{ "uri": uri }]);
        read(&write(&inner, "face.gltf", gltf.json.to_string()))
    };
    assert_eq!(morphed(&model(&open("./data.bin").unwrap().0)), RAISED);
    let absolute = outside.to_str().unwrap();
    for uri in [
        "../data.bin",
        "%2e%2e/data.bin",
        "..\\data.bin",
        absolute,
        &format!("file://{absolute}"),
        "scheme:data.bin",
    ] {
        assert_refused(open(uri), "only files in the model's own folder");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, inner.join("link.bin")).unwrap();
        assert_refused(open("link.bin"), "only files in the model's own folder");
    }
}

#[test]
fn broken_and_oversized_models_are_refused_with_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let huge = json!({ "componentType": 5126, "count": 4_000_000_000u64, "type": "VEC3" });
    for (pointer, value, cause) in [
        ("/accessors/0", huge, "512 MB"),
        ("/accessors/0/count", json!(5), "past its buffer view"),
        ("/accessors/0/count", json!(3), "vertex 3"),
        ("/accessors/2/count", json!(3), "differ in length"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "too short"),
        ("/nodes/0", json!({ "mesh": 0, "children": [0] }), "its own ancestor"),
        ("/nodes/0/mesh", json!(7), "mesh 7"),
        ("/scenes/0/nodes", json!([]), "no triangles"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
    ] {
        let mut gltf = square();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(read(&gltf.save(&folder)), cause);
    }
    write(&folder, "wide.png", png(16_385, 1, [0; 4]));
    assert_refused(read(&square().textured(json!({ "uri": "wide.png" })).save(&folder)), "16,384");
    let large = write(&folder, "large.glb", b"glTF");
    std::fs::File::options().write(true).open(&large).unwrap().set_len(513 << 20).unwrap();
    assert_refused(read(&large), "512 MB");
}

#[test]
fn damage_anywhere_never_panics_and_a_cut_is_always_refused() {
    let folder = tempfile::tempdir().unwrap();
    let fixture = |name: &str| std::fs::read(in_repository("tests/fixtures").join(name)).unwrap();
    let mut rng = fastrand::Rng::with_seed(5);
    for whole in [square().glb(), fixture("square-draco.glb"), fixture("square-meshopt.glb")] {
        for _ in 0..300 {
            assert!(read(&write(&folder, "cut.glb", &whole[..rng.usize(..whole.len())])).is_err());
            let mut bytes = whole.clone();
            let at = rng.usize(..whole.len());
            bytes[at] = if bytes[at].is_ascii_digit() { rng.u8(b'0'..=b'9') } else { rng.u8(..) };
            read(&write(&folder, "damaged.glb", bytes)).ok();
        }
    }
}
