//! Smooth pursuit: the eyes keep pace with a target that is slow enough.

use glam::Vec3;

use super::Easings;

/// Seconds from a target's start to the eyes' start, and the time constant with which they then match it.
const LATENCY: f64 = 0.15;
pub(super) const TIME_CONSTANT: f32 = 0.05;
/// Degrees a second: too slow to pursue, the most that is smooth, and a jump rather than a motion.
const SLOWEST: f32 = 0.5;
const FASTEST: f32 = 30.0;
const JUMP: f32 = 300.0;
/// Degrees a second above which the eyes have no time to roam over the target.
const ABSORBING: f32 = 3.0;

#[derive(Debug, Default)]
pub(super) struct SmoothPursuit {
    /// Where the target was in the last tick.
    last: Option<Vec3>,
    /// When the eyes take up the motion. `None` while the target is still.
    starts: Option<f64>,
    /// Metres a second that the point under the eyes moves.
    pub(super) velocity: Vec3,
    pub(super) is_absorbing: bool,
}

impl SmoothPursuit {
    /// For a new target. One that is already moving was seen to be, and is pursued at once.
    pub(super) fn begin(&mut self, point: Option<Vec3>, now: f64) {
        *self = Self { last: point, starts: Some(now), ..Self::default() };
    }

    /// `way` runs from the eyes to `point`, and `own` is the eyes' velocity.
    #[inline(always)]
    pub(super) fn step(&mut self, point: Vec3, way: Vec3, own: Vec3, now: f64, easings: &Easings) {
        let seconds = easings.seconds;
        if self.last == Some(point) && self.velocity == Vec3::ZERO {
            (self.starts, self.is_absorbing) = (None, false);
            return;
        }
        let apparent = |velocity: Vec3| (velocity.cross(way).length() / way.length_squared()).to_degrees();
        let target = self.last.replace(point).map_or(Vec3::ZERO, |last| (point - last) / seconds);
        // Someone who walks alongside moves fast through the world, and hardly at all across the eye.
        let speed = apparent(target).min(apparent(target - own));
        if speed > JUMP {
            return;
        }
        let is_moving = apparent(target) > SLOWEST;
        let has_started = is_moving && now >= *self.starts.get_or_insert(now + LATENCY);
        let wanted = if has_started { target * (FASTEST / speed).min(1.0) } else { Vec3::ZERO };
        self.velocity += (wanted - self.velocity) * easings.pursuit;
        self.is_absorbing = speed > ABSORBING;
        if !is_moving && apparent(self.velocity) <= SLOWEST {
            (self.starts, self.velocity) = (None, Vec3::ZERO);
        }
    }
}
