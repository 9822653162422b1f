//! What lies under the pointer, and where a dragged thing goes.

use lookalive_engine::glam::{Quat, Vec3};
use lookalive_engine::{Name, ThingId, ThingKind, ThingState};

use super::Frame;

/// Radians. However small or far a target is, it takes clicks this near to its middle.
const MIN_HALF_ANGLE: f32 = 0.008;
/// The built-in character's head is wider and higher than the shape that stands for it.
const AGENT_SWELL: Vec3 = Vec3::new(1.15, 1.08, 1.15);
/// The sine of the slope below which a line of sight meets a level plane too far off to steer by.
const GRAZING: f32 = 0.1;
const FURTHEST: f32 = 2000.0;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub from: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

pub struct Hit<'a> {
    /// `None` for the ground.
    pub thing: Option<&'a ThingState>,
    pub point: Vec3,
}

impl Ray {
    pub fn at(self, distance: f32) -> Vec3 {
        self.from + self.direction * distance
    }

    /// To the box round it, from outside.
    fn distance_to(self, thing: &ThingState) -> Option<f32> {
        let (mut half, mut centre) = (thing.shape?.size() / 2.0, thing.position);
        if thing.kind == ThingKind::Agent {
            half *= AGENT_SWELL;
            centre.y += half.y;
        }
        if thing.kind != ThingKind::Obstacle {
            half = half.max(Vec3::splat(MIN_HALF_ANGLE * centre.distance(self.from)));
        }
        let back = Quat::from_rotation_y(-thing.yaw.to_radians());
        let (from, direction) = (back * (self.from - centre), back * self.direction);
        let (one, other) = ((-half - from) / direction, (half - from) / direction);
        let (entry, exit) = (one.min(other).max_element(), one.max(other).min_element());
        (0.0 < entry && entry <= exit).then_some(entry)
    }

    fn on_plane(self, point: Vec3, normal: Vec3, furthest: f32) -> Option<Vec3> {
        let distance = (point - self.from).dot(normal) / self.direction.dot(normal);
        (distance > 0.0 && distance < furthest).then(|| self.at(distance))
    }
}

pub fn pick(frame: &Frame, ray: Ray, unseen: Option<ThingId>) -> Option<Hit<'_>> {
    let things = frame.things.iter().filter(|thing| Some(thing.id) != unseen);
    let things = things.filter_map(|thing| Some((Some(thing), ray.distance_to(thing)?)));
    let ground =
        frame.ground.distance_along(ray.from, ray.direction, FURTHEST).map(|distance| (None, distance));
    let (thing, distance) = things.chain(ground).min_by(|a, b| a.1.total_cmp(&b.1))?;
    Some(Hit { thing, point: ray.at(distance) })
}

/// A thing that is being dragged.
pub struct Grip {
    pub name: Name,
    /// The point by which it is held, and from there to its position.
    held: Vec3,
    offset: Vec3,
}

impl Grip {
    pub fn new(thing: &ThingState, held: Vec3) -> Self {
        Self { name: thing.name.clone(), held, offset: thing.position - held }
    }

    /// Gives its new position, if it has one: on the level, or else straight up or down.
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
