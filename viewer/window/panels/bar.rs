//! The bar along the top: scene, camera, overlays and tools.

use kiss3d::egui::containers::menu::{MenuButton, MenuConfig};
use kiss3d::egui::{Align, Button, ComboBox, Layout, PopupCloseBehavior, RichText, Ui};

use crate::window::desk::{Desk, Overlay, Tool};
use crate::window::theme::AMBER;
use crate::window::theme::DARK;
use crate::workbench::Shot;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    ui.horizontal_centered(|ui| {
        ui.weak("Scene");
        pick_scene(ui, desk);
        ui.add_space(14.0);
        ui.weak("Camera");
        for (shot, name) in Shot::ALL {
            if ui.selectable_label(desk.lens.shot() == shot, name).on_hover_text("V").clicked() {
                desk.lens.cut_to(shot);
            }
        }
        ui.add_space(14.0);
        let stays_open = MenuConfig::new().close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        MenuButton::new("Overlays").config(stays_open).ui(ui, |ui| {
            for (overlay, key, name) in Overlay::ALL {
                if ui.checkbox(&mut desk.shows(overlay), format!("{name}  ({})", key.name())).clicked() {
                    desk.toggle(overlay);
                }
            }
        });
        if ui.add(Button::new("Throw a ball").selected(desk.tool == Tool::Throw)).on_hover_text("T").clicked()
        {
            desk.take_up(Tool::Throw);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            desk.shows_help ^= ui.add(Button::new("Help  (H)").selected(desk.shows_help)).clicked();
            let tuned = desk.session.playback.stage.tuned().collect::<Vec<_>>().join(", ");
            let save = Button::new(RichText::new(format!("Save {tuned}")).color(DARK)).fill(AMBER).truncate();
            if !tuned.is_empty() && ui.add(save).on_hover_text("Ctrl+S").clicked() {
                desk.session.save();
            }
        });
    });
}

fn pick_scene(ui: &mut Ui, desk: &mut Desk) {
    let (playback, mut chosen) = (&desk.session.playback, None);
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
    chosen.iter().for_each(|scene| desk.open(scene));
}
