//! The navmesh, paths, steering, seats and routes. Does not know why anyone moves.

mod avoidance;
mod host_movement;
mod mover;
mod nav_query;
mod navmesh;
mod neighbours;
mod odometer;
mod path_follower;
mod route;
mod seating;
mod tuning;
mod walker;

use hecs::{Entity, World};
use rayon::ThreadPool;

pub(crate) use host_movement::HostMovement;
pub(crate) use mover::Mover;
pub(crate) use nav_query::{Goal, NavQuery, Navigation};
pub(crate) use navmesh::{BakeProgress, Island, NavMesh, NavMeshInput};
pub(crate) use neighbours::{MoveState, NeighbourGrid};
pub(crate) use path_follower::WalkSettings;
pub(crate) use route::{OnRoute, Route};
pub(crate) use seating::{Seat, Seating};
pub(crate) use tuning::SPEED;
pub(crate) use walker::{AnyDriver, Driver, Roam, Walker};

use crate::base::{AgentTurn, Clock, TickOffset, for_each_batch, prefetch, take_turns};
use crate::components::{Detail, EyeOffset, Posture, SLOW_UPDATE_SECONDS, Speed, Transform};
use neighbours::Closeness;
use tuning::{CLOSE_LOOKS, FAR_LOOKS, ROOMY_LOOKS};

pub(crate) fn move_everything(
    world: &mut World,
    threads: Option<&ThreadPool>,
    nav: NavQuery<'_>,
    crowd: &mut NeighbourGrid,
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
                    None => walker.step(transform, nav, others.as_ref(), seconds),
                };
                *move_state = walker.move_state();
            },
        );
    });
    host_movement::measure_host_agents(world, threads, clock);
    for (route, transform) in world.query_mut::<(&mut OnRoute, &mut Transform)>() {
        route.step(transform, clock);
    }
}
