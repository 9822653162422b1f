//! The input from which a navmesh is baked, and the progress of a bake.

use std::sync::atomic::{AtomicU8, Ordering};

use crate::spatial::{Ground, PlacedShape};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NavMeshInput {
    pub(crate) ground: Ground,
    pub(crate) solids: Vec<PlacedShape>,
}

/// How far a bake has got, for another thread to read.
#[derive(Debug, Default)]
pub(crate) struct BakeProgress(AtomicU8);

impl BakeProgress {
    pub(crate) fn share(&self) -> f32 {
        f32::from(self.0.load(Ordering::Relaxed)) / 100.0
    }

    #[cfg(feature = "navmesh")]
    pub(super) fn set_percent(&self, percent: u8) {
        self.0.store(percent, Ordering::Relaxed);
    }
}
