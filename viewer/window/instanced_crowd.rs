//! Draws all characters that have the same model in one call for each part, if no part of it bends.

use kiss3d::color::{Color as Linear, WHITE};
use kiss3d::scene::{InstanceData3d, SceneNode3d};
use lookalive_engine::glam::{Mat3, Mat4, Vec3};
use lookalive_engine::{Figure, Model, Surface};

use super::figure::build;

/// Metres from the camera beyond which a coarser mesh serves.
pub const COARSE_FROM: f32 = 25.0;
/// A coarse mesh may stray by this share of its size.
const COARSE_ERROR: f32 = 0.07;
/// Radians. A smaller part, such as a pupil far off, would cover no pixel.
const MIN_ANGLE: f32 = 0.0008;

/// One mesh, and where it is drawn in this frame.
pub struct Batch {
    node: SceneNode3d,
    instances: Vec<InstanceData3d>,
}

impl Batch {
    /// `parent` must stay at the origin.
    pub fn new(parent: &mut SceneNode3d, node: SceneNode3d) -> Self {
        parent.add_child(node.clone());
        Self { node, instances: Vec::new() }
    }

    pub fn add(&mut self, matrix: Mat4, color: Linear) {
        let (position, deformation) = (matrix.w_axis.truncate(), Mat3::from_mat4(matrix));
        self.instances.push(InstanceData3d { position, deformation, color, ..InstanceData3d::default() });
    }

    /// Shows what has been added since the last call.
    pub fn show(&mut self) {
        self.node.set_visible(!self.instances.is_empty());
        if !self.instances.is_empty() {
            self.node.set_instances(&self.instances);
        }
        self.instances.clear();
    }
}

struct Part {
    fine: Batch,
    coarse: Batch,
    /// Across the box round it, in its own space.
    size: Vec3,
}

pub struct InstancedCrowd {
    pub model: Model,
    whole: SceneNode3d,
    parts: Vec<Part>,
    members: usize,
}

impl InstancedCrowd {
    pub fn suits(figure: &Figure) -> bool {
        (0..figure.model().surfaces().len()).all(|surface| figure.placement(surface).is_some())
    }

    pub fn new(parent: &mut SceneNode3d, model: &Model) -> Self {
        let mut whole = parent.add_group();
        let parts = model.surfaces().iter().map(|surface| {
            let corners = || surface.positions.iter().copied();
            let size = corners().fold(Vec3::MIN, Vec3::max) - corners().fold(Vec3::MAX, Vec3::min);
            let [fine, coarse] = [surface.triangles.clone(), coarsened(surface)]
                .map(|triangles| Batch::new(&mut whole, build(surface, triangles, WHITE)));
            Part { fine, coarse, size }
        });
        Self { parts: parts.collect(), model: model.clone(), whole, members: 0 }
    }

    /// `distance` is from the camera. A part that is bent just now is left out.
    pub fn add(&mut self, figure: &Figure, tint: Linear, distance: f32) {
        self.members += 1;
        for (index, (part, surface)) in self.parts.iter_mut().zip(self.model.surfaces()).enumerate() {
            let is_seen = |matrix: &Mat4| matrix.transform_vector3(part.size).length() > MIN_ANGLE * distance;
            let Some(matrix) = figure.placement(index).filter(is_seen) else { continue };
            let batch = if distance < COARSE_FROM { &mut part.fine } else { &mut part.coarse };
            batch.add(matrix, if surface.material.is_tinted { tint } else { WHITE });
        }
    }

    /// Shows those added since the last call. Gives whether there were any; if not, it has left the scene.
    pub fn show(&mut self) -> bool {
        self.parts.iter_mut().flat_map(|part| [&mut part.fine, &mut part.coarse]).for_each(Batch::show);
        let has_members = std::mem::take(&mut self.members) > 0;
        if !has_members {
            self.whole.remove();
        }
        has_members
    }
}

/// Fewer triangles over the same vertices.
fn coarsened(Surface { positions, triangles, .. }: &Surface) -> Vec<[u32; 3]> {
    // A mesh is never simplified across a seam, so vertices in one place are joined first.
    let mut first_at = std::collections::HashMap::new();
    let mut joined = |corner: u32| {
        *first_at.entry((positions[corner as usize] * 1e4).round().as_ivec3()).or_insert(corner)
    };
    let faces = triangles.iter().map(|face| face.map(&mut joined));
    let corners: Vec<u32> = faces.filter(|[a, b, c]| a != b && b != c && a != c).flatten().collect();
    let points: Vec<[f32; 3]> = positions.iter().map(Vec3::to_array).collect();
    let mut kept = vec![0; corners.len()];
    let wanted = (corners.len() / 10).max(120).min(corners.len());
    match meshopt_rs::simplify::simplify(&mut kept, &corners, &points, wanted, COARSE_ERROR) {
        0 => triangles.clone(),
        count => kept[..count].as_chunks().0.to_vec(),
    }
}
