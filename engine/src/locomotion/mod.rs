//! The navmesh, paths, steering, seats and routes. Does not know why anyone moves.

mod avoidance;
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

pub(crate) use crowd::{Crowd, Passage};
pub(crate) use journey::Manner;
pub(crate) use navmesh::{BakeProgress, Blueprint, Island, NavMesh};
pub(crate) use route::{OnRoute, Route};
pub(crate) use seating::{Seat, Seating};
pub(crate) use terrain::{Goal, Navigation, Terrain};
pub(crate) use walker::{AnyDriver, Driver, Roam, Walker};

use crate::config::Number;
use crate::world::{
    Clock, Detail, Pace, Phase, Posture, Stature, TAKING_STOCK, Transform, Turn, for_each_batch, prefetch,
    take_turns,
};
use crowd::Closeness;

/// Metres a second.
pub(crate) const SPEED: Number = Number::between(0.01, 100.0);
/// Seconds between a walker's looks round at the others: with someone close, with room, and far off.
const CLOSE_LOOKS: f32 = 0.03;
const ROOMY_LOOKS: f32 = 0.1;
const FAR_LOOKS: f32 = 0.3;

pub(crate) fn move_everything(
    world: &mut World,
    threads: Option<&ThreadPool>,
    (terrain, crowd): (Terrain<'_>, &mut Crowd),
    clock: Clock,
) {
    let stock = clock.rhythm(TAKING_STOCK);
    crowd.gather(world, Detail::Full);
    if stock.turn() == 0 {
        crowd.gather(world, Detail::Far);
    }
    let (seconds, [close, roomy, far]) = (
        clock.seconds_per_tick(),
        [CLOSE_LOOKS, ROOMY_LOOKS, FAR_LOOKS].map(|seconds| clock.rhythm(seconds)),
    );
    type Legs<'a> = (Entity, &'a mut Walker, &'a mut Passage, &'a mut Seating, &'a Phase, &'a Detail);
    type Body<'a> = (&'a mut Transform, &'a mut Pace, &'a mut Stature, &'a mut Posture);
    for_each_batch::<(Legs<'_>, Body<'_>)>(world, threads, |batch| {
        let turn = |((_, _, passage, _, phase, detail), _): &mut (Legs<'_>, Body<'_>)| {
            let turn = Turn::of(**detail, **phase, stock);
            passage.skipped += u8::from(matches!(turn, Turn::NotInThisTick));
            turn
        };
        take_turns(
            batch,
            turn,
            |((_, walker, ..), _)| prefetch(&**walker),
            |((entity, walker, passage, seating, &phase, &detail), (transform, pace, stature, posture))| {
                let seconds = seconds * f32::from(passage.skipped + 1);
                *posture = seating.step(transform, seconds);
                *stature = Stature::upright(seating.eye_height - posture.lowered);
                if let Some(eyes) = walker.host.as_ref().and_then(|host| host.eyes) {
                    *stature = Stature { height: eyes.y, lean: (transform.rotation() * eyes).xz() };
                    posture.lowered = seating.eye_height - eyes.y;
                }
                let looks_round = walker.is_active()
                    && match (walker.dodge.closeness, detail) {
                        (Closeness::Touching, _) => true,
                        (Closeness::Close, Detail::Full) => close.is_due(phase),
                        (Closeness::Close, Detail::Far) => true,
                        (Closeness::Roomy, Detail::Full) => roomy.is_due(phase),
                        (Closeness::Roomy, Detail::Far) => far.was_due(phase, passage.skipped),
                    };
                let others = looks_round.then(|| crowd.around(entity, transform.position));
                *pace = match seating.seat {
                    Some(_) => walker.rest(),
                    None => walker.step(transform, terrain, others.as_ref(), seconds),
                };
                *passage = walker.passage();
            },
        );
    });
    for (route, transform) in world.query_mut::<(&mut OnRoute, &mut Transform)>() {
        route.step(transform, clock);
    }
}
