//! The tasks that a game carries out.

use std::collections::BTreeMap;

use glam::Vec3;
use hecs::World;

use super::action::{BUNDLE, TASKS};
use super::definition::BodyUse;
use super::queue::Job;
use super::step_list::{STAND_OFF, Step, StepList};
use super::{Action, Task, TaskQueue};
use crate::base::{AgentId, Clock, Name, Place, ThingId, bearing, wrap_degrees};
use crate::components::{MarkerFacing, TaskLayer, Transform};
use crate::config::suggest;
use crate::navigation::{HostMovement, Mover};
use crate::spatial::Collider;

/// The most degrees by which the yaw of a turn lies ahead, so that the shorter way there is the right way.
const MAX_LEAD: f32 = 170.0;

/// A task that the game should be carrying out now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assignment {
    /// The task, which the game passes to [`Simulation::finish`](crate::Simulation::finish).
    pub task: Task,
    /// The agent that is to do the task.
    pub agent: AgentId,
    /// What to do: the task's own action, or a walk that is one part of the task.
    pub action: Action,
    /// The layer on which the task runs. For a clip, the layer is the part of the body.
    pub layer: TaskLayer,
    /// The current position of the place or the thing that the action names.
    pub goal: Option<Vec3>,
    /// For a walk, the horizontal distance from `goal`, in metres, at which the agent has arrived.
    pub within: f32,
    /// The task's `speed`, if it was given one. A walk otherwise has the agent's `walk_speed`.
    pub speed: Option<f32>,
    /// For a turn, the yaw to turn to, in degrees. For a walk, the yaw to take on arrival, if there is one. In a turn of
    /// more than half a circle, the yaw moves ahead as the agent turns.
    pub yaw: Option<f32>,
    /// The seconds since the game was given the task. A game that has loaded a save goes on with a clip from there.
    pub elapsed: f32,
}

impl Assignment {
    /// Returns the name of the action, by which the game has [taken it over](crate::Project::add_task).
    pub fn name(&self) -> &str {
        self.action.name()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Executor {
    Game,
    /// No game is attached, so the task just takes this many seconds.
    StandIn(f32),
}

impl Executor {
    /// Returns the one step that takes the place of the engine's own steps.
    pub(super) fn step_list(self) -> StepList {
        let step = match self {
            Self::Game => Step::Host,
            Self::StandIn(seconds) => Step::Hold(seconds),
        };
        StepList { steps: vec![step], step_state: None }
    }
}

/// The executor of each task that the game carries out, by name: the game's own tasks, and the engine's tasks that the
/// game has taken over.
#[derive(Clone, Debug, Default)]
pub(crate) struct HostTasks(pub(crate) BTreeMap<Name, Executor>);

impl HostTasks {
    /// Returns whether the engine keeps this name for a task of its own. Other tasks leave their names free, so that a
    /// game can give its agents an `open` or a `crouch` of its own.
    pub(crate) fn is_engines(name: &str) -> bool {
        name == BUNDLE.name || TASKS.iter().any(|def| def.name == name && !def.yields_name)
    }

    /// Returns whether the engine has a task of this name that is done with the body, and so can be taken over.
    pub(crate) fn can_be_taken_over(name: &str) -> bool {
        TASKS.iter().any(|def| def.name == name && def.body != BodyUse::None)
    }

    /// Returns the names of the game's own tasks.
    pub(crate) fn own_names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(Name::as_str).filter(|name| !Self::is_engines(name))
    }

    /// Returns an error message if `name` is not one of the game's own tasks.
    pub(crate) fn lacks(&self, name: &str) -> Option<String> {
        self.own_names().all(|own| own != name).then(|| {
            let help = suggest(name, self.own_names());
            let help = help.as_deref().unwrap_or("give it a stand-in in a file in configs/host/");
            format!("the game has no task named `{name}`; {help}")
        })
    }

    /// Returns the action's executor, or `None` if the engine carries the action out. An action that moves the body is
    /// handed over only for agents that the game moves.
    pub(crate) fn executor(&self, action: &Action, performer: ThingId, world: &World) -> Option<Executor> {
        let executor = self.0.get(action.name()).copied().filter(|_| !action.def().yields_name);
        executor.filter(|_| !action.moves_the_body() || is_hosted(performer, world))
    }

    pub(super) fn walks(&self, performer: ThingId, world: &World) -> bool {
        self.0.contains_key("walk_to") && is_hosted(performer, world)
    }
}

fn is_hosted(performer: ThingId, world: &World) -> bool {
    world.satisfies::<&HostMovement>(performer.0)
}

/// Returns the tasks that the game is carrying out for these performers.
pub(super) fn assignments(world: &World, performers: &[ThingId], clock: Clock) -> Vec<Assignment> {
    let mut all = Vec::new();
    for performer in performers {
        if let Ok((task_queue, mover)) = world.query_one::<(&TaskQueue, Mover<'_>)>(performer.0).get() {
            all.extend(
                task_queue
                    .running
                    .iter()
                    .filter_map(|job| assignment(AgentId(performer.0), job, mover, world, clock)),
            );
        }
    }
    all
}

fn assignment(
    agent: AgentId,
    job: &Job,
    mover: Mover<'_>,
    world: &World,
    clock: Clock,
) -> Option<Assignment> {
    let action = match job.step_list.host_walk() {
        Some(place) => Action::WalkTo(place),
        None => job.step_list.is_with_host().then(|| job.task.action().clone())?,
    };
    let body = action.place().and_then(Place::thing).and_then(|thing| world.get::<&Collider>(thing.0).ok());
    let half_width = body.map(|body| body.shape.size().with_y(0.0).max_element() / 2.0);
    let keeps_off = half_width.is_some() || matches!(job.task.action(), Action::Deliver(..));
    let within = if let Action::Follow(_, distance) = action {
        distance
    } else {
        job.within.unwrap_or(if keeps_off { STAND_OFF } else { 0.0 }) + half_width.unwrap_or(0.0)
    };
    let step_state = job.step_list.step_state?;
    let goal = action.place().and_then(|place| job.goal_at(place, world));
    let transform_of = |thing: ThingId| world.get::<&Transform>(thing.0).ok().map(|transform| *transform);
    let me = transform_of(agent.into())?;
    let yaw = match action {
        Action::TurnBy(degrees) => {
            Some(step_state.last_yaw + (degrees - step_state.turned).clamp(-MAX_LEAD, MAX_LEAD))
        }
        Action::WalkTo(Place::Thing(marker)) if world.satisfies::<&MarkerFacing>(marker.0) => {
            transform_of(marker).map(|marker| marker.yaw)
        }
        _ => goal.filter(|_| keeps_off || !action.walks()).and_then(|goal| bearing(me.position, goal)),
    };
    Some(Assignment {
        yaw: yaw.filter(|_| action.moves_the_body()).map(wrap_degrees),
        elapsed: clock.seconds_since(step_state.started),
        task: job.task.clone(),
        agent,
        layer: job.layer,
        goal,
        within,
        speed: job.speed.or(action.walks().then_some(mover.walk_speed())),
        action,
    })
}
