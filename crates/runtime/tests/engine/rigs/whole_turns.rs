//! A head with no head or neck bone turns whole, about its neck.

use mouthpiece_runtime::channel::{Arkit, Channel, Rotation};
use mouthpiece_runtime::engine::rig::{Axes, Binding, Bone, BoneKind, BoneTurn, Bounds, Rig};
use mouthpiece_runtime::engine::{Inputs, Layer, LipSync, Preset};

use super::{UNTURNED, Vector, bind, bind_with, rig, rotated};

/// A head that is 0.2 tall, and where its neck is.
const HEAD: Bounds = Bounds { min: [0.9, 1.5, -0.1], max: [1.1, 1.7, 0.1] };
const NECK: Vector = [1.0, 1.55, -0.015];

fn node(name: &str, kind: BoneKind, parent: Option<usize>, position: Vector) -> Bone {
    Bone { kind, position, ..Bone::new(name, parent, UNTURNED) }
}

fn head_with(bones: Vec<Bone>) -> Rig {
    let mut head = Rig { bones, ..rig("jawOpen", "") };
    head.meshes[0].bounds = Some(HEAD);
    head
}

fn turns(binding: &Binding, fed: &[(Channel, f32)]) -> Vec<BoneTurn> {
    let mut player = LipSync::new(Preset { composition: None, ..Preset::natural() }).unwrap();
    player.set_inputs(Inputs::unacted());
    player.bind(binding.clone());
    for (channel, value) in fed {
        player.feed(Layer::Custom, channel, *value);
    }
    assert_no_alloc::assert_no_alloc(|| _ = player.update(0.0, 0));
    player.bone_turns().to_vec()
}

fn turned_left(binding: &Binding) -> Vec<BoneTurn> {
    turns(binding, &[(Rotation::HeadYaw.into(), 90.0)])
}

/// Where a point in a bone's own space is in the rig's.
fn placed(rig: &Rig, turns: &[BoneTurn], bone: usize, point: Vector) -> Vector {
    rig.lineage(bone).fold(point, |point, at| {
        let rest = &rig.bones[at];
        let turn = turns.iter().find(|turn| turn.bone == at);
        let (rotation, position) =
            turn.map_or((rest.rotation, rest.position), |turn| (turn.rotation, turn.position));
        let scale = rest.scale.unwrap_or([1.0; 3]);
        let point = rotated(rotation, std::array::from_fn(|axis| point[axis] * scale[axis]));
        std::array::from_fn(|axis| point[axis] + position[axis])
    })
}

/// That a quarter turn to the left about [`NECK`] has taken a point of a bone where it should.
#[track_caller]
fn assert_swung(rig: &Rig, turns: &[BoneTurn], bone: usize) {
    let point = [0.3, -0.2, 0.5];
    let [x, y, z] = placed(rig, &[], bone, point);
    let expected = [NECK[0] + (z - NECK[2]), y, NECK[2] - (x - NECK[0])];
    let found = placed(rig, turns, bone, point);
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4), "{found:?} is not {expected:?}");
}

#[test]
fn the_highest_nodes_with_meshes_swing_together_and_others_stay() {
    let mut head = head_with(vec![
        node("Face", BoneKind::Mesh, None, [0.0; 3]),
        node("Props", BoneKind::Group, None, [0.5, 1.0, 0.0]),
        node("Hat", BoneKind::Mesh, Some(1), [0.5, 0.7, 0.0]),
        node("Camera", BoneKind::Group, None, [0.0, 1.0, 3.0]),
    ]);
    head.bones[1].rotation = [0.5, -0.5, 0.5, 0.5];
    let binding = bind(head.clone());
    let turns = turned_left(&binding);
    assert_eq!(Vec::from_iter(turns.iter().map(|turn| turn.bone)), [0, 1]);
    assert_swung(&head, &turns, 0);
    assert_swung(&head, &turns, 2);
    assert!(binding.follows(&Rotation::HeadPitch.into()));
    assert_eq!(self::turns(&binding, &[]), [], "nothing turns the head");
}

#[test]
fn a_nameless_root_of_known_scale_stays_where_its_game_puts_it() {
    let root =
        Bone { scale: Some([0.01; 3]), rotation: [0.5; 4], ..node("", BoneKind::Group, None, [1.0; 3]) };
    let mut head = head_with(vec![root, node("Face", BoneKind::Mesh, Some(0), [0.0, 160.0, 0.0])]);
    for (scale, turned) in [(Some([0.01; 3]), 1), (None, 0)] {
        head.bones[0].scale = scale;
        let turns = turned_left(&bind(head.clone()));
        assert_eq!(Vec::from_iter(turns.iter().map(|turn| turn.bone)), [turned]);
        assert_swung(&head, &turns, 1);
    }
}

#[test]
fn a_jaw_at_the_top_opens_while_it_swings() {
    let jaw = node("Jaw", BoneKind::Joint, None, [1.0, 1.55, 0.02]);
    let puppet = Rig { bones: vec![jaw], bounds: Some(HEAD), ..Rig::default() };
    let turns = turns(&bind(puppet), &[(Rotation::HeadYaw.into(), 90.0), (Arkit::JawOpen.into(), 1.0)]);
    let [jaw] = turns[..] else { panic!("{turns:?}") };
    let [left, up, _] = rotated(jaw.rotation, Axes::GLTF.forward);
    assert!((left - 0.866).abs() < 1e-3 && (up + 0.5).abs() < 1e-3, "{left} {up}");
    assert!((jaw.position[0] - 1.035).abs() < 1e-4, "{:?}", jaw.position);
}

#[test]
fn the_neck_of_a_whole_body_is_near_its_top() {
    let mut body = head_with(vec![node("Body", BoneKind::Mesh, None, [0.0; 3])]);
    body.meshes[0].bounds = Some(Bounds { min: [-0.9, 0.0, -0.12], max: [0.9, 1.8, 0.12] });
    let turns = turns(&bind(body.clone()), &[(Rotation::HeadRoll.into(), 10.0)]);
    let [left, ..] = placed(&body, &turns, 0, [0.0, 1.6, 0.0]);
    assert!(left.abs() < 0.03, "the mouth swings {left} m");
}

#[test]
fn a_model_turns_whole_only_with_a_box_and_if_it_never_had_a_head_bone() {
    let face = || vec![node("Face", BoneKind::Mesh, None, [0.0; 3])];
    assert!(bind(head_with(face())).turns_whole());
    assert!(!bind(Rig { bones: face(), ..rig("jawOpen", "") }).turns_whole());
    assert!(!bind(head_with(rig("", "Neck, Head").bones)).turns_whole());
    assert!(!bind_with(head_with(face()), r#""bones": { "head": null }"#).turns_whole());
}
