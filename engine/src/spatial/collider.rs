//! A thing's collider, and geometric queries on a single shape.

use glam::{Quat, Vec2, Vec3};
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::query::Ray;
use serde::{Deserialize, Serialize};

use super::Shape;
use crate::base::Name;
use crate::components::{EyeOffset, Tilt, Transform};

/// The height of an agent, as a multiple of the height of its eyes.
pub(crate) const AGENT_HEIGHT: f32 = 1.1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Collider {
    pub(crate) shape: Shape,
    pub(crate) layer: Name,
    /// The height of the shape's centre above the thing's position, in metres.
    pub(crate) lift: f32,
    /// Whether agents walk round the shape, or on it.
    pub(crate) is_solid: bool,
    /// Whether agents walk on a solid shape. With `None`, the size of the shape and of its neighbours decides.
    pub(crate) walkable: Option<bool>,
}

impl Collider {
    pub(crate) fn placed(&self, transform: Transform) -> PlacedShape {
        PlacedShape {
            shape: self.shape,
            centre: transform.focal_point(EyeOffset::upright(self.lift)),
            yaw: transform.yaw,
            tilt: transform.tilt,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlacedShape {
    pub(crate) shape: Shape,
    pub(crate) centre: Vec3,
    pub(crate) yaw: f32,
    pub(crate) tilt: Tilt,
}

impl PlacedShape {
    pub(crate) fn transform(&self) -> Transform {
        Transform { position: self.centre, yaw: self.yaw, tilt: self.tilt }
    }

    /// Returns the same shape with another transform.
    pub(crate) fn placed_at(&self, Transform { position, yaw, tilt }: Transform) -> Self {
        Self { shape: self.shape, centre: position, yaw, tilt }
    }

    fn rotation(&self) -> Quat {
        self.transform().rotation()
    }

    /// Returns the y of the shape's bottom and top.
    pub(crate) fn span(&self) -> (f32, f32) {
        let half = if self.tilt.is_upright() { self.shape.size().y / 2.0 } else { self.extent(Vec3::Y) };
        (self.centre.y - half, self.centre.y + half)
    }

    /// Returns the metres that the shape reaches from its centre along a unit (x, z).
    pub(crate) fn extent_along(&self, direction: Vec2) -> f32 {
        self.extent(Vec3::new(direction.x, 0.0, direction.y))
    }

    /// Returns the metres that the shape reaches from its centre along a unit vector.
    pub(crate) fn extent(&self, direction: Vec3) -> f32 {
        let local = (self.rotation().inverse() * direction).abs();
        match self.shape {
            Shape::Ball { radius } => radius,
            Shape::Box { size } => local.dot(size) / 2.0,
            Shape::Cylinder { radius, height } => radius * local.x.hypot(local.z) + local.y * height / 2.0,
            Shape::Capsule { radius, height } => radius + local.y * (height / 2.0 - radius),
        }
    }

    /// Returns whether a point lies on the shape's top, to within `tolerance` metres up or down.
    pub(crate) fn has_on_top(&self, point: Vec3, tolerance: f32) -> bool {
        self.entered_at(point + Vec3::Y * tolerance, point - Vec3::Y * tolerance)
            .is_some_and(|share| share > 0.0)
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose::from_parts(self.centre, self.rotation())
    }

    /// Returns the vertices and triangles of the shape's surface, in world space. Round shapes are faceted.
    #[cfg(feature = "navmesh")]
    pub(crate) fn triangles(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let (vertices, triangles) = match self.shape {
            Shape::Capsule { radius, height } => Shape::Cylinder { radius, height }.triangles(),
            shape => shape.triangles(),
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
        let (bottom, top) = self.span();
        // A tilted shape has another outline at each height.
        let level =
            from.with_y(if self.tilt.is_upright() { self.centre.y } else { from.y.clamp(bottom, top) });
        let nearest = self.shape.with_parry_shape(|shape| shape.project_point(&self.pose(), level, true));
        nearest.point.with_y(from.y)
    }
}
