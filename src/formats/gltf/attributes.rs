//! A primitive's vertex data and triangles, from its accessors or from Draco.

use draco_core::{DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder};

use super::accessor::Number;
use super::budget::over_the_limit;
use super::file::File;
use super::schema::{Accessor, Primitive, item};
use crate::face::image_file::MAX_BYTES;
use crate::formats::FormatError;

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

pub(super) struct Attributes<'a> {
    file: &'a File,
    primitive: &'a Primitive,
    draco: Option<draco_core::Mesh>,
}

impl<'a> Attributes<'a> {
    pub fn new(file: &'a File, primitive: &'a Primitive) -> Result<Self, FormatError> {
        let mut attributes = Self { file, primitive, draco: None };
        if let Some(draco) = &primitive.extensions.draco {
            let mut limits = DecodeLimits::default();
            limits.max_points = 1 << 23;
            limits.max_faces = 1 << 24;
            limits.max_decoded_bytes = MAX_BYTES as u64;
            let mut source = DecoderBuffer::new(file.view(draco.buffer_view)?).with_limits(limits);
            let mesh = attributes.draco.insert(draco_core::Mesh::new());
            MeshDecoder::new().decode(&mut source, mesh).map_err(|error| match error.kind() {
                ErrorKind::LimitExceeded => over_the_limit(),
                _ => FormatError::invalid(format!("its Draco data is damaged: {error}")),
            })?;
            file.passing.spend(mesh.num_points() + mesh.num_faces(), 64)?;
        }
        Ok(attributes)
    }

    fn accessor(&self, name: &str) -> Option<usize> {
        usize::try_from(*self.primitive.attributes.get(name)?).ok()
    }

    /// How many vertices there are, before any is read.
    pub fn vertex_count(&self) -> usize {
        match &self.draco {
            Some(mesh) => mesh.num_points(),
            None => self.count_of(self.accessor("POSITION")),
        }
    }

    /// How many triangles there are at most, before any is read.
    pub fn triangle_count(&self) -> usize {
        if let Some(mesh) = &self.draco {
            return mesh.num_faces();
        }
        let corner_count = self.count_of(self.primitive.indices.or(self.accessor("POSITION")));
        match self.primitive.mode.unwrap_or(TRIANGLES) {
            TRIANGLES => corner_count / 3,
            STRIP | FAN => corner_count,
            _ => 0,
        }
    }

    fn count_of(&self, accessor: Option<usize>) -> usize {
        accessor.and_then(|at| self.file.root.accessors.get(at)).map_or(0, |accessor| accessor.count)
    }

    pub fn width(&self, name: &str) -> Option<usize> {
        self.file.root.accessors.get(self.accessor(name)?).map(Accessor::width)
    }

    pub fn get<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>, FormatError> {
        let Some(index) = self.accessor(name) else { return Ok(None) };
        let id = self.primitive.extensions.draco.as_ref().and_then(|draco| draco.attributes.get(name));
        let Some((mesh, &id)) = self.draco.as_ref().zip(id) else { return self.file.read(index).map(Some) };
        let attribute = (mesh.attribute_by_unique_id(id))
            .ok_or_else(|| FormatError::invalid(format!("its Draco data lacks {name}")))?;
        let scale = item(&self.file.root.accessors, index, "accessor")?.scale();
        let values = attribute.read_f32s(mesh.num_points(), N);
        Ok(Some(
            values.as_chunks().0.iter().map(|element| element.map(|v| f32::from_float(v * scale))).collect(),
        ))
    }

    /// Three vertices for each triangle. Points and lines give none.
    pub(crate) fn triangles(&self, vertex_count: usize) -> Result<Vec<[u32; 3]>, FormatError> {
        if let Some(mesh) = &self.draco {
            return Ok(mesh.faces().iter().map(|face| face.map(|point| point.0)).collect());
        }
        let order = match self.primitive.indices {
            Some(accessor) => self.file.read::<u32, 1>(accessor)?.into_flattened(),
            None => (0..vertex_count as u32).collect(),
        };
        let threes = order.windows(3);
        Ok(match self.primitive.mode.unwrap_or(TRIANGLES) {
            TRIANGLES => order.as_chunks().0.to_vec(),
            STRIP => threes
                .enumerate()
                .map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]])
                .collect(),
            FAN => threes.map(|three| [three[1], three[2], order[0]]).collect(),
            _ => Vec::new(),
        })
    }
}
