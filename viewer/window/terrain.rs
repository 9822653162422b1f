//! A level's mesh, with contour lines where the level is not flat.

use std::cell::RefCell;
use std::rc::Rc;

use image::{GrayImage, Luma};
use kiss3d::resource::{GpuMesh3d, TextureManager};
use kiss3d::scene::SceneNode3d;
use lookalive_engine::Level;
use lookalive_engine::glam::{Vec3, vec2};

/// The number of contours from the level's lowest point to its highest.
const CONTOURS: u32 = 16;
const TEXELS_A_CONTOUR: u32 = 32;
/// A level with less relief than this many metres has fewer contours.
const MIN_RELIEF: f32 = 4.0;

/// Builds the level's mesh. The mesh is flat-shaded, so that stairs and corners show. Back faces are culled, so that
/// the camera can see into a room.
pub fn build(level: &Level) -> SceneNode3d {
    let corners: Vec<Vec3> =
        level.triangles().iter().flatten().map(|&corner| level.vertices()[corner as usize]).collect();
    let faces =
        (0..level.triangles().len() as u32).map(|face| [3 * face, 3 * face + 1, 3 * face + 2]).collect();
    let (low, high) =
        corners.iter().fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.y), high.max(it.y)));
    let heights = corners
        .iter()
        .map(|it| vec2(0.5, 0.01 + 0.98 * (it.y - low) / (high - low).max(MIN_RELIEF)))
        .collect();
    let mesh = GpuMesh3d::new(corners, faces, None, Some(heights), false);
    let texture = TextureManager::get_global_manager(|textures| {
        textures
            .get("contours")
            .unwrap_or_else(|| textures.add_image_with_color_space(contours().into(), "contours", true))
    });
    SceneNode3d::mesh(Rc::new(RefCell::new(mesh)), Vec3::ONE).set_texture(texture).clone()
}

/// Returns the texture of the contours, which grows lighter with height.
fn contours() -> GrayImage {
    GrayImage::from_fn(1, CONTOURS * TEXELS_A_CONTOUR, |_, texel| {
        let is_line = texel % TEXELS_A_CONTOUR == TEXELS_A_CONTOUR - 1;
        Luma([(210 + 45 * (texel / TEXELS_A_CONTOUR) / CONTOURS - if is_line { 34 } else { 0 }) as u8])
    })
}
