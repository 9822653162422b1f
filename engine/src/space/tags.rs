//! Finds things by tag, with a tree for each tag that a sensor asks about.

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhNode};

use super::Space;
use crate::world::{Name, ThingId};

#[derive(Default)]
pub(super) struct TagTrees(Vec<(Name, Bvh)>);

impl TagTrees {
    /// Gives the trees that the leaf is now in.
    pub(super) fn insert(&mut self, leaf: u32, bounds: Aabb, tags: &[Name]) -> Vec<usize> {
        let wanted = self.0.iter_mut().enumerate().filter(|(_, (tag, _))| tags.contains(tag));
        wanted
            .map(|(index, (_, tree))| {
                tree.insert(bounds, leaf);
                index
            })
            .collect()
    }

    pub(super) fn remove(&mut self, leaf: u32, trees: &[usize]) {
        trees.iter().for_each(|&index| self.0[index].1.remove(leaf));
    }

    pub(super) fn renew(&mut self, leaf: u32, bounds: Aabb, trees: &[usize]) {
        self.remove(leaf, trees);
        trees.iter().for_each(|&index| self.0[index].1.insert(bounds, leaf));
    }

    fn of(&self, tag: &str) -> Option<&Bvh> {
        self.0.iter().find(|(own, _)| own.as_str() == tag).map(|(_, tree)| tree)
    }
}

fn distance_to(node: &BvhNode, point: Vec3) -> f32 {
    let bounds = node.aabb();
    point.distance(point.max(bounds.mins).min(bounds.maxs))
}

impl Space {
    /// Gives whether the tag is new. Its tree is then empty until things are [retagged](Self::retag).
    pub(crate) fn index_tag(&mut self, tag: &Name) -> bool {
        let is_new = self.tagged.of(tag).is_none();
        self.tagged.0.extend(is_new.then(|| (tag.clone(), Bvh::new())));
        is_new
    }

    /// At least the things with an indexed tag that are within `radius`.
    pub(crate) fn tagged_near(&self, tag: &str, point: Vec3, radius: f32) -> impl Iterator<Item = ThingId> {
        self.tagged.of(tag).into_iter().flat_map(move |tree| self.near_in(tree, point, radius))
    }

    /// At least the things of any kind that are within `radius`.
    pub(crate) fn near(&self, point: Vec3, radius: f32) -> impl Iterator<Item = ThingId> {
        self.trees_on(None).flat_map(move |tree| self.near_in(tree, point, radius))
    }

    /// The least `distance` of a thing with an indexed tag. It gives `None` for those that do not count.
    pub(crate) fn least_distance(
        &self,
        tag: &str,
        point: Vec3,
        distance: impl Fn(ThingId) -> Option<f32>,
    ) -> Option<f32> {
        let of_leaf = |leaf, _| distance(self.thing_at(leaf)?);
        self.tagged
            .of(tag)?
            .find_best(f32::MAX, |node, _| distance_to(node, point), of_leaf)
            .map(|(_, least)| least)
    }

    fn near_in<'a>(&'a self, tree: &'a Bvh, point: Vec3, radius: f32) -> impl Iterator<Item = ThingId> {
        tree.leaves(move |node| distance_to(node, point) <= radius).filter_map(|leaf| self.thing_at(leaf))
    }
}
