//! The step that follows a leader, with the followers of one leader spread out round that leader.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Performer, Progress};
use crate::base::{Angles, ThingId, bearing, wrap_degrees};
use crate::motion::Motion;
use crate::navigation::{Goal, MoveState, WalkSettings};
use crate::tasks::Task;
use crate::tasks::queue::Job;
use crate::tasks::step_list::StepState;

/// The metres that the leader may move before a follower heads for a new slot.
const SLACK: f32 = 0.5;
/// The metres between neighbouring followers.
const SPACING: f32 = 0.95;
/// The degrees to either side of straight behind the leader that followers fill, before they start another row.
const MAX_ANGLE: f32 = 95.0;
/// The degrees by which a waiting follower may face away from its leader.
const FACING_SLACK: f32 = 40.0;
/// A follower that has fallen this many metres behind hurries.
const FALLEN_BEHIND: f32 = 1.5;
/// The speed, in metres a second, above which a leader is under way.
const UNDER_WAY: f32 = 0.15;
/// The seconds ahead of its slot that a follower aims while the leader is under way, so that it never arrives and stops.
const LEAD_SECONDS: f32 = 1.0;
/// The metres a second that a follower gains on its leader for each metre that it is behind its slot.
const CATCH_UP_RATE: f32 = 0.8;
/// The factor by which a hurrying follower's speed grows.
const HURRY: f32 = 1.3;

/// For each leader, the task that has each slot of the formation. An ended task's slot is free.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::tasks) struct Followers(BTreeMap<ThingId, Vec<Task>>);

impl Followers {
    fn slot_of(&mut self, leader: ThingId, task: &Task) -> usize {
        if !self.0.contains_key(&leader) {
            self.0.retain(|_, tasks| !tasks.iter().all(Task::is_done));
        }
        let tasks = self.0.entry(leader).or_default();
        let slot =
            tasks.iter().position(|other| other == task).or_else(|| tasks.iter().position(Task::is_done));
        match slot {
            Some(slot) => tasks[slot] = task.clone(),
            None => tasks.push(task.clone()),
        }
        slot.unwrap_or(tasks.len() - 1)
    }
}

/// Returns a slot's degrees from straight behind the leader, and its metres from the leader. Each row fills from the
/// middle, on alternate sides.
fn slot_offset(mut slot: usize, distance: f32) -> (f32, f32) {
    let mut radius = distance.max(SPACING * 0.8);
    loop {
        let step = (SPACING / radius).to_degrees();
        let in_row = 1 + 2 * (MAX_ANGLE / step) as usize;
        if slot < in_row {
            return (
                step * slot.div_ceil(2) as f32 * if slot.is_multiple_of(2) { 1.0 } else { -1.0 },
                radius,
            );
        }
        slot -= in_row;
        radius += SPACING;
    }
}

impl Performer<'_, '_> {
    pub(super) fn follow(
        &mut self,
        leader: ThingId,
        distance: f32,
        job: &Job,
        step_state: &mut StepState,
        is_first: bool,
    ) -> Progress {
        let me = self.transform_of(self.me)?;
        let there = self.transform_of(leader)?.position;
        // A follower that is blocked tries again: only a leader that cannot be reached ends the task.
        let (has_arrived, walk_speed) = {
            let mut walker = self.walker()?;
            walker.is_following = true;
            (walker.has_finished(), walker.walk_speed)
        };
        let velocity = self.velocity_of(leader);
        let is_under_way = velocity.length() > UNDER_WAY;
        let (angle, radius) = slot_offset(self.followers.slot_of(leader, &job.task), distance);
        let behind = me.position.distance(there) - radius;
        let top_speed = job
            .speed
            .unwrap_or(walk_speed * if is_under_way || behind > FALLEN_BEHIND { HURRY } else { 1.0 });
        let speed = if is_under_way {
            (velocity.length() + CATCH_UP_RATE * behind).clamp(UNDER_WAY / 2.0, top_speed.max(UNDER_WAY))
        } else {
            top_speed
        };
        let is_new_start = is_first || has_arrived.is_err();
        if is_new_start || there.distance(step_state.anchor) > SLACK || is_under_way != step_state.is_leading
        {
            // "Behind" is where the leader has come from, so that a leader that turns on the spot moves no follower.
            let has_moved = !is_new_start && there.distance(step_state.anchor) > SLACK / 4.0;
            if has_moved || is_new_start {
                let came_from = if has_moved { step_state.anchor } else { me.position };
                step_state.trail_yaw = bearing(there, came_from).unwrap_or(180.0);
            }
            let yaw = step_state.trail_yaw + angle;
            let lead = if is_under_way {
                velocity.normalize() * (velocity.length() * LEAD_SECONDS).max(2.0 * SLACK)
            } else {
                Vec3::ZERO
            };
            let to: Vec3 = there + Angles { yaw, pitch: 0.0 }.direction() * radius + lead;
            step_state.anchor = there;
            step_state.is_leading = is_under_way;
            let settings = WalkSettings { speed: Some(speed), within: 0.1, ..WalkSettings::default() };
            self.start_walk(Goal::Towards { from: there, to }, settings)?;
        } else if is_under_way {
            self.walker()?.set_speed(speed);
        } else if has_arrived == Ok(true) {
            let off = bearing(me.position, there).map_or(0.0, |yaw| wrap_degrees(yaw - me.yaw));
            if off.abs() > FACING_SLACK {
                self.walker()?.turn(off, None);
            }
        }
        Ok(false)
    }

    /// Returns a thing's horizontal velocity, in metres a second.
    fn velocity_of(&self, thing: ThingId) -> Vec3 {
        let of_agent =
            self.component_of::<MoveState>(thing).map(|it| Vec3::new(it.velocity.x, 0.0, it.velocity.y));
        of_agent
            .or_else(|_| self.component_of::<Motion>(thing).map(|it| it.velocity().with_y(0.0)))
            .unwrap_or_default()
    }
}
