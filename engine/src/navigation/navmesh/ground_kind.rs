//! Finds out whether the ground under a tile is open, so that the tile needs no voxels.

use glam::{DVec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::mesh::GroundKind;
use super::tile::{Rect, ring_edges};
use crate::spatial::{Ground, Level};

/// The cosine of the steepest slope that can be walked, 45°.
const STEEPEST_COSINE: f32 = std::f32::consts::FRAC_1_SQRT_2;
/// The cosine of the slope from which a triangle is a wall, 80°.
const WALL_COSINE: f32 = 0.17;

/// Returns whether a triangle is flat enough to walk on. Either side may be up, since exporters disagree about winding.
pub(super) fn is_gentle(triangle: [Vec3; 3]) -> bool {
    slope_cosine(triangle) >= STEEPEST_COSINE
}

fn slope_cosine([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).normalize_or(Vec3::Y).y.abs()
}

/// Returns the rectangle that holds all of the ground.
pub(super) fn ground_rect(ground: &Ground) -> Rect {
    let (least, most) = ground.bounds().unwrap_or_default();
    Rect { min: least.xz().into(), max: most.xz().into() }
}

/// Classifies the ground in a rectangle. A mesh that `may_be_coarse` gets coarse voxels where it has no walls.
pub(super) fn classify(level: &Level, rect: Rect, whole: Rect, may_be_coarse: bool) -> GroundKind {
    let mut least_cosine = 1.0_f32;
    let mut triangles = Vec::new();
    for triangle in level.triangles_in(rect.column()) {
        least_cosine = least_cosine.min(slope_cosine(triangle));
        if least_cosine < if may_be_coarse { WALL_COSINE } else { STEEPEST_COSINE } {
            return GroundKind::Detailed;
        }
        triangles.push(triangle);
    }
    if triangles.is_empty() {
        GroundKind::None
    } else if !is_one_sheet(&triangles, rect.clipped(whole)) {
        GroundKind::Detailed
    } else if least_cosine < STEEPEST_COSINE {
        GroundKind::Coarse
    } else {
        GroundKind::Open
    }
}

/// Returns whether triangles cover a rectangle exactly once, with no seam that is open.
fn is_one_sheet(triangles: &[[Vec3; 3]], rect: Rect) -> bool {
    let mut area = 0.0;
    let mut open_edges = FxHashSet::default();
    for triangle in triangles {
        let part = rect.clip(triangle.iter().map(|corner| DVec2::from(corner.xz())).collect());
        area +=
            ring_edges(&part).map(|(from, to)| (from - rect.min).perp_dot(to - rect.min)).sum::<f64>().abs()
                / 2.0;
        for (from, to) in ring_edges(triangle) {
            // Adding zero makes -0 and 0 the same bits.
            let [from, to] = [from, to].map(|end| (end + 0.0).to_array().map(f32::to_bits));
            let key = (from.min(to), from.max(to));
            if !open_edges.remove(&key) {
                open_edges.insert(key);
            }
        }
    }
    let inside = rect.grown(-1e-3);
    let is_inside = |&(from, to): &([u32; 3], [u32; 3])| {
        let ends = [from, to].map(|end| DVec2::from(Vec3::from(end.map(f32::from_bits)).xz()));
        !inside.clip(ends.to_vec()).is_empty()
    };
    (area - (rect.max - rect.min).element_product()).abs() < 1e-3 && !open_edges.iter().any(is_inside)
}
