//! Materials and their textures.

use glam::{Affine2, Vec2};

use super::file::{Bytes, Fetch};
use super::json::{JsonInteger, float_array, read_leniently};
use super::schema::{MaterialJson, RetainedJson, TextureInfoJson, TextureJson};

/// The subset of a glTF material that a simple viewer draws.
#[derive(Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The base colour, as linear red, green, blue and alpha.
    pub color: [f32; 4],
    /// The bytes of an image file, usually PNG or JPEG, and the texture coordinates of each vertex.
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

impl Material {
    /// Returns an opaque material of this linear colour.
    pub(crate) fn plain([red, green, blue]: [f32; 3]) -> Self {
        Self { color: [red, green, blue, 1.0], ..Self::default() }
    }

    /// Reads a material for a surface with these UV sets. If the texture is missing, the cause is added to `warnings`.
    pub(super) fn read(
        json: &RetainedJson,
        index: JsonInteger,
        images: &[Result<Bytes, String>],
        uv_sets: &[Vec<Vec2>],
        warnings: &mut Vec<String>,
    ) -> Self {
        let raw = index.item_of(&json.materials).filter(|raw| raw.is_object());
        let material: MaterialJson = raw.map(read_leniently).unwrap_or_default();
        let pbr = &material.pbr_metallic_roughness;
        let texture: Option<TextureJson> =
            pbr.base_color_texture.index.item_of(&json.textures).map(read_leniently);
        let image = texture.and_then(|it| images.get(it.extensions.webp.source.get().or(it.source.get())?));
        let image = image.and_then(|image| image.clone().map_err(|cause| warnings.push(cause)).ok());
        Self {
            color: float_array(&pbr.base_color_factor).unwrap_or([1.0; 4]),
            texture: image.zip(mapped_uvs(&pbr.base_color_texture, uv_sets)),
            cutoff: matches!(material.alpha_mode.as_str(), "MASK" | "BLEND")
                .then(|| material.alpha_cutoff.get().unwrap_or(0.5)),
            is_double_sided: material.double_sided,
            is_unlit: material.extensions.unlit.is_object(),
            is_tinted: false,
            index: raw.and(index.get()),
        }
    }
}

fn mapped_uvs(info: &TextureInfoJson, uv_sets: &[Vec<Vec2>]) -> Option<Vec<Vec2>> {
    let transform = &info.extensions.transform;
    let mapping = Affine2::from_scale_angle_translation(
        float_array(&transform.scale).map_or(Vec2::ONE, Vec2::from),
        -transform.rotation.get().unwrap_or(0.0),
        float_array(&transform.offset).map_or(Vec2::ZERO, Vec2::from),
    );
    let uvs = uv_sets.get(transform.tex_coord.get().or(info.tex_coord.get()).unwrap_or(0))?;
    Some(uvs.iter().map(|&uv| mapping.transform_point2(uv)).collect())
}

/// Fetches a texture that an FBX or MTL file names. Such a path is often one on the artist's computer, so the texture
/// is also looked for beside the model.
pub(crate) fn fetch_texture(path: &str, fetch: Fetch<'_>) -> Result<Bytes, String> {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let is_relative = !path.starts_with(['/', '\\']) && !path.contains(':');
    is_relative.then(|| fetch(path).ok()).flatten().map_or_else(|| fetch(name), Ok)
}
