//! Builds a tile that has slopes, stairs or storeys. Recast's heightfield finds where a body fits, and that surface is
//! divided into regions, outlined and triangulated.
//!
//! The work comes in short stages, so that a rebuild during play can be spread over several ticks.

use glam::{DVec2, IVec2, Vec2, Vec3, Vec3A, Vec3Swizzles};
use rerecast::{Aabb3d, AreaType, CompactHeightfield, Heightfield, HeightfieldBuilder};

use super::body_size::BodySize;
use super::contours::{self, Vertex};
use super::floors::{FLUSH, Role};
use super::ground_kind::{ground_rect, is_gentle};
use super::mesh::NavMesh;
use super::regions::Regions;
use super::tile::{Corner, Rect, RegionId, Surface, TILE_CELLS, Tile, Triangle, flat_point};
use super::triangulate::triangulate;
use crate::spatial::{Ground, PlacedShape};

/// The most triangles that one stage rasterises.
const TRIANGLES_IN_A_STAGE: usize = 300;
/// The most cell heights in a column.
const MAX_LAYERS: f32 = 60_000.0;

enum Stage {
    /// Holds the triangles that are still to be rasterised, each with whether it can be walked on.
    Rasterise(Heightfield, Vec<([Vec3; 3], bool)>),
    Filter(Heightfield),
    Compact(Heightfield),
    Erode(CompactHeightfield),
    Divide(CompactHeightfield),
    Triangulate(CompactHeightfield, Regions),
}

pub(super) enum Progress {
    Continues(Box<VoxelJob>),
    Done(Tile),
}

/// One tile that is being built, from the geometry as it was at the start.
pub(super) struct VoxelJob {
    tile: u32,
    stage: Stage,
    grid: Grid,
    /// The solids, relative to the grid's origin.
    solids: Vec<(PlacedShape, Role)>,
}

/// The voxels of one tile, with a margin round the tile so that walls just outside count.
#[derive(Clone, Copy)]
struct Grid {
    /// The least corner, in world space. The voxels are measured from here, since the tile may be kilometres away.
    origin: Vec3,
    cell: f32,
    cell_height: f32,
    margin: i32,
    body: BodySize,
}

impl Grid {
    fn layers(self, metres: f32) -> u16 {
        (metres / self.cell_height).round().max(1.0) as u16
    }

    fn radius_cells(self) -> u16 {
        (self.body.radius / self.cell).round().max(1.0) as u16
    }
}

/// Returns the metres round a tile within which geometry can change the tile.
pub(super) fn margin(mesh: &NavMesh, tile_size: i32) -> f64 {
    f64::from(mesh.body.radius) * 1.1 + 4.0 * mesh.cell * f64::from(tile_size.min(4))
}

impl VoxelJob {
    pub(super) fn new(mesh: &NavMesh, tile: u32, solids: &[(PlacedShape, Role)]) -> Result<Self, String> {
        let body = mesh.body;
        let cell = mesh.cell * f64::from(mesh.nodes[tile as usize].square.size);
        let cell_height = (body.height / 17.0).clamp(0.025, mesh.cell as f32);
        let mut grid = Grid { origin: Vec3::ZERO, cell: cell as f32, cell_height, margin: 0, body };
        grid.margin = i32::from(grid.radius_cells()) + 3;
        let rect = mesh.rect(tile).grown(f64::from(grid.margin) * cell);

        let mut triangles = ground_triangles(&mesh.ground, rect);
        for (floor, _) in solids.iter().filter(|(_, role)| *role != Role::Furniture) {
            let (vertices, indices) = floor.triangles();
            triangles
                .extend(indices.into_iter().map(|corners| corners.map(|index| vertices[index as usize])));
        }
        let heights = triangles.iter().flatten().map(|corner| corner.y);
        let (low, high) = heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)));
        let (low, high) = if triangles.is_empty() { (0.0, 0.0) } else { (low, high) };
        // Every tile rounds heights to the same layers.
        grid.origin = flat_point(rect.min).with_y(((low - 1.0) / cell_height).floor() * cell_height);
        let side = (TILE_CELLS + 2 * grid.margin) as f32 * grid.cell;
        let tall = (high + 1.0 - grid.origin.y).min(MAX_LAYERS * cell_height);
        let aabb = Aabb3d { min: Vec3::ZERO, max: Vec3::new(side, tall, side) };
        let field = HeightfieldBuilder { aabb, cell_size: grid.cell, cell_height }
            .build()
            .map_err(|error| failed(&error))?;
        let local = |triangle: [Vec3; 3]| (triangle.map(|corner| corner - grid.origin), is_gentle(triangle));
        let stage = Stage::Rasterise(field, triangles.into_iter().map(local).collect());
        let solids = solids
            .iter()
            .map(|&(shape, role)| (PlacedShape { centre: shape.centre - grid.origin, ..shape }, role));
        Ok(Self { tile, stage, grid, solids: solids.collect() })
    }

    /// Does the next stage.
    pub(super) fn step(mut self: Box<Self>, mesh: &NavMesh) -> Result<Progress, String> {
        let grid = self.grid;
        let (height, climb) = (grid.layers(grid.body.height), grid.layers(grid.body.climb));
        self.stage = match self.stage {
            Stage::Rasterise(mut field, mut triangles) => {
                for (triangle, is_gentle) in
                    triangles.drain(triangles.len().saturating_sub(TRIANGLES_IN_A_STAGE)..)
                {
                    let area = if is_gentle { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
                    field
                        .rasterize_triangle(triangle.map(Vec3A::from), area, climb)
                        .map_err(|error| failed(&error))?;
                }
                if triangles.is_empty() { Stage::Filter(field) } else { Stage::Rasterise(field, triangles) }
            }
            Stage::Filter(mut field) => {
                field.filter_low_hanging_walkable_obstacles(climb);
                field.filter_ledge_spans(height, climb);
                field.filter_walkable_low_height_spans(height);
                Stage::Compact(field)
            }
            Stage::Compact(field) => {
                Stage::Erode(field.into_compact(height, climb).map_err(|error| failed(&error))?)
            }
            Stage::Erode(mut field) => {
                for (solid, role) in &self.solids {
                    block(solid, *role, grid, &mut field);
                }
                field.erode_walkable_area(grid.radius_cells());
                Stage::Divide(field)
            }
            Stage::Divide(field) => {
                let regions = Regions::of(&field, IVec2::splat(grid.margin));
                Stage::Triangulate(field, regions)
            }
            Stage::Triangulate(field, regions) => {
                return finish(mesh, self.tile, grid, &field, &regions).map(Progress::Done);
            }
        };
        Ok(Progress::Continues(self))
    }
}

fn failed(error: &dyn std::error::Error) -> String {
    format!("the navmesh builder failed: {error}")
}

fn ground_triangles(ground: &Ground, rect: Rect) -> Vec<[Vec3; 3]> {
    if let Ground::Mesh(level) = ground {
        return level.triangles_in(rect.column()).collect();
    }
    let part = rect.grown(1.0).clipped(ground_rect(ground));
    let [a, b, c, d] = part.corners().map(flat_point);
    if part.min.cmplt(part.max).all() { vec![[a, b, c], [a, c, d]] } else { Vec::new() }
}

/// Marks the spans on which a body would be inside a solid. Furniture is not rasterised, or its top would be a floor.
/// Of a floor only the surface is rasterised, which would leave a room inside a large one.
fn block(solid: &PlacedShape, role: Role, grid: Grid, field: &mut CompactHeightfield) {
    let bounds = solid.bounds();
    let (bottom, top) = solid.span();
    let limit = Vec2::new(field.width.into(), field.height.into());
    let [min, max] = [bounds.mins.xz() - grid.cell, bounds.maxs.xz() + 2.0 * grid.cell]
        .map(|corner| (corner / grid.cell).clamp(Vec2::ZERO, limit).as_u16vec2());
    for (x, z) in (min.y..max.y).flat_map(|z| (min.x..max.x).map(move |x| (x, z))) {
        let middle = ((Vec2::new(x.into(), z.into()) + 0.5) * grid.cell).extend(0.0).xzy();
        // A wall that is thinner than a cell must still block a row of cells.
        let is_under =
            role == Role::Furniture && solid.nearest_level_point(middle).distance(middle) <= 0.5 * grid.cell;
        for index in field.cell_at(x, z).index_range() {
            // Rasterising rounds a floor up by as much as a cell's height.
            let floor = (f32::from(field.spans[index].y) - 0.5) * grid.cell_height;
            let is_blocked = if role == Role::Furniture {
                is_under && top > floor + FLUSH && bottom < floor + grid.body.height
            } else {
                top > floor + grid.body.climb && solid.contains(middle.with_y(floor + grid.body.height / 2.0))
            };
            if is_blocked {
                field.areas[index] = AreaType::NOT_WALKABLE;
            }
        }
    }
}

fn finish(
    mesh: &NavMesh,
    tile: u32,
    grid: Grid,
    field: &CompactHeightfield,
    regions: &Regions,
) -> Result<Tile, String> {
    let square = mesh.nodes[tile as usize].square;
    let corner = |Vertex { at, height, across }| {
        let at: DVec2 = mesh.grid_point(square.min * TILE_CELLS + (at - grid.margin) * square.size);
        Corner { at, height: grid.origin.y + f32::from(height) * grid.cell_height, across }
    };
    let mut triangles = Vec::new();
    for (contours, region) in contours::trace(regions, field).iter().zip((0..).map(RegionId)) {
        let own = triangulate(region, contours).map_err(|error| failed(&error))?;
        triangles.extend(own.into_iter().map(|vertices| Triangle { region, corners: vertices.map(corner) }));
    }
    Ok(Tile::new(&triangles, mesh.rect(tile), Surface::OnGround(0)))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::components::Tilt;
    use crate::spatial::Shape;

    /// Returns the regions of the one tile of a small plane with these floors on it.
    fn regions_with(floors: impl Iterator<Item = PlacedShape>) -> (NavMesh, Box<VoxelJob>) {
        let ground = Ground::Plane { size: Vec2::splat(20.0) };
        let extent = Rect { min: DVec2::splat(-2.2), max: DVec2::splat(2.1) };
        let mesh = NavMesh::covering(extent, ground, BodySize::HUMAN);
        let floors: Vec<_> = floors.map(|shape| (shape, Role::Floor)).collect();
        let mut job = Box::new(VoxelJob::new(&mesh, 0, &floors).unwrap());
        while !matches!(job.stage, Stage::Triangulate(..)) {
            let Progress::Continues(next) = job.step(&mesh).unwrap() else { unreachable!() };
            job = next;
        }
        (mesh, job)
    }

    #[test]
    fn the_triangles_of_every_region_fill_its_contours_exactly_and_cover_its_spans() {
        let (mut covered, mut spans) = (0, 0);
        for seed in 0..300 {
            // Posts, planks and steps at every height give floors holes, slivers and several storeys.
            let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
            let mut between = |low: f32, high: f32| random.random_range(low..high);
            let clutter = (0..10).map(|_| PlacedShape {
                shape: Shape::Box {
                    size: Vec3::new(between(0.05, 5.0), between(0.1, 0.6), between(0.05, 3.0)),
                },
                centre: Vec3::new(between(-3.5, 3.5), between(0.0, 2.0).powi(2), between(-3.5, 3.5)),
                yaw: between(0.0, 360.0),
                tilt: Tilt::default(),
            });
            let Stage::Triangulate(field, regions) = regions_with(clutter).1.stage else { unreachable!() };
            let twice_area = |ring: &[Vertex]| -> i32 {
                ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| a.at.perp_dot(b.at)).sum()
            };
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
            assert_eq!(regions.sizes.iter().sum::<usize>(), regions.spans(&field).count());
            spans += regions.spans(&field).count();
        }
        assert!((0.96..1.04).contains(&(f64::from(covered) / spans as f64)), "{covered} of {spans}");
    }

    #[test]
    fn there_is_no_floor_inside_a_large_solid() {
        let shape = Shape::Box { size: Vec3::splat(6.0) };
        let house = PlacedShape { shape, centre: Vec3::Y * 2.9, yaw: 30.0, tilt: Tilt::default() };
        let (mut mesh, job) = regions_with([house].into_iter());
        let Progress::Done(tile) = job.step(&mesh).unwrap() else { unreachable!() };
        mesh.put(0, tile);
        let spots = mesh.nearest_points(DVec2::ZERO, 1.0);
        assert!(!spots.is_empty() && spots.iter().all(|&(spot, _)| mesh.rough_height(spot) > 5.0));
    }
}
