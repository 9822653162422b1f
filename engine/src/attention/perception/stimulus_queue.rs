//! The event queue of perception. Each change is sent to the agents near it, so that no agent polls.

use glam::Vec3Swizzles;
use hecs::{Entity, ViewBorrow, World};
use rayon::ThreadPool;

use super::viewer::is_near_box;
use crate::attention::settings::personality::{BOX_MARGIN, Personality, QUICKEST};
use crate::base::{AgentId, Clock, Name, ThingId, TickOffset, release_spare, share_out};
use crate::components::{Change, ChangeKind, Detail, SLOW_UPDATE_SECONDS, Speed};
use crate::motion::Motion;
use crate::spatial::{NearbyOccluders, SightBackend, SightProxy};

/// Seconds for which a mover that was seen is taken to be in view still.
pub(crate) const JUST_SEEN: f32 = 1.0;
/// Metres a second above which coming into the box is an appearance too. Strollers come and go unremarked.
pub(crate) const RUSHING: f32 = 3.0;
/// Agents with a greater `detection_radius` are asked one by one. One such agent would otherwise widen the
/// search for everyone.
const FAR_SIGHTED: f32 = 12.0;
/// Changes that a thread takes at a time.
const BUNDLE: usize = 16;
const END: u32 = u32::MAX;

/// A change on its way to one agent.
#[derive(Clone, Copy)]
pub(crate) struct Stimulus {
    pub(crate) change: Change,
    /// The tick of the sending, as `Tick::short` gives it.
    pub(crate) sent: u32,
    addressee: u32,
    /// The index of the addressee's next stimulus in the same bucket.
    next: u32,
}

#[derive(Clone, Copy)]
struct Listener {
    /// Its `detection_radius`.
    radius: f32,
    /// Whether it reacts too quickly for any stimulus to wait.
    is_quick: bool,
    /// Whether its own scans keep it aware of those in the open: while it stands, and while it walks.
    scans_often: [bool; 2],
    turn: u8,
    /// Its first stimulus in the bucket of its turn, and in the urgent one.
    first: [u32; 2],
}

/// A stimulus before it is put in a bucket.
struct OutgoingStimulus {
    change: Change,
    addressee: u32,
    is_urgent: bool,
}

/// Changes, by the agent that they go to. No attention state is touched until it reads them.
///
/// Stimuli from slow movers, of which a crowd brings dozens a second, wait for the agent's next 10 Hz update. That
/// update comes sooner than the agent can react, and the reaction time counts from the sending.
#[derive(Default)]
pub(crate) struct StimulusQueue {
    /// By entity index.
    listeners: Vec<Listener>,
    /// One for each turn, and then one for what is urgent.
    buckets: Vec<Vec<Stimulus>>,
    /// One list for each bundle of changes.
    drafts: Vec<Vec<OutgoingStimulus>>,
    /// The greatest radius of those who are not far-sighted.
    widest: f32,
    far_sighted: Vec<ThingId>,
    /// The layers that hide things from anyone.
    blocking: Vec<Name>,
    /// False once an agent has come, or taken on another personality.
    pub(crate) knows_everyone: bool,
}

impl StimulusQueue {
    pub(crate) fn has_urgent(&self, agent: AgentId) -> bool {
        self.buckets.last().is_some_and(|bucket| !bucket.is_empty())
            && self.stimuli_for(agent, false).next().is_some()
    }

    pub(crate) fn stimuli_for(&self, agent: AgentId, is_its_turn: bool) -> impl Iterator<Item = &Stimulus> {
        let (mut buckets, mut next) = ([[].as_slice(); 2], [END; 2]);
        if let (Some(listener), Some(urgent)) =
            (self.listeners.get(agent.0.id() as usize), self.buckets.last())
        {
            (buckets, next) = (
                [if is_its_turn { self.buckets[usize::from(listener.turn)].as_slice() } else { &[] }, urgent],
                listener.first,
            );
        }
        std::iter::from_fn(move || {
            let (bucket, stimulus) =
                (0..2).find_map(|bucket| Some((bucket, buckets[bucket].get(next[bucket] as usize)?)))?;
            next[bucket] = stimulus.next;
            Some(stimulus)
        })
    }

    /// Call once in every tick. The changes of one tick are read in the order in which they are given.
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

        let mut drafts = std::mem::take(&mut self.drafts);
        drafts.resize_with(drafts.len().max(changes.len().div_ceil(BUNDLE)), Vec::new);
        let (bundles, agents) = (changes.rchunks(BUNDLE).zip(&mut drafts), (world.view(), world.view()));
        share_out(
            threads.filter(|_| changes.len() > BUNDLE),
            || (),
            bundles,
            |(bundle, drafts)| {
                bundle.iter().rev().for_each(|&change| self.address(change, backend, &agents, drafts));
            },
        );
        for outgoing in drafts.iter_mut().flat_map(|drafts| drafts.drain(..)) {
            self.push(outgoing, clock);
        }
        release_spare(&mut drafts, changes.len().div_ceil(BUNDLE));
        self.drafts = drafts;
    }

    /// Empties the urgent bucket, and the bucket of the agents whose slow update was in the last tick.
    fn drop_read(&mut self, clock: Clock) {
        let period = clock.period(SLOW_UPDATE_SECONDS);
        let urgent = period.turns();
        self.buckets.resize_with(urgent + 1, Vec::new);
        for read in [(period.turn() + urgent - 1) % urgent, urgent] {
            let usual = self.buckets[read].len();
            for stimulus in self.buckets[read].drain(..) {
                let listener = &mut self.listeners[stimulus.addressee as usize];
                // Another agent may have taken over the index.
                if read == urgent || read == usize::from(listener.turn) {
                    listener.first[usize::from(read == urgent)] = END;
                }
            }
            release_spare(&mut self.buckets[read], usual);
        }
    }

    /// Puts a stimulus before all that its listener already has in the same bucket.
    fn push(&mut self, OutgoingStimulus { change, addressee, is_urgent }: OutgoingStimulus, clock: Clock) {
        let Listener { turn, first, .. } = &mut self.listeners[addressee as usize];
        let urgent = self.buckets.len() - 1;
        let bucket = &mut self.buckets[if is_urgent { urgent } else { usize::from(*turn) }];
        let next = std::mem::replace(&mut first[usize::from(is_urgent)], bucket.len() as u32);
        bucket.push(Stimulus { change, sent: clock.now().short(), addressee, next });
    }

    /// Drafts a stimulus for each agent that may notice the change.
    fn address(
        &self,
        change: Change,
        backend: SightBackend<'_>,
        (motions, agents): &(ViewBorrow<'_, &Motion>, ViewBorrow<'_, (&Detail, &Speed)>),
        drafts: &mut Vec<OutgoingStimulus>,
    ) {
        let proxy = match change.kind {
            ChangeKind::Uncovering => backend
                .space
                .vacated
                .get(&change.thing)
                .filter(|it| backend.space.is_on_any(it, &self.blocking)),
            _ => backend.space.proxy(change.thing),
        };
        let Some(&SightProxy { centre, half, focal, .. }) = proxy else { return };
        let (widest, margin) = (self.widest, BOX_MARGIN + half.length());
        let reach = (2.0 * widest + margin).hypot(widest + margin);
        let rushes = motions.get(change.thing.0).is_some_and(|motion| motion.speed() > RUSHING);
        let is_urgent = rushes || !matches!(change.kind, ChangeKind::MotionOnset | ChangeKind::Moving);
        // A stroll in the open can surprise nobody.
        let strolls = change.kind == ChangeKind::Moving && !rushes;
        let screens = strolls.then(|| NearbyOccluders::round(focal, reach, &self.blocking, backend));
        let mut stimuli = |agent: &SightProxy, is_listed: bool| {
            let Some((Detail::Full, pace)) = agents.get(agent.thing.0) else { return };
            let addressee = agent.thing.0.id();
            let Listener { radius, is_quick, scans_often, .. } = self.listeners[addressee as usize];
            let is_aware = |screens: &NearbyOccluders<'_>| {
                !is_listed
                    && scans_often[usize::from(pace.is_walking())]
                    && !screens.may_hide_from(agent.focal)
            };
            if is_near_box((centre - agent.centre).xz(), agent.heading, radius, margin)
                && (centre.y - agent.focal.y).abs() <= radius + margin
                && (radius > FAR_SIGHTED) == is_listed
                && agent.thing != change.thing
                && !screens.as_ref().is_some_and(is_aware)
            {
                drafts.push(OutgoingStimulus { change, addressee, is_urgent: is_urgent || is_quick });
            }
        };
        if screens.as_ref().is_none_or(NearbyOccluders::may_hide_from_anyone) {
            backend.space.for_each_mover_in(
                (centre.xz() - reach, centre.xz() + reach),
                |pin| is_near_box(centre.xz() - pin.at, pin.heading, widest, margin),
                |mover| stimuli(mover, false),
            );
        }
        self.far_sighted
            .iter()
            .filter_map(|&agent| backend.space.proxy(agent))
            .for_each(|agent| stimuli(agent, true));
    }

    /// Takes each agent's range and reaction time from its personality. Call whenever `knows_everyone` is false.
    pub(crate) fn register_listeners<'a>(
        &mut self,
        agents: impl Iterator<Item = (Entity, &'a Personality, TickOffset)>,
        clock: Clock,
    ) {
        let period = clock.period(SLOW_UPDATE_SECONDS);
        self.knows_everyone = true;
        self.widest = 0.0;
        self.far_sighted.clear();
        self.blocking.clear();
        for (agent, personality, phase) in agents {
            let (index, radius) = (agent.id() as usize, personality.detection_radius);
            let (is_quick, turn) =
                (QUICKEST * personality.reaction_time < period.seconds, period.turn_of(phase) as u8);
            let scans_often = [personality.detection_interval_idle, personality.detection_interval_walking]
                .map(|interval| interval * (1.0 + personality.interval_jitter) < JUST_SEEN);
            let blank = Listener { radius, is_quick, scans_often, turn, first: [END; 2] };
            self.listeners.resize(self.listeners.len().max(index + 1), blank);
            let before = self.listeners[index];
            self.listeners[index] =
                if before.turn == turn { Listener { first: before.first, ..blank } } else { blank };
            match radius > FAR_SIGHTED {
                true => self.far_sighted.push(ThingId(agent)),
                false => self.widest = self.widest.max(radius),
            }
            for layer in &personality.occlusion_layers {
                self.blocking.extend((!self.blocking.contains(layer)).then(|| layer.clone()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends the first of two agents one stimulus in tick 3. Gives each tick in which an agent reads it, and which agent.
    fn readings(turn: u16, is_urgent: bool) -> Vec<(u32, usize)> {
        let (mut world, mut clock, personality) = (World::new(), Clock::new(60), Personality::default());
        let agents = [world.spawn(()), world.spawn(())];
        let (mut queue, offset, mut readings) =
            (StimulusQueue::default(), TickOffset(turn * (u16::MAX / 6 + 1)), Vec::new());
        queue.register_listeners(agents.iter().map(|&agent| (agent, &personality, offset)), clock);
        for tick in 0..30 {
            queue.drop_read(clock);
            if tick == 3 {
                let change = Change { thing: ThingId(agents[1]), kind: ChangeKind::MotionOnset };
                queue.push(OutgoingStimulus { change, addressee: agents[0].id(), is_urgent }, clock);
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
