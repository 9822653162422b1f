//! Steering round other agents.

use std::borrow::Cow;

use dodgy_2d::{Agent, AvoidanceOptions};
use glam::{Vec2, Vec3, Vec3Swizzles};
use hecs::{Entity, World};

use super::Walker;
use crate::world::Transform;

/// Metres within which others count. It is also the size of the grid's cells.
const RANGE: f32 = 3.0;
const MOST_NEIGHBOURS: usize = 10;
/// Others this far above or below are on another floor.
const HEADROOM: f32 = 1.5;
/// Metres between two middles: what people like, and what they put up with in a jam.
const COMFORT: f32 = 0.6;
const SQUEEZE: f32 = 0.3;
/// Nobody comes nearer than this to someone who stands still.
const TOUCHING: f32 = 0.4;
/// Seconds without progress over which comfort gives way to squeezing.
const PATIENCE: std::ops::Range<f32> = 1.0..4.0;
/// Seconds ahead in which a collision is avoided, and in which an overlap is undone.
const HORIZON: f32 = 1.2;
const SEPARATION_SECONDS: f32 = 0.3;
/// The most that a walker bears off, in radians, for someone straight ahead.
const SIDESTEP: f32 = 0.6;

#[derive(Clone, Copy)]
struct Member {
    cell: (i32, i32),
    entity: Entity,
    position: Vec3,
    velocity: Vec2,
    gives_way: bool,
}

/// Everyone as they were before anyone moved in this tick, sorted by cell.
pub(super) struct Crowd(Vec<Member>);

fn cell_of(position: Vec3) -> (i32, i32) {
    (position.xz() / RANGE).floor().as_ivec2().into()
}

impl Crowd {
    pub(super) fn of(world: &mut World) -> Self {
        if !world.query_mut::<&Walker>().into_iter().any(Walker::is_active) {
            return Self(Vec::new());
        }
        let agents = world.query_mut::<(Entity, &Walker, &Transform)>().into_iter();
        let members = agents.map(|(entity, walker, &Transform { position, .. })| Member {
            cell: cell_of(position),
            entity,
            position,
            velocity: walker.velocity,
            gives_way: walker.is_active(),
        });
        let mut members: Vec<Member> = members.collect();
        members.sort_unstable_by_key(|member| member.cell);
        Self(members)
    }

    /// Nobody, for an agent that is not going anywhere.
    pub(super) fn around(&self, me: Entity, position: Vec3, is_active: bool) -> Neighbours {
        let (x, z) = cell_of(position);
        let rows = (x - 1..=x + 1).filter(|_| is_active).flat_map(|x| {
            let first = self.0.partition_point(|member| member.cell < (x, z - 1));
            self.0[first..].iter().take_while(move |member| member.cell <= (x, z + 1))
        });
        let near = rows
            .filter(|other| other.entity != me && (other.position.y - position.y).abs() < HEADROOM)
            .map(|other| {
                let offset = (other.position - position).xz();
                // Two in the very same place must part in opposite directions.
                let apart = Vec2::X * if other.entity > me { 0.01 } else { -0.01 };
                let offset = if offset.length() < 1e-3 { apart } else { offset };
                Neighbour { offset, velocity: other.velocity, gives_way: other.gives_way }
            });
        let mut near: Vec<Neighbour> = near.filter(|other| other.offset.length() < RANGE).collect();
        let order = |other: &Neighbour| {
            [
                other.offset.length_squared(),
                other.offset.x,
                other.offset.y,
                other.velocity.x,
                other.velocity.y,
            ]
        };
        near.sort_unstable_by(|a, b| order(a).partial_cmp(&order(b)).unwrap_or(std::cmp::Ordering::Equal));
        Neighbours(near)
    }
}

struct Neighbour {
    offset: Vec2,
    velocity: Vec2,
    gives_way: bool,
}

/// Those near one walker, nearest first, as offsets on the ground.
pub(super) struct Neighbours(Vec<Neighbour>);

impl Neighbours {
    pub(super) fn anyone_on_the_move(&self) -> bool {
        self.0.iter().any(|other| other.gives_way)
    }

    pub(super) fn anyone_stands_at(&self, offset: Vec2) -> bool {
        self.0.iter().any(|other| !other.gives_way && other.offset.distance(offset) < COMFORT)
    }

    /// Whether a step would press into someone who stands still.
    pub(super) fn bar(&self, step: Vec2) -> bool {
        let presses = |other: &Neighbour| other.offset.distance(step) < TOUCHING.min(other.offset.length());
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
            SIDESTEP * (1.0 - other.offset.length() / RANGE) * if is_to_the_right { -1.0 } else { 1.0 }
        })
    }

    /// The velocity nearest to `wanted` that meets nobody, by reciprocal collision avoidance.
    pub(super) fn avoid(&self, velocity: Vec2, wanted: Vec2, top_speed: f32, stalled: f32) -> Vec2 {
        if self.0.is_empty() {
            return wanted;
        }
        let impatience = ((stalled - PATIENCE.start) / (PATIENCE.end - PATIENCE.start)).clamp(0.0, 1.0);
        let agent = |position: Vec2, velocity: Vec2, radius: f32, gives_way: bool| Agent {
            position: position.to_array().into(),
            velocity: velocity.to_array().into(),
            radius,
            avoidance_responsibility: f32::from(u8::from(gives_way)),
        };
        let others = self.0.iter().take(MOST_NEIGHBOURS).map(|other| {
            let least = if other.gives_way { SQUEEZE } else { TOUCHING + 0.02 };
            Cow::Owned(agent(
                other.offset,
                other.velocity,
                COMFORT + (least - COMFORT) * impatience,
                other.gives_way,
            ))
        });
        let options =
            AvoidanceOptions { obstacle_margin: 0.0, time_horizon: HORIZON, obstacle_time_horizon: HORIZON };
        let chosen = agent(Vec2::ZERO, velocity, 0.0, true).compute_avoiding_velocity(
            &others.collect::<Vec<_>>(),
            &[],
            wanted.to_array().into(),
            top_speed,
            SEPARATION_SECONDS,
            &options,
        );
        Some(Vec2::from(chosen.to_array())).filter(|chosen| chosen.is_finite()).unwrap_or_default()
    }
}
