//! The context through which a running script reaches the simulation.

use rhai::EvalAltResult;
use scoped_tls_hkt::{ReborrowMut, scoped_thread_local};

use super::beats::PastBeat;
use super::memory::CallStack;
use super::script_state::{Access, ScriptState};
use super::shared_state::SharedScriptState;
use super::strand_handle::StrandHandle;
use crate::script::Program;
use crate::script::limits::{MAX_OPERATIONS, MAX_STACK_BYTES, Overrun};
use crate::script::script_error::{Fallible, ScriptError};
use crate::simulation::Simulation;
use crate::tasks::Task;

/// The most Rhai operations in a tick for a script that has already run out of operations for several agents.
const MAX_OPERATIONS_OF_A_RUNAWAY: u64 = 20_000;

/// Everything that a script can reach while it runs.
pub(crate) struct Context<'a> {
    pub(crate) simulation: &'a mut Simulation,
    pub(crate) script: &'a mut ScriptState,
    pub(crate) shared: &'a mut SharedScriptState,
    pub(crate) run: &'a mut Run,
}

impl<'a> ReborrowMut<'a> for Context<'_> {
    type Result = Context<'a>;

    fn reborrow_mut(&'a mut self) -> Context<'a> {
        Context { simulation: self.simulation, script: self.script, shared: self.shared, run: self.run }
    }
}

// Rhai's callbacks must be `'static`, so they find the context through a thread-local.
scoped_thread_local!(static mut CONTEXT: for<'a> Context<'a>);

/// The state that lasts for one script's turn in one tick.
#[derive(Default)]
pub(crate) struct Run {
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

impl Run {
    pub(crate) fn of(program: &Program) -> Self {
        let operations_left =
            if program.is_known_runaway() { MAX_OPERATIONS_OF_A_RUNAWAY } else { MAX_OPERATIONS };
        Self { operations_left, ..Self::default() }
    }
}

impl Context<'_> {
    /// Lends the context to the bindings that `work` reaches.
    pub(crate) fn lend<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let outer = self.shared.stack_start;
        self.shared.stack_start = outer.or(Some(stack_address()));
        let result = CONTEXT.set(self.reborrow_mut(), work);
        self.shared.stack_start = outer;
        result
    }

    /// Records a task that the running strand has queued, so that the task ends with its script, strand or past beat.
    pub(crate) fn track_task(&mut self, task: &Task) {
        self.script.effects.track_task(task.clone());
        self.note_beat_task(task);
        if let Some(strand) = &self.run.strand {
            strand.track_task(task.clone());
        }
    }

    /// Counts Rhai operations against the script's limit. An overrun is never cleared, because Rhai swallows some
    /// errors.
    pub(crate) fn spend(&mut self, operations: u64) {
        self.run.operations_left = self.run.operations_left.saturating_sub(operations);
        if self.run.operations_left == 0 {
            self.run.overrun.get_or_insert(Overrun::Operations);
        } else if self
            .shared
            .stack_start
            .is_some_and(|start| start.abs_diff(stack_address()) > MAX_STACK_BYTES)
        {
            self.run.overrun.get_or_insert(Overrun::Stack);
        }
    }
}

fn stack_address() -> usize {
    let here = 0_u8;
    std::ptr::from_ref(&here).addr()
}

/// Calls `work` with the running script's context. Returns `None` outside a script, and inside another call of this
/// function.
pub(crate) fn with_context<R>(work: impl FnOnce(&mut Context<'_>) -> R) -> Option<R> {
    CONTEXT.is_set().then(|| CONTEXT.with(|mut context| work(&mut context)))
}

/// Runs the body of a binding with the running script's context. Fails if the script is being stopped.
pub(crate) fn in_script<T>(work: impl FnOnce(&mut Context<'_>) -> Result<T, ScriptError>) -> Fallible<T> {
    let run = |context: &mut Context<'_>| {
        context.run.is_in_engine = true;
        let result = context.run.overrun.is_none().then(|| work(context));
        context.run.is_in_engine = false;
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
