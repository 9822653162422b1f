//! The tab that lists the scene's entries, and edits the selected one.

use kiss3d::egui::{Button, Label, RichText, ScrollArea, TextEdit, Ui};
use lookalive_engine::{SceneEntry, ThingState};

use super::entry_fields;
use super::widgets::{aside, heading, text_field};
use crate::window::theme::BAD;
use crate::window::ui_state::UiState;
use crate::workbench::Frame;
use crate::workbench::layout::Placement;

const ROW: f32 = 18.0;
const LIST_HEIGHT: f32 = 132.0;

pub fn show(ui: &mut Ui, state: &mut UiState, frame: &Frame) {
    let outline = match state.session.outline() {
        Ok(outline) => outline,
        Err(cause) => return drop(ui.label(RichText::new(cause).color(BAD))),
    };
    ui.add(TextEdit::singleline(&mut state.search).hint_text("Find a thing").desired_width(f32::INFINITY));
    let wanted = state.search.trim().to_lowercase();
    let found = outline
        .entries
        .iter()
        .filter(|(list, name)| list.name().contains(&wanted) || name.to_lowercase().contains(&wanted));
    let found = Vec::from_iter(found);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.y = 0.0;
        let mut list = ScrollArea::vertical().id_salt("entries").max_height(LIST_HEIGHT).auto_shrink(false);
        if std::mem::replace(&mut state.listed, state.picked.clone()) != state.picked
            && let Some(index) = found.iter().position(|(_, name)| state.picked.as_ref() == Some(name))
        {
            list = list.vertical_scroll_offset(ROW * (index as f32 - 3.0).max(0.0));
        }
        list.show_rows(ui, ROW, found.len(), |ui, shown| {
            for (list, name) in &found[shown] {
                let row = Button::selectable(state.picked.as_ref() == Some(name), name.as_str());
                let row = row.right_text(RichText::new(list.name()).small().weak()).truncate();
                let row = ui.add_sized([ui.available_width(), ROW], row);
                if row.double_clicked()
                    && let Some(placement) =
                        state.session.entry(name).and_then(|it| Placement::of(&it, frame))
                {
                    state
                        .camera
                        .orbit_round(frame.thing(name).map_or(placement.position, |thing| thing.position));
                }
                if row.clicked() {
                    state.pick(name.clone());
                    state.listed.clone_from(&state.picked);
                }
            }
        });
    });
    let entry = state.picked_entry();
    let thing = state.picked.as_ref().and_then(|name| frame.thing(name));
    match (&entry, thing) {
        (Some(entry), _) => header(ui, state, entry, frame),
        (None, Some(thing)) => {
            heading(ui, &thing.name);
            return drop(aside(ui, "It is not in the scene's file, so a drag moves it only for this play."));
        }
        (None, None) => heading(ui, "The scene itself. Click a thing to edit that."),
    }
    if let Some(facts) = thing.map(facts) {
        ui.add(Label::new(RichText::new(facts).small().weak()).truncate());
    }
    let salt = entry.as_ref().map(|entry| entry.name.to_string());
    ScrollArea::vertical().id_salt(("fields", &salt)).auto_shrink(false).show(ui, |ui| {
        ui.push_id(&salt, |ui| entry_fields::show(ui, &mut state.session, &outline, entry.as_deref()));
    });
}

fn header(ui: &mut Ui, state: &mut UiState, entry: &SceneEntry, frame: &Frame) {
    ui.separator();
    if let Some(name) = ui.push_id(entry.name.as_str(), |ui| text_field(ui, &entry.name, "name")).inner
        && state.session.rename(&entry.name, &name)
    {
        state.pick(name.trim().into());
    }
    ui.horizontal(|ui| {
        if ui.button("Duplicate").on_hover_text("Ctrl+D").clicked() {
            state.duplicate(frame);
        }
        if ui.button("Delete").on_hover_text("Delete").clicked() {
            state.session.delete(&entry.name);
        }
        if ui.button("Put down").on_hover_text("Onto the ground, or whatever is under it").clicked() {
            state.session.put_down(entry, frame);
        }
        if entry.settings.iter().any(|it| it.field == "route")
            && ui.button("Route +").on_hover_text("Adds a point to the route").clicked()
        {
            state.session.add_route_point(entry, frame);
        }
    });
}

/// Returns the thing's state in play, which its entry does not show.
fn facts(thing: &ThingState) -> String {
    let [x, y, z] = thing.position.to_array();
    let importance = thing.importance.map(|importance| format!(", importance {importance}"));
    let door = thing.door.map(|door| {
        format!(", {:.0}% open{}", 100.0 * door.openness, if door.is_locked { ", locked" } else { "" })
    });
    [format!("Now at ({x:.2}, {y:.2}, {z:.2})")].into_iter().chain(importance).chain(door).collect()
}
