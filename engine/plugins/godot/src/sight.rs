//! Answers the engine's rays with Godot's physics.

use std::cell::RefCell;

use godot::classes::PhysicsRayQueryParameters3D;
use godot::prelude::*;
use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentId, Name, Sight, SightLine, Simulation, ThingId};

use crate::math::{to_vec3, to_vector3};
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
        let Some(viewer) = all.get(viewer.into()).or_else(|| all.any_present()) else { return false };
        let target = all.get(target);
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
                let is_near = point.distance(ends[1]) < COLLIDER_MARGIN;
                (*is_whole_body || is_near) && is_part_of(collider, body)
                    || is_near && body.is_instance_valid() && collider.is_ancestor_of(body)
            })
        };
        mask != 0 && first_hit(viewer, ends, mask, is_targets).is_some()
    })
}

/// Returns where a ray first meets a collider that is neither the caster's own nor ignored.
fn first_hit(
    caster: &Thing,
    [from, to]: [Vec3; 2],
    mask: u32,
    is_ignored: impl Fn(&Gd<Node>, Vec3) -> bool,
) -> Option<Vec3> {
    let mut space = caster.world.as_ref()?.get_direct_space_state()?;
    RAYCAST.with_borrow_mut(|raycast| {
        let Raycast { query, position, collider_id } = raycast.get_or_insert_with(Raycast::new);
        query.set_from(to_vector3(from));
        query.set_to(to_vector3(to));
        query.set_collision_mask(mask);
        let mut passed: Option<Array<Rid>> = None;
        let mut cast = || loop {
            let hit = space.intersect_ray(&*query);
            if hit.is_empty() {
                return None;
            }
            let point = to_vec3(hit.get_or_nil(&*position).try_to().ok()?);
            let id = hit.get_or_nil(&*collider_id).try_to().ok().and_then(InstanceId::try_from_i64);
            let collider = id.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
            let is_own = collider.is_some_and(|it| is_part_of(&it, &caster.body) || is_ignored(&it, point));
            if !is_own || passed.as_ref().is_some_and(|passed| passed.len() == MAX_OWN_COLLIDERS) {
                return Some(point);
            }
            let passed = passed.get_or_insert_default();
            passed.push(hit.get("rid")?.try_to::<Rid>().ok()?);
            query.set_exclude(passed);
        };
        let point = cast();
        if passed.is_some() {
            query.set_exclude(&Array::new());
        }
        point
    })
}

fn is_part_of(collider: &Gd<Node>, body: &Gd<Node3D>) -> bool {
    collider.instance_id_unchecked() == body.instance_id_unchecked()
        || body.is_instance_valid() && body.is_ancestor_of(collider)
}

/// The objects that every ray needs, which cost more to make than the ray does.
struct Raycast {
    query: Gd<PhysicsRayQueryParameters3D>,
    position: Variant,
    collider_id: Variant,
}

thread_local!(static RAYCAST: RefCell<Option<Raycast>> = const { RefCell::new(None) });

impl Raycast {
    fn new() -> Self {
        let [position, collider_id] = ["position", "collider_id"].map(|key| key.to_variant());
        Self { query: PhysicsRayQueryParameters3D::new_gd(), position, collider_id }
    }
}

pub fn clear() {
    RAYCAST.take();
}
