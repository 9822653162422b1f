//! The navmesh, paths, steering, seats and routes. Does not know why anyone moves.

mod crowd;
mod journey;
mod navmesh;
mod odometer;
mod route;
mod seating;
mod terrain;
mod walker;

use glam::Vec3Swizzles;
use hecs::{Entity, World};
use rayon::ThreadPool;

pub(crate) use journey::Manner;
pub(crate) use navmesh::{BakeProgress, Blueprint, NavMesh};
pub(crate) use route::{OnRoute, Route};
pub(crate) use seating::{Seat, Seating};
pub(crate) use terrain::{Goal, Navigation, Terrain};
pub(crate) use walker::{AnyDriver, Driver, Walker};

use crate::config::Number;
use crate::world::{Clock, Pace, Posture, Stature, Transform, for_each_agent};
use crowd::Crowd;

/// Metres a second.
pub(crate) const SPEED: Number = Number::between(0.01, 100.0);

pub(crate) fn move_everything(
    world: &mut World,
    threads: Option<&ThreadPool>,
    terrain: Terrain<'_>,
    clock: Clock,
) {
    let (crowd, seconds) = (Crowd::of(world), clock.seconds_per_tick());
    type Agent<'a> = (
        Entity,
        &'a mut Walker,
        &'a mut Seating,
        &'a mut Transform,
        &'a mut Pace,
        &'a mut Stature,
        &'a mut Posture,
    );
    for_each_agent::<Agent<'_>>(
        world,
        threads,
        |(entity, walker, seating, transform, pace, stature, posture)| {
            *posture = seating.step(transform, seconds);
            *stature = Stature::upright(seating.eye_height - posture.lowered);
            if let Some(eyes) = walker.host.as_ref().and_then(|host| host.eyes) {
                *stature = Stature { height: eyes.y, lean: (transform.rotation() * eyes).xz() };
                posture.lowered = seating.eye_height - eyes.y;
            }
            *pace = match seating.seat {
                Some(_) => walker.rest(),
                None => walker.step(
                    transform,
                    terrain,
                    &crowd.around(entity, transform.position, walker.is_active()),
                    seconds,
                ),
            };
        },
    );
    for (route, transform) in world.query_mut::<(&mut OnRoute, &mut Transform)>() {
        route.step(transform, clock);
    }
}
