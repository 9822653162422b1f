//! The tab with an agent's tasks, scripts, plan and keys.

use kiss3d::egui::{Label, RichText, Ui};
use lookalive_engine::{Insight, KeyReport, PlanEntry, StrandReport, TaskReport, TaskState};

use super::widgets::{aside, heading, pair};
use crate::window::theme::{ACCENT, BAD, DIM, GOOD, INK, SMALL};
use crate::workbench::reasons::{layer_name, value};

const MAX_IN_A_QUEUE: usize = 6;

pub fn show(ui: &mut Ui, insight: &Insight) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.weak("Tasks, by layer");
    if insight.tasks.is_empty() {
        aside(ui, "It has none.");
    }
    for queue in insight.tasks.chunk_by(|a, b| a.layer == b.layer) {
        pair(ui, 66.0, RichText::new(layer_name(queue[0].layer)).color(DIM), |ui| {
            for report in queue.iter().take(MAX_IN_A_QUEUE) {
                task(ui, report);
            }
            if queue.len() > MAX_IN_A_QUEUE {
                aside(ui, format!("and {} more", queue.len() - MAX_IN_A_QUEUE));
            }
        });
    }
    section(ui, "Scripts", &insight.strands, coroutine);
    section(ui, "Goals", &insight.goals, entry);
    section(ui, "Actions", &insight.actions, entry);
    section(ui, "Keys, with their age", &insight.keys, key);
}

fn section<T>(ui: &mut Ui, title: &str, items: &[T], show: fn(&mut Ui, &T)) {
    if !items.is_empty() {
        heading(ui, title);
        for item in items {
            show(ui, item);
        }
    }
}

fn task(ui: &mut Ui, task: &TaskReport) {
    let color = if task.state == TaskState::Started { ACCENT } else { INK };
    ui.add(Label::new(RichText::new(&task.call).color(color)).truncate());
    if !task.waits_for.is_empty() {
        aside(ui, format!("waits for {}", task.waits_for.join(" and ")));
    }
}

fn coroutine(ui: &mut Ui, StrandReport { file, line, status, .. }: &StrandReport) {
    let number = line.as_ref().map(|(number, _)| format!(":{number}")).unwrap_or_default();
    ui.label(format!("{file}{number}"));
    if let Some((_, text)) = line {
        ui.add(Label::new(RichText::new(text).monospace().color(ACCENT)).truncate());
    }
    aside(ui, status);
    ui.add_space(3.0);
}

fn entry(ui: &mut Ui, entry: &PlanEntry) {
    let name = RichText::new(entry.name.as_str()).color(if entry.is_current { ACCENT } else { INK });
    pair(ui, 86.0, name, |ui| {
        if entry.conditions.is_empty() {
            aside(ui, "no conditions");
        }
        for (condition, is_met) in &entry.conditions {
            let (mark, color) = match is_met {
                Some(true) => ("✔", GOOD),
                Some(false) => ("✖", BAD),
                None => ("?", DIM),
            };
            ui.add(
                Label::new(RichText::new(format!("{mark} {condition}")).font(SMALL).color(color)).truncate(),
            );
        }
    });
}

fn key(ui: &mut Ui, key: &KeyReport) {
    pair(ui, 110.0, key.name.as_str(), |ui| match &key.reading {
        Some((reading, age)) => pair(ui, 140.0, value(reading), |ui| drop(ui.weak(format!("{age:.1} s")))),
        None => drop(ui.weak("not yet needed")),
    });
}
