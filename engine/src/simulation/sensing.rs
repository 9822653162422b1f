//! Runs sensors when their keys are needed and their timers allow.

use std::sync::Arc;

use super::sensor_files::SensorList;
use super::sensor_scripts::Question;
use super::{Origin, SensorScripts, Simulation};
use crate::base::{AgentId, Datum, Name, Place, Reference, ThingId};
use crate::report::EventKind;
use crate::sensors::{
    Key, KeyKind, Reading, Record, Scope, Sense, SensorCache, SensorContext, Site, Timer, knows_whereabouts,
};

/// Sensors that read each other in a row.
const DEEPEST: usize = 32;

/// One key of one file in use, for one agent or for all.
#[derive(Clone, Copy, PartialEq)]
struct Slot {
    agent: Option<AgentId>,
    file: usize,
    key: usize,
}

#[derive(Default)]
pub(crate) struct Sensing {
    /// The keys being sensed, outermost first, each with whether it has turned out to be in a ring.
    trail: Vec<(Slot, bool)>,
    sensor_cache: SensorCache,
    /// Whether the keys on the trail have needed the game's `Sight` while it is not lent.
    lacks_sight: bool,
}

impl Sensing {
    /// A game may have caught a panic that left keys on the trail.
    pub(crate) fn begin_tick(&mut self) {
        self.trail.clear();
        self.lacks_sight = false;
    }

    pub(crate) fn note_lack_of_sight(&mut self) {
        self.lacks_sight = !self.trail.is_empty();
    }

    /// Whether the key that is being sensed cannot be had, through no fault of its own function.
    pub(crate) fn is_void(&self) -> bool {
        self.lacks_sight || self.trail.last().is_some_and(|&(_, is_in_ring)| is_in_ring)
    }
}

impl Simulation {
    /// `None` if no sensor defines the key. With no agent, only global keys are defined.
    pub(crate) fn sense(
        &mut self,
        agent: Option<AgentId>,
        key: &str,
        scripts: &mut dyn SensorScripts,
    ) -> Option<Reading> {
        let slot = self.slot(agent, key)?;
        let reading = self.read(slot, scripts);
        let is_gone = reading.target().and_then(Place::thing).is_some_and(|thing| {
            !self.exists(Place::Thing(thing))
                || (matches!(self.key(slot).sense, Sense::Closest { .. }) && self.holder_of(thing).is_some())
                || agent.is_some_and(|agent| self.has_lost_track(agent, key, thing))
        });
        Some(if is_gone { Reading::Missing } else { reading })
    }

    /// Whether a key gives only things that the agent has seen, and this one has since moved out of its sight.
    pub(crate) fn has_lost_track(&self, agent: AgentId, key: &str, thing: ThingId) -> bool {
        let sense = self.slot(Some(agent), key).map(|slot| &self.key(slot).sense);
        matches!(sense, Some(Sense::Closest { seen: true, .. }))
            && !self.space.lacks_hosts_sight()
            && !knows_whereabouts((&self.world, &self.space), agent, thing, self.clock)
    }

    pub(crate) fn datum_of(&self, reading: Reading) -> Datum {
        match reading {
            Reading::Missing => Datum::Nothing,
            Reading::Value(value) => Datum::Integer(value),
            Reading::Fraction(number) => Datum::Number(number),
            Reading::Target(Place::Point(point)) => Datum::Vector(point),
            Reading::Target(Place::Thing(thing)) => {
                self.name_of(thing).map_or(Datum::Nothing, |name| Datum::Thing(thing, name))
            }
        }
    }

    /// Those that [`sense`](Self::sense) knows.
    #[cfg(feature = "script")]
    pub(crate) fn key_names(&self, agent: Option<AgentId>) -> Vec<&str> {
        let keys = self.sensors.in_use.iter().flat_map(|used| &used.records.file.keys);
        keys.map(|key| key.key.name.as_str()).filter(|key| self.slot(agent, key).is_some()).collect()
    }

    /// Each of an agent's keys, and what was last sensed for it.
    pub(crate) fn records_of(&self, agent: AgentId) -> Vec<(Name, Option<Record>)> {
        let files =
            self.world.get::<&SensorList>(agent.0).map(|list| Arc::clone(&list.0)).unwrap_or_default();
        let keys = files.iter().flat_map(|&file| &self.sensors.in_use[file].records.file.keys);
        keys.map(|Key { key, .. }| (key.name.clone(), self.last_record(agent, &key.name))).collect()
    }

    pub(crate) fn last_record(&self, agent: AgentId, key: &str) -> Option<Record> {
        self.record(self.slot(Some(agent), key)?)
    }

    fn slot(&self, agent: Option<AgentId>, name: &str) -> Option<Slot> {
        let in_file = |file: usize| {
            let sensors = &self.sensors.in_use[file].records.file;
            let key = sensors.position(name)?;
            let agent = if sensors.keys[key].scope == Scope::Local { Some(agent?) } else { None };
            Some(Slot { agent, file, key })
        };
        match agent {
            Some(agent) => self.world.get::<&SensorList>(agent.0).ok()?.0.iter().copied().find_map(in_file),
            None => {
                // A global sensor finds the keys of its own file first.
                let own = self.sensing.trail.last().map(|(slot, _)| slot.file);
                own.into_iter().chain(0..self.sensors.in_use.len()).find_map(in_file)
            }
        }
    }

    fn key(&self, slot: Slot) -> &Key {
        &self.sensors.in_use[slot.file].records.file.keys[slot.key]
    }

    fn record(&self, slot: Slot) -> Option<Record> {
        self.sensors.in_use[slot.file].records.get(slot.key, slot.agent)
    }

    fn read(&mut self, slot: Slot, scripts: &mut dyn SensorScripts) -> Reading {
        let (now, before) = (self.clock.now(), self.record(slot));
        if let Some(record) = before.filter(|&record| record.asked == now || !self.may_be_due(slot, record)) {
            return record.reading;
        }
        if !self.enter(slot) {
            return Reading::Missing;
        }
        let file = Arc::clone(&self.sensors.in_use[slot.file].records.file);
        let key = &file.keys[slot.key];
        let record = match before {
            Some(record) if !self.is_due(slot, key, record, scripts) => Record { asked: now, ..record },
            _ => self.run_sensor(slot, key, scripts),
        };
        self.sensing.trail.pop();
        if self.sensing.lacks_sight {
            self.sensing.note_lack_of_sight();
            return before.map_or(Reading::Missing, |record| record.reading);
        }
        self.sensors.in_use[slot.file].records.set(slot.key, slot.agent, record);
        record.reading
    }

    /// Puts a key on the trail, unless that closes a ring.
    fn enter(&mut self, slot: Slot) -> bool {
        let trail = &mut self.sensing.trail;
        let cause = match trail.iter().position(|&(outer, _)| outer == slot) {
            Some(start) => {
                trail[start..].iter_mut().for_each(|(_, is_in_ring)| *is_in_ring = true);
                let ring = self.sensing.trail[start..].iter().map(|&(outer, _)| outer).chain([slot]);
                let names: Vec<&str> = ring.map(|slot| self.key(slot).key.name.as_str()).collect();
                format!("sensors read each other in a ring: {}", names.join(" -> "))
            }
            None if trail.len() >= DEEPEST => format!("more than {DEEPEST} sensors read each other in a row"),
            None => {
                trail.push((slot, false));
                return true;
            }
        };
        self.fault_of(slot, cause);
        false
    }

    fn may_be_due(&self, slot: Slot, record: Record) -> bool {
        match self.key(slot).timer {
            Timer::Once => false,
            Timer::Interval(seconds) => self.clock.has_passed(seconds, record.sensed),
            Timer::Always | Timer::Custom(_) => true,
        }
    }

    /// A timer that fails lets its sensor run.
    fn is_due(&mut self, slot: Slot, key: &Key, record: Record, scripts: &mut dyn SensorScripts) -> bool {
        let Timer::Custom(function) = &key.timer else { return true };
        let question = Question::IsDue { age_seconds: self.clock.age_of(record.sensed) };
        !self.ensure_created(slot.file, scripts)
            || self.call(slot.file, &function.name, slot.agent, question, scripts) != Some(Reading::Value(0))
    }

    fn run_sensor(&mut self, slot: Slot, key: &Key, scripts: &mut dyn SensorScripts) -> Record {
        // `update` may read any key, this one too, without making a ring.
        let own = self.sensing.trail.pop();
        let is_ready = self.ensure_updated(slot.file, scripts);
        self.sensing.trail.extend(own);
        let (now, before) = (self.clock.now(), self.record(slot));
        if let Some(record) = before.filter(|record| record.sensed == now) {
            return record;
        }
        let reading = match key.sense.function() {
            Some(function) => {
                let previous = before.and_then(|record| record.reading.target());
                let question = if key.sense.kind() == KeyKind::World {
                    Question::Value
                } else {
                    Question::Target { previous }
                };
                is_ready
                    .then(|| self.call(slot.file, &function.name, slot.agent, question, scripts))
                    .flatten()
            }
            None if let Some(sensor) = key.sense.host_sensor() => {
                let reading = self.ask_host(&sensor.name, slot.agent, key.sense.kind());
                reading.map_err(|cause| self.fault_of(slot, cause)).ok()
            }
            None => self.run_built_in(slot, key, scripts),
        };
        let reading = reading.filter(|_| !self.sensing.is_void()).unwrap_or(Reading::Missing);
        if self.options.report_senses && !self.sensing.lacks_sight {
            let agent = slot.agent.and_then(|agent| self.name_of(agent.into()));
            self.report(EventKind::Sense { agent, key: key.key.name.clone(), value: self.datum_of(reading) });
        }
        Record { reading, sensed: now, asked: now }
    }

    fn run_built_in(&mut self, slot: Slot, key: &Key, scripts: &mut dyn SensorScripts) -> Option<Reading> {
        if matches!(key.sense, Sense::Sees(_) | Sense::Closest { seen: true, .. })
            && self.space.lacks_hosts_sight()
        {
            self.sensing.note_lack_of_sight();
            return None;
        }
        let site = key.sense.site().and_then(|site| match site {
            Site::Point(point) => Some(Place::Point(*point)),
            Site::Named(Reference { name, .. }) => {
                // A key may share its name with the thing that it stands for.
                let sensed = if *name == key.key.name { None } else { self.sense(slot.agent, name, scripts) };
                sensed.map_or_else(|| self.find(name).map(Place::Thing), Reading::target)
            }
        });
        let clock = self.clock;
        let shunned = slot
            .agent
            .filter(|_| matches!(key.sense, Sense::Closest { .. }))
            .and_then(|agent| self.plan_state(agent).map(|plan_state| plan_state.shunned(clock)));
        let mut context = SensorContext {
            counted: match key.sense {
                Sense::Count { within: Some(_), .. } => {
                    self.sensors.in_use[slot.file].records.counted(slot.key, slot.agent)
                }
                _ => &mut Vec::new(),
            },
            shunned: &shunned.unwrap_or_default(),
            world: &self.world,
            terrain: self.navigation.over(&self.space),
            sensor_cache: &mut self.sensing.sensor_cache,
            clock,
            seed: self.seed,
        };
        context.sense(key, slot.agent, site).map_err(|cause| self.fault_of(slot, cause)).ok()
    }

    fn fault_of(&mut self, slot: Slot, cause: String) {
        let Reference { name, at } = self.key(slot).key.clone();
        let agent = slot.agent.and_then(|agent| self.name_of(agent.into()));
        self.fault(
            Origin::Sensors(self.sensors.in_use[slot.file].records.file.name.clone()),
            &name,
            at.problem(cause).met_by(agent.as_deref()),
        );
    }
}
