//! The built-in animations.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use super::easing;
use crate::base::Clock;
use crate::components::{Clip, EyeOffset, Playing, TaskLayer, TaskOutputs, Transform};

/// Time constants in seconds. Easing after the clip means that no start, end or cancel pops.
const HEAD_EASING: f32 = 0.04;
const ARM_EASING: f32 = 0.12;
/// Degrees.
const NOD: f32 = 20.0;
const SHAKE: f32 = 22.0;
/// Left and right, in eye heights from the feet.
const SHOULDERS: [Vec3; 2] = [Vec3::new(0.135, 0.76, 0.0), Vec3::new(-0.135, 0.76, 0.0)];
/// Where `look_around` looks, each from a share of its length on.
const LOOK_AROUND: [(f32, Vec2); 5] = [
    (0.0, Vec2::new(24.0, 0.0)),
    (0.12, Vec2::new(46.0, 3.0)),
    (0.36, Vec2::new(-20.0, 2.0)),
    (0.5, Vec2::new(-46.0, 0.0)),
    (0.76, Vec2::ZERO),
];

/// What one arm is doing. The weights run from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Arm {
    pub(super) waving: f32,
    /// From -1 to 1.
    pub(super) swing: f32,
    pub(super) carrying: f32,
    /// The direction that it stretches in, from the body. Its length is its weight.
    pub(super) reach: Vec3,
}

#[derive(Debug, Default)]
pub(super) struct Gestures {
    /// As (yaw, pitch): what is added to the head, and to the gaze.
    pub(super) head: Vec2,
    pub(super) sweep: Vec2,
    pub(super) looks_about: bool,
    /// The degrees that the head needs, sideways and downwards, to make its gesture in full.
    pub(super) room: Vec2,
    head_drive: Vec2,
    /// Left, then right.
    pub(super) arms: [Arm; 2],
    pub(super) mouth: f32,
}

impl Gestures {
    pub(super) const NONE: Self = Self {
        head: Vec2::ZERO,
        sweep: Vec2::ZERO,
        looks_about: false,
        room: Vec2::ZERO,
        head_drive: Vec2::ZERO,
        arms: [Arm { waving: 0.0, swing: 0.0, carrying: 0.0, reach: Vec3::ZERO }; 2],
        mouth: 0.0,
    };

    pub(super) fn have_died_away(&self) -> bool {
        let of_arms: f32 = self.arms.iter().map(|arm| arm.waving + arm.carrying + arm.reach.length()).sum();
        of_arms + self.head.length() + self.head_drive.length() + self.mouth < 1e-5
    }

    pub(super) fn moves_an_arm(&self) -> bool {
        self.arms.iter().any(|arm| arm.waving > 0.01 || arm.reach.length_squared() > 1e-4)
    }

    pub(super) fn occupies_an_arm(&self) -> bool {
        self.moves_an_arm() || self.arms.iter().any(|arm| arm.carrying > 0.01)
    }

    pub(super) fn step<'a>(
        &mut self,
        task_outputs: &TaskOutputs,
        clips: impl Iterator<Item = &'a Playing>,
        is_speaking: bool,
        (transform, eye_offset): (Transform, EyeOffset),
        clock: Clock,
    ) {
        let mut wanted = Self::default();
        for (playing, clip) in clips.filter_map(|playing| Some((playing, Clip::named(&playing.clip)?))) {
            let phase =
                |hertz: f32| TAU * (hertz * playing.rate * clock.seconds_since(playing.since)).fract();
            match clip {
                Clip::Nod => {
                    wanted.head.y -= NOD / 2.0 * (1.0 - phase(1.0 / 0.6).cos());
                    wanted.room.y = NOD;
                }
                Clip::ShakeHead => {
                    wanted.head.x += SHAKE * phase(1.0 / 0.6).sin();
                    wanted.room.x = SHAKE;
                }
                Clip::LookAround => {
                    wanted.looks_about = true;
                    let share = phase(1.0 / Clip::LookAround.seconds()) / TAU;
                    wanted.sweep =
                        LOOK_AROUND.iter().rfind(|stop| stop.0 <= share).map_or(Vec2::ZERO, |stop| stop.1);
                }
                Clip::Wave => {
                    let arm = &mut wanted.arms[usize::from(playing.layer != TaskLayer::LeftArm)];
                    (arm.waving, arm.swing) = (1.0, phase(2.0).sin());
                }
            }
        }
        if is_speaking {
            // Two beats that never line up pass for syllables.
            let beat = |hertz: f64| (std::f64::consts::TAU * (hertz * clock.seconds()).fract()).sin() as f32;
            wanted.mouth = (0.45 + 0.4 * beat(4.1) + 0.25 * beat(1.7)).clamp(0.0, 1.0);
        }
        let [quick, slow] =
            [HEAD_EASING, ARM_EASING].map(|constant| easing(clock.seconds_per_tick(), constant));
        // Eased twice over, so that not even its speed jumps when a clip is cut short.
        self.head_drive += (wanted.head - self.head_drive) * quick;
        self.head += (self.head_drive - self.head) * quick;
        (self.sweep, self.looks_about, self.room) = (wanted.sweep, wanted.looks_about, wanted.room);
        self.mouth += (wanted.mouth - self.mouth) * quick;
        for (side, (arm, wanted)) in self.arms.iter_mut().zip(wanted.arms).enumerate() {
            let reach = task_outputs.reaching[side].map_or(Vec3::ZERO, |point| {
                let from_feet =
                    Quat::from_rotation_y(-transform.yaw.to_radians()) * (point - transform.position);
                (from_feet - SHOULDERS[side] * eye_offset.height).normalize_or_zero()
            });
            arm.waving += (wanted.waving - arm.waving) * slow;
            arm.swing += (wanted.swing - arm.swing) * quick;
            arm.carrying += (f32::from(u8::from(task_outputs.carrying[side])) - arm.carrying) * slow;
            arm.reach += (reach - arm.reach) * slow;
        }
    }
}
