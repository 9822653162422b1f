//! The bar along the top: scene, camera, overlays, tools, undo and save.

use kiss3d::egui::containers::menu::{MenuButton, MenuConfig};
use kiss3d::egui::{Align, Button, ComboBox, Key, Layout, PopupCloseBehavior, RichText, Ui, vec2};

use super::widgets::{text_field, text_field_id};
use crate::window::theme::{ALARM, AMBER, DARK};
use crate::window::ui_state::{Overlay, Tab, Tool, UiState};
use crate::workbench::{Session, Shot};

const SCENE_WIDTH: f32 = 130.0;

pub fn show(ui: &mut Ui, state: &mut UiState) {
    ui.horizontal_centered(|ui| {
        ui.weak("Scene");
        ui.allocate_ui(vec2(SCENE_WIDTH, ui.spacing().interact_size.y), |ui| pick_scene(ui, state));
        ui.add_space(14.0);
        ui.weak("Camera");
        for (shot, name) in Shot::ALL {
            if ui.selectable_label(state.camera.shot() == shot, name).on_hover_text("V").clicked() {
                state.camera.cut_to(shot);
            }
        }
        if ui.button("Keep this view").on_hover_text("Makes this the scene's own camera").clicked() {
            state.session.keep_view(&state.camera);
        }
        ui.add_space(14.0);
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Overlays").config(stays_open).ui(ui, |ui| {
            for (overlay, key, name) in Overlay::ALL {
                if ui.checkbox(&mut state.shows(overlay), format!("{name}  ({})", key.name())).clicked() {
                    state.toggle(overlay);
                }
            }
        });
        if ui
            .add(Button::new("Throw a ball").selected(state.tool == Tool::Throw))
            .on_hover_text("T")
            .clicked()
        {
            state.toggle_tool(Tool::Throw);
        }
        let record = Button::new(if state.is_recording { "Stop recording" } else { "Record" });
        let record = if state.is_recording { record.fill(ALARM) } else { record };
        state.is_recording ^= ui.add(record).on_hover_text("Films the scene as an animated GIF").clicked();
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            state.shows_help ^= ui.add(Button::new("Help  (H)").selected(state.shows_help)).clicked();
            save_and_undo(ui, &mut state.session);
        });
    });
}

fn save_and_undo(ui: &mut Ui, session: &mut Session) {
    let unsaved = session.unsaved_files().join(", ");
    let save = if unsaved.is_empty() {
        Button::new("Save")
    } else {
        Button::new(RichText::new("Save").color(DARK)).fill(AMBER)
    };
    if ui.add_enabled(!unsaved.is_empty(), save).on_hover_text(format!("{unsaved}  (Ctrl+S)")).clicked() {
        session.save();
    }
    let mut is_pressed = |name: &str, step: Option<&str>, keys: &str| {
        let help = format!("{}  ({keys})", step.unwrap_or_default());
        ui.add_enabled(step.is_some(), Button::new(name)).on_hover_text(help).clicked()
    };
    if is_pressed("Redo", session.undo_stack.to_redo(), "Ctrl+Y") {
        session.redo();
    }
    if is_pressed("Undo", session.undo_stack.to_undo(), "Ctrl+Z") {
        session.undo();
    }
}

fn pick_scene(ui: &mut Ui, state: &mut UiState) {
    let playback = &state.session.playback;
    let (mut chosen, mut wanted) = (None, None);
    ComboBox::from_id_salt("scene")
        .selected_text(&playback.title)
        .width(SCENE_WIDTH)
        .height(420.0)
        .truncate()
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show_ui(ui, |ui| {
            if !ui.ctx().text_edit_focused() && !ui.input(|input| input.key_pressed(Key::Enter)) {
                ui.memory_mut(|memory| memory.request_focus(text_field_id(ui)));
            }
            wanted =
                text_field(ui, "", "New scene").filter(|_| ui.input(|input| input.key_pressed(Key::Enter)));
            for scene in playback.stage.project().scenes() {
                if ui.selectable_label(scene == playback.title, scene).clicked() {
                    chosen = Some(scene.to_owned());
                }
            }
            if chosen.is_some() || wanted.is_some() {
                ui.close();
            }
        });
    if let Some(name) = wanted.filter(|name| state.session.create_scene(name)) {
        state.tab = Tab::Edit;
        chosen = Some(name.trim().to_owned());
    }
    if let Some(scene) = chosen {
        state.open(&scene);
    }
}
