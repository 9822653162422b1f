//! One script in play, with its strands.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use rhai::Dynamic;

use super::callback::Entry;
use super::context::{Context, Fallible, ScriptState, Shared};
use super::debug_info::Pause;
use super::errors;
use super::fiber::{self, Fiber, FiberStep};
use super::handle::Handle;
use super::memory::Frames;
use super::wait::Wait;
use crate::base::{Datum, Name, Place};
use crate::components::Signal;
use crate::config::Diagnostic;
use crate::script::Program;
use crate::simulation::{Simulation, panic_message};

/// Each has a guarded stack, and Linux allows a process about 32,000 of those.
const MAX_LIVE_STRANDS: usize = 30_000;
/// Of one script. Handlers that start faster than they end get here.
const MAX_OWN_STRANDS: usize = 2_000;

struct Strand {
    fiber: Fiber<Fallible<()>>,
    wait: Wait,
    pause: Pause,
    frames: Frames,
    /// The data of the event that ended its wait.
    heard: Option<Datum>,
}

pub(crate) struct Script {
    pub(crate) name: Name,
    pub(crate) state: ScriptState,
    pub(crate) failure: Option<Diagnostic>,
    /// Whether its agent was added by another script, not by the scene.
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
        Self { is_spawned, ..Self::with_state(name, ScriptState::new(me, program, simulation.seed())) }
    }

    pub(crate) fn with_state(name: Name, state: ScriptState) -> Self {
        Self { name, state, failure: None, is_spawned: false, strands: Vec::new() }
    }

    pub(crate) fn strand_count(&self) -> usize {
        self.strands.len()
    }

    pub(crate) fn pauses(&self) -> impl Iterator<Item = (&Pause, &Wait)> {
        self.strands.iter().map(|strand| (&strand.pause, &strand.wait))
    }

    /// Whether it has a strand or a handler that can still run.
    pub(crate) fn is_alive(&self) -> bool {
        !self.strands.is_empty() || !self.state.handlers.is_empty()
    }

    pub(crate) fn is_orphaned(&self, simulation: &Simulation) -> bool {
        self.state.me.as_ref().is_some_and(|me| !simulation.exists(Place::Thing(me.id)))
    }

    pub(crate) fn stop(&mut self, simulation: &mut Simulation, reason: &str) {
        self.strands.clear();
        self.state.withdraw(simulation, reason);
    }

    /// For a script whose agent has gone. One that had come to its end leaves its work behind.
    pub(crate) fn retire(&mut self, simulation: &mut Simulation) {
        if self.is_spawned || self.is_alive() {
            self.stop(simulation, "its script's agent was removed");
        }
    }

    /// From the top. Only the checkpoint stays.
    pub(crate) fn restart(&mut self, program: Rc<Program>, simulation: &mut Simulation) {
        self.stop(simulation, "its script was reloaded");
        program.runaway.take();
        let checkpoint = self.state.checkpoint.take();
        (self.state, self.failure) =
            (ScriptState::new(self.state.me.take(), program, simulation.seed()), None);
        self.state.checkpoint = checkpoint;
    }

    pub(crate) fn hear(&mut self, signal: &Signal) {
        for strand in self.strands.iter_mut().filter(|strand| strand.wait.is_for(&signal.name)) {
            strand.heard.get_or_insert_with(|| signal.data.clone());
        }
        let handlers = self.state.handlers.iter().filter(|(name, _)| *name == signal.name);
        self.state
            .unstarted
            .extend(handlers.map(|(_, handler)| Entry::Call(handler.clone(), signal.data.clone())));
    }

    /// Gives the problem if the script fails now.
    pub(crate) fn run(&mut self, simulation: &mut Simulation, shared: &mut Shared) -> Option<Diagnostic> {
        let failure = self.resume(simulation, shared).err()?;
        self.stop(simulation, "its script failed");
        Some(self.failure.insert(failure.problem).clone())
    }

    /// Runs the strands that are due, then new ones.
    pub(crate) fn resume(&mut self, simulation: &mut Simulation, shared: &mut Shared) -> Result<(), Failure> {
        run_in(&mut self.strands, Context::new(simulation, &mut self.state, shared))
    }
}

pub(crate) struct Failure {
    pub(crate) problem: Diagnostic,
    pub(crate) is_overrun: bool,
}

/// For a function that cannot pause. Gives what it returns.
pub(crate) fn run_at_once(
    mut state: ScriptState,
    simulation: &mut Simulation,
    shared: &mut Shared,
) -> Result<Dynamic, Failure> {
    // It is over too soon to count against the limit on waiting strands.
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
        context.heard = strand.heard.take();
        if context.heard.is_some() || strand.wait.is_over(context.simulation.clock()) {
            context.frames = std::mem::take(&mut strand.frames);
            let Some(wait) = resume(&mut strand.fiber, context)? else {
                strands.remove(index);
                context.shared.live_strands -= 1;
                continue;
            };
            (strand.wait, strand.pause) = (wait, context.pause.clone());
            strand.frames = std::mem::take(&mut context.frames);
        }
        index += 1;
    }
}

fn launch(entry: Entry, own_strands: usize, context: &mut Context<'_>) -> Result<Strand, Diagnostic> {
    let (engine, program) = (Rc::clone(&context.shared.engine), Rc::clone(&context.script.program));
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
    let fiber = Fiber::new(stack, move || entry.run(&engine, &program));
    context.shared.live_strands += 1;
    Ok(Strand { fiber, wait: Wait::NextTick, pause: Pause::AT_START, frames: Frames::default(), heard: None })
}

/// Gives what the strand now waits for, or `None` if it has ended.
fn resume(fiber: &mut Fiber<Fallible<()>>, context: &mut Context<'_>) -> Result<Option<Wait>, Diagnostic> {
    // One of Rhai's own functions may panic on a mistake. The engine's own panics are bugs, and are not hidden.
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
