//! The event queue of perception. Each change is sent to the agents near it, so that no agent polls.

use glam::Vec3Swizzles;
use hecs::{Entity, ViewBorrow, World};
use rayon::ThreadPool;

use super::viewer::is_near_box;
use crate::attention::settings::personality::{BOX_MARGIN, MIN_REACTION_SHARE, Personality};
use crate::base::{AgentId, Clock, Name, ThingId, TickOffset, release_spare, share_out};
use crate::components::{Change, ChangeKind, Detail, SLOW_UPDATE_SECONDS, Speed};
use crate::motion::Motion;
use crate::spatial::{NearbyOccluders, SightBackend, SightProxy};

/// The seconds for which a mover that was seen is assumed to be still in view.
pub(crate) const JUST_SEEN_SECONDS: f32 = 1.0;
/// The speed, in metres per second, above which entering the view box counts as an appearance. Slower movers enter and
/// leave the box without capturing a look.
pub(crate) const FAST_MOVER_SPEED: f32 = 3.0;
/// The `detection_radius`, in metres, above which an agent is tested on its own against each change. One such agent
/// would otherwise widen the spatial query for every agent.
const FAR_SIGHTED_RADIUS: f32 = 12.0;
/// The number of changes that a thread takes at a time.
const CHANGES_PER_BATCH: usize = 16;
/// The index that ends a listener's linked list of stimuli.
const END: u32 = u32::MAX;

/// A change on its way to one agent.
#[derive(Clone, Copy)]
pub(crate) struct Stimulus {
    pub(crate) change: Change,
    /// The tick in which the stimulus was sent, as `Tick::short` returns it.
    pub(crate) sent: u32,
    listener_index: u32,
    /// The index of the listener's next stimulus in the same bucket.
    next: u32,
}

#[derive(Clone, Copy)]
struct Listener {
    /// The agent's `detection_radius`, in metres.
    radius: f32,
    /// Whether the agent reacts too quickly for any stimulus to wait for a slow update.
    is_quick: bool,
    /// Whether the agent scans often enough to stay aware of unoccluded movers. The first entry applies while the agent
    /// stands, and the second while it walks.
    scans_often: [bool; 2],
    /// The tick within the slow-update period in which the agent is due, which is also the index of its bucket.
    turn: u8,
    /// The index of the agent's first stimulus in the bucket of its turn, and in the urgent bucket.
    first: [u32; 2],
}

/// A stimulus before it is put in a bucket.
struct OutgoingStimulus {
    change: Change,
    listener_index: u32,
    is_urgent: bool,
}

/// The queued changes for each agent. No attention component is touched until the agent reads its stimuli.
///
/// Stimuli from slow movers, of which a crowd brings dozens a second, wait for the agent's next 10 Hz update. That
/// update comes sooner than the agent can react, and the reaction time counts from when the stimulus was sent.
#[derive(Default)]
pub(crate) struct StimulusQueue {
    /// Each agent's listener, indexed by entity index.
    listeners: Vec<Listener>,
    /// One bucket for each turn of the slow-update period, and then one bucket for urgent stimuli.
    buckets: Vec<Vec<Stimulus>>,
    /// One list of outgoing stimuli for each batch of changes. The lists are kept so that their allocations are reused.
    outgoing: Vec<Vec<OutgoingStimulus>>,
    /// The greatest `detection_radius`, in metres, among the agents that are not in `far_sighted`.
    max_radius: f32,
    far_sighted: Vec<ThingId>,
    /// The union of all agents' `occlusion_layers`.
    occlusion_layers: Vec<Name>,
    /// Whether `listeners` is up to date. False once an agent has been added, or has taken on another personality.
    pub(crate) knows_everyone: bool,
}

impl StimulusQueue {
    pub(crate) fn has_urgent(&self, agent: AgentId) -> bool {
        self.buckets.last().is_some_and(|bucket| !bucket.is_empty())
            && self.stimuli_for(agent, false).next().is_some()
    }

    pub(crate) fn stimuli_for(
        &self,
        agent: AgentId,
        is_slow_update: bool,
    ) -> impl Iterator<Item = &Stimulus> {
        let mut buckets = [[].as_slice(); 2];
        let mut next = [END; 2];
        if let Some(listener) = self.listeners.get(agent.0.id() as usize)
            && let Some(urgent) = self.buckets.last()
        {
            let waiting =
                if is_slow_update { self.buckets[usize::from(listener.turn)].as_slice() } else { &[] };
            buckets = [waiting, urgent];
            next = listener.first;
        }
        std::iter::from_fn(move || {
            let (bucket, stimulus) =
                (0..2).find_map(|bucket| Some((bucket, buckets[bucket].get(next[bucket] as usize)?)))?;
            next[bucket] = stimulus.next;
            Some(stimulus)
        })
    }

    /// Drops the stimuli that have been read, and queues the new changes. Call this once in every tick. An agent reads
    /// the changes of one tick in the order of `changes`.
    pub(crate) fn deliver(
        &mut self,
        world: &World,
        threads: Option<&ThreadPool>,
        backend: SightBackend<'_>,
        changes: &[Change],
        clock: Clock,
    ) {
        self.drop_read(clock);
        if changes.is_empty() {
            return;
        }

        let batch_count = changes.len().div_ceil(CHANGES_PER_BATCH);
        let mut lists = std::mem::take(&mut self.outgoing);
        lists.resize_with(lists.len().max(batch_count), Vec::new);
        let motions = world.view();
        let agents = world.view();
        // The changes are taken in reverse, because `push` puts each stimulus at the front of its list.
        share_out(
            threads.filter(|_| changes.len() > CHANGES_PER_BATCH),
            || (),
            changes.rchunks(CHANGES_PER_BATCH).zip(&mut lists),
            |(batch, outgoing)| {
                for &change in batch.iter().rev() {
                    self.collect_stimuli(change, backend, &motions, &agents, outgoing);
                }
            },
        );
        for stimulus in lists.iter_mut().flat_map(|outgoing| outgoing.drain(..)) {
            self.push(stimulus, clock);
        }
        release_spare(&mut lists, batch_count);
        self.outgoing = lists;
    }

    /// Empties the urgent bucket, and the bucket of the agents whose slow update was in the last tick.
    fn drop_read(&mut self, clock: Clock) {
        let period = clock.period(SLOW_UPDATE_SECONDS);
        let urgent = period.turns();
        self.buckets.resize_with(urgent + 1, Vec::new);
        for read in [(period.turn() + urgent - 1) % urgent, urgent] {
            let needed = self.buckets[read].len();
            for stimulus in self.buckets[read].drain(..) {
                let listener = &mut self.listeners[stimulus.listener_index as usize];
                // Another agent, with another turn, may have taken over the entity index.
                if read == urgent || read == usize::from(listener.turn) {
                    listener.first[usize::from(read == urgent)] = END;
                }
            }
            release_spare(&mut self.buckets[read], needed);
        }
    }

    /// Puts a stimulus at the front of its listener's linked list in the bucket.
    fn push(
        &mut self,
        OutgoingStimulus { change, listener_index, is_urgent }: OutgoingStimulus,
        clock: Clock,
    ) {
        let Listener { turn, first, .. } = &mut self.listeners[listener_index as usize];
        let urgent = self.buckets.len() - 1;
        let bucket = &mut self.buckets[if is_urgent { urgent } else { usize::from(*turn) }];
        let next = std::mem::replace(&mut first[usize::from(is_urgent)], bucket.len() as u32);
        bucket.push(Stimulus { change, sent: clock.now().short(), listener_index, next });
    }

    /// Adds a stimulus to `outgoing` for each agent that may notice the change.
    fn collect_stimuli(
        &self,
        change: Change,
        backend: SightBackend<'_>,
        motions: &ViewBorrow<'_, &Motion>,
        agents: &ViewBorrow<'_, (&Detail, &Speed)>,
        outgoing: &mut Vec<OutgoingStimulus>,
    ) {
        let proxy = match change.kind {
            ChangeKind::Uncovering => backend
                .space
                .vacated
                .get(&change.thing)
                .filter(|proxy| backend.space.is_on_any(proxy, &self.occlusion_layers)),
            _ => backend.space.proxy(change.thing),
        };
        let Some(&SightProxy { centre, half, focal, .. }) = proxy else { return };
        let max_radius = self.max_radius;
        let margin = BOX_MARGIN + half.length();
        let reach = (2.0 * max_radius + margin).hypot(max_radius + margin);
        let is_fast = motions.get(change.thing.0).is_some_and(|motion| motion.speed() > FAST_MOVER_SPEED);
        let is_urgent = is_fast || !matches!(change.kind, ChangeKind::MotionOnset | ChangeKind::Moving);
        // A slow mover that nothing occludes cannot surprise an agent that scans often, so that agent needs no
        // stimulus.
        let is_slow_mover = change.kind == ChangeKind::Moving && !is_fast;
        let occluders =
            is_slow_mover.then(|| NearbyOccluders::round(focal, reach, &self.occlusion_layers, backend));
        let mut send_to = |agent: &SightProxy, is_far_sighted: bool| {
            let Some((Detail::Full, speed)) = agents.get(agent.thing.0) else { return };
            let listener_index = agent.thing.0.id();
            let Listener { radius, is_quick, scans_often, .. } = self.listeners[listener_index as usize];
            let is_aware = |occluders: &NearbyOccluders<'_>| {
                !is_far_sighted
                    && scans_often[usize::from(speed.is_walking())]
                    && !occluders.may_hide_from(agent.focal)
            };
            if is_near_box((centre - agent.centre).xz(), agent.heading, radius, margin)
                && (centre.y - agent.focal.y).abs() <= radius + margin
                && (radius > FAR_SIGHTED_RADIUS) == is_far_sighted
                && agent.thing != change.thing
                && !occluders.as_ref().is_some_and(is_aware)
            {
                outgoing.push(OutgoingStimulus { change, listener_index, is_urgent: is_urgent || is_quick });
            }
        };
        if occluders.as_ref().is_none_or(NearbyOccluders::may_hide_from_anyone) {
            backend.space.for_each_mover_in(
                (centre.xz() - reach, centre.xz() + reach),
                |entry| is_near_box(centre.xz() - entry.at, entry.heading, max_radius, margin),
                |mover| send_to(mover, false),
            );
        }
        for &agent in &self.far_sighted {
            if let Some(proxy) = backend.space.proxy(agent) {
                send_to(proxy, true);
            }
        }
    }

    /// Copies each agent's range and reaction time from its personality. Call this whenever `knows_everyone` is false.
    pub(crate) fn register_listeners<'a>(
        &mut self,
        agents: impl Iterator<Item = (Entity, &'a Personality, TickOffset)>,
        clock: Clock,
    ) {
        let period = clock.period(SLOW_UPDATE_SECONDS);
        self.knows_everyone = true;
        self.max_radius = 0.0;
        self.far_sighted.clear();
        self.occlusion_layers.clear();
        for (agent, personality, offset) in agents {
            let index = agent.id() as usize;
            let radius = personality.detection_radius;
            let is_quick = MIN_REACTION_SHARE * personality.reaction_time < period.seconds;
            let turn = period.turn_of(offset) as u8;
            let scans_often = [personality.detection_interval_idle, personality.detection_interval_walking]
                .map(|interval| interval * (1.0 + personality.interval_jitter) < JUST_SEEN_SECONDS);
            let listener = Listener { radius, is_quick, scans_often, turn, first: [END; 2] };
            self.listeners.resize(self.listeners.len().max(index + 1), listener);
            let before = self.listeners[index];
            self.listeners[index] =
                if before.turn == turn { Listener { first: before.first, ..listener } } else { listener };
            if radius > FAR_SIGHTED_RADIUS {
                self.far_sighted.push(ThingId(agent));
            } else {
                self.max_radius = self.max_radius.max(radius);
            }
            for layer in &personality.occlusion_layers {
                if !self.occlusion_layers.contains(layer) {
                    self.occlusion_layers.push(layer.clone());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends the first of two agents one stimulus in tick 3. Returns each tick in which an agent reads the stimulus,
    /// with that agent's index.
    fn readings(turn: u16, is_urgent: bool) -> Vec<(u32, usize)> {
        let mut world = World::new();
        let mut clock = Clock::new(60);
        let personality = Personality::default();
        let agents = [world.spawn(()), world.spawn(())];
        let mut queue = StimulusQueue::default();
        let offset = TickOffset(turn * (u16::MAX / 6 + 1));
        let mut readings = Vec::new();
        queue.register_listeners(agents.iter().map(|&agent| (agent, &personality, offset)), clock);
        for tick in 0..30 {
            queue.drop_read(clock);
            if tick == 3 {
                let change = Change { thing: ThingId(agents[1]), kind: ChangeKind::MotionOnset };
                queue.push(OutgoingStimulus { change, listener_index: agents[0].id(), is_urgent }, clock);
            }
            let is_due = clock.period(SLOW_UPDATE_SECONDS).is_due(offset);
            for (index, &agent) in agents.iter().enumerate() {
                assert_eq!(queue.has_urgent(AgentId(agent)), is_urgent && (tick, index) == (3, 0));
                for stimulus in queue.stimuli_for(AgentId(agent), is_due) {
                    assert_eq!(stimulus.sent, 3);
                    readings.push((tick, index));
                }
            }
            clock.advance();
        }
        readings
    }

    #[test]
    fn an_urgent_stimulus_is_read_once_in_the_tick_in_which_it_is_sent() {
        for offset in 0..6 {
            assert_eq!(readings(offset, true), [(3, 0)]);
        }
    }

    #[test]
    fn any_other_is_read_once_in_its_listeners_next_slow_update() {
        let mut all: Vec<_> = (0..6).flat_map(|offset| readings(offset, false)).collect();
        all.sort_unstable();
        assert_eq!(all, [3, 4, 5, 6, 7, 8].map(|tick| (tick, 0)));
    }
}
