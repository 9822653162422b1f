//! Draws vertex colours through a texture, since kiss3d's meshes have none.
//!
//! Each triangle gets two by two texels, and its corners lie at the centres of three of them. Bilinear filtering then
//! blends the colours across the triangle.

use image::{Rgba, RgbaImage};
use kiss3d::egui::ecolor::gamma_u8_from_linear_f32;
use kiss3d::resource::GpuMesh3d;
use lookalive_engine::Surface;
use lookalive_engine::glam::{UVec2, Vec3, uvec2};

/// The most triangles whose texels fit in a texture of 4096 by 4096.
const MAX_TRIANGLES: usize = 2048 * 2048;
const TEXELS: [UVec2; 4] = [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)];

/// A mesh has only one texture, so a surface's own texture wins.
pub fn are_shown(surface: &Surface) -> bool {
    surface.material.texture.is_none()
        && surface.triangles.len() <= MAX_TRIANGLES
        && surface.colors.iter().any(|&color| color != [1.0; 4])
}

/// Returns the value of each corner of each triangle.
pub fn at_corners<T: Copy>(values: &[T], triangles: &[[u32; 3]]) -> Vec<T> {
    triangles.iter().flatten().map(|&vertex| values[vertex as usize]).collect()
}

/// Returns a mesh whose triangles share no vertices, and its texture.
pub fn build(surface: &Surface, triangles: &[[u32; 3]]) -> (GpuMesh3d, RgbaImage) {
    let count = triangles.len() as u32;
    let columns = count.saturating_sub(1).isqrt() + 1;
    let mut atlas = RgbaImage::new(2 * columns, 2 * columns);
    let mut uvs = Vec::new();
    for (face, triangle) in (0..count).zip(triangles) {
        let [a, b, c] = triangle.map(|vertex| Vec3::from_slice(&surface.colors[vertex as usize]));
        let texels = TEXELS.map(|offset| 2 * uvec2(face % columns, face / columns) + offset);
        for (texel, color) in texels.into_iter().zip([a, b, c, b + c - a]) {
            let [red, green, blue] = color.to_array().map(gamma_u8_from_linear_f32);
            atlas.put_pixel(texel.x, texel.y, Rgba([red, green, blue, u8::MAX]));
        }
        uvs.extend(texels[..3].iter().map(|texel| (texel.as_vec2() + 0.5) / (2 * columns) as f32));
    }
    let [positions, normals] = [&surface.positions, &surface.normals].map(|it| at_corners(it, triangles));
    let faces = (0..count).map(|face| [0, 1, 2].map(|corner| 3 * face + corner)).collect();
    (GpuMesh3d::new(positions, faces, Some(normals), Some(uvs), true), atlas)
}
