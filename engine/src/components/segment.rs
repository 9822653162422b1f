//! The straight piece of a far agent's walk that lies between two of its turns.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::stimulus::is_change_of_course;
use super::transform::Transform;
use crate::base::{Tick, wrap_degrees};

/// The segments after an onset in which no other counts, as a change that goes on is one change in full detail too.
const FRESH_SEGMENTS: u8 = 1;

/// A far agent takes a whole segment in one step, so its [`Transform`] is already at the segment's end. The position on
/// the way is worked out when it is read. Written by `navigation`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Segment {
    pub(crate) ends: Tick,
    /// The metres and the degrees that the agent covers in each tick.
    step: Vec3,
    turn: f32,
    /// The segments since the agent last set off or changed course, which other agents notice.
    pub(crate) since_onset: u8,
}

impl Segment {
    /// Returns the segment that follows this one.
    pub(crate) fn next(&self, from: Transform, to: Transform, now: Tick, ticks: u32) -> Self {
        let share = 1.0 / ticks as f32;
        let step = (to.position - from.position) * share;
        let before = if self.ends == now { self.step } else { Vec3::ZERO };
        let is_onset =
            self.since_onset >= FRESH_SEGMENTS && is_change_of_course(before.with_y(0.0), step.with_y(0.0));
        Self {
            ends: now.plus(ticks),
            step,
            since_onset: if is_onset || before == Vec3::ZERO {
                0
            } else {
                self.since_onset.saturating_add(1)
            },
            turn: wrap_degrees(to.yaw - from.yaw) * share,
        }
    }

    pub(crate) fn is_under_way(&self, now: Tick) -> bool {
        now < self.ends
    }

    /// Returns where the agent is at a time that lies `late` ticks before `now`. `end` is the agent's transform.
    #[inline]
    pub(crate) fn transform_at(&self, end: Transform, now: Tick, late: f32) -> Transform {
        let left = self.ends.ticks_after(now) + late;
        if left <= 0.0 {
            return end;
        }
        Transform {
            position: end.position - self.step * left,
            yaw: wrap_degrees(end.yaw - self.turn * left),
            ..end
        }
    }
}
