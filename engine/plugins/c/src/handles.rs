//! The table of projects, stages and skeletons. A handle is never given out twice, so a stale one is always noticed.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use lookalive_engine::{AgentId, Simulation, ThingId};

use crate::callbacks::refuse_in_callback;
use crate::enums::LaStatus;
use crate::status::{Fallible, fail, guarded};

struct Entry {
    object: Arc<dyn Any + Send + Sync>,
    /// Waits for the call that is running on the object, and drops what the object holds.
    close: fn(&dyn Any),
}

static OBJECTS: RwLock<BTreeMap<u64, Entry>> = RwLock::new(BTreeMap::new());

fn insert(entry: Entry) -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    let handle = LAST.fetch_add(1, Ordering::Relaxed) + 1;
    OBJECTS.write().unwrap_or_else(PoisonError::into_inner).insert(handle, entry);
    handle
}

/// Registers an object that no call changes.
pub(crate) fn register(object: impl Any + Send + Sync) -> u64 {
    insert(Entry { object: Arc::new(object), close: |_| () })
}

/// Registers an object for [`with_locked`].
pub(crate) fn register_locked<T: Any + Send>(object: T) -> u64 {
    let close = |object: &dyn Any| {
        if let Some(locked) = object.downcast_ref::<Mutex<Option<T>>>() {
            locked.lock().unwrap_or_else(PoisonError::into_inner).take();
        }
    };
    insert(Entry { object: Arc::new(Mutex::new(Some(object))), close })
}

pub(crate) fn object<T: Any + Send + Sync>(what: &str, handle: u64) -> Fallible<Arc<T>> {
    let found =
        OBJECTS.read().unwrap_or_else(PoisonError::into_inner).get(&handle).map(|it| Arc::clone(&it.object));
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
        match object::<Mutex<Option<T>>>(what, handle)?.lock() {
            Ok(mut locked) => locked.as_mut().map_or_else(|| stale(what, handle), work),
            Err(_) => fail(LaStatus::Panic, format!("an earlier fault has left this {what} unusable")),
        }
    })
}

/// Destroys a project, a stage or a skeleton. Stages and skeletons outlive the project that they were made from.
/// The call waits for any call that another thread is making on the object, and no callback comes from the object afterwards.
#[unsafe(no_mangle)]
pub extern "C" fn la_destroy(handle: u64) -> LaStatus {
    guarded(|| {
        refuse_in_callback()?;
        let removed = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove(&handle);
        let Some(Entry { object, close }) = removed else {
            return stale("project, stage or skeleton", handle);
        };
        close(&*object);
        Ok(())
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
        let handle = register_locked(0_u8);
        assert_eq!(with_locked::<u8>("stage", handle, |_| panic!("oops")), LaStatus::Panic);
        assert_eq!(unsafe { CStr::from_ptr(crate::la_last_error()) }, c"Lookalive has a fault: oops");
        assert_eq!(with_locked::<u8>("stage", handle, |_| Ok(())), LaStatus::Panic);
        assert_eq!([la_destroy(handle), la_destroy(handle)], [LaStatus::Ok, LaStatus::StaleHandle]);
    }
}
