//! The panel that lists the keys.

use kiss3d::egui::{Align2, Context, Rect, RichText, Ui};

use super::widgets::{aside, floating, pair};
use crate::window::keys::HELP;
use crate::window::theme::{ACCENT, WELL};
use crate::window::ui_state::{Overlay, UiState};

pub fn show(context: &Context, scene: Rect, state: &UiState) {
    if !state.shows_help {
        return;
    }
    floating(context, "help", scene, Align2::CENTER_CENTER, WELL, |ui| {
        ui.spacing_mut().item_spacing.x = 10.0;
        ui.set_width(890.0_f32.min(scene.width() - 40.0));
        ui.columns(3, |columns| {
            for (index, (title, keys)) in HELP.into_iter().enumerate() {
                section(&mut columns[usize::from(index >= 2)], title, keys.iter().copied());
            }
            section(
                &mut columns[2],
                "Overlays",
                Overlay::ALL.into_iter().map(|(_, key, name)| (key.name(), name)),
            );
            let legend = "Box, rays, route and motion type are the inspected agent's. A ray is green if its \
                target can be picked, amber if it is too far round, and red up to what hides it.";
            columns[2].vertical(|ui| aside(ui, legend));
        });
    });
}

fn section<'a>(ui: &mut Ui, title: &str, keys: impl Iterator<Item = (&'a str, &'a str)>) {
    ui.heading(title);
    for (key, does) in keys {
        pair(ui, 78.0, RichText::new(key).color(ACCENT), |ui| drop(ui.label(does)));
    }
    ui.add_space(8.0);
}
