//! The methods by which a game adds things to a stage.

use std::collections::BTreeSet;

use super::host_things::replace_unusable_files;
use super::{Spec, Stage};
use crate::base::{AgentId, ThingId};
use crate::components::ThingKind;
use crate::project::{FileKind, Project};
use crate::scene::ThingSpec;
use crate::simulation::{Error, ErrorKind, ThingState, refused, refused_as};

impl Stage {
    /// Adds an agent, which the game moves unless the spec says otherwise. Others see it appear.
    ///
    /// The agent stays until [`Simulation::remove`](crate::Simulation::remove), or until the scene is saved with a thing of the same name.
    pub fn add_agent(&mut self, spec: Spec) -> Result<AgentId, Error> {
        self.add(spec, ThingKind::Agent).map(|thing| AgentId(thing.0))
    }

    /// Adds something to look at. The target stays as long as an [added agent](Self::add_agent) would.
    pub fn add_target(&mut self, spec: Spec) -> Result<ThingId, Error> {
        self.add(spec, ThingKind::Target)
    }

    /// Adds something that blocks sight, for a game that lends no [`Sight`](crate::Sight).
    pub fn add_obstacle(&mut self, spec: Spec) -> Result<ThingId, Error> {
        self.add(spec, ThingKind::Obstacle)
    }

    /// Gives a thing that the game has added another description, as if the designer had edited its entry in a scene. The
    /// thing keeps its name, its place and its memory, and only the fields that differ between the descriptions change.
    ///
    /// An agent has a [fallback](Spec::with_fallback) from then on, and keeps each file whose replacement does not work.
    pub fn redefine(&mut self, thing: impl Into<ThingId>, spec: Spec) -> Result<(), Error> {
        let ThingState { id, name, kind, .. } = self.simulation.thing(thing)?;
        let not_added = || refused(format!("the game has not added `{name}`"));
        let (earlier, before) = self.host_things.get(id, &name).ok_or_else(not_added)?;
        let before = before.cloned().map_or_else(|| earlier.resolve(kind, &self.simulation), Ok)?;
        let description = spec.in_place_of(earlier).with_fallback();
        let now = self.spec_of(&description, kind, Some(&before))?;
        self.simulation.retype(id, &before, &now);
        let has_other_script = now.agent.script != before.agent.script;
        self.record(id, description, now);
        if has_other_script {
            self.assign_scripts(false);
        }
        Ok(())
    }

    /// Returns the things that the game has added and not removed. After a [load](Self::load), these are the things that it
    /// had added by the time of the save.
    pub fn added_things(&self) -> impl Iterator<Item = ThingId> {
        self.host_things.ids().filter(|&thing| self.simulation.exists(thing.into()))
    }

    /// Adds tasks, sensors or functions to the project during play. Files that were refused for lack of them take effect.
    ///
    /// ```
    /// # use lookalive_engine::{Options, Project, Stage};
    /// # let mut stage = Stage::empty(Project::from_files::<&str, &str>([]), Options::default());
    /// stage.extend(|project| project.add_task("drink"))?;
    /// # Ok::<(), lookalive_engine::Error>(())
    /// ```
    pub fn extend<R>(&mut self, add: impl FnOnce(&mut Project) -> R) -> R {
        let result = add(&mut self.project);
        self.sync_with_files(&BTreeSet::new());
        result
    }

    fn add(&mut self, mut description: Spec, kind: ThingKind) -> Result<ThingId, Error> {
        let mut spare_number = self.simulation.last_spare_number;
        if description.is_unnamed {
            (description.name, spare_number) = self.simulation.spare_name(kind);
        }
        let name = description.name.clone();
        let added = self.spec_of(&description, kind, None).and_then(|spec| {
            Ok((self.simulation.add_newcomer(&name, &spec, self.library.programs.keys())?, spec))
        });
        let (id, spec) = added.map_err(|error| self.with_cause(error, &description))?;
        self.simulation.last_spare_number = spare_number;
        self.host_things.prune(&self.simulation);
        if let Some(script) = &spec.agent.script {
            self.scripts.start_host_agent(&mut self.simulation, name.clone(), script.name.clone());
        }
        self.record(id, description, spec);
        Ok(id)
    }

    fn record(&mut self, id: ThingId, description: Spec, spec: ThingSpec) {
        if spec.kind != ThingKind::Agent {
            return self.host_things.insert_other(id, description);
        }
        // The first agent to use a file triggers a load, which reads the agent's model and reports the file's
        // problems.
        let lacks_model = self.simulation.model_library.lacks(&spec).is_some();
        if self.host_things.insert_agent(id, description, spec) || lacks_model {
            self.sync_with_files(&BTreeSet::new());
        }
    }

    /// Returns the fields that a description comes to now. `before` has the fields that the thing has had so far.
    pub(super) fn spec_of(
        &self,
        description: &Spec,
        kind: ThingKind,
        before: Option<&ThingSpec>,
    ) -> Result<ThingSpec, Error> {
        if kind != ThingKind::Agent || !description.has_fallback {
            return description.resolve(kind, &self.simulation);
        }
        let mut spec = description.resolve_any_type(&self.simulation)?;
        replace_unusable_files(&mut spec, before.map(|before| &*before.agent), &self.library);
        Ok(spec)
    }

    /// Appends the first problem in the agent's type or personality to the error. A file that has never worked is
    /// not among the stage's problems, so the error has to say what is wrong in that file.
    fn with_cause(&self, error: Error, description: &Spec) -> Error {
        let named = [
            (FileKind::AgentType, &description.agent_type),
            (FileKind::Personality, &description.personality),
            (FileKind::Script, &description.script),
        ];
        let files = named.into_iter().filter_map(|(kind, name)| Some(kind.path(name.as_ref()?)));
        let mut problems =
            files.filter(|path| self.project.has(path)).flat_map(|path| self.project.check_file(&path));
        problems
            .next()
            .map_or(error.clone(), |problem| refused_as(ErrorKind::BadFile, format!("{error}\n{problem}")))
    }
}
