//! Finds things by tag, with an index for each tag that a sensor asks about.
//!
//! A crowd asks in every tick, so all that an answer needs is packed here, apart from the world.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};

use super::point_grid::PointGrid;
use crate::base::{Name, ThingId};

/// Metres that a thing may go before its place in a tree is renewed.
const SLACK: f32 = 0.5;

#[derive(Clone, Copy)]
pub(crate) struct Tagged {
    pub(crate) thing: ThingId,
    pub(crate) position: Vec3,
    /// Only an item can be held.
    pub(crate) is_item: bool,
}

/// The things that have one tag.
#[derive(Default)]
pub(crate) struct TagIndex {
    /// By entity index, which is also the leaf index.
    members: Vec<Option<Tagged>>,
    /// For what is near.
    grid: PointGrid,
    /// For what is nearest, however far that is.
    tree: Bvh,
    /// Insertions since the tree was last built whole, which is what keeps it shallow and in order.
    wear: u32,
    /// The greatest eye height that any member has had.
    pub(crate) tallest: f32,
}

fn distance_to(node: &BvhNode, point: Vec3) -> f32 {
    point.distance(point.max(node.mins()).min(node.maxs()))
}

impl TagIndex {
    pub(crate) fn len(&self) -> usize {
        self.tree.leaf_count() as usize
    }

    pub(crate) fn has(&self, thing: ThingId) -> bool {
        self.get(thing).is_some()
    }

    pub(crate) fn get(&self, thing: ThingId) -> Option<Tagged> {
        self.member(thing.0.id()).filter(|member| member.thing == thing)
    }

    pub(crate) fn for_each_within(&self, point: Vec3, radius: f32, mut found: impl FnMut(Tagged)) {
        self.grid.for_each_near(point, radius, |leaf| {
            let is_within = |member: &Tagged| member.position.distance_squared(point) <= radius * radius;
            self.member(leaf).filter(is_within).into_iter().for_each(&mut found);
        });
    }

    pub(crate) fn within(&self, point: Vec3, radius: f32) -> Vec<Tagged> {
        let mut all = Vec::new();
        self.for_each_within(point, radius, |member| all.push(member));
        all
    }

    /// At least all that are as near as the nearest of those that count.
    pub(crate) fn nearest(
        &self,
        point: Vec3,
        counts: impl Fn(Tagged) -> bool,
    ) -> impl Iterator<Item = Tagged> {
        let of_leaf = |leaf, _| {
            self.member(leaf).filter(|&member| counts(member)).map(|member| member.position.distance(point))
        };
        let best = self.tree.find_best(f32::MAX, |node, _| distance_to(node, point), of_leaf);
        // The first search leaves ties to the shape of the tree.
        let near = best
            .into_iter()
            .flat_map(move |(_, least)| self.tree.leaves(move |node| distance_to(node, point) <= least));
        near.filter_map(|leaf| self.member(leaf))
    }

    fn member(&self, leaf: u32) -> Option<Tagged> {
        *self.members.get(leaf as usize)?
    }

    fn insert(&mut self, member: Tagged) {
        let leaf = member.thing.0.id();
        if self.len() >= self.grid.room() {
            self.grid = PointGrid::with_room_for(2 * self.len());
            self.members
                .iter()
                .flatten()
                .for_each(|member| self.grid.insert(member.thing.0.id(), member.position));
        }
        self.members.resize(self.members.len().max(leaf as usize + 1), None);
        self.members[leaf as usize] = Some(member);
        self.grid.insert(leaf, member.position);
        self.plant(leaf, member.position);
    }

    fn remove(&mut self, leaf: u32) {
        if let Some(member) = self.members.get_mut(leaf as usize).and_then(Option::take) {
            self.grid.remove(leaf, member.position);
            self.tree.remove(leaf);
        }
    }

    fn follow(&mut self, leaf: u32, position: Vec3) {
        let Some(Some(member)) = self.members.get_mut(leaf as usize) else { return };
        self.grid.follow(leaf, std::mem::replace(&mut member.position, position), position);
        if self.tree.leaf_node(leaf).is_some_and(|node| distance_to(node, position) > 0.0) {
            self.tree.remove(leaf);
            self.plant(leaf, position);
        }
    }

    fn plant(&mut self, leaf: u32, position: Vec3) {
        self.tree.insert(Aabb::from_half_extents(position, Vec3::splat(SLACK)), leaf);
        self.wear += 1;
    }
}

#[derive(Default)]
pub(crate) struct Tags {
    indices: Vec<(Name, TagIndex)>,
    /// Counts additions, removals and changes of tag, for whoever keeps a count.
    pub(crate) revision: u64,
}

impl Tags {
    /// Gives whether the tag is new. Its index is then empty until things are [`put`](Self::put) again.
    pub(crate) fn start_index(&mut self, tag: &Name) -> bool {
        let is_new = self.of(tag).is_none();
        self.indices.extend(is_new.then(|| (tag.clone(), TagIndex::default())));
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
        self.indices.iter_mut().for_each(|(_, index)| index.follow(thing.0.id(), position));
    }

    pub(crate) fn renew_worn(&mut self) {
        for (_, index) in
            self.indices.iter_mut().filter(|(_, index)| index.wear > index.tree.leaf_count() / 2 + 16)
        {
            let workspace = &mut BvhWorkspace::default();
            index.tree.rebuild(workspace, BvhBuildStrategy::Binned);
            index.tree.refit(workspace);
            index.wear = 0;
        }
    }
}
