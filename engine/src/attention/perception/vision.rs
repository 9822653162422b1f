//! What an agent can see: the box, then occlusion.

use glam::Vec3;
use hecs::World;

use super::viewer::{Viewer, VisibleTarget};
use crate::attention::settings::personality::Personality;
use crate::base::{Name, Place, Scratch, ThingId};
use crate::components::Spread;
use crate::spatial::{Hidden, OcclusionQuery, SightBackend, SightProxy};

/// The fewest targets that are tested for occlusion together, since each batch gathers the occluders anew.
const MIN_BATCH: usize = 16;

/// What sight alone needs: the proxies, and names to settle ties by.
#[derive(Clone, Copy)]
pub(crate) struct VisionQuery<'w> {
    pub(crate) world: &'w World,
    pub(crate) backend: SightBackend<'w>,
    /// Whether space has just been updated. Otherwise a thing that is asked about is measured afresh.
    pub(crate) is_current: bool,
}

impl<'w> VisionQuery<'w> {
    #[inline(always)]
    pub(crate) fn proxy(&self, thing: ThingId) -> Option<SightProxy> {
        let space = self.backend.space;
        if self.is_current { space.proxy(thing).copied() } else { space.fresh_proxy(thing, self.world) }
    }

    /// The point at which any thing is looked at.
    pub(crate) fn locate(&self, thing: ThingId) -> Option<Vec3> {
        self.proxy(thing).map(|proxy| proxy.focal).or_else(|| thing.position_in(self.world))
    }

    /// The same for any place.
    pub(crate) fn place(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Thing(thing) => self.locate(thing),
        }
    }

    /// What there is to see of a target from `eyes`.
    pub(crate) fn spread(&self, thing: ThingId, eyes: Vec3) -> Option<Spread> {
        let proxy = self.proxy(thing).filter(|proxy| proxy.importance > 0.0)?;
        Some(match proxy.is_agent {
            true => Spread::Face { eye_height: proxy.focal.y - proxy.position().y },
            false => Spread::Over(proxy.half_seen_from(eyes)),
        })
    }

    pub(crate) fn importance(&self, thing: ThingId) -> Option<f32> {
        Some(self.proxy(thing)?.importance).filter(|&importance| importance > 0.0)
    }

    pub(crate) fn is_target(&self, thing: ThingId) -> bool {
        self.importance(thing).is_some()
    }

    /// The thing, if it is a lookable target on a layer that the viewer sees. It may be hidden.
    #[inline(always)]
    pub(crate) fn lookable(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<VisibleTarget> {
        self.as_target(viewer, personality, &self.proxy(thing)?)
    }

    #[inline(always)]
    fn as_target(
        &self,
        viewer: Viewer,
        personality: &Personality,
        proxy: &SightProxy,
    ) -> Option<VisibleTarget> {
        let is_on = |layers: &Vec<Name>| layers.contains(self.backend.space.layer_of(proxy));
        (proxy.is_lookable
            && proxy.thing != viewer.agent.into()
            && personality.see_layers.as_ref().is_none_or(is_on))
        .then(|| VisibleTarget {
            proxy: *proxy,
            distance: proxy.focal.distance(viewer.eyes),
            offset: Vec3::ZERO,
        })
    }

    /// The `wanted` targets that are in the box and not hidden, in no order that a result may depend on.
    /// Of more than `max_targets_in_range`, it gives the nearest.
    pub(crate) fn visible(
        &self,
        viewer: Viewer,
        personality: &Personality,
        wanted: impl Fn(ThingId) -> bool,
    ) -> Scratch<VisibleTarget> {
        let (mut untested, cover) =
            (self.in_box(viewer, personality, wanted), self.cover(viewer, personality));
        let drop_hidden = |batch: &mut Vec<VisibleTarget>| {
            cover.retain_unhidden(batch, |seen| &seen.proxy, |seen, offset| seen.offset = offset);
        };
        let most = personality.max_targets_in_range as usize;
        if untested.len() <= most {
            drop_hidden(&mut untested);
            return untested;
        }
        // Rays are cast to the nearest first, a batch at a time, until enough are visible.
        let name = |seen: &VisibleTarget| seen.thing().name_in(self.world);
        let nearer = |a: &VisibleTarget, b: &VisibleTarget| {
            a.distance.total_cmp(&b.distance).then_with(|| name(a).cmp(&name(b)))
        };
        let mut visible = Scratch::<VisibleTarget>::default();
        while visible.len() < most && !untested.is_empty() {
            let later = untested.len().saturating_sub((most - visible.len()).max(MIN_BATCH));
            untested.select_nth_unstable_by(later, |a, b| nearer(b, a));
            let mut batch: Scratch<VisibleTarget> = untested.drain(later..).collect();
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
    ) -> Scratch<VisibleTarget> {
        let mut found = Scratch::<VisibleTarget>::default();
        self.backend.overlapping(&viewer.view_box(personality), personality.see_layers.as_deref(), |proxy| {
            if let Some(seen) = self.as_target(viewer, personality, proxy).filter(|_| wanted(proxy.thing)) {
                found.push(seen);
            }
        });
        found
    }

    /// Whether a thing that was in view has only just left the box, and so still counts as in view.
    pub(crate) fn lingers_at_edge(&self, viewer: Viewer, personality: &Personality, thing: ThingId) -> bool {
        let seen = self.lookable(viewer, personality, thing);
        seen.filter(|seen| seen.is_just_outside_box(viewer, personality))
            .is_some_and(|seen| self.clear_offset(viewer, personality, &seen).is_ok())
    }

    /// The visible targets to which an occluder blocked the line before it was moved or removed.
    pub(crate) fn uncovered_by(
        &self,
        viewer: Viewer,
        personality: &Personality,
        occluder: &SightProxy,
    ) -> Scratch<VisibleTarget> {
        if !self.backend.space.is_on_any(occluder, &personality.occlusion_layers) {
            return Scratch::default();
        }
        let was_behind = |thing| {
            let target = self.backend.space.proxy(thing).filter(|_| thing != occluder.thing);
            target.is_some_and(|target| occluder.hides_part_of(target, viewer.eyes))
        };
        self.visible(viewer, personality, was_behind)
    }

    /// The same test as [`visible`](Self::visible), for one thing.
    pub(crate) fn in_view(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<VisibleTarget> {
        let seen =
            self.lookable(viewer, personality, thing).filter(|seen| seen.is_in_box(viewer, personality))?;
        self.if_unhidden(viewer, personality, seen)
    }

    /// The thing, at any angle and distance, if it is lookable and not hidden.
    pub(crate) fn unhidden(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<VisibleTarget> {
        self.if_unhidden(viewer, personality, self.lookable(viewer, personality, thing)?)
    }

    /// The thing, at any angle, if it is lookable, within `range` metres and not hidden.
    pub(crate) fn in_plain_sight(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
        range: f32,
    ) -> Option<VisibleTarget> {
        let seen = self.lookable(viewer, personality, thing).filter(|seen| seen.distance <= range)?;
        self.if_unhidden(viewer, personality, seen)
    }

    /// The same test for a bare point, or for the middle of `owner`, which is no target.
    pub(crate) fn is_point_in_plain_sight(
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
    pub(crate) fn is_point_hidden(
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
    pub(crate) fn clear_offset(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &VisibleTarget,
    ) -> Result<Vec3, Hidden> {
        self.cover(viewer, personality).clear_offset(&seen.proxy)
    }

    /// For a hidden target: the thing that the line to it meets first, if it is a thing, and where.
    pub(crate) fn hider(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &VisibleTarget,
    ) -> (Option<ThingId>, Vec3) {
        self.cover(viewer, personality).first_met(&seen.proxy)
    }

    fn if_unhidden(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: VisibleTarget,
    ) -> Option<VisibleTarget> {
        Some(VisibleTarget { offset: self.clear_offset(viewer, personality, &seen).ok()?, ..seen })
    }

    #[inline]
    fn cover<'a>(&'a self, viewer: Viewer, personality: &'a Personality) -> OcclusionQuery<'a> {
        OcclusionQuery {
            backend: self.backend,
            viewer: viewer.agent,
            eyes: viewer.eyes,
            layers: &personality.occlusion_layers,
        }
    }
}
