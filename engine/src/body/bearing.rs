//! Bearings, which are directions as (yaw, pitch) in degrees relative to the body. Bearings never wrap, so nothing
//! turns through the back.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::base::{Angles, Heading};
use crate::components::Limits;

/// The limit of pitch, in degrees. It is short of straight up and down, where a small move would swing the yaw
/// wildly.
const MAX_PITCH: f32 = 85.0;
const GAZE_LIMITS: Limits = Limits { down: MAX_PITCH, ..Limits::of_gaze(0.0) };
/// The yaw, in degrees, past which a point counts as behind the agent, and gaze stays on its current side.
const BEHIND: f32 = 150.0;
/// The distance from the eyes, in metres, within which a point has no useful direction.
pub(super) const MIN_DISTANCE: f32 = 0.05;

/// Returns the reachable bearing that is nearest to a vector in world space, given the `previous` bearing.
#[inline]
pub(super) fn of(offset: Vec3, body_yaw: f32, previous: Vec2) -> Vec2 {
    from_body(Angles::of(offset), offset, body_yaw, previous)
}

/// Returns the bearings of two vectors, as [`of`] does, at the cost of one.
#[inline(always)]
pub(super) fn of_both([one, other]: [Vec3; 2], body_yaw: f32, previous: [Vec2; 2]) -> [Vec2; 2] {
    let angles = Angles::of_both(one, other);
    [from_body(angles[0], one, body_yaw, previous[0]), from_body(angles[1], other, body_yaw, previous[1])]
}

#[inline(always)]
fn from_body(in_world: Angles, offset: Vec3, body_yaw: f32, previous: Vec2) -> Vec2 {
    if offset.xz().length_squared() + offset.y * offset.y < MIN_DISTANCE * MIN_DISTANCE {
        return previous;
    }
    let mut bearing = vector(in_world.turned(-body_yaw));
    if bearing.y.abs() > MAX_PITCH {
        bearing.x = previous.x;
    } else if bearing.x.abs() > BEHIND {
        bearing.x = bearing.x.copysign(previous.x);
    }
    reachable(bearing)
}

pub(super) fn reachable(bearing: Vec2) -> Vec2 {
    clamp(GAZE_LIMITS, bearing)
}

pub(super) fn is_at_limit(bearing: Vec2) -> bool {
    bearing.x.abs() >= GAZE_LIMITS.sideways || bearing.y >= GAZE_LIMITS.up || bearing.y <= -GAZE_LIMITS.down
}

pub(super) fn clamp(limits: Limits, bearing: Vec2) -> Vec2 {
    bearing.max(-Vec2::new(limits.sideways, limits.down)).min(Vec2::new(limits.sideways, limits.up))
}

/// Returns a bearing as a unit vector in world space.
pub(super) fn direction(bearing: Vec2, body_yaw: f32) -> Vec3 {
    angles(bearing).turned(body_yaw).direction()
}

/// Returns the angle, in degrees, that gaze covers between two bearings.
pub(super) fn angle_between(from: Vec2, to: Vec2) -> f32 {
    ((to - from) * Vec2::new(Heading::of((from.y + to.y) / 2.0).0.y, 1.0)).length()
}

pub(super) fn vector(angles: Angles) -> Vec2 {
    Vec2::new(angles.yaw, angles.pitch)
}

pub(super) fn angles(vector: Vec2) -> Angles {
    Angles { yaw: vector.x, pitch: vector.y }
}
