//! Sends each change to the agents near it, so that nobody polls.

use std::sync::Arc;

use hecs::{Entity, World};

use super::lookout::{BOX_MARGIN, RUSHING};
use super::mind::Mind;
use crate::motion::Motion;
use crate::space::{Collider, Outlook};
use crate::world::{Change, ChangeKind, Name, Stature, Transform};

/// Agents that notice things further off than these metres are asked one by one. A single lookout would
/// otherwise widen the search for everyone.
const FAR_SIGHTED: f32 = 30.0;

pub(super) fn deliver(world: &World, outlook: Outlook<'_>, changes: &[Change]) {
    if changes.is_empty() {
        return;
    }
    let (mut reach, mut far_sighted, mut blocking) = (0.0_f32, Vec::new(), Vec::<Name>::new());
    let mut last = None;
    for (agent, Mind { personality, .. }) in &mut world.query::<(Entity, &Mind)>() {
        match personality.reach() {
            own if own > FAR_SIGHTED => far_sighted.push(agent),
            own => reach = reach.max(own),
        }
        if last.replace(Arc::as_ptr(personality)) != Some(Arc::as_ptr(personality)) {
            let new = personality.occlusion_layers.iter().filter(|layer| !blocking.contains(layer));
            blocking.extend(new.cloned().collect::<Vec<_>>());
        }
    }
    let (mut minds, bodies) =
        (world.view::<&mut Mind>(), world.view::<(&Transform, &Stature, &Collider, &Motion)>());
    for &change in changes {
        let Some((transform, _, collider, motion)) = bodies.get(change.thing.0) else { continue };
        let (centre, size) = (collider.placed(*transform).centre, collider.shape.bounding_radius());
        // A stroll in the open can surprise nobody.
        let is_stroll = change.kind == ChangeKind::UnderWay && motion.speed() <= RUSHING;
        let is_news = !is_stroll || outlook.may_hide(centre, reach + size, &blocking);
        let near = is_news
            .then(|| outlook.space.near(centre, reach + size))
            .into_iter()
            .flatten()
            .map(|thing| (thing.0, false));
        for (agent, is_listed) in near.chain(far_sighted.iter().map(|&agent| (agent, true))) {
            let Some((transform, stature, ..)) = bodies.get(agent) else { continue };
            let (way, (x, z)) =
                (centre - transform.focal_point(*stature), transform.yaw.to_radians().sin_cos());
            let is_ahead = way.x * x + way.z * z >= -size - BOX_MARGIN;
            let Some(mind) = is_ahead.then(|| minds.get_mut(agent)).flatten() else { continue };
            let own = mind.personality.reach();
            if (own > FAR_SIGHTED) == is_listed && way.length() <= own + size {
                mind.lookout.inbox.push(change);
            }
        }
    }
}
