//! The navmesh, pathfinding, steering, seats and routes. This module does not know why anything moves.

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
use tuning::{CLOSE_CHECK_SECONDS, FAR_CHECK_SECONDS, ROOMY_CHECK_SECONDS};

pub(crate) fn move_everything(
    world: &mut World,
    threads: Option<&ThreadPool>,
    nav: NavQuery<'_>,
    grid: &mut NeighbourGrid,
    clock: Clock,
) {
    let slow = clock.period(SLOW_UPDATE_SECONDS);
    grid.rebuild(world, Detail::Full);
    if slow.turn() == 0 {
        grid.rebuild(world, Detail::Far);
    }
    let seconds = clock.seconds_per_tick();
    let close = clock.period(CLOSE_CHECK_SECONDS);
    let roomy = clock.period(ROOMY_CHECK_SECONDS);
    let far = clock.period(FAR_CHECK_SECONDS);
    type Movement<'a> =
        (Entity, &'a mut Walker, &'a mut MoveState, &'a mut Seating, &'a TickOffset, &'a Detail);
    type Placement<'a> = (&'a mut Transform, &'a mut Speed, &'a mut EyeOffset, &'a mut Posture);
    for_each_batch::<(Movement<'_>, Placement<'_>)>(world, threads, |batch| {
        let turn = |((_, _, move_state, _, offset, detail), _): &mut (Movement<'_>, Placement<'_>)| {
            let turn = detail.turn(**offset, slow);
            move_state.skipped += u8::from(matches!(turn, AgentTurn::NotInThisTick));
            turn
        };
        take_turns(
            batch,
            turn,
            |((_, walker, ..), _)| prefetch(&**walker),
            |(
                (entity, walker, move_state, seating, &offset, &detail),
                (transform, speed, eye_offset, posture),
            )| {
                let seconds = seconds * f32::from(move_state.skipped + 1);
                *posture = seating.step(transform, seconds);
                *eye_offset = EyeOffset::upright(seating.eye_height - posture.lowered);
                let checks_neighbours = walker.is_active()
                    && match (walker.avoidance.closeness, detail) {
                        (Closeness::Touching, _) => true,
                        (Closeness::Close, Detail::Full) => close.is_due(offset),
                        (Closeness::Close, Detail::Far) => true,
                        (Closeness::Roomy, Detail::Full) => roomy.is_due(offset),
                        (Closeness::Roomy, Detail::Far) => far.was_due(offset, move_state.skipped),
                    };
                let neighbours = checks_neighbours.then(|| grid.around(entity, transform.position));
                *speed = match seating.seat {
                    Some(_) => walker.rest(),
                    None => walker.step(transform, nav, neighbours.as_ref(), seconds),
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
