//! Finding bones, and turning them the right way whatever their axes.

use mouthpiece_runtime::channel::{Arkit, Channel, Rotation};
use mouthpiece_runtime::engine::rig::{Axes, Binding, Bindings, BoneRole, Rig};
use mouthpiece_runtime::engine::{Evaluator, Inputs, Layer, Preset};
use mouthpiece_runtime::track::Track;

use super::{Vector, bind, bind_with, dot, rig, rotated};

const BONES: &str = "Neck, Head, Eye_L, Eye_R, Jaw";

fn names(binding: &Binding) -> String {
    let bones = BoneRole::ALL.into_iter().filter_map(|role| binding.bone(role));
    Vec::from_iter(bones.map(|bone| binding.rig.bones[bone].name.as_str())).join(", ")
}

/// Where one channel's value takes a direction that a role's bone carries.
fn carried(binding: &Binding, role: BoneRole, direction: Vector, channel: Channel, value: f32) -> Vector {
    let unweighted = Preset { composition: None, ..Preset::default() };
    let mut evaluator = Evaluator::new(&Track::default(), &unweighted, &Inputs::default());
    evaluator.feed(Layer::Custom, &channel, value);
    let turns = binding.driver(&evaluator).turns(evaluator.at(0.0)).to_vec();
    let bones = &binding.rig.bones;
    let lineage = Vec::from_iter(binding.rig.lineage(binding.bone(role).unwrap()));
    let in_bone = lineage.iter().rev().fold(direction, |direction, &bone| {
        let [x, y, z, w] = bones[bone].rotation;
        rotated([-x, -y, -z, w], direction)
    });
    lineage.iter().fold(in_bone, |direction, &bone| {
        let turn = turns.iter().find(|turn| turn.bone == bone);
        rotated(turn.map_or(bones[bone].rotation, |turn| turn.rotation), direction)
    })
}

fn with_lids(mut rig: Rig, lid_height: f32) -> Rig {
    for (bone, left) in [(2, 0.03), (3, -0.03), (5, 0.03), (6, -0.03)] {
        rig.bones[bone].position = [left, if bone < 5 { 0.0 } else { lid_height }, 0.08];
    }
    rig
}

#[test]
fn bones_are_found_by_their_words_among_their_helpers() {
    for (bones, helpers) in [
        ("mixamorig:Neck, mixamorig:Head, mixamorig:LeftEye, mixamorig:RightEye", "mixamorig:HeadTop_End"),
        ("Bip01 Neck, Bip01 Head, Bip01 LEye, Bip01 REye, Bip01 MJaw", "Bip01 HeadNub, Bip01 LEyeBlinkTop"),
        ("neckLower, head, lEye, rEye, lowerJaw", "upperJaw, lEyelidUpper, lJawClench"),
        ("DEF-spine.004, DEF-spine.006, DEF-eye.L, DEF-eye.R, DEF-jaw", "head, MCH-eye.L, jaw_master"),
        ("首, 頭, 左目, 右目, あご", "両目, 頭先"),
    ] {
        assert_eq!(names(&bind(rig("", &format!("{bones}, {helpers}")))), bones);
    }
}

#[test]
fn a_humanoid_comes_before_names_and_the_user_before_both() {
    let mut declared = rig("", "Neck, b7, Head, Hair_Front, Chin");
    declared.bones[1].role = Some(BoneRole::Head);
    declared.bones[3].role = Some(BoneRole::Jaw);
    assert_eq!(names(&bind(declared.clone())), "Neck, b7");
    let picked = bind_with(declared, r#""bones": { "neck": null, "head": "Head", "jaw": "Chin" }"#);
    assert_eq!(names(&picked), "Head, Chin");
}

#[test]
fn a_jaw_bone_turns_only_where_shapes_do_not_open_the_mouth() {
    for (shapes, jaw, turns) in [
        ("", "Jaw", true),
        ("mouthPucker mouthSmile", "Jaw", true),
        ("O EE MBP FV", "Jaw", true),
        ("jawOpen", "Jaw", false),
        ("A I U E O", "Jaw", false),
        ("Jaw_Open Mouth_Pucker", "CC_Base_JawRoot", true),
        ("Jaw_Open Merged_Open_Mouth Mouth_Pucker", "CC_Base_JawRoot", false),
    ] {
        let binding = bind(rig(shapes, &format!("Neck, Head, {jaw}")));
        assert_eq!(binding.bone(BoneRole::Jaw).is_some(), turns, "{shapes}");
    }
}

#[test]
fn lids_blink_if_they_turn_about_the_eye_and_no_shape_does_it() {
    let bones = format!("{BONES}, UpperLid_L, UpperLid_R");
    let blinking = bind(with_lids(rig("", &bones), 0.0));
    assert_eq!(names(&blinking), bones);
    let [_, up, _] =
        carried(&blinking, BoneRole::LeftLid, Axes::GLTF.forward, Arkit::EyeBlinkLeft.into(), 1.0);
    assert!((up.asin().to_degrees() + Binding::LID_DEGREES).abs() < 0.01);
    assert_eq!(names(&bind(with_lids(rig("", &bones), 0.015))), BONES);
    assert_eq!(names(&bind(with_lids(rig("blink", &bones), 0.0))), BONES);
}

#[test]
fn bones_turn_the_same_way_in_any_axes_and_from_any_rest_pose() {
    use BoneRole::*;
    for (seed, axes) in (0..40).zip([Axes::GLTF, Axes::VRM_0, Axes::UNITY, Axes::BLENDER].into_iter().cycle())
    {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut twisted = Rig { axes, ..rig("", BONES) };
        for bone in &mut twisted.bones {
            let parts: [f32; 4] = std::array::from_fn(|_| rng.f32() - 0.5);
            bone.rotation = parts.map(|part| part / parts.iter().map(|part| part * part).sum::<f32>().sqrt());
        }
        let binding = bind_with(twisted, r#""jaw_degrees": 20"#);
        let Axes { forward, up, left } = axes;
        for (role, channel, value, direction, towards, degrees) in [
            (Head, Rotation::HeadYaw.into(), 25.0, forward, left, 25.0),
            (Neck, Rotation::HeadYaw.into(), 25.0, forward, left, 10.0),
            (Head, Rotation::HeadPitch.into(), 15.0, forward, up, 15.0),
            (Head, Rotation::HeadRoll.into(), 15.0, up, left, -15.0),
            (LeftEye, Arkit::EyeLookOutLeft.into(), 1.0, forward, left, 35.0),
            (RightEye, Arkit::EyeLookOutRight.into(), 1.0, forward, left, -35.0),
            (RightEye, Arkit::EyeLookUpRight.into(), 0.2, forward, up, 7.0),
            (Jaw, Arkit::JawOpen.into(), 0.5, forward, up, -10.0),
        ] {
            let found = dot(carried(&binding, role, direction, channel, value), towards).asin().to_degrees();
            assert!((found - degrees).abs() < 0.01, "{role:?} in {axes:?} turns {found}°, not {degrees}°");
        }
    }
}

#[test]
fn flat_eyes_turn_less_also_on_a_converted_model() {
    assert_eq!(
        ["jawOpen", "Fcl_MTH_A", "あ"].map(|shape| bind(rig(shape, BONES)).eye_degrees()),
        [35.0, 12.0, 12.0]
    );
}

#[test]
fn the_eyes_show_which_way_a_rig_faces() {
    let mut backwards = rig("", BONES);
    backwards.bones[2].position = [-0.03, 0.05, -0.08];
    backwards.bones[3].position = [0.03, 0.05, -0.08];
    let [_, up, _] = carried(&bind(backwards), BoneRole::Jaw, [0.0, 0.0, -1.0], Arkit::JawOpen.into(), 1.0);
    assert!((up + 0.5).abs() < 1e-4, "the chin drops by the sine of 30°, not {up}");
}

#[test]
fn bindings_read_back_and_bad_ones_are_refused() {
    let text = r#"{ "version": 2, "sizes": ["a", "b"], "bones": { "jaw": "Chin", "neck": null }, "lid_degrees": 30 }"#;
    let bindings = Bindings::from_json(text).unwrap();
    assert_eq!(Bindings::from_json(&bindings.to_json()), Ok(bindings));
    for (good, bad, cause) in [("30", "300", "lid_degrees"), ("jaw", "chin", "chin"), ("2,", "3,", "newer")] {
        assert!(Bindings::from_json(&text.replace(good, bad)).unwrap_err().contains(cause));
    }
}
