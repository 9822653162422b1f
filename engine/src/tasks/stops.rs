//! A sequence's `stops`: an agent that looks at a thing with some tag may walk up to it, stay a while, and go on.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::context::TaskContext;
use super::definition::DISTANCE;
use super::queue::TaskQueue;
use super::{Action, Modifier, Outcome, Refusal, Roaming, Runner, SHARE, Task};
use crate::attention::Interests;
use crate::base::{NameOfOther, Reference, SECONDS, ThingId, Tick};
use crate::components::{ObservedGaze, Target};
use crate::config::Fields;

/// The seconds after which an agent gives up walking to a thing.
const MAX_WALK_SECONDS: f32 = 20.0;
/// The interest that a thing gains for the agent that has stopped at it.
const INTEREST: f32 = 12.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Stop {
    pub(super) tag: Reference,
    /// The chance, from 0 to 1, for each new look.
    chance: f32,
    seconds: f32,
    within: Option<f32>,
    /// The seconds after the stop in which the agent makes no other.
    cooldown: f32,
}

impl Stop {
    pub(super) fn read(mut fields: Fields<'_>) -> Option<Self> {
        let chance = fields.optional("chance", SHARE).unwrap_or(0.2);
        let seconds = fields.optional("seconds", SECONDS).unwrap_or(5.0);
        let within = fields.optional("within", DISTANCE);
        let cooldown = fields.optional("cooldown", SECONDS).unwrap_or(30.0);
        let tag = fields.required("tag", NameOfOther);
        fields.finish();
        Some(Self { tag: tag?, chance, seconds, within, cooldown })
    }
}

/// The state of one running sequence's stops.
#[derive(Serialize, Deserialize)]
pub(super) struct Stopper {
    pub(super) agent: ThingId,
    /// The stops of the present round.
    pub(super) stops: Vec<Stop>,
    /// The tick at which the last look that was considered began.
    considered: Option<Tick>,
    /// The stop that is under way, with its thing and its cooldown.
    under_way: Option<(Task, ThingId, f32)>,
    next_stop: Tick,
}

impl Stopper {
    pub(super) fn new(agent: ThingId) -> Self {
        Self { agent, stops: Vec::new(), considered: None, under_way: None, next_stop: Tick::default() }
    }

    /// Starts the cooldown if the stop is over. Returns whether the stop is still under way.
    fn goes_on(&mut self, TaskContext { world, clock, .. }: &TaskContext<'_>) -> bool {
        if let Some((_, thing, cooldown)) = self.under_way.take_if(|(task, ..)| task.is_done()) {
            self.next_stop = clock.after(cooldown);
            if let Ok(mut interests) = world.get::<&mut Interests>(self.agent.0) {
                interests.attend(thing, 0.0, clock.now());
            }
        }
        self.under_way.is_some()
    }

    /// Returns the stop to make now, and its thing.
    fn choose(&mut self, TaskContext { world, clock, .. }: &TaskContext<'_>) -> Option<(Stop, ThingId)> {
        if self.under_way.is_some() || clock.now() < self.next_stop {
            return None;
        }
        let gaze = *world.get::<&ObservedGaze>(self.agent.0).ok()?;
        let thing = gaze.thing().filter(|_| self.considered.replace(gaze.since) != Some(gaze.since))?;
        let target = world.get::<&Target>(thing.0).ok()?;
        let stop = self.stops.iter().find(|stop| target.tags.contains(&stop.tag.name))?;
        let roll: f32 = world.get::<&mut Roaming>(self.agent.0).ok()?.random.random();
        (roll < stop.chance).then(|| (stop.clone(), thing))
    }
}

impl Runner {
    /// Takes the agents whose look may have changed in this tick.
    pub(crate) fn note_looks(&mut self, agents: impl Iterator<Item = ThingId>) {
        if !self.stoppers.is_empty() {
            self.lookers.extend(agents);
        }
    }

    /// Starts a stop for each agent whose new look calls for one.
    pub(super) fn make_stops(&mut self, context: &TaskContext<'_>) {
        self.stopping.retain(|id| self.stoppers.get_mut(id).is_some_and(|stopper| stopper.goes_on(context)));
        for agent in std::mem::take(&mut self.lookers) {
            let groups = context.world.get::<&TaskQueue>(agent.0).map(|task_queue| task_queue.groups.clone());
            for id in groups.unwrap_or_default() {
                // An agent with too many tasks simply does not stop.
                if let Some((stop, thing)) =
                    self.stoppers.get_mut(&id).and_then(|stopper| stopper.choose(context))
                    && let Ok(task) = self.queue_stop(context, agent, &stop, thing)
                    && let Some(stopper) = self.stoppers.get_mut(&id)
                {
                    stopper.under_way = Some((task, thing, stop.cooldown));
                    self.stopping.push(id);
                }
            }
        }
    }

    fn queue_stop(
        &mut self,
        &TaskContext { world, clock, .. }: &TaskContext<'_>,
        agent: ThingId,
        stop: &Stop,
        thing: ThingId,
    ) -> Result<Task, Refusal> {
        let walk = self.queue(world, agent, Action::WalkTo(thing.into()))?;
        for modifier in
            stop.within.map(Modifier::Within).into_iter().chain([Modifier::Timeout(MAX_WALK_SECONDS)])
        {
            self.modify(world, &walk, &modifier)?;
        }
        let stay = self.queue(world, agent, Action::Idle(stop.seconds))?;
        let both = self.bundle(world, agent, vec![walk, stay])?;
        self.modify(world, &both, &Modifier::Interrupt)?;
        if let Ok(mut interests) = world.get::<&mut Interests>(agent.0) {
            interests.attend(thing, INTEREST, clock.after(MAX_WALK_SECONDS + stop.seconds));
        }
        Ok(both)
    }

    /// Forgets the stops of a sequence that has ended, and cancels the stop that is under way.
    pub(super) fn end_stops(&mut self, context: &mut TaskContext<'_>, sequence: u64) {
        if let Some((task, ..)) = self.stoppers.remove(&sequence).and_then(|stopper| stopper.under_way) {
            self.end(context, &task, Outcome::Cancelled("its sequence has ended".into()));
        }
    }
}
