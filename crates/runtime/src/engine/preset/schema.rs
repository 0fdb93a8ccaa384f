//! The JSON Schema of a preset file, published as `docs/preset.schema.json`.

use serde_json::{Map, Value, json};

use super::profile::{BlendMode, Profile};
use super::{ActingStyle, EngineComponents, FieldKind, Preset, Settings, SoundSize, VERSION};
use crate::track::{Phone, Viseme};

fn object(properties: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let properties: Map<_, _> =
        properties.into_iter().map(|(key, schema)| (key.to_owned(), schema)).collect();
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

fn group<G: Settings>(defaults: &G, nested: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let mut defaults = defaults.clone();
    let fields = G::FIELDS.iter().map(|field| {
        let mut schema = match &field.kind {
            FieldKind::Switch(value) => json!({ "type": "boolean", "default": value(&mut defaults) }),
            FieldKind::Number(value, scale) => json!({
                "type": "number",
                "minimum": scale.allowed.start(),
                "maximum": scale.allowed.end(),
                "default": value(&mut defaults),
            }),
        };
        schema["description"] = field.help().into();
        (field.key, schema)
    });
    object(fields.chain(nested))
}

fn patterns(keys: &[&'static str], defaults: Value) -> Value {
    object(keys.iter().map(|&key| (key, json!({ "type": "string", "default": defaults[key] }))))
}

fn sounds() -> Value {
    let shape = json!({ "enum": Viseme::ALL });
    let at = json!({ "type": "number", "minimum": 0, "maximum": 1 });
    let mut glide = object([("to", shape.clone()), ("at", at)]);
    glide["required"] = json!(["to", "at"]);
    let mut sound = object([("shape", shape), ("glide", glide), ("size", group(&SoundSize::default(), []))]);
    sound["required"] = json!(["shape"]);
    let phones = Vec::from_iter(Phone::ALL.map(Phone::name));
    json!({ "type": "object", "propertyNames": { "enum": phones }, "additionalProperties": sound })
}

/// Every key of a preset file, with its meaning, range and default.
pub fn schema() -> Value {
    let preset = Preset::default();
    let profile = Profile::default();
    let pose =
        json!({ "type": "object", "additionalProperties": { "type": "number", "minimum": 0, "maximum": 1 } });
    let expression = json!({ "type": "object", "additionalProperties": { "type": "number" } });
    let style = json!({ "enum": ActingStyle::ALL, "default": ActingStyle::default() });
    let mode = || [("mode", json!({ "enum": BlendMode::ALL, "default": BlendMode::default() }))];
    let regions =
        object(profile.regions.iter().map(|(region, config)| (region.key(), group(config, mode()))));
    let mut composition = group(
        &profile,
        [
            ("regions", regions),
            ("patterns", patterns(&["mouth", "jaw", "brow", "eye", "cheek"], json!(profile.patterns))),
            ("mesh_patterns", patterns(&["head", "secondary", "tertiary"], json!(profile.mesh_patterns))),
        ],
    );
    composition["type"] = json!(["object", "null"]);
    let mut schema = object([
        ("$schema", json!({ "type": "string" })),
        ("version", json!({ "type": "integer", "minimum": 1, "maximum": VERSION })),
        ("engine_compatible", json!({ "type": "boolean", "default": false })),
        (
            "engine_components",
            json!({ "enum": EngineComponents::ALL, "default": EngineComponents::default() }),
        ),
        ("clock", group(&preset.clock, [])),
        ("envelope", group(&preset.envelope, [])),
        ("articulation", group(&preset.articulation, [])),
        ("motion", group(&preset.motion, [])),
        ("poses", object(Viseme::ALL.map(|viseme| (viseme.name(), pose.clone())))),
        ("firmness", object(preset.firmness.iter().map(|(viseme, own)| (viseme.name(), group(own, []))))),
        ("sounds", sounds()),
        ("acting", group(&preset.acting, [("style", style)])),
        ("expressions", json!({ "type": "object", "additionalProperties": expression })),
        ("composition", composition),
    ]);
    schema["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    schema["title"] = "Mouthpiece preset".into();
    schema
}
