//! What an agent can see: the box, then occlusion.

use glam::Vec3;
use hecs::World;

use super::personality::Personality;
use super::sighting::{Sighting, Viewer};
use crate::space::{Cover, Hidden, Outline, Outlook};
use crate::world::{Name, Place, Scratch, Spread, ThingId};

/// What sight alone needs: the outlines, and names to settle ties by.
#[derive(Clone, Copy)]
pub(super) struct Scenery<'w> {
    pub(super) world: &'w World,
    pub(super) outlook: Outlook<'w>,
    /// Whether space has just been updated. Otherwise a thing that is asked about is measured afresh.
    pub(super) is_current: bool,
}

impl<'w> Scenery<'w> {
    #[inline(always)]
    pub(super) fn outline(&self, thing: ThingId) -> Option<Outline> {
        let space = self.outlook.space;
        if self.is_current { space.outline(thing).copied() } else { space.fresh_outline(thing, self.world) }
    }

    /// The point at which any thing is looked at.
    pub(super) fn locate(&self, thing: ThingId) -> Option<Vec3> {
        self.outline(thing).map(|outline| outline.focal).or_else(|| thing.position_in(self.world))
    }

    /// The same for any place.
    pub(super) fn place(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Thing(thing) => self.locate(thing),
        }
    }

    /// What there is to see of a target from `eyes`.
    pub(super) fn spread(&self, thing: ThingId, eyes: Vec3) -> Option<Spread> {
        let outline = self.outline(thing).filter(|outline| outline.importance > 0.0)?;
        Some(match outline.is_agent {
            true => Spread::Face { eye_height: outline.focal.y - outline.position().y },
            false => Spread::Over(outline.half_seen_from(eyes)),
        })
    }

    pub(super) fn importance(&self, thing: ThingId) -> Option<f32> {
        Some(self.outline(thing)?.importance).filter(|&importance| importance > 0.0)
    }

    pub(super) fn is_target(&self, thing: ThingId) -> bool {
        self.importance(thing).is_some()
    }

    /// The thing, if it is a lookable target on a layer that the viewer sees. It may be hidden.
    #[inline(always)]
    pub(super) fn lookable(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<Sighting> {
        self.sighting(viewer, personality, &self.outline(thing)?)
    }

    #[inline(always)]
    fn sighting(&self, viewer: Viewer, personality: &Personality, outline: &Outline) -> Option<Sighting> {
        let is_on = |layers: &Vec<Name>| layers.contains(self.outlook.space.layer_of(outline));
        (outline.is_lookable
            && outline.thing != viewer.agent.into()
            && personality.see_layers.as_ref().is_none_or(is_on))
        .then(|| Sighting {
            outline: *outline,
            distance: outline.focal.distance(viewer.eyes),
            offset: Vec3::ZERO,
        })
    }

    /// The `wanted` targets that are in the box and not hidden, in no order that a result may depend on.
    pub(super) fn visible(
        &self,
        viewer: Viewer,
        personality: &Personality,
        wanted: impl Fn(ThingId) -> bool,
    ) -> Scratch<Sighting> {
        let mut found = self.in_box(viewer, personality, wanted);
        let cover = self.cover(viewer, personality);
        cover.retain_unhidden(&mut found, |seen| &seen.outline, |seen, offset| seen.offset = offset);
        found
    }

    /// The nearest of the `wanted` targets in the box.
    #[inline]
    pub(super) fn in_box(
        &self,
        viewer: Viewer,
        personality: &Personality,
        wanted: impl Fn(ThingId) -> bool,
    ) -> Scratch<Sighting> {
        let mut found = Scratch::<Sighting>::default();
        self.outlook.overlapping(
            &viewer.view_box(personality),
            personality.see_layers.as_deref(),
            |outline| {
                if let Some(seen) =
                    self.sighting(viewer, personality, outline).filter(|_| wanted(outline.thing))
                {
                    found.push(seen);
                }
            },
        );
        let most = personality.max_targets_in_range as usize;
        if found.len() > most {
            let name = |seen: &Sighting| seen.thing().name_in(self.world);
            found.select_nth_unstable_by(most, |a, b| {
                a.distance.total_cmp(&b.distance).then_with(|| name(a).cmp(&name(b)))
            });
            found.truncate(most);
        }
        found
    }

    /// The same test as [`visible`](Self::visible), for one thing.
    pub(super) fn in_view(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<Sighting> {
        let seen =
            self.lookable(viewer, personality, thing).filter(|seen| seen.is_in_box(viewer, personality))?;
        self.if_unhidden(viewer, personality, seen)
    }

    /// The thing, at any angle and distance, if it is lookable and not hidden.
    pub(super) fn unhidden(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<Sighting> {
        self.if_unhidden(viewer, personality, self.lookable(viewer, personality, thing)?)
    }

    /// The thing, at any angle, if it is lookable, in range and not hidden.
    pub(super) fn in_plain_sight(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<Sighting> {
        let seen =
            self.lookable(viewer, personality, thing).filter(|seen| seen.distance <= personality.range())?;
        self.if_unhidden(viewer, personality, seen)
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
        let to = point.move_towards(viewer.eyes, SHORT_OF);
        self.cover(viewer, personality).is_blocked(to, owner.unwrap_or(viewer.agent.into()))
    }

    /// The way from the target's centre to a part that is not hidden.
    pub(super) fn clear_offset(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &Sighting,
    ) -> Result<Vec3, Hidden> {
        self.cover(viewer, personality).clear_offset(&seen.outline)
    }

    /// For a hidden target: the thing that the line to it meets first, if it is a thing, and where.
    pub(super) fn hider(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &Sighting,
    ) -> (Option<ThingId>, Vec3) {
        self.cover(viewer, personality).first_met(&seen.outline)
    }

    fn if_unhidden(&self, viewer: Viewer, personality: &Personality, seen: Sighting) -> Option<Sighting> {
        Some(Sighting { offset: self.clear_offset(viewer, personality, &seen).ok()?, ..seen })
    }

    #[inline]
    fn cover<'a>(&'a self, viewer: Viewer, personality: &'a Personality) -> Cover<'a> {
        Cover {
            outlook: self.outlook,
            viewer: viewer.agent,
            eyes: viewer.eyes,
            layers: &personality.occlusion_layers,
        }
    }
}
