//! Decompresses Draco meshes into plain accessors.

use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::budget::MemoryBudget;
use super::file::{GltfFile, damaged};
use super::json::JsonInteger;
use super::schema::{AccessorJson, BufferViewJson};

// These are the values of an accessor's `componentType` that decoded arrays have.
const UNSIGNED_INT: usize = 5125;
const FLOAT: usize = 5126;
/// The bytes that the decoder needs for each point and each face, besides the attributes.
const WORKING_BYTES: usize = 128;

/// Gives each compressed primitive's accessors buffer views of their own.
pub(super) fn decompress(GltfFile { json, views, budget, .. }: &mut GltfFile) -> Result<(), String> {
    let bad_data = || damaged("bad Draco data");
    for primitive in json.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        let Some(draco) = primitive.extensions.draco.take() else { continue };
        let mesh = decode(draco.buffer_view.item_of(views).ok_or_else(bad_data)?, budget)?;
        let mut store = |bytes: Vec<u8>, component_type: usize, count: usize, element_type: String| {
            views.push(bytes);
            json.buffer_views.push(BufferViewJson::default());
            AccessorJson {
                buffer_view: JsonInteger::Valid(views.len() - 1),
                component_type: JsonInteger::Valid(component_type),
                count: JsonInteger::Valid(count),
                element_type,
                ..AccessorJson::default()
            }
        };
        for (semantic, id) in &draco.attributes {
            let accessor = primitive.attributes.accessor(semantic).get();
            let Some(accessor) = accessor.and_then(|index| json.accessors.get_mut(index)) else { continue };
            let attribute = id.get().and_then(|id| mesh.attribute_by_unique_id(id as u32));
            let (attribute, width) = attribute.zip(accessor.width()).ok_or_else(bad_data)?;
            budget.spend::<f32>(mesh.num_points().saturating_mul(width))?;
            let unit = match accessor.component_type.get().filter(|_| accessor.normalized) {
                Some(5120) => 127.0,
                Some(5121) => 255.0,
                Some(5122) => 32_767.0,
                Some(5123) => 65_535.0,
                _ => 1.0,
            };
            let numbers = attribute.read_f32s(mesh.num_points(), width);
            let bytes = numbers.into_iter().flat_map(|number| (number / unit).to_le_bytes()).collect();
            *accessor = store(bytes, FLOAT, mesh.num_points(), std::mem::take(&mut accessor.element_type));
        }
        let corners = mesh.faces().as_flattened();
        budget.spend::<u32>(corners.len())?;
        let bytes = corners.iter().flat_map(|corner| corner.0.to_le_bytes()).collect();
        json.accessors.push(store(bytes, UNSIGNED_INT, corners.len(), "SCALAR".into()));
        primitive.indices = JsonInteger::Valid(json.accessors.len() - 1);
        // Draco always gives separate triangles, which is the default mode.
        primitive.mode = JsonInteger::Absent;
    }
    Ok(())
}

fn decode(bytes: &[u8], budget: &MemoryBudget) -> Result<Mesh, String> {
    let mut limits = DecodeLimits::default();
    limits.max_decoded_bytes = (budget.left() / 4) as u64;
    limits.max_points = (budget.left() / WORKING_BYTES) as u64;
    limits.max_faces = limits.max_points;
    let mut mesh = Mesh::new();
    let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
    decoded.map(|()| mesh).map_err(|error| damaged(&format!("bad Draco data: {error}")))
}
