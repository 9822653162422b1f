//! The methods by which a game adds things to a stage.

use std::collections::BTreeSet;

use super::{Spec, Stage};
use crate::base::{AgentId, ThingId};
use crate::components::ThingKind;
use crate::project::FileKind;
use crate::simulation::{Error, ErrorKind, refused_as};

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

    fn add(&mut self, mut description: Spec, kind: ThingKind) -> Result<ThingId, Error> {
        let mut spare_number = self.simulation.last_spare_number;
        if description.is_unnamed {
            (description.name, spare_number) = self.simulation.spare_name(kind);
        }
        let name = description.name.clone();
        let added = description.resolve(kind, &self.simulation).and_then(|spec| {
            Ok((self.simulation.add_newcomer(&name, &spec, self.library.programs.keys())?, spec))
        });
        let (id, spec) = added.map_err(|error| self.with_cause(error, &description))?;
        self.simulation.last_spare_number = spare_number;
        if kind != ThingKind::Agent {
            return Ok(id);
        }
        self.host_agents.prune(&self.simulation);
        if let Some(script) = &spec.agent.script {
            self.scripts.start_host_agent(&mut self.simulation, name.clone(), script.name.clone());
        }
        // The first agent to use a file triggers a load, which reads the agent's model and reports the file's
        // problems.
        let lacks_model = self.simulation.model_library.lacks(&spec).is_some();
        let is_first = self.host_agents.insert(id, description, spec);
        if is_first || lacks_model {
            self.sync_with_files(&BTreeSet::new());
        }
        Ok(id)
    }

    /// Appends the first problem in the agent's type or personality to the error. A file that has never worked is
    /// not among the stage's problems, so the error has to say what is wrong in that file.
    fn with_cause(&self, error: Error, description: &Spec) -> Error {
        let personality = description.personality.as_ref().map(|name| FileKind::Personality.path(name));
        let files =
            description.agent_type.iter().map(|name| FileKind::AgentType.path(name)).chain(personality);
        let mut problems =
            files.filter(|path| self.project.has(path)).flat_map(|path| self.project.check_file(&path));
        problems
            .next()
            .map_or(error.clone(), |problem| refused_as(ErrorKind::BadFile, format!("{error}\n{problem}")))
    }
}
