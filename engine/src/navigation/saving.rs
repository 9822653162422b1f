//! Saves navigation. A navmesh is saved as its differences from the scene's bake, which the save only names.

use super::deck::Deck;
use super::input::BakedMeshes;
use super::meshes::Meshes;
use super::navmesh::MeshChanges;
use super::state::Navigation;
use crate::base::{Damage, Sections};

const STATE: &str = "navigation";
const CACHE: &str = "cache/navmeshes";

impl Navigation {
    pub(crate) fn save(&self, sections: &mut Sections<'_>, baked: Option<&BakedMeshes>) {
        sections.put(STATE, &(self, self.meshes.last_id));
        let bases = baked.map_or(&[][..], |baked| &baked.meshes);
        let changes: Vec<_> =
            self.meshes.all.iter().map(|sized| MeshChanges::between(bases, &sized.mesh)).collect();
        sections.put(CACHE, &(&self.meshes, changes, &self.decks));
    }

    /// Returns navigation with no navmesh.
    pub(crate) fn load(sections: &Sections<'_>) -> Result<Self, Damage> {
        let (mut navigation, last_id): (Self, u32) = sections.get(STATE)?;
        navigation.meshes.last_id = last_id;
        Ok(navigation)
    }

    /// Restores the navmeshes as they were, given the bake that they began as. Returns `None` if this build cannot
    /// read them.
    pub(crate) fn load_meshes(&mut self, sections: &Sections<'_>, baked: &BakedMeshes) -> Option<()> {
        let (mut meshes, changes, decks): (Meshes, Vec<MeshChanges>, Vec<Deck>) = sections.get(CACHE).ok()?;
        let mut changes = changes.into_iter();
        for sized in &mut meshes.all {
            sized.mesh = changes.next()?.applied_to(&baked.meshes, &baked.input.ground)?;
        }
        meshes.geometry.ground = baked.input.ground.clone();
        (self.meshes, self.decks) = (meshes, decks);
        Some(())
    }
}
