//! Tells gaze and body what the running tasks want in this tick.

use hecs::World;

use super::plan::{Handling, Step};
use crate::tasks::{Action, Agenda, Hands};
use crate::world::{Place, Playing, Stature, TaskCues, TaskLayer, Transform};

pub(in crate::tasks) fn write_cues(agenda: &Agenda, hands: &Hands, cues: &mut TaskCues, world: &World) {
    let point_of = |place: Place| match place {
        Place::Point(point) => Some(point),
        Place::Thing(thing) => world
            .query_one::<(&Transform, &Stature)>(thing.0)
            .get()
            .ok()
            .map(|(transform, stature)| transform.focal_point(*stature)),
    };
    cues.clear();
    cues.carrying = [hands.0.len() > 1, !hands.0.is_empty()];
    for job in &agenda.running {
        let (action, Some(begun), Some(&step)) = (job.task.action(), job.plan.begun, job.plan.steps.last())
        else {
            continue;
        };
        let side = usize::from(job.layer != TaskLayer::LeftArm);
        cues.subjects.extend(action.things());
        let has_head = matches!(action, Action::Play(..) | Action::Host(..)) && job.layer == TaskLayer::Head;
        cues.has_head |= has_head;
        cues.host_has_head |= has_head && step == Step::Host;
        match (action, step) {
            (&Action::PointAt(place, _), Step::Host) => cues.pointing = Some(place),
            (_, Step::Host) => {}
            (Action::Play(clip, _), _) => {
                cues.clips.push(Playing {
                    clip: clip.clone(),
                    layer: job.layer,
                    since: begun.at,
                    rate: job.speed.unwrap_or(1.0),
                });
            }
            (&Action::LookAt(place, _), _) => cues.look_at = Some(place),
            (Action::Say(text, _), _) => cues.speech = Some(text.clone()),
            (_, Step::Reach(place, _)) => {
                cues.reaching[side] = point_of(place);
                cues.pointing = matches!(action, Action::PointAt(..)).then_some(place).or(cues.pointing);
            }
            (_, Step::Handle(Handling::Take(item))) => {
                cues.reaching[(hands.0.len() + 1) % 2] = point_of(Place::Thing(item))
            }
            _ => {}
        }
    }
}
