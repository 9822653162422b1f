//! The table of projects, stages and skeletons. A handle is never given out twice, so a stale one is always noticed.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use lookalive_engine::{AgentId, Simulation, ThingId};

use crate::callbacks::refuse_in_callback;
use crate::enums::LaStatus;
use crate::status::{Fallible, fail, guarded};

static OBJECTS: RwLock<BTreeMap<u64, Arc<dyn Any + Send + Sync>>> = RwLock::new(BTreeMap::new());

pub(crate) fn register(object: impl Any + Send + Sync) -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    let handle = LAST.fetch_add(1, Ordering::Relaxed) + 1;
    OBJECTS.write().unwrap_or_else(PoisonError::into_inner).insert(handle, Arc::new(object));
    handle
}

pub(crate) fn object<T: Any + Send + Sync>(what: &str, handle: u64) -> Fallible<Arc<T>> {
    let found = OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(&handle).cloned();
    found.and_then(|object| object.downcast().ok()).map_or_else(|| stale(what, handle), Ok)
}

fn stale<T>(what: &str, handle: u64) -> Fallible<T> {
    fail(LaStatus::StaleHandle, format!("{handle} is not the handle of a {what} that exists"))
}

/// Runs a call on a project or a stage, after the calls that other threads are making on it.
pub(crate) fn with_locked<T: Any + Send>(
    what: &str,
    handle: u64,
    work: impl FnOnce(&mut T) -> Fallible,
) -> LaStatus {
    guarded(|| {
        refuse_in_callback()?;
        match object::<Mutex<T>>(what, handle)?.lock() {
            Ok(mut locked) => work(&mut locked),
            Err(_) => fail(LaStatus::Panic, format!("an earlier fault has left this {what} unusable")),
        }
    })
}

/// Destroys a project, a stage or a skeleton. Stages and skeletons outlive the project that they were made from.
#[unsafe(no_mangle)]
pub extern "C" fn la_destroy(handle: u64) -> LaStatus {
    guarded(|| {
        refuse_in_callback()?;
        let removed = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(&handle);
        removed.map_or_else(|| stale("project, stage or skeleton", handle), |_| Ok(()))
    })
}

pub(crate) fn thing_of(handle: u64) -> Fallible<ThingId> {
    ThingId::from_bits(handle).map_or_else(|| stale("thing", handle), Ok)
}

pub(crate) fn optional_thing_of(handle: u64) -> Fallible<Option<ThingId>> {
    (handle != 0).then(|| thing_of(handle)).transpose()
}

pub(crate) fn agent_of(simulation: &Simulation, handle: u64) -> Fallible<AgentId> {
    Ok(simulation.as_agent(thing_of(handle)?)?)
}

pub(crate) fn handle_of(thing: Option<ThingId>) -> u64 {
    thing.map_or(0, ThingId::to_bits)
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_the_object_can_only_be_destroyed() {
        let handle = register(Mutex::new(0_u8));
        assert_eq!(with_locked::<u8>("stage", handle, |_| panic!("oops")), LaStatus::Panic);
        assert_eq!(unsafe { CStr::from_ptr(crate::la_last_error()) }, c"Lookalive has a fault: oops");
        assert_eq!(with_locked::<u8>("stage", handle, |_| Ok(())), LaStatus::Panic);
        assert_eq!([la_destroy(handle), la_destroy(handle)], [LaStatus::Ok, LaStatus::StaleHandle]);
    }
}
