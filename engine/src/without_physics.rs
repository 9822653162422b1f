//! Stands in for `physics` in a build without that feature, where a dynamic target is refused.

use glam::Vec3;
use hecs::World;

use crate::base::Clock;
use crate::components::Hit;
use crate::spatial::Space;

#[derive(Default)]
pub(crate) struct Dynamic {
    pub(crate) launch: Option<Vec3>,
}

#[derive(Default)]
pub(crate) struct Physics {}

impl Physics {
    pub(crate) fn note_new_layout(&mut self) {}

    pub(crate) fn step(&mut self, _: &mut World, _: &Space, _: Clock) -> Vec<Hit> {
        Vec::new()
    }
}
