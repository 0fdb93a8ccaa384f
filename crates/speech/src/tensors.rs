//! Reads the embedded files of weights.

use safetensors::SafeTensors;

/// Each tensor comes from the first file that has it.
pub(crate) struct Tensors(Vec<SafeTensors<'static>>);

impl Tensors {
    pub(crate) fn new(files: &[&'static [u8]]) -> Self {
        let read = |&file| SafeTensors::deserialize(file).expect("the embedded model is valid");
        Self(files.iter().map(read).collect())
    }

    pub(crate) fn has(&self, layer: &str, part: &str) -> bool {
        self.find(layer, part).is_some()
    }

    pub(crate) fn floats(&self, layer: &str, part: &str) -> Vec<f32> {
        self.bytes(layer, part).as_chunks().0.iter().copied().map(f32::from_le_bytes).collect()
    }

    pub(crate) fn weights(&self, layer: &str) -> &'static [i8] {
        bytemuck::cast_slice(self.bytes(layer, "weights"))
    }

    fn bytes(&self, layer: &str, part: &str) -> &'static [u8] {
        self.find(layer, part).expect("the embedded model is whole")
    }

    fn find(&self, layer: &str, part: &str) -> Option<&'static [u8]> {
        let name = format!("{layer}.{part}");
        self.0.iter().find_map(|file| Some(file.tensor(&name).ok()?.data()))
    }
}

#[cfg(test)]
pub(crate) fn assert_our_phones_in_our_order(file: &[u8]) {
    use mouthpiece_runtime::track::Phone;

    let (_, header) = SafeTensors::read_metadata(file).unwrap();
    assert_eq!(header.metadata().as_ref().unwrap()["phones"], Phone::ALL.map(Phone::name).join(" "));
}
