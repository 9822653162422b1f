//! The navmesh, paths, steering, seats and routes. Does not know why anyone moves.

mod avoidance;
mod nav_query;
mod navmesh;
mod neighbours;
mod odometer;
mod path_follower;
mod route;
mod seating;
mod walker;

use glam::Vec3Swizzles;
use hecs::{Entity, World};
use rayon::ThreadPool;

pub(crate) use nav_query::{Goal, NavQuery, Navigation};
pub(crate) use navmesh::{BakeProgress, Island, NavMesh, NavMeshInput};
pub(crate) use neighbours::{MoveState, NeighbourGrid};
pub(crate) use path_follower::WalkSettings;
pub(crate) use route::{OnRoute, Route};
pub(crate) use seating::{Seat, Seating};
pub(crate) use walker::{AnyDriver, Driver, Roam, Walker};

use crate::base::{AgentTurn, Clock, TickOffset, for_each_batch, prefetch, take_turns};
use crate::components::{Detail, EyeOffset, Posture, SLOW_UPDATE_SECONDS, Speed, Transform};
use crate::config::Number;
use neighbours::Closeness;

/// Metres a second.
pub(crate) const SPEED: Number = Number::between(0.01, 100.0);
/// Seconds between a walker's looks round at the others: with someone close, with room, and far off.
const CLOSE_LOOKS: f32 = 0.03;
const ROOMY_LOOKS: f32 = 0.1;
const FAR_LOOKS: f32 = 0.3;

pub(crate) fn move_everything(
    world: &mut World,
    threads: Option<&ThreadPool>,
    (terrain, crowd): (NavQuery<'_>, &mut NeighbourGrid),
    clock: Clock,
) {
    let stock = clock.period(SLOW_UPDATE_SECONDS);
    crowd.gather(world, Detail::Full);
    if stock.turn() == 0 {
        crowd.gather(world, Detail::Far);
    }
    let (seconds, [close, roomy, far]) = (
        clock.seconds_per_tick(),
        [CLOSE_LOOKS, ROOMY_LOOKS, FAR_LOOKS].map(|seconds| clock.period(seconds)),
    );
    type Legs<'a> = (Entity, &'a mut Walker, &'a mut MoveState, &'a mut Seating, &'a TickOffset, &'a Detail);
    type Body<'a> = (&'a mut Transform, &'a mut Speed, &'a mut EyeOffset, &'a mut Posture);
    for_each_batch::<(Legs<'_>, Body<'_>)>(world, threads, |batch| {
        let turn = |((_, _, move_state, _, phase, detail), _): &mut (Legs<'_>, Body<'_>)| {
            let turn = detail.turn(**phase, stock);
            move_state.skipped += u8::from(matches!(turn, AgentTurn::NotInThisTick));
            turn
        };
        take_turns(
            batch,
            turn,
            |((_, walker, ..), _)| prefetch(&**walker),
            |(
                (entity, walker, move_state, seating, &phase, &detail),
                (transform, pace, eye_offset, posture),
            )| {
                let seconds = seconds * f32::from(move_state.skipped + 1);
                *posture = seating.step(transform, seconds);
                *eye_offset = EyeOffset::upright(seating.eye_height - posture.lowered);
                if let Some(eyes) = walker.host.as_ref().and_then(|host| host.eyes) {
                    *eye_offset = EyeOffset { height: eyes.y, lean: (transform.rotation() * eyes).xz() };
                    posture.lowered = seating.eye_height - eyes.y;
                }
                let looks_round = walker.is_active()
                    && match (walker.dodge.closeness, detail) {
                        (Closeness::Touching, _) => true,
                        (Closeness::Close, Detail::Full) => close.is_due(phase),
                        (Closeness::Close, Detail::Far) => true,
                        (Closeness::Roomy, Detail::Full) => roomy.is_due(phase),
                        (Closeness::Roomy, Detail::Far) => far.was_due(phase, move_state.skipped),
                    };
                let others = looks_round.then(|| crowd.around(entity, transform.position));
                *pace = match seating.seat {
                    Some(_) => walker.rest(),
                    None => walker.step(transform, terrain, others.as_ref(), seconds),
                };
                *move_state = walker.move_state();
            },
        );
    });
    for (route, transform) in world.query_mut::<(&mut OnRoute, &mut Transform)>() {
        route.step(transform, clock);
    }
}
