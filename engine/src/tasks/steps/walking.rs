//! The steps that walk and turn.

use std::f32::consts::TAU;

use glam::Vec3;
use hecs::RefMut;
use rand::RngExt;

use super::plan::{Begun, Facing};
use super::{Performer, Progress};
use crate::locomotion::{Driver, Goal, Manner, Seating, Walker};
use crate::space::Collider;
use crate::tasks::Action;
use crate::tasks::agenda::Job;
use crate::world::{MarkerFacing, Place, Stream, ThingId, Transform, bearing, wrap_degrees};

/// Metres between an agent's middle and the thing that it walks up to, or puts an item on.
const STAND_OFF: f32 = 0.6;
/// Metres that a goal may move before the way to it is planned again.
const DRIFT: f32 = 0.3;
/// Within these metres and degrees a moving goal is no longer followed, so that the task can end.
const FINAL_APPROACH: f32 = 1.2;
const FINAL_TURN: f32 = 25.0;
/// Degrees to the side beyond which an arm cannot point.
const BEHIND: f32 = 80.0;
const WANDER_TRIES: usize = 30;

/// What an agent's wandering starts from.
pub(crate) struct Roaming {
    pub(crate) home: Vec3,
    pub(crate) random: Stream,
}

impl<'d> Performer<'_, 'd> {
    pub(super) fn legs(&self) -> Result<RefMut<'d, Walker>, String> {
        let walker = self.own::<Walker>()?;
        if walker.driver == Driver::Host {
            return Err("the host moves this agent, and has not taken over this kind of task".into());
        }
        Ok(walker)
    }

    pub(super) fn set_off(&self, goal: Goal, manner: Manner) -> Result<(), String> {
        self.legs()?.walk(goal, manner, &mut *self.own::<Transform>()?, self.desk.terrain)
    }

    pub(super) fn walk(&self, place: Place, job: &Job, begun: &mut Begun, is_first: bool) -> Progress {
        let (here, there) = (self.transform_of(self.me)?.position, self.position_of(place)?);
        let has_drifted =
            there.distance(begun.anchor) > DRIFT && (there - here).with_y(0.0).length() > FINAL_APPROACH;
        if is_first || has_drifted {
            begun.anchor = there;
            let mut manner =
                Manner { speed: job.speed, within: job.within.unwrap_or(0.0), carries_on: false };
            let goal = match self.body_at(place) {
                Some(thing) => {
                    let shape = self.shape_of(thing)?;
                    let gap = job.within.map_or(STAND_OFF, |within| within.min(STAND_OFF));
                    manner.within = (manner.within - gap).max(0.0);
                    Goal::Beside { thing, shape, gap }
                }
                None => {
                    manner.carries_on = self.walks_on_after(job, place);
                    if let Action::Deliver(..) = job.task.action() {
                        manner.within = STAND_OFF;
                    }
                    Goal::Point(there)
                }
            };
            self.set_off(goal, manner)?;
        }
        self.legs()?.has_finished()
    }

    /// The thing that is walked up to, not onto: the place itself, or the solid that it lies in.
    fn body_at(&self, place: Place) -> Option<ThingId> {
        const KNEE: f32 = 0.55;
        let thing = place.thing().filter(|&thing| self.part_of::<Collider>(thing).is_ok());
        thing.or_else(|| self.desk.terrain.space.solid_at(self.position_of(place).ok()? + Vec3::Y * KNEE))
    }

    fn walks_on_after(&self, job: &Job, place: Place) -> bool {
        let turns_there = place.thing().is_some_and(|marker| self.part_of::<MarkerFacing>(marker).is_ok());
        let next = self.agenda.next_on(job.layer).map(|index| self.agenda.queued[index].task.action());
        let (Action::WalkTo(_), Some(&Action::WalkTo(onward))) = (job.task.action(), next) else {
            return false;
        };
        // A walk that will fail at once must not cut this one short.
        let can_go_on = || {
            let goal = match self.body_at(onward) {
                Some(thing) => Goal::Beside { thing, shape: self.shape_of(thing).ok()?, gap: STAND_OFF },
                None => Goal::Point(self.position_of(onward).ok()?),
            };
            Some(self.desk.terrain.can_reach(self.position_of(place).ok()?, goal))
        };
        !turns_there && can_go_on() == Some(true)
    }

    pub(super) fn wander(&self, radius: f32, job: &Job, is_first: bool) -> Progress {
        if is_first {
            self.legs()?;
            let mut roaming = self.own::<Roaming>()?;
            let manner = Manner { speed: job.speed, within: job.within.unwrap_or(0.0), carries_on: false };
            let found = (0..WANDER_TRIES).any(|_| {
                let (x, z) = roaming.random.random_range(0.0..TAU).sin_cos();
                let point =
                    roaming.home + Vec3::new(x, 0.0, z) * radius * roaming.random.random::<f32>().sqrt();
                self.set_off(Goal::Point(point), manner).is_ok()
            });
            if !found {
                return Err(format!("it found nowhere to go within {radius} m of where it began"));
            }
        }
        self.legs()?.has_finished()
    }

    pub(super) fn turn(&self, facing: Facing, job: &Job, is_first: bool) -> Progress {
        let (me, mut legs) = (self.transform_of(self.me)?, self.legs()?);
        if is_first || (matches!(facing, Facing::Towards(_)) && legs.left_to_turn().abs() > FINAL_TURN) {
            let to_yaw = |yaw: f32| wrap_degrees(yaw - me.yaw);
            let towards = |place| Ok::<_, String>(bearing(me.position, self.position_of(place)?).map(to_yaw));
            let degrees = match facing {
                Facing::By(degrees) => Some(degrees),
                Facing::Towards(place) => towards(place)?,
                Facing::As(_) if self.own::<Seating>()?.seat.is_some() => None,
                Facing::As(thing) => Some(to_yaw(self.transform_of(thing)?.yaw)),
                Facing::OnArrivalAt(place) => match (self.body_at(place), place.thing()) {
                    (Some(_), _) => towards(place)?,
                    (_, Some(marker)) if self.part_of::<MarkerFacing>(marker).is_ok() => {
                        Some(to_yaw(self.transform_of(marker)?.yaw))
                    }
                    _ => None,
                },
            };
            let Some(degrees) = degrees else {
                legs.stop();
                return Ok(true);
            };
            legs.turn(degrees, job.speed.filter(|_| !job.task.action().walks()));
        }
        legs.has_finished()
    }

    pub(super) fn turn_if_behind(&self, place: Place, job: &Job, is_first: bool) -> Progress {
        let me = self.transform_of(self.me)?;
        let is_behind = bearing(me.position, self.position_of(place)?)
            .is_some_and(|yaw| wrap_degrees(yaw - me.yaw).abs() > BEHIND);
        let is_free = !self.legs_are_taken() && self.legs().is_ok() && self.own::<Seating>()?.seat.is_none();
        if is_free && (is_behind || !is_first) {
            self.turn(Facing::Towards(place), job, is_first)
        } else {
            Ok(true)
        }
    }
}
