//! The types in which scripts are saved.
//!
//! A function is named by its label and a site by its position, so that a save does not depend on how code is lowered.
//! Whatever scripts can share is stored once, in a table of the [`Heap`], and referred to by its index.

use glam::Vec3;
use rhai::{FLOAT, INT};
use serde::{Deserialize, Serialize};

use crate::base::{Datum, Fingerprint, Name, Rng, ThingId, Tick};
use crate::components::SignalSet;
use crate::config::Diagnostic;
use crate::planner::ActionCall;
use crate::script::api::Finder;
use crate::script::interpreter::iterables::StepRange;
use crate::script::runtime::effects::Effects;
use crate::script::runtime::handle::Handle;
use crate::script::runtime::strand_handle::StrandState;
use crate::script::runtime::value_limits::Sampling;
use crate::script::wait::Wait;
use crate::tasks::Task;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct SavedScripts {
    pub(super) heap: Heap,
    pub(super) scripts: Vec<SavedScript>,
    pub(super) actions: Vec<(ActionCall, SavedScript)>,
    pub(super) sensors: Vec<SavedFunctionFile>,
    pub(super) plans: Vec<SavedFunctionFile>,
    /// Each script that has run out of operations, with the first such problem and the number of times.
    pub(super) runaways: Vec<(Name, Fingerprint, (Diagnostic, u32))>,
    /// The agents that have been added and whose scripts have yet to start, with those scripts' names.
    pub(super) spawned: Vec<(Name, Name)>,
    pub(super) data_memory: Vec<(ThingId, SavedMemory)>,
    pub(super) sensor_calls: u64,
    pub(super) has_met_lock: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Heap {
    /// The variables that closures have captured, and whether each is a constant.
    pub(super) cells: Vec<(Value, bool)>,
    pub(super) constants: Vec<Vec<(String, Value)>>,
    pub(super) modules: Vec<SavedModule>,
    pub(super) environments: Vec<SavedEnvironment>,
    pub(super) callbacks: Vec<SavedCallback>,
    pub(super) strand_handles: Vec<StrandState>,
    /// The bytes of each reservation of the memory budget.
    pub(super) reservations: Vec<usize>,
}

/// Indices of reservations.
pub(super) type SavedMemory = Vec<usize>;

/// A line and a column, both 0 for no position.
pub(super) type SavedPosition = (u16, u16);

/// A value and its parts, in prefix order. The list is flat so that reading it needs no unbounded recursion.
pub(super) type Value = Vec<Token>;

#[derive(Serialize, Deserialize)]
pub(super) enum Token {
    Unit,
    Bool(bool),
    Int(INT),
    Float(FLOAT),
    Char(char),
    Text(String),
    Blob(Vec<u8>),
    /// This many items follow.
    Array(usize),
    /// The value of each key follows.
    Map(Vec<String>),
    /// This many captured variables follow.
    Closure(SavedFunction, usize),
    /// A pointer to a named function. This many curried arguments follow.
    Function(String, usize),
    Cell(usize),
    /// The value that has this tag follows.
    Tagged(i32),
    Range(INT, INT),
    /// The ends of a range, and whether a loop has taken its last item.
    InclusiveRange(INT, INT, bool),
    IntSteps(StepRange<INT>),
    FloatSteps(StepRange<FLOAT>),
    Vector(Vec3),
    Thing(Handle),
    Finder(Finder),
    Task(Task),
    Strand(usize),
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFunction {
    /// The script's own file is 0, and its imports follow in the order of their names.
    pub(super) file: usize,
    pub(super) label: Name,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedModule {
    pub(super) file: usize,
    pub(super) imports: Vec<(String, usize)>,
    pub(super) constants: usize,
    pub(super) exports: Vec<(String, Value)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedEnvironment {
    pub(super) files: Vec<usize>,
    pub(super) imports: Vec<(String, usize)>,
    pub(super) constants: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedCallback {
    pub(super) function: Value,
    pub(super) environment: usize,
    pub(super) passed_at: SavedPosition,
    pub(super) takes_data: bool,
    pub(super) captured: SavedMemory,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedFunctionFile {
    pub(super) name: Name,
    pub(super) fingerprint: Fingerprint,
    pub(super) prelude: Option<Result<usize, Diagnostic>>,
    pub(super) this: Value,
    pub(super) runaways: Vec<(Name, Diagnostic)>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedScript {
    pub(super) name: Name,
    pub(super) fingerprint: Fingerprint,
    pub(super) me: Option<Handle>,
    pub(super) is_spawned: bool,
    pub(super) failure: Option<Diagnostic>,
    pub(super) started: f64,
    pub(super) returned: Option<Value>,
    pub(super) random: Rng,
    pub(super) checkpoint: Option<(Datum, SavedMemory)>,
    pub(super) subscribed: SignalSet,
    pub(super) sampling: Sampling,
    pub(super) effects: Effects,
    /// Whether the script has yet to run its first line.
    pub(super) is_unstarted: bool,
    pub(super) handlers: Vec<(Name, usize)>,
    pub(super) strands: Vec<SavedStrand>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedStrand {
    pub(super) frames: Vec<SavedFrame>,
    pub(super) started_at: SavedPosition,
    pub(super) wait: Wait,
    pub(super) handle: Option<usize>,
    /// Each call's memory and number of variables, whether a measurement is due, and whether the memory grows.
    pub(super) calls: Vec<(SavedMemory, usize, bool, bool)>,
    pub(super) unmeasured_statements: usize,
}

#[derive(Serialize, Deserialize)]
pub(super) enum SavedFrame {
    Function {
        function: SavedFunction,
        site: SavedPosition,
        /// Each variable's name, whether the variable is a constant, and its value.
        variables: Vec<(String, bool, Value)>,
        operands: Vec<Value>,
        this: Option<SavedThis>,
        environment: usize,
        inherited_imports: usize,
    },
    Callbacks {
        function: String,
        callback: Value,
        collection: SavedThis,
        key: Option<Value>,
        result: Value,
    },
    Condition {
        condition: Value,
        deadline: Option<Tick>,
        is_calling: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum SavedThis {
    Moved { value: Value, is_constant: bool },
    Captured { variable: Value, path: Vec<Value> },
}
