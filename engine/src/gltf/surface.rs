//! Triangles, with their skins, morphs and materials.

use glam::{Affine2, Mat4, Vec2, Vec3};
use serde_json::Value;

use super::document::{Bytes, Document, damaged, list, number, numbers, text, whole};
use super::tree::Tree;

const MAX_VERTICES: usize = 15_000_000;

/// Part of a [`Model`](crate::Model).
#[derive(Default)]
#[non_exhaustive]
pub struct Surface {
    /// Before any skinning or morphing.
    pub positions: Vec<Vec3>,
    /// One for each position.
    pub normals: Vec<Vec3>,
    /// Indices of positions.
    pub triangles: Vec<[u32; 3]>,
    /// How it looks.
    pub material: Material,
    pub(crate) node: usize,
    pub(crate) uv_sets: Vec<Vec<Vec2>>,
    pub(crate) colors: Vec<[f32; 4]>,
    pub(crate) skin: Option<usize>,
    /// For each vertex of a skinned surface: places in the skin, with weights that make 1.
    pub(crate) influences: Vec<[(u16, f32); 4]>,
    /// As many as its node has names for.
    pub(crate) morphs: Vec<Morph>,
}

/// The vertices that it moves, each with what it adds to position and normal.
#[derive(Default)]
pub(crate) struct Morph(pub(crate) Vec<(u32, Vec3, Vec3)>);

/// Joints, each with its inverse bind matrix.
pub(crate) struct Skin(pub(crate) Vec<(usize, Mat4)>);

/// As much of a glTF material as a simple viewer draws.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Material {
    /// Linear red, green, blue and alpha.
    pub color: [f32; 4],
    /// A PNG, JPEG or WebP file, and where on it each vertex lies.
    pub texture: Option<(std::sync::Arc<[u8]>, Vec<Vec2>)>,
    /// The alpha below which it is not drawn, if it has holes.
    pub cutoff: Option<f32>,
    /// Whether the backs of its triangles show.
    pub is_double_sided: bool,
    /// Whether it shows its colour in any light.
    pub is_unlit: bool,
    /// Whether the colour is to be multiplied by the agent's own, as for the built-in character's clothes.
    pub is_tinted: bool,
    /// Among the file's.
    pub(crate) index: Option<usize>,
}

impl Skin {
    pub(super) fn read_all(document: &Document, tree: &Tree) -> Result<Vec<Self>, String> {
        let skins = list(&document.json["skins"]).iter().map(|skin| {
            let unbinds = match &skin["inverseBindMatrices"] {
                Value::Null => Vec::new(),
                accessor => document.elements::<16>(accessor, 0.0)?,
            };
            let joints = list(&skin["joints"]).iter().enumerate().map(|(place, joint)| {
                let unbind = unbinds.get(place).map_or(Mat4::IDENTITY, Mat4::from_cols_array);
                Some((whole(joint).filter(|&node| node < tree.nodes.len())?, unbind))
            });
            joints.collect::<Option<_>>().map(Self).ok_or_else(|| damaged("a skin's joint does not exist"))
        });
        skins.collect()
    }
}

impl Surface {
    pub(super) fn read_all(
        document: &Document,
        tree: &Tree,
        skins: &[Skin],
        images: &[Bytes],
    ) -> Result<Vec<Self>, String> {
        let (mut surfaces, mut vertices) = (Vec::new(), 0);
        for &node in &tree.order {
            let written = &document.json["nodes"][node];
            let Some(mesh) = whole(&written["mesh"]) else { continue };
            for primitive in list(&document.json["meshes"][mesh]["primitives"]) {
                let mut surface = Self::read(document, primitive, node)?;
                if surface.triangles.is_empty() {
                    continue;
                }
                let skin = whole(&written["skin"]).and_then(|skin| Some((skin, skins.get(skin)?.0.len())));
                if let Some(skin) = skin.filter(|_| !primitive["attributes"]["JOINTS_0"].is_null()) {
                    surface.read_influences(document, &primitive["attributes"], skin)?;
                }
                for morph in 0..tree.nodes[node].morphs.len() {
                    surface.morphs.push(surface.read_morph(document, &primitive["targets"][morph])?);
                }
                surface.material = surface.read_material(&document.json, &primitive["material"], images);
                vertices += surface.positions.len();
                if vertices > MAX_VERTICES {
                    return Err(format!(
                        "it has more than {MAX_VERTICES} vertices; export a simpler version"
                    ));
                }
                surfaces.push(surface);
            }
        }
        Ok(surfaces)
    }

    fn read(document: &Document, primitive: &Value, node: usize) -> Result<Self, String> {
        let attributes = &primitive["attributes"];
        let positions =
            document.elements(&attributes["POSITION"], 0.0)?.into_iter().map(Vec3::from).collect();
        let mut surface = Self { node, positions, ..Self::default() };
        let order: Vec<u32> = match &primitive["indices"] {
            Value::Null => (0..surface.positions.len() as u32).collect(),
            accessor => document.numbers(accessor)?.0.into_iter().map(|index| index as u32).collect(),
        };
        if order.iter().any(|&index| index as usize >= surface.positions.len()) {
            return Err(damaged("a face names a vertex that does not exist"));
        }
        let strip =
            |(index, &[a, b, c]): (usize, &[u32; 3])| if index % 2 == 0 { [a, b, c] } else { [b, a, c] };
        surface.triangles = match whole(&primitive["mode"]) {
            None | Some(4) => order.as_chunks().0.to_vec(),
            Some(5) => order.array_windows().enumerate().map(strip).collect(),
            Some(6) => order.array_windows().skip(1).map(|&[b, c]| [order[0], b, c]).collect(),
            _ => Vec::new(),
        };
        let normals = surface.per_vertex(document, &attributes["NORMAL"], 0.0)?;
        surface.normals =
            normals.into_iter().map(|normal| Vec3::from(normal).normalize_or(Vec3::Y)).collect();
        if surface.normals.is_empty() {
            surface.smooth_normals();
        }
        surface.colors = surface.per_vertex(document, &attributes["COLOR_0"], 1.0)?;
        for set in (0..).map(|set| &attributes[format!("TEXCOORD_{set}")]).take_while(|set| !set.is_null()) {
            surface
                .uv_sets
                .push(surface.per_vertex(document, set, 0.0)?.into_iter().map(Vec2::from).collect());
        }
        Ok(surface)
    }

    pub(crate) fn smooth_normals(&mut self) {
        let mut sums = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|corner| self.positions[corner as usize]);
            triangle.iter().for_each(|&corner| sums[corner as usize] += (b - a).cross(c - a));
        }
        self.normals = sums.into_iter().map(|sum| sum.normalize_or(Vec3::Y)).collect();
    }

    /// Empty if the accessor is left out.
    fn per_vertex<const N: usize>(
        &self,
        document: &Document,
        accessor: &Value,
        fill: f32,
    ) -> Result<Vec<[f32; N]>, String> {
        if accessor.is_null() {
            return Ok(Vec::new());
        }
        let elements =
            Some(document.elements(accessor, fill)?).filter(|all| all.len() == self.positions.len());
        elements.ok_or_else(|| damaged("a mesh's arrays differ in length"))
    }

    fn read_influences(
        &mut self,
        document: &Document,
        attributes: &Value,
        (skin, joints): (usize, usize),
    ) -> Result<(), String> {
        let places = self.per_vertex::<4>(document, &attributes["JOINTS_0"], 0.0)?;
        let weights = self.per_vertex::<4>(document, &attributes["WEIGHTS_0"], 0.0)?;
        let influences = places.into_iter().zip(weights).map(|(places, weights)| {
            let mut merged = [(0_u16, 0.0_f32); 4];
            for (place, weight) in places.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0) {
                let slot = merged.iter_mut().find(|slot| slot.1 == 0.0 || f32::from(slot.0) == place)?;
                *slot = (place as u16, slot.1 + weight);
            }
            // A vertex that nothing holds would collapse to the origin.
            let sum: f32 = merged.iter().map(|slot| slot.1).sum();
            let merged = if sum > 0.0 {
                merged.map(|(place, weight)| (place, weight / sum))
            } else {
                [(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]
            };
            merged.iter().all(|slot| usize::from(slot.0) < joints).then_some(merged)
        });
        let influences =
            influences.collect::<Option<Vec<_>>>().filter(|all| all.len() == self.positions.len());
        self.influences = influences.ok_or_else(|| damaged("a vertex names a joint that its skin lacks"))?;
        self.skin = Some(skin);
        Ok(())
    }

    fn read_morph(&self, document: &Document, target: &Value) -> Result<Morph, String> {
        let positions = self.per_vertex(document, &target["POSITION"], 0.0)?;
        let normals = self.per_vertex(document, &target["NORMAL"], 0.0)?;
        let moved = positions.into_iter().zip(0..).filter(|&(position, _)| position != [0.0; 3]);
        let normal = |vertex: u32| normals.get(vertex as usize).map_or(Vec3::ZERO, |&normal| normal.into());
        Ok(Morph(moved.map(|(position, vertex)| (vertex, position.into(), normal(vertex))).collect()))
    }

    fn read_material(&self, json: &Value, index: &Value, images: &[Bytes]) -> Material {
        let index = whole(index).filter(|&index| json["materials"][index].is_object());
        let material = index.map_or(&Value::Null, |index| &json["materials"][index]);
        let base = &material["pbrMetallicRoughness"];
        Material {
            color: numbers(&base["baseColorFactor"]).unwrap_or([1.0; 4]),
            texture: self.read_texture(json, &base["baseColorTexture"], images),
            cutoff: matches!(text(&material["alphaMode"]), "MASK" | "BLEND")
                .then(|| number(&material["alphaCutoff"]).unwrap_or(0.5)),
            is_double_sided: material["doubleSided"] == true,
            is_unlit: material["extensions"]["KHR_materials_unlit"].is_object(),
            is_tinted: false,
            index,
        }
    }

    fn read_texture(&self, json: &Value, slot: &Value, images: &[Bytes]) -> Option<(Bytes, Vec<Vec2>)> {
        let texture = &json["textures"][whole(&slot["index"])?];
        let image =
            whole(&texture["extensions"]["EXT_texture_webp"]["source"]).or(whole(&texture["source"]))?;
        let shift = &slot["extensions"]["KHR_texture_transform"];
        let mapping = Affine2::from_scale_angle_translation(
            numbers(&shift["scale"]).map_or(Vec2::ONE, Vec2::from),
            -number(&shift["rotation"]).unwrap_or(0.0),
            numbers(&shift["offset"]).map_or(Vec2::ZERO, Vec2::from),
        );
        let uvs = self.uv_sets.get(whole(&shift["texCoord"]).or(whole(&slot["texCoord"])).unwrap_or(0))?;
        Some((images.get(image)?.clone(), uvs.iter().map(|&uv| mapping.transform_point2(uv)).collect()))
    }
}
