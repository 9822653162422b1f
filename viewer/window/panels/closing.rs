//! The question that is asked when the window is closed with unsaved changes.

use kiss3d::egui::{Context, Id, Modal, RichText};

use crate::window::theme::BAD;
use crate::window::ui_state::{Closing, UiState};
use crate::workbench::Tone;

pub fn show(context: &Context, state: &mut UiState) {
    if state.closing != Closing::Asking {
        return;
    }
    let modal = Modal::new(Id::new("closing")).show(context, |ui| {
        ui.set_width(360.0);
        ui.heading("Save before closing?");
        ui.label(format!("Not saved: {}", state.session.unsaved_files().join(", ")));
        if let Some(failure) = state.session.notices.fresh().last().filter(|notice| notice.tone == Tone::Bad)
        {
            ui.label(RichText::new(&failure.text).color(BAD));
        }
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            if ui.button("Save and close").clicked() {
                state.session.save();
            }
            if ui.button("Close without saving").clicked() || state.session.unsaved_files().is_empty() {
                state.closing = Closing::Now;
            }
            ui.button("Cancel").clicked()
        })
        .inner
    });
    if modal.inner || modal.should_close() {
        state.closing = Closing::No;
    }
}
