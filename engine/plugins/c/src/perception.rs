//! Asks what agents see and sense, and makes sounds.

use std::ffi::c_char;

use lookalive_engine::{Convention, Datum, Place};

use crate::enums::LaStatus;
use crate::handles::{agent_of, thing_of};
use crate::math::LaVec3;
use crate::pointers::{output, sized_output, text};
use crate::stage::with_stage;
use crate::status::{Fallible, fail};
use crate::value::{LaValue, place_of};

unsafe fn required_place(convention: &Convention, thing: u64, point: *const LaVec3) -> Fallible<Place> {
    place_of(convention, thing, point)?
        .map_or_else(|| fail(LaStatus::BadPointer, "`thing` is 0 and `point` is null"), Ok)
}

/// Gives how well an agent sees a thing, or a point if `thing` is 0, from 0 to 1. The agent sees the place if the value is
/// above 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_visibility(
    stage: u64,
    agent: u64,
    thing: u64,
    point: *const LaVec3,
    visibility: *mut f32,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (simulation, place) = (stage.simulation_mut(), required_place(&host.convention, thing, point)?);
        if let Place::Thing(thing) = place {
            simulation.thing(thing)?;
        }
        output("visibility", visibility)?.write(simulation.visibility(agent_of(simulation, agent)?, place)?);
        Ok(())
    })
}

/// Gives the position at which an agent last saw a target, as a vector, or no value.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_get_last_seen(
    stage: u64,
    agent: u64,
    target: u64,
    position: *mut LaValue,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let seen = stage.simulation().last_seen(agent_of(stage.simulation(), agent)?, thing_of(target)?)?;
        host.give(sized_output("position", position)?, &seen.map_or(Datum::Nothing, Datum::Vector))
    })
}

/// Gives the value of one of an agent's keys, which is sensed now if its timer allows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_sense(
    stage: u64,
    agent: u64,
    key: *const c_char,
    value: *mut LaValue,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let (key, value) = (text("key", key)?, sized_output("value", value)?);
        match stage.sense(agent_of(stage.simulation(), agent)?, key) {
            Some(reading) => host.give(value, &reading),
            None => fail(LaStatus::UnknownName, format!("the agent has no key named `{key}`")),
        }
    })
}

/// Makes a sound at a thing, or at a point if `thing` is 0. Every agent within `radius` hears the sound.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn la_sound(
    stage: u64,
    thing: u64,
    point: *const LaVec3,
    radius: f32,
    tag: *const c_char,
) -> LaStatus {
    with_stage(stage, |stage, host| {
        let place = required_place(&host.convention, thing, point)?;
        Ok(stage.simulation_mut().sound(
            place,
            radius * host.convention.metres_per_unit(),
            text("tag", tag)?,
        )?)
    })
}
