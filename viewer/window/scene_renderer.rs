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

use super::figure::FigureNodes;
use super::instanced_crowd::{Batch, COARSE_FROM, InstancedCrowd};
use super::paint::{AMBIENT, LIGHTS, attach, color_of, ellipsoid, linear, matt, rod};
use super::{figure, lambert, terrain};
use crate::workbench::{CameraRig, Frame};

const SKY: Color32 = Color32::from_rgb(206, 216, 226);
const FLOOR: Color32 = Color32::from_rgb(168, 164, 156);
const SHADOW: Color32 = Color32::from_rgb(132, 129, 124);
const DISC_HEIGHT: f32 = 0.012;
const PAWN_HEAD: Color32 = Color32::from_rgb(226, 192, 164);
/// The metres from the camera within which a skinned member of a crowd is drawn by itself, so that its face moves.
const MORPHED_WITHIN: f32 = 6.0;

struct ThingNodes {
    whole: SceneNode3d,
    /// The node that takes the thing's position and yaw. A figure places its own parts.
    placed: SceneNode3d,
    figure_nodes: Option<FigureNodes>,
    /// The shape and the colour from which the nodes were built.
    appearance: (Option<Shape>, Color32),
}

pub struct SceneRenderer {
    pub root: SceneNode3d,
    ground: Option<(Ground, SceneNode3d)>,
    thing_nodes: BTreeMap<ThingId, ThingNodes>,
    instanced_crowds: Vec<InstancedCrowd>,
    /// The discs that are drawn under the agents that cast no real shadow.
    shadow_discs: Batch,
    has_shadows: bool,
    /// The plain bodies and heads that stand for the agents that are too far off to be posed.
    pawns: [Batch; 2],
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
        lambert::install(is_software);
        let mut root = SceneNode3d::empty();
        let [key, fill] =
            LIGHTS.map(|(direction, intensity)| Light::directional(direction).with_intensity(intensity));
        root.add_light(key);
        root.add_light(fill.with_casts_shadows(false));
        let shadow_discs = Batch::new(&mut root, matt(SceneNode3d::cylinder(1.0, DISC_HEIGHT)));
        let pawns = [(6, 4), (5, 3)].map(|(round, up)| {
            Batch::new(
                &mut root,
                matt(SceneNode3d::render_mesh(kiss3d::procedural::unit_sphere(round, up, true), Vec3::ONE)),
            )
        });
        Self {
            root,
            ground: None,
            thing_nodes: BTreeMap::new(),
            instanced_crowds: Vec::new(),
            shadow_discs,
            has_shadows: !is_software,
            pawns,
        }
    }

    pub fn update(&mut self, frame: &Frame, camera: &CameraRig, camera_agent: Option<ThingId>) {
        self.update_ground(&frame.ground);
        let mut before = std::mem::take(&mut self.thing_nodes);
        for thing in frame.things.iter().filter(|thing| Some(thing.id) != camera_agent) {
            let appearance = (thing.shape.or(thing.region), color_of(thing));
            let height = thing.shape.map_or(0.0, |it| it.size().y);
            let figure = frame.figures.get(&thing.id);
            let distance = camera.eye.distance(thing.position);
            if thing.kind == ThingKind::Agent {
                let Some(figure) = figure else {
                    if camera.may_show(thing.position, height) {
                        self.add_pawn(thing.position, height, appearance.1);
                    }
                    continue;
                };
                let is_skinned =
                    figure.model().surfaces().iter().any(|it| it.influences_by_vertex().len() > 0);
                let is_instanced = if is_skinned {
                    frame.is_crowd() && distance > MORPHED_WITHIN
                }
                // An agent that has spoken near the camera keeps a figure of its own, whose mouth can move.
                else if distance < COARSE_FROM {
                    !before.contains_key(&thing.id) && InstancedCrowd::is_rigid(figure)
                } else {
                    InstancedCrowd::is_rigid(figure)
                        || self.instanced_crowds.iter().any(|it| it.model == *figure.model())
                };
                if !self.has_shadows || (is_skinned && is_instanced) {
                    let size = vec3(0.18 * height, 1.0, 0.18 * height);
                    self.shadow_discs.add(
                        Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, thing.position),
                        linear(SHADOW),
                    );
                }
                if is_instanced {
                    self.instanced_crowd_for(figure).add(figure, linear(appearance.1), distance);
                    continue;
                }
            }
            let is_current = before.get(&thing.id).is_some_and(|nodes| {
                nodes.appearance == appearance
                    && nodes.figure_nodes.as_ref().map(|figure_nodes| &figure_nodes.model)
                        == figure.map(Figure::model)
            });
            let kept = is_current.then(|| before.remove(&thing.id)).flatten();
            let mut nodes = kept.unwrap_or_else(|| self.build(thing, figure));
            // A marker's area lies along X and Z, whichever way the marker faces.
            let rotation = if thing.kind == ThingKind::Marker { Quat::IDENTITY } else { thing.rotation() };
            nodes.placed.set_position(thing.position).set_rotation(rotation);
            if let Some(figure_nodes) = &mut nodes.figure_nodes
                && let Some(figure) = figure
            {
                figure_nodes.pose(figure);
            }
            self.thing_nodes.insert(thing.id, nodes);
        }
        for mut stale in before.into_values() {
            stale.whole.remove();
        }
        for batch in self.pawns.iter_mut().chain([&mut self.shadow_discs]) {
            batch.show();
        }
        self.instanced_crowds.retain_mut(InstancedCrowd::show);
    }

    fn add_pawn(&mut self, feet: Vec3, height: f32, color: Color32) {
        let parts = [(vec3(0.28, 0.92, 0.28), 0.43, color), (Vec3::splat(0.19), 0.91, PAWN_HEAD)];
        for (batch, (size, lift, color)) in self.pawns.iter_mut().zip(parts) {
            batch.add(
                Mat4::from_scale_rotation_translation(
                    size * height,
                    Quat::IDENTITY,
                    feet + Vec3::Y * lift * height,
                ),
                linear(color),
            );
        }
    }

    fn instanced_crowd_for(&mut self, figure: &Figure) -> &mut InstancedCrowd {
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

    fn update_ground(&mut self, ground: &Ground) {
        if let Some((_, mut stale)) = self.ground.take_if(|(built, _)| built != ground) {
            stale.remove();
        }
        let (mesh, at) = match ground {
            _ if self.ground.is_some() => return,
            Ground::Plane { size } => (SceneNode3d::cube(size.x, 0.1, size.y), Vec3::Y * -0.05),
            Ground::Mesh(level) if !level.surfaces().is_empty() => {
                let mut whole = self.root.add_group();
                for surface in level.surfaces() {
                    whole.add_child(figure::build(surface, surface.triangles.clone(), linear(FLOOR)));
                }
                self.ground = Some((ground.clone(), whole));
                return;
            }
            Ground::Mesh(level) => (terrain::build(level), Vec3::ZERO),
            _ => return,
        };
        self.ground = Some((ground.clone(), attach(&mut self.root, mesh, at, FLOOR)));
    }

    fn build(&mut self, thing: &ThingState, figure: Option<&Figure>) -> ThingNodes {
        let mut whole = self.root.add_group();
        let color = color_of(thing);
        let mut placed = whole.add_group();
        let mesh = match thing.shape {
            _ if figure.is_some() => None,
            Some(Shape::Ball { radius }) => Some(ellipsoid(Vec3::splat(radius))),
            Some(Shape::Cylinder { radius, height }) => Some(SceneNode3d::cylinder(radius, height)),
            Some(Shape::Capsule { radius, height }) => Some(rod(radius, height - 2.0 * radius)),
            Some(shape) => Some(SceneNode3d::cube(shape.size().x, shape.size().y, shape.size().z)),
            None => Some(footprint(thing.region)),
        };
        if let Some(mesh) = mesh {
            // A region is drawn as a patch on its floor, so that it hides nothing. A lamp's patch lies on top of a dark one.
            let size = thing.region.map_or(Vec3::ZERO, Shape::size);
            let lift = thing.light.map_or(0.0, |light| DISC_HEIGHT * (light - 0.4) - size.y / 2.0);
            attach(&mut placed, mesh, Vec3::Y * lift, color);
        }
        let figure_nodes = figure.map(|figure| FigureNodes::new(&mut whole, figure.model(), color));
        ThingNodes { whole, placed, figure_nodes, appearance: (thing.shape.or(thing.region), color) }
    }
}

/// Returns a thin plate with the outline of a zone or an area, or else a marker's dot.
fn footprint(region: Option<Shape>) -> SceneNode3d {
    match region {
        Some(Shape::Box { size }) => SceneNode3d::cube(size.x, DISC_HEIGHT, size.z),
        Some(round) => SceneNode3d::cylinder(round.size().x / 2.0, DISC_HEIGHT),
        None => SceneNode3d::cylinder(0.09, DISC_HEIGHT),
    }
}
