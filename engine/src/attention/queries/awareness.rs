//! What an agent sees now and what it has seen, for sensors, scripts and games.

use glam::Vec3;
use hecs::World;

use crate::attention::perception::viewer::{Viewer, VisibleTarget};
use crate::attention::perception::vision::VisionQuery;
use crate::attention::settings::personality::Personality;
use crate::attention::update::state::AttentionState;
use crate::base::{AgentId, Clock, Place, ThingId, Tick};
use crate::components::{HeadAngles, Speed, Transform};
use crate::spatial::{SightBackend, Space, exit_range};

/// Degrees past the edge of the field of view at which a thing that is in sight drops out of it.
const EXIT_ANGLE: f32 = 5.0;
/// Metres from where it was last seen within which a thing is still where the agent believes it to be.
const UNMOVED: f32 = 0.25;

impl AttentionState {
    /// Each target that is still there and that it has not forgotten, with where and when it last saw it.
    pub(crate) fn whereabouts(
        &self,
        space: &Space,
        clock: Clock,
    ) -> impl Iterator<Item = (ThingId, Vec3, Tick)> {
        self.memory.whereabouts(space, self.personality.forget_after, clock)
    }

    pub(crate) fn last_seen(&self, target: ThingId, clock: Clock) -> Option<Vec3> {
        let (position, tick) = self.memory.last_seen(target, clock)?;
        (clock.seconds_since(tick) <= self.personality.forget_after).then_some(position)
    }
}

fn viewer(vision: VisionQuery<'_>, agent: AgentId) -> Option<Viewer> {
    let yaw = vision.world.get::<&Transform>(agent.0).ok()?.yaw;
    Some(Viewer::new(&vision.proxy(agent.into())?, yaw, Speed::default()))
}

/// How many of the places are in range, within the field of view and not hidden. It remembers those.
pub(crate) fn count_seen(
    (world, backend): (&World, SightBackend<'_>),
    (agent, personality): (AgentId, &Personality),
    places: impl IntoIterator<Item = Place>,
    clock: Clock,
) -> usize {
    let (mut places, vision) =
        (places.into_iter().peekable(), VisionQuery { world, backend, is_current: false });
    let Some(viewer) = places.peek().and_then(|_| viewer(vision, agent)) else { return 0 };
    let mut query = world.query_one::<(&mut AttentionState, &HeadAngles)>(agent.0);
    let Ok((attention, head)) = query.get() else { return 0 };
    let face = head.0.turned(viewer.yaw).direction();
    let [entering, leaving] = [(personality.range(), 0.0), (exit_range(personality.range()), EXIT_ANGLE)]
        .map(|(range, more)| {
            (range, (personality.field_of_view / 2.0 + more).min(180.0).to_radians().cos() - 1e-6)
        });
    let is_seen = |&place: &Place| {
        let known = place.thing().and_then(|thing| attention.in_sight.binary_search(&thing).ok());
        let (range, least_cosine) = if known.is_some() { leaving } else { entering };
        let is_faced = |point: &Vec3| face.dot((point - viewer.eyes).normalize_or(face)) >= least_cosine;
        let is_seen = vision.place(place).filter(is_faced).is_some_and(|point| match place.thing() {
            Some(thing) if vision.is_target(thing) => {
                let seen = vision.in_plain_sight(viewer, personality, thing, range);
                seen.inspect(|seen| attention.memory.see(seen, personality, clock)).is_some()
            }
            owner => vision.is_point_in_plain_sight(viewer, personality, point, owner, range),
        });
        match (known, place.thing()) {
            (Some(index), _) if !is_seen => drop(attention.in_sight.remove(index)),
            (None, Some(thing)) if is_seen => {
                attention.in_sight.retain(|other| world.contains(other.0));
                attention.in_sight.insert(attention.in_sight.partition_point(|&other| other < thing), thing);
            }
            _ => {}
        }
        is_seen
    };
    places.filter(is_seen).count()
}

/// Whether the agent knows where a target is now: it is where the agent last saw it, or else it is in view.
pub(crate) fn knows_whereabouts(
    (world, backend): (&World, SightBackend<'_>),
    (agent, personality): (AgentId, &Personality),
    target: ThingId,
    clock: Clock,
) -> bool {
    let vision = VisionQuery { world, backend, is_current: false };
    let remembered =
        world.get::<&AttentionState>(agent.0).ok().and_then(|attention| attention.last_seen(target, clock));
    let is_in_box = |viewer| vision.in_view(viewer, personality, target).is_some();
    remembered.zip(target.position_in(world)).is_some_and(|(then, now)| then.distance(now) <= UNMOVED)
        || count_seen((world, backend), (agent, personality), [target.into()], clock) > 0
        || viewer(vision, agent).is_some_and(is_in_box)
}

/// What a scan would find, as of the last update of space.
pub(crate) fn find_visible(
    (world, backend): (&World, SightBackend<'_>),
    (agent, personality): (AgentId, &Personality),
) -> Vec<ThingId> {
    let vision = VisionQuery { world, backend, is_current: true };
    let visible = viewer(vision, agent).map(|viewer| vision.visible(viewer, personality, |_| true));
    let mut things: Vec<ThingId> =
        visible.map(|all| all.iter().map(VisibleTarget::thing).collect()).unwrap_or_default();
    things.sort_unstable();
    things
}
