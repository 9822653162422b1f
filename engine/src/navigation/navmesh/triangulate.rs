//! Fills the contours of one region with triangles.

use rustc_hash::FxHashMap;
use spade::{ConstrainedDelaunayTriangulation, InsertionError, Point2, Triangulation};

use super::contours::{Contour, Vertex};
use super::tile::RegionId;

/// Returns a region's triangles, whose vertices run anticlockwise. An edge inside the region has that same region as
/// `across`.
pub(super) fn triangulate(
    region: RegionId,
    contours: &[Contour],
) -> Result<Vec<[Vertex; 3]>, InsertionError> {
    let mut triangulation = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
    let mut vertices = FxHashMap::default();
    let mut border = Vec::new();
    for contour in contours {
        let mut handles = Vec::with_capacity(contour.len());
        for vertex in contour {
            let handle = triangulation.insert(Point2::new(vertex.at.x.into(), vertex.at.y.into()))?;
            vertices.insert(handle, *vertex);
            handles.push(handle);
        }
        let edges = handles.iter().zip(handles.iter().cycle().skip(1));
        border.extend(edges.zip(contour).map(|((&from, &to), vertex)| ((from, to), vertex.across)));
    }
    for &((from, to), _) in &border {
        triangulation.add_constraint(from, to);
    }

    // The region lies to the left of its border, so a flood fill from there finds the region's triangles and enters no
    // hole.
    let mut open: Vec<_> = border
        .iter()
        .filter_map(|&((from, to), _)| triangulation.get_edge_from_neighbors(from, to))
        .collect();
    let border: FxHashMap<_, _> = border.into_iter().collect();
    let mut is_filled = vec![false; triangulation.num_all_faces()];
    let mut triangles = Vec::new();
    while let Some(entry) = open.pop() {
        let Some(face) = entry.face().as_inner() else { continue };
        if std::mem::replace(&mut is_filled[face.index()], true) {
            continue;
        }
        triangles.push(face.adjacent_edges().map(|edge| {
            let (from, to) = (edge.from().fix(), edge.to().fix());
            let across = border.get(&(from, to)).copied().unwrap_or_else(|| {
                open.push(edge.rev());
                Some(region)
            });
            Vertex { across, ..vertices[&from] }
        }));
    }
    Ok(triangles)
}
