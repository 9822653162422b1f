//! What lies under the pointer, and where a dragged thing goes.

use lookalive_engine::glam::Vec3;
use lookalive_engine::{Name, ThingId, ThingKind, ThingState};

use super::Frame;

/// However small or far a target is, a click within this many radians of its middle picks it.
const MIN_HALF_ANGLE: f32 = 0.008;
/// The scale of an agent's box for picking. The built-in character's head is wider and higher than the agent's shape.
const AGENT_BOX_SCALE: Vec3 = Vec3::new(1.15, 1.08, 1.15);
/// The sine of the slope below which a line of sight meets a horizontal plane too far off to drag a thing by.
const GRAZING: f32 = 0.1;
const MAX_DISTANCE: f32 = 2000.0;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub from: Vec3,
    /// The ray's direction, as a unit vector.
    pub direction: Vec3,
}

pub struct Hit<'a> {
    /// The thing that was hit, or `None` for the ground.
    pub thing: Option<&'a ThingState>,
    pub point: Vec3,
}

impl Ray {
    pub fn at(self, distance: f32) -> Vec3 {
        self.from + self.direction * distance
    }

    /// Returns the metres along the ray to a thing's bounding box, if the ray enters the box from outside.
    fn distance_to(self, thing: &ThingState) -> Option<f32> {
        let mut half = thing.shape?.size() / 2.0;
        let mut centre = thing.position;
        if thing.kind == ThingKind::Agent {
            half *= AGENT_BOX_SCALE;
            centre += thing.rotation() * Vec3::Y * half.y;
        }
        if thing.kind != ThingKind::Obstacle {
            half = half.max(Vec3::splat(MIN_HALF_ANGLE * centre.distance(self.from)));
        }
        let back = thing.rotation().inverse();
        let from = back * (self.from - centre);
        let direction = back * self.direction;
        let one = (-half - from) / direction;
        let other = (half - from) / direction;
        let entry = one.min(other).max_element();
        let exit = one.max(other).min_element();
        (0.0 < entry && entry <= exit).then_some(entry)
    }

    fn on_plane(self, point: Vec3, normal: Vec3, furthest: f32) -> Option<Vec3> {
        let distance = (point - self.from).dot(normal) / self.direction.dot(normal);
        (distance > 0.0 && distance < furthest).then(|| self.at(distance))
    }
}

pub fn pick(frame: &Frame, ray: Ray, camera_agent: Option<ThingId>) -> Option<Hit<'_>> {
    let things = frame.things.iter().filter(|thing| Some(thing.id) != camera_agent);
    let things = things.filter_map(|thing| Some((Some(thing), ray.distance_to(thing)?)));
    let ground =
        frame.ground.distance_along(ray.from, ray.direction, MAX_DISTANCE).map(|distance| (None, distance));
    let (thing, distance) = things.chain(ground).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Hit { thing, point: ray.at(distance) })
}

/// A thing that is being dragged.
pub struct Grip {
    pub name: Name,
    /// The point by which the thing is held.
    held: Vec3,
    /// The vector from the held point to the thing's position.
    offset: Vec3,
}

impl Grip {
    pub fn new(thing: &ThingState, held: Vec3) -> Self {
        Self { name: thing.name.clone(), held, offset: thing.position - held }
    }

    /// Returns the thing's new position, if it has moved. The thing moves horizontally or, if `is_lifted`, straight up
    /// or down.
    pub fn follow(&mut self, ray: Ray, is_lifted: bool) -> Option<Vec3> {
        let (way, distance) = (self.held - ray.from).normalize_and_length();
        let on = |normal| ray.on_plane(self.held, normal, 3.0 * distance);
        let facing = way.with_y(0.0).normalize_or(Vec3::Z);
        let held = match (is_lifted, way.y.abs() < GRAZING) {
            (true, _) => self.held.with_y(on(facing)?.y),
            (false, true) => on(facing)?.with_y(self.held.y),
            (false, false) => on(Vec3::Y)?,
        };
        (std::mem::replace(&mut self.held, held).distance(held) > 1e-4).then_some(held + self.offset)
    }
}
