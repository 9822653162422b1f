//! Stores each cohort of far agents in archetypes of its own, so that a tick reads one run of memory.

use glam::Vec3;
use hecs::{Bundle, Entity, World};
use serde::{Deserialize, Serialize};

use super::bundles::{FarArchetype, NearArchetype, NearBundle, ObstacleBundle, TargetBundle};
use crate::attention::FarAttention;
use crate::base::TickOffset;
use crate::body::FarBody;
use crate::components::{COHORTS, Transform};
use crate::navigation::{HostMovement, Walker};
use crate::spatial::tile_order;

/// The edge of the tiles by which things are sorted in memory, in metres.
pub(super) const TILE: f32 = 24.0;

/// Tags the far agents of cohort `N`.
#[derive(Serialize, Deserialize)]
pub(super) struct Cohort<const N: usize>;

/// The changes of archetype that depend on a cohort's tag. An agent that has been removed is ignored.
pub(super) trait CohortStorage {
    /// Gives a new agent the components of a far agent.
    fn join(&self, world: &mut World, agent: Entity, attention: FarAttention, body: FarBody);
    fn demote(&self, world: &mut World, agent: Entity, attention: FarAttention, body: FarBody);
    fn promote(&self, world: &mut World, agent: Entity, near: NearBundle);
    fn reserve(&self, world: &mut World, old: &World);
}

impl<const N: usize> CohortStorage for Cohort<N> {
    fn join(&self, world: &mut World, agent: Entity, attention: FarAttention, body: FarBody) {
        world.insert(agent, (attention, body, Self)).ok();
    }

    fn demote(&self, world: &mut World, agent: Entity, attention: FarAttention, body: FarBody) {
        world.exchange::<NearBundle, _>(agent, (attention, body, Self)).ok();
    }

    fn promote(&self, world: &mut World, agent: Entity, near: NearBundle) {
        world.exchange::<(FarAttention, FarBody, Self), _>(agent, near).ok();
    }

    fn reserve(&self, world: &mut World, old: &World) {
        reserve_as_in::<FarArchetype<Walker, Self>>(world, old);
        reserve_as_in::<FarArchetype<HostMovement, Self>>(world, old);
    }
}

macro_rules! cohorts {
    ($($index:literal)*) => { [$(&Cohort::<$index>),*] };
}

const ALL: [&dyn CohortStorage; COHORTS] =
    cohorts!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);

pub(super) fn of(offset: TickOffset) -> &'static dyn CohortStorage {
    ALL[offset.cohort()]
}

/// Returns the room to reserve for a number of things, so that a few more do not double the storage.
pub(super) fn with_slack(count: u32) -> u32 {
    count + count / 24
}

/// Moves every thing into a new world, with the same handle, in the order in which the things lie on the ground.
///
/// An archetype never gives memory back, so this is the only way to free what a crowd took before it became far.
pub(super) fn compact(world: &mut World) {
    let mut old = std::mem::take(world);
    reserve_as_in::<NearArchetype<Walker>>(world, &old);
    reserve_as_in::<TargetBundle>(world, &old);
    reserve_as_in::<ObstacleBundle>(world, &old);
    for cohort in ALL {
        cohort.reserve(world, &old);
    }
    let freelist: Vec<Entity> = old.freelist().collect();
    let mut things: Vec<(Entity, Vec3)> =
        old.query_mut::<(Entity, &Transform)>().into_iter().map(|(thing, at)| (thing, at.position)).collect();
    things.sort_by_cached_key(|&(thing, position)| (tile_order(position, TILE), thing));
    // `spawn_at` searches the freelist for a handle's index, so every index is first made live.
    let mut handles: Vec<Entity> =
        things.iter().map(|&(thing, _)| thing).chain(freelist.iter().copied()).collect();
    handles.sort_unstable_by_key(|handle| handle.id());
    for handle in handles {
        world.spawn_at(handle, ());
    }
    for (thing, _) in things {
        if let Ok(components) = old.take(thing) {
            world.spawn_at(thing, components);
        }
    }
    for &free in &freelist {
        world.despawn(free).ok();
    }
    world.set_freelist(&freelist);
}

/// Reserves room in a new world for the things that have exactly the components `B` in the old world.
fn reserve_as_in<B: Bundle + 'static>(world: &mut World, old: &World) {
    let mut probe = World::new();
    probe.reserve::<B>(0);
    let Some(wanted) = probe.archetypes().last() else { return };
    let same = old.archetypes().find(|other| other.component_types().eq(wanted.component_types()));
    if let Some(count) = same.map(|archetype| archetype.len()).filter(|&count| count > 0) {
        world.reserve::<B>(with_slack(count));
    }
}
