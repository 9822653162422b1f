//! Starts, resumes and stops the strands (coroutines) of one running script.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use rhai::Dynamic;

use super::callback::Entry;
use super::context::{Context, ScriptFiber};
use super::fiber::{self, Fiber, FiberStep};
use super::handle::Handle;
use super::memory::CallStack;
use super::script_error::Fallible;
use super::script_state::ScriptState;
use super::shared_state::SharedScriptState;
use super::strand_handle::StrandHandle;
use super::wait::{PausePoint, Wait};
use super::{errors, invoke};
use crate::base::{Datum, Name, Place};
use crate::components::Signal;
use crate::config::Diagnostic;
use crate::script::Program;
use crate::simulation::{Simulation, panic_message};

/// The most strands in all scripts together. Each strand has a stack with a guard page, and Linux allows a process
/// about 32,000 such stacks.
const MAX_LIVE_STRANDS: usize = 30_000;
/// The most strands in one script. Handlers that start faster than they end reach this limit.
const MAX_OWN_STRANDS: usize = 2_000;

/// One coroutine of a script. The manual calls a coroutine a strand.
struct Strand {
    fiber: Fiber<ScriptFiber, Fallible<()>>,
    wait: Wait,
    pause: PausePoint,
    call_stack: CallStack,
    /// The data of the event that ended the strand's wait.
    event_data: Option<Datum>,
    /// The handle of a strand that `start` began.
    handle: Option<StrandHandle>,
}

pub(crate) struct Script {
    pub(crate) name: Name,
    pub(crate) state: ScriptState,
    pub(crate) failure: Option<Diagnostic>,
    /// Whether the script's agent was added by another script, not by the scene.
    pub(crate) is_spawned: bool,
    strands: Vec<Strand>,
}

impl Script {
    pub(crate) fn new(
        name: Name,
        program: Rc<Program>,
        me: Option<Handle>,
        is_spawned: bool,
        simulation: &Simulation,
    ) -> Self {
        Self { is_spawned, ..Self::with_state(name, ScriptState::new(me, program, simulation)) }
    }

    pub(crate) fn with_state(name: Name, state: ScriptState) -> Self {
        Self { name, state, failure: None, is_spawned: false, strands: Vec::new() }
    }

    pub(crate) fn strand_count(&self) -> usize {
        self.strands.len()
    }

    pub(crate) fn pauses(&self) -> impl Iterator<Item = (&PausePoint, &Wait)> {
        self.strands.iter().map(|strand| (&strand.pause, &strand.wait))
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
        self.state.undo_effects(simulation, reason);
    }

    /// Stops a script whose agent has been removed. A script that had come to its end leaves its effects behind,
    /// unless another script added its agent.
    pub(crate) fn stop_orphan(&mut self, simulation: &mut Simulation) {
        if self.is_spawned || self.is_alive() {
            self.stop(simulation, "its script's agent was removed");
        }
    }

    /// Restarts the script from its top. Only the checkpoint is kept.
    pub(crate) fn restart(&mut self, program: Rc<Program>, simulation: &mut Simulation) {
        self.stop(simulation, "its script was reloaded");
        program.runaway.take();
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
        run_in(&mut self.strands, Context::new(simulation, &mut self.state, shared))
    }
}

pub(crate) struct Failure {
    pub(crate) problem: Diagnostic,
    pub(crate) is_overrun: bool,
}

/// Runs a function that cannot pause to its end, and returns the function's result.
pub(crate) fn run_at_once(
    mut state: ScriptState,
    simulation: &mut Simulation,
    shared: &mut SharedScriptState,
) -> Result<Dynamic, Failure> {
    // The function ends too soon to count against the limit on waiting strands.
    let live_strands = std::mem::take(&mut shared.live_strands);
    let result = run_in(&mut Vec::new(), Context::new(simulation, &mut state, shared));
    shared.live_strands = live_strands;
    result.map(|()| state.returned.unwrap_or_default())
}

fn run_in(strands: &mut Vec<Strand>, mut context: Context<'_>) -> Result<(), Failure> {
    run_strands(strands, &mut context).map_err(|problem| Failure {
        problem: problem.met_by(context.script.me.as_ref().map(|me| me.name.as_str())),
        is_overrun: context.overrun.is_some(),
    })
}

fn run_strands(strands: &mut Vec<Strand>, context: &mut Context<'_>) -> Result<(), Diagnostic> {
    let mut index = 0;
    loop {
        if index == strands.len() {
            let Some(entry) = context.script.unstarted.pop_front() else { return Ok(()) };
            strands.push(launch(entry, strands.len(), context)?);
        }
        let strand = &mut strands[index];

        context.event_data = strand.event_data.take();
        let mut has_ended = strand.handle.as_ref().is_some_and(StrandHandle::is_done);
        if !has_ended && (context.event_data.is_some() || strand.wait.is_over(context.simulation.clock())) {
            context.call_stack = std::mem::take(&mut strand.call_stack);
            context.strand.clone_from(&strand.handle);
            let wait = resume(&mut strand.fiber, context)?;
            context.end_skipping();
            has_ended = wait.is_none();
            if let Some(wait) = wait {
                strand.wait = wait;
                strand.pause = context.pause.clone();
                strand.call_stack = std::mem::take(&mut context.call_stack);
            }
        }
        if has_ended {
            strands.remove(index).handle.inspect(StrandHandle::mark_done);
            context.shared.live_strands -= 1;
        } else {
            index += 1;
        }
    }
}

fn launch(entry: Entry, own_strands: usize, context: &mut Context<'_>) -> Result<Strand, Diagnostic> {
    let engine = Rc::clone(&context.shared.engine);
    let program = Rc::clone(&context.script.program);
    let refusal = |cause: String| entry.location(&program).problem(format!("this cannot start: {cause}"));
    if own_strands >= MAX_OWN_STRANDS {
        return Err(refusal(format!(
            "{MAX_OWN_STRANDS} strands and handlers of this script are already waiting"
        )));
    }
    if context.shared.live_strands >= MAX_LIVE_STRANDS {
        return Err(refusal(format!("{MAX_LIVE_STRANDS} scripts and strands are already waiting"))
            .with_help("give a crowd a sequence instead"));
    }
    let stack = fiber::stack().map_err(|error| refusal(error.to_string()))?;
    let handle = if let Entry::Call(.., handle) = &entry { handle.clone() } else { None };
    let fiber = Fiber::new(stack, move || invoke::run(entry, &engine, &program));
    context.shared.live_strands += 1;
    Ok(Strand {
        fiber,
        wait: Wait::NextTick,
        pause: PausePoint::AT_START,
        call_stack: CallStack::default(),
        event_data: None,
        handle,
    })
}

/// Resumes one strand. Returns what the strand now waits for, or `None` if the strand has ended.
fn resume(
    fiber: &mut Fiber<ScriptFiber, Fallible<()>>,
    context: &mut Context<'_>,
) -> Result<Option<Wait>, Diagnostic> {
    // One of Rhai's own functions may panic on a script's mistake. The engine's own panics are bugs, and are not
    // hidden.
    let step = catch_unwind(AssertUnwindSafe(|| fiber.resume(context))).unwrap_or_else(|panic| {
        if context.is_in_engine {
            resume_unwind(panic);
        }
        FiberStep::Ended(Err(
            format!("a function gave up on its arguments: {}", panic_message(&*panic)).into()
        ))
    });
    match (step, context.overrun) {
        (FiberStep::Paused(wait), None) => Ok(Some(wait)),
        (FiberStep::Ended(Ok(())), None) => Ok(None),
        (FiberStep::Ended(Err(error)), _) => Err(errors::of_failure(context, Some(&error))),
        _ => Err(errors::of_failure(context, None)),
    }
}
