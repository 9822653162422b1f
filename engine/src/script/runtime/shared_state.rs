//! The data that all the scripts of a scene share. `functions.rs` has the methods that call scripts.

use std::collections::BTreeMap;
use std::sync::Arc;

use rhai::{Dynamic, Engine, Map};

use super::memory::{MemoryBudget, Reservations};
use crate::base::{Name, ThingId};
use crate::config::Diagnostic;
use crate::script::Program;
use crate::script::interpreter::Environment;

/// The script of a sensors file or a plan, whose functions the engine calls.
pub(crate) struct FunctionFile {
    pub(crate) program: Arc<Program>,
    /// The script's constants and imports, once they have been run.
    pub(crate) prelude: Option<Result<Arc<Environment>, Diagnostic>>,
    /// The map that a sensors file's functions see as `this`, and that lasts from call to call.
    pub(crate) this: Dynamic,
    /// The problem of each function that has exceeded a limit. Such a function would do so again in every tick, so
    /// it is not called again.
    pub(crate) runaways: BTreeMap<Name, Diagnostic>,
}

/// Says whether a [`FunctionFile`] belongs to a sensors file or to a plan.
#[derive(Clone, Copy)]
pub(crate) enum FunctionFileKind {
    Sensors,
    Plan,
}

/// The state that all the scripts of a scene share.
pub(crate) struct SharedScriptState {
    pub(crate) engine: Arc<Engine>,
    /// The script of each sensors file, by the name of the sensors file.
    pub(crate) sensors: BTreeMap<Name, FunctionFile>,
    /// The script of each plan, by the name of the plan.
    pub(crate) plans: BTreeMap<Name, FunctionFile>,
    pub(crate) programs: BTreeMap<Name, Arc<Program>>,
    /// The name of each agent that was added in this tick, and the name of the script that the agent is to run.
    pub(crate) spawned: Vec<(Name, Name)>,
    /// The address on the native stack at which the outermost running script was entered.
    pub(crate) stack_start: Option<usize>,
    /// Whether a measurement has met a captured variable that was in use. Rhai takes 50 ms to find that out, so
    /// captured variables are from then on measured only outside calls.
    pub(crate) has_met_lock: bool,
    /// The memory of each event that scripts have sent in this tick.
    pub(crate) signal_memory: Vec<Reservations>,
    /// The memory of the large `data` that scripts have given to things.
    pub(crate) data_memory: BTreeMap<ThingId, Reservations>,
    pub(crate) memory: MemoryBudget,
    pub(crate) sensor_calls: u64,
}

impl SharedScriptState {
    pub(crate) fn new(engine: Arc<Engine>) -> Self {
        Self {
            engine,
            sensors: BTreeMap::new(),
            plans: BTreeMap::new(),
            programs: BTreeMap::new(),
            spawned: Vec::new(),
            stack_start: None,
            has_met_lock: false,
            signal_memory: Vec::new(),
            data_memory: BTreeMap::new(),
            memory: MemoryBudget::default(),
            sensor_calls: 0,
        }
    }

    pub(crate) fn function_files(&mut self, kind: FunctionFileKind) -> &mut BTreeMap<Name, FunctionFile> {
        match kind {
            FunctionFileKind::Sensors => &mut self.sensors,
            FunctionFileKind::Plan => &mut self.plans,
        }
    }

    /// Replaces the scripts of all sensors files, or of all plans. A file whose program is unchanged keeps its `this`.
    pub(crate) fn set_function_files(
        &mut self,
        kind: FunctionFileKind,
        programs: BTreeMap<Name, Arc<Program>>,
    ) {
        let files = self.function_files(kind);
        let mut before = std::mem::take(files);
        for (file, program) in programs {
            let kept = before.remove(&file).filter(|kept| Arc::ptr_eq(&kept.program, &program));
            let fresh = || FunctionFile {
                program,
                prelude: None,
                this: Dynamic::from_map(Map::new()).into_shared(),
                runaways: BTreeMap::new(),
            };
            files.insert(file, kept.unwrap_or_else(fresh));
        }
    }
}
