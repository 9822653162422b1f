//! One step of gaze, head, lids and eyes.
//!
//! Each is a long chain of sums that wait for one another. So a few agents are taken through one part at a time,
//! and the processor works on several chains at once.

use hecs::World;
use rayon::ThreadPool;
use smallvec::SmallVec;

use super::clips::Gestures;
use super::gaze::{GazeInputs, Shift};
use super::head::{Head, HeadInputs};
use super::settings::HeadSettings;
use super::{Body, Easings, OnlyWalks, bearing};
use crate::base::{Clock, TickOffset, for_each_batch_beside, prefetch, wrap_degrees};
use crate::components::{
    Detail, EyeOffset, Focus, HeadAngles, SLOW_UPDATE_SECONDS, Speaking, Speed, TaskLayer, Transform,
};

/// Agents that go through the parts together.
const GROUP: usize = 16;

#[derive(hecs::Query)]
struct Agent<'a> {
    body: &'a mut Body,
    head: &'a mut HeadAngles,
    only_walks: &'a mut OnlyWalks,
    focus: &'a Focus,
    speaking: &'a Speaking,
    transform: &'a Transform,
    eye_offset: &'a EyeOffset,
    pace: &'a Speed,
    detail: &'a Detail,
    phase: &'a TickOffset,
}

/// The caller's thread does the `chore` first.
pub(crate) fn aim(world: &World, threads: Option<&ThreadPool>, clock: Clock, chore: impl FnOnce()) {
    let (far, now) = (clock.period(SLOW_UPDATE_SECONDS), clock.seconds());
    let (each_tick, each_turn) = (Easings::over(clock.seconds_per_tick()), Easings::over(far.seconds));
    let easings = |agent: &Agent<'_>| if *agent.detail == Detail::Full { &each_tick } else { &each_turn };
    for_each_batch_beside::<Agent<'_>>(world, threads, chore, |batch| {
        let mut due = batch.filter(|agent| *agent.detail == Detail::Full || far.is_due(*agent.phase));
        let mut group = SmallVec::<[(Agent<'_>, Option<Shift>); GROUP]>::new();
        loop {
            group.clear();
            for agent in due.by_ref().take(GROUP) {
                if *agent.detail == Detail::Far {
                    prefetch(&*agent.body);
                }
                group.push((agent, None));
            }
            if group.is_empty() {
                return;
            }
            for (agent, shift) in group.iter_mut() {
                *shift = agent.step_gaze(now, easings(agent));
            }
            for (agent, shift) in group.iter_mut() {
                agent.step_head(*shift, (clock, now), easings(agent));
            }
            for four in group.chunks_mut(4) {
                let mut heads = SmallVec::<[_; 4]>::new();
                for (agent, _) in four {
                    let seconds = easings(agent).seconds;
                    heads.push((&mut agent.body.head, agent.body.gaze.bearing, seconds));
                }
                Head::turn_eyes(&mut heads);
            }
        }
    });
}

impl Agent<'_> {
    #[inline(always)]
    fn step_gaze(&mut self, now: f64, easings: &Easings) -> Option<Shift> {
        let body = &mut *self.body;
        body.gait.step(*self.pace, easings);
        // A clip that looks about keeps to nothing.
        let is_aimless = matches!(self.focus, Focus::Yielded(_)) && body.gestures().looks_about;
        let inputs = GazeInputs {
            focus: if is_aimless { &Focus::Yielded(None) } else { self.focus },
            eyes: self.transform.focal_point(*self.eye_offset),
            body_yaw: self.transform.yaw,
            sweep: body.gestures().sweep,
            now,
            easings,
            manner: &body.body_settings.eyes,
        };
        if *self.detail == Detail::Far {
            body.gaze.skip(&inputs, body.head.angles)
        } else {
            body.gaze.step(&inputs)
        }
    }

    #[inline(always)]
    fn step_head(&mut self, shift: Option<Shift>, (clock, now): (Clock, f64), easings: &Easings) {
        let (body, yaw, is_far) = (&mut *self.body, self.transform.yaw, *self.detail == Detail::Far);
        let (manner, blink) = (body.body_settings.head, body.body_settings.blink);
        body.idle_since =
            matches!(self.focus, Focus::Idle { .. }).then(|| body.idle_since.unwrap_or(clock.now()));
        let clip = body
            .mixer
            .as_ref()
            .map(|mixer| (mixer, mixer.level(Some(TaskLayer::Head))))
            .filter(|it| it.1 > 0.0);
        let clip =
            clip.map(|(mixer, level)| (bearing::vector(mixer.clips_alone(self.eye_offset.height).0), level));
        let turned = wrap_degrees(yaw - std::mem::replace(&mut body.yaw, yaw));
        let is_animated = matches!(self.focus, Focus::Yielded(_));
        body.head.step(&HeadInputs {
            do_eyes_rest: is_far,
            goal: if is_far { body.gaze.centre } else { body.gaze.goal },
            shift,
            turning: if is_animated { 0.0 } else { turned / easings.seconds },
            gesture: body.gestures().head + body.gait.bob(),
            room: body.gestures().room,
            clip,
            arms_are_busy: body.gestures.as_deref().is_some_and(Gestures::occupies_an_arm),
            now,
            easings,
            // An animation is made for a head that faces where the eyes look, and a far head looks for them.
            manner: if is_animated || is_far {
                HeadSettings { share: 1.0, joins_above: 0.0, ..manner }
            } else {
                manner
            },
        });
        body.blinker.step(shift, self.speaking.0, if is_far { blink.never() } else { blink }, now);
        self.head.0 = body.head.angles;
        self.only_walks.0 = body.plays_nothing() && (is_far || body.gait.is_swinging());
    }
}
