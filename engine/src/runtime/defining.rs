//! Personalities that a game gives as values, with no file.

use super::Stage;
use crate::project::{FileChange, FileKind};
use crate::simulation::{Error, ErrorKind, refused, refused_as};

impl Stage {
    /// Defines a personality from the RON that its file would hold, or replaces one that was defined this way. Files and
    /// calls can then use the name as any other, and a saved game holds the definition.
    ///
    /// ```
    /// # use lookalive_engine::{Options, Project, Spec, Stage};
    /// # let mut stage = Stage::empty(Project::from_files::<&str, &str>([]), Options::default());
    /// let nerves = 0.9;
    /// stage.define_personality("jumpy", &format!("(capture: {nerves}, head: (speed: 2))"))?;
    /// stage.add_agent(Spec::unnamed().personality("jumpy"))?;
    /// # Ok::<(), lookalive_engine::Error>(())
    /// ```
    pub fn define_personality(&mut self, name: &str, ron: &str) -> Result<(), Error> {
        let change = FileChange::saved(&FileKind::Personality.path(name), ron);
        let path = change.path.clone();
        if name.trim().is_empty() || FileKind::of(&path).is_none() {
            return Err(refused(format!("`{name}` cannot be a personality's name")));
        }
        if self.project.has(&path) && !self.project.defined.contains_key(&path) {
            return Err(refused_as(ErrorKind::NameTaken, format!("the project already has {path}")));
        }
        let mut trial = self.project.clone();
        trial.apply(change.clone());
        if let Some(problem) = trial.check_file(&path).iter().find(|problem| !problem.is_warning()) {
            return Err(refused_as(ErrorKind::BadFile, problem.to_string()));
        }
        self.project.defined.insert(path, ron.into());
        self.reload([change]);
        Ok(())
    }
}
