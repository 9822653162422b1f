//! The steps that walk and turn.

use glam::Vec3;
use hecs::RefMut;
use rand::SeedableRng;

use super::{Performer, Progress};
use crate::base::{Place, Rng, ThingId, bearing, in_disc, wrap_degrees};
use crate::components::{MarkerFacing, Transform};
use crate::navigation::{Driver, Goal, Roam, Seating, WalkSettings, Walker};
use crate::spatial::Collider;
use crate::tasks::Action;
use crate::tasks::queue::Job;
use crate::tasks::step_list::{Begun, Errand, Facing, STAND_OFF};

/// Metres that a goal may move before the way to it is planned again.
const DRIFT: f32 = 0.3;
/// Within these metres and degrees a moving goal is no longer followed, so that a task with no `within` can end.
const FINAL_APPROACH: f32 = 1.2;
const FINAL_TURN: f32 = 25.0;
/// Metres beyond `within` from which a walker keeps up its pace to catch a moving goal.
const CLOSING_IN: f32 = 2.5;
/// Degrees to the side beyond which an arm cannot point.
const BEHIND: f32 = 80.0;

/// What an agent's wandering starts from.
pub(crate) struct Roaming {
    pub(crate) home: Vec3,
    pub(crate) random: Rng,
}

impl<'d> Performer<'_, 'd> {
    pub(super) fn legs(&self) -> Result<RefMut<'d, Walker>, String> {
        let walker = self.own::<Walker>()?;
        if walker.driver == Driver::Host {
            return Err("the host moves this agent, and has not taken over this kind of task".into());
        }
        Ok(walker)
    }

    fn is_walked_by_host(&self) -> bool {
        self.context.host_tasks.walks(self.me, self.context.world)
    }

    pub(super) fn set_off(&self, goal: Goal, manner: WalkSettings) -> Result<(), String> {
        self.legs()?.walk(goal, manner, &mut *self.own::<Transform>()?, self.context.terrain)
    }

    pub(super) fn walk(&self, place: Place, job: &Job, begun: &mut Begun, is_first: bool) -> Progress {
        if self.is_walked_by_host() {
            begun.errand = if is_first { Errand::To(place) } else { begun.errand };
            return Ok(begun.errand == Errand::Done);
        }
        let (here, there) = (self.transform_of(self.me)?.position, self.position_of(place)?);
        let (drift, apart) = (there.distance(begun.anchor), (there - here).with_y(0.0).length());
        // Slowing down for where a moving thing was would never bring the agent within reach of where it is.
        let is_closing_in =
            !is_first && drift > 0.0 && job.within.is_some_and(|within| apart < within + CLOSING_IN);
        if is_closing_in && self.is_within(place, job)? {
            return Ok(true);
        }
        if is_first || (drift > DRIFT && (apart > FINAL_APPROACH || is_closing_in)) {
            begun.anchor = there;
            let within =
                job.within.map(|within| if is_closing_in { (within - DRIFT).max(0.0) } else { within });
            let mut manner =
                WalkSettings { speed: job.speed, within: within.unwrap_or(0.0), carries_on: is_closing_in };
            let goal = match self.body_at(place) {
                Some(thing) => {
                    let shape = self.shape_of(thing)?;
                    let gap = within.map_or(STAND_OFF, |within| within.min(STAND_OFF));
                    manner.within = (manner.within - gap).max(0.0);
                    Goal::Beside { thing, shape, gap }
                }
                None => {
                    manner.carries_on |= self.walks_on_after(job, place);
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

    fn is_within(&self, place: Place, job: &Job) -> Result<bool, String> {
        let Some((thing, within)) = self.body_at(place).zip(job.within) else { return Ok(false) };
        let chest = self.transform_of(self.me)?.position + Vec3::Y;
        let (shape, space) = (self.shape_of(thing)?, self.context.terrain.space);
        let outline = shape.nearest_level_point(chest);
        Ok(chest.distance(outline) <= within && !space.is_walled(chest, shape.centre, &[Some(thing)]))
    }

    /// The thing that is walked up to, not onto: the place itself, or the solid that it lies in.
    fn body_at(&self, place: Place) -> Option<ThingId> {
        const KNEE: f32 = 0.55;
        let thing = place.thing().filter(|&thing| self.part_of::<Collider>(thing).is_ok());
        thing.or_else(|| self.context.terrain.space.solid_at(self.position_of(place).ok()? + Vec3::Y * KNEE))
    }

    fn walks_on_after(&self, job: &Job, place: Place) -> bool {
        let turns_there = place.thing().is_some_and(|marker| self.part_of::<MarkerFacing>(marker).is_ok());
        let next =
            self.task_queue.next_on(job.layer).map(|index| self.task_queue.queued[index].task.action());
        let (Action::WalkTo(_), Some(&Action::WalkTo(onward))) = (job.task.action(), next) else {
            return false;
        };
        // A walk that will fail at once must not cut this one short.
        let can_go_on = || {
            let goal = match self.body_at(onward) {
                Some(thing) => Goal::Beside { thing, shape: self.shape_of(thing).ok()?, gap: STAND_OFF },
                None => Goal::Point(self.position_of(onward).ok()?),
            };
            Some(self.context.terrain.can_reach(self.position_of(place).ok()?, goal))
        };
        !turns_there && can_go_on() == Some(true)
    }

    pub(super) fn wander(&self, radius: f32, job: &Job, begun: &mut Begun, is_first: bool) -> Progress {
        if self.is_walked_by_host() {
            if is_first {
                let (here, Roaming { home, random }) =
                    (self.transform_of(self.me)?.position, &mut *self.own()?);
                let reachable = self.context.terrain.random_point(here, *home, radius, random);
                begun.errand =
                    Errand::To(Place::Point(reachable.unwrap_or_else(|| *home + in_disc(radius, random))));
            }
            return Ok(begun.errand == Errand::Done);
        }
        if is_first {
            let (mut legs, Roaming { home, random }) = (self.legs()?, &mut *self.own()?);
            let manner =
                WalkSettings { speed: job.speed, within: job.within.unwrap_or(0.0), carries_on: false };
            legs.roam(Roam { home: *home, radius, random: Rng::from_rng(random), manner });
        }
        self.legs()?.has_finished()
    }

    pub(super) fn turn(&self, facing: Facing, job: &Job, is_first: bool) -> Progress {
        // How it stands after a walk is then the game's affair.
        if job.task.action().walks() && self.is_walked_by_host() {
            return Ok(true);
        }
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
