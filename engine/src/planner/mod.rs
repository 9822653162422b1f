//! Goals, actions and the resolver. Knows nothing of Rhai.

mod approach;
mod context;
mod execute;
mod links;
mod plan;
mod resolve;
mod review;
mod saving;
mod search;
mod state;
mod survey;
mod update;

use approach::Approach;
#[cfg(feature = "script")]
pub(crate) use context::ActionCall;
pub(crate) use context::{PlanContext, PlanHost, Planning};
pub(crate) use execute::end_action;
#[cfg(feature = "script")]
pub(crate) use execute::{fail_if_blocked, is_performing};
pub(crate) use plan::Plan;
use resolve::Choice;
pub(crate) use saving::PlanOutline;
use state::ActionPhase;
pub(crate) use state::PlanState;
use survey::{ActionTarget, Facts};
pub(crate) use update::{note_reloaded_sensors, pursue_plans, reload_plans};
