//! Owns the ECS world and runs the systems in order. This module knows nothing of files, Rhai or the window.

mod api;
mod apply_scene;
mod assets;
mod bundles;
mod cohorts;
mod columns;
mod error;
mod extensions;
mod far_turns;
mod host_moves;
mod hosts;
mod impacts;
mod interpolation;
mod lod;
mod models;
mod options;
mod saving;
mod scene_recording;
mod spawn;
mod starting;
mod tick;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use api::components::Attached;
pub(crate) use api::entities::MAX_THINGS;
pub use api::inspect::{AgentState, ThingState};
pub use api::movement::Placement;
pub use api::outlines::box_edges;
pub use api::rays::Ray;
pub use error::{Error, ErrorKind};
pub(crate) use error::{checked, checked_point, refused, refused_as, unknown};
pub(crate) use extensions::{Extensions, Function};
#[cfg(feature = "script")]
pub(crate) use extensions::{catching_panic, panic_message};
use hecs::World;
use host_moves::HostMoves;
pub(crate) use hosts::SensorScripts;
use interpolation::Interpolation;
use lod::Lod;
pub(crate) use models::{ModelLibrary, Prop};
pub use options::Options;
use rayon::ThreadPoolBuilder;
use rustc_hash::FxHashSet;
pub use scene_recording::SceneRecording;

use crate::attention::StimulusQueue;
use crate::base::{Clock, JobSystem, Name, ThingId, Workers};
use crate::components::{Change, Signal, Subscriptions};
use crate::hierarchy::Hierarchy;
use crate::navigation::Navigation;
use crate::physics::Physics;
use crate::planner::Planning;
use crate::report::{Event, EventKind, Events};
use crate::scene::ThingSpec;
use crate::sensors::{Faults, Personalities, Sensing};
use crate::spatial::{SightSource, Space};
use crate::tasks::{Carriers, Runner};

/// The things in a scene, and all that they know and do.
///
/// A call that is refused changes nothing. A simulation is `Send + Sync` and touches no file. A [`Stage`](crate::Stage)
/// fills the simulation and runs its ticks.
pub struct Simulation {
    world: World,
    by_name: BTreeMap<Name, ThingId>,
    attached: Attached,
    personalities: Personalities,
    /// The variants of the agent types from which scripts and the game may add agents.
    pub(crate) agent_types: BTreeMap<Name, Vec<ThingSpec>>,
    pub(crate) model_library: ModelLibrary,
    space: Space,
    navigation: Navigation,
    hierarchy: Hierarchy,
    /// Each pair of agents that are in one conversation, with the lower handle first.
    talkers: BTreeSet<[ThingId; 2]>,
    speakers: FxHashSet<ThingId>,
    carriers: Carriers,
    physics: Physics,
    lod: Lod,
    /// The things that have appeared, started to move or gained importance in this tick.
    changes: Vec<Change>,
    stimuli: StimulusQueue,
    /// The events that scripts will receive in the next tick.
    pub(crate) signals: Vec<Signal>,
    pub(crate) subscriptions: Subscriptions,
    tasks: Runner,
    dirty_groups: Vec<u64>,
    pub(crate) sensing: Sensing,
    pub(crate) planning: Planning,
    pub(crate) faults: Faults,
    pub(crate) extensions: Extensions,
    moves: HostMoves,
    interpolation: Interpolation,
    /// Whether a tick is running, in which case the reader is a script or a sensor and not the game.
    is_ticking: bool,
    /// The importance and `lookable` that targets had before they were changed in this tick.
    changed_targets: BTreeMap<ThingId, (f32, bool)>,
    events: Events,
    clock: Clock,
    seed: u64,
    options: Options,
    /// Worker threads. The calling thread works too, so there are `threads - 1`.
    threads: Option<Workers>,
    /// The scans of far agents, and of agents that have been removed or have become far since.
    past_scans: u64,
    /// The number in the latest name that was made up for a thing.
    pub(crate) last_spare_number: u64,
}

const _: () = {
    const fn is_send_and_sync<T: Send + Sync>() {}
    is_send_and_sync::<Simulation>();
};

impl Simulation {
    pub(crate) fn new(options: Options) -> Self {
        // Results never depend on the number of threads, so the calling thread works alone if the pool cannot be made.
        let pool =
            (options.threads > 1).then(|| ThreadPoolBuilder::new().num_threads(options.threads - 1).build());
        let mut space = Space::default();
        space.sight.is_batched = options.batches_rays;
        Self {
            world: World::new(),
            by_name: BTreeMap::new(),
            attached: Attached::default(),
            personalities: BTreeMap::new(),
            agent_types: BTreeMap::new(),
            model_library: ModelLibrary::default(),
            space,
            navigation: Navigation::default(),
            hierarchy: Hierarchy::default(),
            talkers: BTreeSet::new(),
            speakers: FxHashSet::default(),
            carriers: Carriers::default(),
            physics: Physics::default(),
            lod: Lod::default(),
            changes: Vec::new(),
            stimuli: StimulusQueue::default(),
            dirty_groups: Vec::new(),
            signals: Vec::new(),
            subscriptions: Subscriptions::default(),
            tasks: Runner::default(),

            sensing: Sensing::default(),
            planning: Planning::default(),
            faults: Faults::default(),
            extensions: Extensions::default(),
            moves: HostMoves::default(),
            interpolation: Interpolation::default(),
            is_ticking: false,
            changed_targets: BTreeMap::new(),
            events: Events::default(),
            clock: Clock::new(options.hz.clamp(*Options::HZ.start(), *Options::HZ.end())),
            seed: options.seed.unwrap_or(0),
            threads: pool.and_then(Result::ok).map(Workers::Own),
            options,
            past_scans: 0,
            last_spare_number: 0,
        }
    }

    /// Has the game's job system share the work on agents from now on, in place of [`Options::threads`]. The job system
    /// outlasts a load. With 128 agents or fewer, the calling thread works alone.
    pub fn set_job_system(&mut self, job_system: Arc<dyn JobSystem>) {
        self.threads = Some(Workers::Lent(job_system));
    }

    /// Returns the simulated seconds so far, which is the time of the next tick.
    pub fn time(&self) -> f64 {
        self.clock.seconds()
    }

    /// Takes the events since the last call, oldest first.
    ///
    /// A game that calls this at least once in each simulated second misses no event. If nobody takes the events, the
    /// simulation keeps the errors, the warnings and the latest 100,000 events.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain()
    }

    /// Returns the number of events that have been dropped so far because nobody took them.
    pub fn dropped_events(&self) -> u64 {
        self.events.dropped
    }

    pub(crate) fn report(&mut self, event: EventKind) {
        self.events.push(self.clock, event);
    }

    pub(crate) fn report_about(&mut self, things: [Option<ThingId>; 2], event: EventKind) {
        self.events.push_about(self.clock, things, event);
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn clock(&self) -> Clock {
        self.clock
    }

    pub(crate) fn sight_source(&mut self) -> &mut SightSource {
        &mut self.space.sight
    }

    /// Returns the seed in effect, which is [`Options::seed`] if that is set, and otherwise the scene's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns the tick rate, in ticks a second, which is [`Options::hz`] or else that of the save that was loaded.
    pub fn hz(&self) -> u32 {
        self.clock.hz()
    }
}
