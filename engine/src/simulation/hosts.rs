//! Lends the parts of the simulation to the systems that may call scripts: sensors, moods and plans.

use super::Simulation;
use super::extensions::catching_panic;
use crate::base::{AgentId, Datum, Place, ThingId};
use crate::config::Diagnostic;
use crate::planner::{PlanContext, PlanHost, PlanState};
use crate::sensors::{MoodHost, Personalities, Reading, SensingContext, SensorCall, SensorHost};
use crate::tasks::{Action, Modifier, Task, TaskContext};

/// Runs the script functions that sensors files name.
pub(crate) trait SensorScripts {
    fn call(&mut self, simulation: &mut Simulation, call: SensorCall<'_>) -> Result<Reading, Diagnostic>;
}

/// A simulation together with the scripts that its sensors call.
pub(crate) struct ScriptedSimulation<'a> {
    simulation: &'a mut Simulation,
    scripts: &'a mut dyn SensorScripts,
}

impl Simulation {
    pub(crate) fn with_scripts<'a>(
        &'a mut self,
        scripts: &'a mut dyn SensorScripts,
    ) -> ScriptedSimulation<'a> {
        ScriptedSimulation { simulation: self, scripts }
    }

    pub(crate) fn plan_context(&mut self) -> PlanContext<'_> {
        let Self { world, space, navigation, by_name, events, dirty_groups, extensions, .. } = self;

        let host_tasks = &extensions.tasks;
        PlanContext {
            planning: &mut self.planning,
            runner: &mut self.tasks,
            tasks: TaskContext {
                world,
                navigation,
                space,
                by_name,
                host_tasks,
                clock: self.clock,
                reports_tasks: self.options.report_tasks,
                allows_sleep: self.options.shortcuts,
                events,
                dirty_groups,
            },
            faults: &mut self.faults,
            explain: self.options.explain,
        }
    }
}

impl SensorHost for ScriptedSimulation<'_> {
    #[inline]
    fn sensing(&mut self) -> SensingContext<'_> {
        let Simulation { world, navigation, space, sensing, faults, events, clock, seed, options, .. } =
            self.simulation;
        SensingContext {
            world,
            navigation,
            space,
            sensing,
            faults,
            events,
            clock: *clock,
            seed: *seed,
            reports_senses: options.report_senses,
        }
    }

    fn call_script(&mut self, call: SensorCall<'_>) -> Result<Reading, Diagnostic> {
        self.scripts.call(self.simulation, call)
    }

    fn call_game(&self, name: &str, agent: Option<AgentId>) -> Result<Datum, String> {
        let extensions = &self.simulation.extensions;
        let sensor =
            extensions.sensors.get(name).ok_or_else(|| extensions.lacks_sensor(name).unwrap_or_default())?;
        catching_panic(|| Ok(sensor(self.simulation, agent)))
            .map_err(|cause| format!("the game's sensor `{name}` failed: {cause}"))
    }

    fn find(&self, name: &str) -> Option<ThingId> {
        self.simulation.find(name)
    }

    fn shunned_by(&self, agent: AgentId) -> Vec<ThingId> {
        let state = self.simulation.world.get::<&PlanState>(agent.0);
        state.map(|state| state.shunned(self.simulation.clock)).unwrap_or_default()
    }
}

impl MoodHost for ScriptedSimulation<'_> {
    fn personalities(&self) -> &Personalities {
        &self.simulation.personalities
    }

    fn enter_mood(&mut self, agent: AgentId, mood: Option<usize>) {
        let clock = self.simulation.clock;
        self.simulation.change_personality(agent, |personality| personality.enter(mood, clock));
    }
}

impl PlanHost for ScriptedSimulation<'_> {
    #[inline]
    fn planning(&mut self) -> PlanContext<'_> {
        self.simulation.plan_context()
    }

    fn queue_walk(&mut self, agent: AgentId, to: Place, modifiers: &[Modifier]) -> Result<Task, String> {
        let task = self.simulation.queue(agent, Action::WalkTo(to)).map_err(|error| error.to_string())?;
        for modifier in modifiers {
            self.simulation.modify(&task, modifier.clone()).map_err(|error| error.to_string())?;
        }
        Ok(task)
    }
}
