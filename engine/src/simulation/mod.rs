//! Owns the world and runs the systems in order. Knows nothing of files, Rhai or the window.

mod adding;
mod attachments;
mod control;
mod crowd;
mod detail;
mod driving;
mod error;
mod extensions;
mod faults;
mod frames;
mod insight;
mod inspect;
mod layout;
mod moods;
mod options;
mod orders;
mod parts;
mod perception;
mod placement;
mod planning;
mod populate;
mod scene;
mod sensing;
mod sensor_files;
mod sensor_scripts;
mod sequences;
mod spec;
mod talk;
mod tick;
mod undertaking;
mod wardrobe;

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::World;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) use adding::{Description, MOST_THINGS};
pub(crate) use crowd::{Crowd, CrowdEntry};
pub use error::Error;
pub(crate) use error::{checked, refused, unknown};
pub(crate) use extensions::{Extensions, Function};
#[cfg(feature = "script")]
pub(crate) use extensions::{catching_panic, panic_message};
pub(crate) use faults::Origin;
pub use inspect::{AgentState, ThingState};
pub use options::Options;
pub use scene::Camera;
pub(crate) use scene::{DEFAULT_PERSONALITY, Scene};
#[cfg(feature = "script")]
pub(crate) use sensor_scripts::Question;
pub(crate) use sensor_scripts::{SensorCall, SensorScripts};
pub(crate) use spec::ThingSpec;
pub(crate) use undertaking::Performance;
pub(crate) use wardrobe::{Prop, Wardrobe};

use crate::attention::Post;
use crate::locomotion::{self, Navigation};
use crate::physics::Physics;
use crate::senses::Profile;
use crate::space::{SightSource, Space};
use crate::tasks::Runner;
use crate::world::{Change, Clock, Event, EventKind, Events, Name, Signal, Subscriptions, Table, ThingId};
use detail::Viewpoints;
use driving::Move;
use faults::Faults;
use frames::Frames;
use planning::Planning;
use sensing::Sensing;
use sensor_files::SensorFiles;

/// The things in a scene, and all that they know and do.
///
/// A call that is refused changes nothing. It is `Send + Sync` and touches no file. A [`Stage`](crate::Stage) fills and steps it.
pub struct Simulation {
    world: World,
    by_name: BTreeMap<Name, ThingId>,
    personalities: BTreeMap<Name, Arc<Profile>>,
    /// For things that scripts add.
    pub(crate) agent_types: BTreeMap<Name, ThingSpec>,
    pub(crate) wardrobe: Wardrobe,
    space: Space,
    navigation: Navigation,
    crowd: locomotion::Crowd,
    physics: Physics,
    viewpoints: Viewpoints,
    /// This tick's.
    changes: Vec<Change>,
    post: Post,
    /// For scripts to hear in the next tick.
    pub(crate) signals: Vec<Signal>,
    pub(crate) subscriptions: Subscriptions,
    tasks: Runner,
    stirred: Vec<u64>,
    sensors: SensorFiles,
    sensing: Sensing,
    pub(crate) planning: Planning,
    pub(crate) faults: Faults,
    pub(crate) extensions: Extensions,
    moves: Table<Move>,
    frames: Frames,
    /// Whether it is a script or a sensor that reads, rather than the game.
    is_ticking: bool,
    /// The importance and `lookable` that targets had before they were changed in this tick.
    touched: BTreeMap<ThingId, (f32, bool)>,
    events: Events,
    clock: Clock,
    seed: u64,
    options: Options,
    /// Those that help the caller's.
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
            (options.threads > 1).then(|| ThreadPoolBuilder::new().num_threads(options.threads - 1).build());
        Self {
            world: World::new(),
            by_name: BTreeMap::new(),
            personalities: BTreeMap::new(),
            agent_types: BTreeMap::new(),
            wardrobe: Wardrobe::default(),
            space: Space::default(),
            navigation: Navigation::default(),
            crowd: locomotion::Crowd::default(),
            physics: Physics::default(),
            viewpoints: Viewpoints::default(),
            changes: Vec::new(),
            post: Post::default(),
            stirred: Vec::new(),
            signals: Vec::new(),
            subscriptions: Subscriptions::default(),
            tasks: Runner::default(),
            sensors: SensorFiles::default(),
            sensing: Sensing::default(),
            planning: Planning::default(),
            faults: Faults::default(),
            extensions: Extensions::default(),
            moves: Table::default(),
            frames: Frames::default(),
            is_ticking: false,
            touched: BTreeMap::new(),
            events: Events::default(),
            clock: Clock::new(options.hz.clamp(*Options::HZ.start(), *Options::HZ.end())),
            seed: options.seed.unwrap_or(0),
            threads: pool.and_then(Result::ok),
            options,
            scans_of_removed_agents: 0,
        }
    }

    /// Simulated seconds so far: the time of the tick that comes next.
    pub fn time(&self) -> f64 {
        self.clock.seconds()
    }

    /// Takes the events since the last call, oldest first.
    ///
    /// A game that calls this at least once in each simulated second misses none. Of the events that nobody takes,
    /// the errors, the warnings and the latest 100,000 are kept.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain()
    }

    /// How many events have been dropped so far because nobody took them.
    pub fn dropped_events(&self) -> u64 {
        self.events.dropped
    }

    pub(crate) fn report(&mut self, event: EventKind) {
        self.events.push(self.clock, event);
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

    /// The seed in effect: the options', or else the scene's.
    pub fn seed(&self) -> u64 {
        self.seed
    }
}
