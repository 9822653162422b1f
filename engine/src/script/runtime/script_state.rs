//! The state of one running script.

use std::collections::VecDeque;
use std::sync::Arc;

use rhai::Dynamic;

use super::callback::{Callback, Entry};
use super::effects::Effects;
use super::handle::Handle;
use super::memory::Reservations;
use super::value_limits::Sampling;
use crate::base::{Datum, Name, Purpose, Rng, stream};
use crate::components::SignalSet;
use crate::script::program::{Program, Role};
use crate::simulation::Simulation;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    /// The access of an agent's script, the scene's script, or an action.
    ReadWrite,
    /// The access of a sensor, or of the top level of a file of functions. Such code can neither wait nor change
    /// the world.
    ReadOnly,
}

/// The state of one run of one script, which all its strands share.
pub(crate) struct ScriptState {
    pub(crate) me: Option<Handle>,
    pub(crate) program: Arc<Program>,
    pub(crate) role: Role,
    pub(crate) access: Access,
    /// The time in the scene, in seconds, at which the script started from its top.
    pub(crate) started: f64,
    /// The value that the script's function returned, if the script began in a function.
    pub(crate) returned: Option<Dynamic>,
    pub(crate) random: Rng,
    pub(crate) unstarted: VecDeque<Entry>,
    pub(crate) handlers: Vec<(Name, Arc<Callback>)>,
    pub(crate) checkpoint: Option<(Datum, Reservations)>,
    /// The engine's events that the script has ever listened for. Keeping them means that no event is missed
    /// between two calls of `wait_event`.
    pub(crate) subscribed: SignalSet,

    pub(crate) sampling: Sampling,
    pub(crate) effects: Effects,
}

impl ScriptState {
    /// Creates the state of a script that starts from its top.
    pub(crate) fn new(me: Option<Handle>, program: Arc<Program>, simulation: &Simulation) -> Self {
        let random = stream(simulation.seed(), me.as_ref().map_or("", |me| &me.name), Purpose::Script);
        Self {
            role: Role::Script,
            started: simulation.time(),
            unstarted: [Entry::Top].into(),
            ..Self::of_function(Access::ReadWrite, me, program, random)
        }
    }

    /// Creates the state for a call into the script of a sensors file or a plan.
    pub(crate) fn of_function(
        access: Access,
        me: Option<Handle>,
        program: Arc<Program>,
        random: Rng,
    ) -> Self {
        Self {
            me,
            program,
            role: Role::Functions,
            access,
            started: 0.0,
            returned: None,
            random,
            unstarted: VecDeque::new(),
            handlers: Vec::new(),
            checkpoint: None,
            subscribed: SignalSet::default(),

            sampling: Sampling::default(),
            effects: Effects::default(),
        }
    }
}
