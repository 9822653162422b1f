//! Bakes a whole navmesh, and rebuilds the tiles that a change has touched.

use std::collections::{BTreeSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU8, Ordering};

use glam::DVec2;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use serde::{Deserialize, Serialize};

use super::body_size::BodySize;
use super::direct;
use super::floors::{FLUSH, Role, group_of, role_of};
use super::geometry::{Geometry, Solid};
use super::ground_kind::{classify, ground_rect};
use super::mesh::{GroundKind, NavMesh};
use super::tile::{Rect, RegionId, Surface, Tile};
use super::voxel::{Progress, VoxelJob, margin};
use crate::spatial::{Ground, PlacedShape};

/// The most solids in a tile that can be split. The number bounds the time that rebuilding a tile takes.
const MAX_SOLIDS: usize = 16;
/// The size of the largest tile over a mesh, in smallest tiles.
const MAX_SIZE_OVER_MESH: i32 = 4;
/// The most metres along each axis of a mesh.
const MAX_MESH_METRES: f32 = 4000.0;
/// The metres across a mesh above which its steep landscape gets coarse voxels.
const COARSE_ABOVE: f64 = 500.0;
/// The most tiles that are made from voxels. So many take about two minutes.
const MAX_VOXEL_TILES: usize = 50_000;
/// What one stage of a voxel tile counts against the budget of a tick. The unit is about a microsecond.
const STAGE_COST: f32 = 400.0;

/// How far a bake has got, for another thread to read.
#[derive(Debug, Default)]
pub(crate) struct BakeProgress(AtomicU8);

impl BakeProgress {
    pub(crate) fn share(&self) -> f32 {
        f32::from(self.0.load(Ordering::Relaxed)) / 100.0
    }
}

/// How a tile is to be built, with the solids that touch the tile.
enum Method {
    Split,
    Direct(Vec<(PlacedShape, Role)>),
    Voxels(Vec<(PlacedShape, Role)>),
}

/// Returns whether a bake takes no longer than a frame or two.
pub(crate) fn is_quick(ground: &Ground, solid_count: usize) -> bool {
    !matches!(ground, Ground::Mesh(_)) && solid_count <= 500
}

/// Bakes every tile. The error says what is wrong with the level and how to mend it.
pub(in crate::navigation) fn bake_mesh(
    geometry: &Geometry,
    body: BodySize,
    progress: &BakeProgress,
) -> Result<NavMesh, String> {
    let Some((min, max)) = geometry.extent() else { return Ok(NavMesh::default()) };
    let (least, most) = geometry.ground.bounds().unwrap_or_default();
    let size = most - least;
    let too_large = |limit: &str| {
        format!(
            "it is {:.0} m by {:.0} m and {:.0} m high, and at most {limit} can be baked; \
             if the file is not in metres, set `scale` (0.01 for centimetres)",
            size.x, size.z, size.y
        )
    };
    if matches!(geometry.ground, Ground::Mesh(_)) && size.max_element() > MAX_MESH_METRES {
        return Err(too_large("4 km by 4 km"));
    }
    let mut mesh = NavMesh::covering(Rect { min, max }, geometry.ground.clone(), body);
    let mut leaves = Vec::new();
    let mut open = vec![0];
    let mut voxel_tiles = 0;
    while let Some(tile) = open.pop() {
        match choose_method(&mut mesh, tile, geometry) {
            Method::Split => open.extend(mesh.split(tile).rev()),
            method => {
                voxel_tiles += usize::from(matches!(method, Method::Voxels(_)));
                leaves.push((tile, method));
            }
        }
        if voxel_tiles > MAX_VOXEL_TILES {
            return Err(too_large("about 2 square km of walls and stairs"));
        }
    }
    for (done, (tile, method)) in leaves.iter().enumerate() {
        let built = guarded(|| match method {
            Method::Voxels(solids) => build_from_voxels(&mesh, *tile, solids),
            Method::Direct(solids) => direct::build(&mesh, *tile, solids),
            Method::Split => Ok(Tile::default()),
        })?;
        mesh.put(*tile, built);
        progress.0.store((100 * done / leaves.len()) as u8, Ordering::Relaxed);
    }
    let tiles: Vec<u32> = leaves.iter().map(|&(tile, _)| tile).collect();
    for &tile in &tiles {
        mesh.relink(tile, &mesh.tiles_around(tile));
    }
    mesh.relabel(&tiles, true);
    Ok(mesh)
}

/// Bakes the top of a moving platform, in the platform's own space.
pub(in crate::navigation) fn bake_deck(
    platform: PlacedShape,
    others: &[PlacedShape],
    body: BodySize,
) -> NavMesh {
    let reach = DVec2::splat(platform.shape.size().length().into());
    let mut mesh = NavMesh::covering(Rect { min: -reach, max: reach }, Ground::Host, body);
    let rect = mesh.rect(0);
    let triangles = guarded(|| direct::fill_top(&platform, others.iter(), body, rect, RegionId(0)));
    mesh.put(0, Tile::new(&triangles.unwrap_or_default(), rect, Surface::OnGround(0)));
    mesh.relabel(&[0], true);
    mesh
}

/// Returns the boxes in which tiles depend on a solid. A solid can make the solids beside it a flight of stairs.
pub(in crate::navigation) fn changed_bounds(solid: Solid, geometry: &Geometry, body: BodySize) -> Vec<Aabb> {
    let others = group_of(solid, geometry, body).into_iter().skip(1);
    others.map(|other| other.shape.bounds()).chain([solid.shape.bounds()]).collect()
}

/// Both libraries assert on geometry that they cannot handle.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err("its geometry defeats the navmesh builder; simplify it, or move it slightly".into())
    })
}

fn build_from_voxels(mesh: &NavMesh, tile: u32, solids: &[(PlacedShape, Role)]) -> Result<Tile, String> {
    let mut job = Box::new(VoxelJob::new(mesh, tile, solids)?);
    loop {
        match job.step(mesh)? {
            Progress::Continues(next) => job = next,
            Progress::Done(tile) => return Ok(tile),
        }
    }
}

fn choose_method(mesh: &mut NavMesh, tile: u32, geometry: &Geometry) -> Method {
    let size = mesh.nodes[tile as usize].square.size;
    let rect = mesh.rect(tile).grown(margin(mesh, size));
    let is_new = mesh.nodes[tile as usize].ground == GroundKind::Unknown;
    if is_new {
        let whole = ground_rect(&geometry.ground);
        let is_vast = (whole.max - whole.min).max_element() > COARSE_ABOVE;
        mesh.nodes[tile as usize].ground = match &geometry.ground {
            _ if !rect.meets(whole) => GroundKind::None,
            Ground::Mesh(_) if size > MAX_SIZE_OVER_MESH => return Method::Split,
            Ground::Mesh(level) => classify(level, rect, whole, is_vast && size > 1),
            Ground::Plane { .. } | Ground::Host => GroundKind::Open,
        };
    }
    let ground = mesh.nodes[tile as usize].ground;
    let limit = if size > 1 && ground != GroundKind::Coarse { MAX_SOLIDS + 1 } else { usize::MAX };
    let solids = solids_in(geometry, rect, limit, mesh.body);
    // A coarse tile is split only in the first bake, since its children would have no navmesh until they are built.
    let needs_detail = match ground {
        GroundKind::Open | GroundKind::None => solids.iter().any(|(_, role)| *role == Role::Floor),
        GroundKind::Coarse => is_new && !solids.is_empty(),
        GroundKind::Detailed | GroundKind::Unknown => true,
    };
    if size > 1 && (needs_detail || solids.len() == limit) {
        Method::Split
    } else if needs_detail || ground == GroundKind::Coarse {
        Method::Voxels(solids)
    } else {
        Method::Direct(solids)
    }
}

/// Returns up to `limit` solids that touch a rectangle, with their roles, in an order that only the solids decide.
fn solids_in(geometry: &Geometry, rect: Rect, limit: usize, body: BodySize) -> Vec<(PlacedShape, Role)> {
    let mut solids: Vec<Solid> = geometry.solids_in(rect.column()).take(limit).collect();
    if solids.len() == limit {
        return solids.into_iter().map(|solid| (solid.shape, Role::Furniture)).collect();
    }
    solids.sort_by_cached_key(Solid::key);
    solids.dedup();
    let is_plane = matches!(geometry.ground, Ground::Plane { .. });
    let with_role = |solid: Solid| {
        let is_rug = is_plane && solid.shape.span().1 <= FLUSH && is_on_ground(&solid, geometry);
        (solid.shape, if is_rug { Role::Furniture } else { role_of(solid, geometry, body) })
    };
    solids.into_iter().map(with_role).collect()
}

fn is_on_ground(solid: &Solid, geometry: &Geometry) -> bool {
    let (least, most) = geometry.ground.bounds().unwrap_or_default();
    Aabb::new(least.with_y(f32::MIN), most.with_y(f32::MAX)).loosened(0.01).contains(&solid.shape.bounds())
}

/// The queue of a navmesh's tiles that are out of date.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::navigation) struct Rebuilder {
    queue: VecDeque<u32>,
    queued: BTreeSet<u32>,
    job: Option<Job>,
}

/// A tile that is being built from voxels. A save keeps what the job began with, and the voxels are made again.
#[derive(Serialize, Deserialize)]
struct Job {
    tile: u32,
    solids: Vec<(PlacedShape, Role)>,
    stages_done: u16,
    #[serde(skip)]
    voxels: Option<Box<VoxelJob>>,
}

impl Job {
    fn step(&mut self, mesh: &NavMesh) -> Result<Progress, String> {
        let progress = match self.voxels.take() {
            Some(voxels) => Progress::Continues(voxels),
            None => {
                let first = Progress::Continues(VoxelJob::new(mesh, self.tile, &self.solids)?.into());
                (0..self.stages_done).try_fold(first, |progress, _| progress.step(mesh))?
            }
        };
        self.stages_done += 1;
        progress.step(mesh)
    }
}

impl Progress {
    fn step(self, mesh: &NavMesh) -> Result<Self, String> {
        if let Self::Continues(job) = self { job.step(mesh) } else { Ok(self) }
    }
}

impl Rebuilder {
    /// Returns an empty navmesh, and a queue that will build all of it.
    pub(in crate::navigation) fn from_scratch(geometry: &Geometry, body: BodySize) -> (NavMesh, Self) {
        let mut rebuilder = Self::default();
        let Some((min, max)) = geometry.extent() else { return (NavMesh::default(), rebuilder) };
        rebuilder.enqueue(0);
        (NavMesh::covering(Rect { min, max }, geometry.ground.clone(), body), rebuilder)
    }

    /// Returns the number of tiles that are out of date.
    pub(in crate::navigation) fn backlog(&self) -> usize {
        self.queue.len() + usize::from(self.job.is_some())
    }

    pub(in crate::navigation) fn mark_dirty(&mut self, mesh: &NavMesh, bounds: Aabb) {
        let rect = Rect::of(bounds);
        mesh.for_each_tile_in(rect.grown(margin(mesh, i32::MAX)), |tile| {
            if mesh.rect(tile).grown(margin(mesh, mesh.nodes[tile as usize].square.size)).meets(rect) {
                self.enqueue(tile);
            }
        });
    }

    fn enqueue(&mut self, tile: u32) {
        if self.queued.insert(tile) {
            self.queue.push_back(tile);
        }
    }

    /// Does the next short piece of work, and returns its cost. Returns `None` if there is no work.
    ///
    /// A tile that cannot be built keeps its old polygons.
    pub(in crate::navigation) fn step(&mut self, mesh: &mut NavMesh, geometry: &Geometry) -> Option<f32> {
        if let Some(mut job) = self.job.take() {
            let tile = job.tile;
            match guarded(|| job.step(mesh)) {
                Ok(Progress::Continues(voxels)) => self.job = Some(Job { voxels: Some(voxels), ..job }),
                Ok(Progress::Done(built)) => replace(mesh, tile, vec![(tile, built)]),
                Err(_) => {}
            }
            return Some(STAGE_COST);
        }
        let tile = self.queue.pop_front()?;
        self.queued.remove(&tile);
        let polygons_before = mesh.tile(tile).polygons.len();
        match choose_method(mesh, tile, geometry) {
            Method::Voxels(solids) => {
                let voxels = guarded(|| VoxelJob::new(mesh, tile, &solids)).ok().map(Box::new);
                self.job = voxels.is_some().then_some(Job { tile, solids, stages_done: 0, voxels });
            }
            Method::Direct(solids) => {
                if let Ok(built) = guarded(|| direct::build(mesh, tile, &solids)) {
                    replace(mesh, tile, vec![(tile, built)]);
                }
            }
            Method::Split => {
                // Until a child's turn comes, its new floors are walked round.
                let mut tiles = vec![(tile, Tile::default())];
                for child in mesh.split(tile) {
                    let rect = mesh.rect(child).grown(margin(mesh, 1));
                    let solids = if polygons_before > 0 {
                        solids_in(geometry, rect, usize::MAX, mesh.body)
                    } else {
                        Vec::new()
                    };
                    let built =
                        guarded(|| direct::build(mesh, child, &solids)).ok().filter(|_| polygons_before > 0);
                    tiles.push((child, built.unwrap_or_default()));
                    self.enqueue(child);
                }
                replace(mesh, tile, tiles);
            }
        }
        Some(60.0 + 2.0 * polygons_before as f32)
    }
}

/// Puts new tiles into the square of a node, and links them to each other and to the tiles round the square.
fn replace(mesh: &mut NavMesh, node: u32, tiles: Vec<(u32, Tile)>) {
    let changed: Vec<u32> = tiles.iter().map(|&(id, _)| id).collect();
    for (id, tile) in tiles {
        mesh.put(id, tile);
    }
    let around = mesh.tiles_around(node);
    for &tile in &around {
        mesh.relink(tile, if changed.contains(&tile) { &around } else { &changed });
    }
    mesh.relabel(&around, false);
}
