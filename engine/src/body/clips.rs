//! The built-in animations.

use std::f32::consts::TAU;

use super::easing;
use crate::world::{Angles, Clip, Clock, Playing, TaskLayer};

/// Time constants in seconds. Easing after the clip means that no start, end or cancel pops.
const HEAD_EASING: f32 = 0.04;
const ARM_EASING: f32 = 0.12;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wave {
    /// From 0, hanging, to 1.
    pub(super) raised: f32,
    /// From -1 to 1.
    pub(super) swing: f32,
}

#[derive(Debug, Default)]
pub(super) struct Gestures {
    pub(super) head: Angles,
    /// Left, then right.
    pub(super) arms: [Wave; 2],
}

impl Gestures {
    pub(super) fn step(&mut self, clips: &[Playing], clock: Clock) {
        let mut wanted = Self::default();
        for playing in clips {
            let phase = |hertz: f32| TAU * (hertz * clock.seconds_since(playing.since)).fract();
            match playing.clip {
                Clip::Nod => wanted.head.pitch -= 10.0 * (1.0 - phase(1.0 / 0.6).cos()),
                Clip::ShakeHead => wanted.head.yaw += 22.0 * phase(1.0 / 0.6).sin(),
                Clip::Wave => {
                    let side = usize::from(playing.layer != TaskLayer::LeftArm);
                    wanted.arms[side] = Wave { raised: 1.0, swing: phase(2.0).sin() };
                }
            }
        }
        let [head, arm] =
            [HEAD_EASING, ARM_EASING].map(|constant| easing(clock.seconds_per_tick(), constant));
        self.head.yaw += (wanted.head.yaw - self.head.yaw) * head;
        self.head.pitch += (wanted.head.pitch - self.head.pitch) * head;
        for (wave, wanted) in self.arms.iter_mut().zip(wanted.arms) {
            wave.raised += (wanted.raised - wave.raised) * arm;
            wave.swing += (wanted.swing - wave.swing) * head;
        }
    }
}
