//! One look, and when an automatic look must end.

use glam::Vec3;

use super::perceive::{Sighting, Surroundings, Viewer};
use super::personality::Personality;
use crate::world::{Clock, Limits, Name, Place, Reason, Tick};

/// A target is picked well inside what the agent can follow, or the look would end as it began.
const PICKABLE: Limits = Limits::of_gaze(8.0);
pub(super) const REACHABLE: Limits = Limits::of_gaze(2.0);
/// Degrees past `walking_angle` at which a walker lets go.
const WALKING_SLACK: f32 = 15.0;
const HIDDEN_SECONDS: f32 = 0.5;
/// Seconds between the rays that ask whether something is still, or newly, in view.
pub(super) const GLANCE_INTERVAL: f32 = 0.1;

#[derive(Debug)]
pub(crate) struct Look {
    pub(crate) why: Reason,
    pub(crate) place: Option<Place>,
    pub(crate) name: Option<Name>,
    offset: Vec3,
    checked: Tick,
    hidden_since: Option<Tick>,
}

impl Look {
    pub(super) fn new(why: Reason, place: Option<Place>, name: Option<Name>, clock: Clock) -> Self {
        Self { why, place, name, offset: Vec3::ZERO, checked: clock.now(), hidden_since: None }
    }

    pub(super) fn at(seen: &Sighting<'_>, why: Reason, clock: Clock) -> Self {
        Self {
            offset: seen.offset,
            ..Self::new(why, Some(Place::Thing(seen.thing)), Some(seen.name.clone()), clock)
        }
    }

    pub(super) fn point(&self, surroundings: &Surroundings<'_>) -> Option<Vec3> {
        match self.place? {
            Place::Point(point) => Some(point),
            Place::Thing(thing) => surroundings.locate(thing).map(|(_, centre)| centre + self.offset),
        }
    }

    /// Whether this very tick found the target unhidden.
    pub(super) fn is_confirmed(&self, clock: Clock) -> bool {
        self.checked == clock.now() && self.hidden_since.is_none()
    }

    /// Follows the target for one tick. False once it is gone, unlookable, out of reach or hidden.
    pub(super) fn follow(
        &mut self,
        viewer: Viewer,
        personality: &Personality,
        surroundings: &Surroundings<'_>,
        clock: Clock,
    ) -> bool {
        let thing = match self.place {
            None => return true,
            Some(Place::Point(point)) => return can_follow(point, viewer, personality),
            Some(Place::Thing(thing)) => thing,
        };
        let Some(seen) = surroundings.lookable(viewer, personality, thing) else { return false };
        if clock.has_passed(GLANCE_INTERVAL, self.checked) {
            self.checked = clock.now();
            match surroundings.clear_offset(viewer, personality, &seen) {
                Some(offset) => (self.offset, self.hidden_since) = (offset, None),
                None => self.hidden_since = self.hidden_since.or(Some(clock.now())),
            }
        }
        let lost = self.hidden_since.is_some_and(|since| clock.has_passed(HIDDEN_SECONDS, since));
        can_follow(seen.centre + self.offset, viewer, personality) && !lost
    }
}

fn can_follow(point: Vec3, viewer: Viewer, personality: &Personality) -> bool {
    let angles = viewer.angles_to(point);
    let passed = viewer.walking && angles.yaw.abs() > personality.walking_angle + WALKING_SLACK;
    REACHABLE.contains(angles) && !passed
}

pub(super) fn is_pickable(seen: &Sighting<'_>, viewer: Viewer, personality: &Personality) -> bool {
    let angles = viewer.angles_to(seen.centre + seen.offset);
    PICKABLE.contains(angles) && (!viewer.walking || angles.yaw.abs() <= personality.walking_angle)
}

/// Whether it can be looked at by an agent that is willing to turn its head all the way.
pub(super) fn is_within_reach(point: Vec3, viewer: Viewer) -> bool {
    PICKABLE.contains(viewer.angles_to(point))
}
