//! Making the looks that other people prompt.

use glam::{Vec2, Vec3};
use rand::RngExt;

use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::is_within_reach;
use crate::attention::selection::look::Look;
use crate::attention::settings::personality::Personality;
use crate::base::{Place, Rng, ThingId};
use crate::components::Spread;
use crate::report::{Cue, Reason};

/// Degrees from a face at which averted eyes rest: to the side, and from below to a little above.
const ASIDE: std::ops::Range<f32> = 14.0..30.0;
const ABOVE: std::ops::Range<f32> = -20.0..8.0;
/// Half the width and height, in metres, of the patch over which they then roam, and the metres to it.
const PATCH: Vec2 = Vec2::new(0.22, 0.15);
const PATCH_DISTANCE: f32 = 3.0;

impl Look {
    /// `None` for someone who is out of sight, range or reach.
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
        let (viewer, face) = (context.viewer, context.world_view.locate(thing)?);
        let mut angles = viewer.angles_to(face);
        // Towards straight ahead, if the face is well to one side.
        let side = if angles.yaw.abs() > ASIDE.end { -angles.yaw } else { random.random_range(-1.0..1.0) };
        angles.yaw += random.random_range(ASIDE).copysign(side);
        angles.pitch = (angles.pitch + random.random_range(ABOVE)).clamp(-60.0, 45.0);
        let point = viewer.eyes + angles.turned(viewer.yaw).direction() * PATCH_DISTANCE;
        Some(Self::at_point(point, cue, context))
    }

    /// At the thing if it can be seen, however far off, or else towards the place.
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

    /// The glance with which someone begins to point.
    pub(crate) fn along_arm(
        place: Place,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> Option<Self> {
        let mut look = Self::following(place, personality, context)?;
        (look.why, look.cue) = (Reason::Intent, None);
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
