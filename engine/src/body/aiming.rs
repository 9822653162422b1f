//! The system that steps gaze, the head, the lids and the eyes.
//!
//! Each stage is a long chain of dependent arithmetic. A group of agents therefore goes through one stage at a
//! time, so that the processor overlaps several chains.

use glam::Vec2;
use hecs::{Entity, World};
use smallvec::SmallVec;

use super::bearing;
use super::easing::Easings;
use super::gaze::{GazeInputs, GazeShift};
use super::gestures::Gestures;
use super::head::{Head, HeadInputs, LEAD};
use super::settings::HeadSettings;
use super::spring::SpringValue;
use super::state::Body;
use super::sway::sway;
use crate::base::{Clock, Results, ThingId, Workers, for_each_batch_beside, wrap_degrees};
use crate::components::{
    EyeOffset, Focus, HeadAngles, LookStyle, Pace, Posture, Speed, Talk, TaskLayer, Transform,
};

/// The number of agents that go through the stages together.
const GROUP_SIZE: usize = 16;
/// The share by which a full walk adds to the head's sway.
const WALKING_SWAY: f32 = 0.5;

#[derive(hecs::Query)]
struct AimQuery<'a> {
    entity: Entity,
    body: &'a mut Body,
    head: &'a mut HeadAngles,

    focus: &'a Focus,
    talk: &'a Talk,
    transform: &'a Transform,
    eye_offset: &'a EyeOffset,
    speed: &'a Speed,
    posture: &'a Posture,
}

/// Steps each agent's gaze, head, lids and eyes. The calling thread runs `caller_job` first, while the worker
/// threads begin. Returns the agents whose feet should follow their look, each with the degrees to turn.
pub(crate) fn aim(
    world: &World,
    threads: Option<&Workers>,
    clock: Clock,
    caller_job: impl FnOnce(),
) -> Vec<(Entity, f32)> {
    let steps = Results::default();
    let now = clock.seconds();
    let easings = &Easings::over(clock.seconds_per_tick());
    for_each_batch_beside::<AimQuery<'_>>(world, threads, caller_job, |mut batch| {
        let mut group = SmallVec::<[(AimQuery<'_>, Option<GazeShift>); GROUP_SIZE]>::new();
        loop {
            group.clear();
            group.extend(batch.by_ref().take(GROUP_SIZE).map(|agent| (agent, None)));
            if group.is_empty() {
                return;
            }
            for (agent, shift) in group.iter_mut() {
                *shift = agent.step_gaze(now, easings);
            }
            for (agent, shift) in group.iter_mut() {
                agent.step_head(*shift, clock, now, easings);
                if let Some(degrees) = agent.step_stance(easings.seconds) {
                    steps.add(vec![(agent.entity, degrees)]);
                }
            }
            for four in group.chunks_mut(4) {
                let mut heads = SmallVec::<[_; 4]>::new();
                for (agent, _) in four {
                    heads.push((&mut agent.body.head, agent.body.gaze.bearing));
                }
                Head::turn_eyes(&mut heads, easings.seconds);
            }
        }
    });
    steps.sorted_by_agent(|&(agent, _)| ThingId(agent))
}

impl AimQuery<'_> {
    #[inline(always)]
    fn step_gaze(&mut self, now: f64, easings: &Easings) -> Option<GazeShift> {
        let body = &mut *self.body;

        // A clip that looks around must not keep the eyes on a target.
        let ignores_target = matches!(self.focus, Focus::Yielded(_)) && body.gestures().looks_around;
        let eyes = self.transform.focal_point(*self.eye_offset);
        // A tilted agent's eyes and head turn as an upright agent's would, in a world that is tilted the other way.
        let untilted = (!self.transform.tilt.is_upright())
            .then(|| self.focus.mapped(|point| eyes + self.transform.untilted(point - eyes)));
        let inputs = GazeInputs {
            focus: if ignores_target {
                &Focus::Yielded(None)
            } else {
                untilted.as_ref().unwrap_or(self.focus)
            },
            eyes,
            body_yaw: self.transform.yaw,
            sweep: body.gestures().sweep,

            head: &body.animator.settings.head,
            sway_key: body.sway_key,
            turn_speed: body.animator.settings.stance.turn_speed,
            now,
            easings,
            settings: &body.animator.settings.eyes,
        };
        body.gaze.step(&inputs)
    }

    #[inline(always)]
    fn step_stance(&mut self, seconds: f32) -> Option<f32> {
        let body = &mut *self.body;
        let is_free = || {
            matches!(self.focus, Focus::On(_))
                && !body.gait.is_swinging()
                && self.posture.sitting == 0.0
                && self.transform.tilt.is_upright()
                && body.animator.mixer.as_ref().is_none_or(|mixer| mixer.weight(Some(TaskLayer::Base)) == 0.0)
        };
        let eagerness = body.animator.settings.stance.follow;
        let yaw = (eagerness > 0.0 && is_free()).then_some(body.gaze.centre.x);
        body.stance.step(yaw, eagerness, seconds)
    }

    #[inline(always)]
    fn step_head(&mut self, shift: Option<GazeShift>, clock: Clock, now: f64, easings: &Easings) {
        let body = &mut *self.body;
        let yaw = self.transform.yaw;

        let head_settings = body.animator.settings.head;
        let blink = body.animator.settings.blink;
        body.idle_since =
            matches!(self.focus, Focus::Idle { .. }).then(|| body.idle_since.unwrap_or(clock.now()));
        let clip = body.animator.mixer.as_ref().and_then(|mixer| {
            let weight = mixer.weight(Some(TaskLayer::Head));
            (weight > 0.0).then(|| (bearing::vector(mixer.sample_clips(self.eye_offset.height).0), weight))
        });
        let turned = wrap_degrees(yaw - std::mem::replace(&mut body.yaw, yaw));
        let watches_path = matches!(self.focus, Focus::On(anchor) if !anchor.is_pursued);
        let stride = if watches_path { body.animator.settings.stance.careful_stride } else { 1.0 };
        body.gait.step(*self.speed, turned, stride, easings);
        // The sway fades to a new size, so that the head does not jump as play starts or a mood changes.
        let is_held_still = head_settings.speed == 0.0;
        body.sway = body.sway.towards(if is_held_still { 0.0 } else { head_settings.sway }, easings.seconds);
        let bob = if is_held_still { Vec2::ZERO } else { body.gait.bob() };
        let involuntary = bob.extend(0.0)
            + sway(body.sway_key, now) * body.sway * (1.0 + WALKING_SWAY * body.gait.amplitude);
        let is_animated = matches!(self.focus, Focus::Yielded(_));
        let style = if let Focus::On(anchor) = self.focus { anchor.style } else { LookStyle::USUAL };
        let head_settings = HeadSettings {
            speed: head_settings.speed * style.speed(),
            joins_above: if style.head_share().is_some() { 0.0 } else { head_settings.joins_above },
            ..head_settings
        };
        body.head.step(&HeadInputs {
            task_share: style.head_share(),
            goal: body.gaze.bearing_for_head(),
            cue: body.gaze.head_cue.take(),
            lead: match self.focus {
                Focus::Idle { .. } => Some(LEAD),
                Focus::On(anchor) => (anchor.pace != Pace::Planned).then_some(0.0),
                Focus::Yielded(_) => None,
            },
            body_turn: if is_animated { 0.0 } else { turned },
            gesture: body.gestures().head,
            sway: involuntary,
            margin: body.gestures().margin,
            clip,
            arms_are_busy: body.gestures.as_deref().is_some_and(Gestures::occupies_an_arm),
            now,
            seconds: easings.seconds,
            // An animation assumes that the head faces where the eyes look.
            settings: if is_animated {
                HeadSettings { share: 1.0, joins_above: 0.0, ..head_settings }
            } else {
                head_settings
            },
        });
        body.blinker.step(shift, *self.talk == Talk::Speaking, blink, now);
        self.head.0 = body.head.angles;
    }
}
