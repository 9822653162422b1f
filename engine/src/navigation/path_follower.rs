//! Follows a path, and notices when the walker makes no progress.

use glam::{DVec2, Vec2, Vec3};

use super::navmesh::NavPoint;
use super::{Goal, NavQuery};

/// The distance in metres from a corner at which the walker starts to look for a straight line past the corner.
pub(super) const LOOK_PAST: f64 = 1.0;
/// The distance in metres at which a corner counts as reached.
const AT_CORNER: f64 = 0.15;
/// The seconds between checks that the next corner can still be walked to in a straight line.
const CHECK_INTERVAL: f32 = 0.5;
/// The metres that a walker must come nearer to its goal for that to count as progress.
const PROGRESS: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WalkSettings {
    /// The walking speed in metres a second. `None` stands for the agent's own speed.
    pub(crate) speed: Option<f32>,
    /// The distance in metres from the goal at which the agent has arrived.
    pub(crate) within: f32,
    /// Whether another walk follows at once, so that the agent does not slow down.
    pub(crate) carries_on: bool,
}

/// A walker's progress along a path. The data that each step reads is inline, and the rest is boxed in `path`.
#[derive(Debug)]
pub(super) struct PathFollower {
    path: Box<PlannedPath>,
    pub(super) settings: WalkSettings,
    /// The next corner, with the length of the path beyond it in metres. It is `None` until the path is planned.
    next: Option<(DVec2, f32)>,
    is_last_leg: bool,
    mesh_version: u32,
    since_check: f32,
    /// Whether the walker has gone anywhere but straight to the next corner since the last check.
    pub(super) has_strayed: bool,
    /// The metres of path that remained when the walker last made progress.
    nearest: f32,
    /// The seconds since the walker last made progress.
    pub(super) stalled: f32,
    /// Whether the goal has moved since the walker last made progress.
    pub(super) is_chasing: bool,
}

#[derive(Debug)]
struct PlannedPath {
    goal: Goal,
    /// The path's corners, with the goal first and the next corner last. Each has the length of the path beyond it, in
    /// metres.
    corners: Vec<(NavPoint, f64)>,
    /// The places beside the goal where another agent turned out to be standing.
    taken: Vec<NavPoint>,
}

/// The corner that a walker heads for in this tick.
#[derive(Clone, Copy)]
pub(super) struct SteeringTarget {
    pub(super) corner: DVec2,
    /// The metres of path that are left.
    pub(super) remaining: f32,
    pub(super) is_last_leg: bool,
}

impl PathFollower {
    pub(super) fn new(
        goal: Goal,
        settings: WalkSettings,
        start: NavPoint,
        feet: Vec3,
        nav: NavQuery<'_>,
    ) -> Result<Self, String> {
        Self::between(start, nav.resolve(goal, start, feet)?, goal, settings, nav)
    }

    /// Plans a path to a goal that is already known to be at `end`.
    pub(super) fn between(
        start: NavPoint,
        end: NavPoint,
        goal: Goal,
        settings: WalkSettings,
        nav: NavQuery<'_>,
    ) -> Result<Self, String> {
        let mut follower = Self {
            path: Box::new(PlannedPath { goal, corners: Vec::new(), taken: Vec::new() }),
            settings,
            next: None,
            is_last_leg: false,
            mesh_version: nav.version,
            since_check: 0.0,
            has_strayed: false,
            nearest: f32::MAX,
            stalled: 0.0,
            is_chasing: false,
        };
        follower.plan(start, end, nav)?;
        Ok(follower)
    }

    /// Takes over the record of progress from `before`, which followed the path to the same thing's earlier position.
    pub(super) fn continuing(self, before: &Self) -> Self {
        Self { nearest: before.nearest, stalled: before.stalled, is_chasing: true, ..self }
    }

    /// Heads for another side of the thing that the walker walks up to. Returns false if no other side is free, or if
    /// the goal is not a thing.
    pub(super) fn try_another_side(&mut self, here: NavPoint, feet: Vec3, nav: NavQuery<'_>) -> bool {
        let Goal::Beside { thing, shape, gap } = self.path.goal else { return false };
        if self.path.taken.contains(&self.path.corners[0].0) {
            return false;
        }
        self.path.taken.push(self.path.corners[0].0);
        let side = nav.beside(thing, shape, gap, here, feet, &self.path.taken);
        let has_found = side.is_some_and(|side| self.plan(here, side, nav).is_ok());
        if has_found {
            self.nearest = f32::MAX;
        }
        has_found
    }

    pub(super) fn next_corner(&self) -> Option<Vec2> {
        self.next.map(|(corner, _)| corner.as_vec2())
    }

    /// Returns the corners that are still to come, ending with the goal.
    pub(super) fn corners(&self) -> impl Iterator<Item = Vec2> {
        // The boxed path is read lazily, because most callers need only the first corner.
        let later = self
            .next
            .into_iter()
            .flat_map(|_| self.path.corners.iter().rev().skip(1).map(|(corner, _)| corner.at));
        self.next.map(|(corner, _)| corner).into_iter().chain(later).map(|corner| corner.as_vec2())
    }

    /// Makes the next step plan the path again. Call it when the walker has been put somewhere else.
    pub(super) fn forget_path(&mut self) {
        self.next = None;
    }

    /// Returns the end of the path, if the end is within `metres` of the next corner along the path.
    pub(super) fn end_within(&self, metres: f32) -> Option<DVec2> {
        let (next, beyond) = self.next?;
        (beyond <= metres).then(|| if self.is_last_leg { next } else { self.path.corners[0].0.at })
    }

    pub(super) fn pass_time(&mut self, seconds: f32) {
        self.since_check += seconds;
        self.stalled += seconds;
    }

    /// Drops the corners that have been passed, and returns the corner to head for. `checks_neighbours` is true in the
    /// ticks in which the walker checks its neighbours, when it may also look past a corner.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        here: NavPoint,
        feet: Vec3,
        speed: f32,
        nav: NavQuery<'_>,
        seconds: f32,
        checks_neighbours: bool,
    ) -> Result<SteeringTarget, String> {
        if self.mesh_version != nav.version || self.next.is_none() {
            *self = Self::new(self.path.goal, self.settings, here, feet, nav)?;
        }
        self.pass_time(seconds);
        let is_check_due = self.has_strayed && self.since_check >= CHECK_INTERVAL;
        let (mut corner, mut beyond) = self.next.unwrap_or_default();
        let mut distance = here.at.distance(corner);
        let reached = AT_CORNER.max(f64::from(speed * seconds));
        if is_check_due
            || (!self.is_last_leg
                && distance <= if checks_neighbours { LOOK_PAST.max(reached) } else { reached })
        {
            self.pass_corners(here, reached, is_check_due, nav)?;
            (corner, beyond) = self.next.unwrap_or_default();
            distance = here.at.distance(corner);
        }

        let remaining = distance as f32 + beyond;
        // Squeezing up to an agent that blocks the way gains a little distance, which must not reset `stalled`.
        let enough = PROGRESS.min(speed) * (1.0 + self.stalled.min(3.0) / 2.0);
        if remaining < self.nearest - enough {
            self.nearest = remaining;
            self.stalled = 0.0;
            self.is_chasing = false;
        }
        Ok(SteeringTarget { corner, remaining, is_last_leg: self.is_last_leg })
    }

    #[inline(never)]
    fn pass_corners(
        &mut self,
        here: NavPoint,
        reached: f64,
        is_check_due: bool,
        nav: NavQuery<'_>,
    ) -> Result<(), String> {
        let corners = &mut self.path.corners;
        let mut is_straight = false;
        while let [.., (after, _), (next, _)] = corners[..] {
            let distance = here.at.distance(next.at);
            let sees_past = distance > reached
                && (is_check_due || distance < LOOK_PAST)
                && nav.mesh.is_straight(here, after);
            if distance > reached && !sees_past {
                break;
            }
            corners.pop();
            is_straight = sees_past;
        }
        let next = corners[corners.len() - 1].0;
        let end = corners[0].0;
        self.note_next();
        if is_check_due {
            self.since_check = 0.0;
            self.has_strayed = false;
            // Other agents may have pushed the walker round a corner.
            if !is_straight && !nav.mesh.is_straight(here, next) {
                self.plan(here, end, nav)?;
            }
        }
        Ok(())
    }

    /// Finds a path from `start` to `end`. Afterwards `corners` holds at least the goal.
    fn plan(&mut self, start: NavPoint, end: NavPoint, nav: NavQuery<'_>) -> Result<(), String> {
        let turns = nav.mesh.turns_between(start, end).ok_or("there is no way there")?;
        let corners = &mut self.path.corners;
        corners.clear();
        corners.reserve_exact(turns.len() + 1);
        corners.push((end, 0.0));
        for &turn in turns.iter().rev() {
            let (after, beyond) = corners[corners.len() - 1];
            corners.push((turn, beyond + turn.at.distance(after.at)));
        }
        self.note_next();
        Ok(())
    }

    fn note_next(&mut self) {
        self.next = self.path.corners.last().map(|&(corner, beyond)| (corner.at, beyond as f32));
        self.is_last_leg = self.path.corners.len() == 1;
    }
}
