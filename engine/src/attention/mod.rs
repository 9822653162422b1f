//! What to look at: perceive, remember, score, pick. Knows nothing of bones, tasks or Rhai.

mod appraising;
mod awareness;
mod choice;
mod company;
mod controls;
mod conversation;
mod delivery;
mod evidence;
mod grounds;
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
mod vigil;

use hecs::{Entity, World};
use rayon::ThreadPool;
use smallvec::SmallVec;

pub(crate) use appraising::appraise;
pub(crate) use awareness::{Hearing, Sound, count_seen, find_visible, knows_whereabouts};
pub(crate) use controls::GazeControls;
pub(crate) use delivery::Post;
pub(crate) use mind::Mind;
pub(crate) use personality::{BONUS, Personality};
pub(crate) use vigil::Vigil;
#[cfg(test)]
pub(crate) use {evidence::Race, pick::Ranked};

use crate::locomotion::{Passage, Walker};
use crate::space::Outlook;
use crate::world::{
    BATCH, Clock, Detail, EngineSignal, EventKind, Events, FAR_THINKING, Focus, Heading, Name, Pace, Phase,
    Regard, Signal, Speaking, Subscriptions, TAKING_STOCK, TaskCues, ThingId, Transform, Uncued,
    for_each_batch, prefetch,
};
use grounds::Grounds;
use mind::Moment;
use sighting::Viewer;
use surroundings::Surroundings;

/// What every agent's attention reads in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub(crate) outlook: Outlook<'a>,
    pub(crate) post: &'a Post,
    pub(crate) clock: Clock,
    pub(crate) explain: bool,
    pub(crate) subscriptions: &'a Subscriptions,
}

/// Whether an agent's mind has anything for others or for the log, so that no other mind need be read.
#[derive(Default)]
pub(crate) struct HasNews(bool);

type Thinks<'a> = (&'a mut Mind, &'a mut Vigil, &'a mut Focus, &'a mut HasNews, &'a mut Speaking);
type Stands<'a> = (
    Entity,
    &'a Transform,
    &'a Pace,
    (&'a Walker, &'a Passage),
    &'a GazeControls,
    (&'a TaskCues, &'a Uncued),
    &'a Detail,
    &'a Phase,
);

pub(crate) fn attend(world: &World, threads: Option<&ThreadPool>, inputs: &Inputs<'_>) {
    let (Inputs { outlook, post, clock, .. }, space) = (*inputs, inputs.outlook.space);
    let (surroundings, [stock, far]) =
        (&Surroundings::new(world, outlook), [TAKING_STOCK, FAR_THINKING].map(|it| clock.rhythm(it)));
    for_each_batch::<(Thinks<'_>, Stands<'_>)>(world, threads, |batch| {
        let mut thinkers =
            SmallVec::<[(Thinks<'_>, &GazeControls, &TaskCues, Moment<'_>); BATCH as usize]>::new();
        for (
            (mind, vigil, focus, has_news, speaking),
            (entity, transform, &pace, (legs, passage), controls, (cues, uncued), &detail, &phase),
        ) in batch
        {
            let rhythm = if detail == Detail::Far { far } else { stock };
            let takes_stock = rhythm.is_due(phase);
            let Some(own) =
                (takes_stock || detail == Detail::Full).then(|| space.outline(ThingId(entity))).flatten()
            else {
                continue;
            };
            let mut viewer = Viewer::new(own, transform.yaw, pace);
            if detail == Detail::Far {
                // Its outline may be some ticks old.
                (viewer.eyes, viewer.heading) =
                    (own.focal - own.position() + transform.position, Heading::of(transform.yaw));
            }
            let is_left_be = !takes_stock
                && controls.ask_nothing()
                && (uncued.0 || controls.leave_it_be(cues))
                && !post.has_urgent(viewer.agent);
            if is_left_be && vigil.keeps(focus, viewer, space, clock.now()) {
                if let Focus::Idle { ahead } = focus {
                    *ahead = if passage.is_cruising {
                        0.0
                    } else {
                        legs.turn_ahead(transform.position, transform.yaw)
                    };
                }
                continue;
            }
            prefetch(&*mind);
            if matches!(focus, Focus::Idle { .. }) {
                prefetch(legs);
            }
            let moment = Moment {
                viewer,
                feet: transform.position,
                legs,
                surroundings,
                subjects: &cues.subjects,
                pointing: cues.pointing,
                partners: &controls.partners,
                is_speaking: controls.speaks(cues),
                detail,
                takes_stock,
                seconds: if detail == Detail::Far { far.seconds } else { clock.seconds_per_tick() },
                inputs,
            };
            thinkers.push(((mind, vigil, focus, has_news, speaking), controls, cues, moment));
        }
        thinkers.iter().take(2).for_each(|((mind, ..), ..)| mind.prefetch_lists());
        for index in 0..thinkers.len() {
            thinkers.get(index + 2).into_iter().for_each(|((mind, ..), ..)| mind.prefetch_lists());
            thinkers
                .get(index + 1)
                .into_iter()
                .for_each(|((mind, ..), .., moment)| mind.prefetch_things(moment));
            let ((mind, vigil, focus, has_news, speaking), controls, cues, moment) = &mut thinkers[index];
            (**focus, has_news.0) = mind.think(controls.holder(cues, surroundings), moment);
            speaking.0 = moment.is_speaking;
            let rests = moment.detail == Detail::Full && controls.leave_it_be(cues);
            **vigil = if rests { Vigil::of(mind, **focus, moment) } else { Vigil::default() };
        }
    });
}

impl Mind {
    fn prefetch_lists(&self) {
        self.memory.prefetch();
        self.lookout.prefetch();
    }

    /// Those that it is about to ask after.
    fn prefetch_things(&self, Moment { viewer, surroundings, takes_stock, inputs, .. }: &Moment<'_>) {
        let senders = inputs.post.letters_for(viewer.agent, *takes_stock).map(|letter| letter.change.thing);
        for thing in senders.chain(self.lookout.due(inputs.clock.now())).chain(self.look.thing()) {
            inputs.outlook.space.prefetch(thing);
            surroundings.prefetch_motion(thing);
        }
    }
}

/// Makes this tick's looks plain to others, who read them in the next, tells those who are looked at, and logs
/// the decisions. It is done on one thread, so that their order never depends on threads.
pub(crate) fn publish(
    world: &World,
    clock: Clock,
    events: &mut Events,
    subscriptions: &Subscriptions,
    signals: &mut Vec<Signal>,
) {
    let tracks_looks =
        subscriptions.has_any(EngineSignal::Look) || subscriptions.has_any(EngineSignal::LookedAt);
    let mut minds = world.view::<&mut Mind>();
    for (agent, name, has_news, regard) in &mut world.query::<(Entity, &Name, &mut HasNews, &mut Regard)>() {
        let Some(mind) = std::mem::take(&mut has_news.0).then(|| minds.get_mut(agent)).flatten() else {
            continue;
        };
        *regard = mind.regard;
        if tracks_looks || mind.news.is_some() {
            mind.news.get_or_insert_default().tell(
                (ThingId(agent), name),
                &mind.look,
                subscriptions,
                signals,
            );
        }
        if let Some((look, Grounds(grounds))) = mind.take_decision() {
            let (candidates, path) = grounds
                .map(|it| (it.candidates.clone(), it.path.as_ref().map(|path| path.0)))
                .unwrap_or_default();
            let (agent, at, why) = (name.clone(), look.name.clone(), look.why);
            events.push(clock, EventKind::Look { agent, at, why, cue: look.cue, candidates, path });
        }
        if let Some(watched) = mind.stares_at.and_then(|thing| minds.get_mut(thing.0)) {
            watched.company.starers.push(ThingId(agent));
        }
    }
}
