//! Reads accessors, which are arrays of numbers in any of glTF's encodings: strided, quantised or sparse.

use super::file::{GltfFile, damaged};
use super::json::JsonInteger;
use super::schema::AccessorJson;

/// Where an array's bytes are, and how each number is encoded.
struct ArrayLayout {
    buffer_view: JsonInteger,
    byte_offset: JsonInteger,
    component_type: JsonInteger,
    normalized: bool,
}

impl AccessorJson {
    /// Returns how many numbers make an element.
    pub(super) fn width(&self) -> Option<usize> {
        match self.element_type.as_str() {
            "SCALAR" => Some(1),
            "VEC2" => Some(2),
            "VEC3" => Some(3),
            "VEC4" => Some(4),
            "MAT4" => Some(16),
            _ => None,
        }
    }
}

impl GltfFile {
    /// Reads an accessor as elements of `N` numbers. Shorter elements are padded with `fill`, and longer elements
    /// are truncated.
    pub(super) fn elements<const N: usize>(
        &self,
        accessor: JsonInteger,
        fill: f32,
    ) -> Result<Vec<[f32; N]>, String> {
        let (numbers, width) = self.numbers(accessor)?;
        let element = |element: &[f64]| {
            std::array::from_fn(|part| element.get(part).map_or(fill, |&number| number as f32))
        };
        Ok(numbers.chunks(width).map(element).collect())
    }

    /// Returns every number of an accessor, and how many numbers make an element. An `f64` holds any index exactly.
    pub(super) fn numbers(&self, accessor: JsonInteger) -> Result<(Vec<f64>, usize), String> {
        let accessor = accessor.item_of(&self.json.accessors);
        let width = accessor.and_then(AccessorJson::width).unwrap_or(0);
        self.budget
            .spend::<f64>(accessor.and_then(|it| it.count.get()).unwrap_or(0).saturating_mul(width))?;
        let read = accessor.and_then(|accessor| self.read_accessor(accessor));
        let is_finite = |(numbers, _): &(Vec<f64>, usize)| numbers.iter().all(|number| number.is_finite());
        read.filter(is_finite).ok_or_else(|| damaged("an array is missing, or holds what is no number"))
    }

    fn read_accessor(&self, accessor: &AccessorJson) -> Option<(Vec<f64>, usize)> {
        let width = accessor.width()?;
        let count = accessor.count.get()?;
        let &AccessorJson { buffer_view, byte_offset, component_type, normalized, .. } = accessor;
        let layout = ArrayLayout { buffer_view, byte_offset, component_type, normalized };
        let mut numbers = match buffer_view {
            JsonInteger::Absent => vec![0.0; count * width],
            _ => self.read_array(&layout, count, width)?,
        };
        if let Some(sparse) = &accessor.sparse {
            let count = sparse.count.get().filter(|&changed| changed <= count)?;
            let index_layout = ArrayLayout {
                buffer_view: sparse.indices.buffer_view,
                byte_offset: sparse.indices.byte_offset,
                component_type: sparse.indices.component_type,
                normalized: false,
            };
            let value_layout = ArrayLayout {
                buffer_view: sparse.values.buffer_view,
                byte_offset: sparse.values.byte_offset,
                ..layout
            };
            let indices = self.read_array(&index_layout, count, 1)?;
            let values = self.read_array(&value_layout, count, width)?;
            for (index, value) in indices.into_iter().zip(values.chunks(width)) {
                numbers.chunks_mut(width).nth(index as usize)?.copy_from_slice(value);
            }
        }
        Some((numbers, width))
    }

    /// Reads `count` elements of `width` numbers each. Returns `None` if the layout is invalid or the bytes run
    /// out.
    fn read_array(&self, layout: &ArrayLayout, count: usize, width: usize) -> Option<Vec<f64>> {
        type Decode = fn([u8; 4]) -> f64;
        let (size, max_value, decode): (usize, f64, Decode) = match layout.component_type.get()? {
            5120 => (1, 127.0, |[byte, ..]| f64::from(byte as i8)),
            5121 => (1, 255.0, |[byte, ..]| f64::from(byte)),
            5122 => (2, 32_767.0, |[low, high, ..]| f64::from(i16::from_le_bytes([low, high]))),
            5123 => (2, 65_535.0, |[low, high, ..]| f64::from(u16::from_le_bytes([low, high]))),
            5125 => (4, 1.0, |word| f64::from(u32::from_le_bytes(word))),
            5126 => (4, 1.0, |word| f64::from(f32::from_le_bytes(word))),
            _ => return None,
        };
        let is_normalized = layout.normalized && size < 4;
        let stride = layout
            .buffer_view
            .item_of(&self.json.buffer_views)?
            .byte_stride
            .get()
            .unwrap_or(0)
            .max(size * width);
        let bytes = layout.buffer_view.item_of(&self.views)?.get(layout.byte_offset.get().unwrap_or(0)..)?;
        let elements = bytes.chunks(stride).take(count).filter_map(|element| element.get(..size * width));
        let numbers = elements.flat_map(|element| element.chunks(size)).map(|part| {
            let number = decode(std::array::from_fn(|index| part.get(index).copied().unwrap_or(0)));
            if is_normalized { (number / max_value).max(-1.0) } else { number }
        });
        Some(numbers.collect::<Vec<f64>>()).filter(|numbers| Some(numbers.len()) == count.checked_mul(width))
    }
}
