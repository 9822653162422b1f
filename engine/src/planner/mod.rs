//! Goals, actions and the resolver. Knows nothing of Rhai.

mod approach;
mod links;
mod plan;
mod resolve;
mod review;
mod search;
mod state;
mod survey;

pub(crate) use approach::Approach;
pub(crate) use plan::Plan;
pub(crate) use resolve::{Choice, resolve};
pub(crate) use review::{Loss, Review, review};
pub(crate) use state::{ActionPhase, ActiveAction, PlanState, Walk};
pub(crate) use survey::{ActionTarget, Facts};
