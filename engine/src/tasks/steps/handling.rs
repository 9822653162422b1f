//! The steps that deal with items and seats.

use glam::Vec3;

use super::{Performer, Progress};
use crate::base::{Angles, Place, ThingId};
use crate::components::{EyeOffset, Target};
use crate::navigation::{Goal, Seat, Seating, WalkSettings};
use crate::spatial::{Collider, PlacedShape};
use crate::tasks::items::{Hands, Uses, place_in_front, set_down, set_holder};
use crate::tasks::queue::Job;
use crate::tasks::step_list::{Handling, REACH_SECONDS, StepState};

/// The most metres from an agent's middle to the outline of an item that is within reach.
const REACH: f32 = 1.2;
/// The most metres above its eyes that an agent can reach.
const REACH_UP: f32 = 0.7;
/// The most metres below its feet that an agent can reach.
const REACH_DOWN: f32 = 0.5;
/// The metres in front of a seat from which an agent sits down.
const SEAT_FRONT: f32 = 0.35;
/// The metres behind a seat's front edge at which an agent sits.
const SEAT_DEPTH: f32 = 0.24;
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
            Handling::GoToSeat(_) if self.own_component::<Seating>()?.seat.is_some() => Ok(true),
            Handling::GoToSeat(seat) => {
                if is_first {
                    let front = self.on_seat(seat, -SEAT_FRONT)?;
                    let floor = front.with_y(front.y - self.shape_of(seat)?.shape.size().y);
                    self.start_walk(
                        Goal::Point(floor),
                        WalkSettings { speed: job.speed, ..WalkSettings::default() },
                    )?;
                }
                self.walker()?.has_finished()
            }
            Handling::SitDown(seat) => {
                self.check_seat(seat)?;
                let taken = Seat {
                    thing: seat,
                    front: self.transform_of(self.me)?.position,
                    top: self.on_seat(seat, SEAT_DEPTH)?,
                };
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
        } else if self.context.nav.space.is_walled(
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
        let space = self.context.nav.space;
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

    /// Returns the point, at the height of a seat's top, that is `depth` metres behind the middle of the seat's front
    /// edge.
    fn on_seat(&self, seat: ThingId, depth: f32) -> Result<Vec3, String> {
        let PlacedShape { shape, centre, yaw } = self.shape_of(seat)?;
        let half = shape.size() / 2.0;
        Ok(centre + Vec3::Y * half.y + Angles { yaw, pitch: 0.0 }.direction() * (half.z - depth).max(0.0))
    }

    pub(super) fn shape_of(&self, thing: ThingId) -> Result<PlacedShape, String> {
        Ok(self.component_of::<Collider>(thing)?.placed(self.transform_of(thing)?))
    }
}
