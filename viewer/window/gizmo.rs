//! Paints the selection's outline and handles, and the outline of a thing that is about to be added.

use kiss3d::egui::{Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};
use lookalive_engine::glam::Vec3;
use lookalive_engine::wrap_degrees;

use super::pointer::spot;
use super::theme::{ACCENT, AMBER, DARK, GOOD, INK, PANEL, SMALL};
use super::ui_state::{Tool, UiState};
use crate::workbench::layout::{Handle, Placement, handle_at};
use crate::workbench::{CameraRig, Frame};

const OUTLINE: Color32 = Color32::from_rgb(240, 120, 20);
const RADIUS: f32 = 5.5;

pub fn draw(painter: &Painter, state: &UiState, frame: &Frame) {
    let camera = &state.camera;
    if let (Tool::Add(prefab), Some(pointer)) = (&state.tool, state.pointer) {
        if let Some((placement, _)) = spot(state, frame, prefab, camera.ray_through(pointer)) {
            outline(painter, camera, &placement);
            if state.wall_start.is_some() {
                caption(painter, pos2(pointer.x, pointer.y), format!("{:.1} m", placement.size.x));
            }
        }
        return;
    }
    let Some((placement, handles)) = state.gizmo(frame) else { return };
    outline(painter, camera, &placement);
    let hovered = state.pointer.and_then(|pointer| handle_at(&handles, pointer, camera)).map(|it| it.0);
    let active = state.grip.as_ref().map(|grip| grip.handle).or(hovered);
    for &(handle, point) in &handles {
        let Some(at) = camera.project(point).map(|(at, _)| pos2(at.x, at.y)) else { continue };
        if handle == Handle::Turn {
            line(painter, camera, [placement.base(), point]);
        }
        knob(painter, handle, at, if active == Some(handle) { 1.4 * RADIUS } else { RADIUS });
    }
    if let Some((handle, pointer)) = active.zip(state.pointer) {
        caption(painter, pos2(pointer.x, pointer.y), describe(handle, &placement));
    }
}

fn outline(painter: &Painter, camera: &CameraRig, placement: &Placement) {
    let stops = || [&placement.position].into_iter().chain(&placement.route).copied();
    for ends in placement.edges().chain(stops().zip(stops().skip(1)).map(Into::into)) {
        line(painter, camera, ends);
    }
}

fn line(painter: &Painter, camera: &CameraRig, ends: [Vec3; 2]) {
    if let Some(ends) = camera.project_line(ends) {
        painter.line_segment(ends.map(|end| pos2(end.x, end.y)), Stroke::new(1.5, OUTLINE));
    }
}

/// Each kind of handle has a shape of its own, so that it can be told without its colour.
fn knob(painter: &Painter, handle: Handle, at: Pos2, radius: f32) {
    let edge = Stroke::new(1.0, DARK);
    let polygon = |corners: &[Vec2], fill| {
        Shape::convex_polygon(corners.iter().map(|&it| at + it * 1.4 * radius).collect(), fill, edge)
    };
    match handle {
        Handle::Move => painter.add(polygon(&[Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT], OUTLINE)),
        Handle::Lift => painter.add(polygon(&[Vec2::UP, vec2(0.9, 0.6), vec2(-0.9, 0.6)], GOOD)),
        Handle::Turn => painter.circle(at, radius + 1.0, ACCENT, edge),
        Handle::Resize(_) => painter.rect(
            Rect::from_center_size(at, Vec2::splat(1.7 * radius)),
            1.0,
            Color32::WHITE,
            edge,
            StrokeKind::Outside,
        ),
        Handle::RoutePoint(_) => painter.circle(at, radius - 1.0, AMBER, edge),
    };
}

fn describe(handle: Handle, placement: &Placement) -> String {
    let numbers = |it: Vec3, between| {
        it.to_array().map(|it| ((it * 100.0).round() / 100.0 + 0.0).to_string()).join(between)
    };
    match handle {
        Handle::Move => format!("move: {}", numbers(placement.position, ", ")),
        Handle::Lift => format!("lift: {}", numbers(placement.position, ", ")),
        Handle::Turn => format!("turn: {:.0}°", wrap_degrees(placement.yaw)),
        Handle::Resize(_) => format!("resize: {} m", numbers(placement.size, " × ")),
        Handle::RoutePoint(index) => format!("route point {}; a right click removes it", index + 1),
    }
}

fn caption(painter: &Painter, pointer: Pos2, text: String) {
    let galley = painter.layout_no_wrap(text, SMALL, INK);
    let area = Align2::LEFT_TOP.anchor_size(pointer + vec2(18.0, 14.0), galley.size());
    painter.rect_filled(area.expand(3.0), 3.0, PANEL);
    painter.galley(area.min, galley, INK);
}
