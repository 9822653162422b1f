//! Keys, their sensors and timers, and moods. Knows nothing of Rhai.

mod built_in;
mod condition;
mod file;
mod knowledge;
mod mood;
mod sense;

pub(crate) use built_in::{Situation, Tallies};
pub(crate) use condition::{AnyCondition, Condition, Direction};
pub(crate) use file::{Key, Scope, Sensors, Timer};
pub(crate) use knowledge::{Knowledge, Reading, Record, Records};
pub(crate) use mood::{Profile, Temperament};
pub(crate) use sense::{KeyKind, Sense, Site};
