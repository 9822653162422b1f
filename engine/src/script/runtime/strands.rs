//! Starts, resumes and stops the strands (coroutines) of one running script.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult};

use super::callback::Entry;
use super::context::{Context, Run, with_context};
use super::handle::Handle;
use super::memory::CallStack;
use super::script_state::ScriptState;
use super::shared_state::SharedScriptState;
use super::strand_handle::StrandHandle;
use super::{convert, errors};
use crate::base::{Clock, Datum, Name, Place};
use crate::components::Signal;
use crate::config::Diagnostic;
use crate::script::interpreter::{Coroutine, Environment, Progress, Runner};
use crate::script::program::{Program, Role};
use crate::script::script_error::Fallible;
use crate::script::wait::Wait;
use crate::simulation::{Simulation, panic_message};

/// The most strands in one script. Handlers that start faster than they end reach this limit.
const MAX_OWN_STRANDS: usize = 2_000;

/// One coroutine of a script. The manual calls a coroutine a strand.
pub(crate) struct Strand {
    pub(crate) coroutine: Coroutine,
    pub(crate) wait: Wait,
    pub(crate) call_stack: CallStack,
    /// The data of the event that ended the strand's wait.
    pub(crate) event_data: Option<Datum>,
    /// The handle of a strand that `start` began.
    pub(crate) handle: Option<StrandHandle>,
}

pub(crate) struct Script {
    pub(crate) name: Name,
    pub(crate) state: ScriptState,
    pub(crate) failure: Option<Diagnostic>,
    /// Whether the script's agent was added by another script, not by the scene.
    pub(crate) is_spawned: bool,
    pub(crate) strands: Vec<Strand>,
}

impl Script {
    pub(crate) fn new(
        name: Name,
        program: Arc<Program>,
        me: Option<Handle>,
        is_spawned: bool,
        simulation: &Simulation,
    ) -> Self {
        Self { is_spawned, ..Self::with_state(name, ScriptState::new(me, program, simulation)) }
    }

    pub(crate) fn with_state(name: Name, state: ScriptState) -> Self {
        Self { name, state, failure: None, is_spawned: false, strands: Vec::new() }
    }

    /// Returns whether the script has a strand or a handler that can still run.
    pub(crate) fn is_alive(&self) -> bool {
        !self.strands.is_empty() || !self.state.handlers.is_empty()
    }

    pub(crate) fn is_orphaned(&self, simulation: &Simulation) -> bool {
        self.state.me.as_ref().is_some_and(|me| !simulation.exists(Place::Thing(me.id)))
    }

    pub(crate) fn stop(&mut self, simulation: &mut Simulation, reason: &str) {
        self.strands.clear();
        self.state.unstarted.clear();
        self.state.handlers.clear();
        self.state.effects.undo(simulation, reason);
    }

    /// Stops a script whose agent has been removed. A script that had come to its end leaves its effects behind,
    /// unless another script added its agent.
    pub(crate) fn stop_orphan(&mut self, simulation: &mut Simulation) {
        if self.is_spawned || self.is_alive() {
            self.stop(simulation, "its script's agent was removed");
        }
    }

    /// Restarts the script from its top. Only the checkpoint is kept.
    pub(crate) fn restart(&mut self, program: Arc<Program>, simulation: &mut Simulation) {
        self.stop(simulation, "its script was reloaded");
        program.runaway().take();
        let checkpoint = self.state.checkpoint.take();
        self.state = ScriptState::new(self.state.me.take(), program, simulation);
        self.failure = None;
        self.state.checkpoint = checkpoint;
    }

    pub(crate) fn receive(&mut self, signal: &Signal) {
        for strand in self.strands.iter_mut().filter(|strand| strand.wait.is_for(&signal.name)) {
            strand.event_data.get_or_insert_with(|| signal.data.clone());
        }
        let handlers = self.state.handlers.iter().filter(|(name, _)| *name == signal.name);
        self.state
            .unstarted
            .extend(handlers.map(|(_, handler)| Entry::Call(handler.clone(), signal.data.clone(), None)));
    }

    /// Resumes the script, and stops it if it fails. Returns the problem if the script fails in this call.
    pub(crate) fn run(
        &mut self,
        simulation: &mut Simulation,
        shared: &mut SharedScriptState,
    ) -> Option<Diagnostic> {
        let failure = self.resume(simulation, shared).err()?;
        self.stop(simulation, "its script failed");
        Some(self.failure.insert(failure.problem).clone())
    }

    /// Resumes the paused strands whose wait is over, and then starts the new strands.
    pub(crate) fn resume(
        &mut self,
        simulation: &mut Simulation,
        shared: &mut SharedScriptState,
    ) -> Result<(), Failure> {
        let clock = simulation.clock();
        if self.state.unstarted.is_empty() && !self.strands.iter().any(|strand| strand.is_due(clock)) {
            return Ok(());
        }
        let run = &mut Run::of(&self.state.program);
        let context = &mut Context { simulation, script: &mut self.state, shared, run };
        run_strands(&mut self.strands, context).map_err(|problem| Failure::new(problem, context))
    }
}

impl Strand {
    fn is_cancelled(&self) -> bool {
        self.handle.as_ref().is_some_and(StrandHandle::is_done)
    }

    fn is_due(&self, clock: Clock) -> bool {
        self.event_data.is_some() || self.wait.is_over(clock) || self.is_cancelled()
    }
}

pub(crate) struct Failure {
    pub(crate) problem: Diagnostic,
    pub(crate) is_overrun: bool,
}

impl Failure {
    fn new(problem: Diagnostic, context: &Context<'_>) -> Self {
        Self {
            problem: problem.met_by(context.script.me.as_ref().map(|me| me.name.as_str())),
            is_overrun: context.run.overrun.is_some(),
        }
    }
}

/// Runs code that cannot pause to its end. Returns the code's value, and its constants and imports.
pub(crate) fn run_at_once(
    entry: Entry,
    mut state: ScriptState,
    simulation: &mut Simulation,
    shared: &mut SharedScriptState,
) -> Result<Option<(Dynamic, Arc<Environment>)>, Failure> {
    let run = &mut Run::of(&state.program);
    let context = &mut Context { simulation, script: &mut state, shared, run };
    let this = if let Entry::Function(call) = &entry { call.this.clone() } else { None };
    let progress = guarded(context, |runner| {
        let progress =
            entry.into_coroutine(runner)?.map(|mut it| it.resume(runner, Dynamic::UNIT)).transpose()?;
        // `this` outlives the call, so it may grow a little in each call.
        with_context(|context| this.inspect(|this| context.check_persistent(this)));
        Ok(progress)
    });
    match progress.map_err(|problem| Failure::new(problem, context))? {
        Some(Progress::Ended(value, environment)) => Ok(Some((value, environment))),
        _ => Ok(None),
    }
}

fn run_strands(strands: &mut Vec<Strand>, context: &mut Context<'_>) -> Result<(), Diagnostic> {
    let mut index = 0;
    loop {
        if index == strands.len() {
            let Some(entry) = context.script.unstarted.pop_front() else {
                context.script.unstarted.shrink_to_fit();
                return Ok(());
            };
            // Most scripts have one strand, for which a vector's usual first growth would waste memory.
            strands.reserve_exact(strands.is_empty().into());
            strands.extend(launch(entry, index, context)?);
        } else if strands[index].is_due(context.simulation.clock()) && !resume(&mut strands[index], context)?
        {
            strands.remove(index).handle.inspect(StrandHandle::mark_done);
        } else {
            index += 1;
        }
    }
}

fn launch(entry: Entry, own_strands: usize, context: &mut Context<'_>) -> Result<Option<Strand>, Diagnostic> {
    if own_strands >= MAX_OWN_STRANDS {
        return Err(entry.location(&context.script.program).problem(format!(
            "this cannot start: {MAX_OWN_STRANDS} strands and handlers of this script are already waiting"
        )));
    }
    let handle = if let Entry::Call(.., handle) = &entry { handle.clone() } else { None };
    let Some(coroutine) = guarded(context, |runner| entry.into_coroutine(runner))? else {
        handle.inspect(StrandHandle::mark_done);
        return Ok(None);
    };
    Ok(Some(Strand {
        coroutine,
        wait: Wait::NextTick,
        call_stack: CallStack::default(),
        event_data: None,
        handle,
    }))
}

/// Resumes one strand, and returns whether the strand has paused again.
fn resume(strand: &mut Strand, context: &mut Context<'_>) -> Result<bool, Diagnostic> {
    if strand.is_cancelled() {
        return Ok(false);
    }
    context.run.call_stack = std::mem::take(&mut strand.call_stack);
    context.run.strand.clone_from(&strand.handle);
    let result = strand.wait.result(strand.event_data.take().map(convert::dynamic));
    let progress = guarded(context, |runner| {
        let progress = strand.coroutine.resume(runner, result)?;
        if let Progress::Paused(_) = progress {
            let is_over_limit = with_context(|context| {
                context.measure_paused(&strand.coroutine);
                context.run.overrun.is_some()
            });
            if is_over_limit == Some(true) {
                return Err(EvalAltResult::ErrorTerminated(
                    Dynamic::UNIT,
                    strand.coroutine.outermost_position(runner.code),
                )
                .into());
            }
        }
        Ok(progress)
    })?;
    context.end_skipping();
    match progress {
        Progress::Paused(wait) => {
            strand.wait = wait;
            strand.call_stack = std::mem::take(&mut context.run.call_stack);
            Ok(true)
        }
        Progress::Ended(value, _) => {
            // An action's function is its script's first strand, and the only one whose value matters.
            if strand.coroutine.is_from_engine() && context.script.role == Role::Functions {
                context.script.returned = Some(value);
            }
            Ok(false)
        }
    }
}

/// Runs a script's code with the context lent to it, and explains a failure.
fn guarded<T>(
    context: &mut Context<'_>,
    work: impl FnOnce(Runner<'_>) -> Fallible<T>,
) -> Result<T, Diagnostic> {
    let (engine, program) = (Arc::clone(&context.shared.engine), Arc::clone(&context.script.program));
    let runner = Runner {
        engine: &engine,
        code: program.code(context.script.role),
        now: context.simulation.clock().now(),
        read_flag: convert::flag,
    };
    // One of Rhai's own functions may panic on a script's mistake. The engine's own panics are bugs, and are not
    // hidden.
    let result = context.lend(|| catch_unwind(AssertUnwindSafe(|| work(runner)))).unwrap_or_else(|panic| {
        if context.run.is_in_engine {
            resume_unwind(panic);
        }
        Err(format!("a function gave up on its arguments: {}", panic_message(&*panic)).into())
    });
    match (result, context.run.overrun) {
        (Ok(value), None) => Ok(value),
        (result, _) => Err(errors::of_failure(context, result.err().as_deref())),
    }
}
