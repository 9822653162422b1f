//! Finds the bodies that have hit something, by their sudden change of velocity.

use glam::Vec3;
use hecs::World;

use super::PhysicsState;
use crate::base::{Clock, ThingId};
use crate::components::{Hit, Transform};
use crate::spatial::{Collider, PlacedShape, Space};

/// The least change of velocity, in metres a second, that counts as a hit.
const MIN_CHANGE: f32 = 1.0;
/// The seconds after a hit in which a body has no other, since one contact may be resolved over several steps.
const HIT_SECONDS: f32 = 0.1;
/// The metres beyond one tick's travel within which the thing that was hit is looked for.
const MARGIN: f32 = 0.03;

impl PhysicsState {
    pub(super) fn find_hits(&mut self, world: &World, space: &Space, clock: Clock) -> Vec<Hit> {
        let seconds = clock.seconds_per_tick();
        let mut hits = Vec::new();
        for (&thing, body) in self.bodies.iter_mut().filter(|(_, body)| body.next_hit <= clock.now()) {
            let Some(handle) = body.handle else { continue };
            let change = self.rapier.bodies[handle].linvel() - body.velocity;
            // Gravity changes the velocity of a body that flies, and not of one that rests.
            let (away, pushed) = (change - self.rapier.gravity * seconds).normalize_and_length();
            if pushed.min(change.length()) >= MIN_CHANGE {
                body.next_hit = clock.after(HIT_SECONDS);
                let Transform { position, yaw, tilt } = body.transform;
                let centre = position - away * (body.velocity.length() * seconds + MARGIN);
                let other =
                    touched(thing, PlacedShape { shape: body.shape, centre, yaw, tilt }, away, world, space);
                hits.push(Hit { thing, other, position, speed: body.velocity.dot(away).abs() });
            }
        }
        hits
    }
}

/// Returns the solid thing, agent or other body that a probe overlaps, and that lies most against `away`.
fn touched(own: ThingId, probe: PlacedShape, away: Vec3, world: &World, space: &Space) -> Option<ThingId> {
    let has_collider = |thing: &ThingId| {
        space.proxy(*thing).is_some_and(|it| it.is_agent) || world.satisfies::<&super::Dynamic>(thing.0)
    };
    let movers = space.things_near(&probe, 0.0).into_iter().filter(has_collider);
    let near =
        space.solids_in(probe.bounds()).map(|(thing, _)| thing).chain(movers).filter(|&thing| thing != own);
    let overlapped = near.filter_map(|thing| {
        let shape = world.get::<&Collider>(thing.0).ok()?.placed(*world.get::<&Transform>(thing.0).ok()?);
        shape.overlaps(&probe).then(|| (thing, (shape.centre - probe.centre).normalize_or_zero().dot(away)))
    });
    overlapped.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0))).map(|(thing, _)| thing)
}
