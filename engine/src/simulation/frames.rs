//! What is shown between two ticks: the latest blended with the one before, so a tick late but smooth.

use hecs::Entity;

use super::{Error, Simulation};
use crate::attention::Mind;
use crate::body::{Body, Stance};
use crate::locomotion::Passage;
use crate::world::{AgentId, Clock, Focus, Gaze, Place, Posture, Stature, Table, ThingId, Transform, smooth};

/// The tick before the latest. Empty while play goes tick by tick.
#[derive(Default)]
pub(super) struct Frames {
    transforms: Table<Transform>,
    /// Each with the mind's sway.
    stances: Table<(Stance, f32)>,
    /// How far time has gone from the latest tick to the next.
    share: f32,
}

impl Frames {
    pub(super) fn forget(&mut self, thing: ThingId) {
        self.transforms.remove(thing);
        self.stances.remove(thing);
    }

    pub(super) fn forget_transform(&mut self, thing: ThingId) {
        self.transforms.remove(thing);
    }
}

/// Held aside while a tick is played, since scripts must read the tick's own values.
pub(crate) struct EarlierTick(Frames);

impl Simulation {
    /// Where an agent looks and why, as of the latest frame.
    pub fn gaze(&self, agent: AgentId) -> Result<Gaze, Error> {
        let mut query = self.world.query_one::<(&Mind, &Focus)>(agent.0);
        let ((mind, &focus), stance) =
            query.get().ok().zip(self.shown_stance(agent.into())).ok_or(Error::Removed)?;
        let earlier = self.frames.stances.get(agent.into()).map_or(mind.sway, |&(_, sway)| sway);
        let sway = earlier + (mind.sway - earlier) * self.frames.share;
        let target = mind.look.place.filter(|&place| self.exists(place)).and_then(Place::thing);
        Ok(stance.gaze(target, mind.look.why, focus, smooth(sway)))
    }

    /// What a game moves is where the game last said.
    pub(super) fn shown_transform(&self, thing: ThingId, latest: Transform) -> Transform {
        let lag = self.viewpoints.are_in_use.then(|| self.world.get::<&Passage>(thing.0).ok()).flatten();
        let latest = lag.map_or(latest, |passage| caught_up(latest, &passage, self.clock));
        match (self.moves.get(thing).filter(|_| !self.is_ticking), self.frames.transforms.get(thing)) {
            (Some(wanted), _) => wanted.to,
            (_, Some(earlier)) => earlier.towards(latest, self.frames.share),
            _ => latest,
        }
    }

    pub(super) fn shown_stance(&self, agent: ThingId) -> Option<Stance> {
        let mut query = self.world.query_one::<(&Body, &Transform, &Stature, &Posture)>(agent.0);
        let (body, &transform, &stature, &posture) = query.get().ok()?;
        let latest = body.stance(transform, stature, posture);
        let mut stance = self
            .frames
            .stances
            .get(agent)
            .map_or(latest, |(earlier, _)| earlier.towards(latest, self.frames.share));
        stance.transform = self.shown_transform(agent, transform);
        Some(stance)
    }

    /// Call before a frame's last tick.
    pub(crate) fn keep_tick(&mut self) -> EarlierTick {
        self.show_latest_tick();
        let mut frames = std::mem::take(&mut self.frames);
        for (entity, &transform, passage) in self.world.query_mut::<(Entity, &Transform, Option<&Passage>)>()
        {
            let transform = passage.map_or(transform, |passage| caught_up(transform, passage, self.clock));
            if self.moves.get(ThingId(entity)).is_none() {
                frames.transforms.get_or_insert(ThingId(entity), transform);
            }
        }
        for (entity, body, mind, &transform, &stature, &posture) in
            self.world.query_mut::<(Entity, &Body, &Mind, &Transform, &Stature, &Posture)>()
        {
            frames
                .stances
                .get_or_insert(ThingId(entity), (body.stance(transform, stature, posture), mind.sway));
        }
        EarlierTick(frames)
    }

    pub(crate) fn show_latest_tick(&mut self) {
        self.frames.transforms.clear();
        self.frames.stances.clear();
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
fn caught_up(transform: Transform, passage: &Passage, clock: Clock) -> Transform {
    Transform { position: transform.position + passage.lag(clock.seconds_per_tick()), ..transform }
}
