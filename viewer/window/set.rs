//! Keeps the 3D scene in step with the simulation.

use std::collections::BTreeMap;

use kiss3d::context::Context;
use kiss3d::egui::Color32;
use kiss3d::light::Light;
use kiss3d::post_processing::Tonemap;
use kiss3d::scene::SceneNode3d;
use kiss3d::window::{NumSamples, Window};
use lookalive_engine::glam::{Mat4, Quat, Vec3, vec3};
use lookalive_engine::{AgentState, Figure, Ground, Shape, Simulation, ThingId, ThingKind, ThingState};

use super::camera::Viewpoint;
use super::figure::Drawn;
use super::paint::{attach, color_of, ellipsoid, faceted, linear, rod};
use super::throng::{Batch, COARSE_FROM, Throng};

const SKY: Color32 = Color32::from_rgb(206, 216, 226);
const FLOOR: Color32 = Color32::from_rgb(168, 164, 156);
const SHADE: Color32 = Color32::from_rgb(132, 129, 124);
const DISC_HEIGHT: f32 = 0.012;
/// In an agent's heights: how far from its feet it, or its shadow, may reach.
const SHADOW_LENGTH: f32 = 2.0;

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
    throngs: Vec<Throng>,
    /// Discs under the agents, where there are no real shadows.
    shades: Option<Batch>,
    agent_colors: BTreeMap<ThingId, Color32>,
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
        let shades = is_software.then(|| {
            let mut disc = SceneNode3d::cylinder(1.0, DISC_HEIGHT);
            Batch::new(&mut root, disc.set_roughness(0.85).clone())
        });
        Self {
            root,
            ground: None,
            pieces: BTreeMap::new(),
            throngs: Vec::new(),
            shades,
            agent_colors: BTreeMap::new(),
        }
    }

    pub fn color(&self, agent: &AgentState) -> Color32 {
        self.agent_colors.get(&agent.id.into()).copied().unwrap_or(Color32::GRAY)
    }

    pub fn update(&mut self, simulation: &Simulation, things: &[ThingState], viewpoint: &Viewpoint) {
        self.lay(simulation.ground());
        let mut before = std::mem::take(&mut self.pieces);
        self.agent_colors.clear();
        for thing in things {
            let (looks, height) = ((thing.shape, color_of(thing)), thing.shape.map_or(0.0, |it| it.size().y));
            if thing.kind == ThingKind::Agent {
                self.agent_colors.insert(thing.id, looks.1);
                // Posing is most of what a character costs. One with a piece of its own must keep that in step.
                if !before.contains_key(&thing.id)
                    && !viewpoint.may_show(thing.position, SHADOW_LENGTH * height)
                {
                    continue;
                }
                let size = vec3(0.18 * height, 1.0, 0.18 * height);
                let place = Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, thing.position);
                self.shades.iter_mut().for_each(|shades| shades.add(place, linear(SHADE)));
            }
            let figure = simulation.figure(thing.id);
            let distance = viewpoint.distance_to(thing.position);
            // Whoever has spoken near the camera keeps a figure of its own, whose mouth can move.
            let joins_throng = |figure: &&Figure| match distance < COARSE_FROM {
                true => !before.contains_key(&thing.id) && Throng::suits(figure),
                false => Throng::suits(figure) || self.throngs.iter().any(|it| it.model == *figure.model()),
            };
            if let Some(figure) =
                figure.as_ref().filter(|_| thing.kind == ThingKind::Agent).filter(joins_throng)
            {
                self.throng_of(figure).add(figure, linear(looks.1), distance);
                continue;
            }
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
        self.shades.iter_mut().for_each(Batch::show);
        self.throngs.retain_mut(Throng::show);
    }

    fn throng_of(&mut self, figure: &Figure) -> &mut Throng {
        let index =
            self.throngs.iter().position(|throng| throng.model == *figure.model()).unwrap_or_else(|| {
                self.throngs.push(Throng::new(&mut self.root, figure.model()));
                self.throngs.len() - 1
            });
        &mut self.throngs[index]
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
        let mesh = match thing.shape {
            _ if figure.is_some() => None,
            Some(Shape::Ball { radius }) => Some(ellipsoid(Vec3::splat(radius))),
            Some(Shape::Cylinder { radius, height }) => Some(SceneNode3d::cylinder(radius, height)),
            Some(Shape::Capsule { radius, height }) => Some(rod(radius, height - 2.0 * radius)),
            Some(shape) => Some(SceneNode3d::cube(shape.size().x, shape.size().y, shape.size().z)),
            None => Some(SceneNode3d::cylinder(0.09, DISC_HEIGHT)),
        };
        if let Some(mesh) = mesh {
            attach(&mut placed, mesh, Vec3::ZERO, color);
        }
        let drawn = figure.map(|figure| Drawn::new(&mut whole, figure.model(), color));
        Piece { whole, placed, drawn, looks: (thing.shape, color) }
    }
}
