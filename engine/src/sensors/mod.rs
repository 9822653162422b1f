//! Keys, their sensors and timers, and moods. Knows nothing of Rhai.

mod built_in;
mod condition;
mod file;
mod mood;
mod records;
mod sense;

pub(crate) use built_in::{SensorCache, SensorContext, knows_whereabouts};
pub(crate) use condition::{AnyCondition, Condition, Direction};
pub(crate) use file::{Key, Scope, Sensors, Timer};
pub(crate) use mood::{ActivePersonality, Profile};
pub(crate) use records::{Reading, Record, Records};
pub(crate) use sense::{KeyKind, Sense, Site};
