//! What an agent can see: the box, then occlusion.

use glam::Vec3;
use hecs::World;

use super::personality::Personality;
use super::sighting::{Sighting, Viewer};
use crate::space::{Cover, Hidden, Outline, Outlook};
use crate::world::{Name, Place, Scratch, Spread, ThingId};

/// The fewest targets that are tested for occlusion together, since each batch gathers the occluders anew.
const MIN_BATCH: usize = 16;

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
    /// Of more than `max_targets_in_range`, it gives the nearest.
    pub(super) fn visible(
        &self,
        viewer: Viewer,
        personality: &Personality,
        wanted: impl Fn(ThingId) -> bool,
    ) -> Scratch<Sighting> {
        let (mut untested, cover) =
            (self.in_box(viewer, personality, wanted), self.cover(viewer, personality));
        let drop_hidden = |batch: &mut Vec<Sighting>| {
            cover.retain_unhidden(batch, |seen| &seen.outline, |seen, offset| seen.offset = offset);
        };
        let most = personality.max_targets_in_range as usize;
        if untested.len() <= most {
            drop_hidden(&mut untested);
            return untested;
        }
        // Rays are cast to the nearest first, a batch at a time, until enough are visible.
        let name = |seen: &Sighting| seen.thing().name_in(self.world);
        let nearer = |a: &Sighting, b: &Sighting| {
            a.distance.total_cmp(&b.distance).then_with(|| name(a).cmp(&name(b)))
        };
        let mut visible = Scratch::<Sighting>::default();
        while visible.len() < most && !untested.is_empty() {
            let later = untested.len().saturating_sub((most - visible.len()).max(MIN_BATCH));
            untested.select_nth_unstable_by(later, |a, b| nearer(b, a));
            let mut batch: Scratch<Sighting> = untested.drain(later..).collect();
            drop_hidden(&mut batch);
            visible.append(&mut batch);
        }
        if visible.len() > most {
            visible.select_nth_unstable_by(most, nearer);
            visible.truncate(most);
        }
        visible
    }

    #[inline]
    fn in_box(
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
        found
    }

    /// Whether a thing that was in view has only just left the box, and so still counts as in view.
    pub(super) fn lingers_at_edge(&self, viewer: Viewer, personality: &Personality, thing: ThingId) -> bool {
        let seen = self.lookable(viewer, personality, thing);
        seen.filter(|seen| seen.is_just_outside_box(viewer, personality))
            .is_some_and(|seen| self.clear_offset(viewer, personality, &seen).is_ok())
    }

    /// The visible targets to which an occluder blocked the line before it was moved or removed.
    pub(super) fn uncovered_by(
        &self,
        viewer: Viewer,
        personality: &Personality,
        occluder: &Outline,
    ) -> Scratch<Sighting> {
        if !self.outlook.space.is_on_any(occluder, &personality.occlusion_layers) {
            return Scratch::default();
        }
        let was_behind = |thing| {
            let target = self.outlook.space.outline(thing).filter(|_| thing != occluder.thing);
            target.is_some_and(|target| occluder.hides_part_of(target, viewer.eyes))
        };
        self.visible(viewer, personality, was_behind)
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

    /// The thing, at any angle, if it is lookable, within `range` metres and not hidden.
    pub(super) fn in_plain_sight(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
        range: f32,
    ) -> Option<Sighting> {
        let seen = self.lookable(viewer, personality, thing).filter(|seen| seen.distance <= range)?;
        self.if_unhidden(viewer, personality, seen)
    }

    /// The same test for a bare point, or for the middle of `owner`, which is no target.
    pub(super) fn is_point_in_plain_sight(
        &self,
        viewer: Viewer,
        personality: &Personality,
        point: Vec3,
        owner: Option<ThingId>,
        range: f32,
    ) -> bool {
        point.distance(viewer.eyes) <= range && !self.is_point_hidden(viewer, personality, point, owner)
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
