//! The strip over the scene that adds things, while the tab Edit is open.

use kiss3d::egui::{Align2, Button, Context, Rect};

use super::widgets::floating;
use crate::window::theme::PANEL;
use crate::window::ui_state::{Tool, UiState};
use crate::workbench::layout::{Prefab, Snap};

/// Returns the part of `scene` that is left below the strip.
pub fn show(context: &Context, scene: Rect, state: &mut UiState) -> Rect {
    if !state.is_editing() {
        return scene;
    }
    let taken = floating(context, "toolbar", scene, Align2::LEFT_TOP, PANEL, |ui| {
        ui.set_max_width(scene.width() - 38.0);
        ui.horizontal_wrapped(|ui| {
            ui.weak("Add");
            for prefab in Prefab::ALL {
                let button = Button::new(prefab.name()).selected(state.tool == Tool::Add(prefab.clone()));
                if ui.add(button).clicked() {
                    state.toggle_tool(Tool::Add(prefab));
                }
            }
            ui.add_space(8.0);
            let mut snaps = state.snap == Snap::GRID;
            ui.checkbox(&mut snaps, "Snap").on_hover_text("To 10 cm and 15°");
            state.snap = if snaps { Snap::GRID } else { Snap::FINE };
        });
    });
    scene.with_min_y(taken.bottom())
}
