//! Finds things by tag, with an index for each tag that a sensor asks about.
//!
//! A crowd queries these indexes in every tick, so all the data that a query needs is packed here, apart from the ECS
//! world.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
use serde::{Deserialize, Serialize};

use super::point_grid::PointGrid;
use crate::base::{Name, SparseSet, ThingId};

/// The metres that a thing may move before its leaf is inserted into the tree again.
const LEAF_MARGIN: f32 = 0.5;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Tagged {
    pub(crate) thing: ThingId,
    pub(crate) position: Vec3,
    /// Whether the thing is an item. Only an item can be held.
    pub(crate) is_item: bool,
}

/// The things that have one tag.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct TagIndex {
    /// A member's entity index is its leaf index in the tree.
    members: SparseSet<Tagged>,
    /// The index for queries within a radius.
    grid: PointGrid,
    /// The index for nearest-member queries, at any distance. The tree is kept only if a sensor makes such queries.
    tree: Option<Bvh>,

    /// The number of insertions since the tree was last rebuilt. Only a rebuild keeps the tree shallow and in order.
    insertions: u32,
    /// The greatest eye height that any member has had, in metres.
    pub(crate) tallest: f32,
}

fn distance_to(node: &BvhNode, point: Vec3) -> f32 {
    point.distance(point.max(node.mins()).min(node.maxs()))
}

impl TagIndex {
    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn has(&self, thing: ThingId) -> bool {
        self.get(thing).is_some()
    }

    pub(crate) fn get(&self, thing: ThingId) -> Option<Tagged> {
        self.members.get(thing).copied()
    }

    pub(crate) fn for_each_within(&self, point: Vec3, radius: f32, mut found: impl FnMut(Tagged)) {
        self.grid.for_each_near(point, radius, |leaf| {
            if let Some(member) = self.member(leaf)
                && member.position.distance_squared(point) <= radius * radius
            {
                found(member);
            }
        });
    }

    /// Returns at least every member that is as near to `point` as the nearest member for which `counts` is true.
    pub(crate) fn nearest(
        &self,
        point: Vec3,
        counts: impl Fn(Tagged) -> bool,
    ) -> impl Iterator<Item = Tagged> {
        let of_leaf = |leaf, _| {
            self.member(leaf).filter(|&member| counts(member)).map(|member| member.position.distance(point))
        };
        let best = self.tree.as_ref().and_then(|tree| {
            Some((tree, tree.find_best(f32::MAX, |node, _| distance_to(node, point), of_leaf)?))
        });
        // `find_best` breaks ties by the shape of the tree, so a second search collects all the tied members.
        let near = best.into_iter().flat_map(move |(tree, (_, distance))| {
            tree.leaves(move |node| distance_to(node, point) <= distance)
        });
        near.filter_map(|leaf| self.member(leaf))
    }

    fn member(&self, leaf: u32) -> Option<Tagged> {
        self.members.at_index(leaf).copied()
    }

    fn insert(&mut self, member: Tagged) {
        let leaf = member.thing.0.id();
        if self.len() >= self.grid.capacity() {
            self.grid = PointGrid::with_capacity(2 * self.len());
            for member in self.members.values() {
                self.grid.insert(member.thing.0.id(), member.position);
            }
        }
        self.members.get_or_insert(member.thing, member);

        self.grid.insert(leaf, member.position);
        self.insert_leaf(leaf, member.position);
    }

    fn remove(&mut self, leaf: u32) {
        if let Some(member) = self.member(leaf) {
            self.members.remove(member.thing);
            self.grid.remove(leaf, member.position);

            if let Some(tree) = &mut self.tree {
                tree.remove(leaf);
            }
        }
    }

    fn follow(&mut self, thing: ThingId, position: Vec3) {
        let Some(member) = self.members.get_mut(thing) else { return };
        let leaf = thing.0.id();
        self.grid.follow(leaf, std::mem::replace(&mut member.position, position), position);
        if let Some(tree) = &mut self.tree
            && tree.leaf_node(leaf).is_some_and(|node| distance_to(node, position) > 0.0)
        {
            tree.remove(leaf);
            self.insert_leaf(leaf, position);
        }
    }

    fn insert_leaf(&mut self, leaf: u32, position: Vec3) {
        if let Some(tree) = &mut self.tree {
            tree.insert(Aabb::from_half_extents(position, Vec3::splat(LEAF_MARGIN)), leaf);
            self.insertions += 1;
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Tags {
    indices: Vec<(Name, TagIndex)>,
    /// Counts additions, removals and changes of tag, so that a caller can tell when a cached count is stale.
    pub(crate) revision: u64,
}

impl Tags {
    /// Creates an index for a tag, unless there is one that will do. Returns whether the index is new. A new index is
    /// empty until things are [`put`](Self::put) again.
    pub(crate) fn start_index(&mut self, tag: &Name, finds_nearest: bool) -> bool {
        let is_new = self.of(tag).is_none_or(|index| finds_nearest && index.tree.is_none());
        if is_new {
            self.indices.retain(|(own, _)| own != tag);
            self.indices.push((
                tag.clone(),
                TagIndex { tree: finds_nearest.then(Bvh::default), ..TagIndex::default() },
            ));
        }
        is_new
    }

    pub(crate) fn of(&self, tag: &str) -> Option<&TagIndex> {
        self.indices.iter().find(|(own, _)| own.as_str() == tag).map(|(_, index)| index)
    }

    pub(crate) fn put(&mut self, member: Tagged, eye_height: f32, tags: &[Name]) {
        self.remove(member.thing);
        for (_, index) in self.indices.iter_mut().filter(|(tag, _)| tags.contains(tag)) {
            index.insert(member);
            index.tallest = index.tallest.max(eye_height);
        }
    }

    pub(crate) fn note_eye_height(&mut self, thing: ThingId, eye_height: f32) {
        for (_, index) in self.indices.iter_mut().filter(|(_, index)| index.has(thing)) {
            index.tallest = index.tallest.max(eye_height);
        }
    }

    pub(crate) fn remove(&mut self, thing: ThingId) {
        self.revision += 1;
        for (_, index) in &mut self.indices {
            index.remove(thing.0.id());
        }
    }

    #[inline]
    pub(crate) fn follow(&mut self, thing: ThingId, position: Vec3) {
        for (_, index) in &mut self.indices {
            index.follow(thing, position);
        }
    }

    pub(crate) fn rebuild_degraded_trees(&mut self) {
        for (_, TagIndex { tree, insertions, .. }) in &mut self.indices {
            if let Some(tree) = tree.as_mut().filter(|tree| *insertions > tree.leaf_count() / 2 + 16) {
                let workspace = &mut BvhWorkspace::default();
                tree.rebuild(workspace, BvhBuildStrategy::Binned);
                tree.refit(workspace);
                *insertions = 0;
            }
        }
    }
}
