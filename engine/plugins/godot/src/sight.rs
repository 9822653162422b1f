//! Answers the engine's rays with Godot's physics.

use godot::classes::PhysicsRayQueryParameters3D;
use godot::prelude::*;
use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentId, Name, Sight, SightLine, Simulation, ThingId};

use crate::math::{to_vec3, to_vector3};
use crate::scene_tree::is_within;
use crate::settings;
use crate::things::{self, Thing};

/// The most of a character's own colliders that a ray passes, which is enough for the bones of a ragdoll.
const MAX_OWN_COLLIDERS: usize = 32;
/// The metres by which a collider may stand out from the target that it carries.
const COLLIDER_MARGIN: f32 = 0.25;
/// The metres above and below a point within which its floor is sought.
const STEP_HEIGHT: f32 = 0.6;
/// The metres below a character within which ground is sought.
const MAX_FALL: f32 = 1000.0;

/// Casts each ray at once, which Godot allows unless physics has a thread of its own.
pub struct PhysicsSight;

impl Sight for PhysicsSight {
    fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        is_blocked([line.from, line.to], line.viewer, line.target, line.layers)
    }
}

/// Casts the rays that the engine has listed, if it takes its answers in batches.
pub fn answer_rays(simulation: &mut Simulation) {
    let mut rays = Vec::new();
    simulation.take_rays(&mut rays);
    for ray in rays {
        simulation.answer_ray(ray.id, is_blocked([ray.from, ray.to], ray.viewer, ray.target, ray.layers()));
    }
}

/// Returns the y of the floor near a character's feet.
pub fn floor_near(agent: AgentId, feet: Vec3) -> Option<f32> {
    floor_within(agent, feet, STEP_HEIGHT)
}

/// Returns whether a character has anything to fall on. In a scene without colliders, gravity would drop it out of the world.
pub fn has_ground_below(agent: AgentId, feet: Vec3) -> bool {
    floor_within(agent, feet, MAX_FALL).is_some()
}

fn floor_within(agent: AgentId, feet: Vec3, depth: f32) -> Option<f32> {
    things::with(|all| {
        let ends = [STEP_HEIGHT, -depth].map(|height| feet + Vec3::Y * height);
        let is_walker = |collider: &Gd<Node>, _| collider.is_class("CharacterBody3D");
        first_hit(all.present(agent.into())?, ends, u32::MAX, is_walker).map(|point| point.y)
    })
}

fn is_blocked(ends: [Vec3; 2], viewer: AgentId, target: ThingId, layers: &[Name]) -> bool {
    things::with(|all| {
        // An agent that a script has added has no node, and sees in the world of the nodes.
        let Some(viewer) = all.present(viewer.into()).or_else(|| all.any_present()) else { return false };
        let target = all.present(target);
        if target.is_some_and(|target| target.world != viewer.world) {
            return true;
        }
        let mask_of = |layer: &Name| match layer.as_str() {
            "default" => viewer.sight_mask,
            name => settings::physics_layer(name),
        };
        let mask = layers.iter().map(mask_of).fold(0, |all, one| all | one);
        let is_targets = |collider: &Gd<Node>, point: Vec3| {
            target.is_some_and(|Thing { body, is_whole_body, .. }| {
                let body = body.clone().upcast();
                let is_near = point.distance(ends[1]) < COLLIDER_MARGIN;
                is_within(collider, &body) && (*is_whole_body || is_near)
                    || is_near && collider.is_ancestor_of(&body)
            })
        };
        first_hit(viewer, ends, mask, is_targets).is_some()
    })
}

/// Returns where a ray first meets a collider that is neither the caster's own nor ignored.
fn first_hit(
    caster: &Thing,
    [from, to]: [Vec3; 2],
    mask: u32,
    is_ignored: impl Fn(&Gd<Node>, Vec3) -> bool,
) -> Option<Vec3> {
    let mut space = caster.node.get_world_3d()?.get_direct_space_state()?;
    let mut query = PhysicsRayQueryParameters3D::create_ex(to_vector3(from), to_vector3(to))
        .collision_mask(mask)
        .done()?;
    let mut passed = Array::new();
    loop {
        let hit = space.intersect_ray(&query);
        if hit.is_empty() {
            return None;
        }
        let point = to_vec3(hit.get("position")?.try_to().ok()?);
        let collider = hit.get("collider").and_then(|collider| collider.try_to::<Gd<Node>>().ok());
        let is_own = |it: &Gd<Node>| is_within(it, &caster.body.clone().upcast()) || is_ignored(it, point);
        if passed.len() == MAX_OWN_COLLIDERS || !collider.as_ref().is_some_and(is_own) {
            return Some(point);
        }
        passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
        query.set_exclude(&passed);
    }
}
