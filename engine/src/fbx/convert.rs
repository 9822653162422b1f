//! Converts between ufbx's types and the engine's. A number that is not finite becomes 0.

use glam::{Mat4, Quat, Vec3};
use ufbx::{AllocatorOpts, ErrorType};

use crate::gltf::{MAX_DEPTH, MemoryBudget, Trs, damaged, normalize_or_identity};

/// Returns a node's index in the model, or `None` for the root that ufbx puts first.
pub(super) fn node_index(node: &ufbx::Node) -> Option<usize> {
    (node.element.typed_id as usize).checked_sub(1)
}

pub(super) fn finite(number: f64) -> f32 {
    Some(number as f32).filter(|number| number.is_finite()).unwrap_or(0.0)
}

pub(super) fn vector(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    [x, y, z].map(finite).into()
}

pub(super) fn rotation(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> Quat {
    normalize_or_identity(Quat::from_array([x, y, z, w].map(finite)))
}

pub(super) fn transform(own: ufbx::Transform) -> Trs {
    Trs { translation: vector(own.translation), rotation: rotation(own.rotation), scale: vector(own.scale) }
}

pub(super) fn matrix(m: ufbx::Matrix) -> Mat4 {
    let columns = [
        [m.m00, m.m10, m.m20, 0.0],
        [m.m01, m.m11, m.m21, 0.0],
        [m.m02, m.m12, m.m22, 0.0],
        [m.m03, m.m13, m.m23, 1.0],
    ];
    Mat4::from_cols_array_2d(&columns.map(|column| column.map(finite)))
}

/// Returns the options for one of the two allocators of a call. A limit of 0 would mean no limit.
pub(super) fn allocator(budget: &MemoryBudget) -> AllocatorOpts {
    AllocatorOpts { memory_limit: (budget.left() / 2).max(1), ..AllocatorOpts::default() }
}

/// Returns the message for an error, with its cause and its fix.
pub(super) fn refusal(error: &ufbx::Error, budget: &MemoryBudget) -> String {
    match error.type_ {
        ErrorType::EmptyFile | ErrorType::TruncatedFile => "it is cut short; copy or export it again".into(),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => budget.exceeded(),
        ErrorType::NodeDepthLimit => damaged(&format!("a node has over {MAX_DEPTH} ancestors")),
        _ => damaged(&format!("bad FBX data: {}", error.description.to_lowercase())),
    }
}
