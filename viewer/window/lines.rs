//! The overlays that are lines in the scene.

use std::f32::consts::TAU;

use kiss3d::egui::Color32;
use kiss3d::window::Window;
use lookalive_engine::glam::{Quat, Vec3, vec3};
use lookalive_engine::{AgentState, Ground, Reason, Shape, ThingKind, Visibility};

use super::paint::{color_of_agent, linear};
use super::ui_state::{Overlay, UiState};
use crate::workbench::layout::Placement;
use crate::workbench::{Frame, Inspection};

/// The distance from the eyes at which lines start, in eye heights, so that the lines do not hide the eyes.
const CLEARANCE: f32 = 0.24;
/// The length, in metres, of the gaze line of an agent that looks at nothing.
const IDLE_LENGTH: f32 = 0.3;
/// The most agents that have lines. Only the nearest agents do, or a crowd would vanish under its lines.
const MAX_LINES: usize = 80;
const MAX_EDGES: usize = 20_000;
/// The metres round the middle of the view that the grid covers.
const GRID_REACH: i16 = 20;
/// The offset, in metres, of a line above the floor, which would otherwise hide half of the line.
const LIFT: Vec3 = Vec3::new(0.0, 0.03, 0.0);

const CLEAR: Color32 = Color32::from_rgb(30, 150, 84);
const BLOCKED: Color32 = Color32::from_rgb(214, 52, 44);
const UNPICKABLE: Color32 = Color32::from_rgb(214, 150, 30);
const GRID: Color32 = Color32::from_rgb(150, 147, 140);
const BOX_EDGE: Color32 = Color32::from_rgb(104, 102, 98);
const ZONE: Color32 = Color32::from_rgb(110, 70, 190);
const NAVMESH_BORDER: Color32 = Color32::from_rgb(20, 110, 150);
const NAVMESH_EDGE: Color32 = Color32::from_rgb(112, 156, 176);

struct Pen<'a>(&'a mut Window);

impl Pen<'_> {
    fn line(&mut self, from: Vec3, to: Vec3, color: Color32, width: f32) {
        let pixels = width * self.0.scale_factor() as f32;
        self.0.draw_line(from, to, linear(color), pixels, false);
    }

    fn polyline(&mut self, points: impl Iterator<Item = Vec3>, color: Color32, width: f32) {
        let mut points = points.map(|point| point + LIFT);
        let Some(mut from) = points.next() else { return };
        for to in points {
            self.line(from, to, color, width);
            from = to;
        }
    }

    fn ring(&mut self, centre: Vec3, radius: f32, color: Color32) {
        let points =
            (0..=24).map(|step| centre + Quat::from_rotation_y(step as f32 * TAU / 24.0) * Vec3::Z * radius);
        self.polyline(points, color, 2.5);
    }
}

pub fn draw(window: &mut Window, state: &UiState, frame: &Frame) {
    let mut pen = Pen(window);
    let camera = &state.camera;
    let selected = state.selected(frame);
    let is_selected = |agent: &AgentState| selected.is_some_and(|it| it.id == agent.id);
    let mut near: Vec<_> = frame.agents.iter().collect();
    near.retain(|it| {
        frame.agents.len() <= MAX_LINES || is_selected(it) || camera.may_show(it.pose.eyes, 0.0)
    });
    near.sort_by_cached_key(|agent| (!is_selected(agent), camera.eye.distance(agent.pose.eyes).to_bits()));
    for agent in near.into_iter().take(MAX_LINES) {
        let pose = &agent.pose;
        let color = color_of_agent(frame, agent);
        if state.shows(Overlay::Gaze) && state.camera_agent(frame) != Some(agent.id.into()) {
            let start = clearance(agent);
            let end = pose.point.map_or(start + IDLE_LENGTH, |point| point.distance(pose.eyes).max(start));
            let [from, to] = [start, end].map(|distance| pose.eyes + pose.gaze.direction() * distance);
            pen.line(from, to, color, 2.5);
        }
        if let Some(point) =
            pose.point.filter(|_| agent.why == Reason::Path && state.shows(Overlay::PathPoint))
        {
            pen.ring(point, 0.2, color);
        }
    }
    if state.shows(Overlay::Navmesh) {
        let edges = state.session.playback.stage.simulation().navmesh_edges();
        let shown = edges.filter(|([from, to], _)| camera.may_show(from.midpoint(*to), from.distance(*to)));
        for (ends, is_border) in shown.take(MAX_EDGES) {
            pen.polyline(
                ends.into_iter(),
                if is_border { NAVMESH_BORDER } else { NAVMESH_EDGE },
                if is_border { 2.0 } else { 1.0 },
            );
        }
    }
    for zone in
        frame.things.iter().filter(|thing| thing.kind == ThingKind::Zone && state.shows(Overlay::Zones))
    {
        for [from, to] in Placement::of_thing(zone, frame).edges() {
            pen.line(from + LIFT, to + LIFT, ZONE, 1.5);
        }
    }
    if state.is_editing() {
        draw_layout(&mut pen, state, frame);
    }
    if let Some((agent, inspection)) = state.inspected(frame) {
        draw_selected(&mut pen, state, agent, inspection, color_of_agent(frame, agent));
    }
}

/// Draws a grid of metres on flat ground, and the edges of boxes, whose faces may be lit just as the floor is.
fn draw_layout(pen: &mut Pen<'_>, state: &UiState, frame: &Frame) {
    if let Ground::Plane { size } = frame.ground {
        let (middle, half) = (state.camera.at.round().with_y(0.0), vec3(size.x, 0.0, size.y) / 2.0);
        for (along, across) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
            let middles = (-GRID_REACH..=GRID_REACH).map(|step| middle + across * f32::from(step));
            for middle in middles.filter(|it| it.dot(across).abs() <= half.dot(across)) {
                let ends = [-GRID_REACH, GRID_REACH]
                    .map(|reach| (middle + along * f32::from(reach)).clamp(-half, half));
                pen.line(ends[0] + LIFT / 4.0, ends[1] + LIFT / 4.0, GRID, 1.0);
            }
        }
    }
    let boxes = frame
        .things
        .iter()
        .filter(|it| matches!(it.shape, Some(Shape::Box { .. })) && !frame.figures.contains_key(&it.id));
    for [from, to] in
        boxes.flat_map(|it| Vec::from_iter(Placement::of_thing(it, frame).edges())).take(MAX_EDGES)
    {
        pen.line(from, to, BOX_EDGE, 1.5);
    }
}

fn draw_selected(
    pen: &mut Pen<'_>,
    state: &UiState,
    agent: &AgentState,
    inspection: &Inspection,
    color: Color32,
) {
    let pose = &agent.pose;
    if state.has_panels {
        pen.ring(pose.position, 0.26 * (pose.eyes.y - pose.position.y + pose.lowered), color);
    }
    if state.shows(Overlay::Box) && !state.is_editing() {
        for [from, to] in agent.view_box.edges(pose.position.y + LIFT.y) {
            pen.line(from, to, color.lerp_to_gamma(Color32::from_gray(190), 0.55), 1.0);
        }
    }
    for [from, to] in agent.field_of_view_lines().filter(|_| state.shows(Overlay::FieldOfView)) {
        pen.line(from, to, color, 1.5);
    }
    if state.shows(Overlay::Navmesh) {
        pen.polyline([pose.position].into_iter().chain(inspection.route.iter().copied()), color, 3.5);
    }
    for (_, appraisal) in inspection.targets.iter().filter(|_| state.shows(Overlay::Rays)) {
        let color = match appraisal.visibility {
            Visibility::Visible => CLEAR,
            Visibility::Hidden(_) => BLOCKED,
            Visibility::Aside | Visibility::OutOfReach | Visibility::Disliked => UNPICKABLE,
            _ => continue,
        };
        pen.line(pose.eyes.move_towards(appraisal.point, clearance(agent)), appraisal.point, color, 1.5);
    }
}

fn clearance(AgentState { pose, .. }: &AgentState) -> f32 {
    CLEARANCE * (pose.eyes.y - pose.position.y)
}
