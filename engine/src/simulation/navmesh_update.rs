//! Keeps the navmesh true to the ground and the solid things.

use std::sync::Arc;

use super::Simulation;
use crate::components::Transform;
use crate::navigation::{BakeProgress, NavMesh, NavMeshInput};
use crate::scene::{Scene, ThingSpec};
use crate::spatial::{Collider, Ground};

impl Scene {
    /// What its navmesh is made from, as long as no script changes a solid thing.
    pub(crate) fn input(&self) -> NavMeshInput {
        let solids = self.things.values().filter(|spec| spec.is_solid).filter_map(ThingSpec::placed_shape);
        NavMeshInput { ground: self.built_ground.clone(), solids: solids.collect() }
    }
}

impl Simulation {
    /// Takes a navmesh that was baked elsewhere, for a scene that is about to be applied.
    pub(crate) fn install_navmesh(&mut self, input: NavMeshInput, mesh: Arc<NavMesh>) {
        self.navigation.install(input, mesh);
    }

    /// Bakes within the tick, so that a script that moves a door gives the same result in every run.
    pub(crate) fn renew_navmesh(&mut self) {
        if !std::mem::take(&mut self.space.has_new_layout) {
            return;
        }
        self.physics.note_new_layout();
        if self.space.ground == Ground::Host
            && self.navigation.input.as_ref().is_some_and(|it| it.ground == Ground::Host)
        {
            return;
        }
        let solids = self.by_name.values().filter_map(|thing| {
            let mut query = self.world.query_one::<(&Collider, &Transform)>(thing.0);
            query
                .get()
                .ok()
                .filter(|(collider, _)| collider.is_solid)
                .map(|(collider, transform)| collider.placed(*transform))
        });
        let input = NavMeshInput { ground: self.space.ground.clone(), solids: solids.collect() };
        // The ground was baked when the scene was loaded. If a moved thing spoils that, the old mesh serves.
        if self.navigation.input.as_ref() != Some(&input)
            && let Ok(mesh) = input.bake(&BakeProgress::default())
        {
            self.navigation.install(input, Arc::new(mesh));
        }
    }
}
