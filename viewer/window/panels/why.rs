//! The tab that says why an agent looks where it does.

use kiss3d::egui::{Button, Label, RichText, Ui};
use lookalive_engine::AgentState;

use super::choice;
use super::widgets::{aside, heading, pair};
use crate::window::theme::{ACCENT, DIM, SMALL};
use crate::window::ui_state::{Tool, UiState};
use crate::workbench::reasons::{self, HeadOwner};
use crate::workbench::{Frame, Inspection, ManualEdit};

/// The most targets, nearest first, whose visibility is listed.
const MAX_SEEN: usize = 6;

pub fn show(ui: &mut Ui, state: &mut UiState, frame: &Frame, agent: &AgentState, inspection: &Inspection) {
    let insight = &inspection.insight;
    // Each label is cut to one line, so that nothing below jumps as looks change.
    ui.add(Label::new(RichText::new(reasons::headline(agent)).size(15.0)).truncate());
    ui.add(Label::new(RichText::new(agent.because(insight)).font(SMALL)).truncate());

    heading(ui, "Who has the head, strongest first");
    let owner = HeadOwner::of(agent, insight);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for (index, (rank, name)) in HeadOwner::ALL.into_iter().enumerate() {
            if index > 0 {
                ui.weak("›");
            }
            let text = RichText::new(name).color(if owner == Some(rank) { ACCENT } else { DIM });
            ui.label(match rank {
                _ if owner == Some(rank) => text.underline(),
                HeadOwner::Automatic if !agent.gaze_active => text.strikethrough(),
                _ => text,
            });
        }
    });
    ui.horizontal(|ui| {
        if ui.add(Button::new("Override…  (O)").selected(state.tool == Tool::Override)).clicked() {
            state.toggle_tool(Tool::Override);
        }
        if ui.add_enabled(agent.gaze_override.is_some(), Button::new("Clear")).clicked() {
            state.session.apply_edit(ManualEdit::Override(agent.name.clone(), None));
        }
    });

    if let Some(decision) = &insight.decision {
        let is_past =
            decision.why.is_some() && (decision.why != Some(agent.why) || decision.at != agent.looking_at);
        choice::show(ui, decision, is_past, frame.time, &mut state.palette);
    }

    heading(ui, "Visibility of what it sees");
    for (name, factors) in reasons::seen(frame, inspection).take(MAX_SEEN) {
        pair(ui, 92.0, name.as_str(), |ui| {
            drop(ui.add(Label::new(RichText::new(factors).font(SMALL).color(DIM)).wrap()))
        });
    }
    heading(ui, "Left out");
    let left_out = reasons::left_out(frame, agent, inspection);
    if left_out.is_empty() {
        aside(ui, "No target near it was left out.");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    for (name, cause) in left_out {
        pair(ui, 92.0, name.as_str(), |ui| {
            drop(ui.add(Label::new(RichText::new(cause).color(DIM)).truncate()))
        });
    }
}
