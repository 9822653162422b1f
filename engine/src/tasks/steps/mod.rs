//! Carries out a task as a short list of steps.

mod follow;
mod handling;
mod outputs;
mod walking;

use glam::Vec3;
use hecs::{Component, Ref, RefMut};

pub(super) use follow::Followers;
pub(super) use outputs::write_outputs;
pub(crate) use walking::Roaming;

use super::queue::{Job, QueueSleep, TaskQueue, grow};
use super::step_list::{Begun, Errand, Step, StepList};
use super::{Action, Outcome, TaskContext};
use crate::attention::GazeControls;
use crate::base::{Name, Place, ThingId, Tick};
use crate::body::Body;
use crate::components::{TaskLayer, Transform};
use crate::navigation::{Seating, Walker};
use crate::report::EventKind;

/// Whether a step is done, or why its task fails.
type Progress = Result<bool, String>;

const REMOVED: &str = "the thing that it is about was removed";

/// One agent, or one moving target, at its tasks.
pub(super) struct Performer<'a, 'd> {
    pub(super) context: &'a mut TaskContext<'d>,
    pub(super) me: ThingId,
    pub(super) task_queue: &'a mut TaskQueue,
    pub(super) followers: &'a mut Followers,
}

impl<'d> Performer<'_, 'd> {
    /// Gives whether any task ended.
    pub(super) fn start_ready(&mut self) -> bool {
        let mut any_ended = false;
        for layer in TaskLayer::ALL {
            while let Some((job, displaced)) = self.task_queue.take_ready(layer) {
                if let Some(mut displaced) = displaced {
                    self.break_off(&mut displaced);
                    self.task_queue.enqueue(displaced);
                }
                any_ended |= self.start(job);
            }
        }
        // An ending may have let something start on an earlier layer, and a wait may end at any time.
        self.task_queue.queue_sleep.is_settled =
            !any_ended && self.task_queue.queued.iter().all(|job| !job.terms.is_held_up());
        any_ended
    }

    pub(super) fn advance_running(&mut self) {
        for _ in 0..self.task_queue.running.len() {
            let job = self.task_queue.running.remove(0);
            self.advance(job);
        }
        let (clock, TaskQueue { running, queue_sleep, .. }) = (self.context.clock, &mut *self.task_queue);
        (queue_sleep.until, queue_sleep.waits_for_legs, queue_sleep.cued_holding) =
            (Tick::NEVER, false, None);
        for job in running {
            let is_plain = job.terms.timeout.is_none() && job.task.action().things().next().is_none();
            match (job.plan.steps.last(), job.plan.begun) {
                (
                    Some(Step::Walk(Place::Point(_)) | Step::Wander(_)),
                    Some(Begun { errand: Errand::None, .. }),
                ) if is_plain => {
                    queue_sleep.waits_for_legs = true;
                }
                (Some(&Step::Hold(seconds)), Some(begun)) if is_plain => {
                    queue_sleep.until = queue_sleep.until.min(clock.after_tick(begun.at, seconds));
                }
                _ => queue_sleep.until = Tick::default(),
            }
        }
    }

    pub(super) fn close(&mut self, mut job: Job, outcome: Outcome) {
        self.break_off(&mut job);
        if let (Action::GazeFor(_), Some(_), Ok(mut controls)) =
            (job.task.action(), job.task.started(), self.own::<GazeControls>())
        {
            controls.active = false;
        }
        (self.task_queue.ended, self.task_queue.queue_sleep) =
            (self.task_queue.ended + 1, QueueSleep::default());
        self.context.mark_ended(&job.task, Some(job.layer), outcome);
    }

    /// Starts or resumes a task, and gives whether it has ended.
    fn start(&mut self, mut job: Job) -> bool {
        let is_new = job.task.started().is_none();
        self.task_queue.queue_sleep = QueueSleep::default();
        if let Some(outcome) = job.terms.let_down() {
            self.close(job, outcome);
            return true;
        }
        let action = job.task.action();
        if is_new {
            job.terms.waits = Vec::new();
            let executor = self.context.host_tasks.executor(action, self.me, self.context.world);
            job.plan = executor.map_or_else(|| StepList::of(action), StepList::for_host);
            if let Action::Host(name, _) = action {
                job.fail_reason = self.context.host_tasks.lacks(name);
            }
            self.context.mark_started(&job.task, Some(job.layer));
        }
        let rival = self
            .task_queue
            .running
            .iter()
            .find(|other| action.moves_the_body() && other.task.action().moves_the_body());
        let clash = rival
            .map(|other| format!("{} on the layer {} is moving the agent", other.task, other.layer.name()));
        if let Some(reason) = job.fail_reason.take().or(clash) {
            self.close(job, Outcome::Failed(reason));
            return true;
        }
        if let (Action::Say(text, _), true) = (action, is_new) {
            let speech = EventKind::Say { agent: job.task.performer_name().clone(), text: text.clone() };
            self.context.events.push(self.context.clock, speech);
        }
        self.advance(job)
    }

    /// Does all the steps that can be done now, and gives whether the task has ended.
    fn advance(&mut self, mut job: Job) -> bool {
        let outcome = loop {
            let Some(&step) = job.plan.steps.last() else { break Some(Outcome::Succeeded) };
            let is_first = job.plan.begun.is_none();
            let mut begun = job.plan.begun.unwrap_or(Begun {
                at: self.context.clock.now(),
                anchor: Vec3::ZERO,
                errand: Errand::None,
            });
            let things_exist = job.task.action().things().all(|thing| self.context.world.contains(thing.0));
            let progress = if things_exist {
                self.perform(step, &job, &mut begun, is_first)
            } else {
                Err(REMOVED.into())
            };
            job.plan.begun = Some(begun);
            match progress {
                Ok(true) => job.plan.next(),
                Ok(false) => break job.terms.timed_out(&job.task, self.context.clock),
                Err(reason) => break Some(Outcome::Failed(reason)),
            }
        };
        let has_ended = outcome.is_some();
        match outcome {
            Some(outcome) => self.close(job, outcome),
            None => grow(&mut self.task_queue.running).push(job),
        }
        has_ended
    }

    fn perform(&mut self, step: Step, job: &Job, begun: &mut Begun, is_first: bool) -> Progress {
        match step {
            Step::Host => Ok(false),
            Step::Hold(seconds) | Step::Reach(_, seconds) => {
                Ok(self.context.clock.has_passed(seconds, begun.at))
            }
            Step::Play => {
                let Action::Play(clip, seconds) = job.task.action() else { return Ok(true) };
                let once = self.own::<Body>()?.clip_seconds(clip)? / job.speed.unwrap_or(1.0);
                Ok(self.context.clock.has_passed(seconds.unwrap_or(once), begun.at))
            }
            Step::SetGaze(active) => {
                self.own::<GazeControls>().map(|mut controls| controls.active = active).map(|()| true)
            }
            Step::Glide(place, speed) => {
                let goal = self.position_of(place)?;
                let mut transform = self.own::<Transform>()?;
                if is_first {
                    begun.anchor = transform.position;
                }
                transform.position =
                    begun.anchor.move_towards(goal, speed * self.context.clock.seconds_since(begun.at));
                Ok(transform.position == goal)
            }
            Step::StandUp => {
                let mut seating = self.own::<Seating>()?;
                seating.wants_to_sit = false;
                Ok(seating.is_settled())
            }
            Step::Walk(place) => self.walk(place, job, begun, is_first),
            Step::Wander(radius) => self.wander(radius, job, begun, is_first),
            Step::Follow(leader, distance) => self.follow(leader, distance, job, begun, is_first),
            Step::Turn(facing) => self.turn(facing, job, is_first),
            Step::TurnIfBehind(place) => self.turn_if_behind(place, job, is_first),
            Step::Handle(handling) => self.handle(handling, job, begun, is_first),
        }
    }

    /// Stops what the current step is doing, and leaves the plan ready to go on from there.
    fn break_off(&mut self, job: &mut Job) {
        let (Some(begun), Some(step)) = (job.plan.begun.take(), job.plan.steps.last_mut()) else { return };
        let legs_are_taken = self.legs_are_taken();
        let mut walker = self.own::<Walker>().ok();
        match step {
            Step::Hold(seconds) | Step::Reach(_, seconds) => {
                *seconds = (*seconds - self.context.clock.seconds_since(begun.at)).max(0.0)
            }
            Step::Turn(super::step_list::Facing::By(degrees)) => {
                *degrees = walker.as_ref().map_or(0.0, |walker| walker.left_to_turn())
            }
            _ => {}
        }
        if let Some(walker) = walker.as_mut().filter(|_| step.uses_legs() && !legs_are_taken) {
            walker.stop();
        }
        // Whatever comes between may leave the agent elsewhere, or seated.
        job.plan.start_over_if_needed(job.task.action());
    }

    /// By a task other than the one in hand, which is never among the running.
    fn legs_are_taken(&self) -> bool {
        self.task_queue.running.iter().any(|job| job.task.action().moves_the_body())
    }

    fn own<C: Component>(&self) -> Result<RefMut<'d, C>, String> {
        self.context.world.get::<&mut C>(self.me.0).map_err(|_| "only an agent can do this".into())
    }

    fn part_of<C: Component>(&self, thing: ThingId) -> Result<Ref<'d, C>, String> {
        self.context.world.get::<&C>(thing.0).map_err(|_| REMOVED.into())
    }

    fn transform_of(&self, thing: ThingId) -> Result<Transform, String> {
        self.part_of::<Transform>(thing).map(|transform| *transform)
    }

    fn position_of(&self, place: Place) -> Result<Vec3, String> {
        place.position_in(self.context.world).ok_or_else(|| REMOVED.into())
    }

    fn name_of(&self, thing: ThingId) -> Result<Name, String> {
        thing.name_in(self.context.world).ok_or_else(|| REMOVED.into())
    }
}
