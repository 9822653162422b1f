//! The bar along the top: scene, camera, overlays and tools.

use kiss3d::egui::containers::menu::{MenuButton, MenuConfig};
use kiss3d::egui::{Align, Button, ComboBox, Layout, PopupCloseBehavior, RichText, Ui};

use crate::window::theme::{AMBER, DARK};
use crate::window::ui_state::{Overlay, Tool, UiState};
use crate::workbench::Shot;

pub fn show(ui: &mut Ui, state: &mut UiState) {
    ui.horizontal_centered(|ui| {
        ui.weak("Scene");
        pick_scene(ui, state);
        ui.add_space(14.0);
        ui.weak("Camera");
        for (shot, name) in Shot::ALL {
            if ui.selectable_label(state.camera.shot() == shot, name).on_hover_text("V").clicked() {
                state.camera.cut_to(shot);
            }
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
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            state.shows_help ^= ui.add(Button::new("Help  (H)").selected(state.shows_help)).clicked();
            let tuned = state.session.playback.stage.tuned().collect::<Vec<_>>().join(", ");
            let save = Button::new(RichText::new(format!("Save {tuned}")).color(DARK)).fill(AMBER).truncate();
            if !tuned.is_empty() && ui.add(save).on_hover_text("Ctrl+S").clicked() {
                state.session.save();
            }
        });
    });
}

fn pick_scene(ui: &mut Ui, state: &mut UiState) {
    let playback = &state.session.playback;
    let mut chosen = None;
    ComboBox::from_id_salt("scene")
        .selected_text(&playback.title)
        .width(130.0)
        .height(420.0)
        .truncate()
        .show_ui(ui, |ui| {
            for scene in playback.stage.project().scenes() {
                if ui.selectable_label(scene == playback.title, scene).clicked() {
                    chosen = Some(scene.to_owned());
                }
            }
        });
    if let Some(scene) = chosen {
        state.open(&scene);
    }
}
