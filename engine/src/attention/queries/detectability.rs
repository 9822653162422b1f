//! How well an agent sees a place, by degrees.

use glam::Vec3;
use hecs::World;

use super::awareness::{SightCone, Sighting, viewer};
use crate::attention::perception::vision::VisionQuery;
use crate::attention::{GazeSettings, Memory};
use crate::base::{AgentId, Place, ThingId, smooth};
use crate::components::{EyeOffset, Focus, HeadAngles, Posture, Speed};
use crate::motion::Motion;
use crate::report::Detectability;
use crate::spatial::{OcclusionQuery, SightBackend, SightProxy};

/// The metres within which distance takes nothing away, and the factor at the end of the agent's range.
const NEAR: f32 = 2.0;
const AT_FULL_RANGE: f32 = 0.2;
/// The degrees from the gaze within which the angle takes nothing away, and the factor at the edge of the field of view.
const CENTRAL: f32 = 10.0;
const AT_EDGE: f32 = 0.25;
/// The factor for a thing that keeps still, and the metres a second at which motion takes nothing away.
const WHEN_STILL: f32 = 0.7;
const BRISK: f32 = 2.0;
/// The least factor for light, so that whatever is seen at all has a visibility above 0.
const MIN_LIGHT: f32 = 0.05;
/// A thing that is less than this many metres across shows wholly or not at all.
const SMALL: f32 = 0.5;

/// Returns a factor that falls evenly from 1 at `from` to `least` at `to`.
fn falling(value: f32, [from, to]: [f32; 2], least: f32) -> f32 {
    1.0 - (1.0 - least) * ((value - from) / (to - from).max(1e-3)).clamp(0.0, 1.0)
}

/// Returns the share of five points on a target that nothing hides. A target that is seen at all has one.
fn exposure(occlusion: OcclusionQuery<'_>, target: &SightProxy) -> f32 {
    if 2.0 * target.half.max_element() < SMALL {
        return 1.0;
    }
    let [_, left, right] = target.top_and_sides(occlusion.eyes);
    let heights = [0.8, 0.3, -0.5].map(|share| target.centre + Vec3::Y * share * target.half.y);
    let shown = heights.into_iter().chain([left, right]).filter(|&point| {
        let surface = occlusion.backend.space.entered_at(target, occlusion.eyes, point).unwrap_or(1.0);
        !occlusion.is_blocked(occlusion.eyes.lerp(point, surface), target.thing)
    });
    shown.count().max(1) as f32 / 5.0
}

/// Returns the factors of a place's visibility, or `None` if the agent does not see the place. The agent's memory does
/// not change.
pub(crate) fn detectability(
    world: &World,
    backend: SightBackend<'_>,
    agent: AgentId,
    place: Place,
) -> Option<Detectability> {
    let vision = VisionQuery { world, backend, is_current: false };
    let viewer = viewer(vision, agent)?;
    let mut query = world.query_one::<(&GazeSettings, &Memory, &HeadAngles, Option<&Focus>)>(agent.0);
    let (personality, memory, head, focus) = query.get().ok()?;
    let cone = SightCone::new(viewer, head, personality);
    let was_in_sight = place.thing().is_some_and(|thing| memory.in_sight.contains(&thing));
    let (point, centre, exposure) = match cone.test(vision, place, was_in_sight)? {
        Sighting::Point(point) => (point, point, 1.0),
        Sighting::Target(seen) => {
            let mut body = world.query_one::<(&EyeOffset, &Posture)>(seen.thing().0);
            let height = body.get().map_or(1.0, |(eyes, posture)| {
                (eyes.height / (eyes.height + posture.lowered)).clamp(0.1, 1.0)
            });
            (
                seen.point(),
                seen.proxy.centre,
                height * exposure(vision.occlusion(viewer, personality), &seen.proxy),
            )
        }
    };
    let direction_to = |point: Vec3| (point - viewer.eyes).normalize_or(cone.face);
    let off_gaze = focus
        .and_then(|focus| focus.point())
        .map_or(cone.face, direction_to)
        .angle_between(direction_to(point))
        .to_degrees();
    let speed_of = |thing: ThingId| {
        world
            .get::<&Motion>(thing.0)
            .map(|it| it.speed())
            .or_else(|_| world.get::<&Speed>(thing.0).map(|it| it.0))
            .ok()
    };
    let speed = place.thing().and_then(speed_of).unwrap_or(0.0);
    Some(Detectability {
        distance: falling(point.distance(viewer.eyes), [NEAR, personality.range()], AT_FULL_RANGE),
        angle: falling(off_gaze, [CENTRAL, personality.field_of_view / 2.0], AT_EDGE),
        exposure,
        light: backend.light_seen(viewer.eyes, centre).max(MIN_LIGHT),
        motion: WHEN_STILL + (1.0 - WHEN_STILL) * smooth((speed / BRISK).min(1.0)),
    })
}
