//! Saves each task once, however many queues, plans and scripts share it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use scoped_tls_hkt::scoped_thread_local;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::task::{SavedTask, Task};
use crate::base::{Damage, Sections};

const SECTION: &str = "task table";
const NOT_IN_A_SAVE: &str = "a task can be saved only with its stage; keep the task's performer and id";

#[derive(Default)]
struct Table {
    tasks: Vec<Task>,
    /// Each task's index, by the task's address. Ids would not do, because a task may come from another simulation.
    index_of: FxHashMap<usize, usize>,
}

// Serde passes no context, so the table is lent through a thread-local.
scoped_thread_local!(static TABLE: RefCell<Table>);

/// Calls `write`, and then adds a section with the tasks that `write` has met.
pub(crate) fn saving_tasks(sections: &mut Sections<'_>, write: impl FnOnce(&mut Sections<'_>)) {
    let table = RefCell::default();
    TABLE.set(&table, || write(sections));
    sections.put(SECTION, &table.into_inner().tasks.iter().map(Task::saved).collect::<Vec<_>>());
}

/// Reads the section of tasks, and then calls `read`.
pub(crate) fn loading_tasks<T>(
    sections: &Sections<'_>,
    read: impl FnOnce() -> Result<T, Damage>,
) -> Result<T, Damage> {
    let tasks = sections.get::<Vec<SavedTask>>(SECTION)?.into_iter().map(Task::restored).collect();
    TABLE.set(&RefCell::new(Table { tasks, ..Table::default() }), read)
}

#[doc(hidden)]
impl Serialize for Task {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !TABLE.is_set() {
            return Err(ser::Error::custom(NOT_IN_A_SAVE));
        }
        let index = TABLE.with(|table| {
            let Table { tasks, index_of } = &mut *table.borrow_mut();
            *index_of.entry(self.address()).or_insert_with(|| {
                tasks.push(self.clone());
                tasks.len() - 1
            })
        });
        index.serialize(serializer)
    }
}

#[doc(hidden)]
impl<'de> Deserialize<'de> for Task {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let index = usize::deserialize(deserializer)?;
        let task = TABLE.is_set().then(|| TABLE.with(|table| table.borrow().tasks.get(index).cloned()));
        task.flatten().ok_or_else(|| de::Error::custom(NOT_IN_A_SAVE))
    }
}
