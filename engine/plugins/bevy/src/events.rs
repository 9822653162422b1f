//! The events that the plugin sends, and its lines in the log.

use bevy::prelude::*;
use lookalive_engine::{Assignment, Diagnostic, EventKind, LoadError, Reason, Task};

use crate::Lookalive;
use crate::files::Files;

/// Triggered on an agent that has decided where to look, even if that is where it was looking.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Looked {
    /// The agent.
    pub entity: Entity,
    /// The entity that the agent looks at. `None` for a bare point, or for nothing.
    pub target: Option<Entity>,
    /// The reason for the look.
    pub why: Reason,
}

/// Triggered on an agent when the game is to begin a task that it has [added](Lookalive::add_task). The game ends the task with
/// [`Simulation::finish`](lookalive_engine::Simulation::finish).
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TaskStarted {
    /// The agent.
    pub entity: Entity,
    /// What is to be done.
    pub assignment: Assignment,
}

/// Triggered on an agent when the game is to stop carrying out a task, because the task has ended or been interrupted.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TaskStopped {
    /// The agent.
    pub entity: Entity,
    /// The task.
    pub task: Task,
}

/// Triggered when [`Lookalive::load_game`] has taken effect, or has been refused.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct GameLoaded {
    /// Why the save was refused, in which case nothing has changed.
    pub result: Result<(), LoadError>,
}

/// Each of the engine's events, such as a line that is said or a file that is reloaded.
#[derive(Message, Clone, Debug)]
#[non_exhaustive]
pub struct LookaliveEvent {
    /// What happened.
    pub kind: EventKind,
    /// The entity that acted.
    pub subject: Option<Entity>,
    /// The entity that was looked at, or that the task is about.
    pub object: Option<Entity>,
}

pub fn send(
    mut lookalive: ResMut<Lookalive>,
    files: Res<Files>,
    mut messages: MessageWriter<LookaliveEvent>,
    mut commands: Commands,
) {
    let described = |problem: &Diagnostic| {
        let notes: String = problem.notes().iter().flat_map(|note| [" (", note, ")"]).collect();
        format!("{}:{}: {}{notes}", files.path_of(problem.file()), problem.line(), problem.message())
    };
    for event in Vec::from_iter(lookalive.simulation().drain_events()) {
        let [subject, object] = [event.subject, event.object].map(|thing| lookalive.entity(thing?));
        match (&event.kind, subject) {
            (&EventKind::Look { why, .. }, Some(entity)) => {
                commands.trigger(Looked { entity, target: object, why })
            }
            (EventKind::Error(problem), _) => error!("{}", described(problem)),
            (EventKind::Warning(problem), _) => warn!("{}", described(problem)),
            (EventKind::Print { text, .. }, _) => info!("{text}"),
            _ => {}
        }
        messages.write(LookaliveEvent { kind: event.kind, subject, object });
    }
}
