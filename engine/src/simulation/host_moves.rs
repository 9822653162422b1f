//! Spreads the moves that a game makes in one frame over that frame's ticks.
//!
//! Frames do not line up with ticks. If a tick simply took the latest position, a steady walk would seem to stop
//! and start.

use hecs::{Satisfies, World};
use serde::{Deserialize, Serialize};

use crate::attention::{self, Attention, FarAttention, Look};
use crate::base::{Clock, SparseSet, ThingId};
use crate::body::Body;
use crate::components::Transform;
use crate::motion::Motion;
use crate::navigation::HostMovement;

/// A thing's transform at the start of the frame and at its end.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Move {
    from: Transform,
    to: Transform,
}

/// The moves that the ticks have not yet caught up with.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct HostMoves(SparseSet<Move>);

impl HostMoves {
    /// Returns where a thing is to end the frame, if the game is moving the thing.
    pub(super) fn destination(&self, thing: ThingId) -> Option<Transform> {
        self.0.get(thing).map(|it| it.to)
    }

    /// Returns the transform at which a thing is to end the frame, for changing. `now` is where the thing is.
    pub(super) fn destination_mut(&mut self, thing: ThingId, now: Transform) -> &mut Transform {
        &mut self.0.get_or_insert(thing, Move { from: now, to: now }).to
    }

    pub(super) fn cancel(&mut self, thing: ThingId) {
        self.0.remove(thing);
    }

    /// Moves each thing to where it is at this `share` of the frame, from 0 to 1, and calls `on_placed` with the thing. Returns those of the things that are not agents.
    pub(super) fn follow(
        &mut self,
        world: &mut World,
        share: f32,
        clock: Clock,
        mut on_placed: impl FnMut(ThingId),
    ) -> Vec<ThingId> {
        // In the first tick, things start where the game has put them, wherever the scene had them.
        if !clock.has_started() {
            self.skip(world, 1.0, clock);
        }
        let mut props = Vec::new();
        let mut transforms = world.view_mut::<(&mut Transform, Satisfies<&Look>)>();
        self.0.retain(|thing, &mut Move { from, to }| {
            let Some((transform, is_agent)) = transforms.get_mut(thing.0) else { return false };
            on_placed(thing);
            props.extend((!is_agent).then_some(thing));
            let has_arrived = share >= 1.0 || from == to;
            *transform = if has_arrived { to } else { from.towards(to, share) };
            !has_arrived
        });
        props
    }

    /// Teleports each thing over the first `share` of its move, from 0 to 1, for a frame that is too long to be played
    /// whole.
    pub(super) fn skip(&mut self, world: &mut World, share: f32, clock: Clock) {
        self.0.retain(|thing, Move { from, to }| {
            let before = *from;
            *from = if share >= 1.0 { *to } else { from.towards(*to, share) };
            let Ok(transform) = world.query_one_mut::<&mut Transform>(thing.0) else { return false };
            if before != *from {
                let before = std::mem::replace(transform, *from);
                note_teleport(world, thing, before, *from, clock);
            }
            true
        });
    }

    /// Ends the frame. The next tick completes any part of a move that this frame's ticks have not done.
    pub(super) fn end_frame(&mut self) {
        self.0.retain(|_, Move { from, to }| {
            *from = *to;
            true
        });
    }
}

/// Tells each system that keeps a history of a thing's movement that the thing has jumped.
pub(super) fn note_teleport(world: &mut World, thing: ThingId, from: Transform, to: Transform, clock: Clock) {
    attention::wake(world, thing);
    if let Ok(motion) = world.query_one_mut::<&mut Motion>(thing.0) {
        motion.teleport(from, to, clock);
    }
    if let Ok(host) = world.query_one_mut::<&mut HostMovement>(thing.0) {
        host.note_teleport();
    }
    if let Ok(attention) = world.query_one_mut::<&mut FarAttention>(thing.0) {
        attention.pick_soon();
    }
    if let Ok((mut attention, body)) = world.query_one_mut::<(Attention<'_>, &mut Body)>(thing.0) {
        body.teleport(from, to);
        if clock.has_started() {
            attention.note_teleport(clock);
        }
    }
}
