//! What gaze reads of a thing beyond its proxy: its name, tags, motion and gaze.

use std::cmp::Ordering;

use glam::Vec3;
use hecs::{ViewBorrow, World};

use super::viewer::{Viewer, VisibleTarget};
use super::vision::VisionQuery;
use crate::attention::settings::personality::Personality;
use crate::attention::settings::social::Manners;
use crate::base::{Clock, Name, ThingId, prefetch};
use crate::components::{Joint, Joints, ObservedGaze, Target};
use crate::motion::{Motion, Movement, Riders, SeenMotion, View};
use crate::spatial::{SightBackend, SightProxy};

/// A read-only view of the components that gaze reads from every thing in the scene.
pub(crate) struct WorldView<'w> {
    vision: VisionQuery<'w>,
    riders: &'w Riders,
    names: ViewBorrow<'w, &'static Name>,
    targets: ViewBorrow<'w, &'static Target>,
    motions: ViewBorrow<'w, (&'static Motion, Option<&'static Joints>)>,
    observed_gazes: ViewBorrow<'w, &'static ObservedGaze>,
}

impl<'w> std::ops::Deref for WorldView<'w> {
    type Target = VisionQuery<'w>;

    fn deref(&self) -> &VisionQuery<'w> {
        &self.vision
    }
}

impl<'w> WorldView<'w> {
    pub(crate) fn new(world: &'w World, backend: SightBackend<'w>, riders: &'w Riders) -> Self {
        let vision = VisionQuery { world, backend, is_current: true };
        Self {
            vision,
            riders,
            names: world.view(),
            targets: world.view(),
            motions: world.view(),
            observed_gazes: world.view(),
        }
    }

    pub(crate) fn name(&self, thing: ThingId) -> Option<&Name> {
        self.names.get(thing.0)
    }

    pub(crate) fn by_name(&self, one: &VisibleTarget, other: &VisibleTarget) -> Ordering {
        self.name(one.thing()).cmp(&self.name(other.thing()))
    }

    pub(crate) fn by_distance(&self, one: &VisibleTarget, other: &VisibleTarget) -> Ordering {
        one.distance.total_cmp(&other.distance).then_with(|| self.by_name(one, other))
    }

    pub(crate) fn tags(&self, thing: ThingId) -> &[Name] {
        self.targets.get(thing.0).map_or(&[], |target| &target.tags)
    }

    /// Returns whether a thing has a tag in the personality's `always_notice`.
    pub(crate) fn must_notice(&self, personality: &Personality, thing: ThingId) -> bool {
        self.tags(thing).iter().any(|tag| personality.always_notice.contains(tag))
    }

    /// Returns a personality's manners toward one agent.
    pub(crate) fn manners(&self, personality: &Personality, agent: ThingId) -> Manners {
        let manners = personality.social.toward_tags(self.tags(agent));
        if self.must_notice(personality, agent) { Manners { look_away: 0.0, ..manners } } else { manners }
    }

    pub(crate) fn prefetch_motion(&self, thing: ThingId) {
        if let Some((motion, _)) = self.motions.get(thing.0) {
            prefetch(motion);
        }
    }

    pub(crate) fn observed_gaze(&self, agent: ThingId) -> Option<&ObservedGaze> {
        self.observed_gazes.get(agent.0)
    }

    /// Returns a target's motion, or `None` if the target has never moved.
    pub(crate) fn motion(&self, seen: &VisibleTarget, viewer: Viewer) -> Option<&Motion> {
        self.motion_and_joints(seen, viewer).map(|(motion, _)| motion)
    }

    /// A target that rides with the viewer is seen to move only as it moves on their vehicle.
    #[inline]
    fn motion_and_joints(&self, seen: &VisibleTarget, viewer: Viewer) -> Option<(&Motion, Option<&Joints>)> {
        let (motion, joints) =
            (seen.proxy.is_restless && !seen.proxy.is_far).then(|| self.motions.get(seen.thing().0))??;
        match self.riders.seen_by(viewer.agent.into(), seen.thing()) {
            SeenMotion::Absolute => Some((motion, joints)),
            SeenMotion::Relative(motion) => Some((motion, joints)),
            SeenMotion::Still => None,
        }
    }

    /// Returns whether a thing is the viewer's vehicle, or rides on the same vehicle.
    pub(crate) fn rides_with(&self, thing: ThingId, viewer: Viewer) -> bool {
        !matches!(self.riders.seen_by(viewer.agent.into(), thing), SeenMotion::Absolute)
    }

    /// Returns whether the viewer wears or carries a thing.
    pub(crate) fn is_worn_by(&self, thing: ThingId, viewer: Viewer) -> bool {
        self.riders.vehicle_of(thing) == Some(viewer.agent.into())
    }

    pub(crate) fn view(&self, seen: &VisibleTarget, viewer: Viewer, clock: Clock) -> Option<View<'_>> {
        let SightProxy { focal: centre, heading, .. } = seen.proxy;
        let (motion, joints) = self.motion_and_joints(seen, viewer)?;
        Some(View { motion, joints, eyes: viewer.eyes, centre, heading, radius: seen.radius(), clock })
    }

    /// Returns the world position of one of an agent's joints.
    pub(crate) fn locate_joint(&self, thing: ThingId, joint: Joint) -> Option<Vec3> {
        let proxy = self.vision.proxy(thing)?;
        let joints = self.motions.get(thing.0)?.1?;
        Some(proxy.focal + proxy.heading.to_world(joints.0[joint as usize]))
    }

    /// Returns a target's motion as the viewer scores it. An occluded limb does not count.
    pub(crate) fn movement(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &VisibleTarget,
        was_moving: bool,
        clock: Clock,
    ) -> Movement {
        if seen.proxy.is_far {
            return Movement::of_far_agent(&seen.proxy);
        }
        let is_hidden = |point| self.vision.is_point_hidden(viewer, personality, point, Some(seen.thing()));
        self.view(seen, viewer, clock).map(|view| view.movement(was_moving, is_hidden)).unwrap_or_default()
    }
}
