//! The recent motion of one point, which does not depend on any observer.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::{Clock, Tick, TickPeriod};
use crate::components::{SPEED_UP, is_change_of_course};

/// The seconds between samples.
const SAMPLE_INTERVAL: f32 = 0.05;
/// The seconds over which a velocity is measured.
const VELOCITY_WINDOW: f32 = 0.1;
/// The seconds within which a turn or a speed-up must happen to count as a change.
const CHANGE_WINDOW: f32 = 0.3;
/// The seconds for which a start, a change or a stop still counts.
pub(super) const FRESH: f32 = 0.9;
/// The speed, in metres a second, above which a point has started to move. Each observer decides whether the motion is
/// enough to be seen.
const STARTED: f32 = 0.03;
/// The speed, in metres a second, below which a moving point has stopped.
const STOPPED: f32 = 0.015;

/// The time constant, in seconds, with which the peak speed decays. It is longer than any cycle of a limb.
const PEAK_DECAY: f32 = 1.0;

/// A tick in which samples are taken.
#[derive(Clone, Copy)]
pub(super) struct SampleStep {
    pub(super) clock: Clock,
    /// The seconds since the last sample.
    pub(super) seconds: f32,
    peak_kept: f32,
    velocity_samples: usize,
    change_samples: usize,
}

impl SampleStep {
    pub(super) fn new(clock: Clock) -> Self {
        let period = period(clock);
        let count_in = |window: f32| ((window / period.seconds).round() as usize).max(1);
        let velocity_samples = count_in(VELOCITY_WINDOW);
        let change_samples = count_in(CHANGE_WINDOW);
        let peak_kept = (-period.seconds / PEAK_DECAY).exp();
        Self { clock, seconds: period.seconds, peak_kept, velocity_samples, change_samples }
    }
}

/// Returns the period of the ticks in which a thing is sampled.
pub(crate) fn period(clock: Clock) -> TickPeriod {
    clock.period(SAMPLE_INTERVAL)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Track {
    /// The last two sampled positions, the latest first.
    positions: [Vec3; 2],
    /// The velocity at the latest sample, in metres a second.
    pub(super) velocity: Vec3,
    /// The velocity one sample earlier, in metres a second.
    pub(super) previous: Vec3,
    /// The fastest velocity before `velocity` and `previous`. It decays with time.
    peak: Vec3,
    /// The last tick in which the point moved at more than half of the peak speed.
    last_fast: Tick,
    /// The tick of the latest start or change, and the velocity before that tick.
    last_onset: Option<(Tick, Vec3)>,
}

impl Track {
    pub(super) fn at(position: Vec3) -> Self {
        Self {
            positions: [position; 2],
            velocity: Vec3::ZERO,
            previous: Vec3::ZERO,
            peak: Vec3::ZERO,
            last_fast: Tick::default(),
            last_onset: None,
        }
    }

    pub(super) fn shift(&mut self, turn: Quat, moved: impl Fn(Vec3) -> Vec3) {
        self.carry(turn, moved);
        self.last_onset = None;
    }

    pub(super) fn carry(&mut self, turn: Quat, moved: impl Fn(Vec3) -> Vec3) {
        self.positions = self.positions.map(moved);
        self.velocity = turn * self.velocity;
        self.previous = turn * self.previous;
        self.peak = turn * self.peak;
    }

    pub(super) fn is_at_rest(&self) -> bool {
        [self.velocity, self.previous, self.peak] == [Vec3::ZERO; 3]
    }

    pub(super) fn rests_at(&self, position: Vec3) -> bool {
        self.positions[0] == position && self.is_at_rest()
    }

    pub(super) fn sample(&mut self, position: Vec3, sample_step: SampleStep) {
        self.peak *= sample_step.peak_kept;
        if self.previous.length_squared() >= self.peak.length_squared() {
            self.peak = self.previous;
        }
        if self.peak.length_squared() < STOPPED * STOPPED {
            self.peak = Vec3::ZERO;
        }
        let back = sample_step.velocity_samples;
        self.previous = self.velocity;
        self.velocity = (position - self.positions[back - 1]) / (back as f32 * sample_step.seconds);
        self.positions = [position, self.positions[0]];
        if 4.0 * self.velocity.length_squared() > self.peak.length_squared() {
            self.last_fast = sample_step.clock.now();
        }
    }

    /// Returns whether a limb moves much faster than it has of late. A limb that drops is not gesturing, and does not
    /// count.
    pub(super) fn has_sudden_speed(&self, min_speed: f32) -> bool {
        let speed = self.velocity.length();
        speed > min_speed.max(SPEED_UP * self.peak.length()) && self.velocity.y > -0.2 * speed
    }

    /// Records a start or a change, unless the last one is still fresh. Returns whether it was recorded.
    pub(super) fn note_onset(&mut self, before: Vec3, clock: Clock) -> bool {
        let is_new = self.fresh_onset(clock).is_none();
        if is_new {
            self.last_onset = Some((clock.now(), before));
        }
        is_new
    }

    /// Returns the seconds since a fresh start or change, and the velocity that has been gained since.
    pub(super) fn fresh_onset(&self, clock: Clock) -> Option<(f32, Vec3)> {
        let (tick, before) = self.last_onset?;
        (!clock.has_passed(FRESH, tick)).then(|| (clock.seconds_since(tick), self.velocity - before))
    }

    /// Returns whether the point is still, and has not only just stopped.
    pub(super) fn is_calm(&self, clock: Clock) -> bool {
        self.velocity.length() < STARTED && self.lost_velocity(clock).is_none()
    }

    /// Returns the velocity that the point has just lost, if it has slowed down or stopped.
    pub(super) fn lost_velocity(&self, clock: Clock) -> Option<Vec3> {
        let has_slowed = 4.0 * self.velocity.length_squared() < self.peak.length_squared();
        (has_slowed && !clock.has_passed(FRESH, self.last_fast)).then_some(self.peak)
    }
}

/// Detects when a whole body starts to move, or changes course.
#[derive(Serialize, Deserialize)]
pub(super) struct Course {
    /// The sampled velocities, the latest first. A velocity is zero if the body was still.
    velocities: [Vec3; 6],
    is_moving: bool,
    /// Whether a change is going on. A change counts only as it begins, so going round and round is one change.
    is_changing: bool,
    /// The tick before which no start or change counts, since a body that moves from its first moment was not seen to
    /// start.
    settled: Tick,
}

impl Course {
    pub(super) fn new(clock: Clock) -> Self {
        let settled = clock.after(VELOCITY_WINDOW + SAMPLE_INTERVAL);
        Self { velocities: [Vec3::ZERO; 6], is_moving: false, is_changing: false, settled }
    }

    pub(super) fn settle(&mut self, clock: Clock) {
        self.settle_after(clock.now(), clock);
    }

    pub(super) fn settle_after(&mut self, start: Tick, clock: Clock) {
        self.settled = clock.after_tick(start, VELOCITY_WINDOW + SAMPLE_INTERVAL);
    }

    pub(super) fn turn(&mut self, turn: Quat) {
        self.velocities = self.velocities.map(|velocity| turn * velocity);
    }

    pub(super) fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// Adds a sample. At a start, or a change along `axes`, returns the velocity before that event.
    pub(super) fn sample(&mut self, velocity: Vec3, axes: Vec3, sample_step: SampleStep) -> Option<Vec3> {
        let is_moving = velocity.length() > if self.is_moving { STOPPED } else { STARTED };
        let was_moving = std::mem::replace(&mut self.is_moving, is_moving);
        let velocity = if is_moving { velocity * axes } else { Vec3::ZERO };
        if sample_step.clock.now() < self.settled {
            self.velocities = [velocity; 6];
            return None;
        }
        let is_fast_enough = velocity.length() > STARTED;
        let differs = |&before: &Vec3| is_fast_enough && is_change_of_course(before, velocity);
        let differing = self.velocities.iter().take(sample_step.change_samples).copied().rfind(differs);
        let was_changing = std::mem::replace(&mut self.is_changing, differing.is_some());
        self.velocities.copy_within(..5, 1);
        self.velocities[0] = velocity;
        if is_moving && !was_moving { Some(Vec3::ZERO) } else { differing.filter(|_| !was_changing) }
    }
}
