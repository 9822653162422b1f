//! Gaze lines and the detection box.

use kiss3d::egui::Color32;
use kiss3d::window::Window;
use lookalive_engine::glam::{Quat, Vec3};
use lookalive_engine::{AgentState, ViewBox};

use super::Overlays;
use super::camera::Viewpoint;
use super::paint::linear;
use super::set::Set;

/// Lines start clear of the face, as a share of eye height, so that they do not hide the eyes.
const CLEARANCE: f32 = 0.24;
/// Metres of line for an agent that looks at nothing.
const IDLE_LENGTH: f32 = 0.3;
/// Only the nearest have lines, or a crowd would vanish under them.
const MOST_LINES: usize = 80;

pub fn draw(
    window: &mut Window,
    set: &Set,
    overlays: Overlays,
    (agents, selected): (&[AgentState], Option<&AgentState>),
    viewpoint: &Viewpoint,
) {
    let has_line = |agent: &&AgentState| {
        overlays.gaze_lines && (agents.len() <= MOST_LINES || viewpoint.may_show(agent.pose.eyes, 0.0))
    };
    let mut lined: Vec<_> = agents.iter().filter(has_line).collect();
    lined.sort_by_cached_key(|agent| viewpoint.distance_to(agent.pose.eyes).to_bits());
    for agent in lined.into_iter().take(MOST_LINES).chain(selected.filter(|_| overlays.gaze_lines)) {
        let pose = &agent.pose;
        let start = CLEARANCE * (pose.eyes.y - pose.position.y);
        let end = pose.point.map_or(start + IDLE_LENGTH, |point| point.distance(pose.eyes).max(start));
        let [from, to] = [start, end].map(|distance| pose.eyes + pose.gaze.direction() * distance);
        window.draw_line(from, to, linear(set.color(agent)), 2.5, false);
    }
    if let Some(agent) = selected.filter(|_| overlays.boxes) {
        for (from, to) in edges(agent.view_box, agent.pose.position.y + 0.02) {
            window.draw_line(
                from,
                to,
                linear(set.color(agent).lerp_to_gamma(Color32::from_gray(190), 0.55)),
                1.0,
                false,
            );
        }
    }
}

/// The part below `floor` is cut off, so that the box shows its outline on the ground.
fn edges(view: ViewBox, floor: f32) -> impl Iterator<Item = (Vec3, Vec3)> {
    let corner = move |bits: u8| {
        let unit = Vec3::from([1, 2, 4].map(|axis| if bits & axis == 0 { -1.0 } else { 1.0 }));
        let point = view.centre + Quat::from_rotation_y(view.yaw.to_radians()) * unit * view.half_size;
        point.with_y(point.y.max(floor))
    };
    let pairs = (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, bits | axis)));
    pairs.filter(|(from, to)| from != to).map(move |(from, to)| (corner(from), corner(to)))
}
