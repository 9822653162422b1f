//! What a scene file says.

use std::collections::BTreeMap;

use glam::Vec3;

use super::crowd::CrowdEntry;
use super::entity_desc::ThingSpec;
use super::placement::Misplacement;
use crate::base::{COORDINATE, FileName, Name, Reference};
use crate::config::{Count, FieldVisitor, Optional, Settings, StructOf, Vector};
use crate::navigation::NavMeshInput;
use crate::spatial::{AnyGround, Ground, GroundSpec};

/// What an agent has unless it names another. A project need not have a file for it.
pub(crate) const DEFAULT_PERSONALITY: &str = "default";

#[derive(Debug, Default)]
pub(crate) struct Scene {
    pub(crate) seed: u64,
    pub(crate) ground: GroundSpec,
    /// Made from `ground` by whoever can read its file.
    pub(crate) built_ground: Ground,
    pub(crate) script: Option<Reference>,
    pub(crate) camera: Option<Camera>,
    pub(crate) things: BTreeMap<Name, ThingSpec>,
    /// Their members are among the things.
    pub(crate) crowds: Vec<CrowdEntry>,
    /// The seed with which the crowds have been scattered, once they have.
    pub(crate) scattered_by: Option<u64>,
    pub(crate) misplacements: Vec<Misplacement>,
}

impl Scene {
    /// What its navmesh is made from, as long as no script changes a solid thing.
    pub(crate) fn input(&self) -> NavMeshInput {
        let solids = self.things.values().filter(|spec| spec.is_solid).filter_map(ThingSpec::placed_shape);
        NavMeshInput { ground: self.built_ground.clone(), solids: solids.collect() }
    }
}

impl Settings for Scene {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        form.field(
            "seed",
            &mut self.seed,
            Count(0..=u64::MAX),
            "Decides every random draw. `--seed` replaces it.",
        );
        form.field(
            "ground",
            &mut self.ground,
            AnyGround,
            "`Plane`, `Mesh`, `Hills` or `Host`: see [Levels](levels.md).",
        );
        form.field(
            "script",
            &mut self.script,
            Optional(FileName),
            "A script for the scene as a whole. It has no `me`.",
        );
        form.field("camera", &mut self.camera, Optional(StructOf::new()), "The window's view, as in `(at: (0, 3, -8), look_at: (0, 1, 0))`. Left out: it takes in everything.");
    }
}

/// The view that a scene asks a window for. The engine itself does not use it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Where the camera is.
    pub at: Vec3,
    /// What it looks at and orbits round.
    pub look_at: Vec3,
}

impl Default for Camera {
    fn default() -> Self {
        Self { at: Vec3::new(0.0, 4.0, 10.0), look_at: Vec3::Y }
    }
}

impl Settings for Camera {
    fn describe(&mut self, form: &mut impl FieldVisitor) {
        form.field("at", &mut self.at, Vector(COORDINATE), "Where the camera is.");
        form.field("look_at", &mut self.look_at, Vector(COORDINATE), "What it looks at.");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::components::ThingKind;
    use crate::config::table::assert_manual_lists;
    use crate::navigation::Route;

    #[test]
    fn the_manual_lists_every_field() {
        assert_manual_lists("scenes.md", "scene", Scene::default());
        assert_manual_lists("scenes.md", "agent", ThingSpec::new(ThingKind::Agent));
        assert_manual_lists("scenes.md", "target", ThingSpec::new(ThingKind::Target));
        assert_manual_lists("scenes.md", "obstacle", ThingSpec::new(ThingKind::Obstacle));
        assert_manual_lists("scenes.md", "marker", ThingSpec::new(ThingKind::Marker));
        assert_manual_lists("scenes.md", "route", Route::default());
        assert_manual_lists("scenes.md", "crowd", crate::scene::crowd::Crowd::default());
        assert_manual_lists("levels.md", "hills", crate::spatial::Hills::default());
    }
}
