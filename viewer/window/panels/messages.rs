//! Problems, notices and what scripts print.

use kiss3d::egui::{Align2, CollapsingHeader, Context, Label, ProgressBar, Rect, RichText, ScrollArea, Ui};
use lookalive_engine::Diagnostic;

use super::widgets::{aside, floating, pair};
use crate::output::counted;
use crate::window::theme::{ALARM, AMBER, BAD, DIM, GOOD, INK, PANEL};
use crate::window::ui_state::{Tool, UiState};
use crate::workbench::{Frame, Notice, Tone};

/// The most problems that are listed. Further problems are only counted, since each listed problem is laid out in every
/// frame.
const MAX_PROBLEMS: usize = 20;

/// Shows the messages that float over the scene.
pub fn show(context: &Context, mut scene: Rect, state: &UiState, frame: &Frame) {
    let session = &state.session;
    let problems = state.session.playback.stage.problems();
    if !problems.is_empty() {
        let taken = floating(context, "problems", scene, Align2::LEFT_TOP, ALARM, |ui| {
            list_problems(ui, scene, &problems)
        });
        scene.min.y = taken.bottom();
    }
    if session.notices.fresh().next().is_some() {
        floating(context, "notices", scene, Align2::LEFT_BOTTOM, PANEL, |ui| {
            ui.set_max_width(scene.width() * 0.55);
            for notice in session.notices.fresh() {
                ui.add(Label::new(text_of(notice)).wrap());
            }
        });
    }
    let progress = (session.replay_progress().map(|share| (share, "playing up to there"))).or(session
        .playback
        .stage
        .bake_progress()
        .map(|share| (share, "baking the level")));
    let hint = match (&state.tool, &session.selected) {
        (Tool::Add(prefab), _) => Some(format!("{} Escape ends this.", prefab.hint())),
        (Tool::Override, Some(agent)) => Some(format!("Click what {agent} is to look at. Escape cancels.")),
        (Tool::Throw, _) => Some("Click where the ball is to go. Escape cancels.".into()),
        _ => (!session.is_live()).then(|| format!("{:.1} s ago", session.now() - frame.time)),
    };
    if progress.is_some() || hint.is_some() {
        floating(context, "hint", scene, Align2::RIGHT_TOP, PANEL, |ui| {
            match progress {
                Some((share, what)) => ui.add(ProgressBar::new(share).desired_width(200.0).text(what)),
                None => ui.add(Label::new(RichText::new(hint.unwrap_or_default()).color(AMBER)).extend()),
            };
        });
    }
}

pub fn list_all(ui: &mut Ui, state: &UiState) {
    if state.session.notices.all.is_empty() {
        aside(ui, "What scripts print appears here, with reloads and failed tasks.");
    }
    ScrollArea::vertical().id_salt("output").auto_shrink(false).stick_to_bottom(true).show(ui, |ui| {
        for notice in &state.session.notices.all {
            let time = RichText::new(format!("{:.1}", notice.time)).color(DIM);
            pair(ui, 40.0, time, |ui| drop(ui.label(text_of(notice))));
        }
    });
}

fn text_of(notice: &Notice) -> RichText {
    let color = match notice.tone {
        Tone::Plain => INK,
        Tone::Good => GOOD,
        Tone::Bad => BAD,
    };
    RichText::new(&notice.text).color(color)
}

fn list_problems(ui: &mut Ui, scene: Rect, problems: &[Diagnostic]) {
    ui.set_width(scene.width() - 38.0);
    let title = RichText::new(format!("{} to mend and save", counted(problems.len(), "problem"))).size(15.0);
    CollapsingHeader::new(title).id_salt("problems").default_open(true).show_unindented(ui, |ui| {
        let height = scene.height() * 0.45;
        ScrollArea::both().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            for problem in problems.iter().take(MAX_PROBLEMS) {
                ui.add(Label::new(RichText::new(problem.render()).monospace()).extend());
                ui.add_space(6.0);
            }
            if problems.len() > MAX_PROBLEMS {
                ui.label("`lookalive check` lists them all.");
            }
        });
    });
}
