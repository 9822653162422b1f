//! Applies the values that an editor tries out in a personality.
//!
//! The values are written into a copy of the personality's file, which is then read like any other file. So what is
//! saved is what was seen.

use std::sync::Arc;

use super::library::Library;
use crate::base::FileName;
use crate::config::{
    Diagnostic, Document, Holder, Key, RonEditor, Setting, Settings, Source, list_settings, lone_value,
};
use crate::project::Project;
use crate::project::paths::FileKind;
use crate::project::tweaks::Tweaks;
use crate::sensors::Profile;

/// The text to start from for the default personality, in a project that has no file for it.
const BLANK: &str = "Personality(\n)\n";

/// A personality's file with some tweaks applied, and the profile that is read from that file.
pub(crate) struct Tuned {
    pub(crate) editor: RonEditor,
    pub(crate) profile: Profile,
}

impl Project {
    pub(crate) fn editor(&self, personality: &str) -> Option<RonEditor> {
        let path = FileKind::Personality.path(personality);
        RonEditor::new(
            &path,
            self.content(&path).map_or(Some(BLANK.as_bytes()), |content| content.as_deref().ok())?,
        )
    }

    /// Returns the name of the personality that a personality's file `extends`.
    pub fn base_of(&self, personality: &str) -> Option<String> {
        self.editor(personality)?.look(&[Key::Field("extends")], |name| name.parse())
    }

    /// Drops the tweaks of fields that have been edited in their file since they were tuned.
    pub(crate) fn drop_superseded_tweaks(&mut self) {
        let mut tuning = std::mem::take(&mut self.tuning);
        tuning.retain(|personality, tweaks| {
            let editor = self.editor(personality);
            let written = |field: &str| editor.as_ref().and_then(|editor| editor.written(field));
            tweaks.retain(|field, tweak| written(field).is_none_or(|written| written == tweak.file_value));
            !tweaks.is_empty()
        });
        self.tuning = tuning;
    }
}

impl Tuned {
    /// Opens a personality's file with no tweaks applied. The personality that the file extends must be in the
    /// library.
    pub(crate) fn open(project: &Project, library: &Library, personality: &str) -> Result<Self, String> {
        let broken = || format!("{} has a problem; mend that first", FileKind::Personality.path(personality));
        let editor = project.editor(personality).ok_or_else(broken)?;
        Ok(Self { profile: read(&editor.source(), library).map_err(|_| broken())?, editor })
    }

    /// Starts the file of a personality that only extends another.
    pub(crate) fn extending(parent: &str, library: &Library) -> Result<Self, String> {
        let text = format!("Personality(\n    extends: {parent:?},\n)\n");
        let broken = || format!("`{parent}` cannot be extended");
        let editor = RonEditor::new("", text.as_bytes()).ok_or_else(broken)?;
        Ok(Self { profile: read(&editor.source(), library).map_err(|_| broken())?, editor })
    }

    /// Applies the tweaks, skipping any that no longer fit the file.
    pub(crate) fn with(mut self, tweaks: &Tweaks, library: &Library) -> Self {
        for (field, tweak) in tweaks {
            self.set(field, &tweak.value, library).ok();
        }
        self
    }

    /// Sets a field, and returns whether that changed anything. An error leaves everything unchanged.
    pub(crate) fn set(&mut self, field: &str, value: &str, library: &Library) -> Result<bool, String> {
        let list = |profile: &Profile| settings(profile, field.strip_prefix("likes."));
        let before = list(&self.profile);
        let Some(&Setting { holder, .. }) = before.iter().find(|row| row.field == field) else {
            return Err(
                crate::simulation::unknown("field", field, before.iter().map(|row| &*row.field)).to_string()
            );
        };
        let value = lone_value(value).ok_or_else(|| format!("`{value}` is not one value in RON"))?;
        let others = before.iter().filter(|row| row.holder == holder && row.field != field);
        let write = |with_others: bool| {
            let mut editor = self.editor.clone();
            for row in before.iter().filter(|row| row.field == field || (with_others && row.holder == holder))
            {
                editor.set(&row.field, holder, if row.field == field { &value } else { &row.value });
            }
            read(&editor.source(), library).map(|profile| Self { editor, profile })
        };
        // A variant inherits nothing, and writing one chance makes the other chances 0, so the variant's other
        // fields may have to be written too.
        let keeps_others = |tuned: &Self| {
            let after = list(&tuned.profile);
            others.clone().all(|row| after.contains(row))
        };
        let tuned = match write(false) {
            Ok(tuned) if !matches!(holder, Holder::Variant(_)) || keeps_others(&tuned) => Ok(tuned),
            _ => write(matches!(holder, Holder::Variant(_))),
        };
        let tuned = tuned
            .map_err(|problems| problems.iter().map(Diagnostic::message).collect::<Vec<_>>().join(". "))?;
        let value_in =
            |rows: &[Setting]| rows.iter().find(|row| row.field == field).map(|row| row.value.clone());
        let [old, new] = [&before, &list(&tuned.profile)].map(|rows| value_in(rows).unwrap_or_default());
        let is_change = old != new || old.is_empty();
        if is_change {
            *self = self.patched(field, &old, &new, library).unwrap_or(tuned);
        }
        Ok(is_change)
    }

    /// Returns the file with only the changed parts of a list of structs written anew. Returns `None` for any other value.
    fn patched(&self, field: &str, old: &str, new: &str, library: &Library) -> Option<Self> {
        let mut editor = old.starts_with("[(").then(|| self.editor.clone())?;
        editor.patch_at(&[Key::Field(field)], old, new)?;
        Some(Self { profile: read(&editor.source(), library).ok()?, editor })
    }
}

/// Lists a profile's settings. `likes` also gets a row for each of `tags`.
pub(crate) fn settings<'a>(profile: &Profile, tags: impl IntoIterator<Item = &'a str>) -> Vec<Setting> {
    let mut profile = profile.clone();
    let likes = &mut Arc::make_mut(&mut profile.gaze).likes;
    for tag in tags {
        likes.entry(tag.to_owned()).or_default();
    }
    list_settings(&mut profile)
}

fn read(source: &Arc<Source>, library: &Library) -> Result<Profile, Vec<Diagnostic>> {
    Document::read(source, "Personality", |fields| {
        let parent = fields.optional("extends", FileName).and_then(|it| library.personalities.get(&it.name));
        let mut profile = parent.map(|parent| Profile::clone(parent)).unwrap_or_default();
        profile.describe(fields);
        profile
    })
}
