//! The calls that attach a game's own components to the engine's things.

use std::ops::Deref;

use hecs::{Entity, Ref};

use crate::base::ThingId;
use crate::simulation::{Error, Simulation};

/// Wraps a game's component, to keep it apart from an engine component of the same type.
struct Attached<T>(T);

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
        self.world.insert_one(thing.into().0, Attached(component)).map_err(|_| Error::Removed)
    }

    /// Removes the attached component of type `T` from a thing, and returns the component.
    pub fn detach<T: Send + Sync + 'static>(&mut self, thing: impl Into<ThingId>) -> Option<T> {
        self.world.remove_one(thing.into().0).ok().map(|Attached(component)| component)
    }

    /// Returns a thing's attached component of type `T`, or `None` if the thing has none or has been removed.
    pub fn attached<T: Send + Sync + 'static>(
        &self,
        thing: impl Into<ThingId>,
    ) -> Option<impl Deref<Target = T>> {
        self.world.get::<&Attached<T>>(thing.into().0).ok().map(|found| Ref::map(found, |it| &it.0))
    }

    /// Returns a mutable reference to a thing's attached component of type `T`, or `None` if the thing has none or has
    /// been removed.
    pub fn attached_mut<T: Send + Sync + 'static>(&mut self, thing: impl Into<ThingId>) -> Option<&mut T> {
        self.world.query_one_mut::<&mut Attached<T>>(thing.into().0).ok().map(|found| &mut found.0)
    }

    /// Returns every attached component of type `T`, each with its thing.
    pub fn each_attached<T: Send + Sync + 'static>(&mut self) -> impl Iterator<Item = (ThingId, &mut T)> {
        let all = self.world.query_mut::<(Entity, &mut Attached<T>)>().into_iter();
        all.map(|(entity, found)| (ThingId(entity), &mut found.0))
    }
}
