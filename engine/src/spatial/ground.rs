//! The ground on which agents walk, and raycasts against it.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

use crate::config::{Number, Value, ValueParser};
use crate::gltf::Surface;

/// A raycast for the floor starts this many metres above the feet, so that it finds the next stair.
pub(crate) const STEP_UP: f32 = 0.7;
/// The ground blocks sight for personalities that are occluded by this layer.
pub(crate) const GROUND_LAYER: &str = "default";
pub(super) const PLANE_SIZE: Vec2 = Vec2::splat(100.0);

/// A scene's ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ground {
    /// A level rectangle at y = 0, centred on the origin.
    Plane {
        /// The plane's size in metres, along X and along Z.
        size: Vec2,
    },
    /// A triangle mesh, from a level file or from generated hills.
    Mesh(Level),
    /// The game has its own ground, and the engine has none. No ground then blocks the engine's sight queries, and the
    /// engine walks no agent.
    Host,
}

impl Default for Ground {
    fn default() -> Self {
        Self::Plane { size: PLANE_SIZE }
    }
}

impl Ground {
    /// Returns the minimum and maximum corners of the ground's bounding box, or `None` for the game's own ground.
    pub(crate) fn bounds(&self) -> Option<(Vec3, Vec3)> {
        match self {
            Self::Plane { size } => {
                Some((Vec3::new(-size.x, 0.0, -size.y) / 2.0, Vec3::new(size.x, 0.0, size.y) / 2.0))
            }
            Self::Mesh(level) => Some((level.0.local_aabb().mins, level.0.local_aabb().maxs)),
            Self::Host => None,
        }
    }

    /// Returns the y of the ground on which an agent that is put at `point` comes to stand, if there is any ground.
    pub fn floor_for(&self, point: Vec3) -> Option<f32> {
        let from = point + Vec3::Y * STEP_UP;
        let below = self.distance_along(from, Vec3::NEG_Y, f32::MAX).map(|drop| from.y - drop);
        below.or_else(|| self.distance_along(point, Vec3::Y, f32::MAX).map(|rise| point.y + rise))
    }

    /// Returns the y of the highest ground above or below `point`, or 0 where there is no ground.
    pub fn height_at(&self, point: Vec3) -> f32 {
        let Self::Mesh(level) = self else { return 0.0 };
        let top = level.0.local_aabb().maxs.y + 1.0;
        self.distance_along(point.with_y(top), Vec3::NEG_Y, f32::MAX).map_or(0.0, |drop| top - drop)
    }

    /// Returns whether the ground is sure to block no ray between two points that are at or above `y`.
    pub(crate) fn is_open_above(&self, y: f32) -> bool {
        match self {
            Self::Plane { .. } => y >= 0.0,
            Self::Mesh(_) => false,
            Self::Host => true,
        }
    }

    /// Returns the y of the ground above `point`, if the point has no ground below it.
    pub(crate) fn burying(&self, point: Vec3) -> Option<f32> {
        let raycast = |direction| self.distance_along(point, direction, f32::MAX);
        raycast(Vec3::Y).filter(|_| raycast(Vec3::NEG_Y).is_none()).map(|rise| point.y + rise)
    }

    /// Casts a ray along the unit vector `direction`, and returns the distance to the ground in metres if it is less
    /// than `furthest`. The ray hits either side of the ground.
    pub fn distance_along(&self, from: Vec3, direction: Vec3, furthest: f32) -> Option<f32> {
        match self {
            Self::Plane { size } => {
                let distance = -from.y / direction.y;
                let crossing = from + direction * distance;
                let on_plane = crossing.x.abs() <= size.x / 2.0 && crossing.z.abs() <= size.y / 2.0;
                (on_plane && distance > 0.0 && distance < furthest).then_some(distance)
            }
            Self::Mesh(level) => level.0.cast_local_ray(&Ray::new(from, direction), furthest, false),
            Self::Host => None,
        }
    }
}

/// A level's triangle mesh, in world space. A clone is cheap, because it shares the mesh.
#[derive(Clone)]
pub struct Level(Arc<TriMesh>, Arc<[Surface]>);

impl Level {
    /// Returns `None` if there are no triangles. Each index must refer to a vertex.
    pub(crate) fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Option<Self> {
        TriMesh::new(vertices, triangles).ok().map(|mesh| Self(Arc::new(mesh), Arc::default()))
    }

    pub(crate) fn with_surfaces(self, surfaces: Vec<Surface>) -> Self {
        Self(self.0, surfaces.into())
    }

    /// Returns the level's surfaces with their materials, in world space. A level without colours or textures has none.
    pub fn surfaces(&self) -> &[Surface] {
        &self.1
    }

    /// Returns the mesh's vertices, in metres.
    pub fn vertices(&self) -> &[Vec3] {
        self.0.vertices()
    }

    /// Returns the mesh's triangles, each as three indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.0.indices()
    }
}

#[cfg(feature = "navmesh")]
impl Level {
    /// Returns the triangles whose bounds touch a box.
    pub(crate) fn triangles_in(
        &self,
        bounds: parry3d::bounding_volume::Aabb,
    ) -> impl Iterator<Item = [Vec3; 3]> {
        use parry3d::bounding_volume::BoundingVolume;

        let indices = self.0.bvh().leaves(move |node| node.aabb().intersects(&bounds));
        indices.map(|index| self.triangles()[index as usize].map(|vertex| self.vertices()[vertex as usize]))
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.vertices() == other.vertices()
                && self.triangles() == other.triangles()
                && self.1 == other.1)
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Level({} triangles)", self.triangles().len())
    }
}

/// Parses a size in metres, along X and along Z.
pub(crate) struct Extent(pub(crate) Number);

impl ValueParser for Extent {
    type Value = Vec2;

    fn read(&self, value: Value<'_>) -> Option<Vec2> {
        match value.items().as_deref() {
            Some(&[x, z]) => Some(Vec2::new(self.0.read(x)?, self.0.read(z)?)),
            _ => value.expected("two numbers, as in `(20, 30)`"),
        }
    }

    #[cfg(test)]
    fn range(&self) -> String {
        self.0.range()
    }
}
