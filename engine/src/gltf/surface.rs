//! Reads triangle meshes, with their skins, morphs and materials.

use glam::{Affine2, Mat4, Vec2, Vec3};

use super::file::{Bytes, GltfFile, damaged};
use super::json::{JsonInteger, float_array, read_leniently};
use super::schema::{
    AttributesJson, MaterialJson, PrimitiveJson, RetainedJson, TextureInfoJson, TextureJson,
};
use super::tree::Tree;

const MAX_VERTICES: usize = 15_000_000;

// These are the values of a primitive's `mode` that have triangles.
const TRIANGLES: usize = 4;
const TRIANGLE_STRIP: usize = 5;
const TRIANGLE_FAN: usize = 6;

/// A part of a [`Model`](crate::Model) that is drawn with one material.
#[derive(Default)]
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
    pub(crate) node: usize,
    pub(crate) uv_sets: Vec<Vec<Vec2>>,
    pub(crate) colors: Vec<[f32; 4]>,
    pub(crate) skin: Option<usize>,
    /// For each vertex of a skinned surface, indices into the skin's joints, with weights that sum to 1.
    pub(crate) influences: Vec<[(u16, f32); 4]>,
    /// One morph for each morph name of the surface's node.
    pub(crate) morphs: Vec<Morph>,
}

/// A morph target: the index of each vertex that moves, with the offsets of its position and its normal.
#[derive(Default)]
pub(crate) struct Morph(pub(crate) Vec<(u32, Vec3, Vec3)>);

/// The node of each joint, with the joint's inverse bind matrix.
pub(crate) struct Skin(pub(crate) Vec<(usize, Mat4)>);

/// The subset of a glTF material that a simple viewer draws.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Material {
    /// The base colour, as linear red, green, blue and alpha.
    pub color: [f32; 4],
    /// The bytes of a PNG, JPEG or WebP file, and the texture coordinates of each vertex.
    pub texture: Option<(std::sync::Arc<[u8]>, Vec<Vec2>)>,
    /// The alpha below which a pixel is not drawn, or `None` if the material is opaque.
    pub cutoff: Option<f32>,
    /// Whether the back faces of triangles are drawn.
    pub is_double_sided: bool,
    /// Whether the colour is drawn without lighting.
    pub is_unlit: bool,
    /// Whether the colour is to be multiplied by the agent's colour, as for the built-in character's clothes.
    pub is_tinted: bool,
    /// The index of the material in the file.
    pub(crate) index: Option<usize>,
}

impl Skin {
    pub(super) fn read_all(file: &GltfFile, tree: &Tree) -> Result<Vec<Self>, String> {
        let skins = file.json.skins.iter().map(|skin| {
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
    pub(super) fn read_all(
        file: &GltfFile,
        tree: &Tree,
        skins: &[Skin],
        images: &[Bytes],
    ) -> Result<Vec<Self>, String> {
        let mut surfaces = Vec::new();
        let mut vertex_count = 0;
        for &node in &tree.order {
            let node_json = &file.json.nodes[node];
            let Some(mesh) = node_json.mesh.item_of(&file.json.meshes) else { continue };
            for primitive in &mesh.primitives {
                let mut surface = Self::read(file, primitive, node)?;
                if surface.triangles.is_empty() {
                    continue;
                }
                if let Some(skin) = node_json.skin.get().filter(|&skin| skin < skins.len())
                    && primitive.attributes.joints() != JsonInteger::Absent
                {
                    surface.read_influences(file, &primitive.attributes, skins[skin].0.len())?;
                    surface.skin = Some(skin);
                }
                for morph in 0..tree.nodes[node].morphs.len() {
                    surface.morphs.push(match primitive.targets.get(morph) {
                        Some(target) => surface.read_morph(file, target)?,
                        None => Morph::default(),
                    });
                }
                surface.material = surface.read_material(&file.retained, primitive.material, images);
                vertex_count += surface.positions.len();
                if vertex_count > MAX_VERTICES {
                    return Err(format!(
                        "it has more than {MAX_VERTICES} vertices; export a simpler version"
                    ));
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
        let joints = self.per_vertex::<4>(file, attributes.joints(), 0.0)?;
        let weights = self.per_vertex::<4>(file, attributes.weights(), 0.0)?;
        let influences = joints.into_iter().zip(weights).map(|(joints, weights)| {
            let mut merged = [(0_u16, 0.0_f32); 4];
            for (index, weight) in joints.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                let slot = merged.iter_mut().find(|slot| slot.1 == 0.0 || f32::from(slot.0) == index)?;
                *slot = (index as u16, slot.1 + weight);
            }
            // A vertex with no weight on any joint would collapse to the origin.
            let sum: f32 = merged.iter().map(|slot| slot.1).sum();
            let merged = if sum > 0.0 {
                merged.map(|(index, weight)| (index, weight / sum))
            } else {
                [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]
            };
            merged.iter().all(|slot| usize::from(slot.0) < joint_count).then_some(merged)
        });
        let influences =
            influences.collect::<Option<Vec<_>>>().filter(|all| all.len() == self.positions.len());
        self.influences = influences.ok_or_else(|| damaged("a vertex names a joint that its skin lacks"))?;
        Ok(())
    }

    fn read_morph(&self, file: &GltfFile, target: &AttributesJson) -> Result<Morph, String> {
        let positions = self.per_vertex(file, target.position(), 0.0)?;
        let normals = self.per_vertex(file, target.normal(), 0.0)?;
        let moved = positions.into_iter().zip(0..).filter(|&(position, _)| position != [0.0; 3]);
        let normal = |vertex: u32| normals.get(vertex as usize).map_or(Vec3::ZERO, |&normal| normal.into());
        Ok(Morph(moved.map(|(position, vertex)| (vertex, position.into(), normal(vertex))).collect()))
    }

    fn read_material(&self, json: &RetainedJson, index: JsonInteger, images: &[Bytes]) -> Material {
        let raw = index.item_of(&json.materials).filter(|raw| raw.is_object());
        let material: MaterialJson = raw.map(read_leniently).unwrap_or_default();
        let pbr = &material.pbr_metallic_roughness;
        Material {
            color: float_array(&pbr.base_color_factor).unwrap_or([1.0; 4]),
            texture: self.read_texture(json, &pbr.base_color_texture, images),
            cutoff: matches!(material.alpha_mode.as_str(), "MASK" | "BLEND")
                .then(|| material.alpha_cutoff.get().unwrap_or(0.5)),
            is_double_sided: material.double_sided,
            is_unlit: material.extensions.unlit.is_object(),
            is_tinted: false,
            index: raw.and(index.get()),
        }
    }

    fn read_texture(
        &self,
        json: &RetainedJson,
        info: &TextureInfoJson,
        images: &[Bytes],
    ) -> Option<(Bytes, Vec<Vec2>)> {
        let texture: TextureJson = read_leniently(info.index.item_of(&json.textures)?);
        let image = texture.extensions.webp.source.get().or(texture.source.get())?;
        let transform = &info.extensions.transform;
        let mapping = Affine2::from_scale_angle_translation(
            float_array(&transform.scale).map_or(Vec2::ONE, Vec2::from),
            -transform.rotation.get().unwrap_or(0.0),
            float_array(&transform.offset).map_or(Vec2::ZERO, Vec2::from),
        );
        let uvs = self.uv_sets.get(transform.tex_coord.get().or(info.tex_coord.get()).unwrap_or(0))?;
        Some((images.get(image)?.clone(), uvs.iter().map(|&uv| mapping.transform_point2(uv)).collect()))
    }
}
