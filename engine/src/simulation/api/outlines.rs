//! The lines with which a tool draws what an agent can see.

use glam::{Quat, Vec3};

use super::inspect::AgentState;
use crate::spatial::ViewBox;

/// The most metres that the drawing of a field of view reaches from the eyes.
const CONE_LENGTH: f32 = 1.5;
const SEGMENTS: u8 = 24;

/// Returns the twelve edges of a box.
pub fn box_edges(centre: Vec3, rotation: Quat, size: Vec3) -> impl Iterator<Item = [Vec3; 2]> {
    let corner = move |bits: u8| {
        centre
            + rotation * (size * Vec3::from([1, 2, 4].map(|axis| if bits & axis == 0 { -0.5 } else { 0.5 })))
    };
    let pairs = (0..8).flat_map(|bits| [1, 2, 4].map(|axis| [bits, bits | axis]));
    pairs.filter(|[from, to]| from != to).map(move |ends| ends.map(corner))
}

impl ViewBox {
    /// Returns the box's edges. The part below `floor` is cut off, so that the box shows its outline on the ground.
    pub fn edges(self, floor: f32) -> impl Iterator<Item = [Vec3; 2]> {
        let rotation = Quat::from_rotation_y(self.yaw.to_radians());
        box_edges(self.centre, rotation, Vec3::splat(2.0 * self.half_size))
            .map(move |ends| ends.map(|end| end.with_y(end.y.max(floor))))
    }
}

impl AgentState {
    /// Returns lines that show the agent's field of view, as a level and an upright fan in front of the face.
    pub fn field_of_view_lines(&self) -> impl Iterator<Item = [Vec3; 2]> + use<> {
        let (eyes, face, width) =
            (self.pose.eyes, self.pose.head.rotation(), self.field_of_view.to_radians());
        let ahead = Vec3::Z * self.view_box.half_size.min(CONE_LENGTH);
        [Vec3::Y, Vec3::X].into_iter().flat_map(move |axis| {
            let rim = move |step: u8| {
                let angle = width * (f32::from(step) / f32::from(SEGMENTS) - 0.5);
                eyes + face * Quat::from_axis_angle(axis, angle) * ahead
            };
            let arc = (0..SEGMENTS).map(move |step| [rim(step), rim(step + 1)]);
            arc.chain([[eyes, rim(0)], [eyes, rim(SEGMENTS)]])
        })
    }
}
