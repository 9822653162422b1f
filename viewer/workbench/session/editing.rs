//! Changes the project's files in memory, undoes those changes, and saves them.

use std::collections::BTreeSet;

use lookalive_engine::{Control, EditError, Error, SceneText, Setting};

use super::Session;
use super::undo::{Change, Direction, Sides, Step};
use crate::workbench::Tone;

impl Session {
    /// Edits the scene's text as one step, and shows the present. Returns `None`, with a notice, if the edit is refused.
    pub fn edit_scene<T>(
        &mut self,
        label: String,
        edit: impl FnOnce(&mut SceneText) -> Result<T, EditError>,
    ) -> Option<T> {
        let edited = self.playback.stage.scene_text().map_err(|error| error.to_string()).and_then(|before| {
            let mut after = before.clone();
            let result = edit(&mut after).map_err(|error| error.to_string())?;
            if after != before {
                self.put_scene(&after).map_err(|error| error.to_string())?;
                let path = self.playback.stage.scene_path().unwrap_or_default().into();
                let change = Change::Scene { path, text: Sides { before, after } };
                self.undo_stack.push(Step { label: label.clone(), change });
            }
            Ok(result)
        });
        edited.inspect_err(|cause| self.say(&format!("cannot {label}: {cause}"), Tone::Bad)).ok()
    }

    fn put_scene(&mut self, text: &SceneText) -> Result<(), Error> {
        self.outline.take();
        self.past = None;
        self.playback.stage.edit_scene(text)
    }

    /// Sets a field of a personality as one step. `None` goes back to the value in the file.
    pub fn tune(&mut self, personality: &str, field: &str, value: Option<&str>) {
        let stage = &mut self.playback.stage;
        let before = stage.settings(personality).unwrap_or_default();
        let result = stage.tune(personality, field, value);
        let after = stage.settings(personality).unwrap_or_default();
        self.report(result);
        let only_in = |own: &[Setting], other: &[Setting]| {
            let differs =
                |it: &&Setting| !other.iter().any(|row| row.field == it.field && row.value == it.value);
            own.iter().filter(differs).map(|it| (it.field.clone(), as_tuned(it))).collect()
        };
        if !before.iter().map(|it| &it.value).eq(after.iter().map(|it| &it.value)) {
            let label = format!("tune {field} of {personality}");
            let values = Sides { before: only_in(&before, &after), after: only_in(&after, &before) };
            self.undo_stack
                .push(Step { label, change: Change::Personality { name: personality.into(), values } });
        }
    }

    pub fn undo(&mut self) {
        let Some(step) = self.undo_stack.done.pop() else {
            return self.say("There is nothing to undo.", Tone::Plain);
        };
        let is_undone = self.go(&step.change, Direction::Undo, &format!("undo: {}", step.label));
        if is_undone { &mut self.undo_stack.undone } else { &mut self.undo_stack.done }.push(step);
    }

    pub fn redo(&mut self) {
        let Some(step) = self.undo_stack.undone.pop() else {
            return self.say("There is nothing to redo.", Tone::Plain);
        };
        let is_redone = self.go(&step.change, Direction::Redo, &format!("redo: {}", step.label));
        if is_redone { &mut self.undo_stack.done } else { &mut self.undo_stack.undone }.push(step);
    }

    /// Takes a change back or makes it again, and keeps what has been saved from elsewhere meanwhile.
    /// Returns whether that could be done.
    fn go(&mut self, change: &Change, direction: Direction, label: &str) -> bool {
        self.undo_stack.end_gesture();
        let result = match change {
            Change::Scene { path, text } => {
                let (from, to) = text.towards(direction);
                if self.playback.stage.scene_path() != Some(path) {
                    self.open(Some(path));
                }
                if self.playback.stage.scene_path() != Some(path) {
                    // The scene is gone, so the step is passed over.
                    return true;
                }
                self.playback.stage.scene_text().and_then(|mut text| {
                    for conflict in text.merge(from, to) {
                        self.say(
                            &format!("{} has since been changed in the file, and stays", conflict.subject),
                            Tone::Bad,
                        );
                    }
                    self.put_scene(&text)
                })
            }
            Change::Personality { name, values } => {
                values.towards(direction).1.iter().try_for_each(|(field, value)| {
                    self.playback.stage.tune(
                        name,
                        field,
                        Some(value.as_str()).filter(|value| !value.is_empty()),
                    )
                })
            }
        };
        match &result {
            Ok(()) => self.say(label, Tone::Plain),
            Err(error) => self.say(&format!("cannot {label}: {error}"), Tone::Bad),
        }
        result.is_ok()
    }

    /// Returns the path of each edited scene, and the name of each tuned personality.
    pub fn unsaved_files(&self) -> Vec<&str> {
        let stage = &self.playback.stage;
        stage.edited_scenes().map(|(path, _)| path).chain(stage.tuned()).collect()
    }

    /// Saves every scene that has been edited, and every personality that has been tuned.
    pub fn save(&mut self) {
        let stage = &self.playback.stage;
        let scenes = Vec::from_iter(stage.edited_scenes().map(|(path, _)| path.to_owned()));
        let tuned = Vec::from_iter(stage.tuned().map(str::to_owned));
        for path in scenes {
            let saved = self.playback.stage.save_scene(&path);
            self.report_save(saved.map(|()| path));
        }
        for personality in tuned {
            let saved = self.playback.stage.save_tuning(&personality);
            self.report_save(saved);
        }
    }

    /// Saves the tuned values as a new personality that extends the old one, and gives it to an agent.
    pub fn save_tuning_as(&mut self, personality: &str, name: &str, agent: &str) {
        let had_edits = self.playback.stage.edited_scenes().next().is_some();
        let saved = self.playback.stage.save_tuning_as(personality, name);
        let entry = self.entry(agent).filter(|_| saved.is_ok());
        if saved.is_ok() {
            self.undo_stack.forget_tuning_of(personality);
        }
        self.report_save(saved);
        let Some(entry) = entry else { return };
        let value = SceneText::quoted(name.trim());
        self.edit_scene(format!("give {} {name}", entry.name), |text| {
            text.set(&entry.name, "personality", Some(&value))
        });
        // Other edits of the scene are the designer's to save.
        if let Some(path) = self.playback.stage.scene_path().filter(|_| !had_edits).map(str::to_owned) {
            let saved = self.playback.stage.save_scene(&path);
            self.report_save(saved.map(|()| path));
        }
    }

    /// Writes an empty scene. Returns whether that could be done.
    pub fn create_scene(&mut self, name: &str) -> bool {
        let created = self.playback.stage.create_scene(name);
        let is_created = created.is_ok();
        self.report_save(created);
        is_created
    }

    fn report_save(&mut self, saved: Result<String, Error>) {
        self.outline.take();
        self.take_events();
        match saved {
            Ok(path) => self.say(&format!("saved {path}"), Tone::Good),
            Err(error) => self.report(Err(error)),
        }
    }

    /// Returns a line for each change that has not been saved, so that an end of play that cannot ask loses nothing.
    pub fn unsaved(&self) -> Vec<String> {
        let stage = &self.playback.stage;
        let mut lines = Vec::new();
        for (path, bytes) in stage.edited_scenes() {
            let on_disk = stage.project().folder().and_then(|folder| std::fs::read(folder.join(path)).ok());
            let (old, new) = (
                String::from_utf8_lossy(on_disk.as_deref().unwrap_or_default()),
                String::from_utf8_lossy(bytes),
            );
            for (sign, own, other) in [('-', &old, &new), ('+', &new, &old)] {
                let other = BTreeSet::from_iter(other.lines());
                let changed = own.lines().filter(|line| !other.contains(line));
                lines.extend(changed.map(|line| format!("not saved in {path}: {sign} {}", line.trim())));
            }
        }
        for personality in stage.tuned() {
            let tuned =
                stage.settings(personality).into_iter().flatten().filter(|setting| setting.saved.is_some());
            lines.extend(tuned.map(|it| format!("not saved in {personality}: {}: {}", it.field, it.value)));
        }
        lines
    }
}

/// Returns a setting's value as `Stage::tune` takes it.
fn as_tuned(setting: &Setting) -> String {
    match setting.control {
        Control::Choice(_) => format!("{}()", setting.value),
        _ => setting.value.clone(),
    }
}
