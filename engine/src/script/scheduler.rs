//! Decides which scripts run, and hands them the events that they listen for.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::runtime::actions::Performers;
use super::runtime::context::Shared;
use super::runtime::coroutine::Script;
use super::runtime::handle::Handle;
use super::{Compiler, Program};
use crate::base::Name;
use crate::components::Audience;
use crate::config::Diagnostic;
use crate::report::{EventKind, StrandReport};
use crate::simulation::{SensorScripts, Simulation};

/// Scripts run in the order of their agents' names, after the scene's own, whose key is `None`.
pub(crate) struct Scripts {
    by_owner: BTreeMap<Option<Name>, Script>,
    performers: Performers,
    shared: Shared,
}

impl Scripts {
    pub(crate) fn new(compiler: &Compiler) -> Self {
        Self {
            by_owner: BTreeMap::new(),
            performers: Performers::default(),
            shared: Shared::new(Rc::clone(&compiler.engine)),
        }
    }

    /// The scripts of sensors files and of plans, by the names of those.
    pub(crate) fn set_functions(
        &mut self,
        sensors: BTreeMap<Name, Rc<Program>>,
        plans: BTreeMap<Name, Rc<Program>>,
    ) {
        self.shared.set_functions(sensors, plans);
    }

    pub(crate) fn sensors(&mut self) -> &mut dyn SensorScripts {
        &mut self.shared
    }

    /// Starts and resumes the functions of actions.
    pub(crate) fn perform(&mut self, simulation: &mut Simulation) {
        self.performers.run(simulation, &mut self.shared);
        // No script runs after this in the tick, so these are the listeners that its gaze events will find.
        simulation.subscriptions.clear();
        for script in self.all().filter(|script| script.is_alive()) {
            simulation.subscriptions.add(script.state.me.as_ref().map(|me| me.id), script.state.subscribed);
        }
    }

    /// `wanted` names the script of each of the scene's agents. Those that run already go on, unless
    /// their program is new or, with `retry`, they have failed.
    pub(crate) fn assign(
        &mut self,
        simulation: &mut Simulation,
        programs: BTreeMap<Name, Rc<Program>>,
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
                !Rc::ptr_eq(newest, &script.state.program) || (retry && script.failure.is_some())
            });
            if !stays {
                script.stop(simulation, "the scene took its script away");
                wanted.extend(named.map(|name| (owner.clone(), name)));
            } else if let Some(newest) = newest {
                script.restart(Rc::clone(newest), simulation);
            }
            stays
        });
        self.shared.programs = programs;
        wanted.into_iter().for_each(|(owner, name)| self.start(simulation, owner, name, false));
    }

    /// For an agent that the game has added. From then on it is among those `wanted`.
    pub(crate) fn start_host_agent(&mut self, simulation: &mut Simulation, agent: Name, script: Name) {
        self.start(simulation, Some(agent), script, false);
    }

    /// Resumes each strand whose wait is over.
    pub(crate) fn run(&mut self, simulation: &mut Simulation) {
        self.deliver(simulation);
        self.shared.live_strands = self.all().map(|script| script.strand_count()).sum();
        let mut fresh = Vec::new();
        self.by_owner.retain(|_, script| {
            if script.is_orphaned(simulation) {
                script.retire(simulation);
                return script.failure.is_some() && !script.is_spawned;
            }
            fresh.extend(script.run(simulation, &mut self.shared));
            true
        });
        // A crowd that fails on one line makes one message, whether in one tick or in many.
        for problem in Diagnostic::one_a_line(&fresh) {
            let is_there = |other: &&Diagnostic| other.place() == problem.place();
            if self.each_failure().filter(is_there).count() == fresh.iter().filter(is_there).count() {
                simulation.report(EventKind::Error(problem));
            }
        }
        for (agent, name) in std::mem::take(&mut self.shared.spawned) {
            self.start(simulation, Some(agent), name, true);
        }
    }

    /// Why scripts have stopped. Each stands until its script starts again.
    pub(crate) fn failures(&self) -> Vec<Diagnostic> {
        Diagnostic::one_a_line(self.each_failure())
    }

    fn each_failure(&self) -> impl Iterator<Item = &Diagnostic> {
        self.by_owner.values().filter_map(|script| script.failure.as_ref())
    }

    pub(crate) fn whereabouts(&self, agent: &Name, simulation: &Simulation) -> Vec<StrandReport> {
        let scripts =
            [self.by_owner.get(&Some(agent.clone())), self.performers.get(agent), self.by_owner.get(&None)];
        scripts.into_iter().flatten().flat_map(|script| script.whereabouts(simulation)).collect()
    }

    pub(crate) fn is_running(&self, name: &str) -> bool {
        self.by_owner.values().any(|script| script.name.as_str() == name)
    }

    fn all(&mut self) -> impl Iterator<Item = &mut Script> {
        self.by_owner.values_mut().chain(self.performers.scripts())
    }

    fn start(&mut self, simulation: &mut Simulation, owner: Option<Name>, name: Name, is_spawned: bool) {
        let me = owner
            .as_ref()
            .and_then(|agent| Some(Handle { id: simulation.find(agent)?, name: agent.clone() }));
        if let Some(program) = self.shared.programs.get(&name).filter(|_| me.is_some() == owner.is_some()) {
            let script = Script::new(name, Rc::clone(program), me, is_spawned, simulation);
            if let Some(mut former) = self.by_owner.insert(owner, script) {
                former.retire(simulation);
            }
        }
    }

    /// Everything sent in the last tick arrives now, so the order in which scripts run does not matter.
    fn deliver(&mut self, simulation: &mut Simulation) {
        self.shared.signals_sent.clear();
        self.shared.data_kept.retain(|&thing, _| simulation.exists(thing.into()));
        for signal in std::mem::take(&mut simulation.signals) {
            let owners = match &signal.to {
                Audience::Everyone => {
                    self.all().for_each(|script| script.hear(&signal));
                    continue;
                }
                Audience::Agent(agent) => vec![Some(agent.clone())],
                Audience::AgentAndScene(agent) => vec![None, Some(agent.clone())],
            };
            for owner in owners {
                if let Some(script) = owner.as_ref().and_then(|agent| self.performers.script_of(agent)) {
                    script.hear(&signal);
                }
                self.by_owner.entry(owner).and_modify(|script| script.hear(&signal));
            }
        }
    }
}
