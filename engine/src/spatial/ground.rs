//! What agents walk on.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::TriMesh;

use super::hills::Hills;
use crate::base::{FileName, Reference};
use crate::config::{Number, Value, ValueParser};

/// A floor is looked for from this many metres up, so that the next stair is found.
pub(crate) const STEP_UP: f32 = 0.7;
/// The ground blocks sight for personalities that are occluded by this layer.
pub(crate) const GROUND_LAYER: &str = "default";
const PLANE_SIZE: Vec2 = Vec2::splat(100.0);

/// A scene's ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ground {
    /// A level rectangle at y = 0, centred on the origin.
    Plane {
        /// Metres along X and along Z.
        size: Vec2,
    },
    /// A level file, or hills.
    Mesh(Level),
    /// The game's own. The engine has none: it hides nothing, and the engine walks nobody.
    Host,
}

impl Default for Ground {
    fn default() -> Self {
        Self::Plane { size: PLANE_SIZE }
    }
}

impl Ground {
    /// The least and the greatest corner of the box round it. The game's own ground has none.
    pub(crate) fn bounds(&self) -> Option<(Vec3, Vec3)> {
        match self {
            Self::Plane { size } => {
                Some((Vec3::new(-size.x, 0.0, -size.y) / 2.0, Vec3::new(size.x, 0.0, size.y) / 2.0))
            }
            Self::Mesh(level) => Some((level.0.local_aabb().mins, level.0.local_aabb().maxs)),
            Self::Host => None,
        }
    }

    /// The y of the ground on which an agent that is put at this point comes to stand, if there is any.
    pub(crate) fn floor_for(&self, point: Vec3) -> Option<f32> {
        let from = point + Vec3::Y * STEP_UP;
        let below = self.distance_along(from, Vec3::NEG_Y, f32::MAX).map(|drop| from.y - drop);
        below.or_else(|| self.distance_along(point, Vec3::Y, f32::MAX).map(|rise| point.y + rise))
    }

    /// The y of the highest ground above or below a point. 0 where there is none.
    pub(crate) fn height_at(&self, point: Vec3) -> f32 {
        let Self::Mesh(level) = self else { return 0.0 };
        let top = level.0.local_aabb().maxs.y + 1.0;
        self.distance_along(point.with_y(top), Vec3::NEG_Y, f32::MAX).map_or(0.0, |drop| top - drop)
    }

    /// Whether it can hide nothing at or above this y from anything else there.
    pub(crate) fn is_open_above(&self, y: f32) -> bool {
        match self {
            Self::Plane { .. } => y >= 0.0,
            Self::Mesh(_) => false,
            Self::Host => true,
        }
    }

    /// The y of the ground above a point that has none below it.
    pub(crate) fn burying(&self, point: Vec3) -> Option<f32> {
        let way = |direction| self.distance_along(point, direction, f32::MAX);
        way(Vec3::Y).filter(|_| way(Vec3::NEG_Y).is_none()).map(|rise| point.y + rise)
    }

    /// Metres along a unit direction to the ground, from either side, if that is less than `furthest`.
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

/// Triangles in world space. Cheap to clone.
#[derive(Clone)]
pub struct Level(Arc<TriMesh>);

impl Level {
    /// `None` without triangles. Each index must name a vertex.
    pub(crate) fn new(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Option<Self> {
        TriMesh::new(vertices, triangles).ok().map(Arc::new).map(Self)
    }

    /// In metres.
    pub fn vertices(&self) -> &[Vec3] {
        self.0.vertices()
    }

    /// Indices into the vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.0.indices()
    }
}

impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.vertices() == other.vertices() && self.triangles() == other.triangles())
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Level({} triangles)", self.triangles().len())
    }
}

/// The ground as a scene writes it.
#[derive(Clone, Debug)]
pub(crate) enum GroundSpec {
    Plane { size: Vec2 },
    Mesh { path: Reference, scale: f32 },
    Hills(Hills),
    Host,
}

impl Default for GroundSpec {
    fn default() -> Self {
        Self::Plane { size: PLANE_SIZE }
    }
}

pub(crate) struct AnyGround;

impl ValueParser for AnyGround {
    type Value = GroundSpec;

    fn read(&self, value: Value<'_>) -> Option<GroundSpec> {
        let (title, mut fields) = value.variant(&["Plane", "Mesh", "Hills", "Host"])?;
        let ground = match title {
            "Hills" => return Some(GroundSpec::Hills(fields.finish_into(Hills::default()))),
            "Host" => Some(GroundSpec::Host),
            "Mesh" => {
                let path = fields.required("path", FileName);
                let scale =
                    fields.take("scale").map_or(Some(1.0), |scale| Number::between(1e-6, 1e6).read(scale));
                path.zip(scale).map(|(path, scale)| GroundSpec::Mesh { path, scale })
            }
            _ => {
                let size = fields
                    .take("size")
                    .map_or(Some(PLANE_SIZE), |size| Extent(Number::between(1.0, 200_000.0)).read(size));
                size.map(|size| GroundSpec::Plane { size })
            }
        };
        fields.finish();
        ground
    }
}

/// Metres along X and along Z.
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
