//! Owns the world and runs the systems in order. Knows nothing of files, Rhai or the window.

mod control;
mod error;
mod inspect;
mod options;
mod orders;
mod populate;
mod scene;

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::World;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use error::Error;
pub use inspect::{AgentState, ThingState};
pub use options::Options;
pub use scene::Camera;
pub(crate) use scene::{DEFAULT_PERSONALITY, Scene, ThingSpec};

use crate::attention::{self, Change, ChangeKind, Personality};
use crate::space::Space;
use crate::tasks::Runner;
use crate::world::{Clock, Event, EventKind, Events, Name, Target, ThingId};
use crate::{body, locomotion};

/// The things in a scene, and all that they know and do.
///
/// It is `Send + Sync` and touches no file. A [`Stage`](crate::Stage) fills and steps it.
pub struct Simulation {
    world: World,
    by_name: BTreeMap<Name, ThingId>,
    personalities: BTreeMap<Name, Arc<Personality>>,
    space: Space,
    tasks: Runner,
    /// The importance and `lookable` that targets had before they were changed in this tick.
    touched: BTreeMap<ThingId, (f32, bool)>,
    events: Events,
    clock: Clock,
    seed: u64,
    options: Options,
    threads: Option<ThreadPool>,
    scans_of_removed_agents: u64,
}

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<Simulation>();
};

impl Simulation {
    pub(crate) fn new(options: Options) -> Self {
        // Results never depend on threads, so one thread stands in for a pool that cannot be made.
        let pool =
            (options.threads > 1).then(|| ThreadPoolBuilder::new().num_threads(options.threads).build());
        Self {
            world: World::new(),
            by_name: BTreeMap::new(),
            personalities: BTreeMap::new(),
            space: Space::default(),
            tasks: Runner::default(),
            touched: BTreeMap::new(),
            events: Events::default(),
            clock: Clock::new(options.hz.clamp(*Options::HZ.start(), *Options::HZ.end())),
            seed: options.seed.unwrap_or(0),
            threads: pool.and_then(Result::ok),
            options,
            scans_of_removed_agents: 0,
        }
    }

    /// One tick's systems, in order.
    pub(crate) fn step(&mut self) {
        let changes = self.take_changes();
        let Self { world, space, tasks, events, clock, .. } = self;
        let threads = self.threads.as_ref();

        tasks.start_tasks(world, *clock, events);
        locomotion::move_everything(world, *clock);
        body::animate(world, threads, *clock);
        space.update(world);
        let inputs =
            attention::Inputs { space, changes: &changes, clock: *clock, explain: self.options.explain };
        attention::attend(world, threads, &inputs);
        body::aim(world, threads, *clock);
        attention::emit_looks(world, *clock, events);

        // Tasks end on the boundary, so what waits for them starts at that same time, not a tick late.
        clock.advance();
        Runner::finish_tasks(world, *clock, events);
    }

    /// Simulated seconds so far: the time of the tick that comes next.
    pub fn time(&self) -> f64 {
        self.clock.seconds()
    }

    /// Takes the events since the last call, oldest first. They pile up until they are taken.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain()
    }

    pub(crate) fn report(&mut self, event: EventKind) {
        self.events.push(self.clock, event);
    }

    #[cfg(feature = "script")]
    pub(crate) fn clock(&self) -> Clock {
        self.clock
    }

    /// The seed in effect: the options', or else the scene's.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A change that is undone within the tick is no change.
    fn take_changes(&mut self) -> Vec<Change> {
        let touched = std::mem::take(&mut self.touched).into_iter();
        let changes = touched.filter_map(|(thing, (importance, lookable))| {
            let target = self.world.get::<&Target>(thing.0).ok().filter(|target| target.lookable)?;
            let rise = (target.importance > importance).then_some(ChangeKind::ImportanceRise);
            let kind = if lookable { rise? } else { ChangeKind::Appearance };
            Some(Change { thing, kind })
        });
        changes.collect()
    }
}
