//! One look, and when an automatic look must end.

use glam::{Vec2, Vec3};

use super::mind::Moment;
use super::path::PathPoint;
use super::personality::Personality;
use super::sighting::{Cone, Sighting, Viewer};
use super::surroundings::Surroundings;
use crate::motion::View;
use crate::world::{Clock, Cue, Joint, Limits, Mark, Name, Place, Reason, Spread, ThingId, Tick};

/// A target is picked well inside what the agent can follow, or the look would end as it began.
const PICKABLE: Cone = Cone::of(Limits::of_gaze(8.0));
pub(super) const REACHABLE: Cone = Cone::of(Limits::of_gaze(2.0));
/// Degrees past `walking_angle` at which a walker lets go.
pub(super) const WALKING_SLACK: f32 = 15.0;
const HIDDEN_SECONDS: f32 = 0.5;
/// Seconds between the rays that ask whether something is still, or newly, in view.
pub(super) const GLANCE_INTERVAL: f32 = 0.1;

#[derive(Debug)]
pub(crate) struct Look {
    pub(crate) why: Reason,
    pub(crate) place: Option<Place>,
    pub(crate) name: Option<Name>,
    pub(crate) cue: Option<Cue>,
    pub(super) spread: Spread,
    offset: Vec3,
    /// The hand or the foot that has drawn the eye from the face.
    limb: Option<Joint>,
    path: Option<PathPoint>,
    checked: Tick,
    hidden_since: Option<Tick>,
    /// Whether the looker has been teleported since the last tick.
    pub(super) is_displaced: bool,
}

impl Look {
    pub(super) fn new(why: Reason, place: Option<Place>, name: Option<Name>, clock: Clock) -> Self {
        let (cue, spread, offset, limb, path, hidden_since, is_displaced) = Default::default();
        Self {
            why,
            place,
            name,
            cue,
            spread,
            offset,
            limb,
            path,
            checked: clock.now(),
            hidden_since,
            is_displaced,
        }
    }

    pub(super) fn at(seen: &Sighting, why: Reason, moment: &Moment<'_>) -> Self {
        let name = moment.surroundings.name(seen.thing()).cloned();
        Self { offset: seen.offset, ..Self::new(why, Some(seen.thing().into()), name, moment.inputs.clock) }
    }

    pub(super) fn at_path(mut path: PathPoint, moment: &Moment<'_>) -> Option<Self> {
        let place = Place::Point(path.advance(moment)?);
        Some(Self { path: Some(path), ..Self::new(Reason::Path, Some(place), None, moment.inputs.clock) })
    }

    pub(super) fn thing(&self) -> Option<ThingId> {
        self.place?.thing()
    }

    /// Whether something sudden, its goal or another agent called for it, rather than a pick.
    pub(super) fn is_prompted(&self) -> bool {
        matches!(self.why, Reason::Capture | Reason::Intent | Reason::Social)
    }

    /// Whether it is at a partner in conversation, or away from one.
    pub(super) fn is_talk(&self) -> bool {
        matches!(self.cue, Some(Cue::Partner | Cue::Pause))
    }

    /// For a look that asks no more than to be kept on its place: the way from the place to the point.
    pub(super) fn plain_offset(&self) -> Option<Vec3> {
        (self.limb.is_none() && self.path.is_none()).then_some(self.offset)
    }

    /// Takes the measure of its target, once.
    pub(super) fn size_up(&mut self, moment: &Moment<'_>) {
        let spread = self.thing().and_then(|thing| moment.surroundings.spread(thing, moment.viewer.eyes));
        self.spread = spread.unwrap_or(self.spread);
    }

    /// What the eyes are asked to do.
    pub(super) fn mark(&self, surroundings: &Surroundings<'_>) -> Option<Mark> {
        // Of a hand, or of an edge that shows round a wall, there is little to roam over.
        let is_small = self.limb.is_some() || self.offset != Vec3::ZERO;
        Some(Mark {
            point: self.point(surroundings)?,
            subject: (self.thing(), self.limb),
            spread: if is_small { Spread::Over(Vec2::ZERO) } else { self.spread },
            is_pursued: self.path.is_none(),
        })
    }

    pub(super) fn point(&self, surroundings: &Surroundings<'_>) -> Option<Vec3> {
        match self.place? {
            Place::Point(point) => Some(point),
            Place::Thing(thing) => match self.limb {
                Some(limb) => surroundings.locate_joint(thing, limb),
                None => surroundings.locate(thing).map(|centre| centre + self.offset),
            },
        }
    }

    /// Whether this very tick found the target unhidden.
    pub(super) fn is_confirmed(&self, clock: Clock) -> bool {
        self.checked == clock.now() && self.hidden_since.is_none()
    }

    /// Whether the looker has been teleported away from what it looks at.
    pub(super) fn is_left_behind(&mut self, personality: &Personality, moment: &Moment<'_>) -> bool {
        let Moment { viewer, surroundings, .. } = *moment;
        let is_still_near = |thing| {
            surroundings
                .lookable(viewer, personality, thing)
                .is_some_and(|it| it.distance <= personality.reach())
        };
        std::mem::take(&mut self.is_displaced)
            && self.place.is_some_and(|it| !it.thing().is_some_and(is_still_near))
    }

    /// Follows the target for one tick. False once it is gone, unlookable, out of reach or hidden.
    pub(super) fn follow(&mut self, viewer: Viewer, personality: &Personality, moment: &Moment<'_>) -> bool {
        let (surroundings, clock) = (moment.surroundings, moment.inputs.clock);
        if let Some(path) = &mut self.path {
            let Some(point) = path.advance(moment) else { return false };
            // Where the way goes out of sight, the eyes rest on the last of it.
            if !surroundings.is_point_hidden(viewer, personality, point, None) {
                self.place = Some(Place::Point(point));
            }
            return self.point(surroundings).is_some_and(|point| is_within_reach(point, viewer));
        }
        let thing = match self.place {
            None => return true,
            Some(Place::Point(point)) => return can_follow(point, viewer, personality),
            Some(Place::Thing(thing)) => thing,
        };
        let Some(seen) = surroundings.lookable(viewer, personality, thing) else { return false };
        if seen.distance > personality.reach()
            && surroundings.motion(&seen).is_some_and(|it| it.has_just_teleported(clock))
        {
            return false;
        }
        if moment.takes_stock {
            self.checked = clock.now();
            match surroundings.clear_offset(viewer, personality, &seen) {
                Ok(offset) => (self.offset, self.hidden_since) = (offset, None),
                Err(_) => self.hidden_since = self.hidden_since.or(Some(clock.now())),
            }
            self.find_limb(personality, moment);
        }
        // It was found hidden where it stood at the end of that tick.
        let patience = HIDDEN_SECONDS + clock.seconds_per_tick();
        let lost = self.hidden_since.is_some_and(|since| clock.has_passed(patience, since));
        can_follow(seen.outline.focal + self.offset, viewer, personality) && !lost
    }

    /// Goes to the limb that moves most, and stays on it for as long as it moves.
    pub(super) fn find_limb(&mut self, personality: &Personality, moment: &Moment<'_>) {
        let (Moment { viewer, surroundings, .. }, clock) = (*moment, moment.inputs.clock);
        let seen = self.thing().and_then(|it| surroundings.lookable(viewer, personality, it));
        let Some(seen) = seen.filter(|seen| seen.outline.is_agent && self.cue.is_none()) else { return };
        let Some(view) = surroundings.view(&seen, viewer, clock).filter(View::has_free_limbs) else {
            self.limb = None;
            return;
        };
        let holds = |&limb: &Joint| {
            let is_clear =
                |point| !surroundings.is_point_hidden(viewer, personality, point, Some(seen.thing()));
            view.is_gesturing(limb) && surroundings.locate_joint(seen.thing(), limb).is_some_and(is_clear)
        };
        self.limb = self.limb.filter(holds).or_else(|| {
            let winner = surroundings.movement(viewer, personality, &seen, false, clock).joint;
            winner.filter(|&joint| joint != Joint::Head)
        });
    }
}

pub(super) fn can_follow(point: Vec3, viewer: Viewer, personality: &Personality) -> bool {
    REACHABLE.contains(point, viewer)
        && (!viewer.walking || viewer.has_ahead(point, personality.walking_angle + WALKING_SLACK))
}

pub(super) fn is_pickable(seen: &Sighting, viewer: Viewer, personality: &Personality) -> bool {
    is_within_reach(seen.point(), viewer)
        && (!viewer.walking || viewer.has_ahead(seen.point(), personality.walking_angle))
}

/// Whether it can be looked at by an agent that is willing to turn its head all the way.
pub(super) fn is_within_reach(point: Vec3, viewer: Viewer) -> bool {
    PICKABLE.contains(point, viewer)
}
