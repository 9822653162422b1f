//! Finds the things that a scene puts inside a solid, under the ground or off the ground.

use std::collections::BTreeMap;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::entity_desc::ThingSpec;
use super::scene_desc::{Misplacement, Scene};
use crate::base::Name;
use crate::components::ThingKind;
use crate::config::{Diagnostic, Location};
use crate::navigation::{BakedMeshes, BodySize, Driver};
use crate::spatial::{GROUND_LAYER, Ground, PlacedShape, STEP_UP, TARGET_LAYER};

const MAX_LISTED: usize = 100;

struct Solids<'a> {
    all: Vec<(&'a Name, &'a ThingSpec, PlacedShape)>,
    tree: Bvh,
}

impl<'a> Solids<'a> {
    fn of(scene: &'a Scene) -> Self {
        let solids = scene.things.iter().filter(|(_, spec)| spec.is_solid);
        let all: Vec<_> =
            solids.filter_map(|(name, spec)| Some((name, spec, scene.placed_shape(spec)?))).collect();
        let bounds = all.iter().map(|(.., shape)| shape.bounds());
        Self { tree: Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate()), all }
    }

    fn near(&self, bounds: Aabb) -> impl Iterator<Item = &(&'a Name, &'a ThingSpec, PlacedShape)> {
        let leaves = self.tree.intersect_aabb(&bounds).collect::<Vec<_>>();
        leaves.into_iter().map(|index| &self.all[index as usize])
    }

    /// Returns the first solid, by name, that is `wanted` and contains all the points.
    fn holding(&self, points: &[Vec3], wanted: impl Fn(&Name, &ThingSpec) -> bool) -> Option<&'a Name> {
        let near = self.near(Aabb::new(points[0], points[0]));
        let holding = near
            .filter(|(name, spec, shape)| wanted(name, spec) && points.iter().all(|&it| shape.contains(it)));
        holding.map(|(name, ..)| *name).min()
    }
}

/// What is wrong with one thing's position.
enum PlacementFault<'a> {
    Inside(&'a Name),
    UnderGround,
    OffGround,
    /// A door's leaf would swing into this solid, or into the level's walls.
    NoRoomToSwing(Option<&'a Name>),
}

fn blocked_swing<'a>(
    name: &Name,
    spec: &ThingSpec,
    scene: &Scene,
    solids: &Solids<'a>,
) -> Option<PlacementFault<'a>> {
    let closed = spec.transform_in(scene.frame_of(spec)?);
    let points = spec.door?.swept_points(&spec.collider()?.placed(closed));
    let is_fixed = |other: &Name, solid: &ThingSpec| other != name && solid.door.is_none();
    let solid = points.iter().find_map(|&point| solids.holding(&[point], is_fixed));
    let is_behind_wall = |&point: &Vec3| {
        let (direction, distance) = (point - closed.position).normalize_and_length();
        scene.built_ground.distance_along(closed.position, direction, distance).is_some()
    };
    (solid.is_some() || points.iter().any(is_behind_wall)).then_some(PlacementFault::NoRoomToSwing(solid))
}

fn fault_of<'a>(
    name: &Name,
    spec: &ThingSpec,
    scene: &Scene,
    solids: &Solids<'a>,
) -> Option<PlacementFault<'a>> {
    let ground = &scene.built_ground;
    if spec.door.is_some() {
        return blocked_swing(name, spec, scene, solids);
    }
    if spec.kind == ThingKind::Agent {
        if spec.agent.driver == Driver::Host
            || spec.parent.is_some()
            || spec.agent.sitting_on.is_some()
            || !spec.tilt.is_upright()
        {
            return None;
        }
        let floor = ground.floor_for(spec.at);
        let knees =
            spec.at.with_y(spec.at.y.max(floor.unwrap_or(spec.at.y)) + STEP_UP.min(spec.agent.eye_height));
        let below = Aabb::new(knees.with_y(f32::MIN), knees);
        let is_off = floor.is_none() && *ground != Ground::Host && solids.near(below).next().is_none();
        return solids
            .holding(&[knees], |_, _| true)
            .map(PlacementFault::Inside)
            .or(is_off.then_some(PlacementFault::OffGround));
    }
    let shape = scene.placed_shape(spec).filter(|_| spec.route.is_none() && !spec.is_dynamic)?;
    let extremes = shape.extremes();
    if extremes.iter().all(|&point| ground.burying(point).is_some_and(|surface| surface > point.y + 0.01)) {
        return Some(PlacementFault::UnderGround);
    }
    // Only the default layers count, because a jewel may well lie in a case that has a layer of its own, such as glass.
    let hides = |other: &Name, solid: &ThingSpec| {
        other != name && [GROUND_LAYER, TARGET_LAYER].contains(&solid.layer.as_str())
    };
    let is_lookable = spec.kind == ThingKind::Target && spec.target.lookable;
    is_lookable.then(|| solids.holding(&extremes, hides))?.map(PlacementFault::Inside)
}

impl Scene {
    /// Returns the warnings for misplaced things. `written_at` has the source location of each thing that is to be
    /// checked.
    pub(crate) fn find_misplacements(&self, written_at: &BTreeMap<Name, Location>) -> Vec<Misplacement> {
        let solids = Solids::of(self);
        let found = written_at.iter().filter_map(|(name, at)| {
            let fault = fault_of(name, self.things.get(name)?, self, &solids)?;
            let mut things = vec![name.clone()];
            let (place, help) = match fault {
                PlacementFault::Inside(solid) => {
                    things.push(solid.clone());
                    (
                        format!("inside `{solid}`"),
                        "move it out; `at` is the middle of an obstacle, not a corner",
                    )
                }
                PlacementFault::NoRoomToSwing(solid) => {
                    things.extend(solid.cloned());
                    let blocker = solid.map_or("the level".into(), |solid| format!("`{solid}`"));
                    (
                        format!("a door with no room to swing: its leaf hits {blocker}"),
                        "change its `angle` or its `side`, or write `sliding: true`",
                    )
                }
                PlacementFault::UnderGround => {
                    ("under the ground".into(), "raise it, or write `on_ground: true`")
                }
                PlacementFault::OffGround => {
                    ("off the ground".into(), "move it onto the ground, or make the ground larger")
                }
            };
            let warning = at.problem(format!("`{name}` is {place}")).with_help(help).into_warning();
            Some(Misplacement { things, warning })
        });
        found.take(MAX_LISTED).collect()
    }

    /// Returns a warning for each agent whose body is too large to walk anywhere near where the agent starts.
    pub(super) fn find_oversized(&self, meshes: &BakedMeshes) -> impl Iterator<Item = Diagnostic> {
        self.odd_sized.iter().filter_map(|(name, at)| {
            let spec = self.things.get(name)?;
            let (body, feet) = (spec.body_size()?, self.start_transform(spec)?.position);
            let feet = feet.with_y(self.built_ground.floor_for(feet).unwrap_or(feet.y));
            let fits = |body: BodySize| meshes.for_body(body).has_floor_near(feet, 2.0 * body.radius + 0.5);
            (fits(BodySize::HUMAN) && !fits(body)).then(|| {
                let (width, height) = (2.0 * body.radius, body.height);
                let message = format!("`{name}` fits nowhere near where it starts: its body is {width:.1} m wide and {height:.1} m high");
                at.problem(message).with_help("lower its `eye_height` or its `radius`, or give it more room").into_warning()
            })
        })
    }
}
