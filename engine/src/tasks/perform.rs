//! What each action does to its agent as it starts, runs and ends.

use glam::Vec3;
use hecs::{Query, ViewBorrow};

use super::agenda::{Agenda, Job, Phase};
use super::{Action, Outcome};
use crate::attention::GazeControls;
use crate::locomotion::{Driver, Order, Walker};
use crate::space::Collider;
use crate::world::{
    Clock, MarkerFacing, Place, Playing, TaskCues, TaskLayer, Transform, bearing, wrap_degrees,
};

/// Metres between an agent's middle and the thing that it walks up to.
const STAND_OFF: f32 = 0.6;
/// Within these metres and degrees a moving goal is no longer followed, so that the task can end.
const FINAL_APPROACH: f32 = 0.5;
const FINAL_TURN: f32 = 25.0;

pub(super) type Things<'w> =
    ViewBorrow<'w, (&'static Transform, Option<&'static Collider>, Option<&'static MarkerFacing>)>;

#[derive(Query)]
pub(super) struct Performer<'a> {
    pub(super) agenda: &'a mut Agenda,
    walker: &'a mut Walker,
    controls: &'a mut GazeControls,
    cues: &'a mut TaskCues,
    transform: &'a Transform,
}

pub(super) enum Progress {
    Running(Phase),
    Ended(Outcome),
}

impl Performer<'_> {
    pub(super) fn begin(&mut self, job: &Job, things: &Things<'_>, clock: Clock) -> Progress {
        let action = job.task.action();
        if let Some(reason) = self.hindrance(action, things) {
            return Progress::Ended(Outcome::Failed(reason));
        }
        if self.is_delegated(action) {
            return Progress::Running(Phase::WithHost);
        }
        match action {
            Action::GazeOn | Action::GazeFor(_) => self.controls.active = true,
            Action::GazeOff => self.controls.active = false,
            Action::WalkTo(place) => self.walker.order = self.walk_order(place, things),
            Action::TurnTo(place) => self.walker.order = self.turn_order(place, things),
            Action::TurnBy(degrees) => self.walker.order = Some(Order::Turn(degrees)),
            Action::Idle(_) | Action::Play(..) | Action::LookAt(..) => {}
        }
        let phase = match action {
            Action::WalkTo(_) => Phase::Walking,
            Action::TurnTo(_) | Action::TurnBy(_) => Phase::Turning,
            _ => Phase::Timed(clock.after(action.seconds().unwrap_or(0.0))),
        };
        self.check(action, phase, things, clock)
    }

    pub(super) fn check(
        &mut self,
        action: Action,
        phase: Phase,
        things: &Things<'_>,
        clock: Clock,
    ) -> Progress {
        if let Some(reason) = missing_subject(action, things) {
            return Progress::Ended(Outcome::Failed(reason));
        }
        let finished = match (phase, action) {
            (Phase::Timed(end), _) => clock.now() >= end,
            (Phase::WithHost, _) => false,
            _ if self.walker.driver == Driver::Host => {
                return Progress::Ended(Outcome::Failed(MOVED_BY_HOST.into()));
            }
            (Phase::Walking, Action::WalkTo(place)) if self.walker.order.is_none() => {
                self.walker.order = self.arrival_order(place, things);
                return self.check(action, Phase::Turning, things, clock);
            }
            _ => self.walker.order.is_none(),
        };
        if finished { Progress::Ended(Outcome::Succeeded) } else { Progress::Running(phase) }
    }

    /// Undoes what a task that had begun leaves behind, however it ended.
    pub(super) fn wind_up(&mut self, action: Action, phase: Option<Phase>) {
        match (phase, action) {
            (Some(Phase::Walking | Phase::Turning), _) => self.walker.order = None,
            (Some(Phase::Timed(_)), Action::GazeFor(_)) => self.controls.active = false,
            _ => {}
        }
    }

    /// Tells legs, gaze and body what the running tasks want in this tick.
    pub(super) fn direct(&mut self, things: &Things<'_>) {
        self.cues.clear();
        for (job, phase) in &self.agenda.running {
            let action = job.task.action();
            self.cues.subjects.extend(action.place().and_then(Place::thing));
            self.cues.has_head |= matches!(action, Action::Play(..)) && job.layer == TaskLayer::Head;
            match (action, phase, self.walker.order) {
                (_, Phase::WithHost, _) => {}
                (Action::Play(clip, _), ..) => {
                    let playing = job.task.started().map(|since| Playing { clip, layer: job.layer, since });
                    self.cues.clips.extend(playing);
                }
                (Action::LookAt(place, _), ..) => self.cues.look_at = Some(place),
                (Action::WalkTo(place), _, Some(Order::WalkTo(goal)))
                    if (goal - self.transform.position).with_y(0.0).length() > FINAL_APPROACH =>
                {
                    self.walker.order = self.walk_order(place, things);
                }
                (Action::TurnTo(place), _, Some(Order::Turn(left))) if left.abs() > FINAL_TURN => {
                    self.walker.order = self.turn_order(place, things);
                }
                _ => {}
            }
        }
    }

    fn is_delegated(&self, action: Action) -> bool {
        self.agenda.delegated.iter().any(|name| **name == *action.name())
    }

    fn hindrance(&self, action: Action, things: &Things<'_>) -> Option<String> {
        if action.moves_the_body() && !self.is_delegated(action) {
            if self.walker.driver == Driver::Host {
                return Some(MOVED_BY_HOST.into());
            }
            let mut running = self.agenda.running.iter();
            if let Some((other, _)) = running.find(|(job, _)| job.task.action().moves_the_body()) {
                return Some(format!(
                    "{} on the layer {} is moving the agent",
                    other.task,
                    other.layer.name()
                ));
            }
        }
        missing_subject(action, things)
    }

    /// `None` if the agent is there already.
    fn walk_order(&self, place: Place, things: &Things<'_>) -> Option<Order> {
        let here = self.transform.position;
        let Some((transform, Some(collider), _)) = place.thing().and_then(|thing| things.get(thing.0)) else {
            return position_of(place, things).map(Order::WalkTo);
        };
        let edge = collider.placed(*transform).nearest_level_point(here);
        (here.distance(edge) > STAND_OFF).then(|| Order::WalkTo(edge.move_towards(here, STAND_OFF)))
    }

    /// A walker ends up facing a thing, or the way that a marker points.
    fn arrival_order(&self, place: Place, things: &Things<'_>) -> Option<Order> {
        match things.get(place.thing()?.0)? {
            (_, Some(_), _) => self.turn_order(place, things),
            (marker, _, Some(MarkerFacing)) => Some(self.turn_to_yaw(marker.yaw)),
            _ => None,
        }
    }

    fn turn_order(&self, place: Place, things: &Things<'_>) -> Option<Order> {
        bearing(self.transform.position, position_of(place, things)?).map(|yaw| self.turn_to_yaw(yaw))
    }

    fn turn_to_yaw(&self, yaw: f32) -> Order {
        Order::Turn(wrap_degrees(yaw - self.transform.yaw))
    }
}

const MOVED_BY_HOST: &str = "the host moves this agent, and has not taken over this kind of task";

fn position_of(place: Place, things: &Things<'_>) -> Option<Vec3> {
    match place {
        Place::Point(point) => Some(point),
        Place::Thing(thing) => things.get(thing.0).map(|(transform, ..)| transform.position),
    }
}

fn missing_subject(action: Action, things: &Things<'_>) -> Option<String> {
    position_of(action.place()?, things).is_none().then(|| "the thing that it is about was removed".into())
}
