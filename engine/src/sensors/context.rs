//! The state of sensing, and what sensing needs from the simulation.

use hecs::World;
use serde::{Deserialize, Serialize};

use super::built_in::SensorCache;
use super::faults::{Faults, Origin};
use super::files_in_use::{KeyId, SensorFiles};
use super::records::Reading;
use super::sense::Sense;
use crate::attention::knows_whereabouts;
use crate::base::{AgentId, Clock, Datum, Name, Place, Reference, ThingId};
use crate::config::Diagnostic;
use crate::navigation::Navigation;
use crate::report::Events;
use crate::spatial::Space;

/// One call of a function in a sensors file's script.
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts are called"))]
pub(crate) struct SensorCall<'a> {
    pub(crate) file: &'a Name,
    pub(crate) function: &'a Name,
    /// The agent that is sensed for. `None` for a global key, and for the functions `created` and `update`.
    pub(crate) agent: Option<AgentId>,
    pub(crate) question: Question,
}

/// What a call of a sensors file's script must return.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts are called"))]
pub(crate) enum Question {
    /// The call is of `created` or `update`, which return nothing, and which the script need not define.
    Nothing,
    Value,
    Target {
        previous: Option<Place>,
    },
    /// The call is of a custom timer. The reading is 1 if the sensor is due, and otherwise 0.
    IsDue {
        age_seconds: f64,
    },
}

/// The interface through which sensors use the simulation.
///
/// A scripted sensor may call anything in the simulation, so sensing holds no borrow while a script runs.
pub(crate) trait SensorHost {
    fn sensing(&mut self) -> SensingContext<'_>;

    fn call_script(&mut self, call: SensorCall<'_>) -> Result<Reading, Diagnostic>;

    /// Runs one of the game's sensors. The error is the cause of a fault.
    fn call_game(&self, sensor: &str, agent: Option<AgentId>) -> Result<Datum, String>;

    fn find(&self, name: &str) -> Option<ThingId>;

    /// Returns the targets at which the agent's actions have recently failed.
    fn shunned_by(&self, agent: AgentId) -> Vec<ThingId>;
}

/// A key that is being sensed.
#[derive(Serialize, Deserialize)]
pub(super) struct OpenKey {
    pub(super) id: KeyId,
    /// Whether the key has turned out to read itself, through other keys.
    pub(super) is_in_cycle: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sensing {
    pub(crate) files: SensorFiles,
    /// The keys that are being sensed, outermost first.
    pub(super) stack: Vec<OpenKey>,
    pub(super) cache: SensorCache,
    /// Whether a key on the stack has needed the game's `Sight` while the game has not lent it.
    pub(super) lacks_sight: bool,
}

impl Sensing {
    /// Empties the stack, because a panic that the game has caught may have left keys on it.
    pub(crate) fn begin_tick(&mut self) {
        self.stack.clear();
        self.lacks_sight = false;
    }

    pub(crate) fn note_lack_of_sight(&mut self) {
        self.lacks_sight = !self.stack.is_empty();
    }

    /// Returns whether the key that is being sensed has no valid reading, through no fault of its own function.
    pub(super) fn is_reading_invalid(&self) -> bool {
        self.lacks_sight || self.stack.last().is_some_and(|open| open.is_in_cycle)
    }

    #[cfg(feature = "script")]
    pub(crate) fn key_names(&self, world: &World, agent: Option<AgentId>) -> Vec<&str> {
        let names = self.files.keys().map(|key| key.key.name.as_str());
        names.filter(|name| self.find(world, agent, name).is_some()).collect()
    }

    pub(super) fn find(&self, world: &World, agent: Option<AgentId>, key: &str) -> Option<KeyId> {
        if let Some(agent) = agent {
            return self.files.find_for_agent(world, agent, key);
        }
        // A global sensor finds the keys of its own file first.
        let own = self.stack.last().map(|open| open.id.file);
        own.into_iter().chain(0..self.files.in_use.len()).find_map(|file| self.files.find_in(file, None, key))
    }
}

/// The parts of the simulation that sensing reads and changes between two calls of a script.
pub(crate) struct SensingContext<'a> {
    pub(crate) world: &'a World,
    pub(crate) navigation: &'a Navigation,
    pub(crate) space: &'a Space,
    pub(crate) sensing: &'a mut Sensing,
    pub(crate) faults: &'a mut Faults,
    pub(crate) events: &'a mut Events,
    pub(crate) clock: Clock,
    pub(crate) seed: u64,
    /// Whether each run of a sensor is reported as an event.
    pub(crate) reports_senses: bool,
}

impl SensingContext<'_> {
    /// Returns whether a key returns only things that the agent has seen, and `thing` has since moved out of the
    /// agent's sight.
    pub(crate) fn has_lost_track(&self, agent: AgentId, key: &str, thing: ThingId) -> bool {
        let files = &self.sensing.files;
        let sense = files.find_for_agent(self.world, agent, key).map(|id| &files.key(id).sense);
        matches!(sense, Some(Sense::Closest { seen: true, .. }))
            && !self.space.lacks_hosts_sight()
            && !knows_whereabouts(self.world, self.space, agent, thing, self.clock)
    }

    pub(super) fn agent_name(&self, id: KeyId) -> Option<Name> {
        id.agent.and_then(|agent| ThingId::from(agent).name_in(self.world))
    }

    /// Reports an error at the line of a key, once.
    pub(super) fn report_fault(&mut self, id: KeyId, cause: String) {
        let Reference { name, at } = &self.sensing.files.key(id).key;
        let origin = Origin::Sensors(self.sensing.files.in_use[id.file].records.file.name.clone());
        let problem = at.problem(cause).met_by(self.agent_name(id).as_deref());
        self.faults.report_once(origin, name, problem, self.events, self.clock);
    }
}
