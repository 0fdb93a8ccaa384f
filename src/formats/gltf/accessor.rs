//! Reading numbers of any component type, quantised or sparse, with every bound checked.

use super::budget::Budget;
use super::file::File;
use super::schema::{Accessor, item};
use crate::face::image_file::MAX_BYTES;
use crate::formats::FormatError;

const I8: u32 = 5120;
const U8: u32 = 5121;
const I16: u32 = 5122;
pub(super) const U16: u32 = 5123;
pub(super) const U32: u32 = 5125;
pub(super) const F32: u32 = 5126;

/// What a component is read as.
pub(super) trait Number: Copy + Default {
    fn from_integer(value: i64, scale: f32) -> Self;
    fn from_float(value: f32) -> Self;
}

impl Number for f32 {
    fn from_integer(value: i64, scale: f32) -> Self {
        if scale == 1.0 { value as f32 } else { (value as f32 * scale).max(-1.0) }
    }

    fn from_float(value: f32) -> Self {
        if value.is_finite() { value } else { 0.0 }
    }
}

impl Number for u32 {
    fn from_integer(value: i64, _: f32) -> Self {
        value as u32
    }

    fn from_float(value: f32) -> Self {
        value as u32
    }
}

impl Accessor {
    /// What a whole number is multiplied by.
    pub fn scale(&self) -> f32 {
        match (self.normalized, self.component_type) {
            (true, I8) => 1.0 / 127.0,
            (true, U8) => 1.0 / 255.0,
            (true, I16) => 1.0 / 32_767.0,
            (true, U16) => 1.0 / 65_535.0,
            _ => 1.0,
        }
    }

    pub fn width(&self) -> usize {
        let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
        widths.into_iter().find(|&(kind, _)| kind == self.kind).map_or(0, |(_, width)| width)
    }
}

/// Elements in a buffer view.
struct Run {
    view: usize,
    offset: usize,
    count: usize,
    component_type: u32,
    scale: f32,
}

impl File {
    pub fn read<T: Number, const N: usize>(&self, index: usize) -> Result<Vec<[T; N]>, FormatError> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        self.read_accessor(accessor)
            .map_err(|cause| FormatError::invalid(format!("accessor {index}: {cause}")))
    }

    fn read_accessor<T: Number, const N: usize>(
        &self,
        accessor: &Accessor,
    ) -> Result<Vec<[T; N]>, FormatError> {
        if accessor.width() != N {
            return Err(FormatError::invalid(format!(
                "it is a {}, where {N} numbers are needed",
                accessor.kind
            )));
        }
        Budget::new(MAX_BYTES).spend(accessor.count, size_of::<[T; N]>())?;
        self.passing.spend(accessor.count, size_of::<[T; N]>())?;
        let &Accessor { count, component_type, .. } = accessor;
        let run = |view, offset, count| Run { view, offset, count, component_type, scale: accessor.scale() };
        let mut elements = match accessor.buffer_view {
            Some(view) => self.read_run(run(view, accessor.byte_offset, count))?,
            None => vec![[T::default(); N]; count],
        };
        if let Some(sparse) = &accessor.sparse {
            let places = run(sparse.indices.buffer_view, sparse.indices.byte_offset, sparse.count.min(count));
            let places =
                self.read_run::<u32, 1>(Run { component_type: sparse.indices.component_type, ..places })?;
            let values =
                self.read_run(run(sparse.values.buffer_view, sparse.values.byte_offset, places.len()))?;
            for ([place], value) in places.into_iter().zip(values) {
                let past_end = || FormatError::invalid("a sparse index is past its end");
                *elements.get_mut(place as usize).ok_or_else(past_end)? = value;
            }
        }
        Ok(elements)
    }

    fn read_run<T: Number, const N: usize>(&self, run: Run) -> Result<Vec<[T; N]>, FormatError> {
        let whole = |value: i64| T::from_integer(value, run.scale);
        match run.component_type {
            I8 => self.elements(&run, |bytes| whole(i8::from_le_bytes(bytes).into())),
            U8 => self.elements(&run, |bytes| whole(u8::from_le_bytes(bytes).into())),
            I16 => self.elements(&run, |bytes| whole(i16::from_le_bytes(bytes).into())),
            U16 => self.elements(&run, |bytes| whole(u16::from_le_bytes(bytes).into())),
            U32 => self.elements(&run, |bytes| whole(u32::from_le_bytes(bytes).into())),
            F32 => self.elements(&run, |bytes| T::from_float(f32::from_le_bytes(bytes))),
            other => Err(FormatError::invalid(format!("{other} is not a component type"))),
        }
    }

    fn elements<T, const N: usize, const SIZE: usize>(
        &self,
        run: &Run,
        convert: impl Fn([u8; SIZE]) -> T,
    ) -> Result<Vec<[T; N]>, FormatError> {
        let bytes = self.view(run.view)?.get(run.offset..).unwrap_or_default();
        let stride = self.root.buffer_views[run.view].byte_stride.max(N * SIZE);
        let elements = bytes.chunks(stride).take(run.count).map_while(|element| {
            let components = element.as_chunks::<SIZE>().0.first_chunk::<N>()?;
            Some(components.map(&convert))
        });
        let mut read = Vec::with_capacity(run.count.min(bytes.len().div_ceil(stride)));
        read.extend(elements);
        if read.len() == run.count {
            Ok(read)
        } else {
            Err(FormatError::invalid("it reaches past its buffer view"))
        }
    }
}
