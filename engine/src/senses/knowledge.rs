//! What has been sensed, and when.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Sensors;
use crate::world::{Name, Place, Tick};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Reading {
    Missing,
    Value(i64),
    Target(Place),
}

impl Reading {
    pub(crate) fn value(self) -> Option<i64> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub(crate) fn target(self) -> Option<Place> {
        if let Self::Target(place) = self { Some(place) } else { None }
    }

    /// Fractions are cut off.
    pub(crate) fn of_number(number: f64) -> Option<Self> {
        number.is_finite().then_some(Self::Value(number as i64))
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub(crate) reading: Reading,
    pub(crate) sensed: Tick,
    /// When its timer was last asked.
    pub(crate) asked: Tick,
}

/// One file's keys: the local ones of one agent, or the global ones.
pub(crate) struct Records {
    pub(crate) file: Arc<Sensors>,
    /// In the order of the file's keys. `None` until it is first sensed.
    pub(crate) records: Vec<Option<Record>>,
}

impl Records {
    pub(crate) fn new(file: &Arc<Sensors>) -> Self {
        Self { file: Arc::clone(file), records: vec![None; file.keys.len()] }
    }

    /// Keys that have not changed keep their value and age.
    pub(crate) fn adopt(&mut self, file: &Arc<Sensors>) {
        let before = std::mem::replace(self, Self::new(file));
        let has_same_script = before.file.script_edition == file.script_edition;
        for (key, record) in file.keys.iter().zip(&mut self.records) {
            let same = before.file.keys.iter().position(|old| old == key);
            *record = same
                .filter(|_| has_same_script || key.functions().next().is_none())
                .and_then(|index| before.records[index]);
        }
    }
}

/// An agent's files of sensors, in the scene's order.
#[derive(Default)]
pub(crate) struct Knowledge(pub(crate) Vec<Records>);

impl Knowledge {
    /// The first file that defines a key, and the key's place in it.
    pub(crate) fn find(&self, key: &str) -> Option<(&Records, usize)> {
        self.0.iter().find_map(|records| Some((records, records.file.position(key)?)))
    }

    pub(crate) fn of_file(&mut self, name: &Name) -> Option<&mut Records> {
        self.0.iter_mut().find(|records| records.file.name == *name)
    }

    /// Gives whether any of its files has a new version.
    pub(crate) fn adopt(&mut self, newest: &BTreeMap<Name, Arc<Sensors>>) -> bool {
        let mut has_changed = false;
        for records in &mut self.0 {
            if let Some(file) =
                newest.get(&records.file.name).filter(|file| !Arc::ptr_eq(file, &records.file))
            {
                records.adopt(file);
                has_changed = true;
            }
        }
        has_changed
    }
}
