//! What an agent can see: the box, then occlusion.

use glam::{Quat, Vec3};
use hecs::{ViewBorrow, World};

use super::personality::Personality;
use super::sighting::{Sighting, Viewer};
use crate::motion::{Motion, Movement};
use crate::space::{Collider, Outlook, SightLine};
use crate::world::{Clock, Joint, Joints, Name, Place, Spread, Stature, Target, ThingId, Transform};

/// A target wider or taller than this many metres may show round what hides its centre.
const LARGE: f32 = 1.0;

type TargetParts<'a> = (&'a Target, &'a Collider, &'a Motion, Option<&'a Joints>);
type Thing<'a> = (&'a Name, &'a Transform, &'a Stature, Option<TargetParts<'a>>);

/// Everything in the scene, as far as gaze reads it.
pub(super) struct Surroundings<'w> {
    things: ViewBorrow<'w, Thing<'static>>,
    outlook: Outlook<'w>,
}

impl<'w> Surroundings<'w> {
    pub(super) fn new(world: &'w World, outlook: Outlook<'w>) -> Self {
        Self { things: world.view(), outlook }
    }

    /// Any thing's name and the point at which it is looked at.
    pub(super) fn locate(&self, thing: ThingId) -> Option<(&Name, Vec3)> {
        let (name, transform, stature, _) = self.things.get(thing.0)?;
        Some((name, transform.focal_point(*stature)))
    }

    /// Where one of an agent's joints is.
    pub(super) fn locate_joint(&self, thing: ThingId, joint: Joint) -> Option<Vec3> {
        let (_, transform, stature, parts) = self.things.get(thing.0)?;
        let offset = Quat::from_rotation_y(transform.yaw.to_radians()) * parts?.3?.0[joint as usize];
        Some(transform.focal_point(*stature) + offset)
    }

    /// As [`locate`](Self::locate), for any place.
    pub(super) fn place(&self, place: Place) -> Option<(Option<&Name>, Vec3)> {
        match place {
            Place::Point(point) => Some((None, point)),
            Place::Thing(thing) => self.locate(thing).map(|(name, point)| (Some(name), point)),
        }
    }

    /// What there is to see of a target from `eyes`.
    pub(super) fn spread(&self, thing: ThingId, eyes: Vec3) -> Option<Spread> {
        let (_, transform, stature, parts) = self.things.get(thing.0)?;
        let (_, collider, _, joints) = parts?;
        Some(match joints {
            Some(_) => Spread::Face { eye_height: stature.height },
            None => Spread::Over(collider.placed(*transform).half_outline(eyes)),
        })
    }

    pub(super) fn importance(&self, thing: ThingId) -> Option<f32> {
        self.things.get(thing.0)?.3.map(|(target, ..)| target.importance)
    }

    /// The thing, if it is a lookable target on a layer that the viewer sees. It may be hidden.
    pub(super) fn lookable(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<Sighting<'_>> {
        let (name, &transform, stature, parts) = self.things.get(thing.0)?;
        let (target, collider, motion, joints) = parts?;
        let on_seen_layer =
            personality.see_layers.as_ref().is_none_or(|layers| layers.contains(&collider.layer));
        (target.is_lookable() && on_seen_layer && thing != viewer.agent.into()).then(|| {
            let centre = transform.focal_point(*stature);
            let distance = centre.distance(viewer.eyes);
            let offset = Vec3::ZERO;
            Sighting { thing, name, target, centre, distance, offset, collider, transform, motion, joints }
        })
    }

    /// The `wanted` targets that are in the box and not hidden, sorted by handle.
    pub(super) fn visible(
        &self,
        viewer: Viewer,
        personality: &Personality,
        wanted: impl Fn(&Target) -> bool,
    ) -> Vec<Sighting<'_>> {
        let mut found = Vec::new();
        self.outlook.overlapping(&viewer.view_box(personality), personality.see_layers.as_deref(), |thing| {
            found.extend(self.lookable(viewer, personality, thing).filter(|seen| wanted(seen.target)));
        });
        let most = personality.max_targets_in_range as usize;
        if found.len() > most {
            found.select_nth_unstable_by(most, |a, b| {
                a.distance.total_cmp(&b.distance).then_with(|| a.name.cmp(b.name))
            });
            found.truncate(most);
        }
        found.retain_mut(|seen| {
            self.clear_offset(viewer, personality, seen).inspect(|&offset| seen.offset = offset).is_some()
        });
        found.sort_unstable_by_key(|seen| seen.thing);
        found
    }

    /// The same test as [`visible`](Self::visible), for one thing.
    pub(super) fn in_view(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<Sighting<'_>> {
        let seen =
            self.lookable(viewer, personality, thing).filter(|seen| seen.is_in_box(viewer, personality))?;
        Some(Sighting { offset: self.clear_offset(viewer, personality, &seen)?, ..seen })
    }

    /// The thing, at any angle and distance, if it is lookable and not hidden.
    pub(super) fn unhidden(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<Sighting<'_>> {
        let seen = self.lookable(viewer, personality, thing)?;
        Some(Sighting { offset: self.clear_offset(viewer, personality, &seen)?, ..seen })
    }

    pub(super) fn is_target(&self, thing: ThingId) -> bool {
        self.importance(thing).is_some()
    }

    /// The thing, at any angle, if it is lookable, in range and not hidden.
    pub(super) fn in_plain_sight(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<Sighting<'_>> {
        let seen =
            self.lookable(viewer, personality, thing).filter(|seen| seen.distance <= personality.range())?;
        Some(Sighting { offset: self.clear_offset(viewer, personality, &seen)?, ..seen })
    }

    /// The same test for a bare point, or for the middle of `owner`, which is no target.
    pub(super) fn is_point_in_plain_sight(
        &self,
        viewer: Viewer,
        personality: &Personality,
        point: Vec3,
        owner: Option<ThingId>,
    ) -> bool {
        point.distance(viewer.eyes) <= personality.range()
            && !self.is_point_hidden(viewer, personality, point, owner)
    }

    /// `owner` does not hide it.
    pub(super) fn is_point_hidden(
        &self,
        viewer: Viewer,
        personality: &Personality,
        point: Vec3,
        owner: Option<ThingId>,
    ) -> bool {
        // A point on the floor or on a wall is not hidden by it.
        const SHORT_OF: f32 = 0.05;
        let line = SightLine {
            from: viewer.eyes,
            to: point.move_towards(viewer.eyes, SHORT_OF),
            viewer: viewer.agent,
            target: owner.unwrap_or(viewer.agent.into()),
            layers: &personality.occlusion_layers,
        };
        self.outlook.is_blocked(&line)
    }

    /// What the viewer makes of a target's motion. A hidden limb does not count.
    pub(super) fn movement(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &Sighting<'_>,
        was_moving: bool,
        clock: Clock,
    ) -> Movement {
        let is_hidden = |point| self.is_point_hidden(viewer, personality, point, Some(seen.thing));
        seen.view(viewer, clock).movement(was_moving, is_hidden)
    }

    /// The way from the target's centre to a part that is not hidden, if there is one.
    pub(super) fn clear_offset(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &Sighting<'_>,
    ) -> Option<Vec3> {
        let placed = seen.collider.placed(seen.transform);
        let is_clear = |point: Vec3| {
            // Stopping at the surface keeps a picture sunk into a wall, or a ball into the ground, in view.
            let to = viewer.eyes.lerp(point, placed.entered_at(viewer.eyes, point).unwrap_or(1.0));
            let layers = &personality.occlusion_layers;
            !self.outlook.is_blocked(&SightLine {
                from: viewer.eyes,
                to,
                viewer: viewer.agent,
                target: seen.thing,
                layers,
            })
        };
        if is_clear(seen.centre) {
            return Some(Vec3::ZERO);
        }
        let edges = (placed.shape.size().max_element() > LARGE).then(|| placed.top_and_sides(viewer.eyes))?;
        edges.into_iter().find(|&edge| is_clear(edge)).map(|edge| edge - seen.centre)
    }
}
