//! A Unity `.mat` file as a glTF material. Nearly all shaders name their properties as Unity's own do.

use std::path::Path;

use glam::Vec4;
use serde_json::{Value, json};

use super::{Project, meta_path, yaml};
use crate::face::model;
use crate::formats::FormatError;
use crate::formats::gltf::fbx::builder::Builder;
use crate::formats::gltf::fbx::materials::surface;
use crate::formats::gltf::fbx::nearby::PICTURE_ENDINGS;
use crate::formats::gltf::fbx::pictures::Pictures;
use crate::formats::gltf::unity_material::linear;

/// The texture and the colour, in URP, in HDRP, and in the built-in pipeline.
const BASE_PROPERTIES: [[&str; 2]; 3] =
    [["_BaseMap", "_BaseColor"], ["_BaseColorMap", "_BaseColor"], ["_MainTex", "_Color"]];
const DETAIL_PROPERTIES: [&str; 3] = ["_BumpMap", "_NormalMap", "_OcclusionMap"];
const CUTOUT_QUEUE: f32 = 2450.0;
const LAST_OPAQUE_QUEUE: f32 = 2500.0;
/// The file id of Unity's Standard shader in its specular form, which has no metal.
const SPECULAR_SHADER: &str = "45";
/// For a material whose smoothness is in a map.
const USUAL_ROUGHNESS: f32 = 0.6;

/// The text of a `.mat` file.
struct Material(String);

impl Material {
    /// What says which texture a property has, if it has one.
    fn texture(&self, name: &str) -> Option<&str> {
        yaml::property(&self.0, name).filter(|rest| id_in(rest).is_some())
    }

    fn number(&self, name: &str) -> Option<f32> {
        let number: f32 = yaml::property(&self.0, name)?.lines().next()?.trim().parse().ok()?;
        number.is_finite().then_some(number)
    }

    /// Linear, from 0 to 1.
    fn colour(&self, name: &str) -> Option<Vec4> {
        let parts = yaml::braces(yaml::property(&self.0, name)?)?;
        let part = |key| yaml::number(parts, key);
        Some(linear(Vec4::new(part("r")?, part("g")?, part("b")?, part("a")?).clamp(Vec4::ZERO, Vec4::ONE)))
    }

    fn has_keyword(&self, keyword: &str) -> bool {
        let head = self.0.split("m_SavedProperties").next().unwrap_or_default();
        let valid = head.split("m_InvalidKeywords").next().unwrap_or_default();
        valid.split_whitespace().any(|word| word == keyword)
    }

    fn shader(&self) -> &str {
        yaml::after(&self.0, "m_Shader").unwrap_or_default()
    }

    fn alpha_mode(&self, shader_state: &str) -> &'static str {
        let queue = yaml::number(&self.0, "m_CustomRenderQueue").unwrap_or(-1.0);
        let is_blended =
            ["OneMinusSrcAlpha", "\"Transparent\""].iter().any(|sign| shader_state.contains(sign));
        if self.has_keyword("_ALPHATEST_ON") {
            "MASK"
        } else if queue > LAST_OPAQUE_QUEUE || is_blended || self.has_keyword("_ALPHABLEND_ON") {
            "BLEND"
        } else if queue >= CUTOUT_QUEUE || shader_state.contains("\"TransparentCutout\"") {
            "MASK"
        } else {
            "OPAQUE"
        }
    }

    fn roughness_and_metalness(&self) -> (f32, f32) {
        if self.texture("_MetallicGlossMap").or(self.texture("_SpecGlossMap")).is_some()
            || self.has_keyword("_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A")
        {
            return (USUAL_ROUGHNESS, 0.0);
        }
        let smoothness = self.number("_Smoothness").or(self.number("_Glossiness")).unwrap_or(0.0);
        let has_metal = yaml::word(self.shader(), "fileID") != Some(SPECULAR_SHADER);
        let metalness = if has_metal { self.number("_Metallic").unwrap_or(0.0) } else { 0.0 };
        (1.0 - smoothness.clamp(0.0, 1.0), metalness.clamp(0.0, 1.0))
    }
}

/// The id in the reference with which a text starts.
fn id_in(text: &str) -> Option<&str> {
    yaml::word(yaml::braces(text)?, "guid")
}

impl Project<'_> {
    /// `None` if the file is not a material in text form, or is a variant that only says how it differs.
    pub fn material(
        &mut self,
        file: &Path,
        pictures: &mut Pictures,
        gltf: &mut Builder,
    ) -> Result<Option<Value>, FormatError> {
        let Some(material) = yaml::read(file).map(Material) else { return Ok(None) };
        pictures.outcome.files.push(file.to_owned());
        if !material.0.contains("m_TexEnvs") || yaml::after(&material.0, "m_Parent").and_then(id_in).is_some()
        {
            return Ok(None);
        }
        // A material keeps the properties of every shader that it has had.
        let textured = BASE_PROPERTIES.into_iter().find(|[texture, _]| material.texture(texture).is_some());
        let colour = match textured {
            Some([_, colour]) => material.colour(colour),
            None => material.colour("_BaseColor").or(material.colour("_Color")),
        };
        let mut colour = colour.unwrap_or(Vec4::ONE);
        let shader_state = self.shader_state(&material);
        let alpha_mode = material.alpha_mode(&shader_state);

        let mut map = |name: &str| match material.texture(name) {
            Some(_) if DETAIL_PROPERTIES.contains(&name) && !pictures.has_room_for_detail() => Ok(None),
            Some(property) => self.map(file, name, property, pictures, gltf),
            None => Ok(None),
        };
        let colour_map = textured.map(|[texture, _]| map(texture)).transpose()?;
        if colour_map == Some(None) {
            colour = model::Material::CLAY.extend(if alpha_mode == "OPAQUE" {
                1.0
            } else {
                model::Material::SHEER_CLAY_OPACITY
            });
        }
        let (roughness, metalness) = material.roughness_and_metalness();
        let is_unculled = ["_Cull", "_CullMode"].iter().any(|name| material.number(name) == Some(0.0));
        let mut json = json!({
            "pbrMetallicRoughness": surface(colour, roughness, metalness),
            "alphaMode": alpha_mode,
            "doubleSided": is_unculled || shader_state.contains("Cull Off"),
        });
        if alpha_mode == "MASK" {
            json["alphaCutoff"] = material.number("_Cutoff").unwrap_or(0.5).max(0.0).into();
        }
        if let Some(Some(colour_map)) = colour_map {
            json["pbrMetallicRoughness"]["baseColorTexture"] = colour_map;
        }
        let normal_name = if material.texture("_BumpMap").is_some() { "_BumpMap" } else { "_NormalMap" };
        if let Some(mut normal_map) = map(normal_name)? {
            normal_map["scale"] = material.number("_BumpScale").unwrap_or(1.0).into();
            json["normalTexture"] = normal_map;
        }
        if let Some(occlusion_map) = map("_OcclusionMap")? {
            json["occlusionTexture"] = occlusion_map;
        }
        if let Some(glow) = material.colour("_EmissionColor")
            && material.has_keyword("_EMISSION")
        {
            let glow_map = map("_EmissionMap")?;
            if glow_map.is_some() || material.texture("_EmissionMap").is_none() {
                json["emissiveFactor"] = json!(glow.truncate().to_array());
            }
            if let Some(glow_map) = glow_map {
                json["emissiveTexture"] = glow_map;
            }
        }
        Ok(Some(json))
    }

    /// What the project's own shader says before its first program: how it blends, and which sides it draws.
    fn shader_state(&mut self, material: &Material) -> String {
        let is_the_projects = yaml::word(material.shader(), "fileID") == Some("4800000");
        let id = id_in(material.shader()).filter(|_| is_the_projects);
        let source = id.and_then(|id| yaml::read(self.asset(id, &["shader"])?)).unwrap_or_default();
        let lines = source.lines().skip_while(|line| !line.contains("SubShader"));
        let before_programs = lines.take_while(|line| !line.contains("PROGRAM"));
        before_programs.filter_map(|line| line.split("//").next()).collect()
    }

    /// `None`, and a note, if the texture cannot be read.
    fn map(
        &mut self,
        material_file: &Path,
        name: &str,
        property: &str,
        pictures: &mut Pictures,
        gltf: &mut Builder,
    ) -> Result<Option<Value>, FormatError> {
        let Some(file) = id_in(property).and_then(|id| self.asset(id, PICTURE_ENDINGS)) else {
            let material_name = material_file.file_name().unwrap_or_default().display();
            pictures.note_missing(format!("the {name} of `{material_name}`"));
            return Ok(None);
        };
        let is_of_heights = yaml::read(&meta_path(file))
            .is_some_and(|meta| yaml::word(&meta, "convertToNormalMap") == Some("1"));
        if is_of_heights {
            return Ok(None);
        }
        let pair = |key| {
            let parts = yaml::braces(yaml::after(property, key)?)?;
            Some([yaml::number(parts, "x")?, yaml::number(parts, "y")?].map(f64::from))
        };
        pictures.reference_to_file(
            gltf,
            file,
            pair("m_Scale").unwrap_or([1.0; 2]),
            pair("m_Offset").unwrap_or([0.0; 2]),
        )
    }
}
