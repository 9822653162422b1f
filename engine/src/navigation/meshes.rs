//! Keeps a navmesh for each size of body in step with the solid things, with a bounded amount of work in a tick.

use std::collections::BTreeMap;

use hecs::World;
use serde::{Deserialize, Serialize};

use super::door::Door;
use super::input::BakedMeshes;
use super::navmesh::{BodySize, Geometry, NavMesh, Rebuilder, Solid, changed_bounds};
use crate::base::{Clock, ThingId, Tick};
use crate::spatial::{Collider, Space};

/// The work that rebuilding may take in a second. The unit is about a microsecond.
const WORK_PER_SECOND: f32 = 24_000.0;
/// The number of waiting tiles from which a rebuild may take more, and the factor by which it may.
const LARGE_BACKLOG: usize = 24;
const HURRY: f32 = 8.0;
/// The seconds for which a platform must have stood still before its top is part of the navmesh again.
const SETTLE_SECONDS: f32 = 0.25;
/// The most seconds after its last move for which a platform's riders wait for the navmesh to be rebuilt.
const MAX_SETTLE_SECONDS: f32 = 5.0;
/// The least metres along a solid that moves as a platform. Anything smaller is rebuilt where it is.
const MIN_PLATFORM: f32 = 1.2;

#[derive(Serialize, Deserialize)]
pub(super) struct SizedMesh {
    #[serde(skip)]
    pub(super) mesh: NavMesh,
    /// A number that no other navmesh of this simulation has had.
    pub(super) id: u32,
    pub(super) rebuilder: Rebuilder,
    /// Whether the navmesh was begun during play, and has never been whole.
    pub(super) is_new: bool,
}

/// A platform that has moved of late.
#[derive(Serialize, Deserialize)]
struct MovingPlatform {
    moved: Tick,
    /// Whether the top has been given back to the navmesh.
    has_settled: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Meshes {
    pub(super) all: Vec<SizedMesh>,
    /// The solids, by entity index.
    pub(super) geometry: Geometry,
    /// A bake that has been installed, and has not yet been compared with the things in play.
    installed: Option<Vec<Solid>>,
    platforms: BTreeMap<ThingId, MovingPlatform>,
    pub(super) last_id: u32,
    /// The work that may still be done in this tick. A piece of work that takes more is paid off in later ticks.
    credit: f32,
}

impl Meshes {
    pub(super) fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    pub(super) fn install(&mut self, baked: BakedMeshes) {
        self.all.clear();
        for mesh in baked.meshes {
            let id = self.new_id();
            self.all.push(SizedMesh { mesh, id, rebuilder: Rebuilder::default(), is_new: false });
        }
        self.geometry = Geometry::new(baked.input.ground, std::iter::empty());
        self.installed = Some(baked.input.solids);
    }

    pub(super) fn for_body(&self, body: BodySize) -> Option<&SizedMesh> {
        self.all.iter().find(|sized| sized.mesh.body == body)
    }

    /// Starts building a navmesh for a size of body, unless there is one.
    pub(super) fn require(&mut self, body: BodySize) {
        if self.for_body(body).is_none() {
            let (mut mesh, rebuilder) = Rebuilder::from_scratch(&self.geometry, body);
            mesh.body = body;
            let id = self.new_id();
            self.all.push(SizedMesh { mesh, id, rebuilder, is_new: true });
        }
    }

    /// Returns whether a platform's top is missing from the navmesh because the platform moves, or has just stopped.
    pub(super) fn is_moving(&self, platform: ThingId) -> bool {
        self.platforms.contains_key(&platform)
    }

    pub(super) fn any_is_moving(&self) -> bool {
        !self.platforms.is_empty()
    }

    /// Marks the tiles that the changes to solid things have touched.
    pub(super) fn note_changes(&mut self, world: &World, space: &mut Space, clock: Clock) {
        let changed = std::mem::take(&mut space.changed_solids);
        if let Some(baked) = self.installed.take() {
            return self.adopt(baked, world, space);
        }
        for thing in changed {
            let mut solid = solid_of(thing, world, space);
            let before = self.geometry.get(thing.0.id());
            if let Some((solid, before)) = solid.as_mut().zip(before)
                && (solid.shape != before.shape || self.is_moving(thing))
                && solid
                    .walkable
                    .unwrap_or(solid.shape.shape.size().with_y(0.0).max_element() >= MIN_PLATFORM)
            {
                solid.walkable = Some(false);
                self.platforms.insert(thing, MovingPlatform { moved: clock.now(), has_settled: false });
            }
            // A removed thing's index may belong to another solid by now.
            if world.contains(thing.0)
                || space.thing_at(thing.0.id()).is_none_or(|heir| space.solid_shape(heir).is_none())
            {
                self.set(thing.0.id(), solid);
            }
        }
        let is_rebuilt = self.all.iter().all(|sized| sized.rebuilder.backlog() == 0);
        let mut settled = Vec::new();
        self.platforms.retain(|&thing, platform| {
            let is_done =
                platform.has_settled && (is_rebuilt || clock.has_passed(MAX_SETTLE_SECONDS, platform.moved));
            if !platform.has_settled && clock.has_passed(SETTLE_SECONDS, platform.moved) {
                platform.has_settled = true;
                settled.push(thing);
            }
            !is_done && world.contains(thing.0)
        });
        for thing in settled.into_iter().filter(|thing| world.contains(thing.0)) {
            self.set(thing.0.id(), solid_of(thing, world, space));
        }
    }

    /// Rebuilds as much as one tick's budget allows. Before the first tick, the budget has no limit.
    pub(super) fn rebuild(&mut self, clock: Clock) {
        let backlog: usize = self.all.iter().map(|sized| sized.rebuilder.backlog()).sum();
        let is_urgent = backlog >= LARGE_BACKLOG || self.all.iter().any(|sized| sized.is_new);
        let budget = WORK_PER_SECOND * clock.seconds_per_tick() * if is_urgent { HURRY } else { 1.0 };
        self.credit = if clock.has_started() { self.credit.min(0.0) + budget } else { f32::MAX };
        let mut has_work = backlog > 0;
        while has_work && self.credit > 0.0 {
            has_work = false;
            for sized in &mut self.all {
                if let Some(cost) = sized.rebuilder.step(&mut sized.mesh, &self.geometry) {
                    self.credit -= cost;
                    has_work = true;
                }
            }
        }
        for sized in &mut self.all {
            sized.is_new &= sized.rebuilder.backlog() > 0;
        }
    }

    /// Takes the solids in play, and marks the tiles in which they differ from the solids that were baked.
    fn adopt(&mut self, mut baked: Vec<Solid>, world: &World, space: &Space) {
        let live =
            space.solid_things().filter_map(|thing| Some((thing.0.id(), solid_of(thing, world, space)?)));
        self.geometry = Geometry::new(self.geometry.ground.clone(), live);
        self.platforms.clear();
        let mut live: Vec<Solid> = self.geometry.solids().collect();
        baked.sort_by_cached_key(Solid::key);
        live.sort_by_cached_key(Solid::key);
        for (these, others) in [(&baked, &live), (&live, &baked)] {
            for solid in
                these.iter().filter(|solid| others.binary_search_by_key(&solid.key(), Solid::key).is_err())
            {
                self.mark_dirty(*solid);
            }
        }
    }

    fn set(&mut self, slot: u32, solid: Option<Solid>) {
        let before = self.geometry.get(slot);
        if before == solid {
            return;
        }
        if let Some(before) = before {
            self.mark_dirty(before);
        }
        self.geometry.set(slot, solid);
        if let Some(solid) = solid {
            self.mark_dirty(solid);
        }
    }

    fn mark_dirty(&mut self, solid: Solid) {
        for SizedMesh { mesh, rebuilder, .. } in &mut self.all {
            for bounds in changed_bounds(solid, &self.geometry, mesh.body) {
                rebuilder.mark_dirty(mesh, bounds);
            }
        }
    }
}

/// Returns a thing as the navmesh should have it, or `None` if walkers need not go round the thing.
fn solid_of(thing: ThingId, world: &World, space: &Space) -> Option<Solid> {
    let mut query = world.query_one::<(&Collider, Option<&Door>)>(thing.0);
    let (collider, door) = query.get().ok()?;
    let shape = space.solid_shape(thing).filter(|_| door.is_none_or(Door::blocks_paths))?;
    Some(Solid { shape, walkable: collider.walkable })
}
