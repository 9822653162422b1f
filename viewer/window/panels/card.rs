//! The card of the thing that has been clicked.

use kiss3d::egui::{Align2, Context, Label, Rect, Slider, SliderClamping};

use lookalive_engine::ThingState;

use super::widgets::{aside, floating};
use crate::window::theme::PANEL;
use crate::window::ui_state::UiState;
use crate::workbench::{Frame, ManualEdit};

const WIDTH: f32 = 226.0;

pub fn show(context: &Context, scene: Rect, state: &mut UiState, frame: &Frame) {
    let Some(thing) = state.picked.as_ref().and_then(|name| frame.thing(name)).filter(|_| state.has_panels)
    else {
        return;
    };

    let mut lookable = thing.lookable;
    floating(context, "card", scene, Align2::LEFT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        ui.add(Label::new(thing.name.as_str()).truncate());
        aside(ui, format!("at: ({:.2}, {:.2}, {:.2})", thing.position.x, thing.position.y, thing.position.z));
        for fact in facts(thing, frame) {
            aside(ui, fact);
        }
        let Some(before) = thing.importance else { return };
        let mut importance = before;
        ui.add(
            Slider::new(&mut importance, 1.0..=10.0)
                .clamping(SliderClamping::Edits)
                .step_by(0.5)
                .max_decimals(1)
                .text("importance"),
        );
        if importance != before {
            state.session.apply_edit(ManualEdit::Importance(thing.name.clone(), importance));
        }
        if ui.checkbox(&mut lookable, "lookable").changed() {
            state.session.apply_edit(ManualEdit::Lookable(thing.name.clone(), lookable));
        }
        aside(ui, "Drag it to move it. This is not saved.");
    });
}

/// Returns a line each for the thing's tilt, its parent and its door, where the thing has them.
fn facts(thing: &ThingState, frame: &Frame) -> impl Iterator<Item = String> + use<> {
    let is_tilted = thing.pitch != 0.0 || thing.roll != 0.0;
    let tilt = is_tilted.then(|| format!("pitch: {:.0}, roll: {:.0}", thing.pitch, thing.roll));
    let parent = thing.parent.and_then(|parent| frame.things.iter().find(|other| other.id == parent));
    let door = thing.door.map(|door| {
        format!("door: {:.0}% open{}", 100.0 * door.openness, if door.is_locked { ", locked" } else { "" })
    });
    tilt.into_iter().chain(parent.map(|parent| format!("rides on {}", parent.name))).chain(door)
}
