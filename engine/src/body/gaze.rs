//! The line of sight: it rests on a point in the world, moves along with it, or jumps to another.
//!
//! The head plays no part here. The eyes get what is left after it, which is all that counter-rotation is.

use glam::{Quat, Vec2, Vec3};

use super::bearing::{self, TOO_NEAR};
use super::pursuit::SmoothPursuit;
use super::saccade::Saccade;
use super::settings::EyeSettings;
use super::{Easings, wander};
use crate::base::{Angles, Rng, log_normal};
use crate::components::{Focus, Subject};

const FIXATION_LOG_DEVIATION: f32 = 0.55;
/// Seconds. Nothing ends a fixation sooner.
const SHORTEST_FIXATION: f32 = 0.09;
/// A slip of this many degrees is made good after this many seconds, and a great one at once.
const SLIP: f32 = 1.0;
const CATCH_UP_LATENCY: f64 = 0.17;
const GREAT_SLIP: f32 = 10.0;
/// Metres at which idle eyes meet.
const IDLE_DEPTH: f32 = 8.0;
/// The most degrees by which idle gaze goes ahead of a turning body.
const MAX_LEAD: f32 = 90.0;
/// A time constant, in seconds.
pub(super) const VERGENCE_EASING: f32 = 0.1;
/// Metres within which eyes cross no further.
const NEAREST_VERGENCE: f32 = 0.1;

pub(super) struct GazeInputs<'a> {
    pub(super) focus: &'a Focus,
    /// In world space.
    pub(super) eyes: Vec3,
    pub(super) body_yaw: f32,
    /// What a clip that looks about adds, unless there is a target.
    pub(super) sweep: Vec2,
    /// Simulated seconds.
    pub(super) now: f64,
    pub(super) easings: &'a Easings,
    pub(super) manner: &'a EyeSettings,
}

/// A saccade that has begun since the last step.
#[derive(Clone, Copy)]
pub(super) struct Shift {
    pub(super) start: f64,
    pub(super) by: Vec2,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Idle,
    Animation,
    Target(Subject),
}

pub(super) struct GazeState {
    pub(super) random: Rng,
    /// Where it points now, and where it is or is going. Both from the body.
    pub(super) bearing: Vec2,
    pub(super) goal: Vec2,
    /// One over the metres at which the eyes meet.
    pub(super) nearness: f32,
    /// From the eyes to the point under `goal`, in world space.
    way: Vec3,
    saccade: Option<Saccade>,
    pursuit: SmoothPursuit,
    source: Source,
    /// The middle of what it looks at, and the place from there of this fixation. `None` before the first.
    pub(super) centre: Vec2,
    place: Option<Vec2>,
    /// Where gaze was when an animation took the head, so that a nod goes to whoever was looked at.
    left_at: Vec2,
    /// When the next saccade may start, when it will for a look about, and when it must.
    rested: f64,
    restless: f64,
    urgent: Option<f64>,
    eyes: Option<Vec3>,
}

impl GazeState {
    pub(super) fn new(body_yaw: f32, now: f64, mut random: Rng) -> Self {
        let restless = now
            + f64::from(EyeSettings::default().fixation * log_normal(FIXATION_LOG_DEVIATION, &mut random));
        let (bearing, goal, centre, left_at, place, saccade, pursuit, urgent, eyes) = Default::default();
        let (way, nearness) = (bearing::direction(goal, body_yaw) * IDLE_DEPTH, 1.0 / IDLE_DEPTH);
        let (source, rested) = (Source::Idle, now);
        Self {
            random,
            bearing,
            goal,
            nearness,
            way,
            saccade,
            pursuit,
            source,
            centre,
            place,
            left_at,
            rested,
            restless,
            urgent,
            eyes,
        }
    }

    pub(super) fn teleport(&mut self, turn: Quat) {
        self.saccade.iter_mut().for_each(|saccade| saccade.from = turn * saccade.from);
        (self.way, self.eyes, self.pursuit) = (turn * self.way, None, SmoothPursuit::default());
    }

    #[inline(always)]
    pub(super) fn step(&mut self, inputs: &GazeInputs<'_>) -> Option<Shift> {
        let moved = self.eyes.replace(inputs.eyes).map_or(Vec3::ZERO, |before| inputs.eyes - before);
        self.take_focus(inputs, moved);
        self.carry(self.pursuit.velocity * inputs.easings.seconds - moved, inputs);
        let shift = self.due(inputs).map(|start| self.jump(start, inputs));

        if self.saccade.as_ref().is_some_and(|saccade| saccade.end() <= inputs.now) {
            self.saccade = None;
        }
        self.bearing = self.saccade.as_ref().map_or(self.goal, |saccade| {
            bearing::of(saccade.from, inputs.body_yaw, self.bearing)
                .lerp(self.goal, saccade.progress(inputs.now))
        });
        let nearness = 1.0 / self.way.length().max(NEAREST_VERGENCE);
        self.nearness += (nearness - self.nearness) * inputs.easings.vergence;
        shift
    }

    /// For a far agent: only finds the middle, for the head to turn to. The line of sight is left along the
    /// face, from where an ordinary saccade takes it on once the agent is near.
    pub(super) fn skip(&mut self, inputs: &GazeInputs<'_>, face: Angles) -> Option<Shift> {
        self.take_focus(inputs, Vec3::ZERO);
        self.centre = match inputs.focus.mark() {
            Some(mark) => bearing::of(mark.point - inputs.eyes, inputs.body_yaw, self.centre),
            None => self.centre_without_mark(inputs),
        };
        (self.bearing, self.goal) = (bearing::vector(face), bearing::vector(face));
        self.way = bearing::direction(self.goal, inputs.body_yaw) * self.depth(inputs);
        (self.eyes, self.saccade, self.place, self.pursuit) = Default::default();
        None
    }

    /// Notes what is to be looked at, and how it moves.
    #[inline(always)]
    fn take_focus(&mut self, inputs: &GazeInputs<'_>, moved: Vec3) {
        let &GazeInputs { focus, eyes, now, easings, .. } = inputs;
        let (source, pursued) = match *focus {
            Focus::Idle { .. } => (Source::Idle, None),
            Focus::Yielded(None) => (Source::Animation, None),
            Focus::On(mark) | Focus::Yielded(Some(mark)) => {
                (Source::Target(mark.subject), mark.is_pursued.then_some(mark.point))
            }
        };
        if self.source != source {
            self.source = source;
            (self.left_at, self.place, self.urgent) = (self.centre, None, Some(now));
            self.pursuit.begin(pursued, now);
        } else if let Some(point) =
            pursued.filter(|point| point.distance_squared(eyes) >= TOO_NEAR * TOO_NEAR)
        {
            self.pursuit.step(point, point - eyes, moved / easings.seconds, now, easings);
        } else {
            self.pursuit = SmoothPursuit::default();
        }
    }

    fn centre_without_mark(&self, &GazeInputs { focus, sweep, .. }: &GazeInputs<'_>) -> Vec2 {
        match *focus {
            Focus::Idle { ahead } => sweep.with_x(ahead.clamp(-MAX_LEAD, MAX_LEAD) + sweep.x),
            _ => self.left_at + sweep,
        }
    }

    /// The metres to what is to be looked at.
    fn depth(&self, &GazeInputs { focus, eyes, .. }: &GazeInputs<'_>) -> f32 {
        match (focus, focus.mark()) {
            (_, Some(mark)) => mark.point.distance(eyes).max(2.0 * TOO_NEAR),
            (Focus::Idle { .. }, _) => IDLE_DEPTH,
            _ => self.way.length().max(1.0),
        }
    }

    /// Moves the points that the eyes are on and have left, as seen from the eyes, and finds the middle again.
    #[inline(always)]
    fn carry(&mut self, by: Vec3, inputs: &GazeInputs<'_>) {
        let &GazeInputs { focus, eyes, body_yaw, .. } = inputs;
        self.saccade.iter_mut().for_each(|saccade| saccade.from += by);
        self.way += by;
        [self.goal, self.centre] = match focus.mark() {
            Some(mark) => bearing::of_both([self.way, mark.point - eyes], body_yaw, [self.goal, self.centre]),
            None => [bearing::of(self.way, body_yaw, self.goal), self.centre_without_mark(inputs)],
        };
        // A point that has gone out of reach is dragged along, or it would come round the other side.
        if bearing::is_at_limit(self.goal) {
            self.way = bearing::direction(self.goal, body_yaw) * self.way.length();
        }
    }

    /// The start of a saccade, if one falls between the last step and now.
    fn due(&mut self, &GazeInputs { now, easings, .. }: &GazeInputs<'_>) -> Option<f64> {
        let aim = self.aim(self.place.unwrap_or_default());
        // Two bearings are never further apart than their angles are.
        if self.goal.distance_squared(aim) > SLIP * SLIP
            && let slip = bearing::apart(self.goal, aim)
            && slip > SLIP
        {
            let at = if slip > GREAT_SLIP { now } else { now + CATCH_UP_LATENCY };
            self.urgent = Some(self.urgent.map_or(at, |earlier| earlier.min(at)));
        }
        if self.pursuit.is_absorbing {
            self.restless = self.restless.max(now + CATCH_UP_LATENCY);
        }
        let start = self.urgent.map_or(self.restless, |urgent| urgent.min(self.restless)).max(self.rested);
        (start <= now).then(|| start.max(now - f64::from(easings.seconds)))
    }

    #[inline(never)]
    fn jump(&mut self, start: f64, inputs: &GazeInputs<'_>) -> Shift {
        let (&GazeInputs { focus, body_yaw, manner: &manner, .. }, depth) = (inputs, self.depth(inputs));
        // A saccade that only catches up aims at the same place on the target.
        let kept = self.place.filter(|_| start < self.restless);
        let place = kept.unwrap_or_else(|| match *focus {
            Focus::Idle { .. } => wander::idly(self.place, manner, &mut self.random),
            Focus::Yielded(None) => Vec2::ZERO,
            Focus::On(mark) | Focus::Yielded(Some(mark)) => {
                wander::over(mark.spread, depth, self.place, manner, &mut self.random)
            }
        });
        let (from, to) = (self.goal, self.aim(place));
        let saccade = Saccade::new(self.way, bearing::apart(from, to), start, manner.speed, &mut self.random);
        let fixation = manner.fixation * log_normal(FIXATION_LOG_DEVIATION, &mut self.random);
        self.rested = saccade.end() + f64::from(SHORTEST_FIXATION);
        self.restless = saccade.end() + f64::from(fixation);
        (self.place, self.saccade, self.urgent) = (Some(place), Some(saccade), None);
        (self.goal, self.way) = (to, bearing::direction(to, body_yaw) * depth);
        Shift { start, by: to - from }
    }

    fn aim(&self, place: Vec2) -> Vec2 {
        bearing::reachable(self.centre + place)
    }
}
