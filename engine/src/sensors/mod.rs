//! Keys, their sensors and timers, and moods. This module does not depend on Rhai.

mod built_in;
mod condition;
mod context;
mod faults;
mod file;
mod files_in_use;
mod mood;
mod mood_update;
mod records;
mod script_calls;
mod sense;
mod sensing;

pub(crate) use condition::{AnyCondition, Condition, Direction};
#[cfg(feature = "script")]
pub(crate) use context::Question;
pub(crate) use context::{Sensing, SensingContext, SensorCall, SensorHost};
pub(crate) use faults::{Faults, Origin};
pub(crate) use file::{FileVersion, Key, Scope, Sensors};
pub(crate) use files_in_use::{ReloadedFile, SensorList};
pub(crate) use mood::{ActivePersonality, Profile};
pub(crate) use mood_update::{MoodHost, Personalities, apply_personality, update_moods};
pub(crate) use records::Reading;
pub(crate) use script_calls::create_sensors;
pub(crate) use sense::{KeyKind, Sense, Site};
pub(crate) use sensing::{first_unmet, sense, update_meters};
