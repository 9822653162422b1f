//! What an agent's attention reads, and never changes, during one update.

use glam::Vec3;

use super::perception::stimulus_queue::StimulusQueue;
use super::perception::viewer::Viewer;
use super::perception::world_view::WorldView;
use crate::base::{Clock, Place, ThingId};
use crate::components::{Detail, Subscriptions};
use crate::motion::Riders;
use crate::navigation::Mover;
use crate::spatial::SightBackend;

/// What every agent's attention reads in one tick.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub(crate) backend: SightBackend<'a>,
    pub(crate) stimuli: &'a StimulusQueue,
    pub(crate) riders: &'a Riders,
    pub(crate) clock: Clock,
    /// Whether each decision keeps a trace for the inspector.
    pub(crate) explain: bool,
    pub(crate) subscriptions: &'a Subscriptions,
}

/// What one agent's attention reads in one tick.
#[derive(Clone, Copy)]
pub(crate) struct AttentionContext<'a> {
    pub(crate) viewer: Viewer,
    pub(crate) feet: Vec3,
    pub(crate) mover: Mover<'a>,
    pub(crate) world_view: &'a WorldView<'a>,
    /// The things that the agent's running tasks are about.
    pub(crate) subjects: &'a [ThingId],
    pub(crate) pointing: Option<Place>,
    /// The other agents in the agent's conversation.
    pub(crate) partners: &'a [ThingId],
    pub(crate) is_speaking: bool,
    pub(crate) detail: Detail,
    /// Whether this is the agent's 10 Hz update, in which the agent tests that its target is still in view and reads
    /// its stimuli.
    pub(crate) is_slow_update: bool,
    /// The seconds since the agent's last update.
    pub(crate) seconds: f32,
    pub(crate) inputs: &'a Inputs<'a>,
}
