//! The panels: who looks at what, problems, notices and keys.

use std::collections::VecDeque;

use kiss3d::egui::{
    Align2, Area, Color32, Context, FontDefinitions, FontFamily, Frame, Grid, Id, ProgressBar, RichText,
    ScrollArea, Theme, Ui, Vec2,
};
use lookalive_engine::{AgentState, Diagnostic, Event};

use super::Overlays;
use super::set::Set;
use crate::output::{Log, counted, describe_reason, unnamed_subject};
use crate::playback::Playback;

const MOST_AGENTS_LISTED: usize = 8;
const MOST_NOTICES: usize = 4;
const NOTICE_SECONDS: f64 = 5.0;
const MARGIN: f32 = 10.0;
const PANEL: Color32 = Color32::from_rgba_premultiplied(20, 23, 28, 225);
const ALARM: Color32 = Color32::from_rgba_premultiplied(74, 18, 18, 245);
const INK: Color32 = Color32::from_gray(235);

#[derive(Default)]
pub struct Hud {
    notices: VecDeque<(f64, String)>,
}

impl Hud {
    pub fn note(&mut self, event: &Event) {
        self.notices.extend(Log::notice(event).map(|text| (event.time, text)));
        if self.notices.len() > MOST_NOTICES {
            self.notices.pop_front();
        }
    }

    pub fn draw(
        &mut self,
        context: &Context,
        playback: &Playback,
        set: &Set,
        agents: &[AgentState],
        selected: &mut usize,
        overlays: &mut Overlays,
    ) {
        context.set_theme(Theme::Dark);
        let now = playback.stage.simulation().time();
        panel(context, Align2::LEFT_TOP, PANEL, |ui| {
            ui.label(RichText::new(format!("{}   {now:.1} s", playback.title)).size(15.0));
            list_agents(ui, set, agents, selected);
            if let Some(share) = playback.stage.bake_progress() {
                ui.add(ProgressBar::new(share).desired_width(200.0).text("baking the level"));
            }
        });
        panel(context, Align2::RIGHT_BOTTOM, PANEL, |ui| {
            ui.horizontal(|ui| {
                if agents.iter().any(|agent| agent.is_player) {
                    ui.label("WASD: walk  ");
                }
                ui.label("drag: orbit   right-drag: pan   wheel: zoom   R: reset   C: next agent  ");
                ui.checkbox(&mut overlays.boxes, "B: box");
                ui.checkbox(&mut overlays.gaze_lines, "G: gaze");
                ui.checkbox(&mut overlays.names, "N: names");
            });
        });
        self.notices.retain(|(time, _)| now - time < NOTICE_SECONDS);
        if !self.notices.is_empty() {
            panel(context, Align2::LEFT_BOTTOM, PANEL, |ui| {
                ui.set_max_width(context.content_rect().width() * 0.4);
                self.notices.iter().for_each(|(_, text)| drop(ui.label(text)));
            });
        }
        let problems = playback.stage.problems();
        if !problems.is_empty() {
            panel(context, Align2::RIGHT_TOP, ALARM, |ui| list_problems(ui, &problems));
        }
    }
}

/// kiss3d's own choice has no fixed-width font, which excerpts need for their underlines.
pub fn set_fonts(context: &Context) {
    let mut fonts = context.fonts(|fonts| fonts.definitions().clone());
    fonts.families.extend(FontDefinitions::default().families.remove_entry(&FontFamily::Monospace));
    context.set_fonts(fonts);
}

fn panel(context: &Context, corner: Align2, fill: Color32, contents: impl FnOnce(&mut Ui)) {
    let inwards: Vec2 = corner.to_sign() * -MARGIN;
    Area::new(Id::new(corner)).anchor(corner, inwards).fade_in(false).show(context, |ui| {
        ui.visuals_mut().override_text_color = Some(INK);
        Frame::NONE.fill(fill).corner_radius(6.0).inner_margin(8.0).show(ui, contents);
    });
}

fn list_agents(ui: &mut Ui, set: &Set, agents: &[AgentState], selected: &mut usize) {
    let has_goals = agents.iter().any(|agent| agent.goal.is_some());
    let first = *selected / MOST_AGENTS_LISTED * MOST_AGENTS_LISTED;
    Grid::new("agents").spacing([10.0, 1.0]).show(ui, |ui| {
        for (index, agent) in agents.iter().enumerate().skip(first).take(MOST_AGENTS_LISTED) {
            let name = RichText::new(agent.name.as_str())
                .color(set.color(agent).lerp_to_gamma(Color32::WHITE, 0.45));
            if ui.selectable_label(index == *selected, name).clicked() {
                *selected = index;
            }
            ui.label(agent.mood.as_ref().map_or_else(
                || agent.personality.to_string(),
                |mood| format!("{}, now {mood}", agent.personality),
            ));
            if has_goals {
                ui.label(
                    agent
                        .action
                        .as_ref()
                        .zip(agent.goal.as_ref())
                        .map(|(action, goal)| format!("{action}, for {goal}"))
                        .unwrap_or_default(),
                );
            }
            let subject =
                agent.looking_at.as_deref().or(unnamed_subject(agent.why, agent.cue)).unwrap_or("–");
            ui.label(format!("{subject} ({})", describe_reason(agent.why, agent.cue)));
            ui.end_row();
        }
    });
    if agents.len() > MOST_AGENTS_LISTED {
        ui.label(format!("of {}", counted(agents.len(), "agent")));
    }
}

fn list_problems(ui: &mut Ui, problems: &[Diagnostic]) {
    let screen = ui.ctx().content_rect();
    ui.set_width(screen.width() * 0.6);
    ui.label(
        RichText::new(format!("{}: mend and save to carry on", counted(problems.len(), "problem")))
            .size(15.0),
    );
    let height = screen.height() * 0.45;
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        for problem in problems {
            ui.add_space(6.0);
            ui.label(RichText::new(problem.render()).monospace());
        }
    });
}
