//! Following, with the followers of one leader spread out round it.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Performer, Progress};
use crate::base::{Angles, ThingId, bearing, wrap_degrees};
use crate::navigation::{Goal, WalkSettings};
use crate::tasks::Task;
use crate::tasks::queue::Job;
use crate::tasks::step_list::Begun;

/// Metres that the leader may move before a follower heads for a new place.
const SLACK: f32 = 0.5;
/// Metres between followers.
const SPACING: f32 = 0.95;
/// Degrees to either side of straight behind that followers fill, before they start another row.
const WIDEST: f32 = 95.0;
/// Degrees that a waiting follower may face away from its leader.
const FACING_SLACK: f32 = 40.0;
/// A follower that has fallen this many metres behind hurries, by this factor.
const FALLEN_BEHIND: f32 = 1.5;
const HURRY: f32 = 1.3;

/// For each leader, the task that has each place. An ended task's place is free.
#[derive(Default)]
pub(in crate::tasks) struct Followers(BTreeMap<ThingId, Vec<Task>>);

impl Followers {
    fn place_of(&mut self, leader: ThingId, task: &Task) -> usize {
        if !self.0.contains_key(&leader) {
            self.0.retain(|_, tasks| !tasks.iter().all(Task::is_done));
        }
        let tasks = self.0.entry(leader).or_default();
        let place =
            tasks.iter().position(|other| other == task).or_else(|| tasks.iter().position(Task::is_done));
        match place {
            Some(place) => tasks[place] = task.clone(),
            None => tasks.push(task.clone()),
        }
        place.unwrap_or(tasks.len() - 1)
    }
}

/// Degrees from straight behind the leader, and metres from it: the middle first, then side by side.
fn arrange(mut place: usize, distance: f32) -> (f32, f32) {
    let mut radius = distance.max(SPACING * 0.8);
    loop {
        let step = (SPACING / radius).to_degrees();
        let in_row = 1 + 2 * (WIDEST / step) as usize;
        if place < in_row {
            return (
                step * place.div_ceil(2) as f32 * if place.is_multiple_of(2) { 1.0 } else { -1.0 },
                radius,
            );
        }
        (place, radius) = (place - in_row, radius + SPACING);
    }
}

impl Performer<'_, '_> {
    pub(super) fn follow(
        &mut self,
        leader: ThingId,
        distance: f32,
        job: &Job,
        begun: &mut Begun,
        is_first: bool,
    ) -> Progress {
        let (me, there) = (self.transform_of(self.me)?, self.transform_of(leader)?.position);
        // A follower that is blocked tries again: only a leader that cannot be reached ends the task.
        let (has_arrived, walk_speed) = {
            let mut legs = self.legs()?;
            legs.is_following = true;
            (legs.has_finished(), legs.walk_speed)
        };
        if is_first || has_arrived.is_err() || there.distance(begun.anchor) > SLACK {
            // Behind is where the leader has come from, so that its turning on the spot moves nobody.
            let came_from = if is_first || has_arrived.is_err() { me.position } else { begun.anchor };
            let (angle, radius) = arrange(self.followers.place_of(leader, &job.task), distance);
            let yaw = bearing(there, came_from).unwrap_or(180.0) + angle;
            let to: Vec3 = there + Angles { yaw, pitch: 0.0 }.direction() * radius;
            let hurry = if me.position.distance(there) > radius + FALLEN_BEHIND { HURRY } else { 1.0 };
            let manner = WalkSettings {
                speed: Some(job.speed.unwrap_or(walk_speed * hurry)),
                within: 0.1,
                carries_on: false,
            };
            begun.anchor = there;
            self.set_off(Goal::Towards { from: there, to }, manner)?;
        } else if has_arrived == Ok(true) {
            let off = bearing(me.position, there).map_or(0.0, |yaw| wrap_degrees(yaw - me.yaw));
            if off.abs() > FACING_SLACK {
                self.legs()?.turn(off, None);
            }
        }
        Ok(false)
    }
}
