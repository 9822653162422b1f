//! Finds the outline of each sole in a character's mesh, so that a foot can rest on the edge of a stair.

use std::f32::consts::TAU;

use glam::Vec3;

use super::anatomy::Anatomy;
use super::basis::{Build, ModelBasis};
use crate::gltf::ModelData;

/// How far a foot reaches from its ankle, as a share of the character's height.
const FOOT_REACH: f32 = 0.17;
/// The heights above a foot's underside, as shares of the character's height, below which its outline is taken. A
/// heel or a toe may be rounded, and then touches a stair higher up.
const LEVELS: [f32; 4] = [0.005, 0.012, 0.024, 1.0];
/// The directions in which a foot's outermost vertices are looked for.
const DIRECTIONS: u8 = 12;

/// The outermost vertices of a foot and of its underside, in the rest pose and the file's space.
pub(super) type Sole = Vec<Vec3>;

/// Returns the left sole and the right one, or `None` for a character that does not stand upright on two feet.
pub(super) fn find_soles(model: &ModelData, anatomy: &Anatomy, basis: &ModelBasis) -> Option<[Sole; 2]> {
    let (&[left, right], false) = (anatomy.legs.as_slice(), basis.build != Build::Upright) else {
        return None;
    };
    let ankles = [left.end?, right.end?].map(|joint| model.tree.position(joint));
    let mut feet = [Vec::new(), Vec::new()];
    for vertex in model.rest_vertices() {
        let side = usize::from(vertex.distance_squared(ankles[1]) < vertex.distance_squared(ankles[0]));
        let offset = vertex - ankles[side];
        if offset.length() < FOOT_REACH * basis.height && offset.dot(basis.up) < LEVELS[1] * basis.height {
            feet[side].push(vertex);
        }
    }
    Some(feet.map(|foot| {
        let bottom = foot.iter().map(|vertex| vertex.dot(basis.up)).fold(f32::MAX, f32::min);
        let outermost = |top: f32, direction: u8| {
            let (sine, cosine) = (TAU * f32::from(direction) / f32::from(DIRECTIONS)).sin_cos();
            // A foot is long and narrow, so its length counts for less, or every direction would find a toe or the heel.
            let way = basis.forward * cosine / 1.5 + basis.left() * sine;
            foot.iter()
                .filter(|vertex| vertex.dot(basis.up) <= top)
                .max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
        };
        let tops = LEVELS.map(|level| bottom + level * basis.height);
        let mut sole: Sole = tops
            .into_iter()
            .flat_map(|top| (0..DIRECTIONS).filter_map(move |it| outermost(top, it)))
            .copied()
            .collect();
        sole.sort_by_key(|vertex| vertex.to_array().map(f32::to_bits));
        sole.dedup();
        sole
    }))
}
