//! One agent's progress through its plan.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Approach, Choice, Plan};
use crate::base::{Clock, Datum, Name, Place, ThingId, Tick};
use crate::config::Diagnostic;
use crate::tasks::{Outcome, Task, TaskQueue};

/// The seconds between resolves, while the agent is free to change its action.
const RESOLVE_INTERVAL: f32 = 1.0;
/// The metres that a target must have travelled to count as moving.
const MIN_MOVE: f32 = 0.05;
/// The number of successes in a row that change nothing, after which the designer is warned.
const MAX_FUTILE_SUCCESSES: u32 = 10;
/// The seconds for which other targets are preferred to a target at which an action has failed.
const SHUN_SECONDS: f32 = 30.0;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Walk {
    pub(crate) task: Task,
    pub(crate) approach: Approach,
    /// The target's position when the walk began.
    pub(crate) aimed_at: Vec3,
    /// The agent's count of ended tasks when the walk began.
    pub(crate) ended_before: u64,
}

impl Walk {
    pub(crate) fn has_target_moved(&self, target: Vec3) -> bool {
        target.distance(self.aimed_at) > MIN_MOVE
    }

    /// Returns whether the walk is over. A walk to a moving target is over once the target is in range, because the
    /// target would be gone by the end of the walk.
    pub(crate) fn is_over(&self, task_queue: &TaskQueue, agent: Vec3, target: Vec3) -> bool {
        (task_queue.ended != self.ended_before && self.task.is_done())
            || (self.has_target_moved(target) && self.approach.is_in_range(agent, target))
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ActionPhase {
    Chosen,
    Walking(Walk),
    /// The action's function is running. The number identifies this call, and no other call has the same number.
    Performing(u64),
}

/// The action that an agent is carrying out.
#[derive(Serialize, Deserialize)]
pub(crate) struct ActiveAction {
    pub(crate) goal: Name,
    pub(crate) action: usize,
    pub(crate) target: Option<Place>,
    /// The target as events and scripts receive it. This value stays valid after the target is removed.
    pub(crate) target_datum: Datum,
    /// The agent that held the target when the action started. If another agent takes the target, the target is lost.
    pub(crate) holder: Option<ThingId>,
    pub(crate) phase: ActionPhase,
    /// The tick since which one of the action's tasks has been queued behind a task that is not the action's.
    pub(crate) blocked_since: Option<Tick>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PlanState {
    #[serde(with = "super::saving::by_name")]
    pub(crate) plan: Arc<Plan>,
    pub(crate) current: Option<ActiveAction>,
    /// Whether it has been reported that the agent has nothing to do.
    pub(crate) is_stuck: bool,
    /// Whether the agent must resolve even if its action is not interruptible. A reload sets this flag.
    pub(crate) must_resolve: bool,
    next_resolve: Tick,
    /// For each action, the tick at which the action may be retried after a failure.
    pub(super) rested_at: Vec<Tick>,
    /// The latest action's index, and the value of the key that the action was to change.
    last_attempt: Option<(usize, Option<f64>)>,
    /// How many times in a row `last_attempt` has succeeded.
    successes_in_a_row: u32,
    /// The targets at which an action has failed, each with the tick until which other targets are preferred.
    shunned: Vec<(ThingId, Tick)>,
}

impl PlanState {
    pub(crate) fn new(plan: &Arc<Plan>) -> Self {
        Self {
            plan: Arc::clone(plan),
            current: None,
            is_stuck: false,
            must_resolve: false,
            next_resolve: Tick::default(),
            rested_at: vec![Tick::default(); plan.actions.len()],
            last_attempt: None,
            successes_in_a_row: 0,
            shunned: Vec::new(),
        }
    }

    pub(crate) fn action_name(&self) -> Option<&Name> {
        Some(&self.plan.actions[self.current.as_ref()?.action].name.name)
    }

    /// Returns whether the agent has a current action that it may still give up.
    pub(crate) fn is_open_to_change(&self) -> bool {
        self.current.as_ref().is_some_and(|current| {
            self.must_resolve
                || matches!(current.phase, ActionPhase::Walking(..))
                || self.plan.actions[current.action].interruptible
        })
    }

    pub(crate) fn is_resolve_due(&self, clock: Clock) -> bool {
        self.must_resolve
            || (clock.now() >= self.next_resolve && (self.current.is_none() || self.is_open_to_change()))
    }

    /// Makes the agent resolve as soon as its current action allows.
    pub(crate) fn resolve_soon(&mut self) {
        self.next_resolve = Tick::default();
    }

    pub(crate) fn note_resolve(&mut self, clock: Clock) {
        let retries = self.rested_at.iter().copied().filter(|&end| end > clock.now());
        self.next_resolve = retries.fold(clock.after(RESOLVE_INTERVAL), Tick::min);
        self.must_resolve = false;
    }

    /// Records the start of an action. Returns a warning if the action has now repeated too often with no effect.
    pub(crate) fn note_start(&mut self, choice: Choice<'_>) -> Option<Diagnostic> {
        let attempt = choice.aim.map(|(_, value)| (choice.action, value));
        if self.last_attempt != attempt {
            self.last_attempt = attempt;
            self.successes_in_a_row = 0;
        }
        let (key, value) = choice.aim.filter(|_| self.successes_in_a_row == MAX_FUTILE_SUCCESSES)?;
        let action = &self.plan.actions[choice.action].name;
        let value = value.map_or_else(|| "missing".into(), |value| value.to_string());
        let problem = action.at.problem(format!(
            "`{}` has succeeded {MAX_FUTILE_SUCCESSES} times in a row, but `{key}` is still {value}",
            action.name
        ));
        Some(problem.with_help("an effect changes nothing by itself; see that the function changes what the key senses, and that its timer lets it run"))
    }

    pub(crate) fn note_end(&mut self, ended: &ActiveAction, outcome: &Outcome, clock: Clock) {
        self.resolve_soon();
        self.successes_in_a_row =
            if *outcome == Outcome::Succeeded { self.successes_in_a_row.saturating_add(1) } else { 0 };
        if let Outcome::Failed(_) = outcome {
            self.rested_at[ended.action] = clock.after(self.plan.actions[ended.action].retry_after);
            // A blocked task queue is no fault of the target, so the target is then not shunned.
            let target = ended.target.and_then(Place::thing).filter(|_| ended.blocked_since.is_none());
            self.shunned.retain(|&(thing, until)| until > clock.now() && Some(thing) != target);
            self.shunned.extend(target.map(|thing| (thing, clock.after(SHUN_SECONDS))));
        }
    }

    pub(crate) fn shunned(&self, clock: Clock) -> Vec<ThingId> {
        self.shunned.iter().filter(|&&(_, until)| until > clock.now()).map(|&(thing, _)| thing).collect()
    }

    /// Returns the key of the current action's target.
    pub(crate) fn target_key(&self) -> Option<&Name> {
        Some(&self.plan.actions[self.current.as_ref()?.action].target.as_ref()?.name)
    }

    /// Returns the current action's index in a new version of the plan, if neither the action nor its script has been
    /// edited.
    pub(crate) fn action_in(&self, newest: &Plan) -> Option<usize> {
        let action = &self.plan.actions[self.current.as_ref()?.action];
        newest
            .actions
            .iter()
            .position(|other| other == action)
            .filter(|_| newest.version.script == self.plan.version.script)
    }

    pub(crate) fn adopt(&mut self, newest: &Arc<Plan>) {
        let current = self
            .action_in(newest)
            .zip(self.current.take())
            .map(|(action, current)| ActiveAction { action, ..current });
        *self = Self { current, must_resolve: true, ..Self::new(newest) };
    }
}
