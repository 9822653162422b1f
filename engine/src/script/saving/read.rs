//! Resumes the scripts of a save. A script that has been edited since restarts from its checkpoint.

use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Dynamic, Engine, Scope};

use super::SECTION;
use super::format::{SavedFrame, SavedFunctionFile, SavedScript, SavedScripts, SavedStrand, SavedThis};
use super::read_values::{HeapReader, function, only_position, position};
use crate::base::{Damage, Name, Sections, Tick};
use crate::config::Diagnostic;
use crate::planner::{ActionCall, end_action, is_performing};
use crate::report::EventKind;
use crate::script::interpreter::callbacks::{CallbackKind, CallbackLoop};
use crate::script::interpreter::coroutine::{ConditionPoll, Frame};
use crate::script::interpreter::frame::FunctionFrame;
use crate::script::interpreter::this::{Key, This};
use crate::script::interpreter::{Code, Coroutine, Runner};
use crate::script::program::Role;
use crate::script::runtime::actions::ActionScripts;
use crate::script::runtime::callback::Entry;
use crate::script::runtime::convert;
use crate::script::runtime::memory::{CallFrame, CallStack};
use crate::script::runtime::script_state::{Access, ScriptState};
use crate::script::runtime::shared_state::{FunctionFile, FunctionFileKind, SharedScriptState};
use crate::script::runtime::strands::{Script, Strand};
use crate::script::{Program, Scripts};
use crate::simulation::Simulation;
use crate::tasks::Outcome;

impl Scripts {
    /// Returns the scripts that a save holds, with today's programs. `simulation` has been loaded from the same save.
    pub(crate) fn loaded(
        &self,
        sections: &Sections<'_>,
        simulation: &mut Simulation,
    ) -> Result<Self, Damage> {
        // A build without scripts writes no such section.
        let saved: Option<SavedScripts> =
            sections.bytes(SECTION).is_ok().then(|| sections.get(SECTION)).transpose()?;
        let saved = saved.unwrap_or_default();
        let engine = &self.shared.engine;
        let mut shared = SharedScriptState {
            programs: self.shared.programs.clone(),
            spawned: saved.spawned,
            sensor_calls: saved.sensor_calls,
            has_met_lock: saved.has_met_lock,
            ..SharedScriptState::new(Arc::clone(engine))
        };
        let reader = &mut HeapReader::new(&saved.heap, &shared.memory);
        shared.data_memory =
            saved.data_memory.iter().map(|(thing, memory)| (*thing, reader.memory(memory))).collect();
        for (kind, running, saved) in [
            (FunctionFileKind::Sensors, &self.shared.sensors, saved.sensors),
            (FunctionFileKind::Plan, &self.shared.plans, saved.plans),
        ] {
            shared.set_function_files(
                kind,
                running.iter().map(|(name, it)| (name.clone(), it.program.clone())).collect(),
            );
            for file in saved {
                reader.function_file(engine, file, shared.function_files(kind));
            }
        }

        let scripts = saved.scripts.into_iter().filter_map(|script| {
            let owner = script.me.as_ref().map(|me| me.name.clone());
            Some((owner, Box::new(reader.own_script(script, &shared, simulation)?)))
        });
        let by_owner = scripts.collect();
        let actions = saved.actions.into_iter().filter_map(|(call, script)| {
            let agent = script.me.as_ref()?.name.clone();
            let script = reader.action_script(&call, script, &shared, simulation)?;
            Some((agent, (call, script)))
        });
        let action_scripts = ActionScripts(actions.collect());
        for (name, program) in &shared.programs {
            let runaway = saved.runaways.iter().find(|it| it.0 == *name && it.1 == program.fingerprint);
            *program.runaway() = runaway.map(|it| it.2.clone());
        }
        Ok(Self { by_owner, action_scripts, shared })
    }
}

fn runner<'a>(engine: &'a Engine, program: &'a Program, role: Role) -> Runner<'a> {
    Runner { engine, code: program.code(role), now: Tick::FIRST, read_flag: convert::flag }
}

impl HeapReader<'_> {
    fn function_file(
        &mut self,
        engine: &Engine,
        saved: SavedFunctionFile,
        files: &mut BTreeMap<Name, FunctionFile>,
    ) -> Option<()> {
        let file = files.get_mut(&saved.name).filter(|file| file.program.fingerprint == saved.fingerprint)?;
        let runner = runner(engine, &file.program, Role::Functions);
        let prelude = match saved.prelude? {
            Ok(environment) => Ok(self.environment(runner, environment)?),
            Err(problem) => Err(problem),
        };
        file.this = self.value(runner.code, &saved.this)?;
        file.prelude = Some(prelude);
        file.runaways = saved.runaways.into_iter().collect();
        Some(())
    }

    fn own_script(
        &mut self,
        mut saved: SavedScript,
        shared: &SharedScriptState,
        simulation: &mut Simulation,
    ) -> Option<Script> {
        let Some(program) = shared.programs.get(&saved.name) else {
            saved.effects.undo(simulation, "its script no longer exists");
            return None;
        };
        let is_edited = program.fingerprint != saved.fingerprint;
        let (mut script, has_resumed) =
            self.script(saved, runner(&shared.engine, program, Role::Script), program, Role::Script);
        if !has_resumed {
            script.restart(Arc::clone(program), simulation);
        }
        if !has_resumed && !is_edited {
            let message =
                "the script cannot go on from where it was saved, so it restarts from its checkpoint";
            simulation.report(EventKind::Warning(
                Diagnostic::in_file(program.unit.source.path(), message).into_warning(),
            ));
        }
        Some(script)
    }

    fn action_script(
        &mut self,
        call: &ActionCall,
        mut saved: SavedScript,
        shared: &SharedScriptState,
        simulation: &mut Simulation,
    ) -> Option<Script> {
        let Some(FunctionFile { program, .. }) = shared.plans.get(&call.plan) else {
            saved.effects.undo(simulation, "its plan no longer exists");
            return None;
        };
        let (script, has_resumed) =
            self.script(saved, runner(&shared.engine, program, Role::Functions), program, Role::Functions);
        // The next tick stops the script of an action that has ended.
        if !has_resumed && is_performing(simulation.world(), call.agent, call.id) {
            end_action(
                &mut simulation.plan_context(),
                call.agent,
                Outcome::Cancelled("its plan was reloaded".into()),
            );
        }
        Some(script)
    }

    /// Returns the script, and whether it has its strands and handlers.
    fn script(
        &mut self,
        saved: SavedScript,
        runner: Runner<'_>,
        program: &Arc<Program>,
        role: Role,
    ) -> (Script, bool) {
        let state = ScriptState {
            role,
            started: saved.started,
            unstarted: saved.is_unstarted.then_some(Entry::Top).into_iter().collect(),
            checkpoint: saved.checkpoint.map(|(value, memory)| (value, self.memory(&memory))),
            subscribed: saved.subscribed,
            sampling: saved.sampling,
            effects: saved.effects,
            ..ScriptState::of_function(Access::ReadWrite, saved.me, Arc::clone(program), saved.random)
        };
        let mut script = Script {
            failure: saved.failure,
            is_spawned: saved.is_spawned,
            ..Script::with_state(saved.name, state)
        };
        let resume = || {
            script.state.returned = saved.returned.and_then(|value| self.value(runner.code, &value));
            let handlers =
                saved.handlers.into_iter().map(|(event, index)| Some((event, self.callback(runner, index)?)));
            script.state.handlers = handlers.collect::<Option<_>>()?;
            script.strands =
                saved.strands.into_iter().map(|strand| self.strand(runner, strand)).collect::<Option<_>>()?;
            script.strands.shrink_to_fit();
            Some(())
        };
        let has_resumed = (saved.fingerprint == program.fingerprint).then(resume).flatten().is_some();
        (script, has_resumed)
    }

    fn strand(&mut self, runner: Runner<'_>, saved: SavedStrand) -> Option<Strand> {
        let mut frames: Vec<_> =
            saved.frames.iter().map(|frame| self.frame(runner, frame)).collect::<Option<_>>()?;
        frames.shrink_to_fit();
        let calls = saved.calls.iter().map(|&(ref memory, variables, is_stale, is_growing)| CallFrame {
            memory: self.memory(memory),
            variables,
            is_stale,
            is_growing,
        });
        matches!(frames.first(), Some(Frame::Function(_))).then(|| Strand {
            coroutine: Coroutine { frames, started_at: position(saved.started_at) },
            wait: saved.wait,
            call_stack: CallStack {
                calls: calls.collect(),
                unmeasured_statements: saved.unmeasured_statements,
            },
            event_data: None,
            handle: saved.handle.and_then(|index| self.strand_handle(index)),
        })
    }

    fn frame(&mut self, runner: Runner<'_>, saved: &SavedFrame) -> Option<Frame> {
        let code = runner.code;
        Some(match saved {
            SavedFrame::Function {
                function: saved,
                site,
                variables,
                operands,
                this,
                environment,
                inherited_imports,
            } => {
                let function = function(code, saved)?;
                let sites = &code.function(function).sites;
                let site = only_position(sites.iter().map(|it| it.position == position(*site)))?;
                let environment = self.environment(runner, *environment)?;
                // Rhai finds a variable or an import by counting, and the interpreter an operand.
                let depth = sites[site].depth;
                let imports = environment.imports.len().checked_sub(*inherited_imports)?;
                if (variables.len(), operands.len(), imports)
                    != (depth.variables, depth.operands, depth.imports)
                {
                    return None;
                }
                let mut scope = Scope::new();
                for (name, is_constant, value) in variables {
                    let value = self.value(code, value)?;
                    if *is_constant {
                        scope.push_constant_dynamic(name, value)
                    } else {
                        scope.push_dynamic(name, value)
                    };
                }
                Frame::Function(FunctionFrame {
                    function,
                    site: Some(site),
                    scope,
                    operands: operands
                        .iter()
                        .map(|operand| self.value(code, operand))
                        .collect::<Option<_>>()?,
                    this: this.as_ref().map_or(Some(None), |this| self.this(code, this).map(Some))?,
                    environment,
                    inherited_imports: *inherited_imports,
                })
            }
            SavedFrame::Callbacks { function, callback, collection, key, result } => {
                Frame::Callbacks(Box::new(CallbackLoop {
                    kind: CallbackKind::named(function)?,
                    callback: self.pointer(code, callback)?,
                    collection: self.this(code, collection)?,
                    key: key.as_ref().and_then(|key| Key::of(&self.value(code, key)?)),
                    result: self.value(code, result)?,
                }))
            }
            &SavedFrame::Condition { ref condition, deadline, is_calling } => {
                Frame::Condition(ConditionPoll {
                    condition: self.pointer(code, condition)?,
                    deadline,
                    is_calling,
                })
            }
        })
    }

    fn this(&mut self, code: &Code, saved: &SavedThis) -> Option<This> {
        Some(match saved {
            SavedThis::Moved { value, is_constant } => {
                let value = self.value(code, value)?;
                This::Moved(if *is_constant { Dynamic::into_read_only(value) } else { value })
            }
            SavedThis::Captured { variable, path } => This::Captured {
                variable: self.value(code, variable)?,
                path: path.iter().map(|key| Key::of(&self.value(code, key)?)).collect::<Option<_>>()?,
            },
        })
    }
}
