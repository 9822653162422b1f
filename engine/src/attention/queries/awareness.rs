//! What an agent sees now and what it has seen, for sensors, scripts and games.

use glam::Vec3;
use hecs::World;

use crate::attention::Personality;
use crate::attention::memory::Memory;
use crate::attention::perception::viewer::{Viewer, VisibleTarget};
use crate::attention::perception::vision::VisionQuery;
use crate::attention::update::components::GazeSettings;
use crate::base::{AgentId, Clock, Heading, Place, ThingId};
use crate::components::{EyeOffset, HeadAngles, Speed, Transform};
use crate::spatial::{Space, exit_range};

/// The degrees past the edge of the field of view at which a thing that is in sight drops out of sight.
const EXIT_ANGLE: f32 = 5.0;
/// The metres that a thing may be from where it was last seen, and still be where the agent believes it to be.
const UNMOVED_DISTANCE: f32 = 0.25;

pub(super) fn viewer(vision: VisionQuery<'_>, agent: AgentId) -> Option<Viewer> {
    let mut query = vision.world.query_one::<(&Transform, &EyeOffset)>(agent.0);
    let (transform, &eye_offset) = query.get().ok()?;
    Some(match vision.is_current {
        true => Viewer::new(&vision.proxy(agent.into())?, transform, Speed::default()),
        false => Viewer::at(agent, transform, eye_offset, Speed::default()),
    })
}

/// What an agent sees at a place.
pub(super) enum Sighting {
    Target(VisibleTarget),
    Point(Vec3),
}

/// The range and the field of view within which an agent `sees`.
pub(super) struct SightCone<'a> {
    viewer: Viewer,
    personality: &'a Personality,
    /// The unit vector along which the face points.
    pub(super) face: Vec3,
}

impl<'a> SightCone<'a> {
    pub(super) fn new(viewer: Viewer, head: &HeadAngles, personality: &'a Personality) -> Self {
        Self { viewer, personality, face: viewer.direction(head.0) }
    }

    /// Tests one place. A thing that `was_in_sight` has a slightly larger cone.
    pub(super) fn test(&self, vision: VisionQuery<'_>, place: Place, was_in_sight: bool) -> Option<Sighting> {
        let Self { viewer, personality, face } = *self;
        let (range, margin) = if was_in_sight {
            (exit_range(personality.range()), EXIT_ANGLE)
        } else {
            (personality.range(), 0.0)
        };
        let min_cosine = Heading::of((personality.field_of_view / 2.0 + margin).min(180.0)).0.y - 1e-6;
        let proxy = place.thing().and_then(|thing| vision.proxy(thing));
        let point = proxy
            .map(|proxy| proxy.focal)
            .or_else(|| vision.place(place))
            .filter(|point| face.dot((point - viewer.eyes).normalize_or(face)) >= min_cosine)?;
        match proxy.filter(|proxy| proxy.importance > 0.0) {
            Some(target) => {
                let seen =
                    vision.as_target(viewer, personality, &target).filter(|seen| seen.distance <= range)?;
                vision.if_unhidden(viewer, personality, seen).map(Sighting::Target)
            }
            None => vision
                .is_point_in_plain_sight(viewer, personality, point, place.thing(), range)
                .then_some(Sighting::Point(point)),
        }
    }
}

/// Counts the places that are in range, within the field of view and not occluded. The agent remembers the targets that
/// are counted.
pub(crate) fn count_seen(
    world: &World,
    space: &Space,
    agent: AgentId,
    places: impl IntoIterator<Item = Place>,
    clock: Clock,
) -> usize {
    space.with_backend(|backend| {
        count_seen_in(VisionQuery { world, backend, is_current: false }, agent, places, clock)
    })
}

fn count_seen_in(
    vision: VisionQuery<'_>,
    agent: AgentId,
    places: impl IntoIterator<Item = Place>,
    clock: Clock,
) -> usize {
    let world = vision.world;
    let mut places = places.into_iter().peekable();
    let Some(viewer) = places.peek().and_then(|_| viewer(vision, agent)) else { return 0 };
    let mut query = world.query_one::<(&GazeSettings, &mut Memory, &HeadAngles)>(agent.0);
    let Ok((personality, memory, head)) = query.get() else { return 0 };
    let cone = SightCone::new(viewer, head, personality);
    let is_seen = |&place: &Place| {
        let known = place.thing().and_then(|thing| memory.in_sight.binary_search(&thing).ok());
        let sighting = cone.test(vision, place, known.is_some());
        if let Some(Sighting::Target(seen)) = &sighting {
            memory.see(seen, personality, clock);
        }
        let is_seen = sighting.is_some();
        match (known, place.thing()) {
            (Some(index), _) if !is_seen => {
                memory.in_sight.remove(index);
            }
            (None, Some(thing)) if is_seen => {
                memory.in_sight.retain(|other| world.contains(other.0));
                let index = memory.in_sight.partition_point(|&other| other < thing);
                memory.in_sight.insert(index, thing);
            }
            _ => {}
        }
        is_seen
    };
    places.filter(is_seen).count()
}

/// Returns whether the agent knows where a target is now: the target is where the agent last saw it, or is in view.
pub(crate) fn knows_whereabouts(
    world: &World,
    space: &Space,
    agent: AgentId,
    target: ThingId,
    clock: Clock,
) -> bool {
    let Ok(personality) = world.get::<&GazeSettings>(agent.0) else { return false };
    let remembered = world
        .get::<&Memory>(agent.0)
        .ok()
        .and_then(|memory| memory.remembered_position(target, &personality, clock));
    remembered
        .zip(target.position_in(world))
        .is_some_and(|(then, now)| then.distance(now) <= UNMOVED_DISTANCE)
        || space.with_backend(|backend| {
            let vision = VisionQuery { world, backend, is_current: false };
            count_seen_in(vision, agent, [target.into()], clock) > 0
                || viewer(vision, agent)
                    .is_some_and(|viewer| vision.in_view(viewer, &personality, target).is_some())
        })
}

/// Returns the targets that a scan would find, as of the last update of the spatial index. Returns `None` if the agent
/// has been removed.
pub(crate) fn find_visible(world: &World, space: &Space, agent: AgentId) -> Option<Vec<ThingId>> {
    let personality = world.get::<&GazeSettings>(agent.0).ok()?;
    space.with_backend(|backend| {
        let vision = VisionQuery { world, backend, is_current: true };
        let visible = vision.visible(viewer(vision, agent)?, &personality, |_| true);
        let mut things: Vec<ThingId> = visible.iter().map(VisibleTarget::thing).collect();
        things.sort_unstable();
        Some(things)
    })
}
