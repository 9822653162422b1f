//! Interpolation between ticks. A frame blends the latest tick with the one before, so it is a tick late but smooth.

use hecs::{Entity, Or, With, Without, World};
use serde::{Deserialize, Serialize};

use super::host_moves::HostMoves;
use crate::attention::HeadControl;
use crate::base::{SparseSet, ThingId, Workers, for_each_agent};
use crate::body::{Body, PoseSnapshot};
use crate::components::{EyeOffset, Movable, Posture, Transform};
use crate::spatial::Collider;

/// The state of an agent in full detail at the tick before the latest. A far agent needs none, because its pose can be
/// worked out for any time.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Earlier {
    /// The pose, with the blend weight of the gaze.
    pub(super) pose: Option<(PoseSnapshot, f32)>,
    /// Whether the game has put the agent where it is, so that the agent is shown there and not on its way.
    pub(super) is_placed_by_game: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Interpolation {
    /// The transforms that the other things which may move had at the tick before the latest.
    pub(super) transforms: SparseSet<Transform>,
    /// How far time has gone from the latest tick to the next, from 0 to 1. `None` while the latest tick is shown as it
    /// is: during a tick, and while play goes tick by tick.
    pub(super) share: Option<f32>,
}

impl Interpolation {
    /// Returns the ticks by which the shown state is older than the latest tick.
    pub(super) fn late(&self) -> f32 {
        self.share.map_or(0.0, |share| 1.0 - share)
    }

    pub(super) fn note_placed_by_game(&mut self, world: &mut World, thing: ThingId) {
        self.transforms.remove(thing);
        if let Ok(earlier) = world.query_one_mut::<&mut Earlier>(thing.0) {
            earlier.is_placed_by_game = true;
        }
    }

    pub(super) fn forget(&mut self, world: &World, thing: ThingId) {
        self.transforms.remove(thing);
        if let Ok(mut earlier) = world.get::<&mut Earlier>(thing.0) {
            earlier.pose = None;
        }
    }

    /// Copies the poses, and the transform of each thing that may move and that the game is not moving. `riders` are
    /// the things that ride on others.
    pub(super) fn record(
        &mut self,
        world: &World,
        threads: Option<&Workers>,
        moves: &HostMoves,
        riders: impl Iterator<Item = ThingId>,
    ) {
        type Posed<'a> =
            (Entity, &'a mut Earlier, &'a Body, &'a HeadControl, &'a Transform, &'a EyeOffset, &'a Posture);
        for_each_agent::<Posed<'_>>(
            world,
            threads,
            |(agent, earlier, body, head, &transform, &eye_offset, &posture)| {
                earlier.pose = Some((body.snapshot(transform, eye_offset, posture), head.blend_weight));
                earlier.is_placed_by_game = moves.destination(ThingId(agent)).is_some();
            },
        );
        self.transforms.clear();
        let mut movable = world.query::<With<(Entity, &Transform), Or<&Movable, Without<(), &Collider>>>>();
        let movable = movable.iter().map(|(thing, &transform)| (ThingId(thing), transform));
        let riders = riders.filter_map(|rider| Some((rider, *world.get::<&Transform>(rider.0).ok()?)));
        for (thing, transform) in
            movable.chain(riders).filter(|&(thing, _)| moves.destination(thing).is_none())
        {
            self.transforms.get_or_insert(thing, transform);
        }
    }
}
