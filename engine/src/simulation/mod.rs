//! Owns the world and runs the systems in order. Knows nothing of files, Rhai or the window.

mod adding;
mod attachments;
mod control;
mod crowd;
mod driving;
mod error;
mod extensions;
mod faults;
mod frames;
mod inspect;
mod layout;
mod moods;
mod options;
mod orders;
mod perception;
mod planning;
mod populate;
mod scene;
mod sensing;
mod sensor_files;
mod sensor_scripts;
mod sequences;
mod spec;
mod talk;
mod undertaking;
mod wardrobe;

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::World;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub(crate) use adding::Description;
pub(crate) use crowd::Crowd;
pub use error::Error;
#[cfg(feature = "script")]
pub(crate) use error::unknown;
pub(crate) use error::{checked, refused};
pub(crate) use extensions::Extensions;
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

use crate::locomotion::Navigation;
use crate::physics::Physics;
use crate::senses::Profile;
use crate::space::Space;
use crate::tasks::{self, Desk, Runner};
use crate::world::{
    Change, ChangeKind, Clock, Event, EventKind, Events, Name, Signal, Table, Target, ThingId,
};
use crate::{attention, body, locomotion, motion};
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
    physics: Physics,
    /// For scripts to hear in the next tick.
    pub(crate) signals: Vec<Signal>,
    /// Whether any script has asked for the engine's own events. Until then gaze makes none.
    pub(crate) has_listeners: bool,
    tasks: Runner,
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
            agent_types: BTreeMap::new(),
            wardrobe: Wardrobe::default(),
            space: Space::default(),
            navigation: Navigation::default(),
            physics: Physics::default(),
            signals: Vec::new(),
            has_listeners: false,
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

    pub(crate) fn begin_tick(&mut self) {
        self.show_latest_tick();
        self.events.forget_stale();
        self.is_ticking = true;
    }

    /// One tick's systems, in order, after those that may call scripts. It falls at this share of a frame.
    pub(crate) fn step(&mut self, share_of_frame: f32) {
        let mut changes = self.take_changes();
        self.renew_navmesh();
        self.with_tasks(Runner::start_tasks);
        self.follow_moves(share_of_frame);

        let Self { world, space, navigation, physics, events, signals, .. } = self;
        let (threads, clock, has_listeners) = (self.threads.as_ref(), self.clock, self.has_listeners);
        locomotion::move_everything(world, threads, navigation.over(space), clock);
        tasks::carry(world);
        physics.step(world, space, clock);
        body::animate(world, threads, clock);
        space.update(world);
        motion::measure(world, clock, &mut changes);
        // Or the order in which an agent meets two changes would depend on who else is in the scene.
        changes.sort_by_key(|change| change.thing);
        let explain = self.options.explain;
        space.with_outlook(|outlook| {
            attention::attend(
                world,
                threads,
                &changes,
                &attention::Inputs { outlook, clock, explain, has_listeners },
            );
        });
        attention::show_regard(world, clock);
        body::aim(world, threads, clock);
        attention::emit_looks(world, clock, events, has_listeners.then_some(signals));

        // Tasks end on the boundary, so what waits for them starts at that same time, not a tick late.
        self.clock.advance();
        self.with_tasks(Runner::finish_tasks);
        self.is_ticking = false;
    }

    fn with_tasks<R>(&mut self, work: impl FnOnce(&mut Runner, &mut Desk<'_>) -> R) -> R {
        let Self { world, space, navigation, by_name, events, .. } = self;
        work(
            &mut self.tasks,
            &mut Desk {
                world,
                terrain: navigation.over(space),
                by_name,
                host_tasks: &self.extensions.tasks,
                clock: self.clock,
                events,
            },
        )
    }

    /// Simulated seconds so far: the time of the tick that comes next.
    pub fn time(&self) -> f64 {
        self.clock.seconds()
    }

    /// Takes the events since the last call, oldest first. Of those that nobody takes, the latest 100,000 are kept.
    pub fn drain_events(&mut self) -> impl Iterator<Item = Event> {
        self.events.drain()
    }

    pub(crate) fn report(&mut self, event: EventKind) {
        self.events.push(self.clock, event);
    }

    pub(crate) fn clock(&self) -> Clock {
        self.clock
    }

    /// Gives what it was before.
    pub(crate) fn set_lent_sight(&mut self, is_lent: bool) -> bool {
        std::mem::replace(&mut self.space.has_lent_sight, is_lent)
    }

    /// The seed in effect: the options', or else the scene's.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A change that is undone within the tick is no change.
    fn take_changes(&mut self) -> Vec<Change> {
        let touched = std::mem::take(&mut self.touched).into_iter();
        let changes = touched.filter_map(|(thing, (importance, lookable))| {
            let target = self.world.get::<&Target>(thing.0).ok().filter(|target| target.is_lookable())?;
            let rise = (target.importance > importance).then_some(ChangeKind::ImportanceRise);
            let kind = if lookable { rise? } else { ChangeKind::Appearance };
            Some(Change { thing, kind })
        });
        changes.collect()
    }
}
