//! The calls by which a game moves things.

use glam::{Vec3, Vec3Swizzles};

use crate::base::{AgentId, ThingId};

use crate::components::Transform;
use crate::config::Number;
use crate::navigation::{HostMovement, Mover, OnRoute, Seating, Walker};
use crate::scene::{EYE_HEIGHT, agent_shape};
use crate::simulation::error::{checked, checked_point, checked_yaw, refused};
use crate::simulation::host_moves::note_teleport;
use crate::simulation::{Error, Simulation};
use crate::spatial::{Collider, Shape};

/// Metres from above the feet.
const LEAN: Number = Number::between(0.0, 100.0);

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
        self.moves.cancel(thing);
        self.frames.forget(thing);
        self.put::<OnRoute>(thing, None);
        self.note_moved(thing);
        note_teleport(&mut self.world, thing, from, to, self.clock);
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
        if let Ok((host, seating, collider)) =
            self.world.query_one_mut::<(&mut HostMovement, &Seating, &mut Collider)>(thing.0)
        {
            host.eyes = Some(from_feet);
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
        self.part_mut::<HostMovement>(self.hosted(agent)?)?.set_route(corners);
        Ok(())
    }

    /// The corners that an agent has yet to pass, whoever moves it.
    pub fn route(&self, agent: AgentId) -> Result<Vec<Vec3>, Error> {
        let mut query = self.world.query_one::<(&Transform, Mover<'_>)>(agent.0);
        let (transform, mover) = query.get().map_err(|_| Error::Removed)?;
        Ok(mover.route(transform.position, &self.space))
    }

    fn hosted(&self, agent: AgentId) -> Result<ThingId, Error> {
        if self.world.satisfies::<&HostMovement>(agent.0) {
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
        let (is_walked, has_route) = (walker.is_some(), route.is_some());
        self.frames.transforms.remove(thing);
        if has_route {
            self.put::<OnRoute>(thing, None);
        }
        Ok((!is_walked).then(|| self.moves.destination_mut(thing, now)))
    }

    /// Teleports each thing over the first share of its move, for a frame that is too long to be played whole.
    pub(crate) fn skip_moves(&mut self, share: f32) {
        self.moves.skip(&mut self.world, share, self.clock);
    }
}
