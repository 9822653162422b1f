//! Runs sensors when their keys are needed and their timers allow.

use std::collections::BTreeMap;
use std::sync::Arc;

use hecs::Entity;

use super::{Origin, Simulation};
use crate::config::Diagnostic;
use crate::planner::Pursuit;
use crate::senses::{
    Key, KeyKind, Knowledge, Reading, Record, Records, Scope, Sensors, Site, Situation, Tallies, Timer,
};
use crate::world::{AgentId, Datum, EventKind, Name, Place, Reference, Target, ThingId, Tick};

/// Sensors that read each other in a row.
const DEEPEST: usize = 32;

/// One call of a function in a sensors file's script.
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts are called"))]
pub(crate) struct SensorCall<'a> {
    pub(crate) file: &'a Name,
    pub(crate) function: &'a Name,
    /// `None` for a global key, `created` and `update`.
    pub(crate) agent: Option<AgentId>,
    pub(crate) question: Question,
}

#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts are called"))]
pub(crate) enum Question {
    /// `created` or `update`, which the script need not have.
    Nothing,
    Value,
    Target {
        previous: Option<Place>,
    },
    /// Answered with 1 or 0.
    IsDue {
        age_seconds: f64,
    },
}

pub(crate) trait SensorScripts {
    fn call(&mut self, simulation: &mut Simulation, call: SensorCall<'_>) -> Result<Reading, Diagnostic>;
}

/// What the users of one file have in common.
struct InUse {
    globals: Records,
    /// Whether `created` succeeded, once it has been called.
    created: Option<bool>,
    /// The same for the latest `update`.
    updated: Option<(Tick, bool)>,
}

/// One key of one file, for one agent or for all.
#[derive(Clone)]
struct Slot {
    agent: Option<AgentId>,
    file: Arc<Sensors>,
    index: usize,
}

impl Slot {
    fn key(&self) -> &Key {
        &self.file.keys[self.index]
    }

    fn is(&self, other: &Self) -> bool {
        (self.agent, self.index) == (other.agent, other.index) && Arc::ptr_eq(&self.file, &other.file)
    }
}

#[derive(Default)]
pub(super) struct Sensing {
    pub(super) files: BTreeMap<Name, Arc<Sensors>>,
    in_use: BTreeMap<Name, InUse>,
    /// The keys being sensed, outermost first, each with whether it has turned out to be in a ring.
    trail: Vec<(Slot, bool)>,
    tallies: Tallies,
}

impl Simulation {
    pub(crate) fn set_sensors(&mut self, files: BTreeMap<Name, Arc<Sensors>>) {
        for (name, used) in &mut self.sensing.in_use {
            let Some(file) = files.get(name).filter(|file| !Arc::ptr_eq(file, &used.globals.file)) else {
                continue;
            };
            if file.script_edition != used.globals.file.script_edition {
                (used.created, used.updated) = (None, None);
            }
            used.globals.adopt(file);
            self.faults.forget(|origin| *origin == Origin::Sensors(name.clone()));
        }
        for (knowledge, pursuit) in self.world.query_mut::<(&mut Knowledge, Option<&mut Pursuit>)>() {
            if knowledge.adopt(&files)
                && let Some(pursuit) = pursuit
            {
                pursuit.must_resolve = true;
            }
        }
        self.sensing.files = files;
        self.index_searched_tags();
    }

    /// What it has sensed from a file that it had before stays.
    pub(super) fn give_sensors(&mut self, agent: ThingId, names: &[Reference]) {
        let files: Vec<_> =
            names.iter().filter_map(|named| self.sensing.files.get(&named.name).cloned()).collect();
        if let Ok(knowledge) = self.world.query_one_mut::<&mut Knowledge>(agent.0) {
            let mut before = std::mem::take(&mut knowledge.0);
            let records = files.iter().map(|file| {
                let kept = before.iter().position(|records| records.file.name == file.name);
                kept.map_or_else(|| Records::new(file), |index| before.swap_remove(index))
            });
            knowledge.0 = records.collect();
        }
        for file in files {
            if !self.sensing.in_use.contains_key(&file.name) {
                self.sensing.in_use.insert(
                    file.name.clone(),
                    InUse { globals: Records::new(&file), created: None, updated: None },
                );
                self.index_searched_tags();
            }
        }
    }

    fn index_searched_tags(&mut self) {
        let keys = self.sensing.in_use.values().flat_map(|used| &used.globals.file.keys);
        if keys.filter_map(|key| key.sense.searched_tag()).filter(|tag| self.space.index_tag(tag)).count() > 0
        {
            for (entity, target) in self.world.query_mut::<(Entity, &Target)>() {
                self.space.retag(ThingId(entity), &target.tags);
            }
        }
    }

    pub(crate) fn uses_sensors(&self, name: &str) -> bool {
        self.world
            .query::<&Knowledge>()
            .iter()
            .flat_map(|knowledge| &knowledge.0)
            .any(|records| records.file.name.as_str() == name)
    }

    /// Calls `created` for files that are new, whether or not a key is needed.
    pub(crate) fn create_sensors(&mut self, scripts: &mut dyn SensorScripts) {
        let new = self.sensing.in_use.values().filter(|used| used.created.is_none());
        for file in new.map(|used| Arc::clone(&used.globals.file)).collect::<Vec<_>>() {
            self.ensure_created(&file, scripts);
        }
    }

    /// `None` if no sensor defines the key. With no agent, only global keys are defined.
    pub(crate) fn sense(
        &mut self,
        agent: Option<AgentId>,
        key: &str,
        scripts: &mut dyn SensorScripts,
    ) -> Option<Reading> {
        let slot = self.slot(agent, key)?;
        let reading = self.read(&slot, scripts);
        Some(if reading.target().is_none_or(|place| self.exists(place)) { reading } else { Reading::Missing })
    }

    pub(crate) fn datum_of(&self, reading: Reading) -> Datum {
        match reading {
            Reading::Missing => Datum::Nothing,
            Reading::Value(value) => Datum::Integer(value),
            Reading::Target(Place::Point(point)) => Datum::Vector(point),
            Reading::Target(Place::Thing(thing)) => {
                self.name_of(thing).map_or(Datum::Nothing, |name| Datum::Thing(thing, name))
            }
        }
    }

    /// Those that [`sense`](Self::sense) knows.
    #[cfg(feature = "script")]
    pub(crate) fn key_names(&self, agent: Option<AgentId>) -> Vec<Name> {
        let keys = self.sensing.in_use.values().flat_map(|used| &used.globals.file.keys);
        keys.map(|key| key.key.name.clone()).filter(|key| self.slot(agent, key).is_some()).collect()
    }

    fn slot(&self, agent: Option<AgentId>, key: &str) -> Option<Slot> {
        let Some(agent) = agent else {
            // A global sensor finds the keys of its own file first.
            let own = self.sensing.trail.last().map(|(slot, _)| &slot.file);
            let mut files =
                own.into_iter().chain(self.sensing.in_use.values().map(|used| &used.globals.file));
            return files.find_map(|file| {
                let index = file.position(key).filter(|&index| file.keys[index].scope == Scope::Global)?;
                Some(Slot { agent: None, file: Arc::clone(file), index })
            });
        };
        let knowledge = self.world.get::<&Knowledge>(agent.0).ok()?;
        let (Records { file, .. }, index) = knowledge.find(key)?;
        Some(Slot {
            agent: (file.keys[index].scope == Scope::Local).then_some(agent),
            file: Arc::clone(file),
            index,
        })
    }

    fn record(&mut self, slot: &Slot) -> Option<&mut Option<Record>> {
        let records = match slot.agent {
            Some(agent) => {
                self.world.query_one_mut::<&mut Knowledge>(agent.0).ok()?.of_file(&slot.file.name)?
            }
            None => &mut self.sensing.in_use.get_mut(&slot.file.name)?.globals,
        };
        records.records.get_mut(slot.index)
    }

    fn read(&mut self, slot: &Slot, scripts: &mut dyn SensorScripts) -> Reading {
        let now = self.clock.now();
        let before = self.record(slot).and_then(|record| *record);
        if let Some(record) = before
            && (record.asked == now || !self.may_be_due(slot.key(), record))
        {
            return record.reading;
        }
        if !self.enter(slot) {
            return Reading::Missing;
        }
        let record = match before {
            Some(record) if !self.is_due(slot, record, scripts) => Record { asked: now, ..record },
            _ => self.run_sensor(slot, before, scripts),
        };
        self.sensing.trail.pop();
        if let Some(kept) = self.record(slot) {
            *kept = Some(record);
        }
        record.reading
    }

    /// Puts a key on the trail, unless that closes a ring.
    fn enter(&mut self, slot: &Slot) -> bool {
        let trail = &mut self.sensing.trail;
        let cause = match trail.iter().position(|(outer, _)| outer.is(slot)) {
            Some(start) => {
                trail[start..].iter_mut().for_each(|(_, is_in_ring)| *is_in_ring = true);
                let ring = trail[start..].iter().map(|(outer, _)| outer).chain([slot]);
                let names: Vec<&str> = ring.map(|slot| slot.key().key.name.as_str()).collect();
                format!("sensors read each other in a ring: {}", names.join(" -> "))
            }
            None if trail.len() >= DEEPEST => format!("more than {DEEPEST} sensors read each other in a row"),
            None => {
                trail.push((slot.clone(), false));
                return true;
            }
        };
        self.fault_of(slot, slot.key().key.at.problem(cause));
        false
    }

    fn may_be_due(&self, key: &Key, record: Record) -> bool {
        match key.timer {
            Timer::Once => false,
            Timer::Interval(seconds) => self.clock.has_passed(seconds, record.sensed),
            Timer::Always | Timer::Custom(_) => true,
        }
    }

    /// A timer that fails lets its sensor run.
    fn is_due(&mut self, slot: &Slot, record: Record, scripts: &mut dyn SensorScripts) -> bool {
        let Timer::Custom(function) = &slot.key().timer else { return true };
        let question = Question::IsDue { age_seconds: self.clock.age_of(record.sensed) };
        !self.ensure_created(&slot.file, scripts)
            || self.call(&slot.file, &function.name, slot.agent, question, scripts) != Some(Reading::Value(0))
    }

    fn run_sensor(&mut self, slot: &Slot, before: Option<Record>, scripts: &mut dyn SensorScripts) -> Record {
        let (key, now) = (slot.key(), self.clock.now());
        // `update` may read any key, this one too, without making a ring.
        let own = self.sensing.trail.pop();
        let is_ready = self.ensure_updated(&slot.file, scripts);
        self.sensing.trail.extend(own);
        if let Some(record) =
            self.record(slot).and_then(|record| record.filter(|record| record.sensed == now))
        {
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
                    .then(|| self.call(&slot.file, &function.name, slot.agent, question, scripts))
                    .flatten()
            }
            None => self.run_built_in(slot, scripts),
        };
        let is_in_ring = self.sensing.trail.last().is_some_and(|&(_, is_in_ring)| is_in_ring);
        let reading = reading.filter(|_| !is_in_ring).unwrap_or(Reading::Missing);
        let agent = slot.agent.and_then(|agent| self.name_of(agent.into()));
        self.report(EventKind::Sense { agent, key: key.key.name.clone(), value: self.datum_of(reading) });
        Record { reading, sensed: now, asked: now }
    }

    fn run_built_in(&mut self, slot: &Slot, scripts: &mut dyn SensorScripts) -> Option<Reading> {
        let key = slot.key();
        let site = key.sense.site().and_then(|site| match site {
            Site::Point(point) => Some(Place::Point(*point)),
            Site::Named(Reference { name, .. }) => {
                // A key may share its name with the thing that it stands for.
                let sensed = if *name == key.key.name { None } else { self.sense(slot.agent, name, scripts) };
                sensed.map_or_else(|| self.find(name).map(Place::Thing), Reading::target)
            }
        });
        let mut situation = Situation {
            world: &self.world,
            terrain: self.navigation.over(&self.space),
            tallies: &mut self.sensing.tallies,
            clock: self.clock,
            seed: self.seed,
        };
        situation
            .sense(key, slot.agent, site)
            .map_err(|cause| self.fault_of(slot, key.key.at.problem(cause)))
            .ok()
    }

    fn ensure_created(&mut self, file: &Sensors, scripts: &mut dyn SensorScripts) -> bool {
        let Some(used) = self.sensing.in_use.get_mut(&file.name) else { return false };
        if let Some(succeeded) = used.created {
            return succeeded;
        }
        used.created = Some(true);
        let succeeded = file.script.is_none()
            || self.call(file, &"created".into(), None, Question::Nothing, scripts).is_some();
        self.sensing.in_use.entry(file.name.clone()).and_modify(|used| used.created = Some(succeeded));
        succeeded
    }

    fn ensure_updated(&mut self, file: &Sensors, scripts: &mut dyn SensorScripts) -> bool {
        let now = self.clock.now();
        if file.script.is_none() || !self.ensure_created(file, scripts) {
            return false;
        }
        let Some(used) = self.sensing.in_use.get_mut(&file.name) else { return false };
        if let Some((_, succeeded)) = used.updated.filter(|&(tick, _)| tick == now) {
            return succeeded;
        }
        used.updated = Some((now, true));
        let succeeded = self.call(file, &"update".into(), None, Question::Nothing, scripts).is_some();
        self.sensing.in_use.entry(file.name.clone()).and_modify(|used| used.updated = Some((now, succeeded)));
        succeeded
    }

    /// `None` after a fault.
    fn call(
        &mut self,
        file: &Sensors,
        function: &Name,
        agent: Option<AgentId>,
        question: Question,
        scripts: &mut dyn SensorScripts,
    ) -> Option<Reading> {
        let result = scripts.call(self, SensorCall { file: &file.name, function, agent, question });
        // What a ring's missing keys make a function do is not a second fault.
        let is_in_ring = self.sensing.trail.last().is_some_and(|&(_, is_in_ring)| is_in_ring);
        result
            .map_err(|problem| {
                (!is_in_ring).then(|| self.fault(Origin::Sensors(file.name.clone()), function, problem))
            })
            .ok()
    }

    fn fault_of(&mut self, slot: &Slot, problem: Diagnostic) {
        self.fault(Origin::Sensors(slot.file.name.clone()), &slot.key().key.name, problem);
    }
}
