//! Bakes the navmesh of a plane. Each solid's outline, grown by the body's radius, becomes a hole.

use std::f64::consts::TAU;

use glam::{DVec2, Vec2, Vec3Swizzles};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::bake::RADIUS;
use super::linking::{Corner, Triangle};
use super::regions::RegionId;
use super::{NavMesh, flat_point};
use crate::spatial::{PlacedShape, Shape};

pub(super) fn bake<'a>(size: Vec2, solids: impl Iterator<Item = &'a PlacedShape>) -> Result<NavMesh, String> {
    let half = DVec2::from(size) / 2.0;
    let border =
        [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|signs| half * DVec2::from(signs)).to_vec();
    // Each outline is grown by a slightly different margin. Otherwise walls in a row would have collinear edges, which
    // cannot be intersected reliably.
    let holes: Vec<Vec<DVec2>> = solids
        .zip((0..16).cycle())
        .map(|(solid, jitter)| outline(solid, f64::from(RADIUS) + f64::from(jitter) * 3e-4))
        .collect();

    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    for ring in [&border].into_iter().chain(&holes) {
        let points = ring.iter().map(|point| spade::mitigate_underflow(Point2::new(point.x, point.y)));
        let handles: Result<Vec<_>, _> = points.map(|point| triangulation.insert(point)).collect();
        let handles = handles.map_err(|error| format!("an obstacle cannot be placed: {error}"))?;
        for (&from, &to) in handles.iter().zip(handles.iter().cycle().skip(1)) {
            triangulation.add_constraint_and_split(from, to, |point| point);
        }
    }

    let bounds = holes.iter().map(|hole| Aabb::from_points(hole.iter().copied().map(flat_point)));
    let tree = Bvh::from_iter(BvhBuildStrategy::Binned, bounds.enumerate());
    let is_free = |point: DVec2| {
        let probe = Aabb::new(flat_point(point), flat_point(point));
        surrounds(&border, point)
            && !tree.intersect_aabb(&probe).any(|hole| surrounds(&holes[hole as usize], point))
    };
    let free =
        triangulation.inner_faces().filter(|face| is_free(DVec2::new(face.center().x, face.center().y)));
    let region = RegionId::default();
    let corner = |at: Point2<f64>| Corner { at: DVec2::new(at.x, at.y), height: 0.0, across: Some(region) };
    Ok(NavMesh::new(free.map(|face| Triangle { region, corners: face.positions().map(corner) }).collect()))
}

/// Returns a convex outline round a solid that is nowhere nearer to the solid than `margin` metres.
fn outline(solid: &PlacedShape, margin: f64) -> Vec<DVec2> {
    let half = DVec2::from(solid.shape.size().xz()) / 2.0;
    let (core, radius, corners) = match solid.shape {
        Shape::Box { .. } => (half, margin, 8),
        _ => (DVec2::ZERO, half.x + margin, 12),
    };
    let step = TAU / f64::from(corners);
    let turn = DVec2::from_angle(-f64::from(solid.yaw).to_radians());
    let points = (0..corners).map(|corner| {
        let direction = DVec2::from_angle(step * (f64::from(corner) + 0.5));
        DVec2::from(solid.centre.xz())
            + turn.rotate(core.copysign(direction) + direction * radius / (step / 2.0).cos())
    });
    points.collect()
}

fn surrounds(ring: &[DVec2], point: DVec2) -> bool {
    ring.iter().zip(ring.iter().cycle().skip(1)).all(|(&from, &to)| (to - from).perp_dot(point - from) >= 0.0)
}
