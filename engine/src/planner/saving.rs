//! Names plans in a saved game, and links the agents of a loaded game to today's plans.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::plan::{Plan, PlanAction};
use super::state::PlanState;
use crate::base::{Fingerprint, Name, Reference};
use crate::sensors::FileVersion;

/// Enough of a plan to tell later which of its actions have been edited.
#[derive(Serialize, Deserialize)]
pub(crate) struct PlanOutline {
    version: FileVersion,
    actions: Vec<(Reference, Fingerprint)>,
}

impl PlanOutline {
    pub(crate) fn of(plan: &Plan) -> Self {
        let actions = plan.actions.iter().map(|action| (action.name.clone(), Fingerprint::of_entry(action)));
        Self { version: plan.version, actions: actions.collect() }
    }

    /// Returns today's plan if it is unchanged. Otherwise returns a stand-in for the saved plan, from which
    /// [`reload_plans`](super::reload_plans) moves agents on as after any edit.
    pub(crate) fn resolve(self, name: &str, today: Option<&Arc<Plan>>) -> Arc<Plan> {
        if let Some(same) = today.filter(|plan| plan.version == self.version) {
            return Arc::clone(same);
        }
        let actions = self.actions.into_iter().map(|(name, fingerprint)| {
            let mut candidates = today.iter().flat_map(|plan| &plan.actions);
            let same =
                candidates.find(|action| action.name == name && Fingerprint::of_entry(action) == fingerprint);
            // A cost that is no number makes the action equal to no other.
            same.cloned().unwrap_or_else(|| PlanAction { cost: f32::NAN, ..PlanAction::new(name) })
        });
        Arc::new(Plan { version: self.version, actions: actions.collect(), ..Plan::new(name) })
    }
}

impl PlanState {
    /// Returns `None` if the state does not fit the plan that it names.
    pub(crate) fn relink(&mut self, plans: &BTreeMap<Name, Arc<Plan>>) -> Option<()> {
        self.plan = Arc::clone(plans.get(&self.plan.name)?);
        let count = self.plan.actions.len();
        (self.rested_at.len() == count && self.current.as_ref().is_none_or(|it| it.action < count))
            .then_some(())
    }
}

pub(super) mod by_name {
    use serde::{Deserializer, Serializer};

    use super::{Arc, Deserialize, Name, Plan, Serialize};

    pub(in crate::planner) fn serialize<S: Serializer>(
        plan: &Plan,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        plan.name.serialize(serializer)
    }

    pub(in crate::planner) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Arc<Plan>, D::Error> {
        Name::deserialize(deserializer).map(|name| Arc::new(Plan::new(&name)))
    }
}
