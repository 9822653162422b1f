//! Steering round other agents.

use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Entity, World};

use super::avoidance::{OrcaLine, nearest_allowed};
use crate::base::{Scratch, pooled};
use crate::components::{Detail, Transform};
use crate::spatial::CellGrid;

/// Metres within which others count. It is also the size of the grid's cells.
const RANGE: f32 = 3.0;
const MAX_NEIGHBOURS: usize = 10;
/// Others this far above or below are on another floor.
const HEADROOM: f32 = 1.5;
/// Metres between two middles: what people like, and what they put up with in a jam.
const COMFORT: f32 = 0.6;
const SQUEEZE: f32 = 0.3;
/// Nobody comes nearer than this to someone who stands still.
const TOUCHING: f32 = 0.4;
/// Seconds without progress over which comfort gives way to squeezing.
const PATIENCE: std::ops::Range<f32> = 1.0..4.0;
/// The most that a walker bears off, in radians, for someone straight ahead.
const SIDESTEP: f32 = 0.6;

/// What others, and tasks, read of an agent's legs after its last step.
#[derive(Clone, Copy, Default)]
pub(crate) struct MoveState {
    pub(super) velocity: Vec2,
    pub(super) gives_way: bool,
    /// Whether it has yet to carry out its last order.
    pub(crate) is_busy: bool,
    /// Whether it goes straight on for some metres yet.
    pub(crate) is_cruising: bool,
    /// The ticks since then, for a far agent.
    pub(super) skipped: u8,
}

impl MoveState {
    pub(crate) fn forget_lag(&mut self) {
        self.skipped = 0;
    }

    /// The way that it would have gone in those ticks.
    pub(crate) fn lag(&self, seconds_per_tick: f32) -> Vec3 {
        let seconds = if self.gives_way { f32::from(self.skipped) * seconds_per_tick } else { 0.0 };
        (self.velocity * seconds).extend(0.0).xzy()
    }
}

#[derive(Clone, Copy)]
struct Member {
    index: u32,
    position: Vec3,
    velocity: Vec2,
    gives_way: bool,
}

/// Everyone as they were before anyone moved in this tick, or for far agents up to a few ticks ago.
#[derive(Default)]
pub(crate) struct NeighbourGrid {
    full: CellGrid<Member>,
    far: CellGrid<Member>,
    members: Vec<Member>,
}

impl NeighbourGrid {
    pub(super) fn gather(&mut self, world: &mut World, wanted: Detail) {
        self.members.clear();
        for (entity, &detail, move_state, transform) in
            world.query_mut::<(Entity, &Detail, &MoveState, &Transform)>()
        {
            if detail == wanted {
                let (index, position, MoveState { velocity, gives_way, .. }) =
                    (entity.id(), transform.position, *move_state);
                self.members.push(Member { index, position, velocity, gives_way });
            }
        }
        let sheet = if wanted == Detail::Far { &mut self.far } else { &mut self.full };
        sheet.fill(RANGE, &self.members, |member| member.position.xz());
    }

    pub(super) fn around(&self, me: Entity, position: Vec3) -> Neighbours {
        let mut near = Scratch::<Neighbour>::default();
        for sheet in [&self.full, &self.far] {
            if sheet.len() > 0 {
                sheet.query(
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
    fn at(offset: Vec2, &Member { index, velocity, gives_way, .. }: &Member, me: Entity) -> Self {
        if offset.length_squared() < 1e-6 {
            // Two in the very same place must part in opposite directions.
            let offset = Vec2::X * if index > me.id() { 0.01 } else { -0.01 };
            return Self { offset, distance: offset.length(), velocity, gives_way };
        }
        Self { offset, distance: offset.length(), velocity, gives_way }
    }
}

pooled!(Neighbour);

/// How often a walker must look round.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Closeness {
    /// It has just set off, or could press into someone who stands.
    #[default]
    Touching,
    Close,
    Roomy,
}

/// Those near one walker, nearest first, as offsets on the ground.
pub(super) struct Neighbours(Scratch<Neighbour>);

impl Neighbours {
    pub(super) fn anyone_on_the_move(&self) -> bool {
        self.0.iter().any(|other| other.gives_way)
    }

    pub(super) fn anyone_stands_at(&self, offset: Vec2) -> bool {
        self.0.iter().any(|other| !other.gives_way && other.offset.distance(offset) < COMFORT)
    }

    /// Whether a step would press into someone who stands still.
    pub(super) fn bar(&self, step: Vec2) -> bool {
        let presses = |other: &Neighbour| other.offset.distance(step) < TOUCHING.min(other.distance);
        self.0.iter().any(|other| !other.gives_way && presses(other))
    }

    /// The turn, in radians to the right, that takes a walker past the first person in its way.
    /// Without it, two who meet head on would each wait for the other to choose a side.
    pub(super) fn sidestep(&self, wanted: Vec2, remaining: f32) -> f32 {
        let ahead = wanted.normalize_or_zero();
        let in_the_way = self.0.iter().find(|other| {
            let along = other.offset.dot(ahead);
            let closing = (wanted - other.velocity).dot(ahead) > 0.3 * wanted.length();
            along > 0.0 && along < remaining && closing && ahead.perp_dot(other.offset).abs() < COMFORT
        });
        in_the_way.map_or(0.0, |other| {
            let is_oncoming = other.velocity.dot(ahead) < -0.1;
            let is_to_the_right = ahead.perp_dot(other.offset) > if is_oncoming { SQUEEZE } else { 0.05 };
            SIDESTEP * (1.0 - other.distance / RANGE) * if is_to_the_right { -1.0 } else { 1.0 }
        })
    }

    /// `stride` is the most metres that the walker goes between two roomy looks round.
    pub(super) fn closeness(&self, stride: f32) -> Closeness {
        let is_within = |other: &Neighbour, metres: f32| other.distance < metres + 1.5 * stride;
        match self.0.first() {
            _ if self.0.iter().any(|other| !other.gives_way && is_within(other, TOUCHING + 0.1)) => {
                Closeness::Touching
            }
            Some(nearest) if is_within(nearest, COMFORT) => Closeness::Close,
            _ => Closeness::Roomy,
        }
    }

    /// The velocity nearest to `wanted` that meets nobody, unless that is `wanted` itself.
    pub(super) fn avoid(&self, velocity: Vec2, wanted: Vec2, top_speed: f32, stalled: f32) -> Option<Vec2> {
        let impatience = ((stalled - PATIENCE.start) / (PATIENCE.end - PATIENCE.start)).clamp(0.0, 1.0);
        let (mut allowed, mut is_free) = ([OrcaLine::default(); MAX_NEIGHBOURS], true);
        for (allowed, other) in allowed.iter_mut().zip(self.0.iter()) {
            let (least, share) = if other.gives_way { (SQUEEZE, 0.5) } else { (TOUCHING + 0.02, 1.0) };
            let gap = COMFORT + (least - COMFORT) * impatience;
            *allowed = OrcaLine::by(other.offset, other.velocity, velocity, gap, share);
            is_free &= allowed.has(wanted);
        }
        (!is_free).then(|| {
            let chosen = nearest_allowed(&allowed[..self.0.len().min(MAX_NEIGHBOURS)], wanted, top_speed);
            if chosen.is_finite() { chosen } else { Vec2::ZERO }
        })
    }
}
