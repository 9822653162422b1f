//! A scene in play, kept in step with its files.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::loader::{Library, Loader};
use super::paths::FileKind;
use super::scene_file::{SceneFile, read_scene};
use super::{FileChange, Project, ProjectError};
use crate::config::{Diagnostic, suggest};
use crate::script::{Compiler, Scripts};
use crate::simulation::{Camera, DEFAULT_PERSONALITY, Options, Scene, Simulation};
use crate::world::{EventKind, Reference};

/// One of a project's scenes in play: a [`Simulation`], and the scripts that direct it.
///
/// A stage stays on the thread that made it, because paused scripts do.
pub struct Stage {
    project: Project,
    scene_path: String,
    compiler: Compiler,
    library: Library,
    /// The version in effect.
    scene: Scene,
    scene_types: Vec<String>,
    /// A newer version that has a problem, or names a file that has one.
    waiting_scene: Option<SceneFile>,
    /// Files that were saved during play and are not yet in effect.
    refused: BTreeSet<String>,
    problems: BTreeSet<Diagnostic>,
    simulation: Simulation,
    scripts: Scripts,
}

impl Stage {
    /// Sets up a scene, given by its name or by its path in the project.
    ///
    /// If its files have [`problems`](Self::problems), the stage is empty until a
    /// [`reload`](Self::reload) mends them.
    pub fn new(project: Project, scene: &str, options: Options) -> Result<Self, ProjectError> {
        let scene_path =
            [FileKind::Scene.path(scene), scene.to_owned()].into_iter().find(|path| project.has(path));
        let scene_path = scene_path.ok_or_else(|| {
            let help = suggest(scene.trim_end_matches(".ron"), project.names(FileKind::Scene));
            let help = help.unwrap_or_else(|| format!("it would be {}", FileKind::Scene.path(scene)));
            ProjectError::NoScene(format!("there is no scene named `{scene}`; {help}"))
        })?;
        let compiler = Compiler::new();
        let mut stage = Self {
            waiting_scene: Some(read_scene(&project, &scene_path)),
            scripts: Scripts::new(&compiler),
            simulation: Simulation::new(options),
            project,
            scene_path,
            compiler,
            library: Library::default(),
            scene: Scene::default(),
            scene_types: Vec::new(),
            refused: BTreeSet::new(),
            problems: BTreeSet::new(),
        };
        stage.load(&BTreeSet::new());
        Ok(stage)
    }

    /// Plays one tick: the scripts that are due, then the simulation's systems.
    pub fn step(&mut self) {
        self.scripts.run(&mut self.simulation);
        self.simulation.step();
    }

    /// Takes in saved files. Whatever is broken stays as it last was, and is listed by
    /// [`problems`](Self::problems) until it is mended.
    pub fn reload(&mut self, changes: impl IntoIterator<Item = FileChange>) {
        let changed = changes.into_iter().filter_map(|change| {
            let path = change.path.clone();
            self.project.apply(change).then_some(path)
        });
        let changed: BTreeSet<String> = changed.collect();
        if changed.iter().any(|path| *path == self.scene_path || FileKind::AgentType.name_in(path).is_some())
        {
            self.waiting_scene = Some(read_scene(&self.project, &self.scene_path));
        }
        if !changed.is_empty() {
            self.load(&changed);
        }
    }

    /// What is wrong now: refused files and failed scripts, in the order of file and line.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let all: BTreeSet<&Diagnostic> = self.problems.iter().chain(self.scripts.failures()).collect();
        all.into_iter().cloned().collect()
    }

    /// The things in play.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// For a host's own changes between ticks, and for draining events.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// The view that the scene asks for.
    pub fn camera(&self) -> Option<Camera> {
        self.scene.camera
    }

    fn load(&mut self, changed: &BTreeSet<String>) {
        self.refused.extend(changed.iter().cloned());
        let known_personalities = self.library.personalities.len();
        let mut loader = Loader::new(&self.project, &self.compiler, &mut self.library);
        let accepted =
            self.waiting_scene.take_if(|file| loader.link_scene(&file.scene) && file.problems.is_empty());
        if accepted.is_none() {
            loader.link_scene(&self.scene);
        }
        let newest = accepted.as_ref().or(self.waiting_scene.as_ref());
        loader.problems.extend(newest.iter().flat_map(|file| file.problems.iter().cloned()));
        let scene_files =
            newest.map_or(&self.scene_types, |file| &file.types).iter().chain([&self.scene_path]);
        loader.verdicts.extend(scene_files.map(|path| (path.clone(), self.waiting_scene.is_none())));

        // A script may switch to any personality. One that nothing names is at fault only once it is saved.
        let personalities = || self.project.names(FileKind::Personality);
        for name in personalities().filter(|name| self.refused.contains(&FileKind::Personality.path(name))) {
            loader.load(FileKind::Personality, name);
        }
        let problems = std::mem::take(&mut loader.problems);
        for name in personalities().chain([DEFAULT_PERSONALITY]) {
            loader.load(FileKind::Personality, name);
        }

        let verdicts = loader.verdicts;
        self.announce(changed, &verdicts, problems);
        self.simulation.set_personalities(self.library.personalities.clone());
        let mut has_new_names = self.library.personalities.len() > known_personalities;
        if let Some(SceneFile { scene, types, .. }) = accepted {
            has_new_names |= scene.things.keys().any(|name| !self.scene.things.contains_key(name));
            self.simulation.apply_scene(&self.scene, &scene);
            (self.scene, self.scene_types) = (scene, types);
        }
        // A script that failed may have been waiting for just such a name.
        self.assign_scripts(has_new_names);
    }

    fn announce(
        &mut self,
        changed: &BTreeSet<String>,
        verdicts: &BTreeMap<String, bool>,
        problems: BTreeSet<Diagnostic>,
    ) {
        self.refused.retain(|file| {
            let Some(&ok) = verdicts.get(file) else { return false };
            if ok || changed.contains(file) {
                self.simulation.report(EventKind::Reload { file: file.clone(), ok });
            }
            !ok
        });
        for problem in &problems {
            if changed.contains(problem.file()) || !self.problems.contains(problem) {
                self.simulation.report(EventKind::Error(problem.clone()));
            }
        }
        self.problems = problems;
    }

    fn assign_scripts(&mut self, retry_failed: bool) {
        let program =
            |script: &Option<Reference>| self.library.programs.get(&script.as_ref()?.name).map(Rc::clone);
        let of_agents = self
            .scene
            .things
            .iter()
            .filter_map(|(name, spec)| Some((Some(name.clone()), program(&spec.agent.script)?)));
        let wanted = of_agents.chain(program(&self.scene.script).map(|program| (None, program))).collect();
        self.scripts.assign(&mut self.simulation, wanted, retry_failed);
    }
}
