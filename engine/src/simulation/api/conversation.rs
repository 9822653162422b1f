//! The calls that start and end conversations.

use crate::attention::GazeControls;
use crate::base::{AgentId, ThingId};
use crate::simulation::{Error, Simulation};

impl Simulation {
    /// Makes an agent leave its conversation and join `partner`'s, or begin a conversation with `partner`. The link is
    /// mutual.
    ///
    /// Only gaze changes: no agent walks or turns.
    pub fn talk_with(&mut self, agent: AgentId, partner: AgentId) -> Result<(), Error> {
        if agent == partner {
            return Err(Error::AboutItself);
        }
        self.as_agent(partner.into())?;
        if self.part_of_target::<GazeControls>(agent.into())?.partners.contains(&partner.into()) {
            return Ok(());
        }
        self.end_talk(agent);
        let mut members = self.part_mut::<GazeControls>(partner.into())?.partners.clone();
        members.push(partner.into());
        for &member in &members {
            self.part_mut::<GazeControls>(member)?.partners.push(agent.into());
            self.talkers.insert(pair(member, agent.into()));
        }
        self.part_mut::<GazeControls>(agent.into())?.partners = members;
        Ok(())
    }

    /// Makes an agent leave its conversation, if it is in one. The conversation goes on if at least two agents are
    /// left.
    pub fn end_talk(&mut self, agent: AgentId) {
        let me = ThingId::from(agent);
        let members = self
            .part_mut::<GazeControls>(me)
            .ok()
            .and_then(|mut own| Some(std::mem::take(&mut own.if_allocated()?.partners)));
        for member in members.unwrap_or_default() {
            self.talkers.remove(&pair(member, me));
            if let Ok(mut theirs) = self.part_mut::<GazeControls>(member) {
                theirs.partners.retain(|&partner| partner != me);
            }
        }
    }

    /// Returns the other agents in an agent's conversation, in the order in which they joined.
    pub(crate) fn talking_with(&self, agent: AgentId) -> Vec<AgentId> {
        let controls = self.part_of_target::<GazeControls>(agent.into());
        controls.iter().flat_map(|controls| &controls.partners).map(|partner| AgentId(partner.0)).collect()
    }

    /// Sets whether an agent is speaking, for a voice that is not a `say` task.
    pub fn set_speaking(&mut self, agent: AgentId, is_speaking: bool) -> Result<(), Error> {
        self.part_mut::<GazeControls>(agent.into())?.is_speaking = is_speaking;
        Ok(())
    }
}

fn pair(one: ThingId, other: ThingId) -> [ThingId; 2] {
    [one.min(other), one.max(other)]
}
