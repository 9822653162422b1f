//! Binds the functions for finding things, and for time, random numbers, distance and assertions.

use rand::RngExt;
use rhai::{Array, Dynamic, Engine, FuncRegistration};
use serde::{Deserialize, Serialize};

use crate::base::Name;
use crate::components::ThingKind;
use crate::script::runtime::context::in_script;
use crate::script::runtime::convert::{self, widen};
use crate::script::runtime::handle::Handle;
use crate::script::script_error::{Fallible, ScriptError};

/// The value that stands for `agent` or `target` where the compiler has rewritten the call as an index.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Finder {
    Agent,
    Target,
}

impl Finder {
    /// Each finder, its function's name, and a placeholder variable of the same length that no designer would
    /// define.
    const SPELLINGS: [(Self, &str, &str); 2] =
        [(Self::Agent, "agent", "_a_0_"), (Self::Target, "target", "_t_0__")];

    pub(crate) fn placeholder_for(function: &str) -> Option<&'static str> {
        Self::SPELLINGS.iter().find(|spelling| spelling.1 == function).map(|spelling| spelling.2)
    }

    pub(crate) fn variables() -> [&'static str; 2] {
        Self::SPELLINGS.map(|spelling| spelling.2)
    }

    pub(crate) fn named(variable: &str) -> Option<Self> {
        Self::SPELLINGS.iter().find(|spelling| spelling.2 == variable).map(|spelling| spelling.0)
    }

    fn find(self, name: &Dynamic) -> Fallible<Handle> {
        in_script(|context| {
            let thing = convert::thing(context.simulation, name)?;
            if let Self::Agent = self {
                thing.agent(context.simulation)?;
            }
            Ok(thing)
        })
    }
}

pub(crate) fn register(engine: &mut Engine) {
    engine
        .register_fn("agent", |name: Dynamic| Finder::Agent.find(&name))
        .register_fn("target", |name: Dynamic| Finder::Target.find(&name))
        .register_indexer_get(|finder: &mut Finder, name: Dynamic| finder.find(&name))
        .register_fn("agents", || all(ThingKind::Agent, None))
        .register_fn("agents", |tag: &str| all(ThingKind::Agent, Some(tag)))
        .register_fn("targets", || all(ThingKind::Target, None))
        .register_fn("targets", |tag: &str| all(ThingKind::Target, Some(tag)))
        .register_fn("time", || in_script(|context| Ok(context.simulation.time())))
        .register_fn("random", || in_script(|context| Ok(context.script.random.random::<f64>())))
        .register_fn("random", random_between)
        .register_fn("distance", |a: Dynamic, b: Dynamic| {
            in_script(|context| {
                Ok(widen(
                    convert::point(context.simulation, &a)?.distance(convert::point(context.simulation, &b)?),
                ))
            })
        })
        .register_fn("assert", |holds: Dynamic| assert(&holds, "assertion failed".into()))
        .register_fn("assert", |holds: Dynamic, text: Dynamic| {
            assert(&holds, format!("assertion failed: {text}"))
        });
    // Rhai writes the handle back after setting one of its properties, so the index needs a setter that does
    // nothing.
    FuncRegistration::new_index_setter()
        .with_purity(true)
        .register_into_engine(engine, |_: &mut Finder, _: Dynamic, _: Handle| ());
}

fn all(kind: ThingKind, tag: Option<&str>) -> Fallible<Array> {
    in_script(|context| {
        let simulation = &*context.simulation;
        let mut searched = 0;
        let has_tag = |id, tag| {
            simulation.tags(id).is_ok_and(|tags| tags.iter().map(Name::as_str).any(|own| own == tag))
        };
        let things = simulation
            .things()
            .inspect(|_| searched += 1)
            .filter(|thing| thing.kind == kind && tag.is_none_or(|tag| has_tag(thing.id, tag)));
        let found = things.map(|thing| Dynamic::from(Handle { id: thing.id, name: thing.name })).collect();
        context.spend(searched);
        Ok(found)
    })
}

fn random_between(low: Dynamic, high: Dynamic) -> Fallible<f64> {
    in_script(|context| {
        let low = convert::number(&low)?;
        let high = convert::number(&high)?;
        if !(high - low).is_finite() || low > high {
            return Err(ScriptError(format!(
                "`random` needs a low and then a high number, not {low} and {high}"
            )));
        }
        Ok(low + (high - low) * context.script.random.random::<f64>())
    })
}

fn assert(holds: &Dynamic, failure: String) -> Fallible<()> {
    if convert::flag(holds)? { Ok(()) } else { Err(failure.into()) }
}
