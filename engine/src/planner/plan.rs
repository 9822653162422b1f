//! A plan file: goals, and the actions that may serve them.

use crate::base::{FileName, Name, NameOfOther, Reference, SECONDS};
use crate::config::{
    FieldVisitor, Fields, Flag, ListOf, Number, Optional, Settings, Value, ValueParser, suggest,
};
use crate::navigation::SPEED;
use crate::sensors::{AnyCondition, Condition, Direction, FileVersion, KeyKind};
use crate::tasks::DISTANCE;

const COST: Number = Number::between(0.0, 1e6);
/// The cost of a goal or an action that does not state its own.
const DEFAULT_COST: f32 = 1.0;
/// The most actions in a plan. The limit is needed because a search may visit each action once for each other action.
const MAX_ACTIONS: usize = 256;

#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) name: Name,
    pub(crate) script: Option<Reference>,
    pub(crate) version: FileVersion,
    pub(super) distance_cost: f32,
    pub(crate) goals: Vec<PlanGoal>,
    pub(crate) actions: Vec<PlanAction>,
    pub(super) links: Links,
}

#[derive(Debug)]
pub(crate) struct PlanGoal {
    pub(crate) name: Reference,
    pub(crate) conditions: Vec<Condition>,
    cost: Option<f32>,
    pub(super) action: Option<Reference>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlanAction {
    pub(crate) name: Reference,
    pub(super) cost: f32,
    pub(super) conditions: Vec<Condition>,
    pub(super) effects: Vec<Effect>,
    pub(super) enabled: Vec<Condition>,
    pub(crate) target: Option<Reference>,
    pub(crate) range: f32,
    pub(crate) speed: Option<f32>,
    pub(crate) interruptible: bool,
    pub(super) retry_after: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Effect {
    pub(super) key: Reference,
    pub(super) direction: Direction,
}

/// For each condition of a goal or an action, the indices of the actions that help the condition, in the file's order.
pub(super) type Providers = Vec<Vec<usize>>;

#[derive(Debug, Default)]
pub(super) struct Links {
    /// The providers for each goal. An idle goal has one entry, which holds the goal's action.
    pub(super) of_goals: Vec<Providers>,
    pub(super) of_actions: Vec<Providers>,
}

impl PlanGoal {
    fn new(name: Reference) -> Self {
        Self { name, conditions: Vec::new(), cost: None, action: None }
    }

    pub(super) fn cost(&self) -> f32 {
        self.cost.unwrap_or(DEFAULT_COST)
    }

    /// Returns whether the goal is tried only after all others, as an idle goal with no cost is. Otherwise idling,
    /// which is always cheap and near, would beat any goal that is a walk away.
    pub(super) fn is_last_resort(&self) -> bool {
        self.action.is_some() && self.cost.is_none()
    }
}

impl PlanAction {
    pub(super) fn new(name: Reference) -> Self {
        Self {
            name,
            cost: DEFAULT_COST,
            conditions: Vec::new(),
            effects: Vec::new(),
            enabled: Vec::new(),
            target: None,
            range: 0.5,
            speed: None,
            interruptible: false,
            retry_after: 1.0,
        }
    }

    /// Returns all the conditions that must hold for the action to be done now.
    pub(crate) fn requirements(&self) -> impl Iterator<Item = &Condition> {
        self.enabled.iter().chain(&self.conditions)
    }
}

impl Plan {
    pub(super) fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            script: None,
            version: FileVersion::default(),
            distance_cost: 1.0,
            goals: Vec::new(),
            actions: Vec::new(),
            links: Links::default(),
        }
    }

    pub(crate) fn read(name: &str, fields: &mut Fields<'_>) -> Self {
        let mut plan = Self::new(name);
        plan.describe(fields);
        plan.actions = named_entries(fields, "actions", "Action", PlanAction::new, |_, _| ());
        if plan.actions.len() > MAX_ACTIONS {
            fields.refuse(
                "actions",
                format!("a plan can have at most {MAX_ACTIONS} actions"),
                "give each kind of agent a plan of its own",
            );
        }
        plan.goals = named_entries(fields, "goals", "Goal", PlanGoal::new, |goal, fields| {
            plan.check_goal(goal, fields)
        });
        plan.links = plan.find_links();
        plan
    }

    fn check_goal(&self, goal: &PlanGoal, fields: &Fields<'_>) {
        let has_conditions =
            fields.peek("conditions").is_some_and(|list| list.items().is_none_or(|items| !items.is_empty()));
        if has_conditions == fields.has("action") {
            let help = "give it `conditions` to meet, or else the `action` to idle with";
            fields.refuse("name", "a goal needs either conditions or an action", help);
        }
        if let Some(Reference { name, .. }) = &goal.action
            && self.position(name).is_none()
            && let Some(written) = fields.peek("action")
        {
            let help = suggest(name, self.actions.iter().map(|action| action.name.name.as_str()));
            written.report(format!("the plan has no action named `{name}`"), help);
        }
    }

    pub(super) fn position(&self, action: &str) -> Option<usize> {
        self.actions.iter().position(|own| own.name.name.as_str() == action)
    }

    /// Returns each mention of a key in the plan, with the kind that the key must have.
    pub(crate) fn keys(&self) -> impl Iterator<Item = (&Reference, KeyKind)> {
        let of_goals = self.goals.iter().flat_map(|goal| &goal.conditions);
        let compared = of_goals
            .chain(self.actions.iter().flat_map(PlanAction::requirements))
            .map(|condition| &condition.key);
        let affected = self.actions.iter().flat_map(|action| &action.effects).map(|effect| &effect.key);
        let targets =
            self.actions.iter().filter_map(|action| Some((action.target.as_ref()?, KeyKind::Target)));
        compared.chain(affected).map(|key| (key, KeyKind::World)).chain(targets)
    }
}

fn named_entries<S: Settings>(
    fields: &mut Fields<'_>,
    list: &'static str,
    title: &'static str,
    new: fn(Reference) -> S,
    check: impl Fn(&S, &Fields<'_>),
) -> Vec<S> {
    let mut names = Vec::new();
    let entries = fields.entries(list, title).filter_map(|mut fields| {
        let name = fields.required("name", NameOfOther)?;
        if names.contains(&name) {
            fields.refuse("name", format!("two {list} are named `{}`", name.name), "rename one of them");
        }
        names.push(name.clone());
        let mut entry = new(name);
        entry.describe(&mut fields);
        check(&entry, &fields);
        fields.finish();
        Some(entry)
    });
    entries.collect()
}

impl Settings for Plan {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field(
            "script",
            &mut self.script,
            Optional(FileName),
            "The file in `scripts/` with a function for each action. Left out: actions only walk.",
        );
        visitor.field("distance_cost", &mut self.distance_cost, COST, "The cost of each metre to be walked.");
    }
}

impl Settings for PlanGoal {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field(
            "conditions",
            &mut self.conditions,
            ListOf(AnyCondition),
            "It is met when all of them hold.",
        );
        visitor.field(
            "action",
            &mut self.action,
            Optional(NameOfOther),
            "Instead of conditions: what to do when idle.",
        );
        visitor.field(
            "cost",
            &mut self.cost,
            Optional(COST),
            "The lower, the more urgent. Left out: 1, and an idle goal comes after all others.",
        );
    }
}

impl Settings for PlanAction {
    fn describe(&mut self, visitor: &mut impl FieldVisitor) {
        visitor.field("cost", &mut self.cost, COST, "The lower, the sooner it is chosen.");
        visitor.field(
            "conditions",
            &mut self.conditions,
            ListOf(AnyCondition),
            "What must hold first. Other actions may be done to bring it about.",
        );
        visitor.field(
            "effects",
            &mut self.effects,
            ListOf(AnyEffect),
            "`Increase(key)` and `Decrease(key)`. They change nothing: they say what it is good for.",
        );
        visitor.field(
            "enabled",
            &mut self.enabled,
            ListOf(AnyCondition),
            "Unless these hold it is left out. Nothing is done to bring them about.",
        );
        visitor.field("target", &mut self.target, Optional(NameOfOther), "A target key to walk to first.");
        visitor.field(
            "range",
            &mut self.range,
            DISTANCE,
            "How near to the target it is done, in level metres.",
        );
        visitor.field(
            "speed",
            &mut self.speed,
            Optional(SPEED),
            "Of that walk, in metres a second. Left out: the agent's own.",
        );
        visitor.field(
            "interruptible",
            &mut self.interruptible,
            Flag,
            "Whether the agent may change its mind once the function has begun, and turn to a far nearer target.",
        );
        visitor.field(
            "retry_after",
            &mut self.retry_after,
            SECONDS,
            "Seconds for which it is left out after it fails.",
        );
    }
}

struct AnyEffect;

impl ValueParser for AnyEffect {
    type Value = Effect;

    fn read(&self, value: Value<'_>) -> Option<Effect> {
        let (title, mut fields) = value.call(&[("Increase", &["key"]), ("Decrease", &["key"])])?;
        let key = fields.required("key", NameOfOther);
        fields.finish();
        Some(Effect {
            key: key?,
            direction: if title == "Increase" { Direction::Up } else { Direction::Down },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Source;
    use crate::config::table::assert_manual_lists;

    #[test]
    fn the_manual_lists_every_field() {
        let name = || Reference { name: "".into(), at: Source::new("", "").at(0..0) };
        assert_manual_lists("plans.md", "plan", Plan::new(""));
        assert_manual_lists("plans.md", "goal", PlanGoal::new(name()));
        assert_manual_lists("plans.md", "action", PlanAction::new(name()));
    }
}
