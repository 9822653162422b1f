//! The value by which a script holds a thing.

use super::context::{Context, ScriptError};
use crate::base::{AgentId, Name, Place, ThingId};

/// An agent, target, obstacle or marker, as a script holds it.
#[derive(Clone, PartialEq)]
pub(crate) struct Handle {
    pub(crate) id: ThingId,
    pub(crate) name: Name,
}

impl Handle {
    pub(crate) fn present(&self, context: &Context<'_>) -> Result<&Self, ScriptError> {
        if context.simulation.exists(Place::Thing(self.id)) {
            Ok(self)
        } else {
            Err(ScriptError(format!(
                "`{}` has been removed; `.exists` tells whether a thing is still there",
                self.name
            )))
        }
    }

    pub(crate) fn agent(&self, context: &Context<'_>) -> Result<AgentId, ScriptError> {
        Ok(context.simulation.as_agent(self.present(context)?.id)?)
    }
}
