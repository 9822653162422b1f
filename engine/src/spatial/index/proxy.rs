//! The sight proxy, which holds all that sight queries need of one thing in 64 bytes.
//!
//! Every shape stands upright and only turns about the vertical, so each test has a short closed form.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use wide::f32x4;

use crate::base::{Heading, ThingId};
use crate::components::{EyeOffset, Target, Transform};
use crate::spatial::{AGENT_HEIGHT, Collider, Shape, ViewBox};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum ProxyShape {
    Box,
    /// An upright box round a tilted shape. The space keeps the true shape, for raycasts.
    Tilted,
    Cylinder,
    /// A ball counts as a capsule whose straight part has no length.
    Capsule,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SightProxy {
    pub(crate) thing: ThingId,
    pub(crate) centre: Vec3,
    /// Half the thing's width, height and depth, in metres.
    pub(crate) half: Vec3,
    pub(crate) heading: Heading,
    /// The point at which agents look: an agent's eyes, or any other thing's centre.
    pub(crate) focal: Vec3,
    /// The thing's importance, or 0 if the thing is not a target.
    pub(crate) importance: f32,
    pub(crate) layer: u16,
    shape: ProxyShape,
    pub(crate) is_lookable: bool,
    pub(crate) is_agent: bool,
    /// Whether the thing is an agent at the far level of detail.
    pub(crate) is_far: bool,
    /// A far walker's turns since it last set off or changed course.
    pub(crate) since_onset: u8,
    /// Whether the thing may be moving. It is false only if the thing has never moved, or is a far agent that stands.
    pub(crate) is_restless: bool,
}

/// The components that a proxy is built from.
pub(crate) type ProxyComponents<'a> = (&'a Collider, &'a Transform, &'a EyeOffset, Option<&'a Target>);

impl SightProxy {
    #[inline(always)]
    pub(crate) fn new(
        thing: ThingId,
        (collider, transform, eye_offset, target): ProxyComponents<'_>,
        layer: u16,
        is_agent: bool,
    ) -> Self {
        let (centre, half) = if !transform.tilt.is_upright() {
            let placed = collider.placed(*transform);
            let heading = Heading::of(transform.yaw);
            (placed.centre, Vec3::from(Vec3::AXES.map(|axis| placed.extent(heading.to_world(axis)))))
        } else if is_agent {
            agent_bounds(collider, transform, eye_offset)
        } else {
            (transform.position, collider.shape.size() / 2.0)
        };
        Self {
            thing,
            centre,
            half,
            heading: Heading::of(transform.yaw),
            focal: transform.focal_point(*eye_offset),
            importance: target.map_or(0.0, |target| target.importance),
            layer,
            shape: match collider.shape {
                _ if !transform.tilt.is_upright() => ProxyShape::Tilted,
                Shape::Box { .. } => ProxyShape::Box,
                Shape::Cylinder { .. } => ProxyShape::Cylinder,
                Shape::Ball { .. } | Shape::Capsule { .. } => ProxyShape::Capsule,
            },
            is_lookable: target.is_some_and(Target::is_lookable),
            is_agent,
            is_far: false,
            since_onset: u8::MAX,
            is_restless: is_agent,
        }
    }

    /// Updates an agent's position, size and heading. The other fields are updated by `Space::put` when they change.
    #[inline(always)]
    pub(crate) fn follow(&mut self, collider: &Collider, transform: &Transform, eye_offset: &EyeOffset) {
        (self.centre, self.half) = agent_bounds(collider, transform, eye_offset);
        self.heading = Heading::of(transform.yaw);
        self.focal = transform.focal_point(*eye_offset);
    }

    /// Returns the position of an agent's feet, or of any other thing's centre.
    pub(crate) fn position(&self) -> Vec3 {
        if self.is_agent { self.centre.with_y(self.centre.y - self.half.y) } else { self.centre }
    }

    /// Returns how far the shape extends from its centre along the horizontal vector `direction`, multiplied by
    /// `length`, which must be that vector's length.
    pub(crate) fn extent_along(&self, direction: Vec2, length: f32) -> f32 {
        match self.shape {
            ProxyShape::Box | ProxyShape::Tilted => {
                self.half.z * direction.dot(self.heading.0).abs()
                    + self.half.x * direction.perp_dot(self.heading.0).abs()
            }
            _ => self.half.x * length,
        }
    }

    /// Returns the half extents of the shape's axis-aligned bounding box.
    pub(crate) fn half_bounds(&self) -> Vec3 {
        Vec3::new(self.extent_along(Vec2::X, 1.0), self.half.y, self.extent_along(Vec2::Y, 1.0))
    }

    /// Returns the furthest that the shape extends from its centre in any horizontal direction, in metres.
    pub(crate) fn level_radius(&self) -> f32 {
        if matches!(self.shape, ProxyShape::Box | ProxyShape::Tilted) {
            self.half.xz().length()
        } else {
            self.half.x
        }
    }

    /// Returns whether the shape overlaps the view box. `heading` is the box's yaw.
    #[inline(always)]
    pub(crate) fn overlaps(&self, view: &ViewBox, heading: Heading) -> bool {
        let outside = heading.to_local(self.centre - view.centre).abs() - view.half_size;
        let level = if outside.x > outside.z { outside.x } else { outside.z };
        level <= self.half.x + self.half.z
            && ((level <= 0.0 && outside.y <= 0.0) || self.overlaps_from_outside(view, heading, outside))
    }

    /// Does the exact overlap test for a shape whose centre is outside the view box. `outside` is the centre's distance
    /// from the box along each of the box's axes.
    #[inline(never)]
    fn overlaps_from_outside(&self, view: &ViewBox, heading: Heading, outside: Vec3) -> bool {
        let offset = self.centre - view.centre;
        let level = outside.xz().max(Vec2::ZERO).length_squared();
        let radius = self.half.x;
        match self.shape {
            ProxyShape::Capsule => {
                level + (outside.y - (self.half.y - radius)).max(0.0).powi(2) <= radius * radius
            }
            ProxyShape::Cylinder => level <= radius * radius && outside.y <= self.half.y,
            ProxyShape::Box | ProxyShape::Tilted => {
                let are_apart = |axis: Vec2| {
                    let of_view =
                        view.half_size * (axis.dot(heading.0).abs() + axis.perp_dot(heading.0).abs());
                    axis.dot(offset.xz()).abs() > of_view + self.extent_along(axis, 1.0)
                };
                let axes = [heading.0, heading.0.perp(), self.heading.0, self.heading.0.perp()];
                outside.y <= self.half.y && !axes.into_iter().any(are_apart)
            }
        }
    }

    /// Casts a ray from `from` to `to`. Returns the fraction of the way at which the ray first hits the shape, which is
    /// 0 if the ray starts inside.
    #[inline]
    pub(crate) fn entered_at(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let start = from - self.centre;
        let direction = to - from;
        let radius = self.half.x;
        let hit_cylinder = |half_height| {
            RayInterval::WHOLE
                .in_slab(start.y, direction.y, half_height)
                .in_ball(start.with_y(0.0), direction.with_y(0.0), radius)
                .start()
        };
        match self.shape {
            ProxyShape::Box | ProxyShape::Tilted => {
                let start = self.heading.to_local(start);
                let direction = self.heading.to_local(direction);
                (0..3)
                    .fold(RayInterval::WHOLE, |interval, axis| {
                        interval.in_slab(start[axis], direction[axis], self.half[axis])
                    })
                    .start()
            }
            ProxyShape::Cylinder => hit_cylinder(self.half.y),
            ProxyShape::Capsule => {
                let middle = self.half.y - radius;
                let hit_end = |height: f32| {
                    RayInterval::WHOLE.in_ball(start - Vec3::Y * height, direction, radius).start()
                };
                if middle <= 0.0 {
                    return hit_end(0.0);
                }
                [hit_cylinder(middle), hit_end(middle), hit_end(-middle)]
                    .into_iter()
                    .flatten()
                    .reduce(f32::min)
            }
        }
    }

    pub(crate) fn is_tilted(&self) -> bool {
        self.shape == ProxyShape::Tilted
    }

    /// Casts four rays as [`entered_at`](Self::entered_at) does. A ray that misses the shape gets infinity.
    #[inline]
    pub(crate) fn each_entered_at(&self, from: Vec3, to: &[Vec3; 4]) -> f32x4 {
        if self.shape != ProxyShape::Box {
            return f32x4::from_array(to.map(|to| self.entered_at(from, to).unwrap_or(f32::INFINITY)));
        }
        let directions = |axis: usize| {
            f32x4::from_array([to[0][axis], to[1][axis], to[2][axis], to[3][axis]]) - from[axis]
        };
        let start = self.heading.to_local(from - self.centre);
        let Vec2 { x: sin, y: cos } = self.heading.0;
        let (mut enters, mut leaves) = (f32x4::ZERO, f32x4::ONE);
        for (axis, direction) in [
            directions(0) * cos - directions(2) * sin,
            directions(1),
            directions(2) * cos + directions(0) * sin,
        ]
        .into_iter()
        .enumerate()
        {
            // A ray parallel to a face gets a tiny slope, and the face is moved out slightly, so that a ray along the
            // face counts as a hit.
            let per_metre = f32x4::ONE / direction.abs().fast_max(f32x4::splat(1e-20));
            let middle = per_metre.flipsign(direction) * -start[axis];
            let half = per_metre * (self.half[axis] * (1.0 + 2.0 * f32::EPSILON));
            enters = enters.fast_max(middle - half);
            leaves = leaves.fast_min(middle + half);
        }
        enters.simd_le(leaves).select(enters, f32x4::INFINITY)
    }

    /// Returns whether this shape blocks a ray from `eyes` to the middle, the top or a side of `target`.
    pub(crate) fn hides_part_of(&self, target: &Self, eyes: Vec3) -> bool {
        let [top, left, right] = target.top_and_sides(eyes);
        self.each_entered_at(eyes, &[target.focal, top, left, right]).simd_le(f32x4::ONE).any()
    }

    /// Returns half the shape's width, as seen from `from`, and half its height, in metres.
    pub(crate) fn half_seen_from(&self, from: Vec3) -> Vec2 {
        Vec2::new(self.extent_along(self.across(from).xz(), 1.0), self.half.y)
    }

    /// Returns points just inside the shape's top and its two sides, as seen from `from`.
    pub(crate) fn top_and_sides(&self, from: Vec3) -> [Vec3; 3] {
        const INSET: f32 = 0.9;
        let half = self.half * INSET;
        let across = self.across(from);
        let side = match self.shape {
            ProxyShape::Box | ProxyShape::Tilted => {
                self.heading.to_world(half.copysign(self.heading.to_local(across)).with_y(0.0))
            }
            _ => across * half.x,
        };
        [self.centre + Vec3::Y * half.y, self.centre + side, self.centre - side]
    }

    fn across(&self, from: Vec3) -> Vec3 {
        Vec3::new(self.centre.z - from.z, 0.0, from.x - self.centre.x).normalize_or(Vec3::X)
    }
}

/// Returns an agent's centre and half extents. The height follows the eyes, so that sitting down can take the agent
/// behind cover.
#[inline(always)]
fn agent_bounds(collider: &Collider, transform: &Transform, eye_offset: &EyeOffset) -> (Vec3, Vec3) {
    let half_height = AGENT_HEIGHT * eye_offset.height / 2.0;
    let radius = (collider.shape.size().x / 2.0).min(half_height);
    (transform.position + Vec3::Y * half_height, Vec3::new(radius, half_height, radius))
}

/// The part of a ray that is inside a shape, as the fractions of the way at which the ray enters and leaves.
#[derive(Clone, Copy)]
struct RayInterval(f32, f32);

impl RayInterval {
    const WHOLE: Self = Self(0.0, 1.0);
    const EMPTY: Self = Self(1.0, 0.0);

    fn start(self) -> Option<f32> {
        (self.0 <= self.1).then_some(self.0)
    }

    /// Intersects the interval with `from..=to`. It avoids `f32::min` and `f32::max`, whose handling of NaN costs more
    /// than all the rest of the test.
    fn between(self, from: f32, to: f32) -> Self {
        Self(if from > self.0 { from } else { self.0 }, if to < self.1 { to } else { self.1 })
    }

    fn in_slab(self, start: f32, direction: f32, half: f32) -> Self {
        if direction.abs() < f32::MIN_POSITIVE {
            return if start.abs() <= half { self } else { Self::EMPTY };
        }
        let half = half.copysign(direction);
        let per_metre = 1.0 / direction;
        self.between((-half - start) * per_metre, (half - start) * per_metre)
    }

    fn in_ball(self, start: Vec3, direction: Vec3, radius: f32) -> Self {
        if direction.length_squared() < f32::MIN_POSITIVE {
            return if start.length() <= radius { self } else { Self::EMPTY };
        }
        let nearest = -start.dot(direction) / direction.length_squared();
        let depth = radius * radius - (start + direction * nearest).length_squared();
        if depth < 0.0 {
            return Self::EMPTY;
        }
        let half_chord = (depth / direction.length_squared()).sqrt();
        self.between(nearest - half_chord, nearest + half_chord)
    }
}
