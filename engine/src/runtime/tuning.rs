//! Lets an editor try out values in a personality, and save them.

use std::collections::BTreeSet;

use super::Stage;
use crate::base::Name;
use crate::config::Setting;
use crate::project::{FileChange, FileKind, Tuned, Tweak, settings};
use crate::simulation::{Error, refused, unknown};

impl Stage {
    /// Returns every field of a personality, with its help, its range and its value. `likes` has a row for each tag
    /// that it names or that a thing in the scene has.
    pub fn settings(&self, personality: &str) -> Result<Vec<Setting>, Error> {
        let known = || self.library.personalities.keys().map(Name::as_str);
        let profile = self.library.personalities.get(personality);
        let profile = profile.ok_or_else(|| unknown("working personality", personality, known()))?;
        let in_scene = self.simulation.all_tags();
        let tags = || in_scene.iter().map(Name::as_str).chain(profile.gaze.likes.keys().map(String::as_str));
        let saved =
            Tuned::open(&self.project, &self.library, personality).map(|it| settings(&it.profile, tags()));
        let saved = saved.unwrap_or_default();
        let defaults = settings(&profile.defaults(), tags());
        let mut rows = settings(profile, tags());
        for row in &mut rows {
            let value_in =
                |rows: &[Setting]| rows.iter().find(|it| it.field == row.field).map(|it| it.value.clone());
            let default = value_in(&defaults).unwrap_or_default();
            let is_tuned = self.project.tuning.get(personality).is_some_and(|it| it.contains_key(&row.field));
            let saved = is_tuned.then(|| value_in(&saved).unwrap_or_else(|| default.clone()));
            row.saved = saved;
            row.default = default;
        }
        Ok(rows)
    }

    /// Sets a [field](Setting::field) to a value, written as RON, as if the personality's file had been saved with
    /// that value. `None` restores the file's value.
    ///
    /// The tuned value outlasts saves of that file, unless a save changes the same field.
    pub fn tune(&mut self, personality: &str, field: &str, value: Option<&str>) -> Result<(), Error> {
        self.settings(personality)?;
        let mut tweaks = self.project.tuning.get(personality).cloned().unwrap_or_default();
        tweaks.retain(|other, _| {
            other != field && other.split_once('.').is_none_or(|(group, _)| group != field)
        });
        if let Some(value) = value {
            let saved = Tuned::open(&self.project, &self.library, personality).map_err(refused)?;
            let file_value = saved.editor.written(field).flatten();
            if saved.with(&tweaks, &self.library).set(field, value, &self.library).map_err(refused)? {
                tweaks.insert(field.to_owned(), Tweak { value: value.to_owned(), file_value });
            }
        }
        self.project.tuning.insert(personality.to_owned(), tweaks);
        self.project.drop_superseded_tweaks();
        self.sync_with_files(&BTreeSet::new());
        Ok(())
    }

    /// Writes a personality's tuned values into a new personality that `extends` it, and leaves the old one as its file has it.
    /// Returns the new file's path in the project.
    pub fn save_tuning_as(&mut self, personality: &str, name: &str) -> Result<String, Error> {
        self.settings(personality)?;
        let tweaks = self.project.tuning.remove(personality).unwrap_or_default();
        self.sync_with_files(&BTreeSet::new());
        let child = Tuned::extending(personality, &self.library).map_err(refused);
        let created = child.and_then(|child| {
            self.create_file(FileKind::Personality, name, &child.with(&tweaks, &self.library).editor.bytes())
        });
        if created.is_err() && !tweaks.is_empty() {
            self.project.tuning.insert(personality.into(), tweaks);
            self.sync_with_files(&BTreeSet::new());
        }
        created
    }

    /// Returns the names of the personalities that have been tuned and not saved.
    pub fn tuned(&self) -> impl Iterator<Item = &str> {
        self.project.tuning.keys().map(String::as_str)
    }

    /// Writes a personality's tuned values into its file, and returns that file's path in the project.
    ///
    /// Everything else in the file stays, including edits made since the file was read. The file is replaced
    /// atomically or not at all.
    pub fn save_tuning(&mut self, personality: &str) -> Result<String, Error> {
        self.settings(personality)?;
        let path = FileKind::Personality.path(personality);
        let failure = |cause: String| refused(format!("nothing was saved: {cause}"));
        let folder =
            self.project.folder.clone().ok_or_else(|| failure("this project has no folder".into()))?;
        let on_disk = folder.root.join(&path).exists().then(|| folder.read(&path));
        if on_disk.is_none() && self.project.has(&path) {
            return Err(failure(format!("{path} is no longer there")));
        }
        self.reload([FileChange { path: path.clone(), content: on_disk.clone() }]);
        let saved = Tuned::open(&self.project, &self.library, personality).map_err(failure)?;
        let Some(tweaks) = self.project.tuning.get(personality) else { return Ok(path) };
        let bytes = saved.with(tweaks, &self.library).editor.bytes();
        let written = folder.replace(&path, on_disk.and_then(Result::ok).as_deref(), &bytes);
        written.map_err(|error| failure(format!("{path}: {error}")))?;
        self.project.tuning.remove(personality);
        self.reload([FileChange::saved(&path, bytes)]);
        Ok(path)
    }
}
