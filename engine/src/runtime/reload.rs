//! Brings a stage in line with its files.

use std::collections::{BTreeMap, BTreeSet};

use super::Stage;
use super::spawn_desc::reference_to;
use crate::base::Name;
use crate::config::Diagnostic;
use crate::planner;
use crate::project::{
    Bake, CrossFileCheck, FileKind, Loader, SceneFile, clips, names, read_agent_type, scene_warnings,
};
use crate::report::EventKind;
use crate::scene::{DEFAULT_PERSONALITY, Scene, ThingSpec};

impl Stage {
    pub(crate) fn sync_with_files(&mut self, changed: &BTreeSet<String>) {
        self.scene.unfold_crowds(std::mem::take(&mut self.folded_crowds));
        self.sync_unfolded(changed);
        self.folded_crowds = self.scene.fold_crowds();
    }

    fn sync_unfolded(&mut self, changed: &BTreeSet<String>) {
        let was_baking = self.bake.is_some() && changed.is_empty();
        self.refused.extend(changed.iter().cloned());
        let is_walkable = self.bake_waiting_scene();
        let known_names = self.library.len();
        let type_problems = self.read_agent_types();
        let edited_host_agents = self.host_things.edited(&self.simulation);
        let mut loader = Loader::new(&self.project, &self.compiler, &mut self.library);
        let accepted = self
            .waiting_scene
            .take_if(|file| loader.link_scene(&file.scene) && file.problems.is_empty() && is_walkable);
        if accepted.is_none() {
            loader.link_scene(&self.scene);
        }
        let mut edited_host_agents: Vec<_> =
            edited_host_agents.into_iter().filter(|(_, spec)| loader.link_agent(spec)).collect();
        for (_, spec) in self.host_things.specs() {
            loader.link_agent(spec);
        }
        for (description, _) in self.host_things.with_fallback() {
            if let Ok(wanted) = description.resolve_any_type(&self.simulation) {
                loader.link_agent(&wanted);
            }
            if let Some(name) = &description.agent_type {
                loader.require(FileKind::AgentType, &reference_to(FileKind::AgentType, name));
            }
        }
        let newest = accepted.as_ref().or(self.waiting_scene.as_ref());
        loader.problems.extend(newest.iter().flat_map(|file| file.problems.iter().cloned()));
        let unwalkable = newest.zip(self.bake.as_ref().and_then(Bake::failure));
        loader.problems.extend(unwalkable.map(|(file, cause)| file.unwalkable(&self.scene_path, cause)));
        let scene_files =
            newest.map_or(&self.scene_parts, |file| &file.parts).iter().chain([&self.scene_path]);
        let scene_validity = match self.bake.as_ref().and_then(Bake::progress) {
            Some(_) => None,
            None => Some(self.waiting_scene.is_none()),
        };
        let mut validity: BTreeMap<String, Option<bool>> =
            scene_files.map(|path| (path.clone(), scene_validity)).collect();

        // A script may name any file as it runs. The problems of a file that the scene does not name are reported
        // only if the file is RON that has been saved, or an added agent uses the file.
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
        validity.extend(loader.validity.iter().map(|(path, &ok)| (path.clone(), Some(ok))));
        for (kind, name) in files.into_iter().chain([(FileKind::Personality, DEFAULT_PERSONALITY)]) {
            loader.load(kind, name);
        }

        edited_host_agents.extend(self.host_things.with_fallback().filter_map(|(description, before)| {
            let now = self.spec_of(description, before.kind, Some(before)).ok()?;
            (now != *before).then(|| (description.name.clone(), now))
        }));
        for (path, own) in type_problems.into_iter().filter(|(path, _)| self.host_things.use_agent_type(path))
        {
            validity.insert(path, Some(own.is_empty()));
            problems.extend(own);
        }
        // Characters take long to read, so the characters of unused agent types are read only if a script may add
        // an agent.
        let adds_agents = self.library.programs.values().any(|program| program.unit.mentions.adds_agents);
        let things = accepted.as_ref().map_or(&self.scene, |file| &file.scene).specs();
        let things = things
            .chain(self.host_things.specs().map(|(_, spec)| spec))
            .chain(edited_host_agents.iter().map(|it| &it.1));
        self.model_cache.gather(
            &mut self.project,
            things,
            self.simulation.agent_types.values().flatten().filter(|_| adds_agents),
        );
        problems.extend(self.model_cache.problems.iter().cloned());
        for obstacle in self.project.drafts.values().filter_map(|draft| draft.obstacle.clone()) {
            validity.insert(obstacle.file().into(), Some(false));
            problems.insert(obstacle);
        }
        problems
            .extend(self.simulation.options().problem().map(|cause| Diagnostic::in_file("Options", cause)));
        validity.extend(self.model_cache.verdicts.iter().map(|(path, &ok)| (path.clone(), Some(ok))));

        self.report_reloads(changed, was_baking, &validity, problems);
        let has_new_names = self.library.len() > known_names;
        self.apply(accepted, edited_host_agents, has_new_names);
        self.warn();
    }

    fn warn(&mut self) {
        let mut cross_file = CrossFileCheck::new(&self.library);
        cross_file.scene(&self.scene);
        let lacking = clips::in_scene(&self.scene, &self.library, &self.model_cache.model_library);
        let units = self.library.programs.iter().map(|(name, it)| (name.clone(), it.unit.clone())).collect();
        let is_in_play = |name: &str| self.simulation.find(name).is_some();
        let unnamed = names::lacking(&self.scene, "the scene", &self.library, &units, is_in_play);
        let running = units.iter().filter(|(name, _)| self.scripts.is_running(name));
        let all = (cross_file.problems().chain(lacking).chain(unnamed))
            .chain(running.flat_map(|(_, unit)| unit.mentions.warnings.iter().cloned()))
            .chain(scene_warnings::of_scene(&self.scene, &units))
            .chain(self.fit_warnings.iter().chain(&self.model_cache.warnings).cloned())
            .chain(self.project.ignored_files())
            .map(Diagnostic::into_warning);
        let before = std::mem::replace(&mut self.warnings, all.collect());
        for warning in self.warnings.difference(&before) {
            self.simulation.report(EventKind::Warning(warning.clone()));
        }
    }

    /// Starts a bake if the waiting scene needs one. Returns whether that scene has a navmesh: the present navmesh,
    /// or a new one that is ready.
    fn bake_waiting_scene(&mut self) -> bool {
        let valid = self.waiting_scene.as_ref().filter(|file| file.problems.is_empty());
        let is_first = self.simulation.time() == 0.0;
        let needed = valid
            .map(|file| file.scene.input())
            .filter(|input| is_first || self.navmesh.is_none() || *input != self.scene.input());
        self.bake = needed.map(|input| match self.bake.take() {
            Some(bake) if bake.input == input => bake,
            _ => Bake::start(input, is_first),
        });
        self.bake.as_ref().is_none_or(Bake::is_ready)
    }

    /// Reads every agent type into the simulation. Returns each file's path and problems.
    fn read_agent_types(&mut self) -> Vec<(String, Vec<Diagnostic>)> {
        let read = self.project.names(FileKind::AgentType).map(|name| {
            let path = FileKind::AgentType.path(name);
            if self.library.is_current(&self.project, &path) {
                return (path, Vec::new());
            }
            let problems = read_agent_type(&self.project, &path).map(|variants| {
                self.simulation.agent_types.insert(name.into(), variants);
                self.library.mark_current(&self.project, &path);
            });
            (path, problems.err().unwrap_or_default())
        });
        read.collect()
    }

    fn apply(
        &mut self,
        accepted: Option<SceneFile>,
        edited_host_agents: Vec<(Name, ThingSpec)>,
        mut has_new_names: bool,
    ) {
        self.simulation.extensions = self.library.extensions.clone();
        self.simulation.set_model_library(self.model_cache.model_library.clone());
        self.simulation.set_personalities(self.library.personalities.clone());
        self.simulation.set_sequences(self.library.sequences.clone());
        has_new_names |= self.simulation.set_sensors(self.library.sensors.contents());
        planner::reload_plans(&mut self.simulation.plan_context(), self.library.plans.contents());
        self.scripts.set_functions(self.library.sensors.programs(), self.library.plans.programs());
        if let Some(SceneFile { scene, parts, .. }) = accepted {
            if let Some(meshes) = self.bake.take().and_then(Bake::into_meshes) {
                self.simulation.install_navmesh(self.navmesh.insert(meshes).clone());
            }
            has_new_names |= self.apply_scene(scene);
            self.scene_parts = parts;
        }
        self.host_things.apply(edited_host_agents, &mut self.simulation);
        self.assign_scripts(has_new_names);
    }

    /// Puts another version of the scene in effect. Returns whether that version has a thing with a new name.
    pub(super) fn apply_scene(&mut self, mut scene: Scene) -> bool {
        if let Some(navmesh) = &self.navmesh {
            let seed = self.simulation.options().seed.unwrap_or(scene.seed);
            self.fit_warnings = scene.scatter_crowds(navmesh, seed, &self.scene);
        }
        self.simulation.apply_scene(&self.scene, &scene);
        let before = std::mem::replace(&mut self.scene, scene);
        self.scene.things.keys().any(|name| !before.things.contains_key(name))
    }

    pub(super) fn assign_scripts(&mut self, has_new_names: bool) {
        let of_agents = (self.scene.things.iter().chain(self.host_things.specs()))
            .filter_map(|(name, spec)| Some((Some(name.clone()), spec.agent.script.as_ref()?)));
        let wanted = of_agents.chain(self.scene.script.iter().map(|script| (None, script)));
        let wanted = wanted.map(|(owner, script)| (owner, script.name.clone())).collect();
        // A script that failed may have lacked one of the new names, so it is retried.
        self.scripts.assign(&mut self.simulation, self.library.programs.clone(), wanted, has_new_names);
    }

    /// Reports the reload events and the new problems. `validity` says whether each file is good, and is `None` for
    /// a file that is still being baked.
    fn report_reloads(
        &mut self,
        changed: &BTreeSet<String>,
        was_baking: bool,
        validity: &BTreeMap<String, Option<bool>>,
        problems: BTreeSet<Diagnostic>,
    ) {
        self.refused.retain(|file| match validity.get(file) {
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
