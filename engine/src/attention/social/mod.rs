//! Gaze between people: eye contact, gaze following and conversation.

pub(crate) mod conversation;
pub(crate) mod looks;
pub(crate) mod social_gaze;
