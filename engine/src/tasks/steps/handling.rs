//! The steps that deal with items and seats.

use glam::Vec3;

use super::{Performer, Progress};
use crate::base::{Place, ThingId};
use crate::components::{EyeOffset, Target};
use crate::navigation::{Goal, Seat, Seating, WalkSettings, seat_point};
use crate::spatial::{Collider, PlacedShape};
use crate::tasks::items::{Hands, Uses, place_in_front, set_down, set_holder};
use crate::tasks::queue::Job;
use crate::tasks::step_list::{Facing, Handling, REACH_SECONDS, StepState};

/// The most metres from an agent's middle to the outline of an item that is within reach.
const REACH: f32 = 1.2;
/// The most metres above its eyes that an agent can reach.
const REACH_UP: f32 = 0.7;
/// The most metres below its feet that an agent can reach.
const REACH_DOWN: f32 = 0.5;
/// The most metres from a seated agent's middle to a place that the agent reaches without getting up.
const SEATED_REACH: f32 = 0.9;
/// The metres that a seat may move before the path to the seat is planned again.
const SEAT_DRIFT: f32 = 0.3;
/// The metres in from a table's edge at which an item is put.
const TABLE_INSET: f32 = 0.2;

impl Performer<'_, '_> {
    pub(super) fn handle(
        &self,
        handling: Handling,
        job: &Job,
        step_state: &mut StepState,
        is_first: bool,
    ) -> Progress {
        match handling {
            Handling::CheckItem(item) => self.is_holding(item).map(|_| true),
            Handling::GoToItem(item) | Handling::CheckReach(item) | Handling::Take(item)
                if self.is_holding(item)? =>
            {
                Ok(true)
            }
            Handling::StandUpFor(place) => {
                let stays = self.is_seated() && self.is_in_seated_reach(place)?;
                let mut seating = self.own_component::<Seating>()?;
                seating.wants_to_sit &= stays;
                Ok(seating.is_settled())
            }
            Handling::GoToItem(_) | Handling::GoToPlace(_) | Handling::FacePlace(_) if self.is_seated() => {
                Ok(true)
            }
            Handling::GoToPlace(place) => self.walk(place, job, step_state, is_first),
            Handling::FacePlace(place) => self.turn(Facing::Towards(place), job, is_first),
            Handling::GoToItem(item) => self.walk(Place::Thing(item), job, step_state, is_first),
            Handling::CheckReach(item) => self.check_reach(item).map(|()| true),
            Handling::Take(item) => {
                let has_reached = self.context.clock.has_passed(REACH_SECONDS, step_state.started);
                if has_reached {
                    self.check_reach(item)?;
                    set_holder(self.context.world, item, Some(self.me));
                }
                Ok(has_reached)
            }
            Handling::CheckHeld(item) if self.is_holding(item) == Ok(true) => Ok(true),
            Handling::CheckHeld(item) => Err(format!("it is not holding `{}`", self.name_of(item)?)),
            Handling::Put(item, place) => self.put(item, place).map(|()| true),
            Handling::LeaveOtherSeat(seat) => {
                self.check_seat(seat)?;
                let mut seating = self.own_component::<Seating>()?;
                seating.wants_to_sit = seating.seat.is_some_and(|taken| taken.thing == seat);
                Ok(seating.wants_to_sit || seating.is_settled())
            }
            Handling::GoToSeat(_) if self.is_seated() => Ok(true),
            Handling::GoToSeat(seat) => {
                self.check_seat(seat)?;
                let shape = self.shape_of(seat)?;
                if is_first || shape.centre.distance(step_state.anchor) > SEAT_DRIFT {
                    step_state.anchor = shape.centre;
                    let settings =
                        WalkSettings { speed: job.speed, must_arrive: true, ..WalkSettings::default() };
                    self.start_walk(Goal::Seat { thing: seat, shape }, settings)?;
                }
                self.walker()?.has_finished()
            }
            Handling::SitDown(seat) => {
                self.check_seat(seat)?;
                let (shape, feet) = (self.shape_of(seat)?, self.transform_of(self.me)?.position);
                if !self.is_seated() && !self.nav().can_sit_from(feet, seat, &shape) {
                    return Err(format!("`{}` is out of reach", self.name_of(seat)?));
                }
                let taken = Seat { thing: seat, front: feet, top: seat_point(&shape) };
                let mut seating = self.own_component::<Seating>()?;
                seating.seat.get_or_insert(taken);
                seating.wants_to_sit = true;
                Ok(seating.is_settled())
            }
        }
    }

    /// Returns whether this agent holds the item. Returns an error if the thing is not an item, or another agent holds
    /// it.
    fn is_holding(&self, item: ThingId) -> Result<bool, String> {
        if !self.component_of::<Uses>(item).is_ok_and(|uses| uses.item) {
            return Err(format!("`{}` is no item; give it `item: true`", self.name_of(item)?));
        }
        match self.component_of::<Target>(item)?.holder {
            Some(holder) if holder != self.me => {
                Err(format!("`{}` is held by {}", self.name_of(item)?, self.name_of(holder)?))
            }
            holder => Ok(holder.is_some()),
        }
    }

    fn check_reach(&self, item: ThingId) -> Result<(), String> {
        let me = self.transform_of(self.me)?;
        let shape = self.shape_of(item)?;
        let eyes = me.focal_point(*self.component_of::<EyeOffset>(self.me)?);
        let half = shape.shape.size().y / 2.0;
        let away = shape.nearest_level_point(me.position).distance(me.position);
        let cause = if away > REACH {
            format!("{away:.1} m away; `fetch` walks to it first")
        } else if shape.centre.y - half > eyes.y + REACH_UP {
            "too high".into()
        } else if shape.centre.y + half < me.position.y - REACH_DOWN {
            "too far below".into()
        } else if self.context.space.is_walled(
            eyes,
            shape.centre.with_y(eyes.y.max(shape.centre.y + half)),
            &[Some(item)],
        ) {
            "behind something".into()
        } else {
            return Ok(());
        };
        Err(format!("`{}` is out of reach: {cause}", self.name_of(item)?))
    }

    fn put(&self, item: ThingId, place: Option<Place>) -> Result<(), String> {
        let me = self.transform_of(self.me)?;
        let space = self.context.space;
        let base = match (place, place.and_then(Place::thing)) {
            (_, Some(receiver)) if self.component_of::<Hands>(receiver).is_ok() => {
                set_holder(self.context.world, item, Some(receiver));
                return Ok(());
            }
            (_, Some(table)) if self.component_of::<Collider>(table).is_ok() => {
                let shape = self.shape_of(table)?;
                let top = shape.centre.y + shape.shape.size().y / 2.0;
                let spot = shape
                    .nearest_level_point(me.position)
                    .with_y(top)
                    .move_towards(shape.centre.with_y(top), TABLE_INSET);
                Some(spot).filter(|_| {
                    top < me.position.y
                        + self.component_of::<EyeOffset>(self.me).map_or(0.0, |eye_offset| eye_offset.height)
                })
            }
            (Some(place), _) => Some(self.position_of(place)?)
                .map(|point| point.with_y(space.floor_below(point).unwrap_or(point.y))),
            (None, _) => None,
        };
        set_down(self.context.world, item, base.unwrap_or_else(|| place_in_front(me, space)));
        Ok(())
    }

    fn check_seat(&self, seat: ThingId) -> Result<(), String> {
        if !self.component_of::<Uses>(seat).is_ok_and(|uses| uses.seat) {
            return Err(format!("`{}` is no seat; give it `seat: true`", self.name_of(seat)?));
        }
        let mut sitters = self.context.world.query::<(hecs::Entity, &Seating)>();
        let sitter = sitters.iter().find(|(agent, seating)| {
            *agent != self.me.0 && seating.seat.is_some_and(|taken| taken.thing == seat)
        });
        sitter.map_or(Ok(()), |(agent, _)| {
            Err(format!("`{}` is taken by {}", self.name_of(seat)?, self.name_of(ThingId(agent))?))
        })
    }

    fn is_seated(&self) -> bool {
        self.own_component::<Seating>().is_ok_and(|seating| seating.seat.is_some())
    }

    fn is_in_seated_reach(&self, place: Place) -> Result<bool, String> {
        let thing = place.thing();
        if thing.and_then(|thing| thing.holder_in(self.context.world)) == Some(self.me) {
            return Ok(true);
        }
        let me = self.transform_of(self.me)?;
        let eyes = me.focal_point(*self.component_of::<EyeOffset>(self.me)?);
        let point = match thing.and_then(|thing| self.shape_of(thing).ok()) {
            Some(shape) => shape.nearest_level_point(eyes).with_y(shape.span().1.min(eyes.y)),
            None => self.position_of(place)?,
        };
        let is_at_height = (me.position.y - REACH_DOWN..eyes.y + REACH_UP).contains(&point.y);
        Ok(is_at_height
            && (point - eyes).with_y(0.0).length() <= SEATED_REACH
            && !self.context.space.is_walled(
                eyes,
                (point + Vec3::Y * 0.05).move_towards(eyes, 0.05),
                &[thing],
            ))
    }

    pub(super) fn shape_of(&self, thing: ThingId) -> Result<PlacedShape, String> {
        Ok(self.component_of::<Collider>(thing)?.placed(self.transform_of(thing)?))
    }
}
