//! Keeps the 3D scene in step with the simulation.

use std::collections::BTreeMap;

use kiss3d::context::Context;
use kiss3d::egui::Color32;
use kiss3d::light::Light;
use kiss3d::post_processing::Tonemap;
use kiss3d::scene::SceneNode3d;
use kiss3d::window::{NumSamples, Window};
use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{AgentState, Figure, Ground, Shape, Simulation, ThingId, ThingKind, ThingState};

use super::figure::Drawn;
use super::paint::{attach, color_of, ellipsoid, faceted, linear, rod};

const SKY: Color32 = Color32::from_rgb(206, 216, 226);
const FLOOR: Color32 = Color32::from_rgb(168, 164, 156);
const SHADE: Color32 = Color32::from_rgb(132, 129, 124);

struct Piece {
    whole: SceneNode3d,
    /// The part that goes where the thing is. A figure places its own parts.
    placed: SceneNode3d,
    drawn: Option<Drawn>,
    /// What it was built from.
    looks: (Option<Shape>, Color32),
}

pub struct Set {
    pub root: SceneNode3d,
    ground: Option<(Ground, SceneNode3d)>,
    pieces: BTreeMap<ThingId, Piece>,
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
        Self { root, ground: None, pieces: BTreeMap::new(), has_shadows: !is_software }
    }

    pub fn color(&self, agent: &AgentState) -> Color32 {
        self.pieces.get(&agent.id.into()).map_or(Color32::GRAY, |piece| piece.looks.1)
    }

    pub fn update(&mut self, simulation: &Simulation, things: &[ThingState]) {
        self.lay(simulation.ground());
        let mut before = std::mem::take(&mut self.pieces);
        for thing in things {
            let (figure, looks) = (simulation.figure(thing.id), (thing.shape, color_of(thing)));
            let is_current = before.get(&thing.id).is_some_and(|piece| {
                piece.looks == looks
                    && piece.drawn.as_ref().map(|drawn| &drawn.model) == figure.as_ref().map(Figure::model)
            });
            let kept = is_current.then(|| before.remove(&thing.id)).flatten();
            let mut piece = kept.unwrap_or_else(|| self.build(thing, figure.as_ref()));
            piece
                .placed
                .set_position(thing.position)
                .set_rotation(Quat::from_rotation_y(thing.yaw.to_radians()));
            piece.drawn.iter_mut().zip(&figure).for_each(|(drawn, figure)| drawn.pose(figure));
            self.pieces.insert(thing.id, piece);
        }
        before.into_values().for_each(|mut stale| stale.whole.remove());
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

    fn build(&mut self, thing: &ThingState, figure: Option<&Figure>) -> Piece {
        let (mut whole, color) = (self.root.add_group(), color_of(thing));
        let mut placed = whole.add_group();
        let disc = |radius| SceneNode3d::cylinder(radius, 0.012);
        let mesh = match (thing.kind, thing.shape) {
            (ThingKind::Agent, shape) => {
                shape.filter(|_| !self.has_shadows).map(|shape| (disc(0.18 * shape.size().y), SHADE))
            }
            _ if figure.is_some() => None,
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
            attach(&mut placed, mesh, Vec3::ZERO, color);
        }
        let drawn = figure.map(|figure| Drawn::new(&mut whole, figure.model(), color));
        Piece { whole, placed, drawn, looks: (thing.shape, color) }
    }
}
