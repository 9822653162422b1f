//! Runs a sensor when its key is needed and its timer allows.

use std::sync::Arc;

use hecs::{Entity, Satisfies};

use super::SensorList;
use super::built_in::BuiltInContext;
use super::condition::Condition;
use super::context::{OpenKey, Question, SensingContext, SensorHost};
use super::file::{Key, Timer};
use super::files_in_use::KeyId;
use super::records::{Reading, Record};
use super::script_calls::{call, ensure_created, ensure_updated};
use super::sense::{KeyKind, Sense, Site};
use crate::base::{AgentId, COORDINATE, Datum, Place, Reference, TickOffset};
use crate::components::{Near, SLOW_UPDATE_SECONDS, for_each_updated_agent};
use crate::report::EventKind;

/// The longest chain of sensors that may read one another.
const MAX_DEPTH: usize = 32;

/// Returns a key's reading, or `None` if no sensor defines the key. With no agent, only global keys are defined.
pub(crate) fn sense(host: &mut impl SensorHost, agent: Option<AgentId>, key: &str) -> Option<Reading> {
    let context = host.sensing();
    let id = context.sensing.find(context.world, agent, key)?;
    let reading = read(host, id);
    let Some(thing) = reading.target().and_then(Place::thing) else { return Some(reading) };
    let context = host.sensing();
    let is_closest = matches!(context.sensing.files.key(id).sense, Sense::Closest { .. });
    let is_gone = !context.world.contains(thing.0)
        || (is_closest && thing.holder_in(context.world).is_some())
        || agent.is_some_and(|agent| context.has_lost_track(agent, key, thing));
    Some(if is_gone { Reading::Missing } else { reading })
}

/// Returns a key's value for a mood's condition. A `Sees` key casts rays, so a mood takes the last reading of such a key
/// while that is less than `max_age` seconds old.
pub(super) fn sense_for_mood(
    host: &mut impl SensorHost,
    agent: AgentId,
    key: &str,
    max_age: f32,
) -> Option<f64> {
    let SensingContext { world, sensing, clock, .. } = host.sensing();
    let id = sensing.find(world, Some(agent), key)?;
    let may_be_kept = matches!(sensing.files.key(id).sense, Sense::Sees(_));
    let kept =
        sensing.files.record(id).filter(|record| may_be_kept && !clock.has_passed(max_age, record.sensed));
    kept.map_or_else(|| read(host, id), |record| record.reading).value()
}

/// Senses each `Awareness` key ten times a second, since such a meter fills whether or not anything reads it.
pub(crate) fn update_meters(host: &mut impl SensorHost) {
    let is_meter = |key: &Key| matches!(key.sense, Sense::Awareness { .. });
    let SensingContext { world, sensing, clock, .. } = host.sensing();
    if !sensing.files.keys().any(is_meter) {
        return;
    }
    let period = clock.period(SLOW_UPDATE_SECONDS);
    let mut due = Vec::new();
    type Metered<'a> = (Entity, &'a SensorList, &'a TickOffset, Satisfies<&'a Near>);
    for_each_updated_agent::<Metered<'_>>(world, clock, |(agent, list, &offset, is_near)| {
        if !is_near || period.is_due(offset) {
            due.extend(
                sensing.files.key_ids(list, AgentId(agent)).filter(|&id| is_meter(sensing.files.key(id))),
            );
        }
    });
    for id in due {
        read(host, id);
    }
}

/// Returns the first condition that does not hold. The keys of later conditions are not sensed.
pub(crate) fn first_unmet<'a>(
    host: &mut impl SensorHost,
    agent: AgentId,
    conditions: impl IntoIterator<Item = &'a Condition>,
) -> Option<&'a Condition> {
    conditions.into_iter().find(|condition| {
        !condition.holds(sense(host, Some(agent), &condition.key.name).and_then(Reading::value))
    })
}

fn read(host: &mut impl SensorHost, id: KeyId) -> Reading {
    let mut context = host.sensing();
    let now = context.clock.now();
    let before = context.sensing.files.record(id);
    if let Some(record) = before.filter(|&record| record.asked == now || !may_be_due(&context, id, record)) {
        return record.reading;
    }
    if !push_key(&mut context, id) {
        return Reading::Missing;
    }
    let file = Arc::clone(&context.sensing.files.in_use[id.file].records.file);
    let key = &file.keys[id.key];
    let record = match before {
        Some(record) if !is_due(host, id, key, record) => Record { asked: now, ..record },
        _ => run_sensor(host, id, key),
    };
    let sensing = host.sensing().sensing;
    sensing.stack.pop();
    if sensing.lacks_sight {
        sensing.note_lack_of_sight();
        return before.map_or(Reading::Missing, |record| record.reading);
    }
    sensing.files.in_use[id.file].records.set(id.key, id.agent, record);
    record.reading
}

/// Puts a key on the stack. Reports a fault and returns false if that would close a cycle or nest too deeply.
fn push_key(context: &mut SensingContext<'_>, id: KeyId) -> bool {
    let sensing = &mut *context.sensing;
    let cause = match sensing.stack.iter().position(|outer| outer.id == id) {
        Some(start) => {
            for open in &mut sensing.stack[start..] {
                open.is_in_cycle = true;
            }
            let cycle = sensing.stack[start..].iter().map(|outer| outer.id).chain([id]);
            let names: Vec<&str> = cycle.map(|id| sensing.files.key(id).key.name.as_str()).collect();
            format!("sensors read each other in a ring: {}", names.join(" -> "))
        }
        None if sensing.stack.len() >= MAX_DEPTH => {
            format!("more than {MAX_DEPTH} sensors read each other in a row")
        }
        None => {
            sensing.stack.push(OpenKey { id, is_in_cycle: false });
            return true;
        }
    };
    context.report_fault(id, cause);
    false
}

fn may_be_due(context: &SensingContext<'_>, id: KeyId, record: Record) -> bool {
    match context.sensing.files.key(id).timer {
        Timer::Once => false,
        Timer::Interval(seconds) => context.clock.has_passed(seconds, record.sensed),
        Timer::Always | Timer::Custom(_) => true,
    }
}

/// Asks a custom timer whether its sensor should run. If the timer's function fails, the sensor runs.
fn is_due(host: &mut impl SensorHost, id: KeyId, key: &Key, record: Record) -> bool {
    let Timer::Custom(function) = &key.timer else { return true };
    let question = Question::IsDue { age_seconds: host.sensing().clock.age_of(record.sensed) };
    !ensure_created(host, id.file)
        || call(host, id.file, &function.name, id.agent, question) != Some(Reading::Value(0))
}

fn run_sensor(host: &mut impl SensorHost, id: KeyId, key: &Key) -> Record {
    // The key leaves the stack during `update`, so that `update` may read any key, this key too, without making a
    // cycle.
    let own = host.sensing().sensing.stack.pop();
    let is_ready = ensure_updated(host, id.file);
    let context = host.sensing();
    context.sensing.stack.extend(own);
    let now = context.clock.now();
    let before = context.sensing.files.record(id);
    if let Some(record) = before.filter(|record| record.sensed == now) {
        return record;
    }
    let reading = if let Some(function) = key.sense.function() {
        let question = match key.sense.kind() {
            KeyKind::World => Question::Value,
            KeyKind::Target => {
                Question::Target { previous: before.and_then(|record| record.reading.target()) }
            }
        };
        is_ready.then(|| call(host, id.file, &function.name, id.agent, question)).flatten()
    } else if let Some(sensor) = key.sense.host_sensor() {
        let reading = run_game_sensor(host, &sensor.name, id.agent, key.sense.kind());
        reading.map_err(|cause| host.sensing().report_fault(id, cause)).ok()
    } else {
        run_built_in(host, id, key)
    };
    let context = host.sensing();
    let reading = reading.filter(|_| !context.sensing.is_reading_invalid()).unwrap_or(Reading::Missing);
    if context.reports_senses && !context.sensing.lacks_sight {
        let value = reading.to_datum(context.world);
        let about = [id.agent.map(Into::into), value.thing()];
        let event = EventKind::Sense { agent: context.agent_name(id), key: key.key.name.clone(), value };
        context.events.push_about(context.clock, about, event);
    }
    Record { reading, sensed: now, asked: now }
}

/// Runs one of the game's sensors, and checks the type of its answer. The error is the cause of a fault.
fn run_game_sensor(
    host: &impl SensorHost,
    name: &str,
    agent: Option<AgentId>,
    kind: KeyKind,
) -> Result<Reading, String> {
    let answer = host.call_game(name, agent)?;
    let reading = match (kind, &answer) {
        (_, Datum::Nothing) => Some(Reading::Missing),
        (KeyKind::World, number) => Reading::of_datum(number),
        (KeyKind::Target, &Datum::Vector(point)) => {
            let is_valid = point.to_array().into_iter().all(|part| COORDINATE.contains(part));
            is_valid.then_some(Reading::Target(Place::Point(point)))
        }
        (KeyKind::Target, &Datum::Thing(thing, _)) => Some(Reading::Target(thing.into())),
        (KeyKind::Target, Datum::Text(name)) => Some(Reading::of_place(host.find(name).map(Place::Thing))),
        (KeyKind::Target, _) => None,
    };
    let wanted = if kind == KeyKind::World { "a number, `true` or `false`" } else { "a place" };
    reading.ok_or_else(|| {
        format!("the game's sensor `{name}` gave {}, and this needs {wanted}", answer.described())
    })
}

fn run_built_in(host: &mut impl SensorHost, id: KeyId, key: &Key) -> Option<Reading> {
    let context = host.sensing();
    if matches!(key.sense, Sense::Sees(_) | Sense::Awareness { .. } | Sense::Closest { seen: true, .. })
        && context.space.lacks_hosts_sight()
    {
        context.sensing.note_lack_of_sight();
        return None;
    }
    let site = key.sense.site().and_then(|site| match site {
        Site::Point(point) => Some(Place::Point(*point)),
        Site::Named(Reference { name, .. }) => {
            // A key may have the same name as the thing that it refers to, and must not then read itself.
            let sensed = if *name == key.key.name { None } else { sense(host, id.agent, name) };
            sensed.map_or_else(|| host.find(name).map(Place::Thing), Reading::target)
        }
    });
    let seeker = id.agent.filter(|_| matches!(key.sense, Sense::Closest { .. }));
    let shunned = seeker.map(|agent| host.shunned_by(agent)).unwrap_or_default();
    let mut context = host.sensing();
    let mut built_in = BuiltInContext {
        before: context.sensing.files.record(id),
        counted: if matches!(key.sense, Sense::Count { within: Some(_), .. }) {
            context.sensing.files.in_use[id.file].records.counted(id.key, id.agent)
        } else {
            &mut Vec::new()
        },
        shunned: &shunned,
        world: context.world,
        navigation: context.navigation,
        space: context.space,
        sensor_cache: &mut context.sensing.cache,
        clock: context.clock,
        seed: context.seed,
    };
    built_in.sense(key, id.agent, site).map_err(|cause| context.report_fault(id, cause)).ok()
}
