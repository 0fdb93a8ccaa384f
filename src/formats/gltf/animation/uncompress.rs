//! Undoing the compression that Godot or Blender refuses: meshopt, Draco, quantization and KTX2.

use std::collections::BTreeMap;

use glam::Vec3;
use serde_json::Value;

use super::document::{Document, object, take_extension};
use crate::face::image_file::{self, Format};
use crate::formats::FormatError;
use crate::formats::gltf::accessor::{F32, U16, U32};
use crate::formats::gltf::attributes::Attributes;
use crate::formats::gltf::schema::{Primitive, index, item};

const DRACO: &str = "KHR_draco_mesh_compression";
const QUANTIZATION: &str = "KHR_mesh_quantization";
const KTX2: &str = "KHR_texture_basisu";

pub(super) fn all(document: &mut Document) -> Result<(), FormatError> {
    let file = document.file;
    let is_quantized = document.uses(QUANTIZATION);
    let mut quantized = BTreeMap::new();
    for (mesh_index, mesh) in file.root.meshes.iter().enumerate() {
        for (primitive_index, primitive) in mesh.primitives.iter().enumerate() {
            if primitive.extensions.draco.is_some() {
                let mut json = document.json["meshes"][mesh_index]["primitives"][primitive_index].take();
                undo_draco(document, primitive, &mut json)?;
                document.json["meshes"][mesh_index]["primitives"][primitive_index] = json;
            }
            if is_quantized {
                quantized.extend(geometry_accessors(primitive));
            }
        }
    }
    for (accessor, is_direction) in quantized {
        undo_quantization(document, accessor, is_direction)?;
    }
    undo_ktx2(document)?;
    // Packing reads each meshopt view decoded.
    for extension in [DRACO, QUANTIZATION, KTX2, "EXT_meshopt_compression", "KHR_meshopt_compression"] {
        document.stop_using(extension);
    }
    Ok(())
}

fn is_direction(attribute: &str) -> bool {
    ["NORMAL", "TANGENT"].contains(&attribute)
}

/// Rounding leaves them off the unit length that glTF demands. A tangent's fourth number is only a sign.
fn normalise(directions: &mut [f32], width: usize) {
    for direction in directions.chunks_exact_mut(width).filter(|direction| direction.len() >= 3) {
        Vec3::from_slice(direction).normalize_or(Vec3::Z).write_to_slice(direction);
        if let Some(sign) = direction.get_mut(3) {
            *sign = sign.signum();
        }
    }
}

fn undo_draco(document: &mut Document, primitive: &Primitive, json: &mut Value) -> Result<(), FormatError> {
    let attributes = Attributes::new(document.file, primitive)?;
    object(json)?;
    take_extension(json, DRACO);
    let mut vertex_count = 0;
    for name in primitive.extensions.draco.iter().flat_map(|draco| draco.attributes.keys()) {
        let Some(width) = attributes.width(name) else { continue };
        let mut numbers = match width {
            1 => attributes.get::<1>(name)?.map(Vec::into_flattened),
            2 => attributes.get::<2>(name)?.map(Vec::into_flattened),
            3 => attributes.get::<3>(name)?.map(Vec::into_flattened),
            4 => attributes.get::<4>(name)?.map(Vec::into_flattened),
            _ => None,
        }
        .ok_or_else(|| FormatError::invalid(format!("its attribute {name} is not a vector")))?;
        document.uncompressed.spend(numbers.len(), size_of::<f32>())?;
        vertex_count = numbers.len() / width;
        if is_direction(name) {
            normalise(&mut numbers, width);
        }
        let accessor = if name.starts_with("JOINTS_") {
            let bytes = numbers.iter().flat_map(|&joint| (joint as u16).to_le_bytes()).collect();
            document.accessor(bytes, U16, vertex_count, width)
        } else {
            document.float_accessor(&numbers, width)
        };
        replace_accessor(document, &mut json["attributes"][name], accessor);
    }
    document.uncompressed.spend(attributes.triangle_count(), size_of::<[u32; 3]>())?;
    let indices = attributes.triangles(vertex_count)?.into_flattened();
    let bytes = indices.iter().flat_map(|vertex| vertex.to_le_bytes()).collect();
    let accessor = document.accessor(bytes, U32, indices.len(), 1);
    replace_accessor(document, &mut json["indices"], accessor);
    json["mode"] = 4.into();
    Ok(())
}

/// Fills in the accessor that only described Draco data, or adds one if that is in use.
fn replace_accessor(document: &mut Document, reference: &mut Value, accessor: Value) {
    let described = index(reference).and_then(|at| document.json["accessors"].get_mut(at));
    match described {
        Some(described) if described.get("bufferView").is_none() => *described = accessor,
        _ => *reference = document.add_accessor(accessor).into(),
    }
}

/// Those that quantization may have made whole numbers, each with whether it holds directions.
fn geometry_accessors(primitive: &Primitive) -> Vec<(usize, bool)> {
    let in_draco = |name: &str| {
        primitive.extensions.draco.as_ref().is_some_and(|draco| draco.attributes.contains_key(name))
    };
    let is_geometry = |name: &str| name == "POSITION" || name.starts_with("TEXCOORD_") || is_direction(name);
    let own = primitive.attributes.iter().filter(|(name, _)| is_geometry(name) && !in_draco(name));
    let own = own.filter_map(|(name, &accessor)| Some((usize::try_from(accessor).ok()?, is_direction(name))));
    let of_targets = primitive.targets.iter().flat_map(BTreeMap::values).filter_map(index);
    own.chain(of_targets.map(|accessor| (accessor, false))).collect()
}

/// The numbers stay as they are, since the nodes and texture transforms scale them.
fn undo_quantization(document: &mut Document, at: usize, is_direction: bool) -> Result<(), FormatError> {
    let file = document.file;
    let accessor = item(&file.root.accessors, at, "accessor")?;
    if accessor.component_type == F32 {
        return Ok(());
    }
    let width = accessor.width();
    document.uncompressed.spend(accessor.count, width * size_of::<f32>())?;
    let mut numbers = match width {
        2 => file.read::<f32, 2>(at)?.into_flattened(),
        4 => file.read::<f32, 4>(at)?.into_flattened(),
        _ => file.read::<f32, 3>(at)?.into_flattened(),
    };
    if is_direction {
        normalise(&mut numbers, width);
    }
    document.json["accessors"][at] = document.float_accessor(&numbers, width);
    Ok(())
}

fn undo_ktx2(document: &mut Document) -> Result<(), FormatError> {
    for texture in document.json.get_mut("textures").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(extension) = take_extension(texture, KTX2)
            && texture.get("source").is_none()
        {
            texture["source"] = extension["source"].clone();
        }
    }
    for at in 0..document.file.root.images.len() {
        let Some(view) = index(&document.json["images"][at]["bufferView"]) else { continue };
        let bytes = document.view(view)?;
        if Format::of(bytes).ok() != Some(Format::Ktx2) {
            continue;
        }
        let about_image =
            |cause: &dyn std::fmt::Display| FormatError::invalid(format!("image {at}: {cause}"));
        let pixels = image_file::decode(bytes).map_err(|cause| about_image(&cause))?;
        // It may be one that no material shows, which was not counted when the model was read.
        document.file.passing.spend(pixels.len(), 1)?;
        let mut png = Vec::new();
        image_file::write_png(&mut png, &pixels, None)?;
        document.uncompressed.spend(png.len(), 1)?;
        document.set_image(at, png)?;
    }
    Ok(())
}
