//! The ground and the solid things, which are what a navmesh is made from.

use glam::{DVec2, Vec3Swizzles};
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::Bvh;
use serde::{Deserialize, Serialize};

use crate::spatial::{Ground, PlacedShape};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Solid {
    pub(crate) shape: PlacedShape,
    /// Whether agents walk on the top. With `None`, the size of the solid and of its neighbours decides.
    pub(crate) walkable: Option<bool>,
}

impl Solid {
    /// Returns a key that sorts solids the same way however they were added, and is equal for equal solids.
    pub(in crate::navigation) fn key(&self) -> ([[u32; 3]; 3], Option<bool>, u32) {
        let PlacedShape { shape, centre, yaw, tilt } = self.shape;
        let measures = [centre.to_array(), shape.size().to_array(), [yaw, tilt.pitch, tilt.roll]];
        let diagonal = self.shape.extent_along(glam::Vec2::ONE).to_bits();
        (measures.map(|three| three.map(f32::to_bits)), self.walkable, diagonal)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Geometry {
    #[serde(skip)]
    pub(in crate::navigation) ground: Ground,
    /// The solids, by a slot that the caller chooses. The slot is also the leaf index in the tree.
    solids: Vec<Option<Solid>>,
    tree: Bvh,
}

impl Geometry {
    pub(in crate::navigation) fn new(ground: Ground, solids: impl Iterator<Item = (u32, Solid)>) -> Self {
        let mut geometry = Self { ground, ..Self::default() };
        for (slot, solid) in solids {
            geometry.set(slot, Some(solid));
        }
        geometry
    }

    pub(in crate::navigation) fn get(&self, slot: u32) -> Option<Solid> {
        *self.solids.get(slot as usize)?
    }

    pub(in crate::navigation) fn set(&mut self, slot: u32, solid: Option<Solid>) {
        self.solids.resize(self.solids.len().max(slot as usize + 1), None);
        if std::mem::replace(&mut self.solids[slot as usize], solid).is_some() {
            self.tree.remove(slot);
        }
        if let Some(solid) = solid {
            self.tree.insert(solid.shape.bounds(), slot);
        }
    }

    pub(in crate::navigation) fn solids(&self) -> impl Iterator<Item = Solid> {
        self.solids.iter().flatten().copied()
    }

    pub(super) fn solids_in(&self, bounds: Aabb) -> impl Iterator<Item = Solid> {
        self.tree.leaves(move |node| node.aabb().intersects(&bounds)).filter_map(|slot| self.get(slot))
    }

    /// Returns the least and the greatest (x, z) of the ground and the solids.
    pub(super) fn extent(&self) -> Option<(DVec2, DVec2)> {
        let (least, most) = self.ground.bounds()?;
        let all = self.solids().fold(Aabb::new(least, most), |all, solid| all.merged(&solid.shape.bounds()));
        Some((all.mins.xz().into(), all.maxs.xz().into()))
    }
}
