//! The calls that attach a game's own components to the engine's things.

use std::any::{Any, TypeId};
use std::ops::Deref;

use rustc_hash::FxHashMap;

use crate::base::{SparseSet, ThingId};
use crate::simulation::{Error, Simulation};

/// The game's components, by type. They are kept outside the ECS world, where attaching one would move its thing to
/// another archetype and so change the order of play.
#[derive(Default)]
pub(in crate::simulation) struct Attached(FxHashMap<TypeId, Box<dyn AnySet>>);

trait AnySet: Any + Send + Sync {
    fn forget(&mut self, thing: ThingId);
}

impl<T: Send + Sync + 'static> AnySet for SparseSet<T> {
    fn forget(&mut self, thing: ThingId) {
        self.remove(thing);
    }
}

impl Attached {
    pub(super) fn forget(&mut self, thing: ThingId) {
        self.0.values_mut().for_each(|set| set.forget(thing));
    }

    fn of<T: Send + Sync + 'static>(&mut self) -> &mut SparseSet<T> {
        let set: &mut dyn Any =
            &mut **self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(SparseSet::<T>::default()));
        set.downcast_mut().expect("each set is stored under the type of its values")
    }
}

impl Simulation {
    /// Attaches one of the game's components to a thing, replacing any component of that type. The component is dropped
    /// when the thing is removed.
    ///
    /// Attached components let a game's [sensors](crate::Project::add_sensor) and
    /// [functions](crate::Project::add_function) reach the game's data, and let a handle lead back to the game's own
    /// entity.
    pub fn attach<T: Send + Sync + 'static>(
        &mut self,
        thing: impl Into<ThingId>,
        component: T,
    ) -> Result<(), Error> {
        let thing = thing.into();
        if !self.world.contains(thing.0) {
            return Err(Error::Removed);
        }
        self.detach::<T>(thing);
        self.attached.of().get_or_insert(thing, component);
        Ok(())
    }

    /// Removes the attached component of type `T` from a thing, and returns the component.
    pub fn detach<T: Send + Sync + 'static>(&mut self, thing: impl Into<ThingId>) -> Option<T> {
        self.attached.of().take(thing.into())
    }

    /// Returns a thing's attached component of type `T`, or `None` if the thing has none or has been removed.
    pub fn attached<T: Send + Sync + 'static>(
        &self,
        thing: impl Into<ThingId>,
    ) -> Option<impl Deref<Target = T>> {
        let set: &dyn Any = &**self.attached.0.get(&TypeId::of::<T>())?;
        set.downcast_ref::<SparseSet<T>>()?.get(thing.into())
    }

    /// Returns a mutable reference to a thing's attached component of type `T`, or `None` if the thing has none or has
    /// been removed.
    pub fn attached_mut<T: Send + Sync + 'static>(&mut self, thing: impl Into<ThingId>) -> Option<&mut T> {
        self.attached.of().get_mut(thing.into())
    }

    /// Returns every attached component of type `T`, each with its thing.
    pub fn each_attached<T: Send + Sync + 'static>(&mut self) -> impl Iterator<Item = (ThingId, &mut T)> {
        self.attached.of().iter_mut()
    }
}
