//! Targets that fall, bounce and roll, as rapier bodies. A scene without any has no physics world.

mod colliders;

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use hecs::{Entity, World};
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};

use crate::base::{Angles, COORDINATE, Clock, ThingId, wrap_degrees};
use crate::components::{Target, Transform};
use crate::spatial::{Collider, Shape, Space};
use colliders::WorldColliders;

/// Steps a second that contacts need, whatever the tick rate.
const MIN_RATE: f32 = 60.0;
/// The share of its speed that a ball, or anything else, keeps in a bounce.
const BALL_BOUNCE: f32 = 0.55;
const OTHER_BOUNCE: f32 = 0.15;
/// Stands in for rolling resistance, without which a ball never stops.
const SPIN_DAMPING: f32 = 1.2;
/// Metres a second below which a body passes agents by, so that nobody kicks away what lies about.
const FLYING: f32 = 0.5;

/// On a target that physics moves.
#[derive(Default)]
pub(crate) struct Dynamic {
    /// The velocity that it is to take on in the next step.
    pub(crate) launch: Option<Vec3>,
}

#[derive(Default)]
pub(crate) struct Physics(Option<Box<Running>>);

struct Running {
    rapier: PhysicsWorld,
    world_colliders: WorldColliders,
    bodies: BTreeMap<ThingId, PhysicsBody>,
}

struct PhysicsBody {
    /// `None` while something else moves it.
    handle: Option<RigidBodyHandle>,
    shape: Shape,
    /// Where the last step left it.
    transform: Transform,
}

impl Physics {
    /// For when the ground or a solid thing has changed.
    pub(crate) fn note_new_layout(&mut self) {
        self.0.iter_mut().for_each(|running| running.world_colliders.is_stale = true);
    }

    pub(crate) fn step(&mut self, world: &mut World, space: &Space, clock: Clock) {
        let Some((_, first)) = world.query_mut::<(&Dynamic, &Transform)>().into_iter().next() else {
            // Removing the last body leaves the scenery ready for the next.
            return self.0.iter_mut().for_each(|running| running.catch_up(world, space));
        };
        let running = self.0.get_or_insert_with(|| {
            let world_colliders = WorldColliders::about(first.position);
            Box::new(Running { rapier: PhysicsWorld::new(), world_colliders, bodies: BTreeMap::new() })
        });
        running.catch_up(world, space);
        let Running { rapier, world_colliders, bodies } = &mut **running;
        let seconds = clock.seconds_per_tick();
        let flights = bodies.values().filter_map(|body| {
            let speed = rapier.bodies[body.handle?].linvel().length();
            (speed > FLYING).then_some((body.shape, body.transform, speed * seconds))
        });
        let flights: Vec<_> = flights.collect();
        world_colliders.renew(rapier, world, space, &flights);

        let steps = (seconds * MIN_RATE - 1e-3).ceil().max(1.0);
        rapier.integration_parameters.dt = seconds / steps;
        (0..steps as u32).for_each(|_| rapier.step());
        running.write_back(world);
    }
}

impl Running {
    /// Follows what scripts, tasks and saves have done to the targets.
    fn catch_up(&mut self, world: &mut World, space: &Space) {
        let Self { rapier, bodies, world_colliders } = self;
        for (_, gone) in bodies.extract_if(.., |thing, _| !world.satisfies::<&Dynamic>(thing.0)) {
            gone.handle.and_then(|handle| rapier.remove_body(handle));
        }
        type Thing<'a> = (Entity, &'a mut Dynamic, &'a Target, &'a Collider, &'a Transform);
        for (entity, dynamic, target, &Collider { shape, .. }, &transform) in world.query_mut::<Thing<'_>>() {
            let body =
                bodies.entry(ThingId(entity)).or_insert(PhysicsBody { handle: None, shape, transform });
            let is_placed = body.transform.position != transform.position;
            let mut velocity = dynamic.launch.take();
            let is_free = target.holder.is_none() && (!is_placed || velocity.is_some());
            let is_altered = !is_free || body.transform != transform || body.shape != shape;
            if let Some(old) = body.handle.take_if(|_| is_altered).and_then(|it| rapier.remove_body(it)) {
                velocity = velocity.or(Some(old.linvel()));
            }
            (body.shape, body.transform) = (shape, transform);
            if is_free {
                let handle = *body.handle.get_or_insert_with(|| {
                    let lifted = space.ground.burying(transform.position).map(|y| y + shape.size().y / 2.0);
                    let position = transform.position.with_y(lifted.unwrap_or(transform.position.y));
                    add_body(
                        rapier,
                        shape,
                        Transform { position: position - world_colliders.origin, ..transform },
                    )
                });
                velocity.into_iter().for_each(|velocity| rapier.bodies[handle].set_linvel(velocity, true));
            }
        }
    }

    fn write_back(&mut self, world: &mut World) {
        for (thing, body) in &mut self.bodies {
            let Some(rigid) = body.handle.map(|handle| &mut self.rapier.bodies[handle]) else { continue };
            let position = rigid.translation() + self.world_colliders.origin;
            // What has fallen off the edge stays at the edge of the world.
            if !position.to_array().into_iter().all(|part| COORDINATE.contains(part)) {
                rigid.set_enabled(false);
                continue;
            }
            body.transform.position = position;
            if !matches!(body.shape, Shape::Ball { .. }) {
                let forwards = *rigid.rotation() * Vec3::Z;
                body.transform.yaw = wrap_degrees(Angles::of(forwards).yaw);
            }
            if let Ok(transform) = world.query_one_mut::<&mut Transform>(thing.0) {
                *transform = body.transform;
            }
        }
    }
}

/// Only a ball tumbles, since a thing's place in the scene has a yaw and no tilt.
fn add_body(rapier: &mut PhysicsWorld, shape: Shape, transform: Transform) -> RigidBodyHandle {
    let is_ball = matches!(shape, Shape::Ball { .. });
    let body = RigidBodyBuilder::dynamic()
        .translation(transform.position)
        .rotation(Quat::from_rotation_y(transform.yaw.to_radians()).to_scaled_axis())
        .enabled_rotations(is_ball, true, is_ball)
        .angular_damping(SPIN_DAMPING)
        .ccd_enabled(true);
    let collider = ColliderBuilder::new(shape.shared())
        .restitution(if is_ball { BALL_BOUNCE } else { OTHER_BOUNCE })
        .restitution_combine_rule(CoefficientCombineRule::Max);
    rapier.insert(body, collider).0
}
