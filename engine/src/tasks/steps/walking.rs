//! The steps that walk and turn.

use glam::{Vec3, Vec3Swizzles};
use hecs::RefMut;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Performer, Progress, REMOVED};
use crate::base::{Place, Rng, ThingId, bearing, in_disc, wrap_degrees};
use crate::components::{MarkerArea, MarkerFacing, Transform};
use crate::navigation::{Goal, HostMovement, Roam, Seating, WalkSettings, Walker};
use crate::spatial::Collider;
use crate::tasks::Action;
use crate::tasks::queue::Job;
use crate::tasks::step_list::{Facing, HostWalk, STAND_OFF, StepState};

/// The metres that a goal may move before the path to the goal is planned again.
const DRIFT: f32 = 0.3;
/// Within this many metres a moving goal is no longer tracked, so that a task with no `within` can end.
const FINAL_APPROACH: f32 = 1.2;
/// Within this many degrees a turn no longer tracks a moving goal, so that the turn can end.
const FINAL_TURN: f32 = 25.0;
/// The metres beyond `within` from which a walker keeps up its speed to catch a moving goal.
const CLOSING_IN: f32 = 2.5;
/// The degrees to the side beyond which an arm cannot point.
const BEHIND: f32 = 80.0;
/// The height above a place, in metres, at which a solid thing counts as being on that place.
const KNEE: f32 = 0.55;
/// The random places in an area that a walker tries before it settles for the middle.
const AREA_TRIES: usize = 32;

/// The centre of an agent's wandering, and the random stream from which its goals are drawn.
#[derive(Serialize, Deserialize)]
pub(crate) struct Roaming {
    pub(crate) home: Vec3,
    pub(crate) random: Rng,
}

impl<'d> Performer<'_, 'd> {
    pub(super) fn walker(&self) -> Result<RefMut<'d, Walker>, String> {
        if self.context.world.satisfies::<&HostMovement>(self.me.0) {
            return Err("the host moves this agent, and has not taken over this kind of task".into());
        }
        self.own_component::<Walker>()
    }

    fn is_walked_by_host(&self) -> bool {
        self.context.host_tasks.walks(self.me, self.context.world)
    }

    pub(super) fn start_walk(&self, goal: Goal, settings: WalkSettings) -> Result<(), String> {
        let nav = self.nav();
        self.walker()?.walk(goal, settings, &mut *self.own_component::<Transform>()?, nav)
    }

    pub(super) fn walk(
        &self,
        place: Place,
        job: &Job,
        step_state: &mut StepState,
        is_first: bool,
    ) -> Progress {
        if self.is_walked_by_host() {
            step_state.host_walk = if is_first { HostWalk::To(place) } else { step_state.host_walk };
            return Ok(step_state.host_walk == HostWalk::Done);
        }
        let here = self.transform_of(self.me)?.position;
        let there = job.goal_at(place, self.context.world).ok_or(REMOVED)?;
        let drift = there.distance(step_state.anchor);
        let apart = (there - here).with_y(0.0).length();
        // Slowing down for where a moving thing was would never bring the agent within reach of where it is.
        let is_closing_in =
            !is_first && drift > 0.0 && job.within.is_some_and(|within| apart < within + CLOSING_IN);
        if is_closing_in && self.is_within(place, job)? {
            return Ok(true);
        }
        if is_first || (drift > DRIFT && (apart > FINAL_APPROACH || is_closing_in)) {
            step_state.anchor = there;
            let within =
                job.within.map(|within| if is_closing_in { (within - DRIFT).max(0.0) } else { within });
            let mut settings = WalkSettings {
                speed: job.speed,
                within: within.unwrap_or(0.0),
                carries_on: is_closing_in,
                ..WalkSettings::default()
            };
            let goal = match self.body_at(place) {
                Some(thing) => {
                    let shape = self.shape_of(thing)?;
                    let gap = within.map_or(STAND_OFF, |within| within.min(STAND_OFF));
                    settings.within = (settings.within - gap).max(0.0);
                    settings.must_arrive =
                        matches!(job.task.action(), Action::Fetch(_) | Action::Deliver(..));
                    Goal::Beside { thing, shape, gap }
                }
                None => {
                    if let Some(onward) = self.next_goal(job, place) {
                        settings.carries_on = true;
                        settings.onward = (onward - there).xz().normalize_or_zero();
                    }
                    if let Action::Deliver(..) = job.task.action() {
                        settings.within = STAND_OFF;
                    }
                    Goal::Point(there)
                }
            };
            self.start_walk(goal, settings)?;
        }
        self.walker()?.has_finished()
    }

    /// Draws a free place in a marker's area, and returns its offset from the marker. Returns `None` for any other place.
    pub(super) fn draw_in_area(&self, place: Place) -> Option<Vec3> {
        let MarkerArea(size) = *self.component_of::<MarkerArea>(place.thing()?).ok()?;
        let (centre, here) = (self.position_of(place).ok()?, self.transform_of(self.me).ok()?.position);
        let random = &mut self.own_component::<Roaming>().ok()?.random;
        let mut offsets = (0..AREA_TRIES).map(|_| {
            let share = Vec3::new(random.random_range(-0.5..0.5), 0.0, random.random_range(-0.5..0.5));
            let point = centre + share * Vec3::new(size.x, 0.0, size.y);
            point.with_y(self.context.space.floor_near(point).unwrap_or(point.y)) - centre
        });
        let is_free = |&offset: &Vec3| {
            self.context.space.solid_at(centre + offset + Vec3::Y * KNEE).is_none()
                && (self.is_walked_by_host() || self.nav().can_reach(here, Goal::Point(centre + offset)))
        };
        offsets.find(is_free)
    }

    fn is_within(&self, place: Place, job: &Job) -> Result<bool, String> {
        let Some((thing, within)) = self.body_at(place).zip(job.within) else { return Ok(false) };
        let chest = self.transform_of(self.me)?.position + Vec3::Y;
        let shape = self.shape_of(thing)?;
        let outline = shape.nearest_level_point(chest);
        Ok(chest.distance(outline) <= within
            && self.nav().has_clear_reach(chest - Vec3::Y, Some(thing), shape))
    }

    /// Returns the thing that the agent walks up to rather than onto: the place itself, or the solid in which the place
    /// lies.
    fn body_at(&self, place: Place) -> Option<ThingId> {
        if place.thing().is_some_and(|marker| self.component_of::<MarkerArea>(marker).is_ok()) {
            return None;
        }
        let thing = place.thing().filter(|&thing| self.component_of::<Collider>(thing).is_ok());
        thing.or_else(|| self.context.space.solid_at(self.position_of(place).ok()? + Vec3::Y * KNEE))
    }

    /// Returns the goal of the next task, if that is a walk which goes on from `place` without a stop.
    fn next_goal(&self, job: &Job, place: Place) -> Option<Vec3> {
        let turns_there =
            place.thing().is_some_and(|marker| self.component_of::<MarkerFacing>(marker).is_ok());
        let next =
            self.task_queue.next_on(job.layer).map(|index| self.task_queue.queued[index].task.action());
        let (Action::WalkTo(_), Some(&Action::WalkTo(onward))) = (job.task.action(), next) else {
            return None;
        };
        let there = self.position_of(onward).ok().filter(|_| !turns_there)?;
        let goal = match self.body_at(onward) {
            Some(thing) => Goal::Beside { thing, shape: self.shape_of(thing).ok()?, gap: STAND_OFF },
            None => Goal::Point(there),
        };
        // A next walk that will fail at once must not cut this walk short.
        self.nav().can_reach(self.position_of(place).ok()?, goal).then_some(there)
    }

    pub(super) fn wander(
        &self,
        radius: f32,
        job: &Job,
        step_state: &mut StepState,
        is_first: bool,
    ) -> Progress {
        if self.is_walked_by_host() {
            if is_first {
                let here = self.transform_of(self.me)?.position;
                let Roaming { home, random } = &mut *self.own_component()?;
                let reachable = self.nav().random_point(here, *home, radius, random);
                step_state.host_walk =
                    HostWalk::To(Place::Point(reachable.unwrap_or_else(|| *home + in_disc(radius, random))));
            }
            return Ok(step_state.host_walk == HostWalk::Done);
        }
        if is_first {
            let mut walker = self.walker()?;
            let Roaming { home, random } = &mut *self.own_component()?;
            let settings = WalkSettings {
                speed: job.speed,
                within: job.within.unwrap_or(0.0),
                carries_on: false,
                ..WalkSettings::default()
            };
            walker.roam(Roam { home: *home, radius, random: Rng::from_rng(random), settings });
        }
        self.walker()?.has_finished()
    }

    pub(super) fn turn(&self, facing: Facing, job: &Job, is_first: bool) -> Progress {
        // When the game does the walking, the game also decides which way the agent faces afterwards.
        if job.task.action().walks() && self.is_walked_by_host() {
            return Ok(true);
        }
        let me = self.transform_of(self.me)?;
        let mut walker = self.walker()?;
        if is_first || (matches!(facing, Facing::Towards(_)) && walker.left_to_turn().abs() > FINAL_TURN) {
            let to_yaw = |yaw: f32| wrap_degrees(yaw - me.yaw);
            let towards = |place| Ok::<_, String>(bearing(me.position, self.position_of(place)?).map(to_yaw));
            let degrees = match facing {
                Facing::By(degrees) => Some(degrees),
                Facing::Towards(place) => towards(place)?,
                Facing::As(_) if self.own_component::<Seating>()?.seat.is_some() => None,
                Facing::As(thing) => Some(to_yaw(self.transform_of(thing)?.yaw)),
                Facing::OnArrivalAt(place) => match (self.body_at(place), place.thing()) {
                    (Some(_), _) => towards(place)?,
                    (_, Some(marker)) if self.component_of::<MarkerFacing>(marker).is_ok() => {
                        Some(to_yaw(self.transform_of(marker)?.yaw))
                    }
                    _ => None,
                },
            };
            let Some(degrees) = degrees else {
                walker.stop();
                return Ok(true);
            };
            walker.turn(degrees, job.speed.filter(|_| !job.task.action().walks()));
        }
        walker.has_finished()
    }

    pub(super) fn turn_if_behind(&self, place: Place, job: &Job, is_first: bool) -> Progress {
        let me = self.transform_of(self.me)?;
        let is_behind = bearing(me.position, self.position_of(place)?)
            .is_some_and(|yaw| wrap_degrees(yaw - me.yaw).abs() > BEHIND);
        let is_free = !self.is_walker_taken()
            && self.walker().is_ok()
            && self.own_component::<Seating>()?.seat.is_none();
        if is_free && (is_behind || !is_first) {
            self.turn(Facing::Towards(place), job, is_first)
        } else {
            Ok(true)
        }
    }
}
