//! The data with which the vertex shader skins every instance of one surface in one draw call.

use std::collections::BTreeMap;

use kiss3d::context::Context;
use lookalive_engine::glam::Vec4;
use lookalive_engine::{Figure, Surface};
use wgpu::util::DeviceExt;

use super::vertex_colors;

/// The most joints that move one vertex. The weakest of any further joints are left out.
const INFLUENCES: usize = 4;
/// The most texels along a side of the palette, which every graphics adapter allows.
const MAX_SIDE: usize = 2048;

pub struct GpuSkin {
    /// The joints of the skin that the surface uses, in the order of the palette's columns.
    joints: Vec<u16>,
    /// For each vertex, the columns of its joints and then their weights.
    pub influences: wgpu::Buffer,
    /// The three rows of each joint's matrix, for one instance after another.
    rows: Vec<[f32; 4]>,
}

impl GpuSkin {
    /// Returns `None` for a surface that has no skin, or too many joints. `triangles` are those of the drawn mesh.
    pub fn new(surface: &Surface, triangles: &[[u32; 3]]) -> Option<Self> {
        let mut columns = BTreeMap::new();
        let mut joints = Vec::new();
        let vertices = surface.influences_by_vertex().map(|influences| {
            let mut strongest = influences.to_vec();
            strongest.sort_by(|a, b| b.1.total_cmp(&a.1));
            strongest.truncate(INFLUENCES);
            let sum: f32 = strongest.iter().map(|(_, weight)| weight).sum();
            let mut vertex = [[0.0; INFLUENCES]; 2];
            for (index, (joint, weight)) in strongest.into_iter().enumerate().filter(|(_, it)| it.1 > 0.0) {
                vertex[0][index] = *columns.entry(joint).or_insert_with(|| {
                    joints.push(joint);
                    (joints.len() - 1) as f32
                });
                vertex[1][index] = weight / sum;
            }
            vertex
        });
        let mut vertices: Vec<_> = vertices.collect();
        if joints.is_empty() || 3 * joints.len() > MAX_SIDE {
            return None;
        }
        if vertex_colors::are_shown(surface) {
            vertices = vertex_colors::at_corners(&vertices, triangles);
        }
        let influences = Context::get().device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("influences"),
            contents: bytemuck::cast_slice(&vertices),
            usage: wgpu::BufferUsages::VERTEX,
        });
        Some(Self { joints, influences, rows: Vec::new() })
    }

    /// Adds an instance, and returns whether there was room for it.
    pub fn add(&mut self, figure: &Figure, surface: usize) -> bool {
        let has_room = self.rows.len() < 3 * self.joints.len() * MAX_SIDE;
        for &joint in self.joints.iter().filter(|_| has_room) {
            let matrix = figure.skin_matrix(surface, joint).unwrap_or_default();
            self.rows.extend([0, 1, 2].map(|row| Vec4::to_array(&matrix.row(row))));
        }
        has_room
    }

    /// Returns a texture with one line of matrices for each instance that has been added since the last call.
    pub fn take_palette(&mut self) -> Option<wgpu::TextureView> {
        let rows = Some(std::mem::take(&mut self.rows)).filter(|rows| !rows.is_empty())?;
        let width = 3 * self.joints.len();
        let descriptor = wgpu::TextureDescriptor {
            label: Some("palette"),
            size: wgpu::Extent3d {
                width: width as u32,
                height: (rows.len() / width) as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba32Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let context = Context::get();
        let texture = context.device.create_texture_with_data(
            &context.queue,
            &descriptor,
            Default::default(),
            bytemuck::cast_slice(&rows),
        );
        Some(texture.create_view(&Default::default()))
    }
}
