//! Keeps the 3D scene in step with the simulation.

use std::collections::BTreeMap;

use kiss3d::context::Context;
use kiss3d::egui::Color32;
use kiss3d::light::Light;
use kiss3d::post_processing::Tonemap;
use kiss3d::scene::SceneNode3d;
use kiss3d::window::{NumSamples, Window};
use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{AgentState, Ground, Shape, ThingId, ThingKind, ThingState};

use super::figure::Figure;
use super::paint::{attach, color_of, ellipsoid, faceted, linear, rod};

const SKY: Color32 = Color32::from_rgb(206, 216, 226);
const FLOOR: Color32 = Color32::from_rgb(168, 164, 156);
const SHADE: Color32 = Color32::from_rgb(132, 129, 124);

struct Model {
    node: SceneNode3d,
    figure: Option<Figure>,
    /// What it was built from.
    looks: (Option<Shape>, Color32),
}

pub struct Set {
    pub root: SceneNode3d,
    ground: Option<(Ground, SceneNode3d)>,
    models: BTreeMap<ThingId, Model>,
    has_shadows: bool,
}

impl Set {
    pub fn new(window: &mut Window) -> Self {
        // A software renderer manages under a frame a second with shadows and multisampling.
        let is_software = format!("{:?}", Context::get().adapter.get_info().device_type) == "Cpu";
        window.set_shadows_enabled(!is_software);
        window.set_samples(if is_software { NumSamples::One } else { NumSamples::Four });
        window.set_tonemap(Tonemap::None);
        window.set_background_color(linear(SKY));
        window.set_ambient(0.42);
        let mut root = SceneNode3d::empty();
        root.add_light(Light::directional(vec3(-0.35, -0.8, -0.55)).with_intensity(1.9));
        root.add_light(
            Light::directional(vec3(0.6, -0.25, 0.5)).with_intensity(0.6).with_casts_shadows(false),
        );
        Self { root, ground: None, models: BTreeMap::new(), has_shadows: !is_software }
    }

    pub fn color(&self, agent: &AgentState) -> Color32 {
        self.models.get(&agent.id.into()).map_or(Color32::GRAY, |model| model.looks.1)
    }

    pub fn update(&mut self, ground: &Ground, things: &[ThingState], agents: &[AgentState]) {
        self.lay(ground);
        let poses: BTreeMap<ThingId, _> = agents.iter().map(|agent| (agent.id.into(), &agent.pose)).collect();
        let mut before = std::mem::take(&mut self.models);
        for thing in things {
            let pose = poses.get(&thing.id);
            let looks = (thing.shape, color_of(thing));
            let is_current = before.get(&thing.id).is_some_and(|model| model.looks == looks);
            let kept = is_current.then(|| before.remove(&thing.id)).flatten();
            let mut model = kept.unwrap_or_else(|| {
                self.build(thing, pose.map(|pose| pose.eyes.y - pose.position.y + pose.lowered))
            });
            model
                .node
                .set_position(thing.position)
                .set_rotation(Quat::from_rotation_y(thing.yaw.to_radians()));
            model.figure.iter_mut().zip(pose).for_each(|(figure, pose)| figure.pose(pose));
            self.models.insert(thing.id, model);
        }
        before.into_values().for_each(|mut stale| stale.node.remove());
    }

    fn lay(&mut self, ground: &Ground) {
        if let Some((_, mut stale)) = self.ground.take_if(|(laid, _)| laid != ground) {
            stale.remove();
        }
        let (mesh, at) = match ground {
            _ if self.ground.is_some() => return,
            Ground::Plane { size } => (SceneNode3d::cube(size.x, 0.1, size.y), Vec3::Y * -0.05),
            Ground::Mesh(level) => (faceted(level.vertices(), level.triangles()), Vec3::ZERO),
            _ => return,
        };
        self.ground = Some((ground.clone(), attach(&mut self.root, mesh, at, FLOOR)));
    }

    fn build(&mut self, thing: &ThingState, eye_height: Option<f32>) -> Model {
        let (mut node, color) = (self.root.add_group(), color_of(thing));
        let disc = |radius| SceneNode3d::cylinder(radius, 0.012);
        let mesh = match (thing.kind, thing.shape) {
            (ThingKind::Agent, _) => {
                eye_height.filter(|_| !self.has_shadows).map(|height| (disc(0.2 * height), SHADE))
            }
            (_, Some(Shape::Ball { radius })) => Some((ellipsoid(Vec3::splat(radius)), color)),
            (_, Some(Shape::Cylinder { radius, height })) => {
                Some((SceneNode3d::cylinder(radius, height), color))
            }
            (_, Some(Shape::Capsule { radius, height })) => Some((rod(radius, height - 2.0 * radius), color)),
            (_, Some(shape)) => {
                Some((SceneNode3d::cube(shape.size().x, shape.size().y, shape.size().z), color))
            }
            (_, None) => Some((disc(0.09), color)),
        };
        if let Some((mesh, color)) = mesh {
            attach(&mut node, mesh, Vec3::ZERO, color);
        }
        let figure = eye_height.map(|height| Figure::new(&mut node, height, color));
        Model { node, figure, looks: (thing.shape, color) }
    }
}
