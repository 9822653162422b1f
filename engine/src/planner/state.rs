//! Where one agent has got to with its plan.

use std::sync::Arc;

use glam::Vec3;

use super::{Approach, Choice, Plan};
use crate::base::{Clock, Datum, Name, Place, ThingId, Tick};
use crate::config::Diagnostic;
use crate::tasks::{Outcome, Task, TaskQueue};

/// Seconds between resolves, while the agent may change its mind.
const RESOLVE_INTERVAL: f32 = 1.0;
/// Metres that a target must have gone to count as moving.
const MOVED: f32 = 0.05;
/// Successes in a row that change nothing, after which the designer is warned.
const FUTILE: u32 = 10;
const SHUN_SECONDS: f32 = 30.0;

#[derive(Clone)]
pub(crate) struct Walk {
    pub(crate) task: Task,
    pub(crate) approach: Approach,
    /// Where the target was when it began.
    pub(crate) aimed_at: Vec3,
    /// The agent's count of ended tasks at that time.
    pub(crate) ended_before: u64,
}

impl Walk {
    pub(crate) fn has_target_moved(&self, target: Vec3) -> bool {
        target.distance(self.aimed_at) > MOVED
    }

    /// A walk to something that keeps moving is over once it is in range: it would be gone by the end.
    pub(crate) fn is_over(&self, task_queue: &TaskQueue, agent: Vec3, target: Vec3) -> bool {
        (task_queue.ended != self.ended_before && self.task.is_done())
            || (self.has_target_moved(target) && self.approach.is_in_range(agent, target))
    }
}

pub(crate) enum ActionPhase {
    Chosen,
    Walking(Walk),
    /// With a number that no other performance has.
    Performing(#[cfg_attr(not(feature = "script"), expect(dead_code, reason = "only scripts perform"))] u64),
}

/// The action in hand.
pub(crate) struct ActiveAction {
    pub(crate) goal: Name,
    pub(crate) action: usize,
    pub(crate) target: Option<Place>,
    /// The target as events and scripts get it, which outlasts its removal.
    pub(crate) target_datum: Datum,
    /// Who held the target at the start. If another takes it, it is lost.
    pub(crate) holder: Option<ThingId>,
    pub(crate) phase: ActionPhase,
    /// Since when one of its tasks has been queued behind a task that is not the action's.
    pub(crate) blocked_since: Option<Tick>,
}

pub(crate) struct PlanState {
    pub(crate) plan: Arc<Plan>,
    pub(crate) current: Option<ActiveAction>,
    /// Whether it has been reported that there is nothing to do.
    pub(crate) is_stuck: bool,
    /// Set by a reload: it resolves even if the action is not interruptible.
    pub(crate) must_resolve: bool,
    next_resolve: Tick,
    /// For each action, the end of its rest.
    pub(super) rested_at: Vec<Tick>,
    /// The latest action and the value that it was to change, with how often in a row it has succeeded on that.
    streak: (Option<(usize, Option<f64>)>, u32),
    /// Targets at which an action has failed, each with the tick until which others are preferred.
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
            streak: (None, 0),
            shunned: Vec::new(),
        }
    }

    pub(crate) fn action_name(&self) -> Option<&Name> {
        Some(&self.plan.actions[self.current.as_ref()?.action].name.name)
    }

    /// Whether an action is in hand that may still be given up.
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

    /// As soon as it may.
    pub(crate) fn resolve_soon(&mut self) {
        self.next_resolve = Tick::default();
    }

    pub(crate) fn note_resolve(&mut self, clock: Clock) {
        let rests = self.rested_at.iter().copied().filter(|&end| end > clock.now());
        (self.must_resolve, self.next_resolve) =
            (false, rests.fold(clock.after(RESOLVE_INTERVAL), Tick::min));
    }

    /// Gives a warning if the action has now come round too often with no effect.
    pub(crate) fn note_start(&mut self, choice: Choice<'_>) -> Option<Diagnostic> {
        let attempt = choice.aim.map(|(_, value)| (choice.action, value));
        if self.streak.0 != attempt {
            self.streak = (attempt, 0);
        }
        let (key, value) = choice.aim.filter(|_| self.streak.1 == FUTILE)?;
        let (action, value) = (
            &self.plan.actions[choice.action].name,
            value.map_or_else(|| "missing".into(), |value| value.to_string()),
        );
        let problem = action.at.problem(format!(
            "`{}` has succeeded {FUTILE} times in a row, but `{key}` is still {value}",
            action.name
        ));
        Some(problem.with_help("an effect changes nothing by itself; see that the function changes what the key senses, and that its timer lets it run"))
    }

    pub(crate) fn note_end(&mut self, ended: &ActiveAction, outcome: &Outcome, clock: Clock) {
        self.resolve_soon();
        self.streak.1 = if *outcome == Outcome::Succeeded { self.streak.1.saturating_add(1) } else { 0 };
        if let Outcome::Failed(_) = outcome {
            self.rested_at[ended.action] = clock.after(self.plan.actions[ended.action].retry_after);
            // A queue that is blocked is no fault of the target.
            let target = ended.target.and_then(Place::thing).filter(|_| ended.blocked_since.is_none());
            self.shunned.retain(|&(thing, until)| until > clock.now() && Some(thing) != target);
            self.shunned.extend(target.map(|thing| (thing, clock.after(SHUN_SECONDS))));
        }
    }

    pub(crate) fn shunned(&self, clock: Clock) -> Vec<ThingId> {
        self.shunned.iter().filter(|&&(_, until)| until > clock.now()).map(|&(thing, _)| thing).collect()
    }

    /// The key of the target of the action in hand.
    pub(crate) fn target_key(&self) -> Option<&Name> {
        Some(&self.plan.actions[self.current.as_ref()?.action].target.as_ref()?.name)
    }

    /// Where the action in hand stands in a new version of the plan, if neither it nor its script is edited.
    pub(crate) fn action_in(&self, newest: &Plan) -> Option<usize> {
        let action = &self.plan.actions[self.current.as_ref()?.action];
        newest
            .actions
            .iter()
            .position(|other| other == action)
            .filter(|_| newest.script_edition == self.plan.script_edition)
    }

    pub(crate) fn adopt(&mut self, newest: &Arc<Plan>) {
        let current = self
            .action_in(newest)
            .zip(self.current.take())
            .map(|(action, current)| ActiveAction { action, ..current });
        *self = Self { current, must_resolve: true, ..Self::new(newest) };
    }
}
