//! Targets that fall, bounce and roll, as rapier bodies. A scene without such targets has no physics world.

mod colliders;
mod hits;
mod saving;

use std::collections::BTreeMap;

use colliders::{FlyingBody, WorldColliders};
use glam::{Quat, Vec3};
use hecs::{Entity, World};
use rapier3d::prelude::{
    CoefficientCombineRule, ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};
use serde::{Deserialize, Serialize};

use crate::base::{Angles, COORDINATE, Clock, ThingId, Tick, wrap_degrees};
use crate::components::{Hit, Target, Transform};
use crate::spatial::{Collider, Shape, Space};

/// The physics steps a second that contacts need, whatever the tick rate.
const MIN_RATE: f32 = 60.0;
/// The share of its speed that a ball keeps in a bounce.
const BALL_BOUNCE: f32 = 0.55;
/// The share of its speed that a body of any other shape keeps in a bounce.
const OTHER_BOUNCE: f32 = 0.15;
/// The angular damping that stands in for rolling resistance, without which a ball never stops.
const SPIN_DAMPING: f32 = 1.2;
/// The speed, in metres a second, below which a body passes through agents, so that no agent kicks away what lies on
/// the ground.
const FLYING: f32 = 0.5;

/// The component of a target that physics moves.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Dynamic {
    /// The velocity, in metres a second, that the target takes on in the next step.
    pub(crate) launch: Option<Vec3>,
}

#[derive(Default)]
pub(crate) struct Physics(Option<Box<PhysicsState>>);

struct PhysicsState {
    rapier: PhysicsWorld,
    world_colliders: WorldColliders,
    bodies: BTreeMap<ThingId, PhysicsBody>,
}

#[derive(Serialize, Deserialize)]
struct PhysicsBody {
    /// The rapier body, or `None` while something other than physics moves the target.
    handle: Option<RigidBodyHandle>,
    shape: Shape,
    /// Where the last step left the target.
    transform: Transform,
    /// The velocity before the last step, in metres a second.
    velocity: Vec3,
    /// The tick from which a hit counts as a new one.
    next_hit: Tick,
}

impl Physics {
    /// Marks the static colliders as stale, after the ground or a solid thing has changed.
    pub(crate) fn note_new_layout(&mut self) {
        if let Some(state) = &mut self.0 {
            state.world_colliders.is_stale = true;
        }
    }

    /// Moves the bodies by one tick, and returns what they have hit.
    pub(crate) fn step(&mut self, world: &mut World, space: &Space, clock: Clock) -> Vec<Hit> {
        let Some((_, first)) = world.query_mut::<(&Dynamic, &Transform)>().into_iter().next() else {
            // The last body is removed but the physics world is kept, so that its static colliders are ready for the
            // next body.
            if let Some(state) = &mut self.0 {
                state.sync_bodies(world, space);
            }
            return Vec::new();
        };
        let state = self.0.get_or_insert_with(|| {
            let world_colliders = WorldColliders::around(first.position);
            Box::new(PhysicsState { rapier: PhysicsWorld::new(), world_colliders, bodies: BTreeMap::new() })
        });
        state.sync_bodies(world, space);
        let PhysicsState { rapier, world_colliders, bodies } = &mut **state;
        let seconds = clock.seconds_per_tick();
        let flying_bodies = bodies.values().filter_map(|body| {
            let speed = rapier.bodies[body.handle?].linvel().length();
            (speed > FLYING).then_some(FlyingBody {
                shape: body.shape,
                transform: body.transform,
                distance: speed * seconds,
            })
        });
        let flying_bodies: Vec<_> = flying_bodies.collect();
        world_colliders.update(rapier, world, space, &flying_bodies);

        for body in bodies.values_mut() {
            body.velocity = body.handle.map_or(Vec3::ZERO, |handle| rapier.bodies[handle].linvel());
        }
        let steps = (seconds * MIN_RATE - 1e-3).ceil().max(1.0);
        rapier.integration_parameters.dt = seconds / steps;
        for _ in 0..steps as u32 {
            rapier.step();
        }
        state.write_back(world);
        state.find_hits(world, space, clock)
    }
}

impl PhysicsState {
    /// Updates the rapier bodies with what scripts, tasks and saves have done to the targets.
    fn sync_bodies(&mut self, world: &mut World, space: &Space) {
        let Self { rapier, bodies, world_colliders } = self;
        for (_, gone) in bodies.extract_if(.., |thing, _| !world.satisfies::<&Dynamic>(thing.0)) {
            if let Some(handle) = gone.handle {
                rapier.remove_body(handle);
            }
        }
        type Thing<'a> = (Entity, &'a mut Dynamic, &'a Target, &'a Collider, &'a Transform);
        for (entity, dynamic, target, &Collider { shape, .. }, &transform) in world.query_mut::<Thing<'_>>() {
            let body = bodies.entry(ThingId(entity)).or_insert(PhysicsBody {
                handle: None,
                shape,
                transform,
                velocity: Vec3::ZERO,
                next_hit: Tick::default(),
            });
            let is_placed = body.transform.position != transform.position;
            let mut velocity = dynamic.launch.take();
            let is_free = target.holder.is_none() && (!is_placed || velocity.is_some());
            let is_altered = !is_free || body.transform != transform || body.shape != shape;
            if let Some(old) = body.handle.take_if(|_| is_altered).and_then(|it| rapier.remove_body(it)) {
                velocity = velocity.or(Some(old.linvel()));
            }
            body.shape = shape;
            body.transform = transform;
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
                if let Some(velocity) = velocity {
                    rapier.bodies[handle].set_linvel(velocity, true);
                }
            }
        }
    }

    fn write_back(&mut self, world: &mut World) {
        for (thing, body) in &mut self.bodies {
            let Some(rigid) = body.handle.map(|handle| &mut self.rapier.bodies[handle]) else { continue };
            let position = rigid.translation() + self.world_colliders.origin;
            // A body that has fallen off the ground stops at the limit of the world's coordinates.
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

/// Adds a dynamic body. Only a ball tumbles, since the other shapes stay upright.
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
