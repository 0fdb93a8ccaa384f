//! Which shapes move, and how far.

use std::collections::BTreeMap;
use std::sync::Arc;

use mouthpiece::channel::{Arkit, Channel};
use mouthpiece::engine::{Evaluator, Expression, Inputs, LayerSource, Preset};
use mouthpiece::face::rig::{Drive, Report};
use mouthpiece::face::{LoadedFace, SetupEdit};
use mouthpiece::formats::character::save_setup;
use mouthpiece::track::{Track, Viseme};
use serde_json::json;

use crate::gltf::Gltf;
use crate::support::*;

/// The documented pose table at full intensity, with unweighted layers.
fn plain_preset() -> Preset {
    let mut preset = Preset::shipped("reference").unwrap();
    (preset.envelope.intensity, preset.composition) = (1.0, None);
    preset
}

fn weights_with(loaded_face: &LoadedFace, preset: &Preset, inputs: &Inputs, viseme: Viseme) -> Vec<f32> {
    let mut evaluator = Evaluator::new(&Track::default(), preset, inputs);
    loaded_face.binding(preset).unwrap().driver(&evaluator).weights(evaluator.holding(viseme, 0.0)).to_vec()
}

fn weights(loaded_face: &LoadedFace, viseme: Viseme) -> Vec<f32> {
    weights_with(loaded_face, &plain_preset(), &Inputs::default(), viseme)
}

fn feeling(expression: Expression) -> Inputs {
    Inputs { emotion: LayerSource::Expression(expression).into(), ..Inputs::default() }
}

fn edit(loaded_face: &mut LoadedFace, edit: SetupEdit) {
    edit.apply(Arc::make_mut(&mut loaded_face.setup));
}

#[test]
fn every_copy_of_a_shape_moves_and_others_keep_their_rest_weight() {
    let mut gltf = Gltf::with(&[("Teeth", "Jaw_Open"), ("Head", "jawOpen Ears browInnerUp")]);
    gltf.json["meshes"][1]["weights"] = json!([0.1, 0.5, 0.25]);
    let loaded_face = load(&gltf);
    assert_eq!(weights(&loaded_face, Viseme::Aa), [0.72, 0.72, 0.5, 0.25]);
    let binding = loaded_face.binding(&plain_preset()).unwrap();
    assert_eq!(
        binding.describe(&binding.links[&Arkit::JawOpen.into()]),
        "jawOpen on Head + Jaw_Open on Teeth"
    );
}

#[test]
fn a_movement_with_two_names_is_made_once_and_one_in_parts_whole() {
    let loaded_face = load(&Gltf::with(&[(
        "Head",
        "A25_Jaw_Open Jaw_Open mouthOpen Mouth_Funnel_Up_L Mouth_Funnel_Down_R",
    )]));
    assert_eq!(weights(&loaded_face, Viseme::Oh), [0.48, 0.0, 0.0, 0.55, 0.55]);
}

#[test]
fn a_rig_with_both_kinds_is_driven_by_one_and_still_smiles() {
    let mut loaded_face = load(&Gltf::with(&[
        ("Head", "jawOpen mouthFunnel viseme_aa mouthSmileLeft"),
        ("Tongue", "viseme_aa"),
    ]));
    let happy = |loaded_face: &LoadedFace| {
        weights_with(loaded_face, &plain_preset(), &feeling(Expression::Happy), Viseme::Aa)
    };
    assert_eq!(happy(&loaded_face), [0.72, 0.0, 0.0, 0.8, 1.0]);
    edit(&mut loaded_face, SetupEdit::SetDrive(Some(Drive::Visemes)));
    assert_eq!(happy(&loaded_face), [0.0, 0.0, 1.0, 0.8, 1.0]);
}

#[test]
fn visemes_do_the_talking_if_the_jaw_shape_is_empty() {
    let mut gltf = Gltf::with(&[("Head", "jawOpen mouthFunnel viseme_aa")]);
    gltf.primitive()["targets"][0] = json!({});
    assert_eq!(weights(&load(&gltf), Viseme::Aa), [0.0, 0.0, 1.0]);
}

#[test]
fn a_rig_of_five_vowels_makes_consonants_and_shuts_on_p() {
    for names in [
        "Fcl_MTH_A Fcl_MTH_I Fcl_MTH_U Fcl_MTH_E Fcl_MTH_O",
        "vrc.v_aa vrc.v_ih vrc.v_ou vrc.v_e vrc.v_oh",
        "あ い う え お",
    ] {
        let loaded_face = load(&Gltf::with(&[("Face", names)]));
        assert_eq!(weights(&loaded_face, Viseme::Ou), [0.0, 0.0, 1.0, 0.0, 0.0], "{names}");
        let report = Report::new(
            &loaded_face.binding(&Preset::natural()).unwrap(),
            &loaded_face.setup.bindings,
            &Preset::natural(),
        );
        assert_eq!(report.alike, [[Viseme::Sil, Viseme::PP]], "{names}");
    }
}

#[test]
fn vrm_expressions_bind_by_mesh_in_version_0_and_by_node_in_1() {
    let mut gltf = Gltf::with(&[("Body", "x"), ("Face", "y z")]);
    gltf.json["nodes"].as_array_mut().unwrap().swap(0, 1);
    let group =
        json!({ "name": "open", "presetName": "a", "binds": [{ "mesh": 1, "index": 1, "weight": 50 }] });
    gltf.json["extensions"] = json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": [group] } } });
    assert_eq!(weights(&load(&gltf), Viseme::Aa), [0.0, 0.5, 0.0]);

    let binds = |index| json!([{ "node": 0, "index": index, "weight": 1.0 }]);
    for (is_binary, rule, expected) in [
        (false, "none", [0.8, 1.0]),
        (false, "blend", [0.8, 0.2]),
        (false, "block", [0.8, 0.0]),
        (true, "blend", [1.0, 0.0]),
    ] {
        let happy = json!({ "morphTargetBinds": binds(0), "isBinary": is_binary, "overrideMouth": rule });
        let preset = json!({ "aa": { "morphTargetBinds": binds(1) }, "happy": happy });
        gltf.json["extensions"] = json!({ "VRMC_vrm": { "expressions": { "preset": preset } } });
        let found = weights_with(&load(&gltf), &plain_preset(), &feeling(Expression::Happy), Viseme::Aa);
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{rule}: {found:?}");
    }
}

#[test]
fn a_pose_can_use_the_rigs_own_shape() {
    let mut preset = plain_preset();
    preset.poses[Viseme::TH].insert(Channel::from_name("Tongue_Tip"), 0.5);
    assert_eq!(
        weights_with(&load(&Gltf::with(&[("Head", "Tongue_Tip")])), &preset, &Inputs::default(), Viseme::TH),
        [0.5]
    );
}

#[test]
fn inspect_reports_what_is_bound_missing_and_alike() {
    let folder = tempfile::tempdir().unwrap();
    let list = write(
        &folder,
        "head.txt",
        "# From the engine\r\nRoot/Head\tJaw_Open\r\nRoot/Head\tLip_Curl\r\n\tviseme_U\r\n",
    );
    let facts = inspect(&list);
    assert_eq!(facts["bound"], json!(["jawOpen", "ou"]));
    assert_eq!(facts["own_shapes"], json!({ "Lip_Curl": "Mouth" }));
    assert!(facts["missing"].as_array().unwrap().contains(&"mouthPucker".into()));

    let facts = inspect(&Gltf::with(&[("Head", "jawOpen")]).save(&folder));
    assert!(facts["look_alike"].to_string().contains("sil = PP"), "{facts}");
    assert!(
        inspect(&Gltf::with(&[("Head", "")]).save(&folder))["warnings"]
            .to_string()
            .contains("no morph targets")
    );
    assert_refused(read(&write(&folder, "cut.txt", "Head\tjawOpen\nHead\tmouthClose\nHe")), "line 3");
}

#[test]
fn hand_bindings_are_kept_beside_the_face_and_newer_ones_are_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = Gltf::with(&[("Head", "jawOpen Key_1")]).save(&folder);
    let (mut loaded_face, _) = read(&path).unwrap();
    edit(
        &mut loaded_face,
        SetupEdit::Bind(Arkit::JawOpen.into(), Some(BTreeMap::from([("Key_1".into(), 0.5)]))),
    );
    save_setup(&loaded_face.face, &loaded_face.setup, None).unwrap();
    assert_eq!(weights(&read(&path).unwrap().0, Viseme::Aa), [0.0, 0.36]);

    let side_file = write(&folder, "face.glb.bindings.json", include_str!("../fixtures/bindings-v1.json"));
    assert_eq!(read(&path).unwrap().0.setup, loaded_face.setup);
    let newer = r#"{ "version": 3 }"#;
    std::fs::write(&side_file, newer).unwrap();
    assert_refused(read(&path), "newer");
    assert_refused(save_setup(&loaded_face.face, &loaded_face.setup, None), "newer");
    assert_eq!(std::fs::read_to_string(side_file).unwrap(), newer);
}
