//! What bodies bounce off: the ground, solid things, and the agents in a flying body's way.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use hecs::World;
use rapier3d::prelude::{ColliderBuilder, ColliderHandle, PhysicsWorld, TriMeshFlags};

use crate::base::ThingId;
use crate::components::{Joints, Transform};
use crate::spatial::{Collider, Ground, PlacedShape, Shape, Space};

/// Metres.
const PLANE_THICKNESS: f32 = 10.0;
const ORIGIN_GRID: f32 = 256.0;
/// Metres beyond a body's next step within which agents are put in its way.
const LOOK_AHEAD: f32 = 0.5;

pub(super) struct WorldColliders {
    /// Where the physics world has its origin. Kilometres from it, `f32` would round slow motion away.
    pub(super) origin: Vec3,
    pub(super) is_stale: bool,
    ground: Option<(Ground, Option<ColliderHandle>)>,
    solids: Vec<ColliderHandle>,
    /// `None` for an agent that a body started inside, as one that it throws may.
    bystanders: BTreeMap<ThingId, Option<ColliderHandle>>,
}

impl WorldColliders {
    pub(super) fn about(point: Vec3) -> Self {
        let origin = (point / ORIGIN_GRID).round() * ORIGIN_GRID;
        Self { origin, is_stale: true, ground: None, solids: Vec::new(), bystanders: BTreeMap::new() }
    }

    /// Each of `flights` is a body's shape, its place, and the metres that it goes in this tick.
    pub(super) fn renew(
        &mut self,
        rapier: &mut PhysicsWorld,
        world: &World,
        space: &Space,
        flights: &[(Shape, Transform, f32)],
    ) {
        if std::mem::take(&mut self.is_stale) {
            self.lay_ground(rapier, &space.ground);
            self.solids.drain(..).for_each(|stale| drop(rapier.remove_collider(stale)));
            for (collider, transform) in &mut world.query::<(&Collider, &Transform)>() {
                self.solids
                    .extend(collider.is_solid.then(|| add(rapier, collider.placed(*transform), self.origin)));
            }
            rapier.wake_up_all(true);
        }
        self.place_bystanders(rapier, world, space, flights);
    }

    fn lay_ground(&mut self, rapier: &mut PhysicsWorld, ground: &Ground) {
        if let Some((_, Some(stale))) = self.ground.take_if(|(laid, _)| laid != ground) {
            rapier.remove_collider(stale);
        }
        self.ground.get_or_insert_with(|| {
            let collider = match ground {
                Ground::Plane { size } => Some(
                    ColliderBuilder::cuboid(size.x / 2.0, PLANE_THICKNESS / 2.0, size.y / 2.0)
                        .translation(Vec3::NEG_Y * PLANE_THICKNESS / 2.0 - self.origin),
                ),
                Ground::Host => None,
                Ground::Mesh(level) => {
                    // Level files wind their triangles either way, and a ball must not trip on their seams.
                    let vertices = level.vertices().iter().map(|&vertex| vertex - self.origin).collect();
                    let triangles = level.triangles().to_vec();
                    ColliderBuilder::trimesh_with_flags(
                        vertices,
                        triangles,
                        TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED,
                    )
                    .ok()
                }
            };
            (ground.clone(), collider.map(|collider| rapier.insert_collider(collider, None)))
        });
    }

    fn place_bystanders(
        &mut self,
        rapier: &mut PhysicsWorld,
        world: &World,
        space: &Space,
        flights: &[(Shape, Transform, f32)],
    ) {
        let agents = world.view::<(&Collider, &Transform, &Joints)>();
        let mut in_the_way = BTreeSet::new();
        for &(shape, Transform { position, yaw }, stride) in flights {
            for thing in space.agents_near(position, shape.bounding_radius() + stride + LOOK_AHEAD) {
                let Some((collider, transform, _)) = agents.get(thing.0) else { continue };
                let agent = collider.placed(*transform);
                let handle = self.bystanders.entry(thing).or_insert_with(|| {
                    (!agent.overlaps(&PlacedShape { shape, centre: position, yaw }))
                        .then(|| add(rapier, agent, self.origin))
                });
                handle
                    .iter()
                    .for_each(|&handle| rapier.colliders[handle].set_translation(agent.centre - self.origin));
                in_the_way.insert(thing);
            }
        }
        for (_, passed) in self.bystanders.extract_if(.., |thing, _| !in_the_way.contains(thing)) {
            passed.and_then(|handle| rapier.remove_collider(handle));
        }
    }
}

fn add(rapier: &mut PhysicsWorld, placed: PlacedShape, origin: Vec3) -> ColliderHandle {
    let placed = PlacedShape { centre: placed.centre - origin, ..placed };
    rapier.insert_collider(ColliderBuilder::new(placed.shape.shared()).position(placed.pose()), None)
}
