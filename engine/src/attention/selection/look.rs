//! One look, and when an automatic look must end.

use glam::{Vec2, Vec3};
use hecs::World;
use serde::{Deserialize, Serialize};

use super::path::PathPoint;
use crate::attention::context::AttentionContext;
use crate::attention::perception::viewer::{REACHABLE, Viewer, VisibleTarget, is_within_reach};
use crate::attention::perception::world_view::WorldView;
use crate::attention::settings::personality::Personality;
use crate::base::{Clock, Name, Place, ThingId, Tick, wrap_degrees};
use crate::components::{EyeOffset, GazeAnchor, Joint, LookStyle, Pace, Spread, Transform};
use crate::motion::View;
use crate::report::{Cue, Reason};

/// The degrees past `walking_angle` at which a walking agent stops following its target.
pub(crate) const WALKING_SLACK: f32 = 15.0;
/// The degrees by which a body must turn away from a target, and the degrees to the side at which the target must then
/// lie, for a chosen look to end.
const TURNED_AWAY: f32 = 12.0;
const LEFT_BEHIND: f32 = 20.0;
/// The seconds for which a target may be occluded before the look at it ends.
const HIDDEN_SECONDS: f32 = 0.5;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Look {
    pub(crate) why: Reason,
    pub(crate) place: Option<Place>,
    pub(crate) name: Option<Name>,
    pub(crate) cue: Option<Cue>,
    pub(crate) spread: Spread,
    pub(crate) style: LookStyle,
    offset: Vec3,
    /// The hand or the foot that has drawn the eyes away from the target's face.
    limb: Option<Joint>,
    path: Option<PathPoint>,
    /// The body's yaw, and the target's yaw relative to the body, as the look began. Both are in degrees.
    first_yaws: Option<[f32; 2]>,
    checked: Tick,
    hidden_since: Option<Tick>,
    /// Whether the agent has been teleported since the last tick.
    pub(crate) was_teleported: bool,
}

impl Look {
    pub(crate) fn new(why: Reason, place: Option<Place>, name: Option<Name>, clock: Clock) -> Self {
        Self {
            why,
            place,
            name,
            cue: None,
            spread: Spread::default(),
            style: LookStyle::USUAL,
            offset: Vec3::ZERO,
            limb: None,
            path: None,
            first_yaws: None,
            checked: clock.now(),
            hidden_since: None,
            was_teleported: false,
        }
    }

    pub(crate) fn at(seen: &VisibleTarget, why: Reason, context: &AttentionContext<'_>) -> Self {
        let name = context.world_view.name(seen.thing()).cloned();
        let first_yaws = Some([context.viewer.yaw, context.viewer.angles_to(seen.point()).yaw]);
        Self {
            offset: seen.offset,
            first_yaws,
            ..Self::new(why, Some(seen.thing().into()), name, context.inputs.clock)
        }
    }

    pub(crate) fn at_path(mut path: PathPoint, context: &AttentionContext<'_>) -> Option<Self> {
        let place = Place::Point(path.advance(context)?);
        Some(Self { path: Some(path), ..Self::new(Reason::Path, Some(place), None, context.inputs.clock) })
    }

    pub(crate) fn thing(&self) -> Option<ThingId> {
        self.place?.thing()
    }

    /// Returns whether a sudden change, the agent's goal or another agent caused the look, rather than a pick.
    pub(crate) fn is_prompted(&self) -> bool {
        matches!(self.why, Reason::Capture | Reason::Intent | Reason::Social)
    }

    /// Returns whether the look is at a partner in conversation, or is a pause that looks away from a partner.
    pub(crate) fn is_conversational(&self) -> bool {
        matches!(self.cue, Some(Cue::Partner | Cue::Pause))
    }

    /// Returns the offset from the look's place to the gaze point. Returns `None` for a look at a limb or at the path,
    /// whose gaze point needs more than a fixed offset.
    pub(crate) fn plain_offset(&self) -> Option<Vec3> {
        (self.limb.is_none() && self.path.is_none()).then_some(self.offset)
    }

    /// Measures the area of the target over which fixations wander. Call this once, as the look begins.
    pub(crate) fn measure_spread(&mut self, context: &AttentionContext<'_>) {
        let spread = self.thing().and_then(|thing| context.world_view.spread(thing, context.viewer.eyes));
        self.spread = spread.unwrap_or(self.spread);
    }

    /// Returns the anchor that the eyes should stay on.
    pub(crate) fn anchor(&self, world_view: &WorldView<'_>) -> Option<GazeAnchor> {
        // A hand, or an edge that shows round a wall, is too small for fixations to wander over.
        let is_small = self.limb.is_some() || self.offset != Vec3::ZERO;
        Some(GazeAnchor {
            point: self.point(world_view)?,
            subject: (self.thing(), self.limb),
            spread: if is_small { Spread::Over(Vec2::ZERO) } else { self.spread },
            is_pursued: self.path.is_none(),
            style: self.style,
            pace: match self.why {
                Reason::Capture => Pace::Startled,
                Reason::Override | Reason::Animation | Reason::Intent => Pace::Direct,
                Reason::Highest
                | Reason::Second
                | Reason::Third
                | Reason::Random
                | Reason::Idle
                | Reason::Race
                | Reason::Path
                | Reason::Social
                | Reason::GazeOff => Pace::Planned,
            },
        })
    }

    pub(crate) fn point(&self, world_view: &WorldView<'_>) -> Option<Vec3> {
        match self.place? {
            Place::Point(point) => Some(point),
            Place::Thing(thing) => match self.limb {
                Some(limb) => world_view.locate_joint(thing, limb),
                None => world_view.locate(thing).map(|centre| centre + self.offset),
            },
        }
    }

    /// Returns the gaze point between ticks, when the spatial index may be out of date.
    pub(crate) fn point_in(&self, world: &World) -> Option<Vec3> {
        let Place::Thing(thing) = self.place? else { return self.place?.position_in(world) };
        let mut query = world.query_one::<(&Transform, &EyeOffset)>(thing.0);
        query.get().ok().map(|(transform, &eye_offset)| transform.focal_point(eye_offset) + self.offset)
    }

    /// Stops following a limb or the path, which only an agent in full detail does.
    pub(crate) fn simplify(&mut self) {
        (self.limb, self.path, self.hidden_since) = (None, None, None);
    }

    /// Returns whether the target was found unoccluded in this tick.
    pub(crate) fn is_confirmed(&self, clock: Clock) -> bool {
        self.checked == clock.now() && self.hidden_since.is_none()
    }

    /// Returns whether the body has turned away from the target. People then let go of what they were looking at.
    pub(crate) fn is_turned_from(
        &self,
        &AttentionContext { viewer, world_view, .. }: &AttentionContext<'_>,
    ) -> bool {
        let Some([body_yaw, target_yaw]) = self.first_yaws else { return false };
        let turned = wrap_degrees(viewer.yaw - body_yaw);
        turned.abs() > TURNED_AWAY
            && self.point(world_view).is_some_and(|point| {
                let behind = |yaw: f32| -yaw * turned.signum();
                behind(viewer.angles_to(point).yaw) > LEFT_BEHIND.max(behind(target_yaw) + TURNED_AWAY)
            })
    }

    /// Returns whether the agent has been teleported away from the place that it looks at.
    pub(crate) fn is_left_behind(
        &mut self,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> bool {
        let AttentionContext { viewer, world_view, .. } = *context;
        let is_still_near = |thing| {
            world_view
                .lookable(viewer, personality, thing)
                .is_some_and(|seen| seen.distance <= personality.reach())
        };
        std::mem::take(&mut self.was_teleported)
            && self.place.is_some_and(|place| !place.thing().is_some_and(is_still_near))
    }

    /// Follows the target for one tick. Returns false once the target is removed, unlookable, out of reach or occluded.
    pub(crate) fn follow(
        &mut self,
        viewer: Viewer,
        personality: &Personality,
        context: &AttentionContext<'_>,
    ) -> bool {
        let world_view = context.world_view;
        let clock = context.inputs.clock;
        if let Some(path) = &mut self.path {
            let Some(point) = path.advance(context) else { return false };
            // Where the path goes out of sight, the eyes rest on its last visible point.
            if !world_view.is_point_hidden(viewer, personality, point, None) {
                self.place = Some(Place::Point(point));
            }
            return self.point(world_view).is_some_and(|point| is_within_reach(point, viewer));
        }
        let thing = match self.place {
            None => return true,
            Some(Place::Point(point)) => return can_follow(point, viewer, personality),
            Some(Place::Thing(thing)) => thing,
        };
        // Light and layers are tested only in the slow updates, as occlusion is.
        let seen = match context.is_slow_update {
            true => world_view.lookable(viewer, personality, thing),
            false => world_view
                .proxy(thing)
                .filter(|proxy| proxy.is_lookable)
                .map(|proxy| VisibleTarget::new(proxy, viewer)),
        };
        let Some(seen) = seen else { return false };
        if seen.distance > personality.reach()
            && world_view.motion(&seen, viewer).is_some_and(|motion| motion.has_just_teleported(clock))
        {
            return false;
        }
        if context.is_slow_update {
            self.checked = clock.now();
            match world_view.clear_offset(viewer, personality, &seen) {
                Ok(offset) => {
                    self.offset = offset;
                    self.hidden_since = None;
                }
                Err(_) => self.hidden_since = self.hidden_since.or(Some(clock.now())),
            }
            self.find_limb(personality, context);
        }
        let is_lost = self.lost_at(clock).is_some_and(|tick| tick <= clock.now());
        can_follow(seen.proxy.focal + self.offset, viewer, personality) && !is_lost
    }

    /// Returns the tick at which the look ends if its target stays occluded.
    pub(crate) fn lost_at(&self, clock: Clock) -> Option<Tick> {
        // Occlusion was tested with the positions at the end of a tick, so the wait is one tick longer.
        Some(clock.after_tick(self.hidden_since?, HIDDEN_SECONDS + clock.seconds_per_tick()))
    }

    /// Returns the seconds since the look began or was last tested for occlusion.
    pub(crate) fn unchecked_seconds(&self, clock: Clock) -> f32 {
        clock.seconds_since(self.checked)
    }

    /// Moves the look to the target's limb that moves most, and keeps the look there for as long as that limb moves.
    pub(crate) fn find_limb(&mut self, personality: &Personality, context: &AttentionContext<'_>) {
        let AttentionContext { viewer, world_view, .. } = *context;
        let clock = context.inputs.clock;
        let seen = self.thing().and_then(|thing| world_view.lookable(viewer, personality, thing));
        let Some(seen) = seen.filter(|seen| seen.proxy.is_agent && self.cue.is_none()) else { return };
        let Some(view) = world_view.view(&seen, viewer, clock).filter(View::has_free_limbs) else {
            self.limb = None;
            return;
        };
        let holds = |&limb: &Joint| {
            let is_clear =
                |point| !world_view.is_point_hidden(viewer, personality, point, Some(seen.thing()));
            view.is_gesturing(limb) && world_view.locate_joint(seen.thing(), limb).is_some_and(is_clear)
        };
        self.limb = self.limb.filter(holds).or_else(|| {
            let winner = world_view.movement(viewer, personality, &seen, false, clock).joint;
            winner.filter(|&joint| joint != Joint::Head)
        });
    }
}

pub(crate) fn can_follow(point: Vec3, viewer: Viewer, personality: &Personality) -> bool {
    REACHABLE.contains(point, viewer)
        && (!viewer.walking || viewer.has_ahead(point, personality.walking_angle + WALKING_SLACK))
}

pub(crate) fn is_pickable(seen: &VisibleTarget, viewer: Viewer, personality: &Personality) -> bool {
    is_within_reach(seen.point(), viewer)
        && (!viewer.walking || viewer.has_ahead(seen.point(), personality.walking_angle))
}
