//! Tells gaze and body what the running tasks want in this tick.

use hecs::World;

use crate::base::Place;
use crate::components::{EyeOffset, Playing, TaskLayer, TaskOutputs, Transform};
use crate::tasks::step_list::{Handling, Step};
use crate::tasks::{Action, Hands, TaskQueue};

pub(in crate::tasks) fn write_outputs(
    task_queue: &TaskQueue,
    hands: &Hands,
    task_outputs: &mut TaskOutputs,
    world: &World,
) {
    let point_of = |place: Place| match place {
        Place::Point(point) => Some(point),
        Place::Thing(thing) => world
            .query_one::<(&Transform, &EyeOffset)>(thing.0)
            .get()
            .ok()
            .map(|(transform, eye_offset)| transform.focal_point(*eye_offset)),
    };
    task_outputs.clear();
    task_outputs.carrying = [hands.0.len() > 1, !hands.0.is_empty()];
    for job in &task_queue.running {
        let (action, Some(begun), Some(&step)) = (job.task.action(), job.plan.begun, job.plan.steps.last())
        else {
            continue;
        };
        let side = usize::from(job.layer != TaskLayer::LeftArm);
        task_outputs.subjects.extend(action.things());
        let has_head = matches!(action, Action::Play(..) | Action::Host(..)) && job.layer == TaskLayer::Head;
        task_outputs.has_head |= has_head;
        task_outputs.host_has_head |= has_head && step == Step::Host;
        match (action, step) {
            (&Action::PointAt(place, _), Step::Host) => task_outputs.pointing = Some(place),
            (_, Step::Host) => {}
            (Action::Play(clip, _), _) => {
                task_outputs.clips.push(Playing {
                    clip: clip.clone(),
                    layer: job.layer,
                    since: begun.at,
                    rate: job.speed.unwrap_or(1.0),
                });
            }
            (&Action::LookAt(place, _), _) => task_outputs.look_at = Some(place),
            (Action::Say(text, _), _) => task_outputs.speech = Some(text.clone()),
            (_, Step::Reach(place, _)) => {
                task_outputs.reaching[side] = point_of(place);
                task_outputs.pointing =
                    matches!(action, Action::PointAt(..)).then_some(place).or(task_outputs.pointing);
            }
            (_, Step::Handle(Handling::Take(item))) => {
                task_outputs.reaching[(hands.0.len() + 1) % 2] = point_of(Place::Thing(item))
            }
            _ => {}
        }
    }
}
