//! Keeps every thing's proxy, and keeps each layer's spatial indexes in step with the proxies. No physics step is
//! needed.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Entity, Query, Satisfies, With, World};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;
use serde::{Deserialize, Serialize};

use super::layer::{AlignedProxy, LARGE_RADIUS, Layer, Leaves, bounds};
use super::proxy::ProxyComponents;
use super::query_rect::{GridEntry, QueryRect};
use super::tags::Tags;
use crate::base::{Name, Scratch, SparseSet, ThingId, pooled, prefetch};
use crate::components::{Near, Speed, Transform};
use crate::spatial::sight_source::SightSource;
use crate::spatial::zones::Zones;
use crate::spatial::{Collider, Ground, PlacedShape, RayCache, SightProxy};

/// The number of updates after which a thing that has stopped counts as static again. It is also the number of updates
/// between searches for such things.
const SETTLE_UPDATES: u32 = 256;
/// The most things that stay outside the indexes. Every query tests each of them, which up to this number costs less
/// than reindexing.
const MAX_UNINDEXED: usize = 64;

/// Which of a layer's indexes holds a thing.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum IndexKind {
    #[default]
    None,
    /// The thing was added or changed since the last update, and so is in no index.
    Unindexed,
    Static,
    Dynamic,
    Far,
    Large,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Slot {
    pub(super) index_kind: IndexKind,
    pub(super) layer: u16,
    /// The update in which the thing's proxy was last rebuilt.
    rebuilt_in: u32,
}

pooled!(ThingId);

/// The transform that a thing other than an agent had when its proxy was built.
#[derive(Serialize, Deserialize)]
pub(crate) struct IndexedTransform(pub(crate) Transform);

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Space {
    #[serde(skip)]
    pub(crate) ground: Ground,
    pub(crate) sight: SightSource,
    pub(crate) rays: RayCache,
    pub(super) layers: Vec<Layer>,
    /// `proxies` and `slots` are indexed by entity index, which is also the leaf index in the trees.
    pub(super) proxies: Vec<AlignedProxy>,
    pub(super) slots: Vec<Slot>,
    pub(super) unindexed: SparseSet<()>,
    pub(super) updates: u32,
    /// The things other than agents that have moved. The motion system empties this set.
    pub(crate) moved: SparseSet<()>,
    /// The proxies that things other than agents had before they were moved or removed. Each tick clears this map.
    pub(crate) vacated: BTreeMap<ThingId, SightProxy>,
    /// A second index of the solid things, from all layers.
    solids: Bvh,
    solid_shapes: SparseSet<PlacedShape>,
    pub(crate) tags: Tags,
    pub(crate) zones: Zones,
    /// The true shapes of the things that are tilted.
    tilted: SparseSet<PlacedShape>,
    /// The solid things that have been added, moved or removed. The navmesh update empties this set.
    pub(crate) changed_solids: BTreeSet<ThingId>,
    /// The transforms that things other than agents had before they were moved. The hierarchy empties this map.
    pub(crate) displaced: BTreeMap<ThingId, Transform>,
    /// Whether the ground or a solid thing has changed. Physics clears this flag.
    pub(crate) has_new_layout: bool,
}

impl Space {
    /// Adds a thing, or rebuilds its proxy at once from its components. A marker is ignored, because it has no
    /// collider.
    pub(crate) fn put(&mut self, thing: ThingId, world: &World) {
        let mut query =
            world.query_one::<(ProxyComponents<'_>, Satisfies<&Speed>, Satisfies<&Near>)>(thing.0);
        let Ok((components, is_agent, is_near)) = query.get() else { return };
        let (collider, transform, ..) = components;
        if let Ok(mut indexed) = world.get::<&mut IndexedTransform>(thing.0)
            && indexed.0 != *transform
        {
            self.displaced.entry(thing).or_insert(std::mem::replace(&mut indexed.0, *transform));
        }
        let layer = self.layers.iter().position(|layer| layer.holds(collider)).unwrap_or_else(|| {
            self.layers.push(Layer::of(collider));
            self.layers.len() - 1
        });
        let count = self.slots.len().max(thing.0.id() as usize + 1);
        self.slots.resize(count, Slot::default());
        self.proxies.resize(count, AlignedProxy(None));
        self.layers[layer].has_targets |= components.3.is_some();
        let mut proxy = SightProxy::new(thing, components, layer as u16, is_agent);
        proxy.is_far = is_agent && !is_near;
        self.replace_proxy(proxy, collider, transform);
    }

    /// Rebuilds the proxy of a thing other than an agent, if the thing has moved since the proxy was built.
    pub(crate) fn refresh(&mut self, thing: ThingId, world: &World) {
        let has_moved = world
            .query_one::<(&Transform, &IndexedTransform)>(thing.0)
            .get()
            .is_ok_and(|(now, indexed)| *now != indexed.0);
        if has_moved {
            self.put(thing, world);
        }
    }

    /// Reserves room for `count` entities in all, so that a large scene takes no more memory than it needs.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.slots.reserve_exact(count.saturating_sub(self.slots.len()));
        self.proxies.reserve_exact(count.saturating_sub(self.proxies.len()));
    }

    pub(crate) fn remove(&mut self, thing: ThingId) {
        if let Some(&proxy) = self.proxy(thing) {
            self.note_vacated(proxy);
            self.unindex(thing.0.id());
            self.proxies[thing.0.id() as usize].0 = None;
            self.tags.remove(thing);
            self.tilted.remove(thing);
            self.set_solid(thing, None);
        }
    }

    /// Rebuilds the proxy of each thing that satisfies `Q` and has moved.
    pub(crate) fn refresh_each<Q: Query>(&mut self, world: &World) {
        let mut things = world.query::<With<(Entity, &Transform, &IndexedTransform), Q>>();
        let moved = things.iter().filter(|(_, transform, indexed)| indexed.0 != **transform);
        let moved: Scratch<ThingId> = moved.map(|(entity, ..)| ThingId(entity)).collect();
        drop(things);
        for &thing in moved.iter() {
            self.put(thing, world);
        }
    }

    /// Reindexes if too many things are outside the indexes. Call it before making many queries between two updates.
    pub(crate) fn reindex_if_needed(&mut self) {
        if self.unindexed.len() > MAX_UNINDEXED {
            self.reindex();
        }
    }

    /// Returns a thing's proxy as of the last update.
    #[inline]
    pub(crate) fn proxy(&self, thing: ThingId) -> Option<&SightProxy> {
        self.proxies.get(thing.0.id() as usize)?.0.as_ref().filter(|proxy| proxy.thing == thing)
    }

    pub(crate) fn prefetch(&self, thing: ThingId) {
        if let Some(proxy) = self.proxies.get(thing.0.id() as usize) {
            prefetch(proxy);
        }
    }

    /// Builds a proxy from a thing's current components, which may have changed since the last update.
    pub(crate) fn fresh_proxy(&self, thing: ThingId, world: &World) -> Option<SightProxy> {
        let known = self.proxy(thing)?;
        let mut fresh = SightProxy::new(
            thing,
            world.query_one::<ProxyComponents<'_>>(thing.0).get().ok()?,
            known.layer,
            known.is_agent,
        );
        fresh.is_restless = known.is_restless;
        Some(fresh)
    }

    /// Returns the thing that has this entity index now.
    pub(crate) fn thing_at(&self, index: u32) -> Option<ThingId> {
        Some(self.proxies.get(index as usize)?.0.as_ref()?.thing)
    }

    pub(crate) fn layer_of(&self, proxy: &SightProxy) -> &Name {
        &self.layers[proxy.layer as usize].name
    }

    /// Returns whether a query for these `layers` finds a thing whose proxy has this `layer`.
    pub(crate) fn is_on_any(&self, layer: u16, layers: &[Name]) -> bool {
        self.layers[usize::from(layer)].is_among(layers)
    }

    /// Calls `found` once for each thing on `layers` that overlaps `rect`, and possibly for other things on those
    /// layers. `None` stands for every layer. The order of the calls depends on what else is in the scene.
    #[inline(always)]
    pub(crate) fn for_each_in<'a>(
        &'a self,
        layers: Option<&[Name]>,
        rect: QueryRect,
        found: impl FnMut(&'a SightProxy),
    ) {
        self.for_each_passing(
            |layer| layers.is_none_or(|layers| layer.is_among(layers)),
            rect,
            |_| true,
            found,
        );
    }

    /// Does what [`for_each_in`](Self::for_each_in) does, but may leave out any thing that is no target, or whose grid entry
    /// does not pass.
    #[inline(always)]
    pub(crate) fn for_each_target_in<'a>(
        &'a self,
        layers: Option<&[Name]>,
        rect: QueryRect,
        passes: impl Fn(&GridEntry) -> bool,
        found: impl FnMut(&'a SightProxy),
    ) {
        self.for_each_passing(
            |layer| layer.has_targets && layers.is_none_or(|layers| layer.is_among(layers)),
            rect,
            passes,
            found,
        );
    }

    #[inline(always)]
    fn for_each_passing<'a>(
        &'a self,
        is_wanted: impl Fn(&Layer) -> bool,
        rect: QueryRect,
        passes: impl Fn(&GridEntry) -> bool,
        mut found: impl FnMut(&'a SightProxy),
    ) {
        let corners = rect.corners();
        let mut leaves = Leaves::new();
        for layer in self.layers.iter().filter(|layer| is_wanted(layer)) {
            for grid in [&layer.static_grid, &layer.dynamic_grid, &layer.far_grid] {
                grid.gather(
                    corners,
                    &self.proxies,
                    |entry| rect.may_overlap(entry) & passes(entry),
                    &mut leaves,
                );
            }
            if !layer.large_tree.is_empty() {
                layer.for_each_large_in(corners, &self.proxies, &mut found);
            }
        }
        for &leaf in &leaves {
            if let Some(proxy) = &self.proxies[leaf as usize].0 {
                found(proxy);
            }
        }
        if self.unindexed.len() > 0 {
            let unindexed = self.unindexed.things().filter_map(|it| self.proxy(it));
            unindexed.filter(|it| is_wanted(&self.layers[it.layer as usize])).for_each(found);
        }
    }

    /// Returns the agents that come within `radius` metres of `point`, and possibly some just beyond, in the order of
    /// their handles.
    pub(crate) fn agents_near(&self, point: Vec3, radius: f32) -> Vec<ThingId> {
        // The extra metre allows for agents that have walked on since the last update.
        let radius = radius + 1.0;
        let mut near = Vec::new();
        self.for_each_in(None, QueryRect::around(point.xz(), Vec2::splat(radius)), |proxy| {
            if proxy.is_agent && distance_to(proxy, point) <= radius {
                near.push(proxy.thing);
            }
        });
        near.sort_unstable();
        near
    }

    /// Casts a ray at a thing's true shape. Returns the share of the way at which the ray first hits the shape.
    #[inline]
    pub(crate) fn entered_at(&self, proxy: &SightProxy, from: Vec3, to: Vec3) -> Option<f32> {
        let share = proxy.entered_at(from, to)?;
        if proxy.is_tilted() { self.tilted.get(proxy.thing)?.entered_at(from, to) } else { Some(share) }
    }

    /// Returns the agents and targets whose bounds come within `metres` of a shape's bounds, in the order of their handles.
    pub(crate) fn things_near(&self, shape: &PlacedShape, metres: f32) -> Vec<ThingId> {
        let bounds = shape.bounds().loosened(metres);
        let mut near = Vec::new();
        self.for_each_in(
            None,
            QueryRect::around(bounds.center().xz(), bounds.half_extents().xz()),
            |proxy| {
                if proxy.importance > 0.0 && super::layer::bounds(proxy).intersects(&bounds) {
                    near.push(proxy.thing);
                }
            },
        );
        near.sort_unstable();
        near
    }

    pub(crate) fn solid_things(&self) -> impl Iterator<Item = ThingId> {
        self.solid_shapes.things()
    }

    pub(crate) fn solid_shape(&self, thing: ThingId) -> Option<PlacedShape> {
        self.solid_shapes.get(thing).copied()
    }

    pub(crate) fn solids_in(&self, bounds: Aabb) -> impl Iterator<Item = (ThingId, &PlacedShape)> {
        let leaves = self.solids.leaves(move |node| node.aabb().intersects(&bounds));
        leaves.filter_map(|leaf| self.thing_at(leaf)).filter_map(|it| Some((it, self.solid_shapes.get(it)?)))
    }

    fn replace_proxy(&mut self, mut proxy: SightProxy, collider: &Collider, transform: &Transform) {
        let thing = proxy.thing;
        let leaf = proxy.thing.0.id();
        self.unindex(leaf);
        if let Some(&before) = self.proxy(thing) {
            let footprint = |it: &SightProxy| (it.centre, it.half, it.heading, it.layer);
            if footprint(&before) != footprint(&proxy) {
                self.note_vacated(before);
            }
            let has_moved = before.focal != proxy.focal;
            proxy.is_restless |= before.is_restless || has_moved;
            if has_moved && !proxy.is_agent {
                self.moved.get_or_insert(thing, ());
            }
            self.tags.follow(thing, transform.position);
        }
        self.proxies[leaf as usize].0 = Some(proxy);
        self.slots[leaf as usize] =
            Slot { index_kind: IndexKind::Unindexed, layer: proxy.layer, rebuilt_in: self.updates };
        self.unindexed.get_or_insert(thing, ());
        self.tilted.remove(thing);
        if proxy.is_tilted() {
            self.tilted.get_or_insert(thing, collider.placed(*transform));
        }
        self.set_solid(thing, collider.is_solid.then(|| collider.placed(*transform)));
    }

    fn note_vacated(&mut self, before: SightProxy) {
        if !before.is_agent {
            self.vacated.entry(before.thing).or_insert(before);
        }
    }

    fn set_solid(&mut self, thing: ThingId, shape: Option<PlacedShape>) {
        if self.solid_shapes.get(thing) == shape.as_ref() {
            return;
        }
        self.has_new_layout = true;
        self.changed_solids.insert(thing);
        if self.solid_shapes.get(thing).is_some() {
            self.solid_shapes.remove(thing);
            self.solids.remove(thing.0.id());
        }
        if let Some((shape, proxy)) = shape.zip(self.proxy(thing).copied()) {
            self.solid_shapes.get_or_insert(thing, shape);
            self.solids.insert(bounds(&proxy), thing.0.id());
        }
    }

    fn unindex(&mut self, leaf: u32) {
        let Some(proxy) = &self.proxies[leaf as usize].0 else { return };
        let layer = &mut self.layers[proxy.layer as usize];
        match std::mem::take(&mut self.slots[leaf as usize].index_kind) {
            IndexKind::None => {}
            IndexKind::Unindexed => self.unindexed.remove(proxy.thing),
            IndexKind::Static => layer.static_grid.remove(proxy),
            IndexKind::Dynamic => {
                layer.dynamic_grid.remove(proxy);
                layer.has_stale_leaves = true;
            }
            IndexKind::Far => layer.far_grid.remove(proxy),
            IndexKind::Large => layer.large_tree.remove(leaf),
        }
    }

    pub(super) fn reindex(&mut self) {
        let Self { layers, proxies, slots, unindexed, updates, .. } = self;
        for layer in layers.iter_mut().filter(|layer| layer.has_stale_leaves) {
            layer.dynamic_leaves.retain(|&leaf| slots[leaf as usize].index_kind == IndexKind::Dynamic);
            layer.has_stale_leaves = false;
            layer.is_stale = true;
        }
        let may_settle = unindexed.len() > MAX_UNINDEXED || updates.is_multiple_of(SETTLE_UPDATES);
        for leaf in unindexed.things().map(|thing| thing.0.id()) {
            let Some(proxy) = &proxies[leaf as usize].0 else { continue };
            let layer = &mut layers[proxy.layer as usize];
            slots[leaf as usize].index_kind = if proxy.level_radius() > LARGE_RADIUS {
                layer.large_tree.insert(bounds(proxy), leaf);
                IndexKind::Large
            } else {
                layer.dynamic_leaves.push(leaf);
                layer.far_in_dynamic_grid.extend(proxy.is_far.then_some(leaf));
                layer.is_stale = true;
                IndexKind::Dynamic
            };
        }
        unindexed.clear();
        for layer in layers {
            let is_at_rest = |leaf: u32, slots: &[Slot]| {
                let has_stopped = updates.wrapping_sub(slots[leaf as usize].rebuilt_in) > SETTLE_UPDATES;
                proxies[leaf as usize].0.is_some_and(|it| !it.is_agent && (has_stopped || !it.is_restless))
            };
            // Rebuilding the static grid pays only if enough things would move into it.
            if may_settle
                && layer.dynamic_leaves.iter().filter(|&&leaf| is_at_rest(leaf, slots)).count()
                    > layer.static_grid.len() / 16
            {
                let mut static_leaves: Vec<u32> =
                    layer.dynamic_leaves.extract_if(.., |leaf| is_at_rest(*leaf, slots)).collect();
                for &leaf in &static_leaves {
                    slots[leaf as usize].index_kind = IndexKind::Static;
                }
                static_leaves.extend(layer.static_grid.leaves());
                layer.static_grid.fill(&static_leaves, proxies, 0.0);
                layer.is_stale = true;
            }
            if std::mem::take(&mut layer.is_stale) {
                layer.dynamic_grid.fill(&layer.dynamic_leaves, proxies, 0.0);
            }
        }
    }
}

/// Returns the distance in metres from `point` to the proxy's axis-aligned bounding box.
pub(crate) fn distance_to(proxy: &SightProxy, point: Vec3) -> f32 {
    ((point - proxy.centre).abs() - proxy.half_bounds()).max(Vec3::ZERO).length()
}
