//! Chooses each agent's level of detail (LOD) from its distance to the viewpoints, and changes the agent's components.

use glam::{Vec3, Vec3Swizzles};
use hecs::{Entity, With};
use serde::{Deserialize, Serialize};

use super::bundles::NearBundle;
use super::{Simulation, cohorts};
use crate::attention::{Attention, FarAgent, FarAttention, Scans};
use crate::base::{Name, ThingId, TickOffset};
use crate::body::{Body, FarBody};
use crate::components::{Detail, EyeOffset, Near, Posture, SLOW_UPDATE_SECONDS, Segment, Speed, Transform};
use crate::motion::Motion;

/// An agent stays in full detail up to this multiple of the radius, so that an agent at the edge does not flicker.
const HYSTERESIS: f32 = 1.1;
/// The world is compacted once the agents in full detail have been this many times as many as now, and this many more.
const COMPACTING_FACTOR: usize = 2;
const COMPACTING_SURPLUS: usize = 5_000;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Lod {
    viewpoints: Vec<Vec3>,
    /// The distance in metres from a viewpoint within which agents have full detail.
    radius: f32,
    /// The agents whose LOD may be wrong for another reason than their distance.
    pub(super) to_check: Vec<ThingId>,
    /// The agents that have become far in this tick.
    pub(super) newly_far: Vec<ThingId>,
    /// The most agents that have been in full detail since the world was compacted.
    most_near: usize,
}

/// The level of detail that the game has given an agent, wherever the agent is.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct DetailOverride(pub(super) Option<Detail>);

impl Lod {
    /// Returns the LOD, by distance, for an agent that has the LOD `present`.
    pub(super) fn detail_at(&self, position: Vec3, present: Detail) -> Detail {
        let reach = if present == Detail::Full { HYSTERESIS * self.radius } else { self.radius };
        let is_near = |point: &Vec3| point.distance_squared(position) <= reach * reach;
        if self.viewpoints.is_empty() || self.viewpoints.iter().any(is_near) {
            Detail::Full
        } else {
            Detail::Far
        }
    }
}

type Placed<'a> = (Entity, &'a TickOffset, &'a Transform, &'a DetailOverride, Option<&'a Near>);

impl Simulation {
    pub(super) fn move_viewpoints(&mut self, points: &[Vec3], radius: f32) {
        if points.is_empty() && !self.lod.viewpoints.is_empty() {
            self.lod
                .to_check
                .extend(self.world.query_mut::<With<Entity, &FarBody>>().into_iter().map(ThingId));
        }
        points.clone_into(&mut self.lod.viewpoints);
        self.lod.radius = radius;
    }

    /// Changes the LOD of the agents whose slow update is due. Only the far agents round a viewpoint are visited.
    pub(super) fn choose_details(&mut self) {
        let Self { world, space, lod, clock, .. } = self;
        lod.newly_far.clear();
        if lod.viewpoints.is_empty() && lod.to_check.is_empty() {
            return;
        }
        let period = clock.period(SLOW_UPDATE_SECONDS);
        let asked = std::mem::take(&mut lod.to_check);
        let is_wrong = |(_, _, transform, fixed, near): &Placed<'_>| {
            let present = if near.is_some() { Detail::Full } else { Detail::Far };
            fixed.0.unwrap_or_else(|| lod.detail_at(transform.position, present)) != present
        };
        // Before play, no game has read a pose yet, so the changes need not be spread over several ticks.
        let is_due = |agent: &Placed<'_>| period.is_due(*agent.1) || !clock.has_started();
        let mut changing = Vec::new();
        let agents = world.view::<Placed<'_>>();
        changing.extend(asked.iter().filter_map(|agent| agents.get(agent.0)).filter(is_wrong).map(|it| it.0));
        let mut near = world.query::<With<Placed<'_>, &Near>>();
        let near_count = near.iter().len();
        changing.extend(near.iter().filter(is_due).filter(is_wrong).map(|it| it.0));
        for point in &lod.viewpoints {
            space.for_each_far_agent_near(point.xz(), lod.radius, |agent| {
                changing.extend(agents.get(agent.0).filter(is_due).filter(is_wrong).map(|it| it.0));
            });
        }
        drop((agents, near));
        changing.sort_unstable();
        changing.dedup();
        let is_settled = changing.len() < COMPACTING_SURPLUS / 10 || !clock.has_started();
        for agent in changing.into_iter().map(ThingId) {
            if self.world.satisfies::<&Near>(agent.0) {
                self.demote(agent)
            } else {
                self.promote(agent)
            };
            self.space.put(agent, &self.world);
        }
        let most_near = self.lod.most_near.max(near_count);
        let near_count = self.world.query_mut::<&Near>().into_iter().len();
        let wastes_memory = is_settled && most_near > COMPACTING_FACTOR * near_count + COMPACTING_SURPLUS;
        if wastes_memory {
            cohorts::compact(&mut self.world);
        }
        self.lod.most_near = if wastes_memory { near_count } else { most_near };
    }

    fn demote(&mut self, agent: ThingId) -> Option<()> {
        self.past_scans += self.world.get::<&Scans>(agent.0).ok()?.count;
        let (mut attention, body, &speed, &offset) =
            self.world.query_one_mut::<(Attention<'_>, &Body, &Speed, &TickOffset)>(agent.0).ok()?;
        let attention = FarAttention::replacing(&mut attention, self.clock);
        let body = FarBody::replacing(body, speed, self.clock);
        cohorts::of(offset).demote(&mut self.world, agent.0, attention, body);
        self.lod.newly_far.push(agent);
        Some(())
    }

    fn promote(&mut self, agent: ThingId) -> Option<()> {
        type Components<'a> =
            (FarAgent<'a>, &'a Name, &'a Transform, &'a EyeOffset, &'a Posture, &'a Segment, &'a TickOffset);
        let clock = self.clock;
        // An agent that comes near again must not repeat its random draws.
        let seed = self.seed.wrapping_add(u64::from(clock.now().short()) << u32::BITS);
        let body = FarBody::expand(&self.world, agent, seed, 0.0, clock)?;
        let (mut far, name, &transform, &eye_offset, &posture, segment, &offset) =
            self.world.query_one_mut::<Components<'_>>(agent.0).ok()?;
        let earlier = body.snapshot(transform, eye_offset, posture);
        let mut near = NearBundle::new(
            name,
            body,
            Motion::resuming(transform, eye_offset, segment.ends, clock),
            seed,
            clock,
        );
        near.outbox = far.hand_over(clock);
        near.earlier.pose = Some((earlier, 1.0));
        cohorts::of(offset).promote(&mut self.world, agent.0, near);
        Some(())
    }
}
