//! Saves the physics world.
//!
//! The bodies' places and velocities are saved in types of our own. Rapier's whole state is saved too, as a cache,
//! because only its contacts and islands make a loaded game repeat exactly.

use glam::Vec3;
use rapier3d::prelude::PhysicsWorld;
use serde::{Deserialize, Serialize};

use super::colliders::{WorldColliders, ground_collider};
use super::{Physics, PhysicsBody, PhysicsState, add_body};
use crate::base::{Bytes, Damage, Fingerprint, Sections, ThingId, Tick, decode, encode};
use crate::components::Transform;
use crate::spatial::{Ground, Shape};

const STATE: &str = "physics";
const CACHE: &str = "cache/rapier";

#[derive(Serialize, Deserialize)]
struct SavedBody {
    thing: ThingId,
    shape: Shape,
    transform: Transform,
    velocity_before: Vec3,
    next_hit: Tick,
    /// The linear and the angular velocity, if physics moves the body.
    velocities: Option<[Vec3; 2]>,
}

/// Rapier's state, with the ground's shape cut out, because that shape is a copy of the level.
#[derive(Serialize, Deserialize)]
struct Snapshot<'a> {
    #[serde(borrow)]
    before_ground: Bytes<'a>,
    ground: Option<Fingerprint>,
    #[serde(borrow)]
    after_ground: Bytes<'a>,
}

impl Physics {
    pub(crate) fn save(&self, sections: &mut Sections<'_>) {
        let Some(PhysicsState { rapier, world_colliders, bodies }) = self.0.as_deref() else {
            return sections.put(STATE, &None::<()>);
        };
        let saved = bodies.iter().map(|(&thing, body)| SavedBody {
            thing,
            shape: body.shape,
            transform: body.transform,
            velocity_before: body.velocity,
            next_hit: body.next_hit,
            velocities: body
                .handle
                .map(|handle| [rapier.bodies[handle].linvel(), rapier.bodies[handle].angvel()]),
        });
        sections.put(STATE, &Some((world_colliders.origin, saved.collect::<Vec<_>>())));

        let whole = encode(rapier);
        let shape =
            world_colliders.ground_handle.map(|handle| encode(rapier.colliders[handle].shared_shape()));
        let found = shape.and_then(|shape| Some((memchr::memmem::find(&whole, &shape)?, shape)));
        let (start, length) = found.as_ref().map_or((0, 0), |(start, shape)| (*start, shape.len()));
        let snapshot = Snapshot {
            before_ground: Bytes(whole[..start].into()),
            ground: found.map(|(_, shape)| Fingerprint::of(&Bytes(shape.into()))),
            after_ground: Bytes(whole[start + length..].into()),
        };
        sections.put(CACHE, &(snapshot, world_colliders, bodies));
    }

    /// `ground` is `None` if the ground or the scene's solids have changed since the save.
    pub(crate) fn load(sections: &Sections<'_>, ground: Option<&Ground>) -> Result<Self, Damage> {
        let saved: Option<(Vec3, Vec<SavedBody>)> = sections.get(STATE)?;
        let state = saved.map(|(origin, bodies)| {
            ground.and_then(|ground| from_cache(sections, ground)).unwrap_or_else(|| rebuilt(origin, bodies))
        });
        Ok(Self(state.map(Box::new)))
    }
}

fn from_cache(sections: &Sections<'_>, ground: &Ground) -> Option<PhysicsState> {
    let (snapshot, mut world_colliders, bodies): (Snapshot<'_>, WorldColliders, _) =
        sections.get(CACHE).ok()?;
    let shape = match snapshot.ground {
        Some(saved) => Some(Bytes(encode(&ground_collider(ground, world_colliders.origin)?.shape).into()))
            .filter(|shape| Fingerprint::of(shape) == saved)?,
        None => Bytes(Vec::new().into()),
    };
    world_colliders.ground = snapshot.ground.map(|_| ground.clone());
    let rapier = decode(&[snapshot.before_ground.0, shape.0, snapshot.after_ground.0].concat())?;
    Some(PhysicsState { rapier, world_colliders, bodies })
}

fn rebuilt(origin: Vec3, bodies: Vec<SavedBody>) -> PhysicsState {
    let mut rapier = PhysicsWorld::new();
    let bodies = bodies.into_iter().map(
        |SavedBody { thing, shape, transform, velocity_before, next_hit, velocities }| {
            let handle = velocities.map(|[linear, angular]| {
                let handle = add_body(
                    &mut rapier,
                    shape,
                    Transform { position: transform.position - origin, ..transform },
                );
                rapier.bodies[handle].set_linvel(linear, true);
                rapier.bodies[handle].set_angvel(angular, true);
                handle
            });
            (thing, PhysicsBody { handle, shape, transform, velocity: velocity_before, next_hit })
        },
    );
    let bodies = bodies.collect();
    PhysicsState { rapier, world_colliders: WorldColliders::around(origin), bodies }
}
