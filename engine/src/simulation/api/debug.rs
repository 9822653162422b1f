//! The calls that explain why an agent does what it does. No call here runs a sensor, draws a random number or changes
//! an agent's memory.

use crate::sensors::Sense;
use glam::Vec3;

use crate::attention::{FarAttention, GazeOutbox, Selection, appraise, latest_decision};
use crate::base::{AgentId, Reference, ThingId};
use crate::components::Target;
use crate::planner::PlanState;
use crate::report::{Appraisal, Insight, KeyReport, PlanEntry};
use crate::sensors::Condition;
use crate::simulation::{Error, Simulation};

impl Simulation {
    /// Returns whether an agent could pick a target as things stood in the last tick, and if not, why not.
    pub fn appraise(&self, agent: AgentId, target: impl Into<ThingId>) -> Result<Appraisal, Error> {
        let target = target.into();
        self.require_sight()?;
        self.check_place(agent, target.into())?;
        self.part_of_target::<Target>(target)?;
        let appraisal = self.space.with_backend(|backend| {
            appraise(&self.world, backend, &self.hierarchy.riders, agent, target, self.clock)
        });
        appraisal.ok_or(Error::Removed)
    }

    /// Returns the edges of the navmesh's polygons. Each comes with `true` if it is on the navmesh's border, and
    /// `false` if it joins two polygons.
    pub fn navmesh_edges(&self) -> impl Iterator<Item = ([Vec3; 2], bool)> {
        self.navigation.edges()
    }

    /// Returns an agent's debug information, except for the state of its scripts.
    pub(crate) fn insight(&self, agent: AgentId) -> Result<Insight, Error> {
        self.as_agent(agent.into())?;
        let decision = match self.world.query_one::<(&Selection, &GazeOutbox)>(agent.0).get() {
            Ok((selection, outbox)) => latest_decision(selection, outbox),
            Err(_) => self.part_of_target::<FarAttention>(agent.into())?.latest_decision(),
        };
        let keys =
            self.sensing.files.records_of(&self.world, agent).into_iter().map(|(key, record)| KeyReport {
                name: key.key.name.clone(),
                is_awareness: matches!(key.sense, Sense::Awareness { .. }),
                reading: record
                    .map(|it| (it.reading.to_datum(&self.world), self.clock.seconds_since(it.sensed))),
            });
        let tasks = self.tasks.list(&self.world, agent.into());
        let mut insight = Insight {
            decision,
            partners: self.talking_with(agent),
            tasks,
            keys: keys.collect(),
            ..Insight::default()
        };
        if let Ok(plan_state) = self.world.get::<&PlanState>(agent.0) {
            let PlanState { plan, current, .. } = &*plan_state;
            let goals = plan.goals.iter().map(|goal| {
                let is_current = current.as_ref().is_some_and(|current| current.goal == goal.name.name);
                self.plan_entry(agent, &goal.name, is_current, &goal.conditions)
            });
            let actions = plan.actions.iter().map(|action| {
                let is_current = plan_state.action_name() == Some(&action.name.name);
                self.plan_entry(agent, &action.name, is_current, action.requirements())
            });
            insight.goals = goals.collect();
            insight.actions = actions.collect();
        }
        Ok(insight)
    }

    #[cfg(feature = "script")]
    pub(crate) fn mention(&self, task: &crate::tasks::Task, reader: Option<ThingId>) -> String {
        crate::tasks::mention(task, reader, &self.world)
    }

    fn plan_entry<'a>(
        &self,
        agent: AgentId,
        name: &Reference,
        is_current: bool,
        conditions: impl IntoIterator<Item = &'a Condition>,
    ) -> PlanEntry {
        let evaluated = conditions.into_iter().map(|condition| {
            let record = self.sensing.files.last_record(&self.world, agent, &condition.key.name);
            (condition.to_string(), record.map(|record| condition.holds(record.reading.value())))
        });
        PlanEntry { name: name.name.clone(), is_current, conditions: evaluated.collect() }
    }
}
