//! The parts of the simulation that tasks read and change.

use std::collections::BTreeMap;

use hecs::World;

use super::HostTasks;
use crate::base::{Clock, Name, ThingId};
use crate::navigation::Navigation;
use crate::report::Events;
use crate::spatial::Space;

/// The parts of the simulation that tasks borrow while they start, run and end.
pub(crate) struct TaskContext<'a> {
    pub(crate) world: &'a World,
    pub(crate) navigation: &'a Navigation,
    pub(crate) space: &'a Space,
    pub(crate) by_name: &'a BTreeMap<Name, ThingId>,
    pub(crate) host_tasks: &'a HostTasks,
    pub(crate) clock: Clock,
    /// Whether the start and the end of each task is reported as an event.
    pub(crate) reports_tasks: bool,
    /// Whether a task queue may skip the ticks in which it has nothing to do.
    pub(crate) allows_sleep: bool,
    pub(crate) events: &'a mut Events,
    /// The ids of running sequences of which a step has ended.
    pub(crate) dirty_groups: &'a mut Vec<u64>,
}
