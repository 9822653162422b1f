//! Exponential smoothing that gives the same motion at any tick rate.

/// The time constant, in seconds, with which the limbs' swing follows the walking speed.
const SWING_SECONDS: f32 = 0.1;
/// The time constant, in seconds, with which the stride's length follows the agent's looks at its path.
const STRIDE_SECONDS: f32 = 1.5;
/// The time constant, in seconds, with which smooth pursuit matches a target's velocity.
const PURSUIT_SECONDS: f32 = 0.05;
/// The time constant, in seconds, with which the eyes converge on a new depth.
const VERGENCE_SECONDS: f32 = 0.1;

/// The length of a step in seconds, and its smoothing factors, which are computed once for all agents.
#[derive(Clone, Copy)]
pub(super) struct Easings {
    pub(super) seconds: f32,
    pub(super) swing: f32,
    pub(super) stride: f32,
    pub(super) pursuit: f32,
    pub(super) vergence: f32,
}

impl Easings {
    pub(super) fn over(seconds: f32) -> Self {
        Self {
            seconds,
            swing: easing(seconds, SWING_SECONDS),
            stride: easing(seconds, STRIDE_SECONDS),
            pursuit: easing(seconds, PURSUIT_SECONDS),
            vergence: easing(seconds, VERGENCE_SECONDS),
        }
    }
}

/// Returns the fraction of the way to a goal that is covered in `seconds`, given a time constant in seconds.
pub(super) fn easing(seconds: f32, time_constant: f32) -> f32 {
    1.0 - (-seconds / time_constant).exp()
}
