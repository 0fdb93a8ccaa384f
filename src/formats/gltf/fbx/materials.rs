//! FBX materials as glTF's, read much as Unity's importer reads them.

use std::collections::HashMap;
use std::path::Path;

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::builder::Builder;
use super::nearby::Nearby;
use super::pictures::{Outcome, Pictures, steps_of};
use super::unity;
use crate::face::model::Material;
use crate::formats::FormatError;

/// Phong's usual shininess would make skin look wet.
const LEAST_PHONG_ROUGHNESS: f32 = 0.55;

/// The materials that meshes use, in the order of the glTF's.
#[derive(Default)]
pub(super) struct Materials<'a> {
    used: Vec<Option<&'a ufbx::Material>>,
    places: HashMap<Option<u32>, usize>,
}

impl<'a> Materials<'a> {
    /// A mesh with no material gets clay, since glTF's default is metal.
    pub fn place_of(&mut self, material: Option<&'a ufbx::Material>) -> usize {
        *self.places.entry(material.map(|material| material.element.typed_id)).or_insert_with(|| {
            self.used.push(material);
            self.used.len() - 1
        })
    }

    /// A Unity project's materials take the place of the file's own.
    pub fn finish(
        self,
        gltf: &mut Builder,
        nearby: &Nearby,
        mut project: Option<unity::Project>,
    ) -> Result<Outcome, FormatError> {
        let mut pictures = Pictures::new(nearby);
        for material in self.used {
            let Some(material) = material else {
                gltf.push(
                    "materials",
                    json!({ "pbrMetallicRoughness": surface(Material::CLAY.extend(1.0), 0.7, 0.0) }),
                );
                continue;
            };
            let name = &*material.element.name;
            let texture_name = colour_texture(material).and_then(|texture| steps_of(texture).pop());
            let texture_stem = texture_name.as_deref().and_then(|name| Path::new(name).file_stem()?.to_str());
            let mut of_project = None;
            if let Some(project) = &mut project
                && let Some(file) = project.material_file(name, texture_stem)
            {
                of_project = project.material(file, &mut pictures, gltf)?;
            }
            let mut json = match of_project {
                Some(json) => json,
                None => convert(material, &mut pictures, gltf)?,
            };
            json["name"] = name.into();
            gltf.push("materials", json);
        }
        Ok(pictures.finish())
    }
}

pub(super) fn surface(colour: Vec4, roughness: f32, metalness: f32) -> Value {
    json!({ "baseColorFactor": colour.to_array(), "roughnessFactor": roughness, "metallicFactor": metalness })
}

fn convert(
    material: &ufbx::Material,
    pictures: &mut Pictures,
    gltf: &mut Builder,
) -> Result<Value, FormatError> {
    let ufbx::Material { pbr, fbx, .. } = material;
    let mut opacity = opacity(material);
    let cutout =
        [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].into_iter().find_map(texture_of);
    let painted = colour_texture(material);
    let bumps = texture_of(&pbr.normal_map).or(texture_of(&fbx.normal_map));
    let bumps = if bumps.is_some() && pictures.has_room_for_detail() { bumps } else { None };
    let mut reference = |texture: Option<&ufbx::Texture>, cutout| match texture {
        Some(texture) => pictures.reference(gltf, texture, cutout),
        None => Ok(None),
    };
    let colour_map = reference(painted, cutout)?;
    let normal_map = reference(bumps, None)?;
    let emission_map = reference(texture_of(&pbr.emission_color), None)?;

    // A texture takes the place of its colour.
    let colour = match (painted, &colour_map) {
        (Some(_), Some(_)) => Vec3::ONE,
        (Some(_), None) => Material::CLAY,
        (None, _) => colour_of(&pbr.base_color).unwrap_or(Material::CLAY),
    };
    if cutout.is_some() {
        opacity = if colour_map.is_some() { 1.0 } else { Material::SHEER_CLAY_OPACITY };
    }
    let is_physical = material.features.pbr.enabled;
    let roughness = share_of(&pbr.roughness).unwrap_or(0.8);
    let roughness = if is_physical { roughness } else { roughness.max(LEAST_PHONG_ROUGHNESS) };
    let metalness = if is_physical { share_of(&pbr.metalness).unwrap_or(0.0) } else { 0.0 };
    let mut json = json!({ "pbrMetallicRoughness": surface(colour.extend(opacity), roughness, metalness) });
    if cutout.is_some() || opacity < 1.0 {
        json["alphaMode"] = "BLEND".into();
    }
    if let Some(map) = colour_map {
        json["pbrMetallicRoughness"]["baseColorTexture"] = map;
    }
    if let Some(map) = normal_map {
        json["normalTexture"] = map;
    }
    let glow = share_of(&pbr.emission_factor).unwrap_or(1.0);
    if let Some(map) = emission_map {
        json["emissiveTexture"] = map;
        json["emissiveFactor"] = json!([glow, glow, glow]);
    } else if let (Some(colour), None) = (colour_of(&pbr.emission_color), texture_of(&pbr.emission_color)) {
        json["emissiveFactor"] = json!((glow * colour).to_array());
    }
    Ok(json)
}

/// Exporters disagree on whether the factor or the colour holds it, and many write 1 for "not at all".
fn opacity(material: &ufbx::Material) -> f32 {
    let stated = ufbx::find_prop(&material.element.props, "Opacity").map(|prop| prop.value_vec4.x as f32);
    let clear = || {
        let colour =
            colour_of(&material.fbx.transparency_color).map_or(0.0, |colour| colour.element_sum() / 3.0);
        colour * share_of(&material.fbx.transparency_factor).unwrap_or(0.0)
    };
    let opacity = stated.unwrap_or_else(|| 1.0 - clear());
    if opacity > 0.0 && opacity < 1.0 { opacity } else { 1.0 }
}

fn colour_texture(material: &ufbx::Material) -> Option<&ufbx::Texture> {
    texture_of(&material.pbr.base_color).or(texture_of(&material.fbx.diffuse_color))
}

/// The picture behind a map, which may be the first of its layers.
fn texture_of(map: &ufbx::MaterialMap) -> Option<&ufbx::Texture> {
    map.texture.as_ref()?.file_textures.first().map(|texture| &**texture)
}

fn share_of(map: &ufbx::MaterialMap) -> Option<f32> {
    let share = map.value_vec4.x as f32;
    (map.has_value && share.is_finite()).then(|| share.clamp(0.0, 1.0))
}

fn colour_of(map: &ufbx::MaterialMap) -> Option<Vec3> {
    let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
    let colour = Vec3::new(x as f32, y as f32, z as f32);
    (map.has_value && colour.is_finite()).then(|| colour.clamp(Vec3::ZERO, Vec3::ONE))
}
