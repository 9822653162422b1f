//! The resource that holds the stage.

use std::collections::{BTreeMap, BTreeSet};

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use lookalive_engine::{AgentId, Error, Options, Project, Simulation, Stage, Steering, ThingId};

use crate::sight::{Lent, LineOfSight};

/// The stage, and the thing that each entity is in it.
///
/// An entity has its thing from the end of the first frame in which the files have loaded.
#[derive(Resource)]
pub struct Lookalive {
    /// The metres from the nearest 3D camera beyond which agents think and move their heads more simply. With `None`, every
    /// agent has full detail. The default is 50.
    pub full_detail_distance: Option<f32>,
    pub(crate) stage: SyncCell<Stage>,
    pub(crate) things: Things,
    options: Options,
    /// The names of the tasks that the game's own systems carry out.
    pub(crate) game_tasks: BTreeSet<String>,
    pub(crate) has_files: bool,
    /// Whether the model of some agent is still loading.
    pub(crate) awaits_models: bool,
    pub(crate) waiting_save: Option<Vec<u8>>,
    /// How often the stage has been replaced, after which the ids of its tasks mean other tasks.
    pub(crate) generation: u32,
}

#[derive(Default)]
pub struct Things {
    pub by_entity: EntityHashMap<Member>,
    pub by_id: BTreeMap<ThingId, Entity>,
}

/// An entity's part in the stage.
pub struct Member {
    pub thing: ThingId,
    pub agent: Option<AgentId>,
    pub arrival: Arrival,
    /// The scale that a target's shape has in the stage.
    pub scale: Vec3,
}

/// How a thing gets to where its entity is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arrival {
    Moves,
    Jumps,
    /// The thing is from a saved game, and an agent's entity goes to the thing instead.
    IsSaved,
}

impl Lookalive {
    pub(crate) fn new(options: Options) -> Self {
        let mut project = Project::from_files::<&str, &str>([]);
        for name in Steering::TASKS.into_iter().chain(["play"]) {
            project.add_task(name).unwrap_or_else(|error| error!("{error}"));
        }
        Self {
            full_detail_distance: Some(50.0),
            stage: SyncCell::new(Stage::empty(project, options.clone())),
            things: Things::default(),
            options,
            game_tasks: BTreeSet::new(),
            has_files: false,
            awaits_models: false,
            waiting_save: None,
            generation: 0,
        }
    }

    /// Returns the stage, for [`Stage::extend`], [`Stage::problems`] and [`Stage::inspect`].
    pub fn stage(&mut self) -> &mut Stage {
        self.stage.get()
    }

    /// Returns the simulation, for overrides, conversations, sounds and tasks.
    pub fn simulation(&mut self) -> &mut Simulation {
        self.stage().simulation_mut()
    }

    /// Lends the game's physics to the stage during `work`. With a [`SightPlugin`](crate::SightPlugin), calls such as
    /// [`Simulation::sees`] work only in here.
    pub fn with_sight<R>(&mut self, sight: &dyn LineOfSight, work: impl FnOnce(&mut Stage) -> R) -> R {
        self.stage.get().with_sight(&Lent { sight, things: &self.things }, work)
    }

    /// Returns the thing of an agent, a target or the player.
    pub fn thing(&self, entity: Entity) -> Option<ThingId> {
        self.things.by_entity.get(&entity).map(|member| member.thing)
    }

    /// Returns the handle of an agent or the player.
    pub fn agent(&self, entity: Entity) -> Option<AgentId> {
        self.things.by_entity.get(&entity)?.agent
    }

    /// Returns a thing's entity. A thing that a script has added has none.
    pub fn entity(&self, thing: impl Into<ThingId>) -> Option<Entity> {
        self.things.by_id.get(&thing.into()).copied()
    }

    /// Says that an entity has been put elsewhere at once, so that nobody takes the jump for motion.
    pub fn notify_teleported(&mut self, entity: Entity) {
        self.things.by_entity.entry(entity).and_modify(|member| member.arrival = Arrival::Jumps);
    }

    /// Has the game's own systems carry out a task, which they learn of from [`TaskStarted`](crate::TaskStarted). The name may be
    /// new, or that of a task of the body, such as `walk_to` or `play`.
    pub fn add_task(&mut self, name: &str) -> Result<(), Error> {
        self.stage().extend(|project| project.add_task(name))?;
        self.game_tasks.insert(name.into());
        Ok(())
    }

    /// Returns all that the agents know and do, and where each script is paused.
    pub fn save_game(&mut self) -> Vec<u8> {
        self.waiting_save.clone().unwrap_or_else(|| self.stage().save())
    }

    /// Goes on from a saved game, as soon as the files and the agents' models have loaded. Each entity then takes up the thing
    /// of its name, and the agents are put where they stood. [`GameLoaded`](crate::GameLoaded) gives the result.
    pub fn load_game(&mut self, save: Vec<u8>) {
        self.waiting_save = Some(save);
    }

    /// Starts time, memories and scripts anew. This happens by itself when the last agent or target is despawned.
    pub fn restart(&mut self) {
        let project = self.stage().project().clone();
        self.stage = SyncCell::new(Stage::empty(project, self.options.clone()));
        self.forget_entities();
    }

    pub(crate) fn forget_entities(&mut self) {
        self.things = Things::default();
        self.generation = self.generation.wrapping_add(1);
    }
}
