//! The built-in animations: nodding, shaking the head, looking around, waving, reaching, carrying, speaking
//! and expressions.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::easing::easing;
use super::sway;
use crate::base::{Clock, Name};
use crate::components::{Clip, EyeOffset, Playing, Speed, Talk, TaskLayer, TaskOutputs, Transform};

/// The time constant, in seconds, that smooths the head's gestures, so that no start, end or cancel of a clip pops.
const HEAD_EASING: f32 = 0.04;
/// The time constant, in seconds, that smooths the arms' gestures, so that no start, end or cancel of a clip pops.
const ARM_EASING: f32 = 0.12;
/// The depth of a nod, in degrees.
const NOD: f32 = 20.0;
/// The amplitude of a head shake to each side, in degrees.
pub(super) const SHAKE: f32 = 22.0;
/// The positions of the left and the right shoulder relative to the feet, in eye heights.
const SHOULDERS: [Vec3; 2] = [Vec3::new(0.135, 0.76, 0.0), Vec3::new(-0.135, 0.76, 0.0)];
/// The keys of `look_around`: the fraction of the clip at which each key starts, and its (yaw, pitch) in degrees.
const LOOK_AROUND: [(f32, Vec2); 5] = [
    (0.0, Vec2::new(24.0, 0.0)),
    (0.12, Vec2::new(46.0, 3.0)),
    (0.36, Vec2::new(-20.0, 2.0)),
    (0.5, Vec2::new(-46.0, 0.0)),
    (0.76, Vec2::ZERO),
];

/// What an agent's clips and gestures are worked out from.
#[derive(Clone, Copy)]
pub(super) struct Playback<'a> {
    pub(super) task_outputs: &'a TaskOutputs,
    pub(super) talk: Talk,
    pub(super) speed: Speed,
    pub(super) transform: Transform,
    pub(super) eye_offset: EyeOffset,
}

/// How an agent's head moves in talk.
pub(super) struct Talking {
    pub(super) key: u64,
    /// The size of the beats and nods, as a multiple of the usual.
    pub(super) amount: f32,
}

/// The gestures of one arm. The weights run from 0 to 1.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct ArmGesture {
    pub(super) waving: f32,
    /// The side-to-side position of a wave, from -1 to 1.
    pub(super) swing: f32,
    pub(super) carrying: f32,
    /// The direction in which the arm reaches, relative to the body. The vector's length is the blend weight.
    pub(super) reach: Vec3,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Gestures {
    /// The (yaw, pitch), in degrees, that is added to the head.
    pub(super) head: Vec2,
    /// The (yaw, pitch), in degrees, that is added to the gaze.
    pub(super) sweep: Vec2,
    pub(super) looks_around: bool,
    /// The angles, in degrees sideways and downwards, that the head needs to make its gesture in full.
    pub(super) margin: Vec2,
    head_target: Vec2,
    /// The left arm, then the right arm.
    pub(super) arms: [ArmGesture; 2],
    pub(super) mouth: f32,
    pub(super) expressions: Vec<(Name, f32)>,
}

pub(super) static NO_GESTURES: Gestures = Gestures {
    head: Vec2::ZERO,
    sweep: Vec2::ZERO,
    looks_around: false,
    margin: Vec2::ZERO,
    head_target: Vec2::ZERO,
    arms: [ArmGesture { waving: 0.0, swing: 0.0, carrying: 0.0, reach: Vec3::ZERO }; 2],
    mouth: 0.0,
    expressions: Vec::new(),
};

impl Gestures {
    pub(super) fn have_faded_out(&self) -> bool {
        let of_arms: f32 = self.arms.iter().map(|arm| arm.waving + arm.carrying + arm.reach.length()).sum();
        of_arms + self.head.length() + self.head_target.length() + self.mouth < 1e-5
            && self.expressions.is_empty()
    }

    pub(super) fn moves_an_arm(&self) -> bool {
        self.arms.iter().any(|arm| arm.waving > 0.01 || arm.reach.length_squared() > 1e-4)
    }

    pub(super) fn occupies_an_arm(&self) -> bool {
        self.moves_an_arm() || self.arms.iter().any(|arm| arm.carrying > 0.01)
    }

    /// Moves each expression's weight by a `share` of the way to 1 if it is `wanted`, and otherwise to 0.
    fn fade_expressions(&mut self, wanted: &[Name], share: f32) {
        for name in wanted {
            if self.expressions.iter().all(|(shown, _)| shown != name) {
                self.expressions.push((name.clone(), 0.0));
            }
        }
        self.expressions.retain_mut(|(name, weight)| {
            let is_wanted = wanted.contains(name);
            *weight += (f32::from(is_wanted) - *weight) * share;
            is_wanted || *weight > 1e-3
        });
    }

    pub(super) fn step<'a>(
        &mut self,
        Playback { task_outputs, talk, transform, eye_offset, .. }: Playback<'_>,
        clips: impl Iterator<Item = &'a Playing>,
        talking: Talking,
        seconds: f32,
        clock: Clock,
    ) {
        let mut wanted = Self::default();
        for (playing, clip) in clips.filter_map(|playing| Some((playing, Clip::named(&playing.clip)?))) {
            let phase =
                |hertz: f32| TAU * (hertz * playing.rate * clock.seconds_since(playing.since)).fract();
            match clip {
                Clip::Nod => {
                    wanted.head.y -= NOD / 2.0 * (1.0 - phase(1.0 / 0.6).cos());
                    wanted.margin.y = NOD;
                }
                Clip::ShakeHead => {
                    wanted.head.x += SHAKE * phase(1.0 / 0.6).sin();
                    wanted.margin.x = SHAKE;
                }
                Clip::LookAround => {
                    wanted.looks_around = true;
                    let fraction = phase(1.0 / Clip::LookAround.seconds()) / TAU;
                    wanted.sweep =
                        LOOK_AROUND.iter().rfind(|key| key.0 <= fraction).map_or(Vec2::ZERO, |key| key.1);
                }
                Clip::Wave => {
                    let arm = &mut wanted.arms[usize::from(playing.layer != TaskLayer::LeftArm)];
                    arm.waving = 1.0;
                    arm.swing = phase(2.0).sin();
                }
            }
        }
        match talk {
            Talk::Speaking => wanted.head += sway::beat(talking.key, clock.seconds()) * talking.amount,
            Talk::Listening => {
                wanted.head.y += sway::listening_nod(talking.key, clock.seconds()) * talking.amount
            }
            Talk::Silent => {}
        }
        if talk == Talk::Speaking {
            // Two sine waves that never line up look like syllables.
            let sine = |hertz: f64| (std::f64::consts::TAU * (hertz * clock.seconds()).fract()).sin() as f32;
            wanted.mouth = (0.45 + 0.4 * sine(4.1) + 0.25 * sine(1.7)).clamp(0.0, 1.0);
        }
        let [quick, slow] = [HEAD_EASING, ARM_EASING].map(|constant| easing(seconds, constant));
        // The head is smoothed twice, so that not even its velocity jumps when a clip is cut short.
        self.head_target += (wanted.head - self.head_target) * quick;
        self.head += (self.head_target - self.head) * quick;
        self.sweep = wanted.sweep;
        self.looks_around = wanted.looks_around;
        self.margin = wanted.margin;
        self.mouth += (wanted.mouth - self.mouth) * quick;
        self.fade_expressions(&task_outputs.expressions, slow);
        for (side, (arm, wanted)) in self.arms.iter_mut().zip(wanted.arms).enumerate() {
            let reach = task_outputs.reaching[side].map_or(Vec3::ZERO, |point| {
                let from_feet = transform.point_to_local(point);
                (from_feet - SHOULDERS[side] * eye_offset.height).normalize_or_zero()
            });
            arm.waving += (wanted.waving - arm.waving) * slow;
            arm.swing += (wanted.swing - arm.swing) * quick;
            arm.carrying += (f32::from(u8::from(task_outputs.carrying[side])) - arm.carrying) * slow;
            arm.reach += (reach - arm.reach) * slow;
        }
    }
}
