//! The cached reading of each key, and the tick at which it was sensed.

use std::sync::Arc;

use hecs::World;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Sensors;
use crate::base::{AgentId, Datum, Fingerprint, Name, Place, SparseSet, ThingId, Tick};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reading {
    Missing,
    Value(i64),
    /// A finite number that is not whole.
    Fraction(f64),
    Target(Place),
}

impl Reading {
    pub(crate) fn value(self) -> Option<f64> {
        match self {
            Self::Value(whole) => Some(whole as f64),
            Self::Fraction(number) => Some(number),
            Self::Missing | Self::Target(_) => None,
        }
    }

    pub(crate) fn target(self) -> Option<Place> {
        if let Self::Target(place) = self { Some(place) } else { None }
    }

    /// Converts the reading to the value that scripts and events get.
    pub(crate) fn to_datum(self, world: &World) -> Datum {
        match self {
            Self::Missing => Datum::Nothing,
            Self::Value(value) => Datum::Integer(value),
            Self::Fraction(number) => Datum::Number(number),
            Self::Target(Place::Point(point)) => Datum::Vector(point),
            Self::Target(Place::Thing(thing)) => {
                thing.name_in(world).map_or(Datum::Nothing, |name| Datum::Thing(thing, name))
            }
        }
    }

    pub(crate) fn of_place(place: Option<Place>) -> Self {
        place.map_or(Self::Missing, Self::Target)
    }

    /// Converts a value to a reading. Returns `None` unless the value is a number, a boolean or `()`.
    pub(crate) fn of_datum(datum: &Datum) -> Option<Self> {
        match *datum {
            Datum::Nothing => Some(Self::Missing),
            Datum::Flag(flag) => Some(Self::Value(flag.into())),
            Datum::Integer(integer) => Some(Self::Value(integer)),
            Datum::Number(number) => Self::of_number(number),
            _ => None,
        }
    }

    /// Converts a number to a reading, or returns `None` if the number is not finite. A whole number becomes an
    /// integer, so that a script can index or count with it.
    pub(crate) fn of_number(number: f64) -> Option<Self> {
        let reading = if number.fract() == 0.0 { Self::Value(number as i64) } else { Self::Fraction(number) };
        number.is_finite().then_some(reading)
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) reading: Reading,
    pub(crate) sensed: Tick,
    /// The tick at which the key's timer was last checked.
    pub(crate) asked: Tick,
}

/// The records of one key: one for a global key, and otherwise one for each agent.
#[derive(Default, Serialize, Deserialize)]
struct Column {
    global: Option<Record>,
    local: SparseSet<Record>,
}

/// The records of one file's keys, for all agents that use the file.
///
/// A key's records are contiguous in memory, because a crowd senses the same keys one agent after another.
#[derive(Serialize, Deserialize)]
pub(crate) struct Records {
    /// After a load, this is a stand-in until the records [adopt](Self::adopt) today's file.
    #[serde(with = "by_version")]
    pub(crate) file: Arc<Sensors>,
    /// The name and the fingerprint of each column's key.
    keys: Vec<(Name, Fingerprint)>,
    columns: Vec<Column>,
    /// The things that each `Count` with `within` counted last, by key and row.
    counted: FxHashMap<(usize, usize), Vec<ThingId>>,
}

fn row(agent: Option<AgentId>) -> usize {
    agent.map_or(0, |agent| agent.0.id() as usize)
}

impl Records {
    pub(crate) fn new(file: &Arc<Sensors>) -> Self {
        Self {
            file: Arc::clone(file),
            keys: file.keys.iter().map(|key| (key.key.name.clone(), Fingerprint::of_entry(key))).collect(),
            columns: file.keys.iter().map(|_| Column::default()).collect(),
            counted: FxHashMap::default(),
        }
    }

    /// Returns a key's record, or `None` if the key has not been sensed yet.
    pub(crate) fn get(&self, key: usize, agent: Option<AgentId>) -> Option<Record> {
        let Column { global, local } = &self.columns[key];
        agent.map_or(*global, |agent| local.get(agent.into()).copied())
    }

    pub(crate) fn set(&mut self, key: usize, agent: Option<AgentId>, record: Record) {
        let Column { global, local } = &mut self.columns[key];
        match agent {
            Some(agent) => *local.get_or_insert(agent.into(), record) = record,
            None => *global = Some(record),
        }
    }

    pub(crate) fn counted(&mut self, key: usize, agent: Option<AgentId>) -> &mut Vec<ThingId> {
        self.counted.entry((key, row(agent))).or_default()
    }

    /// Clears the records of an agent that is new to the file, because an earlier agent may have had the same row.
    pub(crate) fn forget(&mut self, agent: AgentId) {
        for (key, column) in self.columns.iter_mut().enumerate() {
            column.local.remove(agent.into());
            self.counted.remove(&(key, row(Some(agent))));
        }
    }

    /// Switches to a new version of the file. Unchanged keys keep their value and age. Returns the names of the former
    /// keys that have been edited or removed.
    pub(crate) fn adopt(&mut self, file: &Arc<Sensors>) -> Vec<Name> {
        let mut before = std::mem::replace(self, Self::new(file));
        let has_same_text = before.file.version.text == file.version.text;
        let has_same_script = before.file.version.script == file.version.script;
        let mut changed: Vec<Name> = before.keys.iter().map(|(name, _)| name.clone()).collect();
        for (new_index, (key, column)) in file.keys.iter().zip(&mut self.columns).enumerate() {
            let (name, fingerprint) = &self.keys[new_index];
            let same =
                before.keys.iter().position(|old| old.0 == *name && (has_same_text || old.1 == *fingerprint));
            if let Some(index) = same.filter(|_| has_same_script || key.functions().next().is_none())
                && let Some(kept) = before.columns.get_mut(index)
            {
                *column = std::mem::take(kept);
                let counted = before.counted.extract_if(|&(old_index, _), _| old_index == index);
                self.counted.extend(counted.map(|((_, row), things)| ((new_index, row), things)));
                changed.retain(|name| *name != key.key.name);
            }
        }
        changed
    }
}

mod by_version {
    use serde::{Deserializer, Serializer};

    use super::{Arc, Deserialize, Sensors, Serialize};

    pub(super) fn serialize<S: Serializer>(file: &Sensors, serializer: S) -> Result<S::Ok, S::Error> {
        (&file.name, file.version).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<Sensors>, D::Error> {
        Deserialize::deserialize(deserializer).map(|(name, version)| Sensors::stand_in(name, version))
    }
}
