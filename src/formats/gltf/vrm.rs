//! VRM's expressions and humanoid bones, of versions 0.x and 1.0.

use std::collections::HashMap;

use glam::Vec4;
use serde_json::Value;

use super::file::File;
use super::geometry::Surface;
use super::schema::{Root, float, floats, index, list};
use super::{materials, shapes, unity_material};
use crate::engine::rig::BoneRole;
use crate::face::model::{Factor, MaterialChange, Model};
use crate::face::rig::{EXPRESSION_PREFIX, Expression, Mesh, Override, RigFile};
use crate::formats::FormatError;

/// Each preset in 0.x and in 1.0, and its place among an expression's overrides.
const PRESETS: &[(&str, &str, Option<usize>)] = &[
    ("a", "aa", Some(0)),
    ("i", "ih", Some(0)),
    ("u", "ou", Some(0)),
    ("e", "ee", Some(0)),
    ("o", "oh", Some(0)),
    ("blink", "blink", Some(1)),
    ("blink_l", "blinkLeft", Some(1)),
    ("blink_r", "blinkRight", Some(1)),
    ("lookup", "lookUp", Some(2)),
    ("lookdown", "lookDown", Some(2)),
    ("lookleft", "lookLeft", Some(2)),
    ("lookright", "lookRight", Some(2)),
    ("joy", "happy", None),
    ("angry", "angry", None),
    ("sorrow", "sad", None),
    ("fun", "relaxed", None),
];

/// The node that the file's humanoid gives a role.
pub(super) fn node_of(root: &Root, role: BoneRole) -> Option<usize> {
    let old_bones = list(&root.extensions["VRM"]["humanoid"]["humanBones"]);
    let old = old_bones.iter().find(|bone| bone["bone"] == role.name());
    index(&old.unwrap_or(&root.extensions["VRMC_vrm"]["humanoid"]["humanBones"][role.name()])["node"])
}

/// An expression of either version.
struct Declared<'a> {
    name: &'a str,
    json: &'a Value,
    binds: Vec<(usize, f32)>,
    targets: Vec<Target>,
}

/// What an expression makes of a material's factor at full weight.
struct Target {
    /// An index into the file's materials.
    material: usize,
    factor: Factor,
    value: Vec4,
    /// 1 for each of the factor's four numbers that it sets.
    parts: Vec4,
}

/// Adds the expressions that move a shape or change a material that shows.
pub(super) fn add_expressions(
    file: &File,
    surfaces: &HashMap<Option<usize>, Surface>,
    rig: &mut RigFile,
    model: &mut Model,
) -> Result<(), FormatError> {
    let mut declared = old_expressions(file, rig)?;
    declared.extend(new_expressions(file, rig)?);
    shapes::check_count(rig.shapes.len() + declared.len())?;
    for Declared { name, json, binds, targets } in declared {
        let earlier_changes = model.material_changes.len();
        for Target { material, factor, value, parts } in targets {
            let Some(&Surface { material, .. }) = surfaces.get(&Some(material)) else { continue };
            let by = parts * (value - model.materials[material].factor(factor));
            model.material_changes.push(MaterialChange {
                expression: rig.expressions.len(),
                material,
                factor,
                by,
            });
        }
        if binds.is_empty() && model.material_changes.len() == earlier_changes {
            continue;
        }
        rig.expressions.push(Expression {
            name: file.keep_name(&format!("{EXPRESSION_PREFIX}{name}"))?,
            binds,
            is_binary: json["isBinary"] == true,
            group: PRESETS.iter().find(|(_, new, _)| *new == name).and_then(|&(.., group)| group),
            overrides: ["overrideMouth", "overrideBlink", "overrideLookAt"].map(|key| {
                match json[key].as_str() {
                    Some("block") => Override::Block,
                    Some("blend") => Override::Blend,
                    _ => Override::None,
                }
            }),
        });
    }
    model.material_changes.sort_by_key(|change| change.material);
    Ok(())
}

fn old_expressions<'a>(file: &'a File, rig: &RigFile) -> Result<Vec<Declared<'a>>, FormatError> {
    let root = &file.root;
    // Of materials that share a name, the first counts.
    let materials_by_name: HashMap<_, _> = root
        .materials
        .iter()
        .enumerate()
        .rev()
        .map(|(at, material)| (material["name"].as_str(), at))
        .collect();
    let target = |json: &Value| {
        let property = json["propertyName"].as_str()?;
        let (factor, value) = unity_material::factor(property, &json["targetValue"])?;
        let material = *materials_by_name.get(&json["materialName"].as_str())?;
        Some(Target { material, factor, value, parts: unity_material::parts_set_by(property) })
    };
    let declared = |json: &'a Value| {
        let given = json["presetName"].as_str().unwrap_or_default();
        let preset = PRESETS.iter().find(|(old, ..)| old.eq_ignore_ascii_case(given));
        Ok(Declared {
            name: preset.map_or(json["name"].as_str().unwrap_or_default(), |(_, new, _)| new),
            json,
            binds: binds(file, rig, &json["binds"], 0.01, "mesh", |mesh| root.nodes[mesh.node].mesh)?,
            targets: list(&json["materialValues"]).iter().filter_map(target).collect(),
        })
    };
    list(&root.extensions["VRM"]["blendShapeMaster"]["blendShapeGroups"]).iter().map(declared).collect()
}

fn new_expressions<'a>(file: &'a File, rig: &RigFile) -> Result<Vec<Declared<'a>>, FormatError> {
    let root = &file.root;
    let of_colour = |json: &Value| {
        let factor = match json["type"].as_str()? {
            "color" => Factor::Colour,
            "emissionColor" => Factor::Emission,
            "shadeColor" => Factor::Shade,
            "matcapColor" => Factor::Matcap,
            "rimColor" => Factor::Rim,
            "outlineColor" => Factor::Outline,
            _ => return None,
        };
        let value = floats(&json["targetValue"])?.into();
        Some(Target { material: index(&json["material"])?, factor, value, parts: Vec4::ONE })
    };
    let of_texture = |json: &Value| {
        let value = materials::uv_factor(json);
        Some(Target { material: index(&json["material"])?, factor: Factor::Uv, value, parts: Vec4::ONE })
    };
    let declared = |(name, json): (&'a String, &'a Value)| {
        let colours = list(&json["materialColorBinds"]).iter().filter_map(of_colour);
        let textures = list(&json["textureTransformBinds"]).iter().filter_map(of_texture);
        let binds = binds(file, rig, &json["morphTargetBinds"], 1.0, "node", |mesh| Some(mesh.node))?;
        Ok(Declared { name, json, binds, targets: colours.chain(textures).collect() })
    };
    let lists = ["preset", "custom"].map(|kind| root.extensions["VRMC_vrm"]["expressions"][kind].as_object());
    lists.into_iter().flatten().flatten().map(declared).collect()
}

/// Shapes with their weights. Under `key`, each bind has the number that `number_of` gives for its mesh.
fn binds(
    file: &File,
    rig: &RigFile,
    json: &Value,
    weight_scale: f32,
    key: &str,
    number_of: impl Fn(&Mesh) -> Option<usize>,
) -> Result<Vec<(usize, f32)>, FormatError> {
    let mut binds = Vec::new();
    // Any number of nodes may show the mesh that a bind names.
    file.kept.spend(list(json).len(), rig.meshes.len() * size_of::<(usize, f32)>())?;
    for bind in list(json) {
        let Some((number, shape)) = index(&bind[key]).zip(index(&bind["index"])) else { continue };
        let weight = float(&bind["weight"]).map_or(1.0, |weight| weight * weight_scale).clamp(0.0, 1.0);
        let meshes = rig.meshes.iter().filter(|mesh| number_of(mesh) == Some(number));
        binds.extend(meshes.filter_map(|mesh| Some((mesh.shapes.clone().nth(shape)?, weight))));
    }
    Ok(binds)
}
