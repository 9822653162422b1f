//! Sends each change to the agents near it, so that nobody polls.

use glam::Vec3Swizzles;
use hecs::{Entity, World};

use super::lookout::{BOX_MARGIN, RUSHING};
use super::mind::Mind;
use super::sighting::is_near_box;
use crate::motion::Motion;
use crate::space::{Outline, Outlook};
use crate::world::{AgentId, Change, ChangeKind, Detail, Name, ThingId};

/// Agents with a greater `detection_radius` are asked one by one. A single lookout would otherwise widen the
/// search for everyone.
const FAR_SIGHTED: f32 = 12.0;
const END: u32 = u32::MAX;

/// This tick's changes, by the agent that they go to. No mind is touched until it reads them.
#[derive(Default)]
pub(crate) struct Post {
    /// By entity index: each agent's `detection_radius`, and its first letter.
    addresses: Vec<(f32, u32)>,
    /// Each with its addressee, and that one's next.
    letters: Vec<(Change, u32, u32)>,
    /// The greatest radius of those who are not far-sighted.
    widest: f32,
    far_sighted: Vec<ThingId>,
    /// The layers that hide things from anyone.
    blocking: Vec<Name>,
    /// False once an agent has come, or taken on another personality.
    pub(crate) knows_everyone: bool,
}

impl Post {
    pub(super) fn letters_for(&self, agent: AgentId) -> impl Iterator<Item = Change> {
        let first = self
            .addresses
            .get(agent.0.id() as usize)
            .and_then(|&(_, first)| self.letters.get(first as usize));
        std::iter::successors(first, |&&(_, _, next)| self.letters.get(next as usize))
            .map(|&(change, ..)| change)
    }

    /// Each agent gets its changes in the order in which they are given.
    pub(crate) fn deliver(&mut self, world: &World, outlook: Outlook<'_>, changes: &[Change]) {
        self.letters.drain(..).for_each(|(_, agent, _)| self.addresses[agent as usize].1 = END);
        if changes.is_empty() {
            return;
        }
        if !std::mem::replace(&mut self.knows_everyone, true) {
            self.take_addresses(world);
        }
        let Self { addresses, letters, widest, far_sighted, blocking, .. } = self;
        let (motions, details) = (world.view::<&Motion>(), world.view::<&Detail>());
        for &change in changes.iter().rev() {
            let Some(&Outline { centre, half, .. }) = outlook.space.outline(change.thing) else { continue };
            let margin = BOX_MARGIN + half.length();
            let reach = (2.0 * *widest + margin).hypot(*widest + margin);
            // A stroll in the open can surprise nobody.
            let is_news = change.kind != ChangeKind::UnderWay
                || outlook.may_hide(centre, reach, blocking)
                || motions.get(change.thing.0).is_some_and(|motion| motion.speed() > RUSHING);
            let mut post = |agent: &Outline, is_listed: bool| {
                let index = agent.thing.0.id();
                let (radius, first) = &mut addresses[index as usize];
                if is_near_box(centre - agent.focal, agent.heading, *radius, margin)
                    && (*radius > FAR_SIGHTED) == is_listed
                    && agent.thing != change.thing
                    && details.get(agent.thing.0) == Some(&Detail::Full)
                {
                    letters.push((change, index, std::mem::replace(first, letters.len() as u32)));
                }
            };
            if is_news {
                outlook.space.for_each_agent_in((centre.xz() - reach, centre.xz() + reach), |agent| {
                    post(agent, false)
                });
            }
            far_sighted
                .iter()
                .filter_map(|&agent| outlook.space.outline(agent))
                .for_each(|agent| post(agent, true));
        }
    }

    fn take_addresses(&mut self, world: &World) {
        self.widest = 0.0;
        self.far_sighted.clear();
        self.blocking.clear();
        for (agent, Mind { personality, .. }) in &mut world.query::<(Entity, &Mind)>() {
            let (index, radius) = (agent.id() as usize, personality.detection_radius);
            self.addresses.resize(self.addresses.len().max(index + 1), (0.0, END));
            self.addresses[index].0 = radius;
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
