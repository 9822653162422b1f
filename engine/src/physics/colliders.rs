//! The colliders that bodies bounce off: the ground, solid things, and the agents in a flying body's way.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use hecs::World;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, TriMeshFlags};
use serde::{Deserialize, Serialize};

use crate::base::ThingId;
use crate::components::{Speed, Transform};
use crate::spatial::{Collider, Ground, PlacedShape, Shape, Space};

/// The thickness, in metres, of the box that stands for a plane ground.
const PLANE_THICKNESS: f32 = 10.0;
/// The physics world's origin is rounded to a multiple of this many metres.
const ORIGIN_GRID: f32 = 256.0;
/// The metres beyond a body's next step within which agents get colliders.
const LOOK_AHEAD: f32 = 0.5;

/// A body that is fast enough to hit agents.
pub(super) struct FlyingBody {
    pub(super) shape: Shape,
    pub(super) transform: Transform,
    /// The metres that the body travels in this tick.
    pub(super) distance: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct WorldColliders {
    /// The origin of the physics world, in world space. Kilometres from the origin, `f32` would round slow motion away.
    pub(super) origin: Vec3,
    pub(super) is_stale: bool,
    /// The ground that `ground_handle` was built from.
    #[serde(skip)]
    pub(super) ground: Option<Ground>,
    pub(super) ground_handle: Option<ColliderHandle>,
    solids: Vec<ColliderHandle>,
    /// The colliders of the agents near flying bodies. An agent has `None` if a body started inside it, as a body that
    /// the agent throws may.
    agents_nearby: BTreeMap<ThingId, Option<ColliderHandle>>,
}

impl WorldColliders {
    pub(super) fn around(point: Vec3) -> Self {
        let origin = (point / ORIGIN_GRID).round() * ORIGIN_GRID;
        Self {
            origin,
            is_stale: true,
            ground: None,
            ground_handle: None,
            solids: Vec::new(),
            agents_nearby: BTreeMap::new(),
        }
    }

    /// Rebuilds the ground's and the solids' colliders if they are stale, and gives colliders to the agents near
    /// `flying_bodies`.
    pub(super) fn update(
        &mut self,
        rapier: &mut PhysicsWorld,
        world: &World,
        space: &Space,
        flying_bodies: &[FlyingBody],
    ) {
        if std::mem::take(&mut self.is_stale) {
            self.update_ground(rapier, &space.ground);
            for stale in self.solids.drain(..) {
                rapier.remove_collider(stale);
            }
            for (collider, transform) in &mut world.query::<(&Collider, &Transform)>() {
                if collider.is_solid {
                    self.solids.push(add(rapier, collider.placed(*transform), self.origin));
                }
            }
            rapier.wake_up_all(true);
        }
        self.update_agents(rapier, world, space, flying_bodies);
    }

    fn update_ground(&mut self, rapier: &mut PhysicsWorld, ground: &Ground) {
        if self.ground.replace(ground.clone()).as_ref() == Some(ground) {
            return;
        }
        if let Some(stale) = self.ground_handle {
            rapier.remove_collider(stale);
        }
        self.ground_handle =
            ground_collider(ground, self.origin).map(|collider| rapier.insert_collider(collider, None));
    }

    fn update_agents(
        &mut self,
        rapier: &mut PhysicsWorld,
        world: &World,
        space: &Space,
        flying_bodies: &[FlyingBody],
    ) {
        let agents = world.view::<(&Collider, &Transform, &Speed)>();
        let mut in_the_way = BTreeSet::new();
        for &FlyingBody { shape, transform: Transform { position, yaw, tilt }, distance } in flying_bodies {
            for thing in space.agents_near(position, shape.bounding_radius() + distance + LOOK_AHEAD) {
                let Some((collider, transform, _)) = agents.get(thing.0) else { continue };
                let agent = collider.placed(*transform);
                let handle = self.agents_nearby.entry(thing).or_insert_with(|| {
                    (!agent.overlaps(&PlacedShape { shape, centre: position, yaw, tilt }))
                        .then(|| add(rapier, agent, self.origin))
                });
                if let Some(handle) = *handle {
                    rapier.colliders[handle].set_translation(agent.centre - self.origin);
                }
                in_the_way.insert(thing);
            }
        }
        for (_, passed) in self.agents_nearby.extract_if(.., |thing, _| !in_the_way.contains(thing)) {
            if let Some(handle) = passed {
                rapier.remove_collider(handle);
            }
        }
    }
}

pub(super) fn ground_collider(ground: &Ground, origin: Vec3) -> Option<ColliderBuilder> {
    match ground {
        Ground::Plane { size } => Some(
            ColliderBuilder::cuboid(size.x / 2.0, PLANE_THICKNESS / 2.0, size.y / 2.0)
                .translation(Vec3::NEG_Y * PLANE_THICKNESS / 2.0 - origin),
        ),
        Ground::Host => None,
        Ground::Mesh(level) => {
            // Level files wind their triangles either way, and a ball must not trip on their seams.
            let vertices = level.vertices().iter().map(|&vertex| vertex - origin).collect();
            let triangles = level.triangles().to_vec();
            ColliderBuilder::trimesh_with_flags(
                vertices,
                triangles,
                TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
            )
            .ok()
        }
    }
}

fn add(rapier: &mut PhysicsWorld, placed: PlacedShape, origin: Vec3) -> ColliderHandle {
    let placed = PlacedShape { centre: placed.centre - origin, ..placed };
    rapier.insert_collider(ColliderBuilder::new(placed.shape.shared()).position(placed.pose()), None)
}
