//! A scene in play, kept in step with its files.

use std::collections::{BTreeMap, BTreeSet};

use super::audit::Audit;
use super::baking::Bake;
use super::cast::Cast;
use super::clip_names;
use super::library::Library;
use super::loader::Loader;
use super::paths::FileKind;
use super::scene_file::{SceneFile, read_agent_type, read_scene};
use super::{FileChange, Project, ProjectError};
use crate::config::Diagnostic;
use crate::script::{Compiler, Scripts};
use crate::simulation::{Camera, DEFAULT_PERSONALITY, Options, Scene, Simulation};
use crate::world::{AgentId, Datum, EventKind};

/// One of a project's scenes in play: a [`Simulation`], and the scripts that direct it.
///
/// A stage stays on the thread that made it, because paused scripts do.
pub struct Stage {
    project: Project,
    scene_path: String,
    compiler: Compiler,
    library: Library,
    cast: Cast,
    /// The version in effect.
    scene: Scene,
    scene_parts: Vec<String>,
    /// A newer version that has a problem, names a file that has one, or is being baked.
    waiting_scene: Option<SceneFile>,
    bake: Option<Bake>,
    /// Files that were saved during play and are not yet in effect.
    refused: BTreeSet<String>,
    problems: BTreeSet<Diagnostic>,
    warnings: BTreeSet<Diagnostic>,
    simulation: Simulation,
    scripts: Scripts,
}

impl Stage {
    /// Sets up a scene, given by its name or by its path in the project.
    ///
    /// If its files have [`problems`](Self::problems), the stage is empty until a
    /// [`reload`](Self::reload) mends them. A character that cannot be used is the exception: the
    /// built-in one stands in.
    pub fn new(mut project: Project, scene: &str, options: Options) -> Result<Self, ProjectError> {
        let scene_path = project.scene_path(scene)?;
        let compiler = Compiler::new();
        let mut stage = Self {
            waiting_scene: Some(read_scene(&mut project, &scene_path)),
            bake: None,
            scripts: Scripts::new(&compiler),
            simulation: Simulation::new(options),
            project,
            scene_path,
            compiler,
            library: Library::default(),
            cast: Cast::default(),
            scene: Scene::default(),
            scene_parts: Vec::new(),
            refused: BTreeSet::new(),
            problems: BTreeSet::new(),
            warnings: BTreeSet::new(),
        };
        stage.load(&BTreeSet::new());
        Ok(stage)
    }

    /// Plays one tick: moods, the scripts that are due, plans, then the simulation's systems.
    pub fn step(&mut self) {
        self.step_marking(|_| ());
    }

    /// For benchmarks: calls `mark` with the name of each part of the tick as it ends. It may change.
    #[doc(hidden)]
    pub fn step_marking(&mut self, mut mark: impl FnMut(&'static str)) {
        if self.bake.as_mut().is_some_and(Bake::collect) {
            self.load(&BTreeSet::new());
        }
        let Self { simulation, scripts, .. } = self;
        simulation.create_sensors(scripts.sensors());
        simulation.update_moods(scripts.sensors());
        mark("moods");
        scripts.run(simulation);
        mark("scripts");
        simulation.pursue_plans(scripts.sensors());
        mark("plans");
        scripts.perform(simulation);
        mark("actions");
        simulation.step();
        mark("systems");
    }

    /// The value of one of an agent's keys, sensed now if its timer allows: an integer, a thing, a
    /// vector or nothing. `None` if the agent has no such key.
    pub fn sense(&mut self, agent: AgentId, key: &str) -> Option<Datum> {
        let reading = self.simulation.sense(Some(agent), key, self.scripts.sensors())?;
        Some(self.simulation.datum_of(reading))
    }

    /// Takes in saved files. Whatever is broken stays as it last was, and is listed by
    /// [`problems`](Self::problems) until it is mended.
    pub fn reload(&mut self, changes: impl IntoIterator<Item = FileChange>) {
        let changed = changes.into_iter().filter_map(|change| {
            let path = change.path.clone();
            self.project.apply(change).then_some(path)
        });
        let changed: BTreeSet<String> = changed.collect();
        let parts = self.waiting_scene.as_ref().map_or(&self.scene_parts, |file| &file.parts);
        if changed.iter().any(|path| *path == self.scene_path || parts.contains(path)) {
            self.waiting_scene = Some(read_scene(&mut self.project, &self.scene_path));
        }
        if !changed.is_empty() {
            self.load(&changed);
        }
    }

    /// What is wrong now: refused files, and failed scripts, sensors and actions, in the order of file and line.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let all: BTreeSet<&Diagnostic> = self
            .problems
            .iter()
            .chain(self.scripts.failures())
            .chain(self.simulation.faults.iter())
            .collect();
        all.into_iter().cloned().collect()
    }

    /// From 0 to 1, while a saved level is being baked. The scene before it plays on meanwhile.
    pub fn bake_progress(&self) -> Option<f32> {
        self.bake.as_ref()?.progress()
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
        let (is_walkable, known_names) = (self.bake_waiting_scene(), self.library.len());
        let mut loader = Loader::new(&self.project, &self.compiler, &mut self.library);
        let accepted = self
            .waiting_scene
            .take_if(|file| loader.link_scene(&file.scene) && file.problems.is_empty() && is_walkable);
        if accepted.is_none() {
            loader.link_scene(&self.scene);
        }
        let newest = accepted.as_ref().or(self.waiting_scene.as_ref());
        loader.problems.extend(newest.iter().flat_map(|file| file.problems.iter().cloned()));
        let unwalkable = newest.zip(self.bake.as_ref().and_then(Bake::failure));
        loader.problems.extend(unwalkable.map(|(file, cause)| file.unwalkable(&self.scene_path, cause)));
        let scene_files =
            newest.map_or(&self.scene_parts, |file| &file.parts).iter().chain([&self.scene_path]);
        let verdict = match self.bake.as_ref().and_then(Bake::progress) {
            Some(_) => None,
            None => Some(self.waiting_scene.is_none()),
        };
        let mut verdicts: BTreeMap<String, Option<bool>> =
            scene_files.map(|path| (path.clone(), verdict)).collect();

        // A script may name any file as it runs. One that the scene does not name is at fault only if
        // it is RON that has been saved, or an added agent uses it.
        const NAMED: [FileKind; 5] =
            [FileKind::Personality, FileKind::Sequence, FileKind::Sensors, FileKind::Plan, FileKind::Script];
        let files = NAMED.into_iter().flat_map(|kind| self.project.names(kind).map(move |name| (kind, name)));
        let files: Vec<_> = files.collect();
        let matters = |&&(kind, name): &&(FileKind, &str)| match kind {
            FileKind::Script => self.scripts.is_running(name),
            FileKind::Sensors if self.simulation.uses_sensors(name) => true,
            FileKind::Plan if self.simulation.uses_plan(name) => true,
            _ => self.refused.contains(&kind.path(name)),
        };
        for &(kind, name) in files.iter().filter(matters) {
            loader.load(kind, name);
        }
        let mut problems = std::mem::take(&mut loader.problems);
        verdicts.extend(loader.verdicts.iter().map(|(path, &ok)| (path.clone(), Some(ok))));
        for (kind, name) in files.into_iter().chain([(FileKind::Personality, DEFAULT_PERSONALITY)]) {
            loader.load(kind, name);
        }

        self.read_agent_types();
        // Characters take long to read, so those of unused types are read only if a script may add one.
        let adds_agents = self.project.names(FileKind::Script).any(|name| {
            self.project
                .source(&FileKind::Script.path(name))
                .is_ok_and(|source| source.text().contains("add_agent"))
        });
        let things = accepted.as_ref().map_or(&self.scene, |file| &file.scene).things.values();
        self.cast.gather(
            &mut self.project,
            things,
            self.simulation.agent_types.values().filter(|_| adds_agents),
        );
        problems.extend(self.cast.problems.iter().cloned());
        verdicts.extend(self.cast.verdicts.iter().map(|(path, &ok)| (path.clone(), Some(ok))));

        self.announce(changed, &verdicts, problems);
        let has_new_names = self.library.len() > known_names;
        self.apply(accepted, has_new_names);
        self.warn();
    }

    fn warn(&mut self) {
        let mut audit = Audit::new(&self.library);
        audit.scene(&self.scene);
        let lacking = clip_names::in_scene(&self.scene, &self.library, &self.cast.wardrobe);
        let before = std::mem::replace(&mut self.warnings, audit.problems().chain(lacking).collect());
        self.warnings
            .difference(&before)
            .for_each(|warning| self.simulation.report(EventKind::Warning(warning.clone())));
    }

    /// Gives whether the waiting scene has a navmesh: the present one, or a new one that is ready.
    fn bake_waiting_scene(&mut self) -> bool {
        let sound = self.waiting_scene.as_ref().filter(|file| file.problems.is_empty());
        let is_first = self.simulation.time() == 0.0;
        let needed = sound
            .map(|file| file.scene.blueprint())
            .filter(|blueprint| is_first || *blueprint != self.scene.blueprint());
        self.bake = needed.map(|blueprint| match self.bake.take() {
            Some(bake) if bake.blueprint == blueprint => bake,
            _ => Bake::start(blueprint, is_first),
        });
        self.bake.as_ref().is_none_or(Bake::is_ready)
    }

    fn read_agent_types(&mut self) {
        let types = self.project.names(FileKind::AgentType).filter_map(|name| {
            Some((name.into(), read_agent_type(&self.project, &FileKind::AgentType.path(name)).ok()?))
        });
        self.simulation.agent_types.extend(types);
    }

    fn apply(&mut self, accepted: Option<SceneFile>, mut has_new_names: bool) {
        self.simulation.set_wardrobe(self.cast.wardrobe.clone());
        self.simulation.set_personalities(self.library.personalities.clone());
        self.simulation.set_sequences(self.library.sequences.clone());
        has_new_names |= self.simulation.set_sensors(self.library.sensors.contents());
        self.simulation.set_plans(self.library.plans.contents());
        self.scripts.set_functions(self.library.sensors.programs(), self.library.plans.programs());
        if let Some(SceneFile { scene, parts, .. }) = accepted {
            has_new_names |= scene.things.keys().any(|name| !self.scene.things.contains_key(name));
            if let Some((blueprint, mesh)) = self.bake.take().and_then(Bake::into_mesh) {
                self.simulation.install_navmesh(blueprint, mesh);
            }
            self.simulation.apply_scene(&self.scene, &scene);
            (self.scene, self.scene_parts) = (scene, parts);
        }
        let of_agents = self
            .scene
            .things
            .iter()
            .filter_map(|(name, spec)| Some((Some(name.clone()), spec.agent.script.as_ref()?)));
        let wanted = of_agents.chain(self.scene.script.iter().map(|script| (None, script)));
        let wanted = wanted.map(|(owner, script)| (owner, script.name.clone())).collect();
        // A script that failed may have been waiting for just such a name.
        self.scripts.assign(&mut self.simulation, self.library.programs.clone(), wanted, has_new_names);
    }

    /// A verdict of `None` is for a file that is still being baked.
    fn announce(
        &mut self,
        changed: &BTreeSet<String>,
        verdicts: &BTreeMap<String, Option<bool>>,
        problems: BTreeSet<Diagnostic>,
    ) {
        let was_baking = changed.is_empty();
        self.refused.retain(|file| match verdicts.get(file) {
            Some(&Some(ok)) => {
                if ok || was_baking || changed.contains(file) {
                    self.simulation.report(EventKind::Reload { file: file.clone(), ok });
                }
                !ok
            }
            pending => pending.is_some(),
        });
        for problem in &problems {
            if changed.contains(problem.file()) || !self.problems.contains(problem) {
                self.simulation.report(EventKind::Error(problem.clone()));
            }
        }
        self.problems = problems;
    }
}
