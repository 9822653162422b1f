//! The methods by which a game adds tasks, sensors and functions for the designer's files to use.

use std::sync::Arc;

use super::Project;
use super::files::AssetSource;
use crate::base::{AgentId, Datum, ThingId};
use crate::simulation::{Error, Function, Simulation, refused};
use crate::tasks::{Executor, HostTasks};

impl Project {
    /// Has the game carry out every task of this name, through [`Simulation::assignments`].
    ///
    /// A new name, such as `open`, becomes `me.open(..)` in scripts, `Host("open", [..])` in sequences and
    /// [`Action::Host`](crate::Action::Host) in Rust. The name of one of the engine's tasks, such as `play`, takes
    /// that task over. A task that moves the body is taken over only for agents with `driver: Host`. With `walk_to`
    /// the game also gets the walks of `wander`, `fetch`, `deliver` and plans.
    ///
    /// Tasks that are not done with the body, such as `look_at`, are refused.
    pub fn add_task(&mut self, name: &str) -> Result<(), Error> {
        if HostTasks::is_engines(name) && !HostTasks::can_be_taken_over(name) {
            return Err(refused(format!(
                "`{name}` is not done with the body, so a game cannot take it over"
            )));
        }
        self.extensions.tasks.0.insert(name.into(), Executor::Game);
        Ok(())
    }

    /// Adds a sensor, which files name as `HostValue("name")` or `HostTarget("name")`.
    ///
    /// The sensor is called when its key is needed and its timer allows, with no agent if the key is global. The
    /// sensor returns a number or a flag for a value; a vector, a thing or a thing's name for a target; or
    /// [`Datum::Nothing`].
    pub fn add_sensor(
        &mut self,
        name: &str,
        sensor: impl Fn(&Simulation, Option<AgentId>) -> Datum + Send + Sync + 'static,
    ) {
        self.extensions.sensors.insert(name.into(), Arc::new(sensor));
    }

    /// Sets the game's own score term, which gives the points of interest that an agent has in a target, such as an enemy.
    ///
    /// A personality weighs the term with `interest.game`. The term is called for each candidate of each choice, on any of
    /// the simulation's threads. Its value is limited to 1000 either way, and NaN counts as 0.
    pub fn set_score_term(&mut self, term: impl Fn(AgentId, ThingId) -> f32 + Send + Sync + 'static) {
        self.extensions.score = Some(Arc::new(term));
    }

    /// Has the game's asset system supply the levels, characters and models that the project's files name.
    ///
    /// `read` gets a path from the project's folder, and returns the file's bytes if the game has the file. A file is read
    /// once, when it is first needed, and [`Stage::reload`](crate::Stage::reload) replaces it.
    pub fn set_asset_source(&mut self, read: impl Fn(&str) -> Option<Vec<u8>> + Send + Sync + 'static) {
        self.asset_source = Some(AssetSource(Arc::new(read)));
    }

    /// Adds a function for scripts, with any number of arguments. In `me.name(1)` the agent is the first.
    ///
    /// An error or a panic stops the script, and is shown at the call. Choose a name that neither Rhai nor the engine
    /// uses, since their functions take precedence.
    pub fn add_function(
        &mut self,
        name: &str,
        function: impl Fn(&mut Simulation, &[Datum]) -> Result<Datum, String> + Send + Sync + 'static,
    ) {
        self.extensions.functions.insert(name.into(), Function::Command(Arc::new(function)));
    }

    /// Adds a function for scripts that only reads the simulation.
    ///
    /// Scripts call a query just as they call a function from [`add_function`](Self::add_function). A sensor's
    /// script, and a constant in the script of a sensors file or a plan, can call only a query.
    pub fn add_query(
        &mut self,
        name: &str,
        query: impl Fn(&Simulation, &[Datum]) -> Result<Datum, String> + Send + Sync + 'static,
    ) {
        self.extensions.functions.insert(name.into(), Function::Query(Arc::new(query)));
    }
}
