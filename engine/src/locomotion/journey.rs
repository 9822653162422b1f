//! Following a path, and noticing when that gets nowhere.

use glam::{DVec2, Vec2, Vec3};

use super::navmesh::Spot;
use super::{Goal, Terrain};

/// Metres from a corner at which the walker starts to look past it, and at which it has reached it.
const LOOK_PAST: f64 = 1.0;
const AT_CORNER: f64 = 0.15;
/// Seconds between checks that the next corner can still be walked to in a straight line.
const CHECK_INTERVAL: f32 = 0.5;
/// Metres nearer to the goal that count as progress.
const PROGRESS: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manner {
    /// Metres a second, if not the agent's own.
    pub(crate) speed: Option<f32>,
    /// Metres short of the goal at which it has arrived.
    pub(crate) within: f32,
    /// Another walk follows at once, so it does not slow down.
    pub(crate) carries_on: bool,
}

#[derive(Debug)]
pub(super) struct Journey {
    goal: Goal,
    pub(super) manner: Manner,
    /// The goal first and the next corner last, each with the length of the path beyond it.
    corners: Vec<(Spot, f64)>,
    /// Places beside the goal where someone turned out to be standing.
    taken: Vec<Spot>,
    mesh_version: u32,
    since_check: f32,
    nearest: f32,
    /// Seconds without progress.
    pub(super) stalled: f32,
    /// Whether the goal has moved since there was last any progress.
    pub(super) is_chasing: bool,
}

/// Where to head in this tick.
#[derive(Clone, Copy)]
pub(super) struct Bearing {
    pub(super) corner: DVec2,
    pub(super) end: DVec2,
    /// Metres along the path.
    pub(super) remaining: f32,
    pub(super) is_last_leg: bool,
}

impl Journey {
    pub(super) fn new(
        goal: Goal,
        manner: Manner,
        start: Spot,
        feet: Vec3,
        terrain: Terrain<'_>,
    ) -> Result<Self, String> {
        let mut journey = Self {
            goal,
            manner,
            corners: Vec::new(),
            taken: Vec::new(),
            mesh_version: terrain.version,
            since_check: 0.0,
            nearest: f32::MAX,
            stalled: 0.0,
            is_chasing: false,
        };
        journey.plan(start, terrain.resolve(goal, start, feet)?, terrain)?;
        Ok(journey)
    }

    /// Takes over the record of progress from the journey to where the same thing was before.
    pub(super) fn continuing(self, before: &Self) -> Self {
        Self { nearest: before.nearest, stalled: before.stalled, is_chasing: true, ..self }
    }

    /// Heads for another side of the thing that it walks up to. False if there is none, or no such thing.
    pub(super) fn try_another_side(&mut self, here: Spot, feet: Vec3, terrain: Terrain<'_>) -> bool {
        let Goal::Beside { thing, shape, gap } = self.goal else { return false };
        if self.taken.contains(&self.corners[0].0) {
            return false;
        }
        self.taken.push(self.corners[0].0);
        let side = terrain.beside(thing, shape, gap, (here, feet), &self.taken);
        let has_found = side.is_some_and(|side| self.plan(here, side, terrain).is_ok());
        if has_found {
            self.nearest = f32::MAX;
        }
        has_found
    }

    /// The corners that are still to come, ending with the goal.
    pub(super) fn corners(&self) -> impl Iterator<Item = Vec2> {
        self.corners.iter().rev().map(|(corner, _)| corner.at.as_vec2())
    }

    /// For when the walker has been put somewhere else.
    pub(super) fn forget_path(&mut self) {
        self.corners.clear();
    }

    pub(super) fn advance(
        &mut self,
        here: Spot,
        feet: Vec3,
        speed: f32,
        terrain: Terrain<'_>,
        seconds: f32,
    ) -> Result<Bearing, String> {
        if self.mesh_version != terrain.version || self.corners.is_empty() {
            *self = Self::new(self.goal, self.manner, here, feet, terrain)?;
        }
        self.since_check += seconds;
        let is_check_due = self.since_check >= CHECK_INTERVAL;
        while let [.., (after, _), (next, _)] = self.corners[..] {
            let distance = here.at.distance(next.at);
            let is_worth_a_look = is_check_due || distance < LOOK_PAST;
            if distance > AT_CORNER.max(f64::from(speed * seconds))
                && !(is_worth_a_look && terrain.mesh.is_straight(here, after))
            {
                break;
            }
            self.corners.pop();
        }
        if is_check_due {
            self.since_check = 0.0;
            // Others may have pushed it round a corner.
            if !terrain.mesh.is_straight(here, self.corners[self.corners.len() - 1].0) {
                self.plan(here, self.corners[0].0, terrain)?;
            }
        }

        let (corner, beyond) = self.corners[self.corners.len() - 1];
        let remaining = (here.at.distance(corner.at) + beyond) as f32;
        self.stalled += seconds;
        if remaining < self.nearest - PROGRESS.min(speed) {
            (self.nearest, self.stalled, self.is_chasing) = (remaining, 0.0, false);
        }
        Ok(Bearing {
            corner: corner.at,
            end: self.corners[0].0.at,
            remaining,
            is_last_leg: self.corners.len() == 1,
        })
    }

    /// Leaves at least the goal in `corners`.
    fn plan(&mut self, start: Spot, end: Spot, terrain: Terrain<'_>) -> Result<(), String> {
        let turns = terrain.mesh.turns_between(start, end).ok_or("there is no way there")?;
        self.corners = vec![(end, 0.0)];
        for turn in turns.into_iter().rev() {
            let (after, beyond) = self.corners[self.corners.len() - 1];
            self.corners.push((turn, beyond + turn.at.distance(after.at)));
        }
        Ok(())
    }
}
