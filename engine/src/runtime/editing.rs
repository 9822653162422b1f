//! Lets an editor change the scene in play, and save its file.

use std::collections::BTreeSet;

use super::Stage;
use crate::config::{Diagnostic, composed};
use crate::project::{FileChange, FileKind, Project, SceneEntry, SceneFile, read_entry, read_scene};
use crate::scene::SceneText;
use crate::simulation::{Error, refused};

const BLANK_SCENE: &str = "Scene(\n    ground: Plane(size: (30, 30)),\n)\n";

impl Stage {
    /// Returns the text of the stage's scene, with the edits that have not been saved.
    pub fn scene_text(&self) -> Result<SceneText, Error> {
        let broken = || refused(format!("{} is not valid RON; mend that first", self.scene_path));
        let path = self.scene_path().ok_or_else(|| refused("the stage has no scene"))?;
        self.project.scene_text(path).ok_or_else(broken)
    }

    /// Puts an edited text into effect, as if the scene's file had been saved with it. A text that has a mistake which the
    /// present text lacks is refused.
    ///
    /// Whatever is saved to the file from elsewhere is [merged](SceneText::merge) with the edits. Where both have changed one field,
    /// the file wins, and a warning says so.
    pub fn edit_scene(&mut self, text: &SceneText) -> Result<(), Error> {
        let before = self.scene_text()?;
        let known = self.problems.iter().chain(self.waiting_scene.iter().flat_map(|file| &file.problems));
        let known = BTreeSet::from_iter(known.map(Diagnostic::message));
        let is_new = |problem: &&Diagnostic| !known.contains(&problem.message());
        let file = self.read_draft(text);
        let refusal = file.problems.iter().find(is_new).cloned().or_else(|| {
            self.take_draft(file);
            // A file that the text names may be missing or broken, which would hold up every later edit too.
            self.problems.iter().find(is_new).filter(|_| self.waiting_scene.is_some()).cloned()
        });
        let Some(problem) = refusal else { return Ok(()) };
        let file = self.read_draft(&before);
        self.take_draft(file);
        Err(refused(if problem.file() == self.scene_path {
            problem.message()
        } else {
            format!("{}:{}: {}", problem.file(), problem.line(), problem.message())
        }))
    }

    fn read_draft(&mut self, text: &SceneText) -> SceneFile {
        self.project.put_draft(&self.scene_path, text);
        read_scene(&mut self.project, &self.scene_path, self.simulation.options().seed)
    }

    fn take_draft(&mut self, file: SceneFile) {
        self.waiting_scene = Some(file);
        self.sync_with_files(&BTreeSet::new());
    }

    /// Returns an entry of a text of the stage's scene, by the name of a thing or a crowd.
    pub fn scene_entry(&self, text: &SceneText, name: &str) -> Option<SceneEntry> {
        read_entry(&self.project, text, name, self.simulation.options().seed.unwrap_or(self.scene.seed))
    }

    /// Returns the path and the text of each scene that has been edited and not saved.
    pub fn edited_scenes(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.project
            .drafts
            .keys()
            .filter_map(|path| Some((path.as_str(), self.project.content(path)?.as_deref().ok()?)))
    }

    /// Writes one of the [edited scenes](Self::edited_scenes) to its file, which is replaced atomically or not at all. After an
    /// error the edits stay in effect.
    pub fn save_scene(&mut self, path: &str) -> Result<(), Error> {
        let failure =
            |cause: String| refused(format!("{path} was not saved, and its edits are kept: {cause}"));
        let folder =
            self.project.folder.clone().ok_or_else(|| failure("this project has no folder".into()))?;
        let on_disk = folder.locate(path).exists().then(|| folder.read(path));
        if on_disk.is_some() {
            self.reload([FileChange { path: path.into(), content: on_disk.clone() }]);
        }
        let (Some(draft), Some(text)) = (self.project.drafts.get(path), self.project.scene_text(path)) else {
            return Ok(());
        };
        if let Some(problem) = draft.obstacle.as_ref().filter(|_| on_disk.is_some()) {
            return Err(failure(format!("line {}: {}", problem.line(), problem.message())));
        }
        let problem_of = |project: &mut Project| read_scene(project, path, None).problems.into_iter().next();
        if let Some(problem) = problem_of(&mut self.project) {
            // Two sound versions can merge into one that is not, as when one names what the other has deleted.
            let mut as_saved = self.project.clone();
            as_saved.apply(FileChange { path: path.into(), content: on_disk.clone() });
            if problem_of(&mut as_saved).is_none() {
                return Err(failure(format!("line {}: {}", problem.line(), problem.message())));
            }
        }
        let written = folder.replace(path, on_disk.and_then(Result::ok).as_deref(), &text.bytes());
        written.map_err(|error| failure(error.to_string()))?;
        self.project.drafts.remove(path);
        self.sync_with_files(&BTreeSet::new());
        Ok(())
    }

    /// Writes the file of a new scene that has nothing but ground, and returns its path in the project.
    pub fn create_scene(&mut self, name: &str) -> Result<String, Error> {
        self.create_file(FileKind::Scene, name, BLANK_SCENE.as_bytes())
    }

    pub(super) fn create_file(&mut self, kind: FileKind, name: &str, bytes: &[u8]) -> Result<String, Error> {
        let name = composed(name.trim());
        let path = kind.path(&name);
        let failure = |cause: &str| refused(format!("{path} was not written: {cause}"));
        let folder = self.project.folder.clone().ok_or_else(|| failure("this project has no folder"))?;
        if name.is_empty()
            || name.contains(['\\', ':', '*', '?', '"', '<', '>', '|'])
            || !Project::holds(&path)
        {
            return Err(failure("that is no name for a file"));
        }
        if self.project.has(&path) || folder.locate(&path).exists() {
            return Err(failure("there is such a file already"));
        }
        folder.replace(&path, None, bytes).map_err(|error| failure(&error.to_string()))?;
        self.reload([FileChange::saved(&path, bytes)]);
        Ok(path)
    }
}

impl Project {
    /// Returns the path and the line of each place where a file other than a scene has a name in quotes.
    pub fn mentions(&self, name: &str) -> Vec<(&str, usize)> {
        let files =
            self.paths().filter(|path| FileKind::of(path).is_some_and(|(kind, _)| kind != FileKind::Scene));
        let sources = files.filter_map(|path| Some((path, self.source(path).ok()?)));
        let mut places = Vec::from_iter(sources.flat_map(|(path, source)| {
            source.all_quoted(name).into_iter().map(move |at| (path, at.line_number()))
        }));
        places.dedup();
        places
    }
}
