//! Finds what an agent can see, by a test against its view box and then a test for occlusion.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::World;

use super::viewer::{Viewer, VisibleTarget};
use crate::attention::settings::personality::Personality;
use crate::base::{Heading, Name, Place, Scratch, ThingId};
use crate::components::Spread;
use crate::spatial::{GridEntry, Hidden, OcclusionQuery, SightBackend, SightProxy};

/// The fewest targets that are tested for occlusion together, since each batch gathers the occluders anew.
const MIN_BATCH: usize = 16;
/// The light in which a thing is seen at the agent's full range. In less light, the range shrinks.
const ENOUGH_LIGHT: f32 = 1.0 / 3.0;
/// The metres within which a thing is seen however dark it is.
const SEEN_IN_ANY_LIGHT: f32 = 1.5;

/// The data that sight needs: the proxies, and the names by which ties are broken.
#[derive(Clone, Copy)]
pub(crate) struct VisionQuery<'w> {
    pub(crate) world: &'w World,
    pub(crate) backend: SightBackend<'w>,
    /// Whether the spatial index has just been updated. If not, the proxy of a queried thing is computed afresh.
    pub(crate) is_current: bool,
}

impl<'w> VisionQuery<'w> {
    #[inline(always)]
    pub(crate) fn proxy(&self, thing: ThingId) -> Option<SightProxy> {
        let space = self.backend.space;
        if self.is_current { space.proxy(thing).copied() } else { space.fresh_proxy(thing, self.world) }
    }

    /// Returns the point at which agents look at a thing of any kind.
    pub(crate) fn locate(&self, thing: ThingId) -> Option<Vec3> {
        self.proxy(thing).map(|proxy| proxy.focal).or_else(|| thing.position_in(self.world))
    }

    /// Returns the point at which agents look at a place.
    pub(crate) fn place(&self, place: Place) -> Option<Vec3> {
        match place {
            Place::Point(point) => Some(point),
            Place::Thing(thing) => self.locate(thing),
        }
    }

    /// Returns the area of a target, as seen from `eyes`, over which fixations wander.
    pub(crate) fn spread(&self, thing: ThingId, eyes: Vec3) -> Option<Spread> {
        let proxy = self.proxy(thing).filter(|proxy| proxy.importance > 0.0)?;
        Some(if proxy.is_agent {
            Spread::Face { eye_height: proxy.focal.y - proxy.position().y }
        } else {
            Spread::Over(proxy.half_seen_from(eyes))
        })
    }

    pub(crate) fn importance(&self, thing: ThingId) -> Option<f32> {
        Some(self.proxy(thing)?.importance).filter(|&importance| importance > 0.0)
    }

    pub(crate) fn is_target(&self, thing: ThingId) -> bool {
        self.importance(thing).is_some()
    }

    /// Returns the thing if it is a lookable target on a layer that the viewer sees, in enough light.
    /// Occlusion is not tested.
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
    pub(crate) fn as_target(
        &self,
        viewer: Viewer,
        personality: &Personality,
        proxy: &SightProxy,
    ) -> Option<VisibleTarget> {
        let is_on = |layers: &Vec<Name>| layers.contains(self.backend.space.layer_of(proxy));
        (proxy.is_lookable
            && proxy.thing != viewer.agent.into()
            && personality.see_layers.as_ref().is_none_or(is_on)
            && self.is_lit(viewer, personality, proxy.centre))
        .then(|| VisibleTarget::new(*proxy, viewer))
    }

    /// Returns whether there is enough light at a point to see anything there from this far away.
    #[inline(always)]
    pub(crate) fn is_lit(&self, viewer: Viewer, personality: &Personality, point: Vec3) -> bool {
        let share = self.backend.light_seen(viewer.eyes, point) / ENOUGH_LIGHT;
        // The light that reaches the eyes falls with the square of the distance.
        share >= 1.0
            || point.distance(viewer.eyes) <= (share.sqrt() * personality.range()).max(SEEN_IN_ANY_LIGHT)
    }

    /// Returns the `wanted` targets that are in the view box and not occluded. No result may depend on their order. If
    /// there are more than `max_targets_in_range`, only the nearest targets are returned.
    pub(crate) fn visible(
        &self,
        viewer: Viewer,
        personality: &Personality,
        wanted: impl Fn(ThingId) -> bool,
    ) -> Scratch<VisibleTarget> {
        let mut untested = self.in_box(viewer, personality, |_| true, wanted);
        let occlusion = self.occlusion(viewer, personality);
        let drop_hidden = |batch: &mut Vec<VisibleTarget>| {
            occlusion.retain_unhidden(batch, |seen| &seen.proxy, |seen, offset| seen.offset = offset);
        };
        let max_targets = personality.max_targets_in_range as usize;
        if untested.len() <= max_targets {
            drop_hidden(&mut untested);
            return untested;
        }
        // To save raycasts, the nearest targets are tested first, a batch at a time, until enough are visible.
        let name = |seen: &VisibleTarget| seen.thing().name_in(self.world);
        let nearer = |a: &VisibleTarget, b: &VisibleTarget| {
            a.distance.total_cmp(&b.distance).then_with(|| name(a).cmp(&name(b)))
        };
        let mut visible = Scratch::<VisibleTarget>::default();
        while visible.len() < max_targets && !untested.is_empty() {
            let later = untested.len().saturating_sub((max_targets - visible.len()).max(MIN_BATCH));
            untested.select_nth_unstable_by(later, |a, b| nearer(b, a));
            let mut batch: Scratch<VisibleTarget> = untested.drain(later..).collect();
            drop_hidden(&mut batch);
            visible.append(&mut batch);
        }
        if visible.len() > max_targets {
            visible.select_nth_unstable_by(max_targets, nearer);
            visible.truncate(max_targets);
        }
        visible
    }

    #[inline]
    fn in_box(
        &self,
        viewer: Viewer,
        personality: &Personality,
        passes: impl Fn(&GridEntry) -> bool,
        wanted: impl Fn(ThingId) -> bool,
    ) -> Scratch<VisibleTarget> {
        let mut found = Scratch::<VisibleTarget>::default();
        self.backend.overlapping(
            &viewer.view_box(personality),
            personality.see_layers.as_deref(),
            passes,
            |proxy| {
                if let Some(seen) = self.as_target(viewer, personality, proxy).filter(|_| wanted(proxy.thing))
                {
                    found.push(seen);
                }
            },
        );
        found
    }

    /// Returns the targets in the view box that lie at most `degrees` to either side, and possibly others in the box.
    /// Occlusion is not tested.
    pub(crate) fn in_box_ahead(
        &self,
        viewer: Viewer,
        personality: &Personality,
        degrees: f32,
    ) -> Scratch<VisibleTarget> {
        let Vec2 { x: sine, y: cosine } = Heading::of(degrees).0;
        let slack = if degrees < 90.0 && viewer.tilt.is_upright() { 0.0 } else { f32::INFINITY };
        let passes = |entry: &GridEntry| {
            let offset = entry.at - viewer.eyes.xz();
            offset.perp_dot(viewer.heading.0).abs() * cosine - offset.dot(viewer.heading.0) * sine
                <= entry.radius + slack
        };
        self.in_box(viewer, personality, passes, |_| true)
    }

    /// Returns whether a thing that was in view has only just left the view box, and so still counts as in view.
    pub(crate) fn lingers_at_edge(&self, viewer: Viewer, personality: &Personality, thing: ThingId) -> bool {
        let seen = self.lookable(viewer, personality, thing);
        seen.filter(|seen| seen.is_just_outside_box(viewer, personality))
            .is_some_and(|seen| self.clear_offset(viewer, personality, &seen).is_ok())
    }

    /// Returns the visible targets that an occluder hid before the occluder was moved or removed.
    pub(crate) fn uncovered_by(
        &self,
        viewer: Viewer,
        personality: &Personality,
        occluder: &SightProxy,
    ) -> Scratch<VisibleTarget> {
        if !self.backend.space.is_on_any(occluder.layer, &personality.occlusion_layers) {
            return Scratch::default();
        }
        let was_behind = |thing| {
            let target = self.backend.space.proxy(thing).filter(|_| thing != occluder.thing);
            target.is_some_and(|target| occluder.hides_part_of(target, viewer.eyes))
        };
        self.visible(viewer, personality, was_behind)
    }

    /// Returns the thing if it is lookable, in the view box and not occluded, as [`visible`](Self::visible) tests for
    /// many things.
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

    /// Returns the thing, at any angle and distance, if it is lookable and not occluded.
    pub(crate) fn unhidden(
        &self,
        viewer: Viewer,
        personality: &Personality,
        thing: ThingId,
    ) -> Option<VisibleTarget> {
        self.if_unhidden(viewer, personality, self.lookable(viewer, personality, thing)?)
    }

    /// Returns the thing, at any angle, if it is lookable, within `range` metres and not occluded.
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

    /// Returns whether a point is within `range` metres and not occluded. The point is either a bare point or the
    /// centre of `owner`, a thing that is not a target.
    pub(crate) fn is_point_in_plain_sight(
        &self,
        viewer: Viewer,
        personality: &Personality,
        point: Vec3,
        owner: Option<ThingId>,
        range: f32,
    ) -> bool {
        point.distance(viewer.eyes) <= range
            && self.is_lit(viewer, personality, point)
            && !self.is_point_hidden(viewer, personality, point, owner)
    }

    /// Returns whether a point is occluded by anything other than `owner`.
    pub(crate) fn is_point_hidden(
        &self,
        viewer: Viewer,
        personality: &Personality,
        point: Vec3,
        owner: Option<ThingId>,
    ) -> bool {
        // The ray stops short, so that a floor or a wall does not occlude a point on its own surface.
        const SHORT_OF: f32 = 0.05;
        let to = point.move_towards(viewer.eyes, SHORT_OF);
        self.occlusion(viewer, personality).is_blocked(to, owner.unwrap_or(viewer.agent.into()))
    }

    /// Returns the offset from the target's centre to a part that is not occluded.
    pub(crate) fn clear_offset(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &VisibleTarget,
    ) -> Result<Vec3, Hidden> {
        self.occlusion(viewer, personality).clear_offset(&seen.proxy)
    }

    /// Tests again a mover that was hidden.
    pub(crate) fn retest(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &VisibleTarget,
    ) -> Result<(), Hidden> {
        self.occlusion(viewer, personality).retest(&seen.proxy)
    }

    /// Returns the first hit of the ray to an occluded target: the occluder, if it is a thing, and the point of the
    /// hit.
    pub(crate) fn first_occluder(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: &VisibleTarget,
    ) -> (Option<ThingId>, Vec3) {
        self.occlusion(viewer, personality).first_met(&seen.proxy)
    }

    pub(crate) fn if_unhidden(
        &self,
        viewer: Viewer,
        personality: &Personality,
        seen: VisibleTarget,
    ) -> Option<VisibleTarget> {
        Some(VisibleTarget { offset: self.clear_offset(viewer, personality, &seen).ok()?, ..seen })
    }

    #[inline]
    pub(crate) fn occlusion<'a>(
        &'a self,
        viewer: Viewer,
        personality: &'a Personality,
    ) -> OcclusionQuery<'a> {
        OcclusionQuery {
            backend: self.backend,
            viewer: viewer.agent,
            eyes: viewer.eyes,
            layers: &personality.occlusion_layers,
        }
    }
}
