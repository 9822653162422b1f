//! Keeps every thing's outline, and each layer's indexes in step with them. No physics step is needed.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Entity, World};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;

use super::layer::{LARGE, Layer, Line, bounds};
use super::outline::Parts;
use super::outlook::SightSource;
use super::patch::{Patch, Pin};
use super::tags::Tags;
use super::{Collider, Ground, Outline, PlacedShape};
use crate::world::{
    Clock, Detail, FAR_THINKING, Name, Pace, Scratch, Stature, Table, ThingId, Transform, pooled, prefetch,
};

/// Updates after which a thing that has stopped counts as still again, and between looks for such things.
const SETTLING: u32 = 256;
/// Every query tests this many strays before it pays to index them.
const MOST_STRAYS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
enum Home {
    #[default]
    Nowhere,
    /// Added or changed since the last update, and so in no index.
    Stray,
    Still,
    Loose,
    Far,
    Large,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    home: Home,
    /// The update in which its outline was last drawn anew.
    drawn_in: u32,
}

pooled!(ThingId);

/// Where a thing other than an agent was when its outline was drawn.
pub(crate) struct Drawn(pub(crate) Transform);

#[derive(Default)]
pub(crate) struct Space {
    pub(crate) ground: Ground,
    pub(crate) sight: SightSource,
    layers: Vec<Layer>,
    /// Both by entity index, which is also the leaf index in the trees.
    outlines: Vec<Line>,
    slots: Vec<Slot>,
    strays: Table<()>,
    updates: u32,
    /// The things other than agents that have moved, for whoever measures motion to take.
    pub(crate) moved: Table<()>,
    /// The outlines that things other than agents had before they were moved or removed. Each tick clears it.
    pub(crate) vacated: BTreeMap<ThingId, Outline>,
    /// The solid things again, of whatever layer.
    solids: Bvh,
    solid_shapes: Table<PlacedShape>,
    pub(crate) tags: Tags,
    /// Set when the ground or a solid thing changes, for whoever keeps a navmesh to clear.
    pub(crate) has_new_layout: bool,
}

impl Space {
    /// Adds a thing, or takes note at once of whatever has changed in it. A marker has no part in space.
    pub(crate) fn put(&mut self, thing: ThingId, world: &World) {
        let mut query = world.query_one::<(Parts<'_>, Option<&Pace>)>(thing.0);
        let Ok((parts, pace)) = query.get() else { return };
        if let Ok(mut drawn) = world.get::<&mut Drawn>(thing.0) {
            drawn.0 = *parts.1;
        }
        let layer = self.layers.iter().position(|layer| layer.holds(parts.0)).unwrap_or_else(|| {
            self.layers.push(Layer::of(parts.0));
            self.layers.len() - 1
        });
        let count = self.slots.len().max(thing.0.id() as usize + 1);
        self.slots.resize(count, Slot::default());
        self.outlines.resize(count, Line(None));
        self.redraw(Outline::new(thing, parts, layer as u32, pace.is_some()), parts);
    }

    /// For so many entities in all, so that a large scene takes no more memory than it needs.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.slots.reserve_exact(count.saturating_sub(self.slots.len()));
        self.outlines.reserve_exact(count.saturating_sub(self.outlines.len()));
    }

    pub(crate) fn remove(&mut self, thing: ThingId) {
        if let Some(&outline) = self.outline(thing) {
            self.note_vacated(outline);
            self.unindex(thing.0.id());
            self.outlines[thing.0.id() as usize].0 = None;
            self.tags.remove(thing);
            self.set_solid(thing, None);
        }
    }

    /// Catches up with the agents, and with everything that has moved.
    pub(crate) fn update(&mut self, world: &World, clock: Clock) {
        let draws_far = clock.rhythm(FAR_THINKING).turn() == 0;
        self.updates = self.updates.wrapping_add(1);
        let mut others = world.query::<(Entity, &Transform, &Drawn)>();
        let moved = others.iter().filter(|(_, transform, drawn)| drawn.0 != **transform);
        let moved: Scratch<ThingId> = moved.map(|(entity, ..)| ThingId(entity)).collect();
        drop(others);
        moved.iter().for_each(|&thing| self.put(thing, world));
        for (entity, collider, transform, stature, &detail) in
            &mut world.query::<(Entity, &Collider, &Transform, &Stature, &Detail)>()
        {
            if detail == Detail::Far && !draws_far {
                continue;
            }
            let (thing, leaf) = (ThingId(entity), entity.id() as usize);
            let (Some(outline), home) = (&mut self.outlines[leaf].0, &mut self.slots[leaf].home) else {
                continue;
            };
            let (layer, is_small) =
                (&mut self.layers[outline.layer as usize], collider.shape.size().x <= 2.0 * LARGE);
            match (*home, detail) {
                (Home::Loose, Detail::Full) if is_small => {
                    outline.follow(collider, transform, stature);
                    layer.is_stale = true;
                }
                (Home::Loose | Home::Far, Detail::Far) if is_small => {
                    outline.follow(collider, transform, stature);
                    layer.has_lost_some |= std::mem::replace(home, Home::Far) == Home::Loose;
                    layer.far.coming.push(Pin::of(outline));
                }
                _ => self.put(thing, world),
            }
            self.tags.follow(thing, transform.position);
        }
        for layer in
            self.layers.iter_mut().filter(|layer| draws_far && layer.far.len() + layer.far.coming.len() > 0)
        {
            layer.far.fill(&[], &self.outlines);
        }
        self.reindex();
        self.tags.renew_worn();
    }

    /// For before many queries that come between two updates.
    pub(crate) fn tidy(&mut self) {
        if self.strays.len() > MOST_STRAYS {
            self.reindex();
        }
    }

    /// As of the last update.
    #[inline]
    pub(crate) fn outline(&self, thing: ThingId) -> Option<&Outline> {
        self.outlines.get(thing.0.id() as usize)?.0.as_ref().filter(|outline| outline.thing == thing)
    }

    pub(crate) fn prefetch(&self, thing: ThingId) {
        self.outlines.get(thing.0.id() as usize).into_iter().for_each(prefetch);
    }

    /// As it is at this very moment.
    pub(crate) fn fresh_outline(&self, thing: ThingId, world: &World) -> Option<Outline> {
        let known = self.outline(thing)?;
        let mut fresh = Outline::new(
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
        Some(self.outlines.get(index as usize)?.0.as_ref()?.thing)
    }

    pub(crate) fn layer_of(&self, outline: &Outline) -> &Name {
        &self.layers[outline.layer as usize].name
    }

    /// Whether a query for these layers finds the thing.
    pub(crate) fn is_on_any(&self, outline: &Outline, layers: &[Name]) -> bool {
        self.layers[outline.layer as usize].is_among(layers)
    }

    /// Calls `found` once for each thing on `layers` (`None`: every layer) that reaches over a patch, and for some
    /// others. Their order depends on who else is in the scene.
    #[inline(always)]
    pub(super) fn for_each_in<'a>(
        &'a self,
        layers: Option<&[Name]>,
        patch: Patch,
        mut found: impl FnMut(&'a Outline),
    ) {
        let (is_wanted, corners) =
            (|layer: &Layer| layers.is_none_or(|layers| layer.is_among(layers)), patch.corners());
        for layer in self.layers.iter().filter(|layer| is_wanted(layer)) {
            for pins in [&layer.still, &layer.loose, &layer.far] {
                pins.sift(corners, &self.outlines, |pin| patch.meets(pin), &mut found);
            }
            if !layer.large.is_empty() {
                layer.for_each_large_in(corners, &self.outlines, &mut found);
            }
        }
        if self.strays.len() > 0 {
            let strays = self.strays.things().filter_map(|it| self.outline(it));
            strays.filter(|it| is_wanted(&self.layers[it.layer as usize])).for_each(found);
        }
    }

    /// The same for the agents in full detail between two corners whose pin `passes`, right after an update.
    #[inline(always)]
    pub(crate) fn for_each_mover_in(
        &self,
        corners: (Vec2, Vec2),
        passes: impl Fn(&Pin) -> bool,
        mut found: impl FnMut(&Outline),
    ) {
        for layer in &self.layers {
            layer.loose.sift(corners, &self.outlines, &passes, &mut found);
            if !layer.large.is_empty() {
                layer.for_each_large_in(corners, &self.outlines, &mut found);
            }
        }
    }

    /// At least the agents that come within `radius`, in the order of their handles.
    pub(crate) fn agents_near(&self, point: Vec3, radius: f32) -> Vec<ThingId> {
        // They may have walked on since the last update.
        let (radius, mut near) = (radius + 1.0, Vec::new());
        self.for_each_in(None, Patch::round(point.xz(), Vec2::splat(radius)), |outline| {
            near.extend((outline.is_agent && distance_to(outline, point) <= radius).then_some(outline.thing));
        });
        near.sort_unstable();
        near
    }

    pub(super) fn solids_in(&self, bounds: Aabb) -> impl Iterator<Item = (ThingId, &PlacedShape)> {
        let leaves = self.solids.leaves(move |node| node.aabb().intersects(&bounds));
        leaves.filter_map(|leaf| self.thing_at(leaf)).filter_map(|it| Some((it, self.solid_shapes.get(it)?)))
    }

    fn redraw(&mut self, mut outline: Outline, (collider, transform, ..): Parts<'_>) {
        let (thing, leaf) = (outline.thing, outline.thing.0.id());
        self.unindex(leaf);
        if let Some(&before) = self.outline(thing) {
            let footprint = |it: &Outline| (it.centre, it.half, it.heading, it.layer);
            if footprint(&before) != footprint(&outline) {
                self.note_vacated(before);
            }
            let has_moved = before.focal != outline.focal;
            outline.is_restless |= before.is_restless || has_moved;
            if has_moved && !outline.is_agent {
                self.moved.get_or_insert(thing, ());
            }
            self.tags.follow(thing, transform.position);
        }
        self.outlines[leaf as usize].0 = Some(outline);
        self.slots[leaf as usize] = Slot { home: Home::Stray, drawn_in: self.updates };
        self.strays.get_or_insert(thing, ());
        self.set_solid(thing, collider.is_solid.then(|| collider.placed(*transform)));
    }

    fn note_vacated(&mut self, before: Outline) {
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
        if let Some((shape, outline)) = shape.zip(self.outline(thing).copied()) {
            self.solid_shapes.get_or_insert(thing, shape);
            self.solids.insert(bounds(&outline), thing.0.id());
        }
    }

    fn unindex(&mut self, leaf: u32) {
        let Some(outline) = &self.outlines[leaf as usize].0 else { return };
        let layer = &mut self.layers[outline.layer as usize];
        match std::mem::take(&mut self.slots[leaf as usize].home) {
            Home::Nowhere => {}
            Home::Stray => self.strays.remove(outline.thing),
            Home::Still => layer.still.strike_out(outline),
            Home::Loose => {
                layer.loose.strike_out(outline);
                layer.has_lost_some = true;
            }
            Home::Far => layer.far.strike_out(outline),
            Home::Large => layer.large.remove(leaf),
        }
    }

    fn reindex(&mut self) {
        let Self { layers, outlines, slots, strays, updates, .. } = self;
        for layer in layers.iter_mut().filter(|layer| layer.has_lost_some) {
            layer.loose_leaves.retain(|&leaf| slots[leaf as usize].home == Home::Loose);
            (layer.has_lost_some, layer.is_stale) = (false, true);
        }
        let may_settle = strays.len() > MOST_STRAYS || updates.is_multiple_of(SETTLING);
        for leaf in strays.things().map(|thing| thing.0.id()) {
            let Some(outline) = &outlines[leaf as usize].0 else { continue };
            let layer = &mut layers[outline.layer as usize];
            slots[leaf as usize].home = if outline.level_radius() > LARGE {
                layer.large.insert(bounds(outline), leaf);
                Home::Large
            } else {
                layer.loose_leaves.push(leaf);
                layer.is_stale = true;
                Home::Loose
            };
        }
        strays.clear();
        for layer in layers {
            let rests = |leaf: u32, slots: &[Slot]| {
                let has_stopped = updates.wrapping_sub(slots[leaf as usize].drawn_in) > SETTLING;
                outlines[leaf as usize].0.is_some_and(|it| !it.is_agent && (has_stopped || !it.is_restless))
            };
            // Filling the still sheet again must be worth it.
            if may_settle
                && layer.loose_leaves.iter().filter(|&&leaf| rests(leaf, slots)).count()
                    > layer.still.len() / 16
            {
                let mut still: Vec<u32> =
                    layer.loose_leaves.extract_if(.., |leaf| rests(*leaf, slots)).collect();
                still.iter().for_each(|&leaf| slots[leaf as usize].home = Home::Still);
                still.extend(layer.still.leaves());
                layer.still.fill(&still, outlines);
                layer.still.coming = Vec::new();
                layer.is_stale = true;
            }
            if std::mem::take(&mut layer.is_stale) {
                layer.loose.fill(&layer.loose_leaves, outlines);
            }
        }
    }
}

/// To the box round it.
pub(super) fn distance_to(outline: &Outline, point: Vec3) -> f32 {
    ((point - outline.centre).abs() - outline.half_bounds()).max(Vec3::ZERO).length()
}
