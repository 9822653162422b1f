//! Finds a walker's neighbours, and steers the walker round them.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Entity, Query, With, Without, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::avoidance::{OrcaLine, nearest_allowed};
use crate::base::{Clock, Scratch, ThingId, Tick, pooled};
use crate::components::{Near, Segment, Transform, far_period};
use crate::spatial::CellGrid;

/// The distance in metres within which other agents are neighbours. It is also the size of the grid's cells.
pub(super) const RANGE: f32 = 3.0;
/// The same distance for a far agent, which need not give way as early to look natural.
pub(super) const FAR_RANGE: f32 = 2.0;
const MAX_NEIGHBOURS: usize = 10;
/// An agent that is this many metres above or below is on another floor.
const HEADROOM: f32 = 1.5;
/// The gap between two walkers' centres that they put up with in a jam, as a share of the sum of their radii.
const JAM_GAP: f32 = 0.5;
/// The gap into which no walker steps towards another, as a share of the sum of their radii.
const PRESSING_GAP: f32 = 0.42;
/// The least gap between a walker and an agent that stands still, as a share of the sum of their radii.
const STANDING_GAP: f32 = 2.0 / 3.0;
/// The seconds without progress after which a walker slips past other walkers with hardly any gap, so that no jam lasts.
pub(super) const SLIP_AFTER: f32 = 10.0;
/// The most metres between two talkers that a walker does not pass between, and the metres that it keeps from them.
const TALK_RANGE: f32 = 3.0;
const TALK_GAP: f32 = 0.3;
/// The seconds without progress over which the gap shrinks from the sum of the radii to the least that is allowed.
const PATIENCE: std::ops::Range<f32> = 1.0..4.0;
/// The most that a walker turns aside, in radians, for a neighbour that is straight ahead.
const MAX_SIDESTEP: f32 = 0.6;

/// What a walker can expect of another agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Stance {
    /// The agent stays put: it sits, turns, or is moved by the player or the game.
    #[default]
    Fixed,
    /// The agent stands, and steps aside if it is asked to.
    Idle,
    /// The agent has nowhere to go, but avoids walkers as they avoid it.
    GivingWay,
    Walking,
}

impl Stance {
    fn gives_way(self) -> bool {
        matches!(self, Self::GivingWay | Self::Walking)
    }
}

/// The state of an agent's movement after its last step, which other agents and tasks read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct MoveState {
    /// Metres a second, as (x, z), relative to whatever carries the agent.
    pub(crate) velocity: Vec2,
    pub(super) radius: f32,
    pub(super) stance: Stance,

    /// Whether the agent will go straight on for some metres yet.
    pub(super) is_cruising: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct GridAgent {
    index: u32,
    position: Vec3,
    velocity: Vec2,
    radius: f32,
    stance: Stance,
}

/// A grid of all agents as they were before any moved in this tick. The far agents' grid is rebuilt once
/// in each period of far turns, and its agents are taken to have gone straight on since.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct NeighbourGrid {
    full: CellGrid<GridAgent>,
    far: CellGrid<GridAgent>,
    far_built: Tick,
    /// The seconds since the far grid was built.
    far_age: f32,
    /// The middle of each pair of talkers that stand near each other, with half their distance.
    talks: CellGrid<(Vec3, f32)>,
}

fn fill<Q: Query>(grid: &mut CellGrid<GridAgent>, world: &World, clock: Clock) {
    let mut query = world.query::<With<(Entity, &MoveState, &Transform, &Segment), Q>>();
    let agents =
        query.iter().map(|(entity, &MoveState { velocity, radius, stance, .. }, &transform, segment)| {
            let position = segment.transform_at(transform, clock.now(), 0.0).position;
            GridAgent { index: entity.id(), position, velocity, radius, stance }
        });
    grid.fill(RANGE, &agents.collect::<Vec<_>>(), |agent| agent.position.xz());
}

impl NeighbourGrid {
    pub(super) fn rebuild(&mut self, world: &World, clock: Clock) {
        fill::<With<(), &Near>>(&mut self.full, world, clock);
        // The far grid of the sight index is rebuilt in turn 0, and one tick should not have to rebuild both.
        let period = far_period(clock);
        if period.turn() == period.turns() / 2 {
            fill::<Without<(), &Near>>(&mut self.far, world, clock);
            self.far_built = clock.now();
        }
        self.far_age = clock.seconds_since(self.far_built);
    }

    pub(super) fn note_talkers(&mut self, world: &World, talkers: impl Iterator<Item = [ThingId; 2]>) {
        let middle = |pair: [ThingId; 2]| {
            let [one, other] = pair.map(|agent| {
                let is_standing = !world.get::<&MoveState>(agent.0).ok()?.stance.gives_way();
                agent.position_in(world).filter(|_| is_standing)
            });
            let (one, other) = one.zip(other).filter(|(one, other)| one.distance(*other) <= TALK_RANGE)?;
            Some((one.midpoint(other), one.distance(other) / 2.0))
        };
        let middles: Vec<_> = talkers.filter_map(middle).collect();
        if !middles.is_empty() || self.talks.len() > 0 {
            self.talks.fill(RANGE, &middles, |(middle, _)| middle.xz());
        }
    }

    pub(super) fn prefetch_around(&self, position: Vec3) {
        self.far.prefetch((position.xz() - FAR_RANGE, position.xz() + FAR_RANGE));
    }

    /// Returns whether a body at `place` would touch any agent but the one at `except`.
    pub(super) fn is_taken(&self, place: Vec3, radius: f32, except: Vec3) -> bool {
        let near = self.around(Entity::DANGLING, place, radius, RANGE);
        near.agents
            .iter()
            .any(|other| other.distance < other.gap && other.offset.distance((except - place).xz()) > 0.05)
    }

    /// Returns the agents within `range` metres of a walker of this `radius`.
    pub(super) fn around(&self, me: Entity, position: Vec3, radius: f32, range: f32) -> Neighbours {
        let mut near = Scratch::<Neighbour>::default();
        for (grid, age) in [(&self.full, 0.0), (&self.far, self.far_age)] {
            if grid.len() > 0 {
                grid.query(
                    (position.xz() - range, position.xz() + range),
                    |other| {
                        ((other.position - position).xz().length_squared() < range * range)
                            & (other.index != me.id())
                    },
                    #[inline(always)]
                    |other| {
                        let offset = other.position - position;
                        if offset.y.abs() < HEADROOM {
                            near.push(Neighbour::at(offset.xz() + other.velocity * age, other, me, radius));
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
        let mut talks = SmallVec::new();
        if self.talks.len() > 0 {
            let is_near = |(middle, _): &(Vec3, f32)| {
                middle.distance(position) < RANGE + 1.0 && (middle.y - position.y).abs() < HEADROOM
            };
            self.talks.query(
                (position.xz() - RANGE - 1.0, position.xz() + RANGE + 1.0),
                is_near,
                |&(middle, half)| {
                    talks.push(((middle - position).xz(), half + TALK_GAP));
                },
            );
        }
        Neighbours { agents: near, talks }
    }
}

pub(super) struct Neighbour {
    pub(super) index: u32,
    pub(super) offset: Vec2,
    pub(super) stance: Stance,
    distance: f32,
    velocity: Vec2,
    /// The metres that the walker likes to keep from this neighbour's centre: the sum of their radii.
    gap: f32,
}

impl Neighbour {
    fn at(
        offset: Vec2,
        &GridAgent { index, velocity, radius, stance, .. }: &GridAgent,
        me: Entity,
        own_radius: f32,
    ) -> Self {
        // Two agents in the very same place must part in opposite directions.
        let offset = if offset.length_squared() < 1e-6 {
            Vec2::X * if index > me.id() { 0.01 } else { -0.01 }
        } else {
            offset
        };
        // An agent that has not yet taken a step, or that the game moves, counts as being of the walker's size.
        let gap = own_radius + if radius > 0.0 { radius } else { own_radius };
        Self { index, offset, stance, distance: offset.length(), velocity, gap }
    }
}

pooled!(Neighbour);

/// Standing agents and conversations that together block a walker's heading.
pub(super) struct GroupAhead {
    /// The least turns, in radians, that lead past the group: one negative and one positive.
    pub(super) turns: [f32; 2],
    /// The metres to the nearest part of the group that is in the way.
    pub(super) distance: f32,
    /// The entity index of the nearest agent in the way, if that agent would step aside.
    pub(super) idler: Option<u32>,
}

/// How close a walker is to its neighbours, which decides how often it must check them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Closeness {
    /// The walker has just set off, or could press into an agent that stands still.
    #[default]
    Touching,
    Close,
    Roomy,
}

/// The agents near one walker, nearest first, with their offsets on the ground.
pub(super) struct Neighbours {
    agents: Scratch<Neighbour>,
    /// The offset and the radius of the space between each pair of talkers.
    talks: SmallVec<[(Vec2, f32); 2]>,
}

impl Neighbours {
    pub(super) fn anyone_on_the_move(&self) -> bool {
        self.agents.iter().any(|other| other.stance.gives_way())
    }

    pub(super) fn anyone_is_walking(&self) -> bool {
        self.agents.iter().any(|other| other.stance == Stance::Walking)
    }

    /// Returns the agents that are close to a walker and not behind it.
    pub(super) fn blockers(&self, heading: Vec2) -> impl Iterator<Item = &Neighbour> {
        self.agents
            .iter()
            .filter(move |other| other.distance < 1.6 * other.gap && other.offset.dot(heading) > 0.0)
    }

    /// Finds the standing agents and the conversations that block a heading before the walker's goal.
    #[inline]
    pub(super) fn group_ahead(&self, heading: Vec2, remaining: f32) -> Option<GroupAhead> {
        let standing = self.agents.iter().filter(|other| !other.stance.gives_way());
        let discs = standing
            .map(|other| (other.offset, other.gap, (other.stance == Stance::Idle).then_some(other.index)));
        let discs = discs.chain(self.talks.iter().map(|&(offset, radius)| (offset, radius, None)));
        // A walker that is bound for the group, or for a place in it, does not go round.
        let discs = discs
            .filter(|&(offset, radius, _)| offset.dot(heading) > 0.0 && offset.length() + radius < remaining);
        let (first, _, idler) =
            discs.clone().find(|&(offset, radius, _)| heading.perp_dot(offset).abs() < radius)?;
        let arcs: SmallVec<[[f32; 2]; 16]> = discs
            .map(|(offset, radius, _)| {
                let half = (1.05 * radius / offset.length()).min(0.97).asin();
                [-half, half].map(|side| heading.angle_to(offset) + side)
            })
            .collect();
        let mut turns = [0.0_f32; 2];
        while let Some(arc) = arcs
            .iter()
            .find(|arc| arc[0] <= turns[1] && arc[1] >= turns[0] && (arc[0] < turns[0] || arc[1] > turns[1]))
        {
            turns = [turns[0].min(arc[0]), turns[1].max(arc[1])];
        }
        Some(GroupAhead { turns, distance: first.length(), idler })
    }

    pub(super) fn anyone_stands_at(&self, offset: Vec2) -> bool {
        self.agents.iter().any(|other| !other.stance.gives_way() && other.offset.distance(offset) < other.gap)
    }

    /// Returns whether a step of `seconds` would press into an agent that stands still, or into another walker.
    pub(super) fn blocks_step(&self, step: Vec2, seconds: f32, is_slipping: bool) -> bool {
        self.agents.iter().take_while(|other| other.distance < 2.0 * other.gap + step.length()).any(|other| {
            let (offset, least) = match other.stance.gives_way() {
                true if is_slipping => return false,
                true => (other.offset + other.velocity * seconds, PRESSING_GAP),
                false => (other.offset, STANDING_GAP),
            };
            offset.distance(step) < (least * other.gap).min(offset.length())
        })
    }

    /// Returns the turn, in radians to the right, that takes a walker past the first agent in its way. Without this
    /// turn, two walkers who meet head on would each wait for the other to choose a side.
    pub(super) fn sidestep(&self, wanted: Vec2, remaining: f32) -> f32 {
        let ahead = wanted.normalize_or_zero();
        let in_the_way = self.agents.iter().find(|other| {
            let along = other.offset.dot(ahead);
            let closing = (wanted - other.velocity).dot(ahead) > 0.3 * wanted.length();
            along > 0.0 && along < remaining && closing && ahead.perp_dot(other.offset).abs() < other.gap
        });
        in_the_way.map_or(0.0, |other| {
            let is_oncoming = other.velocity.dot(ahead) < -0.1;
            let is_to_the_right =
                ahead.perp_dot(other.offset) > if is_oncoming { JAM_GAP * other.gap } else { 0.05 };
            MAX_SIDESTEP * (1.0 - other.distance / RANGE) * if is_to_the_right { -1.0 } else { 1.0 }
        })
    }

    /// Returns how close the walker is to its neighbours. `stride` is the most metres that the walker goes between two
    /// checks at `Closeness::Roomy`.
    pub(super) fn closeness(&self, stride: f32) -> Closeness {
        let is_within = |other: &Neighbour, metres: f32| other.distance < metres + 1.5 * stride;
        match self.agents.first() {
            _ if self.agents.iter().any(|other| {
                !other.stance.gives_way() && is_within(other, STANDING_GAP * other.gap + 0.1)
            }) =>
            {
                Closeness::Touching
            }
            Some(nearest) if is_within(nearest, nearest.gap) => Closeness::Close,
            _ => Closeness::Roomy,
        }
    }

    /// Returns the velocity nearest to `wanted` that avoids every neighbour, or `None` if `wanted` already does.
    /// `stalled` is the walker's seconds without progress.
    pub(super) fn avoid(&self, velocity: Vec2, wanted: Vec2, top_speed: f32, stalled: f32) -> Option<Vec2> {
        let impatience = ((stalled - PATIENCE.start) / (PATIENCE.end - PATIENCE.start)).clamp(0.0, 1.0);
        let mut lines = [OrcaLine::default(); MAX_NEIGHBOURS];
        let mut is_free = true;
        for (line, other) in lines.iter_mut().zip(self.agents.iter()) {
            let (least, share) = match other.stance {
                Stance::Walking | Stance::GivingWay if stalled > SLIP_AFTER => (JAM_GAP / 4.0, 0.5),
                Stance::Walking | Stance::GivingWay => (JAM_GAP, 0.5),
                Stance::Fixed | Stance::Idle => (STANDING_GAP + 0.03, 1.0),
            };
            let gap = other.gap * (1.0 + (least - 1.0) * impatience);
            *line = OrcaLine::for_neighbour(other.offset, other.velocity, velocity, gap, share);
            is_free &= line.allows(wanted);
        }
        (!is_free).then(|| {
            let chosen = nearest_allowed(&lines[..self.agents.len().min(MAX_NEIGHBOURS)], wanted, top_speed);
            if chosen.is_finite() { chosen } else { Vec2::ZERO }
        })
    }
}
