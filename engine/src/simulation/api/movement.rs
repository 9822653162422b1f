//! The calls by which a game moves things.

use glam::{Quat, Vec3, Vec3Swizzles};

use crate::base::{AgentId, TURN, ThingId};
use crate::components::{Tilt, Transform};
use crate::config::Number;
use crate::motion::Motion;
use crate::navigation::{HostMovement, Mover, OnRoute, Seating, Walker};
use crate::scene::{EYE_HEIGHT, agent_shape};
use crate::simulation::error::{checked, checked_point, checked_yaw, refused_as};
use crate::simulation::host_moves::note_teleport;
use crate::simulation::{Error, ErrorKind, Simulation};
use crate::spatial::{Collider, Shape};

/// The range of the eyes' horizontal distance from the feet, in metres.
const LEAN: Number = Number::between(0.0, 100.0);
/// The range is wide, because interpolation often leaves a quaternion a little short.
const ROTATION_LENGTH: Number = Number::between(0.5, 2.0);

/// Where a thing is to be at the end of the next frame, for [`Simulation::set_transforms`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The thing that is moved.
    pub thing: ThingId,
    /// The position of an agent's feet, or of any other thing's centre, in world space.
    pub position: Vec3,
    /// The thing's rotation in world space. A thing with no rotation faces +Z.
    pub rotation: Quat,
}

impl Simulation {
    /// Sets the position, the yaw and the tilt of many things, as the calls for each of those do. If one placement is refused,
    /// no thing moves.
    pub fn set_transforms(&mut self, placements: &[Placement]) -> Result<(), Error> {
        for &Placement { thing, position, rotation } in placements {
            checked_point(position)?;
            checked("a rotation's length", ROTATION_LENGTH, rotation.length())?;
            self.world.contains(thing.0).then_some(()).ok_or(Error::Removed)?;
        }
        for &Placement { thing, position, rotation } in placements {
            let to = Transform::from_rotation(position, rotation.normalize());
            if let Some(wanted) = self.begin_move(thing)? {
                *wanted = to;
            } else {
                self.put_at(thing, position)?;
                self.turn_at_once(thing, to.yaw)?;
                self.tilt_at_once(thing, to.tilt.pitch, to.tilt.roll)?;
            }
        }
        Ok(())
    }

    /// Sets the position that an agent's feet, or any other thing's centre, reach at the end of the next frame.
    ///
    /// The frame's ticks move the thing there evenly, and that motion draws the eye as any motion does. A target leaves
    /// its route. An agent that the engine walks is put there at once.
    pub fn set_position(&mut self, thing: impl Into<ThingId>, position: Vec3) -> Result<(), Error> {
        let thing = thing.into();
        let position = checked_point(position)?;
        match self.begin_move(thing)? {
            Some(wanted) => wanted.position = position,
            None => self.put_at(thing, position)?,
        }
        Ok(())
    }

    /// Sets the yaw, in degrees, that the thing reaches at the end of the next frame.
    pub fn set_yaw(&mut self, thing: impl Into<ThingId>, yaw: f32) -> Result<(), Error> {
        let thing = thing.into();
        let yaw = checked_yaw(yaw)?;
        match self.begin_move(thing)? {
            Some(wanted) => wanted.yaw = yaw,
            None => self.turn_at_once(thing, yaw)?,
        }
        Ok(())
    }

    /// Sets how the thing leans at the end of the next frame, in degrees. A positive pitch raises the thing's front, and a
    /// positive roll raises its left side. An agent with a pitch of 90 lies on its back.
    pub fn set_tilt(&mut self, thing: impl Into<ThingId>, pitch: f32, roll: f32) -> Result<(), Error> {
        let thing = thing.into();
        let tilt = checked_tilt(pitch, roll)?;
        match self.begin_move(thing)? {
            Some(wanted) => wanted.tilt = tilt,
            None => self.tilt_at_once(thing, pitch, roll)?,
        }
        Ok(())
    }

    pub(crate) fn tilt_at_once(&mut self, thing: ThingId, pitch: f32, roll: f32) -> Result<(), Error> {
        self.part_mut::<Transform>(thing)?.tilt = checked_tilt(pitch, roll)?;
        self.note_turned(thing);
        Ok(())
    }

    /// Puts a thing at a position and a yaw, in degrees, at once, with all that rides on it. No agent takes the jump
    /// for motion. A look by the thing or at the thing ends, unless the viewer and the target are still near each other.
    pub fn teleport(&mut self, thing: impl Into<ThingId>, position: Vec3, yaw: f32) -> Result<(), Error> {
        let thing = thing.into();
        let from = *self.part_mut::<Transform>(thing)?;
        let to = Transform { position: checked_point(position)?, yaw: checked_yaw(yaw)?, ..from };
        *self.part_mut::<Transform>(thing)? = to;
        self.moves.cancel(thing);
        self.space.rays.forget(thing);
        self.interpolation.forget(&self.world, thing);
        self.put::<OnRoute>(thing, None);
        self.note_moved(thing);
        note_teleport(&mut self.world, thing, from, to, self.clock);
        for rider in self.hierarchy.descendants(thing) {
            self.interpolation.forget(&self.world, rider);
            self.space.rays.forget(rider);
            if let Ok((&now, motion)) = self.world.query_one_mut::<(&Transform, &mut Motion)>(rider.0) {
                motion.teleport(from.to_world(to.to_local(now)), now, self.clock);
            }
        }
        Ok(())
    }

    /// Sets the position of the eyes, in world space, for an agent that the game moves, as when the agent crouches or
    /// leans.
    ///
    /// Call this after [`set_position`](Self::set_position) and [`set_yaw`](Self::set_yaw). The eyes keep that place on
    /// the body until the next call. Lowering the eyes also makes the agent shorter in other agents' sight queries.
    pub fn set_eyes(&mut self, agent: AgentId, eyes: Vec3) -> Result<(), Error> {
        let thing = self.require_host_driver(agent)?;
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
            let radius = standing.x.min(now.y) / 2.0;
            let height = now.y;
            collider.shape = Shape::Capsule { radius, height };
            collider.lift = height / 2.0;
            self.space.tags.note_eye_height(thing, from_feet.y);
        }
        Ok(())
    }

    /// Sets the corners through which an agent that the game moves is about to walk, with the next corner first.
    ///
    /// The agent's head then leads into turns, and `path_gaze` looks along the route and weighs the route's slope.
    /// Corners are dropped as they are passed. With no corners, the agent is taken to go straight on.
    pub fn set_route(&mut self, agent: AgentId, corners: &[Vec3]) -> Result<(), Error> {
        for &corner in corners {
            checked_point(corner)?;
        }
        self.part_mut::<HostMovement>(self.require_host_driver(agent)?)?.set_route(corners);
        Ok(())
    }

    /// Returns the corners that an agent has yet to pass, whether the engine or the game moves the agent.
    pub fn route(&self, agent: AgentId) -> Result<Vec<Vec3>, Error> {
        let mut query = self.world.query_one::<(&Transform, Mover<'_>)>(agent.0);
        let (transform, mover) = query.get().map_err(|_| Error::Removed)?;
        Ok(mover.route(transform.position, &self.space))
    }

    pub(super) fn require_host_driver(&self, agent: AgentId) -> Result<ThingId, Error> {
        if self.world.satisfies::<&HostMovement>(agent.0) {
            return Ok(agent.into());
        }
        let name = self.thing(agent)?.name;
        Err(refused_as(ErrorKind::WrongDriver, format!("the engine moves `{name}`; give it `driver: Host`")))
    }

    /// Returns the transform at which a thing is to end the frame, for changing, or `None` for an agent that the engine
    /// walks.
    fn begin_move(&mut self, thing: ThingId) -> Result<Option<&mut Transform>, Error> {
        let (&now, walker, route) =
            (self.world.query_one_mut::<(&Transform, Option<&Walker>, Option<&OnRoute>)>(thing.0))
                .map_err(|_| Error::Removed)?;
        let is_walked = walker.is_some();
        let has_route = route.is_some();
        self.interpolation.note_placed_by_game(&mut self.world, thing);
        if has_route {
            self.put::<OnRoute>(thing, None);
        }
        Ok((!is_walked).then(|| self.moves.destination_mut(thing, now)))
    }

    /// Teleports each thing over the first `share` of its move, from 0 to 1, for a frame that is too long to be played
    /// whole.
    pub(crate) fn skip_moves(&mut self, share: f32) {
        self.moves.skip(&mut self.world, share, self.clock);
    }
}

fn checked_tilt(pitch: f32, roll: f32) -> Result<Tilt, Error> {
    Ok(Tilt { pitch: checked("pitch", TURN, pitch)?, roll: checked("roll", TURN, roll)? })
}
