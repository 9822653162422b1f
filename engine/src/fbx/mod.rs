//! Reads an FBX file as a model, in metres and with Y up.

mod clips;
mod convert;
mod meshes;

use std::sync::Arc;

use ufbx::LoadOpts;

use crate::config::composed;
use crate::gltf::{Fetch, MAX_DEPTH, MemoryBudget, Model, ModelData, SceneNode, Tree};
use convert::{allocator, node_index, refusal, transform};
use meshes::MeshReader;

pub(crate) fn read(bytes: &[u8], fetch: Fetch<'_>) -> Result<Model, String> {
    let budget = MemoryBudget::for_file(bytes.len());

    let options = LoadOpts {
        temp_allocator: allocator(&budget),
        result_allocator: allocator(&budget),
        node_depth_limit: MAX_DEPTH as u32,
        file_format: ufbx::FileFormat::Fbx,
        generate_missing_normals: true,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // With these, each node has a plain transform, and the skeleton has no node that the file lacks.
        space_conversion: ufbx::SpaceConversion::ModifyGeometry,
        geometry_transform_handling: ufbx::GeometryTransformHandling::ModifyGeometry,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        ..LoadOpts::default()
    };
    let scene = ufbx::load_memory(bytes, options).map_err(|error| refusal(&error, &budget))?;
    budget.spend::<u8>(scene.metadata.result_memory_used)?;

    let mut nodes = Vec::new();
    for node in scene.nodes.iter().filter(|node| !node.is_root) {
        let name = Some(&*node.element.name).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("node_{}", nodes.len()), |name| composed(name).into());
        let parent = node.parent.as_deref().and_then(node_index);
        let mut own = SceneNode::new(&name, parent, transform(node.local_transform));
        for channel in node.mesh.iter().flat_map(|mesh| meshes::morph_channels(mesh)) {
            budget.spend::<[String; 4]>(1)?;
            own.morphs.push(meshes::morph_name(channel));
            own.weights.push(convert::finite(channel.weight));
        }
        nodes.push(own);
    }
    let tree = Tree::new(nodes, |_| true);
    let mut reader = MeshReader::new(&budget, fetch);
    for node in scene.nodes.iter().filter(|node| node.visible) {
        reader.read(node)?;
    }
    let clips = clips::read_all(&scene, &tree, &budget)?.into_iter().map(Arc::new).collect();
    let MeshReader { surfaces, skins, warnings, .. } = reader;
    Ok(ModelData { format: "FBX", tree, surfaces, skins, clips, warnings, ..ModelData::default() }.into())
}
