//! Goals, actions and the resolver. Knows nothing of Rhai.

mod approach;
mod links;
mod plan;
mod pursuit;
mod resolve;
mod review;
mod search;
mod survey;

pub(crate) use approach::Approach;
pub(crate) use plan::Plan;
pub(crate) use pursuit::{Phase, Pursuit, Undertaking, Walk};
pub(crate) use resolve::{Choice, resolve};
pub(crate) use review::{Loss, Review, review};
pub(crate) use survey::{Facts, Target};
