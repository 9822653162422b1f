//! The system that steps every walker, and then carries out the walkers' requests.

use hecs::{Entity, Query, With, World};

use super::door::Door;
use super::host_movement::measure_host_agents;
use super::neighbours::{Closeness, FAR_RANGE, MoveState, RANGE};
use super::requests::{BatchContext, Request};
use super::seating::Seating;
use super::state::Navigation;
use super::tuning::{CLOSE_CHECK_SECONDS, ROOMY_CHECK_SECONDS};
use super::walker::{StepContext, Walker};
use crate::base::{Clock, Results, ThingId, Tick, TickOffset, Workers, for_each_batch, share_in_batches};
use crate::components::{
    EyeOffset, FAR_UPDATE_SECONDS, Far, Near, Posture, SLOW_UPDATE_SECONDS, Segment, Speed, Transform,
    due_agents, far_period,
};
use crate::spatial::Space;

/// The nodes that the path searches of one batch of walkers may expand in a second. A search that does not end
/// within its batch's budget joins the queue for long searches.
const BATCH_NODES_PER_SECOND: f32 = 24_000.0;
/// The nodes that the queue for long searches may expand in a second, and the further nodes for each walker that waits.
const QUEUE_NODES_PER_SECOND: f32 = 120_000.0;
const QUEUE_NODES_PER_WALKER: f32 = 60.0;

/// The number of steps ahead at which a far agent's way begins to be prefetched.
const PREFETCH_STAGES: usize = 2;

#[derive(Query)]
struct Walking<'a> {
    walker: &'a mut Walker,
    move_state: &'a mut MoveState,
    seating: &'a mut Seating,
    transform: &'a mut Transform,
    speed: &'a mut Speed,
    eye_offset: &'a mut EyeOffset,
    posture: &'a mut Posture,
    segment: &'a mut Segment,
    offset: &'a TickOffset,
    entity: Entity,
}

/// What every walker's step reads in one tick.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    navigation: &'a Navigation,
    space: &'a Space,
    clock: Clock,
}

impl Walking<'_> {
    /// Takes one step that lasts this many ticks. The walker checks its neighbours within `range` metres, if that is given.
    #[inline(always)]
    fn step(&mut self, ticks: u32, range: Option<f32>, around: Surroundings<'_>, batch: &mut BatchContext) {
        let Self { walker, seating, transform, .. } = self;
        let Surroundings { navigation, space, clock } = around;
        let seconds = clock.seconds_per_tick() * ticks as f32;
        *self.posture = seating.step(transform, seconds);
        *self.eye_offset = EyeOffset::upright(seating.eye_height - self.posture.lowered);
        walker.is_crouched = seating.wants_to_crouch;
        let neighbours = range.filter(|_| walker.is_active()).map(|range| {
            navigation.neighbours.around(self.entity, transform.position, walker.body.radius, range)
        });
        batch.walker = ThingId(self.entity);
        *self.speed = if seating.seat.is_some() {
            walker.rest()
        } else {
            let context = StepContext {
                nav: navigation.for_walker(walker, space),
                neighbours: neighbours.as_ref(),
                doorways: &navigation.doorways,
                bottlenecks: &navigation.bottlenecks,
                batch,
                seconds,
            };
            walker.step(transform, context)
        };
        *self.move_state = walker.move_state(seating.seat.is_some());
        if walker.is_awaited && !walker.is_busy() {
            walker.is_awaited = false;
            batch.ask(Request::WakeTask(clock.now().plus(ticks)));
        }
    }

    /// Takes a far agent to where it will be at its next turn.
    fn take_segment(&mut self, around: Surroundings<'_>, batch: &mut BatchContext) {
        let now = around.clock.now();
        if self.segment.is_under_way(now) {
            return;
        }
        let ticks = far_period(around.clock).ticks_until_due(self.offset.of_cohort());
        let (before, was_busy) = (*self.transform, self.walker.is_busy());
        self.step(ticks, Some(FAR_RANGE), around, batch);
        self.walker.thin_path();
        if was_busy || before != *self.transform {
            *self.segment = self.segment.next(before, *self.transform, now, ticks);
        }
    }
}

/// Moves the agents in full detail by one tick, and each far agent that has its turn or is `newly_far` by one segment.
/// Returns the agents whose tasks wait for an order that is now carried out, each with the tick at which the order ends.
pub(crate) fn walk(
    world: &mut World,
    threads: Option<&Workers>,
    navigation: &mut Navigation,
    space: &Space,
    newly_far: &[ThingId],
    clock: Clock,
) -> Vec<(ThingId, Tick)> {
    navigation.neighbours.rebuild(world, clock);
    let around = Surroundings { navigation, space, clock };
    let requests = Results::default();
    let new_batch = |seconds: f32| BatchContext {
        search_budget: (BATCH_NODES_PER_SECOND * seconds).max(100.0) as u32,
        walker: ThingId(Entity::DANGLING),
        requests: Vec::new(),
    };
    let [close, roomy] = [CLOSE_CHECK_SECONDS, ROOMY_CHECK_SECONDS].map(|it| clock.period(it));
    for_each_batch::<With<Walking<'_>, &Near>>(world, threads, |agents| {
        let mut batch = new_batch(clock.seconds_per_tick());
        // An agent that has just come near is still shown on its last segment.
        for mut agent in agents.filter(|agent| !agent.segment.is_under_way(clock.now())) {
            let checks_neighbours = match agent.walker.avoidance.closeness {
                Closeness::Touching => true,
                Closeness::Close => close.is_due(*agent.offset),
                Closeness::Roomy => roomy.is_due(*agent.offset),
            };
            agent.step(1, checks_neighbours.then_some(RANGE), around, &mut batch);
        }
        requests.add(batch.requests);
    });
    share_in_batches(threads, due_agents(&mut world.query::<Far<Walking<'_>>>(), clock), |mut agents| {
        let mut batch = new_batch(SLOW_UPDATE_SECONDS);
        for index in 0..agents.len() {
            for stage in 0..PREFETCH_STAGES {
                if let Some(Walking { walker, .. }) = agents.get(index + PREFETCH_STAGES - stage) {
                    walker.prefetch_way(around.navigation.for_walker(walker, space).mesh, stage);
                }
            }
            if let Some(next) = agents.get(index + 1) {
                around.navigation.neighbours.prefetch_around(next.transform.position);
            }
            agents[index].take_segment(around, &mut batch);
        }
        requests.add(batch.requests);
    });
    let mut batch = new_batch(FAR_UPDATE_SECONDS);
    for agent in newly_far {
        if let Ok(mut agent) = world.query_one_mut::<Walking<'_>>(agent.0) {
            agent.take_segment(around, &mut batch);
        }
    }
    requests.add(batch.requests);

    let mut finished = Vec::new();
    for (walker, request) in requests.sorted_by_agent(|&(walker, _)| walker) {
        match request {
            Request::LongSearch => navigation.search_queue.push_back(walker),
            Request::OpenDoor(door) => {
                if let Ok(door) = world.query_one_mut::<&mut Door>(door.0) {
                    door.push_open(clock);
                }
            }
            Request::StepAside(index) => ask_to_step_aside(walker, index, world, navigation, space),
            Request::NewBottleneck(passage) => navigation.bottlenecks.add(passage, clock),
            Request::Claim(claim) => navigation.bottlenecks.note(claim, clock),
            Request::WakeTask(tick) => finished.push((walker, tick)),
        }
    }
    navigation.bottlenecks.update(clock);
    run_long_searches(world, navigation, space, clock);
    measure_host_agents(world, threads, clock);
    finished
}

fn ask_to_step_aside(
    walker: ThingId,
    blocker_index: u32,
    world: &mut World,
    navigation: &Navigation,
    space: &Space,
) {
    let Some(blocker) = space.thing_at(blocker_index).filter(|&blocker| blocker != walker) else { return };
    let mut walkers = world.view_mut::<(&mut Walker, &Transform)>();
    if let [Some((asker, _)), Some((blocker, &place))] = walkers.get_disjoint_mut([walker.0, blocker.0]) {
        let way = navigation.for_walker(asker, space);
        match asker.find_place_aside(place.position, blocker.body.radius, way, &navigation.neighbours) {
            Some(aside) => blocker.step_aside(aside, place),
            None => asker.avoid(place.position),
        }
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
