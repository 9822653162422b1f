//! The system that advances the clips and gestures of the agents in full detail.

use hecs::World;

use super::gestures::Playback;
use super::state::Body;
use crate::base::{Clock, TickOffset, Workers, for_each_agent};
use crate::components::{EyeOffset, Joints, Posture, Speed, Striding, Talk, TaskOutputs, Transform};
use crate::motion;

#[derive(hecs::Query)]
struct AnimateQuery<'a> {
    body: &'a mut Body,
    joints: &'a mut Joints,
    striding: &'a mut Striding,
    task_outputs: &'a TaskOutputs,
    talk: &'a Talk,
    speed: &'a Speed,
    transform: &'a Transform,
    eye_offset: &'a EyeOffset,
    posture: &'a Posture,
    tick_offset: &'a TickOffset,
}

/// Advances each agent's clips and gestures, and writes its [`Joints`] and [`Striding`].
pub(crate) fn animate(world: &World, threads: Option<&Workers>, clock: Clock) {
    let motion_period = motion::period(clock);
    for_each_agent::<AnimateQuery<'_>>(world, threads, |agent| {
        let AnimateQuery { body, striding, task_outputs, talk: &talk, speed: &speed, .. } = agent;
        let playback = Playback {
            task_outputs,
            talk,
            speed,
            transform: *agent.transform,
            eye_offset: *agent.eye_offset,
        };
        body.play_clips(playback, [clock.seconds_per_tick(); 2], clock);
        let is_gesturing = body.gestures().moves_an_arm()
            || body.animator.mixer.as_ref().is_some_and(|mixer| mixer.weight(None) > 0.0);
        striding.0 = body.gait.is_swinging() && !is_gesturing && !task_outputs.has_head;
        // Between the samples that `motion` takes, joints matter only to eyes that follow a gesture.
        if is_gesturing || (motion_period.is_due(*agent.tick_offset) && !striding.0) {
            *agent.joints = body.joints(*agent.eye_offset, *agent.posture);
        }
    });
}
