//! The baseline that a programmer would write with rapier: one physics world, stepped in each tick, and rapier's
//! queries.
//!
//! The baseline only perceives. It is given every agent's position, and none of its colliders makes contacts.

use lookalive_engine::glam::{Quat, Vec3};
use rapier3d::parry::shape::Cuboid;
use rapier3d::prelude::*;

use crate::square::{Square, WALL};

/// These lengths, in metres, are those of the default personality, agent and target.
const DETECTION_RADIUS: f32 = 5.0;
const EYE_HEIGHT: f32 = 1.6;
const AGENT_HEIGHT: f32 = 1.76;
const AGENT_RADIUS: f32 = 0.24;
const PROP_RADIUS: f32 = 0.15;

/// The values of a collider's user data that mark a wall and an agent.
const IS_WALL: u128 = 1;
const IS_AGENT: u128 = 2;

/// The position of an agent's feet, and the agent's yaw in degrees.
pub type Placement = (Vec3, f32);

pub struct Baseline {
    world: PhysicsWorld,
    agents: Vec<ColliderHandle>,
}

impl Baseline {
    pub fn new(square: &Square, placements: &[Placement]) -> Self {
        let mut world = PhysicsWorld::new();
        let mut add = |collider: ColliderBuilder, at: Vec3| {
            world.insert_collider(collider.translation(at).collision_groups(InteractionGroups::none()), None)
        };
        for &(at, yaw) in &square.walls {
            let wall = ColliderBuilder::cuboid(WALL.x / 2.0, WALL.y / 2.0, WALL.z / 2.0);
            add(wall.rotation(Vec3::Y * yaw.to_radians()).user_data(IS_WALL), at);
        }
        for &at in &square.props {
            add(ColliderBuilder::ball(PROP_RADIUS), at);
        }
        let capsule =
            ColliderBuilder::capsule_y(AGENT_HEIGHT / 2.0 - AGENT_RADIUS, AGENT_RADIUS).user_data(IS_AGENT);
        let agents = placements
            .iter()
            .map(|&(feet, _)| add(capsule.clone(), feet + Vec3::Y * AGENT_HEIGHT / 2.0))
            .collect();
        Self { world, agents }
    }

    pub fn follow(&mut self, placements: &[Placement]) {
        for (&agent, &(feet, _)) in self.agents.iter().zip(placements) {
            self.world.colliders[agent].set_translation(feet + Vec3::Y * AGENT_HEIGHT / 2.0);
        }
        self.world.step();
    }

    /// Returns how many targets the agent sees.
    pub fn scan(&self, agent: usize, placement: Placement) -> usize {
        let (feet, yaw) = placement;
        let eyes = feet + Vec3::Y * EYE_HEIGHT;
        let heading = Quat::from_rotation_y(yaw.to_radians());
        let pose = Pose::from_parts(eyes + heading * Vec3::Z * DETECTION_RADIUS, heading);
        let cube = Cuboid::new(Vec3::splat(DETECTION_RADIUS));
        let is_target =
            |handle, collider: &Collider| collider.user_data != IS_WALL && handle != self.agents[agent];
        let is_wall = |_, collider: &Collider| collider.user_data == IS_WALL;
        let in_box = self.world.intersect_shape(pose, &cube, QueryFilter::new().predicate(&is_target));
        let visible = in_box.filter(|(_, target)| {
            let to_eyes = if target.user_data == IS_AGENT { EYE_HEIGHT - AGENT_HEIGHT / 2.0 } else { 0.0 };
            let ray = Ray::new(eyes, target.translation() + Vec3::Y * to_eyes - eyes);
            self.world.cast_ray(&ray, 1.0, true, QueryFilter::new().predicate(&is_wall)).is_none()
        });
        visible.count()
    }
}
