//! A list of tasks written in RON.

use std::sync::LazyLock;

use hecs::Entity;

use super::action::{BUNDLE, HOST, TASKS};
use super::definition::{Argument, Parameter, ParameterKind, PerformerKind, TaskDef};
use super::stops::Stop;
use super::{Action, DISTANCE, Modifier, RATE, SHARE};
use crate::base::{
    AnyDatum, AnyName, COORDINATE, FileName, Fingerprint, Name, NameOfOther, Place, Reference, SECONDS,
    ThingId,
};
use crate::components::TaskLayer;
use crate::config::{Fields, Flag, ListOf, Value, ValueParser, Vector, suggest};

/// Each task that a step may do: its title, and the names of its arguments.
static CALLS: LazyLock<Vec<(&str, &[&str])>> = LazyLock::new(|| {
    let of_agents =
        TASKS.iter().filter(|def| matches!(def.performer, PerformerKind::Agent | PerformerKind::AgentOrProp));
    let calls =
        of_agents.map(|def| (def.title, &*def.parameters.iter().map(field_name).collect::<Vec<_>>().leak()));
    calls.chain([(BUNDLE.title, &["tasks"][..]), (HOST.title, &["task", "with"])]).collect()
});

/// Returns the name of a parameter in a sequence file, as in `Follow(who: "ada", distance: 2)`.
fn field_name(parameter: &Parameter) -> &'static str {
    if let ParameterKind::Sequence = parameter.kind { "name" } else { parameter.name }
}

#[derive(Debug, Default)]
pub(crate) struct Sequence {
    /// The fingerprint of the text that the sequence was read from.
    pub(crate) fingerprint: Fingerprint,
    /// The sequence with each variant of its `Between` and `OneOf` values. There is at least one.
    pub(super) variants: Vec<Round>,
    pub(crate) mentions: SequenceMentions,
}

/// What one round of a sequence does.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Round {
    pub(super) repeat: bool,
    pub(super) steps: Vec<SequenceStep>,
    pub(super) stops: Vec<Stop>,
}

/// The names that a sequence uses, which are checked against the rest of the project.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct SequenceMentions {
    pub(crate) sequences: Vec<Reference>,
    pub(crate) things: Vec<Reference>,
    pub(crate) clips: Vec<Reference>,
    pub(crate) expressions: Vec<Reference>,
    pub(crate) tags: Vec<Reference>,
    pub(crate) host_tasks: Vec<Reference>,
}

#[derive(Debug, PartialEq)]
pub(super) struct SequenceStep {
    /// The chance, from 0 to 1, that a round has this step.
    pub(super) chance: f32,
    pub(super) step_def: StepDef,
    /// The indices of the steps for which this step waits.
    pub(super) waits_for: Vec<usize>,
    pub(super) needs: Vec<usize>,
    pub(super) modifiers: Vec<Modifier>,
}

#[derive(Debug, PartialEq)]
pub(super) struct StepDef {
    /// The step's action. Its things are placeholders, which are looked up from `names` as each round is queued.
    pub(super) action: Action,
    pub(super) names: Vec<Name>,
    /// The members, if the action is a bundle.
    pub(super) parts: Vec<StepDef>,
}

impl Sequence {
    /// Returns an empty sequence that stands for the version that a saved game was made with.
    pub(crate) fn stand_in(fingerprint: Fingerprint) -> Self {
        Self { fingerprint, ..Self::default() }
    }

    pub(crate) fn read(fields: &mut Fields<'_>) -> Self {
        let mut mentions = SequenceMentions::default();
        let variants = fields.variants(|_, fields| mentions.read_round(fields));
        let SequenceMentions { sequences, things, clips, expressions, tags, host_tasks } = &mut mentions;
        for list in [sequences, things, clips, expressions, tags, host_tasks] {
            // Each variant names most of the same things again.
            list.sort_by_cached_key(|it| it.at.key());
            list.dedup_by_key(|it| it.at.key());
        }
        Self { fingerprint: Fingerprint::default(), variants, mentions }
    }

    pub(crate) fn plays_as(&self, other: &Self) -> bool {
        self.variants == other.variants && self.mentions == other.mentions
    }
}

impl SequenceMentions {
    fn read_round(&mut self, fields: &mut Fields<'_>) -> Round {
        let mut round =
            Round { repeat: fields.optional("repeat", Flag).unwrap_or(false), ..Round::default() };
        round.stops = fields.entries("stops", "Stop").filter_map(Stop::read).collect();
        self.tags.extend(round.stops.iter().map(|stop| stop.tag.clone()));
        if !fields.has_at_most(crate::tasks::queue::MAX_TASKS, "steps") {
            return round;
        }
        let written = fields.take("steps").and_then(Value::list).unwrap_or_default();
        let mut steps: Vec<Fields<'_>> = written.into_iter().filter_map(fields_of_step).collect();
        let mut names = Vec::<Option<Name>>::new();
        for written in steps.iter_mut().map(|step| step.take("name")) {
            let name = written.and_then(|written| AnyName.read(written));
            if let Some((written, name)) = written.zip(name.as_ref()).filter(|_| names.contains(&name)) {
                written.report(format!("there is already a step named `{name}`"), None);
            }
            names.push(name);
        }
        for mut fields in steps {
            round.steps.extend(self.read_step(&mut fields, &names));
            fields.finish();
        }
        round
    }

    fn read_step(&mut self, fields: &mut Fields<'_>, names: &[Option<Name>]) -> Option<SequenceStep> {
        let step_def = fields.require("do").and_then(|value| self.read_step_def(value));
        let [waits_for, needs] = ["wait_for", "needs"].map(|field| {
            let items = fields.take(field).and_then(Value::list).unwrap_or_default();
            items.into_iter().filter_map(|item| step_index(item, names)).collect()
        });
        type ModifierReader = fn(Value<'_>) -> Option<Modifier>;
        let readers: [(&str, ModifierReader); 7] = [
            ("layer", |value| value.one_of("layer", &TaskLayer::ALL, TaskLayer::name).map(Modifier::Layer)),
            ("priority", |value| {
                let whole =
                    |value: Value<'_>| value.parse::<i64>().or_else(|| value.expected("a whole number"));
                let varied =
                    || value.between(|end| whole(end).map(|it| it as f64)).map(|it| it.round() as i64);
                if value.is_between() { varied() } else { whole(value) }.map(Modifier::Priority)
            }),
            ("interrupt", |value| Flag.read(value)?.then_some(Modifier::Interrupt)),
            ("timeout", |value| SECONDS.read(value).map(Modifier::Timeout)),
            ("speed", |value| RATE.read(value).map(Modifier::Speed)),
            ("head", |value| SHARE.read(value).map(Modifier::Head)),
            ("within", |value| DISTANCE.read(value).map(Modifier::Within)),
        ];
        let modifiers = readers.into_iter().filter_map(|(field, read)| {
            let value = fields.take(field)?;
            let modifier = read(value)?;
            match &step_def {
                Some(StepDef { action, .. }) if !modifier.suits(action) => {
                    value.refuse(format!("`{field}` means nothing for {}", action.name()), "leave it out")
                }
                _ => Some(modifier),
            }
        });
        let modifiers = modifiers.collect();
        let chance = fields.optional("chance", SHARE).unwrap_or(1.0);
        Some(SequenceStep { chance, step_def: step_def?, waits_for, needs, modifiers })
    }

    fn read_step_def(&mut self, value: Value<'_>) -> Option<StepDef> {
        let (title, mut fields) = value.call(&CALLS)?;
        let mut parts = Vec::new();
        let known_things = self.things.len();
        let action = if let Some(def) = TASKS.iter().find(|def| def.title == title) {
            self.read_action(def, &mut fields)
        } else if title == HOST.title {
            let with = fields.optional("with", ListOf(AnyDatum)).unwrap_or_default();
            fields.required("task", NameOfOther).map(|task| {
                self.host_tasks.push(task.clone());
                Action::Host(task.name, with)
            })
        } else {
            fields.require("tasks").and_then(Value::list).map(|items| {
                parts.extend(items.into_iter().filter_map(|item| self.read_step_def(item)));
                Action::Bundle
            })
        };
        fields.finish();
        let own_things = if parts.is_empty() { &self.things[known_things..] } else { &[] };
        let names = own_things.iter().map(|thing| thing.name.clone()).collect();
        Some(StepDef { action: action?, names, parts })
    }

    fn read_action(&mut self, def: &TaskDef, fields: &mut Fields<'_>) -> Option<Action> {
        let mut arguments = Vec::new();
        for parameter in def.parameters {
            let name = field_name(parameter);
            if parameter.is_optional() {
                arguments
                    .extend(fields.take(name).and_then(|value| self.read_argument(parameter.kind, value)));
            } else {
                arguments.push(self.read_argument(parameter.kind, fields.require(name)?)?);
            }
        }
        def.action(arguments)
    }

    /// Reads one argument. A thing's name is recorded, and its handle is a placeholder that is filled in when the step
    /// is queued.
    fn read_argument(&mut self, kind: ParameterKind, value: Value<'_>) -> Option<Argument<Name>> {
        let noted = |list: &mut Vec<Reference>, reference: Reference| {
            list.push(reference.clone());
            Argument::Name(reference.name)
        };
        Some(match kind {
            ParameterKind::Place if value.items().is_some() => {
                Argument::Place(Place::Point(Vector(COORDINATE).read(value)?))
            }
            ParameterKind::Place | ParameterKind::Thing => {
                self.things.push(NameOfOther.read(value)?);
                Argument::Thing(ThingId(Entity::DANGLING))
            }
            ParameterKind::Seconds { .. } => Argument::Number(SECONDS.read(value)?),
            ParameterKind::Number { range, .. } => Argument::Number(range.read(value)?),
            ParameterKind::Text => Argument::Name(value.text()?.as_str().into()),
            ParameterKind::Clip => noted(&mut self.clips, NameOfOther.read(value)?),
            ParameterKind::Expression => noted(&mut self.expressions, NameOfOther.read(value)?),
            ParameterKind::Sequence => noted(&mut self.sequences, FileName.read(value)?),
        })
    }
}

fn fields_of_step(step: Value<'_>) -> Option<Fields<'_>> {
    if CALLS.iter().any(|(title, _)| step.written().starts_with(title)) {
        return step
            .refuse("a step has its task in the field `do`", format!("write `(do: {})`", step.written()));
    }
    step.fields("Step")
}

fn step_index(value: Value<'_>, names: &[Option<Name>]) -> Option<usize> {
    let wanted = AnyName.read(value)?;
    names.iter().position(|name| name.as_ref() == Some(&wanted)).or_else(|| {
        value.report(
            format!("there is no step named `{wanted}`"),
            suggest(&wanted, names.iter().flatten().map(Name::as_str)),
        );
        None
    })
}
