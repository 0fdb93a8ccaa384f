//! VRM 0.x keeps its materials as the properties of Unity shaders. This puts them as VRM 1.0 would.

use glam::Vec4;
use serde_json::{Value, json};

use super::schema::{float, floats};
use crate::face::model::Factor;

/// Unity's render queue for transparent materials.
const TRANSPARENT_QUEUE: i64 = 3000;

/// `None` if the file's glTF material is the one to use.
pub(super) fn as_gltf(properties: &Value) -> Option<Value> {
    let shader = properties["shader"].as_str()?.strip_prefix("VRM/")?;
    let number = |name: &str, usual: f32| float(&properties["floatProperties"][name]).unwrap_or(usual);
    let vector = |name: &str| Some(factor(name, &properties["vectorProperties"][name])?.1);
    let rgb = |name: &str| vector(name).map(|colour| colour.truncate().to_array());
    let transform = floats(&properties["vectorProperties"]["_MainTex"]).map(|[left, bottom, width, height]| {
        json!({ "offset": [left, 1.0 - bottom - height], "scale": [width, height] })
    });
    let map = |name: &str| json!({ "index": properties["textureProperties"][name], "extensions": { "KHR_texture_transform": transform } });
    if let Some(kind) = shader.strip_prefix("Unlit") {
        let alpha_mode = match kind {
            "Texture" => "OPAQUE",
            "Cutout" => "MASK",
            _ => "BLEND",
        };
        return Some(json!({
            "pbrMetallicRoughness": { "baseColorTexture": map("_MainTex") },
            "alphaMode": alpha_mode,
            "alphaCutoff": number("_Cutoff", 0.5),
            "extensions": { "KHR_materials_unlit": {} },
        }));
    }
    if shader != "MToon" {
        return None;
    }
    let mut normal_map = map("_BumpMap");
    normal_map["scale"] = number("_BumpScale", 1.0).into();

    // The light begins at the shift. It is full at 1, or sooner the more toony the material is.
    let dark_below = number("_ShadeShift", 0.0);
    let lit_above = 1.0 + (dark_below - 1.0) * number("_ShadeToony", 0.9);
    // Outlines are in centimetres, or in hundredths of half the screen's height.
    let (outline_mode, outline_unit) = match number("_OutlineWidthMode", 0.0) as u8 {
        1 => ("worldCoordinates", 0.01),
        2 => ("screenCoordinates", 0.005),
        _ => ("none", 0.0),
    };
    let is_outline_lit = number("_OutlineColorMode", 0.0) == 1.0;
    let blend_mode = number("_BlendMode", 0.0) as u8;
    let has_keyword = |name: &str| properties["keywordMap"][name] == true;
    let alpha_mode = if has_keyword("_ALPHABLEND_ON") || blend_mode >= 2 {
        "BLEND"
    } else if has_keyword("_ALPHATEST_ON") || blend_mode == 1 {
        "MASK"
    } else {
        "OPAQUE"
    };
    let mtoon = json!({
        "renderQueueOffsetNumber": properties["renderQueue"].as_i64().map(|queue| queue.saturating_sub(TRANSPARENT_QUEUE)),
        "shadeColorFactor": rgb("_ShadeColor").unwrap_or([0.93, 0.62, 0.71]),
        "shadeMultiplyTexture": map("_ShadeTexture"),
        "shadingShiftFactor": -dark_below.midpoint(lit_above),
        "shadingToonyFactor": 1.0 - 0.5 * (lit_above - dark_below),
        "giEqualizationFactor": 1.0 - number("_IndirectLightIntensity", 0.1),
        "matcapTexture": map("_SphereAdd"),
        "parametricRimColorFactor": rgb("_RimColor"),
        "parametricRimFresnelPowerFactor": number("_RimFresnelPower", 1.0),
        "parametricRimLiftFactor": number("_RimLift", 0.0),
        "rimMultiplyTexture": map("_RimTexture"),
        "rimLightingMixFactor": number("_RimLightingMix", 0.0),
        "outlineWidthMode": outline_mode,
        "outlineWidthFactor": outline_unit * number("_OutlineWidth", 0.0),
        "outlineWidthMultiplyTexture": map("_OutlineWidthTexture"),
        "outlineColorFactor": rgb("_OutlineColor"),
        "outlineLightingMixFactor": if is_outline_lit { number("_OutlineLightingMix", 1.0) } else { 0.0 },
    });
    Some(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": vector("_Color").map(|colour| colour.to_array()),
            "baseColorTexture": map("_MainTex"),
        },
        "normalTexture": normal_map,
        "emissiveFactor": rgb("_EmissionColor"),
        "emissiveTexture": map("_EmissionMap"),
        "alphaMode": alpha_mode,
        "alphaCutoff": number("_Cutoff", 0.5),
        "doubleSided": number("_CullMode", 2.0) == 0.0,
        "extensions": { "VRMC_materials_mtoon": mtoon },
    }))
}

/// Which of our factors a vector property is, and its value as we keep it.
pub(super) fn factor(property: &str, value: &Value) -> Option<(Factor, Vec4)> {
    let value = Vec4::from(floats(value)?);
    let linear = linear(value);
    Some(match property {
        "_Color" => (Factor::Colour, linear),
        "_ShadeColor" => (Factor::Shade, linear),
        "_RimColor" => (Factor::Rim, linear),
        "_OutlineColor" => (Factor::Outline, linear),
        "_EmissionColor" => (Factor::Emission, value),
        // Unity's textures start at the bottom.
        "_MainTex_ST" | "_MainTex_ST_S" | "_MainTex_ST_T" => {
            (Factor::Uv, value.with_w(1.0 - value.w - value.y))
        }
        _ => return None,
    })
}

/// 1 for each part of its factor that a property sets.
pub(super) fn parts_set_by(property: &str) -> Vec4 {
    match property {
        "_MainTex_ST_S" => Vec4::new(1.0, 0.0, 1.0, 0.0),
        "_MainTex_ST_T" => Vec4::new(0.0, 1.0, 0.0, 1.0),
        _ => Vec4::ONE,
    }
}

/// Unity keeps colours gamma-encoded.
pub(super) fn linear(colour: Vec4) -> Vec4 {
    let decoded = |part: f32| if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4) };
    colour.truncate().map(decoded).extend(colour.w)
}
