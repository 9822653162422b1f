//! The calls that read the simulation between two ticks, as a game's frames do.

use crate::attention::{HeadControl, Look};
use crate::base::{AgentId, Place, ThingId, smooth};
use crate::body::{Body, PoseSnapshot};
use crate::components::{EyeOffset, Focus, Posture, Transform};
use crate::navigation::MoveState;
use crate::report::Gaze;
use crate::simulation::interpolation::{Interpolation, extrapolated};
use crate::simulation::{Error, Simulation};

/// The state before a frame's last tick. It is held aside while that tick runs, because scripts must read the tick's
/// own values and not interpolated values.
pub(crate) struct EarlierTick(Interpolation);

impl Simulation {
    /// Returns where an agent looks and why, as of the latest frame.
    pub fn gaze(&self, agent: AgentId) -> Result<Gaze, Error> {
        let mut query = self.world.query_one::<(&HeadControl, &Look, &Focus)>(agent.0);
        let ((head, look, &focus), snapshot) =
            query.get().ok().zip(self.shown_snapshot(agent.into())).ok_or(Error::Removed)?;
        let earlier = self
            .interpolation
            .snapshots
            .get(agent.into())
            .map_or(head.blend_weight, |&(_, blend_weight)| blend_weight);
        let blend_weight = earlier + (head.blend_weight - earlier) * self.interpolation.share;
        let target = look.place.filter(|&place| self.exists(place)).and_then(Place::thing);
        Ok(snapshot.gaze(target, look.why, focus, smooth(blend_weight)))
    }

    /// Returns the gaze of each agent in [full detail](crate::Detail), as [`gaze`](Self::gaze) does. The time that this takes
    /// does not depend on the number of far agents.
    pub fn near_gazes(&self) -> Vec<(AgentId, Gaze)> {
        let mut agents = self.world.query::<(hecs::Entity, &crate::Detail)>();
        let near = agents.iter().filter(|it| *it.1 == crate::Detail::Full).map(|it| AgentId(it.0));
        near.filter_map(|agent| Some((agent, self.gaze(agent).ok()?))).collect()
    }

    /// Returns a thing's transform, interpolated for the latest frame. A thing that the game moves is where the game
    /// last put it.
    pub(crate) fn shown_transform(&self, thing: ThingId, latest: Transform) -> Transform {
        let lag = self.viewpoints.are_in_use.then(|| self.world.get::<&MoveState>(thing.0).ok()).flatten();
        let latest = lag.map_or(latest, |move_state| extrapolated(latest, &move_state, self.clock));
        match (
            self.moves.destination(thing).filter(|_| !self.is_ticking),
            self.interpolation.transforms.get(thing),
        ) {
            (Some(wanted), _) => wanted,
            (_, Some(earlier)) => earlier.towards(latest, self.interpolation.share),
            _ => latest,
        }
    }

    pub(crate) fn shown_snapshot(&self, agent: ThingId) -> Option<PoseSnapshot> {
        let mut query = self.world.query_one::<(&Body, &Transform, &EyeOffset, &Posture)>(agent.0);
        let (body, &transform, &eye_offset, &posture) = query.get().ok()?;
        let latest = body.snapshot(transform, eye_offset, posture);
        let mut snapshot = self
            .interpolation
            .snapshots
            .get(agent)
            .map_or(latest, |(earlier, _)| earlier.towards(latest, self.interpolation.share));
        snapshot.transform = self.shown_transform(agent, transform);
        Some(snapshot)
    }

    /// Records the state to interpolate from. Call it before a frame's last tick.
    pub(crate) fn keep_tick(&mut self) -> EarlierTick {
        self.show_latest_tick();
        let mut interpolation = std::mem::take(&mut self.interpolation);
        interpolation.record(&mut self.world, &self.moves, self.clock);
        EarlierTick(interpolation)
    }

    pub(crate) fn show_latest_tick(&mut self) {
        self.interpolation.transforms.clear();
        self.interpolation.snapshots.clear();
    }

    /// Sets up interpolation at the end of a frame. `earlier` is `None` after a frame in which no tick ran.
    pub(crate) fn end_frame(&mut self, earlier: Option<EarlierTick>, share: f32) {
        if let Some(EarlierTick(interpolation)) = earlier {
            self.interpolation = interpolation;
        }
        self.interpolation.share = share;
        self.moves.end_frame();
    }
}
