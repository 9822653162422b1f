//! Writes the running scripts to a save.

use std::collections::BTreeMap;

use super::SECTION;
use super::format::{SavedFrame, SavedFunctionFile, SavedScript, SavedScripts, SavedStrand, SavedThis};
use super::write_values::{HeapWriter, function, position};
use crate::base::{Name, Sections};
use crate::script::Scripts;
use crate::script::interpreter::Code;
use crate::script::interpreter::coroutine::Frame;
use crate::script::interpreter::this::This;
use crate::script::program::Role;
use crate::script::runtime::shared_state::FunctionFile;
use crate::script::runtime::strands::{Script, Strand};

impl Scripts {
    pub(crate) fn save(&self, sections: &mut Sections<'_>) {
        let shared = &self.shared;
        let mut writer = HeapWriter::default();
        let runaways = shared
            .programs
            .iter()
            .filter_map(|(name, it)| Some((name.clone(), it.fingerprint, it.runaway().clone()?)));
        let saved = SavedScripts {
            scripts: self.by_owner.values().map(|script| writer.script(script)).collect(),
            actions: self
                .action_scripts
                .0
                .values()
                .map(|(call, script)| (call.clone(), writer.script(script)))
                .collect(),
            sensors: writer.function_files(&shared.sensors),
            plans: writer.function_files(&shared.plans),
            runaways: runaways.collect(),
            spawned: shared.spawned.clone(),
            data_memory: shared
                .data_memory
                .iter()
                .map(|(&thing, memory)| (thing, writer.memory(memory)))
                .collect(),
            sensor_calls: shared.sensor_calls,
            has_met_lock: shared.has_met_lock,
            heap: writer.heap,
        };
        sections.put(SECTION, &saved);
    }
}

impl HeapWriter {
    fn function_files(&mut self, files: &BTreeMap<Name, FunctionFile>) -> Vec<SavedFunctionFile> {
        let started = files.iter().filter(|(_, file)| file.prelude.is_some());
        let saved = started.map(|(name, FunctionFile { program, prelude, this, runaways })| {
            let code = program.code(Role::Functions);
            SavedFunctionFile {
                name: name.clone(),
                fingerprint: program.fingerprint,
                prelude: prelude.clone().map(|prelude| prelude.map(|it| self.environment(code, &it))),
                this: self.value(code, this),
                runaways: runaways.clone().into_iter().collect(),
            }
        });
        saved.collect()
    }

    /// Between ticks, a script has no event to take and no strand to start, unless it has yet to start at all.
    fn script(&mut self, Script { name, state, failure, is_spawned, strands }: &Script) -> SavedScript {
        let code = state.program.code(state.role);
        SavedScript {
            name: name.clone(),
            fingerprint: state.program.fingerprint,
            me: state.me.clone(),
            is_spawned: *is_spawned,
            failure: failure.clone(),
            started: state.started,
            returned: state.returned.as_ref().map(|value| self.value(code, value)),
            random: state.random.clone(),
            checkpoint: state.checkpoint.as_ref().map(|(value, memory)| (value.clone(), self.memory(memory))),
            subscribed: state.subscribed,
            sampling: state.sampling,
            effects: state.effects.clone(),
            is_unstarted: !state.unstarted.is_empty(),
            handlers: state
                .handlers
                .iter()
                .map(|(event, it)| (event.clone(), self.callback(code, it)))
                .collect(),
            strands: strands.iter().map(|strand| self.strand(code, strand)).collect(),
        }
    }

    fn strand(
        &mut self,
        code: &Code,
        Strand { coroutine, wait, call_stack, handle, .. }: &Strand,
    ) -> SavedStrand {
        let calls = call_stack.calls.iter();
        SavedStrand {
            frames: coroutine.frames.iter().map(|frame| self.frame(code, frame)).collect(),
            started_at: position(coroutine.started_at),
            wait: wait.clone(),
            handle: handle.as_ref().map(|handle| self.strand_handle(handle)),
            calls: calls
                .map(|it| (self.memory(&it.memory), it.variables, it.is_stale, it.is_growing))
                .collect(),
            unmeasured_statements: call_stack.unmeasured_statements,
        }
    }

    fn frame(&mut self, code: &Code, frame: &Frame) -> SavedFrame {
        match frame {
            Frame::Function(frame) => {
                let newest_first = frame.scope.iter_raw();
                let mut variables: Vec<_> = newest_first
                    .map(|(name, is_constant, value)| (name.to_owned(), is_constant, self.value(code, value)))
                    .collect();
                variables.reverse();
                SavedFrame::Function {
                    function: function(code, frame.function),
                    site: position(frame.position(code)),
                    variables,
                    operands: frame.operands.iter().map(|operand| self.value(code, operand)).collect(),
                    this: frame.this.as_ref().map(|this| self.this(code, this)),
                    environment: self.environment(code, &frame.environment),
                    inherited_imports: frame.inherited_imports,
                }
            }
            Frame::Callbacks(callbacks) => SavedFrame::Callbacks {
                function: callbacks.kind.name().into(),
                callback: self.pointer(code, &callbacks.callback),
                collection: self.this(code, &callbacks.collection),
                key: callbacks.key.as_ref().map(|key| self.value(code, &key.to_value())),
                result: self.value(code, &callbacks.result),
            },
            Frame::Condition(poll) => SavedFrame::Condition {
                condition: self.pointer(code, &poll.condition),
                deadline: poll.deadline,
                is_calling: poll.is_calling,
            },
        }
    }

    fn this(&mut self, code: &Code, this: &This) -> SavedThis {
        match this {
            This::Moved(value) => {
                SavedThis::Moved { value: self.value(code, value), is_constant: value.is_read_only() }
            }
            This::Captured { variable, path } => SavedThis::Captured {
                variable: self.value(code, variable),
                path: path.iter().map(|key| self.value(code, &key.to_value())).collect(),
            },
        }
    }
}
