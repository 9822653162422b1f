//! Arrays of numbers in any of glTF's encodings: strided, quantised or sparse.

use serde_json::Value;

use super::document::{Document, damaged, text, whole};

/// Of an array that has no bytes to show for its length.
const MAX_ZEROS: usize = 50_000_000;

impl Document {
    /// Elements of `N` numbers. Shorter ones are filled up with `fill`, and longer ones cut.
    pub(super) fn elements<const N: usize>(
        &self,
        accessor: &Value,
        fill: f32,
    ) -> Result<Vec<[f32; N]>, String> {
        let (numbers, width) = self.numbers(accessor)?;
        let element =
            |own: &[f64]| std::array::from_fn(|part| own.get(part).map_or(fill, |&number| number as f32));
        Ok(numbers.chunks(width).map(element).collect())
    }

    /// Every number, and how many make an element. `f64` holds any index exactly.
    pub(super) fn numbers(&self, accessor: &Value) -> Result<(Vec<f64>, usize), String> {
        let read = whole(accessor).and_then(|index| self.read_accessor(&self.json["accessors"][index]));
        let is_sound = |(numbers, _): &(Vec<f64>, usize)| numbers.iter().all(|number| number.is_finite());
        read.filter(is_sound).ok_or_else(|| damaged("an array is missing, or holds what is no number"))
    }

    fn read_accessor(&self, accessor: &Value) -> Option<(Vec<f64>, usize)> {
        let width = match text(&accessor["type"]) {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => return None,
        };
        let count = whole(&accessor["count"])?;
        let mut numbers = match accessor["bufferView"] {
            Value::Null => vec![0.0; count.checked_mul(width).filter(|&length| length <= MAX_ZEROS)?],
            _ => self.read_run(accessor, accessor, count, width)?,
        };
        if let sparse @ Value::Object(_) = &accessor["sparse"] {
            let count = whole(&sparse["count"])?;
            let places = self.read_run(&sparse["indices"], &sparse["indices"], count, 1)?;
            let values = self.read_run(&sparse["values"], accessor, count, width)?;
            for (place, value) in places.into_iter().zip(values.chunks(width)) {
                numbers.chunks_mut(width).nth(place as usize)?.copy_from_slice(value);
            }
        }
        Some((numbers, width))
    }

    /// `place` says where the bytes are, and `encoding` what they mean.
    fn read_run(&self, place: &Value, encoding: &Value, count: usize, width: usize) -> Option<Vec<f64>> {
        type Decode = fn([u8; 4]) -> f64;
        let (size, full, decode): (usize, f64, Decode) = match whole(&encoding["componentType"])? {
            5120 => (1, 127.0, |[byte, ..]| f64::from(byte as i8)),
            5121 => (1, 255.0, |[byte, ..]| f64::from(byte)),
            5122 => (2, 32_767.0, |[low, high, ..]| f64::from(i16::from_le_bytes([low, high]))),
            5123 => (2, 65_535.0, |[low, high, ..]| f64::from(u16::from_le_bytes([low, high]))),
            5125 => (4, 1.0, |word| f64::from(u32::from_le_bytes(word))),
            5126 => (4, 1.0, |word| f64::from(f32::from_le_bytes(word))),
            _ => return None,
        };
        let is_share = encoding["normalized"] == true && size < 4;
        let view = whole(&place["bufferView"])?;
        let stride = whole(&self.json["bufferViews"][view]["byteStride"]).unwrap_or(0).max(size * width);
        let bytes = self.views.get(view)?.get(whole(&place["byteOffset"]).unwrap_or(0)..)?;
        let elements = bytes.chunks(stride).take(count).filter_map(|element| element.get(..size * width));
        let numbers = elements.flat_map(|element| element.chunks(size)).map(|part| {
            let number = decode(std::array::from_fn(|index| part.get(index).copied().unwrap_or(0)));
            if is_share { (number / full).max(-1.0) } else { number }
        });
        Some(numbers.collect::<Vec<f64>>()).filter(|numbers| Some(numbers.len()) == count.checked_mul(width))
    }
}
