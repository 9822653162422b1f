//! The tab with a slider for each field of a personality.

use kiss3d::egui::{
    Align, Button, CollapsingHeader, Label, Layout, RichText, ScrollArea, Slider, SliderClamping, TextEdit,
    Ui,
};
use lookalive_engine::{AgentState, Control, Name, Setting};

use super::moods;
use super::widgets::{aside, text_field};
use crate::window::theme::{AMBER, INK};
use crate::workbench::fields::{self, Change, Scale};
use crate::workbench::{Frame, Session};

/// The width, in points, that is kept beside a slider for its number.
const NUMBER_WIDTH: f32 = 66.0;
const MAX_SHARERS: usize = 4;

#[derive(Clone, Default)]
struct State {
    filter: String,
    /// The name that has been typed for a new personality.
    new_name: String,
    /// An agent's name and the mood that is being tuned. The mood stays on the panel after it has passed.
    mood: Option<(Name, Name)>,
}

pub fn show(ui: &mut Ui, session: &mut Session, agent: &AgentState, frame: &Frame) {
    let mut state: State = ui.data_mut(|data| data.remove_temp(ui.id())).unwrap_or_default();
    state.mood.take_if(|(whose, _)| *whose != agent.name);
    let personality = state.mood.as_ref().map_or(&agent.personality, |(_, mood)| mood).clone();
    ui.horizontal(|ui| {
        ui.add(TextEdit::singleline(&mut state.filter).hint_text("Find a field").desired_width(150.0));
        match (&state.mood, &agent.mood) {
            (Some(_), _)
                if ui.add(Button::new(format!("Back to {}", agent.personality)).truncate()).clicked() =>
            {
                state.mood = None
            }
            (None, Some(mood)) if ui.add(Button::new(format!("Tune {mood}")).truncate()).clicked() => {
                state.mood = Some((agent.name.clone(), mood.clone()));
            }
            _ => {}
        }
    });
    let project = session.playback.stage.project();
    let sharers = session.sharers(&personality, frame);
    let mut names = Vec::from_iter(sharers.iter().take(MAX_SHARERS).map(ToString::to_string)).join(", ");
    names.extend((sharers.len() > MAX_SHARERS).then(|| format!(" and {} more", sharers.len() - MAX_SHARERS)));
    let when = if session.is_live() { "" } else { " Replay to here to see the change then." };
    aside(ui, format!("Changes {personality} in every scene. Here that is {names}.{when}"));
    let options = moods::Options {
        personalities: project
            .personalities()
            .filter(|&name| name != personality.as_str())
            .map(Into::into)
            .collect(),
        keys: frame
            .inspections
            .get(&agent.id)
            .iter()
            .flat_map(|it| &it.insight.keys)
            .map(|key| key.name.to_string())
            .collect(),
    };
    if state.mood.is_none() {
        save_as(ui, session, agent, &mut state.new_name);
    }
    let settings = session.playback.stage.settings(&personality).unwrap_or_default();
    ScrollArea::vertical().id_salt("tune").auto_shrink(false).show(ui, |ui| {
        for (title, members) in fields::grouped(&settings, &state.filter) {
            let is_tuned = members.iter().any(|setting| setting.saved.is_some());
            let header =
                CollapsingHeader::new(RichText::new(title).color(if is_tuned { AMBER } else { INK }));
            let header = header
                .id_salt((title, state.filter.is_empty()))
                .default_open(!state.filter.is_empty() || title == "interest");
            header.show_unindented(ui, |ui| {
                for setting in members {
                    if let Some(change) = ui.push_id(&setting.field, |ui| field(ui, setting, &options)).inner
                    {
                        session.tune(&personality, &setting.field, change.as_deref());
                    }
                }
            });
        }
    });
    let id = ui.id();
    ui.data_mut(|data| data.insert_temp(id, state));
}

fn save_as(ui: &mut Ui, session: &mut Session, agent: &AgentState, typed: &mut String) {
    let Some(entry) = session.entry(&agent.name) else { return };
    ui.horizontal(|ui| {
        let help = format!(
            "Writes a personality that extends {} with the tuned values, and gives it to {} alone",
            agent.personality, entry.name
        );
        let is_pressed = ui.button("Save as a new personality:").on_hover_text(help).clicked();
        ui.add(TextEdit::singleline(typed).hint_text(entry.name.as_str()).desired_width(f32::INFINITY));
        if is_pressed {
            let name = Some(std::mem::take(typed)).filter(|name| !name.trim().is_empty());
            session.save_tuning_as(&agent.personality, name.as_deref().unwrap_or(&entry.name), &agent.name);
        }
    });
}

fn field(ui: &mut Ui, setting: &Setting, options: &moods::Options) -> Option<Change> {
    ui.spacing_mut().item_spacing.y = 1.0;
    let is_undone = ui.horizontal(|ui| {
        let name = setting.field.split_once('.').map_or(&*setting.field, |(_, name)| name);
        ui.add(
            Label::new(RichText::new(name).color(if setting.saved.is_some() { AMBER } else { INK }))
                .truncate(),
        );
        let undo = ui.with_layout(Layout::right_to_left(Align::Center), |ui| match &setting.saved {
            Some(saved) => ui
                .add(Button::new(RichText::new(format!("back to {saved}")).small()).small().truncate())
                .clicked(),
            None => {
                ui.add(Label::new(RichText::new(fields::range(setting)).small().weak()).truncate()).clicked()
            }
        });
        undo.inner
    });
    let edited = if setting.field == "moods" {
        moods::show(ui, &setting.value, options).map(Some)
    } else {
        control(ui, setting)
    };
    aside(ui, fields::plain_help(&setting.help));
    ui.add_space(6.0);
    if is_undone.inner { Some(None) } else { edited }
}

fn control(ui: &mut Ui, setting: &Setting) -> Option<Change> {
    if let Some(Scale { range, is_logarithmic, is_whole }) = Scale::of(setting) {
        let before: f32 = setting.value.parse().ok()?;
        let mut number = before;
        ui.spacing_mut().slider_width = ui.available_width() - NUMBER_WIDTH;
        let slider = Slider::new(&mut number, range).logarithmic(is_logarithmic).smallest_positive(0.05);
        let slider = slider
            .clamping(SliderClamping::Edits)
            .update_while_editing(false)
            .custom_formatter(|it, _| (it as f32).to_string());
        ui.add(if is_whole { slider.step_by(1.0) } else { slider.max_decimals(3) });
        return (number != before).then(|| Some(number.to_string()));
    }
    match setting.control {
        Control::Flag => {
            let mut is_on = setting.value == "true";
            ui.checkbox(&mut is_on, &setting.value).changed().then(|| Some(is_on.to_string()))
        }
        Control::Choice(options) => {
            let row = ui.horizontal(|ui| {
                options.iter().filter(|&&it| ui.selectable_label(setting.value == it, it).clicked()).last()
            });
            row.inner.map(|chosen| Some(format!("{chosen}()")))
        }
        Control::Text => text_field(ui, &setting.value, "left out")
            .map(|text| Some(text).filter(|text| !text.trim().is_empty())),
        _ => None,
    }
}
