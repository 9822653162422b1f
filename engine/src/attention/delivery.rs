//! Sends each change to the agents near it, so that nobody polls.

use glam::Vec3Swizzles;
use hecs::{Entity, ViewBorrow, World};
use rayon::ThreadPool;

use super::lookout::{BOX_MARGIN, JUST_SEEN, RUSHING};
use super::mind::Mind;
use super::reactions::QUICKEST;
use super::sighting::is_near_box;
use crate::motion::Motion;
use crate::space::{Outline, Outlook, Screens};
use crate::world::{
    AgentId, Change, ChangeKind, Clock, Detail, Name, Pace, Phase, Rhythm, TAKING_STOCK, ThingId,
    release_spare, share_out,
};

/// Agents with a greater `detection_radius` are asked one by one. A single lookout would otherwise widen the
/// search for everyone.
const FAR_SIGHTED: f32 = 12.0;
/// Changes that a thread takes at a time.
const BUNDLE: usize = 16;
const END: u32 = u32::MAX;

/// A change on its way to one agent.
#[derive(Clone, Copy)]
pub(super) struct Letter {
    pub(super) change: Change,
    /// In the short form.
    pub(super) sent: u32,
    addressee: u32,
    /// That one's next.
    next: u32,
}

#[derive(Clone, Copy)]
struct Address {
    /// Its `detection_radius`.
    radius: f32,
    /// Whether it reacts too quickly for any letter to wait.
    is_quick: bool,
    /// Whether its own scans keep it aware of those in the open: while it stands, and while it walks.
    scans_often: [bool; 2],
    turn: u8,
    /// Its first letter in the bag of its turn, and in the urgent one.
    first: [u32; 2],
}

/// A letter before it is put in a bag.
struct Draft {
    change: Change,
    addressee: u32,
    is_urgent: bool,
}

/// Changes, by the agent that they go to. No mind is touched until it reads them.
///
/// Slow motion, of which a crowd brings dozens of letters a second, waits for the agent's turn to take stock. That
/// comes sooner than it can react, and the reaction counts from the sending.
#[derive(Default)]
pub(crate) struct Post {
    /// By entity index.
    addresses: Vec<Address>,
    /// One for each turn, and then one for what is urgent.
    bags: Vec<Vec<Letter>>,
    /// One list for each bundle of changes.
    drafts: Vec<Vec<Draft>>,
    /// The greatest radius of those who are not far-sighted.
    widest: f32,
    far_sighted: Vec<ThingId>,
    /// The layers that hide things from anyone.
    blocking: Vec<Name>,
    /// False once an agent has come, or taken on another personality.
    pub(crate) knows_everyone: bool,
}

impl Post {
    pub(super) fn has_urgent(&self, agent: AgentId) -> bool {
        self.bags.last().is_some_and(|bag| !bag.is_empty()) && self.letters_for(agent, false).next().is_some()
    }

    pub(super) fn letters_for(&self, agent: AgentId, is_its_turn: bool) -> impl Iterator<Item = &Letter> {
        let (mut bags, mut next) = ([[].as_slice(); 2], [END; 2]);
        if let (Some(address), Some(urgent)) = (self.addresses.get(agent.0.id() as usize), self.bags.last()) {
            (bags, next) = (
                [if is_its_turn { self.bags[usize::from(address.turn)].as_slice() } else { &[] }, urgent],
                address.first,
            );
        }
        std::iter::from_fn(move || {
            let (bag, letter) = (0..2).find_map(|bag| Some((bag, bags[bag].get(next[bag] as usize)?)))?;
            next[bag] = letter.next;
            Some(letter)
        })
    }

    /// Call once in every tick. The changes of one tick are read in the order in which they are given.
    pub(crate) fn deliver(
        &mut self,
        world: &World,
        threads: Option<&ThreadPool>,
        outlook: Outlook<'_>,
        changes: &[Change],
        clock: Clock,
    ) {
        let rhythm = clock.rhythm(TAKING_STOCK);
        let urgent = rhythm.turns();
        self.bags.resize_with(urgent + 1, Vec::new);
        for read in [(rhythm.turn() + urgent - 1) % urgent, urgent] {
            let usual = self.bags[read].len();
            for letter in self.bags[read].drain(..) {
                let address = &mut self.addresses[letter.addressee as usize];
                // Another agent may have taken over the index.
                if read == urgent || read == usize::from(address.turn) {
                    address.first[usize::from(read == urgent)] = END;
                }
            }
            release_spare(&mut self.bags[read], usual);
        }
        if changes.is_empty() {
            return;
        }
        if !std::mem::replace(&mut self.knows_everyone, true) {
            self.take_addresses(world, rhythm);
        }
        let mut drafts = std::mem::take(&mut self.drafts);
        drafts.resize_with(drafts.len().max(changes.len().div_ceil(BUNDLE)), Vec::new);
        let (bundles, agents) = (changes.rchunks(BUNDLE).zip(&mut drafts), (world.view(), world.view()));
        share_out(
            threads.filter(|_| changes.len() > BUNDLE),
            || (),
            bundles,
            |(bundle, drafts)| {
                bundle.iter().rev().for_each(|&change| self.address(change, outlook, &agents, drafts));
            },
        );
        for Draft { change, addressee, is_urgent } in drafts.iter_mut().flat_map(|drafts| drafts.drain(..)) {
            let Address { turn, first, .. } = &mut self.addresses[addressee as usize];
            let bag = &mut self.bags[if is_urgent { urgent } else { usize::from(*turn) }];
            let next = std::mem::replace(&mut first[usize::from(is_urgent)], bag.len() as u32);
            bag.push(Letter { change, sent: clock.now().short(), addressee, next });
        }
        release_spare(&mut drafts, changes.len().div_ceil(BUNDLE));
        self.drafts = drafts;
    }

    /// Drafts a letter to each agent that the change may be news to.
    fn address(
        &self,
        change: Change,
        outlook: Outlook<'_>,
        (motions, agents): &(ViewBorrow<'_, &Motion>, ViewBorrow<'_, (&Detail, &Pace)>),
        drafts: &mut Vec<Draft>,
    ) {
        let outline = match change.kind {
            ChangeKind::Uncovering => outlook
                .space
                .vacated
                .get(&change.thing)
                .filter(|it| outlook.space.is_on_any(it, &self.blocking)),
            _ => outlook.space.outline(change.thing),
        };
        let Some(&Outline { centre, half, focal, .. }) = outline else { return };
        let (widest, margin) = (self.widest, BOX_MARGIN + half.length());
        let reach = (2.0 * widest + margin).hypot(widest + margin);
        let rushes = motions.get(change.thing.0).is_some_and(|motion| motion.speed() > RUSHING);
        let is_urgent = rushes || !matches!(change.kind, ChangeKind::Jolt | ChangeKind::UnderWay);
        // A stroll in the open can surprise nobody.
        let strolls = change.kind == ChangeKind::UnderWay && !rushes;
        let screens = strolls.then(|| Screens::round(focal, reach, &self.blocking, outlook));
        let mut post = |agent: &Outline, is_listed: bool| {
            let Some((Detail::Full, pace)) = agents.get(agent.thing.0) else { return };
            let addressee = agent.thing.0.id();
            let Address { radius, is_quick, scans_often, .. } = self.addresses[addressee as usize];
            let is_aware = |screens: &Screens<'_>| {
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
                drafts.push(Draft { change, addressee, is_urgent: is_urgent || is_quick });
            }
        };
        if screens.as_ref().is_none_or(Screens::may_hide_from_anyone) {
            outlook.space.for_each_mover_in(
                (centre.xz() - reach, centre.xz() + reach),
                |pin| is_near_box(centre.xz() - pin.at, pin.heading, widest, margin),
                |mover| post(mover, false),
            );
        }
        self.far_sighted
            .iter()
            .filter_map(|&agent| outlook.space.outline(agent))
            .for_each(|agent| post(agent, true));
    }

    fn take_addresses(&mut self, world: &World, rhythm: Rhythm) {
        self.widest = 0.0;
        self.far_sighted.clear();
        self.blocking.clear();
        for (agent, Mind { personality, .. }, &phase) in &mut world.query::<(Entity, &Mind, &Phase)>() {
            let (index, radius) = (agent.id() as usize, personality.detection_radius);
            let (is_quick, turn) =
                (QUICKEST * personality.reaction_time < rhythm.seconds, rhythm.turn_of(phase) as u8);
            let scans_often = [personality.detection_interval_idle, personality.detection_interval_walking]
                .map(|interval| interval * (1.0 + personality.interval_jitter) < JUST_SEEN);
            let blank = Address { radius, is_quick, scans_often, turn, first: [END; 2] };
            self.addresses.resize(self.addresses.len().max(index + 1), blank);
            let before = self.addresses[index];
            self.addresses[index] =
                if before.turn == turn { Address { first: before.first, ..blank } } else { blank };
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
