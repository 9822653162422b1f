//! Decides which scripts run, and delivers the events that they listen for.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::runtime::actions::ActionScripts;
use super::runtime::handle::Handle;
use super::runtime::shared_state::{FunctionFileKind, SharedScriptState};
use super::runtime::strands::Script;
use super::{Compiler, Program};
use crate::base::Name;
use crate::components::Audience;
use crate::config::Diagnostic;
use crate::report::{EventKind, StrandReport};
use crate::simulation::{SensorScripts, Simulation};

/// All the running scripts of a scene. The scene's own script, whose key is `None`, runs first. The agents' scripts
/// follow in the order of the agents' names.
pub(crate) struct Scripts {
    pub(super) by_owner: BTreeMap<Option<Name>, Box<Script>>,
    pub(super) action_scripts: ActionScripts,
    pub(super) shared: SharedScriptState,
}

impl Scripts {
    pub(crate) fn new(compiler: &Compiler) -> Self {
        Self {
            by_owner: BTreeMap::new(),
            action_scripts: ActionScripts::default(),
            shared: SharedScriptState::new(Arc::clone(&compiler.engine)),
        }
    }

    /// Sets the scripts of the sensors files and of the plans, by the names of those files.
    pub(crate) fn set_functions(
        &mut self,
        sensors: BTreeMap<Name, Arc<Program>>,
        plans: BTreeMap<Name, Arc<Program>>,
    ) {
        self.shared.set_function_files(FunctionFileKind::Sensors, sensors);
        self.shared.set_function_files(FunctionFileKind::Plan, plans);
    }

    pub(crate) fn sensors(&mut self) -> &mut dyn SensorScripts {
        &mut self.shared
    }

    /// Starts and resumes the script functions of plan actions.
    pub(crate) fn run_actions(&mut self, simulation: &mut Simulation) {
        self.action_scripts.run(simulation, &mut self.shared);
        // No script runs after this in the tick, so these are the listeners that the tick's gaze events will find.
        simulation.subscriptions.clear();
        for script in self.all().filter(|script| script.is_alive()) {
            simulation.subscriptions.add(script.state.me.as_ref().map(|me| me.id), script.state.subscribed);
        }
    }

    /// Starts, restarts and stops scripts to match `wanted`, which names the script of the scene and of each agent.
    /// A script that is already running goes on, unless its program is new or, with `retry`, it has failed.
    pub(crate) fn assign(
        &mut self,
        simulation: &mut Simulation,
        programs: BTreeMap<Name, Arc<Program>>,
        mut wanted: BTreeMap<Option<Name>, Name>,
        retry: bool,
    ) {
        self.by_owner.retain(|owner, script| {
            let named = wanted.remove(owner);
            let is_replaced = owner
                .as_ref()
                .and_then(|name| simulation.find(name))
                .is_some_and(|now| Some(now) != script.state.me.as_ref().map(|me| me.id));
            let stays = !is_replaced && named.as_ref().map_or(script.is_spawned, |name| *name == script.name);
            let newest = programs.get(&script.name).filter(|newest| {
                !Arc::ptr_eq(newest, &script.state.program) || (retry && script.failure.is_some())
            });
            if !stays {
                script.stop(simulation, "the scene took its script away");
                wanted.extend(named.map(|name| (owner.clone(), name)));
            } else if let Some(newest) = newest {
                script.restart(Arc::clone(newest), simulation);
            }
            stays
        });
        self.shared.programs = programs;
        for (owner, name) in wanted {
            self.start(simulation, owner, name, false);
        }
    }

    /// Starts the script of an agent that the game has added. Later calls of [`assign`](Self::assign) list that
    /// agent in `wanted`.
    pub(crate) fn start_host_agent(&mut self, simulation: &mut Simulation, agent: Name, script: Name) {
        self.start(simulation, Some(agent), script, false);
    }

    /// Resumes each paused strand whose wait is over.
    pub(crate) fn run(&mut self, simulation: &mut Simulation) {
        self.deliver(simulation);

        let mut fresh = Vec::new();
        self.by_owner.retain(|_, script| {
            if script.is_orphaned(simulation) {
                script.stop_orphan(simulation);
                return script.failure.is_some() && !script.is_spawned;
            }
            fresh.extend(script.run(simulation, &mut self.shared));
            true
        });
        // A crowd that fails on one line makes one message, whether in one tick or in many.
        for problem in Diagnostic::first_per_line(&fresh) {
            let is_there = |other: &&Diagnostic| other.place() == problem.place();
            if self.each_failure().filter(is_there).count() == fresh.iter().filter(is_there).count() {
                simulation.report(EventKind::Error(problem));
            }
        }
        for (agent, name) in std::mem::take(&mut self.shared.spawned) {
            self.start(simulation, Some(agent), name, true);
        }
    }

    /// Returns the problems that have stopped scripts. A problem is listed until its script starts again.
    pub(crate) fn failures(&self) -> Vec<Diagnostic> {
        Diagnostic::first_per_line(self.each_failure())
    }

    fn each_failure(&self) -> impl Iterator<Item = &Diagnostic> {
        self.by_owner.values().filter_map(|script| script.failure.as_ref())
    }

    pub(crate) fn strand_reports(&self, agent: &Name, simulation: &Simulation) -> Vec<StrandReport> {
        let scripts = [
            self.by_owner.get(&Some(agent.clone())).map(Box::as_ref),
            self.action_scripts.get(agent),
            self.by_owner.get(&None).map(Box::as_ref),
        ];
        scripts.into_iter().flatten().flat_map(|script| script.strand_reports(simulation)).collect()
    }

    pub(crate) fn is_running(&self, name: &str) -> bool {
        self.by_owner.values().any(|script| script.name.as_str() == name)
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Script> {
        self.by_owner.values_mut().map(Box::as_mut).chain(self.action_scripts.scripts())
    }

    fn start(&mut self, simulation: &mut Simulation, owner: Option<Name>, name: Name, is_spawned: bool) {
        let me = owner
            .as_ref()
            .and_then(|agent| Some(Handle { id: simulation.find(agent)?, name: agent.clone() }));
        if let Some(program) = self.shared.programs.get(&name).filter(|_| me.is_some() == owner.is_some()) {
            let script = Script::new(name, Arc::clone(program), me, is_spawned, simulation);
            if let Some(mut former) = self.by_owner.insert(owner, script.into()) {
                former.stop_orphan(simulation);
            }
        }
    }

    /// Delivers the events of the last tick. They all arrive now, so the order in which scripts run does not
    /// matter.
    fn deliver(&mut self, simulation: &mut Simulation) {
        self.shared.signal_memory.clear();
        self.shared.data_memory.retain(|&thing, _| simulation.exists(thing.into()));
        for signal in std::mem::take(&mut simulation.signals) {
            let owners = match &signal.to {
                Audience::Everyone => {
                    for script in self.all() {
                        script.receive(&signal);
                    }
                    continue;
                }
                Audience::Agent(agent) => vec![Some(agent.clone())],
                Audience::AgentAndScene(agent) => vec![None, Some(agent.clone())],
            };
            for owner in owners {
                if let Some(script) = owner.as_ref().and_then(|agent| self.action_scripts.script_of(agent)) {
                    script.receive(&signal);
                }
                if let Some(script) = self.by_owner.get_mut(&owner) {
                    script.receive(&signal);
                }
            }
        }
    }
}
