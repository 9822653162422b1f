//! The line of sight, which fixates a point in the world, pursues the point, or makes a saccade to another point.
//!
//! The head's angle plays no part here. The eyes turn by what the head leaves over, which gives counter-rotation.

use glam::{Quat, Vec2, Vec3};

use super::bearing::{self, MIN_DISTANCE};
use super::easing::Easings;
use super::head::HeadCue;
use super::pursuit::SmoothPursuit;
use super::saccade::Saccade;
use super::settings::EyeSettings;
use super::wander;
use crate::base::{Rng, log_normal};
use crate::components::{Focus, Pace, Subject};

const FIXATION_LOG_DEVIATION: f32 = 0.55;
/// The minimum duration of a fixation, in seconds.
const MIN_FIXATION: f32 = 0.09;
/// The error, in degrees, above which a catch-up saccade is made.
const SLIP: f32 = 1.0;
/// The delay, in seconds, before a catch-up saccade.
const CATCH_UP_LATENCY: f64 = 0.17;
/// The error, in degrees, above which a catch-up saccade is made without delay.
const LARGE_SLIP: f32 = 10.0;
/// The degrees above which a shift lands short, and the share of the rest that it covers.
const EXACT_SHIFT: f32 = 20.0;
const UNDERSHOOT_GAIN: f32 = 0.9;
/// The seconds by which the head sets off before the eyes, for a planned shift of more than `EXACT_SHIFT`.
const HEAD_START: f64 = 0.08;
/// The degrees a second at which the eyes get on, over their jumps and fixations, on the way to a planned look. At this
/// pace the eyes stay just ahead of a head of the usual speed.
const HOPPING_SPEED: f32 = 125.0;
/// The most seconds of a fixation on the way to a planned look.
const MAX_STOPOVER: f32 = 0.3;
/// The distance, in metres, at which idle eyes converge.
const IDLE_DEPTH: f32 = 8.0;
/// The most that idle gaze leads a turning body, in degrees.
const MAX_LEAD: f32 = 90.0;
/// The distance, in metres, within which the eyes converge no further.
const MIN_VERGENCE_DEPTH: f32 = 0.1;

pub(super) struct GazeInputs<'a> {
    pub(super) focus: &'a Focus,
    /// The point between the eyes, in world space.
    pub(super) eyes: Vec3,
    pub(super) body_yaw: f32,
    /// The (yaw, pitch), in degrees, that a clip that looks around adds to the gaze, unless there is a target.
    pub(super) sweep: Vec2,
    /// The bearing of the face.
    pub(super) face: Vec2,
    /// The head's speed, as a multiple of the usual. At 0 the eyes must not wait for the head.
    pub(super) head_speed: f32,
    /// The current time, in simulated seconds.
    pub(super) now: f64,
    pub(super) easings: &'a Easings,
    pub(super) settings: &'a EyeSettings,
}

/// A saccade that has begun since the last step.
#[derive(Clone, Copy)]
pub(super) struct GazeShift {
    /// The time at which the saccade began, in simulated seconds.
    pub(super) start: f64,
    /// The change of (yaw, pitch), in degrees.
    pub(super) delta: Vec2,
}

/// What the gaze follows. A change of source starts a saccade.
#[derive(Clone, Copy, PartialEq)]
enum FocusSource {
    Idle,
    Animation,
    Target(Subject),
}

pub(super) struct GazeState {
    pub(super) random: Rng,
    /// The current bearing of the gaze.
    pub(super) bearing: Vec2,
    /// The bearing at which the current saccade ends, or the current bearing between saccades.
    pub(super) goal: Vec2,
    /// The reciprocal of the distance, in metres, at which the eyes converge.
    pub(super) inverse_depth: f32,
    /// The vector from the eyes to the point under `goal`, in world space.
    to_goal: Vec3,
    saccade: Option<Saccade>,
    pursuit: SmoothPursuit,
    source: FocusSource,
    /// The bearing of the centre of what the agent looks at.
    pub(super) centre: Vec2,
    /// The current fixation's offset from `centre`, in degrees, or `None` before the first fixation on a target.
    fixation_offset: Option<Vec2>,
    /// The value of `centre` when an animation took the head, so that a nod goes to whoever was looked at.
    previous_centre: Vec2,
    /// The earliest time at which the next saccade may start, in simulated seconds.
    earliest_saccade: f64,
    /// The time at which the fixation ends by itself, with a saccade that explores, in simulated seconds.
    fixation_end: f64,
    /// The time at which a saccade must start, to a new target or to catch up, in simulated seconds.
    forced_saccade: Option<f64>,
    /// The point between the eyes in the last step, in world space.
    eyes: Option<Vec3>,
    /// The time at which the last saccade ends, if it stops short on the way to a planned look.
    stopover: Option<f64>,
    /// What the head is to react to in this step.
    pub(super) head_cue: Option<HeadCue>,
}

impl GazeState {
    pub(super) fn new(body_yaw: f32, now: f64, mut random: Rng) -> Self {
        let fixation_end = now
            + f64::from(EyeSettings::default().fixation * log_normal(FIXATION_LOG_DEVIATION, &mut random));
        Self {
            random,
            bearing: Vec2::ZERO,
            goal: Vec2::ZERO,
            inverse_depth: 1.0 / IDLE_DEPTH,
            to_goal: bearing::direction(Vec2::ZERO, body_yaw) * IDLE_DEPTH,
            saccade: None,
            pursuit: SmoothPursuit::default(),
            source: FocusSource::Idle,
            centre: Vec2::ZERO,
            fixation_offset: None,
            previous_centre: Vec2::ZERO,
            earliest_saccade: now,
            fixation_end,
            forced_saccade: None,
            eyes: None,
            stopover: None,
            head_cue: None,
        }
    }

    pub(super) fn teleport(&mut self, turn: Quat) {
        if let Some(saccade) = &mut self.saccade {
            saccade.from = turn * saccade.from;
        }
        self.to_goal = turn * self.to_goal;
        self.eyes = None;
        self.pursuit = SmoothPursuit::default();
    }

    pub(super) fn carry(&mut self, turn: Quat, carried: impl Fn(Vec3) -> Vec3) {
        if let Some(saccade) = &mut self.saccade {
            saccade.from = turn * saccade.from;
        }
        self.to_goal = turn * self.to_goal;
        self.eyes = self.eyes.map(&carried);
        self.pursuit.last = self.pursuit.last.map(&carried);
        self.pursuit.velocity = turn * self.pursuit.velocity;
    }

    #[inline(always)]
    pub(super) fn step(&mut self, inputs: &GazeInputs<'_>) -> Option<GazeShift> {
        let moved = self.eyes.replace(inputs.eyes).map_or(Vec3::ZERO, |before| inputs.eyes - before);
        self.update_focus(inputs, moved);
        self.translate(self.pursuit.velocity * inputs.easings.seconds - moved, inputs);
        let is_planned = self.head_cue.is_some_and(|cue| cue.pace == Pace::Planned);
        if is_planned && inputs.head_speed > 0.0 && self.goal.distance(self.centre) > EXACT_SHIFT {
            self.earliest_saccade = self.earliest_saccade.max(inputs.now + HEAD_START);
        }
        let shift = self.due_saccade(inputs).map(|start| self.start_saccade(start, inputs));

        if self.saccade.as_ref().is_some_and(|saccade| saccade.end() <= inputs.now) {
            self.saccade = None;
        }
        self.bearing = self.saccade.as_ref().map_or(self.goal, |saccade| {
            bearing::of(saccade.from, inputs.body_yaw, self.bearing)
                .lerp(self.goal, saccade.progress(inputs.now))
        });
        let inverse_depth = 1.0 / self.to_goal.length().max(MIN_VERGENCE_DEPTH);
        self.inverse_depth += (inverse_depth - self.inverse_depth) * inputs.easings.vergence;
        shift
    }

    /// Steps a far agent, for which only `centre` is found, for the head to turn to. The line of sight is left
    /// along the face, from where an ordinary saccade continues once the agent is near.
    pub(super) fn step_far(&mut self, inputs: &GazeInputs<'_>) -> Option<GazeShift> {
        self.update_focus(inputs, Vec3::ZERO);
        self.centre = match inputs.focus.mark() {
            Some(anchor) => bearing::of(anchor.point - inputs.eyes, inputs.body_yaw, self.centre),
            None => self.centre_without_anchor(inputs),
        };
        self.bearing = inputs.face;
        self.goal = self.bearing;
        self.to_goal = bearing::direction(self.goal, inputs.body_yaw) * self.depth(inputs);
        self.eyes = None;
        self.saccade = None;
        self.fixation_offset = None;
        self.pursuit = SmoothPursuit::default();
        None
    }

    /// Updates the source of the gaze, and the pursuit of the target's motion.
    #[inline(always)]
    fn update_focus(&mut self, inputs: &GazeInputs<'_>, moved: Vec3) {
        let &GazeInputs { focus, eyes, now, easings, .. } = inputs;
        let (source, pursued) = match *focus {
            Focus::Idle { .. } => (FocusSource::Idle, None),
            Focus::Yielded(None) => (FocusSource::Animation, None),
            Focus::On(anchor) | Focus::Yielded(Some(anchor)) => {
                (FocusSource::Target(anchor.subject), anchor.is_pursued.then_some(anchor.point))
            }
        };
        if self.source != source {
            self.source = source;
            self.previous_centre = self.centre;
            self.fixation_offset = None;
            self.forced_saccade = Some(now);
            if let Some(stopover) = self.stopover.take() {
                self.earliest_saccade = stopover + f64::from(MIN_FIXATION);
            }
            self.head_cue = Some(HeadCue { time: now, pace: pace_of(focus) });
            self.pursuit.begin(pursued, now);
        } else if let Some(point) =
            pursued.filter(|point| point.distance_squared(eyes) >= MIN_DISTANCE * MIN_DISTANCE)
        {
            self.pursuit.step(point, point - eyes, moved / easings.seconds, now, easings);
        } else {
            self.pursuit = SmoothPursuit::default();
        }
    }

    fn centre_without_anchor(&self, &GazeInputs { focus, sweep, .. }: &GazeInputs<'_>) -> Vec2 {
        match *focus {
            Focus::Idle { ahead } => sweep.with_x(ahead.clamp(-MAX_LEAD, MAX_LEAD) + sweep.x),
            _ => self.previous_centre + sweep,
        }
    }

    /// Returns the distance, in metres, to what is to be looked at.
    fn depth(&self, &GazeInputs { focus, eyes, .. }: &GazeInputs<'_>) -> f32 {
        match (focus, focus.mark()) {
            (_, Some(anchor)) => anchor.point.distance(eyes).max(2.0 * MIN_DISTANCE),
            (Focus::Idle { .. }, _) => IDLE_DEPTH,
            _ => self.to_goal.length().max(1.0),
        }
    }

    /// Moves the fixated point and the current saccade's origin by `by` metres relative to the eyes, and updates
    /// `goal` and `centre`.
    #[inline(always)]
    fn translate(&mut self, by: Vec3, inputs: &GazeInputs<'_>) {
        let &GazeInputs { focus, eyes, body_yaw, .. } = inputs;
        if let Some(saccade) = &mut self.saccade {
            saccade.from += by;
        }
        self.to_goal += by;
        [self.goal, self.centre] = match focus.mark() {
            Some(anchor) => {
                bearing::of_both([self.to_goal, anchor.point - eyes], body_yaw, [self.goal, self.centre])
            }
            None => [bearing::of(self.to_goal, body_yaw, self.goal), self.centre_without_anchor(inputs)],
        };
        // A point that has gone out of reach is dragged along, or it would come back round the other side.
        if bearing::is_at_limit(self.goal) {
            self.to_goal = bearing::direction(self.goal, body_yaw) * self.to_goal.length();
        }
    }

    /// Returns the start time of a saccade, in simulated seconds, if one is due between the last step and now.
    fn due_saccade(&mut self, &GazeInputs { now, easings, .. }: &GazeInputs<'_>) -> Option<f64> {
        let aim = self.resting_bearing();

        // The first test is a cheap bound: the angle between two bearings is never more than their distance as
        // vectors.
        if self.goal.distance_squared(aim) > SLIP * SLIP
            && let slip = bearing::angle_between(self.goal, aim)
            && slip > SLIP
        {
            let at = if slip > LARGE_SLIP { now } else { now + CATCH_UP_LATENCY };
            self.forced_saccade = Some(self.forced_saccade.map_or(at, |earlier| earlier.min(at)));
        }
        if self.pursuit.suppresses_wander {
            self.fixation_end = self.fixation_end.max(now + CATCH_UP_LATENCY);
        }
        let start = self
            .forced_saccade
            .map_or(self.fixation_end, |forced_saccade| forced_saccade.min(self.fixation_end))
            .max(self.earliest_saccade);
        (start <= now).then(|| start.max(now - f64::from(easings.seconds)))
    }

    #[inline(never)]
    fn start_saccade(&mut self, start: f64, inputs: &GazeInputs<'_>) -> GazeShift {
        let &GazeInputs { focus, body_yaw, settings: &settings, .. } = inputs;
        let depth = self.depth(inputs);
        // A catch-up saccade keeps the offset on the target, because the fixation has not ended.
        let kept = self.fixation_offset.filter(|_| start < self.fixation_end || self.stopover.is_some());
        let fixation_offset = kept.unwrap_or_else(|| match *focus {
            Focus::Idle { .. } => wander::idle_offset(self.fixation_offset, settings, &mut self.random),
            Focus::Yielded(None) => Vec2::ZERO,
            Focus::On(anchor) | Focus::Yielded(Some(anchor)) => wander::offset_on_target(
                anchor.spread,
                depth,
                self.fixation_offset,
                settings,
                &mut self.random,
            ),
        });
        let from = self.goal;
        let aim = self.aim(fixation_offset);
        let first_hop = first_hop(from, aim, inputs);
        let to = first_hop.unwrap_or_else(|| landing(from, aim, pace_of(focus)));
        let saccade = Saccade::new(
            self.to_goal,
            bearing::angle_between(from, to),
            start,
            settings.speed,
            &mut self.random,
        );
        let fixation = settings.fixation * log_normal(FIXATION_LOG_DEVIATION, &mut self.random);
        self.stopover = first_hop.map(|_| saccade.end());
        let least = if first_hop.is_some() {
            let hop = to.distance(from) / (HOPPING_SPEED * inputs.head_speed);
            (hop - (saccade.end() - start) as f32).clamp(MIN_FIXATION, MAX_STOPOVER)
        } else {
            MIN_FIXATION
        };
        self.earliest_saccade = saccade.end() + f64::from(least);
        // A head that leads a turning body has to be as quick as the body.
        self.head_cue.get_or_insert(HeadCue {
            time: start,
            pace: if is_leading_body(focus) { Pace::Startled } else { Pace::Direct },
        });
        self.fixation_end = saccade.end() + f64::from(fixation);
        self.fixation_offset = Some(fixation_offset);
        self.saccade = Some(saccade);
        self.forced_saccade = None;
        self.goal = to;
        self.to_goal = bearing::direction(to, body_yaw) * depth;
        GazeShift { start, delta: to - from }
    }

    /// Returns the bearing at which the gaze will come to rest, however many saccades that takes.
    #[inline(always)]
    pub(super) fn resting_bearing(&self) -> Vec2 {
        self.aim(self.fixation_offset.unwrap_or_default())
    }

    fn aim(&self, fixation_offset: Vec2) -> Vec2 {
        bearing::reachable(self.centre + fixation_offset)
    }
}

/// Returns whether idle gaze runs ahead of a body that is about to make a large turn.
fn is_leading_body(focus: &Focus) -> bool {
    matches!(*focus, Focus::Idle { ahead } if ahead.abs() > EXACT_SHIFT)
}

fn pace_of(focus: &Focus) -> Pace {
    match focus {
        Focus::On(anchor) => anchor.pace,
        Focus::Idle { .. } if is_leading_body(focus) => Pace::Direct,
        Focus::Idle { .. } => Pace::Planned,
        Focus::Yielded(_) => Pace::Direct,
    }
}

/// Returns the end of the first of several even jumps, if the way to `aim` is planned and too long for one jump.
fn first_hop(
    from: Vec2,
    aim: Vec2,
    &GazeInputs { focus, head_speed, settings, .. }: &GazeInputs<'_>,
) -> Option<Vec2> {
    let (way, degrees) = (aim - from).normalize_and_length();
    (pace_of(focus) == Pace::Planned && head_speed > 0.0 && degrees > settings.longest_jump)
        .then(|| from + way * degrees / (degrees / settings.longest_jump).ceil())
}

/// Returns where a single saccade towards `aim` lands. A large one lands short, unless its pace is direct.
fn landing(from: Vec2, aim: Vec2, pace: Pace) -> Vec2 {
    let (way, degrees) = (aim - from).normalize_and_length();
    if pace != Pace::Direct && degrees > EXACT_SHIFT {
        aim - way * (1.0 - UNDERSHOOT_GAIN) * (degrees - EXACT_SHIFT)
    } else {
        aim
    }
}
