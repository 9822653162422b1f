//! The head and the torso turn towards what is looked at, more slowly than the eyes, and the eyes make up the rest.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::bearing::{angles, clamp, vector};
use super::gestures::SHAKE;
use super::settings::HeadSettings;
use super::spring::{Spring, SpringValue};
use super::turns::{MAX_TURNS, PEAK_RATIO, Turns};
use crate::base::Angles;
use crate::components::{EYE_LIMITS, HEAD_LIMITS, Limits, Pace};

/// The time, in seconds, by which the eyes start before the head, unless the look was planned.
const DELAY: f64 = 0.04;
/// The seconds that a turn of `TYPICAL_TURN` degrees takes, and the power of a turn's size with which that time grows.
const TYPICAL_SECONDS: f32 = 0.92;
const TYPICAL_TURN: f32 = 30.0;
const SIZE_EXPONENT: f32 = 0.15;
/// The least seconds that a turn takes, at the usual speed.
const MIN_SECONDS: f32 = 0.55;
/// The share of the usual time that a startled turn takes.
const STARTLED_TIME: f32 = 0.45;
/// The seconds between two corrections of the head's course, while no saccade prompts one.
const CORRECTION_INTERVAL: f64 = 0.25;
/// The least share of its error that a correction takes away, so that the head drifts after small shifts.
const DRIFT: f32 = 0.08;
/// The degrees by which the head leads a turning body before the body stops carrying the head round.
pub(super) const LEAD: f32 = 35.0;
/// The degrees of a turn above which the head hurries to a look that the agent is told to make, since the eyes alone
/// cannot reach that far.
const BEYOND_EYES: f32 = 45.0;
/// The natural frequency of the torso's critically damped spring, in radians a second.
const TORSO_FREQUENCY: f32 = 4.5;
/// The head's top speed on the body, in degrees a second.
const HEAD_TOP_SPEED: f32 = 270.0;
/// The eyes' top speed in the head, in degrees a second.
const EYE_TOP_SPEED: f32 = 790.0;
/// The part of a turn, in degrees, of which the eyes keep their share. The head makes all the rest of the turn.
const SHARED_DEGREES: f32 = 60.0;
/// The head's share of a look up or down, as a fraction of its share of a look sideways.
const PITCH_SHARE: f32 = 0.8;
/// The furthest that the head leaves the eyes from straight ahead, in degrees, however small the head's share is.
const COMFORT: Limits = Limits { sideways: 36.0, up: 22.0, down: 30.0 };
/// The same limits for a task that asks for little of the head. They leave the eyes room to make up for the sway.
const STRAIN: Limits = Limits { sideways: 42.0, up: 26.0, down: 35.0 };
/// The fraction of the yaw beyond `torso_above` that the torso takes.
const TORSO_SHARE: f32 = 0.6;
/// The most that the torso twists, in degrees.
const MAX_TORSO: f32 = 35.0;
/// The degrees of roll for each degree that the neck is turned. The neck's joints tip a turned head the other way.
const ROLL_BY_YAW: f32 = -0.055;
/// The degrees of roll for each degree of yaw times each degree of lean, since a leaning neck turns about a tilted axis.
const ROLL_BY_LEAN: f32 = 0.035;
/// The degrees of roll for each degree of yaw times each degree of pitch, as a head that both turns and bows leans over.
const ROLL_BY_BOW: f32 = -0.003;

/// A moment at which the head corrects its course, because the next fixation has been chosen.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct HeadCue {
    /// The time, in simulated seconds.
    pub(super) time: f64,
    pub(super) pace: Pace,
    /// The speed of this turn, as a multiple of the usual.
    pub(super) vigour: f32,
    pub(super) is_new_look: bool,
}

pub(super) struct HeadInputs {
    /// The bearing of the fixation that the head is to turn to.
    pub(super) goal: Vec2,
    pub(super) cue: Option<HeadCue>,
    /// The share of the shift that the head makes from where it was, if a task sets that.
    pub(super) task_share: Option<f32>,
    /// The degrees by which the body has turned in this step, under a head that is to stay still in the world.
    pub(super) body_turn: f32,
    /// The degrees by which the head keeps ahead of a body that turns its way, or `None` for a head in no hurry.
    pub(super) lead: Option<f32>,
    /// The (yaw, pitch), in degrees, that a nod or a shake adds.
    pub(super) gesture: Vec2,
    /// The (yaw, pitch, roll), in degrees, that the sway, the breath and the walk add.
    pub(super) sway: Vec3,
    /// The angles, in degrees sideways and downwards, that the head keeps clear of its limits, so that a gesture is
    /// not cut off.
    pub(super) margin: Vec2,
    /// The bearing of the face in the character's own clip, and that clip's blend weight from 0 to 1.
    pub(super) clip: Option<(Vec2, f32)>,
    /// Whether an arm is in use. A twist of the torso would swing the arms away from what they point at or carry.
    pub(super) arms_are_busy: bool,
    pub(super) now: f64,
    /// The length of this step.
    pub(super) seconds: f32,
    pub(super) settings: HeadSettings,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Head {
    /// The direction of the face relative to the body, including the torso's twist.
    pub(super) angles: Angles,
    /// The degrees by which the head leans towards the left shoulder.
    pub(super) roll: f32,
    /// The direction of the eyes relative to the head.
    pub(super) eye: Angles,
    /// How far the eyes follow the gaze: from 0, while a clip controls them, to 1.
    eye_freedom: f32,
    /// The bearing of the face without gestures and sway.
    neck: Vec2,
    turns: Turns,
    /// The bearing at which the head was to rest when the look began.
    origin: Vec2,
    torso: Spring<f32>,
    /// The time of the next correction, in simulated seconds.
    next_correction: f64,
}

impl Head {
    /// Returns a head that rests with its face at a bearing.
    pub(super) fn resting_at(face: Vec2, eye: Vec2) -> Self {
        let mut head =
            Self { angles: angles(face), eye: angles(eye), neck: face, origin: face, ..Self::default() };
        head.turns.end = face;
        head
    }

    /// Returns the torso's twist, in degrees to the left of the body.
    pub(super) fn torso_yaw(&self) -> f32 {
        self.torso.position
    }

    #[inline(always)]
    pub(super) fn step(&mut self, inputs: &HeadInputs) {
        let is_held_still = inputs.settings.speed == 0.0;
        if is_held_still {
            self.neck = self.neck.towards(Vec2::ZERO, HEAD_TOP_SPEED * inputs.seconds);
            self.turns = Turns::default();
            self.torso.step(0.0, TORSO_FREQUENCY, HEAD_TOP_SPEED, inputs.seconds);
        } else {
            self.turn(inputs);
            self.twist_torso(inputs);
        }
        // A sideways gesture shrinks smoothly as the neck nears its limit, where a clamp would jolt the head.
        let swaying = clamp(HEAD_LIMITS, self.neck + inputs.sway.xy());
        let sideways = inputs.gesture.x * ((HEAD_LIMITS.sideways - swaying.x.abs()) / SHAKE).min(1.0);
        let free = swaying + inputs.gesture.with_x(sideways);
        let (animated, weight) = inputs.clip.unwrap_or_default();
        self.angles = angles(clamp(HEAD_LIMITS, free.lerp(animated, weight)));
        let lean = self.neck.x * (ROLL_BY_YAW + ROLL_BY_LEAN * inputs.sway.z + ROLL_BY_BOW * self.neck.y);
        self.roll = (lean + inputs.sway.z) * inputs.settings.roll * (1.0 - weight);
        self.eye_freedom = 1.0 - weight;
    }

    /// Turns the eyes of up to four heads, after the heads have been stepped. Each head comes with the bearing of
    /// its gaze.
    #[inline(always)]
    pub(super) fn turn_eyes(heads: &mut [(&mut Self, Vec2)], seconds: f32) {
        let mut gazes = [Angles::default(); 4];
        let mut faces = [Angles::default(); 4];
        let mut rolls = [0.0; 4];
        for (lane, (head, gaze)) in heads.iter().enumerate().take(4) {
            // The yaw is clamped, because gaze far round the other side would wrap and send the eyes the wrong way.
            let yaw = head.angles.yaw + (gaze.x - head.angles.yaw).clamp(-90.0, 90.0);
            gazes[lane] = Angles { yaw, pitch: gaze.y };
            faces[lane] = head.angles;
            rolls[lane] = head.roll;
        }
        for ((head, _), in_head) in heads.iter_mut().zip(Angles::each_within(gazes, faces, rolls)) {
            let wanted = clamp(EYE_LIMITS, vector(in_head)) * head.eye_freedom;
            head.eye = angles(vector(head.eye).towards(wanted, EYE_TOP_SPEED * seconds));
        }
    }

    #[inline(always)]
    fn turn(&mut self, inputs: &HeadInputs) {
        let &HeadInputs { now, seconds, body_turn, settings, .. } = inputs;
        self.turns.advance(seconds);
        if body_turn != 0.0 {
            self.counter_rotate(inputs);
        }
        if let Some(cue) = inputs.cue {
            if cue.is_new_look {
                self.origin = self.turns.end;
            }
            self.correct(
                HeadCue { time: cue.time + if cue.pace == Pace::Planned { 0.0 } else { DELAY }, ..cue },
                inputs,
            );
        } else if self.next_correction <= now && self.turns.count() + 2 < MAX_TURNS {
            let time = self.next_correction.max(now - f64::from(seconds));
            self.correct(HeadCue { time, pace: Pace::Direct, vigour: 1.0, is_new_look: false }, inputs);
        }
        let planned = self.turns.position();
        self.neck = self
            .neck
            .towards(clamp(HEAD_LIMITS, planned), HEAD_TOP_SPEED * settings.speed.max(1.0) * seconds);
        if self.neck != planned {
            self.turns.displace_to(self.neck);
        }
    }

    /// Keeps the head still in the world while the body turns. A head that wants to go the body's way, and has
    /// fallen behind, is carried along instead.
    fn counter_rotate(&mut self, inputs: &HeadInputs) {
        self.turns.end.x -= inputs.body_turn;
        let Some(lead) = inputs.lead else { return };
        let way = inputs.body_turn.signum();
        let wanted = (self.resting_bearing(inputs).x - (self.neck.x - inputs.body_turn)) * way;
        let carried = wanted.clamp(0.0, inputs.body_turn.abs())
            * (2.0 * (lead - self.neck.x * way) / LEAD).clamp(0.0, 1.0);
        if carried > 0.0 {
            self.turns.displace_to(self.turns.position() + Vec2::X * carried * way);
        }
    }

    /// Adds a turn that takes the head from where its present turns will end towards where it should rest.
    #[inline(never)]
    fn correct(&mut self, HeadCue { time: start, pace, vigour, .. }: HeadCue, inputs: &HeadInputs) {
        let settings = inputs.settings;
        self.next_correction = start + CORRECTION_INTERVAL;
        let error = self.resting_bearing(inputs) - self.turns.end;
        let joined = error.length_squared() / (settings.joins_above * settings.share).powi(2).max(1e-6);
        let by = error * joined.clamp(DRIFT, 1.0);
        let degrees = by.length();
        if degrees > 1e-3 {
            let usual =
                (TYPICAL_SECONDS * (degrees / TYPICAL_TURN).powf(SIZE_EXPONENT)).max(MIN_SECONDS) / vigour;
            let is_hurried = pace == Pace::Startled || (pace == Pace::Direct && degrees > BEYOND_EYES);
            let hurried = usual * if is_hurried { STARTLED_TIME } else { 1.0 };
            let seconds = hurried.max(PEAK_RATIO * degrees / HEAD_TOP_SPEED) / settings.speed;
            self.turns.add(by, seconds, (inputs.now - start) as f32);
        }
    }

    #[inline(always)]
    fn twist_torso(&mut self, inputs: &HeadInputs) {
        let &HeadInputs { arms_are_busy, seconds, settings, .. } = inputs;
        let goal = if inputs.task_share.is_some() { self.turns.end } else { inputs.goal };
        let twist = ((goal.x.abs() - settings.torso_above) * TORSO_SHARE).clamp(0.0, MAX_TORSO);
        let twist = if arms_are_busy { 0.0 } else { twist.copysign(goal.x) };
        if twist != 0.0 || !self.torso.settle() {
            self.torso.step(twist, TORSO_FREQUENCY * settings.speed, HEAD_TOP_SPEED, seconds);
        }
    }

    /// Returns the bearing at which the head rests while the gaze is at its goal.
    fn resting_bearing(&self, &HeadInputs { goal, margin, settings, task_share, .. }: &HeadInputs) -> Vec2 {
        let left_to_eyes = match task_share {
            Some(share) => clamp(STRAIN, (goal - self.origin) * (1.0 - share)),
            None => clamp(
                COMFORT,
                goal.clamp_length_max(SHARED_DEGREES) * (1.0 - settings.share * Vec2::new(1.0, PITCH_SHARE)),
            ),
        };
        let limits = Limits {
            sideways: HEAD_LIMITS.sideways - margin.x,
            down: HEAD_LIMITS.down - margin.y,
            ..HEAD_LIMITS
        };
        clamp(limits, goal - left_to_eyes)
    }
}
