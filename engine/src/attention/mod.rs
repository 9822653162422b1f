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
mod surroundings;

use hecs::{Entity, World};
use rayon::ThreadPool;

pub(crate) use awareness::{Hearing, Sound, count_seen, find_visible};
pub(crate) use controls::GazeControls;
pub(crate) use delivery::Post;
pub(crate) use mind::Mind;
pub(crate) use personality::{BONUS, Personality};
#[cfg(test)]
pub(crate) use {evidence::Race, pick::Ranked};

use crate::locomotion::Walker;
use crate::space::Outlook;
use crate::world::{
    Clock, Detail, EventKind, Events, FAR_THINKING, Focus, Name, Pace, Phase, Regard, Signal, TaskCues,
    ThingId, Transform, for_each_agent,
};
use mind::{Decision, Moment};
use sighting::Viewer;
use surroundings::Surroundings;

/// What every agent's attention reads in one tick.
pub(crate) struct Inputs<'a> {
    pub(crate) outlook: Outlook<'a>,
    pub(crate) post: &'a Post,
    pub(crate) clock: Clock,
    pub(crate) explain: bool,
    /// Whether any script has asked for gaze events.
    pub(crate) has_listeners: bool,
}

/// Whether an agent's mind has anything for others or for the log, so that no other mind need be read.
#[derive(Default)]
pub(crate) struct HasNews(bool);

pub(crate) fn attend(world: &World, threads: Option<&ThreadPool>, inputs: &Inputs<'_>) {
    type Thinks<'a> = (Entity, &'a mut Mind, &'a mut Focus, &'a mut HasNews, &'a GazeControls, &'a TaskCues);
    type Stands<'a> = (&'a Transform, &'a Pace, &'a Walker, &'a Detail, &'a Phase);
    let surroundings = &Surroundings::new(world, inputs.outlook);
    let (far, tick) = (inputs.clock.rhythm(FAR_THINKING), inputs.clock.seconds_per_tick());
    for_each_agent::<(Thinks<'_>, Stands<'_>)>(
        world,
        threads,
        |((entity, mind, focus, has_news, controls, cues), (transform, &pace, legs, &detail, &phase))| {
            if detail == Detail::Far && !far.is_due(phase) {
                return;
            }
            let Some(own) = inputs.outlook.space.outline(ThingId(entity)) else { return };
            let moment = Moment {
                viewer: Viewer::new(own, transform.yaw, pace),
                feet: transform.position,
                legs,
                surroundings,
                subjects: &cues.subjects,
                pointing: cues.pointing,
                partners: &controls.partners,
                is_speaking: controls.speaks(cues),
                detail,
                seconds: if detail == Detail::Far { far.seconds } else { tick },
                inputs,
            };
            (*focus, has_news.0) = mind.think(controls.holder(cues, surroundings), &moment);
        },
    );
}

/// Makes this tick's looks plain to others, who read them in the next, tells those who are looked at, and logs
/// the decisions. It is done on one thread, so that their order never depends on threads.
pub(crate) fn publish(
    world: &mut World,
    clock: Clock,
    events: &mut Events,
    mut signals: Option<&mut Vec<Signal>>,
) {
    let mut minds = world.view::<&mut Mind>();
    for (agent, name, has_news, regard) in &mut world.query::<(Entity, &Name, &mut HasNews, &mut Regard)>() {
        let Some(mind) = std::mem::take(&mut has_news.0).then(|| minds.get_mut(agent)).flatten() else {
            continue;
        };
        *regard = mind.regard;
        if let Some(signals) = &mut signals {
            mind.news.get_or_insert_default().tell(name, &mind.look, signals);
        }
        if let Some((look, Decision(grounds))) = mind.take_decision() {
            let (candidates, path) = grounds.map(|grounds| *grounds).unwrap_or_default();
            let (agent, at, why) = (name.clone(), look.name.clone(), look.why);
            events.push(clock, EventKind::Look { agent, at, why, cue: look.cue, candidates, path });
        }
        if let Some(watched) = mind.stares_at.and_then(|thing| minds.get_mut(thing.0)) {
            watched.company.starers.push(ThingId(agent));
        }
    }
}
