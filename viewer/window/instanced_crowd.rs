//! Draws all characters that have the same model in one draw call for each part. The GPU skins the parts that
//! have a skin, and no part is morphed.

use kiss3d::color::{Color as Linear, WHITE};
use kiss3d::scene::{InstanceData3d, SceneNode3d};
use lookalive_engine::glam::{Mat3, Mat4, Vec3};
use lookalive_engine::{Figure, Model, Surface};

use super::figure::build;
use super::gpu_skin::GpuSkin;
use super::lambert;

/// The metres from the camera beyond which a coarser mesh is drawn.
pub const COARSE_FROM: f32 = 25.0;
/// The most error of a coarse mesh, as a share of the mesh's size.
const COARSE_ERROR: f32 = 0.07;
/// The least angle, in radians, that a part must cover to be drawn. A smaller part, such as a far-off pupil, would
/// cover no pixel.
const MIN_ANGLE: f32 = 0.0008;

/// One mesh, and its instances in this frame.
pub struct Batch {
    node: SceneNode3d,
    instances: Vec<InstanceData3d>,
}

impl Batch {
    /// Adds `node` to `parent`, which must stay at the origin.
    pub fn new(parent: &mut SceneNode3d, node: SceneNode3d) -> Self {
        parent.add_child(node.clone());
        Self { node, instances: Vec::new() }
    }

    pub fn add(&mut self, matrix: Mat4, color: Linear) {
        let position = matrix.w_axis.truncate();
        let deformation = Mat3::from_mat4(matrix);
        self.instances.push(InstanceData3d { position, deformation, color, ..InstanceData3d::default() });
    }

    /// Shows the instances that have been added since the last call.
    pub fn show(&mut self) {
        self.node.set_visible(!self.instances.is_empty());
        if !self.instances.is_empty() {
            self.node.set_instances(&self.instances);
        }
        self.instances.clear();
    }
}

/// One mesh of a part, with its skin if it has one.
struct Mesh {
    batch: Batch,
    skin: Option<GpuSkin>,
}

impl Mesh {
    fn show(&mut self) {
        if let Some(skin) = &mut self.skin
            && let Some(palette) = skin.take_palette()
        {
            lambert::apply_skinned(&mut self.batch.node, &skin.influences, palette);
        }
        self.batch.show();
    }
}

struct Part {
    fine: Mesh,
    coarse: Mesh,
    /// The size of the part's bounding box, in the part's own space.
    size: Vec3,
}

pub struct InstancedCrowd {
    pub model: Model,
    whole: SceneNode3d,
    parts: Vec<Part>,
    members: usize,
}

impl InstancedCrowd {
    /// Returns whether no part of the character is skinned, or morphed just now.
    pub fn is_rigid(figure: &Figure) -> bool {
        (0..figure.model().surfaces().len()).all(|surface| figure.placement(surface).is_some())
    }

    pub fn new(parent: &mut SceneNode3d, model: &Model) -> Self {
        let mut whole = parent.add_group();
        let parts = model.surfaces().iter().map(|surface| {
            let corners = || surface.positions.iter().copied();
            let size = corners().fold(Vec3::MIN, Vec3::max) - corners().fold(Vec3::MAX, Vec3::min);
            let [fine, coarse] = [surface.triangles.clone(), coarsened(surface)].map(|triangles| Mesh {
                skin: GpuSkin::new(surface, &triangles),
                batch: Batch::new(&mut whole, build(surface, triangles, WHITE)),
            });
            Part { fine, coarse, size }
        });
        Self { parts: parts.collect(), model: model.clone(), whole, members: 0 }
    }

    /// Adds a character that is `distance` metres from the camera. A rigid part that is morphed just now is left
    /// out.
    pub fn add(&mut self, figure: &Figure, tint: Linear, distance: f32) {
        self.members += 1;
        for (index, (part, surface)) in self.parts.iter_mut().zip(self.model.surfaces()).enumerate() {
            let is_seen = |matrix: &Mat4| matrix.transform_vector3(part.size).length() > MIN_ANGLE * distance;
            let Mesh { batch, skin } = if distance < COARSE_FROM { &mut part.fine } else { &mut part.coarse };
            let matrix = match skin {
                Some(skin) => skin.add(figure, index).then_some(Mat4::IDENTITY),
                None => figure.placement(index).filter(is_seen),
            };
            if let Some(matrix) = matrix {
                batch.add(matrix, if surface.material.is_tinted { tint } else { WHITE });
            }
        }
    }

    /// Shows the characters that have been added since the last call, and returns whether there were any. If there were
    /// none, the crowd's nodes are removed from the scene.
    pub fn show(&mut self) -> bool {
        for part in &mut self.parts {
            part.fine.show();
            part.coarse.show();
        }
        let has_members = std::mem::take(&mut self.members) > 0;
        if !has_members {
            self.whole.remove();
        }
        has_members
    }
}

/// Returns a simplified mesh, with fewer triangles over the same vertices.
fn coarsened(Surface { positions, triangles, .. }: &Surface) -> Vec<[u32; 3]> {
    // A mesh is never simplified across a seam, so vertices at the same position are welded first.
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
