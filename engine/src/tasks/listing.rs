//! Describes an agent's unfinished tasks in words.

use hecs::World;

use super::definition::Argument;
use super::group::groups_of;
use super::modifier::Preconditions;
use super::{Action, Runner, Task, TaskQueue};
use crate::base::{Name, Place, ThingId};
use crate::report::{TaskReport, TaskState};

impl Runner {
    pub(crate) fn list(&self, world: &World, performer: ThingId) -> Vec<TaskReport> {
        let report = |task: &Task, preconditions: &Preconditions, layer, state| {
            let open = preconditions.waits.iter().map(|(_, other)| other).filter(|other| !other.is_done());
            let waits_for = open.map(|other| mention(other, Some(performer), world)).collect();
            TaskReport { id: task.id(), call: call(task.action(), world), layer, state, waits_for }
        };
        let mut reports = Vec::new();
        if let Ok(task_queue) = world.get::<&TaskQueue>(performer.0) {
            let groups = groups_of(&self.groups, &task_queue);
            reports.extend(
                groups.map(|group| report(&group.task, &group.preconditions, None, group.task.state())),
            );
            let mut queued: Vec<_> = task_queue.queued.iter().collect();
            queued.sort_by_key(|job| job.sort_key());
            let running = task_queue.running.iter().map(|job| (job, TaskState::Started));
            let jobs = running.chain(queued.into_iter().map(|job| (job, TaskState::Queued)));
            reports.extend(
                jobs.map(|(job, state)| report(&job.task, &job.preconditions, Some(job.layer), state)),
            );
        }
        reports.sort_by_key(|report| report.layer);
        reports
    }
}

/// Returns a task as a call, with its performer's name in front unless the performer is `reader`.
pub(crate) fn mention(task: &Task, reader: Option<ThingId>, world: &World) -> String {
    let call = call(task.action(), world);
    if reader == Some(task.performer()) { call } else { format!("{}'s {call}", task.performer_name()) }
}

pub(super) fn subject(action: &Action, world: &World) -> Option<Name> {
    action.arguments().find_map(|argument| match argument {
        Argument::Name(text) => Some(text.clone()),
        Argument::Thing(thing) | Argument::Place(Place::Thing(thing)) => thing.name_in(world),
        Argument::Place(Place::Point(_)) | Argument::Number(_) => None,
    })
}

fn call(action: &Action, world: &World) -> String {
    let describe = |argument: Argument<&Name>| match argument {
        Argument::Name(text) => format!("{text:?}"),
        Argument::Thing(thing) | Argument::Place(Place::Thing(thing)) => {
            thing.name_in(world).map_or("something gone".into(), |name| name.to_string())
        }
        Argument::Place(Place::Point(point)) => format!("[{:.1}, {:.1}, {:.1}]", point.x, point.y, point.z),
        Argument::Number(number) => ((number * 100.0).round() / 100.0).to_string(),
    };
    let arguments: Vec<String> = action.arguments().map(describe).collect();
    format!("{}({})", action.name(), arguments.join(", "))
}
