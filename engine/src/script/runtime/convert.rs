//! Converts between Rhai's values and the engine's.

use glam::Vec3;
use rhai::{Array, Dynamic, Map};

use super::handle::Handle;
use crate::base::{COORDINATE, Data, Datum, Name, Place, SECONDS};
use crate::script::script_error::ScriptError;
use crate::sensors::{Question, Reading};
use crate::simulation::Simulation;
use crate::tasks::Task;

const MAX_DATA_DEPTH: usize = 16;

pub(crate) fn expected<T>(what: &str, found: &Dynamic) -> Result<T, ScriptError> {
    let found = if let Some(thing) = found.read_lock::<Handle>() {
        format!("`{}`", thing.name)
    } else if found.is::<Task>() {
        "a task".into()
    } else if found.is::<Vec3>() {
        "a vector".into()
    } else if let Ok(items) = found.as_array_ref() {
        format!("an array of {}", items.len())
    } else if found.is_map() {
        "a map".into()
    } else if found.is_fnptr() {
        "a function".into()
    } else if found.is_variant() {
        format!("a {}", crate::script::runtime::errors::plain_types(found.type_name()))
    } else {
        format!("{:?}", found.flatten_clone())
    };
    Err(ScriptError(format!("expected {what}, found {found}")))
}

/// Reads a number. An integer is accepted wherever a number is wanted.
pub(crate) fn number(value: &Dynamic) -> Result<f64, ScriptError> {
    value
        .as_float()
        .or_else(|_| value.as_int().map(|integer| integer as f64))
        .or_else(|_| expected("a number", value))
}

pub(crate) fn single(value: &Dynamic) -> Result<f32, ScriptError> {
    number(value).map(|number| number as f32)
}

/// Returns the `f64` that prints as this `f32` does, so that a scene's 0.1 equals a script's 0.1.
pub(crate) fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::NAN)
}

pub(crate) fn seconds(value: &Dynamic) -> Result<f32, ScriptError> {
    let seconds = single(value).ok().filter(|&seconds| SECONDS.contains(seconds));
    seconds.map_or_else(|| expected(&format!("seconds from {SECONDS}"), value), Ok)
}

pub(crate) fn flag(value: &Dynamic) -> Result<bool, ScriptError> {
    value.as_bool().or_else(|_| expected("`true` or `false`", value))
}

pub(crate) fn name(value: &Dynamic) -> Result<Name, ScriptError> {
    value
        .as_immutable_string_ref()
        .map(|text| Name::from(text.as_str()))
        .or_else(|_| expected("a name in quotes", value))
}

/// Reads a name, and returns the item of `all` that has this name.
pub(crate) fn one_of<T: Copy>(
    what: &str,
    value: &Dynamic,
    all: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, ScriptError> {
    let wanted = name(value)?;
    let found = all.iter().copied().find(|&option| name_of(option) == wanted.as_str());
    found.ok_or_else(|| unknown(what, &wanted, all.iter().copied().map(name_of)))
}

pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> ScriptError {
    crate::simulation::unknown(what, name, known).into()
}

/// Reads a thing, which is given by its name or its handle.
pub(crate) fn thing(simulation: &Simulation, value: &Dynamic) -> Result<Handle, ScriptError> {
    if let Some(handle) = value.read_lock::<Handle>() {
        return Ok(handle.clone());
    }
    let name = name(value)?;
    let id = simulation.find(&name).ok_or_else(|| {
        let names: Vec<Name> = simulation.things().map(|thing| thing.name).collect();
        unknown("thing", &name, names.iter().map(Name::as_str))
    })?;
    Ok(Handle { id, name })
}

pub(crate) fn place(simulation: &Simulation, value: &Dynamic) -> Result<Place, ScriptError> {
    if value.is_string() || value.is::<Handle>() {
        return Ok(Place::Thing(thing(simulation, value)?.id));
    }
    vector("a place: a name, a thing, `vec3(x, y, z)` or `[x, y, z]`", value).map(Place::Point)
}

/// Reads a `vec3` or an array of three numbers. `wanted` describes the accepted values in the error message.
pub(crate) fn vector(wanted: &str, value: &Dynamic) -> Result<Vec3, ScriptError> {
    if let Some(vector) = value.read_lock::<Vec3>() {
        return Ok(*vector);
    }
    match value.as_array_ref().as_deref().map(Vec::as_slice) {
        Ok([x, y, z]) => Ok(Vec3::new(single(x)?, single(y)?, single(z)?)),
        _ => expected(wanted, value),
    }
}

pub(crate) fn point(simulation: &Simulation, value: &Dynamic) -> Result<Vec3, ScriptError> {
    match place(simulation, value)? {
        Place::Point(point) => Ok(point),
        Place::Thing(thing) => Ok(simulation.thing(thing)?.position),
    }
}

/// Reads one task, or an array of tasks.
pub(crate) fn tasks(value: &Dynamic) -> Result<Vec<Task>, ScriptError> {
    let task = |value: &Dynamic| {
        value.read_lock::<Task>().map_or_else(|| expected("a task", value), |task| Ok(task.clone()))
    };
    match value.as_array_ref() {
        Ok(items) => items.iter().map(task).collect(),
        Err(_) => Ok(vec![task(value)?]),
    }
}

pub(crate) fn data(value: &Dynamic) -> Result<Data, ScriptError> {
    match datum(value)? {
        Datum::Map(data) => Ok(data),
        _ => expected("a map such as `#{key: 1}`", value),
    }
}

pub(crate) fn datum(value: &Dynamic) -> Result<Datum, ScriptError> {
    nested_datum(value, 0)
}

fn nested_datum(value: &Dynamic, depth: usize) -> Result<Datum, ScriptError> {
    if depth > MAX_DATA_DEPTH {
        return Err(ScriptError(format!("data nests more than {MAX_DATA_DEPTH} deep")));
    }
    if let Some(map) = value.read_lock::<Map>() {
        let entries = map.iter().map(|(key, value)| Ok((key.to_string(), nested_datum(value, depth + 1)?)));
        return entries.collect::<Result<_, _>>().map(Datum::Map);
    }
    if let Some(items) = value.read_lock::<Array>() {
        return items
            .iter()
            .map(|item| nested_datum(item, depth + 1))
            .collect::<Result<_, _>>()
            .map(Datum::List);
    }
    let simple = (value.as_unit().map(|()| Datum::Nothing))
        .or_else(|_| value.as_bool().map(Datum::Flag))
        .or_else(|_| value.as_int().map(Datum::Integer))
        .or_else(|_| value.as_float().map(Datum::Number))
        .or_else(|_| value.as_char().map(|character| Datum::Text(character.into())))
        .or_else(|_| value.as_immutable_string_ref().map(|text| Datum::Text(text.to_string())));
    (simple.ok())
        .or_else(|| value.read_lock::<Vec3>().map(|vector| Datum::Vector(*vector)))
        .or_else(|| value.read_lock::<Handle>().map(|thing| Datum::Thing(thing.id, thing.name.clone())))
        .map_or_else(|| expected("data that can outlive the script", value), Ok)
}

pub(crate) fn dynamic(datum: Datum) -> Dynamic {
    match datum {
        Datum::Nothing => Dynamic::UNIT,
        Datum::Flag(flag) => flag.into(),
        Datum::Integer(integer) => integer.into(),
        Datum::Number(number) => number.into(),
        Datum::Text(text) => text.into(),
        Datum::Vector(vector) => Dynamic::from(vector),
        Datum::Thing(id, name) => Dynamic::from(Handle { id, name }),
        Datum::List(items) => Dynamic::from_array(items.into_iter().map(dynamic).collect()),
        Datum::Map(data) => {
            Dynamic::from_map(data.into_iter().map(|(key, value)| (key.into(), dynamic(value))).collect())
        }
    }
}

/// Converts the value that a sensor's function has returned into the answer to `question`.
pub(crate) fn to_reading(
    simulation: &Simulation,
    question: Question,
    returned: &Dynamic,
) -> Result<Reading, ScriptError> {
    match question {
        Question::Nothing => Ok(Reading::Missing),
        Question::IsDue { .. } if returned.is_unit() => Ok(Reading::Value(0)),
        Question::IsDue { .. } => flag(returned).map(|is_due| Reading::Value(is_due.into())),
        _ if returned.is_unit() => Ok(Reading::Missing),
        Question::Value => {
            (returned.as_int().or_else(|_| returned.as_bool().map(i64::from)).ok().map(Reading::Value))
                .or_else(|| Reading::of_number(returned.as_float().ok()?))
                .map_or_else(|| expected("a number, `true`, `false` or `()`", returned), Ok)
        }
        Question::Target { .. } => match place(simulation, returned)? {
            Place::Point(point) if !point.to_array().into_iter().all(|part| COORDINATE.contains(part)) => {
                Err(ScriptError(format!("a coordinate must be from {COORDINATE}")))
            }
            other => Ok(Reading::Target(other)),
        },
    }
}
