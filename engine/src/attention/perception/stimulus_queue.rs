//! Sends each change to the agents near it, so that nobody polls.

use glam::Vec3Swizzles;
use hecs::{Entity, ViewBorrow, World};
use rayon::ThreadPool;

use super::change_detector::{BOX_MARGIN, JUST_SEEN, RUSHING};
use super::viewer::is_near_box;
use crate::attention::selection::capture::QUICKEST;
use crate::attention::state::AttentionState;
use crate::base::{AgentId, Clock, Name, ThingId, TickOffset, TickPeriod, release_spare, share_out};
use crate::components::{Change, ChangeKind, Detail, SLOW_UPDATE_SECONDS, Speed};
use crate::motion::Motion;
use crate::spatial::{NearbyOccluders, SightBackend, SightProxy};

/// Agents with a greater `detection_radius` are asked one by one. A single change detector would otherwise widen the
/// search for everyone.
const FAR_SIGHTED: f32 = 12.0;
/// Changes that a thread takes at a time.
const BUNDLE: usize = 16;
const END: u32 = u32::MAX;

/// A change on its way to one agent.
#[derive(Clone, Copy)]
pub(crate) struct Stimulus {
    pub(crate) change: Change,
    /// In the short form.
    pub(crate) sent: u32,
    addressee: u32,
    /// That one's next.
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
/// Slow motion, of which a crowd brings dozens of stimuli a second, waits for the agent's turn to take stock. That
/// comes sooner than it can react, and the reaction counts from the sending.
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
        if changes.is_empty() {
            return;
        }
        if !std::mem::replace(&mut self.knows_everyone, true) {
            self.take_addresses(world, period);
        }
        let mut drafts = std::mem::take(&mut self.drafts);
        drafts.resize_with(drafts.len().max(changes.len().div_ceil(BUNDLE)), Vec::new);
        let (bundles, agents) = (changes.rchunks(BUNDLE).zip(&mut drafts), (world.view(), world.view()));
        share_out(
            threads.filter(|_| changes.len() > BUNDLE),
            || (),
            bundles,
            |(bundle, drafts)| {
                bundle.iter().rev().for_each(|&change| self.listener(change, backend, &agents, drafts));
            },
        );
        for OutgoingStimulus { change, addressee, is_urgent } in
            drafts.iter_mut().flat_map(|drafts| drafts.drain(..))
        {
            let Listener { turn, first, .. } = &mut self.listeners[addressee as usize];
            let bucket = &mut self.buckets[if is_urgent { urgent } else { usize::from(*turn) }];
            let next = std::mem::replace(&mut first[usize::from(is_urgent)], bucket.len() as u32);
            bucket.push(Stimulus { change, sent: clock.now().short(), addressee, next });
        }
        release_spare(&mut drafts, changes.len().div_ceil(BUNDLE));
        self.drafts = drafts;
    }

    /// Drafts a stimulus to each agent that the change may be news to.
    fn listener(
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

    fn take_addresses(&mut self, world: &World, period: TickPeriod) {
        self.widest = 0.0;
        self.far_sighted.clear();
        self.blocking.clear();
        for (agent, AttentionState { personality, .. }, &phase) in
            &mut world.query::<(Entity, &AttentionState, &TickOffset)>()
        {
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
