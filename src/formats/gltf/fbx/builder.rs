//! Putting a glTF together.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::Pod;
use glam::Vec3;
use serde_json::{Value, json};

use crate::face::image_file::MAX_BYTES;
use crate::formats::FormatError;
use crate::formats::gltf::accessor::{F32, U32};
use crate::formats::gltf::budget::{Budget, MAX_PASSING_BYTES};

/// About what an accessor or another item takes as JSON values.
const ITEM_BYTES: usize = 1000;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

pub(super) struct Builder {
    lists: BTreeMap<&'static str, Vec<Value>>,
    extensions: BTreeSet<&'static str>,
    binary: Vec<u8>,
    /// A small file can show one mesh any number of times.
    pub budget: Budget,
    /// For what is only gone through, which bounds the time that it takes.
    pub passing: Budget,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            lists: BTreeMap::new(),
            extensions: BTreeSet::new(),
            binary: Vec::new(),
            budget: Budget::new(MAX_BYTES),
            passing: Budget::new(MAX_PASSING_BYTES),
        }
    }
}

impl Builder {
    /// Gives the item's index.
    pub fn push(&mut self, list: &'static str, item: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(item);
        list.len() - 1
    }

    pub fn uses(&mut self, extension: &'static str) {
        self.extensions.insert(extension);
    }

    pub fn view(&mut self, bytes: &[u8]) -> Result<usize, FormatError> {
        self.view_for(None, bytes)
    }

    fn view_for(&mut self, target: Option<u32>, bytes: &[u8]) -> Result<usize, FormatError> {
        self.budget.spend(bytes.len() + ITEM_BYTES, 1)?;
        let mut view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.binary.extend_from_slice(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        Ok(self.push("bufferViews", view))
    }

    fn accessor<T: Pod>(
        &mut self,
        target: Option<u32>,
        elements: &[T],
        mut json: Value,
    ) -> Result<usize, FormatError> {
        json["bufferView"] = self.view_for(target, bytemuck::cast_slice(elements))?.into();
        json["count"] = elements.len().into();
        Ok(self.push("accessors", json))
    }

    pub fn attribute<T: Pod, const N: usize>(
        &mut self,
        elements: &[[T; N]],
        component_type: u32,
    ) -> Result<usize, FormatError>
    where
        [T; N]: Pod,
    {
        self.accessor(
            Some(VERTEX_DATA),
            elements,
            json!({ "componentType": component_type, "type": format!("VEC{N}") }),
        )
    }

    pub fn positions(&mut self, positions: &[[f32; 3]]) -> Result<usize, FormatError> {
        self.accessor(Some(VERTEX_DATA), positions, bounded(positions.iter().copied()))
    }

    pub fn indices(&mut self, indices: &[u32]) -> Result<usize, FormatError> {
        self.accessor(Some(INDEX_DATA), indices, json!({ "componentType": U32, "type": "SCALAR" }))
    }

    pub fn matrices(&mut self, matrices: &[[f32; 16]]) -> Result<usize, FormatError> {
        self.accessor(None, matrices, json!({ "componentType": F32, "type": "MAT4" }))
    }

    /// `count` vectors that are zero except at `places`, which are in rising order.
    pub fn sparse(
        &mut self,
        count: usize,
        places: &[u32],
        vectors: &[[f32; 3]],
    ) -> Result<usize, FormatError> {
        self.budget.spend(ITEM_BYTES, 1)?;
        let zero = (places.len() < count).then_some([0.0; 3]);
        let mut json = bounded(vectors.iter().copied().chain(zero));
        json["count"] = count.into();
        if !places.is_empty() {
            json["sparse"] = json!({
                "count": places.len(),
                "indices": { "bufferView": self.view(bytemuck::cast_slice(places))?, "componentType": U32 },
                "values": { "bufferView": self.view(bytemuck::cast_slice(vectors))? },
            });
        }
        Ok(self.push("accessors", json))
    }

    /// Gives its JSON and its buffer.
    pub fn finish(self) -> (Value, Vec<u8>) {
        let mut json = json!({ "asset": { "version": "2.0" }, "scene": 0, "buffers": [{ "byteLength": self.binary.len() }] });
        if !self.extensions.is_empty() {
            json["extensionsUsed"] = self.extensions.into_iter().collect();
        }
        for (name, items) in self.lists {
            json[name] = items.into();
        }
        (json, self.binary)
    }
}

/// An accessor of vectors, with the least and greatest values that glTF asks for.
fn bounded(vectors: impl Iterator<Item = [f32; 3]> + Clone) -> Value {
    let min = vectors.clone().map(Vec3::from).fold(Vec3::MAX, Vec3::min);
    let max = vectors.map(Vec3::from).fold(Vec3::MIN, Vec3::max);
    json!({ "componentType": F32, "type": "VEC3", "min": min.to_array(), "max": max.to_array() })
}
