//! Following a path, and noticing when that gets nowhere.

use glam::{DVec2, Vec2, Vec3};

use super::navmesh::NavPoint;
use super::{Goal, NavQuery};

/// Metres from a corner at which the walker starts to look past it, and at which it has reached it.
pub(super) const LOOK_PAST: f64 = 1.0;
const AT_CORNER: f64 = 0.15;
/// Seconds between checks that the next corner can still be walked to in a straight line.
const CHECK_INTERVAL: f32 = 0.5;
/// Metres nearer to the goal that count as progress.
const PROGRESS: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WalkSettings {
    /// Metres a second, if not the agent's own.
    pub(crate) speed: Option<f32>,
    /// Metres short of the goal at which it has arrived.
    pub(crate) within: f32,
    /// Another walk follows at once, so it does not slow down.
    pub(crate) carries_on: bool,
}

/// What each step needs of it is kept here, and the rest apart.
#[derive(Debug)]
pub(super) struct PathFollower {
    way: Box<Way>,
    pub(super) manner: WalkSettings,
    /// The next corner, with the length of the path beyond it. `None` until the path is planned.
    next: Option<(DVec2, f32)>,
    is_last_leg: bool,
    mesh_version: u32,
    since_check: f32,
    /// Whether it has gone anywhere but straight to the next corner since then.
    pub(super) has_strayed: bool,
    nearest: f32,
    /// Seconds without progress.
    pub(super) stalled: f32,
    /// Whether the goal has moved since there was last any progress.
    pub(super) is_chasing: bool,
}

#[derive(Debug)]
struct Way {
    goal: Goal,
    /// The goal first and the next corner last, each with the length of the path beyond it.
    corners: Vec<(NavPoint, f64)>,
    /// Places beside the goal where someone turned out to be standing.
    taken: Vec<NavPoint>,
}

/// Where to head in this tick.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    pub(super) corner: DVec2,
    /// Metres along the path.
    pub(super) remaining: f32,
    pub(super) is_last_leg: bool,
}

impl PathFollower {
    pub(super) fn new(
        goal: Goal,
        manner: WalkSettings,
        start: NavPoint,
        feet: Vec3,
        nav: NavQuery<'_>,
    ) -> Result<Self, String> {
        Self::between(start, nav.resolve(goal, start, feet)?, goal, manner, nav)
    }

    /// For a goal that is known to be at `end`.
    pub(super) fn between(
        start: NavPoint,
        end: NavPoint,
        goal: Goal,
        manner: WalkSettings,
        nav: NavQuery<'_>,
    ) -> Result<Self, String> {
        let mut follower = Self {
            way: Box::new(Way { goal, corners: Vec::new(), taken: Vec::new() }),
            manner,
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

    /// Takes over the record of progress from the path to the same thing's earlier position.
    pub(super) fn continuing(self, before: &Self) -> Self {
        Self { nearest: before.nearest, stalled: before.stalled, is_chasing: true, ..self }
    }

    /// Heads for another side of the thing that it walks up to. False if there is none, or no such thing.
    pub(super) fn try_another_side(&mut self, here: NavPoint, feet: Vec3, nav: NavQuery<'_>) -> bool {
        let Goal::Beside { thing, shape, gap } = self.way.goal else { return false };
        if self.way.taken.contains(&self.way.corners[0].0) {
            return false;
        }
        self.way.taken.push(self.way.corners[0].0);
        let side = nav.beside(thing, shape, gap, (here, feet), &self.way.taken);
        let has_found = side.is_some_and(|side| self.plan(here, side, nav).is_ok());
        if has_found {
            self.nearest = f32::MAX;
        }
        has_found
    }

    pub(super) fn next_corner(&self) -> Option<Vec2> {
        self.next.map(|(corner, _)| corner.as_vec2())
    }

    /// The corners that are still to come, ending with the goal.
    pub(super) fn corners(&self) -> impl Iterator<Item = Vec2> {
        // Most who ask need only the first.
        let later = self
            .next
            .into_iter()
            .flat_map(|_| self.way.corners.iter().rev().skip(1).map(|(corner, _)| corner.at));
        self.next.map(|(corner, _)| corner).into_iter().chain(later).map(|corner| corner.as_vec2())
    }

    /// For when the walker has been put somewhere else.
    pub(super) fn forget_path(&mut self) {
        self.next = None;
    }

    /// Where it ends, if that is within these metres along the path.
    pub(super) fn end_within(&self, metres: f32) -> Option<DVec2> {
        let (next, beyond) = self.next?;
        (beyond <= metres).then(|| if self.is_last_leg { next } else { self.way.corners[0].0.at })
    }

    pub(super) fn pass_time(&mut self, seconds: f32) {
        self.since_check += seconds;
        self.stalled += seconds;
    }

    /// `looks_round` says whether this is one of the ticks in which the walker may look past a corner.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        (here, feet): (NavPoint, Vec3),
        speed: f32,
        nav: NavQuery<'_>,
        (seconds, looks_round): (f32, bool),
    ) -> Result<Bearing, String> {
        if self.mesh_version != nav.version || self.next.is_none() {
            *self = Self::new(self.way.goal, self.manner, here, feet, nav)?;
        }
        self.pass_time(seconds);
        let is_check_due = self.has_strayed && self.since_check >= CHECK_INTERVAL;
        let (mut corner, mut beyond) = self.next.unwrap_or_default();
        let mut distance = here.at.distance(corner);
        let reached = AT_CORNER.max(f64::from(speed * seconds));
        if is_check_due
            || (!self.is_last_leg && distance <= if looks_round { LOOK_PAST.max(reached) } else { reached })
        {
            self.pass_corners(here, reached, is_check_due, nav)?;
            (corner, beyond) = self.next.unwrap_or_default();
            distance = here.at.distance(corner);
        }

        let remaining = distance as f32 + beyond;
        // Squeezing up to whoever blocks the way gains a little, which must not start the wait again.
        let enough = PROGRESS.min(speed) * (1.0 + self.stalled.min(3.0) / 2.0);
        if remaining < self.nearest - enough {
            (self.nearest, self.stalled, self.is_chasing) = (remaining, 0.0, false);
        }
        Ok(Bearing { corner, remaining, is_last_leg: self.is_last_leg })
    }

    #[inline(never)]
    fn pass_corners(
        &mut self,
        here: NavPoint,
        reached: f64,
        is_check_due: bool,
        nav: NavQuery<'_>,
    ) -> Result<(), String> {
        let (corners, mut is_straight) = (&mut self.way.corners, false);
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
        let (next, end) = (corners[corners.len() - 1].0, corners[0].0);
        self.note_next();
        if is_check_due {
            (self.since_check, self.has_strayed) = (0.0, false);
            // Others may have pushed it round a corner.
            if !is_straight && !nav.mesh.is_straight(here, next) {
                self.plan(here, end, nav)?;
            }
        }
        Ok(())
    }

    /// Leaves at least the goal in `corners`.
    fn plan(&mut self, start: NavPoint, end: NavPoint, nav: NavQuery<'_>) -> Result<(), String> {
        let turns = nav.mesh.turns_between(start, end).ok_or("there is no way there")?;
        let corners = &mut self.way.corners;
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
        self.next = self.way.corners.last().map(|&(corner, beyond)| (corner.at, beyond as f32));
        self.is_last_leg = self.way.corners.len() == 1;
    }
}
