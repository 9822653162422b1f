//! Clicks and drags in the scene.

use kiss3d::egui::{PointerButton, Pos2, Response, Vec2};
use lookalive_engine::{SceneList, ThingKind, glam};

use super::ui_state::{Tab, Tool, UiState};
use crate::workbench::layout::{Grip, Handle, Placement, Prefab, handle_at};
use crate::workbench::{Aim, Frame, Hit, ManualEdit, Ray, Shot, pick, pick_ground};

/// The points of scrolling that bring the camera `e` times as near.
const ZOOM: f32 = 400.0;
/// The metres from the camera to the point that a click on the sky stands for.
const SKY: f32 = 30.0;

pub fn flat(vector: Vec2) -> glam::Vec2 {
    glam::vec2(vector.x, vector.y)
}

pub fn take(scene: &Response, state: &mut UiState, frame: &Frame) {
    let (origin, wheel, has_shift) = scene
        .ctx
        .input(|input| (input.pointer.press_origin(), input.smooth_scroll_delta.y, input.modifiers.shift));
    if scene.hovered() {
        state.camera.zoom((wheel / ZOOM).exp());
    }
    if let Some(origin) = origin.filter(|_| scene.drag_started_by(PointerButton::Primary)) {
        begin_drag(state, frame, origin);
    }
    state.pointer = scene.interact_pointer_pos().or(scene.hover_pos()).map(|place| flat(place.to_vec2()));
    let Some(place) = scene.interact_pointer_pos() else { return };
    let ray = state.camera.ray_through(flat(place.to_vec2()));
    if let Some(grip) = &mut state.grip {
        if grip.follow(ray, has_shift, state.snap, frame) {
            state.session.drag(grip, grip.now.position, frame);
        }
        if let Some(grip) = state.grip.take_if(|_| !scene.dragged()) {
            state.session.let_go(&grip, frame);
        }
    } else if let Tool::Add(prefab) = state.tool.clone()
        && (scene.clicked() || state.wall_start.is_some())
    {
        if !scene.dragged() {
            add(state, frame, &prefab, ray);
            // Walls come in runs, and so does anything with Shift.
            state.tool = if has_shift || prefab == Prefab::Wall { Tool::Add(prefab) } else { Tool::Select };
        }
    } else if scene.clicked() {
        click(state, frame, ray);
    } else if scene.secondary_clicked() {
        if let (Some((Handle::RoutePoint(index), _)), Some(entry)) =
            (handle_under(state, frame, place), state.picked_entry())
        {
            state.session.remove_route_point(&entry, index);
        }
    } else if scene.dragged_by(PointerButton::Secondary) {
        state.camera.pan(flat(scene.drag_delta()));
    } else {
        state.camera.turn(flat(scene.drag_delta()));
    }
}

/// Returns where a click on a ray would add a thing.
pub fn spot<'a>(
    state: &UiState,
    frame: &'a Frame,
    prefab: &Prefab,
    ray: Ray,
) -> Option<(Placement, Hit<'a>)> {
    let hit = prefab.spot(frame, ray, state.camera_agent(frame))?;
    Some((prefab.placement(&hit, state.wall_start, state.snap, frame), hit))
}

pub fn add(state: &mut UiState, frame: &Frame, prefab: &Prefab, ray: Ray) {
    let added = spot(state, frame, prefab, ray)
        .and_then(|(placement, hit)| state.session.add(prefab, placement, &hit, frame));
    state.wall_start = None;
    if let Some(name) = added {
        state.pick(name);
        state.tab = Tab::Edit;
    }
}

fn handle_under(state: &UiState, frame: &Frame, place: Pos2) -> Option<(Handle, glam::Vec3)> {
    handle_at(&state.gizmo(frame)?.1, flat(place.to_vec2()), &state.camera)
}

fn begin_drag(state: &mut UiState, frame: &Frame, place: Pos2) {
    let ray = state.camera.ray_through(flat(place.to_vec2()));
    match state.tool {
        Tool::Add(Prefab::Wall) => state.wall_start = pick_ground(frame, ray).map(|hit| hit.point),
        Tool::Select if state.session.is_live() => {
            state.grip = grip_on_handle(state, frame, place).or_else(|| grip_on_body(state, frame, ray));
            state.picked = state.grip.as_ref().map(|grip| grip.name.clone()).or(state.picked.take());
        }
        _ => {}
    }
}

fn grip_on_handle(state: &UiState, frame: &Frame, place: Pos2) -> Option<Grip> {
    let (handle, point) = handle_under(state, frame, place)?;
    // The handle is held at the pointer, which is seldom on its very middle.
    let taken = state.camera.ray_through(flat(place.to_vec2())).at(point.distance(state.camera.eye));
    Some(Grip::new(state.picked.clone()?, handle, state.gizmo(frame)?.0, taken))
}

fn grip_on_body(state: &UiState, frame: &Frame, ray: Ray) -> Option<Grip> {
    let Hit { thing, point } = pick(frame, ray, state.camera_agent(frame))?;
    let (thing, entry) = (thing?, state.session.entry(&thing?.name));
    let name = entry.as_ref().map_or(&thing.name, |entry| &entry.name);
    // The agent that the camera follows cannot be dragged, or the camera would chase it for ever.
    let is_followed =
        state.camera.shot() != Shot::Orbit && state.session.selected.as_ref() == Some(&thing.name);
    // Walls, floors and crowds fill the view, so a drag on one turns the camera until it has been selected.
    let is_loose = thing.importance.is_some() && *name == thing.name;
    if is_followed || !is_loose && (!state.is_editing() || state.picked.as_ref() != Some(name)) {
        return None;
    }
    let start = match &entry {
        Some(entry) if thing.door.is_some() || entry.list == SceneList::Crowds => {
            Placement::of(entry, frame)?
        }
        Some(entry) => Placement::of(entry, frame)?.moved_to(thing.position),
        None => Placement::of_thing(thing, frame),
    };
    Some(Grip::new(name.clone(), Handle::Move, start, point))
}

fn click(state: &mut UiState, frame: &Frame, ray: Ray) {
    let Hit { thing, point } =
        pick(frame, ray, state.camera_agent(frame)).unwrap_or(Hit { thing: None, point: ray.at(SKY) });
    match (std::mem::replace(&mut state.tool, Tool::Select), state.session.selected.clone(), thing) {
        (Tool::Throw, ..) => {
            state.session.apply_edit(ManualEdit::Throw { from: state.camera.eye, at: point })
        }
        (Tool::Override, Some(agent), _) => {
            let thing =
                thing.filter(|it| it.importance.is_some() || it.door.is_some() || it.parent.is_some());
            let aim = thing.map_or(Aim::Point(point), |thing| Aim::Thing(thing.name.clone()));
            state.session.apply_edit(ManualEdit::Override(agent, Some(aim)));
        }
        (.., None) => state.picked = None,
        (.., Some(thing)) => {
            state.pick(thing.name.clone());
            if thing.kind != ThingKind::Agent {
                state.tab = Tab::Edit;
            }
        }
    }
}
