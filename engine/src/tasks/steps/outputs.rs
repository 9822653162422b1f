//! Writes the `TaskOutputs` that tell gaze and body what the running tasks want in this tick.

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
        let (Some(step_state), Some(&step)) = (job.step_list.step_state, job.step_list.steps.last()) else {
            continue;
        };
        let action = job.task.action();
        let is_with_host = step == Step::Host;
        task_outputs.subjects.extend(action.things());
        let has_head = matches!(action, Action::Play(..) | Action::Host(..)) && job.layer == TaskLayer::Head;
        task_outputs.has_head |= has_head;
        task_outputs.host_has_head |= has_head && is_with_host;
        match action {
            &Action::PointAt(place, _) if is_with_host || matches!(step, Step::Reach(..)) => {
                task_outputs.pointing = Some(place)
            }
            Action::Play(clip, _) if !is_with_host => {
                task_outputs.clips.push(Playing {
                    clip: clip.clone(),
                    layer: job.layer,
                    since: step_state.started,
                    rate: job.speed.unwrap_or(1.0),
                });
            }
            &Action::LookAt(place, _) if !is_with_host => task_outputs.look_at = Some(place),
            Action::Say(text, _) if !is_with_host => task_outputs.speech = Some(text.clone()),
            Action::PointAt(..)
            | Action::Play(..)
            | Action::LookAt(..)
            | Action::Say(..)
            | Action::WalkTo(_)
            | Action::Follow(..)
            | Action::Wander(_)
            | Action::TurnTo(_)
            | Action::TurnBy(_)
            | Action::Idle(_)
            | Action::PickUp(_)
            | Action::Drop(_)
            | Action::Fetch(_)
            | Action::Deliver(..)
            | Action::Sit(_)
            | Action::Stand
            | Action::GazeOn
            | Action::GazeOff
            | Action::GazeFor(_)
            | Action::RunSequence(_)
            | Action::Bundle
            | Action::MoveTo(..)
            | Action::Host(..) => {}
        }
        match step {
            Step::Reach(place, _) => {
                let side = usize::from(job.layer != TaskLayer::LeftArm);
                task_outputs.reaching[side] = point_of(place);
            }
            Step::Handle(Handling::Take(item)) => {
                task_outputs.reaching[(hands.0.len() + 1) % 2] = point_of(Place::Thing(item));
            }
            Step::Host
            | Step::Hold(_)
            | Step::Play
            | Step::SetGaze(_)
            | Step::Glide(..)
            | Step::StandUp
            | Step::Walk(_)
            | Step::Wander(_)
            | Step::Follow(..)
            | Step::Turn(_)
            | Step::TurnIfBehind(_)
            | Step::Handle(
                Handling::CheckItem(_)
                | Handling::GoToItem(_)
                | Handling::CheckReach(_)
                | Handling::CheckHeld(_)
                | Handling::Put(..)
                | Handling::LeaveOtherSeat(_)
                | Handling::GoToSeat(_)
                | Handling::SitDown(_),
            ) => {}
        }
    }
}
