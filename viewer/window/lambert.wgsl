struct Uniforms {
    clip_from_world: mat4x4<f32>,
    world_from_node: mat4x4<f32>,
    // The alpha below which a pixel is left out is in w.
    scale_and_cutoff: vec4<f32>,
    color: vec4<f32>,
    // The ambient light is in w.
    emissive_and_ambient: vec4<f32>,
    // Each points towards its light, and is as long as the light is bright.
    lights: array<vec4<f32>, 2>,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var albedo_texture: texture_2d<f32>;
@group(0) @binding(2) var albedo_sampler: sampler;
// Each line holds the matrices of one instance's joints, with a texel for each of a matrix's three rows.
@group(1) @binding(0) var palette: texture_2d<f32>;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) uv: vec2<f32>,
    @location(2) normal: vec3<f32>,
    @location(3) instance_position: vec3<f32>,
    @location(4) instance_color: vec4<f32>,
    @location(5) instance_x: vec3<f32>,
    @location(6) instance_y: vec3<f32>,
    @location(7) instance_z: vec3<f32>,
}

struct Fragment {
    @builtin(position) clip: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) color: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let scale = uniforms.scale_and_cutoff.xyz;
    let x = in.instance_x * scale.x;
    let y = in.instance_y * scale.y;
    let z = in.instance_z * scale.z;
    let world = uniforms.world_from_node * vec4(mat3x3(x, y, z) * in.position, 1.0) + vec4(in.instance_position, 0.0);
    // The cofactor matrix keeps a normal square to a surface that is stretched.
    let normal = normalize(mat3x3(cross(y, z), cross(z, x), cross(x, y)) * in.normal);
    let world_normal = (uniforms.world_from_node * vec4(normal, 0.0)).xyz;
    return Fragment(uniforms.clip_from_world * world, in.uv, world_normal, in.instance_color * uniforms.color);
}

@vertex
fn skinned_vertex(
    in: Vertex,
    @location(8) joints: vec4<f32>,
    @location(9) weights: vec4<f32>,
    @builtin(instance_index) instance: u32,
) -> Fragment {
    var rows = mat3x4<f32>();
    for (var influence = 0; influence < 4; influence++) {
        let texel = vec2(3 * u32(joints[influence]), instance);
        rows += weights[influence] * mat3x4(
            textureLoad(palette, texel, 0),
            textureLoad(palette, texel + vec2(1u, 0u), 0),
            textureLoad(palette, texel + vec2(2u, 0u), 0),
        );
    }
    let world = vec4(vec4(in.position, 1.0) * rows, 1.0);
    let normal = normalize(vec4(in.normal, 0.0) * rows);
    return Fragment(uniforms.clip_from_world * world, in.uv, normal, in.instance_color * uniforms.color);
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let albedo = in.color * textureSample(albedo_texture, albedo_sampler, in.uv);
    if albedo.a < uniforms.scale_and_cutoff.w {
        discard;
    }
    let normal = normalize(select(-in.normal, in.normal, is_front));
    let direct = max(dot(normal, uniforms.lights[0].xyz), 0.0) + max(dot(normal, uniforms.lights[1].xyz), 0.0);
    return vec4(albedo.rgb * (uniforms.emissive_and_ambient.w + direct) + uniforms.emissive_and_ambient.rgb, 1.0);
}
