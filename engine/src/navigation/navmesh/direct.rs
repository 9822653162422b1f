//! Triangulates a tile without voxels: the outlines of the solids, grown by the body's radius, are holes in open ground.
//!
//! The result is exact, and far quicker than voxels. It serves wherever there is nothing to step up on.

use std::f64::consts::TAU;

use glam::{DVec2, Vec3Swizzles};
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

use super::body_size::BodySize;
use super::floors::{FLUSH, Role};
use super::ground_kind::ground_rect;
use super::mesh::{GroundKind, NavMesh};
use super::tile::{Corner, Rect, RegionId, Surface, Tile, Triangle, flat_point, ring_edges};
use crate::spatial::{Ground, PlacedShape, Shape};

/// Builds a tile whose ground is open or missing. Every solid but a roof is walked round.
pub(super) fn build(mesh: &NavMesh, id: u32, solids: &[(PlacedShape, Role)]) -> Result<Tile, String> {
    let (rect, body) = (mesh.rect(id), mesh.body);
    let is_plane = matches!(mesh.ground, Ground::Plane { .. });
    let shapes = || solids.iter().map(|(shape, _)| shape);
    let mut triangles = Vec::new();
    if mesh.nodes[id as usize].ground == GroundKind::Open {
        // A plane ends like a wall that the feet may touch, and a mesh ends in a drop.
        let whole = ground_rect(&mesh.ground).grown(if is_plane { 0.0 } else { -f64::from(body.radius) });
        let Rect { min, max } = rect.clipped(whole);
        let height_at = |at: DVec2| mesh.ground.height_at(flat_point(at.clamp(whole.min, whole.max)));
        if min.cmplt(max).all() {
            let holes = holes(shapes(), body, height_at);
            triangles = fill(&Rect { min, max }.corners(), holes, Rect { min, max }, RegionId(0), 0.0)?;
        }
    }
    let on_ground = triangles.len();
    for ((roof, _), region) in solids.iter().filter(|(_, role)| *role == Role::Roof).zip(1..) {
        triangles.extend(fill_top(roof, shapes(), body, rect, RegionId(region))?);
    }
    let has_rug = shapes().any(|shape| (0.0..=FLUSH).contains(&shape.span().1));
    let is_level = is_plane && !has_rug && triangles.len() == on_ground;
    Ok(Tile::new(
        &triangles,
        rect,
        if is_level { Surface::Level } else { Surface::OnGround(on_ground as u32) },
    ))
}

/// Triangulates the flat top of a solid, within `rect`.
pub(super) fn fill_top<'a>(
    roof: &PlacedShape,
    others: impl Iterator<Item = &'a PlacedShape>,
    body: BodySize,
    rect: Rect,
    region: RegionId,
) -> Result<Vec<Triangle>, String> {
    if roof.shape.size().xz().min_element() <= 2.0 * body.radius {
        return Ok(Vec::new());
    }
    let top = roof.span().1;
    let sides = if matches!(roof.shape, Shape::Box { .. }) { 4 } else { 24 };
    let border = rect.clip(outline(roof, -f64::from(body.radius), sides));
    fill(&border, holes(others, body, |_| top), rect, region, top)
}

/// Returns the outlines of the solids that are in the way of a body on a floor.
fn holes<'a>(
    solids: impl Iterator<Item = &'a PlacedShape>,
    body: BodySize,
    floor_at: impl Fn(DVec2) -> f32,
) -> Vec<Vec<DVec2>> {
    let hole = |solid: &PlacedShape| {
        let (bottom, top) = solid.span();
        let is_round = !matches!(solid.shape, Shape::Box { .. }) || !solid.tilt.is_upright();
        let outline = outline(solid, f64::from(body.radius) + jitter(solid), if is_round { 12 } else { 8 });
        let samples = outline.iter().step_by(2).copied().chain([solid.centre.xz().into()]);
        samples
            .map(&floor_at)
            .any(|floor| top > floor + FLUSH && bottom < floor + body.height)
            .then_some(outline)
    };
    solids.filter_map(hole).collect()
}

/// Returns a few millimetres that are the same for a solid in every tile. Without them, walls in a row would have
/// edges on one line, which cannot be crossed with each other reliably.
fn jitter(solid: &PlacedShape) -> f64 {
    let mix = solid.centre.dot(glam::vec3(1.0, 0.7548, 0.5698))
        + solid.shape.size().dot(glam::vec3(0.31, 0.17, 0.43));
    (f64::from(mix) * 61.803_398_875).rem_euclid(1.0) * 4e-3
}

/// Returns a convex polygon, anticlockwise, whose sides each lie `margin` metres outside the shape.
fn outline(solid: &PlacedShape, margin: f64, sides: u32) -> Vec<DVec2> {
    let line = |side: u32| {
        let normal =
            DVec2::from_angle(TAU * f64::from(side) / f64::from(sides) - f64::from(solid.yaw).to_radians());
        (normal, f64::from(solid.extent_along(normal.as_vec2())) + margin)
    };
    let lines: Vec<_> = (0..sides).map(line).collect();
    let corners = ring_edges(&lines).map(|((a, a_distance), (b, b_distance))| {
        DVec2::from(solid.centre.xz()) + (a.perp() * b_distance - b.perp() * a_distance) / a.perp_dot(b)
    });
    corners.collect()
}

/// Triangulates a convex polygon that lies within `rect`, less some convex holes.
fn fill(
    border: &[DVec2],
    holes: Vec<Vec<DVec2>>,
    rect: Rect,
    region: RegionId,
    height: f32,
) -> Result<Vec<Triangle>, String> {
    if border.len() < 3 {
        return Ok(Vec::new());
    }
    let holes: Vec<_> =
        holes.into_iter().map(|hole| rect.clip(hole)).filter(|hole| hole.len() >= 3).collect();
    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut constraints = Vec::new();
    for ring in [border].into_iter().chain(holes.iter().map(Vec::as_slice)) {
        let points = ring.iter().map(|point| spade::mitigate_underflow(Point2::new(point.x, point.y)));
        let handles: Result<Vec<_>, _> = points.map(|point| triangulation.insert(point)).collect();
        let handles = handles.map_err(|error| format!("an obstacle cannot be placed: {error}"))?;
        // An edge along the rectangle is on the hull, and so is an edge of the triangulation anyway.
        let edges = ring_edges(&handles).zip(ring_edges(ring));
        constraints
            .extend(edges.filter(|&(_, (from, to))| !rect.has_on_side(from, to)).map(|(ends, _)| ends));
    }
    for (from, to) in constraints {
        triangulation.add_constraint_and_split(from, to, |point| point);
    }
    let is_free = |point: DVec2| surrounds(border, point) && !holes.iter().any(|hole| surrounds(hole, point));
    let free =
        triangulation.inner_faces().filter(|face| is_free(DVec2::new(face.center().x, face.center().y)));
    let corner = |at: Point2<f64>| Corner { at: DVec2::new(at.x, at.y), height, across: Some(region) };
    Ok(free.map(|face| Triangle { region, corners: face.positions().map(corner) }).collect())
}

fn surrounds(ring: &[DVec2], point: DVec2) -> bool {
    ring_edges(ring).all(|(from, to)| (to - from).perp_dot(point - from) >= -1e-12)
}
