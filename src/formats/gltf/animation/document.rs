//! A model's JSON while it is changed, and packing it with its data into one buffer.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use crate::face::image_file::MAX_BYTES;
use crate::formats::FormatError;
use crate::formats::gltf::accessor::F32;
use crate::formats::gltf::budget::Budget;
use crate::formats::gltf::file::File;
use crate::formats::gltf::schema::{index, list};

pub(super) struct Document<'a> {
    pub file: &'a File,
    pub json: Value,
    /// For what takes the place of compressed data.
    pub uncompressed: Budget,
    /// Buffer views that are numbered after the file's own.
    added_views: Vec<Vec<u8>>,
}

pub(super) struct Packed {
    pub json: Value,
    /// Its one buffer, padded to four bytes.
    pub binary: Vec<u8>,
}

impl<'a> Document<'a> {
    pub fn new(file: &'a File) -> Result<Self, FormatError> {
        let mut json = file.json()?;
        object(&mut json)?;
        Ok(Self { file, json, uncompressed: Budget::new(MAX_BYTES), added_views: Vec::new() })
    }

    pub fn view(&self, view: usize) -> Result<&[u8], FormatError> {
        let added =
            view.checked_sub(self.file.root.buffer_views.len()).and_then(|at| self.added_views.get(at));
        added.map_or_else(|| self.file.view(view), |bytes| Ok(bytes))
    }

    pub fn add_view(&mut self, bytes: Vec<u8>) -> usize {
        self.added_views.push(bytes);
        self.file.root.buffer_views.len() + self.added_views.len() - 1
    }

    /// An accessor of elements with `width` numbers each, from 1 to 4, which is not yet in the list.
    pub fn accessor(&mut self, bytes: Vec<u8>, component_type: u32, count: usize, width: usize) -> Value {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
        json!({ "bufferView": self.add_view(bytes), "componentType": component_type, "count": count, "type": kind })
    }

    /// As [`Self::accessor`], with the bounds that positions and key times must have.
    pub fn float_accessor(&mut self, floats: &[f32], width: usize) -> Value {
        let bytes = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        let mut accessor = self.accessor(bytes, F32, floats.len() / width, width);
        for (key, bound) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let of_column = |column| floats.iter().copied().skip(column).step_by(width).reduce(bound);
            accessor[key] = (0..width).map(of_column).collect();
        }
        accessor
    }

    pub fn add_accessor(&mut self, accessor: Value) -> usize {
        if let Some(accessors) = self.json["accessors"].as_array_mut() {
            accessors.push(accessor);
            return accessors.len() - 1;
        }
        self.json["accessors"] = json!([accessor]);
        0
    }

    pub fn add_floats(&mut self, floats: &[f32], width: usize) -> usize {
        let accessor = self.float_accessor(floats, width);
        self.add_accessor(accessor)
    }

    pub fn set_image(&mut self, image: usize, bytes: Vec<u8>) -> Result<(), FormatError> {
        let mime_type = image::guess_format(&bytes).map_or("image/ktx2", |format| format.to_mime_type());
        let view = self.add_view(bytes);
        let image = object(&mut self.json["images"][image])?;
        image.shift_remove("uri");
        image.insert("bufferView".into(), view.into());
        image.insert("mimeType".into(), mime_type.into());
        Ok(())
    }

    pub fn embed_images(&mut self) -> Result<(), FormatError> {
        for (at, image) in self.file.root.images.iter().enumerate() {
            if let Some(uri) = &image.uri {
                self.set_image(at, self.file.fetch(uri)?)?;
            }
        }
        Ok(())
    }

    pub fn uses(&self, extension: &str) -> bool {
        let lists = ["extensionsUsed", "extensionsRequired"].map(|key| list(&self.json[key]));
        lists.into_iter().flatten().any(|name| name == extension)
    }

    pub fn stop_using(&mut self, extension: &str) {
        for key in ["extensionsUsed", "extensionsRequired"] {
            if let Some(names) = self.json.get_mut(key).and_then(Value::as_array_mut) {
                names.retain(|name| name != extension);
            }
            remove_if_empty(&mut self.json, key);
        }
    }

    /// Only the buffer views that something still names are kept.
    pub fn pack(mut self) -> Result<Packed, FormatError> {
        let mut json = self.json.take();
        let old_views = json["bufferViews"].take();
        let mut kept = Vec::new();
        renumber_views(&mut json, &mut HashMap::new(), &mut kept);
        let mut binary = Vec::new();
        let mut views = Vec::new();
        for old in kept {
            let bytes = self.view(old)?;
            self.file.kept.spend(bytes.len(), 1)?;
            let mut view = json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len() });
            for key in ["byteStride", "target", "name"] {
                if let Some(value) = old_views[old].get(key) {
                    view[key] = value.clone();
                }
            }
            views.push(view);
            binary.extend(bytes);
            binary.resize(binary.len().next_multiple_of(4), 0);
        }
        json["bufferViews"] = views.into();
        json["buffers"] = json!([{ "byteLength": binary.len() }]);
        Ok(Packed { json, binary })
    }
}

/// Every extension names a view by the same key, so this also finds those that we do not know.
fn renumber_views(json: &mut Value, numbers: &mut HashMap<usize, usize>, kept: &mut Vec<usize>) {
    match json {
        Value::Array(items) => {
            for item in items {
                renumber_views(item, numbers, kept);
            }
        }
        Value::Object(keys) => {
            for (key, value) in keys.iter_mut().filter(|(key, _)| *key != "extras") {
                match index(value) {
                    Some(old) if key == "bufferView" => {
                        let number = *numbers.entry(old).or_insert(kept.len());
                        if number == kept.len() {
                            kept.push(old);
                        }
                        *value = number.into();
                    }
                    _ => renumber_views(value, numbers, kept),
                }
            }
        }
        _ => {}
    }
}

pub(super) fn object(json: &mut Value) -> Result<&mut Map<String, Value>, FormatError> {
    json.as_object_mut().ok_or_else(|| FormatError::invalid("it has a list where glTF needs an object"))
}

/// Takes an extension off the object that has it.
pub(super) fn take_extension(json: &mut Value, name: &str) -> Option<Value> {
    let taken = json.get_mut("extensions")?.as_object_mut()?.shift_remove(name);
    remove_if_empty(json, "extensions");
    taken
}

fn remove_if_empty(json: &mut Value, key: &str) {
    let is_empty = json[key] == json!([]) || json[key] == json!({});
    if let Some(keys) = json.as_object_mut()
        && is_empty
    {
        keys.shift_remove(key);
    }
}
