//! What lies under the pointer.

use lookalive_engine::glam::{Quat, Vec3};
use lookalive_engine::{Name, Shape, ThingId, ThingKind, ThingState};

use super::{CameraRig, Frame};

/// However small or far a target is, a click within this many radians of its middle picks it.
const MIN_HALF_ANGLE: f32 = 0.008;
/// The scale of an agent's box for picking. The built-in character's head is wider and higher than the agent's shape.
const AGENT_BOX_SCALE: Vec3 = Vec3::new(1.15, 1.08, 1.15);
/// The least half size, in metres, of the patch on the floor by which a marker or a zone is picked.
const PATCH: Vec3 = Vec3::new(0.15, 0.002, 0.15);
/// The metres round a spot, and above the middle of the view, that must be free for a thing to be put there.
const ELBOW_ROOM: f32 = 0.5;
const HEADROOM: f32 = 2.0;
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
        let mut half = thing.shape.or(thing.region).map_or(Vec3::ZERO, Shape::size) / 2.0;
        let mut centre = thing.position;
        if thing.shape.is_none() {
            centre.y -= half.y;
            // A marker's patch is the thicker, so that it can be picked inside a zone.
            half = half.with_y(if thing.region.is_some() { 0.0 } else { 2.0 * PATCH.y }).max(PATCH);
        }
        if thing.kind == ThingKind::Agent {
            half *= AGENT_BOX_SCALE;
            centre += thing.rotation() * Vec3::Y * half.y;
        }
        if thing.importance.is_some() {
            half = half.max(Vec3::splat(MIN_HALF_ANGLE * centre.distance(self.from)));
        }
        let back = if thing.kind == ThingKind::Marker { Quat::IDENTITY } else { thing.rotation().inverse() };
        let from = back * (self.from - centre);
        let direction = back * self.direction;
        let one = (-half - from) / direction;
        let other = (half - from) / direction;
        let entry = one.min(other).max_element();
        let exit = one.max(other).min_element();
        (0.0 < entry && entry <= exit).then_some(entry)
    }

    /// Returns the point of a line that is nearest to the ray, unless the two are all but parallel.
    pub(super) fn nearest_on_line(self, point: Vec3, along: Vec3) -> Option<Vec3> {
        let across = (self.direction - along * self.direction.dot(along)).try_normalize()?;
        let met = self.on_plane(point, across, MAX_DISTANCE)?;
        Some(point + along * (met - point).dot(along))
    }

    pub(super) fn on_plane(self, point: Vec3, normal: Vec3, furthest: f32) -> Option<Vec3> {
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

/// Returns the point of the ground on a ray. Beyond the ground's edge, the point is at a height of zero.
pub fn pick_ground(frame: &Frame, ray: Ray) -> Option<Hit<'_>> {
    let on_ground = frame.ground.distance_along(ray.from, ray.direction, MAX_DISTANCE).map(|it| ray.at(it));
    Some(Hit { thing: None, point: on_ground.or_else(|| ray.on_plane(Vec3::ZERO, Vec3::Y, MAX_DISTANCE))? })
}

/// Returns a ray down onto free floor: under the point that the camera looks at, or else nearer to the camera.
pub fn ray_to_free_floor(frame: &Frame, camera: &CameraRig) -> Ray {
    let step = ELBOW_ROOM * (camera.eye - camera.at).with_y(0.0).normalize_or(Vec3::Z);
    let down = |from: Vec3| Ray { from: from + Vec3::Y * HEADROOM, direction: Vec3::NEG_Y };
    let is_free = |point: &Vec3| {
        let around = [Vec3::ZERO, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| down(*point + side * ELBOW_ROOM));
        let mut solids = frame.things.iter().filter(|thing| thing.shape.is_some());
        solids.all(|thing| around.iter().all(|ray| ray.distance_to(thing).is_none()))
    };
    down((0..20_u8).map(|steps| camera.at + step * f32::from(steps)).find(is_free).unwrap_or(camera.at))
}

/// Returns the height of the obstacle, the target or the ground that a thing at `point` would come to rest on.
pub fn surface_under(frame: &Frame, point: Vec3, own: &Name) -> Option<f32> {
    let ray = Ray { from: point, direction: Vec3::NEG_Y };
    let things = frame
        .things
        .iter()
        .filter(|it| it.name != *own && matches!(it.kind, ThingKind::Obstacle | ThingKind::Target));
    let tops = things.filter_map(|thing| Some(point.y - ray.distance_to(thing)?));
    tops.chain(frame.ground.floor_for(point)).reduce(f32::max)
}
