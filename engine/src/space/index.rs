//! Finds shapes by box and by line, with one of rapier's trees for each layer.
//!
//! A ray then never visits what cannot block it, and no physics step is needed.

use glam::Vec3;
use hecs::World;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;
use parry3d::query::Ray;

use super::tags::{Tags, distance_to};
use super::{Collider, GROUND_LAYER, Ground, PlacedShape, SightLine, ViewBox};
use crate::world::{Name, ThingId, Transform};

/// Metres that a moving thing may go before its place in the tree is renewed.
const SLACK: f32 = 0.5;

struct Entry {
    thing: ThingId,
    placed: PlacedShape,
    /// What the tree holds.
    bounds: Aabb,
    tree: usize,

    is_solid: bool,
}

#[derive(Default)]
pub(crate) struct Space {
    pub(crate) ground: Ground,
    /// Whether a host has lent its [`Sight`](super::Sight) for this space.
    pub(crate) has_lent_sight: bool,
    trees: Vec<(Name, Bvh)>,
    /// By entity index, which is also the leaf index in the trees.
    entries: Vec<Option<Entry>>,
    /// The solid things again, of whatever layer.
    solids: Bvh,
    pub(crate) tags: Tags,
    /// Set when the ground or a solid thing changes, for whoever keeps a navmesh to clear.
    pub(crate) has_new_layout: bool,
}

impl Space {
    /// Adds a thing, or takes note of its new shape or layer. Its tags must be put again.
    pub(crate) fn insert(&mut self, thing: ThingId, collider: &Collider, transform: Transform) {
        self.remove(thing);
        let tree = self.trees.iter().position(|(layer, _)| *layer == collider.layer).unwrap_or_else(|| {
            self.trees.push((collider.layer.clone(), Bvh::new()));
            self.trees.len() - 1
        });
        let (leaf, placed) = (thing.0.id(), collider.placed(transform));
        let bounds = placed.bounds();
        self.trees[tree].1.insert(bounds, leaf);
        if self.entries.len() <= leaf as usize {
            self.entries.resize_with(leaf as usize + 1, || None);
        }
        self.entries[leaf as usize] =
            Some(Entry { thing, placed, bounds, tree, is_solid: collider.is_solid });
        if collider.is_solid {
            self.solids.insert(bounds, leaf);
            self.has_new_layout = true;
        }
    }

    pub(crate) fn remove(&mut self, thing: ThingId) {
        let leaf = thing.0.id();
        if let Some(entry) = self.entries.get_mut(leaf as usize).and_then(Option::take) {
            self.trees[entry.tree].1.remove(leaf);
            self.tags.remove(thing);
            if entry.is_solid {
                self.solids.remove(leaf);
                self.has_new_layout = true;
            }
        }
    }

    /// Catches up with everything that has moved.
    pub(crate) fn update(&mut self, world: &mut World) {
        for (entity, collider, transform) in world.query_mut::<(hecs::Entity, &Collider, &Transform)>() {
            self.follow(ThingId(entity), collider, *transform);
        }
        self.tags.renew_worn();
    }

    pub(crate) fn follow(&mut self, thing: ThingId, collider: &Collider, transform: Transform) {
        let (leaf, placed) = (thing.0.id(), collider.placed(transform));
        let Some(Some(entry)) = self.entries.get_mut(leaf as usize) else { return };
        if entry.placed == placed {
            return;
        }
        entry.placed = placed;
        self.tags.follow(thing, transform.position);
        self.has_new_layout |= entry.is_solid;
        let bounds = placed.bounds();
        if !entry.bounds.contains(&bounds) {
            entry.bounds = bounds.loosened(SLACK);

            for tree in
                [&mut self.trees[entry.tree].1].into_iter().chain(entry.is_solid.then_some(&mut self.solids))
            {
                tree.remove(leaf);
                tree.insert(entry.bounds, leaf);
            }
        }
    }

    /// Calls `found` for things that overlap the box, at least for all on `layers` (`None`: every layer).
    pub(super) fn overlapping(
        &self,
        view: &ViewBox,
        layers: Option<&[Name]>,
        mut found: impl FnMut(ThingId),
    ) {
        let cube = view.placed();
        let bounds = cube.bounds();
        for tree in self.trees_on(layers) {
            let near = tree.intersect_aabb(&bounds).filter_map(|leaf| self.entry(leaf));
            near.filter(|entry| cube.overlaps(&entry.placed)).for_each(|entry| found(entry.thing));
        }
    }

    /// At least the things that come within `radius`.
    pub(crate) fn near(&self, point: Vec3, radius: f32) -> impl Iterator<Item = ThingId> {
        let leaves = self
            .trees_on(None)
            .flat_map(move |tree| tree.leaves(move |node| distance_to(node, point) <= radius));
        leaves.filter_map(|leaf| self.entry(leaf)).map(|entry| entry.thing)
    }

    /// False only if nothing on `layers` could hide the point from anywhere above ground within `radius`.
    pub(super) fn may_hide(&self, point: Vec3, radius: f32, layers: &[Name]) -> bool {
        let is_near = |tree: &Bvh| tree.leaves(|node| distance_to(node, point) <= radius).next().is_some();
        let is_open_floor = match self.ground {
            Ground::Plane { .. } => point.y >= 0.0,
            Ground::Mesh(_) => false,
            Ground::Host => true,
        };
        !is_open_floor || self.trees_on(Some(layers)).any(is_near)
    }

    pub(super) fn is_blocked(&self, line: &SightLine<'_>) -> bool {
        let SightLine { from, to, viewer, target, layers } = *line;
        if layers.iter().any(|layer| layer.as_str() == GROUND_LAYER) && self.ground_blocks(from, to) {
            return true;
        }
        let ray = Ray::new(from, to - from);
        self.trees_on(Some(layers)).any(|tree| {
            tree.leaves(|node| node.cast_ray(&ray, 1.0) <= 1.0)
                .filter_map(|leaf| self.entry(leaf))
                .filter(|entry| entry.thing != target && entry.thing != viewer.into())
                .any(|entry| entry.placed.entered_at(from, to).is_some())
        })
    }

    pub(super) fn solids_in(&self, bounds: Aabb) -> impl Iterator<Item = (ThingId, &PlacedShape)> {
        let leaves = self.solids.leaves(move |node| node.aabb().intersects(&bounds));
        leaves.filter_map(|leaf| self.entry(leaf)).map(|entry| (entry.thing, &entry.placed))
    }

    fn trees_on(&self, layers: Option<&[Name]>) -> impl Iterator<Item = &Bvh> {
        let wanted = move |layer: &Name| layers.is_none_or(|layers| layers.contains(layer));
        self.trees.iter().filter(move |(layer, _)| wanted(layer)).map(|(_, tree)| tree)
    }

    fn entry(&self, leaf: u32) -> Option<&Entry> {
        self.entries.get(leaf as usize)?.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use rand::RngExt;

    use super::*;
    use crate::space::Shape;
    use crate::world::{AgentId, Purpose, Stream, stream};

    fn anywhere(random: &mut Stream) -> Transform {
        let [x, y, z] = [-15.0..15.0, 0.1..3.0, -15.0..15.0].map(|range| random.random_range(range));
        Transform { position: Vec3::new(x, y, z), yaw: random.random_range(-180.0..180.0) }
    }

    #[test]
    fn the_trees_find_what_testing_every_shape_finds_as_things_move_come_and_go() {
        let shapes = [
            Shape::AUTOMATIC,
            Shape::Box { size: Vec3::new(4.0, 2.0, 0.3) },
            Shape::Cylinder { radius: 0.4, height: 2.0 },
            Shape::Capsule { radius: 0.25, height: 1.7 },
        ];
        let layers = [Name::from("a"), Name::from("b")];
        let mut random = stream(1, "index", Purpose::Pick);
        let (mut world, mut space) = (World::new(), Space::default());
        let nobody = AgentId(world.spawn(()));
        let mut things = Vec::new();
        let (mut blocked_lines, mut overlaps) = (0, 0);
        for round in 0..1500 {
            let collider = Collider {
                shape: shapes[round % 4],
                layer: layers[round % 3 % 2].clone(),
                lift: 0.0,
                is_solid: false,
            };
            let transform = anywhere(&mut random);
            things.push(ThingId(world.spawn((collider.clone(), transform))));
            space.insert(things[things.len() - 1], &collider, transform);
            if things.len() > 80 {
                let gone = things.swap_remove(random.random_range(0..things.len()));
                space.remove(gone);
                world.despawn(gone.0).unwrap();
            }
            for transform in world.query_mut::<&mut Transform>().into_iter().step_by(2) {
                transform.position += anywhere(&mut random).position.with_y(0.0) * 0.02;
            }
            space.update(&mut world);

            let on_first_layer = world.query_mut::<(hecs::Entity, &Collider, &Transform)>().into_iter();
            let all: Vec<_> = on_first_layer
                .filter(|(_, collider, _)| collider.layer == layers[0])
                .map(|(entity, collider, transform)| (ThingId(entity), collider.placed(*transform)))
                .collect();
            let (eyes, to) = (anywhere(&mut random), anywhere(&mut random).position);
            let view = ViewBox::ahead_of(eyes.position, eyes.yaw, 5.0);
            let mut found = std::collections::BTreeSet::new();
            space.overlapping(&view, Some(&layers[..1]), |thing| assert!(found.insert(thing)));
            let inside = all.iter().filter(|(_, placed)| view.placed().overlaps(placed));
            assert_eq!(found, inside.map(|(thing, _)| *thing).collect());

            let from = eyes.position;
            let line = SightLine { from, to, viewer: nobody, target: nobody.into(), layers: &layers[..1] };
            let blocked = all.iter().any(|(_, placed)| placed.entered_at(from, to).is_some());
            assert_eq!(space.is_blocked(&line), blocked);
            blocked_lines += usize::from(blocked);
            overlaps += found.len();
        }
        assert!((200..1300).contains(&blocked_lines) && overlaps > 1500, "{blocked_lines} {overlaps}");
    }
}
