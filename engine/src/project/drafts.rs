//! The scenes that an editor has changed and not saved.

use super::disk::Content;
use super::{FileChange, Project};
use crate::config::{Diagnostic, Document, Source};
use crate::scene::SceneText;

/// What is on disk, for a file of which the project holds an edited version.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    /// The last version on disk that was valid RON, which the edited version stems from.
    base: SceneText,
    /// Why the edited version cannot be merged with what is on disk now.
    pub(crate) obstacle: Option<Diagnostic>,
}

impl Project {
    /// Returns a scene's text, with its unsaved edits.
    pub(crate) fn scene_text(&self, path: &str) -> Option<SceneText> {
        SceneText::new(path, self.content(path)?.as_deref().ok()?)
    }

    /// Puts an edited version in the place of a scene's file, which must be valid RON.
    pub(crate) fn put_draft(&mut self, path: &str, text: &SceneText) {
        let draft =
            self.drafts.remove(path).or_else(|| Some(Draft { base: self.scene_text(path)?, obstacle: None }));
        self.apply(FileChange::saved(path, text.bytes()));
        self.drafts.extend(
            draft.filter(|it| it.base != *text || it.obstacle.is_some()).map(|it| (path.to_owned(), it)),
        );
    }

    /// Merges what has been saved from elsewhere into a file's edited version. Returns whether the file has changed, and a warning
    /// for each edit that has given way. Returns `None` if the file has no edited version.
    pub(crate) fn merge_into_draft(&mut self, change: &FileChange) -> Option<(bool, Vec<Diagnostic>)> {
        let FileChange { path, content } = change;
        let (edited, draft) = (self.scene_text(path)?, self.drafts.get_mut(path)?);
        let saved = match as_scene_text(path, content.as_ref()) {
            Ok(saved) => saved,
            Err(problem) => {
                return Some((draft.obstacle.replace(problem.clone()) != Some(problem), Vec::new()));
            }
        };
        let has_changed = draft.obstacle.take().is_some() || draft.base != saved;
        let mut merged = saved.clone();
        let conflicts = merged.merge(&std::mem::replace(&mut draft.base, saved), &edited);
        self.put_draft(path, &merged);
        let warn = |subject: &str| {
            Diagnostic::in_file(
                path,
                format!("{subject} was changed both here and in the file, and the file has won"),
            )
            .into_warning()
        };
        Some((has_changed, conflicts.iter().map(|conflict| warn(&conflict.subject)).collect()))
    }
}

fn as_scene_text(path: &str, content: Option<&Content>) -> Result<SceneText, Diagnostic> {
    let bytes = match content {
        Some(Ok(bytes)) => bytes,
        Some(Err(cause)) => {
            return Err(Diagnostic::in_file(path, format!("the file cannot be read: {cause}")));
        }
        None => return Err(Diagnostic::in_file(path, "the file is no longer there")),
    };
    let source = Source::decode(path, bytes)?;
    SceneText::new(path, bytes).ok_or_else(|| {
        let syntax_error = Document::read(&source, "Scene", |_| ()).err().into_iter().flatten().next();
        syntax_error.unwrap_or_else(|| Diagnostic::in_file(path, "the file is not valid RON"))
    })
}
