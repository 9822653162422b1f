//! Chooses what each agent looks at: perception, memory, scoring and selection. This module does not depend on bones,
//! tasks or Rhai.

mod context;
mod controls;
mod debug;
mod memory;
mod near;
mod news;
mod perception;
mod queries;
mod scoring;
mod selection;
mod settings;
mod social;
mod sounds;
mod update;

pub(crate) use context::Inputs;
pub(crate) use controls::GazeControls;
pub(crate) use memory::{Memory, MemoryUser};
pub(crate) use near::attend;
pub(crate) use news::{Audience, GazeNews, publish};
pub(crate) use perception::hearing::{Hearing, Sound};
pub(crate) use perception::stimulus_queue::StimulusQueue;
pub(crate) use perception::world_view::WorldView;
pub(crate) use queries::awareness::{count_seen, find_visible, knows_whereabouts};
pub(crate) use queries::detectability::detectability;
pub(crate) use queries::visibility::appraise;
pub(crate) use selection::capture::Reactions;
pub(crate) use selection::change_detector::ChangeDetector;
pub(crate) use selection::interests::Interests;
pub(crate) use selection::look::Look;
pub(crate) use selection::schedule::Schedule;
pub(crate) use settings::personality::{BONUS, Personality};
#[cfg(test)]
pub(crate) use settings::pick::Ranked;
#[cfg(test)]
pub(crate) use settings::race::Race;
pub(crate) use social::social_gaze::SocialGaze;
pub(crate) use sounds::{begin_speech, emit_sound};
pub(crate) use update::components::{
    Attention, GazeOutbox, GazeSettings, HeadControl, Scans, Selection, latest_decision,
};
pub(crate) use update::far::{FarAgent, FarAttention};
pub(crate) use update::sleep::{AttentionSleep, carry_look, wake};
