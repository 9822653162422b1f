//! Starts, resumes and stops the scripts of a scene.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rhai::Engine;

use super::bindings::Handle;
use super::context::{Context, Fallible, ScriptState};
use super::fiber::{Fiber, Step};
use super::wait::Wait;
use super::{Compiler, Program, messages};
use crate::config::Diagnostic;
use crate::simulation::Simulation;
use crate::world::{EventKind, Name, Place, Purpose, stream};

/// Each has a guarded stack, and Linux allows a process about 32,000 of those.
const MOST_LIVE_SCRIPTS: usize = 30_000;

enum Progress {
    Unstarted,
    Paused(Fiber<Fallible<()>>, Wait),
    Finished,
    Failed(Diagnostic),
}

struct Script {
    state: ScriptState,
    progress: Progress,
}

/// Scripts run in the order of their agents' names, after the scene's own, whose key is `None`.
pub(crate) struct Scripts {
    engine: Rc<Engine>,
    by_owner: BTreeMap<Option<Name>, Script>,
}

impl Scripts {
    pub(crate) fn new(compiler: &Compiler) -> Self {
        Self { engine: Rc::clone(&compiler.engine), by_owner: BTreeMap::new() }
    }

    /// Makes these the scripts that run. One that is already running for the same agent goes on.
    /// With `retry`, those that have failed start again too.
    pub(crate) fn assign(
        &mut self,
        simulation: &mut Simulation,
        wanted: BTreeMap<Option<Name>, Rc<Program>>,
        retry: bool,
    ) {
        let handle = |simulation: &Simulation, name: &Name| {
            Some(Handle { id: simulation.find(name)?, name: name.clone() })
        };
        self.by_owner.retain(|owner, script| {
            let unchanged =
                wanted.get(owner).is_some_and(|program| Rc::ptr_eq(program, &script.state.program))
                    && owner
                        .as_ref()
                        .and_then(|name| handle(simulation, name))
                        .is_none_or(|me| script.state.me == Some(me));
            let goes_on = unchanged && !(retry && matches!(script.progress, Progress::Failed(_)));
            if !goes_on {
                script.state.withdraw(simulation, "its script was reloaded");
            }
            goes_on
        });
        for (owner, program) in wanted {
            let me = owner.as_ref().and_then(|name| handle(simulation, name));
            if me.is_some() == owner.is_some() {
                let random = stream(simulation.seed(), owner.as_deref().unwrap_or_default(), Purpose::Script);
                let state = ScriptState::new(me, program, random);
                self.by_owner.entry(owner).or_insert(Script { state, progress: Progress::Unstarted });
            }
        }
    }

    /// Resumes each script whose wait is over.
    pub(crate) fn run(&mut self, simulation: &mut Simulation) {
        let mut live =
            self.by_owner.values().filter(|script| matches!(script.progress, Progress::Paused(..))).count();
        let mut reported = Vec::new();
        for script in self.by_owner.values_mut() {
            let orphaned = script.state.me.as_ref().is_some_and(|me| !simulation.exists(Place::Thing(me.id)));
            let fiber = match std::mem::replace(&mut script.progress, Progress::Finished) {
                Progress::Unstarted | Progress::Paused(..) if orphaned => {
                    script.state.withdraw(simulation, "its script's agent was removed");
                    continue;
                }
                Progress::Unstarted => launch(&self.engine, &script.state.program, live),
                Progress::Paused(fiber, wait) if wait.is_over(simulation.clock()) => {
                    live -= 1;
                    Ok(fiber)
                }
                unchanged => {
                    script.progress = unchanged;
                    continue;
                }
            };
            script.progress =
                fiber.map_or_else(Progress::Failed, |fiber| resume(fiber, &mut script.state, simulation));
            match &script.progress {
                Progress::Paused(..) => live += 1,
                Progress::Failed(problem) => {
                    // A crowd that fails on one line makes one message.
                    if !reported.contains(problem) {
                        reported.push(problem.clone());
                        simulation.report(EventKind::Error(problem.clone()));
                    }
                    script.state.withdraw(simulation, "its script failed");
                }
                Progress::Unstarted | Progress::Finished => {}
            }
        }
    }

    /// Why scripts have stopped. Each stands until its script starts again.
    pub(crate) fn failures(&self) -> impl Iterator<Item = &Diagnostic> {
        self.by_owner.values().filter_map(|script| match &script.progress {
            Progress::Failed(problem) => Some(problem),
            _ => None,
        })
    }
}

fn launch(
    engine: &Rc<Engine>,
    program: &Rc<Program>,
    live: usize,
) -> Result<Fiber<Fallible<()>>, Diagnostic> {
    let refusal = |cause: String| {
        Diagnostic::in_file(program.unit.source.path(), format!("the script cannot start: {cause}"))
    };
    if live >= MOST_LIVE_SCRIPTS {
        return Err(refusal(format!("{MOST_LIVE_SCRIPTS} scripts are already waiting")));
    }
    let (engine, program) = (Rc::clone(engine), Rc::clone(program));
    Fiber::new(move || engine.run_ast(&program.unit.ast)).map_err(|error| refusal(error.to_string()))
}

fn resume(mut fiber: Fiber<Fallible<()>>, state: &mut ScriptState, simulation: &mut Simulation) -> Progress {
    let mut context = Context::new(simulation, state);
    // Some of Rhai's own functions panic on a mistake, such as `sort` with an inconsistent order.
    let step = catch_unwind(AssertUnwindSafe(|| fiber.resume(&mut context)))
        .unwrap_or_else(|_| Step::Ended(Err("one of Rhai's own functions gave up on its arguments".into())));
    match (step, context.overrun) {
        (Step::Paused(wait), None) => Progress::Paused(fiber, wait),
        (Step::Ended(Ok(())), None) => Progress::Finished,
        (Step::Ended(Err(error)), overrun) => {
            Progress::Failed(messages::of_failure(&state.program, Some(&error), overrun))
        }
        (_, overrun) => Progress::Failed(messages::of_failure(&state.program, None, overrun)),
    }
}
