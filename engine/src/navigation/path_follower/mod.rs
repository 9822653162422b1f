//! Follows a walker's path, and notices when that gets nowhere.

mod planning;

use glam::{DVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::corners::Corners;
use super::nav_query::NavQuery;
use super::navmesh::{NavMesh, NavPoint, Waypoint};
use super::standing::Goal;
use crate::base::{LazyBox, SharedDefault, prefetch};
use crate::components::Transform;

/// The metres from a corner at which a walker starts to look past the corner.
pub(super) const LOOK_PAST: f64 = 1.0;
/// The metres from a corner at which a walker of human size has reached the corner.
const AT_CORNER: f64 = 0.15;
/// The seconds between checks that the next corner can still be walked to in a straight line.
const CHECK_INTERVAL: f32 = 0.5;
/// The metres nearer to the goal that count as progress.
const PROGRESS: f32 = 0.2;
/// The most agents that one walk finds another way round.
const MAX_BLOCKERS: usize = 4;
/// The fewest steps between two checks of the line to the next corner, which spaces out a far agent's checks.
const STEPS_A_CHECK: f32 = 5.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WalkSettings {
    /// The speed in metres a second, or `None` for the agent's own speed.
    pub(crate) speed: Option<f32>,
    /// The metres short of the goal at which the walker has arrived.
    pub(crate) within: f32,
    /// Whether another walk follows at once, in which case the walker does not stop.
    pub(crate) carries_on: bool,
    /// The unit direction of the walk that follows, or zero if that is not known.
    pub(crate) onward: Vec2,
    /// Whether the walker has something to do at the goal, and so stops short of a place that is taken only within reach.
    pub(crate) must_arrive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum PlanStatus {
    Done,
    /// The walker plans in its first step after this many seconds.
    Due(f32),
    /// The walker plans the way to a corner of its path in its next step.
    RejoinDue,
    /// The walker is in the queue for long searches.
    Queued,
    Searching,
}

/// A walk in progress. What each step reads is stored inline, and the rest is boxed.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PathFollower {
    path: Box<PlannedPath>,
    pub(super) settings: WalkSettings,
    /// The next corner, with the length of the path beyond it. `None` while there is no path.
    next: Option<(DVec2, f32)>,
    is_last_leg: bool,
    pub(super) status: PlanStatus,
    /// The navmesh's revision when the way to the next corner was last known to be free.
    checked_revision: u32,
    since_check: f32,
    /// Whether the walker has gone anywhere but straight to the next corner since the last check.
    pub(super) has_strayed: bool,
    /// The least metres that have been left to go.
    nearest: f32,
    /// The seconds without progress.
    pub(super) stalled: f32,
    /// The value of `stalled` when the walker last looked for the cause.
    diagnosed_at: f32,
    /// Whether the goal has moved since there was last any progress.
    pub(super) is_chasing: bool,
}

#[derive(Debug, Serialize, Deserialize)]
struct PlannedPath {
    goal: Goal,
    /// Where the walker is to stand. `None` until the goal has been looked up on the navmesh.
    end: Option<Waypoint>,
    corners: Corners,
    planned_revision: u32,
    setbacks: LazyBox<Setbacks>,
}

/// What has gone wrong on a walk.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Setbacks {
    /// The places at the goal where an agent turned out to be standing.
    taken: Vec<DVec2>,
    /// The places of the agents that block a passage and do not step aside.
    blockers: Vec<DVec2>,
    /// The seconds for which no path has been found on a navmesh that is being rebuilt.
    retried: f32,
    /// The reason why a long search has failed.
    failure: Option<String>,
}

impl SharedDefault for Setbacks {
    const DEFAULT: &'static Self =
        &Self { taken: Vec::new(), blockers: Vec::new(), retried: 0.0, failure: None };
}

/// Where to head in this tick.
#[derive(Clone, Copy)]
pub(super) struct SteeringTarget {
    pub(super) corner: DVec2,
    /// The metres that are left of the path.
    pub(super) remaining: f32,
    pub(super) is_last_leg: bool,
}

impl PathFollower {
    /// Returns a walk that is planned in its first step. `end` is where the goal is on the navmesh, if that is known.
    pub(super) fn new(goal: Goal, end: Option<Waypoint>, settings: WalkSettings) -> Self {
        let path = PlannedPath {
            goal,
            end,
            corners: Corners::default(),
            planned_revision: 0,
            setbacks: LazyBox::default(),
        };
        Self {
            path: Box::new(path),
            settings,
            next: None,
            is_last_leg: false,
            status: PlanStatus::Due(0.0),
            checked_revision: 0,
            since_check: 0.0,
            has_strayed: false,
            nearest: f32::MAX,
            stalled: 0.0,
            diagnosed_at: 0.0,
            is_chasing: false,
        }
    }

    /// Heads for where a goal has moved to. The walker keeps to its old path until it has the new one.
    pub(super) fn retarget(&mut self, goal: Goal, end: Option<Waypoint>, settings: WalkSettings) {
        self.path.goal = goal;
        self.path.end = end;
        if let Some(setbacks) = self.path.setbacks.if_allocated() {
            setbacks.taken.clear();
        }
        self.settings = settings;
        self.is_chasing = true;
        // A search that is under way ends first, or a far goal that keeps moving would never get a path.
        if matches!(self.status, PlanStatus::Done | PlanStatus::RejoinDue) {
            self.status = PlanStatus::Due(0.0);
        }
    }

    /// Starts the count of seconds without progress again.
    pub(super) fn reset_progress(&mut self) {
        self.nearest = f32::MAX;
        self.stalled = 0.0;
    }

    /// Returns true once in each `interval` seconds without progress.
    pub(super) fn is_diagnosis_due(&mut self, interval: f32) -> bool {
        let is_due = (self.stalled - self.diagnosed_at).abs() >= interval;
        if is_due {
            self.diagnosed_at = self.stalled;
        }
        is_due
    }

    /// Heads for another side of the thing or the seat that is the goal. Returns false if there is no other side.
    pub(super) fn try_another_side(&mut self, here: NavPoint, feet: Vec3, nav: NavQuery<'_>) -> bool {
        let path = &mut *self.path;
        let (Goal::Beside { .. } | Goal::Seat { .. }, Some(end)) = (path.goal, path.end) else {
            return false;
        };
        if path.setbacks.taken.contains(&end.at) {
            return false;
        }
        path.setbacks.taken.push(end.at);
        let Ok(side) = nav.resolve(path.goal, here, feet, &path.setbacks.taken) else { return false };
        // A walker that has to reach the thing waits rather than stand out of reach.
        if self.settings.must_arrive
            && matches!(path.goal, Goal::Beside { .. })
            && !nav.is_in_arms_reach(path.goal, nav.position_of(side))
        {
            return false;
        }
        path.end = Some(nav.mesh.waypoint(side));
        self.status = PlanStatus::Due(0.0);
        self.nearest = f32::MAX;
        true
    }

    /// Returns whether the walker may end its walk at `feet`, when someone stands where the walker was to stand.
    pub(super) fn may_stop_short(&self, feet: Vec3, nav: NavQuery<'_>) -> bool {
        !self.settings.must_arrive || nav.is_in_arms_reach(self.path.goal, feet)
    }

    /// Looks for a path that does not lead past an agent. If there is no such path, the walker keeps its old path.
    pub(super) fn avoid(&mut self, blocker: DVec2) {
        let blockers = &mut self.path.setbacks.blockers;
        if blockers.len() < MAX_BLOCKERS && blockers.iter().all(|known| known.distance(blocker) > 0.1) {
            blockers.push(blocker);
            self.status = PlanStatus::Due(0.0);
        }
    }

    pub(super) fn next_corner(&self) -> Option<Vec2> {
        self.next.map(|(corner, _)| corner.as_vec2())
    }

    /// Returns the corners that are still to come, ending with the goal.
    pub(super) fn corners(&self) -> impl Iterator<Item = Vec2> {
        // Most callers need only the first corner, which is stored inline.
        let later = self
            .next
            .into_iter()
            .flat_map(|_| self.path.corners.list.iter().rev().skip(1).map(|corner| corner.at));
        self.next.map(|(corner, _)| corner).into_iter().chain(later).map(|corner| corner.as_vec2())
    }

    /// Returns points along the path, `spacing` metres apart, each with the path's direction there.
    pub(super) fn samples(
        &self,
        mesh: &NavMesh,
        mut here: NavPoint,
        spacing: f32,
    ) -> impl Iterator<Item = (NavPoint, Vec2)> {
        let mut corners = self.corners().map(DVec2::from).peekable();
        std::iter::from_fn(move || {
            while corners.next_if(|corner| corner.distance(here.at) < 1e-3).is_some() {}
            let way = *corners.peek()? - here.at;
            let (next, wall) = mesh.raycast(here, here.at + way.clamp_length_max(spacing.into()));
            let sample = (std::mem::replace(&mut here, next), way.as_vec2().normalize_or_zero());
            wall.is_none().then_some(sample)
        })
    }

    /// Returns the direction in which the path leaves the next corner, or zero if the walker stops there.
    pub(super) fn direction_after_corner(&self) -> Vec2 {
        let Some(corner) = self.next_corner().filter(|_| !self.is_last_leg) else {
            return self.settings.onward;
        };
        // A rounded corner is several corners close together.
        let beyond = self
            .corners()
            .skip(1)
            .find(|other| other.distance(corner) > 1.0)
            .or_else(|| self.corners().last());
        beyond.map_or(Vec2::ZERO, |beyond| (beyond - corner).normalize_or_zero())
    }

    pub(super) fn end(&self) -> Option<Waypoint> {
        self.path.end
    }

    /// Drops the path. Call it when the walker has been put somewhere else, or is on another navmesh.
    pub(super) fn forget_path(&mut self) {
        self.next = None;
        self.path.end = None;
        self.status = PlanStatus::Due(0.0);
        self.reset_progress();
    }

    /// Moves the path with the platform that it lies on. The goal moves too if `is_aboard` says that it is on the platform.
    pub(super) fn carry(&mut self, before: Transform, now: Transform, is_aboard: impl Fn(Vec3) -> bool) {
        let path = &mut *self.path;
        if is_aboard(path.goal.position()) {
            path.goal.carry(before, now);
        }
        let corners = path.corners.list.iter_mut().map(|corner| (&mut corner.at, &mut corner.height));
        for (at, height) in corners.chain(path.end.as_mut().map(|end| (&mut end.at, &mut end.height))) {
            *at = now.level_to_world(before.level_to_local(*at));
            *height += now.position.y - before.position.y;
        }
        if self.next.is_some() {
            self.note_next();
        }
    }

    /// Returns where the path ends, if the path beyond the next corner is at most `metres` long.
    pub(super) fn end_within(&self, metres: f32) -> Option<DVec2> {
        let (next, beyond) = self.next?;
        (beyond <= metres).then(|| if self.is_last_leg { next } else { self.path.corners.list[0].at })
    }

    pub(super) fn pass_time(&mut self, seconds: f32) {
        self.since_check += seconds;
        self.stalled += seconds;
    }

    /// Passes the corners that have been reached, and returns where to head. Returns `None` while there is no path.
    /// `may_look_past` says whether the walker may cut a corner in this tick.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        here: NavPoint,
        speed: f32,
        mesh: &NavMesh,
        seconds: f32,
        may_look_past: bool,
    ) -> Option<SteeringTarget> {
        let (mut corner, mut beyond) = self.next?;
        self.pass_time(seconds);
        let is_check_due = (self.has_strayed || self.checked_revision != mesh.revision)
            && self.since_check >= CHECK_INTERVAL.max(STEPS_A_CHECK * seconds - self.stalled);
        let mut distance = here.at.distance(corner);
        let reached = (AT_CORNER * f64::from(mesh.body.radius / 0.3)).max(f64::from(speed * seconds));
        if is_check_due
            || (!self.is_last_leg && distance <= if may_look_past { LOOK_PAST.max(reached) } else { reached })
        {
            self.pass_corners(here, reached, is_check_due, mesh);
            (corner, beyond) = self.next?;
            distance = here.at.distance(corner);
        }

        let remaining = distance as f32 + beyond;
        // Squeezing up to an agent that blocks the way gains a little, which must not start the wait again.
        let enough = PROGRESS.min(speed) * (1.0 + self.stalled.min(3.0) / 2.0);
        if remaining < self.nearest - enough {
            self.nearest = remaining;
            self.diagnosed_at = 0.0;
            self.stalled = 0.0;
            self.is_chasing = false;
        }
        Some(SteeringTarget { corner, remaining, is_last_leg: self.is_last_leg })
    }

    #[inline(never)]
    fn pass_corners(&mut self, here: NavPoint, reached: f64, is_check_due: bool, mesh: &NavMesh) {
        let corners = &mut self.path.corners.list;
        let count = corners.len();
        let mut is_straight = false;
        while let [.., after, next] = corners[..] {
            let distance = here.at.distance(next.at);
            // The navmesh does not know the agents that the path goes round.
            let may_cut = (is_check_due && self.path.setbacks.blockers.is_empty()) || distance < LOOK_PAST;
            let sees_past = distance > reached && may_cut && mesh.is_straight(here, after.waypoint());
            if distance > reached && !sees_past {
                break;
            }
            corners.pop();
            is_straight = sees_past;
        }
        let next = corners[corners.len() - 1].waypoint();
        if corners.len() < count && self.path.planned_revision != mesh.revision {
            self.checked_revision = self.path.planned_revision;
            self.since_check = CHECK_INTERVAL;
        }
        self.note_next();
        if self.path.corners.is_next_coarse() && self.status == PlanStatus::Done {
            self.status = PlanStatus::RejoinDue;
        }
        if is_check_due {
            self.since_check = 0.0;
            self.has_strayed = false;
            self.checked_revision = mesh.revision;
            // Other agents may have pushed the walker round a corner, or a solid may have moved into the way.
            if !is_straight && self.status == PlanStatus::Done && !mesh.is_straight(here, next) {
                // A navmesh that has changed may have a better way altogether.
                self.status = if self.path.planned_revision == mesh.revision {
                    PlanStatus::RejoinDue
                } else {
                    PlanStatus::Due(0.0)
                };
            }
        }
    }

    /// Forgets most of a long path. See [`Corners::thin`].
    pub(super) fn thin(&mut self) {
        if self.path.setbacks.blockers.is_empty() {
            self.path.corners.thin();
        }
    }

    pub(super) fn prefetch(&self) {
        prefetch(&*self.path);
    }

    pub(super) fn prefetch_corners(&self) {
        if let Some(next) = self.path.corners.list.last() {
            prefetch(next);
        }
    }

    fn note_next(&mut self) {
        self.next = self.path.corners.list.last().map(|corner| (corner.at, corner.beyond));
        self.is_last_leg = self.path.corners.list.len() == 1;
    }
}
