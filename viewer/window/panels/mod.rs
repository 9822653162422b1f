//! Lays the panels out round the scene. Each panel has a file, and the panels' contents come from `workbench`.

mod bar;
mod choice;
mod closing;
mod doing;
mod edit;
mod entry_fields;
mod help;
mod inspector;
mod messages;
mod moods;
mod timeline;
mod toolbar;
mod traces;
mod transport;
mod tune;
mod why;
mod widgets;

use kiss3d::egui::{Context, Id, LayerId, Rect, Sense, Ui, UiBuilder, vec2};

use super::pointer::flat;
use super::ui_state::UiState;
use super::{gizmo, keys, labels, pointer, theme};
use crate::workbench::Frame;

/// The height of the top bar. This and the other panels' sizes are in points.
const BAR_HEIGHT: f32 = 34.0;
const INSPECTOR_WIDTH: f32 = 348.0;
const TIMELINE_HEIGHT: f32 = 172.0;

/// Shows the panels, handles the keys and the pointer, and aims the camera.
pub fn show(context: &Context, state: &mut UiState, frame: &Frame, real_seconds: f32) {
    keys::take_pressed(context, state, frame);
    let screen = context.content_rect();
    let builder = UiBuilder::new().layer_id(LayerId::background()).max_rect(screen);
    let mut root = Ui::new(context.clone(), Id::new("panels"), builder);
    let (top, rest) = screen.split_top_bottom_at_y(screen.top() + BAR_HEIGHT);
    let (rest, side) = rest.split_left_right_at_x((screen.right() - INSPECTOR_WIDTH).max(screen.center().x));
    let (middle, bottom) =
        rest.split_top_bottom_at_y((screen.bottom() - TIMELINE_HEIGHT).max(rest.center().y));
    let has_panels = state.has_panels;
    let scene = if has_panels { middle } else { screen };
    state.viewport = scene;

    pointer::take(&root.interact(scene, Id::new("scene"), Sense::click_and_drag()), state, frame);
    state.camera.fit(flat(screen.size()), flat(scene.center().to_vec2()), flat(scene.size()));
    state.camera.place_orbit(state.session.playback.stage.camera(), &frame.things);
    if state.session.playback.unless_refused().is_err() {
        // A scene that is still broken has no things to frame, so the orbit is placed again later.
        state.camera.reset();
    }
    state.camera.aim(state.selected(frame), real_seconds);
    labels::draw(&root.painter_at(scene), state, frame);
    gizmo::draw(&root.painter_at(scene), state, frame);
    if has_panels {
        panel(&mut root, "timeline", bottom, |ui| {
            transport::show(ui, state, frame);
            timeline::show(ui, state, frame);
        });
        panel(&mut root, "inspector", side, |ui| inspector::show(ui, state, frame));
        panel(&mut root, "bar", top, |ui| bar::show(ui, state));
    }
    if !state.is_recording {
        messages::show(context, toolbar::show(context, scene, state), state, frame);
    }
    help::show(context, scene, state);
    closing::show(context, state);
    state.was_typing = context.text_edit_focused();
    if !context.input(|input| input.pointer.any_down()) {
        state.session.undo_stack.end_gesture();
    }
}

fn panel(root: &mut Ui, name: &str, area: Rect, contents: impl FnOnce(&mut Ui)) {
    root.painter().rect_filled(area.expand(0.5), 0.0, theme::WELL);
    root.painter().rect_filled(area.shrink(0.5), 0.0, theme::PANEL);
    let mut ui = root.new_child(UiBuilder::new().id_salt(name).max_rect(area.shrink2(vec2(10.0, 6.0))));
    ui.set_clip_rect(area);
    contents(&mut ui);
}
