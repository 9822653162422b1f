//! The tasks, sensors and script functions that a game adds, and the stand-ins that replace them when the game is
//! absent.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use super::Simulation;
use crate::base::{AgentId, AnyDatum, AnyName, Datum, Name, SECONDS, ThingId};
use crate::config::{Fields, ListOf, suggest};
use crate::tasks::{Executor, HostTasks};

type Sensor = Arc<dyn Fn(&Simulation, Option<AgentId>) -> Datum + Send + Sync>;
type Query = Arc<dyn Fn(&Simulation, &[Datum]) -> Result<Datum, String> + Send + Sync>;
type Command = Arc<dyn Fn(&mut Simulation, &[Datum]) -> Result<Datum, String> + Send + Sync>;

/// One of the game's functions for scripts.
#[derive(Clone)]
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts call them"))]
pub(crate) enum Function {
    /// A function that only reads the simulation, so a sensor may call it.
    Query(Query),
    Command(Command),
}

/// Runs some of the game's own code. A panic in that code becomes an error with the panic's message.
pub(crate) fn catching_panic<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|panic| Err(format!("it panicked: {}", panic_message(&*panic))))
}

pub(crate) fn panic_message(panic: &(dyn Any + Send)) -> &str {
    let owned = panic.downcast_ref::<String>().map(String::as_str);
    owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

#[derive(Clone, Default)]
pub(crate) struct Extensions {
    pub(crate) tasks: HostTasks,
    pub(crate) sensors: BTreeMap<Name, Sensor>,
    pub(crate) functions: BTreeMap<Name, Function>,
    pub(crate) score: Option<Arc<dyn Fn(AgentId, ThingId) -> f32 + Send + Sync>>,
    /// The names of the things, tags, layers, clips and events that the game brings.
    pub(crate) names: BTreeSet<Name>,
}

impl Extensions {
    /// Reads the stand-ins from one of the files in `configs/host/`.
    pub(crate) fn read(fields: &mut Fields<'_>) -> Self {
        let mut all = Self::default();
        all.names.extend(fields.optional("names", ListOf(AnyName)).unwrap_or_default());
        for mut entry in fields.entries("tasks", "Task") {
            let seconds = entry.optional("seconds", SECONDS).unwrap_or(1.0);
            match entry.required("name", AnyName) {
                Some(name) if HostTasks::is_engines(name.as_str()) => {
                    entry.refuse("name", format!("`{name}` is one of the engine's tasks"), "leave it out");
                }
                Some(name) => {
                    all.tasks.0.insert(name, Executor::StandIn(seconds));
                }
                None => {}
            }
            entry.finish();
        }
        let mut constants = |list, title| {
            let entries = fields.entries(list, title).filter_map(|mut entry| {
                let name = entry.required("name", AnyName);
                let value = entry.optional("value", AnyDatum);
                entry.finish();
                Some((name?, value.unwrap_or(Datum::Nothing)))
            });
            entries.collect::<Vec<_>>()
        };
        for (name, value) in constants("sensors", "Sensor") {
            all.sensors.insert(name, Arc::new(move |_, _| value.clone()));
        }
        for (name, value) in constants("functions", "Function") {
            all.functions.insert(name, Function::Query(Arc::new(move |_, _| Ok(value.clone()))));
        }
        all
    }

    /// Merges `other` into these extensions. Where both have an entry with one name, the entry from `other` wins.
    pub(crate) fn overlaid(mut self, other: &Self) -> Self {
        self.tasks.0.extend(other.tasks.0.clone());
        self.sensors.extend(other.sensors.clone());
        self.functions.extend(other.functions.clone());
        self.score = other.score.clone().or(self.score);
        self.names.extend(other.names.clone());
        self
    }

    /// Returns the names of the game's tasks and functions that a script can call.
    #[cfg(feature = "script")]
    pub(crate) fn callable(&self) -> impl Iterator<Item = &str> {
        self.tasks.own_names().chain(self.functions.keys().map(Name::as_str))
    }

    /// Returns an error message if the game has no sensor with this name.
    pub(crate) fn lacks_sensor(&self, name: &str) -> Option<String> {
        (!self.sensors.contains_key(name)).then(|| {
            let help = suggest(name, self.sensors.keys().map(Name::as_str));
            let help = help.as_deref().unwrap_or("give it a stand-in in a file in configs/host/");
            format!("the game has no sensor named `{name}`; {help}")
        })
    }
}

impl fmt::Debug for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set()
            .entries(self.tasks.0.keys().chain(self.sensors.keys()).chain(self.functions.keys()))
            .finish()
    }
}
