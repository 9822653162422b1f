//! Carries a look out with the eyes, the head, the lids and the limbs. This module does not know why a target was
//! picked.

mod aiming;
mod animating;
mod bearing;
mod blink;
mod character_clips;
mod easing;
mod far;
mod fixation;
mod gait;
mod gaze;
mod gestures;
mod head;
mod joints;
mod limbs;
mod pose;
mod pursuit;
mod saccade;
mod settings;
mod spring;
mod stance;
mod state;
mod sway;
mod turns;
mod wander;

pub(crate) use aiming::aim;
pub(crate) use animating::animate;
pub(crate) use blink::BLINK_SECONDS;
pub(crate) use character_clips::{clip_seconds, unknown_clip};
pub(crate) use far::{FarBody, with_animator, with_body};
pub use limbs::{Limb, Limbs};
pub use pose::Pose;
pub(crate) use pose::PoseSnapshot;
pub(crate) use settings::BodySettings;
pub(crate) use state::{Animator, Body};
