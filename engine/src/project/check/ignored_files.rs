//! Finds the files that were surely meant to be used, and that their name or folder keeps out of use.

use crate::config::Diagnostic;
use crate::project::Project;
use crate::project::paths::FileKind;
use crate::scene::DEFAULT_PERSONALITY;

impl Project {
    pub(crate) fn ignored_files(&self) -> Vec<Diagnostic> {
        let misplaced = self.paths().filter_map(|path| Some((path.to_owned(), FileKind::meant_for(path)?)));
        // Only the default personality is checked. Any other file is asked for by name, and a wrong name is an
        // error.
        let false_defaults = self.names(FileKind::Personality).filter(|name| {
            *name != DEFAULT_PERSONALITY
                && name.eq_ignore_ascii_case(DEFAULT_PERSONALITY)
                && !self.quotes(name)
        });
        let false_defaults = false_defaults
            .map(|name| [name, DEFAULT_PERSONALITY].map(|name| FileKind::Personality.path(name)).into());
        let warnings = misplaced.chain(false_defaults).map(|(path, meant): (String, String)| {
            let cause = match path.eq_ignore_ascii_case(&meant) {
                true => "this file is not used, because letter case counts in its path",
                false => "this file is not used, because of the folder that it is in",
            };
            Diagnostic::in_file(&path, cause).with_help(format!("rename it to {meant}")).into_warning()
        });
        warnings.collect()
    }

    /// Returns whether any RON or Rhai file has the name in quotes.
    fn quotes(&self, name: &str) -> bool {
        let mut sources = self
            .paths()
            .filter(|path| FileKind::of(path).is_some())
            .filter_map(|path| self.source(path).ok());
        sources.any(|source| source.find_quoted(name).is_some())
    }
}
