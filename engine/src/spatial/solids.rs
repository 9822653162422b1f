//! Finds floors and walls, by raycasts against the ground and solid things.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;

use super::{PlacedShape, STEP_UP, Space};
use crate::base::ThingId;

/// The length of a raycast for a floor, in metres.
const MAX_RAY_LENGTH: f32 = 10_000.0;

impl Space {
    /// Returns the y of the surface that a thing at `point` would land on, or else of the ground above the point.
    pub(crate) fn floor_below(&self, point: Vec3) -> Option<f32> {
        self.floor_below_within(point, STEP_UP)
    }

    /// Returns the y of the first surface below a place that is `step_up` metres above `point`, or else of the ground above.
    pub(crate) fn floor_below_within(&self, point: Vec3, step_up: f32) -> Option<f32> {
        self.surface_below(point, step_up).or_else(|| self.ground_above(point, step_up))
    }

    /// Returns the y of the floor at a point whose own y is only roughly right. The nearer of the floors below and
    /// above wins.
    pub(crate) fn floor_near(&self, point: Vec3) -> Option<f32> {
        self.floor_near_within(point, STEP_UP)
    }

    /// Returns the y of the floor near a point, for a body that steps up by `step_up` metres.
    pub(crate) fn floor_near_within(&self, point: Vec3, step_up: f32) -> Option<f32> {
        match self.surface_below(point, step_up) {
            Some(below) if point.y - below < step_up => Some(below),
            below => below
                .into_iter()
                .chain(self.ground_above(point, step_up))
                .min_by(|a, b| (a - point.y).abs().total_cmp(&(b - point.y).abs())),
        }
    }

    pub(crate) fn solid_at(&self, point: Vec3) -> Option<ThingId> {
        let mut near = self.solids_in(Aabb::new(point, point));
        near.find(|(_, placed)| placed.contains(point)).map(|(thing, _)| thing)
    }

    pub(crate) fn is_walled(&self, from: Vec3, to: Vec3, ignored: &[Option<ThingId>]) -> bool {
        let mut near = self.solids_in(Aabb::new(from.min(to), from.max(to)));
        self.ground_blocks(from, to)
            || near.any(|(thing, placed)| {
                !ignored.contains(&Some(thing)) && placed.entered_at(from, to).is_some()
            })
    }

    pub(crate) fn ground_blocks(&self, from: Vec3, to: Vec3) -> bool {
        !self.ground.is_open_above(from.y.min(to.y))
            && (to - from).try_normalize().is_some_and(|direction| {
                self.ground.distance_along(from, direction, from.distance(to)).is_some()
            })
    }

    fn surface_below(&self, point: Vec3, step_up: f32) -> Option<f32> {
        let from = point + Vec3::Y * step_up;
        let ground = self.ground.distance_along(from, Vec3::NEG_Y, MAX_RAY_LENGTH);
        let drop = ground.unwrap_or(MAX_RAY_LENGTH);
        let to = from - Vec3::Y * drop;
        let top =
            |(_, placed): (ThingId, &PlacedShape)| placed.entered_at(from, to).filter(|&share| share > 0.0);
        let solid = self.solids_in(Aabb::new(to, from)).filter_map(top).min_by(f32::total_cmp);
        solid.map(|share| share * drop).or(ground).map(|distance| from.y - distance)
    }

    fn ground_above(&self, point: Vec3, step_up: f32) -> Option<f32> {
        // This ray starts a little lower than the downward ray, so that no surface falls between the two.
        let from = point + Vec3::Y * (step_up - 0.01);
        self.ground.distance_along(from, Vec3::Y, MAX_RAY_LENGTH).map(|distance| from.y + distance)
    }
}
