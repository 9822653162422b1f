//! Stands in for `physics` in a build without that feature, where a dynamic target is refused.

use glam::Vec3;
use hecs::World;
use serde::{Deserialize, Serialize};

use crate::base::{Clock, Damage, Sections};
use crate::components::Hit;
use crate::spatial::{Ground, Space};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Dynamic {
    pub(crate) launch: Option<Vec3>,
}

#[derive(Default)]
pub(crate) struct Physics {}

impl Physics {
    pub(crate) fn save(&self, sections: &mut Sections<'_>) {
        sections.put("physics", &None::<()>);
    }

    pub(crate) fn load(_: &Sections<'_>, _: Option<&Ground>) -> Result<Self, Damage> {
        Ok(Self {})
    }

    pub(crate) fn note_new_layout(&mut self) {}

    pub(crate) fn step(&mut self, _: &mut World, _: &Space, _: Clock) -> Vec<Hit> {
        Vec::new()
    }
}
