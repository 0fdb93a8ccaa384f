//! Unity's `.anim`: an AnimationClip in YAML, with a curve for each shape that moves and each bone that turns.

use std::fmt::Display;
use std::io::{self, Write};

use super::keys::{BoneThinner, Keys, Thinner};
use super::{Export, FormatError};
use crate::channel::Channel;

/// The class ids of Transform and SkinnedMeshRenderer.
const TRANSFORM_CLASS: u32 = 4;
const RENDERER_CLASS: u32 = 137;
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
    /// Local rotations in Unity's axes.
    keys: Keys,
}

fn bake(export: &Export) -> Result<(Vec<ShapeCurve>, Vec<BoneCurve>), FormatError> {
    let evaluator = export.evaluator();
    let binding = export.loaded_face.binding(export.preset);
    let mut driver = binding.as_ref().map(|binding| binding.driver(&evaluator));
    let in_unity = |path: &str| [&export.options.mesh_path, path].join("/").trim_matches('/').to_owned();
    // Each is an index into a frame's weights, a path and a name.
    let shapes: Vec<(usize, String, String)> = match binding.as_ref().zip(driver.as_ref()) {
        Some((binding, driver)) => {
            let rig = &binding.rig;
            let moving = rig
                .shapes
                .iter()
                .enumerate()
                .filter(|&(index, shape)| driver.driven()[index] && !shape.is_empty);
            moving
                .map(|(index, shape)| (index, in_unity(&rig.meshes[shape.mesh].path), shape.name.clone()))
                .collect()
        }
        // With no rig to give names, ARKit's on one renderer.
        None => {
            let driven = evaluator
                .driven()
                .filter(|(_, channel)| matches!(channel, Channel::Arkit(_) | Channel::Own(_)));
            driven
                .map(|(index, channel)| (index, export.options.mesh_path.clone(), channel.to_string()))
                .collect()
        }
    };
    let mut thinners = vec![Thinner::new(1, export.options.tolerance); shapes.len()];
    let mut bones = BoneThinner::new(export.options.tolerance);
    export.bake(evaluator, |time_s, frame| {
        let weights = match &mut driver {
            Some(driver) => {
                bones.push(time_s, driver.turns(frame));
                driver.weights(frame)
            }
            None => &frame.values,
        };
        for (thinner, &(index, ..)) in thinners.iter_mut().zip(&shapes) {
            thinner.push(time_s, &[weights[index].clamp(-1.0, 1.0)]);
        }
        Ok(())
    })?;

    let shapes = shapes.into_iter().zip(thinners);
    let shapes = shapes.map(|((_, path, shape), thinner)| ShapeCurve { path, shape, keys: thinner.finish() });
    let mut bone_curves = Vec::new();
    if let Some(binding) = &binding {
        for (bone, mut keys) in bones.finish() {
            for rotation in keys.values.as_chunks_mut().0 {
                *rotation = binding.rig.unity_mirror().rotation(*rotation);
            }
            bone_curves.push(BoneCurve { path: in_unity(&binding.rig.bone_path(bone)), keys });
        }
    }
    Ok((shapes.collect(), bone_curves))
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
    let (shapes, bones) = bake(export)?;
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
    start_list(out, "m_RotationCurves", bones.len())?;
    for BoneCurve { path, keys } in &bones {
        write_keys(out, keys, 1.0, |[x, y, z, w]| format!("{{x: {x}, y: {y}, z: {z}, w: {w}}}"))?;
        writeln!(out, "    path: {}", scalar(path))?;
    }
    for key in ["m_CompressedRotationCurves", "m_EulerCurves", "m_PositionCurves", "m_ScaleCurves"] {
        start_list(out, key, 0)?;
    }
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
    start_list(out, "  genericBindings", bones.len() + shapes.len())?;
    for BoneCurve { path, .. } in &bones {
        write_binding(out, path, ROTATION_ATTRIBUTE, TRANSFORM_CLASS, 0)?;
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
