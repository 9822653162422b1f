//! Bakes a navmesh, either by triangulating a plane directly or from voxels.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{BakeProgress, NavMesh, NavMeshInput, flat, voxel};
use crate::spatial::{Ground, PlacedShape};

/// The radius of the one body that every navmesh is baked for, in metres.
pub(super) const RADIUS: f32 = 0.3;
/// The height of the body that every navmesh is baked for, in metres.
pub(super) const HEIGHT: f32 = 1.7;
/// The highest step that an agent can climb, in metres.
pub(super) const CLIMB: f32 = 0.5;
/// A solid whose top is no higher than these metres, such as a rug, is not in an agent's way.
const MAX_FLAT_HEIGHT: f32 = 0.05;

impl NavMeshInput {
    /// Returns whether the bake needs no voxels. A plane with nothing to step up on is triangulated directly, in a
    /// fraction of the time.
    pub(crate) fn is_quick(&self) -> bool {
        let is_step = |solid: &PlacedShape| {
            (MAX_FLAT_HEIGHT..=CLIMB).contains(&top(solid))
                && solid.shape.size().with_y(1.0).min_element() > 0.2
        };
        let has_stairs = || self.solids.iter().any(|step| is_step(step) && self.is_walked_on(step));
        match self.ground {
            Ground::Plane { .. } => !(has_stairs() && voxel::cell_size(self).is_ok()),
            Ground::Mesh(_) => false,
            Ground::Host => true,
        }
    }

    /// Returns whether agents walk on a low solid. They walk on a platform, or on a step that joins another solid, but
    /// round a lone plinth or bench.
    fn is_walked_on(&self, step: &PlacedShape) -> bool {
        let is_platform = step.shape.size().with_y(f32::MAX).min_element() >= 4.0 * RADIUS;
        let is_next_step = |other: &PlacedShape| {
            (MAX_FLAT_HEIGHT..=CLIMB).contains(&(top(other) - top(step)))
                && other
                    .nearest_level_point(step.nearest_level_point(other.centre))
                    .distance(step.nearest_level_point(other.centre))
                    < RADIUS
        };
        is_platform || self.solids.iter().any(is_next_step)
    }

    /// Bakes the navmesh. The error says what is wrong with the level and how to mend it.
    pub(crate) fn bake(&self, progress: &BakeProgress) -> Result<NavMesh, String> {
        let bake = || match &self.ground {
            Ground::Plane { size } if self.is_quick() => {
                let in_the_way =
                    self.solids.iter().filter(|solid| top(solid) > MAX_FLAT_HEIGHT && bottom(solid) < HEIGHT);
                let is_level = self.solids.iter().all(|solid| !(0.0..=MAX_FLAT_HEIGHT).contains(&top(solid)));
                flat::bake(*size, in_the_way).map(|mesh| NavMesh { is_level, ..mesh })
            }
            Ground::Host => Ok(NavMesh::default()),
            _ => voxel::bake(self, progress),
        };
        // Both `spade` and `rerecast` panic on geometry that they cannot handle.
        catch_unwind(AssertUnwindSafe(bake)).unwrap_or_else(|_| {
            Err("its geometry defeats the navmesh builder; simplify it, or move it slightly".into())
        })
    }
}

/// Returns the y of a solid's bottom.
fn bottom(solid: &PlacedShape) -> f32 {
    solid.centre.y - solid.shape.size().y / 2.0
}

/// Returns the y of a solid's top.
fn top(solid: &PlacedShape) -> f32 {
    solid.centre.y + solid.shape.size().y / 2.0
}
