//! What is shown between two ticks: the latest blended with the one before, so a tick late but smooth.

use hecs::Entity;

use super::{Error, Simulation};
use crate::attention::AttentionState;
use crate::base::{AgentId, Clock, Place, SparseSet, ThingId, smooth};
use crate::body::{Body, PoseSnapshot};
use crate::components::{EyeOffset, Focus, Posture, Transform};
use crate::navigation::MoveState;
use crate::report::Gaze;

/// The tick before the latest. Empty while play goes tick by tick.
#[derive(Default)]
pub(crate) struct Interpolation {
    transforms: SparseSet<Transform>,
    /// Each agent's pose, with the blend weight of its gaze.
    snapshots: SparseSet<(PoseSnapshot, f32)>,
    /// How far time has gone from the latest tick to the next.
    share: f32,
}

impl Interpolation {
    pub(crate) fn forget(&mut self, thing: ThingId) {
        self.transforms.remove(thing);
        self.snapshots.remove(thing);
    }

    pub(crate) fn forget_transform(&mut self, thing: ThingId) {
        self.transforms.remove(thing);
    }
}

/// Held aside while a tick is played, since scripts must read the tick's own values.
pub(crate) struct EarlierTick(Interpolation);

impl Simulation {
    /// Where an agent looks and why, as of the latest frame.
    pub fn gaze(&self, agent: AgentId) -> Result<Gaze, Error> {
        let mut query = self.world.query_one::<(&AttentionState, &Focus)>(agent.0);
        let ((attention, &focus), snapshot) =
            query.get().ok().zip(self.shown_snapshot(agent.into())).ok_or(Error::Removed)?;
        let earlier = self
            .frames
            .snapshots
            .get(agent.into())
            .map_or(attention.blend_weight, |&(_, blend_weight)| blend_weight);
        let blend_weight = earlier + (attention.blend_weight - earlier) * self.frames.share;
        let target = attention.look.place.filter(|&place| self.exists(place)).and_then(Place::thing);
        Ok(snapshot.gaze(target, attention.look.why, focus, smooth(blend_weight)))
    }

    /// What a game moves is where the game last said.
    pub(crate) fn shown_transform(&self, thing: ThingId, latest: Transform) -> Transform {
        let lag = self.viewpoints.are_in_use.then(|| self.world.get::<&MoveState>(thing.0).ok()).flatten();
        let latest = lag.map_or(latest, |move_state| caught_up(latest, &move_state, self.clock));
        match (self.moves.get(thing).filter(|_| !self.is_ticking), self.frames.transforms.get(thing)) {
            (Some(wanted), _) => wanted.to,
            (_, Some(earlier)) => earlier.towards(latest, self.frames.share),
            _ => latest,
        }
    }

    pub(crate) fn shown_snapshot(&self, agent: ThingId) -> Option<PoseSnapshot> {
        let mut query = self.world.query_one::<(&Body, &Transform, &EyeOffset, &Posture)>(agent.0);
        let (body, &transform, &eye_offset, &posture) = query.get().ok()?;
        let latest = body.snapshot(transform, eye_offset, posture);
        let mut snapshot = self
            .frames
            .snapshots
            .get(agent)
            .map_or(latest, |(earlier, _)| earlier.towards(latest, self.frames.share));
        snapshot.transform = self.shown_transform(agent, transform);
        Some(snapshot)
    }

    /// Call before a frame's last tick.
    pub(crate) fn keep_tick(&mut self) -> EarlierTick {
        self.show_latest_tick();
        let mut frames = std::mem::take(&mut self.frames);
        for (entity, &transform, move_state) in
            self.world.query_mut::<(Entity, &Transform, Option<&MoveState>)>()
        {
            let transform =
                move_state.map_or(transform, |move_state| caught_up(transform, move_state, self.clock));
            if self.moves.get(ThingId(entity)).is_none() {
                frames.transforms.get_or_insert(ThingId(entity), transform);
            }
        }
        for (entity, body, attention, &transform, &eye_offset, &posture) in
            self.world.query_mut::<(Entity, &Body, &AttentionState, &Transform, &EyeOffset, &Posture)>()
        {
            frames.snapshots.get_or_insert(
                ThingId(entity),
                (body.snapshot(transform, eye_offset, posture), attention.blend_weight),
            );
        }
        EarlierTick(frames)
    }

    pub(crate) fn show_latest_tick(&mut self) {
        self.frames.transforms.clear();
        self.frames.snapshots.clear();
    }

    /// `earlier` is `None` after a frame in which no tick fell.
    pub(crate) fn end_frame(&mut self, earlier: Option<EarlierTick>, share: f32) {
        if let Some(EarlierTick(frames)) = earlier {
            self.frames = frames;
        }
        self.frames.share = share;
        self.end_moves();
    }
}

/// A far agent steps only now and then, but is shown to walk evenly.
fn caught_up(transform: Transform, move_state: &MoveState, clock: Clock) -> Transform {
    Transform { position: transform.position + move_state.lag(clock.seconds_per_tick()), ..transform }
}
