//! Writes the `TaskOutputs` that tell gaze and body what the running tasks want in this tick.

use hecs::World;

use crate::base::{Name, Place};
use crate::components::{DirectedLook, EyeOffset, LookStyle, Outputs, Playing, Target, TaskLayer, Transform};
use crate::tasks::definition::Output;
use crate::tasks::step_list::{Handling, Step};
use crate::tasks::{Action, Hands, TaskQueue};

/// The share of a glance that the head makes, unless the task says otherwise.
const GLANCE_HEAD_SHARE: f32 = 0.12;

pub(in crate::tasks) fn write_outputs(
    task_queue: &TaskQueue,
    hands: &Hands,
    task_outputs: &mut Outputs,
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

    for job in &task_queue.running {
        let (Some(step_state), Some(&step)) = (job.step_list.step_state, job.step_list.steps.last()) else {
            continue;
        };
        let action = job.task.action();
        let is_with_host = step == Step::Host;
        task_outputs.subjects.extend(action.things().filter(|thing| world.satisfies::<&Target>(thing.0)));
        let has_head = matches!(action, Action::Play(..) | Action::Host(..)) && job.layer == TaskLayer::Head;
        task_outputs.has_head |= has_head;
        task_outputs.host_has_head |= has_head && is_with_host;
        let directed = |head_share| {
            Some(DirectedLook { place: action.place(), style: LookStyle::new(head_share, job.speed) })
        };
        match action.def().output {
            Output::Pointing if is_with_host || matches!(step, Step::Reach(..)) => {
                task_outputs.pointing = action.place()
            }
            Output::Clip if !is_with_host => {
                let rate = job.speed.unwrap_or(1.0);
                let playing = |clip: &Name| Playing {
                    clip: clip.clone(),
                    layer: job.layer,
                    since: step_state.started,
                    rate,
                };
                task_outputs.clips.extend(action.text().map(playing));
            }
            Output::Look => task_outputs.look_at = directed(job.head_share),
            Output::Glance => task_outputs.glance = directed(job.head_share.or(Some(GLANCE_HEAD_SHARE))),
            Output::Expression => task_outputs.expressions.extend(action.text().cloned()),
            Output::Speech if !is_with_host => task_outputs.speech = action.text().cloned(),
            Output::None | Output::Pointing | Output::Clip | Output::Speech => {}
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
            | Step::SetDoor(_)
            | Step::StandUp
            | Step::SetCrouch(_)
            | Step::Blink
            | Step::Walk(_)
            | Step::Wander(_)
            | Step::Follow(..)
            | Step::Turn(_)
            | Step::TurnIfBehind(_)
            | Step::Handle(
                Handling::CheckItem(_)
                | Handling::StandUpFor(_)
                | Handling::GoToItem(_)
                | Handling::GoToPlace(_)
                | Handling::FacePlace(_)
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
