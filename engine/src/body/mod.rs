//! Carries a look out with the eyes, the head, the lids and the limbs. This module does not know why a target was
//! picked.

mod aiming;
mod bearing;
mod blink;
mod character_clips;
mod easing;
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

use hecs::World;
use rayon::ThreadPool;

pub(crate) use aiming::aim;
pub(crate) use blink::BLINK_SECONDS;
pub(crate) use character_clips::{clip_seconds, unknown_clip};
pub use limbs::{Limb, Limbs};
pub use pose::Pose;
pub(crate) use pose::PoseSnapshot;
pub(crate) use settings::BodySettings;
pub(crate) use state::{Body, OnlyWalks};

use crate::base::{Clock, TickOffset, for_each_agent};
use crate::components::{
    Detail, EyeOffset, Joints, NoTaskOutputs, Posture, SLOW_UPDATE_SECONDS, Speed, Striding, Talk,
    TaskOutputs, Transform,
};
use crate::motion;

#[derive(hecs::Query)]
struct AnimateQuery<'a> {
    body: &'a mut Body,
    joints: &'a mut Joints,
    striding: &'a mut Striding,
    only_walks: &'a mut OnlyWalks,
    task_outputs: &'a TaskOutputs,
    no_task_outputs: &'a NoTaskOutputs,
    talk: &'a Talk,
    speed: &'a Speed,
    transform: &'a Transform,
    eye_offset: &'a EyeOffset,
    posture: &'a Posture,
    tick_offset: &'a TickOffset,
    detail: &'a Detail,
}

/// Advances each agent's clips and gestures, and writes its [`Joints`] and [`Striding`].
pub(crate) fn animate(world: &World, threads: Option<&ThreadPool>, clock: Clock) {
    let motion_period = motion::period(clock);
    let far_period = clock.period(SLOW_UPDATE_SECONDS);
    for_each_agent::<AnimateQuery<'_>>(world, threads, |agent| {
        let AnimateQuery { body, striding, only_walks, task_outputs, .. } = agent;
        let talk = *agent.talk;
        let is_far = *agent.detail == Detail::Far;
        let may_skip = only_walks.0 && (striding.0 || is_far);
        // A far agent that only walks starts a gesture at its next slow update, which saves reading its tasks.
        if may_skip
            && ((is_far && !far_period.is_due(*agent.tick_offset))
                || (talk == Talk::Silent && (agent.no_task_outputs.0 || task_outputs.is_plain())))
        {
            return;
        }
        body.play_clips(task_outputs, talk, *agent.speed, *agent.transform, *agent.eye_offset, clock);
        let is_gesturing = body.gestures().moves_an_arm()
            || body.mixer.as_ref().is_some_and(|mixer| mixer.weight(None) > 0.0);
        only_walks.0 &= body.plays_nothing();
        striding.0 = body.gait.is_swinging() && !is_gesturing && !task_outputs.has_head;
        // Between the samples that `motion` takes, joints matter only to eyes that follow a gesture.
        if is_gesturing || (motion_period.is_due(*agent.tick_offset) && !striding.0) {
            *agent.joints = body.joints(*agent.eye_offset, *agent.posture);
        }
    });
}
