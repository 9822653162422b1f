//! The project's plans, and what carrying a plan out needs from the simulation.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::RefMut;
use serde::{Deserialize, Serialize};

use super::plan::Plan;
use super::state::PlanState;
use crate::base::{AgentId, Datum, Name, Place, ThingId};
use crate::config::Diagnostic;
use crate::report::EventKind;
use crate::sensors::{Faults, Origin, SensorHost};
use crate::tasks::{Modifier, Runner, Task, TaskContext};

/// An action whose function is to be called.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ActionCall {
    pub(crate) id: u64,
    pub(crate) agent: AgentId,
    pub(crate) plan: Name,
    pub(crate) action: Name,
    pub(crate) target: Datum,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Planning {
    #[serde(skip)]
    pub(crate) plans: BTreeMap<Name, Arc<Plan>>,
    /// The actions whose functions scripts are to call in this tick.
    pub(crate) new_action_calls: Vec<ActionCall>,
    pub(super) last_id: u64,
}

/// The simulation, as plans see it.
pub(crate) trait PlanHost: SensorHost {
    fn planning(&mut self) -> PlanContext<'_>;

    /// Queues a walk with the checks that any task gets. The error says why the walk was refused.
    fn queue_walk(&mut self, agent: AgentId, to: Place, modifiers: &[Modifier]) -> Result<Task, String>;
}

/// The parts of the simulation that plans read and change, apart from sensors.
pub(crate) struct PlanContext<'a> {
    pub(crate) planning: &'a mut Planning,
    pub(crate) runner: &'a mut Runner,
    pub(crate) tasks: TaskContext<'a>,
    pub(crate) faults: &'a mut Faults,
    /// Whether each choice of an action is an event.
    pub(crate) explain: bool,
}

impl<'a> PlanContext<'a> {
    pub(super) fn state(&self, agent: AgentId) -> Option<RefMut<'a, PlanState>> {
        self.tasks.world.get::<&mut PlanState>(agent.0).ok()
    }

    pub(super) fn report(&mut self, agent: AgentId, object: Option<ThingId>, event: EventKind) {
        self.tasks.events.push_about(self.tasks.clock, [Some(agent.into()), object], event);
    }

    pub(super) fn warn_once(&mut self, plan: &Plan, action: &Name, warning: Diagnostic) {
        self.faults.warn_once(
            Origin::Plan(plan.name.clone()),
            action,
            warning,
            self.tasks.events,
            self.tasks.clock,
        );
    }
}
