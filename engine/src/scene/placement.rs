//! Finds the things that a scene puts inside a solid, under the ground or off the ground.

use std::collections::BTreeMap;

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::entity_desc::ThingSpec;
use super::scene_desc::{Misplacement, Scene};
use crate::base::Name;
use crate::components::ThingKind;
use crate::config::Location;
use crate::navigation::Driver;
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
            solids.filter_map(|(name, spec)| Some((name, spec, spec.placed_shape()?))).collect();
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
}

fn fault_of<'a>(
    name: &Name,
    spec: &ThingSpec,
    ground: &Ground,
    solids: &Solids<'a>,
) -> Option<PlacementFault<'a>> {
    if spec.kind == ThingKind::Agent {
        if spec.agent.driver == Driver::Host {
            return None;
        }
        let floor = ground.floor_for(spec.at);
        let knees = spec.at.with_y(spec.at.y.max(floor.unwrap_or(spec.at.y)) + STEP_UP);
        let below = Aabb::new(knees.with_y(f32::MIN), knees);
        let is_off = floor.is_none() && *ground != Ground::Host && solids.near(below).next().is_none();
        return solids
            .holding(&[knees], |_, _| true)
            .map(PlacementFault::Inside)
            .or(is_off.then_some(PlacementFault::OffGround));
    }
    let shape = spec.placed_shape().filter(|_| spec.route.is_none() && !spec.is_dynamic)?;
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
            let fault = fault_of(name, self.things.get(name)?, &self.built_ground, &solids)?;
            let mut things = vec![name.clone()];
            let (place, help) = match fault {
                PlacementFault::Inside(solid) => {
                    things.push(solid.clone());
                    (
                        format!("inside `{solid}`"),
                        "move it out; `at` is the middle of an obstacle, not a corner",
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
}
