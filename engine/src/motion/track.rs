//! The recent motion of one point, whoever watches.

use glam::{Quat, Vec3};

use crate::base::{Clock, Tick, TickPeriod};

/// Seconds between samples, over which a velocity is measured, and within which a change must happen.
const SAMPLE_INTERVAL: f32 = 0.05;
const VELOCITY_WINDOW: f32 = 0.1;
const CHANGE_WINDOW: f32 = 0.3;
/// Seconds for which a start, a change or a stop still counts.
pub(super) const FRESH: f32 = 0.9;
/// Metres a second. Whether that is enough to be seen is for each observer to say.
const STARTED: f32 = 0.03;
const STOPPED: f32 = 0.015;
/// A change is a turn of 25 degrees, or a speed-up of half.
const TURN_COSINE: f32 = 0.906_307_8;
const SPEED_UP: f32 = 1.5;
/// The time constant, in seconds, with which the top speed is forgotten. Longer than any loop of a limb.
const PEAK_DECAY: f32 = 1.0;

/// A tick in which samples are taken.
#[derive(Clone, Copy)]
pub(super) struct SampleStep {
    pub(super) clock: Clock,
    /// Since the last.
    pub(super) seconds: f32,
    peak_kept: f32,
    velocity_samples: usize,
    change_samples: usize,
}

impl SampleStep {
    pub(super) fn new(clock: Clock) -> Self {
        let period = period(clock);
        let count_in = |window: f32| ((window / period.seconds).round() as usize).max(1);
        let (velocity_samples, change_samples) = (count_in(VELOCITY_WINDOW), count_in(CHANGE_WINDOW));
        let peak_kept = (-period.seconds / PEAK_DECAY).exp();
        Self { clock, seconds: period.seconds, peak_kept, velocity_samples, change_samples }
    }
}

/// In which ticks a thing is sampled.
pub(crate) fn period(clock: Clock) -> TickPeriod {
    clock.period(SAMPLE_INTERVAL)
}

pub(super) struct Track {
    /// The latest first.
    positions: [Vec3; 2],
    /// Metres a second, now and a sample ago.
    pub(super) velocity: Vec3,
    pub(super) previous: Vec3,
    /// The fastest velocity before those two, fading.
    peak: Vec3,
    /// When it last moved at half of that or more.
    last_brisk: Tick,
    /// The latest start or change, and the velocity before it.
    jolted: Option<(Tick, Vec3)>,
}

impl Track {
    pub(super) fn at(position: Vec3) -> Self {
        let (velocity, previous, peak) = Default::default();
        Self { positions: [position; 2], velocity, previous, peak, last_brisk: Tick::default(), jolted: None }
    }

    pub(super) fn shift(&mut self, turn: Quat, moved: impl Fn(Vec3) -> Vec3) {
        self.positions = self.positions.map(moved);
        (self.velocity, self.previous, self.peak) =
            (turn * self.velocity, turn * self.previous, turn * self.peak);
        self.jolted = None;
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
            self.last_brisk = sample_step.clock.now();
        }
    }

    /// Whether a limb moves much faster than it has of late. Letting it drop is no gesture.
    pub(super) fn bursts_out(&self, least_speed: f32) -> bool {
        let speed = self.velocity.length();
        speed > least_speed.max(SPEED_UP * self.peak.length()) && self.velocity.y > -0.2 * speed
    }

    /// Notes a start or a change, unless the last is still fresh. Gives whether it did.
    pub(super) fn onset(&mut self, before: Vec3, clock: Clock) -> bool {
        let is_new = self.fresh_onset(clock).is_none();
        if is_new {
            self.jolted = Some((clock.now(), before));
        }
        is_new
    }

    /// The seconds since a start or a change, and what the velocity has gained since.
    pub(super) fn fresh_onset(&self, clock: Clock) -> Option<(f32, Vec3)> {
        let (tick, before) = self.jolted?;
        (!clock.has_passed(FRESH, tick)).then(|| (clock.seconds_since(tick), self.velocity - before))
    }

    /// Whether it is still, and has not only just stopped.
    pub(super) fn is_calm(&self, clock: Clock) -> bool {
        self.velocity.length() < STARTED && self.lost_velocity(clock).is_none()
    }

    /// The velocity that it has just lost, if it has slowed down or stopped.
    pub(super) fn lost_velocity(&self, clock: Clock) -> Option<Vec3> {
        let has_slowed = 4.0 * self.velocity.length_squared() < self.peak.length_squared();
        (has_slowed && !clock.has_passed(FRESH, self.last_brisk)).then_some(self.peak)
    }
}

/// Finds where a whole body starts to move, or changes course.
pub(super) struct Course {
    /// The latest first. Zero while it was still.
    velocities: [Vec3; 6],
    is_moving: bool,
    /// A change counts as it begins, so going round and round is one.
    is_changing: bool,
    /// What moves from its first moment was not seen to start.
    settled: Tick,
}

impl Course {
    pub(super) fn new(clock: Clock) -> Self {
        let settled = clock.after(VELOCITY_WINDOW + SAMPLE_INTERVAL);
        Self { velocities: [Vec3::ZERO; 6], is_moving: false, is_changing: false, settled }
    }

    pub(super) fn settle(&mut self, clock: Clock) {
        self.settled = Self::new(clock).settled;
    }

    pub(super) fn is_moving(&self) -> bool {
        self.is_moving
    }

    /// At a start or a change along `axes`, gives the velocity before it.
    pub(super) fn sample(&mut self, velocity: Vec3, axes: Vec3, sample_step: SampleStep) -> Option<Vec3> {
        let is_moving = velocity.length() > if self.is_moving { STOPPED } else { STARTED };
        let was_moving = std::mem::replace(&mut self.is_moving, is_moving);
        let velocity = if is_moving { velocity * axes } else { Vec3::ZERO };
        if sample_step.clock.now() < self.settled {
            self.velocities = [velocity; 6];
            return None;
        }
        let speed = velocity.length();
        let differs = |before: &Vec3| {
            let (was, along) = (before.length_squared(), velocity.dot(*before));
            let has_turned = along * along.abs() < TURN_COSINE * TURN_COSINE * speed * speed * was;
            speed > STARTED && (speed * speed > SPEED_UP * SPEED_UP * was || has_turned)
        };
        let unlike = self.velocities.iter().take(sample_step.change_samples).copied().rfind(differs);
        let was_changing = std::mem::replace(&mut self.is_changing, unlike.is_some());
        self.velocities.copy_within(..5, 1);
        self.velocities[0] = velocity;
        if is_moving && !was_moving { Some(Vec3::ZERO) } else { unlike.filter(|_| !was_changing) }
    }
}
