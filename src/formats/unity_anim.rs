//! Unity's `.anim`: an AnimationClip in YAML, with a curve for each shape that moves and each bone that turns.

use std::fmt::Display;
use std::io::{self, Write};

use glam::{Quat, Vec3};

use super::keys::{self, BoneKeys, BoneThinner, Keys, Thinner};
use super::{Export, FormatError};
use crate::channel::Channel;
use crate::face::rig::{FaceBinding, RigFile};

/// The class ids of Transform and SkinnedMeshRenderer.
const TRANSFORM_CLASS: u32 = 4;
const RENDERER_CLASS: u32 = 137;
const POSITION_ATTRIBUTE: u32 = 1;
const ROTATION_ATTRIBUTE: u32 = 2;
const BLENDSHAPE_BINDING: u32 = 20;
/// Broken tangents, linear on both sides.
const LINEAR_TANGENTS: u32 = 69;

struct ShapeCurve {
    path: String,
    shape: String,
    keys: Keys,
}

struct BoneCurve {
    path: String,
    /// Local rotations or positions, in Unity's axes.
    keys: Keys,
}

#[derive(Default)]
struct Clip {
    shapes: Vec<ShapeCurve>,
    rotations: Vec<BoneCurve>,
    positions: Vec<BoneCurve>,
}

impl Clip {
    /// With no rig to give names, ARKit's on one renderer.
    fn of_channels(export: &Export) -> Result<Self, FormatError> {
        let evaluator = export.evaluator();
        let is_a_shape = |channel: &Channel| matches!(channel, Channel::Arkit(_) | Channel::Own(_));
        let driven = evaluator.driven().filter(|(_, channel)| is_a_shape(channel));
        let (indices, names): (Vec<_>, Vec<_>) =
            driven.map(|(index, channel)| (index, channel.to_string())).unzip();
        let keys = keys::bake(export, evaluator, indices.len(), |frame, weights| {
            for (weight, &index) in weights.iter_mut().zip(&indices) {
                *weight = frame.values[index].clamp(-1.0, 1.0);
            }
        })?;
        let curve = |(shape, keys)| ShapeCurve { path: export.options.mesh_path.clone(), shape, keys };
        Ok(Self { shapes: names.into_iter().zip(keys).map(curve).collect(), ..Self::default() })
    }

    fn of_rig(export: &Export, binding: &FaceBinding) -> Result<Self, FormatError> {
        let rig = &binding.rig;
        let evaluator = export.evaluator();
        let mut driver = binding.driver(&evaluator);
        let moving = (0..rig.shapes.len()).filter(|&at| driver.driven()[at] && !rig.shapes[at].is_empty);
        let mut shapes: Vec<_> = moving.map(|at| (at, Thinner::new(1, export.options.tolerance))).collect();
        let mut bones = BoneThinner::new(binding, export.options.tolerance);
        export.bake(evaluator, |time_s, frame| {
            bones.push(time_s, driver.turns(frame));
            let weights = driver.weights(frame);
            for (at, thinner) in &mut shapes {
                thinner.push(time_s, &[weights[*at]]);
            }
            Ok(())
        })?;

        let in_unity = |path: &str| [&export.options.mesh_path, path].join("/").trim_matches('/').to_owned();
        let mut clip = Self::default();
        for (at, thinner) in shapes {
            let shape = &rig.shapes[at];
            let path = in_unity(&rig.meshes[shape.mesh].path);
            clip.shapes.push(ShapeCurve { path, shape: shape.name.clone(), keys: thinner.finish() });
        }
        for mut keys in bones.finish() {
            let path = in_unity(&rig.bone_path(keys.bone));
            // A curve on the animated object itself would take it from where the game has put it.
            if !path.is_empty() {
                to_unitys_space(rig, &mut keys);
                clip.positions.extend(keys.positions.map(|keys| BoneCurve { path: path.clone(), keys }));
                clip.rotations.push(BoneCurve { path, keys: keys.rotations });
            }
        }
        Ok(clip)
    }
}

/// An FBX file's root has no name, and holds the file's units and axes. Unity has no such node: it puts the
/// units into every position, and the axes into the nodes at the top.
fn to_unitys_space(rig: &RigFile, keys: &mut BoneKeys) {
    let root = rig.lineage(keys.bone).skip(1).last().filter(|&top| rig.bones[top].name.is_empty());
    let units = root.and_then(|root| rig.bones[root].scale).map_or(Vec3::ONE, Vec3::from);
    let axes = match root {
        Some(root) if rig.bones[keys.bone].parent == Some(root) => Quat::from_array(rig.bones[root].rotation),
        _ => Quat::IDENTITY,
    };
    let mirror = rig.unity_mirror();
    for rotation in keys.rotations.values.as_chunks_mut().0 {
        *rotation = mirror.rotation((axes * Quat::from_array(*rotation)).to_array());
    }
    for position in keys.positions.iter_mut().flat_map(|keys| keys.values.as_chunks_mut().0) {
        *position = mirror.position((axes * (units * Vec3::from(*position))).to_array());
    }
}

/// In quotes unless YAML would read it back as the same text.
fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_./-".contains(c))
        && !["y", "n", "yes", "no", "on", "off", "true", "false", "null"].contains(&&*text.to_lowercase());
    if is_plain || text.is_empty() {
        return text.to_owned();
    }
    let escaped = text.chars().map(|c| match u32::from(c) {
        0x20..0x7f if !"\"\\".contains(c) => c.to_string(),
        code @ ..0x1_0000 => format!("\\u{code:04X}"),
        code => format!("\\U{code:08X}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

fn start_list(out: &mut dyn Write, key: &str, length: usize) -> io::Result<()> {
    writeln!(out, "  {key}:{}", if length == 0 { " []" } else { "" })
}

pub(super) fn write(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let Clip { shapes, rotations, positions } = match export.loaded_face.binding(export.preset) {
        Some(binding) => Clip::of_rig(export, &binding)?,
        None => Clip::of_channels(export)?,
    };
    let name = scalar(&export.options.name);
    let fps = export.curve_fps();
    let stop_s = (export.last_curve_frame() as f64 / fps) as f32;
    writeln!(
        out,
        "%YAML 1.1
%TAG !u! tag:unity3d.com,2011:
--- !u!74 &7400000
AnimationClip:
  m_ObjectHideFlags: 0
  m_Name: {name}
  serializedVersion: 6
  m_Legacy: 0
  m_Compressed: 0
  m_UseHighQualityCurve: 1"
    )?;
    start_list(out, "m_RotationCurves", rotations.len())?;
    for BoneCurve { path, keys } in &rotations {
        write_keys(out, keys, 1.0, |[x, y, z, w]| format!("{{x: {x}, y: {y}, z: {z}, w: {w}}}"))?;
        writeln!(out, "    path: {}", scalar(path))?;
    }
    writeln!(out, "  m_CompressedRotationCurves: []\n  m_EulerCurves: []")?;
    start_list(out, "m_PositionCurves", positions.len())?;
    for BoneCurve { path, keys } in &positions {
        write_keys(out, keys, 1.0, |[x, y, z]| format!("{{x: {x}, y: {y}, z: {z}}}"))?;
        writeln!(out, "    path: {}", scalar(path))?;
    }
    writeln!(out, "  m_ScaleCurves: []")?;
    start_list(out, "m_FloatCurves", shapes.len())?;
    for ShapeCurve { path, shape, keys } in &shapes {
        write_keys(out, keys, export.options.full_weight, |[weight]| weight)?;
        writeln!(out, "    attribute: {}", scalar(&format!("blendShape.{shape}")))?;
        writeln!(
            out,
            "    path: {}\n    classID: {RENDERER_CLASS}\n    script: {{fileID: 0}}",
            scalar(path)
        )?;
    }
    writeln!(out, "  m_PPtrCurves: []\n  m_SampleRate: {fps}\n  m_WrapMode: 0\n  m_ClipBindingConstant:")?;
    start_list(out, "  genericBindings", positions.len() + rotations.len() + shapes.len())?;
    for (curves, attribute) in [(&positions, POSITION_ATTRIBUTE), (&rotations, ROTATION_ATTRIBUTE)] {
        for BoneCurve { path, .. } in curves {
            write_binding(out, path, attribute, TRANSFORM_CLASS, 0)?;
        }
    }
    for ShapeCurve { path, shape, .. } in &shapes {
        write_binding(out, path, crc32fast::hash(shape.as_bytes()), RENDERER_CLASS, BLENDSHAPE_BINDING)?;
    }
    // The editor's curves would be a second copy. Clips that Unity takes from a model have none either.
    Ok(writeln!(
        out,
        "    pptrCurveMapping: []
  m_AnimationClipSettings:
    serializedVersion: 2
    m_StartTime: 0
    m_StopTime: {stop_s}
    m_LoopTime: 0
  m_EditorCurves: []
  m_EulerEditorCurves: []
  m_Events: []"
    )?)
}

fn write_binding(
    out: &mut dyn Write,
    path: &str,
    attribute: u32,
    class: u32,
    custom_type: u32,
) -> io::Result<()> {
    let path = crc32fast::hash(path.as_bytes());
    writeln!(
        out,
        "    - serializedVersion: 2
      path: {path}
      attribute: {attribute}
      script: {{fileID: 0}}
      typeID: {class}
      customType: {custom_type}
      isPPtrCurve: 0"
    )
}

/// Unity joins keys with cubics, which are straight only if each slope points at the next key.
fn write_keys<const N: usize, T: Display>(
    out: &mut dyn Write,
    keys: &Keys,
    scale: f64,
    text: impl Fn([f32; N]) -> T,
) -> io::Result<()> {
    let times_s = &keys.times_s;
    let rows = keys.values.as_chunks::<N>().0;
    // Adding 0 turns −0 into 0.
    let written =
        |numbers: [f64; N]| text(numbers.map(|number| ((number * 1e5).round() / 1e5 * scale) as f32 + 0.0));
    let slope_to = |key: usize| {
        if !(1..rows.len()).contains(&key) {
            return [0.0; N];
        }
        std::array::from_fn(|at| {
            f64::from(rows[key][at] - rows[key - 1][at]) / (times_s[key] - times_s[key - 1])
        })
    };
    let weight = text([1.0 / 3.0; N]);
    writeln!(out, "  - curve:\n      serializedVersion: 2\n      m_Curve:")?;
    for (key, (&time_s, row)) in times_s.iter().zip(rows).enumerate() {
        let time_s = time_s as f32;
        let value = written(row.map(f64::from));
        let in_slope = written(slope_to(key));
        let out_slope = written(slope_to(key + 1));
        writeln!(
            out,
            "      - serializedVersion: 3
        time: {time_s}
        value: {value}
        inSlope: {in_slope}
        outSlope: {out_slope}
        tangentMode: {LINEAR_TANGENTS}
        weightedMode: 0
        inWeight: {weight}
        outWeight: {weight}"
        )?;
    }
    writeln!(out, "      m_PreInfinity: 2\n      m_PostInfinity: 2\n      m_RotationOrder: 4")
}
