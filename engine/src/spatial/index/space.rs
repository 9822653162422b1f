//! Keeps every thing's proxy, and each layer's indexes in step with them. No physics step is needed.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Entity, World};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;

use super::layer::{LARGE, Layer, Line, bounds};
use super::proxy::Parts;
use super::query_rect::{GridEntry, QueryRect};
use super::tags::Tags;
use crate::base::{Clock, Name, Scratch, SparseSet, ThingId, pooled, prefetch};
use crate::components::{Detail, EyeOffset, FAR_UPDATE_SECONDS, Speed, Transform};
use crate::spatial::sight_source::SightSource;
use crate::spatial::{Collider, Ground, PlacedShape, SightProxy};

/// Updates after which a thing that has stopped counts as still again, and between looks for such things.
const SETTLING: u32 = 256;
/// Every query tests this many strays before it pays to index them.
const MAX_UNINDEXED: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
enum Home {
    #[default]
    Nowhere,
    /// Added or changed since the last update, and so in no index.
    Unindexed,
    Static,
    Dynamic,
    Far,
    Large,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    home: Home,
    /// The update in which its proxy was last drawn anew.
    drawn_in: u32,
}

pooled!(ThingId);

/// Where a thing other than an agent was when its proxy was drawn.
pub(crate) struct IndexedTransform(pub(crate) Transform);

#[derive(Default)]
pub(crate) struct Space {
    pub(crate) ground: Ground,
    pub(crate) sight: SightSource,
    layers: Vec<Layer>,
    /// Both by entity index, which is also the leaf index in the trees.
    proxies: Vec<Line>,
    slots: Vec<Slot>,
    unindexed: SparseSet<()>,
    updates: u32,
    /// The things other than agents that have moved, for whoever measures motion to take.
    pub(crate) moved: SparseSet<()>,
    /// The proxies that things other than agents had before they were moved or removed. Each tick clears it.
    pub(crate) vacated: BTreeMap<ThingId, SightProxy>,
    /// The solid things again, of whatever layer.
    solids: Bvh,
    solid_shapes: SparseSet<PlacedShape>,
    pub(crate) tags: Tags,
    /// Set when the ground or a solid thing changes, for whoever keeps a navmesh to clear.
    pub(crate) has_new_layout: bool,
}

impl Space {
    /// Adds a thing, or takes note at once of whatever has changed in it. A marker has no part in space.
    pub(crate) fn put(&mut self, thing: ThingId, world: &World) {
        let mut query = world.query_one::<(Parts<'_>, Option<&Speed>)>(thing.0);
        let Ok((parts, pace)) = query.get() else { return };
        if let Ok(mut drawn) = world.get::<&mut IndexedTransform>(thing.0) {
            drawn.0 = *parts.1;
        }
        let layer = self.layers.iter().position(|layer| layer.holds(parts.0)).unwrap_or_else(|| {
            self.layers.push(Layer::of(parts.0));
            self.layers.len() - 1
        });
        let count = self.slots.len().max(thing.0.id() as usize + 1);
        self.slots.resize(count, Slot::default());
        self.proxies.resize(count, Line(None));
        self.redraw(SightProxy::new(thing, parts, layer as u32, pace.is_some()), parts);
    }

    /// For so many entities in all, so that a large scene takes no more memory than it needs.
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
            self.set_solid(thing, None);
        }
    }

    /// Catches up with the agents, and with everything that has moved.
    pub(crate) fn update(&mut self, world: &World, clock: Clock) {
        let draws_far = clock.period(FAR_UPDATE_SECONDS).turn() == 0;
        self.updates = self.updates.wrapping_add(1);
        let mut others = world.query::<(Entity, &Transform, &IndexedTransform)>();
        let moved = others.iter().filter(|(_, transform, drawn)| drawn.0 != **transform);
        let moved: Scratch<ThingId> = moved.map(|(entity, ..)| ThingId(entity)).collect();
        drop(others);
        moved.iter().for_each(|&thing| self.put(thing, world));
        for (entity, collider, transform, eye_offset, &detail) in
            &mut world.query::<(Entity, &Collider, &Transform, &EyeOffset, &Detail)>()
        {
            if detail == Detail::Far && !draws_far {
                continue;
            }
            let (thing, leaf) = (ThingId(entity), entity.id() as usize);
            let (Some(proxy), home) = (&mut self.proxies[leaf].0, &mut self.slots[leaf].home) else {
                continue;
            };
            let (layer, is_small) =
                (&mut self.layers[proxy.layer as usize], collider.shape.size().x <= 2.0 * LARGE);
            match (*home, detail) {
                (Home::Dynamic, Detail::Full) if is_small => {
                    proxy.follow(collider, transform, eye_offset);
                    layer.is_stale = true;
                }
                (Home::Dynamic | Home::Far, Detail::Far) if is_small => {
                    proxy.follow(collider, transform, eye_offset);
                    layer.has_lost_some |= std::mem::replace(home, Home::Far) == Home::Dynamic;
                    layer.far.coming.push(GridEntry::of(proxy));
                }
                _ => self.put(thing, world),
            }
            self.tags.follow(thing, transform.position);
        }
        for layer in
            self.layers.iter_mut().filter(|layer| draws_far && layer.far.len() + layer.far.coming.len() > 0)
        {
            layer.far.fill(&[], &self.proxies);
        }
        self.reindex();
        self.tags.renew_worn();
    }

    /// For before many queries that come between two updates.
    pub(crate) fn tidy(&mut self) {
        if self.unindexed.len() > MAX_UNINDEXED {
            self.reindex();
        }
    }

    /// As of the last update.
    #[inline]
    pub(crate) fn proxy(&self, thing: ThingId) -> Option<&SightProxy> {
        self.proxies.get(thing.0.id() as usize)?.0.as_ref().filter(|proxy| proxy.thing == thing)
    }

    pub(crate) fn prefetch(&self, thing: ThingId) {
        self.proxies.get(thing.0.id() as usize).into_iter().for_each(prefetch);
    }

    /// As it is at this very moment.
    pub(crate) fn fresh_proxy(&self, thing: ThingId, world: &World) -> Option<SightProxy> {
        let known = self.proxy(thing)?;
        let mut fresh = SightProxy::new(
            thing,
            world.query_one::<Parts<'_>>(thing.0).get().ok()?,
            known.layer,
            known.is_agent,
        );
        fresh.is_restless = known.is_restless;
        Some(fresh)
    }

    /// Whatever has this entity index now.
    pub(crate) fn thing_at(&self, index: u32) -> Option<ThingId> {
        Some(self.proxies.get(index as usize)?.0.as_ref()?.thing)
    }

    pub(crate) fn layer_of(&self, proxy: &SightProxy) -> &Name {
        &self.layers[proxy.layer as usize].name
    }

    /// Whether a query for these layers finds the thing.
    pub(crate) fn is_on_any(&self, proxy: &SightProxy, layers: &[Name]) -> bool {
        self.layers[proxy.layer as usize].is_among(layers)
    }

    /// Calls `found` once for each thing on `layers` (`None`: every layer) that reaches over a patch, and for some
    /// others. Their order depends on who else is in the scene.
    #[inline(always)]
    pub(crate) fn for_each_in<'a>(
        &'a self,
        layers: Option<&[Name]>,
        rect: QueryRect,
        mut found: impl FnMut(&'a SightProxy),
    ) {
        let (is_wanted, corners) =
            (|layer: &Layer| layers.is_none_or(|layers| layer.is_among(layers)), rect.corners());
        for layer in self.layers.iter().filter(|layer| is_wanted(layer)) {
            for entries in [&layer.still, &layer.loose, &layer.far] {
                entries.query(corners, &self.proxies, |entry| rect.meets(entry), &mut found);
            }
            if !layer.large.is_empty() {
                layer.for_each_large_in(corners, &self.proxies, &mut found);
            }
        }
        if self.unindexed.len() > 0 {
            let unindexed = self.unindexed.things().filter_map(|it| self.proxy(it));
            unindexed.filter(|it| is_wanted(&self.layers[it.layer as usize])).for_each(found);
        }
    }

    /// The same for the agents in full detail between two corners whose entry `passes`, right after an update.
    #[inline(always)]
    pub(crate) fn for_each_mover_in(
        &self,
        corners: (Vec2, Vec2),
        passes: impl Fn(&GridEntry) -> bool,
        mut found: impl FnMut(&SightProxy),
    ) {
        for layer in &self.layers {
            layer.loose.query(corners, &self.proxies, &passes, &mut found);
            if !layer.large.is_empty() {
                layer.for_each_large_in(corners, &self.proxies, &mut found);
            }
        }
    }

    /// At least the agents that come within `radius`, in the order of their handles.
    pub(crate) fn agents_near(&self, point: Vec3, radius: f32) -> Vec<ThingId> {
        // They may have walked on since the last update.
        let (radius, mut near) = (radius + 1.0, Vec::new());
        self.for_each_in(None, QueryRect::round(point.xz(), Vec2::splat(radius)), |proxy| {
            near.extend((proxy.is_agent && distance_to(proxy, point) <= radius).then_some(proxy.thing));
        });
        near.sort_unstable();
        near
    }

    pub(crate) fn solid_shape(&self, thing: ThingId) -> Option<PlacedShape> {
        self.solid_shapes.get(thing).copied()
    }

    pub(crate) fn solids_in(&self, bounds: Aabb) -> impl Iterator<Item = (ThingId, &PlacedShape)> {
        let leaves = self.solids.leaves(move |node| node.aabb().intersects(&bounds));
        leaves.filter_map(|leaf| self.thing_at(leaf)).filter_map(|it| Some((it, self.solid_shapes.get(it)?)))
    }

    fn redraw(&mut self, mut proxy: SightProxy, (collider, transform, ..): Parts<'_>) {
        let (thing, leaf) = (proxy.thing, proxy.thing.0.id());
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
        self.slots[leaf as usize] = Slot { home: Home::Unindexed, drawn_in: self.updates };
        self.unindexed.get_or_insert(thing, ());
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
        match std::mem::take(&mut self.slots[leaf as usize].home) {
            Home::Nowhere => {}
            Home::Unindexed => self.unindexed.remove(proxy.thing),
            Home::Static => layer.still.strike_out(proxy),
            Home::Dynamic => {
                layer.loose.strike_out(proxy);
                layer.has_lost_some = true;
            }
            Home::Far => layer.far.strike_out(proxy),
            Home::Large => layer.large.remove(leaf),
        }
    }

    fn reindex(&mut self) {
        let Self { layers, proxies, slots, unindexed, updates, .. } = self;
        for layer in layers.iter_mut().filter(|layer| layer.has_lost_some) {
            layer.loose_leaves.retain(|&leaf| slots[leaf as usize].home == Home::Dynamic);
            (layer.has_lost_some, layer.is_stale) = (false, true);
        }
        let may_settle = unindexed.len() > MAX_UNINDEXED || updates.is_multiple_of(SETTLING);
        for leaf in unindexed.things().map(|thing| thing.0.id()) {
            let Some(proxy) = &proxies[leaf as usize].0 else { continue };
            let layer = &mut layers[proxy.layer as usize];
            slots[leaf as usize].home = if proxy.level_radius() > LARGE {
                layer.large.insert(bounds(proxy), leaf);
                Home::Large
            } else {
                layer.loose_leaves.push(leaf);
                layer.is_stale = true;
                Home::Dynamic
            };
        }
        unindexed.clear();
        for layer in layers {
            let rests = |leaf: u32, slots: &[Slot]| {
                let has_stopped = updates.wrapping_sub(slots[leaf as usize].drawn_in) > SETTLING;
                proxies[leaf as usize].0.is_some_and(|it| !it.is_agent && (has_stopped || !it.is_restless))
            };
            // Filling the still grid again must be worth it.
            if may_settle
                && layer.loose_leaves.iter().filter(|&&leaf| rests(leaf, slots)).count()
                    > layer.still.len() / 16
            {
                let mut still: Vec<u32> =
                    layer.loose_leaves.extract_if(.., |leaf| rests(*leaf, slots)).collect();
                still.iter().for_each(|&leaf| slots[leaf as usize].home = Home::Static);
                still.extend(layer.still.leaves());
                layer.still.fill(&still, proxies);
                layer.still.coming = Vec::new();
                layer.is_stale = true;
            }
            if std::mem::take(&mut layer.is_stale) {
                layer.loose.fill(&layer.loose_leaves, proxies);
            }
        }
    }
}

/// To the box round it.
pub(crate) fn distance_to(proxy: &SightProxy, point: Vec3) -> f32 {
    ((point - proxy.centre).abs() - proxy.half_bounds()).max(Vec3::ZERO).length()
}
