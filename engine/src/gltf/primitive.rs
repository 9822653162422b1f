//! Reads a glTF file's primitives and skins.

use glam::{Mat4, Quat, Vec2, Vec3};

use super::file::{Bytes, GltfFile, damaged};
use super::json::JsonInteger;
use super::material::Material;
use super::schema::{AttributesJson, PrimitiveJson};
use super::surface::{Morph, Skin, Surface};
use super::tree::{Tree, normalize_or_identity};

// These are the values of a primitive's `mode` that have triangles.
const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

impl Skin {
    pub(super) fn read_all(file: &GltfFile, tree: &Tree) -> Result<Vec<Self>, String> {
        let skins = file.json.skins.iter().map(|skin| {
            file.budget.spend::<Mat4>(skin.joints.len())?;
            let inverse_binds = match skin.inverse_bind_matrices {
                JsonInteger::Absent => Vec::new(),
                accessor => file.elements::<16>(accessor, 0.0)?,
            };
            let joints = skin.joints.iter().enumerate().map(|(index, joint)| {
                let inverse_bind = inverse_binds.get(index).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
                Some((joint.get().filter(|&node| node < tree.nodes.len())?, inverse_bind))
            });
            joints.collect::<Option<_>>().map(Self).ok_or_else(|| damaged("a skin's joint does not exist"))
        });
        skins.collect()
    }
}

impl Surface {
    /// Reads the surfaces of the visible nodes. The cause of each missing texture is added to `warnings`.
    pub(super) fn read_all(
        file: &GltfFile,
        tree: &Tree,
        skins: &[Skin],
        images: &[Result<Bytes, String>],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Self>, String> {
        let mut surfaces = Vec::new();
        let is_hidden = |node: usize| file.json.nodes[node].extensions.visibility.visible == Some(false);
        for &node in &tree.order {
            let node_json = &file.json.nodes[node];
            let mesh = node_json.mesh.item_of(&file.json.meshes);
            let Some(mesh) = mesh.filter(|_| !tree.ancestry(node).any(is_hidden)) else { continue };
            let instances = read_instances(file, &node_json.extensions.instancing.attributes)?;
            file.budget.spend::<Self>(mesh.primitives.len())?;
            for primitive in
                mesh.primitives.iter().filter(|it| it.attributes.position() != JsonInteger::Absent)
            {
                let mut surface = Self::read(file, primitive, node)?;
                if surface.triangles.is_empty() {
                    continue;
                }
                if let Some(skin) = node_json.skin.get().filter(|&skin| skin < skins.len())
                    && primitive.attributes.influence_sets().next().is_some()
                {
                    surface.read_influences(file, &primitive.attributes, skins[skin].0.len())?;
                    surface.skin = Some(skin);
                }
                file.budget.spend::<Morph>(tree.nodes[node].morphs.len())?;
                for morph in 0..tree.nodes[node].morphs.len() {
                    surface.morphs.push(match primitive.targets.get(morph) {
                        Some(target) => surface.read_morph(file, target)?,
                        None => Morph::default(),
                    });
                }
                surface.material =
                    Material::read(&file.retained, primitive.material, images, &surface.uv_sets, warnings);
                if !instances.is_empty() {
                    file.budget.spend::<u8>(surface.bytes().saturating_mul(instances.len()))?;
                    surface = surface.instanced(&instances);
                }
                surfaces.push(surface);
            }
        }
        Ok(surfaces)
    }

    fn read(file: &GltfFile, primitive: &PrimitiveJson, node: usize) -> Result<Self, String> {
        let attributes = &primitive.attributes;
        let positions = file.elements(attributes.position(), 0.0)?.into_iter().map(Vec3::from).collect();
        let mut surface = Self { node, positions, ..Self::default() };
        let indices: Vec<u32> = match primitive.indices {
            JsonInteger::Absent => (0..surface.positions.len() as u32).collect(),
            accessor => file.numbers(accessor)?.0.into_iter().map(|index| index as u32).collect(),
        };
        if indices.iter().any(|&index| index as usize >= surface.positions.len()) {
            return Err(damaged("a face names a vertex that does not exist"));
        }
        let strip =
            |(index, &[a, b, c]): (usize, &[u32; 3])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] };
        surface.triangles = match primitive.mode.get() {
            None | Some(TRIANGLES) => indices.as_chunks().0.to_vec(),
            Some(TRIANGLE_STRIP) => indices.array_windows().enumerate().map(strip).collect(),
            Some(TRIANGLE_FAN) => indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect(),
            _ => Vec::new(),
        };
        let normals = surface.per_vertex(file, attributes.normal(), 0.0)?;
        surface.normals =
            normals.into_iter().map(|normal| Vec3::from(normal).normalize_or(Vec3::Y)).collect();
        if surface.normals.is_empty() {
            surface.smooth_normals();
        }
        surface.colors = surface.per_vertex(file, attributes.color(), 1.0)?;
        for set in attributes.uv_sets() {
            surface.uv_sets.push(surface.per_vertex(file, set, 0.0)?.into_iter().map(Vec2::from).collect());
        }
        Ok(surface)
    }

    /// Reads one element for each vertex. Returns no elements if the accessor is absent.
    fn per_vertex<const N: usize>(
        &self,
        file: &GltfFile,
        accessor: JsonInteger,
        fill: f32,
    ) -> Result<Vec<[f32; N]>, String> {
        if accessor == JsonInteger::Absent {
            return Ok(Vec::new());
        }
        let elements = Some(file.elements(accessor, fill)?).filter(|all| all.len() == self.positions.len());
        elements.ok_or_else(|| damaged("a mesh's arrays differ in length"))
    }

    fn read_influences(
        &mut self,
        file: &GltfFile,
        attributes: &AttributesJson,
        joint_count: usize,
    ) -> Result<(), String> {
        let mut sets = Vec::new();
        for [joints, weights] in attributes.influence_sets() {
            sets.push((self.per_vertex::<4>(file, joints, 0.0)?, self.per_vertex::<4>(file, weights, 0.0)?));
        }
        let sets = &sets;
        self.set_influences(
            4 * sets.len(),
            (0..self.positions.len()).map(|vertex| {
                let of_vertex = sets
                    .iter()
                    .filter_map(move |(joints, weights)| joints.get(vertex).zip(weights.get(vertex)));
                of_vertex
                    .flat_map(|(joints, &weights)| joints.map(|joint| joint as u16).into_iter().zip(weights))
            }),
        );
        let is_sound = sets.iter().all(|(_, weights)| !weights.is_empty())
            && self.influences.iter().all(|&(joint, _)| usize::from(joint) < joint_count);
        is_sound.then_some(()).ok_or_else(|| damaged("a vertex names a joint that its skin lacks"))
    }

    fn read_morph(&self, file: &GltfFile, target: &AttributesJson) -> Result<Morph, String> {
        let positions = self.per_vertex(file, target.position(), 0.0)?;
        let normals = self.per_vertex(file, target.normal(), 0.0)?;
        // Only the vertices that move are kept. An eighth of the cost of the whole arrays stays, and limits the time.
        file.budget.release((positions.len() + normals.len()) * size_of::<[f64; 3]>() / 8 * 7);
        file.budget
            .spend::<(u32, Vec3, Vec3)>(positions.iter().filter(|&&position| position != [0.0; 3]).count())?;
        let moved = positions.into_iter().zip(0..).filter(|&(position, _)| position != [0.0; 3]);
        let normal = |vertex: u32| normals.get(vertex as usize).map_or(Vec3::ZERO, |&normal| normal.into());
        Ok(Morph(moved.map(|(position, vertex)| (vertex, position.into(), normal(vertex))).collect()))
    }
}

/// Returns the matrix of each instance of a node's mesh, or none if the mesh is not instanced.
fn read_instances(file: &GltfFile, attributes: &AttributesJson) -> Result<Vec<Mat4>, String> {
    let read = |semantic: &str| match attributes.accessor(semantic) {
        JsonInteger::Absent => Ok(Vec::new()),
        accessor => file.elements::<4>(accessor, 0.0),
    };
    let (translations, rotations, scales) = (read("TRANSLATION")?, read("ROTATION")?, read("SCALE")?);
    let count = translations.len().max(rotations.len()).max(scales.len());
    file.budget.spend::<Mat4>(count)?;
    let matrices = (0..count).map(|index| {
        Mat4::from_scale_rotation_translation(
            scales.get(index).map_or(Vec3::ONE, |it| Vec3::from_slice(it)),
            rotations.get(index).map_or(Quat::IDENTITY, |&it| normalize_or_identity(Quat::from_array(it))),
            translations.get(index).map_or(Vec3::ZERO, |it| Vec3::from_slice(it)),
        )
    });
    Ok(matrices.collect())
}
