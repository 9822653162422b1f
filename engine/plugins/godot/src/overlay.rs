//! Draws each agent's line of sight, and why it looks there, over the game.

use godot::classes::{Camera3D, INode2D, ThemeDb};
use godot::prelude::*;
use lookalive_engine::AgentState;
use lookalive_engine::glam::Vec3;

use crate::math::to_vector3;
use crate::singleton::Lookalive;
use crate::{stage, things};

const LINE: Color = Color::from_rgba(1.0, 0.85, 0.3, 0.9);
const FONT_SIZE: i32 = 14;
/// The metres that a line reaches when an agent looks at nothing.
const IDLE_LENGTH: f32 = 0.6;
/// The metres from the eyes at which a line begins, so that it does not cross the face.
const CLEARANCE: f32 = 0.25;
/// The height of a label, as a multiple of the eyes' height, so that the label clears the head.
const LABEL_HEIGHT: f32 = 1.22;

#[derive(GodotClass)]
#[class(init, internal, base = Node2D)]
pub struct LookaliveOverlay {
    base: Base<Node2D>,
}

#[godot_api]
impl INode2D for LookaliveOverlay {
    fn process(&mut self, _seconds: f32) {
        let is_shown = Lookalive::singleton().bind().show_overlay;
        self.base_mut().set_visible(is_shown);
        if is_shown {
            self.base_mut().queue_redraw();
        }
    }

    fn draw(&mut self) {
        let Some(camera) = self.base().get_viewport().and_then(|viewport| viewport.get_camera_3d()) else {
            return;
        };
        let world = camera.get_world_3d();
        let ids = things::with(|all| {
            Vec::from_iter(
                all.characters().filter(|(thing, _)| thing.world == world).filter_map(|(_, it)| it.id),
            )
        });
        for id in ids {
            if let Ok(agent) = stage::read(|simulation| Ok(simulation.agent(id)?)) {
                self.draw_agent(&camera, &agent);
            }
        }
    }
}

impl LookaliveOverlay {
    fn draw_agent(&mut self, camera: &Gd<Camera3D>, agent: &AgentState) {
        let pose = &agent.pose;
        let length = pose.point.map_or(IDLE_LENGTH, |point| point.distance(pose.eyes));
        let [eyes, end] = [CLEARANCE.min(length), length]
            .map(|metres| to_vector3(pose.eyes + pose.gaze.direction() * metres));
        if camera.is_position_behind(eyes) {
            return;
        }
        let view = camera.get_camera_transform();
        let ahead = -view.basis.col_c().normalized();
        let near = Plane::from_point_normal(view.origin + ahead * camera.get_near() * 2.0, ahead);
        let [from, to] =
            [eyes, near.intersect_segment(eyes, end).unwrap_or(end)].map(|it| camera.unproject_position(it));
        let mut canvas = self.base_mut();
        canvas.draw_line_ex(from, to, LINE).width(1.5).antialiased(true).done();
        canvas.draw_circle(to, 3.0, LINE);

        let above: Vec3 = pose.position + (pose.eyes - pose.position) * LABEL_HEIGHT;
        let Some(font) = ThemeDb::singleton().get_fallback_font() else { return };
        let cue = agent.cue.map(|cue| format!(": {}", cue.name())).unwrap_or_default();
        let subject = agent.looking_at.as_ref().map(|name| format!("at {name} ")).unwrap_or_default();
        let text = format!("{subject}({}{cue})", agent.why.name());
        let width = font.get_string_size_ex(&text).font_size(FONT_SIZE).done().x;
        let corner = camera.unproject_position(to_vector3(above)) - Vector2::new(width / 2.0, 0.0);
        canvas
            .draw_string_outline_ex(&font, corner, &text)
            .font_size(FONT_SIZE)
            .size(5)
            .modulate(Color::BLACK)
            .done();
        canvas.draw_string_ex(&font, corner, &text).font_size(FONT_SIZE).done();
    }
}
