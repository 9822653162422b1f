//! A small diffuse material, which skins crowds, and takes the place of kiss3d's own on a software renderer.
//!
//! kiss3d's shader is very large, and branches on its uniforms. Lavapipe 22 compiles a new copy of such a shader, with
//! the uniforms folded in, for each draw call, and never frees one. This shader has no such branch.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;
use std::f32::consts::PI;
use std::rc::Rc;
use std::sync::Arc;

use kiss3d::camera::Camera3d;
use kiss3d::context::Context;
use kiss3d::glamx::Pose3;
use kiss3d::light::LightCollection;
use kiss3d::resource::vertex_index::VERTEX_INDEX_FORMAT;
use kiss3d::resource::{
    GpuData, GpuMesh3d, Material3d, MaterialManager3d, RenderContext, RenderPhase, Texture,
};
use kiss3d::scene::{AlphaMode, InstancesBuffer3d, ObjectData3d, SceneNode3d};
use lookalive_engine::glam::{Mat4, Vec3, Vec4};

use super::paint::{AMBIENT, LIGHTS};

const NAME: &str = "lambert";
const SKINNED: &str = "skinned_lambert";

/// The shader's struct `Uniforms`, as its rows.
type Uniforms = [Vec4; 13];

/// Registers the material. With `is_for_all`, [`apply`] uses the material from then on.
pub fn install(is_for_all: bool) {
    let shader = Context::get().device.create_shader_module(wgpu::include_wgsl!("lambert.wgsl"));
    let material: Box<dyn Material3d> = Box::new(Lambert { shader, pipelines: HashMap::new() });
    let material = Rc::new(RefCell::new(material));
    for name in [SKINNED].into_iter().chain(is_for_all.then_some(NAME)) {
        MaterialManager3d::get_global_manager(|materials| materials.add(Rc::clone(&material), name));
    }
}

/// Sets the material on a mesh, if the material has been installed for all meshes.
pub fn apply(node: &mut SceneNode3d) {
    if let Some(material) = MaterialManager3d::get_global_manager(|materials| materials.get(NAME)) {
        node.set_material(material);
    }
}

/// Has the vertex shader skin the instances of a mesh, with the palette that [`GpuSkin`](super::gpu_skin::GpuSkin) has made.
pub fn apply_skinned(node: &mut SceneNode3d, influences: &wgpu::Buffer, palette: wgpu::TextureView) {
    // kiss3d's shadow pass would draw the mesh unskinned.
    node.set_material_with_name(SKINNED).set_casts_shadows(false);
    if let Some(object) = node.data_mut().object_mut() {
        object.set_user_data(Box::new(Skinning { influences: influences.clone(), palette }));
    }
}

struct Skinning {
    influences: wgpu::Buffer,
    palette: wgpu::TextureView,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PipelineKey {
    is_one_sided: bool,
    is_skinned: bool,
    samples: u32,
}

struct Lambert {
    shader: wgpu::ShaderModule,
    pipelines: HashMap<PipelineKey, wgpu::RenderPipeline>,
}

fn pipeline(shader: &wgpu::ShaderModule, key: PipelineKey) -> wgpu::RenderPipeline {
    use wgpu::VertexStepMode::{Instance, Vertex};

    let attributes: [(_, &[wgpu::VertexAttribute]); 7] = [
        (Vertex, &wgpu::vertex_attr_array![0 => Float32x3]),
        (Vertex, &wgpu::vertex_attr_array![1 => Float32x2]),
        (Vertex, &wgpu::vertex_attr_array![2 => Float32x3]),
        (Instance, &wgpu::vertex_attr_array![3 => Float32x3]),
        (Instance, &wgpu::vertex_attr_array![4 => Float32x4]),
        (Instance, &wgpu::vertex_attr_array![5 => Float32x3, 6 => Float32x3, 7 => Float32x3]),
        (Vertex, &wgpu::vertex_attr_array![8 => Float32x4, 9 => Float32x4]),
    ];
    let buffers = attributes.map(|(step_mode, attributes)| {
        let array_stride = attributes.iter().map(|attribute| attribute.format.size()).sum();
        Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
    });
    Context::get().create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(NAME),
        layout: None,
        vertex: wgpu::VertexState {
            module: shader,
            entry_point: Some(if key.is_skinned { "skinned_vertex" } else { "vertex" }),
            buffers: &buffers[..buffers.len() - usize::from(!key.is_skinned)],
            compilation_options: Default::default(),
        },
        fragment: Some(wgpu::FragmentState {
            module: shader,
            entry_point: None,
            targets: &[Some(Context::render_format().into())],
            compilation_options: Default::default(),
        }),
        primitive: wgpu::PrimitiveState {
            cull_mode: key.is_one_sided.then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(wgpu::DepthStencilState {
            format: Context::depth_format(),
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
        multiview_mask: None,
        cache: None,
    })
}

/// The GPU resources with which one mesh is drawn.
struct Bindings {
    uniforms: wgpu::Buffer,
    /// The bind group, which is made at the first draw. No mesh changes its texture or its culling after that draw.
    group: Option<wgpu::BindGroup>,
}

impl Bindings {
    fn group(&mut self, pipeline: &wgpu::RenderPipeline, texture: &Arc<Texture>) -> &wgpu::BindGroup {
        self.group.get_or_insert_with(|| {
            let resources = [
                (0, self.uniforms.as_entire_binding()),
                (1, wgpu::BindingResource::TextureView(&texture.view)),
                (2, wgpu::BindingResource::Sampler(&texture.sampler)),
            ];
            Context::get().create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(NAME),
                layout: &pipeline.get_bind_group_layout(0),
                entries: &resources.map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
            })
        })
    }
}

impl GpuData for Bindings {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

fn uniforms(clip_from_world: Mat4, world_from_node: Mat4, scale: Vec3, data: &ObjectData3d) -> Uniforms {
    let cutoff = if let AlphaMode::Mask(cutoff) = data.alpha_mode() { cutoff } else { 0.0 };
    let color = data.color();
    let emissive = data.emissive();
    let [key_light, fill_light] =
        LIGHTS.map(|(way, intensity)| (-way.normalize() * intensity / PI).extend(0.0));
    [
        clip_from_world.x_axis,
        clip_from_world.y_axis,
        clip_from_world.z_axis,
        clip_from_world.w_axis,
        world_from_node.x_axis,
        world_from_node.y_axis,
        world_from_node.z_axis,
        world_from_node.w_axis,
        scale.extend(cutoff),
        Vec4::new(color.r, color.g, color.b, color.a),
        Vec4::new(emissive.r, emissive.g, emissive.b, AMBIENT),
        key_light,
        fill_light,
    ]
}

impl Material3d for Lambert {
    fn create_gpu_data(&self) -> Box<dyn GpuData> {
        let uniforms = Context::get().create_buffer(&wgpu::BufferDescriptor {
            label: Some(NAME),
            size: size_of::<Uniforms>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Box::new(Bindings { uniforms, group: None })
    }

    fn render(
        &mut self,
        pass: usize,
        transform: Pose3,
        scale: Vec3,
        camera: &mut dyn Camera3d,
        _: &LightCollection,
        data: &ObjectData3d,
        mesh: &mut GpuMesh3d,
        instances: &mut InstancesBuffer3d,
        gpu_data: &mut dyn GpuData,
        render_pass: &mut wgpu::RenderPass<'_>,
        context: &RenderContext,
    ) {
        let bindings = gpu_data.as_any_mut().downcast_mut::<Bindings>();
        let Some(bindings) = bindings.filter(|_| context.phase == RenderPhase::Opaque) else { return };
        let instance_count = instances.positions.len() as u32;
        mesh.ensure_on_gpu();
        let buffers = [
            mesh.coords_buffer(),
            mesh.uvs_buffer(),
            mesh.normals_buffer(),
            instances.positions.ensure_on_gpu().cloned(),
            instances.colors.ensure_on_gpu().cloned(),
            instances.deformations.ensure_on_gpu().cloned(),
        ];
        let Some(faces) = mesh.faces_buffer().filter(|_| buffers.iter().all(Option::is_some)) else { return };

        let (view, projection) = camera.view_transform_pair(pass);
        let uniforms = uniforms(projection * view.to_mat4(), transform.to_mat4(), scale, data);
        Context::get().write_buffer(
            &bindings.uniforms,
            0,
            bytemuck::cast_slice(&uniforms.map(|row| row.to_array())),
        );
        let skinning = data.user_data().downcast_ref::<Skinning>();
        let key = PipelineKey {
            is_one_sided: data.backface_culling_enabled(),
            is_skinned: skinning.is_some(),
            samples: context.sample_count,
        };
        let pipeline = self.pipelines.entry(key).or_insert_with(|| pipeline(&self.shader, key));
        render_pass.set_pipeline(pipeline);
        if let Some(Skinning { influences, palette }) = skinning {
            let group = Context::get().create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some(SKINNED),
                layout: &pipeline.get_bind_group_layout(1),
                entries: &[wgpu::BindGroupEntry {
                    binding: 0,
                    resource: wgpu::BindingResource::TextureView(palette),
                }],
            });
            render_pass.set_bind_group(1, &group, &[]);
            render_pass.set_vertex_buffer(buffers.len() as u32, influences.slice(..));
        }
        render_pass.set_bind_group(0, bindings.group(pipeline, data.texture()), &[]);
        for (buffer, slot) in buffers.iter().flatten().zip(0..) {
            render_pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        render_pass.set_index_buffer(faces.slice(..), VERTEX_INDEX_FORMAT);
        render_pass.draw_indexed(0..mesh.num_indices(), 0, 0..instance_count);
    }
}
