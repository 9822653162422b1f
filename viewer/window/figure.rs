//! Draws a character, or a target's model.
//!
//! The engine skins and morphs the model, so the renderer's limits on joints and morph targets do not apply.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use image::{DynamicImage, ImageFormat};
use kiss3d::color::Color as Linear;
use kiss3d::egui::Color32;
use kiss3d::resource::{GpuMesh3d, Texture, TextureManager};
use kiss3d::scene::{AlphaMode, SceneNode3d};
use lookalive_engine::glam::{Quat, Vec3};
use lookalive_engine::{Figure, Model, Surface};

use super::paint::{linear, matt};
use super::vertex_colors;

/// The longest side of a texture, in pixels. Graphics adapters refuse much larger textures.
const MAX_TEXTURE_SIDE: u32 = 4096;
/// How much an unlit surface glows by itself.
const GLOW: f32 = 0.22;

pub struct FigureNodes {
    pub model: Model,
    /// Each surface's node, with whether the surface has been deformed and so has its vertices in world space.
    parts: Vec<(SceneNode3d, bool)>,
}

impl FigureNodes {
    /// Adds a node for each of the model's surfaces to `parent`, which must stay at the origin.
    pub fn new(parent: &mut SceneNode3d, model: &Model, tint: Color32) -> Self {
        let parts = model.surfaces().iter().map(|surface| {
            let part = build(surface, surface.triangles.clone(), linear(tint));
            parent.add_child(part.clone());
            (part, false)
        });
        Self { parts: parts.collect(), model: model.clone() }
    }

    pub fn pose(&mut self, figure: &Figure) {
        for (index, (part, is_deformed)) in self.parts.iter_mut().enumerate() {
            if let Some(matrix) = figure.placement(index).filter(|_| !*is_deformed) {
                let (scale, rotation, position) = matrix.to_scale_rotation_translation();
                part.set_position(position).set_rotation(rotation).set_local_scale(scale.x, scale.y, scale.z);
            } else {
                *is_deformed = true;
                part.set_position(Vec3::ZERO).set_rotation(Quat::IDENTITY).set_local_scale(1.0, 1.0, 1.0);
                let (mut positions, mut normals) = figure.vertices(index);
                if let Some(surface) =
                    self.model.surfaces().get(index).filter(|surface| vertex_colors::are_shown(surface))
                {
                    [positions, normals] =
                        [positions, normals].map(|it| vertex_colors::at_corners(&it, &surface.triangles));
                }
                part.modify_vertices(&mut |old| std::mem::swap(old, &mut positions));
                part.modify_normals(&mut |old| std::mem::swap(old, &mut normals));
            }
        }
    }
}

pub fn build(surface: &Surface, triangles: Vec<[u32; 3]>, tint: Linear) -> SceneNode3d {
    let Surface { positions, normals, material, .. } = surface;
    let (mesh, texture) = if vertex_colors::are_shown(surface) {
        let (mesh, atlas) = vertex_colors::build(surface, &triangles);
        (mesh, cached(atlas.as_raw(), false, || Some(atlas.clone().into())))
    } else {
        let uvs = material.texture.as_ref().map(|(_, uvs)| uvs.clone());
        let texture = material.texture.as_ref().and_then(|(file, _)| cached(file, true, || decode(file)));
        (GpuMesh3d::new(positions.clone(), triangles, Some(normals.clone()), uvs, true), texture)
    };
    let mut part = matt(SceneNode3d::mesh(Rc::new(RefCell::new(mesh)), Vec3::ONE));
    let color = Vec3::from_slice(&material.color)
        * if material.is_tinted { Vec3::new(tint.r, tint.g, tint.b) } else { Vec3::ONE };
    part.set_color(Linear::new(color.x, color.y, color.z, material.color[3]))
        .set_alpha_mode(material.cutoff.map_or(AlphaMode::Opaque, AlphaMode::Mask))
        .enable_backface_culling(!material.is_double_sided);
    match texture {
        Some(texture) => drop(part.set_texture(texture)),
        None if material.is_unlit => {
            drop(part.set_emissive(Linear::new(GLOW * color.x, GLOW * color.y, GLOW * color.z, 1.0)))
        }
        None => {}
    }
    part
}

/// Returns `None` if the image cannot be decoded, which leaves the plain colour.
fn decode(file: &[u8]) -> Option<DynamicImage> {
    // TGA has no signature by which it could be recognised.
    let format = image::guess_format(file).unwrap_or(ImageFormat::Tga);
    let image = image::load_from_memory_with_format(file, format).ok()?;
    let is_too_large = image.width().max(image.height()) > MAX_TEXTURE_SIDE;
    Some(if is_too_large { image.thumbnail(MAX_TEXTURE_SIDE, MAX_TEXTURE_SIDE) } else { image })
}

/// Returns the texture that has been made for these bytes, or else makes it from `image`.
fn cached(bytes: &[u8], has_mipmaps: bool, image: impl Fn() -> Option<DynamicImage>) -> Option<Arc<Texture>> {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let name = format!("{:x}", hasher.finish());
    TextureManager::get_global_manager(|textures| {
        textures.get(&name).or_else(|| {
            textures.set_generate_mipmaps(has_mipmaps);
            Some(textures.add_image_with_color_space(image()?, &name, true))
        })
    })
}
