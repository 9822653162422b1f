//! Reading the simulation between two ticks, as a game's frames do.

use crate::attention::{HeadControl, Look};
use crate::base::{AgentId, Place, ThingId, smooth};
use crate::body::{Body, PoseSnapshot};
use crate::components::{EyeOffset, Focus, Posture, Transform};
use crate::navigation::MoveState;
use crate::report::Gaze;
use crate::simulation::interpolation::{Interpolation, caught_up};
use crate::simulation::{Error, Simulation};

/// The tick before a frame's last. It is held aside while that tick is played, since scripts must read the tick's own values.
pub(crate) struct EarlierTick(Interpolation);

impl Simulation {
    /// Where an agent looks and why, as of the latest frame.
    pub fn gaze(&self, agent: AgentId) -> Result<Gaze, Error> {
        let mut query = self.world.query_one::<(&HeadControl, &Look, &Focus)>(agent.0);
        let ((head, look, &focus), snapshot) =
            query.get().ok().zip(self.shown_snapshot(agent.into())).ok_or(Error::Removed)?;
        let earlier = self
            .frames
            .snapshots
            .get(agent.into())
            .map_or(head.blend_weight, |&(_, blend_weight)| blend_weight);
        let blend_weight = earlier + (head.blend_weight - earlier) * self.frames.share;
        let target = look.place.filter(|&place| self.exists(place)).and_then(Place::thing);
        Ok(snapshot.gaze(target, look.why, focus, smooth(blend_weight)))
    }

    /// What a game moves is where the game last said.
    pub(crate) fn shown_transform(&self, thing: ThingId, latest: Transform) -> Transform {
        let lag = self.viewpoints.are_in_use.then(|| self.world.get::<&MoveState>(thing.0).ok()).flatten();
        let latest = lag.map_or(latest, |move_state| caught_up(latest, &move_state, self.clock));
        match (self.moves.destination(thing).filter(|_| !self.is_ticking), self.frames.transforms.get(thing))
        {
            (Some(wanted), _) => wanted,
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
        frames.record(&mut self.world, &self.moves, self.clock);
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
        self.moves.end_frame();
    }
}
