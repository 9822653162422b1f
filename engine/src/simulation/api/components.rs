//! A game's own components on the engine's things.

use std::ops::Deref;

use hecs::{Entity, Ref};

use crate::base::ThingId;
use crate::simulation::{Error, Simulation};

/// Keeps them apart from the engine's components of the same type.
struct Attached<T>(T);

impl Simulation {
    /// Gives a thing one of the game's components, in place of any of that type. It goes with the thing.
    ///
    /// This is how a game's [sensors](crate::Project::add_sensor) and
    /// [functions](crate::Project::add_function) reach its data, and how a handle leads back to its entity.
    pub fn attach<T: Send + Sync + 'static>(
        &mut self,
        thing: impl Into<ThingId>,
        component: T,
    ) -> Result<(), Error> {
        self.world.insert_one(thing.into().0, Attached(component)).map_err(|_| Error::Removed)
    }

    /// Takes one away again.
    pub fn detach<T: Send + Sync + 'static>(&mut self, thing: impl Into<ThingId>) -> Option<T> {
        self.world.remove_one(thing.into().0).ok().map(|Attached(component)| component)
    }

    /// One thing's component, if it is there and has one.
    pub fn attached<T: Send + Sync + 'static>(
        &self,
        thing: impl Into<ThingId>,
    ) -> Option<impl Deref<Target = T>> {
        self.world.get::<&Attached<T>>(thing.into().0).ok().map(|found| Ref::map(found, |it| &it.0))
    }

    /// The same, for changing it.
    pub fn attached_mut<T: Send + Sync + 'static>(&mut self, thing: impl Into<ThingId>) -> Option<&mut T> {
        self.world.query_one_mut::<&mut Attached<T>>(thing.into().0).ok().map(|found| &mut found.0)
    }

    /// Every component of one type, each with its thing.
    pub fn each_attached<T: Send + Sync + 'static>(&mut self) -> impl Iterator<Item = (ThingId, &mut T)> {
        let all = self.world.query_mut::<(Entity, &mut Attached<T>)>().into_iter();
        all.map(|(entity, found)| (ThingId(entity), &mut found.0))
    }
}
