//! Makes a navmesh, by one of two methods.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{BakeProgress, NavMesh, NavMeshInput, flat, voxel};
use crate::spatial::{Ground, PlacedShape};

/// The one body that every navmesh is made for, in metres.
pub(super) const RADIUS: f32 = 0.3;
pub(super) const HEIGHT: f32 = 1.7;
pub(super) const CLIMB: f32 = 0.5;
/// A thing no higher than this is a rug.
const FLUSH: f32 = 0.05;

impl NavMeshInput {
    /// A plane with nothing to step up on is cut up directly, in a fraction of the time of voxels.
    pub(crate) fn is_quick(&self) -> bool {
        let is_step = |solid: &PlacedShape| {
            (FLUSH..=CLIMB).contains(&span(solid).1) && solid.shape.size().with_y(1.0).min_element() > 0.2
        };
        let has_stairs = || self.solids.iter().any(|step| is_step(step) && self.leads_somewhere(step));
        match self.ground {
            Ground::Plane { .. } => !(has_stairs() && voxel::cell_size(self).is_ok()),
            Ground::Mesh(_) => false,
            Ground::Host => true,
        }
    }

    /// A plinth or a bench on its own is walked round. A platform, or a step that joins another thing, is walked on.
    fn leads_somewhere(&self, step: &PlacedShape) -> bool {
        let is_platform = step.shape.size().with_y(f32::MAX).min_element() >= 4.0 * RADIUS;
        let is_next_step = |other: &PlacedShape| {
            (FLUSH..=CLIMB).contains(&(span(other).1 - span(step).1))
                && other
                    .nearest_level_point(step.nearest_level_point(other.centre))
                    .distance(step.nearest_level_point(other.centre))
                    < RADIUS
        };
        is_platform || self.solids.iter().any(is_next_step)
    }

    /// The error says what is wrong with the level and how to mend it.
    pub(crate) fn bake(&self, progress: &BakeProgress) -> Result<NavMesh, String> {
        let bake = || match &self.ground {
            Ground::Plane { size } if self.is_quick() => {
                let in_the_way =
                    self.solids.iter().filter(|solid| span(solid).1 > FLUSH && span(solid).0 < HEIGHT);
                let is_level = self.solids.iter().all(|solid| !(0.0..=FLUSH).contains(&span(solid).1));
                flat::bake(*size, in_the_way).map(|mesh| NavMesh { is_level, ..mesh })
            }
            Ground::Host => Ok(NavMesh::default()),
            _ => voxel::bake(self, progress),
        };
        // Both libraries assert on geometry that they cannot handle.
        catch_unwind(AssertUnwindSafe(bake)).unwrap_or_else(|_| {
            Err("its geometry defeats the navmesh builder; simplify it, or move it slightly".into())
        })
    }
}

/// The heights of its bottom and its top.
fn span(solid: &PlacedShape) -> (f32, f32) {
    let half = solid.shape.size().y / 2.0;
    (solid.centre.y - half, solid.centre.y + half)
}
