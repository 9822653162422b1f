//! Saves a stage, and loads a save under today's files.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::Stage;
use super::host_things::HostThings;
use super::save_file::{LoadError, seal, unseal};
use crate::base::{Damage, Fingerprint, Name, Sections};
use crate::config::Diagnostic;
use crate::project::{FileChange, FileKind};
use crate::report::EventKind;
use crate::scene::Scene;
use crate::simulation::Options;
use crate::tasks::{loading_tasks, saving_tasks};

const SECTION: &str = "stage";

#[derive(Serialize, Deserialize)]
struct Header {
    scene_path: String,
    hz: u32,
    /// The seed that replaced the scene's own.
    seed: Option<u64>,
    unplayed: f64,
    /// The fingerprint of each file but the scenes, by path.
    files: BTreeMap<String, Fingerprint>,
    /// The text of each personality that the game has defined, by path.
    defined: BTreeMap<String, String>,
}

impl Stage {
    /// Returns a saved game: all that the stage's things know and do, and where each script is paused.
    ///
    /// The save names the project's files, and holds none of them. The save also leaves out the events that have not
    /// been drained, and the components that the game has [attached](crate::Simulation::attach). Saving changes nothing.
    ///
    /// ```
    /// # use lookalive_engine::{Options, Project, Stage};
    /// # let mut stage = Stage::empty(Project::from_files::<&str, &str>([]), Options::default());
    /// let save = stage.save();
    /// stage.step();
    /// stage.load(&save)?;
    /// assert_eq!(stage.simulation().time(), 0.0);
    /// # Ok::<(), lookalive_engine::LoadError>(())
    /// ```
    pub fn save(&self) -> Vec<u8> {
        let Options { hz, seed, .. } = *self.simulation.options();
        let scene_path = self.scene_path.clone();
        let mut sections = Sections::default();
        sections.put(
            SECTION,
            &Header {
                scene_path,
                hz,
                seed,
                unplayed: self.unplayed,
                files: self.fingerprints(),
                defined: self.project.defined.clone(),
            },
        );
        self.scene.save(&self.folded_crowds, &mut sections);
        self.host_things.save(&mut sections);
        saving_tasks(&mut sections, |sections| {
            self.simulation.save(sections, self.navmesh.as_ref());
            self.scripts.save(sections);
        });
        seal(&sections)
    }

    /// Replaces all that is in play with a saved game. A save that is refused leaves the stage as it was.
    ///
    /// The stage takes the save's scene, seed and tick rate, and keeps its own files and other options. Under the same
    /// files, play goes on exactly as it did after the save. Files that have changed since take effect as in a reload.
    ///
    /// The handles of things that the game kept with the save name the same things again. The [`Task`](crate::Task)s
    /// that the game holds are cancelled, and [`Simulation::task`](crate::Simulation::task) finds the saved ones.
    pub fn load(&mut self, save: &[u8]) -> Result<(), LoadError> {
        let sections = unseal(save)?;
        let header: Header = sections.get(SECTION)?;
        let options = Options { hz: header.hz, seed: header.seed, ..self.simulation.options().clone() };
        if options.problem().is_some() || !(0.0..=1.0).contains(&header.unplayed) {
            return Err(Damage::in_part(SECTION).into());
        }
        // A file that a patch has added wins over a definition of the same name.
        let is_missing = |path: &str, ron: &str| {
            self.project.defined.get(path).map_or(!self.project.has(path), |own| own != ron)
        };
        let undefined: Vec<_> = header.defined.iter().filter(|(path, ron)| is_missing(path, ron)).collect();
        if header.scene_path == self.scene_path
            && header.seed == self.simulation.options().seed
            && undefined.is_empty()
        {
            return self.load_into_own_scene(&sections, &header, options);
        }
        let mut project = self.project.clone();
        for (path, ron) in undefined {
            project.apply(FileChange::saved(path, ron));
            project.defined.insert(path.clone(), ron.clone());
        }
        let mut other = match header.scene_path.as_str() {
            "" => Self::empty(project, options.clone()),
            path => Self::new(project, path, options.clone())
                .map_err(|_| LoadError::OtherProject(format!("this project has no {path}")))?,
        };
        other.load_into_own_scene(&sections, &header, options)?;
        std::mem::swap(self, &mut other);
        std::mem::swap(&mut self.simulation, &mut other.simulation);
        other.simulation.replace(&mut self.simulation);
        #[cfg(feature = "watch")]
        {
            self.watcher = other.watcher;
        }
        Ok(())
    }

    /// Returns the path of the stage's scene in the project, or `None` for a stage with no scene.
    pub fn scene_path(&self) -> Option<&str> {
        Some(self.scene_path.as_str()).filter(|path| !path.is_empty())
    }

    fn load_into_own_scene(
        &mut self,
        sections: &Sections<'_>,
        header: &Header,
        options: Options,
    ) -> Result<(), LoadError> {
        let Some(baked) = &self.navmesh else {
            let unplayable = || Diagnostic::in_file(&self.scene_path, "the scene is not yet in effect");
            return Err(LoadError::BrokenScene(self.problems.first().cloned().unwrap_or_else(unplayable)));
        };
        let files = self.fingerprints();
        let saved_scene = self.scene.saved_if_other(&self.folded_crowds, sections)?;
        self.refuse_other_project(header, &files, saved_scene.as_ref())?;
        let host_things = HostThings::load(sections, &self.library)?;
        let (simulation, scripts, clips) = loading_tasks(sections, || {
            let (mut simulation, clips) = self.simulation.loaded(sections, options, baked)?;
            let scripts = self.scripts.loaded(sections, &mut simulation)?;
            Ok((simulation, scripts, clips))
        })?;

        // Nothing can fail from here on.
        simulation.replace(&mut self.simulation);
        (self.scripts, self.host_things, self.unplayed) = (scripts, host_things, header.unplayed);
        self.report_changed_files(&header.files, &files);
        if let Some(saved_scene) = saved_scene {
            self.catch_up_with_scene(saved_scene);
        }
        // The agents that the game had added may use files that nothing in play did, or types that have been edited.
        if self.host_things.specs().next().is_some() {
            self.sync_with_files(&BTreeSet::new());
        }
        self.simulation.restore_clips(clips);
        Ok(())
    }

    fn fingerprints(&self) -> BTreeMap<String, Fingerprint> {
        use FileKind::{AgentType, Personality, Plan, Script, Sensors, Sequence};
        let kinds = [Personality, AgentType, Sequence, Sensors, Plan, Script];
        let paths =
            kinds.into_iter().flat_map(|kind| self.project.names(kind).map(move |name| kind.path(name)));
        let of_text =
            |path: &str| self.project.source(path).map(|source| Fingerprint::of_text(source.text()));
        paths.map(|path| (path.clone(), of_text(&path).unwrap_or_default())).collect()
    }

    /// A project has no name, so what a save shares with the project decides. A patch keeps some of a scene's things,
    /// and most of either the things or the files.
    fn refuse_other_project(
        &self,
        header: &Header,
        files: &BTreeMap<String, Fingerprint>,
        saved_scene: Option<&Scene>,
    ) -> Result<(), LoadError> {
        let files_left = header.files.keys().filter(|&path| files.contains_key(path)).count();
        let (things, things_left) = saved_scene.map_or((0, 0), |saved| {
            let (then, now) = (entries_of(saved), entries_of(&self.scene));
            (then.len(), then.intersection(&now).count())
        });
        let has_lost_files = 2 * files_left < header.files.len();
        let is_other = match saved_scene {
            Some(_) => (things > 0 && things_left == 0) || (has_lost_files && 2 * things_left <= things),
            None => has_lost_files && files_left <= 1 && self.scene_path.is_empty(),
        };
        let shared = match things {
            0 => String::new(),
            _ => format!("{} has {things_left} of the {things} things that it had, and ", self.scene_path),
        };
        let cause =
            format!("{shared}this project has {files_left} of the save's {} files", header.files.len());
        if is_other { Err(LoadError::OtherProject(cause)) } else { Ok(()) }
    }

    fn report_changed_files(
        &mut self,
        then: &BTreeMap<String, Fingerprint>,
        now: &BTreeMap<String, Fingerprint>,
    ) {
        for (file, fingerprint) in then {
            match now.get(file) {
                None => self.warn_of_loss(
                    file.clone(),
                    "this file no longer exists, so the saved game goes on without it",
                ),
                Some(today) if today != fingerprint => {
                    let ok = self.problems.iter().all(|problem| problem.file() != file);
                    self.simulation.report(EventKind::Reload { file: file.clone(), ok });
                }
                Some(_) => {}
            }
        }
    }

    fn warn_of_loss(&mut self, file: String, message: impl Into<String>) {
        self.simulation.report(EventKind::Warning(Diagnostic::in_file(&file, message).into_warning()));
    }

    /// Applies the edits that the scene has had since the save.
    fn catch_up_with_scene(&mut self, saved: Scene) {
        let lost: Vec<_> =
            entries_of(&saved).difference(&entries_of(&self.scene)).map(|name| format!("`{name}`")).collect();
        if !lost.is_empty() {
            let message =
                format!("the saved game goes on without what the scene no longer has: {}", lost.join(", "));
            self.warn_of_loss(self.scene_path.clone(), message);
        }
        self.simulation.report(EventKind::Reload { file: self.scene_path.clone(), ok: true });
        let mut today = std::mem::replace(&mut self.scene, saved);
        today.unfold_crowds(std::mem::take(&mut self.folded_crowds));
        let has_new_names = self.apply_scene(today);
        self.host_things.apply(Vec::new(), &mut self.simulation);
        self.assign_scripts(has_new_names);
        self.folded_crowds = self.scene.fold_crowds();
    }
}

/// Returns the names of a scene's entries, of which a whole crowd is one.
fn entries_of(scene: &Scene) -> BTreeSet<&Name> {
    let singles = scene.things.iter().filter(|(_, spec)| !spec.is_of_a_crowd).map(|(name, _)| name);
    singles.chain(scene.crowds.iter().map(|crowd| &crowd.name)).collect()
}
