//! Clicks and drags in the scene.

use kiss3d::egui::{PointerButton, Pos2, Response, Vec2};
use lookalive_engine::{ThingKind, glam};

use super::ui_state::{Tool, UiState};
use crate::workbench::{Aim, Frame, Grip, Hit, ManualEdit, Shot, pick};

/// The points of scrolling that bring the camera `e` times as near.
const ZOOM: f32 = 400.0;
/// The metres from the camera to the point that a click on the sky stands for.
const SKY: f32 = 30.0;

pub fn flat(vector: Vec2) -> glam::Vec2 {
    glam::vec2(vector.x, vector.y)
}

pub fn take(scene: &Response, state: &mut UiState, frame: &Frame) {
    let (origin, wheel, is_lifting) = scene
        .ctx
        .input(|input| (input.pointer.press_origin(), input.smooth_scroll_delta.y, input.modifiers.shift));
    if scene.hovered() {
        state.camera.zoom((wheel / ZOOM).exp());
    }
    if let Some(origin) = origin.filter(|_| scene.drag_started_by(PointerButton::Primary)) {
        state.grip = grip(state, frame, origin);
        state.picked = state.grip.as_ref().map(|grip| grip.name.clone()).or(state.picked.take());
    }
    let Some(place) = scene.interact_pointer_pos() else { return };
    let ray = state.camera.ray_through(flat(place.to_vec2()));
    if let Some(grip) = &mut state.grip {
        let moving = if state.session.is_paused { ManualEdit::Put } else { ManualEdit::Drag };
        if let Some(to) = grip.follow(ray, is_lifting) {
            state.session.apply_edit(moving(grip.name.clone(), to));
        }
        state.grip.take_if(|_| !scene.dragged());
    } else if scene.clicked() {
        let sky = Hit { thing: None, point: ray.at(SKY) };
        click(state, pick(frame, ray, state.camera_agent(frame)).unwrap_or(sky));
    } else if scene.dragged_by(PointerButton::Secondary) {
        state.camera.pan(flat(scene.drag_delta()));
    } else {
        state.camera.turn(flat(scene.drag_delta()));
    }
}

fn grip(state: &UiState, frame: &Frame, place: Pos2) -> Option<Grip> {
    let hit = pick(frame, state.camera.ray_through(flat(place.to_vec2())), state.camera_agent(frame))?;
    // The agent that the camera follows cannot be dragged, or the camera would chase it for ever.
    let is_followed =
        state.camera.shot() != Shot::Orbit && hit.thing?.name == *state.session.selected.as_ref()?;
    let thing =
        hit.thing.filter(|thing| thing.importance.is_some() && !is_followed && state.session.is_live())?;
    Some(Grip::new(thing, hit.point))
}

fn click(state: &mut UiState, Hit { thing, point }: Hit<'_>) {
    let thing =
        thing.filter(|thing| thing.importance.is_some() || thing.door.is_some() || thing.parent.is_some());
    match (std::mem::replace(&mut state.tool, Tool::Select), state.session.selected.clone()) {
        (Tool::Throw, _) => state.session.apply_edit(ManualEdit::Throw { from: state.camera.eye, at: point }),
        (Tool::Override, Some(agent)) => {
            let aim = thing.map_or(Aim::Point(point), |thing| Aim::Thing(thing.name.clone()));
            state.session.apply_edit(ManualEdit::Override(agent, Some(aim)));
        }
        _ => {
            state.picked = thing.map(|thing| thing.name.clone());
            if thing.is_some_and(|thing| thing.kind == ThingKind::Agent) {
                state.session.selected.clone_from(&state.picked);
            }
        }
    }
}
