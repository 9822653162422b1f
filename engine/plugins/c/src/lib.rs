//! Lookalive's C interface. `engine/plugins/bindings` writes `include/lookalive.h` from these sources, so the doc
//! comments here are the header's, and are written for a C programmer.

#![warn(missing_docs)]
#![expect(
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every function has the one contract on pointers that the top of the header states"
)]

mod callbacks;
mod convention;
mod enums;
mod events;
mod gaze;
mod handles;
mod math;
mod perception;
mod pointers;
mod project;
mod sight;
mod skeleton;
mod stage;
mod status;
mod tasks;
mod things;
mod tools;
mod transforms;
mod value;

pub use convention::*;
pub use enums::*;
pub use events::*;
pub use gaze::*;
pub use handles::la_destroy;
pub use math::*;
pub use perception::*;
pub use project::*;
pub use sight::*;
pub use skeleton::*;
pub use stage::*;
pub use status::la_last_error;
pub use tasks::*;
pub use things::*;
pub use tools::*;
pub use transforms::*;
pub use value::LaValue;
