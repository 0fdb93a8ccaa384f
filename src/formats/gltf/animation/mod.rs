//! The user's own model, whole in one file, with a line as its first animation.

mod document;
mod uncompress;

use std::io::Write;

use base64::engine::general_purpose::STANDARD;
use glam::Mat4;
use serde_json::{Value, json};

use super::file::{BINARY_CHUNK, File, GLB_MAGIC, JSON_CHUNK};
use super::schema::{floats, list};
use crate::face::rig::{FaceBinding, RigFile};
use crate::formats::keys::{BoneKeys, BoneThinner, Keys, Thinner};
use crate::formats::{self, Export, FormatError};
use document::{Document, Packed, object};

pub(in crate::formats) fn write_gltf(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let Packed { mut json, binary } = animated_model(export)?;
    let data = base64::display::Base64Display::new(&binary, &STANDARD);
    json["buffers"][0]["uri"] = format!("data:application/octet-stream;base64,{data}").into();
    formats::write_json(out, &json)
}

pub(in crate::formats) fn write_glb(export: &Export, out: &mut dyn Write) -> Result<(), FormatError> {
    let Packed { json, binary } = animated_model(export)?;
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| match u32::try_from(bytes) {
        Ok(bytes) => Ok(bytes.to_le_bytes()),
        Err(_) => Err(FormatError::invalid("a GLB file holds at most 4 GB")),
    };
    out.write_all([*GLB_MAGIC, length(2)?, length(28 + text.len() + binary.len())?].as_flattened())?;
    for (kind, chunk) in [(JSON_CHUNK, text), (BINARY_CHUNK, binary)] {
        out.write_all([length(chunk.len())?, *kind].as_flattened())?;
        out.write_all(&chunk)?;
    }
    Ok(())
}

/// One animated property of a node.
struct Curve {
    node: usize,
    property: Property,
    keys: Keys,
}

#[derive(Clone, Copy)]
enum Property {
    Weights,
    Rotation,
    Translation,
}

fn animated_model(export: &Export) -> Result<Packed, FormatError> {
    let binding = export.loaded_face.binding(export.preset).filter(|binding| binding.rig.model.is_some());
    let binding =
        binding.ok_or_else(|| FormatError::invalid("glTF animation needs a 3D model as the face"))?;
    let curves = bake(export, &binding)?;
    if curves.is_empty() {
        return Err(FormatError::invalid(
            "no shape or bone of the model is bound, so there is nothing to animate",
        ));
    }
    with_animation(&binding.rig, &export.options.name, &curves)
        .map_err(|cause| FormatError::invalid(format!("{}: {cause}", binding.rig.path.display())))
}

/// Thinned keys for each mesh that a driven shape moves, and for each bone that turns.
fn bake(export: &Export, binding: &FaceBinding) -> Result<Vec<Curve>, FormatError> {
    let evaluator = export.evaluator();
    let mut driver = binding.driver(&evaluator);
    let moves = |shape: usize| driver.driven()[shape] && !binding.rig.shapes[shape].is_empty;
    let moving = binding.rig.meshes.iter().filter(|mesh| mesh.shapes.clone().any(moves));
    let mut meshes: Vec<_> =
        moving.map(|mesh| (mesh, Thinner::new(mesh.shapes.len(), export.options.tolerance))).collect();
    let mut bones = BoneThinner::new(binding, export.options.tolerance);
    // A mesh's shapes share their key times, so one that moves nothing must not add any.
    let mut row = Vec::new();
    export.bake(evaluator, |time_s, frame| {
        let weights = driver.weights(frame);
        for (mesh, thinner) in &mut meshes {
            let shapes = binding.rig.shapes[mesh.shapes.clone()].iter().zip(&weights[mesh.shapes.clone()]);
            row.clear();
            row.extend(shapes.map(|(shape, &weight)| if shape.is_empty { shape.rest } else { weight }));
            thinner.push(time_s, &row);
        }
        bones.push(time_s, driver.turns(frame));
        Ok(())
    })?;
    let weights = meshes.into_iter().map(|(mesh, thinner)| Curve {
        node: mesh.node,
        property: Property::Weights,
        keys: thinner.finish(),
    });
    let mut curves = Vec::from_iter(weights);
    for BoneKeys { bone: node, rotations, positions } in bones.finish() {
        curves.push(Curve { node, property: Property::Rotation, keys: rotations });
        curves.extend(positions.map(|keys| Curve { node, property: Property::Translation, keys }));
    }
    Ok(curves)
}

fn with_animation(rig: &RigFile, name: &str, curves: &[Curve]) -> Result<Packed, FormatError> {
    let file = File::open(&rig.path)?;
    if file.root.nodes.len() != rig.bones.len() {
        return Err(changed());
    }
    let mut document = Document::new(&file)?;
    document.embed_images()?;
    uncompress::all(&mut document)?;
    name_shapes(&mut document, rig)?;

    let mut samplers = Vec::new();
    let mut channels = Vec::new();
    for Curve { node, property, keys } in curves {
        let (path, width) = match property {
            Property::Weights => ("weights", 1),
            Property::Rotation => ("rotation", 4),
            Property::Translation => ("translation", 3),
        };
        let times_s: Vec<_> = keys.times_s.iter().map(|&time_s| time_s as f32).collect();
        let input = document.add_floats(&times_s, 1);
        let output = document.add_floats(&keys.values, width);
        channels.push(json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }));
        samplers.push(json!({ "input": input, "output": output, "interpolation": "LINEAR" }));
        split_matrix(&mut document.json["nodes"][*node])?;
    }
    // Importers play the first animation.
    let ours = json!({ "name": name, "samplers": samplers, "channels": channels });
    let others = list(&document.json["animations"]).iter().filter(|other| other["name"] != name);
    document.json["animations"] = [&ours].into_iter().chain(others).cloned().collect();
    document.json["asset"]["generator"] = formats::MAKER.into();
    document.pack()
}

fn changed() -> FormatError {
    FormatError::invalid("it has changed since it was opened")
}

/// Blender looks for the shapes' names only on the mesh.
fn name_shapes(document: &mut Document, rig: &RigFile) -> Result<(), FormatError> {
    for mesh in &rig.meshes {
        let index = document.file.root.nodes.get(mesh.node).and_then(|node| node.mesh);
        let json = index.and_then(|index| document.json["meshes"].get_mut(index));
        let extras = object(json.ok_or_else(changed)?)?.entry("extras").or_insert(json!({}));
        if extras.is_object() {
            extras["targetNames"] =
                rig.shapes[mesh.shapes.clone()].iter().map(|shape| &*shape.name).collect();
        }
    }
    Ok(())
}

/// glTF forbids a matrix on a node that is animated.
fn split_matrix(node: &mut Value) -> Result<(), FormatError> {
    let node = object(node)?;
    if let Some(matrix) = node.shift_remove("matrix").as_ref().and_then(floats) {
        let (scale, rotation, translation) = Mat4::from_cols_array(&matrix).to_scale_rotation_translation();
        node.insert("translation".into(), json!(translation.to_array()));
        node.insert("rotation".into(), json!(rotation.normalize().to_array()));
        node.insert("scale".into(), json!(scale.to_array()));
    }
    Ok(())
}
