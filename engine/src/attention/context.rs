//! What an agent's attention reads, and never changes, during one update.

use glam::Vec3;
use hecs::Query;
use rustc_hash::FxHashSet;

use super::controls::GazeControls;
use super::perception::stimulus_queue::{Stimulus, StimulusQueue};
use super::perception::viewer::Viewer;
use super::perception::world_view::WorldView;
use crate::base::{AgentId, Clock, Place, ThingId};
use crate::components::{Speed, Subscriptions, TaskOutputs, Transform};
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
    /// Whether each look is reported as an event.
    pub(crate) reports_looks: bool,
    /// Whether an agent may skip the updates in which none of its timers runs out.
    pub(crate) allows_sleep: bool,
    pub(crate) subscriptions: &'a Subscriptions,
    /// The agents that were speaking in the last tick.
    pub(crate) speakers: &'a FxHashSet<ThingId>,
    /// The game's own score term.
    pub(crate) game_score: Option<&'a (dyn Fn(AgentId, ThingId) -> f32 + Send + Sync)>,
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

    /// Whether this is the agent's 10 Hz update, in which the agent tests that its target is still in view and reads
    /// its stimuli.
    pub(crate) is_slow_update: bool,
    /// The changes that the agent reads in this update.
    pub(crate) stimuli: &'a [Stimulus],

    pub(crate) inputs: &'a Inputs<'a>,
}

/// The agent's own components that attention only reads.
#[derive(Clone, Copy, Query)]
pub(crate) struct Situation<'a> {
    pub(super) transform: &'a Transform,
    pub(super) speed: &'a Speed,
    pub(super) mover: Mover<'a>,
    pub(super) controls: &'a GazeControls,
    pub(super) task_outputs: &'a TaskOutputs,
}

impl<'a> Situation<'a> {
    pub(super) fn context(
        self,
        viewer: Viewer,
        is_slow_update: bool,
        world_view: &'a WorldView<'a>,
        inputs: &'a Inputs<'a>,
    ) -> AttentionContext<'a> {
        let Self { transform, mover, controls, task_outputs, .. } = self;
        AttentionContext {
            viewer,
            feet: transform.position,
            mover,
            world_view,
            subjects: &task_outputs.subjects,
            pointing: task_outputs.pointing,
            partners: &controls.partners,
            is_speaking: controls.speaks(task_outputs),
            is_slow_update,
            stimuli: &[],
            inputs,
        }
    }
}
