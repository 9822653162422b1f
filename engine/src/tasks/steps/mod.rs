//! Carries out a task as a short list of steps.

mod follow;
mod handling;
mod outputs;
mod props;
mod walking;

pub(super) use follow::Followers;
use glam::Vec3;
use hecs::{Component, Ref, RefMut};
pub(super) use outputs::write_outputs;
pub(crate) use walking::Roaming;

use super::queue::{Job, TaskQueue, grow};
use super::step_list::{Facing, HostWalk, Step, StepList, StepState};
use super::{Action, Executor, Outcome, TaskContext};
use crate::attention::GazeControls;
use crate::base::{Name, Place, ThingId, wrap_degrees};
use crate::body::{Animator, Body, with_animator};
use crate::components::{Segment, TaskLayer, Transform};
use crate::navigation::{NavQuery, Seating, Walker};
use crate::report::EventKind;

/// Whether a step is done, or else the reason for which the step's task fails.
type Progress = Result<bool, String>;

const ONLY_AGENTS: &str = "only an agent can do this";
const REMOVED: &str = "the thing that it is about was removed";

/// Runs the tasks of one agent, or of one moving target.
pub(super) struct Performer<'a, 'd> {
    pub(super) context: &'a mut TaskContext<'d>,
    pub(super) me: ThingId,
    pub(super) task_queue: &'a mut TaskQueue,
    pub(super) followers: &'a mut Followers,
}

impl<'d> Performer<'_, 'd> {
    /// Starts every queued task that can start. Returns whether any task ended.
    pub(super) fn start_ready(&mut self) -> bool {
        if self.task_queue.queued.is_empty() || self.task_queue.is_settled {
            return false;
        }
        let mut any_ended = false;
        for layer in TaskLayer::ALL {
            while let Some((job, displaced)) = self.task_queue.take_ready(layer) {
                if let Some(mut displaced) = displaced {
                    self.stop_step(&mut displaced);
                    self.task_queue.enqueue(displaced);
                }
                any_ended |= self.start(job);
            }
        }
        // A task that ended may have let another start on an earlier layer, and a wait may end at any time.
        self.task_queue.is_settled =
            !any_ended && self.task_queue.queued.iter().all(|job| !job.preconditions.is_waiting());
        any_ended
    }

    pub(super) fn advance_running(&mut self) {
        for _ in 0..self.task_queue.running.len() {
            let job = self.task_queue.running.remove(0);
            self.advance(job);
        }
    }

    pub(super) fn close(&mut self, mut job: Job, outcome: Outcome) {
        self.stop_step(&mut job);
        if let Action::GazeFor(_) = job.task.action()
            && job.task.started().is_some()
            && let Ok(mut controls) = self.own_component::<GazeControls>()
        {
            controls.set_active(false);
        }
        self.task_queue.ended += 1;
        self.task_queue.is_settled = false;
        self.context.mark_ended(&job.task, Some(job.layer), outcome);
    }

    /// Starts or resumes a task, and returns whether the task has ended.
    fn start(&mut self, mut job: Job) -> bool {
        let is_new = job.task.started().is_none();
        self.task_queue.is_settled = false;
        if let Some(outcome) = job.preconditions.dependency_failure() {
            self.close(job, outcome);
            return true;
        }
        let action = job.task.action();
        if is_new {
            job.preconditions.waits = Vec::new();
            let executor = self.context.host_tasks.executor(action, self.me, self.context.world);
            job.step_list = executor.map_or_else(|| StepList::of(action), Executor::step_list);
            if let Action::Host(name, _) = action {
                job.fail_reason = self.context.host_tasks.lacks(name);
            }
            job.area_offset =
                action.place().filter(|_| action.walks()).and_then(|place| self.draw_in_area(place));
            self.context.mark_started(&job.task, Some(job.layer));
        }
        let other_mover = self
            .task_queue
            .running
            .iter()
            .find(|other| action.moves_the_body() && other.task.action().moves_the_body());
        let conflict = other_mover
            .map(|other| format!("{} on the layer {} is moving the agent", other.task, other.layer.name()));
        if let Some(reason) = job.fail_reason.take().or(conflict) {
            self.close(job, Outcome::Failed(reason));
            return true;
        }
        if is_new && let Action::Say(text, _) = action {
            let speech = EventKind::Say { agent: job.task.performer_name().clone(), text: text.clone() };
            self.context.events.push_about(self.context.clock, [Some(job.task.performer()), None], speech);
        }
        self.advance(job)
    }

    /// Does all the steps that can be done now, and returns whether the task has ended.
    fn advance(&mut self, mut job: Job) -> bool {
        let outcome = loop {
            let Some(&step) = job.step_list.steps.last() else { break Some(Outcome::Succeeded) };
            let is_first = job.step_list.step_state.is_none();
            let mut step_state = job.step_list.step_state.unwrap_or(StepState {
                trail_yaw: 0.0,
                started: self.context.clock.now(),
                anchor: Vec3::ZERO,
                host_walk: HostWalk::None,
                is_leading: false,
                turned: 0.0,
                last_yaw: 0.0,
            });
            let things_exist = job.task.action().things().all(|thing| self.context.world.contains(thing.0));
            let progress = if !things_exist {
                Err(REMOVED.into())
            } else if !is_first && step.uses_walker() && self.is_on_segment() {
                Ok(false)
            } else {
                self.perform(step, &job, &mut step_state, is_first)
            };
            job.step_list.step_state = Some(step_state);
            match progress {
                Ok(true) => job.step_list.next(),
                Ok(false) => break job.preconditions.timed_out(&job.task, self.context.clock),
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

    fn perform(&mut self, step: Step, job: &Job, step_state: &mut StepState, is_first: bool) -> Progress {
        match step {
            Step::Host => {
                let yaw = self.transform_of(self.me)?.yaw;
                let last = std::mem::replace(&mut step_state.last_yaw, yaw);
                step_state.turned += if is_first { 0.0 } else { wrap_degrees(yaw - last) };
                Ok(false)
            }
            Step::Hold(seconds) | Step::Reach(_, seconds) => {
                Ok(self.context.clock.has_passed(seconds, step_state.started))
            }
            Step::Play => {
                let Action::Play(clip, seconds) = job.task.action() else { return Ok(true) };
                let seconds_of = |animator: &mut Animator| animator.clip_seconds(clip);
                let once = with_animator(self.context.world, self.me, seconds_of).ok_or(ONLY_AGENTS)??
                    / job.speed.unwrap_or(1.0);
                Ok(self.context.clock.has_passed(seconds.unwrap_or(once), step_state.started))
            }
            Step::SetGaze(active) => {
                self.own_component::<GazeControls>()?.set_active(active);
                Ok(true)
            }
            Step::Glide(place, speed) => self.glide(place, speed, step_state, is_first),
            Step::SetDoor(open) => self.set_door(open, step_state),
            Step::StandUp if self.is_prop() => Ok(true),
            Step::Turn(Facing::By(degrees)) if self.is_prop() => self.spin(degrees, job, step_state),
            Step::StandUp => {
                let mut seating = self.own_component::<Seating>()?;
                seating.wants_to_sit = false;
                Ok(seating.is_settled())
            }
            Step::SetCrouch(is_crouched) => {
                let mut seating = self.own_component::<Seating>()?;
                seating.wants_to_crouch = is_crouched;
                Ok(seating.is_settled())
            }
            Step::Blink => {
                // A far agent's lids rest.
                if let Ok(mut body) = self.own_component::<Body>() {
                    body.blink(self.context.clock);
                }
                Ok(true)
            }
            Step::Walk(place) => self.walk(place, job, step_state, is_first),
            Step::Wander(radius) => self.wander(radius, job, step_state, is_first),
            Step::Follow(leader, distance) => self.follow(leader, distance, job, step_state, is_first),
            Step::Turn(facing) => self.turn(facing, job, is_first),
            Step::TurnIfBehind(place) => self.turn_if_behind(place, job, is_first),
            Step::Handle(handling) => self.handle(handling, job, step_state, is_first),
        }
    }

    /// Stops what the current step is doing, and leaves the step list ready to resume.
    fn stop_step(&mut self, job: &mut Job) {
        let (Some(step_state), Some(step)) =
            (job.step_list.step_state.take(), job.step_list.steps.last_mut())
        else {
            return;
        };
        let is_walker_taken = self.is_walker_taken();
        let mut walker = self.own_component::<Walker>().ok();
        match step {
            Step::Hold(seconds) | Step::Reach(_, seconds) => {
                *seconds = (*seconds - self.context.clock.seconds_since(step_state.started)).max(0.0)
            }
            Step::Turn(Facing::By(degrees)) => {
                *degrees =
                    walker.as_ref().map_or(*degrees - step_state.turned, |walker| walker.left_to_turn())
            }
            Step::Host
            | Step::Play
            | Step::SetGaze(_)
            | Step::Glide(..)
            | Step::SetDoor(_)
            | Step::StandUp
            | Step::SetCrouch(_)
            | Step::Blink
            | Step::Walk(_)
            | Step::Wander(_)
            | Step::Follow(..)
            | Step::Turn(Facing::Towards(_) | Facing::OnArrivalAt(_) | Facing::As(_))
            | Step::TurnIfBehind(_)
            | Step::Handle(_) => {}
        }
        if let Some(walker) = walker.as_mut().filter(|_| step.uses_walker() && !is_walker_taken) {
            walker.stop();
        }
        // The tasks that run before this task resumes may leave the agent elsewhere, or seated.
        job.step_list.start_over_if_needed(job.task.action());
    }

    /// Returns whether the agent is far, and not yet where its walker already is.
    fn is_on_segment(&self) -> bool {
        self.component_of::<Segment>(self.me)
            .is_ok_and(|segment| segment.is_under_way(self.context.clock.now()))
    }

    /// Returns whether another task is moving the agent. The task that is being advanced is never in `running`.
    fn is_walker_taken(&self) -> bool {
        self.task_queue.running.iter().any(|job| job.task.action().moves_the_body())
    }

    /// Returns queries on the navmesh that this agent walks on.
    fn nav(&self) -> NavQuery<'d> {
        self.context.navigation.for_agent(self.context.world, Some(self.me), self.context.space)
    }

    fn own_component<C: Component>(&self) -> Result<RefMut<'d, C>, String> {
        self.context.world.get::<&mut C>(self.me.0).map_err(|_| ONLY_AGENTS.into())
    }

    fn component_of<C: Component>(&self, thing: ThingId) -> Result<Ref<'d, C>, String> {
        self.context.world.get::<&C>(thing.0).map_err(|_| REMOVED.into())
    }

    fn transform_of(&self, thing: ThingId) -> Result<Transform, String> {
        self.component_of::<Transform>(thing).map(|transform| *transform)
    }

    fn position_of(&self, place: Place) -> Result<Vec3, String> {
        place.position_in(self.context.world).ok_or_else(|| REMOVED.into())
    }

    fn name_of(&self, thing: ThingId) -> Result<Name, String> {
        thing.name_in(self.context.world).ok_or_else(|| REMOVED.into())
    }
}
