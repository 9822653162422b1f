//! Keeps the agents' proxies and grid entries in step with the agents, at either level of detail.

use glam::{Vec2, Vec3Swizzles};
use hecs::{Entity, With, World};

use super::layer::{LARGE_RADIUS, Leaves};
use super::proxy::SightProxy;
use super::query_rect::GridEntry;
use super::space::{IndexKind, Space};
use crate::base::{Clock, PREFETCH_DISTANCE, ThingId, prefetch, release_spare};
use crate::components::{EyeOffset, Far, Movable, Near, Segment, Speed, Transform, due_agents, far_period};
use crate::spatial::Collider;

/// The metres that a far agent may walk in one turn and keep its entry in the far grid. A faster agent goes in the
/// dynamic grid.
const FAR_MARGIN: f32 = 0.8;

type Placement<'a> = (Entity, &'a Collider, &'a Transform, &'a EyeOffset);

impl Space {
    /// Updates the proxies and indexes for the agents that have been stepped, and for every other thing that has moved.
    pub(crate) fn update(&mut self, world: &World, clock: Clock) {
        self.updates = self.updates.wrapping_add(1);
        self.refresh_each::<&Movable>(world);
        for agent in &mut world.query::<With<Placement<'_>, &Near>>() {
            self.follow(agent, world);
        }
        let mut far = world.query::<Far<(Placement<'_>, &Speed, &Segment)>>();
        let due: Vec<_> = due_agents(&mut far, clock).collect();
        for (index, &(agent, speed, segment)) in due.iter().enumerate() {
            if let Some(((later, ..), ..)) = due.get(index + PREFETCH_DISTANCE) {
                self.prefetch(ThingId(*later));
                prefetch(&self.slots[later.id() as usize]);
            }
            self.follow(agent, world);
            if let Some(proxy) = &mut self.proxies[agent.0.id() as usize].0 {
                proxy.is_restless = speed.is_walking();
                proxy.since_onset =
                    if segment.is_under_way(clock.now()) { segment.since_onset } else { u8::MAX };
            }
        }
        self.reindex();
        if far_period(clock).turn() == 0 {
            self.rebuild_far_grids();
        }
        self.tags.rebuild_degraded_trees();
    }

    #[inline(always)]
    fn follow(&mut self, (entity, collider, transform, eye_offset): Placement<'_>, world: &World) {
        let leaf = entity.id() as usize;
        let Some(proxy) = &mut self.proxies[leaf].0 else { return };
        let is_plain = collider.shape.size().x <= 2.0 * LARGE_RADIUS
            && transform.tilt.is_upright()
            && !proxy.is_tilted();
        match self.slots[leaf].index_kind {
            IndexKind::Dynamic if is_plain => {
                proxy.follow(collider, transform, eye_offset);
                self.layers[usize::from(proxy.layer)].is_stale = true;
            }
            IndexKind::Far
                if is_plain
                    && (transform.position - proxy.centre).xz().length_squared()
                        < FAR_MARGIN * FAR_MARGIN =>
            {
                proxy.follow(collider, transform, eye_offset);
            }
            _ => self.put(ThingId(entity), world),
        }
        self.tags.follow(ThingId(entity), transform.position);
    }

    /// Moves the far agents from the dynamic grids into the far grids, and rebuilds the far grids. Each far agent has one
    /// turn between two rebuilds.
    fn rebuild_far_grids(&mut self) {
        let Self { layers, proxies, slots, .. } = self;
        for (index, layer) in layers.iter_mut().enumerate() {
            layer.far_in_dynamic_grid = Vec::new();
            let is_far = |leaf: &mut u32| proxies[*leaf as usize].0.is_some_and(|proxy| proxy.is_far);
            let newcomers = layer
                .dynamic_leaves
                .extract_if(.., is_far)
                .map(|leaf| slots[leaf as usize].index_kind = IndexKind::Far)
                .count();
            if newcomers > 0 {
                let count = layer.dynamic_leaves.len();
                release_spare(&mut layer.dynamic_leaves, count);
                layer.dynamic_grid.fill(&layer.dynamic_leaves, proxies, 0.0);
            }
            if newcomers + layer.far_grid.len() > 0 {
                let members = slots.iter().zip(0..).filter(|(slot, _)| {
                    slot.index_kind == IndexKind::Far && usize::from(slot.layer) == index
                });
                layer.far_grid.fill(&members.map(|(_, leaf)| leaf).collect::<Vec<_>>(), proxies, FAR_MARGIN);
            }
        }
    }

    /// Calls `found` once for each far agent within `radius` metres of a point, and possibly for other far agents.
    pub(crate) fn for_each_far_agent_near(&self, point: Vec2, radius: f32, mut found: impl FnMut(ThingId)) {
        let corners = (point - radius, point + radius);
        let mut found = |proxy: &SightProxy| {
            if proxy.is_far {
                found(proxy.thing)
            }
        };
        let is_near = |entry: &GridEntry| entry.at.distance_squared(point) <= (radius + entry.radius).powi(2);
        let mut leaves = Leaves::new();
        for layer in &self.layers {
            layer.far_grid.gather(corners, &self.proxies, is_near, &mut leaves);
            leaves.extend_from_slice(&layer.far_in_dynamic_grid);
            layer.for_each_large_in(corners, &self.proxies, &mut found);
        }
        leaves.extend(self.unindexed.things().map(|thing| thing.0.id()));
        leaves.iter().filter_map(|&leaf| self.proxies[leaf as usize].0.as_ref()).for_each(found);
    }
}
