//! Clicks and drags in the scene.

use kiss3d::egui::{PointerButton, Pos2, Response, Vec2};
use lookalive_engine::{ThingKind, glam};

use super::desk::{Desk, Tool};
use crate::workbench::{Aim, Frame, Grip, Hit, Intervention, Shot, pick};

/// Points of the wheel that bring the camera `e` times as near.
const ZOOM: f32 = 400.0;
/// Metres to the point that a click on the sky stands for.
const SKY: f32 = 30.0;

pub fn flat(vector: Vec2) -> glam::Vec2 {
    glam::vec2(vector.x, vector.y)
}

pub fn take(scene: &Response, desk: &mut Desk, frame: &Frame) {
    let (origin, wheel, is_lifting) = scene
        .ctx
        .input(|input| (input.pointer.press_origin(), input.smooth_scroll_delta.y, input.modifiers.shift));
    if scene.hovered() {
        desk.lens.zoom((wheel / ZOOM).exp());
    }
    if let Some(origin) = origin.filter(|_| scene.drag_started_by(PointerButton::Primary)) {
        desk.grip = grip(desk, frame, origin);
        desk.picked = desk.grip.as_ref().map(|grip| grip.name.clone()).or(desk.picked.take());
    }
    let Some(place) = scene.interact_pointer_pos() else { return };
    let ray = desk.lens.ray_through(flat(place.to_vec2()));
    if let Some(grip) = &mut desk.grip {
        let moving = if desk.session.is_paused { Intervention::Put } else { Intervention::Drag };
        if let Some(to) = grip.follow(ray, is_lifting) {
            desk.session.intervene(moving(grip.name.clone(), to));
        }
        desk.grip.take_if(|_| !scene.dragged());
    } else if scene.clicked() {
        let sky = Hit { thing: None, point: ray.at(SKY) };
        click(desk, pick(frame, ray, desk.unseen(frame)).unwrap_or(sky));
    } else if scene.dragged_by(PointerButton::Secondary) {
        desk.lens.pan(flat(scene.drag_delta()));
    } else {
        desk.lens.turn(flat(scene.drag_delta()));
    }
}

fn grip(desk: &Desk, frame: &Frame, place: Pos2) -> Option<Grip> {
    let hit = pick(frame, desk.lens.ray_through(flat(place.to_vec2())), desk.unseen(frame))?;
    // A camera that goes with an agent would chase it for ever.
    let is_escorted =
        desk.lens.shot() != Shot::Orbit && hit.thing?.name == *desk.session.selected.as_ref()?;
    let thing =
        hit.thing.filter(|thing| thing.importance.is_some() && !is_escorted && desk.session.is_live())?;
    Some(Grip::new(thing, hit.point))
}

fn click(desk: &mut Desk, Hit { thing, point }: Hit<'_>) {
    let thing = thing.filter(|thing| thing.importance.is_some());
    match (std::mem::replace(&mut desk.tool, Tool::Select), desk.session.selected.clone()) {
        (Tool::Throw, _) => desk.session.intervene(Intervention::Throw { from: desk.lens.eye, at: point }),
        (Tool::Override, Some(agent)) => {
            let aim = thing.map_or(Aim::Point(point), |thing| Aim::Thing(thing.name.clone()));
            desk.session.intervene(Intervention::Override(agent, Some(aim)));
        }
        _ => {
            desk.picked = thing.map(|thing| thing.name.clone());
            if thing.is_some_and(|thing| thing.kind == ThingKind::Agent) {
                desk.session.selected.clone_from(&desk.picked);
            }
        }
    }
}
