//! Any level's navmesh, with slopes, stairs and floors, by Recast's method.

use glam::{DVec2, UVec3, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, HeightfieldBuilder, TriMesh};

use super::bake::{CLIMB, HEIGHT, RADIUS};
use super::{BakeProgress, Blueprint, NavMesh};
use crate::space::{Ground, PlacedShape};

/// Metres. The finer serves until the level is large; anything coarser makes bakes fail.
const CELL_SIZES: [(f32, f32); 2] = [(0.1, 2e6), (0.15, 12e6)];
const CELL_HEIGHT: f32 = 0.1;
const STEEPEST_DEGREES: f32 = 45.0;
/// In cells.
const SMALLEST_REGION: u16 = 64;
const MERGED_REGION: u16 = 400;
const OUTLINE_ERROR: f32 = 1.1;
const LONGEST_EDGE: u16 = 40;
const MOST_CORNERS: u16 = 6;

/// Refuses a level that would take too much memory, before any is taken.
pub(super) fn cell_size(blueprint: &Blueprint) -> Result<f32, String> {
    let (least, most) = bounds(&blueprint.ground);
    let size = most - least;
    let fits = |&(cell, most_cells): &(f32, f32)| {
        size.x * size.z / (cell * cell) <= most_cells && size.max_element() / CELL_HEIGHT < 60_000.0
    };
    CELL_SIZES.into_iter().find(fits).map(|(cell, _)| cell).ok_or_else(|| {
        format!(
            "it is {:.0} m by {:.0} m and {:.0} m high, and at most about 500 m by 500 m can be baked; \
             if the file is not in metres, set `scale` (0.01 for centimetres)",
            size.x, size.z, size.y
        )
    })
}

fn bounds(ground: &Ground) -> (Vec3, Vec3) {
    match ground {
        Ground::Plane { size } => (-size.extend(0.0).xzy() / 2.0, size.extend(0.0).xzy() / 2.0),
        Ground::Host => Default::default(),
        Ground::Mesh(level) => level
            .vertices()
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(least, most), &at| (least.min(at), most.max(at))),
    }
}

pub(super) fn bake(blueprint: &Blueprint, progress: &BakeProgress) -> Result<NavMesh, String> {
    let cell_size = cell_size(blueprint)?;
    let (least, most) = bounds(&blueprint.ground);
    let tallest = blueprint
        .solids
        .iter()
        .map(|solid| solid.centre.y + solid.shape.size().y / 2.0)
        .fold(most.y, f32::max);
    // Measured from a metre outside a corner of the level, which may be kilometres from the origin.
    let origin = least - 1.0;
    let aabb = Aabb3d { min: Vec3::ZERO, max: most.with_y(tallest.min(most.y + 500.0)) + 1.0 - origin };
    let failed = |error: &dyn std::error::Error| format!("the navmesh builder failed: {error}");
    let (height, climb) = ((HEIGHT / CELL_HEIGHT).round() as u16, (CLIMB / CELL_HEIGHT).round() as u16);

    let mut field = HeightfieldBuilder { aabb, cell_size, cell_height: CELL_HEIGHT }
        .build()
        .map_err(|error| failed(&error))?;
    field
        .populate_from_trimesh(triangles(blueprint, origin), height, climb)
        .map_err(|error| failed(&error))?;
    progress.reach(30);
    let mut field = field.into_compact(height, climb).map_err(|error| failed(&error))?;
    field.erode_walkable_area((RADIUS / cell_size).round() as u16);
    progress.reach(50);
    field.build_distance_field();
    field.build_regions(0, SMALLEST_REGION, MERGED_REGION).map_err(|error| failed(&error))?;
    progress.reach(85);
    let contours = field.build_contours(OUTLINE_ERROR, LONGEST_EDGE, BuildContoursFlags::default());
    let mesh = contours.into_polygon_mesh(MOST_CORNERS).map_err(|error| failed(&error))?;
    if mesh.polygon_count() == 0 {
        let size = most - least;
        return Err(format!(
            "nothing in it can be walked on. It is {:.2} m by {:.2} m and {:.2} m high; \
             if the file is not in metres, set `scale`, and if Z is up in it, export it with Y up",
            size.x, size.z, size.y
        ));
    }

    let cells = || mesh.vertices.iter().map(|cell| cell.as_dvec3());
    let vertices: Vec<DVec2> =
        cells().map(|cell| DVec2::from(origin.xz()) + cell.xz() * f64::from(cell_size)).collect();
    let heights: Vec<f32> = cells().map(|cell| origin.y + cell.y as f32 * CELL_HEIGHT).collect();
    Ok(NavMesh::new(
        &vertices,
        &heights,
        mesh.polygons().map(|polygon| polygon.map(u32::from).collect()).collect(),
    ))
}

fn triangles(blueprint: &Blueprint, origin: Vec3) -> TriMesh {
    let ground = match &blueprint.ground {
        Ground::Mesh(level) => (level.vertices().to_vec(), level.triangles().to_vec()),
        plane => {
            let (least, most) = bounds(plane);
            (vec![least, least.with_z(most.z), most, least.with_x(most.x)], vec![[0, 1, 2], [0, 2, 3]])
        }
    };
    let mut mesh = TriMesh { vertices: Vec::new(), indices: Vec::new(), area_types: Vec::new() };
    for (vertices, triangles) in
        [ground].into_iter().chain(blueprint.solids.iter().map(PlacedShape::triangles))
    {
        let first = mesh.vertices.len() as u32;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            // Either side may be up: exporters and mirrored parts disagree about winding.
            let is_gentle =
                (b - a).cross(c - a).normalize_or_zero().y.abs() >= STEEPEST_DEGREES.to_radians().cos();
            mesh.indices.push(UVec3::from(triangle) + first);
            mesh.area_types.push(if is_gentle { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE });
        }
        mesh.vertices.extend(vertices.into_iter().map(|vertex| Vec3A::from(vertex - origin)));
    }
    mesh
}
