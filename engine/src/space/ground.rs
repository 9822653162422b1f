//! What agents walk on.

use glam::{Vec2, Vec3};

use crate::config::{Kind, Number, Value};

/// The ground blocks sight for personalities that are occluded by this layer.
pub(crate) const GROUND_LAYER: &str = "default";
const METRES: Number = Number::between(1.0, 200_000.0);

/// A scene's ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ground {
    /// A level rectangle at y = 0, centred on the origin.
    Plane {
        /// Metres along X and along Z.
        size: Vec2,
    },
}

impl Default for Ground {
    fn default() -> Self {
        Self::Plane { size: Vec2::splat(100.0) }
    }
}

impl Ground {
    pub(super) fn blocks(self, from: Vec3, to: Vec3) -> bool {
        let Self::Plane { size } = self;
        if from.y * to.y >= 0.0 {
            return false;
        }
        let crossing = from.lerp(to, from.y / (from.y - to.y));
        crossing.x.abs() <= size.x / 2.0 && crossing.z.abs() <= size.y / 2.0
    }
}

pub(crate) struct AnyGround;

impl Kind for AnyGround {
    type Value = Ground;

    fn read(&self, value: Value<'_>) -> Option<Ground> {
        let (_, mut fields) = value.variant(&["Plane"])?;
        let size = fields.take("size");
        fields.finish();
        let Some(size) = size else { return Some(Ground::default()) };
        match size.items().as_deref() {
            Some(&[x, z]) => Some(Ground::Plane { size: Vec2::new(METRES.read(x)?, METRES.read(z)?) }),
            _ => size.expected("two numbers, as in `(100, 100)`"),
        }
    }
}
