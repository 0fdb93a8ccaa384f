//! Materials. A texture that cannot be read costs only what it would have added.

use std::collections::HashMap;

use glam::{Vec3, Vec4};
use image::RgbaImage;
use serde_json::Value;

use super::file::File;
use super::geometry::Surface;
use super::schema::{float, floats, index, item};
use super::textures::Textures;
use super::unity_material;
use crate::face::model::{Alpha, Factor, Map, Material, Model, Shading};
use crate::formats::FormatError;

/// Reads each material once, and only if something shows it.
pub(super) struct Materials<'a> {
    file: &'a File,
    /// By the material's index in the file.
    pub surfaces: HashMap<Option<usize>, Surface>,
    read: Vec<Material>,
    textures: Textures<'a>,
}

impl<'a> Materials<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, surfaces: HashMap::new(), read: Vec::new(), textures: Textures::new(file) }
    }

    pub fn surface(&mut self, at: Option<usize>) -> Result<Surface, FormatError> {
        if let Some(&known) = self.surfaces.get(&at) {
            return Ok(known);
        }
        let root = &self.file.root;
        let (material, uv_set) = match at {
            Some(at) => {
                let json = item(&root.materials, at, "material")?;
                let of_vrm_0 = unity_material::as_gltf(&root.extensions["VRM"]["materialProperties"][at]);
                self.material(of_vrm_0.as_ref().unwrap_or(json))?
            }
            None => (Material::clay(), 0),
        };
        let is_vrm = ["VRM", "VRMC_vrm"].iter().any(|name| root.extensions.get(name).is_some());
        let is_painted = material.shading == Shading::Toon || material.maps[Map::Colour as usize].is_some();
        // MToon ignores them, so avatars carry whatever their modeller left there.
        let uses_vertex_colours = !(is_vrm && is_painted);
        let surface = Surface { material: self.read.len(), uv_set, uses_vertex_colours };
        self.read.push(material);
        self.surfaces.insert(at, surface);
        Ok(surface)
    }

    /// Gives the model its materials and textures, with a note for each image that could not be read.
    pub fn finish(&mut self, model: &mut Model) -> Vec<String> {
        let images = std::mem::replace(&mut self.textures, Textures::new(self.file)).decode();
        model.materials = std::mem::take(&mut self.read);
        for material in &mut model.materials {
            for map in Map::ALL {
                if material.maps[map as usize].take_if(|texture| images[texture.image].is_err()).is_some() {
                    do_without(material, map);
                }
            }
        }
        let notes = images.iter().filter_map(|image| image.as_ref().err().cloned()).collect();
        model.textures =
            images.into_iter().map(|image| image.unwrap_or_else(|_| RgbaImage::new(0, 0))).collect();
        notes
    }

    /// Also gives the set of texture coordinates that it uses.
    fn material(&mut self, json: &Value) -> Result<(Material, usize), FormatError> {
        let extensions = &json["extensions"];
        let mtoon = &extensions["VRMC_materials_mtoon"];
        let mut material = Material::clay();
        material.double_sided = json["doubleSided"] == true;
        match json["alphaMode"].as_str() {
            Some("MASK") => {
                material.alpha = Alpha::Mask;
                material.scalars.cutoff = float(&json["alphaCutoff"]).unwrap_or(0.5);
            }
            Some("BLEND") => material.alpha = Alpha::Blend,
            _ => {}
        }
        let (colour, colour_map) = match extensions.get("KHR_materials_pbrSpecularGlossiness") {
            Some(old) => (&old["diffuseFactor"], &old["diffuseTexture"]),
            None => (
                &json["pbrMetallicRoughness"]["baseColorFactor"],
                &json["pbrMetallicRoughness"]["baseColorTexture"],
            ),
        };
        material.set(Factor::Colour, floats(colour).map_or(Vec4::ONE, Vec4::from));
        let strength =
            float(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"]).unwrap_or(1.0);
        material.set(Factor::Emission, rgb(&json["emissiveFactor"], 0.0) * strength);

        let mut references = vec![(Map::Colour, colour_map)];
        if mtoon.is_object() {
            references.extend(lighting_maps(json, &mut material));
            references.extend(read_toon(mtoon, &mut material));
        } else if extensions.get("KHR_materials_unlit").is_some() {
            material.shading = Shading::Unlit;
        } else {
            references.extend(lighting_maps(json, &mut material));
            references.extend(read_physical(json, &mut material));
        }
        references.retain(|(_, reference)| index(&reference["index"]).is_some());

        // One set of coordinates and one transform serve all of a material's maps.
        let first = references.first().map_or(&Value::Null, |&(_, reference)| reference);
        read_uv_transform(&first["extensions"]["KHR_texture_transform"], &mut material);
        for &(map, reference) in &references {
            if map == Map::Matcap || uv_set(reference) == uv_set(first) {
                material.maps[map as usize] = self.textures.add(reference)?;
            } else {
                do_without(&mut material, map);
            }
        }
        Ok((material, uv_set(first)))
    }
}

fn rgb(json: &Value, usual: f32) -> Vec4 {
    floats(json).map_or(Vec3::splat(usual), Vec3::from).extend(0.0)
}

/// How much of a map counts: nothing, if there is none.
fn strength(reference: &Value, key: &str) -> f32 {
    if index(&reference["index"]).is_some() { float(&reference[key]).unwrap_or(1.0) } else { 0.0 }
}

fn uv_set(reference: &Value) -> usize {
    let transform = &reference["extensions"]["KHR_texture_transform"];
    index(&transform["texCoord"]).or(index(&reference["texCoord"])).unwrap_or(0)
}

/// As [`Factor::Uv`], from an object with a scale and an offset.
pub(super) fn uv_factor(json: &Value) -> Vec4 {
    let [scale_u, scale_v] = floats(&json["scale"]).unwrap_or([1.0; 2]);
    let [offset_u, offset_v] = floats(&json["offset"]).unwrap_or([0.0; 2]);
    Vec4::new(scale_u, scale_v, offset_u, offset_v)
}

fn read_uv_transform(transform: &Value, material: &mut Material) {
    material.set(Factor::Uv, uv_factor(transform));
    material.scalars.uv_rotation_rad = float(&transform["rotation"]).unwrap_or(0.0);
}

/// Those that every lit material has.
fn lighting_maps<'a>(json: &'a Value, material: &mut Material) -> [(Map, &'a Value); 2] {
    material.scalars.normal_strength = strength(&json["normalTexture"], "scale");
    [(Map::Emission, &json["emissiveTexture"]), (Map::Normal, &json["normalTexture"])]
}

fn read_physical<'a>(json: &'a Value, material: &mut Material) -> [(Map, &'a Value); 2] {
    let extensions = &json["extensions"];
    let pbr = &json["pbrMetallicRoughness"];
    let share = |json: &Value| float(json).unwrap_or(1.0).clamp(0.0, 1.0);
    let scalars = &mut material.scalars;
    scalars.occlusion_strength = strength(&json["occlusionTexture"], "strength");
    match extensions.get("KHR_materials_pbrSpecularGlossiness") {
        Some(old) if old.get("specularGlossinessTexture").is_some() => {}
        Some(old) => scalars.roughness = 1.0 - share(&old["glossinessFactor"]),
        None => {
            scalars.roughness = share(&pbr["roughnessFactor"]);
            scalars.metalness = share(&pbr["metallicFactor"]);
        }
    }
    // Corneas and lenses would otherwise hide the eyes.
    let clear = float(&extensions["KHR_materials_transmission"]["transmissionFactor"]).unwrap_or(0.0);
    if clear > 0.0 {
        material.alpha = Alpha::Blend;
        material.factors[Factor::Colour as usize].w *= 1.0 - 0.9 * clear.min(1.0);
    }
    [(Map::MetalRoughness, &pbr["metallicRoughnessTexture"]), (Map::Occlusion, &json["occlusionTexture"])]
}

fn read_toon<'a>(mtoon: &'a Value, material: &mut Material) -> [(Map, &'a Value); 5] {
    material.shading = Shading::Toon;
    if material.alpha == Alpha::Blend {
        // Only its outline heeds this, and so ends where the surface fades.
        material.scalars.cutoff = 0.5;
        // Those that write depth come before all the others, wherever they are in the queue.
        let group = if mtoon["transparentWithZWrite"] == true { -100_000 } else { 0 };
        material.queue = mtoon["renderQueueOffsetNumber"].as_i64().unwrap_or(0).saturating_add(group);
    }
    material.set(Factor::Shade, rgb(&mtoon["shadeColorFactor"], 0.0));
    material.set(Factor::Rim, rgb(&mtoon["parametricRimColorFactor"], 0.0));
    material.set(Factor::Outline, rgb(&mtoon["outlineColorFactor"], 0.0));
    if index(&mtoon["matcapTexture"]["index"]).is_some() {
        material.set(Factor::Matcap, rgb(&mtoon["matcapFactor"], 1.0));
    }
    let number = |key: &str, usual: f32| float(&mtoon[key]).unwrap_or(usual);
    let scalars = &mut material.scalars;
    scalars.shift = number("shadingShiftFactor", 0.0);
    scalars.shift_strength = strength(&mtoon["shadingShiftTexture"], "scale");
    scalars.toony = number("shadingToonyFactor", 0.9);
    scalars.ambient_evenness = number("giEqualizationFactor", 0.9);
    scalars.rim_power = number("parametricRimFresnelPowerFactor", 5.0).max(1e-5);
    scalars.rim_lift = number("parametricRimLiftFactor", 0.0);
    scalars.rim_lit = number("rimLightingMixFactor", 1.0);
    scalars.outline_lit = number("outlineLightingMixFactor", 1.0);
    match mtoon["outlineWidthMode"].as_str() {
        Some("worldCoordinates") => scalars.outline_metres = number("outlineWidthFactor", 0.0),
        Some("screenCoordinates") => scalars.outline_screen_heights = number("outlineWidthFactor", 0.0),
        _ => {}
    }
    [
        (Map::Shade, &mtoon["shadeMultiplyTexture"]),
        (Map::Shift, &mtoon["shadingShiftTexture"]),
        (Map::Rim, &mtoon["rimMultiplyTexture"]),
        (Map::OutlineWidth, &mtoon["outlineWidthMultiplyTexture"]),
        (Map::Matcap, &mtoon["matcapTexture"]),
    ]
}

/// A missing map reads as white, which for most would be far too much.
fn do_without(material: &mut Material, map: Map) {
    let scalars = &mut material.scalars;
    match map {
        Map::Colour => {
            scalars.metalness = 0.0;
            let alpha = if material.alpha == Alpha::Blend { Material::SHEER_CLAY_OPACITY } else { 1.0 };
            material.set(Factor::Colour, Material::CLAY.extend(alpha));
            material.shading = Shading::Physical;
        }
        Map::MetalRoughness => {
            scalars.metalness = 0.0;
            scalars.roughness = Material::clay().scalars.roughness;
        }
        Map::Normal => scalars.normal_strength = 0.0,
        Map::Shift => scalars.shift_strength = 0.0,
        Map::Emission => material.set(Factor::Emission, Vec4::ZERO),
        Map::Matcap => material.set(Factor::Matcap, Vec4::ZERO),
        Map::Shade | Map::Rim | Map::Occlusion | Map::OutlineWidth => {}
    }
}
