//! What to look at: perceive, remember, score, pick. Knows nothing of bones, tasks or Rhai.

mod awareness;
mod choice;
mod company;
mod controls;
mod conversation;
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
mod scanning;
mod schedule;
mod sighting;
mod sociability;
mod social_looks;

use hecs::{Entity, World};
use rayon::ThreadPool;

pub(crate) use awareness::{Hearing, Sound, count_seen};
pub(crate) use controls::GazeControls;
pub(crate) use mind::Mind;
pub(crate) use personality::{BONUS, Personality};
#[cfg(test)]
pub(crate) use {evidence::Race, pick::Ranked};

use crate::locomotion::Walker;
use crate::space::Outlook;
use crate::world::{
    AgentId, Change, Clock, Cue, EventKind, Events, Focus, Name, Pace, Reason, Regard, Signal, Stature,
    TaskCues, ThingId, Transform, for_each_agent,
};
use mind::{Decision, Moment};
use perceive::Surroundings;
use sighting::Viewer;

/// What every agent's attention reads in one tick.
pub(crate) struct Inputs<'a> {
    pub(crate) outlook: Outlook<'a>,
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
    delivery::deliver(world, inputs.outlook, changes);
    let surroundings = &Surroundings::new(world, inputs.outlook);
    let people = &world.view();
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
                pointing: cues.pointing,
                partners: &controls.partners,
                is_speaking: controls.speaks(cues),
                people,
                inputs,
            };
            *focus = mind.think(controls.holder(cues, surroundings), &moment);
        },
    );
}

/// Makes this tick's looks plain to others, who read them in the next, and tells those who are looked at.
pub(crate) fn show_regard(world: &mut World, clock: Clock) {
    type Agent<'a> = (Entity, &'a mut Mind, &'a mut Regard, &'a Focus, &'a GazeControls, &'a TaskCues);
    let mut stares = Vec::new();
    for (agent, mind, regard, focus, controls, cues) in world.query_mut::<Agent<'_>>() {
        let is_telling = mind.really_looks
            && mind.look.why != Reason::Path
            && !matches!(mind.look.cue, Some(Cue::Pause | Cue::Avoiding));
        let (point, thing) = match focus {
            Focus::On(mark) if is_telling => (Some(mark.point), mark.subject.0),
            _ => (None, None),
        };
        let is_same = thing == regard.thing && (thing.is_some() || point == regard.point);
        let since = if is_same { regard.since } else { clock.now() };
        *regard = Regard { point, thing, since, is_speaking: controls.speaks(cues) };
        stares.extend(
            thing.filter(|&it| mind.company.is_reminder_due(it, clock)).map(|it| (ThingId(agent), it)),
        );
    }
    for (starer, watched) in stares {
        if let Ok(mind) = world.query_one_mut::<&mut Mind>(watched.0) {
            mind.company.starers.push(starer);
        }
    }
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
            events.push(clock, EventKind::Look { agent, at, why, cue: look.cue, candidates, path });
        }
    }
}
