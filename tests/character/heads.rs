//! How 3D heads are posed, lit and framed. These need a graphics driver; a software one will do.

use std::sync::LazyLock;

use image::RgbaImage;
use mouthpiece::channel::{Arkit, Channel, Rotation};
use mouthpiece::engine::{Evaluator, Inputs, Layer, Preset};
use mouthpiece::face::model::{Camera, Canvas, Gpu, Renderer, RigPose};
use mouthpiece::track::{Track, Viseme};
use serde_json::{Value, json};

use crate::gltf::{CORNERS, Gltf};
use crate::support::*;

const SIDE_PX: u32 = 64;
const MIDDLE: (u32, u32) = (SIDE_PX / 2, SIDE_PX / 2);
const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const AA: Channel = Channel::Viseme(Viseme::Aa);

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap());

/// With exactly these values, and all others at 0.
fn picture_by(camera: Camera, gltf: &Gltf, values: &[(Channel, f32)]) -> RgbaImage {
    let loaded_face = load(gltf);
    let preset = Preset::shipped("reference").unwrap();
    let mut evaluator = Evaluator::new(&Track::default(), &preset, &Inputs::default());
    for (channel, value) in values {
        evaluator.feed(Layer::Custom, channel, *value);
    }
    let mut frame = evaluator.at(0.0).clone();
    frame.values.fill(0.0);
    for (channel, value) in values {
        frame.values[evaluator.index_of(channel).unwrap()] = *value;
    }
    let pose = RigPose::of(&mut loaded_face.binding(&preset).unwrap().driver(&evaluator), &frame);
    let renderer = Renderer::new(&GPU, loaded_face.rig().unwrap().model.clone().unwrap()).unwrap();
    renderer.picture(&Canvas::new(&GPU, [SIDE_PX; 2]), &camera, &pose).unwrap()
}

fn picture(gltf: &Gltf, values: &[(Channel, f32)]) -> RgbaImage {
    picture_by(Camera::default(), gltf, values)
}

/// The mean place of a colour's pixels, right of and above the middle.
fn place_of(colour: [u8; 4], picture: &RgbaImage) -> glam::Vec2 {
    let pixels = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == colour);
    let places: Vec<_> = pixels.map(|(x, y, _)| glam::vec2(x as f32 - 31.5, 31.5 - y as f32)).collect();
    assert!(!places.is_empty(), "{colour:?} does not show");
    places.iter().sum::<glam::Vec2>() / places.len() as f32
}

#[track_caller]
fn assert_near(found: [u8; 4], expected: [u8; 4]) {
    assert!(found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 3), "{found:?}");
}

/// Adds an unlit card that faces +z, and gives its node. `corners` are its left, bottom, right and top.
fn card(gltf: &mut Gltf, name: &str, corners: [f32; 4], z: f32, colour: [u8; 4]) -> usize {
    let [left, bottom, right, top] = corners;
    let points = [[left, bottom, z], [right, bottom, z], [right, top, z], [left, top, z]];
    gltf.mesh(name, &points, &[0, 1, 2, 0, 2, 3], &[]);
    let pbr = json!({ "baseColorFactor": colour.map(|part| f32::from(part) / 255.0) });
    let material = gltf.push(
        "materials",
        json!({ "pbrMetallicRoughness": pbr, "extensions": { "KHR_materials_unlit": {} } }),
    );
    let node = gltf.json["nodes"].as_array().unwrap().len() - 1;
    gltf.json["meshes"][node]["primitives"][0]["material"] = material.into();
    node
}

/// A green head on a blue body, with a red lower lip. Its joints are inside the head, and have odd rest axes.
fn figure(is_skinned: bool) -> Gltf {
    let mut gltf = Gltf::new();
    let body = card(&mut gltf, "Body", [-0.5, -12.0, 0.5, -1.05], -0.2, BLUE);
    let skin = card(&mut gltf, "Skin", [-1.0, -1.0, 1.0, 1.0], 0.0, GREEN);
    let lip = card(&mut gltf, "Lip", [-0.3, -0.7, 0.3, -0.5], 1.0, RED);
    let turn = glam::Quat::from_rotation_y(1.0);
    let jaw = gltf.push("nodes", json!({ "name": "Jaw" }));
    let head = json!({ "name": "Head", "rotation": turn.to_array(), "scale": [2, 2, 2], "children": [jaw] });
    let head = gltf.push("nodes", head);
    let hips = gltf.push("nodes", json!({ "name": "Hips", "children": [head] }));
    let undone =
        glam::Mat4::from_scale_rotation_translation([2.0; 3].into(), turn, [0.0; 3].into()).inverse();
    let inverses = [glam::Mat4::IDENTITY, undone, undone].map(|matrix| matrix.to_cols_array());
    let inverses = gltf.accessor(&inverses, "MAT4", 5126);
    gltf.json["skins"] = json!([{ "joints": [hips, head, jaw], "inverseBindMatrices": inverses }]);
    gltf.json["scenes"][0]["nodes"] = json!([hips, body]);
    for (node, joint, parent) in [(skin, 1u8, head), (lip, 2, jaw)] {
        if is_skinned {
            let joints = gltf.accessor(&[[0, joint, 0, 0]; 4], "VEC4", 5121);
            let weights = gltf.accessor(&[[0f32, 1.0, 0.0, 0.0]; 4], "VEC4", 5126);
            let attributes = &mut gltf.json["meshes"][node]["primitives"][0]["attributes"];
            attributes["JOINTS_0"] = joints.into();
            attributes["WEIGHTS_0"] = weights.into();
            gltf.json["nodes"][node]["skin"] = 0.into();
            gltf.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
        } else {
            gltf.json["nodes"][node]["matrix"] = json!(undone.to_cols_array());
            let parent = gltf.json["nodes"][parent].as_object_mut().unwrap();
            parent.entry("children").or_insert(json!([])).as_array_mut().unwrap().push(node.into());
        }
    }
    gltf
}

#[test]
fn bones_carry_skinned_and_rigid_meshes_and_leave_the_body() {
    for is_skinned in [true, false] {
        let gltf = figure(is_skinned);
        let rest = picture(&gltf, &[]);
        let lip = place_of(RED, &rest);
        assert!(lip.x.abs() < 1.0 && lip.y < -10.0, "{lip}");

        // A positive roll is anticlockwise in the picture.
        let rolled = picture(&gltf, &[(Channel::Rotation(Rotation::HeadRoll), 90.0)]);
        assert!(place_of(RED, &rolled).distance(lip.perp()) < 1.5, "{}", place_of(RED, &rolled));
        assert!(place_of(BLUE, &rolled).distance(place_of(BLUE, &rest)) < 0.5);

        let open = picture(&gltf, &[(Arkit::JawOpen.into(), 1.0)]);
        assert!(place_of(RED, &open).y < lip.y - 4.0, "{}", place_of(RED, &open));
        assert_eq!(open[(12, 12)].0, GREEN);
    }
}

#[test]
fn a_head_with_no_bones_turns_and_nods_as_a_whole() {
    let mut gltf = Gltf::new();
    card(&mut gltf, "Skin", [-1.0, -1.0, 1.0, 1.0], 0.0, GREEN);
    card(&mut gltf, "Nose", [-0.15, -0.15, 0.15, 0.15], 1.0, RED);
    let nose = |rotation| place_of(RED, &picture(&gltf, &[(Channel::Rotation(rotation), 30.0)]));
    let turned = nose(Rotation::HeadYaw);
    let raised = nose(Rotation::HeadPitch);
    assert!(turned.x > 5.0 && turned.y.abs() < 1.0, "{turned}");
    assert!(raised.y > 5.0 && raised.x.abs() < 1.0, "{raised}");
}

#[test]
fn the_mouth_is_framed_whether_a_bone_a_shape_or_nothing_is_named_for_it() {
    let by_bone = figure(true);
    let by_shape = |name: &str| {
        let mut gltf = figure(true);
        gltf.json["nodes"][3]["name"] = "Bone.001".into();
        let steps = gltf.accessor(&[[0f32, -0.2, 0.0]; 4], "VEC3", 5126);
        gltf.json["meshes"][2]["primitives"][0]["targets"] = json!([{ "POSITION": steps }]);
        gltf.json["meshes"][2]["extras"]["targetNames"] = json!([name]);
        gltf
    };
    for gltf in [by_bone, by_shape("jawOpen"), by_shape("Key 1")] {
        let whole = picture(&gltf, &[]);
        assert!(place_of(RED, &whole).y > -20.0 && place_of(GREEN, &whole).length() < 6.0);
        // The top of the lower lip is in the middle, even when the head turns.
        for yaw_deg in [0.0, 25.0] {
            let close =
                picture_by(Camera::on_mouth(), &gltf, &[(Channel::Rotation(Rotation::HeadYaw), yaw_deg)]);
            assert_eq!([close[(32, 35)].0, close[(32, 28)].0], [RED, GREEN], "{yaw_deg}");
        }
    }
}

#[test]
fn a_mouth_that_was_bound_by_hand_is_the_one_that_is_framed() {
    // A guess would take the higher of its two shapes.
    let mut gltf = Gltf::new();
    card(&mut gltf, "Skin", [-1.0, -3.0, 1.0, 1.0], 0.0, GREEN);
    for (name, corners, colour) in
        [("Frown", [-0.3, -1.5, 0.3, -1.3], BLUE), ("Key 1", [-0.3, -2.7, 0.3, -2.5], RED)]
    {
        let node = card(&mut gltf, name, corners, 1.0, colour);
        let steps = gltf.accessor(&[[0f32, -0.2, 0.0]; 4], "VEC3", 5126);
        gltf.json["meshes"][node]["primitives"][0]["targets"] = json!([{ "POSITION": steps }]);
        gltf.json["meshes"][node]["extras"]["targetNames"] = json!([name]);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = gltf.save(&folder);
    let bindings = json!({ "version": 1, "channels": { "jawOpen": { "Key 1": 1 } } });
    std::fs::write(path.with_added_extension("bindings.json"), bindings.to_string()).unwrap();
    let mouth = model(&read(&path).unwrap().0).head.mouth;
    assert!(mouth.distance([0.0, -2.5, 1.0].into()) < 0.01, "{mouth}");
}

#[test]
fn a_nose_that_rises_as_the_mouth_opens_is_not_taken_for_the_mouth() {
    let mut gltf = Gltf::new();
    card(&mut gltf, "Skin", [-1.0, -1.0, 1.0, 1.0], 0.0, GREEN);
    for (name, corners, rise) in
        [("Nose", [-0.1, -0.1, 0.1, 0.1], 0.1f32), ("Lip", [-0.3, -0.7, 0.3, -0.5], -0.2)]
    {
        let node = card(&mut gltf, name, corners, 1.0, RED);
        let steps = gltf.accessor(&[[0.0, rise, 0.0]; 4], "VEC3", 5126);
        gltf.json["meshes"][node]["primitives"][0]["targets"] = json!([{ "POSITION": steps }]);
        gltf.json["meshes"][node]["extras"]["targetNames"] = json!(["jawOpen"]);
    }
    let mouth = model(&load(&gltf)).head.mouth;
    assert!(mouth.distance([0.0, -0.5, 1.0].into()) < 0.01, "{mouth}");
}

#[test]
fn a_small_face_on_a_large_head_stays_in_the_picture_when_it_turns() {
    let mut gltf = figure(true);
    // Its skin and its lip, far in front of the joint that turns them.
    let skin = CORNERS.map(|[x, y, _]| [x, y, 5.0]);
    let lip = CORNERS.map(|[x, y, _]| [0.3 * x, 0.2 * y - 0.6, 5.1]);
    for (mesh, points) in [(1, skin), (2, lip)] {
        let positions = gltf.accessor(&points, "VEC3", 5126);
        gltf.json["meshes"][mesh]["primitives"][0]["attributes"]["POSITION"] = positions.into();
    }
    let turned = picture(&gltf, &[(Channel::Rotation(Rotation::HeadYaw), 25.0)]);
    assert!(place_of(RED, &turned).x < 30.0, "{}", place_of(RED, &turned));
}

#[test]
fn a_coarse_head_is_framed_to_its_chin_and_a_bust_to_its_head() {
    // Only its eyes have vertices near its middle, and they are above the head's joint.
    let mut coarse = Gltf::new();
    let body = card(&mut coarse, "Body", [-0.5, -12.0, 0.5, -1.05], 0.0, BLUE);
    let skin = card(&mut coarse, "Skin", [-0.5, -1.0, 0.5, 1.0], 1.0, GREEN);
    let eyes = card(&mut coarse, "Eyes", [-0.1, 0.2, 0.1, 0.3], 1.01, RED);
    let head = coarse.push("nodes", json!({ "name": "Head", "children": [skin, eyes] }));
    coarse.json["skins"] = json!([{ "joints": [head] }]);
    coarse.json["scenes"][0]["nodes"] = json!([body, head]);

    let mut bust = Gltf::new();
    card(&mut bust, "Chest", [-2.0, -3.0, 2.0, -1.5], 0.0, BLUE);
    card(&mut bust, "Skin", [-0.7, -0.9, 0.7, 1.0], 0.0, GREEN);
    let lip = card(&mut bust, "Lip", [-0.3, -0.8, 0.3, -0.5], 0.3, RED);
    let steps = bust.accessor(&[[0f32, -0.2, 0.0]; 4], "VEC3", 5126);
    bust.json["meshes"][lip]["primitives"][0]["targets"] = json!([{ "POSITION": steps }]);
    bust.json["meshes"][lip]["extras"]["targetNames"] = json!(["jawOpen"]);

    for gltf in [coarse, bust] {
        let head = model(&load(&gltf)).head;
        assert!(head.centre.y.abs() < 0.1 && (head.radius - 1.0).abs() < 0.1, "{head:?}");
    }
}

/// A square with one material, whose textures are these images, and which lies on them the right way up.
fn square(material: Value, images: &[Vec<u8>]) -> Gltf {
    let mut gltf = Gltf::new();
    gltf.mesh("Head", &CORNERS, &[0, 1, 2, 0, 2, 3], &[]);
    let uvs = CORNERS.map(|[x, y, _]| [0.5 + 0.5 * x, 0.5 - 0.5 * y]);
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.accessor(&uvs, "VEC2", 5126).into();
    gltf.primitive()["material"] = gltf.push("materials", material).into();
    for bytes in images {
        let view = gltf.view(bytes);
        let image = gltf.push("images", json!({ "bufferView": view }));
        gltf.push("textures", json!({ "source": image }));
    }
    gltf
}

#[test]
fn a_normal_map_lights_a_surface_as_the_same_normals_would() {
    let plain =
        json!({ "pbrMetallicRoughness": { "metallicFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1] } });
    let mut mapped = plain.clone();
    mapped["normalTexture"] = json!({ "index": 0 });
    let flat = picture(&square(plain.clone(), &[]), &[])[MIDDLE];
    for normal in [[0.6f32, 0.0, 0.8], [0.0, -0.6, 0.8]] {
        let mut tilted = square(plain.clone(), &[]);
        tilted.primitive()["attributes"]["NORMAL"] = tilted.accessor(&[normal; 4], "VEC3", 5126).into();
        let expected = picture(&tilted, &[])[MIDDLE];
        let [x, y, z] = normal.map(|part| (127.5 + 127.5 * part).round() as u8);
        assert_near(
            picture(&square(mapped.clone(), &[png(2, 2, [x, y, z, 255])]), &[])[MIDDLE].0,
            expected.0,
        );
        assert!(flat[0].abs_diff(expected[0]) > 10);
    }
}

/// One UASTC block of one colour, as the KTX 2.0 and UASTC specifications lay it out.
pub fn ktx2(colour: [u8; 4]) -> Vec<u8> {
    const BLOCK_AT: u32 = 160;
    let header = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0, BLOCK_AT, 0, 16, 0, 16, 0];
    let format = [44, 0, 2 | 40 << 16, 166 | 1 << 8 | 2 << 16, 3 | 3 << 8, 16, 0, 127 << 16, 0, 0, u32::MAX];
    let mut bytes = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    bytes.extend(header.into_iter().chain(format).flat_map(u32::to_le_bytes));
    bytes.resize(BLOCK_AT as usize, 0);
    bytes.extend((0x17 | u128::from(u32::from_le_bytes(colour)) << 5).to_le_bytes());
    bytes
}

fn unlit() -> Value {
    json!({
        "name": "Face",
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } },
        "extensions": { "KHR_materials_unlit": {} },
    })
}

#[test]
fn a_ktx2_texture_shows_and_damage_to_it_never_panics() {
    let whole = ktx2([10, 200, 90, 255]);
    assert_near(picture(&square(unlit(), std::slice::from_ref(&whole)), &[])[MIDDLE].0, [10, 200, 90, 255]);
    let folder = tempfile::tempdir().unwrap();
    for at in 0..whole.len() {
        for value in [2, 0xff] {
            let mut bytes = whole.clone();
            bytes[at] = value;
            read(&square(unlit(), &[bytes]).save(&folder)).ok();
        }
    }
}

/// Green in the light and blue in the shade, with a red outline, in VRM 1.0's terms and in 0.x's.
fn toons(is_in_shade: bool) -> [Gltf; 2] {
    let shift = if is_in_shade { -1.0 } else { 0.0 };
    let mtoon = json!({
        "shadeColorFactor": [0, 0, 1],
        "shadingShiftFactor": shift,
        "shadingToonyFactor": 1,
        "outlineWidthMode": "worldCoordinates",
        "outlineWidthFactor": 0.2,
        "outlineColorFactor": [1, 0, 0],
        "outlineLightingMixFactor": 0,
    });
    let pbr = json!({ "baseColorFactor": [0, 0.214, 0, 1] });
    let new =
        square(json!({ "pbrMetallicRoughness": pbr, "extensions": { "VRMC_materials_mtoon": mtoon } }), &[]);
    let mut old = square(json!({}), &[]);
    old.json["extensions"]["VRM"]["materialProperties"] = json!([{
        "shader": "VRM/MToon",
        "floatProperties": { "_ShadeShift": -shift, "_ShadeToony": 1, "_OutlineWidthMode": 1, "_OutlineWidth": 20 },
        "vectorProperties": { "_Color": [0, 0.5, 0, 1], "_ShadeColor": [0, 0, 1, 1], "_OutlineColor": [1, 0, 0, 1] },
    }]);
    [new, old].map(|mut gltf| {
        // A cushion, so that it has a side that faces away, whichever way it is seen.
        let points = [CORNERS.as_slice(), &[[0.0, 0.0, 0.2], [0.0, 0.0, -0.2]]].concat();
        let indices: Vec<u32> = (0..4).flat_map(|at| [at, (at + 1) % 4, 4, (at + 1) % 4, at, 5]).collect();
        let normals: Vec<_> =
            points.iter().map(|&point| glam::Vec3::from(point).normalize().to_array()).collect();
        let positions = gltf.accessor(&points, "VEC3", 5126);
        let normals = gltf.accessor(&normals, "VEC3", 5126);
        gltf.primitive()["attributes"] = json!({ "POSITION": positions, "NORMAL": normals });
        gltf.primitive()["indices"] = gltf.accessor(&indices, "SCALAR", 5125).into();
        gltf
    })
}

#[test]
fn mtoon_of_both_versions_has_its_colour_its_shade_and_an_outline_of_its_width() {
    for gltf in toons(false) {
        let lit = picture(&gltf, &[]);
        assert_near(lit[MIDDLE].0, [0, 128, 0, 255]);
        // Half its side is 24.6 pixels, and its corners move out by 0.14 of that.
        let outline = (0..SIDE_PX / 2).filter(|&x| lit[(x, SIDE_PX / 2)].0 == RED).count();
        assert!((2..=4).contains(&outline), "{outline}");
    }
    for gltf in toons(true) {
        let [red, green, blue, _] = picture(&gltf, &[])[MIDDLE].0;
        assert!(red == 0 && green < 80 && blue > 200, "{red} {green} {blue}");
    }
}

#[test]
fn expressions_of_both_versions_tint_materials_and_move_textures() {
    let cells = RgbaImage::from_fn(8, 8, |x, y| if x < 4 && y >= 4 { [255; 4] } else { GREEN }.into());
    let mut material = unlit();
    material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "scale": [0.5, 0.5] } });
    let new = json!({ "VRMC_vrm": { "expressions": { "preset": { "aa": {
        "materialColorBinds": [{ "material": 0, "type": "color", "targetValue": [1, 0, 0, 1] }],
        "textureTransformBinds": [{ "material": 0, "scale": [0.5, 0.5], "offset": [0, 0.5] }],
    } } } } });
    let old = json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": [{ "presetName": "a", "materialValues": [
        { "materialName": "Face", "propertyName": "_Color", "targetValue": [1, 0, 0, 1] },
        { "materialName": "Face", "propertyName": "_MainTex_ST", "targetValue": [0.5, 0.5, 0, 0] },
    ] }] } } });
    for extensions in [new, old] {
        let mut gltf = square(material.clone(), &[encoded(&cells, image::ImageFormat::Png)]);
        gltf.json["materials"][0]["doubleSided"] = true.into();
        gltf.json["extensions"] = extensions;
        assert_eq!([0.0, 1.0].map(|weight| picture(&gltf, &[(AA, weight)])[MIDDLE].0), [GREEN, RED]);
    }
}

#[test]
fn an_unlit_shader_of_vrm_0_shows_its_texture_as_painted() {
    let mut gltf = square(json!({ "doubleSided": true }), &[png(2, 2, [10, 200, 90, 255])]);
    gltf.json["nodes"][0]["rotation"] = json!([0, 1, 0, 0]);
    gltf.json["extensions"]["VRM"]["materialProperties"] =
        json!([{ "shader": "VRM/UnlitTexture", "textureProperties": { "_MainTex": 0 } }]);
    assert_near(picture(&gltf, &[])[MIDDLE].0, [10, 200, 90, 255]);
}
