//! All that navigation keeps from tick to tick.

use std::collections::VecDeque;

use glam::Vec3;
use hecs::World;
use serde::{Deserialize, Serialize};

use super::bottleneck::Bottlenecks;
use super::deck::Deck;
use super::doorways::Doorways;
use super::input::BakedMeshes;
use super::meshes::Meshes;
use super::nav_query::NavQuery;
use super::navmesh::{BodySize, NavMesh, Search};
use super::neighbours::NeighbourGrid;
use super::walker::{Support, Walker};
use crate::base::{Clock, ThingId};
use crate::spatial::{PlacedShape, Space};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Navigation {
    #[serde(skip)]
    pub(super) meshes: Meshes,
    #[serde(skip)]
    pub(super) decks: Vec<Deck>,
    /// The navmesh of a body that has none.
    #[serde(skip)]
    empty: NavMesh,
    /// The sizes of body that have come into play since the last tick.
    new_bodies: Vec<BodySize>,
    pub(super) neighbours: NeighbourGrid,
    pub(super) doorways: Doorways,
    pub(super) bottlenecks: Bottlenecks,
    /// The walkers that wait for a long path search, in the order of their requests.
    pub(super) search_queue: VecDeque<ThingId>,
    /// The search of the first walker in the queue.
    pub(super) search: Search,
}

impl Navigation {
    /// Takes navmeshes that were baked elsewhere, for a scene that is about to be applied.
    pub(crate) fn install(&mut self, baked: BakedMeshes) {
        self.meshes.install(baked);
        self.decks.clear();
    }

    /// Makes sure that there will be a navmesh for a size of body.
    pub(crate) fn require(&mut self, body: BodySize) {
        if !self.new_bodies.contains(&body) {
            self.new_bodies.push(body);
        }
    }

    /// Brings the navmeshes in line with the solid things, as far as one tick's budget allows.
    pub(crate) fn update(&mut self, world: &World, space: &mut Space, clock: Clock) {
        self.meshes.note_changes(world, space, clock);
        for body in self.new_bodies.drain(..) {
            self.meshes.require(body);
        }
        self.meshes.rebuild(clock);
        self.decks.retain_mut(|deck| std::mem::take(&mut deck.is_in_use));
    }

    /// Tells walkers which pairs of agents are in one conversation, so that no walker passes between them.
    pub(crate) fn note_talkers(&mut self, world: &World, talkers: impl Iterator<Item = [ThingId; 2]>) {
        self.neighbours.note_talkers(world, talkers);
    }

    /// Returns whether a platform's top is walked on as a deck, because the platform moves.
    pub(crate) fn is_moving(&self, platform: ThingId) -> bool {
        self.meshes.is_moving(platform)
    }

    /// Puts a moving platform's deck where the platform is. `furniture` lists the solids that ride on the platform.
    pub(crate) fn update_deck(
        &mut self,
        platform: ThingId,
        shape: &PlacedShape,
        body: BodySize,
        furniture: impl FnOnce() -> Vec<PlacedShape>,
    ) {
        let known = self.decks.iter().position(|deck| deck.platform == platform && deck.mesh.body == body);
        if known.is_some_and(|index| self.decks[index].is_in_use) {
            return;
        }
        let furniture = furniture();
        let kept =
            known.map(|index| self.decks.swap_remove(index)).filter(|deck| deck.fits(shape, &furniture));
        let mut deck =
            kept.unwrap_or_else(|| Deck::new(platform, shape, &furniture, body, self.meshes.new_id()));
        deck.follow(shape);
        deck.is_in_use = true;
        self.decks.push(deck);
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        let meshes = self.meshes.all.first().map(|sized| &sized.mesh).into_iter();
        meshes.chain(self.decks.iter().map(|deck| &deck.mesh)).flat_map(NavMesh::debug_edges)
    }

    /// Returns queries on the navmesh that an agent walks on. Anything without a walker gets the navmesh for a human.
    pub(crate) fn for_agent<'a>(
        &'a self,
        world: &World,
        agent: Option<ThingId>,
        space: &'a Space,
    ) -> NavQuery<'a> {
        match agent.and_then(|agent| world.get::<&Walker>(agent.0).ok()) {
            Some(walker) => self.for_walker(&walker, space),
            None => self.for_body(BodySize::HUMAN, space),
        }
    }

    #[inline]
    pub(crate) fn for_walker<'a>(&'a self, walker: &Walker, space: &'a Space) -> NavQuery<'a> {
        let query = self.for_body(walker.body, space);
        let Support::Platform(platform) = walker.support else { return query };
        match self.decks.iter().find(|deck| deck.platform == platform && deck.mesh.body == walker.body) {
            Some(deck) => NavQuery { mesh: &deck.mesh, mesh_id: deck.id, is_deck: true, ..query },
            None => query,
        }
    }

    #[inline]
    fn for_body<'a>(&'a self, body: BodySize, space: &'a Space) -> NavQuery<'a> {
        let sized = self.meshes.for_body(body);
        NavQuery {
            mesh: sized.map_or(&self.empty, |sized| &sized.mesh),
            mesh_id: sized.map_or(0, |sized| sized.id),
            is_deck: false,
            is_new: sized.is_none_or(|sized| sized.is_new),
            is_settled: sized.is_some_and(|sized| sized.rebuilder.backlog() == 0)
                && !self.meshes.any_is_moving()
                && space.changed_solids.is_empty(),
            space,
        }
    }
}
