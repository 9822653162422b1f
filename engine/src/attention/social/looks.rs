//! Constructors for the looks that other agents prompt.

use glam::{Vec2, Vec3};
use rand::RngExt;

use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::is_within_reach;
use crate::attention::selection::look::Look;
use crate::attention::settings::personality::Personality;
use crate::base::{Place, Rng, ThingId};
use crate::components::Spread;
use crate::report::{Cue, Reason};

/// The degrees to the side of a face at which averted eyes rest.
const ASIDE: std::ops::Range<f32> = 14.0..30.0;
/// The degrees above a face at which averted eyes rest. The range lies mostly below the face.
const ABOVE: std::ops::Range<f32> = -20.0..8.0;
/// Half the width and height, in metres, of the patch over which averted eyes wander.
const PATCH: Vec2 = Vec2::new(0.22, 0.15);
/// The metres from the eyes to the patch over which averted eyes wander.
const PATCH_DISTANCE: f32 = 3.0;

impl Look {
    /// Returns a look at a person, or `None` if the person is occluded, out of range, or beyond the reach of head and
    /// eyes.
    pub(crate) fn at_person(
        thing: ThingId,
        cue: Cue,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Self> {
        let seen = context.world_view.unhidden(context.viewer, personality, thing)?;
        (seen.distance <= personality.reach() && is_within_reach(seen.point(), context.viewer))
            .then(|| Self::at(&seen, Reason::Social, context).cued(cue))
    }

    pub(crate) fn away_from(
        thing: ThingId,
        cue: Cue,
        context: &AttentionContext<'_>,
        random: &mut Rng,
    ) -> Option<Self> {
        Some(Self::away_from_point(context.world_view.locate(thing)?, cue, context, random))
    }

    pub(crate) fn away_from_point(
        face: Vec3,
        cue: Cue,
        context: &AttentionContext<'_>,
        random: &mut Rng,
    ) -> Self {
        let viewer = context.viewer;
        let mut angles = viewer.angles_to(face);
        // If the face is well to one side, the eyes avert towards straight ahead.
        let side = if angles.yaw.abs() > ASIDE.end { -angles.yaw } else { random.random_range(-1.0..1.0) };
        angles.yaw += random.random_range(ASIDE).copysign(side);
        angles.pitch = (angles.pitch + random.random_range(ABOVE)).clamp(-60.0, 45.0);
        let point = viewer.eyes + viewer.direction(angles) * PATCH_DISTANCE;
        Self::at_point(point, cue, context)
    }

    /// Returns a look that follows another agent's gaze. The look is at the thing if the thing can be seen, at any
    /// distance, or else towards the place.
    pub(crate) fn following(
        place: Place,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Self> {
        let AttentionContext { viewer, world_view, .. } = *context;
        let point = world_view.place(place).filter(|&point| is_within_reach(point, viewer))?;
        let seen = place.thing().and_then(|thing| world_view.unhidden(viewer, personality, thing));
        let at_thing = seen.map(|seen| Self::at(&seen, Reason::Social, context).cued(Cue::Following));
        Some(at_thing.unwrap_or_else(|| Self::at_point(point, Cue::Following, context)))
    }

    /// Returns the glance that an agent gives a place as it begins to point there.
    pub(crate) fn along_arm(
        place: Place,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Self> {
        let mut look = Self::following(place, personality, context)?;
        look.why = Reason::Intent;
        look.cue = None;
        Some(look)
    }

    fn at_point(point: Vec3, cue: Cue, context: &AttentionContext<'_>) -> Self {
        let mut look =
            Self::new(Reason::Social, Some(Place::Point(point)), None, context.inputs.clock).cued(cue);
        look.spread = Spread::Over(PATCH * point.distance(context.viewer.eyes) / PATCH_DISTANCE);
        look
    }

    pub(crate) fn cued(mut self, cue: Cue) -> Self {
        self.cue = Some(cue);
        self
    }
}
