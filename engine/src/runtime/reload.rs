//! Brings a stage in line with its files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Stage;
use crate::base::Name;
use crate::config::Diagnostic;
use crate::project::{
    Bake, CrossFileCheck, FileKind, Loader, SceneFile, clips, names, read_agent_type, scene_warnings,
};
use crate::report::EventKind;
use crate::scene::{DEFAULT_PERSONALITY, ThingSpec};

impl Stage {
    pub(crate) fn load(&mut self, changed: &BTreeSet<String>) {
        let was_baking = self.bake.is_some() && changed.is_empty();
        self.refused.extend(changed.iter().cloned());
        let (is_walkable, known_names) = (self.bake_waiting_scene(), self.library.len());
        let type_problems = self.read_agent_types();
        let edited_host_agents = self.host_agents.edited(&self.simulation);
        let mut loader = Loader::new(&self.project, &self.compiler, &mut self.library);
        let accepted = self
            .waiting_scene
            .take_if(|file| loader.link_scene(&file.scene) && file.problems.is_empty() && is_walkable);
        if accepted.is_none() {
            loader.link_scene(&self.scene);
        }
        let edited_host_agents: Vec<_> =
            edited_host_agents.into_iter().filter(|(_, spec)| loader.link_agent(spec)).collect();
        for (_, spec) in self.host_agents.specs() {
            loader.link_agent(spec);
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

        for (path, own) in type_problems.into_iter().filter(|(path, _)| self.host_agents.rest_on(path)) {
            verdicts.insert(path, Some(own.is_empty()));
            problems.extend(own);
        }
        // Characters take long to read, so those of unused types are read only if a script may add one.
        let adds_agents = self.library.programs.values().any(|program| program.unit.mentions.adds_agents);
        let things = accepted.as_ref().map_or(&self.scene, |file| &file.scene).things.values();
        let things = things
            .chain(self.host_agents.specs().map(|(_, spec)| spec))
            .chain(edited_host_agents.iter().map(|it| &it.1));
        self.cast.gather(
            &mut self.project,
            things,
            self.simulation.agent_types.values().filter(|_| adds_agents),
        );
        problems.extend(self.cast.problems.iter().cloned());
        problems
            .extend(self.simulation.options().problem().map(|cause| Diagnostic::in_file("Options", cause)));
        verdicts.extend(self.cast.verdicts.iter().map(|(path, &ok)| (path.clone(), Some(ok))));

        self.announce((changed, was_baking), &verdicts, problems);
        let has_new_names = self.library.len() > known_names;
        self.apply(accepted, edited_host_agents, has_new_names);
        self.warn();
    }

    fn warn(&mut self) {
        let mut audit = CrossFileCheck::new(&self.library);
        audit.scene(&self.scene);
        let lacking = clips::in_scene(&self.scene, &self.library, &self.cast.model_library);
        let units = self.library.programs.iter().map(|(name, it)| (name.clone(), it.unit.clone())).collect();
        let is_in_play = |name: &str| self.simulation.find(name).is_some();
        let unnamed = names::lacking(&self.scene, "the scene", &self.library, &units, is_in_play);
        let running = units.iter().filter(|(name, _)| self.scripts.is_running(name));
        let all = (audit.problems().chain(lacking).chain(unnamed))
            .chain(running.flat_map(|(_, unit)| unit.mentions.warnings.iter().cloned()))
            .chain(scene_warnings::of_scene(&self.scene, &units))
            .chain(self.crowd_warnings.iter().cloned())
            .chain(self.project.ignored_files())
            .map(Diagnostic::into_warning);
        let before = std::mem::replace(&mut self.warnings, all.collect());
        self.warnings
            .difference(&before)
            .for_each(|warning| self.simulation.report(EventKind::Warning(warning.clone())));
    }

    /// Gives whether the waiting scene has a navmesh: the present one, or a new one that is ready.
    fn bake_waiting_scene(&mut self) -> bool {
        let sound = self.waiting_scene.as_ref().filter(|file| file.problems.is_empty());
        let is_first = self.simulation.time() == 0.0;
        let needed = sound
            .map(|file| file.scene.input())
            .filter(|input| is_first || self.navmesh.is_none() || *input != self.scene.input());
        self.bake = needed.map(|input| match self.bake.take() {
            Some(bake) if bake.input == input => bake,
            _ => Bake::start(input, is_first),
        });
        self.bake.as_ref().is_none_or(Bake::is_ready)
    }

    /// Gives each file's problems, by its path.
    fn read_agent_types(&mut self) -> Vec<(String, Vec<Diagnostic>)> {
        let read = self.project.names(FileKind::AgentType).map(|name| {
            let path = FileKind::AgentType.path(name);
            let spec = read_agent_type(&self.project, &path);
            let problems = spec.map(|spec| self.simulation.agent_types.insert(name.into(), spec)).err();
            (path, problems.unwrap_or_default())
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
        self.simulation.set_model_library(self.cast.model_library.clone());
        self.simulation.set_personalities(self.library.personalities.clone());
        self.simulation.set_sequences(self.library.sequences.clone());
        has_new_names |= self.simulation.set_sensors(self.library.sensors.contents());
        self.simulation.set_plans(self.library.plans.contents());
        self.scripts.set_functions(self.library.sensors.programs(), self.library.plans.programs());
        if let Some(SceneFile { mut scene, parts, .. }) = accepted {
            has_new_names |= scene.things.keys().any(|name| !self.scene.things.contains_key(name));
            if let Some((input, mesh)) = self.bake.take().and_then(Bake::into_mesh) {
                self.simulation.install_navmesh(input, Arc::clone(self.navmesh.insert(Arc::new(mesh))));
            }
            if let Some(navmesh) = &self.navmesh {
                let seed = self.simulation.options().seed.unwrap_or(scene.seed);
                self.crowd_warnings = scene.scatter_crowds(navmesh, seed, &self.scene);
            }
            self.simulation.apply_scene(&self.scene, &scene);
            (self.scene, self.scene_parts) = (scene, parts);
        }
        self.host_agents.apply(edited_host_agents, &mut self.simulation);
        let of_agents = (self.scene.things.iter().chain(self.host_agents.specs()))
            .filter_map(|(name, spec)| Some((Some(name.clone()), spec.agent.script.as_ref()?)));
        let wanted = of_agents.chain(self.scene.script.iter().map(|script| (None, script)));
        let wanted = wanted.map(|(owner, script)| (owner, script.name.clone())).collect();
        // A script that failed may have been waiting for just such a name.
        self.scripts.assign(&mut self.simulation, self.library.programs.clone(), wanted, has_new_names);
    }

    /// A verdict of `None` is for a file that is still being baked.
    fn announce(
        &mut self,
        (changed, was_baking): (&BTreeSet<String>, bool),
        verdicts: &BTreeMap<String, Option<bool>>,
        problems: BTreeSet<Diagnostic>,
    ) {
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
