//! A thing's collider, and geometric queries on a single shape.

use glam::{Quat, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::query::Ray;

use super::Shape;
use crate::base::Name;
use crate::components::Transform;

/// The height of an agent, as a multiple of the height of its eyes.
pub(crate) const AGENT_HEIGHT: f32 = 1.1;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Collider {
    pub(crate) shape: Shape,
    pub(crate) layer: Name,
    /// The height of the shape's centre above the thing's position, in metres.
    pub(crate) lift: f32,
    /// Whether agents walk round the shape, or on it.
    pub(crate) is_solid: bool,
}

impl Collider {
    pub(crate) fn placed(&self, transform: Transform) -> PlacedShape {
        PlacedShape {
            shape: self.shape,
            centre: transform.position + Vec3::Y * self.lift,
            yaw: transform.yaw,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedShape {
    pub(crate) shape: Shape,
    pub(crate) centre: Vec3,
    pub(crate) yaw: f32,
}

impl PlacedShape {
    fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw.to_radians())
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose::from_parts(self.centre, self.rotation())
    }

    /// Returns the vertices and triangles of the shape's surface, in world space. Round shapes are faceted.
    #[cfg(feature = "navmesh")]
    pub(crate) fn triangles(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        use parry3d::shape as parry;

        const FACETS: u32 = 16;
        let (vertices, triangles) = match self.shape {
            Shape::Ball { radius } => parry::Ball::new(radius).to_trimesh(FACETS, FACETS / 2),
            Shape::Box { size } => parry::Cuboid::new(size / 2.0).to_trimesh(),
            Shape::Cylinder { radius, height } | Shape::Capsule { radius, height } => {
                parry::Cylinder::new(height / 2.0, radius).to_trimesh(FACETS)
            }
        };
        (vertices.into_iter().map(|vertex| self.centre + self.rotation() * vertex).collect(), triangles)
    }

    #[cfg(feature = "physics")]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        use parry3d::query::intersection_test;

        let test = self.shape.with_parry_shape(|own| {
            other.shape.with_parry_shape(|theirs| intersection_test(&self.pose(), own, &other.pose(), theirs))
        });
        test.is_ok_and(|test| test.intersecting)
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.shape.with_parry_shape(|shape| shape.compute_aabb(&self.pose()))
    }

    /// Returns the shape's outermost points: a box's corners, or any other shape's ends along each axis.
    pub(crate) fn extremes(&self) -> Vec<Vec3> {
        let directions = match self.shape {
            Shape::Box { .. } => Aabb::new(Vec3::NEG_ONE, Vec3::ONE).vertices().to_vec(),
            _ => Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect(),
        };
        directions
            .into_iter()
            .map(|direction| self.centre + self.rotation() * (direction * self.shape.size() / 2.0))
            .collect()
    }

    pub(crate) fn contains(&self, point: Vec3) -> bool {
        self.shape.with_parry_shape(|shape| shape.contains_point(&self.pose(), point))
    }

    /// Casts a ray from `from` to `to`. Returns the fraction of the way at which the ray first hits the shape, which is
    /// 0 if the ray starts inside.
    pub(crate) fn entered_at(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let length = from.distance(to);
        let ray = Ray::new(from, (to - from).try_normalize()?);
        let distance =
            self.shape.with_parry_shape(|shape| shape.cast_ray(&self.pose(), &ray, length, true))?;
        Some(distance / length)
    }

    /// Returns the point of the shape's outline, seen from above, that is nearest to `from`. The point has the y of
    /// `from`.
    pub(crate) fn nearest_level_point(&self, from: Vec3) -> Vec3 {
        let level = from.with_y(self.centre.y);
        let nearest = self.shape.with_parry_shape(|shape| shape.project_point(&self.pose(), level, true));
        nearest.point.with_y(from.y)
    }
}
