//! What to look at: perceive, remember, score, pick. Knows nothing of bones, tasks or Rhai.

mod awareness;
mod choice;
mod controls;
mod delivery;
mod evidence;
mod intention;
mod interest;
mod look;
mod lookout;
mod memory;
mod mind;
mod news;
mod path;
mod perceive;
mod personality;
mod pick;
mod reactions;
mod salience;
mod schedule;
mod sighting;

use hecs::{Entity, World};
use rayon::ThreadPool;

pub(crate) use awareness::{Hearing, Sound, count_seen};
pub(crate) use controls::GazeControls;
pub(crate) use mind::Mind;
pub(crate) use personality::{BONUS, Personality};
#[cfg(test)]
pub(crate) use {evidence::Race, pick::Ranked};

use crate::locomotion::Walker;
use crate::space::Space;
use crate::world::{
    AgentId, Change, Clock, EventKind, Events, Focus, Name, Pace, Signal, Stature, TaskCues, Transform,
    for_each_agent,
};
use mind::{Decision, Moment};
use perceive::Surroundings;
use sighting::Viewer;

/// What every agent's attention reads in one tick.
pub(crate) struct Inputs<'a> {
    pub(crate) space: &'a Space,
    pub(crate) clock: Clock,
    pub(crate) explain: bool,
    /// Whether any script has asked for gaze events.
    pub(crate) has_listeners: bool,
}

pub(crate) fn attend(world: &World, threads: Option<&ThreadPool>, changes: &[Change], inputs: &Inputs<'_>) {
    type Agent<'a> = (
        Entity,
        &'a mut Mind,
        &'a mut Focus,
        &'a GazeControls,
        &'a TaskCues,
        &'a Transform,
        &'a Stature,
        &'a Pace,
        &'a Walker,
    );
    delivery::deliver(world, inputs.space, changes);
    let surroundings = &Surroundings::new(world, inputs.space);
    for_each_agent::<Agent<'_>>(
        world,
        threads,
        |(entity, mind, focus, controls, cues, transform, stature, pace, legs)| {
            let viewer = Viewer {
                agent: AgentId(entity),
                eyes: transform.focal_point(*stature),
                yaw: transform.yaw,
                walking: pace.is_walking(),
            };
            let moment = Moment {
                viewer,
                feet: transform.position,
                legs,
                surroundings,
                subjects: &cues.subjects,
                inputs,
            };
            *focus = mind.think(controls.holder(cues, surroundings), &moment);
        },
    );
}

/// Gathers this tick's decisions on one thread, so that their order never depends on threads.
pub(crate) fn emit_looks(
    world: &mut World,
    clock: Clock,
    events: &mut Events,
    mut signals: Option<&mut Vec<Signal>>,
) {
    for (agent, mind) in world.query_mut::<(&Name, &mut Mind)>() {
        if let Some(signals) = &mut signals {
            mind.news.tell(agent, &mind.look, signals);
        }
        if let Some((look, Decision { candidates, path })) = mind.take_decision() {
            let (agent, at, why) = (agent.clone(), look.name.clone(), look.why);
            events.push(clock, EventKind::Look { agent, at, why, candidates, path });
        }
    }
}
