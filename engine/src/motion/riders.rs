//! The motion of things that ride on a vehicle, as the other riders on that vehicle see it.

use hecs::World;
use serde::{Deserialize, Serialize};

use super::thing_motion::Motion;
use super::track::{SampleStep, period};
use crate::base::{Clock, SparseSet, ThingId, TickOffset};
use crate::components::{Change, ChangeKind, EyeOffset, Joints, Striding, Target, Transform};

#[derive(Serialize, Deserialize)]
struct Rider {
    /// The thing at the top of the rider's chain of parents.
    vehicle: ThingId,
    /// The vehicle's transform when the rider's history was last moved with it.
    frame: Transform,
    /// The rider's motion relative to the vehicle.
    motion: Box<Motion>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Riders(SparseSet<Rider>);

/// Which record of a thing's motion an observer sees.
pub(crate) enum SeenMotion<'a> {
    /// The motion in world space.
    Absolute,
    /// The thing rides with the observer, or on the observer.
    Relative(&'a Motion),
    /// The thing is the observer's own vehicle.
    Still,
}

impl Riders {
    /// Returns the thing at the top of a thing's chain of parents, if the thing has a parent.
    #[inline]
    pub(crate) fn vehicle_of(&self, thing: ThingId) -> Option<ThingId> {
        (self.0.len() > 0).then(|| self.0.get(thing)).flatten().map(|rider| rider.vehicle)
    }

    #[inline]
    pub(crate) fn seen_by(&self, observer: ThingId, thing: ThingId) -> SeenMotion<'_> {
        if self.0.len() == 0 {
            return SeenMotion::Absolute;
        }
        let vehicle = self.vehicle_of(observer).unwrap_or(observer);
        match self.0.get(thing) {
            _ if thing == vehicle => SeenMotion::Still,
            Some(rider) if rider.vehicle == vehicle => SeenMotion::Relative(&rider.motion),
            _ => SeenMotion::Absolute,
        }
    }

    /// Says on which vehicle a thing rides now. `None` is for a thing that has no parent any more.
    pub(crate) fn set(&mut self, thing: ThingId, vehicle: Option<ThingId>, world: &World, clock: Clock) {
        if self.vehicle_of(thing) == vehicle {
            return;
        }
        self.0.remove(thing);
        let frame = vehicle.and_then(|vehicle| world.get::<&Transform>(vehicle.0).ok().map(|frame| *frame));
        let mut query = world.query_one::<(&Transform, &EyeOffset)>(thing.0);
        if let (Some(vehicle), Some(frame), Ok((&transform, &eye_offset))) = (vehicle, frame, query.get()) {
            self.0.get_or_insert(
                thing,
                Rider { vehicle, frame, motion: Box::new(Motion::new(transform, eye_offset, clock)) },
            );
        }
    }

    /// Samples the riders that are due, and adds a change for each that starts to move on its vehicle.
    pub(crate) fn measure(&mut self, world: &World, clock: Clock, changes: &mut Vec<Change>) {
        type Sampled<'a> =
            (&'a Transform, &'a EyeOffset, &'a Target, Option<(&'a Joints, &'a Striding, &'a TickOffset)>);
        let sample_step = SampleStep::new(clock);
        self.0.retain(|thing, Rider { vehicle, frame, motion }| {
            let mut query = world.query_one::<Sampled<'_>>(thing.0);
            if let (Ok((&transform, &eye_offset, target, agent)), Ok(now)) =
                (query.get(), world.get::<&Transform>(vehicle.0))
                && period(clock).is_due(agent.map_or_else(TickOffset::default, |(.., &offset)| offset))
            {
                let before = std::mem::replace(frame, *now);
                if transform.tilt.is_upright() {
                    // An agent that stays upright on a rolling deck goes with the spot that it is on, and does not sway.
                    let spot = before.point_to_world(now.point_to_local(transform.position));
                    motion.carry(Transform::at(spot, before.yaw), Transform::at(transform.position, now.yaw));
                } else {
                    motion.carry(before, *now);
                }
                motion.is_striding = agent.is_some_and(|(_, striding, _)| striding.0);
                let [onset, _] =
                    motion.sample(transform, eye_offset, agent.map(|(joints, ..)| joints), sample_step);
                let onset = onset
                    .filter(|_| target.is_lookable())
                    .map(|_| Change { thing, kind: ChangeKind::MotionOnset });
                changes.extend(onset.filter(|change| !changes.contains(change)));
            }
            true
        });
    }
}
