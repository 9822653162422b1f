//! The keys of an animation that is being recorded.

use glam::Vec4;

use crate::gltf::tree::AnimatedProperty;

/// Values that differ by less than this count as unchanged.
const TOLERANCE: f32 = 1e-6;

/// The keys of one animated property: one value for each time, or a single value for all times.
pub(crate) struct Curve {
    /// The animated node, or `None` for the transform from the model's space to the world's.
    pub(crate) node: Option<usize>,
    pub(crate) property: AnimatedProperty,
    pub(crate) values: Vec<f32>,
    pub(crate) width: usize,
}

impl Curve {
    pub(crate) fn new(node: Option<usize>, property: AnimatedProperty, first: Vec<f32>) -> Self {
        Self { node, property, width: first.len(), values: first }
    }

    pub(crate) fn of_keys(
        node: Option<usize>,
        property: AnimatedProperty,
        mut keys: impl Iterator<Item = Vec<f32>>,
    ) -> Self {
        let mut curve = Self::new(node, property, keys.next().unwrap_or_default());
        for (count, value) in (1..).zip(keys) {
            curve.push(count, value);
        }
        curve
    }

    /// Adds a key after `count` keys. The curve keeps a single value until that value first changes.
    pub(crate) fn push(&mut self, count: usize, mut value: Vec<f32>) {
        // A rotation has two quaternions, and players interpolate the long way round if the sign flips between keys.
        if self.property == AnimatedProperty::Rotation
            && Vec4::from_slice(&value).dot(Vec4::from_slice(self.key(count))) < 0.0
        {
            value.iter_mut().for_each(|part| *part = -*part);
        }
        if !self.is_always(&value) {
            if self.values.len() == self.width {
                self.values = self.values.repeat(count);
            }
            self.values.extend(value);
        }
    }

    /// Returns the value at a key, or else the last value.
    pub(crate) fn key(&self, key: usize) -> &[f32] {
        &self.values[(key * self.width).min(self.values.len() - self.width)..][..self.width]
    }

    pub(crate) fn is_always(&self, value: &[f32]) -> bool {
        self.values.len() == value.len()
            && self.values.iter().zip(value).all(|(a, b)| (a - b).abs() < TOLERANCE)
    }

    /// Returns the curve with a value for each of `count` keys.
    pub(crate) fn spanning(self, count: usize) -> Self {
        Self { values: (0..count).flat_map(|key| self.key(key)).copied().collect(), ..self }
    }
}
