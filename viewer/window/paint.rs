//! Colours, and the meshes that everything is built from.

use kiss3d::color::Color as Linear;
use kiss3d::egui::{Color32, Rgba};
use kiss3d::scene::SceneNode3d;
use lookalive_engine::glam::Vec3;
use lookalive_engine::{AgentState, Color, ThingState};

use super::lambert;
use crate::workbench::Frame;

pub const AMBIENT: f32 = 0.42;
/// The directions in which the key light and the fill light shine, each with its intensity.
pub const LIGHTS: [(Vec3, f32); 2] =
    [(Vec3::new(-0.35, -0.8, -0.55), 1.9), (Vec3::new(0.6, -0.25, 0.5), 0.6)];

pub fn color_of(thing: &ThingState) -> Color32 {
    to_color32(crate::colors::color_of(thing))
}

pub fn color_of_agent(frame: &Frame, agent: &AgentState) -> Color32 {
    frame.thing(&agent.name).map_or(Color32::GRAY, color_of)
}

pub fn to_color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn linear(color: Color32) -> Linear {
    let [red, green, blue, alpha] = Rgba::from(color).to_rgba_unmultiplied();
    Linear::new(red, green, blue, alpha)
}

/// Gives a mesh the matt material. Every mesh in the scene gets its material here.
pub fn matt(mut part: SceneNode3d) -> SceneNode3d {
    part.set_roughness(0.85);
    lambert::apply(&mut part);
    part
}

/// Adds a matt part to `parent`.
pub fn attach(parent: &mut SceneNode3d, part: SceneNode3d, at: Vec3, color: Color32) -> SceneNode3d {
    let mut part = matt(part);
    part.set_position(at).set_color(linear(color));
    parent.add_child(part.clone());
    part
}

pub fn ellipsoid(radii: Vec3) -> SceneNode3d {
    SceneNode3d::render_mesh(kiss3d::procedural::unit_sphere(24, 14, true), radii * 2.0)
}

/// Returns an upright capsule. `length` is the metres between the centres of its ends.
pub fn rod(radius: f32, length: f32) -> SceneNode3d {
    SceneNode3d::capsule_with_subdiv(radius, length, 14, 8)
}
