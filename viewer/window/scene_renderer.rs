//! Keeps the 3D scene in step with the frame that is shown.

use std::collections::BTreeMap;

use kiss3d::context::Context;
use kiss3d::egui::Color32;
use kiss3d::light::Light;
use kiss3d::post_processing::Tonemap;
use kiss3d::scene::SceneNode3d;
use kiss3d::window::{NumSamples, Window};
use lookalive_engine::glam::{Mat4, Quat, Vec3, vec3};
use lookalive_engine::{Figure, Ground, Shape, ThingId, ThingKind, ThingState};

use super::figure::Drawn;
use super::instanced_crowd::{Batch, COARSE_FROM, InstancedCrowd};
use super::paint::{AMBIENT, LIGHTS, attach, color_of, ellipsoid, linear, matt, rod};
use super::{lambert, terrain};
use crate::workbench::{CameraRig, Frame};

const SKY: Color32 = Color32::from_rgb(206, 216, 226);
const FLOOR: Color32 = Color32::from_rgb(168, 164, 156);
const SHADE: Color32 = Color32::from_rgb(132, 129, 124);
const DISC_HEIGHT: f32 = 0.012;

struct Piece {
    whole: SceneNode3d,
    /// The part that goes where the thing is. A figure places its own parts.
    placed: SceneNode3d,
    drawn: Option<Drawn>,
    /// What it was built from.
    looks: (Option<Shape>, Color32),
}

pub struct SceneRenderer {
    pub root: SceneNode3d,
    ground: Option<(Ground, SceneNode3d)>,
    pieces: BTreeMap<ThingId, Piece>,
    instanced_crowds: Vec<InstancedCrowd>,
    /// Discs under the agents, where there are no real shadows.
    shades: Option<Batch>,
}

impl SceneRenderer {
    pub fn new(window: &mut Window) -> Self {
        // A software renderer manages under a frame a second with shadows and multisampling.
        let is_software = format!("{:?}", Context::get().adapter.get_info().device_type) == "Cpu";
        window.set_shadows_enabled(!is_software);
        window.set_samples(if is_software { NumSamples::One } else { NumSamples::Four });
        window.set_tonemap(Tonemap::None);
        window.set_background_color(linear(SKY));
        window.set_ambient(AMBIENT);
        if is_software {
            lambert::install();
        }
        let mut root = SceneNode3d::empty();
        let [key, fill] =
            LIGHTS.map(|(direction, intensity)| Light::directional(direction).with_intensity(intensity));
        root.add_light(key);
        root.add_light(fill.with_casts_shadows(false));
        let shades =
            is_software.then(|| Batch::new(&mut root, matt(SceneNode3d::cylinder(1.0, DISC_HEIGHT))));
        Self { root, ground: None, pieces: BTreeMap::new(), instanced_crowds: Vec::new(), shades }
    }

    pub fn update(&mut self, frame: &Frame, camera: &CameraRig, unseen: Option<ThingId>) {
        self.lay(&frame.ground);
        let mut before = std::mem::take(&mut self.pieces);
        for thing in frame.things.iter().filter(|thing| Some(thing.id) != unseen) {
            let (looks, height) = ((thing.shape, color_of(thing)), thing.shape.map_or(0.0, |it| it.size().y));
            let figure = frame.figures.get(&thing.id);
            if thing.kind == ThingKind::Agent {
                // In a crowd, those out of the picture are not posed.
                if figure.is_none() {
                    continue;
                }
                let size = vec3(0.18 * height, 1.0, 0.18 * height);
                let place = Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, thing.position);
                self.shades.iter_mut().for_each(|shades| shades.add(place, linear(SHADE)));
            }
            let distance = camera.eye.distance(thing.position);
            // Whoever has spoken near the camera keeps a figure of its own, whose mouth can move.
            let joins_throng = |figure: &&Figure| match distance < COARSE_FROM {
                true => !before.contains_key(&thing.id) && InstancedCrowd::suits(figure),
                false => {
                    InstancedCrowd::suits(figure)
                        || self.instanced_crowds.iter().any(|it| it.model == *figure.model())
                }
            };
            if let Some(figure) = figure.filter(|_| thing.kind == ThingKind::Agent).filter(joins_throng) {
                self.throng_of(figure).add(figure, linear(looks.1), distance);
                continue;
            }
            let is_current = before.get(&thing.id).is_some_and(|piece| {
                piece.looks == looks
                    && piece.drawn.as_ref().map(|drawn| &drawn.model) == figure.map(Figure::model)
            });
            let kept = is_current.then(|| before.remove(&thing.id)).flatten();
            let mut piece = kept.unwrap_or_else(|| self.build(thing, figure));
            piece
                .placed
                .set_position(thing.position)
                .set_rotation(Quat::from_rotation_y(thing.yaw.to_radians()));
            piece.drawn.iter_mut().zip(figure).for_each(|(drawn, figure)| drawn.pose(figure));
            self.pieces.insert(thing.id, piece);
        }
        before.into_values().for_each(|mut stale| stale.whole.remove());
        self.shades.iter_mut().for_each(Batch::show);
        self.instanced_crowds.retain_mut(InstancedCrowd::show);
    }

    fn throng_of(&mut self, figure: &Figure) -> &mut InstancedCrowd {
        let index = self
            .instanced_crowds
            .iter()
            .position(|instanced_crowd| instanced_crowd.model == *figure.model())
            .unwrap_or_else(|| {
                self.instanced_crowds.push(InstancedCrowd::new(&mut self.root, figure.model()));
                self.instanced_crowds.len() - 1
            });
        &mut self.instanced_crowds[index]
    }

    fn lay(&mut self, ground: &Ground) {
        if let Some((_, mut stale)) = self.ground.take_if(|(laid, _)| laid != ground) {
            stale.remove();
        }
        let (mesh, at) = match ground {
            _ if self.ground.is_some() => return,
            Ground::Plane { size } => (SceneNode3d::cube(size.x, 0.1, size.y), Vec3::Y * -0.05),
            Ground::Mesh(level) => (terrain::build(level), Vec3::ZERO),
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
