//! What gaze reads of a thing beyond its outline: its name, tags, motion and regard.

use std::cmp::Ordering;

use glam::Vec3;
use hecs::{ViewBorrow, World};

use super::perceive::Scenery;
use super::personality::Personality;
use super::sighting::{Sighting, Viewer};
use crate::motion::{Motion, Movement, View};
use crate::space::{Outline, Outlook};
use crate::world::{Clock, Joint, Joints, Name, Regard, Target, ThingId, prefetch};

/// Everything in the scene, as far as gaze reads it.
pub(super) struct Surroundings<'w> {
    scenery: Scenery<'w>,
    names: ViewBorrow<'w, &'static Name>,
    targets: ViewBorrow<'w, &'static Target>,
    motions: ViewBorrow<'w, (&'static Motion, Option<&'static Joints>)>,
    regards: ViewBorrow<'w, &'static Regard>,
}

impl<'w> std::ops::Deref for Surroundings<'w> {
    type Target = Scenery<'w>;

    fn deref(&self) -> &Scenery<'w> {
        &self.scenery
    }
}

impl<'w> Surroundings<'w> {
    pub(super) fn new(world: &'w World, outlook: Outlook<'w>) -> Self {
        let scenery = Scenery { world, outlook, is_current: true };
        Self {
            scenery,
            names: world.view(),
            targets: world.view(),
            motions: world.view(),
            regards: world.view(),
        }
    }

    pub(super) fn name(&self, thing: ThingId) -> Option<&Name> {
        self.names.get(thing.0)
    }

    pub(super) fn by_name(&self, one: &Sighting, other: &Sighting) -> Ordering {
        self.name(one.thing()).cmp(&self.name(other.thing()))
    }

    pub(super) fn tags(&self, thing: ThingId) -> &[Name] {
        self.targets.get(thing.0).map_or(&[], |target| &target.tags)
    }

    pub(super) fn prefetch_motion(&self, thing: ThingId) {
        self.motions.get(thing.0).into_iter().for_each(|(motion, _)| prefetch(motion));
    }

    pub(super) fn regard(&self, agent: ThingId) -> Option<&Regard> {
        self.regards.get(agent.0)
    }

    /// `None` for a thing that has never moved.
    pub(super) fn motion(&self, seen: &Sighting) -> Option<&Motion> {
        seen.outline.is_restless.then(|| self.motions.get(seen.thing().0)).flatten().map(|(motion, _)| motion)
    }

    pub(super) fn view(&self, seen: &Sighting, viewer: Viewer, clock: Clock) -> Option<View<'_>> {
        let Outline { thing, focal: centre, heading, is_restless, .. } = seen.outline;
        let (motion, joints) = is_restless.then(|| self.motions.get(thing.0))??;
        Some(View { motion, joints, eyes: viewer.eyes, centre, heading, radius: seen.radius(), clock })
    }

    /// Where one of an agent's joints is.
    pub(super) fn locate_joint(&self, thing: ThingId, joint: Joint) -> Option<Vec3> {
        let (outline, joints) = (self.scenery.outline(thing)?, self.motions.get(thing.0)?.1?);
        Some(outline.focal + outline.heading.to_world(joints.0[joint as usize]))
    }

    /// What the viewer makes of a target's motion. A hidden limb does not count.
    pub(super) fn movement(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &Sighting,
        was_moving: bool,
        clock: Clock,
    ) -> Movement {
        let is_hidden = |point| self.scenery.is_point_hidden(viewer, personality, point, Some(seen.thing()));
        self.view(seen, viewer, clock).map(|view| view.movement(was_moving, is_hidden)).unwrap_or_default()
    }
}
