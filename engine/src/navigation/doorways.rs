//! The doors that are not fully open, as walkers see them.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::base::ThingId;
use crate::spatial::CellGrid;

/// The metres along a cell of the grid.
const CELL: f32 = 6.0;

/// The place of one closed leaf.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Doorway {
    pub(super) thing: ThingId,
    /// The two ends of the closed leaf, as (x, z).
    pub(super) ends: [Vec2; 2],
    /// The y of the leaf's bottom and top.
    pub(super) heights: (f32, f32),
    /// The unit vector towards the side that a hinged leaf swings to. Zero for a sliding leaf.
    pub(super) swing: Vec2,
    /// The angles, in radians from closed, at which a swinging leaf is and at which it will stop.
    pub(super) sweep: Option<[f32; 2]>,
    pub(super) is_locked: bool,
}

impl Doorway {
    pub(super) fn is_on_storey(&self, feet: Vec3) -> bool {
        (self.heights.0 - 1.5..self.heights.1 - 0.05).contains(&feet.y)
    }

    pub(super) fn distance_to(&self, point: Vec2) -> f32 {
        distance_to_segment(point, self.ends[0], self.ends[1])
    }

    /// Returns the metres before the leaf at which a walker waits for the door to open, clear of the swing.
    pub(super) fn waiting_distance(&self, feet: Vec2, radius: f32) -> f32 {
        let is_in_swing = (feet - self.ends[0]).dot(self.swing) > 0.0;
        radius + if is_in_swing { self.ends[0].distance(self.ends[1]) } else { 0.25 }
    }

    /// Returns whether a step would take a body into the closed leaf.
    pub(super) fn blocks_step(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.distance_to(to) < self.distance_to(from).min(0.8 * radius)
            || crossing(from, to, self.ends).is_some()
    }

    /// Returns the metres from a point to a hinged leaf that stands at an angle, in radians from closed.
    pub(super) fn distance_to_leaf(&self, point: Vec2, angle: f32) -> f32 {
        let [hinge, tip] = self.ends;
        distance_to_segment(
            point,
            hinge,
            hinge + (tip - hinge) * angle.cos() + self.swing * hinge.distance(tip) * angle.sin(),
        )
    }

    /// Returns whether a step would take a body into the way of a swinging leaf, or from there into the leaf itself.
    pub(super) fn sweep_blocks_step(&self, from: Vec2, to: Vec2, radius: f32) -> bool {
        self.sweep.is_some_and(|[now, _]| {
            self.distance_to_leaf(to, now) < self.distance_to_leaf(from, now).min(0.5 * radius)
                || (self.way_out_of_sweep(to, radius).is_some()
                    && self.way_out_of_sweep(from, radius).is_none())
        })
    }

    /// Returns the offset that takes a body out of the way of a swinging leaf, if the body is in the way.
    pub(super) fn way_out_of_sweep(&self, point: Vec2, radius: f32) -> Option<Vec2> {
        let [now, end] = self.sweep?;
        let (along, width) = (self.ends[1] - self.ends[0]).normalize_and_length();
        let (outwards, distance) = (point - self.ends[0]).normalize_and_length();
        let angle = outwards.dot(self.swing).atan2(outwards.dot(along));
        let is_swept =
            angle > 0.0 && self.distance_to_leaf(point, angle.clamp(now.min(end), now.max(end))) < radius;
        is_swept.then(|| outwards * (width + 1.2 * radius - distance))
    }
}

pub(super) fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    point.distance(
        from + along * ((point - from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0),
    )
}

/// Returns the share of the way from `from` to `to` at which that way crosses a segment.
pub(super) fn crossing(from: Vec2, to: Vec2, [start, end]: [Vec2; 2]) -> Option<f32> {
    let denominator = (to - from).perp_dot(end - start);
    let [share, across] = [end - start, to - from].map(|way| (start - from).perp_dot(way) / denominator);
    ((0.0..=1.0).contains(&share) && (0.0..=1.0).contains(&across)).then_some(share)
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Doorways {
    grid: CellGrid<Doorway>,
    /// Half the width of the widest leaf, in metres.
    reach: f32,
}

impl Doorways {
    pub(super) fn set(&mut self, doorways: &[Doorway]) {
        if !doorways.is_empty() || self.grid.len() > 0 {
            self.reach = doorways.iter().map(|it| it.ends[0].distance(it.ends[1]) / 2.0).fold(0.0, f32::max);
            self.grid.fill(CELL, doorways, |it| it.ends[0].midpoint(it.ends[1]));
        }
    }

    /// Returns the doorways on a walker's storey that are within a leaf's width and `metres` of the walker.
    #[inline]
    pub(super) fn near(&self, feet: Vec3, metres: f32) -> SmallVec<[&Doorway; 4]> {
        let mut near = SmallVec::new();
        if self.grid.len() > 0 {
            let reach = metres + 3.0 * self.reach;
            let is_near = |it: &Doorway| {
                it.is_on_storey(feet) && it.distance_to(feet.xz()) < metres + it.ends[0].distance(it.ends[1])
            };
            self.grid.query((feet.xz() - reach, feet.xz() + reach), is_near, |doorway| near.push(doorway));
        }
        near
    }
}
