//! Triangle meshes, with their skins and morphs.

use glam::{Mat3, Mat4, Vec2, Vec3};
use smallvec::SmallVec;

use super::material::Material;

/// The most joints that move one vertex. Lighter influences are dropped.
const MAX_INFLUENCES: usize = 8;

/// A part of a [`Model`](crate::Model) that is drawn with one material.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Surface {
    /// The position of each vertex, before any skinning or morphing.
    pub positions: Vec<Vec3>,
    /// The normal of each vertex.
    pub normals: Vec<Vec3>,
    /// Each triangle's corners, as indices into `positions`.
    pub triangles: Vec<[u32; 3]>,
    /// The material that the surface is drawn with.
    pub material: Material,
    /// The linear red, green, blue and alpha of each vertex, which multiply the material's colour. Most surfaces have none.
    pub colors: Vec<[f32; 4]>,
    pub(crate) node: usize,
    pub(crate) uv_sets: Vec<Vec<Vec2>>,
    pub(crate) skin: Option<usize>,
    /// For each vertex of a skinned surface, four or eight indices into the skin's joints, with weights that sum to 1.
    pub(crate) influences: Vec<(u16, f32)>,
    /// One morph for each morph name of the surface's node.
    pub(crate) morphs: Vec<Morph>,
}

/// A morph target: the index of each vertex that moves, with the offsets of its position and its normal.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Morph(pub(crate) Vec<(u32, Vec3, Vec3)>);

/// The node of each joint, with the joint's inverse bind matrix.
#[derive(Clone)]
pub(crate) struct Skin(pub(crate) Vec<(usize, Mat4)>);

impl Surface {
    /// Returns the joints that move each vertex, with weights that sum to 1. A surface without a skin has no such lists.
    /// [`Figure::skin_matrix`](crate::Figure::skin_matrix) gives each joint's matrix.
    pub fn influences_by_vertex(&self) -> std::slice::Chunks<'_, (u16, f32)> {
        self.influences.chunks((self.influences.len() / self.positions.len().max(1)).max(1))
    }

    /// Sets the influences from each vertex's joints and weights, which may be in any order and have any sum. Each vertex
    /// gets room for at least `slots` influences.
    pub(crate) fn set_influences<I: Iterator<Item = (u16, f32)>>(
        &mut self,
        slots: usize,
        vertices: impl Iterator<Item = I>,
    ) {
        let heaviest_first = vertices.map(|influences| {
            let mut merged = SmallVec::<[(u16, f32); 4]>::new();
            for (joint, weight) in influences.filter(|&(_, weight)| weight > 0.0).take(8 * MAX_INFLUENCES) {
                match merged.iter_mut().find(|known| known.0 == joint) {
                    Some(known) => known.1 += weight,
                    None => merged.push((joint, weight)),
                }
            }
            merged.sort_by(|a, b| b.1.total_cmp(&a.1));
            merged.truncate(MAX_INFLUENCES);
            // A vertex with no weight on any joint would collapse to the origin.
            if merged.is_empty() {
                merged.push((0, 1.0));
            }
            merged
        });
        let vertices: Vec<_> = heaviest_first.collect();
        let width = vertices
            .iter()
            .map(SmallVec::len)
            .fold(slots.min(MAX_INFLUENCES), usize::max)
            .next_multiple_of(4);
        let padded = vertices.into_iter().flat_map(|influences| {
            let sum: f32 = influences.iter().map(|it| it.1).sum();
            let shares = influences.into_iter().map(move |(joint, weight)| (joint, weight / sum));
            shares.chain(std::iter::repeat((0, 0.0))).take(width)
        });
        self.influences = padded.collect();
    }

    pub(crate) fn smooth_normals(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.positions[corner as usize]);
            for &corner in triangle {
                sums[corner as usize] += (b - a).cross(c - a);
            }
        }
        self.normals = sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect();
    }

    /// Returns one surface that has a copy of this surface for each matrix.
    pub(crate) fn instanced(&self, matrices: &[Mat4]) -> Self {
        let copies = matrices.len();
        let texture = self.material.texture.as_ref().map(|(image, uvs)| (image.clone(), uvs.repeat(copies)));
        let mut all = Self {
            material: Material { texture, ..self.material.clone() },
            colors: self.colors.repeat(copies),
            node: self.node,
            uv_sets: self.uv_sets.iter().map(|uvs| uvs.repeat(copies)).collect(),
            skin: self.skin,
            influences: self.influences.repeat(copies),
            morphs: vec![Morph::default(); self.morphs.len()],
            ..Self::default()
        };
        for matrix in matrices {
            let first = all.positions.len() as u32;
            let for_normals = Mat3::from_mat4(*matrix).inverse().transpose();
            all.positions.extend(self.positions.iter().map(|&position| matrix.transform_point3(position)));
            all.normals
                .extend(self.normals.iter().map(|&normal| (for_normals * normal).normalize_or(Vec3::Y)));
            let is_mirrored = matrix.determinant() < 0.0;
            let wound =
                self.triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
            all.triangles.extend(wound.map(|triangle| triangle.map(|corner| first + corner)));
            for (copy, Morph(offsets)) in all.morphs.iter_mut().zip(&self.morphs) {
                let moved = offsets
                    .iter()
                    .map(|&(vertex, by, normal)| (first + vertex, matrix.transform_vector3(by), normal));
                copy.0.extend(moved);
            }
        }
        all
    }

    /// Returns about how many bytes the surface takes.
    pub(crate) fn bytes(&self) -> usize {
        let morphs = self.morphs.iter().map(|Morph(offsets)| size_of::<Morph>() + size_of_val(&offsets[..]));
        let vertex = 2 * size_of::<Vec3>() + (self.uv_sets.len() + 1) * size_of::<Vec2>();
        size_of::<Self>()
            + vertex * self.positions.len()
            + size_of_val(&self.triangles[..])
            + size_of_val(&self.colors[..])
            + size_of_val(&self.influences[..])
            + morphs.sum::<usize>()
    }
}
