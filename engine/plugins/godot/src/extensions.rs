//! The tasks, sensors and functions that the game has written in GDScript. They outlast a change of scene.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use godot::prelude::*;
use lookalive_engine::{Datum, Error, Project};

use crate::data::{to_datum, to_variant};
use crate::stage::{self, LENT_TO_READ, LENT_TO_WRITE, Outcome};
use crate::{log, things};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Task,
    Sensor,
    Function,
    Query,
}

thread_local! {
    static CALLABLES: RefCell<BTreeMap<(Kind, String), Callable>> = RefCell::default();
    static HAS_GROWN: Cell<bool> = const { Cell::new(false) };
}

pub fn add(kind: Kind, name: String, callable: Callable) -> Outcome<()> {
    if !callable.is_valid() {
        return Err(format!("the callable for `{name}` is not valid").into());
    }
    if CALLABLES.with_borrow(|all| !all.contains_key(&(kind, name.clone()))) {
        stage::with_stage(|stage| Ok(stage.extend(|project| add_to(project, kind, &name))?))?;
        HAS_GROWN.set(true);
    }
    CALLABLES.with_borrow_mut(|all| all.insert((kind, name), callable));
    Ok(())
}

pub fn add_all_to(project: &mut Project) {
    for (kind, name) in CALLABLES.with_borrow(|all| Vec::from_iter(all.keys().cloned())) {
        add_to(project, kind, &name).unwrap_or_else(|error| log::error(&name, error));
    }
}

/// Returns whether a name has been added since the last call.
pub fn take_has_grown() -> bool {
    HAS_GROWN.take()
}

/// Returns the callable of this name, unless its object has been freed.
pub fn find(kind: Kind, name: &str) -> Option<Callable> {
    CALLABLES.with_borrow(|all| all.get(&(kind, name.into())).filter(|it| it.is_valid()).cloned())
}

pub fn clear() {
    CALLABLES.take();
}

fn add_to(project: &mut Project, kind: Kind, name: &str) -> Result<(), Error> {
    let own = name.to_owned();
    match kind {
        Kind::Task => project.add_task(name)?,
        Kind::Sensor => project.add_sensor(name, move |simulation, agent| {
            let agent = agent.and_then(|agent| things::node_of(agent.into())).to_variant();
            let sensed = |callable| LENT_TO_READ.set(simulation, || call(&callable, &[agent]));
            let reading = find(kind, &own).map_or(Ok(Datum::Nothing), sensed);
            reading.inspect_err(|error| log::error(&own, error)).unwrap_or(Datum::Nothing)
        }),
        Kind::Function => project.add_function(name, move |simulation, arguments| {
            LENT_TO_WRITE.set(simulation, || call_for_script(kind, &own, arguments))
        }),
        Kind::Query => project.add_query(name, move |simulation, arguments| {
            LENT_TO_READ.set(simulation, || call_for_script(kind, &own, arguments))
        }),
    }
    Ok(())
}

fn call_for_script(kind: Kind, name: &str, arguments: &[Datum]) -> Result<Datum, String> {
    let callable = find(kind, name).ok_or("the object that had this function has been freed")?;
    call(&callable, &Vec::from_iter(arguments.iter().map(to_variant))).map_err(|error| error.to_string())
}

fn call(callable: &Callable, arguments: &[Variant]) -> Outcome<Datum> {
    to_datum(&callable.callv(&VarArray::from(arguments)))
}
