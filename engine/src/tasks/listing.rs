//! An agent's unfinished tasks, in words.

use hecs::World;

use super::modifier::Preconditions;
use super::{Action, Runner, Task, TaskQueue};
use crate::base::{Place, ThingId};
use crate::report::{TaskReport, TaskState};

impl Runner {
    pub(crate) fn list(&self, world: &World, performer: ThingId) -> Vec<TaskReport> {
        let report = |task: &Task, terms: &Preconditions, layer, state| {
            let open = terms.waits.iter().map(|(_, other)| other).filter(|other| !other.is_done());
            let waits_for = open.map(|other| mention(other, Some(performer), world)).collect();
            TaskReport { id: task.id(), call: call(task.action(), world), layer, state, waits_for }
        };
        let groups = self.groups.values().filter(|group| group.task.performer() == performer);
        let mut reports: Vec<_> =
            groups.map(|group| report(&group.task, &group.terms, None, group.task.state())).collect();
        if let Ok(task_queue) = world.get::<&TaskQueue>(performer.0) {
            let mut queued: Vec<_> = task_queue.queued.iter().collect();
            queued.sort_by_key(|job| job.turn());
            let running = task_queue.running.iter().map(|job| (job, TaskState::Started));
            let jobs = running.chain(queued.into_iter().map(|job| (job, TaskState::Queued)));
            reports.extend(jobs.map(|(job, state)| report(&job.task, &job.terms, Some(job.layer), state)));
        }
        reports.sort_by_key(|report| report.layer);
        reports
    }
}

/// Says whose it is, unless it is the reader's own.
pub(crate) fn mention(task: &Task, reader: Option<ThingId>, world: &World) -> String {
    let call = call(task.action(), world);
    if reader == Some(task.performer()) { call } else { format!("{}'s {call}", task.performer_name()) }
}

fn call(action: &Action, world: &World) -> String {
    let text = match action {
        Action::Play(text, _) | Action::Say(text, _) | Action::RunSequence(text) => Some(format!("{text:?}")),
        _ => None,
    };
    let things =
        action.things().map(|it| it.name_in(world).map_or("something gone".into(), |it| it.to_string()));
    let point = action.place().and_then(|place| match place {
        Place::Point(point) => Some(format!("[{:.1}, {:.1}, {:.1}]", point.x, point.y, point.z)),
        Place::Thing(_) => None,
    });
    let number = match *action {
        Action::Follow(_, number) | Action::Wander(number) | Action::TurnBy(number) => Some(number),
        _ => action.seconds(),
    };
    let number = number.map(|number| ((number * 100.0).round() / 100.0).to_string());
    let arguments: Vec<String> = text.into_iter().chain(things).chain(point).chain(number).collect();
    format!("{}({})", action.name(), arguments.join(", "))
}
