//! The baselines that a programmer would write with rapier: one physics world, stepped in each tick, and rapier's
//! queries.
//!
//! A baseline only perceives. It is given every agent's position, it has no ground, and no collider makes contacts.

use lookalive_engine::glam::{Quat, Vec3};
use lookalive_engine::{Simulation, ThingKind};
use rapier3d::parry::shape::Cuboid;
use rapier3d::prelude::*;

use crate::square::WALL;

/// These lengths, in metres, are those of the default personality, agent and target.
const DETECTION_RADIUS: f32 = 5.0;
const EYE_HEIGHT: f32 = 1.6;
const AGENT_HEIGHT: f32 = 1.76;
const AGENT_RADIUS: f32 = 0.24;
const PROP_RADIUS: f32 = 0.15;

/// The values of a collider's user data that mark a wall and an agent.
const IS_WALL: u128 = 1;
const IS_AGENT: u128 = 2;

const WALLS: Group = Group::GROUP_1;
const TARGETS: Group = Group::GROUP_2;
const QUERIES: Group = Group::GROUP_3;

/// The position of an agent's feet, and the agent's yaw in degrees.
pub type Placement = (Vec3, f32);

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// Each agent is a capsule, and predicates filter the queries.
    Plain,
    /// Each agent is a ball at its eyes, and collision groups filter the queries.
    Careful,
}

impl Style {
    /// Returns the height of an agent's collider above the agent's feet.
    fn lift(self) -> f32 {
        if self == Self::Plain { AGENT_HEIGHT / 2.0 } else { EYE_HEIGHT }
    }
}

pub struct Baseline {
    style: Style,
    world: PhysicsWorld,
    agents: Vec<ColliderHandle>,
}

fn groups(memberships: Group, filter: Group) -> InteractionGroups {
    InteractionGroups::new(memberships, filter, InteractionTestMode::And)
}

impl Baseline {
    pub fn new(style: Style, simulation: &Simulation, placements: &[Placement]) -> Self {
        let mut world = PhysicsWorld::new();
        let mut add = |collider: ColliderBuilder, at: Vec3, group: Group| {
            let groups =
                if style == Style::Plain { InteractionGroups::none() } else { groups(group, QUERIES) };
            world.insert_collider(collider.translation(at).collision_groups(groups), None)
        };
        for wall in simulation.things().filter(|thing| thing.kind == ThingKind::Obstacle) {
            let collider = ColliderBuilder::cuboid(WALL.x / 2.0, WALL.y / 2.0, WALL.z / 2.0);
            add(collider.rotation(Vec3::Y * wall.yaw.to_radians()).user_data(IS_WALL), wall.position, WALLS);
        }
        for prop in simulation.things().filter(|thing| thing.kind == ThingKind::Target) {
            add(ColliderBuilder::ball(PROP_RADIUS), prop.position, TARGETS);
        }
        let body = match style {
            Style::Plain => ColliderBuilder::capsule_y(AGENT_HEIGHT / 2.0 - AGENT_RADIUS, AGENT_RADIUS),
            Style::Careful => ColliderBuilder::ball(AGENT_RADIUS),
        };
        let agents = placements
            .iter()
            .map(|&(feet, _)| add(body.clone().user_data(IS_AGENT), feet + Vec3::Y * style.lift(), TARGETS))
            .collect();
        Self { style, world, agents }
    }

    pub fn follow(&mut self, placements: &[Placement]) {
        for (&agent, &(feet, _)) in self.agents.iter().zip(placements) {
            self.world.colliders[agent].set_translation(feet + Vec3::Y * self.style.lift());
        }
        self.world.step();
    }

    /// Returns how many targets the agent sees.
    pub fn scan(&self, agent: usize, (feet, yaw): Placement) -> usize {
        let me = self.agents[agent];
        let eyes = feet + Vec3::Y * EYE_HEIGHT;
        let heading = Quat::from_rotation_y(yaw.to_radians());
        let pose = Pose::from_parts(eyes + heading * Vec3::Z * DETECTION_RADIUS, heading);
        let cube = Cuboid::new(Vec3::splat(DETECTION_RADIUS));
        let is_target = |handle, collider: &Collider| collider.user_data != IS_WALL && handle != me;
        let is_wall = |_, collider: &Collider| collider.user_data == IS_WALL;
        let (targets, walls) = match self.style {
            Style::Plain => {
                (QueryFilter::new().predicate(&is_target), QueryFilter::new().predicate(&is_wall))
            }
            Style::Careful => (
                QueryFilter::new().groups(groups(QUERIES, TARGETS)).exclude_collider(me),
                QueryFilter::new().groups(groups(QUERIES, WALLS)),
            ),
        };
        let visible = self.world.intersect_shape(pose, &cube, targets).filter(|(_, target)| {
            let to_eyes = if target.user_data == IS_AGENT { EYE_HEIGHT - self.style.lift() } else { 0.0 };
            let ray = Ray::new(eyes, target.translation() + Vec3::Y * to_eyes - eyes);
            self.world.cast_ray(&ray, 1.0, true, walls).is_none()
        });
        visible.count()
    }
}
