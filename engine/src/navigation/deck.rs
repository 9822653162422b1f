//! The navmesh of a moving platform's top, which moves with the platform.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::navmesh::{BodySize, NavMesh, bake_deck};
use crate::base::ThingId;
use crate::components::Transform;
use crate::spatial::PlacedShape;

/// The metres, and the degrees, that a solid on the deck must move for the deck to be baked again.
const TOLERANCE: f32 = 0.03;
const ANGLE_TOLERANCE: f32 = 2.0;

#[derive(Serialize, Deserialize)]
pub(super) struct Deck {
    pub(super) platform: ThingId,
    /// The deck in world space.
    pub(super) mesh: NavMesh,
    /// A number that no other navmesh of this simulation has had.
    pub(super) id: u32,
    /// Whether an agent has stood on the deck in this tick.
    pub(super) is_in_use: bool,
    /// The deck, and the solids that ride on it, in the platform's space.
    local: NavMesh,
    furniture: Vec<PlacedShape>,
}

fn in_space_of(platform: &PlacedShape, shape: &PlacedShape) -> PlacedShape {
    shape.placed_at(platform.transform().to_local(shape.transform()))
}

impl Deck {
    pub(super) fn new(
        platform: ThingId,
        shape: &PlacedShape,
        furniture: &[PlacedShape],
        body: BodySize,
        id: u32,
    ) -> Self {
        let furniture: Vec<_> = furniture.iter().map(|other| in_space_of(shape, other)).collect();
        let local = bake_deck(shape.placed_at(Transform::default()), &furniture, body);
        Self { platform, mesh: local.clone(), id, is_in_use: true, local, furniture }
    }

    /// Returns whether the solids that ride on the deck are still where they were baked.
    pub(super) fn fits(&self, shape: &PlacedShape, furniture: &[PlacedShape]) -> bool {
        let is_unmoved = |(baked, other): (&PlacedShape, &PlacedShape)| {
            let now = in_space_of(shape, other);
            now.shape == baked.shape
                && now.centre.distance(baked.centre) < TOLERANCE
                && crate::base::wrap_degrees(now.yaw - baked.yaw).abs() < ANGLE_TOLERANCE
        };
        self.furniture.len() == furniture.len() && self.furniture.iter().zip(furniture).all(is_unmoved)
    }

    pub(super) fn follow(&mut self, shape: &PlacedShape) {
        let transform = shape.transform();
        let top = shape.centre.y + shape.shape.size().y / 2.0;
        self.mesh.place(&self.local, |point: DVec2| transform.level_to_world(point), top);
    }
}
