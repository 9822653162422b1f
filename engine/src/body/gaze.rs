//! The line of sight, which fixates a point in the world, pursues the point, or makes a saccade to another point.
//!
//! The head's angle plays no part here. The eyes turn by what the head leaves over, which gives counter-rotation.

use glam::{Quat, Vec2, Vec3};
use rand::SeedableRng;
use serde::{Deserialize, Serialize};

use super::bearing::{self, MIN_DISTANCE};
use super::easing::Easings;
use super::fixation::{CATCH_UP_LATENCY, EXACT_SHIFT, FIXATION_LOG_DEVIATION, Fixation, Way};
use super::head::HeadCue;
use super::pursuit::SmoothPursuit;
use super::saccade::Saccade;
use super::settings::{EyeSettings, HeadSettings};
use super::sway::restlessness;
use super::wander;
use crate::base::{Rng, log_normal};
use crate::components::{Focus, LookStyle, Pace, Subject};

/// The minimum duration of a fixation, in seconds.
const MIN_FIXATION: f32 = 0.09;
/// The error, in degrees, above which a catch-up saccade is made.
const SLIP: f32 = 1.0;

/// The error, in degrees, above which a catch-up saccade is made without delay.
const LARGE_SLIP: f32 = 10.0;
/// The seconds of the body's turn that one jump covers, when the eyes run ahead of the body.
const LEADING_SECONDS: f32 = 0.35;
/// The body's turning speed, in degrees a second, that a head keeps ahead of without hurrying.
const EASY_TURN_SPEED: f32 = 100.0;
/// The log standard deviation of the speed of the head's turns.
const VIGOUR_LOG_DEVIATION: f32 = 0.22;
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

    pub(super) head: &'a HeadSettings,
    /// The body's top turning speed, in degrees a second.
    pub(super) turn_speed: f32,
    /// The random number that makes this agent's fixations and its lively spells its own.
    pub(super) sway_key: u64,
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
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum FocusSource {
    Idle,
    Animation,
    Target(Subject, LookStyle),
}

impl FocusSource {
    /// Returns whether a task has set how far the head goes, as a glance does.
    fn has_head_share(self) -> bool {
        matches!(self, Self::Target(_, style) if style.head_share().is_some())
    }

    fn of(focus: &Focus) -> Self {
        match focus {
            Focus::Idle { .. } => Self::Idle,
            Focus::Yielded(None) => Self::Animation,
            Focus::On(anchor) | Focus::Yielded(Some(anchor)) => Self::Target(anchor.subject, anchor.style),
        }
    }
}

#[derive(Serialize, Deserialize)]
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
    /// Whether the eyes are coming back from a look that the head did not follow, which takes a single jump.
    is_returning: bool,
    /// The bearing of the centre of what the agent looks at.
    pub(super) centre: Vec2,
    /// The current fixation, or `None` before the first fixation on a target.
    fixation: Option<Fixation>,
    /// The fixation that the head has set off for, before the eyes jump there.
    next: Option<Fixation>,
    /// The unit direction of the last shift.
    onward: Vec2,
    /// The value of `centre` when an animation took the head, so that a nod goes to whoever was looked at.
    previous_centre: Vec2,
    /// The earliest time at which the next saccade may start, in simulated seconds.
    earliest_saccade: f64,
    /// The time at which the fixation ends by itself, with a saccade that explores, in simulated seconds.
    fixation_end: f64,
    /// The time at which a saccade must start to catch up with the target, in simulated seconds.
    catch_up: Option<f64>,
    /// The point between the eyes in the last step, in world space.
    eyes: Option<Vec3>,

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
            is_returning: false,
            centre: Vec2::ZERO,
            fixation: None,
            next: None,
            onward: Vec2::ZERO,
            previous_centre: Vec2::ZERO,
            earliest_saccade: now,
            fixation_end,
            catch_up: None,
            eyes: None,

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
        // A saccade that was due before the look changed still happens, as it would at a higher tick rate.
        let last_shift =
            (self.source != FocusSource::of(inputs.focus)).then(|| self.saccade_if_due(inputs)).flatten();
        self.update_focus(inputs, moved);
        self.translate(self.pursuit.velocity * inputs.easings.seconds - moved, inputs);
        self.check_slip(inputs);
        let step_start = inputs.now - f64::from(inputs.easings.seconds);
        // The next fixation is planned no sooner than the last saccade ends.
        let planning_time = (self.fixation_end - f64::from(lead(inputs)))
            .max(self.earliest_saccade - f64::from(MIN_FIXATION));
        if self.next.is_none() && (self.fixation.is_none() || planning_time <= inputs.now) {
            self.plan(
                if self.fixation.is_none() { inputs.now } else { planning_time.max(step_start) },
                inputs,
            );
        }
        let shift = self.saccade_if_due(inputs).or(last_shift);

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

    /// Puts the line of sight at a bearing, from where an ordinary saccade goes on.
    pub(super) fn rest_at(&mut self, bearing: Vec2, body_yaw: f32) {
        (self.bearing, self.goal, self.centre) = (bearing, bearing, bearing);
        self.to_goal = bearing::direction(bearing, body_yaw) * IDLE_DEPTH;
    }

    /// Updates the source of the gaze, and the pursuit of the target's motion.
    #[inline(always)]
    fn update_focus(&mut self, inputs: &GazeInputs<'_>, moved: Vec3) {
        let &GazeInputs { focus, eyes, now, easings, .. } = inputs;
        let source = FocusSource::of(focus);
        let pursued = focus.mark().filter(|anchor| anchor.is_pursued).map(|anchor| anchor.point);
        if self.source != source {
            self.is_returning = std::mem::replace(&mut self.source, source).has_head_share();
            if source.has_head_share() {
                // A glance is timed to the frame, so it waits for no fixation to run its least time.
                self.earliest_saccade -= f64::from(MIN_FIXATION);
            }
            // A fresh stream keeps a look the same, whether or not the last one's next fixation was planned in time.
            self.random = Rng::seed_from_u64(inputs.sway_key ^ (now * 1000.0).round() as u64);
            self.previous_centre = self.centre;
            self.fixation = None;
            self.next = None;
            self.catch_up = None;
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

    /// Schedules a catch-up saccade if the target has slipped from under the eyes.
    #[inline(always)]
    fn check_slip(&mut self, inputs: &GazeInputs<'_>) {
        let &GazeInputs { now, focus, .. } = inputs;
        let Some(fixation) = self.fixation else { return };
        let aim = self.bearing_of(fixation);
        // The first test is a cheap bound: the angle between two bearings is never more than their distance as
        // vectors.
        if self.goal.distance_squared(aim) > SLIP * SLIP
            && let slip = bearing::angle_between(self.goal, aim)
            && slip > SLIP
        {
            if slip > LARGE_SLIP && matches!(focus, Focus::Idle { .. }) {
                // The body is about to turn, so the eyes set off on a new way.
                self.fixation =
                    Some(Fixation { shortfall: self.goal - self.aim(fixation.offset), ..fixation });
                self.next = None;
                self.catch_up = None;
                self.fixation_end = now + f64::from(lead(inputs));
            } else {
                let at = if slip > LARGE_SLIP { now } else { now + f64::from(CATCH_UP_LATENCY) };
                self.catch_up = Some(self.catch_up.map_or(at, |earlier| earlier.min(at)));
            }
        }
        if self.pursuit.suppresses_wander && fixation.has_arrived() {
            self.next = None;
            self.fixation_end = self.fixation_end.max(now + f64::from(lead(inputs) + CATCH_UP_LATENCY));
        }
    }

    /// Chooses the next fixation at `time`, in simulated seconds, and sends the head there.
    #[inline(never)]
    fn plan(&mut self, time: f64, inputs: &GazeInputs<'_>) {
        let &GazeInputs { focus, settings: &settings, head, turn_speed, .. } = inputs;
        let restlessness = restlessness(inputs.sway_key, time);

        let last = self.fixation.map(|it| wander::Last { offset: it.offset, onward: self.onward });
        let offset = match (self.fixation, *focus) {
            (Some(fixation), _) if !fixation.has_arrived() => fixation.offset,
            (_, Focus::Idle { .. }) => wander::idle_offset(last, settings, &mut self.random),
            (_, Focus::Yielded(None)) => Vec2::ZERO,
            (_, Focus::On(anchor) | Focus::Yielded(Some(anchor))) => {
                wander::offset_on_target(anchor.spread, self.depth(inputs), last, settings, &mut self.random)
            }
        };
        let way = self.aim(offset) - self.goal;
        let pace = if std::mem::take(&mut self.is_returning) { Pace::Direct } else { pace_of(focus) };
        let is_leading = is_leading_body(focus);

        let usual_jump = (pace == Pace::Planned && head.speed > 0.0)
            .then(|| settings.jump.max(if is_leading { LEADING_SECONDS * turn_speed } else { 0.0 }));
        self.next = Some(Fixation::on(
            Way { offset, degrees: way, pace, usual_jump },
            settings,
            restlessness,
            &mut self.random,
        ));
        if self.fixation.is_none() {
            // The eyes wait for a head that sets off first, unless the shift is too small to move the head much.
            let waits = pace == Pace::Planned && way.length() > head.joins_above;
            self.fixation_end = time + f64::from(if waits { lead(inputs) } else { 0.0 });
        }
        // A head that leads a turning body has to be as quick as the body.
        let haste = if is_leading { (turn_speed / EASY_TURN_SPEED).max(1.0) } else { 1.0 };
        self.head_cue = Some(HeadCue {
            time,
            pace: if self.fixation.is_none() { pace } else { Pace::Planned },
            is_new_look: self.fixation.is_none(),
            vigour: haste * restlessness.cbrt() * log_normal(VIGOUR_LOG_DEVIATION, &mut self.random),
        });
    }

    #[inline(always)]
    fn saccade_if_due(&mut self, inputs: &GazeInputs<'_>) -> Option<GazeShift> {
        let planned = self.next.map(|_| self.fixation_end);
        let due = planned.into_iter().chain(self.catch_up).reduce(f64::min)?.max(self.earliest_saccade);
        (due <= inputs.now)
            .then(|| self.start_saccade(due.max(inputs.now - f64::from(inputs.easings.seconds)), inputs))
    }

    #[inline(never)]
    fn start_saccade(&mut self, start: f64, inputs: &GazeInputs<'_>) -> GazeShift {
        let &GazeInputs { body_yaw, settings, .. } = inputs;
        // A catch-up saccade goes to the same place on the target, because the fixation has not ended.
        let next = self.next.take_if(|_| self.fixation_end <= start);
        let fixation = next.or(self.fixation).unwrap_or_default();
        let (from, to) = (self.goal, self.bearing_of(fixation));
        let degrees = bearing::angle_between(from, to);
        let saccade = Saccade::new(self.to_goal, degrees, start, settings.speed, &mut self.random);
        if next.is_some() {
            self.fixation_end = saccade.end() + f64::from(fixation.seconds);
            self.onward = (to - from).normalize_or(self.onward);
        }
        self.earliest_saccade = saccade.end() + f64::from(MIN_FIXATION);
        self.fixation = Some(fixation);
        self.saccade = Some(saccade);
        self.catch_up = None;
        self.goal = to;
        self.to_goal = bearing::direction(to, body_yaw) * self.depth(inputs);
        GazeShift { start, delta: to - from }
    }

    /// Returns the bearing that the head is to turn to, which is that of the next fixation once that is planned.
    #[inline(always)]
    pub(super) fn bearing_for_head(&self) -> Vec2 {
        let fixation = self.next.or(self.fixation).unwrap_or_default();
        self.bearing_of(fixation) - fixation.head_lag
    }

    #[inline(always)]
    fn bearing_of(&self, fixation: Fixation) -> Vec2 {
        bearing::reachable(self.aim(fixation.offset) + fixation.shortfall)
    }

    #[inline(always)]
    fn aim(&self, offset: Vec2) -> Vec2 {
        bearing::reachable(self.centre + offset)
    }
}

/// Returns the seconds by which the head sets off before a planned saccade.
#[inline(always)]
fn lead(&GazeInputs { focus, head, turn_speed, .. }: &GazeInputs<'_>) -> f32 {
    // The eyes cannot wait for the head if the body is already turning quickly.
    let share =
        if is_leading_body(focus) { (2.0 - turn_speed / EASY_TURN_SPEED).clamp(0.0, 1.0) } else { 1.0 };
    if head.speed > 0.0 { head.lead * share } else { 0.0 }
}

/// Returns whether idle gaze runs ahead of a body that is about to make a large turn.
fn is_leading_body(focus: &Focus) -> bool {
    matches!(*focus, Focus::Idle { ahead } if ahead.abs() > EXACT_SHIFT)
}

fn pace_of(focus: &Focus) -> Pace {
    match focus {
        Focus::On(anchor) => anchor.pace,
        Focus::Idle { .. } => Pace::Planned,
        Focus::Yielded(_) => Pace::Direct,
    }
}
