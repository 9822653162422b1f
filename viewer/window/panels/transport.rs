//! The buttons that pause, step, slow and replay.

use kiss3d::egui::{Align, Button, ComboBox, Layout, RichText, Ui, vec2};

use crate::window::theme::{AMBER, INK};
use crate::window::ui_state::UiState;
use crate::workbench::{Frame, SPEEDS};

/// The width, in points, that the buttons for the timeline's length need. A small window leaves the buttons out.
const LENGTHS_WIDTH: f32 = 175.0;
/// The width, in points, that the hint on walking needs. A small window leaves the hint out.
const HINT_WIDTH: f32 = 105.0;

pub fn show(ui: &mut Ui, UiState { session, camera, .. }: &mut UiState, frame: &Frame) {
    ui.horizontal(|ui| {
        let mut is_pressed = |icon: &str, help: &str| {
            ui.add(Button::new(icon).min_size(vec2(32.0, 22.0))).on_hover_text(help).clicked()
        };
        if is_pressed("⏮", "Start again (Home)") {
            session.open(None);
        }
        if is_pressed("‹ step", "Step back (,)") {
            session.step_back();
        }
        session.is_paused ^= is_pressed(if session.is_paused { "▶" } else { "⏸" }, "Pause or play (Space)");
        if is_pressed("step ›", "Step on (.)") {
            session.step(camera);
        }
        if is_pressed("⏭", "Back to now (End)") {
            session.scrub_to(f64::INFINITY);
        }
        ComboBox::from_id_salt("speed").selected_text(format!("{}×", session.speed)).width(64.0).show_ui(
            ui,
            |ui| {
                for speed in SPEEDS {
                    ui.selectable_value(&mut session.speed, speed, format!("{speed}×"));
                }
            },
        );

        let help = "Plays again from the start to this moment, with today's files and the same seed (Enter)";
        if ui.button("Replay to here").on_hover_text(help).clicked() {
            session.replay();
        }
        ui.label(RichText::new(format!("{:.2} s", frame.time)).monospace().color(if session.is_live() {
            INK
        } else {
            AMBER
        }));
        let help = "Makes this moment the present, and plays on with today's files (L)";
        if !session.is_live() && ui.button("Play on from here").on_hover_text(help).clicked() {
            session.play_from_here();
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.available_width() > LENGTHS_WIDTH {
                crate::window::panels::timeline::choose_length(ui);
            }
            if ui.available_width() > HINT_WIDTH && frame.agents.iter().any(|agent| agent.is_player) {
                ui.weak("W A S D: walk   ");
            }
        });
    });
}
