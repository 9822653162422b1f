//! The description of a whole scene.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::crowd::CrowdEntry;
use super::entity_desc::ThingSpec;
use crate::base::{COORDINATE, FileName, Name, Reference};
use crate::config::{
    Count, Diagnostic, FieldVisitor, Location, Optional, Settings, StructOf, Vector, suggest,
};
use crate::navigation::{BodySize, NavMeshInput, Solid};
use crate::spatial::{AnyGround, Ground, GroundSpec};

/// The personality of an agent that names no other. A project need not have a file for this personality.
pub(crate) const DEFAULT_PERSONALITY: &str = "default";

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Scene {
    pub(crate) seed: u64,
    #[serde(skip)]
    pub(crate) ground: GroundSpec,
    /// The ground that the project's loader builds from `ground`, which may name a file.
    #[serde(skip)]
    pub(crate) built_ground: Ground,
    pub(crate) script: Option<Reference>,
    #[serde(skip)]
    pub(crate) camera: Option<Camera>,
    pub(crate) things: BTreeMap<Name, ThingSpec>,
    /// Every variant of the entries and agent types that vary, whether or not a thing has picked it.
    #[serde(skip)]
    pub(crate) variants: Vec<ThingSpec>,
    /// The scene's crowds. Their members are also in `things`.
    pub(crate) crowds: Vec<CrowdEntry>,
    /// The seed with which the crowds were scattered, or `None` until they have been scattered.
    pub(crate) scattered_by: Option<u64>,
    #[serde(skip)]
    pub(crate) misplacements: Vec<Misplacement>,
    #[serde(skip)]
    pub(crate) ground_warnings: Vec<Diagnostic>,
    /// The agents that the engine walks and that are not of a person's size, each with the location of its name.
    #[serde(skip)]
    pub(crate) odd_sized: Vec<(Name, Location)>,
}

impl Scene {
    /// Returns the description of each thing, and of each variant that a thing could have had under another seed.
    pub(crate) fn specs(&self) -> impl Iterator<Item = &ThingSpec> + Clone {
        self.things.values().chain(&self.variants)
    }

    /// Returns the thing that a field names, or else the problem that the scene lacks the thing.
    pub(crate) fn look_up(&self, Reference { name, at }: &Reference) -> Result<&ThingSpec, Diagnostic> {
        self.things.get(name).ok_or_else(|| {
            let help = suggest(name, self.things.keys().map(Name::as_str));
            at.problem(format!("the scene has nothing named `{name}`")).with_optional_help(help)
        })
    }
    /// Returns the input for the scene's navmesh, which holds as long as no script changes a solid thing.
    pub(crate) fn input(&self) -> NavMeshInput {
        let blocks_paths =
            |spec: &&ThingSpec| spec.is_solid && spec.door.is_none_or(|door| door.open || door.locked);
        let solid = |spec: &ThingSpec| {
            Some(Solid { shape: self.placed_shape(spec)?, walkable: spec.collider()?.walkable })
        };
        let mut bodies = vec![BodySize::HUMAN];
        for body in self.things.values().filter_map(ThingSpec::body_size) {
            if !bodies.contains(&body) {
                bodies.push(body);
            }
        }
        let solids = self.things.values().filter(blocks_paths).filter_map(solid).collect();
        NavMeshInput { ground: self.built_ground.clone(), solids, bodies }
    }
}

impl Settings for Scene {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field(
            "seed",
            &mut self.seed,
            Count(0..=u64::MAX),
            "The seed for every random draw. `--seed` replaces it.",
        );
        visitor.field(
            "ground",
            &mut self.ground,
            AnyGround,
            "The kind of ground: `Plane`, `Mesh`, `Hills` or `Host`. See [Levels](levels.md).",
        );
        visitor.field(
            "script",
            &mut self.script,
            Optional(FileName),
            "A script for the scene as a whole. The script has no `me`.",
        );
        visitor.field("camera", &mut self.camera, Optional(StructOf::new()), "The window's view, as in `(at: (0, 3, -8), look_at: (0, 1, 0))`. Left out: the view takes in the whole scene.");
    }
}

/// A warning about where a thing is placed. The warning holds unless a script moves one of `things`.
#[derive(Debug)]
pub(crate) struct Misplacement {
    pub(crate) things: Vec<Name>,
    pub(crate) warning: Diagnostic,
}

/// The camera that a scene asks a viewer to use. The engine itself does not use the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The camera's position, in world space.
    pub at: Vec3,
    /// The point that the camera looks at and orbits round, in world space.
    pub look_at: Vec3,
}

impl Default for Camera {
    fn default() -> Self {
        Self { at: Vec3::new(0.0, 4.0, 10.0), look_at: Vec3::Y }
    }
}

impl Settings for Camera {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field("at", &mut self.at, Vector(COORDINATE), "The camera's position.");
        visitor.field(
            "look_at",
            &mut self.look_at,
            Vector(COORDINATE),
            "The point that the camera looks at.",
        );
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
        assert_manual_lists("seeing.md", "zone", ThingSpec::new(ThingKind::Zone));
        assert_manual_lists("scenes.md", "route", Route::default());
        assert_manual_lists("doors.md", "door", crate::navigation::DoorSettings::default());
        assert_manual_lists("scenes.md", "crowd", crate::scene::crowd::Crowd::default());
        assert_manual_lists("levels.md", "hills", crate::spatial::Hills::default());
    }
}
