//! Reads an FBX file's animation stacks as clips with linear keys.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::convert::{allocator, finite, node_index, refusal, rotation, vector};
use super::meshes::morph_channels;
use crate::gltf::{AnimatedProperty, AnimationClip, Channel, MemoryBudget, Tree};

pub(super) fn read_all(
    scene: &ufbx::Scene,
    tree: &Tree,
    budget: &MemoryBudget,
) -> Result<Vec<AnimationClip>, String> {
    let mut clips = Vec::new();
    for stack in &scene.anim_stacks {
        let options = ufbx::BakeOpts {
            temp_allocator: allocator(budget),
            result_allocator: allocator(budget),
            trim_start_time: true,
            key_reduction_enabled: true,
            key_reduction_rotation: true,
            ..ufbx::BakeOpts::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(|error| refusal(&error, budget))?;
        budget.spend::<u8>(baked.metadata.result_memory_used)?;
        let mut channels = joint_channels(&baked);
        channels.extend(morph_weights(scene, &baked, tree, budget)?);
        // Exporters write a stack even where nothing is animated.
        let clip = AnimationClip::new((*stack.element.name).into(), channels);
        clips.extend(Some(clip).filter(|clip| clip.channels.iter().any(|channel| channel.times.len() > 1)));
    }
    Ok(clips)
}

fn joint_channels(baked: &ufbx::BakedAnim) -> Vec<Channel> {
    let mut channels = Vec::new();
    for baked in &baked.nodes {
        let Some(node) = (baked.typed_id as usize).checked_sub(1) else { continue };
        let vectors = [
            (AnimatedProperty::Translation, &baked.translation_keys),
            (AnimatedProperty::Scale, &baked.scale_keys),
        ];
        for (property, keys) in vectors {
            let (times, values): (_, Vec<_>) =
                keys.iter().map(|key| (finite(key.time), vector(key.value).to_array())).unzip();
            channels.extend(Channel::linear(node, property, times, values.into_flattened()));
        }
        let keys = baked.rotation_keys.iter().map(|key| (finite(key.time), rotation(key.value).to_array()));
        let (times, values): (_, Vec<_>) = keys.unzip();
        channels.extend(Channel::linear(node, AnimatedProperty::Rotation, times, values.into_flattened()));
    }
    channels
}

/// Returns a channel for each mesh whose morphs are animated. FBX has keys of its own for each morph, in percent.
fn morph_weights(
    scene: &ufbx::Scene,
    baked: &ufbx::BakedAnim,
    tree: &Tree,
    budget: &MemoryBudget,
) -> Result<Vec<Channel>, String> {
    let curves = baked.elements.iter().filter_map(|element| {
        let keys = &element.props.iter().find(|property| property.name == "DeformPercent")?.keys;
        let (times, values) = keys.iter().map(|key| (finite(key.time), finite(key.value.x) / 100.0)).unzip();
        Some((element.element_id, Channel::linear(0, AnimatedProperty::Weights, times, values)?))
    });
    let curves: FxHashMap<u32, Channel> = curves.collect();
    let mut channels = Vec::new();
    for (mesh, node) in scene.nodes.iter().filter_map(|node| node.mesh.as_deref().zip(node_index(node))) {
        let own: Vec<Option<&Channel>> =
            morph_channels(mesh).map(|it| curves.get(&it.element.element_id)).collect();
        budget.spend::<Vec3>(own.iter().flatten().map(|curve| curve.times.len()).sum())?;
        let mut times: Vec<f32> = own.iter().flatten().flat_map(|curve| &curve.times).copied().collect();
        times.sort_by(f32::total_cmp);
        times.dedup();
        budget.spend::<f32>(times.len().saturating_mul(own.len()))?;
        let at = |&time: &f32| {
            own.iter()
                .zip(&tree.nodes[node].weights)
                .map(move |(curve, &rest)| curve.map_or(rest, |it| it.at(time)(0)))
        };
        let values = times.iter().flat_map(at).collect();
        channels.extend(Channel::linear(node, AnimatedProperty::Weights, times, values));
    }
    Ok(channels)
}
