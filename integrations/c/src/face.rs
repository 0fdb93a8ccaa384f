//! Describing a character's shapes and bones.

use std::ffi::c_char;

use mouthpiece_host::Face;
use mouthpiece_runtime::engine::rig::{Axes, Bone, BoneKind, BoneRole, Override};

use crate::arguments::{choice, exclusive, free, list, optional_text, place, shared, text};
use crate::player::MouthpieceShapeWeight;
use crate::status::{MouthpieceStatus, guarded};

/// A character's shapes and bones. Each kind is counted from 0, in the order in which it is added.
pub struct MouthpieceFace(pub(crate) Face);

/// It looks along +z with +y up and its left hand at +x, as in glTF, Godot and three.js.
pub const MOUTHPIECE_AXES_GLTF: i32 = 0;
/// It looks along -z with +y up and its left hand at -x.
pub const MOUTHPIECE_AXES_VRM_0: i32 = 1;
/// It looks along +z with +y up and its left hand at -x.
pub const MOUTHPIECE_AXES_UNITY: i32 = 2;
/// It looks along -y with +z up and its left hand at +x.
pub const MOUTHPIECE_AXES_BLENDER: i32 = 3;
/// It looks along +y with +z up and its left hand at +x, as Unreal's skeletal meshes do.
pub const MOUTHPIECE_AXES_UNREAL: i32 = 4;
const UNREAL: Axes = Axes { forward: [0.0, 1.0, 0.0], up: [0.0, 0.0, 1.0], left: [1.0, 0.0, 0.0] };
const AXES: [Axes; 5] = [Axes::GLTF, Axes::VRM_0, Axes::UNITY, Axes::BLENDER, UNREAL];

/// A part of a skeleton.
pub const MOUTHPIECE_BONE_JOINT: i32 = 0;
/// A node that only holds others.
pub const MOUTHPIECE_BONE_GROUP: i32 = 1;
/// A node that holds a mesh.
pub const MOUTHPIECE_BONE_MESH: i32 = 2;
const BONE_KINDS: [BoneKind; 3] = [BoneKind::Joint, BoneKind::Group, BoneKind::Mesh];

/// `axes` is a MOUTHPIECE_AXES constant, for the space of the topmost bones.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_face_new(axes: i32, face: *mut *mut MouthpieceFace) -> MouthpieceStatus {
    guarded(|| unsafe {
        let made = MouthpieceFace(Face::new(choice(&AXES, axes, "axes")?));
        place(face, "face")?.write(Box::into_raw(Box::new(made)));
        Ok(())
    })
}

/// A player keeps its own copy of a face that it was bound to. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_face_free(face: *mut MouthpieceFace) {
    unsafe { free(face) }
}

/// The shapes that follow are this mesh's. `path` is its name, after any ancestors' names and slashes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_face_add_mesh(
    face: *mut MouthpieceFace,
    path: *const c_char,
) -> MouthpieceStatus {
    guarded(|| unsafe {
        exclusive(face, "face")?.0.add_mesh(text(path, "path")?);
        Ok(())
    })
}

/// `is_empty` is for a shape that is known to move no vertex, as converters add.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_face_add_shape(
    face: *mut MouthpieceFace,
    name: *const c_char,
    is_empty: bool,
) -> MouthpieceStatus {
    guarded(|| unsafe { Ok(exclusive(face, "face")?.0.add_shape(text(name, "name")?, is_empty)?) })
}

/// Adds a mesh's vertices at rest, or the corners of a box around them: `count` times x, y, z, in the space of the
/// topmost bones. A model that has no head or neck bone needs them to turn. `is_last_mesh` says that they belong to
/// the mesh that was added last, and not to one without shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_face_add_points(
    face: *mut MouthpieceFace,
    points: *const f32,
    count: usize,
    is_last_mesh: bool,
) -> MouthpieceStatus {
    guarded(|| unsafe {
        let points = list(points.cast::<[f32; 3]>(), count, "points")?;
        Ok(exclusive(face, "face")?.0.add_points(points, is_last_mesh)?)
    })
}

/// Adds a bone after its parent; a topmost bone's is -1. `kind` is a MOUTHPIECE_BONE constant.
/// `role` is "neck", "head", "leftEye", "rightEye", "jaw", "leftLid" or "rightLid". With any other, or null,
/// its name decides. `rest` is 7 numbers in its parent's space: rotation x, y, z, w, and position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_face_add_bone(
    face: *mut MouthpieceFace,
    name: *const c_char,
    parent: i32,
    kind: i32,
    role: *const c_char,
    rest: *const f32,
) -> MouthpieceStatus {
    guarded(|| unsafe {
        let [x, y, z, w, position @ ..] = *shared(rest.cast::<[f32; 7]>(), "rest")?;
        Ok(exclusive(face, "face")?.0.add_bone(Bone {
            position,
            kind: choice(&BONE_KINDS, kind, "kind")?,
            role: BoneRole::from_name(optional_text(role, "role")?),
            ..Bone::new(text(name, "name")?, usize::try_from(parent).ok(), [x, y, z, w])
        })?)
    })
}

/// Adds a VRM expression by its VRM 1.0 name, after its shapes. `overrides` is 3 numbers that say what it does to
/// the vowels, the blinks and the gaze: 0 for nothing, 1 to block them, 2 to blend.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mouthpiece_face_add_expression(
    face: *mut MouthpieceFace,
    name: *const c_char,
    shapes: *const MouthpieceShapeWeight,
    count: usize,
    is_binary: bool,
    overrides: *const i32,
) -> MouthpieceStatus {
    guarded(|| unsafe {
        let binds = list(shapes, count, "shapes")?.iter().map(|bind| (bind.shape as usize, bind.weight));
        let [mouth, blink, gaze] = shared(overrides.cast::<[i32; 3]>(), "overrides")?
            .map(|rule| choice(&[Override::None, Override::Block, Override::Blend], rule, "overrides"));
        let face = &mut exclusive(face, "face")?.0;
        Ok(face.add_expression(text(name, "name")?, binds.collect(), is_binary, [mouth?, blink?, gaze?])?)
    })
}
