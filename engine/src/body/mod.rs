//! How a look is carried out: eyes, head, lids and limbs. Does not know why a target was picked.

mod aim;
mod blink;
mod clips;
mod joints;
mod limbs;
mod pose;

use hecs::World;
use rayon::ThreadPool;

pub use limbs::{Limb, Limbs};
pub use pose::Pose;

use crate::motion;
use crate::world::{
    Clock, Focus, HeadAngles, Joints, Pace, Posture, Purpose, Stature, TaskCues, Transform, for_each_agent,
    stream,
};
use aim::{Aim, AimInputs};
use blink::Blinker;
use clips::Gestures;
use limbs::Gait;

pub(crate) struct Body {
    aim: Aim,
    blinker: Blinker,
    gestures: Gestures,
    gait: Gait,
}

impl Body {
    pub(crate) fn new(agent: &str, yaw: f32, seed: u64, clock: Clock) -> Self {
        Self {
            aim: Aim::facing(yaw),
            blinker: Blinker::new(stream(seed, agent, Purpose::Blink), clock),
            gestures: Gestures::default(),
            gait: Gait::default(),
        }
    }

    pub(crate) fn reseed(&mut self, agent: &str, seed: u64) {
        self.blinker.random = stream(seed, agent, Purpose::Blink);
    }
}

pub(crate) fn animate(world: &World, threads: Option<&ThreadPool>, clock: Clock) {
    let is_measured = motion::is_due(clock);
    for_each_agent::<(&mut Body, &mut Joints, &TaskCues, &Pace, &Transform, &Stature, &Posture)>(
        world,
        threads,
        |(body, joints, cues, pace, transform, stature, posture)| {
            body.gait.step(*pace, clock.seconds_per_tick());
            body.gestures.step(cues, *transform, *stature, clock);
            // In between, a joint matters only to eyes that follow a gesture.
            if is_measured || body.gestures.moves_an_arm() {
                *joints = body.joints(*stature, *posture);
            }
        },
    );
}

pub(crate) fn aim(world: &World, threads: Option<&ThreadPool>, clock: Clock) {
    for_each_agent::<(&mut Body, &mut HeadAngles, &Focus, &Transform, &Stature)>(
        world,
        threads,
        |(body, head, focus, transform, stature)| {
            body.aim.step(&AimInputs {
                focus: *focus,
                eyes: transform.focal_point(*stature),
                body_yaw: transform.yaw,
                gesture: body.gestures.head,
                seconds: clock.seconds_per_tick(),
            });
            head.0 = body.aim.head;
            body.blinker.step(clock);
        },
    );
}

/// The share of the way to a goal that is covered in `seconds`. The same at any tick rate.
fn easing(seconds: f32, time_constant: f32) -> f32 {
    1.0 - (-seconds / time_constant).exp()
}
