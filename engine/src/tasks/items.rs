//! Items in agents' hands.

use glam::{Quat, Vec3};
use hecs::{With, World};
use serde::{Deserialize, Serialize};

use crate::base::{Clock, ThingId};
use crate::body::Body;
use crate::components::{EyeOffset, Joint, Movable, Posture, Segment, Target, TaskOutputs, Transform};
use crate::spatial::{Collider, Space};

/// The offset of a carrying hand from the eyes, in eye heights.
const HAND: Vec3 = Vec3::new(0.145, -0.36, 0.225);
/// How much higher each further item in a hand is, in eye heights.
const STACKING: f32 = 0.09;
/// The metres ahead of the feet at which an item is put down.
const PUT_AHEAD: f32 = 0.5;

/// What agents can do with a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Uses {
    pub(crate) item: bool,
    pub(crate) seat: bool,
}

/// The items that an agent holds. The first item is in the right hand, the second in the left, and so on.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hands(pub(crate) Vec<ThingId>);

/// The agents that hold items.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Carriers(Vec<ThingId>);

impl Carriers {
    /// Moves each held item to its holder's hand, and tells the holder's arms that they carry.
    pub(crate) fn carry(&mut self, world: &World, clock: Clock) {
        // The last tick's carriers are visited once more, in case their hands are now empty.
        self.0.extend(world.query::<With<&Target, &Movable>>().iter().filter_map(|item| item.holder));
        self.0.sort_unstable();
        self.0.dedup();
        self.0.retain(|&agent| {
            let mut query = world.query_one::<(&mut Hands, &mut TaskOutputs)>(agent.0);
            let Ok((hands, task_outputs)) = query.get() else { return false };
            hands.0.retain(|item| world.contains(item.0));
            task_outputs.carrying = [hands.0.len() > 1, !hands.0.is_empty()];
            place_items(world, agent, hands, clock);
            !hands.0.is_empty()
        });
    }

    /// Moves the items of the agents with a character of their own once more, because their hands move as they aim.
    pub(crate) fn carry_again(&self, world: &World, clock: Clock) {
        for &agent in &self.0 {
            if let Ok((hands, body)) = world.query_one::<(&Hands, &Body)>(agent.0).get()
                && body.animator.mixer.is_some()
            {
                place_items(world, agent, hands, clock);
            }
        }
    }
}

fn place_items(world: &World, agent: ThingId, hands: &Hands, clock: Clock) -> Option<()> {
    let end = *world.get::<&Transform>(agent.0).ok()?;
    let mut query = world.query_one::<(Option<&Body>, &Segment, &EyeOffset, &Posture)>(agent.0);
    let (body, segment, &eye_offset, &posture) = query.get().ok()?;
    let holder = segment.transform_at(end, clock.now().plus(1), 0.0);
    let size = eye_offset.height + posture.lowered;
    for (index, item) in hands.0.iter().enumerate() {
        let (joint, side) = if index % 2 == 0 { (Joint::RightHand, -1.0) } else { (Joint::LeftHand, 1.0) };
        let built_in = holder.focal_point(eye_offset) + holder.rotation() * HAND.with_x(HAND.x * side) * size;
        let hand =
            body.and_then(|body| body.end_of_limb(joint, holder, eye_offset, posture)).unwrap_or(built_in);
        let position = hand + holder.rotation() * Vec3::Y * STACKING * (index / 2) as f32 * size;
        if let Ok(mut transform) = world.get::<&mut Transform>(item.0) {
            *transform = Transform { position, ..holder };
        }
    }
    Some(())
}

/// Takes an item out of its current holder's hands, and puts it into the hands of `holder`.
pub(crate) fn set_holder(world: &World, item: ThingId, holder: Option<ThingId>) {
    let Ok(mut target) = world.get::<&mut Target>(item.0) else { return };
    let hands = |agent: Option<ThingId>| world.get::<&mut Hands>(agent?.0).ok();
    if let Some(mut hands) = hands(std::mem::replace(&mut target.holder, holder)) {
        hands.0.retain(|&held| held != item);
    }

    if let Some(mut hands) = hands(holder) {
        hands.0.push(item);
    }
}

/// Lets go of an item so that it rests on `base`.
pub(super) fn set_down(world: &World, item: ThingId, base: Vec3) {
    set_holder(world, item, None);
    if let Ok((transform, collider)) = world.query_one::<(&mut Transform, &Collider)>(item.0).get() {
        transform.position = base + Vec3::Y * collider.shape.size().y / 2.0;
    }
}

/// Returns the point at which an agent puts an item down: on the floor or the table in front of the agent, or at its
/// feet if a wall is there.
pub(super) fn place_in_front(agent: Transform, space: &Space) -> Vec3 {
    let hands = agent.position + Vec3::Y;
    let ahead = hands + Quat::from_rotation_y(agent.yaw.to_radians()) * Vec3::Z * PUT_AHEAD;
    let floor = space.floor_below(ahead).filter(|_| !space.is_walled(hands, ahead, &[]));
    floor.map_or(agent.position, |floor| ahead.with_y(floor))
}

/// Puts down every item that an agent holds, before the agent is removed.
pub(crate) fn drop_everything(world: &World, agent: ThingId, space: &Space) {
    let held = world
        .query_one::<(&Hands, &Transform)>(agent.0)
        .get()
        .map(|(hands, transform)| (hands.0.clone(), *transform));
    if let Ok((items, transform)) = held {
        for item in items {
            set_down(world, item, place_in_front(transform, space));
        }
    }
}
