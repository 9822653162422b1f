//! Reads an FBX file's meshes, with their skins, morphs and materials.

use std::collections::BTreeMap;

use glam::{Mat4, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::convert::{finite, matrix, node_index, vector};
use crate::config::composed;
use crate::gltf::{Bytes, Fetch, Material, MemoryBudget, Morph, Skin, Surface, fetch_texture};

pub(super) struct MeshReader<'a, 'f> {
    budget: &'a MemoryBudget,
    fetch: Fetch<'f>,
    /// The image of each texture that has been asked for, by the texture's index.
    images: BTreeMap<u32, Option<Bytes>>,
    pub(super) surfaces: Vec<Surface>,
    pub(super) skins: Vec<Skin>,
    pub(super) warnings: Vec<String>,
}

pub(super) fn morph_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.into_iter().flat_map(|deformer| &deformer.channels)
}

/// Returns a morph's name without the name of its deformer, which Maya puts in front.
pub(super) fn morph_name(channel: &ufbx::BlendChannel) -> String {
    let name = &*channel.element.name;
    let shape = channel.target_shape.as_ref().map(|shape| &*shape.element.name);
    composed(shape.filter(|shape| name.ends_with(&format!(".{shape}"))).unwrap_or(name)).into()
}

/// Returns an attribute's value at a corner, or `None` if the mesh lacks the attribute.
fn at<T: Copy>(values: &[T], indices: &[u32], corner: u32) -> Option<T> {
    values.get(*indices.get(corner as usize)? as usize).copied()
}

impl<'a, 'f> MeshReader<'a, 'f> {
    pub(super) fn new(budget: &'a MemoryBudget, fetch: Fetch<'f>) -> Self {
        Self {
            budget,
            fetch,
            images: BTreeMap::new(),
            surfaces: Vec::new(),
            skins: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Adds a surface for each material of a node's mesh.
    pub(super) fn read(&mut self, node: &ufbx::Node) -> Result<(), String> {
        let Some((mesh, index)) = node.mesh.as_deref().zip(node_index(node)) else { return Ok(()) };
        let deformer = mesh.skin_deformers.first().filter(|deformer| !deformer.clusters.is_empty());
        let skin = deformer.map(|deformer| self.read_skin(deformer, index)).transpose()?;
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            self.budget.spend::<[Vec3; 4]>(part.num_triangles)?;
            let (mut surface, vertices) = geometry(mesh, part);
            surface.node = index;
            if let Some((deformer, (skin, joint_of_cluster))) = deformer.zip(skin.as_ref()) {
                surface.skin = Some(*skin);
                surface.set_influences(
                    4,
                    vertices.iter().map(|&vertex| {
                        let own = deformer
                            .vertices
                            .get(vertex as usize)
                            .map(|it| (it.weight_begin, it.num_weights));
                        let (first, count) = own.unwrap_or_default();
                        let weights = deformer.weights.iter().skip(first as usize).take(count as usize);
                        weights.filter_map(|it| {
                            Some((*joint_of_cluster.get(it.cluster_index as usize)?, finite(it.weight)))
                        })
                    }),
                );
            }
            surface.morphs = self.morphs(mesh, &vertices)?;
            surface.material =
                self.material(node.materials.get(part.index as usize).map(|it| &**it), &surface);
            self.budget.spend::<u8>(surface.bytes())?;
            self.surfaces.push(surface);
        }
        Ok(())
    }

    /// Adds a skin. Returns the skin's index, and the index of each cluster's joint, since clusters may share a bone.
    fn read_skin(
        &mut self,
        deformer: &ufbx::SkinDeformer,
        mesh_node: usize,
    ) -> Result<(usize, Vec<u16>), String> {
        self.budget.spend::<Mat4>(deformer.clusters.len())?;
        let (mut joints, mut joint_of_node) = (Vec::new(), FxHashMap::default());
        let joint_of_cluster = deformer.clusters.iter().take(usize::from(u16::MAX)).map(|cluster| {
            let node = cluster.bone_node.as_deref().and_then(node_index).unwrap_or(mesh_node);
            *joint_of_node.entry(node).or_insert_with(|| {
                joints.push((node, matrix(cluster.geometry_to_bone)));
                (joints.len() - 1) as u16
            })
        });
        let joint_of_cluster = joint_of_cluster.collect();
        self.skins.push(Skin(joints));
        Ok((self.skins.len() - 1, joint_of_cluster))
    }

    /// Returns the morphs of a surface whose vertices are copies of these `vertices` of the mesh.
    fn morphs(&self, mesh: &ufbx::Mesh, vertices: &[u32]) -> Result<Vec<Morph>, String> {
        let morphs = morph_channels(mesh).map(|channel| {
            let Some(shape) = &channel.target_shape else { return Ok(Morph::default()) };
            self.budget.spend::<u32>(vertices.len() + shape.num_offsets)?;
            let offsets = shape
                .offset_vertices
                .iter()
                .copied()
                .zip(shape.position_offsets.iter().map(|&it| vector(it)));
            let offsets: FxHashMap<u32, Vec3> = offsets.filter(|&(_, offset)| offset != Vec3::ZERO).collect();
            let moved = (0..)
                .zip(vertices)
                .filter_map(|(own, vertex)| Some((own, *offsets.get(vertex)?, Vec3::ZERO)));
            let moved: Vec<_> = moved.collect();
            self.budget.spend::<u8>(size_of_val(&moved[..])).map(|()| Morph(moved))
        });
        morphs.collect()
    }

    fn material(&mut self, material: Option<&ufbx::Material>, surface: &Surface) -> Material {
        let Some(ufbx::Material { pbr, .. }) = material else { return Material::plain([1.0; 3]) };
        let texture =
            pbr.base_color.texture.as_deref().map(|it| it.file_textures.first().map_or(it, |file| file));
        let image = texture.and_then(|texture| self.image(texture));
        let ufbx::Vec4 { x, y, z, .. } = pbr.base_color.value_vec4;
        // In FBX a texture takes the place of the colour.
        let color =
            if image.is_none() && pbr.base_color.has_value { [x, y, z].map(finite) } else { [1.0; 3] };
        let is_cut_out = pbr.opacity.texture.is_some()
            || material.is_some_and(|it| it.fbx.transparency_color.texture.is_some());
        Material {
            texture: image.zip(surface.uv_sets.first().cloned()),
            cutoff: is_cut_out.then_some(0.5),
            is_double_sided: is_cut_out,
            ..Material::plain(color)
        }
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Option<Bytes> {
        let image = self.images.entry(texture.element.typed_id).or_insert_with(|| {
            if !texture.content.is_empty() {
                return self
                    .budget
                    .spend::<u8>(texture.content.len())
                    .ok()
                    .map(|()| Bytes::from(&*texture.content));
            }
            let path = [&*texture.relative_filename, &*texture.filename]
                .into_iter()
                .find(|path| !path.is_empty())?;
            fetch_texture(path, self.fetch).map_err(|cause| self.warnings.push(cause)).ok()
        });
        image.clone()
    }
}

/// Returns the triangles of one material, and the mesh's vertex for each vertex of the surface. FBX keeps attributes for
/// each corner of a face, so corners that are alike are welded.
fn geometry(mesh: &ufbx::Mesh, part: &ufbx::MeshPart) -> (Surface, Vec<u32>) {
    let mut surface = Surface::default();
    let (mut vertices, mut uvs) = (Vec::new(), Vec::new());
    let mut welded = FxHashMap::default();
    let mut corners = Vec::new();
    for &face in part.face_indices.iter().filter_map(|&face| mesh.faces.get(face as usize)) {
        let count = ufbx::triangulate_face_vec(&mut corners, mesh, face) as usize;
        for triangle in corners.as_chunks::<3>().0.iter().take(count) {
            let triangle = triangle.map(|corner| {
                let ufbx::Mesh { vertex_position, vertex_normal, vertex_uv, vertex_color, .. } = mesh;
                let vertex = mesh.vertex_indices.get(corner as usize).copied().unwrap_or(0);
                let normal =
                    at(&vertex_normal.values, &vertex_normal.indices, corner).map_or(Vec3::Y, vector);
                let uv = at(&vertex_uv.values, &vertex_uv.indices, corner)
                    .map_or([0.0; 2], |it| [it.x, 1.0 - it.y].map(finite));
                let color = at(&vertex_color.values, &vertex_color.indices, corner);
                let color = color.map_or([1.0; 4], |it| [it.x, it.y, it.z, it.w].map(finite));
                let key = (
                    vertex,
                    normal.to_array().map(f32::to_bits),
                    uv.map(f32::to_bits),
                    color.map(f32::to_bits),
                );
                *welded.entry(key).or_insert_with(|| {
                    let position = at(&vertex_position.values, &vertex_position.indices, corner);
                    surface.positions.push(position.map_or(Vec3::ZERO, vector));
                    surface.normals.push(normal.normalize_or(Vec3::Y));
                    surface.colors.push(color);
                    uvs.push(Vec2::from(uv));
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                })
            });
            surface.triangles.push(triangle);
        }
    }
    surface.uv_sets.extend(mesh.vertex_uv.exists.then_some(uvs));
    if surface.colors.iter().all(|&color| color == [1.0; 4]) {
        surface.colors = Vec::new();
    }
    (surface, vertices)
}
