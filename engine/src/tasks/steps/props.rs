//! The steps of targets, obstacles and doors.

use super::{Performer, Progress};
use crate::base::{Place, wrap_degrees};
use crate::components::Transform;
use crate::navigation::{Door, Seating};
use crate::tasks::queue::Job;
use crate::tasks::step_list::StepState;

/// The degrees a second at which a target or an obstacle turns, unless the task has a `speed`.
const SPIN_SPEED: f32 = 90.0;
/// The seconds for which a door waits for its doorway to be clear.
const MAX_CLOSING_WAIT: f32 = 30.0;

impl Performer<'_, '_> {
    pub(super) fn is_prop(&self) -> bool {
        !self.context.world.satisfies::<&Seating>(self.me.0)
    }

    pub(super) fn glide(
        &self,
        place: Place,
        speed: f32,
        step_state: &mut StepState,
        is_first: bool,
    ) -> Progress {
        let goal = self.position_of(place)?;
        let mut transform = self.own_component::<Transform>()?;
        if is_first {
            step_state.anchor = transform.position;
        }
        transform.position = step_state
            .anchor
            .move_towards(goal, speed * self.context.clock.seconds_since(step_state.started));
        Ok(transform.position == goal)
    }

    pub(super) fn spin(&self, degrees: f32, job: &Job, step_state: &mut StepState) -> Progress {
        let most = job.speed.unwrap_or(SPIN_SPEED) * self.context.clock.seconds_since(step_state.started);
        let turned = degrees.clamp(-most, most);
        let mut transform = self.own_component::<Transform>()?;
        transform.yaw =
            wrap_degrees(transform.yaw + turned - std::mem::replace(&mut step_state.turned, turned));
        Ok(turned == degrees)
    }

    pub(super) fn set_door(&self, open: bool, step_state: &StepState) -> Progress {
        let mut door =
            self.context.world.get::<&mut Door>(self.me.0).map_err(|_| "it is no door any more")?;
        if open && door.is_locked && door.openness == 0.0 {
            return Err("it is locked".into());
        }
        door.wants_open = open;
        if !open
            && door.openness == 1.0
            && self.context.clock.has_passed(MAX_CLOSING_WAIT, step_state.started)
        {
            return Err(format!("someone has been in the doorway for {MAX_CLOSING_WAIT} s"));
        }
        Ok(door.openness == f32::from(open))
    }
}
