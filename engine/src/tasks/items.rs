//! Items in agents' hands.

use glam::{Quat, Vec3};
use hecs::World;

use super::TasksAsleep;
use crate::base::ThingId;
use crate::body::Body;
use crate::components::{EyeOffset, Joint, Posture, Target, Transform};
use crate::spatial::{Collider, Space};

/// The offset of a carrying hand from the eyes, in eye heights.
const HAND: Vec3 = Vec3::new(0.145, -0.36, 0.225);
/// How much higher each further item in a hand is, in eye heights.
const STACKING: f32 = 0.09;
/// The metres ahead of the feet at which an item is put down.
const PUT_AHEAD: f32 = 0.5;

/// What agents can do with a target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Uses {
    pub(crate) item: bool,
    pub(crate) seat: bool,
}

/// The items that an agent holds. The first item is in the right hand, the second in the left, and so on.
#[derive(Debug, Default)]
pub(crate) struct Hands(pub(crate) Vec<ThingId>);

/// Moves each held item to its holder's hand. Returns the holders that have a character of their own, whose hands move
/// again as they aim.
pub(crate) fn carry(world: &World) -> Vec<ThingId> {
    let mut with_characters = Vec::new();
    for (entity, _, hands, body) in world
        .query::<(hecs::Entity, &TasksAsleep, &mut Hands, &Body)>()
        .iter()
        .filter(|(_, asleep, hands, _)| !TasksAsleep::is(Some(asleep)) && !hands.0.is_empty())
    {
        hands.0.retain(|item| world.contains(item.0));
        place_items(world, ThingId(entity), hands);
        with_characters.extend(body.mixer.is_some().then_some(ThingId(entity)));
    }
    with_characters
}

/// Moves the items of these holders to their hands.
pub(crate) fn carry_again(world: &World, holders: &[ThingId]) {
    for &holder in holders {
        if let Ok(hands) = world.get::<&Hands>(holder.0) {
            place_items(world, holder, &hands);
        }
    }
}

fn place_items(world: &World, agent: ThingId, hands: &Hands) -> Option<()> {
    let holder = *world.get::<&Transform>(agent.0).ok()?;
    let mut query = world.query_one::<(&Body, &EyeOffset, &Posture)>(agent.0);
    let (body, &eye_offset, &posture) = query.get().ok()?;
    let size = eye_offset.height + posture.lowered;
    for (index, item) in hands.0.iter().enumerate() {
        let (joint, side) = if index % 2 == 0 { (Joint::RightHand, -1.0) } else { (Joint::LeftHand, 1.0) };
        let built_in = holder.focal_point(eye_offset) + holder.rotation() * HAND.with_x(HAND.x * side) * size;
        let hand = body.end_of_limb(joint, holder, eye_offset, posture).unwrap_or(built_in);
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
    if let Some(holder) = holder {
        TasksAsleep::wake(world, holder);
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
