//! The calls that read the simulation between two ticks, as a game's frames do.

use glam::Vec3;
use hecs::{Entity, Query};

use crate::attention::{GazeControls, HeadControl, Look};
use crate::base::{AgentId, Place, Results, SECONDS, ThingId, for_each_batch, smooth};
use crate::body::{Body, PoseSnapshot, with_body};
use crate::components::{EyeOffset, Focus, Posture, Segment, TaskOutputs, Transform};
use crate::report::{Gaze, GazeWeights, Reason, WeightFade};
use crate::simulation::interpolation::Earlier;
use crate::simulation::{Error, Simulation, checked};
use crate::tasks::SHARE;

/// The components that an agent's pose is read from, apart from its body.
#[derive(Clone, Copy, Query)]
struct Posed<'a> {
    entity: Entity,
    transform: &'a Transform,
    segment: &'a Segment,
    eye_offset: &'a EyeOffset,
    posture: &'a Posture,
    earlier: Option<&'a Earlier>,
}

type NearGaze<'a> = (Posed<'a>, &'a Body, &'a HeadControl, &'a Look, &'a Focus, &'a GazeControls);

impl Simulation {
    /// Returns where an agent looks and why, as of the latest frame.
    pub fn gaze(&self, agent: AgentId) -> Result<Gaze, Error> {
        if let Ok(near) = self.world.query_one::<NearGaze<'_>>(agent.0).get() {
            return Ok(self.near_gaze(near));
        }
        let mut query = self.world.query_one::<(&Look, &GazeControls, &TaskOutputs)>(agent.0);
        let (look, controls, task_outputs) = query.get().map_err(|_| Error::Removed)?;
        let has_head = !(controls.host_has_head || task_outputs.host_has_head || look.why == Reason::GazeOff);
        let snapshot = self.with_shown_body(agent.into(), |_, snapshot| snapshot).ok_or(Error::Removed)?;
        let gaze =
            snapshot.gaze(self.target_of(look), look.why, look.point_in(&self.world), f32::from(has_head));
        Ok(Gaze { weights: self.shown_weights(controls), ..gaze })
    }

    /// Returns each agent's [`gaze`](Self::gaze), in the order given. This is quicker than a call for each agent.
    pub fn gazes(
        &self,
        agents: impl IntoIterator<Item = AgentId>,
    ) -> impl Iterator<Item = Result<Gaze, Error>> {
        let mut near = self.world.view::<NearGaze<'_>>();
        agents.into_iter().map(move |agent| {
            near.get_mut(agent.0).map_or_else(|| self.gaze(agent), |near| Ok(self.near_gaze(near)))
        })
    }

    /// Fades how much gaze turns an agent's eyes, head and torso, over `seconds`. With 0 seconds, the curves of a clip can
    /// set the weights in each frame.
    ///
    /// The weights change how a [`Skeleton`](crate::Skeleton) or a [`Figure`](crate::Figure) shows a look, and not what the
    /// agent sees or chooses.
    pub fn set_gaze_weights(&mut self, agent: AgentId, to: GazeWeights, seconds: f32) -> Result<(), Error> {
        for weight in [to.eyes, to.head, to.torso] {
            checked("a weight", SHARE, weight)?;
        }
        let seconds = checked("seconds", SECONDS, seconds)?;
        let fade =
            WeightFade { from: self.gaze_weights(agent.into()), to, begins: self.shown_time(), seconds };
        self.part_mut::<GazeControls>(agent.into())?.weights = Some(fade);
        Ok(())
    }

    pub(crate) fn gaze_weights(&self, agent: ThingId) -> GazeWeights {
        self.world
            .get::<&GazeControls>(agent.0)
            .map_or(GazeWeights::FULL, |controls| self.shown_weights(&controls))
    }

    #[inline]
    fn shown_weights(&self, controls: &GazeControls) -> GazeWeights {
        controls.weights.as_ref().map_or(GazeWeights::FULL, |fade| fade.at(self.shown_time()))
    }

    fn shown_time(&self) -> f64 {
        self.time() - f64::from(self.interpolation.late() * self.clock.seconds_per_tick())
    }

    /// Returns what [`gaze`](Self::gaze) returns for each agent in [full detail](crate::Detail).
    /// The simulation's threads share the work, and far agents add nothing to it.
    pub fn near_gazes(&self) -> Vec<(AgentId, Gaze)> {
        let batches = Results::default();
        for_each_batch::<NearGaze<'_>>(&self.world, self.threads.as_ref(), |batch| {
            let gazes: Vec<_> = batch.map(|agent| (AgentId(agent.0.entity), self.near_gaze(agent))).collect();
            batches.add(vec![gazes]);
        });
        batches.sorted_by_agent(|batch| batch[0].0.into()).concat()
    }

    #[inline]
    fn near_gaze(&self, (posed, body, head, look, focus, controls): NearGaze<'_>) -> Gaze {
        let earlier = posed.earlier.and_then(|earlier| earlier.pose.as_ref()).zip(self.interpolation.share);
        let weight = earlier
            .map_or(head.blend_weight, |(&(_, weight), share)| weight + (head.blend_weight - weight) * share);
        let gaze = self.shown_snapshot(posed, body).gaze(
            self.target_of(look),
            look.why,
            focus.point(),
            smooth(weight),
        );
        Gaze { weights: self.shown_weights(controls), ..gaze }
    }

    fn target_of(&self, look: &Look) -> Option<ThingId> {
        look.place.filter(|&place| self.exists(place)).and_then(Place::thing)
    }

    /// Returns the middle of what an agent looks at.
    pub(super) fn gaze_point(&self, look: &Look, focus: Option<&Focus>) -> Option<Vec3> {
        focus.map_or_else(|| look.point_in(&self.world), |focus| focus.point())
    }

    /// Returns a thing's transform, interpolated for the latest frame. A thing that the game moves is where the game
    /// last put it.
    pub(crate) fn shown_transform(&self, thing: ThingId, latest: Transform) -> Transform {
        let mut query = self.world.query_one::<(&Segment, Option<&Earlier>)>(thing.0);
        let (segment, earlier) =
            query.get().map_or((None, None), |(segment, earlier)| (Some(segment), earlier));
        self.interpolated(thing, latest, segment, earlier)
    }

    #[inline]
    fn interpolated(
        &self,
        thing: ThingId,
        latest: Transform,
        segment: Option<&Segment>,
        earlier: Option<&Earlier>,
    ) -> Transform {
        if let Some(wanted) = self.moves.destination(thing).filter(|_| !self.is_ticking) {
            return wanted;
        }
        let earlier = match earlier {
            Some(Earlier { pose, is_placed_by_game }) => {
                pose.as_ref().filter(|_| !is_placed_by_game).map(|(pose, _)| &pose.transform)
            }
            None => self.interpolation.transforms.get(thing),
        };
        // A far agent's transform jumps to the end of each segment, so only the segment says where the agent is.
        match segment.filter(|segment| segment.ends >= self.clock.now()) {
            Some(segment) => segment.transform_at(latest, self.clock.now(), self.interpolation.late()),
            None => earlier
                .zip(self.interpolation.share)
                .map_or(latest, |(earlier, share)| earlier.towards(latest, share)),
        }
    }

    #[inline]
    fn shown_snapshot(&self, posed: Posed<'_>, body: &Body) -> PoseSnapshot {
        let transform =
            self.interpolated(ThingId(posed.entity), *posed.transform, Some(posed.segment), posed.earlier);
        let latest = body.snapshot(transform, *posed.eye_offset, *posed.posture);
        let earlier = posed.earlier.and_then(|earlier| earlier.pose.as_ref()).zip(self.interpolation.share);
        earlier.map_or(latest, |((earlier, _), share)| earlier.towards(latest, share))
    }

    /// Calls `read` with an agent's body and its pose, as of the latest frame.
    pub(crate) fn with_shown_body<R>(
        &self,
        agent: ThingId,
        read: impl FnOnce(&Body, PoseSnapshot) -> R,
    ) -> Option<R> {
        let mut query = self.world.query_one::<Posed<'_>>(agent.0);
        let posed = query.get().ok()?;
        with_body(&self.world, agent, self.interpolation.late(), self.clock, |body| {
            read(body, self.shown_snapshot(posed, body))
        })
    }

    /// Records the state to interpolate from. Call it before a frame's last tick.
    pub(crate) fn keep_tick(&mut self) {
        self.interpolation.record(&self.world, self.threads.as_ref(), &self.moves, self.hierarchy.riders());
    }

    /// Stops interpolating, because scripts must read a tick's own values.
    pub(crate) fn show_latest_tick(&mut self) {
        self.interpolation.share = None;
    }

    /// Sets up interpolation at the end of a frame. `has_ticked` says whether the frame has played any tick.
    pub(crate) fn end_frame(&mut self, has_ticked: bool, share: f32) {
        if has_ticked || self.interpolation.share.is_some() {
            self.interpolation.share = Some(share);
        }
        self.moves.end_frame();
    }
}
