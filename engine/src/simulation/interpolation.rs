//! Interpolation between ticks. A frame blends the latest tick with the one before, so it is a tick late but smooth.

use hecs::{Entity, World};

use super::host_moves::HostMoves;
use crate::attention::HeadControl;
use crate::base::{Clock, SparseSet, ThingId};
use crate::body::{Body, PoseSnapshot};
use crate::components::{EyeOffset, Posture, Transform};
use crate::navigation::MoveState;

/// The state at the tick before the latest. The sets are empty while play goes tick by tick.
#[derive(Default)]
pub(super) struct Interpolation {
    pub(super) transforms: SparseSet<Transform>,
    /// Each agent's pose, with the blend weight of its gaze.
    pub(super) snapshots: SparseSet<(PoseSnapshot, f32)>,
    /// How far time has gone from the latest tick to the next, from 0 to 1.
    pub(super) share: f32,
}

impl Interpolation {
    pub(super) fn forget(&mut self, thing: ThingId) {
        self.transforms.remove(thing);
        self.snapshots.remove(thing);
    }

    /// Copies every pose, and the transform of every thing that the game is not moving.
    pub(super) fn record(&mut self, world: &mut World, moves: &HostMoves, clock: Clock) {
        for (entity, &transform, move_state) in world.query_mut::<(Entity, &Transform, Option<&MoveState>)>()
        {
            let transform =
                move_state.map_or(transform, |move_state| extrapolated(transform, move_state, clock));
            if moves.destination(ThingId(entity)).is_none() {
                self.transforms.get_or_insert(ThingId(entity), transform);
            }
        }
        for (entity, body, head, &transform, &eye_offset, &posture) in
            world.query_mut::<(Entity, &Body, &HeadControl, &Transform, &EyeOffset, &Posture)>()
        {
            let snapshot = body.snapshot(transform, eye_offset, posture);
            self.snapshots.get_or_insert(ThingId(entity), (snapshot, head.blend_weight));
        }
    }
}

/// Adds the movement of the ticks that a far agent has skipped. Such an agent steps only now and then, but is shown to
/// walk evenly.
pub(super) fn extrapolated(transform: Transform, move_state: &MoveState, clock: Clock) -> Transform {
    Transform { position: transform.position + move_state.lag(clock.seconds_per_tick()), ..transform }
}
