//! Zones, which give a part of the scene a light of its own.

use glam::Vec3;
use hecs::World;
use parry3d::bounding_volume::Aabb;
use serde::{Deserialize, Serialize};

use super::{PlacedShape, Shape};
use crate::components::Transform;
use crate::config::Number;

pub(crate) const LIGHT: Number = Number::between(0.0, 1.0);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Zone {
    pub(crate) shape: Shape,
    pub(crate) light: f32,
}

/// Each zone's bounds, shape and light, the smallest zone first.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Zones(Vec<(Aabb, PlacedShape, f32)>);

impl Zones {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn update(&mut self, world: &World) {
        self.0.clear();
        for (&Zone { shape, light }, &Transform { position, yaw, tilt }) in
            &mut world.query::<(&Zone, &Transform)>()
        {
            let placed = PlacedShape { shape, centre: position, yaw, tilt };
            self.0.push((placed.bounds(), placed, light));
        }
        let volume = |shape: &PlacedShape| shape.shape.size().element_product();
        self.0.sort_by(|a, b| volume(&a.1).total_cmp(&volume(&b.1)).then(b.2.total_cmp(&a.2)));
    }

    /// Returns the light of the smallest zone round a point, so that a lamp can light a part of a dark room.
    pub(super) fn light_at(&self, point: Vec3) -> f32 {
        let inside = self
            .0
            .iter()
            .find(|(bounds, shape, _)| bounds.contains_local_point(point) && shape.contains(point));
        inside.map_or(1.0, |zone| zone.2)
    }
}
