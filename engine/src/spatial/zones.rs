//! Zones, which give a part of the scene a light of its own.

use glam::Vec3;
use hecs::World;
use parry3d::bounding_volume::Aabb;

use super::{PlacedShape, Shape, SightBackend};
use crate::components::Transform;
use crate::config::Number;

pub(crate) const LIGHT: Number = Number::between(0.0, 1.0);
/// The dimmest light to which eyes adapt. Eyes in a light of that level or more see their own surroundings fully.
const DIMMEST_ADAPTED: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Zone {
    pub(crate) shape: Shape,
    pub(crate) light: f32,
}

/// Each zone's bounds, shape and light, the smallest zone first.
#[derive(Default)]
pub(crate) struct Zones(Vec<(Aabb, PlacedShape, f32)>);

impl Zones {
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
    fn light_at(&self, point: Vec3) -> f32 {
        let inside = self
            .0
            .iter()
            .find(|(bounds, shape, _)| bounds.contains_local_point(point) && shape.contains(point));
        inside.map_or(1.0, |zone| zone.2)
    }
}

impl SightBackend<'_> {
    /// Returns how well lit a point seems, from 0 to 1, to eyes that have adapted to the light round themselves.
    #[inline(always)]
    pub(crate) fn light_seen(self, eyes: Vec3, point: Vec3) -> f32 {
        if self.host.is_none() && self.space.zones.0.is_empty() {
            return 1.0;
        }
        match self.light_at(point) {
            1.0.. => 1.0,
            light => (light / self.light_at(eyes).max(DIMMEST_ADAPTED)).min(1.0),
        }
    }

    fn light_at(self, point: Vec3) -> f32 {
        let of_game = self.host.and_then(|host| host.light_at(point)).filter(|light| !light.is_nan());
        of_game.map_or_else(|| self.space.zones.light_at(point), |light| LIGHT.clamp(light))
    }
}
