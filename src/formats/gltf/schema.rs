//! The parts of glTF's JSON that drawing a face needs. Indices are checked where they are used.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::formats::FormatError;

/// Declares structs in which every key may be absent.
macro_rules! objects {
    ($(struct $name:ident { $($(#[$attribute:meta])* $field:ident: $kind:ty,)* })*) => {$(
        #[derive(Debug, Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$attribute])* pub $field: $kind,)* }
    )*};
}

objects! {
    struct Root {
        asset: Value,
        accessors: Vec<Accessor>,
        buffers: Vec<Buffer>,
        buffer_views: Vec<View>,
        extensions: Value,
        extensions_required: Vec<String>,
        images: Vec<Image>,
        materials: Vec<Value>,
        meshes: Vec<Mesh>,
        nodes: Vec<Node>,
        samplers: Vec<Value>,
        scene: usize,
        scenes: Vec<Scene>,
        skins: Vec<Skin>,
        textures: Vec<Value>,
    }
    struct Accessor {
        buffer_view: Option<usize>,
        byte_offset: usize,
        component_type: u32,
        normalized: bool,
        count: usize,
        #[serde(rename = "type")]
        kind: String,
        sparse: Option<Sparse>,
        name: Option<String>,
    }
    struct Sparse {
        count: usize,
        indices: SparsePart,
        values: SparsePart,
    }
    struct SparsePart {
        buffer_view: usize,
        byte_offset: usize,
        component_type: u32,
    }
    struct Buffer {
        uri: Option<String>,
    }
    struct View {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        extensions: ViewExtensions,
    }
    struct ViewExtensions {
        #[serde(rename = "EXT_meshopt_compression", alias = "KHR_meshopt_compression")]
        meshopt: Option<Meshopt>,
    }
    struct Meshopt {
        buffer: usize,
        byte_offset: usize,
        byte_length: usize,
        byte_stride: usize,
        count: usize,
        mode: String,
        filter: Option<String>,
    }
    struct Image {
        uri: Option<String>,
        buffer_view: Option<usize>,
        name: Option<String>,
    }
    struct Mesh {
        name: Option<String>,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
        extras: Value,
    }
    struct Primitive {
        attributes: BTreeMap<String, i64>,
        indices: Option<usize>,
        material: Option<i64>,
        mode: Option<u32>,
        // Old exporters write -1 for an attribute that a target lacks.
        targets: Vec<BTreeMap<String, Value>>,
        extensions: PrimitiveExtensions,
        extras: Value,
    }
    struct PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
    }
    struct Draco {
        buffer_view: usize,
        attributes: BTreeMap<String, u32>,
    }
    struct Node {
        name: Option<String>,
        children: Vec<usize>,
        mesh: Option<usize>,
        skin: Option<usize>,
        weights: Vec<f32>,
        matrix: Option<[f32; 16]>,
        translation: [f32; 3],
        rotation: Option<[f32; 4]>,
        scale: Option<[f32; 3]>,
        extensions: Value,
    }
    struct Scene {
        nodes: Vec<usize>,
    }
    struct Skin {
        joints: Vec<usize>,
        inverse_bind_matrices: Option<usize>,
    }
}

/// One of a list of things, which `what` names in the error.
pub(super) fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, FormatError> {
    list.get(index)
        .ok_or_else(|| FormatError::invalid(format!("it refers to {what} {index}, which it does not have")))
}

pub(super) fn index(value: &Value) -> Option<usize> {
    usize::try_from(value.as_u64()?).ok()
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn float(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32)
}

pub(super) fn floats<const N: usize>(value: &Value) -> Option<[f32; N]> {
    list(value).iter().map(float).collect::<Option<Vec<_>>>()?.try_into().ok()
}
