//! Runs a scan's tests on one target, to report which test the target fails.

use glam::Vec3;
use hecs::World;

use super::detectability::detectability;
use crate::attention::memory::Memory;
use crate::attention::perception::viewer::{Viewer, VisibleTarget, is_within_reach};
use crate::attention::perception::world_view::WorldView;
use crate::attention::selection::interests::Interests;
use crate::attention::selection::look::is_pickable;
use crate::attention::settings::personality::Personality;
use crate::attention::update::components::GazeSettings;
use crate::base::{AgentId, Clock, ThingId};
use crate::components::{Speed, Transform};
use crate::motion::Riders;
use crate::report::{Appraisal, MotionType, Visibility};
use crate::spatial::SightBackend;

/// Explains whether an agent can see a target. Returns `None` unless both are in the spatial index.
pub(crate) fn appraise(
    world: &World,
    backend: SightBackend<'_>,
    riders: &Riders,
    agent: AgentId,
    target: ThingId,
    clock: Clock,
) -> Option<Appraisal> {
    let mut query = world.query_one::<(&GazeSettings, &Interests, &Memory, &Transform, &Speed)>(agent.0);
    let (personality, interests, memory, transform, &speed) = query.get().ok()?;
    let world_view = WorldView::new(world, backend, riders);
    let viewer = Viewer::new(&world_view.proxy(agent.into())?, transform, speed);
    let proxy = world_view.proxy(target)?;
    let Some(seen) = world_view.lookable(viewer, personality, target) else {
        let visibility = match (proxy.is_lookable, world_view.is_lit(viewer, personality, proxy.centre)) {
            (false, _) => Visibility::NotLookable,
            (true, true) => Visibility::OnOtherLayer,
            (true, false) => Visibility::TooDark,
        };
        return Some(Appraisal {
            visibility,
            point: proxy.focal,
            motion: MotionType::Still,
            detectability: None,
        });
    };
    let (mut visibility, point) = visibility(&world_view, viewer, personality, seen);
    if visibility == Visibility::Visible
        && interests.aversion_to(target, personality, &world_view, clock) > 0.0
    {
        visibility = Visibility::Disliked;
    }
    let is_hidden = |point| world_view.is_point_hidden(viewer, personality, point, Some(target));
    let motion = if memory.has_just_appeared(target, clock) {
        MotionType::Appearance
    } else {
        world_view.view(&seen, viewer, clock).map(|view| view.kind(is_hidden)).unwrap_or_default()
    };
    Some(Appraisal {
        visibility,
        point,
        motion,
        detectability: detectability(world, backend, agent, target.into()),
    })
}

fn visibility(
    world_view: &WorldView<'_>,
    viewer: Viewer,
    personality: &Personality,
    seen: VisibleTarget,
) -> (Visibility, Vec3) {
    if world_view.is_worn_by(seen.thing(), viewer) {
        return (Visibility::NotLookable, seen.point());
    }
    if !seen.is_in_box(viewer, personality) {
        return (Visibility::OutsideBox, seen.point());
    }
    let Ok(offset) = world_view.clear_offset(viewer, personality, &seen) else {
        let (occluder, point) = world_view.first_occluder(viewer, personality, &seen);
        return (Visibility::Hidden(occluder), point);
    };
    let seen = VisibleTarget { offset, ..seen };
    if world_view.visible(viewer, personality, |_| true).iter().all(|other| other.thing() != seen.thing()) {
        return (Visibility::CrowdedOut, seen.point());
    }
    let visibility = if is_pickable(&seen, viewer, personality) {
        Visibility::Visible
    } else if is_within_reach(seen.point(), viewer) {
        Visibility::Aside
    } else {
        Visibility::OutOfReach
    };
    (visibility, seen.point())
}
