//! Directions as (yaw, pitch) in degrees from the body. They never wrap, so nothing turns through the back.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::{Angles, Heading};
use crate::components::Limits;

/// Short of straight up and down, where a small move would swing the yaw wildly.
const OVERHEAD: f32 = 85.0;
const REACH: Limits = Limits { down: OVERHEAD, ..Limits::of_gaze(0.0) };
/// Past this yaw a point counts as behind, and gaze stays on the side where it is.
const BEHIND: f32 = 150.0;
/// A point nearer to the eyes than this many metres has no useful direction.
pub(super) const TOO_NEAR: f32 = 0.05;

/// The nearest that gaze can come to a way in world space, given where it was `before`.
#[inline]
pub(super) fn of(way: Vec3, body_yaw: f32, before: Vec2) -> Vec2 {
    from_body(Angles::of(way), way, body_yaw, before)
}

/// Of two ways, for the price of one.
#[inline(always)]
pub(super) fn of_both([one, other]: [Vec3; 2], body_yaw: f32, before: [Vec2; 2]) -> [Vec2; 2] {
    let angles = Angles::of_both(one, other);
    [from_body(angles[0], one, body_yaw, before[0]), from_body(angles[1], other, body_yaw, before[1])]
}

#[inline(always)]
fn from_body(in_world: Angles, way: Vec3, body_yaw: f32, before: Vec2) -> Vec2 {
    if way.xz().length_squared() + way.y * way.y < TOO_NEAR * TOO_NEAR {
        return before;
    }
    let mut bearing = vector(in_world.turned(-body_yaw));
    if bearing.y.abs() > OVERHEAD {
        bearing.x = before.x;
    } else if bearing.x.abs() > BEHIND {
        bearing.x = bearing.x.copysign(before.x);
    }
    reachable(bearing)
}

pub(super) fn reachable(bearing: Vec2) -> Vec2 {
    within(REACH, bearing)
}

pub(super) fn is_at_limit(bearing: Vec2) -> bool {
    bearing.x.abs() >= REACH.sideways || bearing.y >= REACH.up || bearing.y <= -REACH.down
}

pub(super) fn within(limits: Limits, bearing: Vec2) -> Vec2 {
    bearing.max(-Vec2::new(limits.sideways, limits.down)).min(Vec2::new(limits.sideways, limits.up))
}

/// As a unit vector in world space.
pub(super) fn direction(bearing: Vec2, body_yaw: f32) -> Vec3 {
    angles(bearing).turned(body_yaw).direction()
}

/// The degrees that gaze covers in going from one to the other.
pub(super) fn apart(from: Vec2, to: Vec2) -> f32 {
    ((to - from) * Vec2::new(Heading::of((from.y + to.y) / 2.0).0.y, 1.0)).length()
}

pub(super) fn vector(angles: Angles) -> Vec2 {
    Vec2::new(angles.yaw, angles.pitch)
}

pub(super) fn angles(vector: Vec2) -> Angles {
    Angles { yaw: vector.x, pitch: vector.y }
}
