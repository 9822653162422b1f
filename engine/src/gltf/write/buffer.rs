//! Collects arrays in a GLB file's binary chunk, and describes them as accessors.

use glam::Vec3;
use serde_json::{Value, json};

/// The type of an accessor's numbers. Each discriminant is glTF's code for the type.
#[derive(Clone, Copy)]
pub(super) enum ComponentType {
    UnsignedShort = 5123,
    UnsignedInt = 5125,
    Float = 5126,
}

impl ComponentType {
    /// Returns the size of one number, in bytes.
    fn size(self) -> usize {
        match self {
            Self::UnsignedShort => 2,
            Self::UnsignedInt | Self::Float => 4,
        }
    }
}

// These are the values of a buffer view's `target`, for vertices and for indices.
pub(super) const ARRAY_BUFFER: Option<u32> = Some(34962);
pub(super) const ELEMENT_ARRAY_BUFFER: Option<u32> = Some(34963);

#[derive(Default)]
pub(super) struct BufferBuilder {
    pub(super) bytes: Vec<u8>,
    pub(super) views: Vec<Value>,
    pub(super) accessors: Vec<Value>,
}

impl BufferBuilder {
    pub(super) fn view(&mut self, bytes: &[u8], target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    pub(super) fn accessor(
        &mut self,
        bytes: &[u8],
        component: ComponentType,
        width: usize,
        target: Option<u32>,
    ) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let view = self.view(bytes, target);
        let count = bytes.len() / component.size() / width;
        let code = component as u32;
        self.accessors.push(json!({"bufferView": view, "componentType": code, "count": count, "type": kind}));
        self.accessors.len() - 1
    }

    pub(super) fn floats(&mut self, numbers: &[f32], width: usize, target: Option<u32>) -> usize {
        let index = self.accessor(&bytes_of(numbers), ComponentType::Float, width, target);
        set_bounds(&mut self.accessors[index], numbers, width);
        index
    }

    pub(super) fn vectors(&mut self, vectors: &[Vec3]) -> usize {
        self.floats(&vectors.iter().flat_map(Vec3::to_array).collect::<Vec<_>>(), 3, ARRAY_BUFFER)
    }

    /// Adds `count` vectors that are zero but for these, which must be in the order of their indices.
    pub(super) fn sparse_vectors(&mut self, count: usize, set: impl Iterator<Item = (u32, Vec3)>) -> usize {
        let (indices, vectors): (Vec<u32>, Vec<[f32; 3]>) =
            set.map(|(index, it)| (index, it.to_array())).unzip();
        let mut numbers = vectors.into_flattened();
        let mut accessor =
            json!({"componentType": ComponentType::Float as u32, "count": count, "type": "VEC3"});
        if !indices.is_empty() {
            let index_bytes: Vec<u8> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
            accessor["sparse"] = json!({
                "count": indices.len(),
                "indices": {"bufferView": self.view(&index_bytes, None), "componentType": ComponentType::UnsignedInt as u32},
                "values": {"bufferView": self.view(&bytes_of(&numbers), None)},
            });
        }
        if indices.len() < count {
            numbers.extend([0.0; 3]);
        }
        set_bounds(&mut accessor, &numbers, 3);
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }
}

fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn set_bounds(accessor: &mut Value, numbers: &[f32], width: usize) {
    for (bound, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
        let of_part = |part: usize| numbers.iter().copied().skip(part).step_by(width).reduce(pick);
        accessor[bound] = (0..width).map(of_part).collect();
    }
}
