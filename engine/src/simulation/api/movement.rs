//! Things that a game moves.
//!
//! Its frames do not line up with ticks. If a tick simply took the latest position, a steady walk
//! would seem to stop and start, so each tick takes its own share of the frame's move.

use glam::{Vec3, Vec3Swizzles};

use crate::attention::AttentionState;
use crate::base::{AgentId, ThingId};
use crate::body::Body;
use crate::components::Transform;
use crate::config::Number;
use crate::motion::Motion;
use crate::navigation::{Driver, OnRoute, Seating, Walker};
use crate::scene::{EYE_HEIGHT, agent_shape};
use crate::simulation::error::{checked, checked_point, checked_yaw, refused};
use crate::simulation::{Error, Simulation};
use crate::spatial::{Collider, Shape};

/// Metres from above the feet.
const LEAN: Number = Number::between(0.0, 100.0);

/// A move that the ticks have not yet caught up with.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    /// At the start of the frame, and at its end.
    from: Transform,
    pub(crate) to: Transform,
}

impl Simulation {
    /// Says where an agent's feet, or any other thing's centre, are at the end of the coming frame.
    ///
    /// The frame's ticks take it there evenly, and that draws the eye as any motion does. A target
    /// leaves its route. An agent that the engine walks is put there at once.
    pub fn set_position(&mut self, thing: impl Into<ThingId>, position: Vec3) -> Result<(), Error> {
        let (thing, position) = (thing.into(), checked_point(position)?);
        match self.begin_move(thing)? {
            Some(wanted) => wanted.position = position,
            None => self.put_at(thing, position)?,
        }
        Ok(())
    }

    /// Sets the yaw, in degrees, that the thing reaches at the end of the next frame.
    pub fn set_yaw(&mut self, thing: impl Into<ThingId>, yaw: f32) -> Result<(), Error> {
        let (thing, yaw) = (thing.into(), checked_yaw(yaw)?);
        match self.begin_move(thing)? {
            Some(wanted) => wanted.yaw = yaw,
            None => self.turn_at_once(thing, yaw)?,
        }
        Ok(())
    }

    /// Puts a thing somewhere at once, and nobody takes it for motion. Looks by it and at it end
    /// unless the two are still near each other.
    pub fn teleport(&mut self, thing: impl Into<ThingId>, position: Vec3, yaw: f32) -> Result<(), Error> {
        let thing = thing.into();
        let to = Transform { position: checked_point(position)?, yaw: checked_yaw(yaw)? };
        let from = std::mem::replace(&mut *self.part_mut::<Transform>(thing)?, to);
        self.moves.remove(thing);
        self.frames.forget(thing);
        self.put::<OnRoute>(thing, None);
        self.note_moved(thing);
        self.leap(thing, from, to);
        Ok(())
    }

    /// Says where the eyes of an agent that the game moves are, in world space, as it crouches or leans.
    ///
    /// Call it after [`set_position`](Self::set_position) and [`set_yaw`](Self::set_yaw). They keep that
    /// place on the body until the next call, and the agent is as much shorter to those who look for it.
    pub fn set_eyes(&mut self, agent: AgentId, eyes: Vec3) -> Result<(), Error> {
        let thing = self.hosted(agent)?;
        let body = self.shown_transform(thing, *self.part_of_target::<Transform>(thing)?);
        let from_feet = body.rotation().inverse() * (checked_point(eyes)? - body.position);
        checked("the eyes' height above the feet", EYE_HEIGHT, from_feet.y)?;
        checked("the eyes' distance from above the feet", LEAN, from_feet.xz().length())?;
        if let Ok((walker, seating, collider)) =
            self.world.query_one_mut::<(&mut Walker, &Seating, &mut Collider)>(thing.0)
        {
            walker.set_eyes(from_feet);
            let [standing, now] =
                [seating.eye_height, from_feet.y].map(|height| agent_shape(height).0.size());
            let (radius, height) = (standing.x.min(now.y) / 2.0, now.y);
            (collider.shape, collider.lift) = (Shape::Capsule { radius, height }, height / 2.0);
            self.space.tags.note_eye_height(thing, from_feet.y);
        }
        Ok(())
    }

    /// Says by which corners an agent that the game moves is about to walk, the next one first.
    ///
    /// Its head then leads into turns, and `path_gaze` looks along the way and weighs its slope.
    /// Corners drop out as they are passed. With none, the agent is taken to go straight on.
    pub fn set_route(&mut self, agent: AgentId, corners: &[Vec3]) -> Result<(), Error> {
        corners.iter().try_for_each(|&corner| checked_point(corner).map(drop))?;
        self.part_mut::<Walker>(self.hosted(agent)?)?.set_route(corners);
        Ok(())
    }

    /// The corners that an agent has yet to pass, whoever moves it.
    pub fn route(&self, agent: AgentId) -> Result<Vec<Vec3>, Error> {
        let feet = self.part_of_target::<Transform>(agent.into())?.position;
        Ok(self.part_of_target::<Walker>(agent.into())?.route(feet, &self.space))
    }

    fn hosted(&self, agent: AgentId) -> Result<ThingId, Error> {
        if self.part_of_target::<Walker>(agent.into())?.driver == Driver::Host {
            return Ok(agent.into());
        }
        let name = self.thing(agent)?.name;
        Err(refused(format!("the engine moves `{name}`; give it `driver: Host`")))
    }

    /// Gives where the thing is to end the frame. `None` for an agent that the engine walks.
    fn begin_move(&mut self, thing: ThingId) -> Result<Option<&mut Transform>, Error> {
        let (&now, walker, route) =
            (self.world.query_one_mut::<(&Transform, Option<&Walker>, Option<&OnRoute>)>(thing.0))
                .map_err(|_| Error::Removed)?;
        let (is_walked, has_route) = (walker.is_some_and(|it| it.driver != Driver::Host), route.is_some());
        self.frames.forget_transform(thing);
        if has_route {
            self.put::<OnRoute>(thing, None);
        }
        Ok((!is_walked).then(|| &mut self.moves.get_or_insert(thing, Move { from: now, to: now }).to))
    }

    /// Takes each thing to where it is at this share of the frame.
    pub(crate) fn follow_moves(&mut self, share: f32) {
        // Wherever the scene had put them, a game's things start where it has them.
        if !self.clock.has_started() {
            self.skip_moves(1.0);
        }
        let mut transforms = self.world.view_mut::<&mut Transform>();
        self.moves.retain(|thing, &mut Move { from, to }| {
            let has_arrived = share >= 1.0 || from == to;
            let transform = transforms.get_mut(thing.0);
            transform.map(|it| *it = if has_arrived { to } else { from.towards(to, share) }).is_some()
                && !has_arrived
        });
    }

    /// Leaps over the first share of each move, for a frame that is too long to be played whole.
    pub(crate) fn skip_moves(&mut self, share: f32) {
        let mut moves = std::mem::take(&mut self.moves);
        moves.retain(|thing, Move { from, to }| {
            let before = *from;
            *from = if share >= 1.0 { *to } else { from.towards(*to, share) };
            let Ok(transform) = self.world.query_one_mut::<&mut Transform>(thing.0) else { return false };
            if before != *from {
                let before = std::mem::replace(transform, *from);
                self.leap(thing, before, *from);
            }
            true
        });
        self.moves = moves;
    }

    /// What the frame's ticks have left of each move is for the next tick.
    pub(crate) fn end_moves(&mut self) {
        self.moves.retain(|_, Move { from, to }| {
            *from = *to;
            true
        });
    }

    fn leap(&mut self, thing: ThingId, from: Transform, to: Transform) {
        self.wake_attention(thing);
        if let Ok(motion) = self.world.query_one_mut::<&mut Motion>(thing.0) {
            motion.teleport(from, to, self.clock);
        }
        if let Ok((walker, attention, body)) =
            self.world.query_one_mut::<(&mut Walker, &mut AttentionState, &mut Body)>(thing.0)
        {
            walker.note_teleport();
            body.teleport(from, to);
            if self.clock.has_started() {
                attention.note_teleport(self.clock);
            }
        }
    }
}
