//! Makes a scan's tests for one target, to say which of them it fails.

use glam::Vec3;
use hecs::World;

use super::look::{is_pickable, is_within_reach};
use super::mind::Mind;
use super::personality::Personality;
use super::sighting::{Sighting, Viewer};
use super::surroundings::Surroundings;
use crate::space::Outlook;
use crate::world::{AgentId, Appraisal, Clock, MotionType, Pace, ThingId, Transform, Visibility};

/// `None` unless both are in space.
pub(crate) fn appraise(
    (world, outlook): (&World, Outlook<'_>),
    agent: AgentId,
    target: ThingId,
    clock: Clock,
) -> Option<Appraisal> {
    let mut query = world.query_one::<(&Mind, &Transform, &Pace)>(agent.0);
    let (mind, transform, &pace) = query.get().ok()?;
    let (surroundings, personality) = (Surroundings::new(world, outlook), &*mind.personality);
    let viewer = Viewer::new(&surroundings.outline(agent.into())?, transform.yaw, pace);
    let outline = surroundings.outline(target)?;
    let Some(seen) = surroundings.lookable(viewer, personality, target) else {
        let visibility = if outline.is_lookable { Visibility::OnOtherLayer } else { Visibility::NotLookable };
        return Some(Appraisal { visibility, point: outline.focal, motion: MotionType::Still });
    };
    let (mut visibility, point) = visibility(&surroundings, viewer, personality, seen);
    if visibility == Visibility::Visible && mind.aversion_to(target, &surroundings, clock) > 0.0 {
        visibility = Visibility::Disliked;
    }
    let is_hidden = |point| surroundings.is_point_hidden(viewer, personality, point, Some(target));
    let motion = match mind.memory.has_just_appeared(target, clock) {
        true => MotionType::Appearance,
        false => surroundings.view(&seen, viewer, clock).map(|view| view.kind(is_hidden)).unwrap_or_default(),
    };
    Some(Appraisal { visibility, point, motion })
}

fn visibility(
    surroundings: &Surroundings<'_>,
    viewer: Viewer,
    personality: &Personality,
    seen: Sighting,
) -> (Visibility, Vec3) {
    if !seen.is_in_box(viewer, personality) {
        return (Visibility::OutsideBox, seen.point());
    }

    let Ok(offset) = surroundings.clear_offset(viewer, personality, &seen) else {
        let (hider, point) = surroundings.hider(viewer, personality, &seen);
        return (Visibility::Hidden(hider), point);
    };
    let seen = Sighting { offset, ..seen };
    if surroundings.visible(viewer, personality, |_| true).iter().all(|it| it.thing() != seen.thing()) {
        return (Visibility::CrowdedOut, seen.point());
    }
    let visibility = match (is_pickable(&seen, viewer, personality), is_within_reach(seen.point(), viewer)) {
        (true, _) => Visibility::Visible,
        (false, true) => Visibility::Aside,
        (false, false) => Visibility::OutOfReach,
    };
    (visibility, seen.point())
}
