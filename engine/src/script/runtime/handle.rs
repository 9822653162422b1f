//! The value by which a script refers to a thing.

use serde::{Deserialize, Serialize};

use crate::base::{AgentId, Name, Place, ThingId};
use crate::script::script_error::ScriptError;
use crate::simulation::Simulation;

/// A script's reference to an agent, a target, an obstacle or a marker.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Handle {
    pub(crate) id: ThingId,
    pub(crate) name: Name,
}

impl Handle {
    /// Returns the handle, or an error if its thing has been removed.
    pub(crate) fn existing(&self, simulation: &Simulation) -> Result<&Self, ScriptError> {
        if simulation.exists(Place::Thing(self.id)) {
            Ok(self)
        } else {
            Err(ScriptError(format!(
                "`{}` has been removed; `.exists` tells whether a thing is still there",
                self.name
            )))
        }
    }

    pub(crate) fn agent(&self, simulation: &Simulation) -> Result<AgentId, ScriptError> {
        Ok(simulation.as_agent(self.existing(simulation)?.id)?)
    }
}
