//! How a target's motion looks from one pair of eyes.
//!
//! Only the target's own velocities are used, so the observer's motion never counts.

use glam::Vec3;

use super::thing_motion::Motion;
use super::track::{FRESH, Track};
use crate::base::{Clock, Heading};
use crate::components::{FAR_UPDATE_SECONDS, Joint, Joints};
use crate::report::MotionType;
use crate::spatial::SightProxy;

/// The apparent speed, in degrees a second, above which a thing is seen to move.
const MOVING: f32 = 1.5;
/// The apparent speed, in degrees a second, below which a thing that was moving is seen to be still.
const STILL: f32 = 0.75;
/// The score of steady motion, and of stopping.
const STEADY: f32 = 0.2;
/// The radius of a hand or a foot, as a share of the target's radius.
const LIMB_RADIUS: f32 = 0.1;
/// The speed above which a limb is gesturing, in target radii a second.
const GESTURING: f32 = 0.15;

/// Returns the score of an appearance, a start or a change that is `age` seconds old, or `None` once that event no
/// longer counts.
pub(crate) fn fading(age: f32) -> Option<f32> {
    (age < FRESH).then_some(1.0 - (1.0 - STEADY) * age / FRESH)
}

/// A target's motion, as one observer scores it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Movement {
    /// The motion score M, from 0 to 1.
    pub(crate) score: f32,
    /// The joint to which the motion draws the eye, if the target has joints.
    pub(crate) joint: Option<Joint>,
}

impl Movement {
    /// Returns the movement of a far agent, whose motion is not measured.
    pub(crate) fn of_far_agent(proxy: &SightProxy) -> Self {
        let score = fading(FAR_UPDATE_SECONDS * (f32::from(proxy.since_onset) + 0.25)).unwrap_or(STEADY);
        if proxy.is_restless { Self { score, joint: Some(Joint::Head) } } else { Self::default() }
    }

    /// Returns whether the movement is a start or a change, rather than steady.
    pub(crate) fn is_onset(self) -> bool {
        self.score > STEADY
    }
}

/// One target, seen from `eyes`.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) motion: &'a Motion,
    pub(crate) joints: Option<&'a Joints>,
    /// The observer's eyes, in world space.
    pub(crate) eyes: Vec3,
    /// The target's centre, in world space. An agent's centre is its eyes.
    pub(crate) centre: Vec3,
    pub(crate) heading: Heading,
    /// Half of the target's greatest dimension, in metres.
    pub(crate) radius: f32,
    pub(crate) clock: Clock,
}

/// The whole of a target that has no joints, or one joint of an agent.
#[derive(Clone, Copy)]
struct Part<'a> {
    /// The vector from the observer's eyes to the part, in metres.
    from_eyes: Vec3,
    radius: f32,
    /// The velocity, in metres a second, that the body's turning gives the part.
    swept: Vec3,
    limb: Option<(Joint, &'a Track, Heading)>,
}

impl Part<'_> {
    /// Returns the apparent speed in degrees a second: the motion across the line of sight, plus the change in the
    /// angle that the part covers.
    fn apparent(&self, velocity: Vec3) -> f32 {
        let distance = self.from_eyes.length().max(1e-3);
        let towards = velocity.dot(self.from_eyes) / distance;
        let across = (velocity.length_squared() - towards * towards).max(0.0).sqrt() / distance;
        let growth = 2.0 * self.radius * towards.abs() / (distance * distance + self.radius * self.radius);
        (across + growth).to_degrees()
    }

    /// Returns the velocity that `velocity` picks from the limb's track, in world space. Returns `None` if the part is
    /// no limb.
    fn limb_velocity(&self, velocity: impl Fn(&Track) -> Option<Vec3>) -> Option<Vec3> {
        self.limb.and_then(|(_, track, heading)| Some(heading.to_world(velocity(track)?)))
    }
}

impl View<'_> {
    /// Returns the score of the joint with the greatest perceptual speed.
    pub(crate) fn movement(&self, was_moving: bool, is_hidden: impl Fn(Vec3) -> bool) -> Movement {
        let Motion { body, limbs, turning, .. } = self.motion;
        if body.is_at_rest()
            && *turning == 0.0
            && limbs.as_deref().into_iter().flatten().all(Track::is_at_rest)
        {
            return Movement::default();
        }
        let threshold = if was_moving { STILL } else { MOVING };
        if self.motion.is_striding {
            let whole = self.whole();
            // A walker's limbs swing about as fast as it walks, so they show even if it comes straight at the observer.
            let swings = (body.velocity.length() / whole.from_eyes.length()).to_degrees() > threshold;
            let score = self.score(&whole, threshold).0.max(if swings { STEADY } else { 0.0 });
            return Movement { score, joint: (score > 0.0).then_some(Joint::Head) };
        }
        // With no fresh onset in the body or the limbs, no joint could change the outcome.
        if self.motion.is_under_way()
            && !self.has_fresh_onset()
            && self.score(&self.whole(), threshold).1 > 2.0 * threshold
        {
            return Movement { score: STEADY, joint: self.joints.map(|_| Joint::Head) };
        }
        let mut greatest = 0.0;
        let mut winner = Movement::default();
        for part in self.parts() {
            let (score, speed) = self.score(&part, threshold);
            if (score * speed, score) <= (greatest, winner.score) {
                continue;
            }
            // A walker's feet outrun its face, but only a limb with a motion of its own draws the eye.
            let joint =
                part.limb.map(|(joint, ..)| if self.is_gesturing(joint) { joint } else { Joint::Head });
            if joint.is_none_or(|joint| joint == Joint::Head) || !is_hidden(self.eyes + part.from_eyes) {
                greatest = score * speed;
                winner = Movement { score, joint };
            }
        }
        winner
    }

    /// Returns the type of motion that the target's score stands for.
    pub(crate) fn kind(&self, is_hidden: impl Fn(Vec3) -> bool) -> MotionType {
        let score = self.movement(false, is_hidden).score;
        let body = &self.motion.body;
        // An onset of the body from anything but rest is a change.
        let has_changed = body.fresh_onset(self.clock).is_some_and(|(_, gain)| gain != body.velocity);
        let moves =
            self.motion.is_under_way() || self.parts().any(|part| self.score(&part, MOVING).1 > MOVING);
        match score {
            0.0 => MotionType::Still,
            _ if score > STEADY && has_changed => MotionType::Change,
            _ if score > STEADY => MotionType::Onset,
            _ if moves => MotionType::Continuous,
            _ => MotionType::Offset,
        }
    }

    /// Returns whether a fresh start or change is great enough for the observer to see.
    pub(crate) fn is_striking(&self, is_hidden: impl Fn(Vec3) -> bool) -> bool {
        let gain = |track: &Track| track.fresh_onset(self.clock).map(|(_, gain)| gain);
        let shows =
            |part: &Part<'_>, gain: Option<Vec3>| gain.is_some_and(|gain| part.apparent(gain) > MOVING);
        shows(&self.whole(), gain(&self.motion.body))
            || self
                .parts()
                .any(|part| shows(&part, part.limb_velocity(gain)) && !is_hidden(self.eyes + part.from_eyes))
    }

    /// Returns whether a start or a change is recent enough that it may yet become striking.
    pub(crate) fn has_fresh_onset(&self) -> bool {
        let mut tracks = self.motion.limbs.as_deref().into_iter().flatten().chain([&self.motion.body]);
        tracks.any(|track| track.fresh_onset(self.clock).is_some())
    }

    /// Returns whether any limb could be doing something other than swinging with a walk.
    pub(crate) fn has_free_limbs(&self) -> bool {
        self.motion.limbs.is_some()
    }

    /// Returns whether a limb moves by itself, rather than in step with a walk.
    pub(crate) fn is_gesturing(&self, joint: Joint) -> bool {
        self.motion.limbs.as_deref().map(|limbs| &limbs[joint as usize]).is_some_and(|limb| {
            limb.velocity.length().midpoint(limb.previous.length()) > GESTURING * self.radius
                && (limb.fresh_onset(self.clock).is_some() || self.motion.body.is_calm(self.clock))
        })
    }

    /// Returns a part's motion score, and its apparent speed in degrees a second over the last two samples.
    fn score(&self, part: &Part<'_>, threshold: f32) -> (f32, f32) {
        let body = &self.motion.body;
        let clock = self.clock;
        let speed_of = |velocity: fn(&Track) -> Vec3| {
            part.apparent(
                velocity(body) + part.swept + part.limb_velocity(|it| Some(velocity(it))).unwrap_or_default(),
            )
        };
        let speed = speed_of(|track| track.velocity).midpoint(speed_of(|track| track.previous));
        if speed <= threshold {
            let lost = [body.lost_velocity(clock), part.limb_velocity(|track| track.lost_velocity(clock))];
            let has_stopped = lost.into_iter().flatten().any(|velocity| part.apparent(velocity) > threshold);
            return (if has_stopped { STEADY } else { 0.0 }, speed);
        }
        let of_body = body.fresh_onset(clock).filter(|&(_, gain)| part.apparent(gain) > threshold);
        let of_limb = part.limb.and_then(|(_, track, _)| track.fresh_onset(clock));
        (of_body.into_iter().chain(of_limb).filter_map(|(age, _)| fading(age)).fold(STEADY, f32::max), speed)
    }

    fn whole(&self) -> Part<'static> {
        Part { from_eyes: self.centre - self.eyes, radius: self.radius, swept: Vec3::ZERO, limb: None }
    }

    fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let jointed = self.joints.zip(self.motion.limbs.as_deref());
        let limbs = jointed.into_iter().flat_map(move |(Joints(joints), tracks)| {
            Joint::ALL.into_iter().zip(joints).zip(tracks).map(move |((joint, &position), track)| {
                let offset = self.heading.to_world(position);
                Part {
                    from_eyes: self.centre + offset - self.eyes,
                    radius: if joint == Joint::Head { self.radius } else { LIMB_RADIUS * self.radius },
                    swept: (Vec3::Y * self.motion.turning).cross(offset),
                    limb: Some((joint, track, self.heading)),
                }
            })
        });
        limbs.chain(jointed.is_none().then(|| self.whole()))
    }
}
