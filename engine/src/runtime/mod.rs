//! A scene in play, kept in step with its files.

mod adding;
mod defining;
mod editing;
mod frame;
mod host_things;
mod reload;
mod save_file;
mod saving;
mod spawn_desc;
mod tuning;

use std::collections::BTreeSet;

use host_things::HostThings;
pub use save_file::LoadError;
pub use spawn_desc::Spec;

use crate::base::{AgentId, Datum};
use crate::config::{Diagnostic, composed};
use crate::navigation::BakedMeshes;
use crate::project::{Bake, FileChange, Library, ModelCache, Project, ProjectError, SceneFile, read_scene};
#[cfg(feature = "watch")]
use crate::project::{WatchMode, Watcher};
use crate::report::{EventKind, Insight};
use crate::scene::{Camera, FoldedCrowds, Scene};
use crate::script::{Compiler, Scripts};
use crate::sensors;
use crate::simulation::{Error, Options, Simulation};
use crate::spatial::{Sight, lend_sight};

/// One of a project's scenes in play: a [`Simulation`], and the scripts that direct it.
///
/// A stage is `Send`, so any one thread at a time may play it.
pub struct Stage {
    project: Project,
    /// The scene's path in the project. The path is empty if there is no scene.
    scene_path: String,
    compiler: Compiler,
    library: Library,
    model_cache: ModelCache,
    /// The version of the scene that is in effect. Except during a load, its crowds' members are in `folded_crowds`.
    scene: Scene,
    folded_crowds: FoldedCrowds,
    scene_parts: Vec<String>,
    /// The navmesh of the scene as it is written, whatever scripts have moved since. Crowds are scattered over this
    /// navmesh.
    navmesh: Option<BakedMeshes>,
    fit_warnings: Vec<Diagnostic>,
    /// A newer version of the scene that has a problem, names a file that has a problem, or is being baked.
    waiting_scene: Option<SceneFile>,
    bake: Option<Bake>,
    /// The paths of the files that were saved during play and are not yet in effect.
    refused: BTreeSet<String>,
    problems: BTreeSet<Diagnostic>,
    warnings: BTreeSet<Diagnostic>,
    simulation: Simulation,
    scripts: Scripts,
    host_things: HostThings,
    /// The fraction of a tick by which the game's time is ahead of the simulation's.
    unplayed: f64,
    #[cfg(feature = "watch")]
    watcher: Option<Watcher>,
}

const _: () = {
    const fn is_send<T: Send>() {}
    is_send::<Stage>();
};

impl Stage {
    /// Sets up a scene, given by its name or by its path in the project.
    ///
    /// If the scene's files have [`problems`](Self::problems), the stage is empty until a [`reload`](Self::reload)
    /// mends them. A character that cannot be used is the exception: the built-in character stands in.
    pub fn new(mut project: Project, scene: &str, options: Options) -> Result<Self, ProjectError> {
        if let Some(problem) = options.problem() {
            return Err(ProjectError::BadOption(problem));
        }
        let scene_path = project.scene_path(scene)?;
        let file = read_scene(&mut project, &scene_path, options.seed);
        Ok(Self::with_scene_file(project, scene_path, file, options))
    }

    /// Sets up a stage with no scene, for a game that adds every thing itself. The game supplies the ground.
    ///
    /// An option that is out of range is listed among the stage's [`problems`](Self::problems), and
    /// [`advance`](Self::advance) is then refused.
    pub fn empty(project: Project, options: Options) -> Self {
        Self::with_scene_file(project, String::new(), SceneFile::empty(), options)
    }

    fn with_scene_file(project: Project, scene_path: String, file: SceneFile, options: Options) -> Self {
        let compiler = Compiler::new();
        let mut stage = Self {
            waiting_scene: Some(file),
            host_things: HostThings::default(),
            unplayed: 0.0,
            #[cfg(feature = "watch")]
            watcher: None,
            bake: None,
            scripts: Scripts::new(&compiler),
            simulation: Simulation::new(options),
            project,
            scene_path,
            compiler,
            library: Library::default(),
            model_cache: ModelCache::default(),
            scene: Scene::default(),
            folded_crowds: FoldedCrowds::default(),
            scene_parts: Vec::new(),
            navmesh: None,
            fit_warnings: Vec::new(),
            refused: BTreeSet::new(),
            problems: BTreeSet::new(),
            warnings: BTreeSet::new(),
        };
        stage.sync_with_files(&BTreeSet::new());
        stage
    }

    /// Reloads saved files from now on, before each tick. This call does nothing for a project with no folder.
    #[cfg(feature = "watch")]
    pub fn watch(&mut self, mode: WatchMode) -> std::io::Result<()> {
        self.watcher = Some(Watcher::new(&self.project, mode)?);
        Ok(())
    }

    /// Has the game's physics answer every sight query, in place of the scene's ground and shapes, during `work`.
    ///
    /// The loan holds on this thread only. On another thread, and between two ticks that are played with a loan,
    /// [`sees`](Simulation::sees), [`visible_to`](Simulation::visible_to) and [`appraise`](Simulation::appraise)
    /// give [`Error::SightNotLent`], and a key that needs sight keeps its last value.
    ///
    /// ```
    /// # use lookalive_engine::{Options, Project, Sight, SightLine, Stage};
    /// struct Fog(f32);
    ///
    /// impl Sight for Fog {
    ///     fn is_blocked(&self, line: &SightLine<'_>) -> bool {
    ///         line.from.distance(line.to) > self.0
    ///     }
    /// }
    ///
    /// # let mut stage = Stage::empty(Project::from_files::<&str, &str>([]), Options::default());
    /// stage.with_sight(&Fog(4.0), |stage| stage.advance(0.02))?;
    /// # Ok::<(), lookalive_engine::Error>(())
    /// ```
    pub fn with_sight<R>(&mut self, sight: &dyn Sight, work: impl FnOnce(&mut Self) -> R) -> R {
        let source = self.simulation.sight_source();
        let borrower = source.id;
        let was_lent = std::mem::replace(&mut source.is_lent, true);
        let result = lend_sight(borrower, sight, || work(self));
        self.simulation.sight_source().is_lent = was_lent;
        result
    }

    /// Says that the game will lend no [`Sight`] to the next tick, so that the scene's shapes answer sight queries at once.
    pub fn stop_lending_sight(&mut self) {
        self.simulation.sight_source().was_lent_for_last_tick = false;
    }

    /// Returns the value of one of an agent's keys: a number, a thing, a vector or nothing. The key is sensed now
    /// if its timer allows. Returns `None` if the agent has no such key.
    pub fn sense(&mut self, agent: AgentId, key: &str) -> Option<Datum> {
        let reading = sensors::sense(
            &mut self.simulation.with_scripts(self.scripts.sensors()),
            Some(agent),
            &composed(key),
        )?;
        Some(reading.to_datum(self.simulation.world()))
    }

    /// Returns an agent's inner state: its latest choice, tasks, scripts, keys and plan. This call changes nothing.
    pub fn inspect(&self, agent: AgentId) -> Result<Insight, Error> {
        let strands = self.scripts.strand_reports(&self.simulation.thing(agent)?.name, &self.simulation);
        Ok(Insight { strands, ..self.simulation.insight(agent)? })
    }

    /// Reloads files that the game has read itself. A broken file keeps its last good version, and is listed by
    /// [`problems`](Self::problems) until it is mended.
    pub fn reload(&mut self, changes: impl IntoIterator<Item = FileChange>) {
        let changed = changes.into_iter().filter_map(|change| {
            let path = change.path.clone();
            let merged = self.project.merge_into_draft(&change);
            let (has_changed, conflicts) = merged.unwrap_or_else(|| (self.project.apply(change), Vec::new()));
            conflicts.into_iter().for_each(|conflict| self.simulation.report(EventKind::Warning(conflict)));
            has_changed.then_some(path)
        });
        let changed: BTreeSet<String> = changed.collect();
        let parts = self.waiting_scene.as_ref().map_or(&self.scene_parts, |file| &file.parts);
        if changed.iter().any(|path| *path == self.scene_path || parts.contains(path)) {
            self.waiting_scene =
                Some(read_scene(&mut self.project, &self.scene_path, self.simulation.options().seed));
        }
        if !changed.is_empty() {
            self.project.drop_superseded_tweaks();
            self.sync_with_files(&changed);
        }
    }

    /// Returns the current problems, in the order of file and line: refused files, and failed scripts, sensors and
    /// actions.
    pub fn problems(&self) -> Vec<Diagnostic> {
        let standing = self.problems.iter().chain(self.simulation.faults.iter()).cloned();
        standing.chain(self.scripts.failures()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Returns the progress, from 0 to 1, while a saved level is being baked. The previous scene plays on
    /// meanwhile.
    pub fn bake_progress(&self) -> Option<f32> {
        self.bake.as_ref()?.progress()
    }

    /// Returns the stage's files as they are now, with all [tuning](Self::tune). A clone of the project can set up
    /// another stage from the same files.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Returns the simulation, which holds the things in play.
    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Returns the simulation, for a game's own changes between ticks, and for draining events.
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        &mut self.simulation
    }

    /// Returns the name of the scene's crowd that an agent is a member of.
    pub fn crowd_of<'a>(&self, agent: &'a str) -> Option<&'a str> {
        self.scene.crowds.iter().find(|entry| entry.has_member(agent))?;
        Some(agent.rsplit_once('_')?.0)
    }

    /// Returns the camera that the scene asks for.
    pub fn camera(&self) -> Option<Camera> {
        self.scene.camera
    }
}
