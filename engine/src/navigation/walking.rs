//! The system that steps every walker, and then carries out the walkers' requests.

use std::sync::{Mutex, PoisonError};

use hecs::{Entity, Query, World};
use rayon::ThreadPool;

use super::door::Door;
use super::host_movement::measure_host_agents;
use super::neighbours::{Closeness, MoveState};
use super::requests::{BatchContext, Request};
use super::seating::Seating;
use super::state::Navigation;
use super::tuning::{CLOSE_CHECK_SECONDS, FAR_CHECK_SECONDS, ROOMY_CHECK_SECONDS};
use super::walker::{StepContext, Walker};
use crate::base::{AgentTurn, Clock, ThingId, TickOffset, for_each_batch, prefetch, take_turns};
use crate::components::{Detail, EyeOffset, Posture, SLOW_UPDATE_SECONDS, Speed, Transform};
use crate::spatial::Space;

/// The nodes that the path searches of one batch of walkers may expand in a second. A search that does not end
/// within its batch's budget joins the queue for long searches.
const BATCH_NODES_PER_SECOND: f32 = 24_000.0;
/// The nodes that the queue for long searches may expand in a second, and the further nodes for each walker that waits.
const QUEUE_NODES_PER_SECOND: f32 = 120_000.0;
const QUEUE_NODES_PER_WALKER: f32 = 60.0;

#[derive(Query)]
struct Walking<'a> {
    walker: &'a mut Walker,
    move_state: &'a mut MoveState,
    seating: &'a mut Seating,
    transform: &'a mut Transform,
    speed: &'a mut Speed,
    eye_offset: &'a mut EyeOffset,
    posture: &'a mut Posture,
    offset: &'a TickOffset,
    detail: &'a Detail,
}

/// Moves every agent by one tick. `talkers` lists the pairs of agents that are in one conversation.
pub(crate) fn walk(
    world: &mut World,
    threads: Option<&ThreadPool>,
    navigation: &mut Navigation,
    space: &Space,
    talkers: impl Iterator<Item = [ThingId; 2]>,
    clock: Clock,
) {
    let slow = clock.period(SLOW_UPDATE_SECONDS);
    navigation.neighbours.rebuild(world, Detail::Full);
    if slow.turn() == 0 {
        navigation.neighbours.rebuild(world, Detail::Far);
        navigation.neighbours.note_talkers(world, talkers);
    }
    let [close, roomy, far] =
        [CLOSE_CHECK_SECONDS, ROOMY_CHECK_SECONDS, FAR_CHECK_SECONDS].map(|it| clock.period(it));
    let search_budget = (BATCH_NODES_PER_SECOND * clock.seconds_per_tick()).max(100.0) as u32;
    let all_requests = Mutex::new(Vec::new());
    let shared = &*navigation;
    for_each_batch::<(Entity, Walking<'_>)>(world, threads, |agents| {
        let mut batch =
            BatchContext { search_budget, walker: ThingId(Entity::DANGLING), requests: Vec::new() };
        let turn = |(_, agent): &mut (Entity, Walking<'_>)| {
            let turn = agent.detail.turn(*agent.offset, slow);
            agent.move_state.skipped += u8::from(matches!(turn, AgentTurn::NotInThisTick));
            turn
        };
        take_turns(
            agents,
            turn,
            |(_, agent)| prefetch(&*agent.walker),
            |(entity, agent)| {
                let Walking { walker, move_state, seating, transform, offset: &offset, .. } = agent;
                let seconds = clock.seconds_per_tick() * f32::from(move_state.skipped + 1);
                *agent.posture = seating.step(transform, seconds);
                *agent.eye_offset = EyeOffset::upright(seating.eye_height - agent.posture.lowered);
                walker.is_crouched = seating.wants_to_crouch;
                let checks_neighbours = walker.is_active()
                    && match (walker.avoidance.closeness, *agent.detail) {
                        (Closeness::Touching, _) | (Closeness::Close, Detail::Far) => true,
                        (Closeness::Close, Detail::Full) => close.is_due(offset),
                        (Closeness::Roomy, Detail::Full) => roomy.is_due(offset),
                        (Closeness::Roomy, Detail::Far) => far.was_due(offset, move_state.skipped),
                    };
                let neighbours = checks_neighbours
                    .then(|| shared.neighbours.around(entity, transform.position, walker.body.radius));
                batch.walker = ThingId(entity);
                *agent.speed = if seating.seat.is_some() {
                    walker.rest()
                } else {
                    let context = StepContext {
                        nav: shared.for_walker(walker, space),
                        neighbours: neighbours.as_ref(),
                        doorways: &shared.doorways,
                        bottlenecks: &shared.bottlenecks,
                        batch: &mut batch,
                        seconds,
                    };
                    walker.step(transform, context)
                };
                *move_state = walker.move_state(seating.seat.is_some());
            },
        );
        if !batch.requests.is_empty() {
            all_requests.lock().unwrap_or_else(PoisonError::into_inner).append(&mut batch.requests);
        }
    });
    let mut requests = all_requests.into_inner().unwrap_or_else(PoisonError::into_inner);
    // The threads finish in any order. The sort is stable, so each walker's requests keep theirs.
    requests.sort_by_key(|&(walker, _)| walker);
    for (walker, request) in requests {
        carry_out(request, walker, world, navigation, space, clock);
    }
    navigation.bottlenecks.update(clock);
    run_long_searches(world, navigation, space, clock);
    measure_host_agents(world, threads, clock);
}

fn carry_out(
    request: Request,
    walker: ThingId,
    world: &mut World,
    navigation: &mut Navigation,
    space: &Space,
    clock: Clock,
) {
    match request {
        Request::LongSearch => navigation.search_queue.push_back(walker),
        Request::OpenDoor(door) => {
            if let Ok(door) = world.query_one_mut::<&mut Door>(door.0) {
                door.push_open(clock);
            }
        }
        Request::StepAside(index) => {
            let Some(blocker) = space.thing_at(index).filter(|&blocker| blocker != walker) else { return };
            let mut walkers = world.view_mut::<(&mut Walker, &Transform)>();
            if let [Some((asker, _)), Some((blocker, &place))] =
                walkers.get_disjoint_mut([walker.0, blocker.0])
            {
                let way = navigation.for_walker(asker, space);
                let aside =
                    asker.find_place_aside(place.position, blocker.body.radius, way, &navigation.neighbours);
                match aside {
                    Some(aside) => blocker.step_aside(aside, place),
                    None => asker.avoid(place.position),
                }
            }
        }
        Request::NewBottleneck(passage) => navigation.bottlenecks.add(passage, clock),
        Request::Claim(claim) => navigation.bottlenecks.note(claim, clock),
    }
}

/// Runs the searches in the queue, one after another, until the tick's budget is spent.
fn run_long_searches(world: &mut World, navigation: &mut Navigation, space: &Space, clock: Clock) {
    let per_second = QUEUE_NODES_PER_SECOND + QUEUE_NODES_PER_WALKER * navigation.search_queue.len() as f32;
    let mut budget = (per_second * clock.seconds_per_tick()) as u32;
    let mut search = std::mem::take(&mut navigation.search);
    while budget > 0
        && let Some(&first) = navigation.search_queue.front()
    {
        let is_searching = world.query_one_mut::<&mut Walker>(first.0).is_ok_and(|walker| {
            let nav = navigation.for_walker(walker, space);
            walker.continue_search(&mut search, nav, &mut budget)
        });
        if !is_searching {
            navigation.search_queue.pop_front();
        }
    }
    navigation.search = search;
}
