//! Writing small glTF models for tests and benchmarks.
#![allow(dead_code, reason = "the benchmark uses a part")]

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

/// A square from −1 to 1 that faces +z, as two triangles.
pub const CORNERS: [[f32; 3]; 4] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]];
/// Each of a square's shapes raises its lower edge to the middle.
pub const RAISE: [[f32; 3]; 4] = [[0.0, 1.0, 0.0], [0.0, 1.0, 0.0], [0.0; 3], [0.0; 3]];

pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self {
            json: json!({ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [] }] }),
            binary: Vec::new(),
        }
    }

    /// One square for each mesh, with the shapes that its list names.
    pub fn with(meshes: &[(&str, &str)]) -> Self {
        let mut gltf = Self::new();
        for (name, shapes) in meshes {
            let shapes: Vec<_> = shapes.split_whitespace().map(|shape| (shape, RAISE.to_vec())).collect();
            gltf.mesh(name, &CORNERS, &[0, 1, 2, 0, 2, 3], &shapes);
        }
        gltf
    }

    pub fn push(&mut self, key: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(key).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, elements: &[T], kind: &str, component_type: u32) -> usize {
        let view = self.view(bytemuck::cast_slice(elements));
        let count = elements.len();
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component_type, "count": count, "type": kind }),
        )
    }

    pub fn mesh(
        &mut self,
        name: &str,
        positions: &[[f32; 3]],
        indices: &[u32],
        shapes: &[(&str, Vec<[f32; 3]>)],
    ) {
        let positions = self.accessor(positions, "VEC3", 5126);
        let indices = self.accessor(indices, "SCALAR", 5125);
        let targets: Vec<_> =
            shapes.iter().map(|(_, by)| json!({ "POSITION": self.accessor(by, "VEC3", 5126) })).collect();
        let primitive =
            json!({ "attributes": { "POSITION": positions }, "indices": indices, "targets": targets });
        let names: Vec<_> = shapes.iter().map(|(name, _)| name).collect();
        let mesh =
            self.push("meshes", json!({ "primitives": [primitive], "extras": { "targetNames": names } }));
        let node = self.push("nodes", json!({ "name": name, "mesh": mesh }));
        self.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
    }

    /// The first mesh's.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Gives the first mesh a material with one image as its texture.
    pub fn textured(mut self, image: Value) -> Self {
        self.primitive()["attributes"]["TEXCOORD_0"] = self.accessor(&[[0.5f32; 2]; 4], "VEC2", 5126).into();
        self.primitive()["material"] = 0.into();
        self.json["images"] = json!([image]);
        self.json["textures"] = json!([{ "source": 0 }]);
        let surface = json!({ "baseColorTexture": { "index": 0 }, "metallicFactor": 0 });
        self.json["materials"] = json!([{ "pbrMetallicRoughness": surface }]);
        self
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json.as_object_mut()
            .unwrap()
            .entry("buffers")
            .or_insert(json!([{ "byteLength": self.binary.len() }]));
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }

    pub fn save(&self, folder: impl AsRef<Path>) -> PathBuf {
        let path = folder.as_ref().join("face.glb");
        std::fs::write(&path, self.glb()).unwrap();
        path
    }
}
