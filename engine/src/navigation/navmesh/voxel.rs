//! Bakes the navmesh of any level, with slopes, stairs and floors. Recast's heightfield finds where a body fits, and
//! that area is then divided into regions, outlined and triangulated.

use glam::{DVec2, UVec3, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, HeightfieldBuilder, TriMesh};

use super::bake::{CLIMB, HEIGHT, RADIUS};
use super::contours::{self, Contour, Vertex};
use super::linking::{Corner, Triangle};
use super::regions::{RegionId, Regions};
use super::triangulate::triangulate;
use super::{BakeProgress, NavMesh, NavMeshInput};
use crate::spatial::{Ground, PlacedShape};

/// Each cell size in metres, with the most cells that it may be used for. The finer size serves until the level is
/// large, and a size above the coarser would close doorways.
const CELL_SIZES: [(f32, f32); 2] = [(0.1, 2e6), (0.15, 12e6)];
const CELL_HEIGHT: f32 = 0.1;
const STEEPEST_DEGREES: f32 = 45.0;
/// The area of the smallest island that is kept, in square metres. A smaller island is the top of a piece of furniture,
/// and a walk to a point on the furniture should end beside it.
const MIN_ISLAND_AREA: f32 = 0.64;

/// Returns the cell size in metres for a level. A level that would take too much memory is refused before any is
/// allocated.
pub(super) fn cell_size(input: &NavMeshInput) -> Result<f32, String> {
    let (min, max) = bounds(&input.ground);
    let size = max - min;
    let fits = |&(cell, max_cells): &(f32, f32)| {
        size.x * size.z / (cell * cell) <= max_cells && size.max_element() / CELL_HEIGHT < 60_000.0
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
    ground.bounds().unwrap_or_default()
}

pub(super) fn bake(input: &NavMeshInput, progress: &BakeProgress) -> Result<NavMesh, String> {
    let (field, origin) = heightfield(input, progress)?;
    progress.set_percent(60);
    let regions = Regions::of(&field);
    progress.set_percent(85);
    let contours = contours::trace(&regions, &field);
    let corner = |Vertex { at, height, across }| Corner {
        at: DVec2::from(origin.xz()) + at.as_dvec2() * f64::from(field.cell_size),
        height: origin.y + f32::from(height) * CELL_HEIGHT,
        across,
    };
    let min_spans = (MIN_ISLAND_AREA / field.cell_size.powi(2)).round() as usize;
    let mut triangles = Vec::new();
    for region in on_large_islands(&regions, &contours, min_spans) {
        let own = triangulate(region, &contours[region.0 as usize]).map_err(|error| failed(&error))?;
        triangles.extend(own.into_iter().map(|vertices| Triangle { region, corners: vertices.map(corner) }));
    }
    if triangles.is_empty() {
        let (min, max) = bounds(&input.ground);
        let size = max - min;
        return Err(format!(
            "nothing in it can be walked on. It is {:.2} m by {:.2} m and {:.2} m high; \
             if the file is not in metres, set `scale`, and if Z is up in it, export it with Y up",
            size.x, size.z, size.y
        ));
    }
    Ok(NavMesh::new(triangles))
}

fn failed(error: &dyn std::error::Error) -> String {
    format!("the navmesh builder failed: {error}")
}

/// Returns the spans on which the middle of a body can stand, and the point in the world from which they are measured.
fn heightfield(input: &NavMeshInput, progress: &BakeProgress) -> Result<(CompactHeightfield, Vec3), String> {
    let cell_size = cell_size(input)?;
    let (min, max) = bounds(&input.ground);
    let tallest =
        input.solids.iter().map(|solid| solid.centre.y + solid.shape.size().y / 2.0).fold(max.y, f32::max);
    // The origin is a metre outside a corner of the level, because the level may be kilometres from the world's origin.
    let origin = min - 1.0;
    let aabb = Aabb3d { min: Vec3::ZERO, max: max.with_y(tallest.min(max.y + 500.0)) + 1.0 - origin };

    let height = (HEIGHT / CELL_HEIGHT).round() as u16;
    let climb = (CLIMB / CELL_HEIGHT).round() as u16;

    let mut field = HeightfieldBuilder { aabb, cell_size, cell_height: CELL_HEIGHT }
        .build()
        .map_err(|error| failed(&error))?;
    field.populate_from_trimesh(triangles(input, origin), height, climb).map_err(|error| failed(&error))?;
    progress.set_percent(30);
    let mut field = field.into_compact(height, climb).map_err(|error| failed(&error))?;
    for solid in &input.solids {
        clear_inside(&PlacedShape { centre: solid.centre - origin, ..*solid }, &mut field);
    }
    field.erode_walkable_area((RADIUS / cell_size).round() as u16);
    Ok((field, origin))
}

/// Marks the spans inside a solid as not walkable. Only a solid's surface is rasterised, which would leave a floor
/// inside a large solid.
fn clear_inside(solid: &PlacedShape, field: &mut CompactHeightfield) {
    let reach = solid.shape.size().xz().length() / 2.0;
    let limit = Vec2::new(field.width.into(), field.height.into());
    let [min, max] = [-reach, reach]
        .map(|offset| ((solid.centre.xz() + offset) / field.cell_size).clamp(Vec2::ZERO, limit).as_u16vec2());
    for (x, z) in (min.y..max.y).flat_map(|z| (min.x..max.x).map(move |x| (x, z))) {
        let middle = (Vec2::new(x.into(), z.into()) + 0.5) * field.cell_size;
        for index in field.cell_at(x, z).index_range() {
            let waist = f32::from(field.spans[index].y) * CELL_HEIGHT + HEIGHT / 2.0;
            if solid.contains(Vec3::new(middle.x, waist, middle.y)) {
                field.areas[index] = AreaType::NOT_WALKABLE;
            }
        }
    }
}

/// Returns the regions whose island has at least `min_spans` spans.
fn on_large_islands(regions: &Regions, contours: &[Vec<Contour>], min_spans: usize) -> Vec<RegionId> {
    let mut is_visited = vec![false; contours.len()];
    let mut kept = Vec::new();
    for seed in 0..contours.len() as u32 {
        let mut open = vec![RegionId(seed)];
        let mut island = Vec::new();
        while let Some(region) = open.pop() {
            if !std::mem::replace(&mut is_visited[region.0 as usize], true) {
                island.push(region);
                open.extend(contours[region.0 as usize].iter().flatten().filter_map(|vertex| vertex.across));
            }
        }
        if island.iter().map(|region| regions.sizes[region.0 as usize]).sum::<usize>() >= min_spans {
            kept.extend(island);
        }
    }
    kept
}

fn triangles(input: &NavMeshInput, origin: Vec3) -> TriMesh {
    let ground = match &input.ground {
        Ground::Mesh(level) => (level.vertices().to_vec(), level.triangles().to_vec()),
        plane => {
            let (min, max) = bounds(plane);
            (vec![min, min.with_z(max.z), max, min.with_x(max.x)], vec![[0, 1, 2], [0, 2, 3]])
        }
    };
    let mut mesh = TriMesh { vertices: Vec::new(), indices: Vec::new(), area_types: Vec::new() };
    for (vertices, triangles) in [ground].into_iter().chain(input.solids.iter().map(PlacedShape::triangles)) {
        let first = mesh.vertices.len() as u32;
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            // Either side of a triangle may be up, because exporters and mirrored parts disagree about winding.
            let is_gentle =
                (b - a).cross(c - a).normalize_or_zero().y.abs() >= STEEPEST_DEGREES.to_radians().cos();
            mesh.indices.push(UVec3::from(triangle) + first);
            mesh.area_types.push(if is_gentle { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE });
        }
        mesh.vertices.extend(vertices.into_iter().map(|vertex| Vec3A::from(vertex - origin)));
    }
    mesh
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::navigation::navmesh::regions::all_spans;
    use crate::spatial::Shape;

    /// Returns a level of posts, planks and steps at every height, so that floors have holes, slivers and several
    /// storeys.
    fn clutter(seed: u64) -> NavMeshInput {
        let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
        let mut between = |low: f32, high: f32| random.random_range(low..high);
        let solids = (0..60).map(|_| PlacedShape {
            shape: Shape::Box { size: Vec3::new(between(0.05, 5.0), between(0.1, 0.6), between(0.05, 3.0)) },
            centre: Vec3::new(between(-8.0, 8.0), between(0.0, 2.0).powi(2), between(-8.0, 8.0)),
            yaw: between(0.0, 360.0),
        });
        NavMeshInput { ground: Ground::Plane { size: Vec2::splat(18.0) }, solids: solids.collect() }
    }

    #[test]
    fn the_triangles_of_every_region_fill_its_contours_exactly_and_cover_its_spans() {
        for seed in 0..40 {
            let (field, _) = heightfield(&clutter(seed), &BakeProgress::default()).unwrap();
            let regions = Regions::of(&field);
            assert_eq!(regions.sizes.iter().sum::<usize>(), all_spans(&field).count());
            let twice_area = |ring: &[Vertex]| -> i32 {
                ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| a.at.perp_dot(b.at)).sum()
            };
            let mut covered = 0;
            for (contours, region) in contours::trace(&regions, &field).iter().zip((0..).map(RegionId)) {
                let triangles = triangulate(region, contours).unwrap();
                let filled: i32 = triangles.iter().map(|triangle| twice_area(triangle)).sum();
                assert!(
                    filled > 0 && filled == contours.iter().map(|ring| twice_area(ring)).sum::<i32>(),
                    "{seed}"
                );
                let on_border = triangles.iter().flatten().filter(|vertex| vertex.across != Some(region));
                assert_eq!(on_border.count(), contours.iter().flatten().count(), "{seed}");
                covered += filled / 2;
            }
            let share = f64::from(covered) / all_spans(&field).count() as f64;
            assert!((0.96..1.04).contains(&share), "{seed}: {share}");
        }
    }

    #[test]
    fn there_is_no_floor_inside_a_large_solid() {
        let house =
            PlacedShape { shape: Shape::Box { size: Vec3::splat(6.0) }, centre: Vec3::Y * 2.9, yaw: 30.0 };
        let input = NavMeshInput { ground: Ground::Plane { size: Vec2::splat(20.0) }, solids: vec![house] };
        let mesh = bake(&input, &BakeProgress::default()).unwrap();
        let nav_points = mesh.nearest_points(DVec2::ZERO, 1.0);
        assert!(
            !nav_points.is_empty()
                && nav_points.iter().all(|&(nav_point, _)| mesh.rough_position(nav_point).y > 5.0)
        );
    }
}
