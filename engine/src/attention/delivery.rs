//! Sends each change to the agents near it, so that nobody polls.

use hecs::{Entity, World};

use super::mind::Mind;
use crate::space::{Collider, Space};
use crate::world::{Change, Stature, Transform};

/// Agents that notice things further off than these metres are asked one by one. A single lookout would
/// otherwise widen the search for everyone.
const FAR_SIGHTED: f32 = 30.0;

pub(super) fn deliver(world: &World, space: &Space, changes: &[Change]) {
    if changes.is_empty() {
        return;
    }
    let (mut reach, mut far_sighted) = (0.0_f32, Vec::new());
    for (agent, mind) in &mut world.query::<(Entity, &Mind)>() {
        match mind.personality.reach() {
            own if own > FAR_SIGHTED => far_sighted.push(agent),
            own => reach = reach.max(own),
        }
    }
    let (mut minds, bodies) = (world.view::<&mut Mind>(), world.view::<(&Transform, &Stature, &Collider)>());
    for &change in changes {
        let Some((transform, _, collider)) = bodies.get(change.thing.0) else { continue };
        let (centre, size) = (collider.placed(*transform).centre, collider.shape.size().length() / 2.0);
        let near = space.near(centre, reach + size).map(|thing| (thing.0, false));
        for (agent, is_listed) in near.chain(far_sighted.iter().map(|&agent| (agent, true))) {
            let Some((mind, (transform, stature, _))) = minds.get_mut(agent).zip(bodies.get(agent)) else {
                continue;
            };
            let own = mind.personality.reach();
            if (own > FAR_SIGHTED) == is_listed
                && transform.focal_point(*stature).distance(centre) <= own + size
            {
                mind.lookout.inbox.push(change);
            }
        }
    }
}
