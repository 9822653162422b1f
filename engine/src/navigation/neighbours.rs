//! Finds a walker's neighbours, and steers the walker round them.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Entity, World};

use super::avoidance::{OrcaLine, nearest_allowed};
use crate::base::{Scratch, pooled};
use crate::components::{Detail, Transform};
use crate::spatial::CellGrid;

/// The distance in metres within which other agents are neighbours. It is also the size of the grid's cells.
const RANGE: f32 = 3.0;
const MAX_NEIGHBOURS: usize = 10;
/// An agent that is this many metres above or below is on another floor.
const HEADROOM: f32 = 1.5;
/// The metres that walkers like to keep between their centres.
const COMFORTABLE_GAP: f32 = 0.6;
/// The metres between their centres that walkers put up with in a jam.
const JAM_GAP: f32 = 0.3;
/// The least metres between the centres of a walker and an agent that stands still.
const STANDING_GAP: f32 = 0.4;
/// The seconds without progress over which the gap shrinks from `COMFORTABLE_GAP` to the least that is allowed.
const PATIENCE: std::ops::Range<f32> = 1.0..4.0;
/// The most that a walker turns aside, in radians, for a neighbour that is straight ahead.
const MAX_SIDESTEP: f32 = 0.6;

/// The state of an agent's movement after its last step, which other agents and tasks read.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveState {
    pub(super) velocity: Vec2,
    pub(super) gives_way: bool,
    /// Whether the agent has yet to carry out its last order.
    pub(crate) is_busy: bool,
    /// Whether the agent will go straight on for some metres yet.
    pub(crate) is_cruising: bool,
    /// The ticks since the agent's last step. Only a far agent skips ticks.
    pub(super) skipped: u8,
}

impl MoveState {
    pub(crate) fn forget_lag(&mut self) {
        self.skipped = 0;
    }

    /// Returns the offset by which the agent would have moved in the ticks that it skipped.
    pub(crate) fn lag(&self, seconds_per_tick: f32) -> Vec3 {
        let seconds = if self.gives_way { f32::from(self.skipped) * seconds_per_tick } else { 0.0 };
        (self.velocity * seconds).extend(0.0).xzy()
    }
}

#[derive(Clone, Copy)]
struct GridAgent {
    index: u32,
    position: Vec3,
    velocity: Vec2,
    gives_way: bool,
}

/// A grid of all agents as they were before any moved in this tick. A far agent's entry may be a few ticks old.
#[derive(Default)]
pub(crate) struct NeighbourGrid {
    full: CellGrid<GridAgent>,
    far: CellGrid<GridAgent>,
    agents: Vec<GridAgent>,
}

impl NeighbourGrid {
    pub(super) fn rebuild(&mut self, world: &mut World, wanted: Detail) {
        self.agents.clear();
        for (entity, &detail, move_state, transform) in
            world.query_mut::<(Entity, &Detail, &MoveState, &Transform)>()
        {
            if detail == wanted {
                let MoveState { velocity, gives_way, .. } = *move_state;
                self.agents.push(GridAgent {
                    index: entity.id(),
                    position: transform.position,
                    velocity,
                    gives_way,
                });
            }
        }
        let grid = if wanted == Detail::Far { &mut self.far } else { &mut self.full };
        grid.fill(RANGE, &self.agents, |agent| agent.position.xz());
    }

    pub(super) fn around(&self, me: Entity, position: Vec3) -> Neighbours {
        let mut near = Scratch::<Neighbour>::default();
        for grid in [&self.full, &self.far] {
            if grid.len() > 0 {
                grid.query(
                    (position.xz() - RANGE, position.xz() + RANGE),
                    |other| {
                        ((other.position - position).xz().length_squared() < RANGE * RANGE)
                            & (other.index != me.id())
                    },
                    #[inline(always)]
                    |other| {
                        let offset = other.position - position;
                        if offset.y.abs() < HEADROOM {
                            near.push(Neighbour::at(offset.xz(), other, me));
                        }
                    },
                );
            }
        }
        let order = |other: &Neighbour| [other.offset.x, other.offset.y, other.velocity.x, other.velocity.y];
        near.sort_unstable_by(|a, b| {
            // The bits of a positive float sort as the float does.
            let by_distance = a.distance.to_bits().cmp(&b.distance.to_bits());
            by_distance.then_with(|| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal))
        });
        Neighbours(near)
    }
}

struct Neighbour {
    offset: Vec2,
    distance: f32,
    velocity: Vec2,
    gives_way: bool,
}

impl Neighbour {
    fn at(offset: Vec2, &GridAgent { index, velocity, gives_way, .. }: &GridAgent, me: Entity) -> Self {
        if offset.length_squared() < 1e-6 {
            // Two agents in the very same place must part in opposite directions.
            let offset = Vec2::X * if index > me.id() { 0.01 } else { -0.01 };
            return Self { offset, distance: offset.length(), velocity, gives_way };
        }
        Self { offset, distance: offset.length(), velocity, gives_way }
    }
}

pooled!(Neighbour);

/// How close a walker is to its neighbours, which decides how often it must check them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Closeness {
    /// The walker has just set off, or could press into an agent that stands still.
    #[default]
    Touching,
    Close,
    Roomy,
}

/// The agents near one walker, nearest first, with their offsets on the ground.
pub(super) struct Neighbours(Scratch<Neighbour>);

impl Neighbours {
    pub(super) fn anyone_on_the_move(&self) -> bool {
        self.0.iter().any(|other| other.gives_way)
    }

    pub(super) fn anyone_stands_at(&self, offset: Vec2) -> bool {
        self.0.iter().any(|other| !other.gives_way && other.offset.distance(offset) < COMFORTABLE_GAP)
    }

    /// Returns whether a step would press into an agent that stands still.
    pub(super) fn blocks_step(&self, step: Vec2) -> bool {
        let presses = |other: &Neighbour| other.offset.distance(step) < STANDING_GAP.min(other.distance);
        self.0.iter().any(|other| !other.gives_way && presses(other))
    }

    /// Returns the turn, in radians to the right, that takes a walker past the first agent in its way. Without this
    /// turn, two walkers who meet head on would each wait for the other to choose a side.
    pub(super) fn sidestep(&self, wanted: Vec2, remaining: f32) -> f32 {
        let ahead = wanted.normalize_or_zero();
        let in_the_way = self.0.iter().find(|other| {
            let along = other.offset.dot(ahead);
            let closing = (wanted - other.velocity).dot(ahead) > 0.3 * wanted.length();
            along > 0.0
                && along < remaining
                && closing
                && ahead.perp_dot(other.offset).abs() < COMFORTABLE_GAP
        });
        in_the_way.map_or(0.0, |other| {
            let is_oncoming = other.velocity.dot(ahead) < -0.1;
            let is_to_the_right = ahead.perp_dot(other.offset) > if is_oncoming { JAM_GAP } else { 0.05 };
            MAX_SIDESTEP * (1.0 - other.distance / RANGE) * if is_to_the_right { -1.0 } else { 1.0 }
        })
    }

    /// Returns how close the walker is to its neighbours. `stride` is the most metres that the walker goes between two
    /// checks at `Closeness::Roomy`.
    pub(super) fn closeness(&self, stride: f32) -> Closeness {
        let is_within = |other: &Neighbour, metres: f32| other.distance < metres + 1.5 * stride;
        match self.0.first() {
            _ if self.0.iter().any(|other| !other.gives_way && is_within(other, STANDING_GAP + 0.1)) => {
                Closeness::Touching
            }
            Some(nearest) if is_within(nearest, COMFORTABLE_GAP) => Closeness::Close,
            _ => Closeness::Roomy,
        }
    }

    /// Returns the velocity nearest to `wanted` that avoids every neighbour, or `None` if `wanted` already does.
    /// `stalled` is the walker's seconds without progress.
    pub(super) fn avoid(&self, velocity: Vec2, wanted: Vec2, top_speed: f32, stalled: f32) -> Option<Vec2> {
        let impatience = ((stalled - PATIENCE.start) / (PATIENCE.end - PATIENCE.start)).clamp(0.0, 1.0);
        let mut lines = [OrcaLine::default(); MAX_NEIGHBOURS];
        let mut is_free = true;
        for (line, other) in lines.iter_mut().zip(self.0.iter()) {
            let (least, share) = if other.gives_way { (JAM_GAP, 0.5) } else { (STANDING_GAP + 0.02, 1.0) };
            let gap = COMFORTABLE_GAP + (least - COMFORTABLE_GAP) * impatience;
            *line = OrcaLine::for_neighbour(other.offset, other.velocity, velocity, gap, share);
            is_free &= line.allows(wanted);
        }
        (!is_free).then(|| {
            let chosen = nearest_allowed(&lines[..self.0.len().min(MAX_NEIGHBOURS)], wanted, top_speed);
            if chosen.is_finite() { chosen } else { Vec2::ZERO }
        })
    }
}
