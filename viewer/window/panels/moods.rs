//! The rows that edit a personality's moods.

use kiss3d::egui::{Button, ComboBox, DragValue, Ui};

use super::widgets::aside;
use crate::workbench::moods::{self, Condition, Mood};

const MAX_HOLD: f32 = 600.0;

/// What a mood can name.
pub struct Options {
    pub personalities: Vec<String>,
    /// The keys of the agent that is being tuned.
    pub keys: Vec<String>,
}

/// Returns the new value of `moods`, if it has been changed.
pub fn show(ui: &mut Ui, value: &str, options: &Options) -> Option<String> {
    let before = moods::read(value);
    let (mut all, mut index) = (before.clone(), 0);
    all.retain_mut(|mood| {
        index += 1;
        ui.push_id(index, |ui| is_kept(ui, mood, options)).inner
    });
    let first = options.keys.first().zip(options.personalities.first());
    if ui.add_enabled(first.is_some(), Button::new("Add a mood")).clicked()
        && let Some((key, personality)) = first
    {
        all.push(Mood {
            when: vec![Condition::AtLeast(key.clone(), 1.0)],
            personality: personality.clone(),
            hold: 1.0,
        });
    }
    if options.keys.is_empty() {
        aside(ui, "A mood needs a key. Give this agent sensors in the tab Edit.");
    }
    (all != before).then(|| moods::write(&all))
}

fn is_kept(ui: &mut Ui, mood: &mut Mood, options: &Options) -> bool {
    ui.spacing_mut().item_spacing.y = 3.0;
    let is_removed = ui.horizontal(|ui| {
        choose(ui, "personality", &mut mood.personality, &options.personalities);
        ui.weak("for at least");
        ui.add(
            DragValue::new(&mut mood.hold)
                .range(0.0..=MAX_HOLD)
                .clamp_existing_to_range(false)
                .speed(0.1)
                .suffix(" s"),
        );
        ui.button("Remove").clicked()
    });
    let (count, mut index) = (mood.when.len(), 0);
    mood.when.retain_mut(|condition| {
        index += 1;
        let (mut comparison, key, mut bound) = condition.parts();
        let mut key = key.to_owned();
        let row = |ui: &mut Ui| {
            ui.weak(if index == 1 { "when" } else { "and   " });
            choose(ui, "key", &mut key, &options.keys);
            let all = Condition::COMPARISONS;
            ComboBox::from_id_salt("comparison").width(70.0).show_index(
                ui,
                &mut comparison,
                all.len(),
                |it| all[it].0,
            );
            ui.add(DragValue::new(&mut bound).speed(0.05).update_while_editing(false));
            count == 1 || !ui.small_button("×").clicked()
        };
        let is_kept = ui.push_id(index, |ui| ui.horizontal(row).inner).inner;
        *condition = Condition::COMPARISONS[comparison].1(key, bound);
        is_kept
    });
    if let Some(key) = options.keys.first().filter(|_| ui.small_button("Add a condition").clicked()) {
        mood.when.push(Condition::AtLeast(key.clone(), 1.0));
    }
    ui.add_space(8.0);
    !is_removed.inner
}

fn choose(ui: &mut Ui, salt: &str, value: &mut String, options: &[String]) {
    ComboBox::from_id_salt(salt).selected_text(value.clone()).width(110.0).truncate().show_ui(ui, |ui| {
        for option in options {
            ui.selectable_value(value, option.clone(), option);
        }
    });
}
