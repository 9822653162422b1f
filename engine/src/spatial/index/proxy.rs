//! All that sight needs of one thing, in 64 bytes.
//!
//! Every shape stands upright and only turns about the vertical, so each test has a short closed form.

use glam::{Vec2, Vec3, Vec3Swizzles};
use wide::f32x4;

use crate::base::{Heading, ThingId};
use crate::components::{EyeOffset, Target, Transform};
use crate::spatial::{AGENT_HEIGHT, Collider, Shape, ViewBox};

#[derive(Clone, Copy, Debug, PartialEq)]
enum ProxyShape {
    Box,
    Cylinder,
    /// A ball is a capsule with no middle.
    Capsule,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SightProxy {
    pub(crate) thing: ThingId,
    pub(crate) centre: Vec3,
    /// Half its size.
    pub(crate) half: Vec3,
    pub(crate) heading: Heading,
    /// Where it is looked at: its centre, or an agent's eyes.
    pub(crate) focal: Vec3,
    /// 0 if it is no target.
    pub(crate) importance: f32,
    pub(crate) layer: u32,
    form: ProxyShape,
    pub(crate) is_lookable: bool,
    pub(crate) is_agent: bool,
    /// False only if it has never moved.
    pub(crate) is_restless: bool,
}

/// The components that a proxy is drawn from.
pub(crate) type Parts<'a> = (&'a Collider, &'a Transform, &'a EyeOffset, Option<&'a Target>);

impl SightProxy {
    #[inline(always)]
    pub(crate) fn new(
        thing: ThingId,
        (collider, transform, eye_offset, target): Parts<'_>,
        layer: u32,
        is_agent: bool,
    ) -> Self {
        let (centre, half) = match is_agent {
            true => agent_bounds(collider, transform, eye_offset),
            false => (transform.position, collider.shape.size() / 2.0),
        };
        Self {
            thing,
            centre,
            half,
            heading: Heading::of(transform.yaw),
            focal: transform.focal_point(*eye_offset),
            importance: target.map_or(0.0, |target| target.importance),
            layer,
            form: match collider.shape {
                Shape::Box { .. } => ProxyShape::Box,
                Shape::Cylinder { .. } => ProxyShape::Cylinder,
                Shape::Ball { .. } | Shape::Capsule { .. } => ProxyShape::Capsule,
            },
            is_lookable: target.is_some_and(Target::is_lookable),
            is_agent,
            is_restless: is_agent,
        }
    }

    /// For an agent, of which all else is noted as it changes.
    #[inline(always)]
    pub(crate) fn follow(&mut self, collider: &Collider, transform: &Transform, eye_offset: &EyeOffset) {
        (self.centre, self.half) = agent_bounds(collider, transform, eye_offset);
        (self.heading, self.focal) = (Heading::of(transform.yaw), transform.focal_point(*eye_offset));
    }

    /// An agent's feet; any other thing's centre.
    pub(crate) fn position(&self) -> Vec3 {
        if self.is_agent { self.centre.with_y(self.centre.y - self.half.y) } else { self.centre }
    }

    /// How far it reaches from its centre along a level direction, times that direction's length.
    pub(crate) fn extent_along(&self, way: Vec2, length: f32) -> f32 {
        match self.form {
            ProxyShape::Box => {
                self.half.z * way.dot(self.heading.0).abs() + self.half.x * way.perp_dot(self.heading.0).abs()
            }
            _ => self.half.x * length,
        }
    }

    /// Half the size of the box round it that is not turned.
    pub(crate) fn half_bounds(&self) -> Vec3 {
        Vec3::new(self.extent_along(Vec2::X, 1.0), self.half.y, self.extent_along(Vec2::Y, 1.0))
    }

    /// How far it reaches from its centre in any level direction.
    pub(crate) fn level_radius(&self) -> f32 {
        if self.form == ProxyShape::Box { self.half.xz().length() } else { self.half.x }
    }

    /// `heading` is the box's.
    #[inline(always)]
    pub(crate) fn overlaps(&self, view: &ViewBox, heading: Heading) -> bool {
        let outside = heading.to_local(self.centre - view.centre).abs() - view.half_size;
        let level = if outside.x > outside.z { outside.x } else { outside.z };
        level <= self.half.x + self.half.z
            && ((level <= 0.0 && outside.y <= 0.0) || self.reaches_in(view, heading, outside))
    }

    /// For when its centre is so far `outside` the box, along the box's own axes.
    #[inline(never)]
    fn reaches_in(&self, view: &ViewBox, heading: Heading, outside: Vec3) -> bool {
        let way = self.centre - view.centre;
        let level = outside.xz().max(Vec2::ZERO).length_squared();
        let radius = self.half.x;
        match self.form {
            ProxyShape::Capsule => {
                level + (outside.y - (self.half.y - radius)).max(0.0).powi(2) <= radius * radius
            }
            ProxyShape::Cylinder => level <= radius * radius && outside.y <= self.half.y,
            ProxyShape::Box => {
                let are_apart = |axis: Vec2| {
                    let of_view =
                        view.half_size * (axis.dot(heading.0).abs() + axis.perp_dot(heading.0).abs());
                    axis.dot(way.xz()).abs() > of_view + self.extent_along(axis, 1.0)
                };
                let axes = [heading.0, heading.0.perp(), self.heading.0, self.heading.0.perp()];
                outside.y <= self.half.y && !axes.into_iter().any(are_apart)
            }
        }
    }

    /// The share of the way at which the line first meets it: 0 if it starts inside.
    #[inline]
    pub(crate) fn entered_at(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (start, way, radius) = (from - self.centre, to - from, self.half.x);
        let barrel = |half_height| {
            Span::WHOLE
                .in_slab(start.y, way.y, half_height)
                .in_ball(start.with_y(0.0), way.with_y(0.0), radius)
                .start()
        };
        match self.form {
            ProxyShape::Box => {
                let (start, way) = (self.heading.to_local(start), self.heading.to_local(way));
                (0..3)
                    .fold(Span::WHOLE, |span, axis| span.in_slab(start[axis], way[axis], self.half[axis]))
                    .start()
            }
            ProxyShape::Cylinder => barrel(self.half.y),
            ProxyShape::Capsule => {
                let middle = self.half.y - radius;
                let end = |height: f32| Span::WHOLE.in_ball(start - Vec3::Y * height, way, radius).start();
                if middle <= 0.0 {
                    return end(0.0);
                }
                [barrel(middle), end(middle), end(-middle)].into_iter().flatten().reduce(f32::min)
            }
        }
    }

    /// The same for four lines, with infinity for one that misses it.
    #[inline]
    pub(crate) fn each_entered_at(&self, from: Vec3, to: &[Vec3; 4]) -> f32x4 {
        if self.form != ProxyShape::Box {
            return f32x4::from_array(to.map(|to| self.entered_at(from, to).unwrap_or(f32::INFINITY)));
        }
        let ways = |axis: usize| {
            f32x4::from_array([to[0][axis], to[1][axis], to[2][axis], to[3][axis]]) - from[axis]
        };
        let (start, Vec2 { x: sin, y: cos }) = (self.heading.to_local(from - self.centre), self.heading.0);
        let (mut enters, mut leaves) = (f32x4::ZERO, f32x4::ONE);
        for (axis, way) in
            [ways(0) * cos - ways(2) * sin, ways(1), ways(2) * cos + ways(0) * sin].into_iter().enumerate()
        {
            // A line along a face all but runs along it, and the face is a hair further out, so it counts as met.
            let per_metre = f32x4::ONE / way.abs().fast_max(f32x4::splat(1e-20));
            let middle = per_metre.flipsign(way) * -start[axis];
            let half = per_metre * (self.half[axis] * (1.0 + 2.0 * f32::EPSILON));
            (enters, leaves) = (enters.fast_max(middle - half), leaves.fast_min(middle + half));
        }
        enters.simd_le(leaves).select(enters, f32x4::INFINITY)
    }

    /// Whether it stands on the line from `eyes` to the middle, the top or a side of a target.
    pub(crate) fn hides_part_of(&self, target: &Self, eyes: Vec3) -> bool {
        let [top, left, right] = target.top_and_sides(eyes);
        self.each_entered_at(eyes, &[target.focal, top, left, right]).simd_le(f32x4::ONE).any()
    }

    /// Half its width, as it is seen from `from`, and half its height.
    pub(crate) fn half_seen_from(&self, from: Vec3) -> Vec2 {
        Vec2::new(self.extent_along(self.across(from).xz(), 1.0), self.half.y)
    }

    /// Points just inside the top and the two sides, as they are seen from `from`.
    pub(crate) fn top_and_sides(&self, from: Vec3) -> [Vec3; 3] {
        const INSET: f32 = 0.9;
        let (half, across) = (self.half * INSET, self.across(from));
        let side = match self.form {
            ProxyShape::Box => {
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

/// An agent's centre and half its size. Its height follows its eyes, so that sitting down takes it behind cover.
#[inline(always)]
fn agent_bounds(collider: &Collider, transform: &Transform, eye_offset: &EyeOffset) -> (Vec3, Vec3) {
    let half_height = AGENT_HEIGHT * eye_offset.height / 2.0;
    let radius = (collider.shape.size().x / 2.0).min(half_height);
    (transform.position + Vec3::Y * half_height, Vec3::new(radius, half_height, radius))
}

/// The shares of a line's way between which it is inside something.
#[derive(Clone, Copy)]
struct Span(f32, f32);

impl Span {
    const WHOLE: Self = Self(0.0, 1.0);
    const EMPTY: Self = Self(1.0, 0.0);

    fn start(self) -> Option<f32> {
        (self.0 <= self.1).then_some(self.0)
    }

    /// `min` and `max` also mind NaN, which costs more than all the rest here.
    fn between(self, from: f32, to: f32) -> Self {
        Self(if from > self.0 { from } else { self.0 }, if to < self.1 { to } else { self.1 })
    }

    fn in_slab(self, start: f32, way: f32, half: f32) -> Self {
        if way.abs() < f32::MIN_POSITIVE {
            return if start.abs() <= half { self } else { Self::EMPTY };
        }
        let (half, per_metre) = (half.copysign(way), 1.0 / way);
        self.between((-half - start) * per_metre, (half - start) * per_metre)
    }

    fn in_ball(self, start: Vec3, way: Vec3, radius: f32) -> Self {
        if way.length_squared() < f32::MIN_POSITIVE {
            return if start.length() <= radius { self } else { Self::EMPTY };
        }
        let nearest = -start.dot(way) / way.length_squared();
        let depth = radius * radius - (start + way * nearest).length_squared();
        if depth < 0.0 {
            return Self::EMPTY;
        }
        let half_chord = (depth / way.length_squared()).sqrt();
        self.between(nearest - half_chord, nearest + half_chord)
    }
}
