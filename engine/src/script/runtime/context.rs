//! The context through which a running script reaches the simulation, and pauses (suspends) itself.

use rhai::EvalAltResult;

use super::beats::PastBeat;
use super::fiber::{self, FiberKind};
use super::memory::CallStack;
use super::script_error::{Fallible, ScriptError};
use super::script_state::{Access, ScriptState};
use super::shared_state::SharedScriptState;
use super::strand_handle::StrandHandle;
use super::wait::{PausePoint, Wait};
use crate::base::Datum;
use crate::script::limits::{MAX_OPERATIONS, Overrun};
use crate::simulation::Simulation;
use crate::tasks::Task;

/// The most Rhai operations in a tick for a script that has already run out of operations for several agents.
const MAX_OPERATIONS_OF_A_RUNAWAY: u64 = 20_000;

/// The kind of fiber that scripts run on.
pub(crate) enum ScriptFiber {}

impl FiberKind for ScriptFiber {
    type Context<'a> = Context<'a>;
    type Yield = Wait;
}

/// Everything that a script can reach during one resume.
pub(crate) struct Context<'a> {
    pub(crate) simulation: &'a mut Simulation,
    pub(crate) script: &'a mut ScriptState,
    pub(crate) shared: &'a mut SharedScriptState,
    /// The data of the event that the strand being resumed has waited for.
    pub(crate) event_data: Option<Datum>,
    /// The call at which the running strand pauses next.
    pub(crate) pause: PausePoint,
    /// The handle of the running strand, if `start` began that strand.
    pub(crate) strand: Option<StrandHandle>,
    pub(super) past_beat: Option<PastBeat>,
    /// The memory of the running strand's variables.
    pub(crate) call_stack: CallStack,
    /// Whether the engine's own code is running, in which case a panic is no fault of the script's.
    pub(crate) is_in_engine: bool,
    operations_left: u64,
    pub(crate) overrun: Option<Overrun>,
    /// The name of the last of the game's functions or tasks to fail, and the error message.
    pub(crate) host_failure: Option<(String, String)>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        simulation: &'a mut Simulation,
        script: &'a mut ScriptState,
        shared: &'a mut SharedScriptState,
    ) -> Self {
        Self {
            operations_left: if script.program.is_known_runaway() {
                MAX_OPERATIONS_OF_A_RUNAWAY
            } else {
                MAX_OPERATIONS
            },
            simulation,
            script,
            shared,
            event_data: None,
            strand: None,
            past_beat: None,
            pause: PausePoint::AT_START,
            call_stack: CallStack::default(),
            is_in_engine: false,
            overrun: None,
            host_failure: None,
        }
    }

    /// Records a task that the running strand has queued, so that the task ends with its script, strand or past beat.
    pub(crate) fn track_task(&mut self, task: &Task) {
        self.script.track_task(task.clone());
        self.note_beat_task(task);
        if let Some(strand) = &self.strand {
            strand.track_task(task.clone());
        }
    }

    /// Counts Rhai operations against the script's limit. An overrun is never cleared, because Rhai swallows some
    /// errors.
    pub(crate) fn spend(&mut self, operations: u64) {
        self.operations_left = self.operations_left.saturating_sub(operations);
        if self.operations_left == 0 {
            self.overrun.get_or_insert(Overrun::Operations);
        } else if fiber::is_stack_low() {
            self.overrun.get_or_insert(Overrun::Stack);
        }
    }
}

/// Calls `work` with the running script's context. Returns `None` outside a script, in a script that is being
/// stopped, and inside another call of this function.
pub(crate) fn with_context<R>(work: impl FnOnce(&mut Context<'_>) -> R) -> Option<R> {
    fiber::with_context::<ScriptFiber, R>(work)
}

/// Pauses (suspends) the running strand until `wait` is over, or until the script is stopped.
pub(crate) fn pause_strand(wait: Wait) {
    fiber::pause::<ScriptFiber>(wait);
}

/// Runs the body of a binding with the running script's context. Fails if the script is being stopped.
pub(crate) fn in_script<T>(work: impl FnOnce(&mut Context<'_>) -> Result<T, ScriptError>) -> Fallible<T> {
    let run = |context: &mut Context<'_>| {
        context.is_in_engine = true;
        let result = context.overrun.is_none().then(|| work(context));
        context.is_in_engine = false;
        result
    };
    match with_context(run).flatten() {
        Some(result) => Ok(result?),
        None => Err(EvalAltResult::ErrorTerminated(().into(), rhai::Position::NONE).into()),
    }
}

/// Runs the body of a binding that pauses the script or changes the world. Fails in a sensor, which is read-only.
pub(crate) fn with_write_access<T>(
    work: impl FnOnce(&mut Context<'_>) -> Result<T, ScriptError>,
) -> Fallible<T> {
    in_script(|context| match context.script.access {
        Access::ReadWrite => work(context),
        Access::ReadOnly => Err(read_only_error()),
    })
}

pub(crate) fn read_only_error() -> ScriptError {
    ScriptError("a sensor can neither wait nor change the world; do that in an action or a script".into())
}

/// Runs the body of a binding whose effect happens only once, such as a sound. A past beat has no such effects.
pub(crate) fn unless_past(work: impl FnOnce(&mut Context<'_>) -> Result<(), ScriptError>) -> Fallible<()> {
    with_write_access(|context| if context.is_skipping() { Ok(()) } else { work(context) })
}
