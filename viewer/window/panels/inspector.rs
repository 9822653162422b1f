//! The side panel, with the selected agent's name and the tabs.

use kiss3d::egui::{Button, Color32, Label, RichText, ScrollArea, Ui, vec2};

use super::widgets::aside;
use super::{doing, edit, messages, tune, why};
use crate::window::paint::color_of_agent;
use crate::window::theme::DIM;
use crate::window::ui_state::{Tab, UiState};
use crate::workbench::Frame;

pub fn show(ui: &mut Ui, state: &mut UiState, frame: &Frame) {
    let agent = state.selected(frame);
    ui.horizontal(|ui| {
        let Some(agent) = agent else { return ui.heading("No agent") };
        let color = color_of_agent(frame, agent).lerp_to_gamma(Color32::WHITE, 0.45);
        ui.add(Label::new(RichText::new(agent.name.as_str()).heading().color(color)).truncate());
        let mood = agent.mood.as_ref().map(|mood| format!(", now {mood}")).unwrap_or_default();
        ui.add(Label::new(RichText::new(format!("{}{mood}", agent.personality)).color(DIM)).truncate())
    });
    let width = (ui.available_width() - 4.0 * ui.spacing().item_spacing.x) / 5.0;
    ui.horizontal(|ui| {
        for (tab, name) in Tab::ALL {
            if ui.add_sized(vec2(width, 24.0), Button::new(name).selected(state.tab == tab)).clicked() {
                state.tab = tab;
            }
        }
    });
    ui.add_space(4.0);
    match (state.tab, agent, state.inspected(frame)) {
        (Tab::Output, ..) => messages::list_all(ui, state),
        (Tab::Edit, ..) => edit::show(ui, state, frame),
        (_, None, _) => drop(aside(ui, "Click an agent to see why it looks where it does.")),
        (Tab::Tune, Some(agent), _) => tune::show(ui, &mut state.session, agent, frame),
        (_, _, None) => drop(aside(
            ui,
            "Of a crowd's past, only the agent that was then selected can be inspected. Replay to here to see this one.",
        )),
        (tab, _, Some((agent, inspection))) => {
            ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
                Tab::Why => why::show(ui, state, frame, agent, inspection),
                _ => doing::show(ui, &inspection.insight),
            });
        }
    }
}
